"""Reading responses from Canvas's Student Analysis, from Classic Quizzes or New Quizzes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ....generator.exam.papers import Item
from ....generator.exam.students import Student, listing
from ....generator.qti.canvas_items import QuestionType, type_in
from ....templates.framework.errors import InputError
from ...matching import is_rounded_id
from ...tables.rows import Row, Worksheet, column_letters, header_key, tidy
from ..records import Context, LmsRecord, Respondent, Response
from .blank_order import order_doubts
from .cells import read_cell
from .layout import AttemptRow, Engine, QuestionColumns, Report, reports
from .provisional import CanvasAnswer, CanvasQuestion, points_in_canvas
from .text_boxes import TextBoxes

_POINTS = re.compile(r"-?\d{1,9}(?:[.,]\d{1,30})?")
_NOT_DRAWN, _PERHAPS_NOT_DRAWN = "notshown", "notattempted"


@dataclass(frozen=True, slots=True)
class CanvasRecord(LmsRecord):
    """Canvas's record of an answer. Only Classic Quizzes give a `question_id` to post a score under."""

    engine: Engine = "classic"
    kind: QuestionType = "essay_question"
    other_points: Fraction | None = None
    """The attempt's points for quiz questions that are not the exam's; None if the quiz has no others."""
    last_attempt: int = 0
    """The number of the student's latest attempt in the report."""
    out_of: Fraction = Fraction(0)
    """The question's points in Canvas."""
    explained: Fraction = Fraction(0)
    """The most points that Canvas's own marking gives the answer as it was read."""
    order_doubt: str = ""
    """Why the blanks may have been read in the wrong order."""
    text_boxes: Mapping[str, "CanvasRecord"] = field(default_factory=dict[str, "CanvasRecord"])
    """The records of the parts that are Canvas questions of their own. The fields above leave them out."""


def read(sheets: Sequence[Worksheet], context: Context) -> list[Response] | None:
    found = reports(sheets)
    if not found:
        return None
    return [response for report in found for response in _Reader(report, context).responses()]


