"""Rounding as people do it by hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import ceil

from ...solvers.arithmetic import ratio
from ...solvers.carry import Carry


@cache
def unit(decimals: int) -> Fraction:
    """Return one unit in the last decimal place: 0.01 for two places."""
    return Fraction(1, 10**decimals)


def rounded(value: Fraction, decimals: int) -> Fraction:
    """Round to this many places. Halves go away from zero."""
    scale: int = 10**decimals
    numerator, denominator = value.as_integer_ratio()
    if scale % denominator == 0:
        return value
    units = (2 * abs(numerator) * scale + denominator) // (2 * denominator)
    return ratio(units if numerator > 0 else -units, scale)


def roundings(value: Fraction, decimals: int) -> list[Fraction]:
    """Return each fair way to round the value: two ways for an exact half, and otherwise one."""
    nearest = rounded(value, decimals)
    is_half = (value * 10**decimals).denominator == 2
    return [nearest, 2 * value - nearest] if is_half else [nearest]


def round_up(value: Fraction, decimals: int) -> Fraction:
    return ceil(value / unit(decimals)) * unit(decimals)


def ends_within(value: Fraction, decimals: int) -> bool:
    return 10**decimals % value.denominator == 0


def can_be_found_by_hand(value: Fraction, *, fractions: bool = True) -> bool:
    """Whether a key ends within three decimals or, if `fractions` are expected, is a simple fraction."""
    return ends_within(value, 3) or (fractions and value.denominator <= 999)


def honest_carries(steps: Sequence[Fraction], decimals: int) -> Iterator[Carry]:
    """Yield a `carry` for each way of rounding at every step that could change these steps' outcome."""
    if all(ends_within(step, decimals) for step in steps):
        return
    met_half = False

    def half_away(value: Fraction) -> Fraction:
        nonlocal met_half
        met_half |= not ends_within(value, decimals) and (2 * 10**decimals) % value.denominator == 0
        return rounded(value, decimals)

    yield half_away
    if met_half:
        yield lambda value: round(value, decimals)  # halves to even, as Python and some calculators do
        yield lambda value: Fraction((value * 10**decimals + Fraction(1, 2)) // 1, 10**decimals)  # halves up
