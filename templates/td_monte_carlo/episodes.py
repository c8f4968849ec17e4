"""Drawing episodes, and finding where a log is not made of whole ones."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest

from ...solvers.q_learning import Transition
from ..rng import Rng
from ..traces.walks import Log, is_short_chain, screened

END = "end"
_STATES = ("A", "B")
_LONGEST_EPISODE = 4
# Tens leave room for the two decimal places that each look ahead adds.
_REWARDS = [Fraction(10 * tens) for tens in range(-4, 10) if tens]


def first_gap(log: Sequence[Transition], terminal: Collection[str]) -> str | None:
    """Where and why the log is not a run of whole episodes, if it is not."""
    for number, (row, following) in enumerate(zip_longest(log, log[1:]), 1):
        if row.next_state not in terminal and (following is None or following.state != row.next_state):
            return f"row {number}: {row.next_state!r} is not terminal, but no step from there follows"
    return None


def draw_log(rng: Rng, length: int, end: str, *, for_td: bool) -> Log:
    """Two or more episodes of about equal length, in which some state is visited twice."""
    count = max(2, -(-length // _LONGEST_EPISODE))
    lengths = [(length + extra) // count for extra in range(count)]

    def draw() -> list[tuple[str, str]]:
        paths = ([*(rng.choice(_STATES) for _ in range(steps)), end] for steps in rng.shuffled(lengths))
        return [move for path in paths for move in pairwise(path)]

    def looks_fair(moves: list[tuple[str, str]]) -> bool:
        visits = [state for state, _ in moves]
        return min(map(visits.count, _STATES)) > 1 and (not for_td or is_short_chain(moves, 0))

    return tuple(
        Transition(state, "go", rng.choice(_REWARDS), to) for state, to in screened(draw, looks_fair)
    )
