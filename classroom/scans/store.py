"""The folder EXAM.scans, which keeps every scanned page with its raw readings.

    scans = Scans.open(scans_folder("exam.toml"))
    for page, readings in scans.placed():
        jpeg = scans.crop(readings[0].id)

All of it is in one SQLite file. Each change is one transaction, so a kill loses at most the page in hand,
and a reader never sees half a page. Each call has its own connection, so threads can share a `Scans`.
Other files may be kept in the folder. The store knows nothing of keys or of people's confirmations.
"""

import sqlite3
from collections.abc import Generator, Iterable
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from ...generator.files.privacy import PRIVATE_FILE, ignore, literal, make_private_folder
from ...templates.framework.errors import InputError
from .records import NEEDS_A_PERSON, Missing, Page, Reading, ReadPage, Stray

FORMAT = 1
FILE_NAME = "pages.sqlite"
_WAIT_SECONDS = 30

# Pictures have tables of their own, so that listing the records does not read through them.
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS pages (
    id TEXT PRIMARY KEY, paper TEXT NOT NULL, stray TEXT NOT NULL, record BLOB NOT NULL,
    readings BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS pages_by_paper ON pages (paper);
CREATE TABLE IF NOT EXISTS pictures (id TEXT PRIMARY KEY, first BLOB NOT NULL, straightened BLOB);
CREATE TABLE IF NOT EXISTS crops (id TEXT PRIMARY KEY, jpeg BLOB NOT NULL);
INSERT OR IGNORE INTO facts VALUES ('revision', 0);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_PAGE = msgspec.json.Decoder(Page)
_READINGS = msgspec.json.Decoder(tuple[Reading, ...])


def scans_folder(exam: str | Path) -> Path:
    return Path(exam).with_suffix(".scans")


def is_store(folder: str | Path) -> bool:
    return (Path(folder) / FILE_NAME).is_file()


class Scans:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def open(cls, folder: str | Path, *, create: bool = False) -> "Scans":
        scans = cls(Path(folder))
        if not is_store(folder):
            if not create:
                raise InputError(f"{folder}: holds no scanned pages; run `bellmark scan` first")
            ignore(scans.folder.parent, [literal(scans.folder.name)])
            make_private_folder(scans.folder)
            (scans.folder / FILE_NAME).touch(PRIVATE_FILE)
        with scans._connection() as database:
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise InputError(
                    f"{folder}: was written by a newer Bellmark (format {found}, not {FORMAT}). "
                    "Upgrade Bellmark."
                )
            if not found:
                database.executescript(_TABLES)
        return scans

    @property
    def mock(self) -> bool | None:
        """Whether the pages come from `simulate`, or None before the first page. The two are never mixed."""
        with self._connection() as database:
            row = database.execute("SELECT value FROM facts WHERE name = 'mock'").fetchone()
        return bool(row[0]) if row else None

    @property
    def revision(self) -> int:
        """A number that rises with every change, so that a reader can tell when to load again."""
        with self._connection() as database:
            return database.execute("SELECT value FROM facts WHERE name = 'revision'").fetchone()[0]

    def pages(self) -> list[Page]:
        """Return every scan, stray or not, in the order of scanning."""
        with self._connection() as database:
            return [
                _PAGE.decode(row[0]) for row in database.execute("SELECT record FROM pages ORDER BY rowid")
            ]

    def page(self, page_id: str) -> Page:
        with self._connection() as database:
            return self._page(database, page_id)

    def placed(self) -> list[tuple[Page, tuple[Reading, ...]]]:
        """Return the pages that count, with their readings, by paper, copy and page."""
        with self._connection() as database:
            rows = database.execute("SELECT record, readings FROM pages WHERE stray = ''").fetchall()
        found = [(_PAGE.decode(record), _READINGS.decode(readings)) for record, readings in rows]
        return sorted(found, key=lambda pair: (pair[0].paper, pair[0].copy, pair[0].page))

    def strays(self) -> list[Page]:
        """Return the scans that wait for a person to assign or discard them."""
        return [page for page in self.pages() if page.stray in NEEDS_A_PERSON]

    def missing(self) -> list[Missing]:
        """Return what each paper lacks. A paper with no scanned page at all is not listed."""
        papers: dict[tuple[str, int], list[Page]] = {}
        for page in self.pages():
            if not page.stray:
                papers.setdefault((page.paper, page.copy), []).append(page)
        lacking = {
            paper: set(range(1, max(page.pages for page in pages) + 1)) - {page.page for page in pages}
            for paper, pages in sorted(papers.items())
        }
        return [Missing(*paper, tuple(sorted(pages))) for paper, pages in lacking.items() if pages]

    def readings(self, page_id: str) -> tuple[Reading, ...]:
        with self._connection() as database:
            return _READINGS.decode(self._one(database, "SELECT readings FROM pages WHERE id = ?", page_id))

    def crop(self, reading_id: str) -> bytes:
        """Return a JPEG of an answer with a margin around it. It was cut when the page was scanned."""
        with self._connection() as database:
            return self._one(database, "SELECT jpeg FROM crops WHERE id = ?", reading_id)

    def crops(self, reading_ids: Iterable[str]) -> dict[str, bytes]:
        """Return many crops by their readings' ids, which is far quicker than one at a time."""
        with self._connection() as database:
            return {id: self._one(database, "SELECT jpeg FROM crops WHERE id = ?", id) for id in reading_ids}

    def picture(self, page_id: str, *, first: bool = False) -> bytes:
        """Return a JPEG of a whole page. With `first`, return it as it was before a person assigned it."""
        column = "first" if first else "coalesce(straightened, first)"
        with self._connection() as database:
            return self._one(database, f"SELECT {column} FROM pictures WHERE id = ?", page_id)

    def add(self, read: ReadPage, *, mock: bool | None = None) -> Page:
        """Keep a new scan, and return its record. It never takes the place of an earlier scan.

        `mock` says whether the page comes from `simulate`, or is None if the page does not show that.
        """
        page = read.page
        with self._change() as database:
            if database.execute("SELECT 1 FROM pages WHERE id = ?", [page.id]).fetchone():
                return self._page(database, page.id)
            if mock is not None:
                database.execute("INSERT OR IGNORE INTO facts VALUES ('mock', ?)", [mock])
                if database.execute("SELECT value FROM facts WHERE name = 'mock'").fetchone()[0] != mock:
                    raise InputError(f"{self.folder}: mock pages and real pages cannot be kept together")
            others = [] if page.stray else _pages_of(database, page.paper, page.copy)
            if earlier := next((other for other in others if other.page == page.page), None):
                page = replace(page, stray="doubled", why=f"{earlier.source} shows the same page")
            elif earlier := next((other for other in others if other.layout != page.layout), None):
                why = f"{earlier.source} is from another printing of the same paper"
                page = replace(page, stray="doubled", why=why)
            database.execute(
                "INSERT INTO pages VALUES (?, ?, ?, ?, ?)",
                [page.id, page.paper, page.stray, *map(msgspec.json.encode, (page, read.readings))],
            )
            if read.picture:
                database.execute("INSERT INTO pictures VALUES (?, ?, NULL)", [page.id, read.picture])
            _write_crops(database, read)
        return page

    def place(self, read: ReadPage) -> None:
        """Make a kept scan count as the page that `read` names. A scan that counted as it becomes doubled."""
        page = read.page
        with self._change() as database:
            self._page(database, page.id)
            for other in _pages_of(database, page.paper, page.copy):
                if other.page == page.page and other.id != page.id:
                    why = f"{page.source} was chosen in its place"
                    _write_page(database, replace(other, stray="doubled", why=why))
            _write_page(database, page)
            _write_readings(database, page.id, read.readings)
            _write_crops(database, read)
            database.execute(
                "UPDATE pictures SET straightened = ? WHERE id = ?", [read.picture or None, page.id]
            )

    def set_aside(self, page_id: str, stray: Stray, why: str) -> None:
        """Stop a scan from counting, or change the reason. It is kept, and can be assigned later."""
        if not stray:
            raise ValueError("a page is made to count by assigning it")
        with self._change() as database:
            _write_page(database, replace(self._page(database, page_id), stray=stray, why=why))

    def discard(self, page_id: str) -> None:
        self.set_aside(page_id, "discarded", "a person discarded it")

    def forget(self, page_id: str) -> None:
        """Remove a foreign page, which has no readings, so that its file is read again."""
        with self._change() as database:
            if database.execute("DELETE FROM pages WHERE id = ? AND stray = 'foreign'", [page_id]).rowcount:
                database.execute("DELETE FROM pictures WHERE id = ?", [page_id])

    def add_copy(self, page_ids: Iterable[str]) -> None:
        """Make loose pages of a nameless version count, as one new copy of it."""
        with self._change() as database:
            pages = [self._page(database, page_id) for page_id in page_ids]
            if all(page.stray == "loose" for page in pages):  # a person may have been quicker
                copy = _next_copy(database, pages[0].paper)
                for page in pages:
                    _write_page(database, replace(page, stray="", why="", copy=copy))

    def next_copy(self, paper: str) -> int:
        """Return a number that no copy of a nameless version has had."""
        with self._connection() as database:
            return _next_copy(database, paper)

    def read_again(self, page_id: str, readings: Iterable[Reading]) -> None:
        """Replace those of a page's readings that have these ids and were waiting for a model."""
        new = {reading.id: reading for reading in readings}
        with self._change() as database:
            old = _READINGS.decode(self._one(database, "SELECT readings FROM pages WHERE id = ?", page_id))
            _write_readings(
                database, page_id, [new.get(r.id, r) if r.doubt == "no model" else r for r in old]
            )

    def _page(self, database: sqlite3.Connection, page_id: str) -> Page:
        return _PAGE.decode(self._one(database, "SELECT record FROM pages WHERE id = ?", page_id))

    def _one(self, database: sqlite3.Connection, query: str, wanted: str) -> bytes:
        if row := database.execute(query, [wanted]).fetchone():
            return row[0]
        raise InputError(f"{self.folder}: has no scan or answer {wanted!r}")

    @contextmanager
    def _change(self) -> Generator[sqlite3.Connection]:
        with self._connection() as database:
            database.execute("BEGIN IMMEDIATE")
            yield database
            database.execute("UPDATE facts SET value = value + 1 WHERE name = 'revision'")
            database.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Generator[sqlite3.Connection]:
        path = self.folder / FILE_NAME
        if not path.is_file():  # SQLite would make an empty file in place of a deleted one
            raise InputError(f"{path}: has been moved or deleted")
        try:
            with closing(sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)) as database:
                yield database
        except sqlite3.OperationalError as error:
            raise InputError(f"{path}: cannot be used ({error})") from error
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise InputError(
                f"{path}: is damaged ({error}). Restore it from your backup, or delete it and scan again."
            ) from error


