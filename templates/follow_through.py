"""Follow-through: a wrong cell earns its marks if it is right given the student's own earlier values.

It rewards work on this student's own numbers, so text that is written blind gets none. The answer must show
such work somewhere, and filler is not carried into later steps.
"""

from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from statistics import median_low

from ..graders import Cell
from .parts import Given, Place, by_place
from .rounding import unit
from .unwritten_slips import outcomes_of_one_slip
from .variant import Variant
from .working import Working, gaps

_ALIKE = 3
"""Numbers within this many tolerances of each other count as one, so that 5.01 is no different from 5."""
_NEAR_MISS = 25
"""Rounding an earlier value is taken to move a later one by at most this many tolerances."""

Written = Mapping[Place, Cell]
Accepted = Callable[[Variant, Written, Written, Set[Place]], set[Place]]


def following_cells(variant: Variant, given: Given, wrong: Set[Place]) -> set[Place]:
    """Those of the `wrong` cells that earn their marks all the same."""
    if made := next(variant.mistakes_giving(given), None):
        # A known mistake shows work. It is judged on its exact values, so that rounding changes nothing.
        exact = variant.ways_to_write(made[1])[0]
        return _following(variant, exact, wrong, _accepted)
    if _is_lazy(variant, given):
        return set()
    written, working = by_place(given), variant.working
    follows = _following(variant, given, wrong, _accepted_as_rounded)
    if len(wrong - follows) > 1:
        for other in (working, *variant.other_workings):
            if more := _following_one_slip(variant, other, written, wrong):
                working, follows = other, more
                break
    return follows if follows and _shows_work(variant, working, written, wrong, follows) else set()


def _following(variant: Variant, given: Given, wrong: Set[Place], accepted: Accepted) -> set[Place]:
    if not variant.step_places:
        return set()
    written = by_place(given)
    follows = accepted(variant, variant.working.expected(written), written, wrong)
    if follows and (filler := _filler(variant, given, wrong - follows)):
        meant = {place: cell for place, cell in written.items() if place not in filler}
        return accepted(variant, variant.working.expected(meant), meant, wrong - filler)
    return follows


def _accepted_as_rounded(
    variant: Variant, expected: Written, written: Written, wrong: Set[Place]
) -> set[Place]:
    """A student may write 0.33 and go on with 1/3, so allow for what rounding each wrong value can do."""
    follows = _accepted(variant, expected, written, wrong)
    misses = gaps(written, expected, wrong - follows)
    near = {place: miss for place, miss in misses.items() if miss <= _NEAR_MISS * variant.tolerance}
    half = unit(variant.decimals) / 2
    for source in wrong & {*variant.step_places.values()} if near else ():
        if isinstance(value := written[source], Fraction):
            moved = variant.working.expected({**written, source: value + half})
            for place, gap in gaps(moved, expected, near).items():
                near[place] -= gap
    return follows | {place for place, miss in near.items() if miss <= min(half, variant.tolerance)}


def _accepted(variant: Variant, expected: Written, written: Written, places: Set[Place]) -> set[Place]:
    def accepts(part: str, target: Cell, cell: Cell) -> bool:
        if variant.parts[part].single and isinstance(target, frozenset) and isinstance(cell, frozenset):
            return len(cell) == 1 and cell <= target  # the student's own values may tie
        return variant.graders[part].accepts(target, cell)

    return {at for at in places if at in expected and accepts(at[0], expected[at], written[at])}


def _following_one_slip(
    variant: Variant, working: Working, written: Written, wrong: Set[Place]
) -> set[Place]:
    """All but one of the wrong cells, if a single slip in this working explains the whole answer."""
    follows = (
        _accepted(variant, working.expected(written), written, wrong) if working.places else set[Place]()
    )
    left = wrong - follows
    if len(left) == 1:
        return follows
    for expected in outcomes_of_one_slip(working, written, left):
        if _accepted(variant, expected, written, written.keys()) == written.keys():
            return set(wrong) - {next(place for place in written if place in left)}
    return set()


def _is_lazy(variant: Variant, given: Given) -> bool:
    numbers = {name: cells for name, cells in given.items() if variant.parts[name].numeric}
    guesses = variant.lazy_sheets.values()
    return any(guess.keys() >= numbers.keys() and variant.agrees(guess, numbers) for guess in guesses)


def _filler(variant: Variant, given: Given, slips: Set[Place]) -> set[Place]:
    """Slips that would make later steps trivial: two or more zeros, or one number all through a part."""
    near = _ALIKE * variant.tolerance
    numbers = {(name, at): cell for name, at in slips if isinstance(cell := given[name][at], Fraction)}
    zeros = {place for place, cell in numbers.items() if -near <= cell <= near}
    filler = zeros if len(zeros) > 1 else set[Place]()
    for name in {name for name, _ in numbers}:
        cells = [cell for cell in given[name] if isinstance(cell, Fraction)]
        low, high = (middle := median_low(cells)) - near, middle + near
        if sum(low <= cell <= high for cell in cells) >= max(3, len(given[name]) - 1):
            filler |= {place for place, cell in numbers.items() if place[0] == name and low <= cell <= high}
    return filler


def _shows_work(
    variant: Variant, working: Working, written: Written, wrong: Set[Place], follows: Set[Place]
) -> bool:
    """Whether some number, other than 0, is right or was rightly worked out with the question's numbers."""
    near = _ALIKE * variant.tolerance
    numbers = [place for place, cell in written.items() if isinstance(cell, Fraction) and abs(cell) > near]
    return any(place not in wrong for place in numbers) or any(
        place in follows and place in working.worked_out for place in numbers
    )
