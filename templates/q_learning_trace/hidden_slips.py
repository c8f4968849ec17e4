"""Follow-through for a slip in an update that a later one overwrites, so that the final table lacks it.

`unwritten_slips` finds the cells that a step feeds by a tiny nudge. A larger slip can change a state's best
action, and then reaches other cells too.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import count

from ...solvers.carry import Carry
from ...solvers.q_learning import Trace, Update

Learn = Callable[[Carry], Trace]

_NUDGE = Fraction(1, 10**6)
_GUESSES = 6


def slips_behind_the_table(learn: Learn, updates: Sequence[Update]) -> Iterator[Learn]:
    """For each overwritten update, ways to learn that read the size of a slip there from one table entry."""
    last = {update.transition[:2]: step for step, update in enumerate(updates)}
    for step, update in enumerate(updates):
        own = last[update.transition[:2]]
        looked_at = any(
            later.transition.next_state == update.transition.state for later in updates[step + 1 :]
        )
        if own == step or not looked_at:
            continue  # the slip has a cell of its own, or reaches only one
        nudged = _slipped(learn, step, _NUDGE).updates
        slopes = {entry: (nudged[entry].new - updates[entry].new) / _NUDGE for entry in last.values()}
        # Rounding blurs the slip least in the entry that it moves most, but a max can hide it there.
        for entry in sorted({max(slopes, key=slopes.__getitem__), own}):
            if slopes[entry]:
                yield partial(_with_slip_that_gives, learn, step, entry, updates[entry].new, slopes[entry])


def _with_slip_that_gives(
    learn: Learn, step: int, entry: int, right: Fraction, slope: Fraction, carry: Carry
) -> Trace:
    """The trace whose slip at `step` leads to the student's `entry`, by the secant method.

    The first guess is exact unless the slip changes which action is best.
    """
    written = carry(right)
    error, reached = (written - right) / slope, right
    trace, tried = _slipped(learn, step, error), Fraction(0)
    for _ in range(_GUESSES):
        if (now := trace.updates[entry].new) == written:
            break
        error, tried, reached = error + (written - now) * (error - tried) / (now - reached), error, now
        trace = _slipped(learn, step, error)
    return trace


def _slipped(learn: Learn, step: int, error: Fraction) -> Trace:
    steps = count()
    return learn(lambda value: value + error if next(steps) == step else value)
