"""The rubrics of the parts that a person marks. They start from the exam file, and live in the review file.

Markers' rows name items by number. So the first mark copies the exam file's items into the review file,
where a later edit of the exam file cannot renumber them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from ....generator.issuing.issued_exam import IssuedExam
from ....graders import format_number
from ....templates.framework.errors import InputError
from ....templates.framework.parts import RubricItem
from ...tables.rows import header_key, tidy
from ..results import MarkedItem, points_text
from .cases import Case
from .file import Entry, identity_of
from .typed_scores import maximum, share_of

NO_ITEMS = "none"
_ITEM = re.compile(r"\(rubric item ([1-9]\d{0,2})\)", re.IGNORECASE)
_MINUS = ("-", "−")


def item_number(entry: Entry) -> int:
    """Return the number of the rubric item that a row defines, or 0 for any other row."""
    found = entry.student.startswith("(") and _ITEM.fullmatch(entry.student)
    return int(found[1]) if found else 0


def item_share(points: str, out_of: Fraction) -> Fraction:
    """Return an item's share of its part. An item with negative points is a deduction."""
    points = points.strip()
    return -share_of(points[1:], out_of) if points.startswith(_MINUS) else share_of(points, out_of)


class Rubrics:
    def __init__(self, issued: IssuedExam, entries: Iterable[Entry], *, mock: bool) -> None:
        self._issued, self._mock = issued, mock
        self._rows: dict[tuple[str, str], dict[int, Entry]] = defaultdict(dict)
        self._written: dict[tuple[str, str], Sequence[RubricItem]] = {}
        main = issued.exam.review_path.name
        # A TA's copy may be out of date, so the main file's items come last, and win.
        rows = (entry for entry in entries if item_number(entry) and (mock or not entry.mock))
        for entry in sorted(rows, key=lambda entry: entry.file == main):
            self._rows[header_key(entry.question), header_key(entry.part)][item_number(entry)] = entry

    def is_kept(self, case: Case) -> bool:
        """Whether a review file has the part's rubric."""
        return (header_key(case.question), header_key(case.part)) in self._rows

    def rows(self, case: Case) -> dict[int, Entry]:
        """Return the rows of a part's rubric, by number. They may not be in the review file yet."""
        if rows := self._rows.get((header_key(case.question), header_key(case.part))):
            return dict(sorted(rows.items()))
        total = sum(item.points for item in case.rubric if item.points > 0)
        return {
            number: self.row(
                case, number, text, f"{format_number(points)} of {points_text(Fraction(total))}", text
            )
            for number, (text, points) in enumerate(case.rubric if total else (), 1)
        }

    def row(self, case: Case, number: int, text: str, points: str, origin: str = "") -> Entry:
        """Return the row for an item. `origin` is its text in the exam file, for the case's variant."""
        label, code = f"(rubric item {number})", case.code if origin else ""
        return Entry(
            student=label,
            question=case.question,
            part=case.part,
            code=code,
            typed=origin,
            out_of=points_text(case.out_of),
            reading=text,
            score=points,
            identity=identity_of(label, case.question, case.part, code, "", mock=self._mock),
            file=self._issued.exam.review_path.name,
        )

    def marked(self, case: Case, chosen: str) -> list[MarkedItem]:
        """Return every item of the part's rubric, and whether `chosen`, such as "1 3", names it."""
        rows, out_of = self.rows(case), case.out_of or Fraction(0)
        words = [] if header_key(chosen) in ("", NO_ITEMS) else re.findall(r"[^\s,;]+", chosen)
        if unknown := set(words) - set(map(str, rows)):
            raise InputError(f"the rubric has no item {min(unknown)[:20]!r}")
        items: list[MarkedItem] = []
        for number, row in rows.items():
            try:
                share = item_share(row.score, maximum(row.out_of, out_of))
            except InputError as error:
                raise InputError(f"{error} (rubric item {number} in {row.file})") from error
            items.append(
                MarkedItem(
                    number,
                    self._text(case, number, row),
                    share,
                    str(number) in words,
                    row.reading == row.typed,
                )
            )
        return items

    def edited_since(self) -> Iterator[str]:
        """Yield a note for each rubric that was edited in the exam file after marking had begun."""
        for rows in self._rows.values():
            copied = {number: row for number, row in rows.items() if row.typed}
            if copied and not self._is_as_copied(copied):
                row = next(iter(copied.values()))
                yield (
                    f"The rubric of {row.question} was edited in the exam file after marking began, which "
                    f"changes no marks. Edit its items with `bellmark review`, or in {row.file}."
                )

    def _is_as_copied(self, copied: dict[int, Entry]) -> bool:
        first = next(iter(copied.values()))
        written = self._as_written(first)
        if [tidy(item.text) for item in written] != [tidy(copied[n].typed) for n in sorted(copied)]:
            return False
        # Only an item that nobody has edited still has its score in the form "2 of 3".
        stated = [(copied[n].score.partition(" of "), written[at]) for at, n in enumerate(sorted(copied))]
        return all(not of or points == format_number(item.points) for (points, of, _), item in stated)

    def _as_written(self, row: Entry) -> Sequence[RubricItem]:
        if (key := (row.code, row.part)) not in self._written:
            record = self._issued.lock.variants.get(row.code)
            is_known = record is not None and record.question in self._issued.questions
            part = self._issued.item(row.code).variant.parts.get(row.part) if is_known else None
            self._written[key] = part.rubric if part else ()
        return self._written[key]

    def _text(self, case: Case, number: int, row: Entry) -> str:
        """Return an item's text. An unedited item is worded with the student's own numbers."""
        if row.reading != row.typed or len(case.rubric) < number:
            return row.reading
        written = [item.text for item in self._as_written(row)]
        return case.rubric[number - 1].text if written[number - 1 : number] == [row.typed] else row.reading


def with_item(row: Entry, text: str, points: str, out_of: Fraction) -> Entry:
    """Return an item's row after an edit. An empty `points` keeps the points that it has."""
    return (
        replace(row, reading=text, score=points, out_of=points_text(out_of))
        if points
        else replace(row, reading=text)
    )
