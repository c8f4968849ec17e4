"""Read what a student typed, and compare it with a key."""

from .errors import BadKey, Unreadable
from .exact import format_number
from .first import Choices, Formula, Matrix, Number, Policy, Vector
from .grader import Cell, Grader, Status, Verdict

__all__ = [
    "BadKey",
    "Cell",
    "Choices",
    "Formula",
    "Grader",
    "Matrix",
    "Number",
    "Policy",
    "Status",
    "Unreadable",
    "Vector",
    "Verdict",
    "format_number",
]
