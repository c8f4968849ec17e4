"""Drawing logs that are worth tracing by hand.

Few walks are fair, and screening them by their shape costs far less than solving them. The generator
still vets the one that is returned.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import TypeVar

from ...solvers.q_learning import Transition
from ..rng import Rng

T = TypeVar("T")
Log = tuple[Transition, ...]

STATES = ("A", "B", "C")
_REWARDS = [Fraction(reward) for reward in (*range(1, 10), *range(1, 10), *range(-9, 0))]
_SCREENING_TRIES = 500


def draw_log(rng: Rng, length: int, actions: Sequence[str], terminal: Sequence[str]) -> Log:
    """A connected walk. With a terminal state, one episode ends midway and another starts."""
    return screened(lambda: walk(rng, length, STATES, actions, terminal), _is_worth_tracing)


def draw_log_for_full_steps(rng: Rng, length: int, actions: Sequence[str], terminal: Sequence[str]) -> Log:
    """For α = 1 from a table of zeros, where a row that looks ahead to 0 merely copies its reward."""
    return screened(lambda: walk(rng, length, STATES[:2], actions, terminal), _always_looks_at_a_gain)


def screened(draw: Callable[[], T], looks_fair: Callable[[T], bool]) -> T:
    for _ in range(_SCREENING_TRIES):
        if looks_fair(log := draw()):
            return log
    return draw()


def walk(
    rng: Rng, length: int, states: Sequence[str], actions: Sequence[str], terminal: Sequence[str]
) -> Log:
    ending = rng.integer(1, max(1, length - 3)) if terminal else None
    rewards: dict[tuple[str, str], Fraction] = {}
    log: list[Transition] = []
    state, rows_from = rng.choice(states), _every_row(tuple(states), tuple(actions))
    for position in range(length):
        _, action, drawn, following = row = rng.choice(rows_from[state])
        reward = rewards.setdefault((state, action), drawn)
        if reward is not drawn or position == ending:
            row = Transition(state, action, reward, terminal[0] if position == ending else following)
        log.append(row)
        state = following
    return tuple(log)


@cache
def _every_row(states: tuple[str, ...], actions: tuple[str, ...]) -> dict[str, list[Transition]]:
    return {s: [Transition(s, *rest) for rest in product(actions, _REWARDS, states)] for s in states}


def is_short_chain(updates: Iterable[tuple[Hashable, Hashable]], first_decimals: int) -> bool:
    """Whether half the updates build on an earlier one, one by looking ahead, and all end within 3 decimals.

    Each is the entry written and the entry looked ahead to. One that builds on none has `first_decimals`;
    mixing with an old value adds one place, and looking ahead two.
    """
    decimals: dict[Hashable, int] = {}
    balance, looks_at_an_update = 0, False
    for written, read in updates:
        balance += 1 if written in decimals or read in decimals else -1
        looks_at_an_update |= read in decimals
        places = max(first_decimals, decimals.get(written, -1) + 1, decimals.get(read, -2) + 2)
        if places > 3:
            return False
        decimals[written] = places
    return looks_at_an_update and balance >= 0


def _is_worth_tracing(log: Log) -> bool:
    return _builds_up(log) and _passes_over_a_better_action(log)


def _passes_over_a_better_action(log: Log) -> bool:
    """Whether SARSA's target differs somewhere, going by the signs of the rewards seen so far."""
    signs: dict[str, dict[str, int]] = {}
    for row, following in pairwise(log):
        ahead = signs.get(row.next_state, {})
        if ahead and ahead.get(following.action, 0) < max(0, *ahead.values()):
            return True
        signs.setdefault(row.state, {})[row.action] = 1 if row.reward.numerator > 0 else -1
    return False


def _builds_up(log: Log) -> bool:
    """Whether it repeats an entry, looks ahead to a gain and to a loss, and keeps its decimals short."""
    decimals: dict[tuple[str, str], int] = {}
    gains: dict[str, int] = {}
    tried: set[str] = set()
    repeats = looks_at_gain = looks_at_loss = False
    dependent_rows = 0
    for position, (state, action, reward, following) in enumerate(log, 1):
        earlier, ahead = decimals.get((state, action), 0), gains.get(following, 0)
        # Multiplying by 1 − α adds one decimal place, and by αγ two.
        places = decimals[state, action] = max(earlier + 1, ahead + 2 if ahead else 0)
        # Looking past the end of an episode shows only if the next one starts somewhere of value.
        restarts_at_zero = (
            following not in STATES and position < len(log) and log[position].state not in gains
        )
        if places > 3 or restarts_at_zero:
            return False
        repeats |= earlier > 0
        looks_at_gain |= ahead > 0
        looks_at_loss |= not ahead and following in tried
        dependent_rows += earlier + ahead > 0
        tried.add(state)
        if reward.numerator > 0:
            gains[state] = max(gains.get(state, 0), places)
    varied = repeats and looks_at_gain and looks_at_loss and len(tried) == len(STATES)
    return varied and 2 * dependent_rows >= len(log)


def _always_looks_at_a_gain(log: Log) -> bool:
    gains = {log[0].state} if log[0].reward.numerator > 0 else set[str]()
    for row in log[1:]:
        if row.next_state in STATES and row.next_state not in gains:
            return False
        if row.reward.numerator > 0:
            gains.add(row.state)
    return len({row.state for row in log}) > 1
