"""Splitting a question's points among its parts, in amounts that a teacher would print.

Seven points over parts of 2, 4 and 3 cells are 1.5, 3 and 2.5, not 1.5556, 3.1111 and 2.3333.
"""

from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import lru_cache

_STEPS = tuple(Fraction(1, count) for count in (2, 4, 10, 20, 100))
"""The amounts that a part's points may be a multiple of, coarsest first."""
_LARGEST_MOVE = Fraction(1, 5)
"""A step is too coarse if it moves a part's points by more than this share of the total."""


@lru_cache(maxsize=256)  # All variants of a question have the same parts.
def default_shares(
    weights: tuple[tuple[str, Fraction | int], ...],
    stated: tuple[Fraction, ...],
    guessable: tuple[str, ...],
    total: Fraction,
    total_at_issue: Fraction,
) -> dict[str, Fraction]:
    """Return each part's share of the total. A changed total keeps to the printed split if it can.

    `stated` has the points that a file gives to the last parts. They stand unless the total scales them.
    """
    points = in_proportion({name: Fraction(weight) for name, weight in weights}, total)
    own = dict(zip(reversed(points), reversed(stated), strict=False))
    free = {name: share for name, share in points.items() if share != own.get(name)}
    left = sum(free.values(), Fraction(0))
    as_issued = in_round_amounts(free, left * total_at_issue / total or left, guessable)
    return in_proportion(points | in_round_amounts(as_issued, left, guessable), Fraction(1))


def in_proportion(weights: Mapping[str, Fraction], total: Fraction) -> dict[str, Fraction]:
    whole = sum(weights.values())
    return {name: total * weight / whole for name, weight in weights.items()}


def in_round_amounts(
    weights: Mapping[str, Fraction], total: Fraction, guessable: Collection[str] = ()
) -> dict[str, Fraction]:
    """Split `total` in the coarsest step that suits it. Every part gets something.

    A `guessable` part is rounded down, so that a guess earns no more than the template meant it to.
    """
    exact = in_proportion(weights, total)
    for step in _STEPS:
        if total % step == 0 and total >= step * len(exact):
            points = _by_largest_remainder(exact, step, guessable)
            if all(abs(points[name] - exact[name]) <= _LARGEST_MOVE * total for name in exact):
                return points
    return exact


def _by_largest_remainder(
    exact: Mapping[str, Fraction], step: Fraction, guessable: Collection[str]
) -> dict[str, Fraction]:
    """Of parts with equal claims, the later is favoured, since later parts tend to be harder."""
    points = {name: max(share // step, 1) * step for name, share in exact.items()}

    def shortfall(name: str) -> Fraction:
        return exact[name] - points[name]

    while left := sum(exact.values()) - sum(points.values()):
        if left > 0:
            points[max(reversed(points), key=lambda name: (name not in guessable, shortfall(name)))] += step
        else:
            points[min((name for name in points if points[name] > step), key=shortfall)] -= step
    return points
