"""Connected patches of ink, and the measures of their shape that the reader needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .pictures import Mask

_SMALLEST_LOOP = 5  # pixels of paper; a smaller hole is the grain of the pen


@dataclass(frozen=True, eq=False)
class Blot:
    left: int
    top: int
    mask: Mask
    pieces: int = 1

    @property
    def width(self) -> int:
        return self.mask.shape[1]

    @property
    def height(self) -> int:
        return self.mask.shape[0]

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def length(self) -> float:
        """About how far the pen travelled: half of the outline."""
        padded = np.pad(self.mask, 1)
        edges = np.count_nonzero(padded[1:] != padded[:-1]) + np.count_nonzero(
            padded[:, 1:] != padded[:, :-1]
        )
        return float(edges) * np.pi / 8

    def has_more_loops_than(self, most: int) -> bool:
        # Euler's formula counts the holes quickly, but it counts the tiny ones too.
        padded = np.pad(self.mask, 1).view(np.uint8)
        a, b, c, d = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
        inked = a + b + c + d
        euler = np.count_nonzero(inked == 1) - np.count_nonzero(inked == 3)
        euler -= 2 * np.count_nonzero((inked == 2) & (a == d))
        if self.pieces - euler // 4 <= most:
            return False
        paper = blots(padded == 0, diagonal=False)
        return sum(hole.area >= _SMALLEST_LOOP for hole in paper) - 1 > most


def blots(mask: Mask, *, diagonal: bool = True) -> list[Blot]:
    """Return the connected patches of a mask, from left to right."""
    steps = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(np.int8))
    rows, starts = np.nonzero(steps == 1)
    ends = np.nonzero(steps == -1)[1]
    # Each run of pixels in a row joins the runs that it touches in the row above.
    stride, reach = mask.shape[1] + 2, int(diagonal)
    above = (rows - 1) * stride
    firsts: list[int] = (rows * stride + ends).searchsorted(above + starts - reach, "right").tolist()
    lasts: list[int] = (rows * stride + starts).searchsorted(above + ends + reach, "left").tolist()
    parents = list(range(len(rows)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for run, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        for other in range(first, last):
            parents[root(other)] = root(run)
    patches: dict[int, list[tuple[int, int, int]]] = {}
    for run, span in enumerate(zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)):
        patches.setdefault(root(run), []).append(span)
    return sorted(map(_from_runs, patches.values()), key=lambda blot: blot.left)


def _from_runs(runs: list[tuple[int, int, int]]) -> Blot:
    top, left = runs[0][0], min(start for _, start, _ in runs)
    mask = np.zeros((runs[-1][0] + 1 - top, max(end for _, _, end in runs) - left), np.bool_)
    for row, start, end in runs:
        mask[row - top, start - left : end - left] = True
    return Blot(left, top, mask)


def joined(parts: Sequence[Blot]) -> Blot:
    left, top = min(part.left for part in parts), min(part.top for part in parts)
    mask = np.zeros((max(p.bottom for p in parts) - top, max(p.right for p in parts) - left), np.bool_)
    for part in parts:
        mask[part.top - top : part.bottom - top, part.left - left : part.right - left] |= part.mask
    return Blot(left, top, mask, sum(part.pieces for part in parts))
