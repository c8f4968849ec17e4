"""A question's own answer boxes, holding what a student's answer was read as and how each cell fared."""

from dataclasses import replace
from fractions import Fraction
from html import escape

from ...generator.document.html import HtmlWriter
from ...generator.document.numbers import numeral
from ...generator.document.tree import Answer, Box, Option, Options
from ...graders import Cell
from ...templates.marking import Outcome, PartMarks
from ...templates.parts import Part

_VERDICTS: dict[Outcome, tuple[str, str]] = {
    "right": ("✓", "correct"),  # In a policy, "right" would read as an action.
    "follows": ("↳", "follows"),
    "wrong": ("✗", "wrong"),
    "empty": ("–", "empty"),
}


class MarkedBoxes(HtmlWriter):
    def __init__(self, marks: PartMarks, decimals: int) -> None:
        self._marks, self._decimals = marks, decimals

    def answer(self, node: Answer) -> str:
        html = super().answer(replace(node, prompt=()))
        if isinstance(node, Options):  # The whole set of ticks is one cell.
            html += f'<p class="{self._marks.outcomes[0]}">{_verdict(self._marks.outcomes[0])}</p>'
        return html

    def box(self, part: Part, box: Box) -> str:
        cell, outcome = self._marks.cells[box.position], self._marks.outcomes[box.position]
        value = "&nbsp;" if cell is None else escape(self._text(part, cell))
        return f'<span class="box marked {outcome}"><span>{value}</span> {_verdict(outcome)}</span>'

    def tick(self, part: Part, option: Option) -> str:
        chosen, shape = self._marks.cells[0], "tick round" if part.single else "tick"
        if isinstance(chosen, frozenset) and option.name in chosen:
            return f'<span class="{shape} chosen" role="img" aria-label="you chose:"></span>'
        return f'<span class="{shape}"></span>'

    def _text(self, part: Part, cell: Cell) -> str:
        if isinstance(cell, Fraction):
            shown = numeral(cell, self._decimals)
            return shown.text if shown.exact else f"≈ {shown.text}"
        if isinstance(cell, frozenset):
            return " or ".join(option for option in part.options if option in cell)
        return self._marks.read_as


def _verdict(outcome: Outcome) -> str:
    sign, word = _VERDICTS[outcome]
    return f'<span class="verdict"><span aria-hidden="true">{sign}</span> {word}</span>'
