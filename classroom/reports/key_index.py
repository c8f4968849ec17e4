"""The keys that a class had for one numeric part, and how easily a wrong answer lands on one of them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, prod
from operator import add, truediv

from .crowding import pairs

Point = tuple[float, ...]

_TRIALS = 2000
"""The most made-up answers that are tried for one estimate."""
_MANY_CELLS = 4
"""Shorter keys have too few cells to show how much rarer than the class's own keys a coincidence is."""


@dataclass(eq=False)
class Key:
    cells: Point
    slack: Point
    """How far each cell may be missed."""
    variants: set[str] = field(default_factory=set)
    papers: set[int] = field(default_factory=set)

    def accepts(self, answer: Point) -> bool:
        for cell, slack, given in zip(self.cells, self.slack, answer, strict=True):
            if abs(cell - given) > slack:
                return False
        return True


@dataclass(frozen=True)
class Chance:
    """That an honest wrong answer matches some other key, under two accounts of how it went wrong."""

    slipped: float
    """It is off by as much as one of the class's wrong answers is."""
    misread: float
    """It is right for other numbers than those given, so it looks like any other key."""
    floor: float
    """The trials cannot show that anything is rarer than this."""

    @property
    def highest(self) -> float:
        return max(self.slipped, self.misread, self.floor)


class KeyIndex:
    """Sorted by the cell that varies most, so that a look-up tries few keys."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._keys = list(keys)
        columns = list(zip(*(key.cells for key in self._keys), strict=True))
        self._at = max(range(len(columns)), key=lambda at: len(set(columns[at])))
        self._sorted = sorted(self._keys, key=lambda key: key.cells[self._at])
        self._values = [key.cells[self._at] for key in self._sorted]
        self._reach = max(key.slack[self._at] for key in self._keys)

    def matching(self, answer: Point, own: Key) -> list[Key]:
        """The keys that accept the answer, less any that is as good as the student's own."""
        return [key for key in self._accepting(answer) if not key.accepts(own.cells)]

    def _accepting(self, answer: Point) -> list[Key]:
        value = answer[self._at]
        start = bisect_left(self._values, value - self._reach)
        near = self._sorted[start : bisect_right(self._values, value + self._reach)]
        return [key for key in near if key.accepts(answer)]

    def chance(self, errors: Sequence[tuple[Key, Point]], crowding: float) -> Chance:
        """`errors` holds, for each wrong answer, the student's own key and how far off each cell is.

        `crowding` is the chance of landing on another's very variant, which shared keys do not reveal.
        """
        slips = [
            bool(self.matching(tuple(map(add, key.cells, error)), key))
            for number, (own, error) in enumerate(errors)
            for key in self._some_keys(ceil(_TRIALS / len(errors)), number)
            if key is not own
        ]
        repeats = [
            len(key.variants)
            for key in self._keys
            if len(key.variants) > 1 or len(self._accepting(key.cells)) > 1
        ]
        variants = sum(len(key.variants) for key in self._keys)
        # A class is too small a sample for rare coincidences, so it counts as having had one more.
        coinciding = (sum(repeats) + 2 * self._unseen_pairs()) / (variants + 2)
        misread = 1 - (1 - coinciding) * (1 - crowding)
        return Chance(sum(slips) / max(len(slips), 1), misread, 1 / (variants + len(slips) + 1))

    def _unseen_pairs(self) -> float:
        """One pair of equal keys; less for long keys, if no two of them even begin alike."""
        size = len(self._keys[0].cells)
        if size < _MANY_CELLS:
            return 1
        widths = [2 * max(column) for column in zip(*(key.slack for key in self._keys), strict=True)]
        rows = [tuple(map(round, map(truediv, key.cells, widths))) for key in self._keys]
        alike = [pairs(Counter(row[:length] for row in rows)) for length in range(size + 1)]
        seen = alike.index(0) if 0 in alike else size
        # Cells rest on the same numbers, so keys that begin alike go on alike more easily than any two.
        going_on = (sum(alike[2:]) + 1) / (sum(alike[1:]) + 2)
        singly = (pairs(Counter(row[at] for row in rows)) / alike[0] for at in range(seen, size) if alike[0])
        return prod(max(going_on, rate) for rate in singly)

    def _some_keys(self, count: int, turn: int) -> list[Key]:
        step = ceil(len(self._keys) / count)
        return self._keys[turn % step :: step]
