"""The entries of the practice quiz's dropdowns. Each has exactly one entry that Bellmark marks right."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import ceil
from typing import NamedTuple

from ...templates.framework.parts import Place
from ...templates.framework.rng import Rng
from ...templates.framework.rounding import rounded, unit
from ...templates.marking.variant import Variant
from ..exam.papers import Item

_NUMBERS = 6
_FROM_MISTAKES = 3
_MOST_ACTIONS_TO_COMBINE = 4


class Dropdown(NamedTuple):
    entries: Sequence[str]
    right: int


def dropdowns(item: Item) -> dict[Place, Dropdown]:
    """Return a dropdown for each cell that Canvas can mark. Each option of several ticks gets one."""
    variant = item.variant
    found: dict[Place, Dropdown] = {}
    for name, part in variant.parts.items():
        for at, key in enumerate(variant.key[name]):
            if isinstance(key, Fraction):
                found[name, at] = _numbers(variant, (name, at), key, Rng("dropdown", item.code, name, at))
            elif isinstance(key, frozenset) and (part.single or part.holds == "action"):
                sets = _option_sets(variant, name)
                entries = [" or ".join(o for o in part.options if o in chosen) for chosen in sets]
                found[name, at] = Dropdown(entries, sets.index(key))
            elif isinstance(key, frozenset):
                for row, option in enumerate(part.options):
                    found[name, row] = Dropdown(["yes", "no"], 0 if option in key else 1)
    return found


def has_ties(variant: Variant, name: str) -> bool:
    return variant.parts[name].holds == "action" and bool(_ties(variant, name))


def _ties(variant: Variant, name: str) -> list[frozenset[str]]:
    return [key for key in variant.key[name] if isinstance(key, frozenset) and len(key) > 1]


def _option_sets(variant: Variant, name: str) -> list[frozenset[str]]:
    """Return each option alone, and then the ties, since only one entry of a dropdown can be right.

    Other sets of the same sizes are listed too, so that the list does not say which actions tie.
    """
    options, ties = variant.parts[name].options, _ties(variant, name)
    sizes = {1, *map(len, ties)} if len(options) <= _MOST_ACTIONS_TO_COMBINE else {1}
    sets = [frozenset(chosen) for size in sorted(sizes) for chosen in combinations(options, size)]
    return list(dict.fromkeys([*sets, *ties]))


def _numbers(variant: Variant, place: Place, key: Fraction, rng: Rng) -> Dropdown:
    """List the key, what known mistakes give, and evenly spaced numbers around the key, in rising order."""
    (name, at), decimals = place, variant.decimals
    right = rounded(key, decimals)
    # Any number within the tolerance must be nearer to the key than to another entry.
    gap = 2 * variant.margin(key) + unit(decimals)
    mistaken = (answer[name][at] for _, answer in variant.mistake_answers())
    values = {rounded(value, decimals) for value in mistaken if isinstance(value, Fraction)}
    wrong = rng.shuffled(sorted(value for value in values if abs(value - right) > gap))[:_FROM_MISTAKES]
    step, below = _step(right or Fraction(1), gap, decimals), rng.integer(0, _NUMBERS - 1)
    wrong += [right + step * n for n in sorted(range(-below, _NUMBERS - below), key=abs) if n]
    listed = sorted(list(dict.fromkeys([right, *wrong]))[:_NUMBERS])
    texts = [f"{Decimal(f'{value / unit(decimals)}e-{decimals}'):f}" for value in listed]
    return Dropdown(texts, listed.index(right))


def _step(value: Fraction, gap: Fraction, decimals: int) -> Fraction:
    """Return a spacing for the numbers beside this one, which leaves them as round as it is."""
    grain = unit(decimals)
    while value % (10 * grain) == 0:
        grain *= 10
    return grain * ceil(max(abs(value) / 8, gap + unit(decimals)) / grain)
