"""Follow-through: a wrong cell earns its marks if it is right given the student's own earlier values.

It rewards work on this student's own numbers, so text that is written blind gets none. The answer must show
such work somewhere, and filler is not carried into later steps.
"""

from collections.abc import Mapping, Set
from fractions import Fraction

from ..graders import Cell
from .parts import Given, Place, by_place
from .rounding import unit
from .unwritten_slips import outcomes_of_one_slip
from .variant import ZERO, Variant
from .working import Working, gaps

_ALIKE = 3
"""Numbers within this many tolerances of each other count as one, so that 5.01 is no different from 5."""
_NEAR_MISS = 25
"""Rounding an earlier value is taken to move a later one by at most this many tolerances."""

Written = Mapping[Place, Cell]


def following_cells(variant: Variant, given: Given, wrong: Set[Place]) -> set[Place]:
    """Those of the `wrong` cells that earn their marks all the same."""
    written, working = by_place(given), variant.working
    follows = _following(variant, working, written, wrong)
    if follows and (filler := _filler(variant, {place: written[place] for place in wrong - follows})):
        meant = {place: cell for place, cell in written.items() if place not in filler}
        follows = _following(variant, working, meant, wrong - filler)
    if len(wrong - follows) > 1 and not _is_known(variant, given):
        for other in (working, *variant.other_workings):
            if more := _following_one_slip(variant, other, written, wrong):
                working, follows = other, more
                break
    if follows and (_shows_work(variant, working, written, wrong, follows) or variant.mistakes_giving(given)):
        return follows
    return set()


def _following(variant: Variant, working: Working, written: Written, wrong: Set[Place]) -> set[Place]:
    expected = working.expected(written) if working.places else {}
    follows = _accepted(variant, expected, written, wrong)
    # A student may write 0.33 and go on with 1/3, so allow for what rounding each wrong value can do.
    misses = gaps(written, expected, wrong - follows)
    near = {place: miss for place, miss in misses.items() if miss <= _NEAR_MISS * variant.tolerance}
    half = unit(variant.decimals) / 2
    for source in wrong & {*working.places.values()} if near else ():
        if isinstance(value := written[source], Fraction):
            for place, gap in gaps(
                working.expected({**written, source: value + half}), expected, near
            ).items():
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


def _is_known(variant: Variant, given: Given) -> bool:
    """Whether it is a known mistake or a lazy guess, and so no slip."""
    return bool(variant.mistakes_giving(given)) or any(
        guess.keys() >= given.keys() and variant.agrees(guess, given)
        for guess in variant.lazy_sheets.values()
    )


def _filler(variant: Variant, slips: Written) -> set[Place]:
    """Slips that repeat one number, which would make the later steps trivial: three alike, or two zeros."""
    numbers = {place: cell for place, cell in slips.items() if isinstance(cell, Fraction)}
    every = [ZERO, *numbers.values()]
    return {
        place for place, cell in numbers.items() if sum(_alike(variant, cell, other) for other in every) > 2
    }


def _shows_work(
    variant: Variant, working: Working, written: Written, wrong: Set[Place], follows: Set[Place]
) -> bool:
    """Whether some number, other than 0, is right or was rightly worked out with the question's numbers."""
    numbers = [
        place
        for place, cell in written.items()
        if isinstance(cell, Fraction) and not _alike(variant, cell, ZERO)
    ]
    return any(place not in wrong for place in numbers) or any(
        place in follows and place in working.worked_out for place in numbers
    )


def _alike(variant: Variant, one: Fraction, other: Fraction) -> bool:
    return abs(one - other) <= _ALIKE * variant.tolerance
