"""Marking a variant, follow-through and known mistakes included, for vetting, grading and practice alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import chain, count
from typing import Literal

from ..graders import Cell, Unreadable
from ..solvers.linear import dot
from .parts import Part
from .variant import ZERO, Sheet, Variant

Given = Mapping[str, Sequence[Cell | None]]
"""Part name → the cells that the student gave, with None for an empty one."""

Outcome = Literal["right", "follows", "wrong", "empty"]
Status = Literal["correct", "partial", "incorrect", "unreadable", "blank", "manual"]

_share = cache(Fraction)


@dataclass(frozen=True)
class NamedMistake:
    name: str
    message: str


@dataclass(frozen=True)
class PartMarks:
    part: Part
    status: Status
    credit: Fraction = ZERO
    """From 0 to 1. It is not final while the status is "unreadable" or "manual"."""
    cells: Sequence[Cell | None] = ()
    outcomes: Sequence[Outcome] = ()
    """"follows" is a cell that differs from the key but is right given the student's earlier values."""
    mistakes: Sequence[NamedMistake] = ()
    read_as: str = ""
    message: str = ""
    """Why it could not be read."""


@dataclass(frozen=True)
class Marks:
    parts: Mapping[str, PartMarks]
    credit: Fraction
    """The share of the question's points."""


def mark(variant: Variant, typed: Mapping[str, str]) -> Marks:
    """Mark what a student typed, by part name. A part that is left out is blank."""
    given: dict[str, Sequence[Cell | None]] = {}
    marks = {name: PartMarks(part, "manual") for name, part in variant.parts.items()}
    for name, grader in variant.graders.items():
        try:
            given[name] = grader.read(typed.get(name, ""))
        except Unreadable as cause:
            marks[name] = PartMarks(variant.parts[name], "unreadable", message=str(cause))
    outcomes = judge(variant, given)
    for name, cells in given.items():
        blank = all(cell is None for cell in cells)
        credit = _credit(outcomes[name])
        read_as = "" if blank else variant.graders[name].describe(cells)
        status = "blank" if blank else _status(credit)
        marks[name] = PartMarks(variant.parts[name], status, credit, cells, outcomes[name], read_as=read_as)
    for name, mistakes in _mistakes_made(variant, given, outcomes).items():
        allowed = (variant.marking.mistake_credit.get(mistake.name, ZERO) for mistake in mistakes)
        credit = max(marks[name].credit, *allowed)
        marks[name] = replace(marks[name], mistakes=mistakes, credit=credit, status=_status(credit))
    return Marks(marks, dot([(variant.shares[name], part.credit) for name, part in marks.items()]))


def earned(variant: Variant, given: Given) -> Fraction:
    """The share of the question that these cells earn, before any credit for a named mistake."""
    return dot([(variant.shares[name], _credit(row)) for name, row in judge(variant, given).items() if row])


def judge(variant: Variant, given: Given) -> dict[str, list[Outcome]]:
    outcomes: dict[str, list[Outcome]] = {}
    for name, grader in variant.graders.items():
        if name in given:
            outcomes[name] = [
                "empty" if cell is None else "right" if grader.accepts(right, cell) else "wrong"
                for right, cell in zip(variant.key[name], given[name], strict=True)
            ]
    if (
        variant.marking.follow_through
        and variant.step_places
        and any("wrong" in row for row in outcomes.values())
    ):
        _follow_through(variant, given, outcomes)
    return outcomes


def _follow_through(variant: Variant, given: Given, outcomes: dict[str, list[Outcome]]) -> None:
    """Mark as "follows" each wrong cell that is right given the student's own earlier values."""
    worked = _worked_cells(variant, given, outcomes)
    if not worked:
        return
    expected: dict[tuple[str, int], Cell] = {}
    step_numbers = count()

    def use_own_value(value: Fraction) -> Fraction:
        place = variant.step_places.get(next(step_numbers))
        if place is None:
            return value
        expected[place] = value
        own = worked.get(place)
        return own if isinstance(own, Fraction) else value

    try:
        followed = variant.sheet(variant.problem.solve(use_own_value).answers)
    except (ArithmeticError, ValueError):
        return  # the student's values lead nowhere, as when they make a divisor zero
    for (name, position), cell in worked.items():
        if outcomes[name][position] == "wrong":
            target = expected.get((name, position), followed[name][position])
            if variant.graders[name].accepts(target, cell):
                outcomes[name][position] = "follows"


def _worked_cells(
    variant: Variant, given: Given, outcomes: Mapping[str, list[Outcome]]
) -> dict[tuple[str, int], Cell]:
    """The student's cells, less those that dodge the work: a lazy guess, or a run of wrong zeros."""
    cells = {
        (name, position): cell
        for name, row in outcomes.items()
        if "wrong" not in row or not _is_lazy(variant, name, given)
        for position, cell in enumerate(given[name])
        if cell is not None
    }
    wrong_zeros = [
        (name, at) for (name, at), cell in cells.items() if cell == 0 and outcomes[name][at] == "wrong"
    ]
    if len(wrong_zeros) > 1:
        for place in wrong_zeros:
            del cells[place]
    return cells


def _is_lazy(variant: Variant, name: str, given: Given) -> bool:
    if _one_number_throughout(given[name]) or _one_number_throughout(chain(*given.values())):
        return True
    # One cell can equal a guess by an honest slip, so it counts only when the whole answer does.
    names = (
        [name]
        if len(given[name]) > 1 and variant.parts[name].numeric
        else [n for n in given if n in variant.graders]
    )
    return any(
        all(n in guess and _same(variant, n, guess, given) for n in names)
        for guess in variant.lazy_sheets.values()
    )


def _one_number_throughout(cells: Iterable[Cell | None]) -> bool:
    numbers = [cell for cell in cells if isinstance(cell, Fraction)]
    return len(numbers) > 2 and all(number == numbers[0] for number in numbers)


def _same(variant: Variant, name: str, sheet: Sheet, given: Given) -> bool:
    """Whether every cell that the student filled in this part agrees with `sheet`."""
    accepts = variant.graders[name].accepts
    return all(
        cell is None or accepts(other, cell) for other, cell in zip(sheet[name], given[name], strict=True)
    )


def _mistakes_made(
    variant: Variant, given: Given, outcomes: Mapping[str, list[Outcome]]
) -> dict[str, list[NamedMistake]]:
    """For each part that lost marks, every known mistake that gives what the student wrote."""
    made: dict[str, list[NamedMistake]] = {}
    wrong_parts = [name for name, row in outcomes.items() if "wrong" in row]
    if not wrong_parts:
        return made
    for mistake, sheet in variant.mistake_sheets():
        for name in wrong_parts:
            # Few actions or options are possible, so a match there is evidence only if the rest matches too.
            evidence = given if variant.parts[name].options else [name]
            mostly_filled = 2 * outcomes[name].count("empty") <= len(outcomes[name])
            if mostly_filled and all(_same(variant, other, sheet, given) for other in evidence):
                made.setdefault(name, []).append(NamedMistake(mistake.name, variant.explain(mistake)))
    return made


def _credit(outcomes: Sequence[Outcome]) -> Fraction:
    return _share(outcomes.count("right") + outcomes.count("follows"), len(outcomes))


def _status(credit: Fraction) -> Status:
    return "correct" if credit == 1 else "partial" if credit else "incorrect"
