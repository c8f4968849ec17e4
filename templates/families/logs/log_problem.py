"""The base of templates that learn a table of Q along a log, which is drawn or the instructor's own."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from ....solvers.q_table import QTable
from ....solvers.transitions import Transition
from ... import Between, InputError, Reward, Rng, Table, drawn, option
from ...asks.samples.learning import Learning, Rule
from ...worlds.log_checks import check_log
from ...worlds.log_rows import log_table, q_table, rewards_in, states_in
from ...worlds.log_samples import Log, Samples
from ...worlds.names import check_actions
from .update_problem import UpdateProblem

_USUAL_ACTIONS = (("left", "right"), ("stay", "move"), ("up", "down", "left", "right"))


class LogProblem(UpdateProblem):
    length: Annotated[int, Between(2, 12)] = option(6, "The number of rows in a drawn log.")
    start: Literal["zero", "given"] = option("zero", "zero: Q starts at 0. given: from a drawn table.")
    episodic: bool = option(False, "Whether a drawn log has a step that ends an episode.")

    @drawn
    def actions(self, _rng: Rng) -> Annotated[tuple[str, ...], Between(1, 8)]:
        """The names of the actions. Every state has all of them."""
        named = self.actions_named(self.pinned.get("log", ()), self.pinned.get("initial", {}))
        return self.actions_for(named)

    @drawn
    def terminal(self, _rng: Rng) -> tuple[str, ...]:
        """The states that end an episode."""
        return ("end",) if self.episodic else ()

    @drawn
    def log(self, rng: Rng) -> Annotated[tuple[Transition, ...], Between(1, 40)]:
        """The steps that the agent takes, as rows [state, action, reward, next state]."""
        return self.draw_log(rng)

    @drawn
    def initial(self, rng: Rng) -> dict[str, dict[str, Reward]]:
        """The starting table: state → action → value. Entries left out are 0."""
        return {} if self.start == "zero" else self.draw_initial(rng)

    def actions_named(self, log: Log, initial: QTable) -> list[str]:
        return [*(row.action for row in log), *(action for row in initial.values() for action in row)]

    def actions_for(self, named: Sequence[str]) -> tuple[str, ...]:
        """Return a usual set of actions that includes all of `named`, or else just the actions named."""
        return next(
            (usual for usual in _USUAL_ACTIONS if set(named) <= set(usual)), tuple(dict.fromkeys(named))
        )

    def draw_log(self, rng: Rng) -> tuple[Transition, ...]:
        raise NotImplementedError

    def draw_initial(self, rng: Rng) -> dict[str, dict[str, Fraction]]:
        raise NotImplementedError

    def check(self) -> None:
        check_log(self.log, self.terminal, self.initial)
        check_actions(self.actions)
        if extra := sorted(set(self.actions_named(self.log, self.initial)) - set(self.actions)):
            raise InputError(f"the action {extra[0]!r} is not among the actions ({', '.join(self.actions)})")

    @cached_property
    def states(self) -> list[str]:
        return states_in(self.log, self.terminal, *self.initial)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.log, self.terminal)

    def learning_by(self, rule: Rule) -> Learning:
        return self.learning_of(rule, self.samples, dict.fromkeys(self.states, self.actions), self.initial)

    def reward_values(self) -> list[Fraction]:
        return rewards_in(self.log)

    @property
    def transitions(self) -> Table:
        return log_table(self.log, self.conventions)

    def table_of(self, q: QTable) -> Table:
        return q_table(q, self.states, self.actions)
