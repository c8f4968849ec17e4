"""What a person may decide on, and what one row of a review file decides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ....generator.exam.students import Student
from ....generator.issuing.lock import Lock
from ....generator.variants.codes import tidy_code
from ....graders import Grader
from ....templates.framework.errors import InputError
from ....templates.framework.parts import Part
from ...responses.part_names import part_named
from ...tables.rows import header_key, tidy
from ..results import Decision
from .file import Entry
from .typed_scores import maximum, share_of

WHO = "(student)"
WHICH_VARIANT = "(code)"
WHICH_PAPER = "(paper)"
"""These three stand under `part` in the rows that are not about a single answer."""

IGNORE = "ignore"
KEEP = "keep"
ORDER = "order"
"""A person types these words under `reading` in such rows."""


@dataclass(frozen=True, slots=True)
class Case:
    """Something on which a person may decide."""

    student: Student
    question: str
    part: str
    code: str
    typed: str
    out_of: Fraction | None = None
    """The part's points; None for a case that takes a reading but no score."""
    grader: Grader | None = None
    parts: Mapping[str, Part] = field(default_factory=dict[str, Part], compare=False)
    """All of the question's parts, which give this one its letter."""


@dataclass(frozen=True, slots=True)
class Ruling:
    decision: Decision | None = None
    error: str = ""
    """Why the decisions that were made cannot be applied."""

    @property
    def reading(self) -> str:
        return (self.decision and self.decision.reading) or ""

    @property
    def ignores(self) -> bool:
        return header_key(self.reading) == IGNORE


def fitting_cases(entry: Entry, cases: Sequence[Case], lock: Lock) -> list[Case]:
    """Return the cases that agree with whatever the row gives of question, code, part and typed text."""
    code = tidy_code(entry.code)
    if code:
        codes = lock.papers[code].variants.values() if code in lock.papers else [code]
        cases = [case for case in cases if case.code in codes]
    if entry.question or code not in lock.variants:
        exact = [case for case in cases if case.question == entry.question]
        cases = exact or [case for case in cases if header_key(case.question) == header_key(entry.question)]
    if entry.part:
        cases = [case for case in cases if case.part == part_named(entry.part, case.parts)]
    return [case for case in cases if not entry.typed or tidy(entry.typed) == tidy(case.typed)]


def decision_in(entry: Entry, case: Case) -> Decision:
    share = None
    if entry.score and case.out_of is None:
        raise InputError("this row takes a reading, not a score")
    if entry.score and case.out_of is not None:
        try:
            share = share_of(entry.score, maximum(entry.out_of, case.out_of))
        except InputError as error:
            raise InputError(f"{error} (in {entry.file})") from error
    return Decision(entry.reading or None, share, entry.note)
