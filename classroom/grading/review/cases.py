"""What a person may decide on, and what one row of a review file decides."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ....generator.exam.students import Student
from ....generator.issuing.lock import Lock
from ....generator.variants.codes import tidy_code
from ....graders import Grader
from ....templates.framework.errors import InputError
from ....templates.framework.parts import Part, RubricItem
from ...responses.part_names import part_named
from ...tables.rows import header_key, tidy
from ..answers import meaning
from ..results import Decision, MarkedItem
from .file import Entry, identity_of
from .typed_scores import maximum, share_of

WHO = "(student)"
WHICH_VARIANT = "(code)"
WHICH_PAPER = "(paper)"
"""These three stand under `part` in the rows that are not about a single answer."""

IGNORE = "ignore"
KEEP = "keep"
ORDER = "order"
BLANK = "blank"
LOST = "lost"
"""A person types these words under `reading` in such rows."""

_SHOWN_CHARACTERS = 20_000  # A spreadsheet's cell holds 32,767.
_PAGE = re.compile(r"\(page (\d{1,3})\)")
_BOX = re.compile(r".* \(box \d+\)")


def page_part(number: int) -> str:
    """Return what stands under `part` in the row about a missing page."""
    return f"(page {number})"


def page_number(part: str) -> int:
    """Return the number in a `page_part`, or 0 for any other part."""
    return int(found[1]) if (found := _PAGE.fullmatch(part)) else 0


def box_part(part: str, cell: int) -> str:
    """Return what stands under `part` in the row about one scanned box."""
    return f"{part} (box {cell + 1})"


def is_box(part: str) -> bool:
    return bool(_BOX.fullmatch(part))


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
    check_reading: Callable[[str], str] | None = None
    """For a scanned box: returns why a text cannot stand in it, or ""."""

    @property
    def rubric(self) -> Sequence[RubricItem]:
        """The part's rubric in the exam file."""
        return self.parts[self.part].rubric if self.part in self.parts else ()

    @property
    def shown_text(self) -> str:
        """As much of the typed text as a row of the review file holds."""
        return self.typed[:_SHOWN_CHARACTERS]

    def identity(self, *, mock: bool) -> str:
        return identity_of(self.student.id, self.question, self.part, self.code, self.typed, mock=mock)


@dataclass(frozen=True, slots=True)
class Ruling:
    decision: Decision | None = None
    error: str = ""
    """Why the decisions that were made cannot be applied."""
    comment: str = ""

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


def decision_in(entry: Entry, case: Case, items: Sequence[MarkedItem] = ()) -> Decision:
    """Return a row's decision. `items` is the rubric as the row marks it, which a score overrides."""
    share = None
    if entry.rubric_items:
        share = min(
            max(sum((item.share for item in items if item.got), Fraction(0)), Fraction(0)), Fraction(1)
        )
    if (entry.score or entry.rubric_items) and case.out_of is None:
        raise InputError("this row takes a reading, not a score")
    if entry.score and case.out_of is not None:
        try:
            share = share_of(entry.score, maximum(entry.out_of, case.out_of))
        except InputError as error:
            raise InputError(f"{error} (in {entry.file})") from error
    return Decision(entry.reading or None, share, entry.note, items)


def conflict(decisions: Sequence[Decision], case: Case) -> bool:
    """Whether the decisions differ in what they earn, or would differ once an item's points change."""
    if len(decisions) < 2:
        return False
    outcomes = {meaning(d.reading or "", case.grader) if d.share is None else d.share for d in decisions}
    return len(outcomes) > 1 or len({tuple(d.items) for d in decisions if d.items}) > 1
