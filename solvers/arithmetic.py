"""Exact constants, sums of products and means."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import lru_cache
from math import lcm

ZERO = Fraction(0)
ONE = Fraction(1)

ratio = lru_cache(maxsize=16_384)(Fraction)
"""`Fraction`, which is slow to make. A class's short decimals come up again and again."""


def dot(
    pairs: Iterable[tuple[Fraction | int, Fraction]], *, times: Fraction | int = 1, plus: Fraction | int = 0
) -> Fraction:
    """Return Σ a·b, multiplied by `times`, with `plus` added."""
    # Whole numbers are added up and reduced once: this function is the largest single cost of a build.
    top, bottom = 0, 1
    for a, b in pairs:
        b_top, b_bottom = b.as_integer_ratio()
        if b_top:
            a_top, a_bottom = a.as_integer_ratio()
            own = a_bottom * b_bottom
            common = lcm(bottom, own)
            top, bottom = top * (common // bottom) + a_top * b_top * (common // own), common
    (t_top, t_bottom), (p_top, p_bottom) = times.as_integer_ratio(), plus.as_integer_ratio()
    return ratio(top * t_top * p_bottom + p_top * bottom * t_bottom, bottom * t_bottom * p_bottom)


def mean(values: Collection[Fraction]) -> Fraction:
    return dot([(1, value) for value in values], times=ratio(1, len(values)))
