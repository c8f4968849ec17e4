"""The results of grading. Every output is made from these records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ...generator.exam.papers import Item
from ...generator.exam.settings import Exam, Question
from ...generator.exam.students import Student
from ...generator.issuing.issued_exam import IssuedExam
from ...graders import format_number
from ...templates.framework.rounding import rounded
from ...templates.marking.marks import Marks, PartMarks
from ..responses.records import LmsRecord
from ..responses.scanned_parts import ScannedPaper
from ..scans.records import Page, Reading

QuestionState = Literal["graded", "missing", "pending", "void"]
"""A "missing" question had no response at all, and scores 0. `Question.void` has the kind of void."""

StudentState = Literal["graded", "pending", "absent", "dropped", "excused", "zero"]
"""A student in the last four states gave no responses. The last three come from the roster's status."""


class MarkedItem(NamedTuple):
    """An item of a part's rubric, and whether a student got it."""

    number: int
    text: str
    share: Fraction
    """The item's share of the part's points. It is negative for a deduction."""
    got: bool
    is_markdown: bool = False
    """Whether the text is still that of the exam file."""


@dataclass(frozen=True, slots=True)
class Decision:
    """What a person decided, in the review file or on an entry sheet."""

    reading: str | None = None
    """Text that is marked in place of what was typed."""
    share: Fraction | None = None
    """The share of the part's points that is given in place of the automatic marks."""
    note: str = ""
    """A remark for the staff, which the student never sees."""
    items: Sequence[MarkedItem] = ()
    """The part's rubric, if the part was marked by it."""


@dataclass(frozen=True, slots=True)
class ScannedBox:
    """A box, or a group of circles, on a scanned page."""

    paper: ScannedPaper
    page: Page
    reading: Reading
    text: str
    """A person's reading if there is one, or else the reader's. A blank is "-"."""
    state: Literal["accepted", "open", "confirmed"]
    doubt: str = ""
    """Why the reader's text cannot be trusted, whatever it earns."""
    follows: bool = False
    """Whether the reader's text earns its marks only by follow-through."""


@dataclass(frozen=True, slots=True)
class PartResult:
    typed: str
    marks: PartMarks
    """The automatic marks of the typed text, or of the decision's reading if there is one."""
    decision: Decision | None
    points: Fraction | None
    """The points earned, even if the question is void; None while the part is pending."""
    out_of: Fraction
    pending: str = ""
    """Why the part is pending; empty if it is not."""
    answered: bool = True
    """False if the part has no decision and no response, not even a blank response."""
    comment: str = ""
    """What a marker wrote for the student."""
    boxes: Sequence[ScannedBox] = ()
    is_scanned: bool = False
    """Whether the part is on a scanned paper. If its page is missing, it has no boxes."""


@dataclass(frozen=True, slots=True)
class QuestionResult:
    question: Question
    state: QuestionState
    points: Fraction | None
    """The points earned; None if the question is pending, or is removed from the total."""
    item: Item | None = None
    """The variant that was marked. If it is not known, this is None and there are no parts or marks."""
    parts: Mapping[str, PartResult] = field(default_factory=dict[str, PartResult])
    marks: Marks | None = None
    pending: str = ""
    lms: LmsRecord | None = None

    @property
    def out_of(self) -> Fraction:
        return Fraction(0) if self.question.void == "remove" else self.question.points

    @property
    def is_blank(self) -> bool:
        """Whether the question scores 0 for want of any text or decision."""
        return self.state == "graded" and not any(part.typed or part.decision for part in self.parts.values())


@dataclass(frozen=True)
class StudentResult:
    student: Student
    state: StudentState
    questions: Mapping[str, QuestionResult] = field(default_factory=dict[str, QuestionResult])
    """The student's questions by id, in the exam file's order; empty if the student gave no responses."""
    attempt: int = 0
    """The number of the attempt that counts; 0 where there are no attempts."""
    known: bool = True
    """False for someone who is on no roster, when the exam has one."""

    @cached_property
    def total(self) -> Fraction | None:
        """The total points; None until the total is final."""
        if self.state not in ("graded", "zero"):
            return None
        return sum((result.points or Fraction(0) for result in self.questions.values()), Fraction(0))

    @cached_property
    def out_of(self) -> Fraction:
        """The most that this student can score. Students differ if one question of a group is removed."""
        return sum((result.out_of for result in self.questions.values()), Fraction(0))


@dataclass(frozen=True)
class Results:
    issued: IssuedExam
    files: Sequence[Path]
    students: Sequence[StudentResult]
    """The roster in its order, then anyone else who answered."""
    mock: bool
    """Whether any response was mock. Such results are never posted, nor written as a gradebook."""
    notes: Sequence[str]
    """What the instructor must be told: absentees, unknown students, mismatched codes."""
    of_key: bool = False
    """Whether any of the files was key.csv or a copy of it."""

    @property
    def is_real(self) -> bool:
        return not (self.mock or self.of_key)

    @property
    def exam(self) -> Exam:
        return self.issued.exam

    @property
    def out_of(self) -> Fraction:
        """The most that anyone can score."""
        counted = [
            q for q in self.exam.questions if q.void != "remove" and q.id in self.issued.lock.questions
        ]
        points = [q.points for q in counted if q.group is None]
        for group, count in self.exam.pick.items():
            points += [q.points for q in counted if q.group == group][:count]
        return sum(points, Fraction(0))


def points_text(points: Fraction | None) -> str:
    """Write points to at most four decimals, as scores.csv has them."""
    return "" if points is None else format_number(rounded(points, 4))
