"""Reading a class list: the instructor's own, a registrar's, or a Canvas gradebook export."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..generator.students import Standing, Student
from ..templates.errors import InputError, located
from . import roster_headers as headers
from .matching import is_rounded_id, loose_id
from .table_limits import check_limit
from .tables import Row, Sheet, Table, column_letters, find_table, header_key, read_sheets, tidy

MAX_STUDENTS = 20_000

_STANDINGS: dict[str, Standing] = {
    **dict.fromkeys(["", "enrolled", "active", "registered", "current", "present", "ok", "none"], ""),
    **dict.fromkeys(["dropped", "drop", "withdrawn", "withdrew", "withdraw", "w", "unenrolled"], "dropped"),
    **dict.fromkeys(["excused", "excuse", "ex", "exempt", "exempted", "excusedabsence"], "excused"),
    **dict.fromkeys(["zero", "0", "00", "000"], "zero"),
}
_YES = {"yes", "y", "true", "1", "x", "✓", "✔", "☑"}
_NO = {"", "no", "n", "false", "0", "-", "–", "—", "none", "n/a", "na"}
_LARGE_PRINT = re.compile(
    r"(\bno[nt]?\W+)?\b(?:large|larger|enlarged)[\W_]*(?:print|font|text|type)", re.IGNORECASE
)
_GRADE_HEADER = re.compile(
    r"\(\d+\)$|(?<![a-z])(?:scores?|grades?|points|pts|marks?|total|average|percent|percentage|gpa)(?![a-z])"
    r"|^(?:q|quiz|exam|test|midterm|final|hw|homework|assignment|project)(?: exam)?[\W_]*\d*$"
)
_GRADEBOOK_NOTES = {"pointspossible", "manualposting", "muted"}
_TEST_STUDENT_LOGIN = re.compile(r"[0-9a-f]{40}")
_NAME_HEADERS = headers.NAME_HEADERS | headers.FIRST_NAME_HEADERS | headers.LAST_NAME_HEADERS


@dataclass(frozen=True)
class _Layout:
    """Which column holds what."""

    id: int
    names: tuple[int, ...]
    login: int | None
    email: int | None
    sis_id: int | None
    canvas_id: int | None
    status: int | None
    large_print: int | None
    accommodations: int | None
    others: dict[str, int]
    is_gradebook: bool


def read_roster(path: Path) -> list[Student]:
    """The students, in the file's order."""
    table = _roster_table(path, read_sheets(path))
    layout = _layout(table)
    rows = [row for row in table.rows if not _is_gradebook_extra(row, layout)]
    if not rows:
        raise InputError(f"{table.header.place()}: there are no students below this header")
    with located(path):
        check_limit(len(rows), MAX_STUDENTS, "students")
    for row in rows:
        table.check_width(row)
    return list(_without_repeats((row, _student(row, layout)) for row in rows))


def _roster_table(path: Path, sheets: list[Sheet]) -> Table:
    tables = {sheet.name: table for sheet in sheets if (table := find_table(sheet, _known_headers))}
    if not tables:
        first = next((sheet.rows[0] for sheet in sheets if sheet.rows), None)
        if first is None:
            raise InputError(f"{path}: is empty")
        raise InputError(
            f"{path}: has no id column; head one column 'id', 'student id', 'login' or 'email' "
            f"(line {first.line} has {', '.join(repr(cell[:30]) for cell in first.cells[:8])})"
        )
    filled = {name: table for name, table in tables.items() if table.rows}
    if len(filled) > 1:
        raise InputError(
            f"{path}: the sheets {' and '.join(map(repr, filled))} each list students; "
            "save the class as one sheet in a file of its own"
        )
    return next(iter((filled or tables).values()))


def _known_headers(keys: Sequence[str]) -> int:
    identifiers = len(headers.IDENTIFIER_HEADERS.intersection(keys))
    return identifiers and identifiers + len(_NAME_HEADERS.intersection(keys))


def _layout(table: Table) -> _Layout:
    id, student = _column(table, headers.ID_HEADERS, "id"), _column(table, headers.STUDENT_HEADERS, "student")
    sis_id = _column(table, headers.SIS_ID_HEADERS, "SIS id")
    canvas_id = _column(table, headers.CANVAS_ID_HEADERS, "Canvas id")
    login, email = (
        _column(table, headers.LOGIN_HEADERS, "login"),
        _column(table, headers.EMAIL_HEADERS, "email"),
    )
    is_gradebook = _is_gradebook(table)
    # A "student" column whose cells have spaces holds names, which are the ids only for want of any other.
    holds_names = any(" " in tidy(row.cell(student)) for row in table.rows)
    choices = (id, None if holds_names else student, sis_id, canvas_id, login, email, student)
    chosen = next(column for column in choices if column is not None)
    return _Layout(
        id=chosen,
        names=_name_columns(table, student if holds_names or student != chosen else None),
        login=login,
        email=email,
        sis_id=sis_id,
        canvas_id=id if is_gradebook else canvas_id,
        status=_column(table, headers.STATUS_HEADERS, "status"),
        large_print=_column(table, headers.LARGE_PRINT_HEADERS, "large print"),
        accommodations=_column(table, headers.ACCOMMODATION_HEADERS, "accommodations"),
        others=_other_columns(table),
        is_gradebook=is_gradebook,
    )


