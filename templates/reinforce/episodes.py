"""Drawing a short episode, and checking that a log is made of whole ones."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from ...solvers.q_learning import Transition
from .. import InputError, Rng

STEPS = 3
_EARLY_REWARDS = (-4, -3, -2, -1, 1, 2, 3, 4)
# The last reward is discounted twice; a multiple of 5 keeps the decimals short.
_LAST_REWARDS = (-10, -5, 5, 10)


def draw_episode(rng: Rng, states: Sequence[str], actions: Sequence[str], end: str) -> tuple[Transition, ...]:
    """It visits two states, if there are two, so that one of them gets the sum of two steps."""
    pair = rng.sample(states, min(2, len(states)))
    visited = [*rng.shuffled([pair[0], pair[0], pair[-1]]), end]
    rewards = [*rng.sample(_EARLY_REWARDS, STEPS - 1), rng.choice(_LAST_REWARDS)]
    return tuple(
        Transition(state, rng.choice(actions), Fraction(reward), following)
        for (state, following), reward in zip(pairwise(visited), rewards, strict=True)
    )


def check_whole_episodes(log: Sequence[Transition], terminal: Sequence[str]) -> None:
    for number, row in enumerate(log, 1):
        if row.state in terminal:
            raise InputError(f"log: row {number} acts in the terminal state {row.state!r}")
    for number, (before, row) in enumerate(pairwise(log), 2):
        if before.next_state not in (row.state, *terminal):
            raise InputError(
                f"log: row {number} starts in {row.state!r}, but the row before it reached "
                f"{before.next_state!r}; if that ended an episode, list it under terminal"
            )
    if log[-1].next_state not in terminal:
        raise InputError(
            f"log: the last row must reach a state listed under terminal, not {log[-1].next_state!r}"
        )
