"""The methods of the ask `trace` that use all the episodes at once: Monte Carlo and batch TD(0)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, Self

from ....solvers.arithmetic import ONE, ZERO
from ....solvers.planning import Values
from ....solvers.prediction import MonteCarlo, Visit, average_returns, batch_td
from ...framework.errors import UnsuitableDraw
from ...framework.parts import Answer, Part
from ...worlds.log_checks import check_whole_episodes
from ...worlds.log_rows import rewards_in
from ..keys import Keys
from ..work import KnownMistake, ValueTable, Work
from .episodes import OF_RETURNS, Episodes, WorkedReturn
from .learning_mistakes import discount_dropped
from .reading import SampleAsk, known_states, read_entries, read_samples

Averaging = Literal["first-visit", "every-visit", "batch-td"]
CAPTIONS: dict[Averaging, str] = {
    "first-visit": r"First-visit Monte Carlo: \(V(s)\)",
    "every-visit": r"Every-visit Monte Carlo: \(V(s)\)",
    "batch-td": r"Batch TD(0): \(V(s)\)",
}

sum_not_divided = KnownMistake(
    "sum-not-divided",
    "You added up the returns. The estimate is their average, so divide by the visits that count.",
)
every_visit_for_first = KnownMistake(
    "every-visit-for-first",
    "You averaged over every visit. First-visit counts only a state's first visit in each episode.",
)
first_visit_for_every = KnownMistake(
    "first-visit-for-every",
    "You counted only first visits. Every-visit averages the returns from all of a state's visits.",
)
returns_for_batch = KnownMistake(
    "returns-for-batch",
    "You averaged the returns. Batch TD(0) settles where each V(s) is the average of r + γV(s′).",
)
_CONFUSIONS: dict[tuple[Averaging, KnownMistake | None], Averaging] = {
    ("first-visit", every_visit_for_first): "every-visit",
    ("every-visit", first_visit_for_every): "first-visit",
    ("batch-td", returns_for_batch): "every-visit",
}
"""The method that is asked for and a mistake → the method that the student uses."""


class AveragingWorking(NamedTuple):
    """Batch TD(0) has no `returns` and no `visits`."""

    returns: Sequence[WorkedReturn]
    visits: dict[str, list[Visit]]
    v: Values


@dataclass(frozen=True, eq=False)
class MonteCarloValues(SampleAsk):
    episodes: Episodes
    method: Averaging
    all_states: Sequence[str]
    """The states that are not terminal, visited or not. The boxes' labels are the ones asked about."""

    WORDING = "asks/samples/monte_carlo.md"
    NAMES_ITS_SYMBOL = True
    MISTAKES = (*OF_RETURNS, sum_not_divided, every_visit_for_first, first_visit_for_every, returns_for_batch)

    @classmethod
    def read(cls, keys: Keys, method: Averaging) -> Self:
        samples = read_samples(keys)
        check_whole_episodes(
            samples.log, samples.terminal, "Batch TD" if method == "batch-td" else "Monte Carlo"
        )
        states = known_states(keys, samples)
        visited = [state for state in states if any(row.state == state for row in samples.log)]
        asked = [state for state, _ in read_entries(keys, dict.fromkeys(states, ("",)), visited)]
        boxes = Part.vector(keys.name, CAPTIONS[method], asked)
        return cls(keys.name, boxes, Episodes(samples, keys.setting.needed_discount), method, states)

    def can_make(self, mistake: KnownMistake) -> bool:
        if mistake in OF_RETURNS:
            return self.episodes.discount != 1 and (mistake is discount_dropped or self.method != "batch-td")
        return (
            self.method != "batch-td" if mistake is sum_not_divided else (self.method, mistake) in _CONFUSIONS
        )

    def solve(self, work: Work) -> Answer:
        return list(self._values(work, self.boxes.labels).values())

    def table(self, work: Work) -> ValueTable:
        return self._values(work, self.all_states)

    def _values(self, work: Work, states: Sequence[str]) -> Values:
        v = work.once((self.episodes, self.method), lambda: self._estimate(work))
        for state in states:
            if state not in v:
                raise UnsuitableDraw(f"a state has no estimate: no step of the log starts in {state}")
        return {state: v[state] for state in states}

    def _estimate(self, work: Work) -> Values:
        method = _CONFUSIONS.get((self.method, work.mistake), self.method)
        if method == "batch-td":
            discount = ONE if work.mistake is discount_dropped else self.episodes.discount
            return batch_td(self.episodes.samples.episodes, discount, work.carry)
        run = self._averaged(work, method)
        if work.mistake is sum_not_divided:
            return {state: sum((visit.value for visit in row), ZERO) for state, row in run.visits.items()}
        return run.v

    def _averaged(self, work: Work, method: Averaging) -> MonteCarlo:
        episodes = self.episodes.samples.episodes
        returns = [self.episodes.returns(work, number) for number in range(len(episodes))]
        return average_returns(episodes, returns, work.carry, first_visit=method == "first-visit")

    def working(self, work: Work, shown: set[object]) -> AveragingWorking:
        if self.method == "batch-td":
            v = self._estimate(work)
            return AveragingWorking((), {}, {state: v[state] for state in self.all_states if state in v})
        run = self._averaged(work, self.method)
        return AveragingWorking(
            self.episodes.working(work, range(len(run.returns)), shown), run.visits, run.v
        )

    def reward_values(self) -> list[Fraction]:
        return rewards_in(self.episodes.samples.log)
