"""Who needs a paper in a build: students, versions, spares, and the papers that only an LMS uses."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...generator.exam.papers import PaperKind
from ...generator.exam.settings import Exam
from ...generator.exam.students import Student
from ...generator.formats import Format
from ...generator.issuing.lock import Lock
from ...generator.issuing.new_papers import Recipient
from ...templates.framework.errors import InputError


@dataclass(frozen=True)
class Audience:
    """Who a build is for."""

    students: Sequence[Student]
    """The students who sit the exam, in roster order."""
    variants: int | None
    by_version: bool
    """Whether nameless versions are handed out, in place of a paper per student."""
    sitting: str
    whole_class: bool
    """Whether the build is for the whole class. Spares are made only for a whole class."""


def recipients_of(exam: Exam, lock: Lock, audience: Audience, formats: Collection[Format]) -> list[Recipient]:
    """Return every recipient that the formats need, and every recipient that already has a paper.

    Existing papers are included so that they stay up to date. The number of versions is noted in the lock.
    """
    existing = lock.current_papers(audience.sitting)
    per_student = any(format.per_student for format in formats)
    pool_sizes = (format.pool_size(exam) for format in formats if format.pool_size)
    versions = audience.variants or lock.versions.get(audience.sitting) or max(pool_sizes, default=0)
    if versions:
        lock.versions[audience.sitting] = versions
    elif per_student and audience.by_version:
        raise InputError(f"{exam.path}: say who it is for, with --roster FILE or --variants N")

    needed: set[PaperKind] = {"version", *(kind for format in formats for kind in format.extra_papers)}
    if per_student and not audience.by_version:
        needed.add("student")
    if not audience.whole_class:
        needed.discard("spare")
    labels: dict[PaperKind, list[str]] = {
        "student": [student.id for student in audience.students],
        "version": [f"V{number + 1}" for number in range(versions)],
        "spare": [f"spare-{number + 1}" for number in range(exam.spares)],
        "shown": ["shown"],
        "practice": [f"practice-{number + 1}" for number in range(exam.canvas.practice)],
    }
    return [
        (kind, label)
        for kind in labels
        for label in labels[kind]
        if kind in needed or (kind, label) in existing
    ]
