from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Annotated, Literal

from .. import Answers, Between, Carry, InputError, Part, Problem, Rng, Solution, drawn, option
from ..errors import located, unknown
from ..problem import Mistake
from . import bank

LETTERS = "ABCDEF"
_TRIES_FOR_UNRELATED_IDEAS = 50


class Concepts(Problem):
    """Which statements about MDPs and reinforcement learning are true: single or multiple choice."""

    title = "Concepts"
    forms = {
        "one-true": {"ask": "one-true"},
        "one-false": {"ask": "one-false"},
        "topic": {"topics": ["convergence"]},
        "advanced": {"topics": ["prediction", "approximation", "policy-gradient"]},
    }

    ask: Literal["all-true", "one-true", "one-false"] = option(
        "all-true", "Whether to choose all the true statements, the one true one, or the one false one."
    )
    count: Annotated[int, Between(3, len(LETTERS))] = option(4, "The number of statements to draw.")
    topics: Annotated[tuple[bank.Topic, ...], Between(1, 20)] | bank.Topic = option(
        [
            *("markov", "values", "planning", "model-based"),
            *("on-off-policy", "convergence", "exploration", "bootstrapping"),
        ],
        "The topics to draw from. Besides the default ones, there are prediction (TD and Monte Carlo), "
        "approximation and policy-gradient.",
    )
    exclude: tuple[str, ...] = option([], 'Ideas to leave out, such as "sarsa-target".')

    @drawn
    def statements(self, rng: Rng) -> Annotated[tuple[str, ...], Between(2, len(LETTERS))]:
        """The statements in order, each as an idea's name plus ":true" or ":false"."""
        # Ideas and truth are drawn apart, so neither a statement's subject nor its place hints at the key.
        ideas = self._draw_ideas(rng)
        if self.ask == "all-true":
            pattern = rng.integer(1, 2**self.count - 2)
            truths = [bool(pattern >> place & 1) for place in range(self.count)]
        else:
            odd_one = rng.integer(0, self.count - 1)
            truths = [(place == odd_one) == (self.ask == "one-true") for place in range(self.count)]
        return tuple(
            f"{idea}:{'true' if true else 'false'}" for idea, true in zip(ideas, truths, strict=True)
        )

    def _draw_ideas(self, rng: Rng) -> list[str]:
        topics = [self.topics] if isinstance(self.topics, str) else self.topics
        pool = [s for s in bank.statements().values() if s.true and s.topic in topics]
        pool = [statement for statement in pool if statement.idea not in self.exclude]
        for _ in range(_TRIES_FOR_UNRELATED_IDEAS):
            chosen: list[bank.Statement] = []
            for statement in rng.shuffled(pool):
                if not any(statement.hints & other.hints for other in chosen):
                    chosen.append(statement)
                if len(chosen) == self.count:
                    return [statement.idea for statement in chosen]
        raise InputError(
            f"these topics have fewer than {self.count} unrelated ideas; add a topic or lower count"
        )

    def check(self) -> None:
        known = bank.statements()
        for idea in self.exclude:
            if f"{idea}:true" not in known:
                with located("exclude"):
                    raise unknown("idea", idea, {statement.idea for statement in known.values()})
        with located("statements"):
            for name in self.statements:
                if name not in known:
                    raise unknown("statement", name, known)
            if len(set(self.statements)) < len(self.statements):
                raise InputError("one is listed twice")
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
    def right(self) -> list[str]:
        return [letter for letter, s in self.lettered.items() if s.true != (self.ask == "one-false")]

    def parts(self) -> list[Part]:
        prompt = {"all-true": "True statements", "one-true": "The true statement"}
        texts = [statement.text for statement in self.lettered.values()]
        caption = prompt.get(self.ask, "The false statement")
        return [Part.choices("answer", caption, self.lettered, texts=texts, single=self.ask != "all-true")]

    def solve(self, carry: Carry) -> Solution:
        return Solution({"answer": self.right})

    def flaws(self) -> Iterator[str]:
        if any(a.hints & b.hints for a, b in combinations(self.lettered.values(), 2)):
            yield "related-statements"

    def lazy_guesses(self) -> dict[str, Answers]:
        return {"everything": {"answer": list(self.lettered)}, "nothing": {"answer": []}}

    def exemptions(self) -> dict[str, str]:
        return {"distinct-keys": "a choice among a few statements has few possible keys"}

    def subjects(self) -> frozenset[str]:
        return frozenset().union(*(statement.hints for statement in self.lettered.values()))

    def known_mistakes(self) -> Iterator[tuple[Mistake, Answers]]:
        """Each false statement is a misconception, shown by every answer that takes it to be true."""
        sizes = range(1, len(self.lettered) + 1) if self.ask == "all-true" else [1]
        answers = [ticked for size in sizes for ticked in combinations(self.lettered, size)]
        for letter, statement in self.lettered.items():
            if not statement.true:
                mistake = Mistake(statement.idea, f"“{statement.text}” is false. {statement.reason}")
                believed = (ticked for ticked in answers if (letter in ticked) != (self.ask == "one-false"))
                yield from ((mistake, {"answer": ticked}) for ticked in believed)
