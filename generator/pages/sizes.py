"""Estimates of the room that content takes on paper. They err on the large side in PDF, LaTeX and HTML."""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from ...templates.framework.parts import Part
from ...templates.pictures.figure import Figure, Image
from ..document.text import with_address
from ..document.tree import (
    AnswerSpace,
    Asked,
    Block,
    Blocks,
    Boxes,
    Code,
    CodeBlock,
    Heading,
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

USUAL_FONT_SIZE, LARGE_FONT_SIZE = 11, 18
_TEXT_AREAS = {"letter": (17.5, 23.9), "a4": (17.0, 25.7)}
_CENTIMETRES_PER_POINT = 2.54 / 72
_TALLEST_IMAGE, _TALLEST_FIGURE = 11, 20
# The sizes below are in ems.
TITLE, HEADING, BETWEEN_QUESTIONS, CONTINUED = 11, 2.6, 1.4, 2.4
_GAP, _INDENT, _LINE, _TABLE_ROW, _CELL_PADDING = 0.55, 2, 1.26, 1.4, 1.6
_BOX_WIDTH, _BOX_HEIGHT, _BETWEEN_BOXES, _LABEL, _WIDE_BOX_HEIGHT, _OPTION_ROW = 6.8, 3.1, 1.1, 1.3, 4, 0.6
_LETTER, _SYMBOL, _AROUND_OPERATOR, _QUAD, _CIRCLE = 0.45, 0.55, 0.6, 2, 1.7

_TAG = re.compile("<[^>]*>")
_OPERATOR = re.compile("<mo[^>]*>[^(),.]")
_TALL = re.compile("<mfrac|<munder|<msqrt")
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


def action_names(part: Part) -> list[str]:
    """Return what is printed above each circle of a policy. On a map, directions are arrows."""
    return [_ARROWS.get(action, action) if part.grid else action for action in part.options]


@dataclass(frozen=True)
class PageSize:
    """The text area of a page, in one size of type. Lengths that it returns are in centimetres."""

    paper: str
    font_size: int

    @property
    def em(self) -> float:
        return self.font_size * _CENTIMETRES_PER_POINT

    @property
    def height(self) -> float:
        return _TEXT_AREAS[self.paper][1]

    @property
    def _line(self) -> float:
        return _TEXT_AREAS[self.paper][0] / self.em

    def height_of(self, blocks: Blocks) -> float:
        """Return the height of the blocks, with no room to work and no box for prose."""
        return self._total(blocks, self._line) * self.em

    def share_of_a_line(self, math: Math) -> float:
        """Return a formula's width against a line's, or more. Only a formula that may not fit is measured."""
        return 2 if "matrix" in math.tex else 1.2 * _math_width(math) / self._line

    def boxes_per_row(self, node: Boxes) -> int:
        """Return how many boxes stand side by side. A row that is too long becomes rows of even length."""
        count = len(node.rows[0])
        if node.layout != "row":
            return count
        fitting = (self._line - _INDENT + _BETWEEN_BOXES) // (_column_width(node) + _BETWEEN_BOXES)
        return ceil(count / ceil(count / max(fitting, 1)))

    def may_pass_a_line(self, node: Boxes) -> bool:
        names = max((len(name) * _LETTER for name in node.part.rows), default=0)
        width = names + self.boxes_per_row(node) * (_column_width(node) + _BETWEEN_BOXES)
        return width - _BETWEEN_BOXES > self._line - _INDENT

    def _total(self, blocks: Blocks, line: float) -> float:
        return sum(_GAP + self._height(block, line) for block in blocks)

    def _height(self, block: Block, line: float) -> float:
        match block:
            case Paragraph():
                return _text_height(block.content, line)
            case Heading():
                return _GAP + 1.1 * _text_height(block.content, line / 1.2)
            case Math():
                return _math_height(block) + _GAP
            case Tabular():
                return _table_height(block, line)
            case Figure():
                return _GAP + min(block.height / USUAL_FONT_SIZE, _TALLEST_FIGURE / self.em)
            case Image():
                return _GAP + _TALLEST_IMAGE / self.em
            case Listing():
                return sum(self._total(item, line - _INDENT) for item in block.items)
            case Quote():
                return _GAP + self._total(block.blocks, line - _INDENT)
            case CodeBlock():
                return sum(ceil(len(text) * _SYMBOL / line or 1) for text in block.text.split("\n")) * _LINE
            case Rule():
                return _LINE
            case Asked():
                return _GAP + self._total([*block.headed, block.answer], line - _INDENT)
            case Boxes() | Options():
                prompt = _text_height(block.prompt, line) + _GAP if block.prompt else 0
                return prompt + self._answer_height(block, line)

    def _answer_height(self, node: AnswerSpace, line: float) -> float:
        if isinstance(node, Options):
            texts: list[Inlines] = [[f"{option.name}    ", *option.text] for option in node.options]
            if not any(option.text for option in node.options):
                width = sum(_width(text) + _CIRCLE + _QUAD for text in texts)
                return ceil(width / line) * (_LINE + _OPTION_ROW)
            return sum(_text_height(text, line - _CIRCLE) + _OPTION_ROW for text in texts)
        label = _LABEL if any(box and box.label for box in node.rows[0]) else 0
        match node.layout:
            case "open":
                return 0
            case "wide":
                return label + _WIDE_BOX_HEIGHT
            case "matrix":
                return _LABEL + len(node.rows) * (_BOX_HEIGHT + _BETWEEN_BOXES) - _BETWEEN_BOXES / 2
            case "row" | "map":
                rows = len(node.rows) * ceil(len(node.rows[0]) / self.boxes_per_row(node))
                return rows * (_LABEL + _BOX_HEIGHT + _GAP) - _GAP


def _column_width(node: Boxes) -> float:
    boxes = [box for row in node.rows for box in row if box]
    labels = node.part.columns or [box.label for box in boxes]
    circles = sum(max(len(name) * _LETTER + _GAP, _CIRCLE) for name in action_names(node.part)) + 1
    keys = (_width(box.key) + _CELL_PADDING for box in boxes if box.key)
    return max(_BOX_WIDTH, circles, *keys, *(len(label) * _LETTER for label in labels))


def _table_height(table: Tabular, line: float) -> float:
    rows = [row for row in (table.header, *table.rows) if row]
    widths = [max(map(_width, column)) + _CELL_PADDING for column in zip(*rows, strict=True)]
    # In a table that is too wide, each column gets its share of the line, and its cells wrap.
    squeeze = max(sum(widths) / (0.75 * line), 1) if sum(widths) > line else 1
    heights = (max(map(_text_height, row, [width / squeeze for width in widths])) for row in rows)
    return _GAP + sum(height + _TABLE_ROW - _LINE for height in heights)


def _text_height(inlines: Inlines, line: float) -> float:
    breaks = sum(isinstance(node, LineBreak) for node in inlines)
    formulas = [_math_height(node) - _LINE for node in inlines if isinstance(node, Math)]
    return (ceil(_width(inlines) / line or 1) + breaks) * _LINE + max(formulas, default=0)


@lru_cache(maxsize=4096)
def _math_height(math: Math) -> float:
    tall = (2.4 if math.display else 1.2) if _TALL.search(math.mathml) else 1
    return max(math.mathml.count("<mtr"), 1) * tall * _LINE


@lru_cache(maxsize=4096)
def _math_width(math: Math) -> float:
    def width(line: str) -> float:
        symbols, operators = len(_TAG.sub("", line)), len(_OPERATOR.findall(line))
        return symbols * _SYMBOL + operators * _AROUND_OPERATOR + line.count("<mspace") * _QUAD

    return max(map(width, math.mathml.split("</mtr>")))


def _width(inlines: Inlines) -> float:
    total = 0.0
    for node in inlines:
        match node:
            case str():
                # Most scripts beyond Greek and Cyrillic have wide letters, and take three bytes for each.
                total += len(node.encode(errors="replace")) * _LETTER
            case Math():
                total += _math_width(node)
            case Styled():
                total += 1.1 * _width(node.content)
            case Code():
                total += len(node.text) * _SYMBOL
            case Link():
                total += _width(with_address(node))
            case LineBreak():
                pass
    return total
