"""Read and write the rows of a review file, so that a spreadsheet cannot spoil them.

A spreadsheet may turn the typed text 1/2 into a date, so a row is tied to its answer by an *identity* in the
`ref` column. The identity is `r` (real) or `m` (mock), then a hash of the student, question, part and code,
then a hash of the typed text. All but the last hash is the *slot*, which stays when the text changes.

Format 2 adds rubrics, comments and the rows about scans. A file gets its columns with the first such row.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from glob import escape
from hashlib import sha256
from pathlib import Path

from ....generator.files.spreadsheet import csv_bytes
from ....generator.variants.codes import tidy_code
from ....templates.framework.errors import InputError
from ...matching import is_rounded_id, loose_id
from ...tables.rows import Row, Table, column_letters, find_table, header_key, read_sheets, tidy

COLUMNS = (
    "student",
    "name",
    "question",
    "part",
    "code",
    "typed",
    "reason",
    "out_of",
    "reading",
    "score",
    "note",
    "copy",
    "ref",
)
DECIDING = ("reading", "score", "rubric_items", "for_student")
"""The columns that affect what a student gets."""
FORMAT = 2
_COLUMNS_OF_FORMAT_2 = ("rubric_items", "for_student", "review_format")
_ROW_OF_FORMAT_2 = re.compile(r"\((?:rubric item|box|page) \d+\)$")
_REF = re.compile(r"([rm][0-9a-f]{20})(?:-(\w+))?")
_SLOT = slice(1, 11)
_KEEP_AS_TEXT = "'"
_SAFE_NUMBER = re.compile(r"-?\d{1,11}(?:\.\d{1,2})?")
# What a spreadsheet may take for a number, a date, a time or a truth value.
_CONVERTIBLE = re.compile(
    r"(?=.*\d)(?:[^\w\n]|[\de]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|[ap]m)++|true|false",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    student: str = ""
    name: str = ""
    question: str = ""
    part: str = ""
    code: str = ""
    typed: str = ""
    reason: str = ""
    out_of: str = ""
    reading: str = ""
    score: str = ""
    note: str = ""
    rubric_items: str = ""
    """The numbers of the rubric's items that the answer got, or "none"."""
    for_student: str = ""
    """A comment that the student sees. The student never sees `note`."""
    copy: str = ""
    """The TA's copy from which the decision was taken."""
    identity: str = ""
    """The identity of the row's answer; empty in a row that a person added."""
    tag: str = ""
    """The end of `ref`: "final" in a row that settles a conflict, or the fingerprint of a copied decision."""
    extras: Mapping[str, str] = field(default_factory=dict[str, str])
    """Columns that a person added."""
    file: str = ""
    place: str = ""

    @property
    def decided(self) -> bool:
        return bool(self.reading or self.score or self.rubric_items)

    @property
    def view(self) -> str:
        """The decision, for a message."""
        by_items = self.rubric_items and not self.score
        return f"the items {self.rubric_items!r}" if by_items else repr(self.score or self.reading)

    @property
    def mock(self) -> bool:
        return self.identity.startswith("m")

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the decision, which is the same however a spreadsheet spells its decimals."""
        cells = (
            re.sub(r"^(-?\d+)[.,](\d*?)0*$", r"\1.\2", text).rstrip(".")
            for text in (self.reading, self.score)
        )
        marking = (self.rubric_items, self.for_student) if self.rubric_items or self.for_student else ()
        return _digest(*map(tidy, (*cells, *marking)))[:6]

    @cached_property
    def needs_format_2(self) -> bool:
        is_new_kind = any(map(_ROW_OF_FORMAT_2.search, (self.student, self.part)))
        return bool(self.rubric_items or self.for_student or is_new_kind)

    @cached_property
    def line(self) -> str:
        """The row as CSV, in the columns of format 1. The desk rewrites the file often, so this is kept."""
        return _line(_cells(self))

    @cached_property
    def line_of_format_2(self) -> str:
        texts = (_as_text(text, "") for text in (self.rubric_items, self.for_student))
        return f"{self.line},{_line([*texts, str(FORMAT)])}"


@lru_cache(maxsize=1 << 16)  # Grading asks several times for each answer and box.
def identity_of(student: str, question: str, part: str, code: str, typed: str, *, mock: bool) -> str:
    lines = filter(None, map(tidy, typed.splitlines()))
    return ("m" if mock else "r") + _slot(student, question, part, code) + _digest(*lines)


def slot_of(identity: str) -> str:
    return identity[: _SLOT.stop]


def review_files(main: Path) -> list[Path]:
    """Return the review file and the TAs' copies of it."""
    named = main.parent.glob(f"{escape(main.stem)}*")
    return sorted(path for path in named if path.suffix.lower() in (".csv", ".xlsx") and path.is_file())


