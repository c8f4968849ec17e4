"""Formats the numbers in questions and solutions: exact while they are short, and otherwise rounded."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ...graders import format_number
from ...templates.framework.rounding import rounded

_MOST_EXACT_DECIMALS = 10
_LARGEST_DENOMINATOR = 10**6
_USUAL_PLACES = 4
_FEWEST_DIGITS = 3


class Numeral(NamedTuple):
    text: str
    tex: str
    exact: bool
    """Whether the text is the exact value. A number that is too long to print is rounded."""


class Related(NamedTuple):
    """Math that begins with its own = or ≈, which replaces an = written just before the math."""

    tex: str


def numeral(value: Fraction | int, decimals: int) -> Numeral:
    """Format a number. If it must be rounded, it gets two places more than the `decimals` of the answers."""
    return _numeral(*value.as_integer_ratio(), decimals)  # a Fraction is slow to hash


@lru_cache(maxsize=8192)
def _numeral(numerator: int, denominator: int, decimals: int) -> Numeral:
    value = Fraction(numerator, denominator)
    if 10**_MOST_EXACT_DECIMALS % denominator == 0:
        text = format_number(value)
        return Numeral(text.replace("-", "−"), text, True)
    if denominator <= _LARGEST_DENOMINATOR and "/" in (text := format_number(value)):
        sign = "-" if numerator < 0 else ""
        return Numeral(text.replace("-", "−"), rf"{sign}\frac{{{abs(numerator)}}}{{{denominator}}}", True)
    places = max(_USUAL_PLACES, decimals + 2)
    while abs(value) * 10**places < 10 ** (_FEWEST_DIGITS - 1) and places < _MOST_EXACT_DECIMALS:
        places += 1
    text = _to_places(value, places)
    return Numeral(text.replace("-", "−"), text, False)


def _to_places(value: Fraction | int, places: int) -> str:
    """Round to `places` decimals, and keep trailing zeros to show the precision."""
    return f"{Decimal(format_number(rounded(Fraction(value), places))):.{places}f}"


def with_rounding(value: Fraction | int, decimals: int) -> str:
    """Return TeX for the value, followed by ≈ and its rounding if the value is longer than `decimals`."""
    shown = numeral(value, decimals)
    if 10**decimals % value.denominator == 0:
        return shown.tex
    if shown.exact:
        return rf"{shown.tex} \approx {_to_places(value, decimals)}"
    return rf"\approx {_to_places(value, decimals)}"


def equals(value: Fraction | int, decimals: int, places: int | None = None) -> Related:
    if places is not None and 10**places % value.denominator:
        return Related(rf"\approx {_to_places(value, places)}")
    shown = numeral(value, decimals)
    return Related(("= " if shown.exact else r"\approx ") + shown.tex)
