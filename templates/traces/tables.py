"""Questions that ask for the updates along a log, or for the table that they leave."""

from typing import Any, Literal

from ...solvers.carry import exact
from ...solvers.epsilon_greedy import greedy_actions
from ...solvers.q_learning import Future, Trace, best_next, learn_q
from .. import Answers, Carry, Part, Solution, mistake, option
from ..logs import run_together, step_labels
from .logged import LogProblem
from .updates import PAST_TERMINAL, STALE_TABLE


class TableProblem(LogProblem):
    ask: Literal["updates", "table", "updates-and-table"] = option(
        "updates", "Each updated entry, the final table with its greedy policy, or both."
    )

    @property
    def future_of(self) -> Future:
        """How the learning rule values the next state."""
        return best_next

    @property
    def whose(self) -> str:
        """How the captions begin."""
        return "The"

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        if self.ask != "table":
            prompt = f"{self.whose} updated entry after each step"
            parts.append(Part.vector("updates", prompt, step_labels(len(self.log))))
        if self.ask != "updates":
            parts.append(
                Part.matrix("table", rf"{self.whose} final table \(Q(s, a)\)", self.states, self.actions)
            )
            parts.append(Part.policy("policy", "The greedy action in each state", self.states, self.actions))
        return parts

    def learn(self, carry: Carry = exact, **changes: Any) -> Trace:
        inputs = {
            "log": self.log,
            "discount": self.discount,
            "step_size": self.step_size,
            "future_of": self.future_of,
        }
        return learn_q(
            actions=self.actions,
            initial=self.initial,
            terminal=self.terminal,
            carry=carry,
            **inputs | changes,
        )

    def answers_from(self, trace: Trace) -> dict[str, Any]:
        answers: dict[str, Any] = {"updates": [update.new for update in trace.updates]}
        if self.ask != "updates":
            answers["table"] = [[trace.q[s][a] for a in self.actions] for s in self.states]
            answers["policy"] = [greedy_actions(trace.q[s]) for s in self.states]
        return answers

    def answers_with(self, **changes: Any) -> Answers:
        return self.answers_from(self.learn(**changes))

    def solve(self, carry: Carry) -> Solution:
        trace = self.learn(carry)
        return Solution(self.answers_from(trace), trace)

    @mistake(STALE_TABLE)
    def stale_table(self) -> Answers:
        return self.answers_with(frozen_targets=True)

    @mistake("You dropped the minus sign of a negative reward.")
    def sign_slip(self) -> Answers | None:
        log = tuple(row._replace(reward=-row.reward) if row.reward.numerator < 0 else row for row in self.log)
        return None if log == self.log else self.answers_with(log=log)

    @mistake("These are the entries before each update. The question asks for them after it.")
    def wrong_entry(self) -> Answers | None:
        before = [update.old for update in self.solution.steps.updates]
        return None if self.ask == "table" else {"updates": before}

    @mistake(PAST_TERMINAL)
    def past_terminal(self) -> Answers | None:
        log = run_together(self.log, self.terminal)
        return None if log == self.log else self.answers_with(log=log)
