from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from ... import Between, InputError, Reward, Rng, drawn, option
from ...asks.problem import shared_mistake
from ...asks.samples import explore
from ...families.action_probabilities import ActionProbabilities
from ...worlds.names import check_actions, check_names

_LARGEST_DRAWN_ODDS = 81


class SoftmaxPolicy(ActionProbabilities):
    """The probability of each action under a softmax policy."""

    title = "Softmax exploration"
    forms = {"base": {"rule": "base"}, "temperature": {"rule": "temperature"}}

    actions: Annotated[tuple[str, ...], Between(2, 8)] = option(
        ["up", "down", "left", "right"], "The actions to draw values for."
    )

    proportional_to_q = shared_mistake(explore.proportional_to_q)
    not_normalised = shared_mistake(explore.not_normalised)
    temperature_ignored = shared_mistake(explore.temperature_ignored)
    temperature_multiplied = shared_mistake(explore.temperature_multiplied)
    base_e = shared_mistake(explore.base_e)
    power_swapped = shared_mistake(explore.power_swapped)

    @drawn
    def rule(self, _rng: Rng) -> Literal["temperature", "base"]:
        """temperature: an action's weight is exp(Q/τ). base: it is c^Q. The default follows the course."""
        if self.pinned.get("base") is not None:
            return "base"
        return "temperature" if self.pinned.get("temperature") is not None else self.conventions.softmax

    @drawn
    def base(self, rng: Rng) -> explore.Base | None:
        """The base c in the weight c^Q."""
        return Fraction(rng.choice((2, 3))) if self.rule == "base" else None

    @drawn
    def temperature(self, rng: Rng) -> explore.Temperature | None:
        """The temperature τ in the weight exp(Q/τ)."""
        return Fraction(rng.choice(("0.5", "2", "3", "4", "5"))) if self.rule == "temperature" else None

    @drawn
    def q(self, rng: Rng) -> Annotated[dict[str, Reward], Between(2, 8)]:
        """The action values: action → Q(s, a)."""
        others = len(self.actions) - 1
        if self.base:
            span = max(n for n in range(2, 6) if n == 2 or self.base**n <= _LARGEST_DRAWN_ODDS)
            gaps = [*rng.sample(range(1, span + 1), 2), *(rng.integer(0, span) for _ in range(others - 2))]
            top = rng.number(span - 2, span + 1)
            values = [top, *(top - gap for gap in gaps[:others])]
        else:
            # Each Q/τ is a whole number of tenths, so the division needs no rounding.
            highest = rng.integer(8, 25)
            tenths = [highest, *rng.sample(range(-10, highest), others)]
            values = [n * (self.temperature or Fraction(1)) / 10 for n in tenths]
        return dict(zip(self.actions, rng.shuffled(values), strict=True))

    def check(self) -> None:
        check_actions(self.actions)
        check_names(self.q)
        if self.base and self.temperature:
            raise InputError("set either base or temperature, not both, and make rule agree with that choice")
        if not self._choice.can_be_worked_out:
            raise InputError(f"q: {explore.TOO_FAR_APART}")

    @cached_property
    def _choice(self) -> explore.SoftmaxChoice:
        return explore.SoftmaxChoice(*self.asked, self.base, self.temperature)

    def list_asks(self) -> list[explore.SoftmaxChoice]:
        return [self._choice]

    @property
    def shift(self) -> Fraction:
        return self._choice.shift(self.q)

    def has_fraction_keys(self) -> bool:
        return True

    def exemptions(self) -> dict[str, str]:
        if self.base and all(value.denominator == 1 for value in self.q.values()):
            return {}
        return {"by-hand": "the weights are irrational and need a calculator"}
