"""The document tree as plain text, for a terminal."""

from collections.abc import Sequence
from textwrap import indent

from ...templates.pictures.figure import Figure, Image
from .math.unicode import math_text
from .tree import (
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


def to_text(blocks: Blocks) -> str:
    return "\n\n".join(map(_block, blocks))


def inline_text(inlines: Inlines) -> str:
    return "".join(map(_inline, inlines)).strip()


def with_address(link: Link) -> Inlines:
    """Return a link as it is printed: its text, then its address unless the text is the address."""
    return link.content if inline_text(link.content) == link.url else [*link.content, f" ({link.url})"]


def _inline(node: Inline) -> str:
    match node:
        case str():
            return node
        case Math():
            return math_text(node)
        case Styled():
            return inline_text(node.content)
        case Code():
            return node.text
        case Link():
            return inline_text(with_address(node))
        case LineBreak():
            return "\n"


def _block(node: Block) -> str:
    match node:
        case Paragraph() | Heading():
            return inline_text(node.content)
        case Math():
            return indent(math_text(node), "    ")
        case Listing():
            return "\n".join(_item(item, node.start, place) for place, item in enumerate(node.items))
        case Quote():
            return indent(to_text(node.blocks), "  ")
        case CodeBlock():
            return indent(node.text, "    ")
        case Rule():
            return "―" * 20
        case Tabular():
            return _columns([list(map(inline_text, row)) for row in (node.header, *node.rows) if row])
        case Figure() | Image():
            return f"[Figure: {node.alt}]"
        case Asked():
            return "\n".join(filter(None, [to_text(node.headed), _block(node.answer)]))
        case Boxes():
            return "\n".join(filter(None, [inline_text(node.prompt), actions_to_type(node), _boxes(node)]))
        case Options():
            lines = [
                f"  [{'x' if option.chosen else ' '}] {option.name}  {inline_text(option.text)}".rstrip()
                for option in node.options
            ]
            return "\n".join(filter(None, [inline_text(node.prompt), *lines]))


def actions_to_type(node: Boxes) -> str:
    """Return the sentence that names the actions, for a policy that is typed in boxes."""
    is_empty = any(box and box.key is None for row in node.rows for box in row)
    return f"Each answer is one of {', '.join(node.part.options)}." if node.part.options and is_empty else ""


def _item(blocks: Blocks, start: int | None, place: int) -> str:
    marker = "• " if start is None else f"{start + place}. "
    return marker + indent(to_text(blocks), " " * len(marker)).lstrip()


def _boxes(node: Boxes) -> str:
    def content(box: Box | None, labelled: bool = True) -> str:
        if box is None:
            return ""
        text = "______" if box.key is None else inline_text(box.key)
        return f"{box.label}: {text}" if labelled and box.label else text

    if node.layout == "matrix":
        named = zip(node.part.rows, node.rows, strict=True)
        rows = [[name, *(content(box, labelled=False) for box in row)] for name, row in named]
        return _columns([["", *node.part.columns], *rows])
    if node.layout == "map":
        return _columns([list(map(content, row)) for row in node.rows])
    return _columns([[content(box)] for box in node.rows[0]])


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )
