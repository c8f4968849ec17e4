"""Finding the student that a row of responses belongs to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ..generator.exam.students import Student
from ..templates.framework.errors import InputError
from .tables.rows import tidy

# People keep a spreadsheet from making an id a number by writing '007 or ="007"; pandas writes 7.0.
_SPREADSHEET_ID = re.compile(r"""'(\d+)|="(.*)"|(\d+)[.,]00?""")
# An LMS writes #007 and #login to keep ids as text. #REF! and #N/A are a spreadsheet's errors.
_LMS_MARKER = re.compile(r"\A#(?=[\w.@+'-]+\Z)")
_IN_THOUSANDS = re.compile(r"([1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)


class AmbiguousStudent(InputError):
    """The identifiers fit more than one student. The message says how; the caller adds the place."""


class Directory:
    """Looks up students by id, login or email."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._students = {student.id: student for student in students}
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_any: dict[str, set[str]] = defaultdict(set)
        self._by_loose: dict[str, set[str]] = defaultdict(set)
        self._by_login: dict[str, set[str]] = defaultdict(set)
        self._by_canvas_id: dict[str, set[str]] = defaultdict(set)
        # An email is matched by its login only if the roster has no emails. Otherwise it is a stranger's.
        lacks_emails = not any(student.email for student in self._students.values())
        for student in self._students.values():
            if lacks_emails and student.login:
                self._by_login[_folded(without_marker(student.login))].add(student.id)
            if student.canvas_id:
                self._by_canvas_id[student.canvas_id].add(student.id)
            self._by_id[_folded(without_marker(student.id))].add(student.id)
            aliases = (student.id, student.sis_id, student.canvas_id, student.login, student.email)
            for alias in map(without_marker, aliases):
                if _folded(alias):
                    self._by_any[_folded(alias)].add(student.id)
                    self._by_loose[loose_id(alias)].add(student.id)

    def find(self, *identifiers: str) -> Student | None:
        """Return the student whom these ids, logins or emails name, or None if no identifier is known.

        Empty and unknown identifiers are ignored. Raises `AmbiguousStudent` rather than guess.
        """
        fits = {identifier: ids for identifier in identifiers if (ids := self._fits(identifier))}
        if not fits:
            return None
        common = set[str].intersection(*fits.values())
        if len(common) == 1:
            return self._students[common.pop()]
        cause = "more than one student fits" if common else "the identifiers point to different students"
        details = (f"{tidy(identifier)!r} fits {self._listing(ids)}" for identifier, ids in fits.items())
        raise AmbiguousStudent(f"{cause}: {'; '.join(details)}")

    def with_canvas_id(self, canvas_id: str) -> Student | None:
        """Return the one student who has this Canvas id, which may also be another's student number."""
        ids = self._by_canvas_id.get(canvas_id, ())
        return self._students[min(ids)] if len(ids) == 1 else None

    def _fits(self, identifier: str) -> set[str] | None:
        if identifier in self._students:
            return {identifier}
        identifier = without_marker(identifier)
        folded = _folded(identifier)
        return (
            self._by_id.get(folded)
            or self._by_any.get(folded)
            or self._by_loose.get(loose_id(identifier))
            or self._by_login.get(folded.rpartition("@")[0])
        )

    def _listing(self, ids: set[str]) -> str:
        students = [self._students[id] for id in sorted(ids)]
        names = [f"{student.id} ({student.name})" if student.name else student.id for student in students[:5]]
        return " and ".join(names + ([f"{len(students) - 5} more"] if len(students) > 5 else []))


def plain_id(identifier: str) -> str:
    """Return the id without padding, or a spreadsheet's or LMS's marks. Case and leading zeros stay."""
    return _without_spreadsheet_marks(without_marker(identifier))


def _without_spreadsheet_marks(text: str) -> str:
    marked = _SPREADSHEET_ID.fullmatch(text)
    return "".join(marked.groups("")) if marked else text


def without_marker(identifier: str) -> str:
    return _LMS_MARKER.sub("", tidy(identifier))


def loose_id(identifier: str) -> str:
    """Return the part of an id that survives any spreadsheet: "01001", "1,001" and "1001.0" give "1001".

    An LMS's leading # stays, because review files store this text.
    """
    folded = _folded(_without_spreadsheet_marks(tidy(identifier)))
    if grouped := _IN_THOUSANDS.fullmatch(folded):
        return grouped[1].replace(grouped[2], "")
    return (folded.lstrip("0") or "0") if folded.isdigit() else folded


def is_rounded_id(identifier: str) -> bool:
    """Tell whether a spreadsheet has rounded the id to a number such as 1.23E+09."""
    return bool(_SCIENTIFIC.fullmatch(tidy(identifier)))


def _folded(identifier: str) -> str:
    return unicodedata.normalize("NFKC", tidy(identifier)).casefold()
