"""Follow-through: a wrong cell earns its marks if it is right given the student's own earlier values.

It rewards work on this student's own numbers, so text that is written blind gets none. The answer must show
such work somewhere, and filler is not carried into later steps.
"""

from collections.abc import Mapping, Set
from fractions import Fraction

from ..graders import Cell
from .parts import Given, Place, by_place
from .variant import ZERO, Variant
from .working import Working

_ALIKE = 3
"""Numbers within this many tolerances of each other count as one, so that 5.01 is no different from 5."""

Written = Mapping[Place, Cell]


def following_cells(variant: Variant, given: Given, wrong: Set[Place]) -> set[Place]:
    """Those of the `wrong` cells that earn their marks all the same."""
    written, working = by_place(given), variant.working
    follows = _following(variant, working, written, wrong)
    if follows and (filler := _filler(variant, {place: written[place] for place in wrong - follows})):
        meant = {place: cell for place, cell in written.items() if place not in filler}
        follows = _following(variant, working, meant, wrong - filler)
    for other in variant.other_workings:
        # Another order of working counts only if it traces everything back to one slip.
        if (
            len(wrong - follows) > 1
            and len(wrong - (more := _following(variant, other, written, wrong))) == 1
        ):
            working, follows = other, more
    if follows and (_shows_work(variant, working, written, wrong, follows) or variant.mistakes_giving(given)):
        return follows
    return set()


def _following(variant: Variant, working: Working, written: Written, wrong: Set[Place]) -> set[Place]:
    expected = working.expected(written) if working.places else {}
    return {
        place
        for place in wrong
        if place in expected and variant.graders[place[0]].accepts(expected[place], written[place])
    }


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
