"""For Top Hat: a sheet to copy questions from, and a package of multiple-choice questions to import."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from pathlib import Path

from jinja2 import Template

from ...graders import format_number
from ...templates.framework.errors import InputError, located
from ...templates.framework.parts import labels_of
from ...templates.framework.rounding import round_up, rounded
from ...templates.pictures.figure import Figure, Image
from ..document import question_blocks
from ..document.math.unicode import math_text
from ..document.page import page
from ..document.text import inline_text
from ..document.tree import AnswerSpace, Block, Blocks, Math, Paragraph, wording_and_answers
from ..exam.papers import Item, PrintRun
from ..exam.settings import CanvasSettings
from ..figures.png import to_png
from ..files.filenames import safe_names
from ..qti.canvas_items import code_marker
from ..qti.distractors import options
from ..qti.markup import LmsWriter, literal
from ..qti.one_box import decimal_sentence, listed_blocks, one_box_blocks
from ..qti.package import Quiz, QuizSection, write_package
from ..qti.pictures import Pictures
from ..qti.questions import Choice, QuizQuestion, own_choices
from . import Format


class _PlainMathWriter(LmsWriter):
    """Writes math as Unicode, which survives pasting and needs nothing of Top Hat."""

    def math(self, node: Math) -> str:
        return literal(math_text(node)).replace("\n", "<br>")


class _SheetWriter(_PlainMathWriter):
    """Also embeds pictures, so that the sheet is one file."""

    def source(self, node: Figure | Image) -> str:
        kind, data = (node.format, node.data) if isinstance(node, Image) else ("png", to_png(node))
        return f"data:image/{kind};base64,{b64encode(data).decode()}"


@dataclass(frozen=True)
class _SheetEntry:
    folder: str
    title: str
    prompt: str
    shown_title: str
    """The shown variant's title. Grading tells the shown variant from a student's own by the code in it."""
    also_dealt: bool
    """Whether a student also has the shown variant."""
    wording: str
    numbers: Sequence[tuple[str, str, str]]
    options: Sequence[Choice]


def write(run: PrintRun, folder: Path) -> None:
    assert run.shown
    shown = {item.question.id: item for item in run.shown.items}
    items = [shown[question.id] for question in run.exam.questions if not question.void]
    if not items:
        raise InputError(f"{run.exam.path}: every question is voided, so there is nothing for Top Hat")
    folders = safe_names(item.question.id for item in items)
    pictures = Pictures(f"{run.exam_id}_shown")
    entries: list[_SheetEntry] = []
    questions: list[QuizQuestion] = []
    for item in items:
        with located(f"{run.exam.path}: question {item.question.id}"):
            entries.append(entry := _entry(run, item, folders[item.question.id]))
            if entry.options:
                questions.append(_multiple_choice(run, item, entry, pictures))
    folder = folder / "instructor" / "tophat"
    folder.mkdir(parents=True)
    template = Template(Path(__file__).with_name("tophat.html").read_text(encoding="utf-8"), autoescape=True)
    body = template.render(exam=run.exam, questions=entries)
    (folder / "sheet.html").write_bytes(page(f"{run.exam.title}: Top Hat sheet", body))
    if questions:
        total = sum((question.points for question in questions), Fraction(0))
        sections = [QuizSection("", total, None, questions)]
        quiz = Quiz(f"{run.exam_id}_shown", run.exam.title, "", total, CanvasSettings(), sections)
        write_package(folder / "multiple-choice.zip", quiz, pictures)
    pairs = list(zip(items, entries, strict=True))
    if lacking := [item.question.id for item, entry in pairs if not entry.options]:
        run.note(f"Top Hat: no multiple choice for {', '.join(lacking)}, as no wrong answers are known.")
    if dealt := [item.question.id for item, entry in pairs if entry.also_dealt]:
        run.note(f"Top Hat: the shown variant of {', '.join(dealt)} is also on students' own papers.")


def _entry(run: PrintRun, item: Item, folder: str) -> _SheetEntry:
    question, variant = item.question, item.variant
    title = item.title
    blocks = question_blocks(variant, question.wording, decimal_sentence)
    _, answers = wording_and_answers(blocks)
    wording, closing = one_box_blocks(blocks, "Type your answer.")
    dealt = [
        other.variant for paper in run.papers for other in paper.items if other.question.id == question.id
    ]
    writer = _SheetWriter(Pictures(""))
    prompt = [
        f"Open the course's page for {question.id} and enter your student id to see your own question.",
        "Fill in the boxes there, press “Copy my answer”, and paste the text here unchanged.",
    ]
    return _SheetEntry(
        folder,
        f"{question.id}: {title}",
        writer.blocks([Paragraph([line]) for line in prompt]),
        f"{question.id} {item.code}: {title}",
        any(other.problem.params == variant.problem.params for other in dealt),
        writer.blocks([*wording, *closing]),
        list(_numbers(item, answers)),
        _choices(item, answers, writer),
    )


def _numbers(item: Item, answers: Sequence[AnswerSpace]) -> Iterator[tuple[str, str, str]]:
    """Yield the caption, answer and tolerance of each number that a numeric question could ask for."""
    variant = item.variant
    places = variant.decimals + 4
    letters = labels_of(variant.parts.values())
    for answer in answers:
        caption = f"{letters[answer.part.name]} {inline_text(answer.prompt)}".strip()
        for label, key in zip(answer.part.labels, variant.key[answer.part.name], strict=True):
            if isinstance(key, Fraction):
                asked = ": ".join(filter(None, (caption, label)))
                tolerance = round_up(variant.margin(key), places)
                yield asked, format_number(rounded(key, places)), format_number(tolerance)


def _has_own_options(answers: Sequence[AnswerSpace]) -> bool:
    return len(answers) == 1 and answers[0].part.single


def _choices(item: Item, answers: Sequence[AnswerSpace], writer: LmsWriter) -> list[Choice]:
    if _has_own_options(answers):
        return own_choices(answers[0], item.variant.key[answers[0].part.name][0], writer)
    return [Choice(escape(text, quote=False), right) for text, right in options(item)]


def _multiple_choice(run: PrintRun, item: Item, entry: _SheetEntry, pictures: Pictures) -> QuizQuestion:
    blocks = question_blocks(item.variant, item.question.wording, lambda _: "")
    stem: list[Block] = [Paragraph([code_marker(item.code)]), *_above_options(blocks)]
    return QuizQuestion(
        f"{run.exam_id}_shown_{item.code.lower()}",
        entry.shown_title,
        "multiple_choice_question",
        item.question.points,
        _PlainMathWriter(pictures).blocks(stem),
        choices=entry.options,
    )


def _above_options(blocks: Blocks) -> Blocks:
    wording, answers = wording_and_answers(blocks)
    if _has_own_options(answers):
        return [*wording, Paragraph(answers[0].prompt)]
    question, closing = listed_blocks(blocks, "Choose the option that gives the whole answer.")
    return [*question, *closing]


FORMAT = Format(write, extra_papers=["shown"])
