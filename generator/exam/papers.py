"""Issued papers, ready for a writer or for grading."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from ...templates.marking.variant import Variant
from .layouts import Layout
from .settings import Exam, Question
from .students import Student

T = TypeVar("T")

PAPERS_THAT_SET_THE_PAGES = 16
"""How many papers `PrintRun.earliest` holds, in a build and in a draft."""

PaperKind = Literal["student", "version", "spare", "shown", "practice"]
"""Canvas's pool is made of the versions. The "shown" paper is projected to a whole class in Top Hat."""


@dataclass(frozen=True)
class Item:
    """One question on one paper, with the variant that the paper got."""

    question: Question
    code: str
    variant: Variant

    @property
    def title(self) -> str:
        return self.question.title or self.variant.problem.title


@dataclass(frozen=True)
class Paper:
    code: str
    kind: PaperKind
    recipient: str
    """The student's id, or a label such as V3 or spare-2."""
    student: Student | None
    items: Sequence[Item]
    """The paper's questions, in printed order."""


class Progress(Protocol):
    """Wraps a long loop, so that the caller can show its progress."""

    def __call__(self, items: Iterable[T], total: int, label: str, /) -> Iterable[T]: ...


def quietly(items: Iterable[T], _total: int, _label: str, /) -> Iterable[T]:
    return items


@dataclass(frozen=True)
class PrintRun:
    """Everything that a format needs to write its files."""

    exam: Exam
    exam_id: str
    """A public id for the exam and sitting: a lower-case letter, then lower-case letters and digits."""
    papers: Sequence[Paper]
    """The papers to hand out, in print order: students' papers in roster order, or versions; then spares."""
    pool: Sequence[Paper] = ()
    """The versions that Canvas draws from."""
    practice: Sequence[Paper] = ()
    """The practice quiz's papers, drawn apart from the exam. A question with no unused variant is omitted."""
    shown: Paper | None = None
    class_size: int = 0
    """The number of students on the roster, or 0 without a roster."""
    progress: Progress = quietly
    note: Callable[[str], None] = print
    """Shows a message to the instructor."""
    earliest: Sequence[Paper] = ()
    """The sitting's first few papers. They set the room to work and the page count, also for later builds."""
    keep_layouts: Callable[[Sequence[Layout]], None] = lambda _layouts: None
    """Records where the boxes of the PDFs were printed."""