def _column(table: Table, spellings: frozenset[str], what: str) -> int | None:
    """The one column with such a header. Empty columns and copies do not compete."""
    found = [column for column, key in enumerate(table.keys) if key in spellings]
    by_content = {tuple(tidy(row.cell(column)) for row in table.rows): column for column in reversed(found)}
    filled = sorted(column for content, column in by_content.items() if any(content))
    if len(filled) > 1:
        rivals = (
            f"{tidy(table.header.cell(column))!r} (column {column_letters(column)})" for column in filled
        )
        raise InputError(
            f"{table.header.place()}: {' and '.join(rivals)} could each be the {what} column; "
            "rename or remove all but one"
        )
    if filled:
        return filled[0]
    identifies = any(
        key in headers.IDENTIFIER_HEADERS and any(tidy(row.cell(column)) for row in table.rows)
        for column, key in enumerate(table.keys)
    )
    return found[0] if found and not identifies else None


def _name_columns(table: Table, student: int | None) -> tuple[int, ...]:
    first = _column(table, headers.FIRST_NAME_HEADERS, "first name")
    last = _column(table, headers.LAST_NAME_HEADERS, "last name")
    if first is not None and last is not None:
        return first, last
    whole = [
        column
        for column, key in enumerate(table.keys)
        if key in headers.NAME_HEADERS and any(row.cell(column) for row in table.rows)
    ]
    # Beside a column of first names, "Name" holds the family name.
    columns = (first, whole[0] if whole else student, last)
    return tuple(column for column in columns if column is not None)


def _other_columns(table: Table) -> dict[str, int]:
    known = (
        headers.IDENTIFIER_HEADERS
        | _NAME_HEADERS
        | headers.STATUS_HEADERS
        | headers.LARGE_PRINT_HEADERS
        | headers.ACCOMMODATION_HEADERS
    )
    notes = [row for row in table.rows[:3] if _is_gradebook_note(row)]
    others: dict[str, int] = {}
    for column, key in enumerate(table.keys):
        label = tidy(table.header.cell(column)).lower()
        holds_grades = _GRADE_HEADER.search(label) or any(tidy(row.cell(column)) for row in notes)
        if key and key not in known and not holds_grades:
            others.setdefault(label, column)
    return others


def _is_gradebook(table: Table) -> bool:
    """Only then is `ID` known to be Canvas's own, to which grades may be posted."""
    keys = set(table.keys)
    has_canvas_marks = "sisloginid" in keys or any(map(_is_gradebook_note, table.rows[:3]))
    return "id" in keys and has_canvas_marks


def _is_gradebook_note(row: Row) -> bool:
    return next(filter(None, map(header_key, row.cells)), "") in _GRADEBOOK_NOTES


def _is_gradebook_extra(row: Row, layout: _Layout) -> bool:
    if _is_gradebook_note(row):
        return True
    if not layout.is_gradebook or tidy(row.cell(layout.sis_id)):
        return False
    name = header_key("".join(map(row.cell, layout.names)))
    # The Test Student's name is translated, but its login is always a hash.
    login = tidy(row.cell(layout.login))
    return bool(_TEST_STUDENT_LOGIN.fullmatch(login)) or name in ("studenttest", "teststudent")


def _student(row: Row, layout: _Layout) -> Student:
    return Student(
        id=_id(row, layout.id),
        name=" ".join(" ".join(map(row.cell, layout.names)).split()),
        login=tidy(row.cell(layout.login)),
        email=tidy(row.cell(layout.email)),
        sis_id=_identifier(row, layout.sis_id),
        canvas_id=_identifier(row, layout.canvas_id),
        status=_status(row, layout.status),
        large_print=_is_ticked(row, layout.large_print) or _asks_large_print(row.cell(layout.accommodations)),
        columns={label: tidy(row.cell(column)) for label, column in layout.others.items()},
    )


def _id(row: Row, column: int) -> str:
    if not (id := _identifier(row, column)):
        raise InputError(f"{row.place(column)}: the id is empty; fill it in or remove the row")
    if id.startswith(("#", "=")) and not id[1:].isdigit():
        raise InputError(f"{row.place(column)}: {id!r} is a spreadsheet's error or formula, not an id")
    return id


def _identifier(row: Row, column: int | None) -> str:
    text = tidy(row.cell(column))
    if is_rounded_id(text):
        raise InputError(
            f"{row.place(column)}: a spreadsheet has turned this id into {text} and lost its digits; "
            "export the roster again, or format the column as text and retype it"
        )
    return text


def _status(row: Row, column: int | None) -> Standing:
    text = tidy(row.cell(column))
    if header_key(text) not in _STANDINGS or "?" in text:
        raise InputError(
            f"{row.place(column)}: unknown status {text!r}; write dropped, excused or zero, or leave it empty"
        )
    return _STANDINGS[header_key(text)]


def _is_ticked(row: Row, column: int | None) -> bool:
    text = tidy(row.cell(column))
    if text.lower() in _YES or _asks_large_print(text):
        return True
    if text.lower() in _NO:
        return False
    raise InputError(f"{row.place(column)}: large print is {text!r}; write yes or no, or leave it empty")


def _asks_large_print(text: str) -> bool:
    return any(not mention[1] for mention in _LARGE_PRINT.finditer(text))


def _without_repeats(students: Iterable[tuple[Row, Student]]) -> Iterator[Student]:
    seen: dict[str, tuple[Row, Student]] = {}
    for row, student in students:
        earlier_row, earlier = seen.setdefault(loose_id(student.id), (row, student))
        if earlier_row is row:
            yield student
        elif earlier != student:
            cause = (
                f"have the same id {student.id!r} but differ otherwise"
                if earlier.id == student.id
                else f"have the ids {earlier.id!r} and {student.id!r}, which differ only by case or zeros"
            )
            raise InputError(
                f"{row.source}: line {earlier_row.line} and line {row.line} {cause}; correct or remove one"
            )
