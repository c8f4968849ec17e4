"""The order in which a question is worked: which answer cell holds each step, and what follows from it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import count

from ..graders import Cell
from ..solvers.carry import Carry
from .parts import Place, Sheet, by_place

_ANY_NUMBER = Fraction(317, 1009)


class Working:
    def __init__(self, solve: Callable[[Carry], Sheet]) -> None:
        self._solve = solve

    @cached_property
    def places(self) -> dict[int, Place]:
        """Step number → the first cell that holds that step, in the order of the steps.

        Each step is nudged by its own tiny amount, and the cell that comes out equal to it holds it.
        """
        steps: list[Fraction] = []

        def nudge(value: Fraction) -> Fraction:
            steps.append(value + Fraction(pow(7, len(steps) + 9, 999_983), 10**15))
            return steps[-1]

        first_place: dict[tuple[int, int], Place] = {}
        for place, cell in self._cells(nudge).items():
            if isinstance(cell, Fraction):
                first_place.setdefault(cell.as_integer_ratio(), place)
        places = (first_place.get(step.as_integer_ratio()) for step in steps)
        return {step: place for step, place in enumerate(places) if place}

    def expected(self, written: Mapping[Place, Cell]) -> dict[Place, Cell]:
        """What each cell should hold, given the values that were `written` for the steps before it."""
        before_writing: dict[Place, Cell] = {}
        steps = count()

        def use_written(value: Fraction) -> Fraction:
            place = self.places.get(next(steps))
            if place is None:
                return value
            before_writing[place] = value
            own = written.get(place)
            return own if isinstance(own, Fraction) else value

        cells = self._cells(use_written)
        return cells and cells | before_writing

    def slipped(self, step: int, error: Fraction) -> dict[Place, Cell]:
        """The cells of someone who is off by `error` in one step, and goes on rightly from there."""
        steps = count()
        return self._cells(lambda value: value + error if next(steps) == step else value)

    @cached_property
    def worked_out(self) -> set[Place]:
        """The cells that take the question's own numbers to work out.

        The others only copy, pick, average or compare earlier cells: if those all hold one number, they
        come out as that number or as 0.
        """
        expected = self.expected(dict.fromkeys(self.places.values(), _ANY_NUMBER))
        return {place for place, cell in expected.items() if cell not in (_ANY_NUMBER, 0)}

    def _cells(self, carry: Carry) -> dict[Place, Cell]:
        try:
            return by_place(self._solve(carry))
        except (ArithmeticError, ValueError):
            return {}  # the values lead nowhere, as when they make a divisor zero
