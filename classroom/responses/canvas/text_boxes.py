"""Joining the text boxes of an attempt to the variant that the same attempt drew."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ....generator.qti.canvas_items import Reply, blanks, boxes_by_part
from ....generator.qti.text_boxes import box_number
from ....templates.framework.parts import labels_of
from ...tables.rows import Row
from ..records import Context, Response
from .cells import read_cell
from .layout import Engine, QuestionColumns
from .provisional import CanvasAnswer, CanvasQuestion

_NO_BOX = "the report does not show which text box is this part's, so look in Canvas"
_NO_CODE = "MISSING"


class TextBoxes:
    def __init__(
        self, engine: Engine, variants: Iterable[CanvasQuestion], others: Sequence[QuestionColumns]
    ) -> None:
        """`others` are the report's questions that are not variants of the exam."""
        self._engine: Engine = engine
        self._users: dict[int, dict[str, tuple[CanvasQuestion, str]]] = defaultdict(dict)
        """A box's number → the id of each question that uses it → one of its variants, and the part."""
        for variant in variants:
            for part, number in variant.text_boxes.items():
                self._users[number][variant.item.question.id] = variant, part
        numbers = {block: box_number(block.stem) for block in others}
        copies = Counter(numbers.values())
        self._columns = {
            n: block for block, n in numbers.items() if n and n in self._users and copies[n] == 1
        }
        self.columns = set(self._columns.values())

    def of(self, variant: CanvasQuestion) -> dict[str, QuestionColumns]:
        """Return the columns of each part whose text box is in the report."""
        return {part: self._columns[n] for part, n in variant.text_boxes.items() if n in self._columns}

    def replies(self, row: Row, answer: CanvasAnswer) -> dict[str, Reply]:
        """Return the reply to each part, or one reply under "" if the variant has no text boxes."""
        variant = answer.question
        if not variant.text_boxes:
            return {"": answer.reply}
        replies = {blank.part: answer.reply for blank in blanks(variant.item)}
        if answer.texts:
            by_part = boxes_by_part(variant.item, answer.texts).items()
            replies = {part: replace(answer.reply, boxes=dict(enumerate(texts))) for part, texts in by_part}
        return replies | {part: self._typed(row, variant, part) for part in variant.text_boxes}

    def _typed(self, row: Row, variant: CanvasQuestion, part: str) -> Reply:
        if (block := self._columns.get(variant.text_boxes[part])) is None:
            return Reply(f"(text box {variant.text_boxes[part] or 'unknown'})", doubt=_NO_BOX)
        reply = read_cell(
            self._engine, variant.item, "essay_question", row.cell(block.answer), credited=False
        )
        label = labels_of(variant.item.variant.parts.values())[part]
        # The label alone may be an answer, such as the formula (b).
        text = reply.text.strip()
        return replace(reply, text=text.removeprefix(f"{label} ").removeprefix(f"{label}\n").strip())

    def unclaimed(
        self, row: Row, common: Response, drawn: Sequence[CanvasQuestion], context: Context
    ) -> Iterator[Response]:
        """Yield what is typed in the boxes of a question whose variant the row does not show.

        New Quizzes may not show it if every blank is empty. The responses keep the question pending.
        """
        had = {variant.item.question.id: variant.item.question.group for variant in drawn}
        room = Counter(context.issued.exam.pick) - Counter(group for group in had.values() if group)
        for number, block in self._columns.items():
            lacking = [
                (variant, part)
                for name, (variant, part) in self._users[number].items()
                if name not in had and (not (group := variant.item.question.group) or room[group])
            ]
            if not lacking or not (reply := self._typed(row, *lacking[0])).text:
                continue
            context.note(
                f"{row.place()}: a text box is answered, but the report does not show on which variant. "
                "Look up its code in Canvas."
            )
            (variant, part), *rivals = lacking
            question = f"text box {number}" if rivals else variant.item.question.id
            typed = replace(common, place=row.place(block.answer), text=reply.text, doubt=reply.doubt)
            yield replace(typed, question=question, part=part, code=_NO_CODE)
