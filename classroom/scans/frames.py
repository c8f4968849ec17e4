"""Finding a box's printed frame in its crop, and separating the writing from it."""

from dataclasses import dataclass

import numpy as np

from .blots import Blot, blots
from .pictures import MM, Grey, Mask

MARGIN = round(3.5 * MM)
"""The pixels that a crop has around its box. Boxes are printed at least 4 mm apart."""

_FAINTEST = 40  # A lighter speck is dirt, or shows through from the back.
_FAINTEST_STROKE = 18
_REACH = round(2 * MM)  # How far a frame may be from its place.
_CORNER = round(0.9 * MM)
_SPECK = 4  # pixels
_OVERFLOW = round(0.9 * MM)
_CLEAR = round(3 * MM)


@dataclass(frozen=True)
class Writing:
    ink: Grey
    """The inside of the frame, in which paper is 0."""
    blots: list[Blot]
    overflows: bool


def writing_in(crop: Grey) -> Writing | None:
    """Return what is written in the box, or None if its frame cannot be found. In `crop`, paper is 0."""
    rows, columns = _edges(crop), _edges(crop.T)
    if rows is None or columns is None:
        return None
    (above, top, bottom, below), (before, left, right, after) = rows, columns
    inside = crop[top:bottom, left:right].copy()
    rounded = np.add.outer(np.arange(_CORNER), np.arange(_CORNER)) < _CORNER - 1
    for corner in (inside, inside[::-1], inside[:, ::-1], inside[::-1, ::-1]):
        corner[:_CORNER, :_CORNER][rounded] = 0
    darkest = int(inside.max())
    level = max(_FAINTEST, 0.36 * darkest)
    # A pen's pressure varies, so a stroke is followed well below the level at which a speck counts.
    found = [
        blot
        for blot in blots(inside > max(_FAINTEST_STROKE, 0.24 * darkest))
        if blot.area >= _SPECK
        and not _is_frame(blot, inside)
        and (
            inside[blot.top : blot.bottom, blot.left : blot.right].max() > level
            or (min(blot.mask.shape) > 2 and blot.area > 6 * _SPECK)
        )
    ]
    written = np.zeros(inside.shape, np.bool_)
    for blot in found:
        written[blot.top : blot.bottom, blot.left : blot.right] |= blot.mask
    dark = crop > level
    # Each side is turned so that its first row is the one nearest to the frame.
    sides = (
        (written, dark[:above, left:right][::-1]),
        (written[::-1], dark[below:, left:right]),
        (written.T, dark[top:bottom, :before].T[::-1]),
        (written.T[::-1], dark[top:bottom, after:].T),
    )
    # Labels are printed above and below a box, but nothing is printed close beside it.
    beside = any(_has_writing(beyond[2:_CLEAR]) for _, beyond in sides[2:])
    return Writing(inside, found, beside or any(_crosses(within, beyond) for within, beyond in sides))


def _edges(crop: Grey) -> tuple[int, int, int, int] | None:
    """Return the first row of the upper line and the row after it, and then the same for the lower line."""
    along = crop[:, MARGIN + _REACH : -MARGIN - _REACH]
    # A line is dark for most of its length, which writing is not. It may drift by a row.
    thick = np.maximum(np.maximum(along[:-2], along[2:]), along[1:-1])
    lines: list[int] = [0, *np.sort(thick[:, ::2])[:, thick.shape[1] // 8].tolist(), 0]
    shifts = sorted(range(-_REACH, _REACH + 1), key=abs)
    low = len(crop) - MARGIN

    def nearest(row: int) -> int:
        return max((row, row - 1, row + 1, row - 2, row + 2), key=lines.__getitem__)

    shift = max(shifts, key=lambda by: min(lines[nearest(MARGIN + by)], lines[nearest(low + by)]))
    spans: list[int] = []
    for row in (nearest(MARGIN + shift), nearest(low + shift)):
        if lines[row] < _FAINTEST:
            return None
        start, end, level = row, row + 1, 0.3 * lines[row]
        while row - start < 5 and lines[start - 1] > level:
            start -= 1
        while end - row < 6 and lines[end] > level:
            end += 1
        spans += [start, end]
    return spans[0], spans[1], spans[2], spans[3]


def _is_frame(blot: Blot, inside: Grey) -> bool:
    """Whether a blot is a sliver of the frame, left over because the frame is a little askew."""
    height, width = inside.shape
    return blot.bottom <= 1 or blot.top >= height - 1 or blot.right <= 2 or blot.left >= width - 2


def _has_writing(margin: Mask) -> bool:
    return bool(margin.any()) and any(max(blot.mask.shape) >= _OVERFLOW for blot in blots(margin))


def _crosses(within: Mask, beyond: Mask) -> bool:
    """Whether a stroke that touches one side of the frame goes on outside it."""
    touching: Mask = within[0] | within[1]
    if not touching.any():
        return False
    return any(
        blot.top <= 1 and blot.bottom >= _OVERFLOW and touching[max(0, blot.left - 6) : blot.right + 6].any()
        for blot in blots(beyond)
    )
