from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal

from ...solvers.carry import exact
from ...solvers.epsilon_greedy import greedy_actions
from ...solvers.q_learning import ZERO, StepSize, Trace, Transition, decaying, learn_q
from .. import (
    Answers,
    Between,
    Carry,
    InputError,
    Part,
    Problem,
    Reward,
    Rng,
    Share,
    Solution,
    Table,
    drawn,
    mistake,
    one_of,
    option,
)
from ..logs import log_table, q_table, step_labels
from .walks import STATES, draw_log, draw_log_for_full_steps

DECAYING = "1/(1+n)"
_USUAL_ACTIONS = (("left", "right"), ("stay", "move"), ("up", "down", "left", "right"))


class QLearningTrace(Problem):
    """Q-learning updates along a log of transitions."""

    title = "Q-learning"
    forms = {
        "overwrite": {"alpha": 1},
        "decaying": {"alpha": DECAYING},
        "given-table": {"start": "given"},
        "terminal": {"episodic": True},
        "final-table": {"ask": "table"},
        "everything": {"ask": "updates-and-table"},
    }

    ask: Literal["updates", "table", "updates-and-table"] = option(
        "updates", "Each updated entry, the final table with its greedy policy, or both."
    )
    length: Annotated[int, Between(2, 12)] = option(6, "The number of rows in a drawn log.")
    start: Literal["zero", "given"] = option("zero", "Whether Q starts at 0 or from a drawn table.")
    episodic: bool = option(False, "Whether a drawn log has a step that ends an episode.")
    discount: Share = one_of(0.5, 0.6, 0.8, 0.9, doc="The discount factor.")
    alpha: Share | Literal["1/(1+n)"] = one_of(
        0.2, 0.3, 0.4, 0.6, 0.7, 0.8, doc='The step size: a number up to 1, or "1/(1+n)".'
    )

    @drawn
    def actions(self, _rng: Rng) -> Annotated[tuple[str, ...], Between(1, 8)]:
        """The actions, all allowed in every state."""
        named = [row.action for row in self.pinned.get("log", ())]
        named += [action for row in self.pinned.get("initial", {}).values() for action in row]
        return next(
            (usual for usual in _USUAL_ACTIONS if set(named) <= set(usual)), tuple(dict.fromkeys(named))
        )

    @drawn
    def terminal(self, _rng: Rng) -> tuple[str, ...]:
        """The states that end an episode."""
        return ("end",) if self.episodic else ()

    @drawn
    def log(self, rng: Rng) -> Annotated[tuple[Transition, ...], Between(1, 40)]:
        """Rows [state, action, reward, next state]."""
        from_zero = self.start == "zero" and not self.pinned.get("initial")
        draw = draw_log_for_full_steps if from_zero and self._first_step_is_full else draw_log
        return draw(rng, self.length, self.actions, self.terminal)

    @drawn
    def initial(self, rng: Rng) -> dict[str, dict[str, Reward]]:
        """The starting table: state → action → value. Entries left out are 0."""
        if self.start == "zero":
            return {}
        states = _states_in(self.log, self.terminal) if "log" in self.pinned else STATES
        return {s: {a: Fraction(5 * rng.choice((-2, -1, 1, 2, 3))) for a in self.actions} for s in states}

    def check(self) -> None:
        if len(set(self.actions)) < len(self.actions):
            raise InputError("actions: one is listed twice")
        named = {row.action for row in self.log} | {action for row in self.initial.values() for action in row}
        if strange := sorted(named - set(self.actions)):
            raise InputError(
                f"the action {strange[0]!r} is not among the actions ({', '.join(self.actions)})"
            )
        if ended := [
            state for state in (*(row.state for row in self.log), *self.initial) if state in self.terminal
        ]:
            raise InputError(
                f"the state {ended[0]!r} is terminal, so it can have no action or starting value"
            )

    @cached_property
    def states(self) -> list[str]:
        return _states_in(self.log, self.terminal, *self.initial)

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        if self.ask != "table":
            parts.append(
                Part.vector("updates", "The updated entry after each step", step_labels(len(self.log)))
            )
        if self.ask != "updates":
            parts.append(Part.matrix("table", r"The final table \(Q(s, a)\)", self.states, self.actions))
            parts.append(Part.policy("policy", "The greedy action in each state", self.states, self.actions))
        return parts

    @property
    def step_size(self) -> StepSize:
        if isinstance(self.alpha, Fraction):
            return self.alpha
        return decaying(counts_current_visit=self.conventions.step_count == "including")

    @property
    def _first_step_is_full(self) -> bool:
        size = self.step_size
        return (size(0) if callable(size) else size) == 1

    def _learn(self, carry: Carry = exact, **changes: Any) -> Trace:
        """The trace, with any of the solver's inputs changed as a mistake would change them."""
        inputs = {"log": self.log, "discount": self.discount, "step_size": self.step_size} | changes
        return learn_q(
            actions=self.actions, initial=self.initial, terminal=self.terminal, carry=carry, **inputs
        )

    def _answers(self, trace: Trace) -> Answers:
        answers: dict[str, Any] = {"updates": [update.new for update in trace.updates]}
        if self.ask != "updates":
            answers["table"] = [[trace.q[s][a] for a in self.actions] for s in self.states]
            answers["policy"] = [greedy_actions(trace.q[s]) for s in self.states]
        return answers

    def solve(self, carry: Carry) -> Solution:
        trace = self._learn(carry)
        return Solution(self._answers(trace), trace)

    def is_trace(self) -> bool:
        return True

    def has_fraction_keys(self) -> bool:
        return self.alpha == DECAYING

    def reward_values(self) -> list[Fraction]:
        return [row.reward for row in self.log]

    @property
    def transitions(self) -> Table:
        return log_table(self.log, self.conventions)

    def table_of(self, q: Mapping[str, Mapping[str, Fraction]]) -> Table:
        return q_table(q, self.states, self.actions)

    @mistake("You replaced each entry by its target. Q-learning moves it only the share α of the way there.")
    def overwriting(self) -> Answers | None:
        return None if self.alpha == 1 else self._answers(self._learn(step_size=Fraction(1)))

    @mistake("You swapped α and 1 − α. The target gets the weight α, and the old value 1 − α.")
    def swapped_alpha(self) -> Answers:
        size = self.step_size
        return self._answers(self._learn(step_size=(lambda n: 1 - size(n)) if callable(size) else 1 - size))

    @mistake("You left out the discount. The target is r plus γ times the best value of the next state.")
    def discount_dropped(self) -> Answers | None:
        return None if self.discount == 1 else self._answers(self._learn(discount=Fraction(1)))

    @mistake("You took the max in the state that the agent left. It is taken in the next state, s′.")
    def max_at_current_state(self) -> Answers:
        log = [
            row if row.next_state in self.terminal else row._replace(next_state=row.state) for row in self.log
        ]
        return self._answers(self._learn(log=log))

    @mistake("You read the next state's values from the starting table. Use the table as updated so far.")
    def stale_table(self) -> Answers:
        def at_start(position: int, _values: Mapping[str, Fraction]) -> Fraction:
            row = self.initial.get(self.log[position].next_state, {})
            return max(row.get(action, ZERO) for action in self.actions)

        return self._answers(self._learn(future_of=at_start))

    @mistake("You took the max over the actions tried so far. An untried one counts too, as 0.")
    def tried_actions_only(self) -> Answers | None:
        def best_tried(position: int, values: Mapping[str, Fraction]) -> Fraction:
            state = self.log[position].next_state
            return max(
                (values[row.action] for row in self.log[:position] if row.state == state), default=ZERO
            )

        # It needs a row that looks ahead to 0, which with full steps would only copy its reward.
        if self.initial or self._first_step_is_full:
            return None
        return self._answers(self._learn(future_of=best_tried))

    @mistake("This is the SARSA target, which uses the action taken next. Q-learning takes the max.")
    def sarsa_target(self) -> Answers | None:
        taken = {i: b.action for i, (a, b) in enumerate(pairwise(self.log)) if a.next_state == b.state}

        def logged(position: int, values: Mapping[str, Fraction]) -> Fraction:
            return values[taken[position]] if position in taken else max(values.values())

        return self._answers(self._learn(future_of=logged)) if taken else None

    @mistake("You dropped the minus sign of a negative reward.")
    def sign_slip(self) -> Answers | None:
        log = [row._replace(reward=abs(row.reward)) for row in self.log]
        return self._answers(self._learn(log=log)) if min(self.reward_values()) < 0 else None

    @mistake("These are the entries before each update. The question asks for them after it.")
    def wrong_entry(self) -> Answers | None:
        return (
            None
            if self.ask == "table"
            else {"updates": [update.old for update in self.solution.steps.updates]}
        )

    @mistake("Your n is off by one. Check whether the question counts the present update in n.")
    def count_off_by_one(self) -> Answers | None:
        if self.alpha != DECAYING:
            return None
        other_count = decaying(counts_current_visit=self.conventions.step_count != "including")
        return self._answers(self._learn(step_size=other_count))

    @mistake("You looked past the end of an episode. When the next state is terminal, the target is r alone.")
    def past_terminal(self) -> Answers | None:
        log = [
            a._replace(next_state=b.state) if a.next_state in self.terminal else a
            for a, b in pairwise(self.log)
        ]
        return None if tuple(log) == self.log[:-1] else self._answers(self._learn(log=[*log, self.log[-1]]))


def _states_in(log: Sequence[Transition], terminal: Sequence[str], *others: str) -> list[str]:
    named = {*others, *(row.state for row in log), *(row.next_state for row in log)} - set(terminal)
    return sorted(named, key=lambda state: (len(state), state))
