"""The nodes of one student's feedback. They hold all of its words, so a writer only lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ...generator.document.html import to_html
from ...generator.document.tree import AnswerSpace, Blocks, Inlines
from ...templates.marking.marks import Outcome


class Verdict(NamedTuple):
    outcome: Outcome
    """The outcome whose colour the verdict has."""
    sign: str
    words: str


@dataclass(slots=True)
class Line:
    kind: Literal["mock", "notice", "note", "caption", "meta", "comment"]
    content: Inlines


@dataclass(eq=False)
class Wording:
    """Blocks that several students may share."""

    blocks: Blocks

    @cached_property
    def html(self) -> str:
        return to_html(self.blocks)


@dataclass(slots=True)
class Verbatim:
    text: str
    is_students: bool = False


class Crop(NamedTuple):
    """A box in the student's own hand."""

    jpeg: bytes
    width: float
    """The width on paper, in points."""
    alt: str
    caption: Inlines


@dataclass(slots=True)
class Crops:
    crops: Sequence[Crop]


@dataclass(slots=True)
class Marked:
    """A part's boxes or options, with the student's answer as it was read."""

    space: AnswerSpace
    values: Sequence[str]
    """Each cell's text, or the names of the ticked options."""
    verdicts: Sequence[Verdict]
    """Each cell's verdict. All the ticks together are one cell."""


@dataclass(slots=True)
class Mistakes:
    caption: str
    messages: Sequence[str]


class RubricRow(NamedTuple):
    verdict: Verdict
    text: Blocks
    points: str


@dataclass(slots=True)
class Rubric:
    rows: Sequence[RubricRow]


@dataclass(slots=True)
class PartFrame:
    wording: Wording
    score: str
    nodes: Sequence["Node"]


@dataclass(slots=True)
class Solution:
    heading: str
    wording: Wording


Node = Line | Wording | Verbatim | Crops | Marked | Mistakes | Rubric | PartFrame | Solution


@dataclass(slots=True)
class Section:
    """One question."""

    title: str
    remark: str
    """What follows the title in the table of questions."""
    score: str
    nodes: Sequence[Node]


@dataclass(slots=True)
class Feedback:
    title: str
    """The title of the window or file."""
    warnings: Sequence[Line]
    """What stands above the heading."""
    heading: str
    recipient: Sequence[str]
    """The student's name, id and attempt."""
    total: Inlines | Line
    """The total, or a notice that there is none yet."""
    sections: Sequence[Section]
    columns: tuple[str, str] = ("Question", "Points")
    """The header of the table of questions."""
