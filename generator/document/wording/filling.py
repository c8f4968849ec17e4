"""Building the document tree from parsed Markdown, with a value in each hole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....templates.framework.errors import InputError
from ....templates.framework.markup import Markdown, Table, Tex
from ....templates.pictures.figure import Figure, Image
from ..math.checking import formula, portable
from ..numbers import Numeral, Related, numeral
from ..tree import (
    Alignment,
    Block,
    Blocks,
    Code,
    CodeBlock,
    Heading,
    Inline,
    Inlines,
    LineBreak,
    Link,
    Listing,
    Math,
    Paragraph,
    Quote,
    Rule,
    Styled,
    Tabular,
)
from .parsing import HOLE, MarkupError, Node, parse, without_holes
from .substitution import filled

Value = str | Numeral | Related | Tabular | Figure | Image
"""What fills a hole. `Tex` and `Markdown` are kinds of `str`."""
_ALIGNMENTS: dict[object, Alignment] = {"text-align:left": "left", "text-align:right": "right"}


def markdown_blocks(text: str) -> Blocks:
    r"""Read an author's Markdown, with math in $ $, $$ $$, \( \) or \[ \]. The text is not run as Jinja."""
    return fill(without_holes(text), ())


def markdown_inlines(text: str) -> Inlines:
    """Read the Markdown of a caption or an option. Its paragraphs become lines."""
    return _as_inlines(markdown_blocks(text))


def fill(text: str, values: Sequence[Value]) -> list[Block]:
    """Read Markdown that has holes, and put the value of each hole's number in its place."""
    return _TreeBuilder(values).blocks(parse(text))


def prepared(value: object, decimals: int) -> Value:
    """Convert what wording inserts to a `Value`, or raise `InputError` if it cannot be printed."""
    if isinstance(value, (str, Related, Figure, Image)):
        return value
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        return numeral(value, decimals)
    if isinstance(value, float):
        return numeral(Fraction(repr(value)), decimals)
    if isinstance(value, Table):
        return _tabular(value, decimals)
    raise InputError(
        f"{value!r:.60} cannot be inserted: it is not text, a number, Tex, Markdown, a Table or a picture"
    )


def _tabular(table: Table, decimals: int) -> Tabular:
    header, *rows = [
        [_as_inlines(_value_nodes(prepared(cell, decimals))) for cell in row]
        for row in (table.header, *table.rows)
    ]
    width = len(header) or max(map(len, rows), default=0)
    if not width or any(len(row) != width for row in rows):
        raise InputError("a Table needs columns, and the same number of cells in its header and each row")
    return Tabular(header, rows, ("center",) * width, table.row_headers)


def _value_nodes(value: Value) -> Sequence[Inline | Block]:
    """Return the nodes that print a value outside math."""
    match value:
        case Numeral():
            return [value.text]
        case Tex():
            return [formula(portable(value))]
        case Markdown():
            blocks = markdown_blocks(value)
            return blocks[0].content if len(blocks) == 1 and isinstance(blocks[0], Paragraph) else blocks
        case str():
            return [str(value)]
        case Related():
            return [formula(value.tex)]
        case _:
            return [value]


def _as_inlines(nodes: Iterable[Inline | Block]) -> list[Inline]:
    inlines: list[Inline] = []
    for node in nodes:
        if isinstance(node, Inline):
            inlines.append(formula(node.tex) if isinstance(node, Math) and node.display else node)
        elif isinstance(node, Paragraph):
            inlines += [LineBreak(), *node.content] if inlines else node.content
        else:
            raise InputError(
                "only text and math can stand in a caption, an option, a heading, emphasis or a table's cell"
            )
    return inlines


def _paragraphs(nodes: Iterable[Inline | Block]) -> Iterator[Block]:
    """Split a paragraph at each table, picture or displayed formula, and drop the blank pieces."""
    inlines: list[Inline] = []
    for node in (*nodes, None):
        if isinstance(node, str) and not inlines:
            inlines = [node.lstrip()] if node.strip() else []  # text after a table would look indented
        elif isinstance(node, (str, Styled, Code, Link, LineBreak)) or (
            isinstance(node, Math) and not node.display
        ):
            inlines.append(node)
        else:
            if inlines:
                yield Paragraph(inlines)
            if node is not None:
                yield node
            inlines = []


@dataclass
class _TreeBuilder:
    values: Sequence[Value]

    def blocks(self, parent: Node) -> list[Block]:
        return [block for node in parent.children for block in self._blocks(node)]

    def _blocks(self, node: Node) -> Iterable[Block]:
        match node.type:
            case "paragraph":
                return _paragraphs(self._content(node))
            case "heading":
                return [Heading(int(node.source.tag[1]), self._inlines(node))]
            case "bullet_list" | "ordered_list":
                start = int(node.source.attrs.get("start", 1)) if node.type == "ordered_list" else None
                return [Listing([self.blocks(item) for item in node.children], start)]
            case "blockquote":
                return [Quote(self.blocks(node))]
            case "fence":
                return [CodeBlock(self._code(node.source.content.rstrip("\n")))]
            case "table":
                return [self._table([row for section in node.children for row in section.children])]
            case _:
                return [Rule()]

    def _table(self, rows: Sequence[Node]) -> Tabular:
        header, *body = [[self._inlines(cell) for cell in row.children] for row in rows]
        styles = [cell.source.attrs.get("style") for cell in rows[0].children]
        alignments: list[Alignment] = [_ALIGNMENTS.get(style, "center") for style in styles]
        return Tabular(header if any(header) else (), body, alignments, row_headers=False)

    def _inlines(self, parent: Node) -> list[Inline]:
        return _as_inlines(self._content(parent))

    def _content(self, parent: Node) -> list[Inline | Block]:
        content: list[Inline | Block] = []
        for node in parent.children:
            match kind := node.type:
                case "text":
                    content += self._text(node)
                case "inline":
                    content += self._content(node)
                case "em" | "strong":
                    content.append(Styled(kind, self._inlines(node)))
                case "code_inline":
                    content.append(Code(self._code(node.source.content)))
                case "link":
                    content.append(Link(str(node.source.attrs["href"]), self._inlines(node)))
                case "hardbreak":
                    content.append(LineBreak())
                case _:
                    raise MarkupError("Markdown cannot place a picture; give the question an `image`", "![")
        return content

    def _text(self, node: Node) -> Iterator[Inline | Block]:
        for piece in node.pieces:
            if isinstance(piece, (str, Math)):
                yield piece
            elif isinstance(piece, int):
                yield from _value_nodes(self.values[piece])
            else:
                yield filled(piece, self.values)

    def _code(self, code: str) -> str:
        def text_of(value: Value) -> str:
            if isinstance(value, Numeral):
                return value.text.replace("−", "-")
            if isinstance(value, str):
                return value
            raise InputError("only text and numbers can stand inside code")

        return HOLE.sub(lambda match: text_of(self.values[int(match[1])]), code)
