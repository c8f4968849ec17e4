from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from ....solvers.arithmetic import ONE
from ....solvers.formulas import Ratio
from ....solvers.linear import Equation, solve
from ....solvers.planning import Values, policy_equations
from ... import Answers, Between, InputError, Part, Rng, Share, Table, drawn, mistake, option
from ...asks import mistakes
from ...asks.ask import Ask
from ...asks.discount_formula import DiscountFormula, policy_formulas
from ...asks.formula import one_power_too_high
from ...asks.problem import shared_mistake
from ...asks.unknowns import UnknownDiscount
from ...asks.values import StateValues
from ...asks.work import Method
from ...families.mdp.problem import MDPProblem, MDPRow, StatedPolicy
from ...families.mdp.three_states import Shape, draw_mixed_policy
from ...framework.markup import literal_markdown, number_text
from ...worlds.reading import read_policy
from ...worlds.world import ActionProbabilities
from .draws import draw_rows

_DISCOUNTS = [Fraction(tenths, 10) for tenths in (5, 6, 8, 9)]
_SHAPES: dict[str, Shape] = {"finite": "hub", "infinite": "leaky-cycle", "cycle": "cycle", "formula": "cycle"}


class PolicyValue(MDPProblem):
    """A policy's value: over a finite horizon, for ever, or as a formula."""

    title = "Value of a policy"
    forms = {form: {"form": form} for form in ("infinite", "cycle", "formula")}

    form: Literal["finite", "infinite", "cycle", "formula"] = option(
        "finite",
        "finite: the recursion up to a horizon. infinite: Bellman's equations. "
        "cycle: the same, drawn with a sure two-step cycle. formula: each value in terms of the discount.",
    )

    @drawn
    def discount(self, rng: Rng) -> Share | None:
        """The discount factor, by default 0.5, 0.6, 0.8 or 0.9. The formula form has none."""
        return None if self.form == "formula" else rng.choice(_DISCOUNTS)

    @drawn
    def horizon(self, rng: Rng) -> Annotated[int, Between(1, 100)] | None:
        """The steps to go in the finite form, 3 by default. From 3 up, V for one step fewer is asked too."""
        return 3 if self.form == "finite" else None

    @drawn
    def policy(self, rng: Rng) -> StatedPolicy:
        """State → action, or state → action → probability; or one action for every state; or "uniform"."""
        return self.draw_policy(rng, endless=not self.horizon) if self.is_own else draw_mixed_policy(rng)

    def draw_transitions(self, rng: Rng) -> Iterable[MDPRow]:
        return draw_rows(self.policy, _SHAPES[self.form], self.discount, self.horizon, rng)

    def check(self) -> None:
        if (self.discount is None) != (self.form == "formula"):
            raise InputError("discount: the formula form keeps it as a symbol, and the others need a number")
        if (self.horizon is None) == (self.form == "finite"):
            raise InputError("horizon: the finite form needs one, and the others have none")
        super().check()

    @cached_property
    def chances(self) -> ActionProbabilities:
        return read_policy(self.policy, self.mdp)

    @cached_property
    def equations(self) -> dict[str, Equation]:
        return policy_equations(self.mdp, self.chances)

    @property
    def asks_previous(self) -> bool:
        """Whether V for one step fewer is asked too. V for horizon 1 only copies the rewards."""
        return (self.horizon or 0) >= 3

    @property
    def formula_parts(self) -> dict[str, str]:
        """State → the name of the part that asks for its formula."""
        return {state: f"v{number}" for number, state in enumerate(self.acting_states, 1)}

    def list_asks(self) -> list[Ask]:
        method, states = Method(self.model, self.horizon, self.chances), self.acting_states
        if self.form == "formula":
            gamma = UnknownDiscount.of_world(self.model, self.conventions)
            return [DiscountFormula(name, method, s, None, gamma) for s, name in self.formula_parts.items()]
        previous = StateValues("previous", replace(method, horizon=(self.horizon or 0) - 1), states)
        return [*([previous] if self.asks_previous else []), StateValues("v", method, states)]

    def parts(self) -> Sequence[Part]:
        if self.form != "formula":
            return super().parts()
        pairs = zip(super().parts(), self.acting_states, strict=True)
        return [replace(part, prompt=rf"\(V^\pi\)({literal_markdown(state)})") for part, state in pairs]

    def formulas_from(self, written: Mapping[str, str]) -> Answers:
        """Return each state's equation with the student's formulas put in. A bare 0 is not followed."""
        symbol, parts = self.conventions.discount_symbol, self.formula_parts
        own = {s: ratio.text(symbol) for s, ratio in policy_formulas(self.model, self.chances).items()}
        own |= {s: written[name] for s, name in parts.items() if written.get(name, "0") != "0"}

        def right_side(reward: Fraction, successors: Values) -> str:
            return " + ".join([f"({reward})", *(f"({p})*{symbol}*({own[s]})" for s, p in successors.items())])

        return {name: right_side(*self.equations[s]) for s, name in parts.items()}

    def has_fraction_keys(self) -> bool:
        return self.horizon is None

    def reward_values(self) -> list[Fraction]:
        return [self.equations[s].reward for s in self.acting_states]

    @property
    def is_random(self) -> bool:
        return any(len(row) > 1 for row in self.chances.values())

    @property
    def takes_one_action(self) -> bool:
        return len({action for state in self.acting_states for action in self.chances[state]}) == 1

    @property
    def policy_table(self) -> Table:
        def choice(row: Mapping[str, Fraction]) -> str:
            return ", ".join(a if p == 1 else f"{a} {number_text(p)}" for a, p in row.items())

        heading = "Probability of each action" if self.is_random else "Action"
        return Table(["State", heading], [[s, choice(self.chances[s])] for s in self.acting_states])

    slips_ignored = shared_mistake(
        mistakes.slips_ignored, when=lambda self: any(len(e.successors) > 1 for e in self.equations.values())
    )

    @mistake(mistakes.first_reward_discounted.message)
    def first_reward_discounted(self) -> Answers | None:
        is_formula = self.form == "formula"
        return self.mistaken_answers(one_power_too_high if is_formula else mistakes.first_reward_discounted)

    @mistake(mistakes.first_reward_only.message)
    def first_reward_only(self) -> Answers | None:
        if self.form == "formula":
            return {name: str(self.equations[s].reward) for s, name in self.formula_parts.items()}
        return None if self.horizon == 1 else self.answers_with(horizon=1)

    best_action_taken = shared_mistake(
        mistakes.best_action_taken, when=lambda self: self.horizon or self.discount not in (None, 1)
    )
    discount_left_out = shared_mistake(mistakes.discount_left_out, when=lambda self: self.horizon != 1)

    @mistake("You counted one step too few. The horizon is the number of rewards in the sum.")
    def one_step_short(self) -> Answers | None:
        return self.mistaken_answers(mistakes.one_sweep_short) if self.asks_previous else None

    @mistake("You counted one step too many. The values for horizon 0 are all zeros, not the rewards.")
    def one_step_over(self) -> Answers | None:
        return self.mistaken_answers(mistakes.one_sweep_over)

    @mistake("You used values of the same horizon. Each value comes from those with one step fewer to go.")
    def updated_in_place(self) -> Answers | None:
        return self.mistaken_answers(mistakes.updated_in_place)

    @mistake("You divided by 1 − γ. A cycle of two steps repeats with the factor γ², so divide by 1 − γ².")
    def cycle_as_one_step(self) -> Answers | None:
        equations, symbol = self.equations, self.conventions.discount_symbol
        sure = {s: next(iter(e.successors)) for s, e in equations.items() if len(e.successors) == 1}
        wrong = {
            state: Ratio((equations[state].reward, equations[other].reward), (ONE, -ONE))
            for state, other in sure.items()
            if other != state and sure.get(other) == state
        }
        if self.horizon or not wrong or self.discount == 1:
            return None
        if self.discount is None:
            return {self.formula_parts[state]: ratio.text(symbol) for state, ratio in wrong.items()}
        # The other states build on the cycle's wrong values.
        settled = {state: Equation(ratio.at(self.discount), {}) for state, ratio in wrong.items()}
        v = solve(equations | settled, self.discount)
        return {"v": [v[state] for state in self.acting_states]}
