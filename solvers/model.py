"""The model that a log suggests, from raw counts. A pair that was never tried has no estimate."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from .carry import Carry, exact
from .linear import ZERO
from .mdp import MDP, Exact
from .q_learning import Transition


class Arrival(NamedTuple):
    """The times that a pair led to one next state: their rewards, T̂(s, a, s') and R̂(s, a, s')."""

    rewards: tuple[Fraction, ...]
    probability: Fraction
    reward: Fraction


class Estimate(NamedTuple):
    """The times that a pair was tried: their rewards, R̂(s, a), and where they led."""

    rewards: tuple[Fraction, ...]
    reward: Fraction
    arrivals: dict[str, Arrival]


Model = dict[tuple[str, str], Estimate]


def estimate_model(log: Iterable[Transition], carry: Carry = exact) -> Model:
    """Estimates by (state, action), in the order first seen.

    For each pair, carries T̂ and R̂ of each next state, then R̂(s, a).
    """
    tries: dict[tuple[str, str], list[tuple[str, Fraction]]] = {}
    for state, action, reward, next_state in log:
        tries.setdefault((state, action), []).append((next_state, reward))
    return {pair: _estimate(seen, carry) for pair, seen in tries.items()}


def estimated_mdp(model: Model, discount: Exact, terminal: Iterable[str] = ()) -> MDP:
    """The MDP whose legal actions are the ones tried. The model must be exact, so that T̂ sums to 1."""
    rows = (
        (state, action, next_state, arrival.probability, arrival.reward)
        for (state, action), estimate in model.items()
        for next_state, arrival in estimate.arrivals.items()
    )
    return MDP.of(rows, discount, terminal)


def mean(values: tuple[Fraction, ...]) -> Fraction:
    return sum(values, ZERO) / len(values)


def _estimate(seen: list[tuple[str, Fraction]], carry: Carry) -> Estimate:
    arrivals = {}
    for next_state in dict.fromkeys(s for s, _ in seen):
        rewards = tuple(reward for s, reward in seen if s == next_state)
        arrivals[next_state] = Arrival(
            rewards, carry(Fraction(len(rewards), len(seen))), carry(mean(rewards))
        )
    rewards = tuple(reward for _, reward in seen)
    return Estimate(rewards, carry(mean(rewards)), arrivals)
