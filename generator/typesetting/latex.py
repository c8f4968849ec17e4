"""A handout as one LaTeX file, for the macros in preamble.tex."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...templates.pictures.figure import Figure, Image
from ..document.text import with_address
from ..document.tree import (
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
from ..figures.pict2e import to_pict2e
from ..pages.breaks import stays_with_next
from ..pages.cutting import Placed
from ..pages.handout import EXTRA_ROOM, Handout, Section
from ..pages.sizes import LARGE_FONT_SIZE, USUAL_FONT_SIZE, action_names
from .images import saved
from .latex_text import FOREIGN, latex_math, latex_text

_ROWS_PER_TABLE = 20
"""A table cannot break across pages, so a table with more rows is set as several tables."""
_LONGEST_UNWRAPPED_CELL = 40
_DEEPEST_LIST = 4
_MARGINS = "hmargin=20mm,top=18mm,bottom=22mm,footskip=11mm"
_LARGE_SIZES = {"footnotesize": 0.8, "small": 0.9, "normalsize": 1, "large": 1.15, "LARGE": 1.6}
# Latin Modern's own large sizes are thin, for headings; large print needs the text face enlarged.
_STURDY_TYPE = r"""\normalfont\iftutex
  \DeclareFontShape{TU}{lmr}{m}{n}{<->\UnicodeFontFile{lmroman10-regular}{\UnicodeFontTeXLigatures}}{}
\else
  \DeclareFontShape{T1}{lmr}{m}{n}{<->ec-lmr10}{}
