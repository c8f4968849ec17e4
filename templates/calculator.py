"""For templates whose keys are irrational, where students differ in which values they round on the way."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from ..solvers.carry import Carry, exact
from .rounding import rounded

PARTIAL_ROUNDING = "partial-rounding"
"""The flaw of numbers on which rounding some values on the way, and not others, misses the key."""


def rounding_habits(stages: int, decimals: int) -> Iterator[tuple[Carry, ...]]:
    """Every way to round, or not, at each stage of a calculation."""
    return product((exact, partial(rounded, decimals=decimals)), repeat=stages)


def passes_for(key: Fraction, worked: Fraction, decimals: int) -> bool:
    """Whether `worked`, written to the places asked, is within the default tolerance."""
    return abs(rounded(worked, decimals) - key) * 10**decimals <= 1
