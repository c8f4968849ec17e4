"""Follow-through: a wrong cell earns its marks if it is right given the student's own earlier values.

Text that is written blind must earn nothing this way. So the answer has to show some work on the student's
own numbers, and filler (such as a row of zeros) is not carried into later steps, which it would make trivial.
"""

from collections.abc import Mapping, Set
from fractions import Fraction
from statistics import median_low

from ...graders import Cell
from ..framework.parts import Answers, Given, Place, by_place
from ..framework.rounding import unit
from .unwritten_slips import outcomes_of_one_slip
from .variant import Variant
from .working import Working, gaps

_ALIKE = 3
"""Numbers within this many tolerances of each other count as one, so that 5.01 is no different from 5."""
_NEAR_MISS = 25
"""Rounding an earlier value is taken to move a later one by at most this many tolerances."""

Written = Mapping[Place, Cell]


def following_cells(variant: Variant, given: Given, wrong: Set[Place]) -> set[Place]:
    """Return the `wrong` cells that earn their marks by follow-through."""
    written = by_place(given)
    formulas = {name: cell for (name, _), cell in written.items() if isinstance(cell, str)}
    built: Answers = variant.problem.formulas_from(formulas) if formulas else {}
    follows = _accepted(variant, by_place(variant.cells_of(built)), written, wrong)
    # No number follows from a formula, nor a formula from a number.
    if others := {place for place in wrong if place[0] not in formulas}:
        written = _without({(name, 0) for name in formulas}, written)
        follows |= _following_steps(variant, given, written, others)
        follows |= _following_own_policy(variant, given, written, others)
    return follows


def _following_own_policy(variant: Variant, given: Given, written: Written, wrong: Set[Place]) -> set[Place]:
    """Return the cells that are right for a wrong policy that the student gave in an earlier part."""
    has_wrong_action = any(variant.parts[name].holds == "action" for name, _ in wrong)
    if not (working := has_wrong_action and variant.working_from_actions(given)):
        return set()
    guessed = _guessed(variant, given) & wrong
    follows = _accepted(variant, working.expected(_without(guessed, written)), written, wrong - guessed)
    return follows if follows and _shows_work(variant, working, written, wrong, follows) else set()


def _following_steps(variant: Variant, given: Given, written: Written, wrong: Set[Place]) -> set[Place]:
    if not any(isinstance(cell, Fraction) for cell in written.values()):
        return set()
    if made := next(variant.mistakes_giving(given), None):
        return _following_mistake(variant, by_place(variant.exactly_written(made[1])), wrong)
    guessed = _guessed(variant, given) & wrong
    if guessed == wrong:
        return set()
    working, follows = _best_working(variant, given, _without(guessed, written), wrong - guessed)
    return follows if follows and _shows_work(variant, working, written, wrong, follows) else set()


def _best_working(
    variant: Variant, given: Given, written: Written, wrong: Set[Place]
) -> tuple[Working, set[Place]]:
    """Return the order of working that explains the most wrong cells, and the cells that it explains."""
    best = variant.working
    follows = _following(variant, written, wrong)
    filler = _zeros(variant, written, wrong - follows) | _repeats(variant, given, wrong - follows)
    meant = _without(filler, written)
    if follows and filler:
        follows = _following(variant, meant, wrong - filler)
    if len(wrong - follows) <= 1:
        return best, follows
    for working in variant.other_workings:
        if len(more := _accepted(variant, working.expected(meant), meant, wrong - filler)) > len(follows):
            best, follows = working, more
    if len(wrong - follows) > 1:
        for working in (variant.working, *variant.other_workings):
            if more := _following_one_slip(variant, working, written, wrong):
                return working, more
    return best, follows


def _following_mistake(variant: Variant, exact: Written, wrong: Set[Place]) -> set[Place]:
    """Return the cells that follow through in a known mistake.

    The mistake's `exact` values are judged, so that it earns the same however the student rounded.
    """
    if len(wrong) < 2 or wrong.isdisjoint(variant.step_places.values()):
        return set()
    follows = _accepted(variant, variant.working.expected(exact), exact, wrong)
    if follows and (zeros := _zeros(variant, exact, wrong - follows)):
        return _accepted(variant, variant.working.expected(_without(zeros, exact)), exact, wrong - zeros)
    return follows


def _following(variant: Variant, written: Written, wrong: Set[Place]) -> set[Place]:
    expected = variant.working.expected(written) if variant.step_places else {}
    follows = _accepted(variant, expected, written, wrong)
    # A student may write 0.33 and go on with 1/3, so allow for what rounding each wrong value can do.
    misses = gaps(written, expected, wrong - follows)
    near = {place: miss for place, miss in misses.items() if miss <= _NEAR_MISS * variant.tolerance}
    if not near:
        return follows
    half = unit(variant.decimals) / 2
    for source in wrong & {*variant.step_places.values()}:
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
    """Return all but one of the wrong cells if a single slip explains the whole answer, or else none."""
    follows = (
        _accepted(variant, working.expected(written), written, wrong) if working.places else set[Place]()
    )
    left = wrong - follows
    if len(left) == 1:
        return follows
    for expected in outcomes_of_one_slip(working, written, left):
        if _accepted(variant, expected, written, written.keys()) == set(written):
            return set(wrong) - {next(place for place in written if place in left)}
    return set()


def _guessed(variant: Variant, given: Given) -> set[Place]:
    """Return the cells of each part that is a lazy guess.

    An honest slip can make a part of one cell equal a guess, so it counts only if every number is that guess.
    """
    numeric = {name: row for name, row in given.items() if variant.parts[name].numeric}
    groups = [numeric, *({name: row} for name, row in numeric.items())]
    return {
        place
        for group in groups
        if len(places := by_place(group)) > 1 or any(len(row) > 1 for row in group.values())
        if any(
            group.keys() <= guess.keys() and variant.agrees(guess, group)
            for guess in variant.lazy_answers.values()
        )
        for place in places
    }


def _zeros(variant: Variant, written: Written, slips: Set[Place]) -> set[Place]:
    """Return the slips that are 0, if there are at least two. They count as filler."""
    high = _ALIKE * variant.tolerance
    low = -high
    zeros = {at for at in slips if isinstance(cell := written[at], Fraction) and low <= cell <= high}
    return zeros if len(zeros) > 1 else set()


def _repeats(variant: Variant, given: Given, slips: Set[Place]) -> set[Place]:
    """Return the cells where one number fills (nearly) a whole part and is wrong twice. They are filler."""
    near, filler = _ALIKE * variant.tolerance, set[Place]()
    for name, row in given.items():
        if numbers := {(name, at): cell for at, cell in enumerate(row) if isinstance(cell, Fraction)}:
            usual = median_low(numbers.values())
            alike = {place for place, cell in numbers.items() if abs(cell - usual) <= near}
            if len(alike) >= max(3, len(row) - 1) and len(alike & slips) > 1:
                filler |= alike
    return filler


def _without(filler: Set[Place], written: Written) -> Written:
    return {place: cell for place, cell in written.items() if place not in filler}


def _shows_work(
    variant: Variant, working: Working, written: Written, wrong: Set[Place], follows: Set[Place]
) -> bool:
    """Whether some number, other than 0, is right or was rightly worked out with the question's numbers."""
    sizes = {place: abs(cell) for place, cell in written.items() if isinstance(cell, Fraction)}
    return any(size > variant.tolerance for place, size in sizes.items() if place not in wrong) or any(
        sizes.get(place, 0) > _ALIKE * variant.tolerance for place in follows & working.worked_out
    )
