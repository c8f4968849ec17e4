"""Choosing where a paper's pages break.

A paper is a row of pieces that cannot be split. Room to work can shrink or grow, so the same pieces can fill
more or fewer pages. Each way of breaking them has a cost, counted in pages of paper, and the cheapest wins.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from math import ceil
from typing import NamedTuple

_SHORTAGE, _CRAMPED = 25, 40
"""The costs of having no room at all: for each page of room that is wanted, and however little is wanted."""
_FIRMNESS = 2
_WASTE = 2
"""The cost of a page that is left empty."""
_OVERESTIMATE = 0.1
"""The share of a piece's estimated height that a PDF usually leaves over."""
_EXTRA_PAGE = 3.5
"""The cost of a page with nothing but room on it, which brings a paper up to the length of the others."""


class Piece(NamedTuple):
    """The sizes of one piece, in centimetres."""

    printed: float
    room: float = 0
    is_room_set: bool = False
    """Whether the instructor asked for this room, which is then given up less readily."""
    cost_of_break: float = 0
    """The cost of starting a page with this piece."""
    at_the_top: float = 0
    """What the piece adds if it starts a page: a heading, or, if negative, a gap that it then lacks."""


class _Way(NamedTuple):
    cost: float
    starts: tuple[int, ...]


def best_count(pieces: Sequence[Piece], height: float) -> int:
    """Return the number of pages that suits the pieces best."""
    ways = _ways(tuple(pieces), height)
    return min(ways, key=ways.__getitem__)


def page_starts(pieces: Sequence[Piece], height: float, count: int) -> tuple[Sequence[int], int]:
    """Return the pieces that start a page, and how many extra pages then make `count`.

    Pieces that cannot fit in `count` pages get as few as they need.
    """
    ways = _ways(tuple(pieces), height)
    count = max(count, min(ways))
    used = min((n for n in ways if n <= count), key=lambda n: ways[n].cost + _EXTRA_PAGE * (count - n))
    return ways[used].starts, count - used


@lru_cache(maxsize=64)
def _ways(pieces: tuple[Piece, ...], height: float) -> dict[int, _Way]:
    """Return the cheapest way to fill each possible number of pages."""
    # ways[end] is the answer for the pieces before `end`.
    ways: list[dict[int, _Way]] = [{0: _Way(0, ())}, *({} for _ in pieces)]
    for start in range(len(pieces)):
        for end, pages, cost in _pages_from(start, pieces, height):
            for count, before in ways[start].items():
                known = ways[end].get(count + pages)
                if known is None or before.cost + cost < known.cost:
                    ways[end][count + pages] = _Way(before.cost + cost, (*before.starts, start))
    return ways[-1]


def _pages_from(start: int, pieces: Sequence[Piece], height: float) -> Iterator[tuple[int, int, float]]:
    """Yield each page that can begin with the piece `start`: its end, its length in pages, and its cost."""
    first, rest = pieces[start], pieces[start:]
    printed = accumulate(piece.printed for piece in rest)
    rooms = accumulate(piece.room for piece in rest)
    for taken, (filled, wanted) in enumerate(zip(printed, rooms, strict=True), 1):
        left = height - first.at_the_top - filled
        if left < 0:
            if taken == 1:  # a piece that is taller than a page runs on to the next
                pages = ceil(1 - left / height)
                yield start + 1, pages, pages + first.cost_of_break
            return
        left += _OVERESTIMATE * filled
        if left >= wanted:
            misfit = _WASTE * ((left - wanted) / height) ** 2
        else:
            lacking, is_set = 1 - left / wanted, any(piece.is_room_set for piece in rest[:taken])
            misfit = _SHORTAGE * lacking**2 * wanted / height + _CRAMPED * lacking**4
            misfit *= _FIRMNESS if is_set else 1
        yield start + taken, 1, 1 + misfit + first.cost_of_break
