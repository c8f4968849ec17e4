"""Change a few rows of the main review file quickly, and notice what others have changed in it."""

import csv
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ....generator.files.replacing import replace_file
from ....generator.files.spreadsheet import unguarded
from ....templates.framework.user_files import read_bytes
from ...tables.limits import MAX_FILE_BYTES
from ...tables.rows import Row, Table
from .file import Entry, entries_in, read_entries, review_bytes, review_lines
from .sharing import Turn


class Edit(NamedTuple):
    gone: Sequence[Entry]
    new: Sequence[Entry]


class ReviewEditor:
    def __init__(self, path: Path, content: bytes, entries: Sequence[Entry]) -> None:
        self._path, self.entries = path, list(entries)
        self._content: bytes = content

    def rows_on(self, identities: Collection[str]) -> dict[str, list[Entry]]:
        rows: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            if entry.identity in identities:
                rows[entry.identity].append(entry)
        return rows

    def write(self, turn: Turn, edit: Edit) -> None:
        """Put the edit on disk. Call `catch_up` first, in the same turn."""
        gone = set(map(id, edit.gone))
        entries = [*(entry for entry in self.entries if id(entry) not in gone), *edit.new]
        content = review_bytes(entries)
        replace_file(self._path, content)
        turn.record(content)
        self._content, self.entries = content, entries

    def catch_up(self, turn: Turn) -> Edit:
        """Read the file again if it has changed, and return how."""
        content = read_bytes(self._path, MAX_FILE_BYTES) if self._path.exists() else b""
        if content == self._content:
            return Edit((), ())
        entries = self._with_new_lines(content) if turn.wrote(content) else None
        if entries is None:
            entries = self._read_again() if content else []
        before, after = set(map(id, self.entries)), set(map(id, entries))
        edit = Edit(
            [e for e in self.entries if id(e) not in after], [e for e in entries if id(e) not in before]
        )
        self._content, self.entries = content, entries
        return edit

    def _with_new_lines(self, content: bytes) -> list[Entry] | None:
        """Parse only the lines that another desk has added. Return None if the columns have changed."""
        header, *lines = content.decode("utf-8-sig").removesuffix("\r\n").split("\r\n")
        known_header, *known_lines = review_lines(self.entries)
        if header != known_header:
            return None
        known = dict(zip(known_lines, self.entries, strict=True))
        kept: list[Entry] = []
        added: list[str] = []
        for line in lines:
            if entry := known.pop(line, None):
                kept.append(entry)
            else:
                added.append(f"{line}\r\n")
        first, *rows = (
            Row(str(self._path), number, tuple(map(unguarded, cells)))
            for number, cells in enumerate(csv.reader([header, *added]), len(kept) + 1)
        )
        return [*kept, *entries_in(self._path, Table(first, rows))]

    def _read_again(self) -> list[Entry]:
        """Read every row. One that is as it was keeps its record, so that only real changes are reported."""
        known = {(entry.line_of_format_2, *entry.extras.items()): entry for entry in self.entries}
        return [known.pop((e.line_of_format_2, *e.extras.items()), e) for e in read_entries(self._path)]
