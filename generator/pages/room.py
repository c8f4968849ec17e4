"""How much room each part gets to work in. A part's worked solution shows how much work it takes."""

from ...templates.framework.parts import Part
from ...templates.pictures.figure import Figure, Image
from ..document.questions import solution_passages
from ..exam.papers import Item
from .sizes import USUAL_FONT_SIZE, PageSize

_SOLUTION_PAGE = PageSize("letter", USUAL_FONT_SIZE)
# The lengths below are in centimetres.
_LEAST, _LEAST_FOR_A_QUESTION, _MOST = 0.8, 3.5, 11
_PER_CENTIMETRE_OF_SOLUTION = 0.4
"""Handwriting is larger than print, but a student leaves out the solution's words."""
_PROSE, _PROSE_PER_POINT = 3.5, 0.75
_LEAST_FOR_AN_ESSAY, _FOR_A_CHOICE = 6, 1.5


def rooms_of(item: Item) -> dict[str, float]:
    """Return each part's room, in centimetres. For an answer in prose, that is the height of its box."""
    variant = item.variant
    heights = dict.fromkeys(["", *variant.parts], 0.0)
    for name, blocks in solution_passages(variant):
        heights[name] += _SOLUTION_PAGE.height_of([b for b in blocks if not isinstance(b, Figure | Image)])
    # A solution explains the most in its first part, so a part's share of the points counts as well.
    whole = sum(heights.values())
    work = {
        name: (heights[name] + (heights[""] + whole) * share) / 2 for name, share in variant.shares.items()
    }
    rooms = {name: _usual_room(item, part, work[name]) for name, part in variant.parts.items()}
    if item.question.space is None:
        return rooms
    shares = rooms if any(rooms.values()) else dict.fromkeys(rooms, 1)
    return {name: float(item.question.space) * shares[name] / sum(shares.values()) for name in rooms}


def _usual_room(item: Item, part: Part, solution: float) -> float:
    is_only_part = len(item.variant.parts) == 1
    if part.option_texts:  # statements to judge
        return 0
    if part.holds == "ticks" and not is_only_part:
        return _FOR_A_CHOICE
    if part.by_hand:
        points = float(item.question.points * item.variant.shares[part.name])
        room, least = _PROSE + _PROSE_PER_POINT * points, _LEAST_FOR_AN_ESSAY
    else:
        room, least = _LEAST + _PER_CENTIMETRE_OF_SOLUTION * solution, _LEAST_FOR_A_QUESTION
    return min(max(room, least if is_only_part else 0), _MOST)
