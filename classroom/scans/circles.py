"""Reading one cell's circles or squares. A fill or a tick chooses an option.

A cross goes to a person, since it looks like a tick that was struck out.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...generator.exam.layouts import Field
from .blots import blots
from .pictures import MM, POINT, Grey
from .records import Doubt

_State = Literal["empty", "filled", "ticked", "crossed", "struck out", "unsure", "out of place"]

_REACH = round(1.2 * MM)  # How far the group may be from its place.
_AROUND = round(1.3 * MM)
_MARKED = ("filled", "ticked", "crossed")
_INK, _FAINT = 80, 35


def read_circles(crop: Grey, corner: tuple[float, float], fields: Sequence[Field]) -> tuple[list[str], Doubt]:
    """Return the marked options. `crop` has paper as 0, and starts at the point `corner` of the page."""
    first = fields[0]
    side = round(first.width * POINT) + 2 * _AROUND
    outward = _outward(side, first)
    places = [
        (round((f.y - corner[1]) * POINT) - _AROUND, round((f.x - corner[0]) * POINT) - _AROUND)
        for f in fields
    ]
    regions = [crop[y - _REACH : y + side + _REACH, x - _REACH : x + side + _REACH] for y, x in places]
    # The printed outline is dark with paper just outside it, whether or not it was filled in.
    outline, outside = np.abs(outward) < 1, (outward > 2.5) & (outward < 4.5)
    pattern = outline / outline.sum() - outside / outside.sum()
    fits = np.einsum("ijkl,kl->ij", sliding_window_view(np.mean(regions, axis=0), (side, side)), pattern)
    y, x = divmod(int(fits.argmax()), 2 * _REACH + 1)
    states = [_state(region[y : y + side, x : x + side], outward) for region in regions]
    marked = [f.option for f, state in zip(fields, states, strict=True) if state in _MARKED]
    for doubt in ("out of place", "struck out", "unsure"):
        if doubt in states:
            return marked, doubt
    if len(marked) > 1 and (first.holds == "circle" or "" in marked):
        return marked, "several"
    if "crossed" in states or {"filled", "ticked"} <= {*states}:  # a mark may be meant to take a choice back
        return marked, "unsure"
    return marked, "" if marked else "blank"


def _outward(side: int, field: Field) -> NDArray[np.float64]:
    """Return each pixel's distance from the printed outline, which is negative inside it."""
    across = np.abs(np.arange(side) - (side - 1) / 2)
    distance = np.hypot if field.holds == "circle" else np.maximum
    return distance(across[:, None], across[None, :]) - field.width * POINT / 2


def _state(patch: Grey, outward: NDArray[np.float64]) -> _State:
    ink, inside = patch > _INK, outward < -0.45 * MM
    if (patch[np.abs(outward) < 1] > _FAINT).mean() < 0.4:
        return "out of place"
    share, faint = ink[inside].mean(), (patch[inside] > _FAINT).mean()
    ring = (outward > 0.4 * MM) & (outward < 1.2 * MM)
    if faint < 0.015:
        return "unsure" if ink[ring].mean() > 0.08 else "empty"  # it may have been circled
    if share < 0.06 or share < 0.45 * faint:
        return "unsure"  # a stray dot, or something rubbed out
    arms = 0
    for blot in blots(ink & ring):
        reach = outward[blot.top : blot.bottom, blot.left : blot.right][blot.mask]
        arms += bool(reach.min() < 0.6 * MM and reach.max() > 0.85 * MM)
    if share > 0.7:
        return "struck out" if arms else "filled"
    longest = np.hypot(*(np.argwhere(inside) - (len(patch) - 1) / 2).T).max() * 2
    travel = sum(blot.length for blot in blots(ink & inside)) / longest
    # A cross has four ends, and goes from corner to corner twice. A tick is shorter, and one end sticks out.
    if arms > 4:
        return "struck out"
    if share > 0.55 or travel > 2.15:
        return "unsure"
    return "crossed" if arms > 1 or travel > 1.8 else "ticked"
