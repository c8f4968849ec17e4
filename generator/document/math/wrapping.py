"""A formula as HTML that wraps. Browsers never break a `math` element, so a long formula becomes several.

    V = 2 + 0.9 (0.7 · 8 + 0.3 · 4) ≈ 8.12     is cut into     V | = 2 + 0.9 (0.7 · 8 + 0.3 · 4) | ≈ 8.12

The cuts are made in the text of the MathML, since parsing every formula would slow a build.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..tree import Math

_FITS = 13
"""The width, in ems, that a phone has for a piece of a formula, even inside a list."""
_SHORT_TEX = 20
# A group's number is its rank: a cut at a lower rank is tried first.
_CUT = re.compile(
    r"""<m(?:
        o>(≈)</mo>
      | space\ width="([12])em"/>                   # \quad and \qquad
      | o(?!\ lspace="0")[^>]*>                     # an operator, but not the sign of −1:
        (?: ([=←→≤≥≠⇒⟹⇔⟺∝]|&[lg]t;)                 # a relation,
          | ([+−±])                                 # a sum,
          | ([⋅×[])                                 # or a product
        )</mo>
      | o>(,)</mo>
      | row><mo[^>]*>([(\[])</mo>                   # a tall bracket
    )""",
    re.VERBOSE,
)
_ALWAYS, _CUT_AFTER, _IN_BRACKETS = 1, (2, 6), 10
_TAG = re.compile("<[^>]*>")
_SIGN = re.compile(r'<mo(?: stretchy="false")?>[^,′ˆ()[\]|]')
_THIN = re.compile("[,.′ˆ()[\\]|\u2061]")
_ACCENT = re.compile('"false">([ˆ˜¯]</mo></mover>)')
_ALIGNED = '<mtable displaystyle="true" scriptlevel="0">'
_CELL = re.compile("<mtd[^>]*>(.*?)</mtd>")
_BRACKETED = re.compile(r"(<mo[^>]*>[(\[{]</mo>)(.*)(<mo[^>]*>[)\]}]</mo>)")


class _Term(NamedTuple):
    rank: int
    """The rank of the cut before the term."""
    mathml: str
    width: float


@lru_cache(maxsize=4096)
def for_browsers(math: Math) -> str:
    # Chromium draws the combining arrow of \vec beside its letter.
    mathml = math.mathml.replace(">\u20d7<", ' style="font-size:60%">→<')
    # WebKit puts a product's spaces around the star of V*.
    mathml = mathml.replace("<mo>∗</mo></ms", "<mi>∗</mi></ms")
    # WebKit sets an accent far above its letter, unless the accent may stretch.
    mathml = _ACCENT.sub(r'"true">\1', mathml) if "<mover" in mathml else mathml
    if len(math.tex) < _SHORT_TEX and "≈" not in mathml:
        return mathml
    inner = _inside(mathml)
    if math.display and inner.startswith(_ALIGNED) and inner.find("</mtable>") == inner.rfind("<"):
        return _aligned(inner)
    html = _wrapping(inner, math.display)
    if html.count("<math") == 1:
        return mathml
    return f'<div class="formula">{html}</div>' if math.display else html


def with_stops(html: str) -> str:
    """Move a comma or full stop into the formula before it, so that a line never starts with one."""
    return html.replace("</math>,", "<mtext>,</mtext></math>").replace("</math>.", "<mtext>.</mtext></math>")


def _aligned(table: str) -> str:
    """Write lines of equations as HTML, which CSS lines up on a wide page and wraps on a narrow one."""
    rows = [_CELL.findall(row) for row in table.split("</mtr>")[:-1]]
    lines = ["</span><span><wbr>".join([cell and _wrapping(cell, True) for cell in row]) for row in rows]
    return f'<div class="aligned">{"".join([f"<div><span>{line}</span></div>" for line in lines])}</div>'


@lru_cache(maxsize=4096)
def _wrapping(mathml: str, display: bool) -> str:
    opening = '<math displaystyle="true">' if display else "<math>"
    html: list[str] = []
    for piece, width in _pieces(_terms(mathml)):
        # The empty term keeps a sign between two terms, with its usual spacing.
        start = f"{opening}<mi></mi>" if html and piece.startswith("<mo") else opening
        whole = f"{start}{piece}</math>"
        if width > _FITS and (narrow := _stacked(piece)) != piece:
            whole = f'<span class="if-wide">{whole}</span>'
            whole += f'<span class="if-narrow">{start}{narrow}</math></span>'
        html.append(whole)
    return "<wbr>".join(html)


def _terms(mathml: str) -> list[_Term]:
    """Cut at every sign that is outside all elements."""
    terms: list[_Term] = []
    start = rank = depth = 0
    for match in _CUT.finditer(mathml):
        kind = match.lastindex or 0
        end = match.end() if kind in _CUT_AFTER else match.start()
        if start < end < len(mathml) and (size := _size(term := mathml[start:end])):
            terms.append(_Term(rank, term, size[0]))
            depth += size[1]
            start, rank = end, kind + _IN_BRACKETS * max(depth, 0)
    return [*terms, _Term(rank, mathml[start:], _width(mathml[start:]))]


def _pieces(terms: Sequence[_Term]) -> Iterator[tuple[str, float]]:
    """Join terms into pieces that fit, with their widths. A rounded value is a piece, to wrap in a box."""
    ranks, parts, widths = zip(*terms, strict=True)
    best, width = min(ranks[1:], default=None), sum(widths)
    if best is None or (width <= _FITS and best != _ALWAYS):
        yield "".join(parts), width
        return
    starts = [at for at, rank in enumerate(ranks) if rank == best or not at]
    for start, end in pairwise([*starts, len(terms)]):
        yield from _pieces(terms[start:end])


def _stacked(mathml: str) -> str:
    """Set a row that is too wide, such as a numerator or what tall brackets hold, on several lines."""
    return "".join(_narrowed(element) if _width(element) > _FITS else element for element in _split(mathml))


def _narrowed(element: str) -> str:
    opening, closing = element[: element.index(">") + 1], element[element.rindex("<") :]
    inner = _inside(element)
    if "<" not in inner or opening.startswith("<mtable"):
        return element
    if not opening.startswith(("<mrow", "<msqrt", "<menclose")):
        return f"{opening}{_stacked(inner)}{closing}"
    left, inner, right = found.groups() if (found := _BRACKETED.fullmatch(inner)) else ("", inner, "")
    lines: list[str] = []
    for piece, width in _pieces(_terms(inner)):
        if lines and _width(lines[-1]) + width < _FITS - 1:
            lines[-1] += piece
        else:
            lines.append(piece)
    rows = "".join(f"<mtr><mtd><mi></mi>{_stacked(line)}</mtd></mtr>" for line in lines)
    inner = f'<mtable displaystyle="true">{rows}</mtable>' if len(lines) > 1 else _stacked(inner)
    return f"{opening}{left}{inner}{right}{closing}"


def _split(mathml: str) -> Iterator[str]:
    """Yield the outermost elements."""
    start = depth = 0
    for tag in _TAG.finditer(mathml):
        depth += -1 if tag[0].startswith("</") else not tag[0].endswith("/>")
        if not depth:
            yield mathml[start : tag.end()]
            start = tag.end()


def _inside(element: str) -> str:
    return element[element.index(">") + 1 : element.rindex("<")]


@lru_cache(maxsize=8192)
def _size(mathml: str) -> tuple[float, int] | None:
    """Return the width and the number of brackets left open, or None if an element is left open."""
    if mathml.count("<") != 2 * mathml.count("</") + mathml.count("/>"):
        return None
    return _width(mathml), sum(map(mathml.count, "([{")) - sum(map(mathml.count, ")]}"))


@lru_cache(maxsize=8192)
def _width(mathml: str) -> float:
    """Estimate the width in ems, as if fractions were written on one line."""
    spaces = mathml.count('"1em"/>') + 2 * mathml.count('"2em"/>')
    text = _TAG.sub("", mathml)
    return 0.55 * len(text) - 0.25 * len(_THIN.findall(text)) + 0.7 * len(_SIGN.findall(mathml)) + spaces
