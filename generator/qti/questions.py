"""One variant as a Canvas question: its stem, and what Canvas is to accept."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ...templates.framework.errors import InputError
from ..document import question_blocks, solution_blocks
from ..document.tree import AnswerSpace, Asked, Blocks, Options, Paragraph, Styled, wording_and_answers
from ..exam.papers import Item
from .canvas_items import (
    NONE_OF_THESE,
    ONE_BOX,
    QuestionType,
    blanks,
    code_marker,
    option_label,
    question_type,
)
from .markup import LmsWriter, literal
from .one_box import decimal_sentence, one_box_blocks
from .pictures import Pictures
from .spellings import accepted_range, spellings

MAX_STEM = 16_384
MAX_FEEDBACK = 5_120
# Canvas measures a stem after it has rewritten the addresses of its pictures and added table sections.
_ROOM_FOR_REWRITING = 384
_CUT_SHORT = "<p>(Canvas has no room for the rest of the working.)</p>"
_WITHDRAWN = "This question has been withdrawn: everyone gets its points, so you may skip it."


@dataclass(frozen=True, slots=True)
class Choice:
    html: str
    right: bool


@dataclass(frozen=True, slots=True)
class Feedback:
    """A worked solution in two pieces. Canvas shows `opening` above `general`.

    `opening` is stored twice: as the comment on a right answer, and as the comment on a wrong answer.
    """

    opening: str = ""
    general: str = ""
    cut_short: bool = False


@dataclass(frozen=True, slots=True)
class QuizQuestion:
    ident: str
    title: str
    kind: QuestionType
    points: Fraction
    stem: str
    bounds: tuple[str, str] | None = None
    blanks: dict[str, Sequence[str]] = field(default_factory=dict[str, Sequence[str]])
    """The texts that each blank accepts, by the blank's name."""
    choices: Sequence[Choice] = ()
    rich_text: bool = False
    feedback: Feedback = Feedback()


def quiz_question(item: Item, quiz: str, pictures: Pictures, *, with_solution: bool) -> QuizQuestion:
    question, variant, kind = item.question, item.variant, question_type(item)
    in_blanks = blanks(item) if kind == "fill_in_multiple_blanks_question" else []
    writer = LmsWriter(pictures, {(blank.part, blank.cell): blank.name for blank in in_blanks})
    blocks = question_blocks(variant, question.wording, decimal_sentence)
    _, answers = wording_and_answers(blocks)
    title = [] if item.title == "Question" else [" ", Styled("strong", [item.title])]
    heading = [Paragraph([code_marker(item.code), *title])]
    if question.void:
        heading.append(Paragraph([Styled("strong", [_WITHDRAWN])]))
    body = blocks if in_blanks else _without_blanks(kind, blocks)
    stem = writer.finished(writer.blocks([*heading, *body]))
    _check_stem(stem)
    key = next((cell for cells in variant.key.values() for cell in cells), None)
    return QuizQuestion(
        ident=f"{quiz}_{item.code.lower()}",
        title=f"{question.id} {item.code}",
        kind=kind,
        points=question.points,
        stem=stem,
        bounds=accepted_range(variant, key)
        if kind == "numerical_question" and isinstance(key, Fraction)
        else None,
        blanks={blank.name: spellings(variant, blank) for blank in in_blanks},
        choices=own_choices(answers[0], key, writer) if kind.startswith("multiple") else (),
        rich_text=not variant.graders,
        feedback=_feedback(item, kind, LmsWriter(pictures)) if with_solution else Feedback(),
    )


def _check_stem(stem: str) -> None:
    if len(stem) > MAX_STEM - _ROOM_FOR_REWRITING:
        raise InputError(
            f"the question has {len(stem):,} characters of HTML; Canvas drops a question near {MAX_STEM:,}. "
            "Shorten its wording, or move long material to the exam's instructions."
        )


def _without_blanks(kind: QuestionType, blocks: Blocks) -> Blocks:
    """Return the stem of a question after which Canvas puts its own box or options."""
    wording, answers = wording_and_answers(blocks)
    if kind == "essay_question":
        by_hand = all(answer.part.by_hand for answer in answers)
        plainly = "" if by_hand else ", as plain text: no table, equation editor or picture"
        question, closing = one_box_blocks(blocks, f"{ONE_BOX} below{plainly}.")
        return [*question, *closing]
    prompts = (block.answer.prompt for block in blocks if isinstance(block, Asked))
    return [*wording, *(Paragraph(prompt) for prompt in prompts if prompt)]


def own_choices(answer: AnswerSpace, key: object, writer: LmsWriter) -> list[Choice]:
    assert isinstance(answer, Options) and isinstance(key, frozenset)
    choices = [
        Choice(
            f"{literal(option_label(answer.part, option.name))} {writer.inlines(option.text)}".strip(),
            option.name in key,
        )
        for option in answer.options
    ]
    return choices if answer.part.single else [*choices, Choice(NONE_OF_THESE, not key)]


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
