"""Write report.html, the staff's page on the whole class. The page needs no network."""

from collections import Counter
from fractions import Fraction
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from ...generator.document.page import page
from ...graders import format_number
from ...templates.framework.rounding import rounded
from ..grading.results import Results
from ..responses.part_names import shown_name
from .matches import FEWEST_NUMBERS, find_matches
from .misconceptions import misconceptions
from .summary import FEWEST_TO_CORRELATE, hardest_first, question_figures, spread

_FILES = Path(__file__).parent / "web"


def write_report(results: Results, folder: Path) -> None:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(points=_points, percent="{:.0%}".format)
    body = environment.from_string(_read("report.html")).render(
        mock=results.mock,
        exam=results.exam,
        out_of=results.out_of,
        states=Counter(student.state for student in results.students),
        spread=spread(results),
        questions=hardest_first(question_figures(results)),
        fewest_to_correlate=FEWEST_TO_CORRELATE,
        mistakes=misconceptions(results),
        findings=find_matches(results),
        fewest_numbers=FEWEST_NUMBERS,
        shown_name=shown_name,
        counted=_counted,
    )
    title = f"{'MOCK · ' if results.mock else ''}{results.exam.title}: class report"
    (folder / "report.html").write_bytes(page(title, body, style=_read("shared.css") + _read("report.css")))


def _read(name: str) -> str:
    return (_FILES / name).read_text(encoding="utf-8")


def _points(points: Fraction) -> str:
    return format_number(rounded(points, 2))


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
