"""Tracing several wrong cells back to one slip in a step that has no cell, such as a softmax's total."""

from collections.abc import Iterator, Mapping, Set
from fractions import Fraction

from ..graders import Cell
from .parts import Place
from .working import Working, tiny

_SECANT_ROUNDS = 8
_FINEST = 10**9


def outcomes_of_one_slip(
    working: Working, written: Mapping[Place, Cell], wrong: Set[Place]
) -> Iterator[dict[Place, Cell]]:
    """For each unwritten step that feeds all the `wrong` numbers, the cells of the slip that fits best."""
    numbers = {place: cell for place in wrong if isinstance(cell := written[place], Fraction)}
    if not working.unwritten or not numbers or not (right := working.expected(written)):
        return

    def shifts(errors: Mapping[int, Fraction]) -> dict[Place, Fraction]:
        moved = working.expected(written, errors)
        return {place: _number(moved, place) - _number(right, place) for place in sorted(numbers)}

    if not all(shifts({step: tiny(step) for step in working.unwritten}).values()):
        return
    for step in working.unwritten:
        shift = shifts({step: tiny(step)})
        if all(shift.values()):
            # The cell that the step moves most tells its error best, since cells are written rounded.
            telling = max(shift, key=lambda place: abs(shift[place]))
            gap = numbers[telling] - _number(right, telling)
            yield _fitted(working, written, step, telling, gap, gap * tiny(step) / shift[telling])


def _fitted(
    working: Working, written: Mapping[Place, Cell], step: int, place: Place, gap: Fraction, error: Fraction
) -> dict[Place, Cell]:
    """The cells when `step` is off by as much as makes `place` come out as written, by the secant method."""
    last_error, last_gap, cells = Fraction(0), gap, dict[Place, Cell]()
    for _ in range(_SECANT_ROUNDS):
        error = error.limit_denominator(_FINEST)
        cells = working.expected(written, {step: error}) if abs(error) < _FINEST else {}
        gap = _number(written, place) - _number(cells, place)
        if not cells or gap == last_gap or abs(gap) * 10**6 < 1:
            break
        error, last_error, last_gap = error - gap * (error - last_error) / (gap - last_gap), error, gap
    return cells


def _number(cells: Mapping[Place, Cell], place: Place) -> Fraction:
    cell = cells.get(place)
    return cell if isinstance(cell, Fraction) else Fraction(0)
