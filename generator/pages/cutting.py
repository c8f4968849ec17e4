"""Cutting a question into the pieces between which a page may break."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..document.tree import Asked, Block, Blocks, Boxes, Option, Options, by_part
from .breaks import stays_with_next
from .sizes import PageSize

_NONE_OF_THESE = Option("", ["None of these"], False)
"""Without this option, "none is right" would look the same as "not answered"."""
_TALLEST_WORDING, _TALLEST_PART = 0.55, 0.9
"""The share of a page beyond which wording, or a part with its boxes, is cut up."""


@dataclass(frozen=True)
class Placed:
    """A piece of a question, and its place on a page. Lengths are in centimetres."""

    wording: Blocks
    """Wording that the parts share."""
    asked: Asked | None = None
    room: float = 0
    """The room to work, which a format may adjust to fill the page exactly."""
    box_height: float = 0
    """The height of the box for an answer in prose, which is its own room to work."""
    starts_page: bool = False
    blank_after: float = 0
    """What is left of the page, after its last piece."""


def cut(question: Blocks, size: PageSize) -> list[Placed]:
    """Return the question's opening, and then each part with the wording that leads up to it."""
    pieces: list[Placed] = []
    for lead, asked in by_part(question):
        stretches = list(_stretches(lead, size))
        own = stretches.pop() if pieces else ()
        first, *others = _within_a_page(_for_paper(asked), size)
        pieces += [*map(Placed, stretches), Placed(own, first), *(Placed((), rest) for rest in others)]
    return pieces


def _stretches(wording: Blocks, size: PageSize) -> Iterator[Blocks]:
    if size.height_of(wording) <= _TALLEST_WORDING * size.height:
        yield wording
        return
    stretch: list[Block] = []
    for block, stays in zip(wording, stays_with_next(wording), strict=True):
        stretch.append(block)
        if not stays:
            yield stretch
            stretch = []


def _for_paper(asked: Asked) -> Asked:
    if isinstance(answer := asked.answer, Options) and not answer.part.single:
        return replace(asked, answer=replace(answer, options=[*answer.options, _NONE_OF_THESE]))
    return asked


def _within_a_page(asked: Asked, size: PageSize) -> Iterator[Asked]:
    """Yield the part or, if it has more boxes than a page can hold, each half of its boxes."""
    boxes = asked.answer
    if isinstance(boxes, Options) or size.height_of([boxes]) <= _TALLEST_PART * size.height - size.height_of(
        asked.headed
    ):
        yield asked
    elif middle := len(boxes.rows[0] if boxes.layout == "row" else boxes.rows) // 2:
        yield from _within_a_page(replace(asked, answer=_some_of(boxes, slice(middle))), size)
        rest = replace(_some_of(boxes, slice(middle, None)), prompt=())
        yield from _within_a_page(Asked(asked.label, "", (), ["Continued."], rest), size)
    else:
        yield asked


def _some_of(boxes: Boxes, some: slice) -> Boxes:
    if boxes.layout == "row":
        return replace(boxes, rows=[boxes.rows[0][some]])
    return replace(boxes, rows=boxes.rows[some], part=replace(boxes.part, rows=boxes.part.rows[some]))
