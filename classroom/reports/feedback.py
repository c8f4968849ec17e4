"""Write a page for each student who answered, from that student's result alone."""

from pathlib import Path

from ...generator.cores import on_every_core
from ...generator.files.filenames import safe_names
from ..grading.results import Results, StudentResult
from .feedback_content import FeedbackMaker
from .feedback_html import feedback_page


def write_feedback(results: Results, folder: Path) -> list[str]:
    """Write the pages, and return a note for each question whose wording could not be rendered."""
    (folder / "feedback").mkdir()
    names = safe_names(result.student.id for result in results.students)
    maker = FeedbackMaker(results)

    def write(result: StudentResult) -> dict[str, str]:
        path = folder / "feedback" / f"{names[result.student.id]}.html"
        path.write_bytes(feedback_page(maker.feedback(result)))
        return maker.faults

    answered = [result for result in results.students if result.questions]
    faults: dict[str, str] = {}
    for found in on_every_core(write, answered, variants=sum(len(result.questions) for result in answered)):
        faults |= {name: fault for name, fault in found.items() if name not in faults}
    return [
        f"Feedback on question {name} lacks its wording and solution: {fault}"
        for name, fault in faults.items()
    ]
