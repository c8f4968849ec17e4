"""Bringing a roster into the lock."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..generator.exam import Exam
from ..generator.lock import Lock
from ..generator.students import Student
from ..templates.errors import InputError, located
from .matching import Directory
from .roster import read_roster

_IDENTITY = ("name", "login", "email", "sis_id", "canvas_id")


@dataclass(frozen=True)
class Enrolled:
    sitters: Sequence[Student]
    """Those whom this build is for, in roster order."""
    printable: Sequence[Student]
    """Those whose papers may stay in the output folder."""
    whole_class: bool


def enrol(
    exam: Exam,
    lock: Lock,
    roster: Path | None,
    only: Sequence[str],
    sitting: str,
    add_students: bool,
    note: Callable[[str], None],
) -> Enrolled:
    """Record the students in the lock. Without a `roster`, the exam file's is used, or else the lock's."""
    students = list(lock.students.values())
    if path := roster or exam.roster:
        listed = read_roster(path)
        with located(path):
            students = under_locked_ids(lock, listed)
            if not only and not add_students:
                _check_same_class(lock, students)
    on_roster = {student.id: student for student in students}
    if not only and not sitting:
        gone = {name: student for name, student in lock.students.items() if name not in on_roster}
        if gone:
            note(f"Not on this roster, so not printed, but still gradable: {', '.join(gone)}.")
        lock.students = on_roster | gone
        return Enrolled(_staying(students), _staying(students), whole_class=True)

    # These are some of the class, so nobody else has left it.
    chosen = _named((lock.students | on_roster).values(), only) if only else _staying(students)
    lock.students.update({student.id: _with_columns(student, lock) for student in chosen})
    seated = [name for kind, name in lock.current_papers(sitting) if kind == "student"] if sitting else []
    if only or (seated and not roster):
        # A sitting keeps those who are in it, and takes in only those who are named.
        earlier = _staying(lock.students[name] for name in seated)
        names = dict.fromkeys(student.id for student in [*earlier, *(chosen if only else ())])
    else:
        names = dict.fromkeys(student.id for student in chosen)
    sitters = [lock.students[name] for name in names]
    whole_class = not only and len(sitters) == len(chosen)
    return Enrolled(sitters, [*_staying(lock.students.values()), *sitters], whole_class)


def _staying(students: Iterable[Student]) -> list[Student]:
    return [student for student in students if student.status != "dropped"]


def _with_columns(student: Student, lock: Lock) -> Student:
    """A short list of names does not take away anyone's room or large print."""
    earlier = lock.students.get(student.id, student)
    return replace(
        student,
        columns={**earlier.columns, **student.columns},
        large_print=student.large_print or earlier.large_print,
    )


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


def _check_same_class(lock: Lock, roster: Sequence[Student]) -> None:
    new = sum(student.id not in lock.students for student in roster)
    if lock.students and 2 * new > len(roster):
        raise InputError(
            f"{new} of its {len(roster)} students are new to the lock. If this is last year's folder, "
            "start afresh with `bellmark init --from`. To add them to this exam, use --add-students."
        )


def _named(students: Iterable[Student], identifiers: Iterable[str]) -> list[Student]:
    directory = Directory(students)
    found: dict[str, Student] = {}
    for identifier in identifiers:
        student = directory.find(identifier)
        if student is None:
            raise InputError(f"--only: {identifier!r} is not on the roster; add them, and use --roster")
        found[student.id] = student
    return list(found.values())
