"""Text boxes: the essay questions that follow a variant's blanks, one for each part that no blank can hold.

Canvas draws each question independently, so the variant prints all its parts and the boxes are the same for
everyone. They are numbered through the quiz, and a variant's stem starts by naming the numbers that it uses.
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from ...templates.framework.parts import labels_of
from ...templates.marking.variant import Variant
from ..exam.papers import Item
from .canvas_items import question_type, written_parts

_MARKER = re.compile(r"Text\s*box\s*(\d{1,4})\.", re.IGNORECASE)
_POINTER = re.compile(r"\)\s*in\s+text\s+box\s*(\d{1,4})[, ]", re.IGNORECASE)


def boxed_parts(item: Item) -> list[str]:
    """Return the parts to which `build` gives a text box, under today's exam file."""
    written = written_parts(item.variant)
    return written if written and question_type(item) == "fill_in_multiple_blanks_question" else []


def box_points(items: Sequence[Item]) -> list[Fraction]:
    """Return the points of the boxes that these items share. Each has the least that its parts are worth."""
    worths = [
        [item.question.points * item.variant.shares[name] for name in boxed_parts(item)] for item in items
    ]
    return [min(of_box) for of_box in zip_longest(*worths, fillvalue=Fraction(0))]


def box_marker(number: int) -> str:
    return f"Text box {number}."


def box_number(stem: str) -> int:
    """Return the number of the text box that has this stem, or 0 for another question."""
    found = _MARKER.search(stem[:80])
    return int(found[1]) if found else 0


def pointer_sentence(variant: Variant, boxes: Mapping[str, int]) -> str:
    labels = labels_of(variant.parts.values())
    *first, last = (f"{labels[name]} in text box {number}" for name, number in boxes.items())
    return f"Answer {', '.join(first)}{' and ' if first else ''}{last}, after this question."


def boxes_in(stem: str, variant: Variant) -> dict[str, int]:
    """Return the box of each written part of a question in blanks; 0 if the stem no longer says."""
    found = _POINTER.search(" ".join(stem.split()))
    return {name: int(found[1]) + at if found else 0 for at, name in enumerate(written_parts(variant))}
