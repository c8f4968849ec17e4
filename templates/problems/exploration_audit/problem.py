from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

from ....solvers.arithmetic import ZERO
from ....solvers.carry import exact
from ....solvers.exploration import audit_exploration
from ....solvers.q_learning import alpha_after
from ....solvers.transitions import Transition
from ... import Answers, Between, Carry, InputError, Part, Rng, Share, Solution, Table, drawn, mistake, option
from ...asks.samples.learning import DECAYING, Alpha, Changes
from ...asks.samples.trace import Updates
from ...asks.work import KnownMistake
from ...families.logs.log_problem import LogProblem
from ...families.logs.update_problem import USUAL_ALPHAS, UpdateProblem
from ...worlds.log_rows import states_in
from .draws import Search
from .verdicts import Decision, Verdicts, verdicts

_ARMS = ("A", "B", "C")
_BANDIT_STATE = "s"
_STATES = ("A", "B")
_REWARDS = [reward for reward in range(-9, 10) if reward]


class ExplorationAudit(LogProblem):
    """Which logged actions of an ε-greedy learner must have been exploratory."""

    title = "Spotting exploration"
    forms = {
        "steps-only": {"estimates": False},
        "constant-step": {"alpha": "0.4"},
        "q-learning": {"learner": "q-learning"},
    }

    estimates: bool = option(
        True, "Whether to ask for each updated estimate too, which gives partial credit."
    )

    @drawn
    def learner(self, _rng: Rng) -> Literal["bandit", "q-learning"]:
        """By default "bandit", but "q-learning" if a discount, episodes or several states are given."""
        named = {state for row in self.pinned.get("log", ()) for state in (row.state, row.next_state)}
        return "q-learning" if len(named) > 1 or self.pinned.get("discount") or self.episodic else "bandit"

    @drawn
    def length(self, _rng: Rng) -> Annotated[int, Between(2, 12)]:
        """The number of rows in a drawn log: by default 8 for a bandit and 6 for Q-learning."""
        return 8 if self.is_bandit else 6

    @drawn
    def start(self, _rng: Rng) -> Literal["zero", "given"]:
        """zero: Q starts at 0. given: from a drawn table, the default for Q-learning on a drawn log."""
        return "zero" if self.is_bandit or "log" in self.pinned else "given"

    @drawn
    def discount(self, rng: Rng) -> Share:
        """The discount factor, for Q-learning."""
        return ZERO if self.is_bandit else rng.choice(UpdateProblem.parameter("discount").options)

    @drawn
    def alpha(self, rng: Rng) -> Alpha:
        """The step size: a number up to 1, or "1/(1+n)" for sample averages, which is a bandit's default."""
        return DECAYING if self.is_bandit else rng.choice(USUAL_ALPHAS)

    @property
    def is_bandit(self) -> bool:
        return self.learner == "bandit"

    @property
    def counts_present_update(self) -> bool:
        return not self.is_bandit and super().counts_present_update

    def actions_for(self, named: Sequence[str]) -> tuple[str, ...]:
        if not self.is_bandit:
            return super().actions_for(named)
        return tuple(sorted(set(named), key=lambda arm: (len(arm), arm))) or _ARMS

    def draw_log(self, rng: Rng) -> tuple[Transition, ...]:
        decays = self.alpha == DECAYING
        search = Search(
            states=self._states_for(self.initial),
            actions=self.actions,
            # A constant α adds a decimal place at every update, so it needs rounder rewards.
            rewards=_REWARDS if decays and self.is_bandit else [5 * reward for reward in _REWARDS],
            initial={s: {a: float(value) for a, value in row.items()} for s, row in self.initial.items()},
            discount=float(self.discount),
            step_sizes=[float(alpha_after(self.step_size, earlier)) for earlier in range(self.length)],
            scale=600 if decays else 1000,
            dependent_share=self.dependent_share(),
        )
        return search.log(rng, self.length, self.terminal)

    def draw_initial(self, rng: Rng) -> dict[str, dict[str, Fraction]]:
        states = states_in(self.log, self.terminal) if "log" in self.pinned else self._states_for(())
        unit = 1 if self.is_bandit and self.alpha == DECAYING else 10
        return {s: {a: Fraction(unit * rng.choice((-2, -1, 1, 2))) for a in self.actions} for s in states}

    def _states_for(self, initial: Collection[str]) -> list[str]:
        """Return the states of a drawn log: the starting table's states, filled up with the usual names."""
        usual = [_BANDIT_STATE] if self.is_bandit else list(_STATES)
        return list(initial) if len(initial) >= len(usual) else list(dict.fromkeys([*initial, *usual]))

    def check(self) -> None:
        super().check()
        if self.is_bandit and (len(self.states) > 1 or self.terminal or self.discount):
            raise InputError(
                'a bandit has one state, no discount and no terminal state; set learner = "q-learning"'
            )

    @property
    def transitions(self) -> Table:
        if not self.is_bandit:
            return super().transitions
        return Table(
            ["Step", "Arm", "Reward"], [[n, row.action, row.reward] for n, row in enumerate(self.log, 1)]
        )

    @property
    def starting_estimates(self) -> Table:
        first = self.solution.steps[0].values
        return Table(["Arm", *first], [["Estimate", *first.values()]])

    @cached_property
    def numbers(self) -> list[str]:
        return [str(number) for number in range(1, len(self.log) + 1)]

    def list_asks(self) -> list[Updates]:
        caption = "The updated estimate after each step"
        return (
            [Updates.of("updates", self.learning_by("q-learning"), caption=caption)] if self.estimates else []
        )

    def parts(self) -> list[Part]:
        caption = "The steps that must have been exploratory"
        return [*super().parts(), Part.choices("exploratory", caption, self.numbers, weight=len(self.log))]

    def _replay(self, carry: Carry, changes: Changes) -> Solution:
        discount, size = changes.get("discount", self.discount), changes.get("step_size", self.step_size)
        choices = audit_exploration(
            self.log, self.actions, discount, size, initial=self.initial, terminal=self.terminal, carry=carry
        )
        flagged = [n for n, choice in zip(self.numbers, choices, strict=True) if choice.certainly_random]
        return Solution(
            {"updates": [choice.update.new for choice in choices], "exploratory": flagged}, choices
        )

    def solve(self, carry: Carry) -> Solution:
        return self._replay(carry, {})

    def mistaken_answers(self, mistake: KnownMistake) -> Answers | None:
        changes = self.learning_by("q-learning").changes_by(mistake)
        # Without the estimates, an answer is too little to tell one mistake in the arithmetic from another.
        if not changes or not self.estimates or (self.is_bandit and "discount" in changes):
            return None
        return self._replay(exact, changes).answers

    def dependent_share(self) -> Fraction:
        return super().dependent_share() if self.estimates else ZERO

    @cached_property
    def _verdicts(self) -> list[Verdicts]:
        steps = zip(self.log, self.solution.steps, strict=True)
        return list(verdicts(Decision(row.state, row.action, s.values, s.update.new) for row, s in steps))

    def _flagging(self, looks_random: Callable[[Verdicts], bool]) -> Answers:
        """Return the answer of a student who lists the steps for which `looks_random` is true."""
        steps = zip(self.numbers, self._verdicts, strict=True)
        return {"exploratory": [number for number, verdict in steps if looks_random(verdict)]}

    def lazy_guesses(self) -> dict[str, Answers]:
        switches = [
            n for n, (a, b) in zip(self.numbers[1:], pairwise(self.log), strict=True) if a.action != b.action
        ]
        return {
            "every-step": {"exploratory": self.numbers},
            "no-step": {"exploratory": []},
            "every-switch": {"exploratory": switches},
        }

    def flaws(self) -> Iterator[str]:
        if not len(self.log) <= 4 * sum(verdict.right for verdict in self._verdicts) <= 3 * len(self.log):
            yield "a-mix-of-greedy-and-exploratory-steps"
        for wrong_test in ("after_update", "from_start" if self.initial else "tried_only"):
            # Anyone can overlook one step, so an answer that lacks just one step shows no particular mistake.
            if [v.right for v in self._verdicts if getattr(v, wrong_test) != v.right] == [True]:
                yield "no-mistake-that-only-misses-one-step"
                break

    @mistake(
        "You judged each action by the estimates after its update. It was chosen before that reward came."
    )
    def read_after_update(self) -> Answers:
        return self._flagging(lambda verdict: verdict.after_update)

    @mistake("You counted an action that was tied for best. A greedy choice could have picked it too.")
    def tie_as_exploratory(self) -> Answers | None:
        if all(verdict.ties_too == verdict.right for verdict in self._verdicts):
            return None
        return self._flagging(lambda verdict: verdict.ties_too)

    @mistake(
        "You compared only the actions tried so far. An untried one counts too, at its starting estimate."
    )
    def tried_actions_only(self) -> Answers | None:
        return None if self.initial else self._flagging(lambda verdict: verdict.tried_only)

    @mistake("You judged each action by the starting estimates. Use them as updated so far.")
    def stale_table(self) -> Answers | None:
        return self._flagging(lambda verdict: verdict.from_start) if self.initial else None

    @mistake(
        "These are the steps that may have been greedy. The question asks for those that cannot have been."
    )
    def greedy_steps(self) -> Answers:
        return self._flagging(lambda verdict: not verdict.right)
