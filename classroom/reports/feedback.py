"""Write a page for each student who answered, from that student's result alone."""

from pathlib import Path

from ...generator.files.filenames import safe_names
from ..grading.results import Results
from .feedback_content import FeedbackMaker
from .feedback_html import feedback_page


def write_feedback(results: Results, folder: Path) -> list[str]:
    """Write the pages, and return a note for each question whose wording could not be rendered."""
    (folder / "feedback").mkdir()
    names = safe_names(result.student.id for result in results.students)
    maker = FeedbackMaker(results)
    for result in results.students:
        if result.questions:
            path = folder / "feedback" / f"{names[result.student.id]}.html"
            path.write_bytes(feedback_page(maker.feedback(result)))
    return [
        f"Feedback on question {name} lacks its wording and solution: {fault}"
        for name, fault in maker.faults.items()
    ]
