from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Annotated

from ....solvers.fitted_q import FittedStep, Loss, fitted_q_step, linear_q
from ... import Answers, Between, Carry, InputError, Part, Problem, Reward, Rng, Share, Solution, Table, Tex
from ...asks.samples import learning_mistakes
from ...framework.problem import drawn, mistake, one_of, option

Vector = Annotated[tuple[Reward, ...], Between(1, 6)]
_LARGEST_DRAWN_REWARD = 100_000
_POSITIVE_WEIGHTS = (1, 2, 3, 4, 5)
_DRAWN_FEATURES = (-2, -1, 1, 2, 3)


class FittedQ(Problem):
    """The target, the loss and one gradient step for a linear Q-function."""

    title = "Q-learning with a linear function"
    forms = {"terminal": {"episodic": True}}

    episodic: bool = option(
        False, "Whether the step ends an episode, so that the next features do not count."
    )
    discount: Share = one_of(0.5, 0.6, 0.8, 0.9, doc="The discount factor.")
    alpha: Annotated[Fraction, Between(Fraction(1, 10_000), 1)] = one_of(0.05, 0.1, 0.2, doc="The step size.")

    @drawn
    def weights(self, rng: Rng) -> Vector:
        """The weights before the step."""
        given = self.pinned.get("features") or next(iter(self.pinned.get("next_features", {}).values()), ())
        positive = rng.sample(_POSITIVE_WEIGHTS, (len(given) or 3) - 1)
        return tuple(map(Fraction, rng.shuffled([rng.integer(-4, -2), *positive])))

    @drawn
    def features(self, rng: Rng) -> Vector:
        """The features f(s, a) of the state and the action taken."""
        # A feature equal to 1 or to its weight would hide a mistake in that weight's update.
        return tuple(
            Fraction(rng.choice([f for f in _DRAWN_FEATURES if f not in (1, w)])) for w in self.weights
        )

    @drawn
    def next_features(self, rng: Rng) -> Annotated[dict[str, Vector], Between(0, 8)]:
        """Action → its features in the next state. An empty table makes the next state terminal."""
        return {
            action: tuple(Fraction(rng.choice(_DRAWN_FEATURES)) for _ in self.weights)
            for action in ("left", "right")
        }

    @drawn
    def reward(self, rng: Rng) -> Reward:
        """The reward of the step."""
        if self._wrong_length():
            return Fraction(0)  # `check` names the cause
        # An error of about 2 to 8 is plain to see in every weight, and easy to square.
        gap = linear_q(self.weights, self.features) - self.discount * max(self.next_q.values(), default=0)
        if abs(gap) > _LARGEST_DRAWN_REWARD:
            raise InputError(
                "reward: the weights and features are too large to draw a reward; set the reward"
            )
        rewards = [round(gap) + error for error in range(-8, 9) if abs(error) >= 2]
        return Fraction(rng.choice([reward for reward in rewards if reward]))

    def _wrong_length(self) -> str:
        """Return the name of the first feature vector whose length differs from the weights', or else ""."""
        vectors = {"features": self.features} | {
            f"next_features: {action}": vector for action, vector in self.next_features.items()
        }
        return next((name for name, vector in vectors.items() if len(vector) != len(self.weights)), "")

    def check(self) -> None:
        if name := self._wrong_length():
            raise InputError(f"{name}: give one feature for each of the {len(self.weights)} weights")

    @cached_property
    def next_q(self) -> dict[str, Fraction]:
        """Action → its value in the next state. Empty if the next state is terminal."""
        return {} if self.episodic else self._values_of_next_features()

    def _values_of_next_features(self) -> dict[str, Fraction]:
        return {action: linear_q(self.weights, vector) for action, vector in self.next_features.items()}

    @property
    def halved(self) -> bool:
        return self.conventions.squared_loss == "half"

    @property
    def feature_table(self) -> Table:
        names = [Tex(f"f_{i}") for i in range(1, len(self.weights) + 1)]
        rows = [[Tex("s"), Tex("a"), *self.features]]
        rows += [[Tex("s'"), action, *vector] for action, vector in self.next_features.items()]
        return Table(["State", "Action", *names], rows)

    def parts(self) -> list[Part]:
        return [
            Part.number("q", r"The prediction \(Q(s, a)\)"),
            Part.number("target", r"The target \(y\)"),
            Part.number("loss", r"The loss \(L\)"),
            Part.vector("weights", "The new weights", [f"w{i}" for i in range(1, len(self.weights) + 1)]),
        ]

    @property
    def _step(self) -> partial[FittedStep]:
        """The solver with this problem's inputs filled in. A mistake passes the inputs that it changes."""
        loss = Loss.HALF_SQUARED if self.halved else Loss.SQUARED
        solver = partial(fitted_q_step, self.weights, self.features, self.reward, loss=loss)
        return partial(solver, next_q=self.next_q.values(), discount=self.discount, alpha=self.alpha)

    def solve(self, carry: Carry) -> Solution:
        step = self._step(next_q=[carry(value) for value in self.next_q.values()], carry=carry)
        return Solution(_answers(step), step)

    def flaws(self) -> Iterator[str]:
        if len(set(self.next_q.values())) < len(self.next_q):
            yield "tie"

    def reward_values(self) -> list[Fraction]:
        return [self.reward]

    def lazy_guesses(self) -> dict[str, Answers]:
        return {"weights-unchanged": {"weights": self.weights}}

    def _moved_along(self, direction: Sequence[Fraction]) -> Answers:
        """Return the weights after an update that uses `direction` in place of the features."""
        size = self.alpha * self.solution.steps.error * (1 if self.halved else 2)
        return {"weights": [w + size * d for w, d in zip(self.weights, direction, strict=True)]}

    @mistake("You moved the weights the wrong way. The step adds a multiple of y − Q(s, a), not Q(s, a) − y.")
    def wrong_sign(self) -> Answers:
        return {"weights": self._step(alpha=-self.alpha).weights}

    @mistake(
        "You changed every weight by the same amount. Each change is multiplied by that weight's feature."
    )
    def feature_left_out(self) -> Answers:
        return self._moved_along([Fraction(1)] * len(self.weights))

    @mistake("You multiplied each change by the weight itself. It is multiplied by that weight's feature.")
    def weight_for_feature(self) -> Answers:
        return self._moved_along(self.weights)

    @mistake("You are off by a factor of 2. Courses differ on the ½ in the loss, so check the question's.")
    def factor_of_two(self) -> Answers:
        return _answers(self._step(loss=Loss.SQUARED if self.halved else Loss.HALF_SQUARED))

    @mistake("You differentiated the target too. It is held fixed, so only the features of (s, a) appear.")
    def target_differentiated(self) -> Answers | None:
        if not self.next_q or not self.discount:
            return None
        best = self.next_features[max(self.next_q, key=self.next_q.__getitem__)]
        return self._moved_along([f - self.discount * g for f, g in zip(self.features, best, strict=True)])

    @mistake("You left out the discount. The target is r plus γ times the best value of the next state.")
    def discount_dropped(self) -> Answers | None:
        return _answers(self._step(discount=Fraction(1))) if self.next_q and self.discount != 1 else None

    @mistake("You used the lowest value of the next state. The target takes the highest, signs included.")
    def worst_next_action(self) -> Answers | None:
        values = set(self.next_q.values())
        return _answers(self._step(next_q=[min(values)])) if len(values) > 1 and self.discount else None

    @mistake(learning_mistakes.past_terminal.message)
    def past_terminal(self) -> Answers | None:
        if not self.episodic or not self.next_features or not self.discount:
            return None
        return _answers(self._step(next_q=self._values_of_next_features().values()))


def _answers(step: FittedStep) -> Answers:
    return {"q": step.q, "target": step.target, "loss": step.loss, "weights": step.weights}
