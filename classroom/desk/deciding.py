"""Check what a person entered, and turn it into rows of the review file without overwriting anyone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ...generator.variants.codes import tidy_code
from ...graders import Unreadable
from ...templates.framework.errors import InputError
from ..grading.identify.variants import VariantFinder
from ..grading.results import points_text
from ..grading.review.cases import (
    BLANK,
    IGNORE,
    KEEP,
    LOST,
    ORDER,
    WHICH_PAPER,
    WHO,
    Case,
    conflict,
    decision_in,
    page_number,
)
from ..grading.review.echoes import FINAL
from ..grading.review.editing import Edit
from ..grading.review.file import Entry
from ..grading.review.rubrics import item_number, item_share, with_item
from ..grading.review.typed_scores import share_of
from ..matching import AmbiguousStudent, loose_id
from ..tables.rows import header_key, tidy
from .live_scores import LiveScores

_LONGEST_TEXT = 4000
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Entered:
    """What a person entered for one task. With nothing filled in, it withdraws the earlier decision."""

    id: str
    seen: str = ""
    """The task's `seen`: which decisions it had when it was shown."""
    reading: str = ""
    score: str = ""
    items: str = ""
    """The numbers of the rubric's items that the answer gets, such as "1 3", or "none"."""
    comment: str = ""


def seen_on(live: LiveScores, identity: str) -> str:
    """Return a text that changes whenever anyone changes the decisions on a case."""
    return " ".join(sorted({entry.fingerprint for entry in live.review.all_rows_on(identity)}))


def plain(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"the text has more than {_LONGEST_TEXT:,} characters")
    return _CONTROL.sub(" ", text).strip()


def row_for(live: LiveScores, case: Case, entered: Entered) -> Entry:
    return Entry(
        case.student.id,
        case.student.name,
        case.question,
        case.part,
        case.code,
        case.shown_text,
        "decided",
        points_text(case.out_of),
        plain(entered.reading),
        plain(entered.score),
        rubric_items=plain(entered.items),
        for_student=plain(entered.comment),
        identity=live.identity(case),
        file=live.review.path.name,
    )


def check(live: LiveScores, case: Case, row: Entry) -> None:
    """Raise `InputError` unless grading can apply the row."""
    if case.out_of is not None:
        _check_answer(live, case, row)
    elif row.score or row.rubric_items or row.for_student:
        raise InputError("this takes a reading, and no score or comment")
    elif case.check_reading:
        if fault := case.check_reading(row.reading) if row.reading else "type what it says, or - for a blank":
            raise InputError(fault)
    elif row.reading:
        _check_choice(live, case, row.reading)


def _check_answer(live: LiveScores, case: Case, row: Entry) -> None:
    if row.score:
        share_of(row.score, case.out_of or Fraction(0))
    if row.rubric_items:
        live.review.rubrics.marked(case, row.rubric_items)
    if row.reading and not case.grader:
        raise InputError("a person marks this part, so it takes a score")
    if row.reading and case.grader:
        try:
            case.grader.read(row.reading)
        except Unreadable as error:
            raise InputError(str(error)) from error


def _check_choice(live: LiveScores, case: Case, reading: str) -> None:
    word = header_key(reading)
    if page_number(case.part):
        if word not in (BLANK, LOST):
            raise InputError(f"a missing page is either {BLANK} or {LOST}")
    elif case.part == WHO:
        try:
            is_known = word == IGNORE or live.scored.directory.find(reading)
        except AmbiguousStudent as error:
            raise InputError(str(error)) from error
        is_as_typed = loose_id(reading) == loose_id(case.student.id) and not live.paper_of(case)
        if live.scored.has_roster and not (is_known or is_as_typed):
            raise InputError(f"{reading!r} is not on the roster")
    elif word not in ((KEEP, ORDER, IGNORE) if case.part == WHICH_PAPER else (IGNORE,)):
        finder = VariantFinder(live.issued.lock)
        if not finder.named(code := tidy_code(reading)):
            raise InputError(finder.fault(code))


def entering(
    live: LiveScores, case: Case, row: Entry, seen: str, earlier: Sequence[Entry]
) -> tuple[Edit, str]:
    """Return the edit that enters a row in place of the main file's `earlier` rows, and any clash.

    If someone else has decided since the case was shown, both decisions are kept. Where they differ, grading
    finds a conflict, so the case is pending and comes up again with both.
    """
    others = live.review.rows_on(row.identity)
    is_empty = not (row.decided or row.for_student)
    if seen != seen_on(live, row.identity) and (rows := live.review.all_rows_on(row.identity)):
        if any(other.fingerprint == row.fingerprint for other in rows):
            return Edit((), ()), ""
        if is_empty:
            raise InputError("someone else has just changed this decision, so it was not withdrawn")
        row = replace(row, tag=FINAL if any(other.tag == FINAL for other in others) else "")
        views = " and ".join(other.view for other in others)
        clash = f"{row.question} {row.part}: someone else has just entered {views}, and you {row.view}."
        return Edit((), [row]), clash.strip() if row.decided and _differ(live, case, [*others, row]) else ""
    copies = {e.file for e in live.review.all_rows_on(row.identity) if e.file != row.file and e.decided}
    if copies and not row.decided:
        raise InputError(f"{min(copies)} has a decision on this; clear it there first")
    note = "; ".join(dict.fromkeys(entry.note for entry in earlier if entry.note))
    extras = {name: text for entry in earlier for name, text in entry.extras.items()}
    row = replace(row, note=note, extras=extras, tag=FINAL if copies else "")
    return Edit(earlier, () if is_empty and not (note or extras) else [row]), ""


def _differ(live: LiveScores, case: Case, rows: Sequence[Entry]) -> bool:
    rubrics = live.review.rubrics
    try:
        marked = [rubrics.marked(case, row.rubric_items) if row.rubric_items else () for row in rows]
        return conflict(
            [decision_in(row, case, items) for row, items in zip(rows, marked, strict=True)], case
        )
    except InputError:
        return True


def rubric_rows_to_add(live: LiveScores, case: Case) -> list[Entry]:
    """Return those rows of a part's rubric that the main file lacks."""
    kept = {id(entry) for entry in live.editor.entries if item_number(entry)}
    rows = live.review.rubrics.rows(case).values()
    return [replace(row, file=live.review.path.name) for row in rows if id(row) not in kept]


def editing_item(live: LiveScores, case: Case, number: int, text: str, points: str, seen: str) -> Edit:
    """Return the edit that changes a rubric's item, or adds one if `number` is 0."""
    rubrics, out_of = live.review.rubrics, case.out_of or Fraction(0)
    rows, text, points = rubrics.rows(case), tidy(plain(text)), plain(points)
    if not text:
        raise InputError("an item needs a text")
    if points or not number:
        item_share(points, out_of)
    copied = rubric_rows_to_add(live, case)
    if not number:
        return Edit((), [*copied, rubrics.row(case, max(rows, default=0) + 1, text, points)])
    if number not in rows:
        raise InputError(f"the rubric has no item {number}")
    if (row := rows[number]).fingerprint != seen and seen:
        raise InputError(f"someone else has just made this item {row.reading!r}, for {row.score}; look again")
    edited = replace(with_item(row, text, points, out_of), file=live.review.path.name)
    return Edit([row], [*(other for other in copied if item_number(other) != number), edited])
