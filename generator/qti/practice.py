"""One variant as a question of the practice quiz, where nothing corrects Canvas's marks.

Canvas matches a blank as text, so practice has no blanks. One number is typed, and marked by a range. Several
cells must share one question, because groups draw independently, and so each cell is a dropdown.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ...graders import format_number
from ...templates.framework.rounding import rounded
from ..document import question_blocks, solution_blocks
from ..document.tree import AnswerSpace, Options, Paragraph, Styled, wording_and_answers
from ..exam.papers import Item
from .canvas_items import KEPT_DECIMALS, QuestionType, blank_name, natural_type, option_label, written_parts
from .dropdowns import dropdowns, has_ties
from .markup import LmsWriter, literal
from .one_box import decimal_sentence, option_lines
from .pictures import Pictures
from .questions import Feedback, QuizQuestion, with_one_answer, with_stem, without_boxes

MAX_FEEDBACK = 5_120
_CUT_SHORT = "<p>(Canvas has no room for the rest of the working.)</p>"
_UNMARKED = "Canvas cannot mark this question. Submit the quiz, and compare your answer with the solution."
_UNMARKED_PART = "Canvas cannot mark this part. Work it out on paper, and compare it with the solution."
_NEAREST = "Work out each number, and then choose the nearest one in its list."
_TIES = "Where actions tie, choose the entry that names them all."


def practice_points(item: Item) -> Fraction:
    """Return the points of the parts that Canvas marks."""
    variant = item.variant
    return item.question.points * (1 - sum(variant.shares[name] for name in written_parts(variant)))


def practice_question(item: Item, quiz: str, pictures: Pictures, points: Fraction) -> QuizQuestion:
    kind = natural_type(item.variant)
    if kind == "fill_in_multiple_blanks_question":
        question = _in_dropdowns(item, quiz, pictures, points)
    else:
        notice = [Paragraph([Styled("em", [_UNMARKED])])] if kind == "essay_question" else []
        blocks = [*notice, *question_blocks(item.variant, item.question.wording, decimal_sentence)]
        question = with_one_answer(item, kind, blocks, quiz, pictures, points)
    if question.bounds:
        # Canvas rounds the entry before it compares, which must not take a right number out of the range.
        low, high = map(Fraction, question.bounds)
        low, high = min(low, rounded(low, KEPT_DECIMALS)), max(high, rounded(high, KEPT_DECIMALS))
        question = replace(question, bounds=(format_number(low), format_number(high)))
    return replace(question, feedback=_feedback(item, question.kind, LmsWriter(pictures)))


def _in_dropdowns(item: Item, quiz: str, pictures: Pictures, points: Fraction) -> QuizQuestion:
    variant, lists = item.variant, dropdowns(item)
    names = {place: blank_name(number) for number, place in enumerate(lists, 1)}
    has_numbers = any(part.numeric for part in variant.parts.values())
    blocks = question_blocks(variant, item.question.wording, lambda _decimals: _NEAREST * has_numbers)
    body = list(without_boxes(blocks, dict.fromkeys(written_parts(variant), _UNMARKED_PART)))
    if any(has_ties(variant, name) for name in variant.parts):
        body.insert(0, Paragraph([_TIES]))
    writer = _DropdownWriter(pictures, names)
    return replace(
        with_stem(item, "multiple_dropdowns_question", body, quiz, writer, points),
        blanks={names[place]: dropdown.entries for place, dropdown in lists.items()},
        right_entries={names[place]: dropdown.right for place, dropdown in lists.items()},
    )


class _DropdownWriter(LmsWriter):
    def answer(self, node: AnswerSpace) -> str:
        if not isinstance(node, Options):
            return super().answer(node)
        part, prompt = node.part, [Paragraph(node.prompt)] if node.prompt else []
        if part.single:
            return f"{self.blocks([*prompt, *option_lines(node)])}<p>{self._slot(part, 0)}</p>"
        lines = (
            f"<p>{self._slot(part, at)} {literal(option_label(part, o.name))} {self.inlines(o.text)}</p>"
            for at, o in enumerate(node.options)
        )
        return "\n".join([self.blocks(prompt), *lines])


def _feedback(item: Item, kind: QuestionType, writer: LmsWriter) -> Feedback:
    """Spread the worked solution over Canvas's fields. The key is kept even if the working is cut short."""
    steps, key = (
        [writer.block(b) for b in blocks] for blocks in wording_and_answers(solution_blocks(item.variant))
    )
    if len(whole := "".join(steps + key)) <= MAX_FEEDBACK:
        return Feedback(general=whole)
    opening = () if kind == "essay_question" else _fitting(steps, MAX_FEEDBACK)
    rest = steps[len(opening) :]
    if len(general := "".join(rest + key)) <= MAX_FEEDBACK:
        return Feedback("".join(opening), general)
    ending = "".join(_fitting([_CUT_SHORT, *key], MAX_FEEDBACK))
    return Feedback("".join(opening), "".join(_fitting(rest, MAX_FEEDBACK - len(ending))) + ending, True)


def _fitting(pieces: Sequence[str], room: int) -> Sequence[str]:
    for count, piece in enumerate(pieces):
        if (room := room - len(piece)) < 0:
            return pieces[:count]
    return pieces
