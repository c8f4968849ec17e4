"""canvas-differences.csv: where Bellmark's score differs from Canvas's provisional score, and why."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from ...generator.files.spreadsheet import csv_bytes
from ..grading.results import QuestionResult, Results, points_text
from ..responses.canvas.provisional import CANVAS_ROUNDING
from ..responses.canvas.reader import CanvasRecord
from .totals import canvas_records

DIFFERENCES = "canvas-differences.csv"
_HEADER = ("student", "name", "attempt", "question", "code", "answer", "canvas", "bellmark", "why")


def write_differences(results: Results, folder: Path) -> Iterator[str]:
    compared = [
        (result, result.questions[name], record)
        for result in results.students
        for name, record in canvas_records(result).items()
        if result.questions[name].state != "pending"
    ]
    rows: list[list[object]] = []
    lower = 0
    for result, question, record in compared:
        score = sum((r.score or Fraction(0) for r in (record, *record.text_boxes.values())), Fraction(0))
        gain = (question.points or 0) - score
        if abs(gain) >= CANVAS_ROUNDING:
            lower += gain < 0
            who = [result.student.id, result.student.name, result.attempt or ""]
            what = [question.question.id, question.item and question.item.code]
            typed = "\n".join(part.typed for part in question.parts.values())
            points = [points_text(score), points_text(question.points)]
            rows.append([*who, *what, typed, *points, _why(question, record, gain > 0)])
    if compared:
        (folder / DIFFERENCES).write_bytes(csv_bytes([_HEADER, *rows]))
    if rows:
        yield (
            f"Answers that score otherwise than in Canvas: {len(rows) - lower} higher and {lower} lower. "
            f"They are in {DIFFERENCES}."
        )


def _why(question: QuestionResult, record: CanvasRecord, higher: bool) -> str:
    parts = question.parts.values()
    if question.state == "void":
        return "the question is voided"
    if any(part.decision for part in parts):
        return "a person decided it"
    if record.kind == "essay_question":
        return "Canvas does not mark an essay"
    if higher and any(question.parts[name].points for name in record.text_boxes):
        return "Canvas does not mark a text box"
    if higher and any("follows" in part.marks.outcomes for part in parts):
        return "follow-through"
    if higher and any(part.marks.raised for part in parts):
        return "credit for a known mistake"
    if record.kind == "multiple_answers_question":
        return "Canvas shares out marks for ticks by another rule"
    if higher and record.kind == "fill_in_multiple_blanks_question":
        return "a spelling that Canvas does not list, or other weights, points or tolerance"
    return "other weights, points or tolerance, or a score edited in Canvas"
