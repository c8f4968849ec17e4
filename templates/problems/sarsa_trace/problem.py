from typing import Annotated, Literal

from ....solvers.q_table import QTable
from ... import Between, Rng, Table, drawn, option
from ...asks.ask import Ask
from ...asks.problem import shared_mistake
from ...asks.samples import learning_mistakes
from ...asks.samples.learning import DECAYING
from ...asks.samples.trace import Updates
from ...families.logs.sketches import Rule
from ...families.logs.table_problem import TableProblem
from ...worlds.log_samples import Log, SarsaRow


class SarsaTrace(TableProblem):
    """SARSA updates along a log of transitions, alone or beside Q-learning."""

    title = "SARSA"
    forms = {
        "beside-q-learning": {"compare": True},
        "decaying": {"alpha": DECAYING},
        "given-table": {"start": "given"},
        "terminal": {"episodic": True},
        "everything": {"ask": "updates-and-table"},
    }

    compare: bool = option(False, "Whether to ask for Q-learning's updates on the same log too.")

    max_target = shared_mistake(learning_mistakes.max_target)
    same_action = shared_mistake(learning_mistakes.same_action)
    averaged_target = shared_mistake(learning_mistakes.averaged_target)
    sarsa_target = shared_mistake(learning_mistakes.sarsa_target)

    @drawn
    def start(self, _rng: Rng) -> Literal["zero", "given"]:
        """zero: Q starts at 0. given: from a drawn table, the default if a drawn log starts at α = 1."""
        # On a table of zeros, updates with α = 1 would do little but copy the rewards.
        return "given" if self.first_step_is_full and "log" not in self.pinned else "zero"

    @drawn
    def log(self, _rng: Rng) -> Annotated[Log, Between(1, 40)]:  # pyright: ignore[reportIncompatibleVariableOverride]
        """The steps, as rows [state, action, reward, next state, next action]. The next action may be left
        out if the following row shows it, or if the next state is terminal."""
        *rows, last = self.drawn_log.log
        return (*rows, SarsaRow(*last, self.drawn_log.last_action))

    @property
    def rules(self) -> tuple[Rule, ...]:
        return ("sarsa", "q-learning") if self.compare else ("sarsa",)

    def actions_named(self, log: Log, initial: QTable) -> list[str]:
        return super().actions_named(log, initial) + [r.next_action for r in log if isinstance(r, SarsaRow)]

    def check(self) -> None:
        super().check()
        self.samples.check_next_actions()

    def list_asks(self) -> list[Ask]:
        caption = "Q-learning’s updated entry after each step"
        beside = [
            Updates.of("q_learning", self.learning_by(rule), caption=caption) for rule in self.rules[1:]
        ]
        return [*super().list_asks(), *beside]

    @property
    def transitions(self) -> Table:
        return self.samples.table(self.conventions, ["action", "next-action"])
