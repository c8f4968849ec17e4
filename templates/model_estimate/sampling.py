"""Drawing a log in which one state has been sampled often enough to estimate its model."""

from fractions import Fraction

from ...solvers.q_learning import Transition
from ..rng import Rng

_STATES = ("A", "B", "C")
_ACTIONS = ("left", "right")
_REWARDS = [Fraction(reward) for reward in range(-5, 10) if reward]


def draw_log(
    rng: Rng, state: str | None, tries: tuple[int, int], *, every_pair: bool
) -> tuple[Transition, ...]:
    """`state` tries its two actions that often; the one tried more reaches all three states, the other two.

    Three rows from the other states are mixed in or, with `every_pair`, one for each of their actions.
    """
    state = state if state in _STATES else rng.choice(_STATES)
    rows: list[Transition] = []
    for action, count, spread in zip(rng.shuffled(_ACTIONS), tries, (2, 3), strict=True):
        outcomes = list(zip(rng.sample(_REWARDS, spread), rng.sample(_STATES, spread), strict=True))
        outcomes += [rng.choice(outcomes) for _ in range(count - spread)]
        rows += [Transition(state, action, *outcome) for outcome in outcomes]
    others = [(other, action) for other in _STATES if other != state for action in _ACTIONS]
    for pair in others if every_pair else rng.sample(others, 3):
        rows.append(Transition(*pair, rng.choice(_REWARDS), rng.choice(_STATES)))
    return tuple(rng.shuffled(rows))
