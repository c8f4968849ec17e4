"""Choosing a question's type and blanks in Canvas, and reading the answers that Canvas exports."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, assert_never

from ...templates.framework.parts import Part
from ...templates.framework.rounding import rounded
from ...templates.marking.variant import Variant
from ..exam.papers import Item
from ..variants.codes import PATTERN

QuestionType = Literal[
    "numerical_question",
    "fill_in_multiple_blanks_question",
    "multiple_dropdowns_question",
    "multiple_choice_question",
    "multiple_answers_question",
    "essay_question",
]

ONE_BOX = "Type your whole answer in the one box"
"""A sentence in the stem of every variant that is an essay, and of no other, by which grading knows it."""
NONE_OF_THESE = "None of these"
"""The last option wherever several may be ticked, since no tick at all means a skipped question."""
KEPT_DECIMALS = 4
"""The decimals to which Canvas rounds an answer to a numerical question."""
MAX_VALUES_PER_BLANK = 101
STATISTICS_LIMIT = 100
"""The most questions, counting every variant, for which Canvas shows a quiz's statistics."""

_CODE = re.compile(rf"Variant\s*({PATTERN})\.")
_SEPARATOR = re.compile(r"(?<!\\),")


@dataclass(frozen=True, slots=True)
class Blank:
    name: str
    part: str
    cell: int


@dataclass(frozen=True, slots=True)
class Reply:
    """A student's answer to a whole question. Each field is copied to the response's field of that name."""

    text: str = ""
    """The typed answer. Grading splits an essay at the labels (a), (b) that the stem asks for."""
    boxes: Mapping[int | str, str] | None = None
    """The text typed in each blank, by the blank's position in `blanks`."""
    doubt: str = ""
    """The reason why a person must look at the answer, if there is one."""


def code_marker(code: str) -> str:
    return f"Variant {code}."


def code_in(stem: str) -> str | None:
    """Find the variant's code in a stem, as text or HTML, or in a column header that quotes the stem."""
    found = _CODE.search(stem)
    return found[1] if found else None


def question_type(item: Item) -> QuestionType:
    """Return the type that `build` writes under today's exam file. To read an export, use `type_in`."""
    kind = natural_type(item.variant)
    if kind == "fill_in_multiple_blanks_question":
        boxed = item.question.typed_box and len(blanks(item)) + len(written_parts(item.variant)) > 1
        return "essay_question" if boxed or has_too_many_values(item.variant) else kind
    return kind


def type_in(stem: str, item: Item) -> QuestionType:
    """Return the type of the question with this whole stem, even if `tolerance` or `typed_box` changed."""
    return "essay_question" if ONE_BOX in " ".join(stem.split()) else natural_type(item.variant)


def natural_type(variant: Variant) -> QuestionType:
    """Return a variant's type, which is an essay only if Canvas can mark none of its parts."""
    types: list[QuestionType] = [_type_alone(variant, part) for part in variant.parts.values()]
    if len(types) == 1:
        return types[0]
    return "essay_question" if set(types) == {"essay_question"} else "fill_in_multiple_blanks_question"


def written_parts(variant: Variant) -> list[str]:
    """Return the parts that no blank can hold: a formula, a range, an equation, or prose."""
    return [name for name, part in variant.parts.items() if part.holds in ("expression", "nothing")]


def _type_alone(variant: Variant, part: Part) -> QuestionType:
    """Return the type of a question that has only this part."""
    match part.kind:
        case "number" if _survives_rounding(variant, part):
            return "numerical_question"
        case "number" | "vector" | "matrix" | "policy":
            return "fill_in_multiple_blanks_question"
        case "choices":
            return "multiple_choice_question" if part.single else "multiple_answers_question"
        case "formula" | "interval" | "equation" | "manual":
            return "essay_question"
        case _:
            assert_never(part.kind)


def _survives_rounding(variant: Variant, part: Part) -> bool:
    (key,) = variant.key[part.name]
    assert isinstance(key, Fraction)
    error = abs(rounded(key, KEPT_DECIMALS) - key)
    return variant.decimals <= KEPT_DECIMALS and error <= variant.margin(key)


def has_too_many_values(variant: Variant) -> bool:
    """Return whether the tolerance is too wide for a blank to list every right decimal."""
    keys = [cell for cells in variant.key.values() for cell in cells if isinstance(cell, Fraction)]
    largest = max(keys, key=abs) if keys and variant.marking.relative else Fraction(0)
    return bool(keys) and 2 * variant.margin(largest) * 10**variant.decimals >= MAX_VALUES_PER_BLANK


def blanks(item: Item) -> list[Blank]:
    """Return a blank for each cell, but for the `written_parts`. Classic exports them in this order."""
    written = written_parts(item.variant)
    parts = [part for part in item.variant.parts.values() if part.name not in written]
    cells = [(part.name, cell) for part in parts for cell in range(len(part.labels))]
    return [Blank(blank_name(number), name, cell) for number, (name, cell) in enumerate(cells, 1)]


def blank_name(number: int) -> str:
    return f"b{number:03}"  # The names have equal length, so that sorting by name keeps the order.


def boxes_by_part(item: Item, texts: Sequence[str]) -> dict[str, list[str]]:
    """Sort the texts of the `blanks` by the part that each belongs to."""
    parts: dict[str, list[str]] = {}
    for blank, text in zip(blanks(item), texts, strict=True):
        parts.setdefault(blank.part, []).append(text)
    return parts


def option_label(part: Part, option: str) -> str:
    """Return the start of an option's text, which is the whole text if the part has no `option_texts`."""
    return f"{option}." if part.option_texts else option


def read_answer(item: Item, kind: QuestionType, exported: str) -> Reply:
    """Read the plain text of an answer cell in Canvas's Student Analysis."""
    if not exported.strip():
        return Reply()
    texts = [text.replace("\\,", ",") for text in _SEPARATOR.split(exported)]
    match kind:
        case "fill_in_multiple_blanks_question":
            return read_blanks(item, texts if len(blanks(item)) > 1 else [",".join(texts)])
        case "multiple_choice_question":
            return read_choices(item, [exported])
        case "multiple_answers_question":
            return read_choices(item, texts)
        case _:
            return Reply(exported)


def read_blanks(item: Item, texts: Sequence[str]) -> Reply:
    """Read the texts that were typed into the question's `blanks`."""
    if len(texts) != (count := len(blanks(item))):
        return Reply(", ".join(texts), doubt=f"Canvas gave {len(texts)} entries for {count} blanks")
    return Reply(boxes={position: text.strip() for position, text in enumerate(texts)})


def read_choices(item: Item, texts: Sequence[str]) -> Reply:
    """Read the texts of the ticked options. An option's text may have been split at its own commas."""
    name, part = next(iter(item.variant.parts.items()))
    chosen: set[str] = set()
    none = False
    for text in (" ".join(text.split()) for text in texts):
        if option := next((option for option in part.options if _is_option(text, part, option)), None):
            chosen.add(option)
        elif text == NONE_OF_THESE:
            none = True
        elif not (chosen and part.option_texts):
            return Reply(", ".join(texts), doubt="it is not one of the question's options")
    answer = item.variant.graders[name].write([frozenset(chosen)]) if texts else ""
    return Reply(answer, doubt=f"“{NONE_OF_THESE}” is ticked as well" if none and chosen else "")


def _is_option(text: str, part: Part, option: str) -> bool:
    label = " ".join(option_label(part, option).split())
    return text == label or (bool(part.option_texts) and text.startswith(label + " "))
