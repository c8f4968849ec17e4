"""Setting a paper's questions out on pages, so that everyone gets the same room and as many pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from ..document.tree import Blocks
from ..exam.papers import Item
from .cutting import Placed, cut
from .page_breaks import Piece, best_count, page_starts
from .room import rooms_of
from .sizes import BETWEEN_QUESTIONS, CONTINUED, HEADING, TITLE, PageSize

# The costs of starting a page at each kind of place, in pages of paper.
_AFTER_THE_TITLE, _BEFORE_ANY_PART, _IN_A_SHORT_QUESTION, _IN_A_LONG_QUESTION = 8, 4, 0.8, 0.2
_MOST_GROWTH = 1.5
_LOWEST_BOX_FOR_PROSE = 1.2

Questions = Sequence[tuple[Item, Blocks]]
"""A paper's items, each with its `question_blocks`."""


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
        self._heights: dict[tuple[str, int], Sequence[float]] = {}
        """A question's id and its number of pieces → the height of each piece."""
        self._rooms: dict[tuple[str, str], float] = {}
        """A question's id and a part's name → its room."""
        papers = [self._cut(paper) for paper in earliest]
        for item, placed in (question for paper in papers for question in paper):
            self._heights[item.question.id, len(placed)] = self._heights_of(item, placed)
            for name, room in rooms_of(item).items():
                self._rooms[item.question.id, name] = max(room, self._rooms.get((item.question.id, name), 0))
        self._count = max(best_count(self._pieces(paper), size.height) for paper in papers)

    def plan(self, paper: Questions) -> Plan:
        questions = self._cut(paper)
        pieces, placed = self._pieces(questions), [Placed(()), *(one for _, own in questions for one in own)]
        starts, extra_pages = page_starts(pieces, self._size.height, self._count)
        for start, end in pairwise([*starts, len(pieces)]):
            placed[start:end] = self._on_one_page(placed[start:end], pieces[start:end])
        rest = iter(placed[1:])
        return Plan([list(islice(rest, len(own))) for _, own in questions], extra_pages)

    def _cut(self, paper: Questions) -> list[tuple[Item, list[Placed]]]:
        return [(item, cut(blocks, self._size)) for item, blocks in paper]

    def _on_one_page(self, placed: Sequence[Placed], pieces: Sequence[Piece]) -> Iterator[Placed]:
        """Share out what the page has left, in proportion to the room that each part wants."""
        left = max(self._size.height - pieces[0].at_the_top - sum(piece.printed for piece in pieces), 0)
        wanted = sum(piece.room for piece in pieces)
        growth = min(left / wanted, _MOST_GROWTH) if wanted else 0
        for at, (one, piece) in enumerate(zip(placed, pieces, strict=True), 1):
            room, box = piece.room * growth, _least_box(one)
            yield replace(
                one,
                room=0 if box else room,
                box_height=box and box + room,
                starts_page=at == 1,
                blank_after=left - wanted * growth if at == len(pieces) else 0,
            )

    def _pieces(self, questions: Sequence[tuple[Item, Sequence[Placed]]]) -> list[Piece]:
        pieces = [self._opening]
        for item, placed in questions:
            heights, rooms = self._heights_of(item, placed), list(self._rooms_of(item, placed))
            is_short = sum(heights) + sum(rooms) <= self._size.height
            is_set, heading = item.question.space is not None, CONTINUED * self._size.em
            left_empty = max(1 - self._opening.printed / self._size.height, 0)
            gap, cost = (
                BETWEEN_QUESTIONS * self._size.em,
                0 if pieces[1:] else _AFTER_THE_TITLE * left_empty**2,
            )
            pieces.append(Piece(heights[0] + gap, cost_of_break=cost, at_the_top=-gap))
            for before, height, room in zip(placed, heights[1:], rooms[1:], strict=False):
                between_parts = _IN_A_SHORT_QUESTION if is_short else _IN_A_LONG_QUESTION
                cost = between_parts if before.asked else _BEFORE_ANY_PART
                pieces.append(Piece(height, room, is_set, cost, heading))
        return pieces

    def _heights_of(self, item: Item, placed: Sequence[Placed]) -> list[float]:
        blocks = ([*one.wording, one.asked] if one.asked else one.wording for one in placed)
        own = [
            self._size.height_of(piece) + _least_box(one) for piece, one in zip(blocks, placed, strict=True)
        ]
        own[0] += HEADING * self._size.em
        return list(map(max, own, self._heights.get((item.question.id, len(placed)), own)))

    def _rooms_of(self, item: Item, placed: Sequence[Placed]) -> Iterator[float]:
        """Yield each piece's room. A part that is cut in several pieces has its room in the first."""
        rooms = {name: self._rooms.get((item.question.id, name)) for name in item.variant.parts}
        if None in rooms.values():  # a question of a group, which none of the earliest papers has
            rooms = rooms_of(item)
        for one in placed:
            room = rooms.pop(one.asked.answer.part.name, 0) if one.asked else 0
            yield max((room or 0) - _least_box(one), 0)


def _least_box(placed: Placed) -> float:
    return _LOWEST_BOX_FOR_PROSE if placed.asked and placed.asked.answer.part.by_hand else 0
