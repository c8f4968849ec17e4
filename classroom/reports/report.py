"""Write report.html, the staff's page on the whole class."""

from collections import Counter
from pathlib import Path

from ..grading.results import Results
from ..responses.part_names import shown_name
from .matches import FEWEST_NUMBERS, find_matches
from .pages import write_page
from .summary import FEWEST_TO_CORRELATE, common_mistakes, question_figures, spread


def write_report(results: Results, folder: Path) -> None:
    write_page(
        folder / "report.html",
        "report",
        f"{results.exam.title}: class report",
        mock=results.mock,
        exam=results.exam,
        out_of=results.out_of,
        states=Counter(student.state for student in results.students),
        spread=spread(results),
        questions=question_figures(results),
        fewest_to_correlate=FEWEST_TO_CORRELATE,
        mistakes=common_mistakes(results),
        findings=find_matches(results),
        fewest_numbers=FEWEST_NUMBERS,
        shown_name=shown_name,
    )