class _Reader:
    def __init__(self, report: Report, context: Context) -> None:
        self._report, self._context = report, context
        issued = context.issued
        self._practice = {
            code
            for paper in issued.lock.papers.values()
            if paper.kind == "practice"
            for code in paper.variants.values()
        }
        self._variants: dict[str, list[CanvasQuestion]] = defaultdict(list)
        self._others: list[QuestionColumns] = []
        for block in report.blocks:
            code = block.code
            variant = issued.lock.variants.get(code)
            if variant and variant.question in issued.questions and code not in self._practice:
                item = issued.item(code)
                self._variants[variant.question].append(CanvasQuestion(item, self._kind(block, item), block))
            else:
                self._others.append(block)
        variants = (variant for variants in self._variants.values() for variant in variants)
        self._boxes = TextBoxes(report.engine, variants, self._others)
        self._others = [block for block in self._others if block not in self._boxes.columns]
        self._misplaced = list(filter(self._may_be_exam_question, self._others))
        self._last_attempt = {
            s.student.id: s.attempt for s in sorted(report.attempts, key=lambda s: s.attempt)
        }

    def responses(self) -> Iterator[Response]:
        attempts, place = self._report.attempts, self._report.header.source
        if not attempts:
            return
        if not self._variants:
            raise InputError(
                f"{place}: this Student Analysis has no question of {self._context.issued.exam.path}; "
                f"is it another quiz's? It has {self._naming(self._others)}."
            )
        if self._others:
            self._context.note(
                f"{place}: some questions are not this exam's, so they are not in scores.csv, and totals "
                f"for Canvas keep the points that Canvas gave them: {self._naming(self._others)}."
            )
        if self._context.issued.exam.canvas.attempts > 1 and not attempts[0].attempt:
            self._context.note(
                f"{place}: has only the attempt that Canvas kept; `canvas pull` fetches them all."
            )
        answers = [[self._answer(entry, variant) for variant in self._had(entry.row)] for entry in attempts]
        records = self._records([answer for of_attempt in answers for answer in of_attempt])
        for entry, of_attempt in zip(attempts, answers, strict=True):
            yield from self._attempt(entry, {answer: records[answer] for answer in of_attempt})

    def _kind(self, block: QuestionColumns, item: Item) -> QuestionType:
        # New Quizzes may shorten the stem, which is what marks an essay.
        types = (header_key(entry.row.cell(block.new_type)) for entry in self._report.attempts)
        if self._report.engine == "new" and "essay" in types:
            return "essay_question"
        return type_in(block.stem, item)

    def _naming(self, blocks: Sequence[QuestionColumns]) -> str:
        return listing([f"column {column_letters(b.answer)} ({self._describe(b)})" for b in blocks])

    def _describe(self, block: QuestionColumns) -> str:
        code = block.code
        if not code:
            return f"“{tidy(block.stem)[:50]}”"
        if code in self._practice:
            return f"the code {code}, of the practice quiz"
        if variant := self._context.issued.lock.variants.get(code):
            return f"{variant.question}, which is no longer in the exam file"
        return f"the code {code}, of another exam"

    def _had(self, row: Row) -> list[CanvasQuestion]:
        drawn = [variant for variants in self._variants.values() for variant in self._drawn(row, variants)]
        if not drawn and self._other_points(row):
            # Only a question can carry these points, and a blank scores 0 whichever variant it was.
            return next(iter(self._variants.values()))[:1]
        return drawn

    def _other_points(self, row: Row) -> Fraction | None:
        points = (_points(row, block) or Fraction(0) for block in self._others)
        return sum(points, Fraction(0)) if self._others else None

    def _answer(self, entry: AttemptRow, variant: CanvasQuestion) -> CanvasAnswer:
        cell, points = entry.row.cell(variant.block.answer), _points(entry.row, variant.block)
        reply = read_cell(self._report.engine, variant.item, variant.kind, cell, credited=bool(points))
        return CanvasAnswer(entry.student.id, variant, reply, points)

    def _records(self, answers: Sequence[CanvasAnswer]) -> dict[CanvasAnswer, CanvasRecord]:
        """Return what Canvas's scores say about each answer, which takes the whole report to tell."""
        points: dict[CanvasAnswer, Fraction] = {}
        for name, (first, *_) in self._variants.items():
            theirs = [answer for answer in answers if answer.question.item.question.id == name]
            stated = _points(self._report.header, first.block)
            points |= dict.fromkeys(theirs, stated or points_in_canvas(theirs, first.expected_points))
        doubts = order_doubts(points) if self._report.engine == "new" else {}
        return {
            answer: CanvasRecord(
                question_id=answer.question.block.classic_id,
                score=answer.score,
                engine=self._report.engine,
                kind=answer.question.kind,
                out_of=out_of,
                explained=out_of * answer.share if answer.score else Fraction(0),
                order_doubt=doubts.get(answer, ""),
            )
            for answer, out_of in points.items()
        }

    def _attempt(self, entry: AttemptRow, answers: Mapping[CanvasAnswer, CanvasRecord]) -> Iterator[Response]:
        row = entry.row
        common = Response(self._who(entry.student), row.place(), attempt=entry.attempt)
        others, last = self._other_points(row), self._last_attempt[entry.student.id]
        for answer, record in answers.items():
            boxes = self._box_records(row, answer.question)
            lms = replace(record, other_points=others, last_attempt=last, text_boxes=boxes)
            of_variant = replace(common, code=answer.question.item.code, lms=lms)
            for part, reply in self._boxes.replies(row, answer).items():
                yield replace(of_variant, part=part, text=reply.text, boxes=reply.boxes, doubt=reply.doubt)
        yield from self._boxes.unclaimed(row, common, [a.question for a in answers], self._context)
        if not answers:
            # The attempt counts even if it shows no variant. A blank answer to no question says so.
            yield replace(common, question="(none)")
        # Yielding an answer to an unknown question keeps the missing exam question from scoring 0.
        for block in self._misplaced:
            name = block.code or tidy(block.stem)[:50] or "(none)"
            yield replace(common, place=row.place(block.answer), question=name, text=row.cell(block.answer))

    def _box_records(self, row: Row, variant: CanvasQuestion) -> dict[str, CanvasRecord]:
        engine, header = self._report.engine, self._report.header
        return {
            part: CanvasRecord(
                block.classic_id, _points(row, block), engine, out_of=_points(header, block) or Fraction(0)
            )
            for part, block in self._boxes.of(variant).items()
        }

    def _who(self, listed: Student) -> Respondent:
        if is_rounded_id(listed.sis_id):
            listed = replace(listed, sis_id="")
        if listed.sis_id and not listed.canvas_id:
            listed = replace(listed, id=listed.sis_id)
        identifiers = tuple(dict.fromkeys(filter(None, (listed.id, listed.sis_id))))
        return Respondent(identifiers, listed.name, listed)

    def _drawn(self, row: Row, variants: Sequence[CanvasQuestion]) -> list[CanvasQuestion]:
        """Return the variants of one question that the student had; [] if none, or if the row is unclear."""
        if answered := [variant for variant in variants if row.cell(variant.block.answer).strip()]:
            return answered
        scored = [variant for variant in variants if row.cell(variant.block.points).strip()]
        if self._report.engine == "classic":
            return scored[:1]
        status = {variant.block: header_key(row.cell(variant.block.new_status)) for variant in variants}
        shown = [variant for variant in variants if status[variant.block] not in (_NOT_DRAWN, "")]
        seen = [variant for variant in shown if status[variant.block] != _PERHAPS_NOT_DRAWN]
        shown_and_scored = [variant for variant in scored if status[variant.block] != _NOT_DRAWN]
        # "Not Attempted" alone says nothing, unless the other variants differ or there are none.
        by_elimination = len(shown) < len(variants) or variants[0].item.question.template.is_own_content()
        candidates = [seen, shown_and_scored, shown] if by_elimination else [seen, shown_and_scored]
        return next((fitting for fitting in candidates if len(fitting) == 1), list[CanvasQuestion]())

    def _lacking(self, row: Row) -> set[str]:
        """Return the questions that the student should have had, but of which the row shows nothing."""
        exam = self._context.issued.exam
        shown = {
            name
            for name, variants in self._variants.items()
            if any(row.cell(variant.block.answer) or row.cell(variant.block.points) for variant in variants)
        }
        of_group = Counter(question.group for question in exam.questions if question.id in shown)
        return {
            q.id
            for q in exam.questions
            if q.id not in shown and not q.void and (not q.group or of_group[q.group] < exam.pick[q.group])
        }

    def _may_be_exam_question(self, block: QuestionColumns) -> bool:
        """Tell whether all who answered a question lack the same exam question, as if its code was lost."""
        rows = [entry.row for entry in self._report.attempts]
        if not block.code and all(row.cell(block.points) for row in rows):
            return False  # Everyone had this question. The missing question may be on paper.
        lacking = (self._lacking(row) for row in rows if row.cell(block.answer).strip())
        return bool(set(self._context.issued.questions).intersection(*lacking))


def _points(row: Row, block: QuestionColumns) -> Fraction | None:
    text = tidy(row.cell(block.points))
    return Fraction(text.replace(",", ".")) if _POINTS.fullmatch(text) else None
