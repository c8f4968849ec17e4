"""The document tree as a fragment of HTML."""

from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from ...templates.framework.parts import Part
from ...templates.pictures.figure import Figure, Image, Label
from ..figures.svg import to_svg
from .html_tables import fitted_table
from .math.wrapping import for_browsers, with_stops
from .text import inline_text
from .tree import (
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
    Option,
    Options,
    Paragraph,
    Quote,
    Rule,
    Styled,
    Tabular,
)

_LONG_OPTION = 24
_PHONE_WIDTH, _SMALLEST_LABEL = 260, 11  # pixels


class HtmlWriter:
    """Writes HTML for `page.css`. Subclasses replace `text`, `math`, `picture`, `answer`, `box`, `tick`."""

    heading_level = 2
    """The level of the heading above the fragment."""

    def text(self, text: str) -> str:
        return escape(text, quote=False)

    def blocks(self, blocks: Blocks) -> str:
        return "\n".join([self.block(block) for block in blocks])

    def inlines(self, inlines: Inlines) -> str:
        return "".join(map(self.inline, inlines))

    def inline(self, node: Inline) -> str:
        match node:
            case Math():
                return self.math(node)
            case str():
                return self.text(node)
            case Styled():
                return f"<{node.style}>{self.inlines(node.content)}</{node.style}>"
            case Code():
                return f"<code>{escape(node.text)}</code>"
            case Link():
                return f'<a href="{escape(node.url)}">{self.inlines(node.content)}</a>'
            case LineBreak():
                return "<br>"

    def block(self, node: Block) -> str:
        match node:
            case Paragraph():
                return f"<p>{with_stops(self.inlines(node.content))}</p>"
            case Math():
                return self.scrolling(self.math(node))
            case Asked():
                return self.asked(node)
            case Boxes() | Options():
                return self.answer(node)
            case Tabular():
                return self.table(node)
            case Figure() | Image():
                return f'<div class="picture">{self.picture(node)}</div>'
            case Heading():
                # Every heading is one level down, since a screen reader expects no level to be skipped.
                tag = f"h{self.heading_level + 1}"
                return f'<{tag} class="level-{min(node.level, 3)}">{self.inlines(node.content)}</{tag}>'
            case Listing():
                items = "".join(f"<li>{self.blocks(item)}</li>" for item in node.items)
                return f"<ul>{items}</ul>" if node.start is None else f'<ol start="{node.start}">{items}</ol>'
            case Quote():
                return f"<blockquote>{self.blocks(node.blocks)}</blockquote>"
            case CodeBlock():
                return f"<pre><code>{escape(node.text)}</code></pre>"
            case Rule():
                return "<hr>"

    def scrolling(self, html: str) -> str:
        """Wrap a formula, which may be wider than a phone, in a box that the keyboard can scroll."""
        return f'<div class="scroll" tabindex="0">{html}</div>'

    def math(self, node: Math) -> str:
        return for_browsers(node)

    def picture(self, node: Figure | Image) -> str:
        if isinstance(node, Figure):
            return _figure(node)
        source = f"data:image/{node.format};base64,{b64encode(node.data).decode()}"
        return f'<img src="{source}" alt="{escape(node.alt)}">'

    def table(self, node: Tabular) -> str:
        aligns = ["" if side == "center" else f' style="text-align:{side}"' for side in node.alignments]

        def row(cells: Sequence[Inlines], scopes: Sequence[str]) -> list[str]:
            return list(map(self._cell, cells, scopes, aligns))

        head = row(node.header, ["col"] * len(aligns))
        scopes = ["row" if node.row_headers else "", *[""] * (len(aligns) - 1)]
        return fitted_table("data", head, [row(cells, scopes) for cells in node.rows], node.header)

    def _cell(self, cell: Inlines, scope: str, align: str) -> str:
        html = self.inlines(cell)
        if not (scope and html):
            return f"<td{align}>{html}</td>"
        if len(cell) == 1 and isinstance(cell[0], Math):
            # Not every screen reader takes a header's name from MathML.
            html = f'<span role="math" aria-label="{escape(inline_text(cell))}">{html}</span>'
        return f'<th scope="{scope}"{align}>{html}</th>'

    def asked(self, node: Asked) -> str:
        """Write a part's label, points and wording, and then its answer."""
        return "\n".join(filter(None, [self.blocks(node.headed), self.answer(node.answer)]))

    def answer(self, node: AnswerSpace) -> str:
        """Write a part's caption, and its boxes or options."""
        prompt = f'<p class="prompt">{self.inlines(node.prompt)}</p>' if node.prompt else ""
        body = self._options(node) if isinstance(node, Options) else self._boxes(node)
        return f'<div class="answer">{prompt}{body}</div>'

    def box(self, part: Part, box: Box) -> str:
        """Write the box for one cell. The box stands inside a `label` element, except in a matrix."""
        if box.key is None:
            return '<span class="box"></span>'
        return f'<span class="box key"><span>{self.inlines(box.key)}</span></span>'

    def tick(self, part: Part, option: Option) -> str:
        """Write the mark before one option. The mark stands inside a `label` element."""
        shape = "tick round" if part.single else "tick"
        if option.chosen:
            return f'<span class="{shape} key" role="img" aria-label="right answer:"></span>'
        return f'<span class="{shape}"></span>'

    def _options(self, node: Options) -> str:
        def text(option: Option) -> str:
            name = escape(option.name)
            return (
                f"<b>{name}</b> {self.inlines(option.text)}"
                if name and option.text
                else name + self.inlines(option.text)
            )

        items = "".join(
            f"<label>{self.tick(node.part, option)}<span>{text(option)}</span></label>"
            for option in node.options
        )
        stacked = node.part.option_texts or any(len(option.name) > _LONG_OPTION for option in node.options)
        return f'<div class="{"options stacked" if stacked else "options"}">{items}</div>'

    def _boxes(self, node: Boxes) -> str:
        if node.layout == "matrix":
            return self._matrix(node)
        if node.layout == "map":
            rows = [[f"<td>{self._labelled(node.part, box)}</td>" for box in row] for row in node.squares]
            return fitted_table("boxes map", (), rows)
        cells = "".join([self._labelled(node.part, box) for box in node.rows[0] if box])
        return f'<div class="boxes {node.layout}">{cells}</div>'

    def _labelled(self, part: Part, box: Box | str) -> str:
        if isinstance(box, str):
            return f'<span class="gap">{self.text(box)}</span>'
        name = f'<span class="name">{self.text(box.label)}</span>' if box.label else ""
        return f'<label class="cell">{name}{self.box(part, box)}</label>'

    def _matrix(self, node: Boxes) -> str:
        part = node.part
        head = ["<td></td>", *(f'<th scope="col">{self.text(name)}</th>' for name in part.columns)]
        rows = [
            [f'<th scope="row">{self.text(name)}</th>', *(f"<td>{self.box(part, b)}</td>" for b in row if b)]
            for name, row in zip(part.rows, node.rows, strict=True)
        ]
        return fitted_table("boxes matrix", head, rows, [[name] for name in ("", *part.columns)])


@lru_cache(maxsize=64)
def _figure(figure: Figure) -> str:
    """Return the drawing. If a phone would shrink its labels too far, its description is shown there too."""
    sizes = [shape.size for shape in figure.shapes if isinstance(shape, Label)]
    is_legible = not sizes or min(sizes) * _PHONE_WIDTH / figure.width >= _SMALLEST_LABEL
    lines = escape(figure.alt).replace(". ", ".<br>")
    return to_svg(figure) + ("" if is_legible else f'<p class="in-words" aria-hidden="true">{lines}</p>')


def to_html(blocks: Blocks) -> str:
    return HtmlWriter().blocks(blocks)
