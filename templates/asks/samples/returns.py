"""The ask `return`: the discounted sum of listed rewards, or the returns in the episodes of a log."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

from ....solvers.arithmetic import ZERO
from ....solvers.returns import Return, discounted_return, return_formula
from ...framework.errors import InputError, located
from ...framework.parts import Answer, Part
from ...framework.typed_values import Between
from ...worlds.expressions import as_number, evaluate
from ...worlds.log_checks import check_whole_episodes
from ...worlds.log_rows import rewards_in
from ..ask import Ask
from ..keys import Keys
from ..mistakes import first_reward_discounted, first_reward_only
from ..work import KnownMistake, Work
from .episodes import OF_RETURNS, Episodes, WorkedReturn
from .learning_mistakes import discount_dropped
from .reading import SampleAsk, positions, read_samples, refuse

MAX_REWARDS, MAX_REPEATING = 12, 6

Stream = tuple[Sequence[Fraction], Sequence[Fraction]]
"""A sequence of rewards: the first rewards, and the rewards that then repeat for ever."""

tail_counted_once = KnownMistake(
    "tail-counted-once",
    "You counted the repeating rewards once. They go on for ever, which makes a geometric series.",
)
extra_discount_on_tail = KnownMistake(
    "extra-discount-on-tail",
    "The repeating part has one factor of γ too many. Its power is the number of rewards before it.",
)
tail_one_step_early = KnownMistake(
    "tail-one-step-early",
    "The repeating part has one factor of γ too few. Its power is the number of rewards before it.",
)
tail_not_discounted = KnownMistake(
    "tail-not-discounted",
    "You did not discount the repeating part to the start. Multiply it by γ once per reward before it.",
)
cycle_as_one_step = KnownMistake(
    "cycle-as-one-step",
    "You divided by 1 − γ. A cycle of k rewards repeats with γ to the power k, so divide by 1 minus that.",
)
OF_LISTED_REWARDS = (
    *(first_reward_discounted, discount_dropped, first_reward_only),
    *(tail_counted_once, extra_discount_on_tail, tail_one_step_early, tail_not_discounted, cycle_as_one_step),
)


@dataclass(frozen=True, eq=False)
class ListedReturn(SampleAsk):
    rewards: Sequence[Fraction]
    repeat: Sequence[Fraction]
    discount: Fraction | str
    """A number, or the name of the symbol if the answer is a formula."""

    KEYS = ("rewards", "repeat", "give", "log", "episode", "steps")
    WORDING = "asks/samples/listed_return.md"
    NAMES_ITS_SYMBOL = True
    MISTAKES = tuple(dict.fromkeys([*OF_LISTED_REWARDS, *OF_RETURNS]))

    @classmethod
    def read(cls, keys: Keys) -> Ask:
        if "rewards" not in keys and "repeat" not in keys:
            return EpisodeReturns.read(keys)
        refuse(keys, ("log", "episode", "steps"), "where the rewards are listed")
        rewards, repeat = _numbers(keys, "rewards", MAX_REWARDS), _numbers(keys, "repeat", MAX_REPEATING)
        if not rewards and not repeat:
            raise InputError("give at least one reward, under rewards or repeat")
        if keys.get("give", Literal["value", "formula"], "value") == "value":
            return cls(
                keys.name, Part.number(keys.name, r"\(G\)"), rewards, repeat, keys.setting.needed_discount
            )
        symbol = keys.setting.conventions.discount_symbol
        aliases = dict.fromkeys(sorted({"gamma", "beta"} - {symbol}), symbol)
        boxes = Part.formula(keys.name, r"\(G\)", symbols=[symbol], aliases=aliases)
        return cls(keys.name, boxes, rewards, repeat, symbol)

    @cached_property
    def _misread(self) -> dict[KnownMistake | None, list[Stream]]:
        """Each mistake that can be made, with the streams whose returns the student adds up."""
        rewards, repeat, count = self.rewards, self.repeat, len(self.rewards)
        streams: dict[KnownMistake | None, list[Stream]] = {
            first_reward_discounted: [((ZERO, *rewards), repeat)],
            first_reward_only: [(self.reward_values()[:1], ())],
        }
        if not repeat and self.discount != 1:
            streams[discount_dropped] = [([sum(rewards, ZERO)], ())]
        if rewards and repeat:
            streams[tail_counted_once] = [(self.reward_values(), ())]
            streams[extra_discount_on_tail] = [(rewards, ()), ([ZERO] * (count + 1), repeat)]
            streams[tail_one_step_early] = [(rewards, ()), ([ZERO] * (count - 1), repeat)]
        if count > 1 and repeat:
            streams[tail_not_discounted] = [(rewards, ()), ((), repeat)]
        if len(repeat) > 1:
            each_for_ever = [([ZERO] * start, [reward]) for start, reward in enumerate(repeat, count)]
            streams[cycle_as_one_step] = [(rewards, ()), *each_for_ever]
        return streams

    def can_make(self, mistake: KnownMistake) -> bool:
        return mistake in self._misread

    def solve(self, work: Work) -> Answer:
        streams = (work.mistake and self._misread.get(work.mistake)) or [(self.rewards, self.repeat)]
        if isinstance(discount := self.discount, str):
            return " + ".join(return_formula(first, repeat, discount) for first, repeat in streams)
        return sum(discounted_return(first, discount, repeat, work.carry).value for first, repeat in streams)

    def working(self, work: Work, shown: set[object]) -> Return | None:
        """Return the terms of the sum, or None for a formula."""
        if isinstance(self.discount, str):
            return None
        return discounted_return(self.rewards, self.discount, self.repeat)

    def reward_values(self) -> list[Fraction]:
        return [*self.rewards, *self.repeat]


def _numbers(keys: Keys, key: str, most: int) -> list[Fraction]:
    """Read a list of expressions, or one expression for a number or a list."""
    data = keys.get(key, Any, [])
    listed = keys.get(key, tuple[Any, ...], ()) if isinstance(data, list) else [data]
    with located(key):
        values = [evaluate(item, keys.setting.values) for item in listed]
        numbers = [as_number(n) for value in values for n in (value if isinstance(value, tuple) else [value])]
        Between(0, most).check(numbers)
    return numbers


@dataclass(frozen=True, eq=False)
class EpisodeReturns(SampleAsk):
    episodes: Episodes
    steps: Sequence[int]
    """The positions in the log, from 0, from which the returns are asked for."""
    by_episode: bool = False
    """Whether the boxes are named after whole episodes."""

    WORDING = "asks/samples/episode_returns.md"
    NAMES_ITS_SYMBOL = True

    @classmethod
    def read(cls, keys: Keys) -> Self:
        keys.get("give", Literal["value"], "value")
        if not keys.log_of(keys):
            raise InputError("list the 'rewards', or give the question or the part a 'log'")
        samples = read_samples(keys)
        if not samples.is_unbroken:
            check_whole_episodes(samples.log, samples.terminal, "A return")
        episodes = Episodes(samples, keys.setting.needed_discount)
        if "steps" in keys:
            refuse(keys, ["episode"], "beside 'steps', which count through the whole log")
            return cls.from_steps(keys.name, episodes, positions(keys, "steps", len(samples.log)))
        numbers = positions(keys, "episode", len(samples.episodes))
        boxes = Part.vector(keys.name, "The return", [f"Episode {number + 1}" for number in numbers])
        return cls(keys.name, boxes, episodes, [episodes.starts[number] for number in numbers], True)

    @classmethod
    def from_steps(cls, name: str, episodes: Episodes, steps: Sequence[int]) -> Self:
        boxes = Part.vector(name, "The return from each step", [f"Step {at + 1}" for at in steps])
        return cls(name, boxes, episodes, steps)

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """The episode of each step that is asked about, and the step's time in it. Both count from 0."""
        starts = self.episodes.starts
        return [(episode := bisect_right(starts, at) - 1, at - starts[episode]) for at in self.steps]

    def can_make(self, mistake: KnownMistake) -> bool:
        return mistake in OF_RETURNS and self.episodes.discount != 1

    def solve(self, work: Work) -> Answer:
        return [self.episodes.returns(work, episode)[time] for episode, time in self.places]

    def working(self, work: Work, shown: set[object]) -> list[WorkedReturn]:
        return self.episodes.working(work, [episode for episode, _ in self.places], shown)

    def reward_values(self) -> list[Fraction]:
        return rewards_in(self.episodes.samples.log)
