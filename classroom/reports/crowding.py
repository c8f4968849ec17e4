"""How much of the space of a question's variants a class has used."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import comb
from typing import Any


def crowding(variants: Sequence[Mapping[str, object]]) -> float:
    """The chance that one more variant, drawn freely, is one of these: each is a lock's parameters.

    A variant is not dealt twice while others are left, so repeats cannot be counted. Pairs that differ in
    just one value can, and the odds that two variants agree in that value turn them into repeats.
    """
    values: dict[str, Counter[int]] = defaultdict(Counter)
    the_rest: dict[str, Counter[int]] = defaultdict(Counter)
    for params in variants:
        hashes = {path: hash(f"{path}={value}") for path, value in _leaves("", params)}
        whole = sum(hashes.values())
        for path, own in hashes.items():
            values[path][own] += 1
            the_rest[path][whole - own] += 1
    neighbours, odds_against = 0, 0.0
    for path, counts in values.items():
        if near := pairs(the_rest[path]):
            agreeing = pairs(counts)
            neighbours += near
            odds_against += (comb(counts.total(), 2) - agreeing) / max(agreeing, 1)
    return min(1.0, 2 * neighbours / odds_against / len(variants)) if odds_against else 0.0


def pairs(counts: Counter[Any]) -> int:
    """How many pairs of the things counted are equal."""
    return sum(comb(count, 2) for count in counts.values())


def _leaves(path: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}/{name}", inner)
    else:
        yield path, value
