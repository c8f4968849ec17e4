from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Annotated, Any, Literal

from ... import Answers, Between, Carry, InputError, Part, Problem, Rng, Solution, drawn, option
from ...framework.errors import located, unknown
from ...framework.problem import Mistake
from ...worlds.names import check_no_repeats
from . import bank

LETTERS = "ABCDEF"
_TRIES_FOR_UNRELATED_IDEAS = 50


class Concepts(Problem):
    """Which statements about MDPs and learning are true: single or multiple choice."""

    title = "Concepts"
    forms = {
        "one-true": {"ask": "one-true"},
        "one-false": {"ask": "one-false"},
        "topic": {"topics": ["convergence"]},
        "advanced": {"topics": ["prediction", "approximation", "policy-gradient"]},
    }
    same_for_everyone = ("ideas", "count", "topics", "exclude")

    ask: Literal["all-true", "one-true", "one-false"] = option(
        "all-true",
        "all-true: choose every true statement. one-true: the only true one. one-false: the only false one.",
    )
    count: Annotated[int, Between(3, len(LETTERS))] = option(4, "The number of ideas to draw.")
    topics: Annotated[tuple[bank.Topic, ...], Between(1, 20)] | bank.Topic = option(
        [
            *("markov", "values", "planning", "model-based"),
            *("on-off-policy", "convergence", "exploration", "bootstrapping"),
        ],
        "The topics to draw from. TD and Monte Carlo are under prediction.",
    )
    exclude: tuple[str, ...] = option([], 'Ideas to leave out, such as "sarsa-target".')
    ideas: tuple[str, ...] = option(
        [],
        "The 3 to 6 ideas that everyone gets, in place of count, topics and exclude. "
        "If none are given, each exam draws its own.",
    )

    @drawn
    def statements(self, rng: Rng) -> Annotated[tuple[str, ...], Between(2, len(LETTERS))]:
        """The statements in order, each as an idea's name plus ":true" or ":false"."""
        self._check_ideas()
        # Order and truth are drawn separately, so neither an idea nor its place hints at the key.
        ideas = rng.shuffled(self.ideas or self._draw_ideas(self.count, (), rng))
        if not ideas:
            raise InputError(
                f"these topics have fewer than {self.count} unrelated ideas; add a topic or lower count"
            )
        truths = rng.choice(self.truth_patterns(len(ideas)))
        return tuple(
            f"{idea}:{'true' if true else 'false'}" for idea, true in zip(ideas, truths, strict=True)
        )

    def truth_patterns(self, count: int) -> list[tuple[bool, ...]]:
        """Return the allowed orders of true and false, over which no guess averages above a quarter."""
        if self.ask != "all-true":
            odd_ones = range(count + self._offers_none(count))
            return [tuple((at == odd) == (self.ask == "one-true") for at in range(count)) for odd in odd_ones]
        # Some statement is always true, since on paper no tick looks like no answer.
        # Of three statements, one or all are true: any other mix lets some guess average over a quarter.
        sizes = (1, 3) if count == 3 else range(1, count)
        return [truths for truths in product((True, False), repeat=count) if sum(truths) in sizes]

    def _offers_none(self, count: int) -> bool:
        """Return whether to add the choice "none of these", since a guess among three would earn a third.

        Variants that were issued without `ideas` keep their three choices.
        """
        return self.ask != "all-true" and count == 3 and bool(self.ideas)

    def draw_for_everyone(self, others: Sequence[Problem], rng: Rng) -> Mapping[str, Any]:
        own = [statement.idea for statement in self.lettered.values()]
        return {"ideas": tuple(sorted(self._draw_ideas(len(own), others, rng) or own))}

    def _draw_ideas(self, count: int, others: Sequence[Problem], rng: Rng) -> list[str]:
        """Draw unrelated ideas that `others` give away least, or [] if the topics have too few."""
        topics = [self.topics] if isinstance(self.topics, str) else self.topics
        pool = [s for s in bank.statements().values() if s.true and s.topic in topics]
        pool = [statement for statement in pool if statement.idea not in self.exclude]
        exposure = {s: max((_exposure(s, other) for other in others), default=0) for s in pool}
        found: list[list[bank.Statement]] = []
        for attempt in range(_TRIES_FOR_UNRELATED_IDEAS):
            order = rng.shuffled(pool)
            # The least exposed ideas can rule out too many others, so only every other try starts with them.
            if attempt % 2 == 0:
                order.sort(key=exposure.__getitem__)
            if len(chosen := _unrelated(order, count)) == count:
                found.append(chosen)
                if not any(map(exposure.get, chosen)):
                    break
        if not found:
            return []
        return [s.idea for s in min(found, key=lambda chosen: sum(exposure[s] for s in chosen))]

    def given_away_by(self, other: Problem) -> Sequence[str]:
        return sorted(statement.idea for statement in self.lettered.values() if _exposure(statement, other))

    def _check_ideas(self) -> None:
        known = bank.statements()
        for name, ideas in (("exclude", self.exclude), ("ideas", self.ideas)):
            for idea in ideas:
                if f"{idea}:true" not in known:
                    with located(name):
                        raise unknown("idea", idea, {statement.idea for statement in known.values()})
        with located("ideas"):
            if self.ideas:
                Between(3, len(LETTERS)).check(self.ideas)
            check_no_repeats(self.ideas)

    def check(self) -> None:
        self._check_ideas()
        known = bank.statements()
        with located("statements"):
            for name in self.statements:
                if name not in known:
                    raise unknown("statement", name, known)
            check_no_repeats(self.statements)
            if self.ideas and sorted(self.ideas) != sorted(known[name].idea for name in self.statements):
                raise InputError("these are not about the listed ideas; set either statements or ideas")
            if self.ask != "all-true" and len(self.right) != 1:
                side = self.ask.removeprefix("one-")
                raise InputError(
                    f"ask = {self.ask!r} needs exactly one {side} statement, not {len(self.right)}"
                )

    @cached_property
    def lettered(self) -> dict[str, bank.Statement]:
        return {
            letter: bank.statements()[name] for letter, name in zip(LETTERS, self.statements, strict=False)
        }

    @cached_property
    def none_option(self) -> dict[str, str]:
        """Letter → text of the choice "none of these". Empty if that choice is not offered."""
        count, side = len(self.statements), self.ask.removeprefix("one-")
        return {LETTERS[count]: f"None of these statements is {side}."} if self._offers_none(count) else {}

    @cached_property
    def right(self) -> list[str]:
        wanted = [letter for letter, s in self.lettered.items() if s.true != (self.ask == "one-false")]
        return wanted or list(self.none_option)

    def parts(self) -> list[Part]:
        prompt = {"all-true": "True statements", "one-true": "The true statement"}
        options = {letter: statement.text for letter, statement in self.lettered.items()} | self.none_option
        caption, single = prompt.get(self.ask, "The false statement"), self.ask != "all-true"
        return [
            Part.choices(
                "answer", caption, options, texts=options.values(), single=single, per_option=not single
            )
        ]

    def solve(self, carry: Carry) -> Solution:
        return Solution({"answer": self.right})

    def flaws(self) -> Iterator[str]:
        if any(a.hints & b.hints for a, b in combinations(self.lettered.values(), 2)):
            yield "related-statements"

    def lazy_guesses(self) -> dict[str, Answers]:
        return {"everything": {"answer": list(self.lettered)}, "nothing": {"answer": []}}

    def exemptions(self) -> dict[str, str]:
        reasons = {"distinct-keys": "a choice among a few statements has few possible keys"}
        if self.ideas:
            reasons["distinct-questions"] = "everyone has the same ideas, which have few orders and forms"
        # Pinned statements have one key for the whole class, so no average protects them.
        if self.ask == "all-true" and self.ideas:
            reason = "credit is per statement, so a guess is held to a quarter only on average"
            reasons |= {f"lazy-guess:{guess}": reason for guess in self.lazy_guesses()}
        return reasons

    def known_mistakes(self) -> Iterator[tuple[Mistake, Answers]]:
        """Yield a mistake for each false statement ticked as true. A tick left out shows no misconception."""
        others = self.right if self.ask == "all-true" else []
        for letter, statement in self.lettered.items():
            if not statement.true and self.ask != "one-false":
                mistake = Mistake(statement.idea, f"“{statement.text}” is false. {statement.reason}")
                yield mistake, {"answer": [*others, letter]}


def _exposure(statement: bank.Statement, other: Problem) -> int:
    """Return 2 if `other` asks about the same idea, 1 if `other` helps to judge the statement, or else 0."""
    if not isinstance(other, Concepts):
        return int(other.name in statement.given_away_by)
    return max(bool(statement.hints & s.hints) + (statement.idea == s.idea) for s in other.lettered.values())


def _unrelated(statements: Sequence[bank.Statement], count: int) -> list[bank.Statement]:
    """Return the first `count` statements, or fewer, that are unrelated to each other."""
    chosen: list[bank.Statement] = []
    for statement in statements:
        if len(chosen) < count and not any(statement.hints & other.hints for other in chosen):
            chosen.append(statement)
    return chosen
