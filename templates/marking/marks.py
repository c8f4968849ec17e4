"""Marking a student's answer to one variant. Vetting, grading and the self-quiz all use `mark`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ...graders import Cell, Unreadable
from ...solvers.arithmetic import dot, ratio
from ..framework.parts import CellsByPart, Given, Part
from .follow_through import following_cells
from .variant import ZERO, Variant

Outcome = Literal["right", "follows", "wrong", "empty"]
Status = Literal["correct", "partial", "incorrect", "unreadable", "blank", "manual"]


@dataclass(frozen=True)
class NamedMistake:
    name: str
    message: str


@dataclass(frozen=True)
class PartMarks:
    part: Part
    status: Status
    credit: Fraction = ZERO
    """The share of the part that was earned. It is not final while the status is "unreadable" or "manual"."""
    cells: Sequence[Cell | None] = ()
    outcomes: Sequence[Outcome] = ()
    """"follows" is a cell that differs from the key but is right given the student's earlier values."""
    mistakes: Sequence[NamedMistake] = ()
    """The known mistakes that give this answer. `diagnoses` words them for the student."""
    read_as: str = ""
    message: str = ""
    """Why the answer could not be read."""
    raised: bool = False
    """Whether a known mistake's worth raised the credit above what the cells earn."""

    @property
    def diagnoses(self) -> Sequence[NamedMistake]:
        """Return what to tell the student. Mistakes that give the same answer become one "either … or"."""
        if len(self.mistakes) < 2 or self.part.per_option:
            return self.mistakes
        clauses = (re.sub(r"^[A-Z](?=[a-z ])", lambda m: m[0].lower(), m.message) for m in self.mistakes)
        return [NamedMistake(" or ".join(m.name for m in self.mistakes), "Either " + " Or ".join(clauses))]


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
    for_cells = _credits(variant, given, outcomes)
    fitting = _fitting_mistakes(variant, given, outcomes)
    exact = {mistake.name for mistake, _ in variant.mistakes_giving(given)} if fitting else set[str]()
    worth = max(map(variant.worth, exact), default=ZERO)
    credits = _raised_to(worth, variant, _with_granted_credit(variant, for_cells, fitting))
    for name, cells in given.items():
        part, credit = variant.parts[name], credits[name]
        marks[name] = PartMarks(part, "blank", credit, cells, outcomes[name])
        if any(cell is not None for cell in cells):
            # A mistake that explains the whole answer rules out those that fit only this part.
            named = [m for m in fitting.get(name, ()) if m.name in exact or not exact]
            marks[name] = replace(
                marks[name],
                status="correct" if credit == 1 else "partial" if credit else "incorrect",
                mistakes=named,
                read_as=variant.graders[name].describe(cells),
                raised=credit > for_cells[name],
            )
    return Marks(marks, _total(variant, credits))


def earned(variant: Variant, given: Given) -> Fraction:
    """Return the share of the question that these cells earn, before any credit for a named mistake."""
    return _total(variant, _credits(variant, given, judge(variant, given)))


def earned_with_granted_credit(variant: Variant, given: Given) -> Fraction:
    """Return what `earned` does, plus the credit that the exam file grants for mistakes."""
    outcomes = judge(variant, given)
    fitting = _fitting_mistakes(variant, given, outcomes)
    return _total(variant, _with_granted_credit(variant, _credits(variant, given, outcomes), fitting))


def judge(variant: Variant, given: Given) -> dict[str, list[Outcome]]:
    outcomes = against_key(variant, given)
    wrong = {(name, at) for name, row in outcomes.items() for at, got in enumerate(row) if got == "wrong"}
    if wrong and variant.marking.follow_through:
        for name, position in following_cells(variant, given, wrong):
            outcomes[name][position] = "follows"
    return outcomes


def against_key(variant: Variant, given: Given) -> dict[str, list[Outcome]]:
    return {
        name: [
            "empty" if cell is None else "right" if grader.accepts(right, cell) else "wrong"
            for right, cell in zip(variant.key[name], given[name], strict=True)
        ]
        for name, grader in variant.graders.items()
        if name in given
    }


def _credits(variant: Variant, given: Given, outcomes: Mapping[str, list[Outcome]]) -> dict[str, Fraction]:
    """Return the share of each part that its cells earn."""
    credits: dict[str, Fraction] = {}
    for name, row in outcomes.items():
        part = variant.parts[name]
        if part.per_option and row == ["wrong"]:
            # A wrong option cancels a right one, so that guessing earns little.
            size, misjudged = len(part.options), len(_misjudged(variant, name, given))
            credits[name] = ratio(max(0, size - 2 * misjudged), size)
        else:
            credits[name] = ratio(row.count("right") + row.count("follows"), len(row))
    return credits


def _misjudged(variant: Variant, name: str, given: Given) -> frozenset[str]:
    """Return the options that were wrongly ticked or wrongly left unticked."""
    (right,), (ticked,) = variant.key[name], given[name]
    assert isinstance(right, frozenset) and isinstance(ticked, frozenset)
    return right ^ ticked


def _total(variant: Variant, credits: Mapping[str, Fraction]) -> Fraction:
    return dot([(variant.shares[name], credit) for name, credit in credits.items()])


def _with_granted_credit(
    variant: Variant, credits: Mapping[str, Fraction], fitting: Mapping[str, list[NamedMistake]]
) -> dict[str, Fraction]:
    granted = variant.marking.mistake_credit
    return {
        name: max([credit, *(granted.get(mistake.name, ZERO) for mistake in fitting.get(name, ()))])
        for name, credit in credits.items()
    }


def _raised_to(worth: Fraction, variant: Variant, credits: dict[str, Fraction]) -> dict[str, Fraction]:
    """Raise the credits until the question earns `worth`. Each part regains the same share of its loss."""
    if not worth or (total := _total(variant, credits)) >= worth:
        return credits
    returned = (worth - total) / (variant.keyed_share - total)
    return {name: credit + returned * (1 - credit) for name, credit in credits.items()}


def _fitting_mistakes(
    variant: Variant, given: Given, outcomes: Mapping[str, list[Outcome]]
) -> dict[str, list[NamedMistake]]:
    """Return the known mistakes that fit each part that lost marks and is at least half filled."""
    fitting: dict[str, list[NamedMistake]] = {}
    for name, row in outcomes.items():
        if "wrong" in row and 2 * row.count("empty") <= len(row):
            for mistake, answer in variant.mistake_answers():
                if _fits(variant, name, answer, given):
                    fitting.setdefault(name, []).append(NamedMistake(mistake.name, variant.explain(mistake)))
    return fitting


def _fits(variant: Variant, name: str, answer: CellsByPart, given: Given) -> bool:
    part = variant.parts[name]
    if part.per_option:
        return _misjudged(variant, name, answer) <= _misjudged(variant, name, given)
    # Few actions or options are possible, so a match there is evidence only if the rest matches too.
    return variant.agrees(answer, given if part.options else {name: given[name]})
