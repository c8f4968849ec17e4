"""The class's answers, pooled by question, so that each can be marked against classmates' variants too."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from ....generator.exam.papers import Item
from ....generator.exam.students import Student
from ....graders import Cell
from ....templates.framework.parts import Place
from ...responses.records import Response
from ..identify.attempts import Attempt
from ..results import QuestionResult, StudentResult

Places = frozenset[Place]
Likeness = Literal["right", "half right", "near"]
"""How an answer can resemble a key. A known mistake counts as half right. An answer is near if it ranks among
the class's answers as its key ranks among the keys, as after a slip, or a mistake that everyone makes.
Follow-through counts for nothing, since it is earned on any variant."""

_NEAR = 0.125  # Near ranks differ by at most this share of the class, as one in four do by chance.
_FEWEST_TO_RANK = 5  # Among fewer variants, a rank says nothing.
_CLASSMATES = 12  # An answer is tried on this many other variants: enough, averaged over a pool.


@dataclass(eq=False)
class MarkedAnswer:
    """One student's answer to one question."""

    student: Student
    result: QuestionResult
    item: Item
    responses: Sequence[Response]
    pool: "Pool"
    cells: dict[Place, Cell]
    """The cells that were filled in and could be read."""
    right: Places

    @property
    def question(self) -> str:
        return self.item.question.id

    @cached_property
    def source(self) -> str:
        """The name of the answer's file, and in a workbook of its sheet."""
        first = next(r for r in self.responses if not r.blank)
        return str(first.scan.paper.scans.folder) if first.scan else first.place.rpartition(", line ")[0]

    def given(self, places: Places | None) -> Places:
        """Return the places that were filled in. Here and elsewhere, None stands for every place."""
        return frozenset(self.cells) if places is None else places.intersection(self.cells)

    def is_right(self, places: Places | None = None) -> bool:
        """Whether some of these places were filled in, and each filled place is right."""
        given = self.given(places)
        return bool(given) and given <= self.right


class _Numbers(NamedTuple):
    """The numbers that a class wrote in one cell, and those students' keys. Both lists are sorted."""

    written: list[float]
    keys: list[float]


class Pool:
    """The answers to one question, on variants that have the same cells."""

    def __init__(self) -> None:
        self.answers: list[MarkedAnswer] = []

    @cached_property
    def items(self) -> list[Item]:
        return list({answer.item.code: answer.item for answer in self.answers}.values())

    @cached_property
    def is_same_for_all(self) -> bool:
        """Whether everyone has one key, as on a fixed question. The answers then fit any lock."""
        first, *others = self.items
        same_keys = others and all(item.variant.key == first.variant.key for item in others)
        return bool(same_keys) or first.question.template.is_own_content()

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {item.code: at for at, item in enumerate(self.items)}

    def classmates_items(self, item: Item) -> list[Item]:
        """Return the variants that follow this item's in the pool, wrapping round at the end."""
        start, count = self._positions[item.code], len(self.items)
        return [self.items[(start + step) % count] for step in range(1, min(count, _CLASSMATES + 1))]

    def is_like(self, likeness: Likeness, answer: MarkedAnswer, item: Item, given: Places) -> bool:
        """Whether the answer's cells at `given` resemble the key of `item`."""
        if likeness == "near":
            return self._is_near(answer, item, given)
        graders, key = item.variant.graders, item.variant.key
        right = (graders[name].accepts(key[name][at], answer.cells[name, at]) for name, at in given)
        if likeness == "right":
            return all(right)
        return 2 * sum(right) >= len(given) or any(
            all(graders[name].accepts(mistaken[name][at], answer.cells[name, at]) for name, at in given)
            for _, mistaken in item.variant.mistake_answers()
        )

    def _is_near(self, answer: MarkedAnswer, item: Item, given: Places) -> bool:
        if len(self.items) < _FEWEST_TO_RANK:
            return False
        gaps = [
            abs(_rank(answer.cells[place], numbers.written) - _rank(_key(item, place), numbers.keys))
            for place in given
            if (numbers := self._numbers.get(place))
        ]
        return bool(gaps) and sum(gaps) <= _NEAR * len(gaps)

    def could_be_a_key(self, answer: MarkedAnswer, given: Places) -> bool:
        """Whether each number lies within the range of the class's keys, widened threefold."""
        for place in given.intersection(self._numbers):
            keys = self._numbers[place].keys
            spread = keys[-1] - keys[0]
            if not keys[0] - spread <= as_float(answer.cells[place]) <= keys[-1] + spread:
                return False
        return True

    @cached_property
    def _numbers(self) -> dict[Place, _Numbers]:
        numbers: dict[Place, _Numbers] = defaultdict(lambda: _Numbers([], []))
        for answer in self.answers:
            for place, cell in answer.cells.items():
                if isinstance(cell, Fraction):
                    numbers[place].written.append(as_float(cell))
                    numbers[place].keys.append(as_float(_key(answer.item, place)))
        return {place: _Numbers(sorted(written), sorted(keys)) for place, (written, keys) in numbers.items()}


def answers_of(graded: Iterable[tuple[StudentResult, Attempt]]) -> list[MarkedAnswer]:
    """Return every answer that a key marks, unless the question is void or a person gave the score."""
    pools: dict[Hashable, Pool] = defaultdict(Pool)
    answers: list[MarkedAnswer] = []
    for student, attempt in graded:
        for name, result in student.questions.items():
            parts = {
                part_name: part
                for part_name, part in result.parts.items()
                if part.typed and part.marks.status not in ("manual", "blank")
                if not (part.decision and part.decision.share is not None)
                if not (part.pending and (part.is_scanned or result.lms))  # It may have been misread.
            }
            if not parts or not result.item or result.state == "void":
                continue
            cells = {
                (part_name, at): cell
                for part_name, part in parts.items()
                for at, cell in enumerate(part.marks.cells)
                if cell is not None
            }
            right = frozenset(place for place in cells if parts[place[0]].marks.outcomes[place[1]] == "right")
            item = result.item
            pool = pools[name, *((p.name, p.kind, len(p.labels)) for p in item.variant.parts.values())]
            responses = attempt.questions[name].responses
            answers.append(MarkedAnswer(student.student, result, item, responses, pool, cells, right))
            pool.answers.append(answers[-1])
    return answers


def as_float(cell: Cell) -> float:
    """Return the cell's number, or 0 if the cell holds no number or too large a number."""
    try:
        return float(cell) if isinstance(cell, Fraction) else 0.0
    except OverflowError:
        return 0.0


def _key(item: Item, place: Place) -> Cell:
    return item.variant.key[place[0]][place[1]]


def _rank(cell: Cell, ordered: Sequence[float]) -> float:
    """Return the share of `ordered` that lies below the cell. Ties count half."""
    value = as_float(cell)
    return (bisect_left(ordered, value) + bisect_right(ordered, value)) / (2 * len(ordered))
