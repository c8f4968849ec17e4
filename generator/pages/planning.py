"""Setting a paper's questions out on pages, so that everyone gets the same room and as many pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..document.tree import Asked, Blocks, Option, Options, by_part
from ..exam.papers import Item
from .page_breaks import Piece, best_count, left_for_room, page_starts
from .room import rooms_of
from .sizes import CONTINUED, HEADING, TITLE, PageSize

NONE_OF_THESE = Option("", ["None of these"], False)
"""Without this option, "none is right" would look the same as "not answered"."""

# The costs of starting a page with each kind of piece, in pages of paper.
_BEFORE_FIRST_QUESTION, _BEFORE_FIRST_PART, _IN_A_SHORT_QUESTION, _IN_A_LONG_QUESTION = 4, 4, 0.8, 0.2
_MOST_GROWTH = 1.5
_LOWEST_BOX_FOR_PROSE = 1.2

Questions = Sequence[tuple[Item, Blocks]]
"""A paper's items, each with its `question_blocks`."""


@dataclass(frozen=True)
class Placed:
    """A question's opening or one of its parts, on its page. Lengths are in centimetres."""

    wording: Blocks
    """The question's opening, or the shared wording that leads up to the part."""
    asked: Asked | None = None
    room: float = 0
    """The room to work. A format may adjust it to fill the page exactly."""
    box_height: float = 0
    """The height of the box for an answer in prose, which is its own room to work."""
    starts_page: bool = False
    blank_after: float = 0
    """What is left of the page, after its last piece."""


@dataclass(frozen=True)
class Plan:
    questions: Sequence[Sequence[Placed]]
    extra_pages: int
    """The pages of room at the end, which bring this paper up to the length of the others."""


class Planner:
    """Sizes each piece by its largest in the `earliest` papers, so that most papers break alike."""

    def __init__(
        self, size: PageSize, opening: Blocks, has_cover: bool, earliest: Sequence[Questions]
    ) -> None:
        """`opening` is the instructions. They stand under the title, unless the title is on a cover."""
        self._size = size
        self._opening = Piece(size.height_of(opening) + (0 if has_cover else TITLE * size.em))
        self._heights: dict[tuple[str, str], float] = {}
        self._rooms: dict[tuple[str, str], float] = {}
        for item, blocks in (question for paper in earliest for question in paper):
            found = ((self._heights, self._heights_of(_cut(blocks))), (self._rooms, rooms_of(item)))
            for largest, own in found:
                for name, length in own.items():
                    largest[item.question.id, name] = max(length, largest.get((item.question.id, name), 0))
        self._count = max(best_count(self._pieces(paper), size.height) for paper in earliest)

    def plan(self, paper: Questions) -> Plan:
        pieces = self._pieces(paper)
        placed = [Placed(()), *(one for _, blocks in paper for one in _cut(blocks))]
        starts, extra_pages = page_starts(pieces, self._size.height, self._count)
        for start, end in pairwise([*starts, len(pieces)]):
            placed[start:end] = self._on_one_page(placed[start:end], pieces[start:end])
        rest = iter(placed[1:])
        return Plan([[next(rest) for _ in _cut(blocks)] for _, blocks in paper], extra_pages)

    def _on_one_page(self, placed: Sequence[Placed], pieces: Sequence[Piece]) -> Iterator[Placed]:
        left, wanted = max(left_for_room(pieces, self._size.height), 0), sum(piece.room for piece in pieces)
        growth = min(left / wanted, _MOST_GROWTH) if wanted else 0
        for at, (one, piece) in enumerate(zip(placed, pieces, strict=True), 1):
            room, blank = piece.room * growth, left - wanted * growth if at == len(pieces) else 0
            one = replace(one, starts_page=at == 1, blank_after=blank)
            yield (
                replace(one, box_height=one.box_height + room) if one.box_height else replace(one, room=room)
            )

    def _heights_of(self, placed: Sequence[Placed]) -> dict[str, float]:
        def height(one: Placed) -> float:
            if one.asked is None:
                return HEADING * self._size.em + self._size.height_of(one.wording)
            return self._size.height_of([*one.wording, one.asked]) + one.box_height

        return {one.asked.answer.part.name if one.asked else "": height(one) for one in placed}

    def _pieces(self, paper: Questions) -> list[Piece]:
        pieces = [self._opening]
        for item, blocks in paper:
            id, placed = item.question.id, _cut(blocks)
            if any((id, name) not in self._rooms for name in item.variant.parts):
                self._rooms = {(id, name): room for name, room in rooms_of(item).items()} | self._rooms
            own = [
                Piece(
                    max(height, self._heights.get((id, name), 0)),
                    max(self._rooms.get((id, name), 0) - one.box_height, 0),
                )
                for (name, height), one in zip(self._heights_of(placed).items(), placed, strict=True)
            ]
            is_short = sum(piece.printed + piece.room for piece in own) <= self._size.height
            inside = _IN_A_SHORT_QUESTION if is_short else _IN_A_LONG_QUESTION
            costs = [0 if pieces[1:] else _BEFORE_FIRST_QUESTION, _BEFORE_FIRST_PART, *[inside] * len(own)]
            pieces += [
                Piece(
                    *piece[:2], item.question.space is not None, cost, CONTINUED * self._size.em if at else 0
                )
                for at, (piece, cost) in enumerate(zip(own, costs, strict=False))
            ]
        return pieces


def _cut(blocks: Blocks) -> list[Placed]:
    """Cut a question into its opening and its parts."""
    (opening, first), *others = by_part(blocks)
    return [Placed(opening), *(_for_paper(lead, asked) for lead, asked in [((), first), *others])]


def _for_paper(lead: Blocks, asked: Asked) -> Placed:
    answer, part = asked.answer, asked.answer.part
    if isinstance(answer, Options) and not part.single:
        asked = replace(asked, answer=replace(answer, options=[*answer.options, NONE_OF_THESE]))
    return Placed(lead, asked, box_height=_LOWEST_BOX_FOR_PROSE if part.by_hand else 0)
