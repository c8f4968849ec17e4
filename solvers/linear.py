"""Solving Bellman's equations exactly. Integer rows solve a large MDP several times faster than fractions."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import chain
from math import gcd, lcm
from typing import NamedTuple

from .arithmetic import ONE, dot, ratio

_Row = dict[str | None, int]  # Σ row[s]·V(s) + row[None] = 0


class Equation(NamedTuple):
    """V(s) = reward + discount · Σ successors[s'] · V(s')."""

    reward: Fraction
    successors: dict[str, Fraction]

    def value(self, v: Mapping[str, Fraction], discount: Fraction) -> Fraction:
        """Return the equation's right side, given the successors' values."""
        return dot(((p, v[s]) for s, p in self.successors.items()), times=discount, plus=self.reward)


def solve(equations: Mapping[str, Equation], discount: Fraction) -> dict[str, Fraction]:
    """Solve the equations together, by Gaussian elimination. A successor with no equation is worth 0.

    Either the discount is below 1, or every state must be able to reach such a successor. Then no pivot
    is zero, in whatever order the states are eliminated.
    """
    rows = {state: _integer_row(state, equations, discount) for state in equations}
    eliminated: list[tuple[str, _Row]] = []
    while rows:
        state = _next_pivot(rows)
        pivot = rows.pop(state)
        eliminated.append((state, pivot))
        for other, row in rows.items():
            if state in row:
                rows[other] = _without(state, row, pivot)
    known: dict[str | None, Fraction] = {None: ONE}
    for state, row in reversed(eliminated):
        own = row.pop(state)
        known[state] = dot([(weight, known[s]) for s, weight in row.items()], times=ratio(-1, own))
    return {state: known[state] for state in equations}


def _integer_row(state: str, equations: Mapping[str, Equation], discount: Fraction) -> _Row:
    reward, successors = equations[state]
    top, bottom = discount.as_integer_ratio()
    scale = lcm(reward.denominator, *[p.denominator for p in successors.values()])
    row: _Row = {
        s: top * p.numerator * (scale // p.denominator) for s, p in successors.items() if s in equations
    }
    row[state] = row.get(state, 0) - bottom * scale
    row[None] = bottom * reward.numerator * (scale // reward.denominator)
    return row


def _next_pivot(rows: Mapping[str, _Row]) -> str:
    """Return the state whose elimination adds the fewest terms. This saves a sixth on a large grid."""
    uses = Counter(chain.from_iterable(rows.values()))
    return min(rows, key=lambda s: (len(rows[s]) - 2) * (uses[s] - 1))  # Markowitz's rule


def _without(state: str, row: _Row, pivot: _Row) -> _Row:
    """Subtract a multiple of the pivot row from `row`, so that `state` drops out."""
    shared = gcd(row[state], pivot[state])
    keep, remove = pivot[state] // shared, row[state] // shared
    combined = {s: keep * weight for s, weight in row.items()}
    for s, weight in pivot.items():
        combined[s] = combined.get(s, 0) - remove * weight
    del combined[state]
    shared = gcd(*combined.values())
    return {s: weight // shared for s, weight in combined.items()}
