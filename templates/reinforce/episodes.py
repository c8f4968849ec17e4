"""Drawing a short episode, and splitting a log into episodes."""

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


def split_episodes(log: Sequence[Transition], terminal: Sequence[str]) -> list[list[Transition]]:
    episodes: list[list[Transition]] = [[]]
    for number, row in enumerate(log, 1):
        if row.state in terminal:
            raise InputError(f"log: row {number} acts in the terminal state {row.state!r}")
        if episodes[-1] and (reached := episodes[-1][-1].next_state) != row.state:
            raise InputError(
                f"log: row {number} starts in {row.state!r}, but the row before it reached {reached!r};"
                " if that ended an episode, list it under terminal"
            )
        episodes[-1].append(row)
        if row.next_state in terminal:
            episodes.append([])
    if episodes.pop():
        raise InputError(
            f"log: the last row must reach a state listed under terminal, not {log[-1].next_state!r}"
        )
    return episodes
