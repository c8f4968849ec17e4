"""Parsing Markdown that has numbered holes where values will go.

Values and math are taken out before parsing, so that neither can be read as markup. Variants that differ only
in their values have the same Markdown, and share one parse.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from ....templates.framework.errors import InputError
from ..math.checking import MathError, formula, portable
from ..math.commands import COMMANDS
from ..tree import Math

MAX_WORDING_LENGTH = 200_000
_MAX_NESTING = 20

# Unicode sets these code points aside for a program's own use.
_HOLE_START, _MATH_START, _END = "\ufdd0", "\ufdd1", "\ufdd2"
PART_EDGE = "\ufdd3"
"""Stands where one part's own wording starts or ends."""
_NUMBER = "n"
"""The mark of a hole that holds a number. A $ before such a hole is money, like a $ before a digit."""
HOLE = re.compile(f"{_HOLE_START}{_NUMBER}?(\\d+){_END}")
_HOLE_OR_MATH = re.compile(f"{HOLE.pattern}|{_MATH_START}(\\d+){_END}")
"""Matches a hole, with the value's number in group 1, or math, with the formula's number in group 2."""
_RESERVED = str.maketrans("", "", _HOLE_START + _MATH_START + _END + PART_EDGE)
_CODE_OR_MATH = re.compile(
    r"^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n.*?^[ ]*(?P=fence)"
    r"|(?P<ticks>`+)(?:[^`\n]|\n(?!\s*\n))+?(?P=ticks)"
    r"|\]\([^\s()\\]*\)|<[a-z]+:[^\s<>\\]*>"  # a link's address
    # Pandoc's rule: no space just inside single dollars, no digit after the second, and no blank line.
    r"|\$\$(?P<display_dollars>(?:[^$\\\n]|\\.|\$(?!\$)|\n(?![ \t]*\n))++)\$\$"
    r"|\$(?!\s)(?P<inline_dollars>(?:[^$\\\s]|\\.|(?:[^\S\n]|\n(?![ \t]*\n))++(?!\$))++)"
    rf"\$(?![0-9]|{_HOLE_START}{_NUMBER})"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()])*+)\\\)"
    r"|\\\[(?P<display>(?:[^\\]|\\[^\[\]])*+)\\\]"
    r"|(?P<unpaired>\\[()\[\]])"
    r"|\\(?P<command>[A-Za-z]+)"
    r"|\\.",
    re.DOTALL | re.MULTILINE,
)
_HOW_TO_MARK_MATH = (
    r"put \( and \) around the formula, or $ and $ with no space just inside them and no number just after"
)
_OPEN_TEXT = re.compile(r"\\text[a-z]*\s*\{[^{}]*$")


@lru_cache(maxsize=1024)
def hole(number: int, for_a_number: bool) -> str:
    return f"{_HOLE_START}{_NUMBER if for_a_number else ''}{number}{_END}"


def without_holes(text: str) -> str:
    return text.translate(_RESERVED)


class MarkupError(InputError):
    def __init__(self, message: str, culprit: str) -> None:
        super().__init__(message)
        self.culprit = culprit
        """The text to search for in the wording, to find the line of the error."""


@dataclass(slots=True)
class MathHole:
    number: int
    in_text: bool
    r"""Whether the hole stands inside \text{}."""
    raised: bool
    """Whether a power follows the hole."""
    following: str
    """The LaTeX between this hole and the next."""


@dataclass(slots=True, eq=False)
class MathWithHoles:
    opening: str
    """The LaTeX before the first hole."""
    holes: Sequence[MathHole]
    display: bool


@dataclass(frozen=True, slots=True)
class Node:
    """An element of the Markdown. Its text is cut up here once, since every variant fills it."""

    type: str
    children: Sequence["Node"]
    source: SyntaxTreeNode
    pieces: Sequence[str | int | Math | MathWithHoles]
    """For running text: its words, the numbers of its holes and its formulas, in order."""


@cache
def _parser() -> MarkdownIt:
    # Indented code is off, so that Jinja blocks may be indented.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 4 * _MAX_NESTING})
    parser.core.ruler.before("text_join", "line_ends_to_spaces", _line_ends_to_spaces)
    return parser.enable("table").disable("code")


def _line_ends_to_spaces(state: StateCore) -> None:
    for token in (token for block in state.tokens for token in block.children or ()):
        if token.type == "softbreak":
            token.type, token.content = "text", " "


@lru_cache(maxsize=1024)
def parse(text: str) -> Node:
    if len(text) > MAX_WORDING_LENGTH:
        raise InputError(f"the wording is longer than the limit of {MAX_WORDING_LENGTH} characters")
    formulas: list[Math | MathWithHoles] = []

    def set_aside(match: re.Match[str]) -> str:
        if match["unpaired"]:
            cause = f"{match[0]} has no partner: math stands between \\( and \\), or \\[ and \\]"
            raise MarkupError(cause, match.string[match.start() : match.end() + 12])
        if match["command"] in COMMANDS:
            raise MarkupError(f"{match[0]} is outside math: {_HOW_TO_MARK_MATH}", match[0])
        kind = match.lastgroup or ""
        if not kind.startswith(("inline", "display")):
            return match[0]
        formulas.append(_math(match[kind], kind.startswith("display")))
        return f"{_MATH_START}{len(formulas) - 1}{_END}"

    source = _CODE_OR_MATH.sub(set_aside, text)
    tokens = _parser().parse(source)
    if any(token.level > _MAX_NESTING for block in tokens for token in (block, *(block.children or ()))):
        raise InputError(f"lists, quotes or emphasis are nested deeper than the limit of {_MAX_NESTING}")
    _check_row_widths(tokens, source.split("\n"))
    return _node(SyntaxTreeNode(tokens), formulas)


def _node(source: SyntaxTreeNode, formulas: Sequence[Math | MathWithHoles]) -> Node:
    opening, *rest = _HOLE_OR_MATH.split(source.content if source.type == "text" else "")
    pieces: list[str | int | Math | MathWithHoles] = [opening]
    for value, math, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [int(value) if value else formulas[int(math)], following]
    children = [_node(child, formulas) for child in source.children]
    return Node(source.type, children, source, [piece for piece in pieces if piece != ""])


def _check_row_widths(tokens: Sequence[Token], lines: Sequence[str]) -> None:
    """Refuse a table row with more cells than its header, since Markdown would drop the extra cells."""
    width = 0
    for token in tokens:
        if token.type == "tr_open" and token.map:
            line = lines[token.map[0]].strip(" >")
            cells = len(re.findall(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))) + 1
            if cells > (width := width or cells):
                raise MarkupError("a table row has more cells than its header", line)
        elif token.type == "table_close":
            width = 0


def _math(tex: str, display: bool) -> Math | MathWithHoles:
    opening, *rest = HOLE.split(tex)
    if not rest:
        return formula(portable(tex), display)
    holes: list[MathHole] = []
    so_far = portable(opening)
    for number, following in zip(rest[::2], map(portable, rest[1::2]), strict=True):
        in_text = bool(_OPEN_TEXT.search(so_far))
        holes.append(MathHole(int(number), in_text, following.lstrip().startswith("^"), following))
        so_far += following
    if so_far.count("{") - so_far.count(r"\{") != so_far.count("}") - so_far.count(r"\}"):
        raise MathError(HOLE.sub("…", tex), "its braces do not pair up", opening.strip())
    return MathWithHoles(portable(opening), holes, display)
