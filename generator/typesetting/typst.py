"""A handout as Typst source, for the functions in paper.typ. Users' text is written only as strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ...templates.pictures.figure import Figure, Image
from ..document.text import with_address
from ..document.tree import (
    AnswerSpace,
    Asked,
    Block,
    Blocks,
    Box,
    Boxes,
    Code,
    CodeBlock,
    Heading,
    Inline,
    Inlines,
    LineBreak,
    Link,
    Listing,
    Math,
    Options,
    Paragraph,
    Quote,
    Rule,
    Styled,
    Tabular,
)
from ..figures.typst import string, to_typst
from ..pages.breaks import stays_with_next
from ..pages.cutting import Placed
from ..pages.handout import EXTRA_ROOM, Handout, Section
from ..pages.sizes import USUAL_FONT_SIZE, action_names
from .images import saved
from .typst_math import typst_math

_IMPORT = 'import "/paper.typ": *;'
_NO_CODES = "codes:()"
_LONGEST_UNBROKEN = 0.8
"""Math in a paragraph may break only if it is wider than this share of a line."""


def _array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"


def _strings(*texts: str) -> str:
    return ",".join(map(string, texts))


def _content(pieces: Iterable[str]) -> str:
    return "{" + (";".join(pieces) or "[]") + "}"


def _evaluated(code: str) -> str:
    """Wrap Typst code in `eval`, which saves about a quarter of a PDF build.

    Typst reuses a layout only for content at the same place in a file. Evaluated code has the place of its
    string, which is the same in every paper and its solutions, whatever stands before it.
    """
    return f"eval({string(_IMPORT + code)})"


def with_corner_codes(source: str, pages: Iterable[Iterable[tuple[str, float, float, float]]]) -> str:
    """Add each page's codes to a paper's source. A code is an SVG picture, with its left, top and side."""
    codes = _array(_array(f"({string(svg)},{x},{y},{side})" for svg, x, y, side in page) for page in pages)
    return source.replace(_NO_CODES, f"codes:{codes}", 1)


def _stretch(centimetres: float) -> str:
    """Return blank space that shares what the page has left, so that it never runs on to another page."""
    return f"v({centimetres:.2f}fr)"


def _heading(section: Section) -> str:
    return f"question({_strings(section.heading, section.points, section.id, section.code)})"


@dataclass
class TypstWriter:
    handout: Handout
    root: Path
    """The folder that Typst reads, where pictures are saved."""

    def source(self) -> str:
        handout = self.handout
        fields = _array(_array(map(string, field)) for field in handout.fields)
        who = _array(map(string, filter(None, (handout.name, handout.id, handout.label))))
        front = _strings(handout.title, handout.subtitle, handout.code, handout.how_to_answer)
        size = "a4" if handout.size.paper == "a4" else "us-letter"
        paper = f"paper.with({_strings(handout.title, handout.code, size)},{who},{handout.size.font_size}pt)"
        cover = f";{self._blocks(handout.cover)};pagebreak()" if handout.cover else ""
        pieces = [f"front({front},{fields}){cover}", self._blocks(handout.instructions)]
        for section in handout.sections:
            pieces += self._solved(section) if handout.is_solutions else self._question(section)
        pieces += [f"new-page;subheading(1,{string(EXTRA_ROOM)})"] * handout.extra_pages
        pieces += [] if handout.is_solutions else ["field-places"]
        return "\n#".join(
            [
                f"#let settings=({_NO_CODES})",
                f"show:{_evaluated(paper)}.with(..settings)",
                *map(_evaluated, pieces),
            ]
        )

    def _solved(self, section: Section) -> tuple[str, str]:
        size = self.handout.size
        is_short = size.height_of(section.wording) < size.height / 2
        wording = (
            f"whole({_content(map(self._block, section.wording))})"
            if is_short
            else self._blocks(section.wording)
        )
        solution = f"solution-heading;{self._blocks(section.solution)}" if section.solution else "none"
        return f"{_heading(section)};{wording}", solution

    def _question(self, section: Section) -> Iterator[str]:
        for at, placed in enumerate(section.placed):
            if placed.starts_page:
                yield "new-page"
            elif at == 0:
                yield "between-questions"
            if at == 0:
                yield _heading(section)
            elif placed.starts_page:
                yield f"continued({_strings(section.continued, section.id, section.code)})"
            if placed.wording:
                yield self._blocks(placed.wording)
            if placed.asked:
                yield from self._part(section.id, placed.asked, placed)
            if placed.blank_after:
                yield _stretch(placed.blank_after)

    def _part(self, question: str, asked: Asked, placed: Placed) -> Iterator[str]:
        answer = asked.answer
        if asked.sentences:
            yield f"worded({string(asked.label)},{self._blocks(asked.with_points)})"
        side = "left" if isinstance(answer, Options) or answer.layout in ("wide", "open") else "right"
        marked = (
            f"part-mark({_strings(question, answer.part.name)})+{self._answer(answer, placed.box_height)}"
        )
        boxes = f"answered({string(asked.label)},{side},{marked})"
        # Options are read before the work is done, and boxes are filled after it.
        yield from (
            (boxes, _stretch(placed.room)) if isinstance(answer, Options) else (_stretch(placed.room), boxes)
        )

    def _answer(self, node: AnswerSpace, box_height: float = 0) -> str:
        body = self._boxes(node, box_height) if isinstance(node, Boxes) else self._options(node)
        return f"answer({self._inlines(node.prompt) if node.prompt else 'none'},{body})"

    def _blocks(self, blocks: Blocks) -> str:
        return _content(self._pieces(blocks))

    def _pieces(self, blocks: Blocks) -> list[str]:
        pieces = zip(map(self._block, blocks), stays_with_next(blocks), strict=True)
        return [f"kept({piece})" if stays else piece for piece, stays in pieces]

    def _block(self, node: Block) -> str:
        match node:
            case Paragraph():
                return f"par({self._inlines(node.content)})"
            case Math():
                equation = typst_math(node.mathml)
                return f"fitted({equation})" if self.handout.size.share_of_a_line(node) > 1 else equation
            case Asked():
                return self._blocks([*node.headed, node.answer])
            case Boxes() | Options():
                return self._answer(node)
            case Tabular():
                return self._table(node)
            case Figure():
                size = f"{node.width:g}pt,{node.height:g}pt,{self.handout.size.font_size / USUAL_FONT_SIZE:g}"
                return f"drawing({to_typst(node)},{size},{string(node.alt)})"
            case Image():
                return f"picture(image({string('/' + saved(node, self.root))},alt:{string(node.alt)}))"
            case Heading():
                return f"subheading({node.level},{self._inlines(node.content)})"
            case Listing():
                items = ",".join(map(self._blocks, node.items))
                return f"list({items})" if node.start is None else f"enum(start:{node.start},{items})"
            case Quote():
                return f"quoted({self._blocks(node.blocks)})"
            case CodeBlock():
                return f"raw(block:true,{string(node.text.expandtabs(4))})"
            case Rule():
                return "line(length:100%,stroke:0.4pt)"

    def _inlines(self, inlines: Inlines) -> str:
        pieces: list[str] = []
        for kind, run in groupby(inlines, type):
            nodes = list(run)
            pieces += [string("".join(map(str, nodes)))] if kind is str else map(self._inline, nodes)
        return _content(pieces)

    def _inline(self, node: Inline) -> str:
        match node:
            case str():
                return string(node)
            case Math():
                math = typst_math(node.mathml)
                whole = "<mo" in node.mathml and self.handout.size.share_of_a_line(node) < _LONGEST_UNBROKEN
                return f"box({math})" if whole else math
            case Styled():
                return f"{'emph' if node.style == 'em' else 'strong'}({self._inlines(node.content)})"
            case Code():
                return f"raw({string(node.text)})"
            case Link():
                return self._inlines(with_address(node))
            case LineBreak():
                return "linebreak()"

    def _table(self, node: Tabular) -> str:
        header = _array(map(self._inlines, node.header))
        cells = _array(self._inlines(cell) for row in node.rows for cell in row)
        return f"data({_array(node.alignments)},{header},{cells})"

    def _field(self, node: Boxes, box: Box, height: float) -> str:
        if box.key is not None:
            return f"{'grid-key' if node.layout in ('matrix', 'map') else 'key'}({self._inlines(box.key)})"
        if node.part.holds == "action":
            names = zip(node.part.options, action_names(node.part), strict=True)
            return f"actions({box.position},{_array(_array(map(string, pair)) for pair in names)})"
        sizes = {"wide": ",width:100%,height:4em", "open": f",width:100%,height:{height:.2f}cm"}
        usual = ",width:11em" if len(node.part.labels) == 1 else ""
        return f"empty({box.position}{sizes.get(node.layout, usual)})"

    def _boxes(self, node: Boxes, height: float) -> str:
        size, gap = self.handout.size, "0.4em" if self.handout.is_solutions else "box-gap"
        boxes = [box for row in node.squares for box in row]
        fields = [self._field(node, box, height) if isinstance(box, Box) else "" for box in boxes]
        cells = [
            f"({string(box.label)},{field})" if isinstance(box, Box) else string(box)
            for box, field in zip(boxes, fields, strict=True)
        ]
        match node.layout:
            case "wide" | "open":
                return f"labelled{cells[0]}"
            case "row" if self.handout.is_solutions:
                return f"row-keys({_array(cells)})"
            case "row":
                grid = f"row-boxes({size.boxes_per_row(node)},{_array(cells)})"
            case "matrix":
                names = f"{_array(map(string, node.part.rows))},{_array(map(string, node.part.columns))}"
                grid = f"matrix-boxes({names},{_array(filter(None, fields))},{gap})"
            case "map":
                grid = f"map-boxes({len(node.rows[0])},{_array(cells)},{gap})"
        return f"fitted({grid})" if size.may_pass_a_line(node) else grid

    def _options(self, node: Options) -> str:
        options = _array(
            f"({string(option.name)},{self._inlines(option.text) if option.text else 'none'},"
            f"{str(option.chosen).lower() if self.handout.is_solutions else 'none'})"
            for option in node.options
        )
        return f"options({str(node.part.single).lower()},{options})"
