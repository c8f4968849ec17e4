from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise, product
from typing import Annotated, Literal

from ....solvers.arithmetic import ONE, ZERO
from ....solvers.carry import exact
from ....solvers.q_table import QTable
from ....solvers.reinforce import PolicyGradient, Weighting, log_score, reinforce
from ....solvers.softmax import Softmax, softmax_temperature
from ....solvers.transitions import Transition
from ... import Answers, Between, Carry, InputError, Part, Problem, Reward, Rng, Share, Solution, Table, Tex
from ...framework.markup import number_text
from ...framework.problem import drawn, mistake, one_of, option
from ...framework.rounding import rounded
from ...worlds.log_checks import check_log, check_whole_episodes
from ...worlds.log_rows import log_table, q_table, rewards_in, split_episodes
from .episodes import draw_episode

Logit = Annotated[Fraction, Between(-5, 5)]
MAX_ACTIONS = 6
_PRINTED_PLACES = range(4, 8)


class Reinforce(Problem):
    """The returns of an episode, and one REINFORCE step for a softmax policy."""

    title = "REINFORCE"
    forms = {"logits": {"given": "logits"}, "baseline": {"baseline": 5}}

    discount: Share = one_of(0.5, 0.6, 0.8, 0.9, doc="The discount factor.")
    baseline: Reward = option(0, "A constant that is subtracted from each return.")
    terminal: Annotated[tuple[str, ...], Between(1, 8)] = option(["end"], "The states that end an episode.")

    @drawn
    def given(self, _rng: Rng) -> Literal["probabilities", "logits"]:
        """Whether the policy is printed as "probabilities", or as "logits", which need a calculator."""
        return "logits" if self.pinned.get("logits") else "probabilities"

    @drawn
    def alpha(self, rng: Rng) -> Annotated[Fraction, Between(Fraction(1, 10_000), 1)]:
        """The step size."""
        # A small step keeps a rounded probability from showing in the new logits.
        return Fraction(rng.choice(("0.05", "0.1") if self.given == "logits" else ("0.1", "0.2", "0.5")))

    @drawn
    def probabilities(self, rng: Rng) -> Annotated[dict[str, dict[str, Share]], Between(0, 8)]:
        """The policy: state → action → probability."""
        if self.given != "probabilities":
            return {}
        states, actions = self._names()
        return {state: _draw_probabilities(rng, actions) for state in states}

    @drawn
    def logits(self, rng: Rng) -> Annotated[dict[str, dict[str, Logit]], Between(0, 8)]:
        """The policy's parameters: state → action → logit."""
        if self.given != "logits":
            return {}
        states, actions = self._names()
        # From 0.8 up, a step seldom makes a logit negative, which keeps the signs even.
        tenths = {state: rng.sample(range(8, 29), len(actions)) for state in states}
        return {s: {a: Fraction(n, 10) for a, n in zip(actions, tenths[s], strict=True)} for s in states}

    @drawn
    def log(self, rng: Rng) -> Annotated[tuple[Transition, ...], Between(1, 12)]:
        """The steps, as rows [state, action, reward, next state]. Episodes' gradients are averaged."""
        if not self.actions:
            return ()
        return draw_episode(rng, self.states, self.actions, self.terminal[0], self.discount, self.baseline)

    def _names(self) -> tuple[list[str], list[str]]:
        """Return the states and actions to draw a policy for."""
        log = self.pinned.get("log", ())
        actions = list(dict.fromkeys(row.action for row in log))
        if len(actions) > MAX_ACTIONS:
            raise InputError(f"log: has {len(actions)} actions; the limit is {MAX_ACTIONS}")
        states, usual = sorted({row.state for row in log}) or ["A", "B"], ["left", "right"]
        return states, usual if set(actions) <= set(usual) else actions

    @property
    def table(self) -> QTable:
        return self.logits or self.probabilities

    @property
    def states(self) -> list[str]:
        return list(self.table)

    @property
    def actions(self) -> list[str]:
        return list(next(iter(self.table.values()), ()))

    @cached_property
    def episodes(self) -> list[list[Transition]]:
        return split_episodes(self.log, self.terminal)

    @property
    def weighting(self) -> Weighting:
        return Weighting(self.conventions.reinforce_weight)

    def check(self) -> None:
        if self.logits and self.probabilities:
            raise InputError("give the policy as logits or as probabilities, not both")
        if not 2 <= len(self.actions) <= MAX_ACTIONS:
            raise InputError(f"{self.given}: the policy needs from 2 to {MAX_ACTIONS} actions in each state")
        for state, row in self.table.items():
            if set(row) != set(self.actions):
                raise InputError(f"{self.given}: {state}: give every action ({', '.join(self.actions)})")
            if self.probabilities and (total := sum(row.values())) != 1:
                raise InputError(f"probabilities: {state}: the row adds up to {number_text(total)}, not 1")
            if self.probabilities and not all(row.values()):
                raise InputError(f"probabilities: {state}: a softmax gives no action the probability 0")
        check_log(self.log, self.terminal, [state for state in self.states if state not in self.terminal])
        check_whole_episodes(self.log, self.terminal, "REINFORCE")
        for row in self.log:
            if row.action not in self.table.get(row.state, ()):
                raise InputError(
                    f"log: the policy has no entry for state {row.state!r}, action {row.action!r}"
                )

    @cached_property
    def asked_returns(self) -> dict[str, tuple[int, int]]:
        """A cell's label → its episode and time. With the whole return as weight, only G0 is asked for."""
        whole = self.weighting is Weighting.WHOLE_RETURN
        return {
            f"G{t}" if len(self.episodes) == 1 else f"Episode {number + 1} G{t}": (number, t)
            for number, episode in enumerate(self.episodes)
            for t in range(1 if whole else len(episode))
        }

    @property
    def policy_table(self) -> Table:
        return q_table(self.table, self.states, self.actions)

    def episode_table(self, episode: list[Transition]) -> Table:
        table = log_table(episode, self.conventions)
        return Table([Tex("t"), *table.header[1:]], [[t, *row[1:]] for t, row in enumerate(table.rows)])

    def parts(self) -> list[Part]:
        def matrix(name: str, prompt: str, weight: int) -> Part:
            return Part.matrix(name, prompt, self.states, self.actions, weight=weight)

        count = len(self.asked_returns)
        returns = Part.vector(
            "returns", "The returns" if count > 1 else r"The return \(G_0\)", self.asked_returns, weight=2
        )
        if self.logits:
            policy = matrix("policy", r"The probabilities \(\pi(a \mid s)\) before the update", 2)
            return [returns, policy, matrix("logits", r"The new logits \(\theta(s, a)\)", 4)]
        gradient = matrix("gradient", r"The gradient \(g(s, a)\)", 5)
        return [returns, gradient, matrix("changes", "The change in each logit, new minus old", 1)]

    def _softmaxes(self, carry: Carry) -> dict[str, Softmax]:
        return {state: softmax_temperature(row, ONE, carry) for state, row in self.logits.items()}

    def _policy(self, softmaxes: Mapping[str, Softmax]) -> dict[str, dict[str, Fraction]]:
        return self.probabilities or {state: softmax.probabilities for state, softmax in softmaxes.items()}

    @property
    def printed_work(self) -> tuple[dict[str, Softmax], PolicyGradient]:
        """The softmaxes and the update for solution.md, worked from rounded numbers so that each line adds
        up.

        The softmaxes keep the fewest decimal places that still lead to the rounded key.
        """

        def cells(step: PolicyGradient) -> list[Fraction]:
            rows = self._rows(step.policy) + self._rows(step.theta)
            return [rounded(cell, self.decimals()) for row in rows for cell in row]

        def work(places: int) -> tuple[dict[str, Softmax], PolicyGradient]:
            softmaxes = self._softmaxes(partial(rounded, decimals=places))
            return softmaxes, self._step(policy=self._policy(softmaxes))

        key = cells(self.solution.steps)
        return work(next((n for n in _PRINTED_PLACES if cells(work(n)[1]) == key), _PRINTED_PLACES[-1]))

    @cached_property
    def _step(self) -> partial[PolicyGradient]:
        """The solver with this problem's inputs filled in. A mistake passes the inputs that it changes."""
        # From logits of 0, the new logits are the changes.
        theta = self.logits or {state: dict.fromkeys(self.actions, ZERO) for state in self.states}
        solver = partial(reinforce, theta, self.episodes, policy=self._policy(self._softmaxes(exact)))
        return partial(
            solver, discount=self.discount, alpha=self.alpha, baseline=self.baseline, weighting=self.weighting
        )

    def _rows(self, table: QTable) -> list[list[Fraction]]:
        return [[table[state][action] for action in self.actions] for state in self.states]

    def _update(self, step: PolicyGradient) -> Answers:
        if self.logits:
            return {"policy": self._rows(step.policy), "logits": self._rows(step.theta)}
        return {"gradient": self._rows(step.gradient), "changes": self._rows(step.theta)}

    def _answers(self, step: PolicyGradient) -> Answers:
        return {"returns": [step.returns[e][t] for e, t in self.asked_returns.values()], **self._update(step)}

    def solve(self, carry: Carry) -> Solution:
        step = self._step(carry=carry, policy=self._policy(self._softmaxes(carry)))
        return Solution(self._answers(step), step)

    def decimals(self) -> int:
        return 3

    def exemptions(self) -> dict[str, str]:
        return {"by-hand": "exponentials are irrational and need a calculator"} if self.logits else {}

    def flaws(self) -> Iterator[str]:
        if not all(step.weight for steps in self.solution.steps.scores for step in steps):
            yield "step-without-weight"

    def other_honest_answers(self, decimals: int) -> Iterator[Answers]:
        """Yield the answers with the exponentials rounded, the probabilities rounded, both, or neither."""
        if not self.logits:
            return
        softmaxes = self._softmaxes(exact)
        for at_exponential, at_probability in product((exact, partial(rounded, decimals=decimals)), repeat=2):
            policy: dict[str, dict[str, Fraction]] = {}
            for state, softmax in softmaxes.items():
                weights = {action: at_exponential(weight) for action, weight in softmax.weights.items()}
                policy[state] = {a: at_probability(w / sum(weights.values())) for a, w in weights.items()}
            yield self._update(self._step(policy=policy))

    def reward_values(self) -> list[Fraction]:
        return rewards_in(self.log)

    def lazy_guesses(self) -> dict[str, Answers]:
        names = ("policy", "logits") if self.logits else ("gradient", "changes")
        return {"table-copied": dict.fromkeys(names, self._rows(self.table))}

    def _weighted_by(self, weighting: Weighting) -> Answers | None:
        step = self._step(weighting=weighting)
        same = weighting is self.weighting or (self.discount == 1 and step == self.solution.steps)
        return None if same else self._update(step)

    @mistake(
        "You stepped against the gradient. REINFORCE climbs the return, so it adds α times the gradient."
    )
    def descent(self) -> Answers:
        return self._update(self._step(alpha=-self.alpha))

    @mistake(
        "You changed only the logit of the action taken. Each other action b has the derivative −π(b | s)."
    )
    def other_logits_unchanged(self) -> Answers:
        def taken_only(policy: Mapping[str, Fraction], taken: str) -> dict[str, Fraction]:
            return {action: 1 - p if action == taken else ZERO for action, p in policy.items()}

        return self._update(self._step(score=taken_only))

    @mistake("You differentiated π. The rule has ln π, whose derivative for the action taken is 1 − π.")
    def logarithm_dropped(self) -> Answers:
        def of_probability(policy: Mapping[str, Fraction], taken: str) -> dict[str, Fraction]:
            return {action: score * policy[taken] for action, score in log_score(policy, taken).items()}

        return self._update(self._step(score=of_probability))

    @mistake("You weighted each step by its own reward. The weight comes from a return.")
    def immediate_reward(self) -> Answers | None:
        if not self.discount:
            return None
        return self._update(self._step(discount=ZERO, weighting=Weighting.REWARD_TO_GO))

    @mistake("You weighted every step by the whole episode's return. Here step t uses the return from t on.")
    def whole_return(self) -> Answers | None:
        return self._weighted_by(Weighting.WHOLE_RETURN)

    @mistake("You weighted step t by just the return from t on. The question gives another weight.")
    def reward_to_go(self) -> Answers | None:
        return self._weighted_by(Weighting.REWARD_TO_GO)

    @mistake(
        "You discounted each return back to time 0. The return from t starts with that step's full reward."
    )
    def discounted_to_start(self) -> Answers | None:
        if self.weighting is Weighting.WHOLE_RETURN or self.discount == 1:
            return None
        returns = self.solution.steps.returns
        return {"returns": [self.discount**t * returns[e][t] for e, t in self.asked_returns.values()]}

    @mistake("You added the rewards without discounting. Each later reward gets one more factor of γ.")
    def discount_dropped(self) -> Answers | None:
        return None if self.discount == 1 else self._answers(self._step(discount=ONE))

    @mistake("You left out the baseline. Subtract it from the return before weighting the step.")
    def baseline_ignored(self) -> Answers | None:
        return self._update(self._step(baseline=ZERO)) if self.baseline else None


def _draw_probabilities(rng: Rng, actions: list[str]) -> dict[str, Fraction]:
    """Draw tenths that add up to 1. Two actions never get a half each, which would hide a swap with 1 − π."""
    cuts = [0, *sorted(rng.sample((1, 2, 3, 4, 6, 7, 8, 9), len(actions) - 1)), 10]
    return {a: Fraction(high - low, 10) for a, (low, high) in zip(actions, pairwise(cuts), strict=True)}
