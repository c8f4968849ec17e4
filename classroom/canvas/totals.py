"""What a student's entry in Canvas's gradebook should be."""

from fractions import Fraction

from ..grading.results import StudentResult, points_text
from ..responses.canvas import CanvasRecord

EXCUSED = "EX"


def canvas_records(result: StudentResult) -> dict[str, CanvasRecord]:
    """By question id, for those that were answered in Canvas."""
    return {name: q.lms for name, q in result.questions.items() if isinstance(q.lms, CanvasRecord)}


def other_points(result: StudentResult) -> Fraction | None:
    """Canvas's points for questions in the quiz that are not the exam's; None if it has none."""
    return next((record.other_points for record in canvas_records(result).values()), None)


def gradebook_entry(result: StudentResult, *, with_others: bool = True) -> str:
    """Empty unless it is final. `with_others` suits the quiz's own column, whose other points must stay."""
    if result.state == "excused":
        return EXCUSED
    others = other_points(result) if with_others else None
    return "" if result.total is None else points_text(result.total + (others or 0))