\fi"""


@cache
def _preamble() -> str:
    return (Path(__file__).parent / "preamble.tex").read_text(encoding="utf-8")


def _large_print() -> str:
    sizes = {name: round(LARGE_FONT_SIZE * share) for name, share in _LARGE_SIZES.items()}
    commands = [
        rf"\renewcommand{{\{name}}}{{\fontsize{{{size}}}{{{size * 1.25:g}}}\selectfont}}"
        for name, size in sizes.items()
    ]
    return "\n".join([*commands, _STURDY_TYPE, r"\AtBeginDocument{\setlength{\parskip}{0.55em}}", ""])


def _call(macro: str, *arguments: str) -> str:
    return f"\\{macro}" + "".join(f"{{{argument}}}" for argument in arguments)


def _environment(name: str, body: str, opening: str = "") -> str:
    return f"\\begin{{{name}}}{opening}\n{body}\n\\end{{{name}}}"


def _grid(rows: Sequence[Sequence[str]], column: str, row_gap: str) -> str:
    body = f"\\\\ \\addlinespace[{row_gap}]\n".join(" & ".join(row) for row in rows)
    columns = r"@{\BoxGap}".join(column * len(rows[0]))
    return _call("Fitted", _environment("tabular", body, f"{{@{{}}{columns}@{{}}}}"))


@dataclass
class LatexWriter:
    handout: Handout
    folder: Path
    """The folder of the LaTeX file, where pictures are saved."""
    _depth: int = 0

    def source(self) -> str:
        handout = self.handout
        name = _call("NameOrId", latex_text(handout.name), latex_text(handout.id)) if handout.name else ""
        recipient = filter(None, (name, latex_text(handout.id), latex_text(handout.label)))
        pieces = [
            self._front(name),
            f"{self._blocks(handout.cover)}\n\\clearpage" if handout.cover else "",
            self._blocks(handout.instructions),
            *(piece for section in handout.sections for piece in self._section(section)),
            *[_call("ExtraPage", EXTRA_ROOM)] * handout.extra_pages,
        ]
        footer = "{" + r" \textperiodcentered\ ".join(recipient) + "}{" + handout.code + "}"
        body = _environment("paper", "\n\n".join(filter(None, pieces)), footer)
        preamble = _preamble() + (_large_print() if handout.large_print else "")
        return (
            f"% !TEX program = {'xelatex' if FOREIGN in body else 'pdflatex'}\n"
            f"\\documentclass[{USUAL_FONT_SIZE}pt]{{article}}\n"
            f"\\usepackage[{handout.size.paper}paper,{_MARGINS}]{{geometry}}\n"
            f"{preamble}\n{_environment('document', body)}\n"
        )

    def _front(self, name: str) -> str:
        handout = self.handout
        values = {"Name": ("0.48", name), "ID": ("0.26", latex_text(handout.id))}
        fields = [
            _call("Field", values[caption][0], caption, values[caption][1] or r"\Blank")
            for caption, _ in handout.fields
        ]
        fields.append(_call("Field", "0.18", "Paper code", _call("Code", handout.code)))
        title = _call("Title", latex_text(handout.title), latex_text(handout.subtitle))
        how = _call("Small", handout.how_to_answer) if handout.how_to_answer else ""
        return title + "\n" + "\\hfill\n".join(fields) + "\\par\\smallskip\n" + how

    def _section(self, section: Section) -> Iterator[str]:
        names = [latex_text(section.id), section.code]
        for at, placed in enumerate(section.placed or [Placed(section.wording)]):
            if placed.starts_page:
                yield r"\NewPage"
            if at == 0:
                yield _call("Question", latex_text(section.heading), section.points, *names)
            elif placed.starts_page:
                yield _call("Continued", latex_text(section.continued), *names)
            yield self._blocks(placed.wording)
            if placed.asked:
                yield self._part(placed.asked, placed)
            if placed.blank_after:
                yield _call("Room", f"{placed.blank_after:.2f}")
        if section.solution:
            yield from (r"\Subheading{\color{right}Solution}", self._blocks(section.solution))

    def _part(self, asked: Asked, placed: Placed) -> str:
        room, boxes = _call("Room", f"{placed.room:.2f}"), self._block(asked.answer, placed.box_height)
        # Options are read before the work is done, and boxes are filled after it.
        rest = (boxes, room) if isinstance(asked.answer, Options) else (room, boxes)
        return _environment(
            "asked", "\n".join([self._blocks(asked.with_points), *rest]), f"{{{asked.label}}}"
        )

    def _blocks(self, blocks: Blocks) -> str:
        pieces = zip(map(self._block, blocks), stays_with_next(blocks), strict=True)
        return "\n\n".join(_call("Kept", piece) if stays else piece for piece, stays in pieces)

    def _block(self, node: Block, box_height: float = 0) -> str:
        match node:
            case Paragraph():
                return self._inlines(node.content)
            case Math():
                return _call("Display", latex_math(node.tex))
            case Asked():
                return self._blocks([*node.headed, node.answer])
            case Boxes():
                at_left = self.handout.is_solutions or node.layout in ("wide", "open")
                side, boxes = r"\raggedright" if at_left else r"\raggedleft", self._boxes(node, box_height)
                return _call("Answer", side, self._inlines(node.prompt), "%\n" + boxes)
            case Options():
                return _call(
                    "Answer", r"\raggedright", self._inlines(node.prompt), "%\n" + self._options(node)
                )
            case Tabular():
                starts = range(0, max(len(node.rows), 1), _ROWS_PER_TABLE)
                return "\n".join(self._table(node, node.rows[at : at + _ROWS_PER_TABLE]) for at in starts)
            case Figure():
                picture = to_pict2e(node, latex_text)
                zoom = f"{LARGE_FONT_SIZE / USUAL_FONT_SIZE:.2f}"
                return _call(
                    "Centred", _call("scalebox", zoom, picture) if self.handout.large_print else picture
                )
            case Image():
                return _call("Picture", saved(node, self.folder))
            case Heading():
                return _call(
                    "Subheading", (r"\large " if node.level == 1 else "") + self._inlines(node.content)
                )
            case Listing():
                numbers = (rf"[{(node.start or 0) + place}.]" for place in range(len(node.items)))
                marks = [""] * len(node.items) if node.start is None else numbers
                return self._list(list(zip(marks, node.items, strict=True)))
            case Quote():
                return self._list([("[]", node.blocks)])
            case CodeBlock():
                lines = (
                    latex_text(line.replace(" ", "\xa0")) for line in node.text.expandtabs(4).split("\n")
                )
                return (
                    "{\\ttfamily\\small\\parskip=0pt\\smallskip\n"
                    + "".join(f"\\strut {line}\\par\n" for line in lines)
                    + "}"
                )
            case Rule():
                return r"\rule{\linewidth}{0.4pt}"

    def _list(self, items: Sequence[tuple[str, Blocks]]) -> str:
        self._depth += 1
        body = "\n".join(f"\\item{mark} {self._blocks(blocks)}" for mark, blocks in items)
        self._depth -= 1
        # LaTeX refuses to nest further, so deeper items join their parent's list.
        return (
            body
            if self._depth >= _DEEPEST_LIST
            else _environment("itemize", body, r"\itemsep=0pt\parskip=0.2em")
        )

    def _inlines(self, inlines: Inlines) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, node: Inline) -> str:
        match node:
            case str():
                return latex_text(node)
            case Math():
                return rf"\({latex_math(node.tex)}\)"
            case Styled():
                return _call("emph" if node.style == "em" else "textbf", self._inlines(node.content))
            case Code():
                return _call("texttt", latex_text(node.text))
            case Link():
                return self._inlines(with_address(node))
            case LineBreak():
                return r"\leavevmode\newline "

    def _table(self, node: Tabular, rows: Sequence[Sequence[Inlines]]) -> str:
        cells = [row for row in (node.header, *node.rows) if row]
        long = [
            any(
                sum(len(text) for text in cell if isinstance(text, str)) > _LONGEST_UNWRAPPED_CELL
                for cell in column
            )
            for column in zip(*cells, strict=True)
        ]
        wrapped = rf">{{\raggedright\arraybackslash}}p{{{0.72 / max(sum(long), 1):.2f}\linewidth}}"
        columns = "".join(
            wrapped if wraps else side[0] for wraps, side in zip(long, node.alignments, strict=True)
        )
        header = " & ".join(_call("textbf", self._inlines(cell)) for cell in node.header)
        lines = [r"\toprule", rf"{header} \\ \midrule" if header else ""]
        lines += [" & ".join(map(self._inlines, row)) + r" \\" for row in rows]
        body = "\n".join(filter(None, [*lines, r"\bottomrule"]))
        return _call("Centred", _environment("tabular", body, f"{{{columns}}}"))

    def _box(self, node: Boxes, box: Box, prose_height: float) -> str:
        if box.key is not None:
            return _call("Key", self._inlines(box.key))
        if node.part.holds == "action":
            return _call(
                "Actions", "".join(_call("Action", latex_text(name)) for name in action_names(node.part))
            )
        sizes = {"wide": (r"\linewidth", "4em"), "open": (r"\linewidth", f"{prose_height:.2f}cm")}
        return _call(
            "Empty", *sizes.get(node.layout, ("11em" if len(node.part.labels) == 1 else "6.8em", "3.1em"))
        )

    def _boxes(self, node: Boxes, prose_height: float) -> str:
        def labelled(box: Box | str) -> str:
            if isinstance(box, str):
                return _call("Gap", latex_text(box))
            field = self._box(node, box, prose_height)
            return _call("Labelled", latex_text(box.label), field) if box.label else field

        keys = [box.key for row in node.rows for box in row if box and box.key]
        widths = "".join(_call("Widen", self._inlines(key)) for key in keys)
        rows = [list(map(labelled, row)) for row in node.squares]
        match node.layout:
            case "open" | "wide":
                return rows[0][0]
            case "row" if keys:
                return "\\hspace{0.6em}%\n".join(rows[0])
            case "row":
                width = self.handout.size.boxes_per_row(node)
                return _grid([rows[0][at : at + width] for at in range(0, len(rows[0]), width)], "l", "0.4em")
            case "map":
                return widths + _grid(rows, "l", "0.4em")
            case "matrix":
                header = ["", *(_call("Small", latex_text(name)) for name in node.part.columns)]
                rows = [
                    [_call("Small", latex_text(name)), *(self._box(node, box, 0) for box in row if box)]
                    for name, row in zip(node.part.rows, node.rows, strict=True)
                ]
                return widths + _grid([header, *rows], "c", "0.4em" if keys else "0.9em")

    def _options(self, node: Options) -> str:
        shape = "Circle" if node.part.single else "Square"
        pairs = [(_call(shape, "*" if option.chosen else ""), option) for option in node.options]
        if not node.part.option_texts:
            return "\\qquad\n".join(
                rf"\mbox{{{tick}\enspace {latex_text(option.name)}{self._inlines(option.text)}}}"
                for tick, option in pairs
            )
        return "\\smallskip\n".join(
            _call(
                "Option", tick, rf"\textbf{{{latex_text(option.name)}}}\enspace {self._inlines(option.text)}"
            )
            for tick, option in pairs
        )