def read_entries(path: Path) -> list[Entry]:
    sheets = [sheet for sheet in read_sheets(path) if sheet.rows]
    tables = [table for sheet in sheets if (table := find_table(sheet, _is_header))]
    if sheets and not tables:
        raise InputError(
            f"{path}: is named as a review file, but has no header with student, question, and reading or "
            "score; restore the header, or rename the file"
        )
    return [entry for table in tables for entry in entries_in(path, table)]


def review_bytes(entries: Sequence[Entry]) -> bytes:
    text = "\r\n".join([*review_lines(entries), ""])
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark to read UTF-8.


def review_lines(entries: Sequence[Entry]) -> list[str]:
    """Return the header and each entry, as rows of CSV."""
    added = list(dict.fromkeys(name for entry in entries if entry.extras for name in entry.extras))
    if any(entry.needs_format_2 for entry in entries):
        header, lines = [*COLUMNS, *_COLUMNS_OF_FORMAT_2], [entry.line_of_format_2 for entry in entries]
    else:
        header, lines = [*COLUMNS], [entry.line for entry in entries]
    if added:
        lines = [
            line
            + (_line(["", *(e.extras.get(name, "") for name in added)]) if e.extras else "," * len(added))
            for line, e in zip(lines, entries, strict=True)
        ]
    return [_line([*header, *added]), *lines]


def _line(cells: Sequence[str]) -> str:
    return csv_bytes([cells]).decode().removesuffix("\r\n")


def _is_header(keys: Sequence[str]) -> bool:
    decides = any(header_key(name) in keys for name in DECIDING)
    return "student" in keys and "question" in keys and decides


def entries_in(path: Path, table: Table) -> Iterable[Entry]:
    names = (*COLUMNS, *_COLUMNS_OF_FORMAT_2)
    ours = {name: table.keys.index(key) for name in names if (key := header_key(name)) in table.keys}
    for name in ("reading", "score"):
        if table.keys.count(name) > 1:
            raise InputError(f"{table.header.place()}: two columns are headed {name!r}; rename one")
    added = {
        tidy(header) or f"column {column_letters(index)}": index
        for index, header in enumerate(table.header.cells)
        if index not in ours.values()
    }
    for row in table.rows:
        table.check_width(row)
        extras = {name: row.cell(index) for name, index in added.items() if row.cell(index)}
        yield _entry(row, ours, extras, path.name)


def _entry(row: Row, columns: Mapping[str, int], extras: Mapping[str, str], file: str) -> Entry:
    cells = {name: row.cell(index).strip().removeprefix(_KEEP_AS_TEXT) for name, index in columns.items()}
    if (version := cells.pop("review_format", "")) not in ("", "1", str(FORMAT)):
        raise InputError(
            f"{row.place()}: was written by a newer Bellmark (format {version[:20]}, not {FORMAT}). "
            "Upgrade Bellmark."
        )
    ref = _REF.fullmatch(cells.pop("ref", "").lower())
    student, *others = (cells.get(name, "") for name in ("student", "question", "part", "code"))
    # A row that was copied and then given another student or question is a new row.
    tied = ref and (ref[1][_SLOT] == _slot(student, *others) or is_rounded_id(student))
    identity, tag = (ref[1], ref[2] or "") if ref and tied else ("", "")
    return Entry(**cells, identity=identity, tag=tag, extras=extras, file=file, place=row.place())


def _cells(entry: Entry) -> list[str]:
    ref = f"{entry.identity}-{entry.tag}" if entry.tag else entry.identity
    return [ref if name == "ref" else _as_text(getattr(entry, name), name) for name in COLUMNS]


def _as_text(text: str, column: str) -> str:
    converts = _CONVERTIBLE.fullmatch(text) and not _SAFE_NUMBER.fullmatch(text) and column != "out_of"
    loses_zeros = column != "student" and re.match(r"0\d+$", text)
    return _KEEP_AS_TEXT + text if converts or loses_zeros or text.startswith(_KEEP_AS_TEXT) else text


@lru_cache(maxsize=1 << 16)
def _slot(student: str, question: str, part: str, code: str) -> str:
    return _digest(loose_id(student), header_key(question), header_key(part), tidy_code(code))


def _digest(*texts: str) -> str:
    return sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:10]
