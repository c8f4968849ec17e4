"""One variant as a Canvas question: its stem, and what Canvas is to accept."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...templates.framework.errors import InputError
from ...templates.framework.parts import labels_of
from ..document import question_blocks
from ..document.tree import AnswerSpace, Asked, Block, Blocks, Options, Paragraph, Styled, wording_and_answers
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
from .one_box import decimal_sentence, how_to_type, one_box_blocks
from .pictures import Pictures
from .spellings import accepted_range, spellings
from .text_boxes import box_marker, boxed_parts, pointer_sentence

MAX_STEM = 16_384
# Canvas measures a stem after it has rewritten the addresses of its pictures and added table sections.
_ROOM_FOR_REWRITING = 384
_PLAINLY = ", as plain text: no table, equation editor or picture"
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
    """The texts that each blank accepts, or the entries of each dropdown, by its name."""
    right_entries: dict[str, int] = field(default_factory=dict[str, int])
    """The position of each dropdown's right entry."""
    choices: Sequence[Choice] = ()
    rich_text: bool = False
    feedback: Feedback = Feedback()


def exam_question(
    item: Item, quiz: str, pictures: Pictures, points: Fraction, first_box: int
) -> QuizQuestion:
    """Return a variant of the graded quiz. If it needs text boxes, they are numbered from `first_box`."""
    variant, kind = item.variant, question_type(item)
    blocks = question_blocks(variant, item.question.wording, decimal_sentence)
    if kind != "fill_in_multiple_blanks_question":
        return with_one_answer(item, kind, blocks, quiz, pictures, points)
    boxes = {name: number for number, name in enumerate(boxed_parts(item), first_box)}
    sentences = {
        name: f"In text box {number}, type {how_to_type(variant.parts[name]) or 'your answer.'}"
        for name, number in boxes.items()
    }
    pointer = [Paragraph([pointer_sentence(variant, boxes)])] if boxes else []
    writer = LmsWriter(pictures, {(blank.part, blank.cell): blank.name for blank in blanks(item)})
    question = with_stem(item, kind, [*pointer, *without_boxes(blocks, sentences)], quiz, writer, points)
    return replace(question, blanks={blank.name: spellings(variant, blank) for blank in blanks(item)})


def text_box(items: Sequence[Item], place: int, number: int, quiz: str, points: Fraction) -> QuizQuestion:
    """Return the essay question that takes the written part at `place` of whichever item a student drew."""
    parts = [(item.variant, names[place]) for item in items if len(names := boxed_parts(item)) > place]
    labels = {labels_of(variant.parts.values())[name] for variant, name in parts}
    by_hand = all(variant.parts[name].by_hand for variant, name in parts)
    plainly = "" if by_hand else _PLAINLY
    if len(labels) == 1 and len(parts) == len(items):
        asked = f"Type your answer to part {labels.pop()} of the question above{plainly}."
    else:
        asked = (
            f"If the question above sends a part to this box, type your answer to that part{plainly}. "
            "It counts for the points that the question states. Otherwise leave this box empty."
        )
    name = " or ".join(dict.fromkeys(item.question.id for item in items))
    stem = f"<p><strong>{box_marker(number)}</strong> {literal(asked)}</p>"
    title = f"{name} text box {number}"
    return QuizQuestion(f"{quiz}_box{number}", title, "essay_question", points, stem, rich_text=by_hand)


def with_one_answer(
    item: Item, kind: QuestionType, blocks: Blocks, quiz: str, pictures: Pictures, points: Fraction
) -> QuizQuestion:
    """Return a question after whose stem Canvas puts its own box or options."""
    variant, writer = item.variant, LmsWriter(pictures)
    wording, answers = wording_and_answers(blocks)
    if kind == "essay_question":
        asked, closing = one_box_blocks(blocks, f"{ONE_BOX} below{_PLAINLY if variant.graders else ''}.")
        question = with_stem(item, kind, [*asked, *closing], quiz, writer, points)
        return replace(question, rich_text=not variant.graders)
    prompts = (block.answer.prompt for block in blocks if isinstance(block, Asked))
    question = with_stem(item, kind, [*wording, *(Paragraph(p) for p in prompts if p)], quiz, writer, points)
    ((key,),) = variant.key.values()
    if isinstance(key, Fraction):
        return replace(question, bounds=accepted_range(variant, key))
    return replace(question, choices=own_choices(answers[0], key, writer))


def with_stem(
    item: Item, kind: QuestionType, body: Blocks, quiz: str, writer: LmsWriter, points: Fraction
) -> QuizQuestion:
    """Return a question that has no key yet. Its stem is the variant's code and title, and then `body`."""
    title = [] if item.title == "Question" else [" ", Styled("strong", [item.title])]
    heading = [Paragraph([code_marker(item.code), *title])]
    if item.question.void:
        heading.append(Paragraph([Styled("strong", [_WITHDRAWN])]))
    stem = writer.finished(writer.blocks([*heading, *body]))
    if len(stem) > MAX_STEM - _ROOM_FOR_REWRITING:
        raise InputError(
            f"the question has {len(stem):,} characters of HTML; Canvas drops a question near {MAX_STEM:,}. "
            "Shorten its wording, or move long material to the exam's instructions."
        )
    return QuizQuestion(f"{quiz}_{item.code.lower()}", f"{item.question.id} {item.code}", kind, points, stem)


def without_boxes(blocks: Blocks, sentences: Mapping[str, str]) -> Iterator[Block]:
    """Put a sentence in place of the boxes of each part that `sentences` names."""
    for block in blocks:
        if isinstance(block, Asked) and (sentence := sentences.get(block.answer.part.name)):
            caption = block.answer.prompt if block.answer.part.prompt != "Answer" else ()
            yield from block.headed
            yield from [Paragraph(caption)] if caption else []
            yield Paragraph([Styled("em", [sentence])])
        else:
            yield block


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
