"""The records that every layout of response file is read into."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...generator.exam.students import Student
from ...generator.issuing.issued_exam import IssuedExam
from ..tables.rows import Worksheet
from .numbering import Numbering
from .scanned_parts import ScannedPart


@dataclass(frozen=True, slots=True)
class Respondent:
    """The person who answered, as the file names them."""

    identifiers: tuple[str, ...]
    """Non-empty ids, logins and emails, the most reliable first."""
    name: str = ""
    listed: Student | None = None
    """The student as an LMS lists them, with their section. Fills gaps in the roster, or replaces it."""


@dataclass(frozen=True, slots=True)
class LmsRecord:
    """The LMS's own id and score for a question."""

    question_id: str = ""
    score: Fraction | None = None
    """The LMS's provisional score, in points."""


@dataclass(frozen=True, slots=True)
class Response:
    """An answer to a question, or to one of its parts. A skipped question gets a blank response."""

    who: Respondent
    place: str
    """The answer's place in its file, for messages."""
    question: str = ""
    """The question's id. May be empty if `code` is a variant's code."""
    part: str = ""
    """The part's name or else its letter, or "" when `text` or `boxes` holds all of the question's parts."""
    code: str = ""
    """A variant's or paper's code, or a version's label, as typed."""
    text: str = ""
    boxes: Mapping[int | str, str] | None = None
    """Each box's text, by label or position from 0, in place of `text`. A missing box is not yet entered."""
    score: str = ""
    """The points that a person gave, as typed. They count only for a part that has no key."""
    doubt: str = ""
    """Why a person must review the answer, even if a grader can read it."""
    attempt: int = 0
    """The attempt's number, from 1; or 0 if the file has no attempts."""
    lms: LmsRecord | None = None
    issue: str = ""
    """Which of the student's papers was answered, if there is no code: an `IssuedPaper.issue` or "shown"."""
    mock: bool = False
    numbering: Numbering | None = None
    """Resolves `question` once the student's paper is known. Set only for a printed number."""
    scan: ScannedPart | None = None
    """The part's scanned boxes, in place of `text`. Only a person can say that they are blank."""

    @property
    def blank(self) -> bool:
        return not (self.text.strip() or self.score or self.scan or (self.boxes and any(self.boxes.values())))


@dataclass(frozen=True)
class Context:
    """What a response reader may use besides the file."""

    issued: IssuedExam
    note: Callable[[str], None]


ResponseReader = Callable[[Sequence[Worksheet], Context], Iterable[Response] | None]
"""Takes one file's sheets. Returns the responses, or None if the file has another layout."""
