from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal

from ...solvers.carry import exact
from ...solvers.exploration import Choice, audit_exploration
from ...solvers.linear import ZERO
from ...solvers.q_learning import Transition
from .. import Answers, Between, Carry, InputError, Part, Rng, Share, Solution, Table, drawn, mistake, option
from ..logs import step_labels
from ..traces.logged import LogProblem
from ..traces.updates import DECAYING, USUAL_ALPHAS, Alpha, UpdateProblem
from ..traces.walks import Log, screened

_ARMS = ("A", "B", "C")
_BANDIT_STATE = "s"
_REWARDS = [Fraction(reward) for reward in range(-6, 10) if reward]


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
        """A bandit, or Q-learning: by default a bandit, unless a discount or several states are given."""
        named = {state for row in self.pinned.get("log", ()) for state in (row.state, row.next_state)}
        return "q-learning" if len(named) > 1 or self.pinned.get("discount") or self.episodic else "bandit"

    @drawn
    def length(self, _rng: Rng) -> Annotated[int, Between(2, 12)]:
        """The number of rows in a drawn log: by default 8 for a bandit and 6 for Q-learning."""
        return 8 if self.is_bandit else 6

    @drawn
    def start(self, _rng: Rng) -> Literal["zero", "given"]:
        """Whether Q starts at 0 or from a drawn table: by default 0, but for a drawn log of Q-learning."""
        return "zero" if self.is_bandit or "log" in self.pinned else "given"

    @drawn
    def discount(self, rng: Rng) -> Share:
        """The discount factor, for Q-learning."""
        return ZERO if self.is_bandit else rng.choice(UpdateProblem.parameter("discount").options)

    @drawn
    def alpha(self, rng: Rng) -> Alpha:
        """The step size: a number up to 1, or "1/(1+n)", which is a bandit's default: sample averages."""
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

    def draw_log(self, rng: Rng) -> Log:
        if not self.is_bandit:
            return super().draw_log(rng)
        # Trying the arms about equally often keeps the averages short.
        state = next(iter(self.pinned.get("initial", ())), _BANDIT_STATE)
        pool = self.actions * (1 + self.length // len(self.actions))

        def draw() -> Log:
            arms = rng.sample(pool, self.length)
            return tuple(Transition(state, arm, rng.choice(_REWARDS), state) for arm in arms)

        return screened(draw, lambda log: _passes_over_an_untried_arm(log, len(self.actions)))

    def check(self) -> None:
        super().check()
        if self.is_bandit and (len(self.states) > 1 or self.terminal or self.discount):
            raise InputError(
                'a bandit has one state, no discount and no end; for those, set learner = "q-learning"'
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

    def parts(self) -> list[Part]:
        count = len(self.log)
        exploratory = Part.choices(
            "exploratory", "The steps that must have been exploratory", self.numbers, weight=count
        )
        if not self.estimates:
            return [exploratory]
        return [
            Part.vector("updates", "The updated estimate after each step", step_labels(count)),
            exploratory,
        ]

    def _replay(self, carry: Carry = exact, **changes: Any) -> Solution:
        inputs = {"discount": self.discount, "step_size": self.step_size} | changes
        choices = audit_exploration(
            self.log, self.actions, initial=self.initial, terminal=self.terminal, carry=carry, **inputs
        )
        flagged = [n for n, choice in zip(self.numbers, choices, strict=True) if choice.certainly_random]
        return Solution(
            {"updates": [choice.update.new for choice in choices], "exploratory": flagged}, choices
        )

    def solve(self, carry: Carry) -> Solution:
        return self._replay(carry)

    def answers_with(self, **changes: Any) -> Answers | None:
        # A set of steps alone is too little to tell one slip in the arithmetic from another.
        applies = self.estimates and not (self.is_bandit and "discount" in changes)
        return self._replay(**changes).answers if applies else None

    def _flagging(self, looks_random: Callable[[int, Choice], bool]) -> Answers:
        """The steps that a wrong test picks out, given each one's position and record."""
        return {
            "exploratory": [
                self.numbers[at] for at, step in enumerate(self.solution.steps) if looks_random(at, step)
            ]
        }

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
        if not len(self.log) <= 4 * len(self.solution.answers["exploratory"]) <= 3 * len(self.log):
            yield "a-mix-of-greedy-and-exploratory-steps"

    @mistake(
        "You judged each action by the estimates after its update. It was chosen before that reward came."
    )
    def read_after_update(self) -> Answers:
        return self._flagging(lambda _, step: _is_beaten(step, step.update.new))

    @mistake("You counted an action that was tied for best. A greedy choice could have picked it too.")
    def tie_as_exploratory(self) -> Answers | None:
        if not any(len(step.greedy) > 1 and not step.certainly_random for step in self.solution.steps):
            return None
        return self._flagging(lambda _, step: step.greedy != (step.update.transition.action,))

    @mistake(
        "You compared only the actions tried so far. An untried one counts too, at its starting estimate."
    )
    def tried_actions_only(self) -> Answers | None:
        def beaten_by_a_tried_action(at: int, step: Choice) -> bool:
            tried = (row.action for row in self.log[:at] if row.state == self.log[at].state)
            return any(step.values[action] > step.update.old for action in tried)

        return None if self.initial else self._flagging(beaten_by_a_tried_action)

    @mistake("You judged each action by the starting estimates. Use them as updated so far.")
    def stale_table(self) -> Answers | None:
        def beaten_at_the_start(at: int, _step: Choice) -> bool:
            first = next(s for s in self.solution.steps if s.update.transition.state == self.log[at].state)
            return self.log[at].action not in first.greedy

        return self._flagging(beaten_at_the_start) if self.initial else None

    @mistake(
        "These are the steps that may have been greedy. The question asks for those that cannot have been."
    )
    def greedy_steps(self) -> Answers:
        return self._flagging(lambda _, step: not step.certainly_random)


def _passes_over_an_untried_arm(log: Log, arms: int) -> bool:
    """Whether an arm is pulled again while all that were tried have lost, so that an untried one is best."""
    totals: dict[str, int] = {}
    for row in log:
        if row.action in totals and len(totals) < arms and max(totals.values()) < 0:
            return True
        totals[row.action] = totals.get(row.action, 0) + row.reward.numerator
    return False


def _is_beaten(step: Choice, value: Fraction) -> bool:
    taken = step.update.transition.action
    return any(other > value for action, other in step.values.items() if action != taken)
