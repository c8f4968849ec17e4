"""Discounted sums of rewards: some first rewards, then optionally a cycle that repeats for ever."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .arithmetic import ONE, ZERO, dot
from .carry import Carry, exact
from .errors import SolverError
from .polynomials import evaluate, polynomial_text, sum_text


class Term(NamedTuple):
    power: int
    reward: Fraction
    value: Fraction


class Return(NamedTuple):
    terms: list[Term]
    cycle: Fraction
    """One pass through the cycle, discounted to its own start."""
    forever: Fraction
    """All passes through the cycle, discounted to the cycle's start."""
    tail: Fraction
    """All passes through the cycle, discounted to time 0."""
    value: Fraction


def discounted_return(
    rewards: Sequence[Fraction], discount: Fraction, repeat: Sequence[Fraction] = (), carry: Carry = exact
) -> Return:
    """Return Σ γ^t · r_t with its working. After `rewards`, the cycle `repeat` is paid for ever."""
    terms = [Term(t, reward, carry(carry(discount**t) * reward)) for t, reward in enumerate(rewards)]
    cycle = forever = tail = ZERO
    if repeat:
        if discount >= 1:
            raise SolverError("rewards that go on for ever need a discount below 1")
        cycle = carry(evaluate(repeat, discount))
        forever = carry(cycle / (1 - discount ** len(repeat)))
        tail = carry(carry(discount ** len(rewards)) * forever)
    return Return(terms, cycle, forever, tail, carry(sum((term.value for term in terms), tail)))


def returns_to_go(rewards: Sequence[Fraction], discount: Fraction, carry: Carry = exact) -> list[Fraction]:
    """Return G_t = r_t + γ · G_(t+1) for each t. Carries each G_t, last first."""
    returns = [ZERO]
    for reward in reversed(rewards):
        returns.append(carry(dot([(discount, returns[-1])], plus=reward)))
    return returns[:0:-1]


def return_formula(
    rewards: Sequence[Fraction], repeat: Sequence[Fraction] = (), symbol: str = "gamma"
) -> str:
    """Return the sum of `discounted_return` as a formula in the discount's symbol."""
    pieces = [polynomial_text(rewards, symbol)] if any(rewards) else []
    if any(repeat):
        one_pass = polynomial_text([*[ZERO] * len(rewards), *repeat], symbol)
        shrinking = polynomial_text([ONE, *[ZERO] * (len(repeat) - 1), -ONE], symbol)
        pieces.append(f"({one_pass})/({shrinking})")
    return sum_text(pieces)
