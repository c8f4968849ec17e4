"""Checking a reading against the ink. The model reads through a strike-out, and skips what it cannot read.

So every blot must belong to a character of the reading, and must have about that character's shape.
"""

from itertools import pairwise

import numpy as np

from .blots import Blot, joined
from .pictures import MM, grown
from .records import Doubt

_MOST_LOOPS = dict(zip("0123456789/", (2, 1, 2, 1, 1, 1, 1, 1, 3, 2, 0), strict=True))
# The most that the pen travels for each character, in multiples of the mean of its height and width.
_MOST_TRAVEL = dict(zip("0123456789/", (4.0, 3.0, 3.7, 3.9, 3.3, 3.9, 3.7, 3.3, 4.6, 3.9, 2.5), strict=True))
_SLOPES = np.tan(np.radians(np.arange(-56, 57, 2)))


def characters(found: list[Blot]) -> list[Blot]:
    """Join the strokes that make one character, such as the two of a 5. Return them from left to right."""
    tallest = max(blot.height for blot in found)
    groups: list[Blot] = []
    for blot in sorted(found, key=lambda blot: -blot.height):
        owner = next((at for at, group in enumerate(groups) if _belongs(blot, group, tallest)), None)
        if owner is None:
            groups.append(blot)
        else:
            groups[owner] = joined([groups[owner], blot])
    return sorted(groups, key=lambda group: group.left + group.right)


def _belongs(blot: Blot, group: Blot, tallest: int) -> bool:
    shared = min(blot.right, group.right) - max(blot.left, group.left)
    if max(blot.width, blot.height) < 0.3 * tallest and blot.middle > group.top + 0.7 * group.height:
        return False  # a point may be tucked under a 7
    if blot.height < 0.45 * group.height and blot.middle < group.top + 0.25 * group.height:
        return shared > (-0.2 * group.height if blot.right > group.right else 0)
    if blot.height > 0.6 * group.height and (lean(blot) > 0.25 or lean(group) > 0.25):
        return shared > 0.9 * min(blot.width, group.width)  # a slash overhangs its neighbours
    return shared > 0.55 * min(blot.width, group.width)


def correction_in(written: list[Blot]) -> Doubt:
    """Say whether any of the characters looks struck out or scribbled over, whatever it may be."""
    tallest = max(blot.height for blot in written)
    for blot in (blot for blot in written if blot.height > 0.5 * tallest):
        if blot.width > 1.4 * blot.height and _is_crossed(blot):
            return "struck out"
        if blot.has_more_loops_than(3) or _is_solid(blot):
            return "struck out" if blot.width > blot.height else "overwritten"
    return ""


def misfit(text: str, written: list[Blot]) -> Doubt:
    """Say why the characters on the paper may not be those of `text`, or return ""."""
    if len(text) != len(written):
        return "unsure"
    digits = [blot for character, blot in zip(text, written, strict=True) if character.isdigit()]
    height = float(np.median([blot.height for blot in digits]))
    middle = float(np.median([blot.middle for blot in digits]))
    thinnest = min(blot.area / blot.length for blot in digits)
    for character, blot in zip(text, written, strict=True):
        if character == ".":
            fits = (
                blot.middle > middle - 0.1 * height
                and blot.width < 0.6 * height
                and not blot.has_more_loops_than(1)
            )
        elif character == "-":
            fits = blot.height < 0.5 * height and not blot.has_more_loops_than(0)
        elif character == "+":
            fits = False  # A plus sign looks just like a struck-out 1.
        elif character not in "47" and _sticks_out(blot) and _is_crossed(blot):
            return "struck out"
        elif (
            blot.has_more_loops_than(_MOST_LOOPS[character])
            or 2 * blot.length / (blot.width + blot.height) > _MOST_TRAVEL[character]
            or blot.area / blot.length > 1.55 * thinnest
        ):
            return "overwritten"
        else:
            fits = blot.height > 0.5 * height and blot.width < 1.8 * max(blot.height, height)
        if not fits:
            return "unsure"
    # A wide gap parts two numbers, or the halves of a mixed number such as 1 1/2.
    unsigned = written[text.startswith("-") :]
    return "unsure" if any(b.left - a.right > height for a, b in pairwise(unsigned)) else ""


def lean(blot: Blot) -> float:
    """Return how far a straight stroke leans to the right, for each unit of height. A curve gives 0."""
    rows, columns = np.nonzero(blot.mask)
    if blot.height < 8:
        return 0.0
    down, across = rows - rows.mean(), columns - columns.mean()
    slope = float(down @ across / (down @ down))
    return (
        -slope if np.std(across - slope * down) < 0.4 * blot.area / blot.height + 0.02 * blot.height else 0.0
    )


def _is_crossed(blot: Blot) -> bool:
    """Whether a straight line runs from side to side, with a good share of the ink above and below it."""
    padded = np.pad(blot.mask, ((1, 1), (0, 0)))
    thick = padded | np.roll(padded, 1, axis=0) | np.roll(padded, -1, axis=0)
    rows, columns = np.nonzero(thick)
    lines = np.rint(rows - _SLOPES[:, None] * columns).astype(np.intp)
    lines -= lines.min()
    span = int(lines.max()) + 1
    counts = np.bincount(
        (lines + span * np.arange(len(_SLOPES))[:, None]).ravel(), minlength=span * len(_SLOPES)
    )
    counts = counts.reshape(-1, span)
    before, reach = np.cumsum(counts, axis=1) / len(rows), max(3, round(0.14 * blot.height))
    sides = (before[:, : -2 * reach] > 0.12) & (before[:, 2 * reach :] < 0.88)
    return bool(((counts[:, reach:-reach] >= 0.92 * blot.width) & sides).any())


def _sticks_out(blot: Blot) -> bool:
    """Whether the blot ends in a bare stroke on both sides, and those ends are joined by a straight line."""
    tip = max(3, round(0.1 * blot.height))
    ends = [np.nonzero(end)[0] for end in (blot.mask[:, :tip], blot.mask[:, -tip:])]
    if any(np.ptp(rows) > 2 * blot.area / blot.length + tip for rows in ends):
        return False
    columns = np.arange(tip // 2, blot.width - tip // 2)
    rows = np.linspace(float(ends[0].mean()), float(ends[1].mean()), len(columns)).round().astype(np.intp)
    return blot.width > 0.55 * blot.height and bool(grown(blot.mask)[rows, columns].mean() > 0.95)


def _is_solid(blot: Blot) -> bool:
    return blot.width > max(0.5 * blot.height, 2 * MM) and blot.area > 0.68 * blot.width * blot.height
