"""What the desks that work on one review file must know of each other: who writes, and who has which work.

It is kept in a small hidden SQLite file, whose lock also works between processes. No decision is kept there,
so the file can be deleted while no desk is open.
"""

import sqlite3
import time
from collections.abc import Generator, Iterable
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

from ....generator.files.privacy import PRIVATE_FILE, ignore, keep_sharing, literal
from ....templates.framework.errors import InputError

CLAIM_SECONDS = 90
"""Work goes back to the others once its marker's tab has been silent for this long."""
_WAIT_SECONDS = 20


class Turn:
    """The sole right to change the review file and the claims. It lasts a few milliseconds."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def wrote(self, content: bytes) -> bool:
        """Whether this is what Bellmark last wrote to the review file, and so not a person's own edit."""
        return self._database.execute("SELECT digest FROM written").fetchone() == (sha256(content).digest(),)

    def record(self, content: bytes) -> None:
        self._database.execute("DELETE FROM written")
        self._database.execute("INSERT INTO written VALUES (?)", [sha256(content).digest()])

    def claimed_by_others(self, marker: str) -> set[str]:
        query = "SELECT task FROM claims WHERE marker != ? AND until > ?"
        return {task for (task,) in self._database.execute(query, [marker, time.time()])}

    def claim(self, marker: str, tasks: Iterable[str]) -> None:
        """Give a marker these tasks in place of their earlier ones, except tasks that another marker has."""
        now = time.time()
        self._database.execute("DELETE FROM claims WHERE marker = ? OR until <= ?", [marker, now])
        rows = ((task, marker, now + CLAIM_SECONDS) for task in tasks)
        self._database.executemany("INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", rows)


def sharing_path(review: Path) -> Path:
    return review.with_name(f".{review.stem}.desk")


@contextmanager
def turn_at(review: Path) -> Generator[Turn]:
    path = sharing_path(review)
    if not path.exists():
        ignore(path.parent, [literal(path.name) + "*"])
        path.touch(PRIVATE_FILE)
        keep_sharing(review, path)
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("BEGIN IMMEDIATE")
            database.execute("CREATE TABLE IF NOT EXISTS written (digest BLOB)")
            database.execute(
                "CREATE TABLE IF NOT EXISTS claims (task TEXT PRIMARY KEY, marker TEXT, until REAL)"
            )
            yield Turn(database)
            database.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path}: cannot be used ({error}). It holds no decisions: close every desk, and delete it."
        ) from error
