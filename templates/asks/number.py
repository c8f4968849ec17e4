"""The ask `number`: the instructor's own arithmetic on the variables and earlier parts. It needs no MDP."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from ..framework.errors import InputError, located
from ..framework.parts import Answer, Part
from ..worlds.expressions import number, with_values
from .ask import Ask
from .keys import Keys
from .names import NamesInWork
from .work import Work


@dataclass(frozen=True, eq=False)
class Numbers(Ask):
    keys: Keys
    expressions: Sequence[object]
    labels: Sequence[str]
    """Empty for a single number."""

    KEYS = ("answer", "labels", "horizon", "policy")
    WORDING = "asks/number.md"
    NEEDS_TEXT = True

    @classmethod
    def read(cls, keys: Keys) -> Self:
        if not isinstance(answer := keys.get("answer", Any), list):
            return cls(keys.name, keys, [answer], keys.names("labels")[:1] if "labels" in keys else ())
        expressions = keys.get("answer", tuple[Any, ...])
        labels = (
            keys.names("labels") if "labels" in keys else [str(n) for n in range(1, len(expressions) + 1)]
        )
        if not expressions or len(set(labels)) != len(expressions):
            raise InputError(
                f"labels: give a different one for each of the answer's {len(expressions)} numbers"
            )
        return cls(keys.name, keys, expressions, labels)

    def part(self) -> Part:
        return (
            Part.vector(self.name, "Answer", self.labels) if self.labels else Part.number(self.name, "Answer")
        )

    def solve(self, work: Work) -> Answer:
        with located("answer"):
            numbers = [work.carry(self._number(expression, work)) for expression in self.expressions]
        return numbers if self.labels else numbers[0]

    def _number(self, expression: object, work: Work) -> Fraction:
        try:
            return number(expression, NamesInWork(self.keys, work))
        except InputError:
            if work is work.right:
                raise
            # The student's values give no number, as when one divides by 0. Other parts still follow through.
            return self._number(expression, work.right)

    def working(self, work: Work, shown: set[object]) -> list[str]:
        """Return each expression with its numbers put in, or "" where that shows no arithmetic."""
        names = NamesInWork(self.keys, work)
        with located("answer"):
            lines = [with_values(str(expression), names) for expression in self.expressions]
        return [line if " " in line or "^" in line else "" for line in lines]
