"""Bringing a roster into the lock."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..generator.lock import Lock
from ..generator.students import Student
from ..templates.errors import InputError
from .matching import Directory


def under_locked_ids(lock: Lock, roster: Sequence[Student]) -> list[Student]:
    """The roster, with each student whom the lock knows under the id that it knows them by.

    A roster that lost its leading zeros, or that now leads with another of their ids, must not
    give anyone a second paper.
    """
    listed = {student.id for student in roster}
    known = Directory(student for student in lock.students.values() if student.id not in listed)
    students: dict[str, Student] = {}
    for student in roster:
        earlier = lock.students.get(student.id) or known.find(
            student.id, student.sis_id, student.login, student.email
        )
        if earlier:
            if earlier.id in students:
                raise InputError(
                    f"two rows, one with the id {student.id}, both match the issued student {earlier.id}"
                )
            identity = {name: getattr(student, name) or getattr(earlier, name) for name in _IDENTITY}
            student = replace(student, id=earlier.id, **identity)
        students[student.id] = student
    return list(students.values())


_IDENTITY = ("name", "login", "email", "sis_id", "canvas_id")


def check_same_class(lock: Lock, roster: Sequence[Student]) -> None:
    new = sum(student.id not in lock.students for student in roster)
    if lock.students and 2 * new > len(roster):
        raise InputError(
            f"{new} of its {len(roster)} students are new to the lock. If this is last year's folder, "
            "start afresh with `bellmark init --from`. To add them to this exam, use --add-students."
        )


def named(students: Iterable[Student], identifiers: Iterable[str]) -> list[Student]:
    directory = Directory(students)
    found: dict[str, Student] = {}
    for identifier in identifiers:
        student = directory.find(identifier)
        if student is None:
            raise InputError(f"--only: {identifier!r} is not on the roster; add them, and use --roster")
        found[student.id] = student
    return list(found.values())
