"""The returns from the steps of a log's episodes, which the asks `return` and `trace` share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from ....solvers.arithmetic import ONE
from ....solvers.returns import returns_to_go
from ...worlds.log_rows import rewards_in
from ...worlds.log_samples import Samples
from ..mistakes import first_reward_discounted
from ..work import KnownMistake, Work
from .learning_mistakes import discount_dropped

discounted_to_the_start = KnownMistake(
    "discounted-to-the-start",
    "You discounted each return back to the start of the episode. Discount it to its own step.",
)
OF_RETURNS = (discount_dropped, first_reward_discounted, discounted_to_the_start)


class WorkedReturn(NamedTuple):
    step: int
    reward: Fraction
    following: Fraction | None
    """The return from the next step, or None in an episode's last step."""
    value: Fraction


@dataclass(frozen=True)
class Episodes:
    samples: Samples = field(hash=False)
    discount: Fraction = field(hash=False)

    @property
    def starts(self) -> list[int]:
        """The position in the log of each episode's first step."""
        return list(accumulate(map(len, self.samples.episodes[:-1]), initial=0))

    def returns(self, work: Work, episode: int) -> list[Fraction]:
        """Return the return from each step of one episode."""
        return work.once((self, episode), lambda: self._returns(work, episode))

    def _returns(self, work: Work, episode: int) -> list[Fraction]:
        discount = ONE if work.mistake is discount_dropped else self.discount
        returns = returns_to_go(rewards_in(self.samples.episodes[episode]), discount, work.carry)
        if work.mistake is first_reward_discounted:
            return [discount * value for value in returns]
        if work.mistake is discounted_to_the_start:
            return [discount**time * value for time, value in enumerate(returns)]
        return returns

    def working(self, work: Work, episodes: Iterable[int], shown: set[object]) -> list[WorkedReturn]:
        """Return the steps of these episodes, each last step first, unless they were `shown` before."""
        lines: list[WorkedReturn] = []
        for episode in episodes:
            if (self, episode) not in shown:
                shown.add((self, episode))
                rows, returns = self.samples.episodes[episode], self.returns(work, episode)
                steps = enumerate(
                    zip(rows, [*returns[1:], None], returns, strict=True), self.starts[episode] + 1
                )
                lines += [WorkedReturn(n, row.reward, later, value) for n, (row, later, value) in steps][::-1]
        return lines
