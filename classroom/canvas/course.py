"""A course's assignments and students."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...generator.students import Student
from ...templates.errors import InputError, located, unknown
from ..tables import tidy
from .client import Client, Json


@dataclass(frozen=True)
class Assignment:
    id: str
    title: str
    classic_quiz: str
    """The quiz's own id, if it is a Classic quiz."""
    is_new_quiz: bool
    published: bool
    points: Fraction | None
    takes_points: bool
    """False if it is ungraded or pass/fail, or if one student's grade goes to their whole group."""
    posts_manually: bool

    @property
    def is_quiz(self) -> bool:
        return bool(self.classic_quiz) or self.is_new_quiz

    def __str__(self) -> str:
        return f"“{self.title}” (assignment {self.id})"


def assignments(client: Client) -> list[Assignment]:
    return [_assignment(found) for found in client.list("assignments")]


def _assignment(found: Json) -> Assignment:
    points = found.get("points_possible")
    by_group = found.get("group_category_id") and not found.get("grade_group_students_individually")
    return Assignment(
        str(found["id"]),
        tidy(found.get("name") or ""),
        str(found.get("quiz_id") or ""),
        bool(found.get("is_quiz_lti_assignment")),
        bool(found.get("published", True)),
        None if points is None else Fraction(str(points)),
        found.get("grading_type") not in ("pass_fail", "not_graded") and not by_group,
        bool(found.get("post_manually")),
    )


def find_assignment(among: Sequence[Assignment], wanted: str, client: Client) -> Assignment:
    """By title, by `Title (id)` as in the gradebook, by id, or by the address of its or its quiz's page."""
    wanted = tidy(wanted)
    paged = re.search(r"/(assignments|quizzes)/(\d+)", wanted)
    found = [
        assignment
        for assignment in among
        if (
            paged[2] == (assignment.id if paged[1] == "assignments" else assignment.classic_quiz)
            if paged
            else wanted.casefold() in map(str.casefold, _names(assignment))
        )
    ]
    with located(client.address):
        if not found:
            error = unknown("assignment", wanted, [assignment.title for assignment in among])
            raise InputError(f"{error} Name it with --assignment.")
        if len(found) > 1:
            raise InputError(
                f"{wanted!r} could be {' or '.join(map(str, found))}; give --assignment its page's address"
            )
    return found[0]


def _names(assignment: Assignment) -> Iterable[str]:
    return filter(
        None,
        (assignment.title, f"{assignment.title} ({assignment.id})", assignment.id, assignment.classic_quiz),
    )


def students(client: Client) -> list[Student]:
    """Those who are enrolled, under their Canvas ids. The Test Student is not among them."""
    sections = {section["id"]: section["name"] for section in client.list("sections")}
    users = client.list("users", {"enrollment_type[]": "student", "include[]": ["email", "enrollments"]})
    return list({user["id"]: _student(user, sections) for user in users}.values())


def _student(user: Json, sections: dict[int, str]) -> Student:
    theirs = {
        sections.get(enrolment.get("course_section_id"), "") for enrolment in user.get("enrollments") or ()
    }
    return Student(
        str(user["id"]),
        user.get("name") or "",
        login=user.get("login_id") or "",
        email=user.get("email") or "",
        sis_id=user.get("sis_user_id") or "",
        canvas_id=str(user["id"]),
        columns={"section": ", ".join(sorted(theirs - {""}))},
    )
