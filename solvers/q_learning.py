"""Tabular Q-learning and SARSA along a log of transitions."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from .arithmetic import ZERO, dot
from .carry import Carry, exact
from .q_table import QTable
from .transitions import Transition


class Update(NamedTuple):
    transition: Transition
    alpha: Fraction
    old: Fraction
    next_values: Mapping[str, Fraction]
    """The next state's row as it stood before this update; empty if that state is terminal."""
    future: Fraction
    target: Fraction
    new: Fraction


class Trace(NamedTuple):
    updates: list[Update]
    q: QTable


StepSize = Fraction | Callable[[int], Fraction]
"""α: a constant, or a function of how often the state and action were updated before."""

Future = Callable[[int, Mapping[str, Fraction]], Fraction]
"""A rule that values the next state, given the position in the log and the next state's row of Q."""


def best_next(_position: int, next_values: Mapping[str, Fraction]) -> Fraction:
    """Value the next state as Q-learning does: max Q(s', ·)."""
    return max(next_values.values())


def logged_next(next_actions: Sequence[str]) -> Future:
    """Return SARSA's rule: Q(s', a'), where a' is the action that was taken after each transition."""
    return lambda position, next_values: next_values[next_actions[position]]


def decaying(*, counts_current_visit: bool = False) -> StepSize:
    """Return the step size α = 1/(1+n). Courses differ on whether n includes the current visit."""
    return lambda earlier: Fraction(1, 1 + earlier + counts_current_visit)


def alpha_after(step_size: StepSize, earlier_updates: int) -> Fraction:
    return step_size(earlier_updates) if callable(step_size) else step_size


def learn_q(
    log: Sequence[Transition],
    start: QTable,
    discount: Fraction,
    step_size: StepSize,
    *,
    future_of: Future = best_next,
    frozen_targets: bool = False,
    earlier: Sequence[Transition] = (),
    carry: Carry = exact,
) -> Trace:
    """Apply Q(s, a) ← Q(s, a) + α (r + γ · future − Q(s, a)) for each transition. Carries each new Q(s, a).

    `frozen_targets` values every next state from the `start` table, which is a known mistake.
    `earlier` has the steps of earlier passes, which a decaying step size counts.
    """
    q, visits = dict(start), Counter((row.state, row.action) for row in earlier)
    updates: list[Update] = []
    for position, transition in enumerate(log):
        state, action, reward, next_state = transition
        alpha = alpha_after(step_size, visits[state, action])
        next_values = (start if frozen_targets else q)[next_state]
        future = future_of(position, next_values) if next_values else ZERO
        target = dot([(discount, future)], plus=reward)
        old = q[state][action]
        new = carry(dot([(1, target), (-1, old)], times=alpha, plus=old))
        q[state] = {**q[state], action: new}  # a new row, since earlier updates hold the old row
        visits[state, action] += 1
        updates.append(Update(transition, alpha, old, next_values, future, target, new))
    return Trace(updates, q)
