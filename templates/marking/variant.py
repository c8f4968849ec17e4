"""A problem together with how it is marked: its key, tolerance, graders and known wrong answers."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import cycle, islice, tee
from typing import Any

from ...graders import Cell, Grader
from ...solvers.carry import Carry
from ..framework.parts import Answers, CellsByPart, Given, Place, exactly
from ..framework.problem import Mistake, Problem
from ..framework.rounding import honest_carries, round_up, rounded, unit
from ..framework.typed_values import plain
from .part_points import default_shares, in_proportion
from .working import Working

ZERO = Fraction(0)
_DISCOUNT_SYMBOLS = {"gamma": "γ", "beta": "β"}


@dataclass(frozen=True)
class MarkingOptions:
    """How the instructor wants a question marked. All but `decimals` may change after the exam is issued."""

    decimals: int | None = None
    tolerance: Fraction | None = None
    """None means one unit in the last decimal place asked for."""
    relative: Fraction | None = None
    follow_through: bool = True
    mistake_credit: Mapping[str, Fraction] = field(default_factory=dict[str, Fraction])
    weights: Mapping[str, Fraction] = field(default_factory=dict[str, Fraction])
    points: Fraction | None = None
    """The question's points. None outside an exam."""
    points_at_issue: Fraction | None = None
    """The points that were first split among the parts in round amounts. A later total keeps that split as
    nearly as it can. None leaves the split exact, as it was for locks before format 4."""


