from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from ....solvers.transitions import Transition
from ... import Answers, Between, InputError, Part, Reward, Rng, Share, Table, drawn, one_of, option
from ...asks.ask import Ask
from ...asks.problem import AskProblem, shared_mistake
from ...asks.samples import counting, estimate
from ...asks.samples.learning_mistakes import discount_dropped
from ...asks.values import reward_left_out
from ...asks.work import GivenTable
from ...framework.rounding import ends_within
from ...worlds.log_checks import check_log
from ...worlds.log_rows import log_table, states_in
from ...worlds.log_samples import Samples
from .sampling import draw_log


class ModelEstimate(AskProblem):
    """Transition probabilities and rewards estimated from a log, then one backup."""

    title = "Learning a model"
    forms = {
        "two-steps": {"next_values": "one-step"},
        "reward-by-transition": {"reward_by": "transition"},
        "laplace": {"smoothing": True},
    }

    reward_by: Literal["pair", "transition"] = option(
        "pair", "pair: estimate R(s, a). transition: estimate R(s, a, s′)."
    )
    smoothing: bool = option(False, "Whether to add 1 to each count of a next state (Laplace smoothing).")
    next_values: Literal["given", "one-step"] = option(
        "given",
        "given: the next states' values are printed. one-step: they are their best estimated rewards.",
    )
    discount: Share = one_of(0.5, 0.6, 0.8, 0.9, doc="The discount factor.")
    terminal: tuple[str, ...] = option([], "The states of your own log that end an episode.")

    divided_by_state_visits = shared_mistake(counting.divided_by_state_visits)
    divided_by_all_rows = shared_mistake(counting.divided_by_all_rows)
    smoothing_forgotten = shared_mistake(counting.smoothing_forgotten)
    rewards_summed = shared_mistake(counting.rewards_summed)
    repeats_ignored = shared_mistake(counting.repeats_ignored)
    discount_dropped = shared_mistake(discount_dropped)
    reward_discounted = shared_mistake(estimate.reward_discounted)
    reward_left_out = shared_mistake(reward_left_out)
    best_next_state = shared_mistake(estimate.best_next_state)

    @drawn
    def log(self, rng: Rng) -> Annotated[tuple[Transition, ...], Between(1, 60)]:
        """The observed steps, as rows [state, action, reward, next state]."""
        # With or without smoothing, the denominators are 4, 5 or 10, so that T̂ needs no rounding.
        tries = (7, 7) if self.smoothing else (4, 5)
        return draw_log(rng, self.pinned.get("state"), tries, every_pair=self.next_values == "one-step")

    @drawn
    def state(self, _rng: Rng) -> str:
        """The state to estimate and plan for. The default is the state in which the most rows start."""
        return Counter(row.state for row in self.log).most_common(1)[0][0]

    @drawn
    def values(self, rng: Rng) -> dict[str, Reward]:
        """The given values of the next states: state → V."""
        if self.next_values != "given":
            return {}
        states = [state for state in self.next_states if state not in self.terminal]
        pool = [value for value in range(-9, 20 + len(states)) if value]
        return dict(zip(states, map(Fraction, rng.sample(pool, len(states))), strict=True))

    def check(self) -> None:
        check_log(self.log, self.terminal, self.values)
        starts = list(dict.fromkeys(row.state for row in self.log))
        if self.state not in starts:
            raise InputError(
                f"state: no row of the log starts in {self.state!r} (rows start in {', '.join(starts)})"
            )
        if self.smoothing and self.reward_by == "transition":
            raise InputError(
                'smoothing needs reward_by = "pair": a transition that was never seen has no reward'
            )
        if self.values and self.next_values != "given":
            raise InputError('values: given values are not used with next_values = "one-step"')
        if unknown := [state for state in self.values if state not in self.all_states]:
            raise InputError(f"values: the log has no state {unknown[0]!r}")
        known = self.values if self.next_values == "given" else starts
        if missing := [state for state in self.next_states if state not in (*known, *self.terminal)]:
            lack = "no entry in values" if self.next_values == "given" else "no row"
            raise InputError(f"the next state {missing[0]!r} has {lack}; add one, or list it under terminal")

    @cached_property
    def all_states(self) -> list[str]:
        return states_in(self.log)

    @cached_property
    def counts(self) -> counting.Counting:
        return counting.Counting(Samples(self.log, self.terminal), self.all_states, self.smoothing)

    @cached_property
    def next_states(self) -> list[str]:
        return self.counts.next_states(self.state)

    def list_asks(self) -> list[Ask]:
        counts, actions = self.counts, self.counts.tried_in(self.state)
        chances = counts.probabilities_of(self.state)
        paid = counts.rewards_of(self.state, by_transition=self.reward_by == "transition")
        caption = r"\(\hat{T}(s, a, s')\), with a row for each action and a column for each next state"
        probabilities = Part.matrix("probabilities", caption, actions, self.next_states, weight=4)
        if self.reward_by == "pair":
            rewards = Part.vector("rewards", r"\(\hat{R}(s, a)\) for each action", actions, weight=2)
        else:
            seen = [f"{entry.action} to {entry.next}" for entry in paid]
            rewards = Part.vector(
                "rewards", r"\(\hat{R}(s, a, s')\) for each transition seen", seen, weight=2
            )
        q = Part.vector("q", r"\(Q(s, a)\) for each action", actions, weight=4)
        values = GivenTable(self.values) if self.next_values == "given" else None
        pairs = [(self.state, action) for action in actions]
        return [
            estimate.Estimates("probabilities", probabilities, counts, chances),
            estimate.Estimates("rewards", rewards, counts, paid),
            estimate.PlanningStep("q", q, counts, [*chances, *paid], pairs, self.discount, values),
        ]

    def has_fraction_keys(self) -> bool:
        entries = self.counts.probabilities_of(self.state)
        return not all(ends_within(self.counts.estimate(self.right_work, entry), 2) for entry in entries)

    def lazy_guesses(self) -> dict[str, Answers]:
        even = [Fraction(1, len(self.next_states))] * len(self.next_states)
        return {"uniform": {"probabilities": [even] * len(self.counts.tried_in(self.state))}}

    @property
    def transitions(self) -> Table:
        return log_table(self.log, self.conventions)
