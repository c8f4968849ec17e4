"""The pages that `grade` writes: feedback for each student, and a report on the class."""

from .feedback import write_feedback
from .report import write_report

__all__ = ["write_feedback", "write_report"]