class Variant:
    def __init__(self, problem: Problem, marking: MarkingOptions | None = None) -> None:
        self.problem = problem
        self.marking = marking or MarkingOptions()
        self.decimals = problem.decimals() if self.marking.decimals is None else self.marking.decimals
        self.parts = {part.name: part for part in problem.parts()}
        self.steps: list[Fraction] = []
        """The values that the solver carried, in order."""
        self.solution = problem.solution = problem.solve(self._record_step)
        for name, part in self.parts.items():
            if part.labels and name not in self.solution.answers:
                raise ValueError(f"solve gives no answer for the part {name!r}")
        self.key: CellsByPart = {
            name: part.cells_of(self.solution.answers.get(name)) for name, part in self.parts.items()
        }
        self.worth: Callable[[str], Fraction] = lambda _mistake: ZERO
        """A known mistake's name → the least share of the question that it earns. An issued exam sets it."""

    def _record_step(self, value: Fraction) -> Fraction:
        self.steps.append(exactly(value))
        return self.steps[-1]

    @cached_property
    def plain_key(self) -> dict[str, Any]:
        """The key as JSON data, which is how the lock stores it."""
        return {name: plain(part.nested(self.key[name])) for name, part in self.parts.items()}

    @cached_property
    def working(self) -> Working:
        """The solver's own order of working, which the worked solution prints."""
        return self._working(lambda carry: self.problem.solve(carry).answers)

    @property
    def step_places(self) -> dict[int, Place]:
        """Step number → the cell that holds it."""
        return self.working.places

    @cached_property
    def other_workings(self) -> list[Working]:
        return [self._working(solve) for solve in self.problem.other_workings()]

    def working_from_actions(self, given: Given) -> Working | None:
        solve = self.problem.working_from_actions(given)
        return solve and self._working(solve)

    def _working(self, solve: Callable[[Carry], Answers]) -> Working:
        return Working(lambda carry: self.cells_of(solve(carry)))

    def cells_of(self, answers: Answers) -> CellsByPart:
        return {name: part.cells_of(answers[name]) for name, part in self.parts.items() if name in answers}

    def round(self, answer: CellsByPart) -> CellsByPart:
        """Round an answer to the decimal places that the question asks for."""
        return {
            name: tuple(
                [rounded(cell, self.decimals) if isinstance(cell, Fraction) else cell for cell in cells]
            )
            for name, cells in answer.items()
        }

    def ways_to_write(self, answer: CellsByPart) -> list[CellsByPart]:
        """Return an answer exact and rounded. Where actions tie, one way takes the first and one the last."""
        exact, short = self.exactly_written(answer), self._settled(max, self.round(answer))
        return [exact] if exact == short else [exact, short]

    def exactly_written(self, answer: CellsByPart) -> CellsByPart:
        return self._settled(min, answer)

    def _settled(self, pick: Callable[[frozenset[str]], str], answer: CellsByPart) -> CellsByPart:
        return {
            name: tuple([frozenset([pick(cell)]) for cell in cells if isinstance(cell, frozenset)])
            if self.parts[name].holds == "action"
            else cells
            for name, cells in answer.items()
        }

    def agrees(self, answer: CellsByPart, given: Given) -> bool:
        """Whether every cell that the student filled would be right if `answer` were the key."""
        for name, grader in self.graders.items():
            for other, cell in zip(answer[name], given[name], strict=True) if name in given else ():
                if cell is not None and not grader.accepts(other, cell):
                    return False
        return True

    @cached_property
    def honest_answers(self) -> list[CellsByPart]:
        """The answers that right work gives when it is rounded at the end, or at every step."""
        problem = self.problem
        worked = [problem.solve(carry).answers for carry in honest_carries(self.steps, self.decimals)]
        worked += problem.other_honest_answers(self.decimals)
        return [
            self.round({**self.key, **self.cells_of(answers)}) for answers in (self.solution.answers, *worked)
        ]

    @property
    def asked_tolerance(self) -> Fraction:
        chosen = self.marking.tolerance
        return unit(self.decimals) if chosen is None else chosen

    @cached_property
    def tolerance(self) -> Fraction:
        """The tolerance asked for, widened where honest rounding would fall outside it."""
        errors = (
            abs(cell - right)
            for answer in self.honest_answers
            for name, cells in answer.items()
            for cell, right in zip(cells, self.key[name], strict=True)
            if isinstance(cell, Fraction) and isinstance(right, Fraction) and cell is not right
        )
        worst, asked = max(errors, default=None), self.asked_tolerance
        return asked if worst is None or worst <= asked else round_up(worst, self.decimals + 1)

    def margin(self, key: Fraction) -> Fraction:
        """Return how far an answer may be from this cell of the key."""
        relative = self.marking.relative
        return max(self.tolerance, relative * abs(key)) if relative else self.tolerance

    @cached_property
    def graders(self) -> dict[str, Grader]:
        """The grader of each part that has a key."""
        symbol = self.problem.conventions.discount_symbol
        # Old exams mix the two symbols, so either is read as the course's own.
        uses_discount = "discount" in self.problem.parameters
        aliases = {other: symbol for other in _DISCOUNT_SYMBOLS if other != symbol and uses_discount}
        return {
            name: part.grader(self.key[name], self.tolerance, self.marking.relative, aliases)
            for name, part in self.parts.items()
            if not part.by_hand
        }

    @cached_property
    def shares(self) -> dict[str, Fraction]:
        """Each part's share of the question's points."""
        marking = self.marking
        weights = [(n, marking.weights.get(n, p.weight or len(p.labels))) for n, p in self.parts.items()]
        if not marking.points or marking.points_at_issue is None or marking.weights:
            return in_proportion({name: Fraction(weight) for name, weight in weights}, Fraction(1))
        written = self.problem.written_in_file
        stated = tuple(written.points.values()) if written else ()
        guessable = tuple(name for name, part in self.parts.items() if part.options)
        return default_shares(tuple(weights), stated, guessable, marking.points, marking.points_at_issue)

    @cached_property
    def keyed_share(self) -> Fraction:
        """The share of the question's points that its key marks; a person marks the rest."""
        return sum((self.shares[name] for name in self.graders), ZERO)

    def typed(self, answer: CellsByPart) -> dict[str, str]:
        """Return the text that a student would type for these cells, by part name."""
        return {name: grader.write(answer[name]) for name, grader in self.graders.items() if name in answer}

    @property
    def typed_key(self) -> dict[str, str]:
        """The key as typed text. It is exact, except that an irrational number is cut short."""
        places = self.decimals + 4

        def shortened(cell: Cell) -> Cell:
            return rounded(cell, places) if isinstance(cell, Fraction) and cell.denominator > 10**12 else cell

        return self.typed({name: tuple(map(shortened, cells)) for name, cells in self.key.items()})

    def mistake_answers(self) -> Iterator[tuple[Mistake, CellsByPart]]:
        """Yield each known mistake that applies, with the whole answer that it leads to."""
        return copy(self._mistake_answers)

    @cached_property
    def _mistake_answers(self) -> Iterator[tuple[Mistake, CellsByPart]]:
        """Each answer is worked out when first needed, since vetting stops at the first unfair mistake."""
        whole = ((m, {**self.key, **self.cells_of(answers)}) for m, answers in self.problem.known_mistakes())
        return tee(
            ((mistake, answer) for mistake, answer in whole if not self._lacks_only_one_tick(answer)), 1
        )[0]

    def _lacks_only_one_tick(self, answer: CellsByPart) -> bool:
        """Whether the answer is the key less one tick, which anyone may overlook without a misconception."""
        return any(
            answer == {**self.key, name: (right - {option},)}
            for name, part in self.parts.items()
            if part.holds == "ticks" and isinstance(right := self.key[name][0], frozenset)
            for option in right
        )

    def mistakes_giving(self, given: Given) -> Iterator[tuple[Mistake, CellsByPart]]:
        """Yield the known mistakes that give this answer in every cell."""
        if all(name in given and all(cell is not None for cell in given[name]) for name in self.graders):
            yield from (found for found in self.mistake_answers() if self.agrees(found[1], given))

    def explain(self, mistake: Mistake) -> str:
        return mistake.message.replace("γ", _DISCOUNT_SYMBOLS[self.problem.conventions.discount_symbol])

    @cached_property
    def lazy_answers(self) -> dict[str, CellsByPart]:
        """Answers that take no work, by name. Each covers only the parts that it guesses."""
        fillers: dict[str, list[Cell]] = {"zeros": [ZERO], "rewards": list(self.problem.reward_values())}
        numeric = {name: len(part.labels) for name, part in self.parts.items() if part.numeric}
        candidates: dict[str, CellsByPart] = {
            guess: {name: tuple(islice(cycle(values), size)) for name, size in numeric.items()}
            for guess, values in fillers.items()
            if values and numeric
        }
        for name, part in self.parts.items():
            if part.holds == "action" and len(part.labels) > 1:
                for action in part.options:
                    always = (frozenset([action]),) * len(part.labels)
                    candidates[f"always-{action}"] = {**candidates.get(f"always-{action}", {}), name: always}
        return candidates | {
            guess: self.cells_of(answers) for guess, answers in self.problem.lazy_guesses().items()
        }
