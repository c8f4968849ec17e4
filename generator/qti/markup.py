"""The document tree as the HTML that an LMS keeps: no style sheet, no SVG, and math as LaTeX."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape

from ...templates.framework.parts import Part
from ...templates.pictures.figure import Figure, Image
from ..document.html import HtmlWriter
from ..document.text import actions_to_type
from ..document.tree import AnswerSpace, Box, Boxes, Math, Options, Tabular
from .one_box import option_lines
from .pictures import Pictures
from .spellings import separator

_RULED = '<table border="1" cellpadding="5" style="border-collapse:collapse;text-align:center">'
_UNRULED = '<table cellpadding="4">'
_LIKE_A_BLANK = re.compile(r"\[(?=[\w.-]+\])")
_LIKE_MATH = re.compile(r"(?<=\\)(?=[(\[])|(?<=\$)(?=\$)")
_JOINER = "\u2060"
_TEXT_IN_MATH = re.compile(r"\\text(?:bf|it|rm|sf|tt)?\{(?:\\.|\{\}|[^{}\\])*\}")
_ESCAPED_IN_TEXT = re.compile(r"\\([&%#_])(?:\{\})?|\\(textascii(?:circum|tilde)|textbackslash)(?:\{\})?")
_NAMED_SIGNS = {"textasciicircum": "^", "textasciitilde": "~", "textbackslash": "∖"}
_SLOT = re.compile("\ue000(\\w+)\ue001")


class LmsWriter(HtmlWriter):
    """Writes HTML for an LMS. Pass a question's HTML through `finished`.

    `blanks` maps a part's name and a cell's position to the name of the cell's blank.
    """

    def __init__(self, pictures: Pictures, blanks: Mapping[tuple[str, int], str] | None = None) -> None:
        self._pictures, self._blanks = pictures, blanks or {}

    def text(self, text: str) -> str:
        return literal(text)

    def finished(self, html: str) -> str:
        """Write each blank as [name], and disguise any other text that Canvas would take for a blank."""
        return _SLOT.sub(r"[\1]", _LIKE_A_BLANK.sub("[" + _JOINER, html))

    def math(self, node: Math) -> str:
        return _delimited(node)

    def scrolling(self, html: str) -> str:
        return f'<p style="margin-left:2em">{html}</p>'

    def picture(self, node: Figure | Image) -> str:
        width = f' width="{node.width * 4 / 3:.0f}"' if isinstance(node, Figure) else ""
        style = "max-width:100%;margin-top:0.5em"
        return f'<img src="{self.source(node)}" alt="{escape(node.alt)}"{width} style="{style}">'

    def source(self, node: Figure | Image) -> str:
        return f"$IMS-CC-FILEBASE$/{self._pictures.path(node)}"

    def table(self, node: Tabular) -> str:
        rows = [list(map(self.inlines, row)) for row in node.rows]
        return _table(_RULED, list(map(self.inlines, node.header)), rows, node.row_headers)

    def answer(self, node: AnswerSpace) -> str:
        prompt = self.inlines(node.prompt)
        if isinstance(node, Options):
            return self._typed_options(node, prompt)
        prompt = f"{_with_colon(prompt)} {literal(how)}".strip() if (how := actions_to_type(node)) else prompt
        if node.layout == "matrix":
            named = zip(node.part.rows, node.rows, strict=True)
            rows = [[literal(name), *(self.box(node.part, b) for b in row if b)] for name, row in named]
            return (
                f"{_paragraph(prompt)}{_table(_UNRULED, ['', *map(literal, node.part.columns)], rows, True)}"
            )
        if node.layout == "map":
            rows = [[self._square(node.part, box) for box in row] for row in node.rows]
            return f"{_paragraph(prompt)}{_table(_RULED, [], rows, False)}"
        return self._list(node, prompt)

    def box(self, part: Part, box: Box) -> str:
        if box.key is not None:
            return f"<strong>{self.inlines(box.key)}</strong>"
        return self._slot(part, box.position)

    def _slot(self, part: Part, cell: int) -> str:
        return f"\ue000{self._blanks[part.name, cell]}\ue001"

    def _square(self, part: Part, box: Box | None) -> str:
        return f"{literal(box.label)}<br>{self.box(part, box)}" if box else ""

    def _list(self, node: Boxes, prompt: str) -> str:
        boxes = [box for box in node.rows[0] if box]
        if not any(box.label for box in boxes):
            return f"<p>{_with_colon(prompt)} {' '.join(self.box(node.part, box) for box in boxes)}</p>"
        rows = [[literal(box.label), self.box(node.part, box)] for box in boxes]
        return f"{_paragraph(prompt)}{_table(_UNRULED, [], rows, True)}"

    def _typed_options(self, node: Options, prompt: str) -> str:
        part = node.part
        if not self._blanks:
            right = ", ".join(option.name for option in node.options if option.chosen) or "none"
            return f"<p>{_with_colon(prompt)} <strong>{literal(right)}</strong></p>"
        names = literal(", ".join(part.options))
        several = f"Type them in the order {names}, with {separator(part)} between them, or type none:"
        asked = f"Type one of {names}:" if part.single else several
        lines = [self.blocks(option_lines(node)), f"<p>{asked} {self._slot(part, 0)}</p>"]
        return _paragraph(prompt) + "\n".join(filter(None, lines))


@lru_cache(maxsize=4096)
def _delimited(math: Math) -> str:
    tex = escape(for_mathjax(math.tex), quote=False)
    return rf"\(\displaystyle {tex}\)" if math.display else rf"\({tex}\)"


@lru_cache(maxsize=4096)
def literal(text: str) -> str:
    """Escape text so that neither the browser nor MathJax takes it for markup."""
    return escape(_LIKE_MATH.sub(_JOINER, text), quote=False)


def for_mathjax(tex: str) -> str:
    r"""Adapt LaTeX to Canvas, where MathJax 2 prints commands in \text literally and [x] is a blank."""
    tex = _TEXT_IN_MATH.sub(lambda text: _ESCAPED_IN_TEXT.sub(_sign, text[0]), tex)
    return _LIKE_A_BLANK.sub("[ ", tex)


def _paragraph(html: str) -> str:
    return f"<p>{html}</p>\n" if html else ""


def _with_colon(prompt: str) -> str:
    """Add a colon to a caption that has no closing punctuation, for an answer on the same line."""
    return prompt if not prompt or prompt.removesuffix("\\)").rstrip()[-1] in ".:?=" else f"{prompt}:"


def _sign(escaped: re.Match[str]) -> str:
    return escaped[1] or _NAMED_SIGNS[escaped[2]]


def _table(opening: str, header: Sequence[str], rows: Sequence[Sequence[str]], row_headers: bool) -> str:
    """Write a table. Spaces and line ends separate the cells too, because Canvas's exports drop the tags."""

    def heading(scope: str, html: str) -> str:
        return f'<th scope="{scope}">{html}</th>' if html else "<td></td>"

    lines = [[heading("col", html) for html in header]] if header else []
    for first, *others in rows:
        start = heading("row", first) if row_headers else f"<td>{first}</td>"
        lines.append([start, *(f"<td>{html}</td>" for html in others)])
    return opening + "\n".join([f"<tr>{' '.join(line)}</tr>" for line in lines]) + "</table>"
