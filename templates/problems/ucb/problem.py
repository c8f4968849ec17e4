from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Annotated, Literal

from ....solvers.epsilon_greedy import greedy_actions
from ....solvers.irrational import ln, sqrt
from ....solvers.ucb import UpperBounds, upper_bounds
from ... import Answers, Between, Carry, InputError, Part, Problem, Reward, Rng, Solution, Table, Tex
from ...framework.problem import drawn, mistake, option
from ...framework.rounding import roundings
from ...worlds.names import check_actions

Count = Annotated[int, Between(0, 1_000_000)]
_MOST_DRAWN_COUNT = 20
_TRIES_FOR_SAFE_COUNTS = 40
# The least lead of the best bound, in units of the last decimal place. Two accepted bounds can each be one
# unit off, which cannot reverse a lead of three.
_CLEAR_LEAD = 3


class Ucb(Problem):
    """Upper confidence bounds for a bandit's actions, and the action they choose."""

    title = "Upper confidence bounds"
    forms = {"ucb1": {"rule": "ucb1"}}

    rule: Literal["weighted", "ucb1"] = option(
        "weighted", "weighted: the bonus is c·√(ln t / N). ucb1: it is √(2 ln t / N)."
    )

    @drawn
    def actions(self, _rng: Rng) -> Annotated[tuple[str, ...], Between(2, 8)]:
        """The actions, in the order shown."""
        return tuple(self.pinned.get("q") or self.pinned.get("counts") or "ABC")

    @drawn
    def c(self, rng: Rng) -> Annotated[Fraction, Between(Fraction(1, 100), 100)]:
        """The constant c that multiplies the bonus."""
        return Fraction(1 if self.rule == "ucb1" else rng.choice(("0.5", "0.8", "1.5", "2")))

    @drawn
    def counts(self, rng: Rng) -> Annotated[dict[str, Count], Between(2, 8)]:
        """Action → how often the action has been taken. An action that was never taken is chosen first."""
        most = _MOST_DRAWN_COUNT
        if "t" in self.pinned:  # the actions cannot have been taken more than t times in all
            most = min(most, self.t // len(self.actions))
        if most <= len(self.actions):
            raise InputError(f"t: {self.t} is too small to draw counts for; set counts too")
        counts: list[int] = []
        for _ in range(_TRIES_FOR_SAFE_COUNTS):
            counts = rng.sample(range(2, most + 1), len(self.actions))
            t = self.pinned.get("t", sum(counts))
            if all(_survives_rounding(t, count, self.c, self.k, self.decimals()) for count in counts):
                break
        return dict(zip(self.actions, counts, strict=True))

    @drawn
    def t(self, _rng: Rng) -> Annotated[int, Between(1, 10_000_000)]:
        """The time t in ln t. The default is the number of actions taken so far."""
        return max(1, sum(self.counts.values()))

    @drawn
    def q(self, rng: Rng) -> Annotated[dict[str, Reward], Between(2, 8)]:
        """Action → its average reward so far."""
        # As in real play, a better action has been taken more often, so neither column settles the choice.
        middle, spread = rng.integer(100, 400), max(5, int(30 * self.c * self.k))
        hundredths = sorted(rng.sample(range(middle, middle + 2 * spread), len(self.actions)))
        by_count = sorted(self.actions, key=lambda action: self.counts.get(action, 0))
        values = dict(zip(by_count, hundredths, strict=True))
        return {a: Fraction(values[a] if self.counts.get(a) else 0, 100) for a in self.actions}

    @property
    def k(self) -> Fraction:
        return Fraction(2 if self.rule == "ucb1" else 1)

    @cached_property
    def tried(self) -> list[str]:
        return [action for action in self.actions if self.counts[action]]

    def check(self) -> None:
        check_actions(self.actions)
        for name, table in (("q", self.q), ("counts", self.counts)):
            if set(table) != set(self.actions):
                raise InputError(f"{name}: give one entry for each action ({', '.join(self.actions)})")
        if not self.tried:
            raise InputError("counts: at least one action must have been taken")
        if self.t < max(self.counts.values()):
            raise InputError(f"t: {self.t} is less than an action's count; raise t or lower the counts")

    @property
    def history(self) -> Table:
        rows = [[action, self.q[action], self.counts[action]] for action in self.actions]
        return Table(["Action", Tex("Q(a)"), Tex("N(a)")], rows)

    def parts(self) -> list[Part]:
        single = len(self.solution.steps.best) == 1
        return [
            Part.vector("bounds", r"The bound \(U(a)\) of each action", self.tried),
            Part.choices("action", "The action taken next", self.actions, single=single),
        ]

    @property
    def _bounds(self) -> partial[UpperBounds]:
        """The solver with this problem's inputs filled in. A mistake passes the inputs that it changes."""
        q = {action: self.q[action] for action in self.actions}
        return partial(upper_bounds, q, self.counts, c=self.c, k=self.k, t=self.t)

    def _answers(self, bounds: Mapping[str, Fraction]) -> Answers:
        untried = [action for action in self.actions if action not in bounds]
        return {"bounds": list(bounds.values()), "action": untried or greedy_actions(bounds)}

    def solve(self, carry: Carry) -> Solution:
        steps = self._bounds(carry=carry)
        return Solution(self._answers(steps.bounds), steps)

    def exemptions(self) -> dict[str, str]:
        return {"by-hand": "logarithms and roots are irrational and need a calculator"}

    def flaws(self) -> Iterator[str]:
        places = self.decimals()
        if len(self.tried) == len(self.actions):
            second, first = sorted(self.solution.steps.bounds.values())[-2:]
            if (first - second) * 10**places < _CLEAR_LEAD:
                yield "tie"

    def other_honest_answers(self, decimals: int) -> Iterator[Answers]:
        extremes = {a: _bonus_range(self.t, self.counts[a], self.c, self.k, decimals) for a in self.tried}
        for end in (0, 1):
            yield {"bounds": [self.q[action] + extremes[action][end] for action in self.tried]}

    def reward_values(self) -> list[Fraction]:
        return [self.q[action] for action in self.tried]

    def lazy_guesses(self) -> dict[str, Answers]:
        return {"no-bonus": self._answers({action: self.q[action] for action in self.tried})}

    @mistake("You used the base-10 logarithm. Here ln is the natural logarithm, to base e.")
    def base_ten_logarithm(self) -> Answers:
        return self._answers(self._bounds(k=self.k / ln(Fraction(10))).bounds)

    @mistake("You left out the square root in the bonus.")
    def root_forgotten(self) -> Answers:
        roots = self.solution.steps.roots
        return self._answers({a: self.q[a] + self.c * root**2 for a, root in roots.items()})

    @mistake("You left out the constant in the bonus. The question says which to use.")
    def constant_dropped(self) -> Answers | None:
        one = Fraction(1)
        return None if self.c == self.k == 1 else self._answers(self._bounds(c=one, k=one).bounds)

    @mistake("You put c under the square root. It multiplies the root.")
    def c_under_root(self) -> Answers | None:
        return None if self.c == 1 else self._answers(self._bounds(c=Fraction(1), k=self.k * self.c).bounds)

    @mistake("These are the bonuses alone. Add each action's average reward Q(a) to its bonus.")
    def bonus_only(self) -> Answers:
        return self._answers(self.solution.steps.bonuses)

    @mistake("You chose the action with the highest average reward. The rule goes by the bounds.")
    def greedy_choice(self) -> Answers | None:
        greedy = greedy_actions(self.q)
        return None if set(greedy) & set(self.solution.steps.best) else {"action": greedy[0]}


@lru_cache(maxsize=8192)
def _bonus_range(t: int, count: int, c: Fraction, k: Fraction, decimals: int) -> tuple[Fraction, Fraction]:
    """Return the least and greatest bonus that a student can get by rounding any of the steps."""

    def written(values: Iterable[Fraction]) -> list[Fraction]:
        return [form for value in values for form in (value, *roundings(value, decimals))]

    tops = [k * log for log in written([ln(Fraction(t))])]
    roots = written(map(sqrt, written(top / count for top in tops)))
    roots += written(a / b for a, b in product(written(map(sqrt, tops)), written([sqrt(Fraction(count))])))
    bonuses = [bonus for root in roots for bonus in roundings(c * root, decimals)]
    return min(bonuses), max(bonuses)


def _survives_rounding(t: int, count: int, c: Fraction, k: Fraction, decimals: int) -> bool:
    """Return whether every rounded bonus is within one unit in the last place of the exact bonus."""
    key = c * sqrt(k * ln(Fraction(t)) / count)
    return all(abs(bonus - key) * 10**decimals <= 1 for bonus in _bonus_range(t, count, c, k, decimals))
