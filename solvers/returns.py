"""Discounted sums of rewards: some first rewards, then optionally a cycle that repeats for ever."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .carry import Carry, exact
from .errors import SolverError


class Term(NamedTuple):
    power: int
    reward: Fraction
    value: Fraction


class Return(NamedTuple):
    terms: list[Term]
    cycle: Fraction
    """One pass through the cycle, discounted to its own start."""
    forever: Fraction
    """All passes, discounted to the cycle's start."""
    tail: Fraction
    """All passes, discounted to time 0."""
    value: Fraction


def discounted_return(
    rewards: Sequence[Fraction], discount: Fraction, repeat: Sequence[Fraction] = (), carry: Carry = exact
) -> Return:
    terms = [Term(t, reward, carry(carry(discount**t) * reward)) for t, reward in enumerate(rewards)]
    cycle = forever = tail = Fraction(0)
    if repeat:
        if discount >= 1:
            raise SolverError("rewards that go on for ever need a discount below 1")
        cycle = carry(discounted_return(repeat, discount).value)
        forever = carry(cycle / (1 - discount ** len(repeat)))
        tail = carry(carry(discount ** len(rewards)) * forever)
    return Return(terms, cycle, forever, tail, carry(sum((term.value for term in terms), tail)))


def returns_to_go(rewards: Sequence[Fraction], discount: Fraction, carry: Carry = exact) -> list[Fraction]:
    """G_t for each t, worked backwards from the last reward."""
    returns = [Fraction(0)]
    for reward in reversed(rewards):
        returns.append(carry(reward + discount * returns[-1]))
    return returns[:0:-1]


def return_formula(
    rewards: Sequence[Fraction], repeat: Sequence[Fraction] = (), symbol: str = "gamma"
) -> str:
    """The same sum as `discounted_return`, as text in the discount's symbol."""
    pieces = [_polynomial(rewards, 0, symbol)] if any(rewards) else []
    if any(repeat):
        pieces.append(f"({_polynomial(repeat, len(rewards), symbol)})/(1 - {_power(symbol, len(repeat))})")
    return " + ".join(pieces) or "0"


def _polynomial(coefficients: Sequence[Fraction], first_power: int, symbol: str) -> str:
    terms = [
        f"{coefficient}*{_power(symbol, power)}" if power else f"{coefficient}"
        for power, coefficient in enumerate(coefficients, first_power)
        if coefficient
    ]
    return " + ".join(terms).replace("+ -", "- ")


def _power(symbol: str, power: int) -> str:
    return symbol if power == 1 else f"{symbol}^{power}"
