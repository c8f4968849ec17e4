"""What each answer box shows in feedback: the student's value as it was read, and its mark."""

from dataclasses import replace
from fractions import Fraction

from ...generator.document.numbers import numeral
from ...generator.document.tree import AnswerSpace, Options
from ...graders import Cell
from ...templates.marking.marks import Outcome, PartMarks
from .feedback_tree import Marked, Verdict

_VERDICTS: dict[Outcome, Verdict] = {
    "right": Verdict("right", "✓", "correct"),  # In a policy, "right" would read as an action.
    "follows": Verdict("follows", "↳", "follows"),
    "wrong": Verdict("wrong", "✗", "wrong"),
    "empty": Verdict("empty", "–", "empty"),
}


def marked_boxes(space: AnswerSpace, marks: PartMarks, decimals: int) -> Marked:
    space = replace(space, prompt=()) if space.prompt else space
    if isinstance(space, Options):
        (ticked,) = marks.cells
        return Marked(space, sorted(ticked) if isinstance(ticked, frozenset) else (), [_on_ticks(marks)])
    values = [_text(marks, cell, decimals) for cell in marks.cells]
    return Marked(space, values, [_VERDICTS[outcome] for outcome in marks.outcomes])


def _on_ticks(marks: PartMarks) -> Verdict:
    (outcome,), size = marks.outcomes, len(marks.part.options)
    if marks.part.per_option and marks.status == "partial" and not marks.raised:
        # The credit is (right − wrong) / size.
        right = size * (1 + marks.credit) / 2
        return Verdict("follows", "◐", f"partly correct: {right} judged rightly, {size - right} misjudged")
    return _VERDICTS[outcome]


def _text(marks: PartMarks, cell: Cell | None, decimals: int) -> str:
    if isinstance(cell, Fraction):
        shown = numeral(cell, decimals)
        return shown.text if shown.exact else f"≈ {shown.text}"
    if isinstance(cell, frozenset):
        return " or ".join(option for option in marks.part.options if option in cell)
    return "" if cell is None else marks.read_as
