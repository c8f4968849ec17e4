"""The graded quiz and the practice quiz, each as a QTI package for Canvas."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import ceil
from pathlib import Path

from ...templates.framework.errors import InputError, located
from ..document import markdown_blocks
from ..exam.papers import Item, PrintRun
from ..qti.canvas_items import STATISTICS_LIMIT, blanks, has_too_many_values, question_type
from ..qti.groups import Group, groups
from ..qti.markup import LmsWriter
from ..qti.package import Quiz, QuizSection, write_package
from ..qti.pictures import Pictures
from ..qti.pool import default_pool_size
from ..qti.practice import practice_points, practice_question
from ..qti.questions import QuizQuestion, exam_question, text_box
from ..qti.text_boxes import boxed_parts
from . import Format

_PRACTICE = "<p>This quiz is for practice and is not graded. Submit it to see the worked solutions.</p>"


def write(run: PrintRun, folder: Path) -> None:
    graded = groups(run.exam, run.pool, practice=False)
    if not graded:
        raise InputError(f"{run.exam.path}: every question is voided, so there is no Canvas quiz to write")
    _write_exam(run, graded, folder / "instructor" / "canvas.zip")
    for note in (*_pool_notes(run, graded), *_marking_notes(run, graded)):
        run.note(f"Canvas: {note}")
    if not run.exam.canvas.practice:
        return
    practice = groups(run.exam, run.practice, practice=True)
    if practice:
        _write_practice(run, practice, folder / "instructor" / "canvas-practice.zip")
    asked = {name for group in practice for name in group.questions}
    if lacking := [q.id for q in run.exam.questions if q.id not in asked and not q.void]:
        run.note(f"Canvas: no practice for {', '.join(lacking)}, as it would show the exam's own question.")


def _write_exam(run: PrintRun, drawn: Sequence[Group], path: Path) -> None:
    exam, ident, pictures = run.exam, run.exam_id, Pictures(run.exam_id)
    sections: list[QuizSection] = []
    first_box = 1
    for group in drawn:
        boxes = group.text_boxes
        points = group.points - sum(boxes)
        ask = partial(exam_question, quiz=ident, pictures=pictures, points=points, first_box=first_box)
        sections.append(_section(run, group, points, ask))
        for place, worth in enumerate(boxes):
            box = text_box(group.items, place, first_box + place, ident, worth)
            sections.append(QuizSection(box.title, worth, None, [box]))
        first_box += len(boxes)
    with located(f"{exam.path}: instructions"):
        instructions = LmsWriter(pictures).blocks(markdown_blocks(exam.instructions))
    total = sum((group.pick * group.points for group in drawn), Fraction(0))
    shuffle = exam.shuffle and first_box == 1
    write_package(
        path, Quiz(ident, exam.title, instructions, total, exam.canvas, sections, shuffle), pictures
    )


def _write_practice(run: PrintRun, drawn: Sequence[Group], path: Path) -> None:
    ident = f"{run.exam_id}_practice"
    pictures = Pictures(ident)
    cut_short: dict[str, None] = {}

    def ask(item: Item, points: Fraction) -> QuizQuestion:
        question = practice_question(item, ident, pictures, points)
        if question.feedback.cut_short:
            cut_short[item.question.id] = None
        return question

    worths = [(group, practice_points(group.items[0])) for group in drawn]
    sections = [_section(run, group, points, partial(ask, points=points)) for group, points in worths]
    total = sum((section.points for section in sections), Fraction(0))
    write_package(
        path, Quiz(ident, f"{run.exam.title}: practice", _PRACTICE, total, None, sections), pictures
    )
    if cut_short:
        run.note(f"Canvas: the practice solutions of {', '.join(cut_short)} are too long, and are cut short.")


def _section(
    run: PrintRun, group: Group, points: Fraction, ask: Callable[[Item], QuizQuestion]
) -> QuizSection:
    def questions() -> Iterator[QuizQuestion]:
        for item in run.progress(group.items, len(group.items), f"Canvas {group.questions[0]}"):
            with located(f"{run.exam.path}: question {item.question.id}"):
                question = ask(item)
            yield question

    return QuizSection(" or ".join(group.questions), points, group.pick, questions())


def _pool_notes(run: PrintRun, drawn: Sequence[Group]) -> Iterator[str]:
    by_size: dict[int, list[str]] = {}
    for group in drawn:
        if group.pick == 1:
            by_size.setdefault(len(group.items), []).append("/".join(group.questions))
    for size, names in by_size.items():
        pool = f"each student draws {', '.join(names)} from {size} variants"
        if size == 1:
            yield f"everyone gets the same {', '.join(names)}."
        elif not run.class_size:
            yield f"{pool}, so about {ceil(100 / size)} of every 100 students will share each variant."
        elif run.class_size > size:
            yield f"{pool}, so about {ceil(run.class_size / size)} students will share each variant."
        else:
            yield f"{pool}. Canvas draws at random, so a few of the {run.class_size} students will share one."
    if (count := sum(len(group.items) + len(group.text_boxes) for group in drawn)) > STATISTICS_LIMIT:
        yield (
            f"the quiz holds {count:,} questions, and Classic draws no charts past {STATISTICS_LIMIT}. "
            "Its statistics page still offers the Student Analysis."
        )
    for name, count in run.exam.pick.items():
        members = {question.id for question in run.exam.questions if question.group == name}
        split = [group.questions for group in drawn if members.issuperset(group.questions)]
        if 1 < len(split) < len(members):
            each = " and ".join(f"one of ({', '.join(names)})" for names in split)
            yield f"a quiz cannot draw any {count} of the group {name}, so each student gets {each}."
    if run.exam.shuffle and any(group.text_boxes for group in drawn):
        yield "the questions are not shuffled, because text boxes must follow their question."
    elif run.exam.shuffle:
        yield "New Quizzes will shuffle the questions. Classic cannot, and keeps the exam file's order."


def _marking_notes(run: PrintRun, drawn: Sequence[Group]) -> Iterator[str]:
    items = [item for group in drawn for item in group.items]
    essays = [item for item in items if question_type(item) == "essay_question"]
    if wide := _question_ids(item for item in essays if has_too_many_values(item.variant)):
        yield f"the tolerance of {wide} is too wide to list in blanks, so the answer is typed in one box."
    if essays:
        yield f"the quiz cannot mark {_question_ids(essays)}, and shows 0 there until you post the scores."
    if boxed := _question_ids(filter(boxed_parts, items)):
        yield f"text boxes follow {boxed}, for the parts that the quiz cannot mark. Keep them in that order."
    if uneven := _question_ids(item for item in items if _is_uneven(item)):
        yield f"the quiz gives each blank of {uneven} an equal share; `grade` uses the parts' own weights."
    if removed := [question.id for question in run.exam.questions if question.void == "remove"]:
        yield f"left out {', '.join(removed)} (voided)."


def _is_uneven(item: Item) -> bool:
    """Return whether a question's blanks differ in worth, which Canvas cannot express."""
    variant = item.variant
    if len(variant.parts) == 1 or question_type(item) != "fill_in_multiple_blanks_question":
        return False
    return len({variant.shares[blank.part] / len(variant.key[blank.part]) for blank in blanks(item)}) > 1


def _question_ids(items: Iterable[Item]) -> str:
    return ", ".join(dict.fromkeys(item.question.id for item in items))


FORMAT = Format(write, extra_papers=["practice"], pool_size=default_pool_size)
