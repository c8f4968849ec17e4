"""The nodes of the document tree. A plain string in the tree is always literal text.

Caches share nodes between papers, so a node must not be changed once it is in a tree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ...templates.framework.maps import Gap
from ...templates.framework.parts import Part
from ...templates.pictures.figure import Figure, Image


class Math(NamedTuple):
    """A checked formula, made by `math.checking.formula`. A `display` formula is on a line of its own."""

    tex: str
    mathml: str
    display: bool


@dataclass(slots=True)
class Styled:
    style: Literal["em", "strong"]
    content: "Inlines"


@dataclass(slots=True)
class Code:
    text: str


@dataclass(slots=True)
class Link:
    url: str
    content: "Inlines"


@dataclass(slots=True)
class LineBreak:
    pass


Inline = str | Math | Styled | Code | Link | LineBreak
Inlines = Sequence[Inline]


@dataclass(slots=True)
class Paragraph:
    content: Inlines


@dataclass(slots=True)
class Heading:
    level: int
    """The Markdown level, from 1. Writers put every level below the question's own heading."""
    content: Inlines


@dataclass(slots=True)
class Listing:
    items: Sequence["Blocks"]
    start: int | None
    """The first item's number, or None for bullets."""


@dataclass(slots=True)
class Quote:
    blocks: "Blocks"


@dataclass(slots=True)
class CodeBlock:
    text: str


@dataclass(slots=True)
class Rule:
    pass


Alignment = Literal["left", "center", "right"]


@dataclass(slots=True)
class Tabular:
    header: Sequence[Inlines]
    """The header's cells; empty for a table with no header row."""
    rows: Sequence[Sequence[Inlines]]
    alignments: Sequence[Alignment]
    """The alignment of each column."""
    row_headers: bool


@dataclass(slots=True)
class Box:
    position: int
    """The index of the box's cell in its part."""
    label: str
    key: Inlines | None
    """The right answer in a solution, and None in a question."""


@dataclass(slots=True)
class Boxes:
    """The boxes for one part's answer. `part` names the rows and columns of a matrix."""

    part: Part
    prompt: Inlines
    layout: Literal["row", "matrix", "map", "wide", "open"]
    """The arrangement: one row that may wrap, a table, places on a map, one long box, or room for prose."""
    rows: Sequence[Sequence[Box | None]]
    """The boxes, row by row. None is a gap in a map."""

    @property
    def squares(self) -> list[list[Box | str]]:
        """The rows, with each gap as the word that is shown in it, such as "terminal"."""
        return [
            [box or self._gap(down, across) for across, box in enumerate(row)]
            for down, row in enumerate(self.rows)
        ]

    def _gap(self, down: int, across: int) -> str:
        gap = self.part.grid and self.part.grid[down][across]
        return gap.word if isinstance(gap, Gap) else "not asked"


@dataclass(slots=True)
class Option:
    name: str
    text: Inlines
    chosen: bool
    """Whether the option is ticked, as the right options are in a solution."""


@dataclass(slots=True)
class Options:
    """A part that is answered by ticking."""

    part: Part
    prompt: Inlines
    options: Sequence[Option]


AnswerSpace = Boxes | Options


@dataclass(slots=True)
class Asked:
    """One part of a question: its label and points, the wording that asks for it, and its boxes."""

    label: str
    """Such as "(a)". The label and points are empty if the question has only this part."""
    points: str
    wording: "Blocks"
    """Empty if the question's wording gives the part no place of its own. Its caption then asks for it."""
    caption: Inlines
    answer: AnswerSpace
    """The boxes. Their `prompt` is empty, unless the caption adds something to the wording."""

    @property
    def sentences(self) -> "Blocks":
        """What stands between the part's points and the room to work."""
        return self.wording or ([Paragraph(self.caption)] if self.label else [])

    @property
    def with_points(self) -> "Blocks":
        return with_opening([f"[{self.points}] "], self.sentences) if self.points else self.sentences

    @property
    def headed(self) -> "Blocks":
        """The sentences after the label and points, for a format that has no margin for the label."""
        label: Inlines = [Styled("strong", [self.label]), " "]
        return with_opening(label, self.with_points) if self.label else self.sentences


Block = (
    Paragraph
    | Heading
    | Math
    | Listing
    | Quote
    | CodeBlock
    | Rule
    | Tabular
    | Figure
    | Image
    | AnswerSpace
    | Asked
)
Blocks = Sequence[Block]


def with_opening(opening: Inlines, blocks: Blocks) -> Blocks:
    """Put text at the start of the first paragraph or, if the blocks start otherwise, above them."""
    if blocks and isinstance(first := blocks[0], Paragraph):
        return [Paragraph([*opening, *first.content]), *blocks[1:]]
    return [Paragraph(opening), *blocks]


def with_ending(blocks: Blocks, sentence: str) -> Blocks:
    """Put a sentence after the blocks: in their last paragraph, if that ends with a whole sentence."""
    match blocks:
        case [*before, Paragraph([*_, str(end)] as content)] if end.rstrip().endswith((".", "?")):
            return [*before, Paragraph([*content, f" {sentence}"])]
        case _:
            return [*blocks, Paragraph([sentence])]


def by_part(blocks: Blocks) -> Iterator[tuple[Blocks, Asked]]:
    """Yield each part of a question, after the shared wording that leads up to it."""
    lead: list[Block] = []
    for block in blocks:
        if isinstance(block, Asked):
            yield lead, block
            lead = []
        else:
            lead.append(block)


def wording_and_answers(blocks: Blocks) -> tuple[list[Block], list[AnswerSpace]]:
    """Split a question or solution into all its wording, and all its boxes, each under its caption."""
    wording: list[Block] = []
    answers: list[AnswerSpace] = []
    for block in blocks:
        if isinstance(block, Asked):
            wording += block.headed if block.wording else ()
            answers.append(replace(block.answer, prompt=block.caption))
        elif isinstance(block, AnswerSpace):
            answers.append(block)
        else:
            wording.append(block)
    return wording, answers
