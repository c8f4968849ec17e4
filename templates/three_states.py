"""Small MDPs that are built around a policy, so that evaluating it takes the same work every time."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from .mdps import Row, StatedPolicy
from .rng import Rng

STATES = ("A", "B", "C")
ACTIONS = ("work", "rest")

Shape = Literal["fork", "cycle", "leaky-cycle"]
# Where the policy leads from each of three roles; a pair is left to chance.
_SUCCESSORS = {
    "fork": ((1, 2), (1,), (2,)),
    "cycle": ((1,), (0,), (0,)),
    "leaky-cycle": ((1, 2), (0,), (2,)),
}
# Role 0 lies between the others, so that the diagram is a row.
_NEIGHBOURS = ((0, 1, 2), (0, 1), (0, 2))
_CHANCES = [Fraction(tenths, 10) for tenths in (2, 3, 4, 6, 7, 8)]
_REWARDS = [reward for reward in range(-5, 10) if reward]


def draw_mixed_policy(rng: Rng) -> StatedPolicy:
    """It uses both actions."""
    return dict(zip(STATES, rng.shuffled([*ACTIONS, rng.choice(ACTIONS)]), strict=True))


def draw_around(policy: StatedPolicy, shape: Shape, rng: Rng) -> Iterator[Row]:
    """The policy's actions follow `shape`. The other action surely leads somewhere else."""
    roles = rng.shuffled(STATES)
    rewards = map(Fraction, rng.sample(_REWARDS, len(STATES) * len(ACTIONS)))
    for state in STATES:
        taken = policy if isinstance(policy, str) else policy.get(state)
        planned = taken if taken in ACTIONS else ACTIONS[0]
        targets = sorted(roles[role] for role in _SUCCESSORS[shape][roles.index(state)])
        nearby = [roles[role] for role in _NEIGHBOURS[roles.index(state)]]
        for action in ACTIONS:
            reward = next(rewards)
            if action != planned:
                elsewhere = rng.choice([other for other in nearby if [other] != targets])
                yield Row(state, action, elsewhere, Fraction(1), reward)
            elif len(targets) == 1:
                yield Row(state, action, targets[0], Fraction(1), reward)
            else:
                chance = rng.choice(_CHANCES)
                yield Row(state, action, targets[0], chance, reward)
                yield Row(state, action, targets[1], 1 - chance, reward)
