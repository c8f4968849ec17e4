"""Which of the rows about one answer count, when the main review file and the TAs' copies overlap."""

from collections.abc import Callable, Iterable, Sequence

from .file import Entry

FINAL = "final"
"""The tag of a row in the main file that settles a conflict."""


def standing(entries: Sequence[Entry], main: str) -> list[Entry]:
    """Return the rows that count: a row that settles a conflict, or else all rows but echoes."""
    final = [entry for entry in entries if entry.tag == FINAL and entry.file == main]
    return final or [entry for entry in entries if not is_echo(entry, entries)]


def without_rehearsal(entries: Sequence[Entry], student_key: Callable[[str], str]) -> list[Entry]:
    """Drop the rows about mock responses, and the copies' short rows that were typed for mock responses."""

    def origin(entry: Entry) -> tuple[str, str, str]:
        file, decision = (entry.copy, entry.tag) if entry.identity else (entry.file, entry.fingerprint)
        return file, decision, student_key(entry.student)

    short = {origin(entry) for entry in entries if not entry.identity}
    # Only its echo in the main file shows that a short row was part of a rehearsal, so that stays.
    echoes = {origin(entry): entry for entry in entries if entry.mock and origin(entry) in short}
    real = [entry for entry in entries if not entry.mock and (entry.identity or origin(entry) not in echoes)]
    return [*real, *echoes.values()]


def is_echo(entry: Entry, others: Iterable[Entry]) -> bool:
    """Whether the row is an unedited echo of a copy that still has a row for the same answer."""
    return (
        entry.copy not in ("", entry.file)
        and entry.tag == entry.fingerprint
        and any(other.file == entry.copy and other.identity == entry.identity for other in others)
    )
