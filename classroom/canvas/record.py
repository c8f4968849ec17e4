"""exam.canvas.json: a record of what was pushed, pulled and posted. The file never holds the token."""

import hashlib
from typing import Literal

import msgspec

from ...generator.exam.settings import Exam
from ...generator.files.replacing import replace_file
from ...templates.framework.errors import InputError
from ...templates.framework.user_files import read_bytes
from .api.address import Address

_MAX_BYTES = 200_000_000

PostedValues = dict[str, list[str]]
"""The scores and comments that `post` left for a student. An unfinished post lists each possible value."""


class Import(msgspec.Struct):
    package: str
    """The digest of the package's file."""
    earlier: list[str]
    """The quizzes that the course had before the import."""
    migration: str
    quiz: str = ""
    assignment: str = ""
    finished: bool = False
    new_quizzes: bool = False
    """Whether New Quizzes was asked for. Format 1 did not record this."""


class CourseRecord(msgspec.Struct):
    imports: dict[str, Import] = {}
    """Each import, by the package's path in the output folder."""
    pulled: dict[str, str] = {}
    """The digest of each file as `pull` wrote it, by file name."""
    posted: dict[str, dict[str, PostedValues]] = {}
    """The posted values, by assignment id and then by Canvas user id."""


class _Saved(msgspec.Struct):
    format: Literal[1, 2]
    courses: dict[str, CourseRecord]
    """Each course's record, by the course's address."""


class Record:
    def __init__(self, exam: Exam, address: Address) -> None:
        self._path = exam.path.with_suffix(".canvas.json")
        self._courses = self._read() if self._path.exists() else {}
        self.course = self._courses.setdefault(str(address), CourseRecord())

    @property
    def pushed_assignment(self) -> str:
        """The path of the main sitting's graded quiz, for `find_assignment`; "" if none was pushed."""
        pushed = self.course.imports.get("instructor/canvas.zip")
        return f"/assignments/{pushed.assignment}" if pushed and pushed.assignment else ""

    def save(self) -> None:
        replace_file(self._path, msgspec.json.encode(_Saved(2, self._courses)))

    def _read(self) -> dict[str, CourseRecord]:
        data = read_bytes(self._path, _MAX_BYTES)
        try:
            return msgspec.json.decode(data, type=_Saved).courses
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{self._path}: is damaged, or from a newer Bellmark. Restore it from a backup, or move it "
                "away; without it, `post` cannot tell every edit in Canvas from its own."
            ) from error


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
