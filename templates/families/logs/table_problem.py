"""The base of q-learning-trace and sarsa-trace, which ask for the updates along a log or the final table."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from ....solvers.epsilon_greedy import greedy_actions
from ....solvers.q_learning import alpha_after
from ....solvers.transitions import Transition
from ... import Part, Rng, option
from ...asks.ask import Ask
from ...asks.policy import GreedyActions
from ...asks.problem import shared_mistake
from ...asks.samples import learning_mistakes, trace
from ...asks.work import Work
from ...framework.parts import Answer
from ...worlds.log_rows import states_in
from ...worlds.names import check_actions
from .log_problem import LogProblem
from .numbering import draw_sketch
from .sketches import Rule, SearchSettings

Log = tuple[Transition, ...]

STATES = ("A", "B", "C")


class DrawnLog(NamedTuple):
    """A drawn log, the action taken after its last row, and the starting table."""

    log: Log
    last_action: str
    initial: dict[str, dict[str, Fraction]]


@dataclass(frozen=True, eq=False)
class _GreedyInOwnTable(GreedyActions):
    """The whole table has boxes, so a tie in it is the student's own work, and any tied action follows."""

    def part(self) -> Part:
        return Part.policy(
            self.name, "The greedy action in each state", self.states, self.actions[self.states[0]]
        )

    def solve(self, work: Work) -> Answer:
        return list(map(greedy_actions, self.q(work).values()))


class TableProblem(LogProblem):
    ask: Literal["updates", "table", "updates-and-table"] = option(
        "updates",
        "updates: ask for each updated entry. table: for the final table and its greedy policy. "
        "updates-and-table: for all of these.",
    )

    stale_table = shared_mistake(learning_mistakes.stale_table)
    sign_slip = shared_mistake(learning_mistakes.sign_slip)
    wrong_entry = shared_mistake(trace.wrong_entry)
    past_terminal = shared_mistake(learning_mistakes.past_terminal)

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The learning rules that are traced along the log."""
        return ("q-learning",)

    def draw_log(self, rng: Rng) -> Log:
        return self.drawn_log.log

    def draw_initial(self, rng: Rng) -> dict[str, dict[str, Fraction]]:
        if "log" not in self.pinned:
            return self.drawn_log.initial
        return {
            s: {a: Fraction(5 * rng.choice((-2, -1, 1, 2, 3))) for a in self.actions}
            for s in states_in(self.log, self.terminal)
        }

    @cached_property
    def drawn_log(self) -> DrawnLog:
        """The log and starting table, drawn together to suit each other. Only draws may read them."""
        check_actions(self.actions)
        settings = self._search_settings()
        sketch = draw_sketch(self.rng, settings)
        states, actions = STATES[: settings.states], [self.actions] * settings.states
        if settings.can_rename:
            states, shared = self.rng.shuffled(states), self.rng.shuffled(self.actions)
            actions = [shared if settings.compares_actions else self.rng.shuffled(shared) for _ in states]
        log = tuple(
            Transition(states[s], actions[s][a], Fraction(r), self.terminal[0] if ends else states[following])
            for (s, a), r, (following, _), ends in sketch.rows
        )
        initial = {
            state: {action: Fraction(values[names.index(action)]) for action in self.actions}
            for state, names, values in sorted(zip(states, actions, sketch.start, strict=True))
        }
        last_state, last_action = sketch.rows[-1].following
        return DrawnLog(log, actions[last_state][last_action], initial)

    def _search_settings(self) -> SearchSettings:
        is_drawn = self.start == "given" and "initial" not in self.pinned
        own = self.pinned.get("initial", {})
        # Two states replace three where a short log would leave entries of the final table untouched, and
        # where α = 1 on a table of zeros would make too many updates mere copies of the reward.
        too_few_rows = self.ask != "updates" and 2 * self.length < 3 * len(STATES) * len(self.actions)
        copies = self.first_step_is_full and not is_drawn
        states = STATES[:2] if (too_few_rows or copies) and not own else STATES
        start = tuple(tuple(float(own.get(s, {}).get(a, 0)) for a in self.actions) for s in states)
        absent = ["tried-actions-only"] if own or self.first_step_is_full else []
        return SearchSettings(
            self.length,
            len(states),
            len(self.actions),
            bool(self.terminal),
            self.rules,
            frozenset(self.mistakes).difference(absent),
            self.ask,
            None if is_drawn else start,
            float(self.discount),
            tuple(float(alpha_after(self.step_size, n)) for n in range(self.length)),
        )

    def list_asks(self) -> list[Ask]:
        learning, whose = self.learning_by(self.rules[0]), "SARSA’s" if len(self.rules) > 1 else "The"
        updates = trace.Updates.of("updates", learning, caption=f"{whose} updated entry after each step")
        if self.ask == "updates":
            return [updates]
        boxes = Part.matrix("table", rf"{whose} final table \(Q(s, a)\)", self.states, self.actions)
        table = trace.FinalTable("table", boxes, learning, list(product(self.states, self.actions)))
        policy = _GreedyInOwnTable("policy", table, learning.actions)
        return [table, policy] if self.ask == "table" else [updates, table, policy]
