"""For templates whose keys are irrational, where students differ in which values they round on the way."""

from fractions import Fraction

from .rounding import rounded

PARTIAL_ROUNDING = "partial-rounding"
"""The flaw of numbers on which rounding some values on the way, and not others, misses the key."""


def roundings(value: Fraction, decimals: int) -> list[Fraction]:
    """The value to the places asked. A half can go either way."""
    nearest = rounded(value, decimals)
    is_half = (value * 10**decimals).denominator == 2
    return [nearest, 2 * value - nearest] if is_half else [nearest]


def passes_for(key: Fraction, worked: Fraction, decimals: int) -> bool:
    """Whether `worked`, written to the places asked, is within the default tolerance."""
    return all(abs(written - key) * 10**decimals <= 1 for written in roundings(worked, decimals))
