from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

from ... import Between, InputError, Part, Reward, Rng, Share, drawn, option
from ...asks.mistakes import first_reward_discounted, first_reward_only
from ...asks.problem import AskProblem, shared_mistake
from ...asks.samples import returns
from ...asks.samples.learning_mistakes import discount_dropped

_REWARDS = [Fraction(reward) for reward in (*range(-9, 0), *range(1, 13))]
_DISCOUNTS = [Fraction(tenths, 10) for tenths in (4, 5, 6, 7, 8, 9)]
_BOUND_DISCOUNTS = [Fraction(text) for text in ("0.2", "0.5", "0.6", "0.75", "0.8", "0.9", "0.95", "0.98")]


class DiscountedSum(AskProblem):
    """The discounted return of a sequence of rewards."""

    title = "Discounted return"
    forms = {
        "finite": {"tail": "none"},
        "cycle": {"tail": "cycle"},
        "bound": {"ask": "bound"},
        "formula": {"ask": "formula"},
        "cycle-formula": {"ask": "formula", "tail": "cycle"},
    }

    ask: Literal["value", "formula", "bound"] = option(
        "value",
        "value: ask for the return. formula: for its formula in the discount. bound: for the largest "
        "possible return.",
    )
    tail: Literal["constant", "cycle", "none"] = option(
        "constant",
        "What follows the first rewards. constant: one reward for ever. cycle: two in turn. none: nothing.",
    )

    first_reward_discounted = shared_mistake(first_reward_discounted)
    discount_dropped = replace(
        shared_mistake(discount_dropped),
        message="You added the rewards as they are. The reward t steps ahead is multiplied by γ to the "
        "power t.",
    )
    first_reward_only = shared_mistake(first_reward_only)
    tail_counted_once = shared_mistake(returns.tail_counted_once)
    extra_discount_on_tail = shared_mistake(returns.extra_discount_on_tail)
    tail_one_step_early = shared_mistake(returns.tail_one_step_early)
    tail_not_discounted = shared_mistake(returns.tail_not_discounted)
    cycle_as_one_step = shared_mistake(returns.cycle_as_one_step)

    @drawn
    def discount(self, rng: Rng) -> Share | None:
        """The discount factor. A formula question has none."""
        if self.ask == "formula":
            return None
        return rng.choice(_BOUND_DISCOUNTS if self.ask == "bound" else _DISCOUNTS)

    @drawn
    def rewards(self, rng: Rng) -> Annotated[tuple[Reward, ...], Between(0, 12)]:
        """The first rewards, before any that repeat."""
        if self.ask == "bound":
            return ()
        return tuple(rng.sample(_REWARDS, 2 if self.repeat else 4))

    @drawn
    def repeat(self, rng: Rng) -> Annotated[tuple[Reward, ...], Between(0, 6)]:
        """The rewards that then repeat for ever, if any. With ask = "bound", the largest possible reward."""
        if self.ask == "bound":
            return (rng.number(2, 150),)
        return tuple(rng.sample(_REWARDS, ("none", "constant", "cycle").index(self.tail)))

    def check(self) -> None:
        if not self.rewards and not self.repeat:
            raise InputError("give at least one reward, under rewards or repeat")
        if self.ask == "formula" and self.discount is not None:
            raise InputError(
                'discount: ask = "formula" leaves the discount as a symbol, so it takes no value'
            )
        if self.ask == "bound" and (self.rewards or len(self.repeat) != 1 or self.repeat[0] <= 0):
            raise InputError(
                'ask = "bound" takes no rewards, and one positive number in repeat: the largest reward'
            )

    def list_asks(self) -> list[returns.ListedReturn]:
        caption = r"The largest possible \(G\)" if self.ask == "bound" else r"\(G\)"
        boxes = (Part.formula if self.ask == "formula" else Part.number)("return", caption)
        discount = self.conventions.discount_symbol if self.discount is None else self.discount
        return [returns.ListedReturn("return", boxes, self.rewards, self.repeat, discount)]

    def decimals(self) -> int:
        # Ask for enough places that a student who rounds a power of the discount to them loses nothing.
        highest_power = len(self.rewards) - (not self.repeat)
        return min(max(2, highest_power), 4)

    def has_fraction_keys(self) -> bool:
        return len(self.repeat) > 1