def _pages_of(database: sqlite3.Connection, paper: str, copy: int) -> list[Page]:
    rows = database.execute("SELECT record FROM pages WHERE paper = ? AND stray = ''", [paper]).fetchall()
    return [page for (record,) in rows if (page := _PAGE.decode(record)).copy == copy]


def _next_copy(database: sqlite3.Connection, paper: str) -> int:
    rows = database.execute("SELECT record FROM pages WHERE paper = ?", [paper])
    return 1 + max((_PAGE.decode(record).copy for (record,) in rows), default=0)


def _write_page(database: sqlite3.Connection, page: Page) -> None:
    database.execute(
        "UPDATE pages SET paper = ?, stray = ?, record = ? WHERE id = ?",
        [page.paper, page.stray, msgspec.json.encode(page), page.id],
    )


def _write_readings(database: sqlite3.Connection, page_id: str, readings: Iterable[Reading]) -> None:
    database.execute(
        "UPDATE pages SET readings = ? WHERE id = ?", [msgspec.json.encode([*readings]), page_id]
    )


def _write_crops(database: sqlite3.Connection, read: ReadPage) -> None:
    crops = zip((reading.id for reading in read.readings), read.crops, strict=True)
    database.executemany("INSERT OR REPLACE INTO crops VALUES (?, ?)", crops)
