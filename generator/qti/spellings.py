"""The texts that Canvas must accept in a blank, since it compares them as strings."""

from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from ...graders import Choices, Grader, Policy, format_number
from ...templates.framework.parts import Part
from ...templates.framework.rounding import ends_within, rounded, unit
from ...templates.marking.variant import Variant
from .canvas_items import MAX_VALUES_PER_BLANK, Blank

_MOST_EXACT_DECIMALS = 10
_LARGEST_DENOMINATOR = 10_000
_ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


def spellings(variant: Variant, blank: Blank) -> tuple[str, ...]:
    """Return a blank's right texts. Canvas shows the first as the answer, and ignores letter case."""
    part, key = variant.parts[blank.part], variant.key[blank.part][blank.cell]
    if isinstance(key, Fraction):
        return _number(key, variant.margin(key), variant.decimals)
    assert isinstance(key, frozenset)
    return _actions(key, part.options) if part.holds == "action" else _choices(key, part.options)


class Listed(NamedTuple):
    """What a blank accepts in a quiz that may have been built under another tolerance than today's."""

    surely: frozenset[str]
    """The texts that every tolerance accepts."""
    possibly: frozenset[str]
    """The texts within `widest_margin`, in lower case."""


def listed(variant: Variant, blank: Blank) -> Listed:
    key, decimals = variant.key[blank.part][blank.cell], variant.decimals
    if not isinstance(key, Fraction):
        texts = spellings(variant, blank)
        return Listed(frozenset(texts), frozenset(map(str.lower, texts)))
    widest = min(widest_margin(variant, key), MAX_VALUES_PER_BLANK * unit(decimals) / 2)
    narrowest = abs(rounded(key, decimals) - key)
    return Listed(frozenset(_number(key, narrowest, decimals)), frozenset(_number(key, widest, decimals)))


def widest_margin(variant: Variant, key: Fraction) -> Fraction:
    """Return today's margin, or the default margin if that is wider."""
    return max(variant.margin(key), unit(variant.decimals))


def separator(part: Part) -> str:
    """Name what to type between options: spaces if possible, since exports put commas between blanks."""
    return "commas" if any(" " in option for option in part.options) else "spaces"


def accepted_range(variant: Variant, key: Fraction) -> tuple[str, str]:
    """Return the least and the greatest right answer, as decimals."""
    scale, gap = 10**_MOST_EXACT_DECIMALS, variant.margin(key)
    low, high = Fraction(ceil((key - gap) * scale), scale), Fraction(floor((key + gap) * scale), scale)
    return format_number(low), format_number(high)


@lru_cache(maxsize=4096)
def _number(key: Fraction, gap: Fraction, decimals: int) -> tuple[str, ...]:
    scale = 10**decimals
    texts: list[str] = []
    if ends_within(key, _MOST_EXACT_DECIMALS):
        places = max(decimals, len(format_number(key).partition(".")[2]))
        texts += _decimal(int(key * 10**places), places)
    nearest = round(key * scale)
    values = range(ceil((key - gap) * scale), floor((key + gap) * scale) + 1)
    for units in sorted(values, key=lambda units: abs(units - nearest)):
        texts += _decimal(units, decimals)
    if nearest == 0 and key < 0:
        texts += ["-" + text for text in _decimal(0, decimals)]
    if 1 < key.denominator <= _LARGEST_DENOMINATOR:
        texts.append(str(key))
    return tuple(dict.fromkeys(texts))


def _decimal(units: int, places: int) -> list[str]:
    """Spell units / 10**places with each number of trailing zeros, and with and without a leading zero."""
    sign = "-" if units < 0 else ""
    whole, rest = divmod(abs(units), 10**places)
    digits = f"{rest:0{places}}"
    endings = [f".{digits[:n]}" if n else "" for n in range(len(digits.rstrip("0")), places + 1)]
    texts = [f"{sign}{whole}{ending}" for ending in endings]
    return texts if whole else texts + [sign + ending for ending in endings if ending]


@lru_cache(maxsize=1024)
def _actions(best: frozenset[str], options: tuple[str, ...]) -> tuple[str, ...]:
    names = [option for option in options if option in best]
    others = [text for name in names for text in (name[0], _ARROWS.get(name.lower(), name))]
    return _right(names + others, Policy([best], options))


@lru_cache(maxsize=1024)
def _choices(right: frozenset[str], options: tuple[str, ...]) -> tuple[str, ...]:
    grader = Choices(right, options)
    names = [option for option in options if option in right]
    lists = [between.join(names) for between in (" ", ", ", ",", "")]
    initials = [name[0] for name in names]
    return _right([grader.write([right]), *lists, *initials], grader)


def _right(texts: list[str], grader: Grader) -> tuple[str, ...]:
    distinct = {text.lower(): text for text in texts}.values()
    return tuple(text for text in distinct if grader.grade(text).status == "correct")
