"""A course's assignments and students."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....generator.exam.students import Student
from ....templates.framework.errors import InputError, located, unknown
from ...tables.rows import tidy
from . import replies
from .client import Client


@dataclass(frozen=True)
class Assignment:
    id: str
    title: str
    classic_quiz: str
    """The quiz's own id if the assignment is a Classic quiz; otherwise ""."""
    is_new_quiz: bool
    published: bool
    points: Fraction | None
    takes_points: bool
    """False if the assignment is ungraded or pass/fail, or gives one grade to a whole group."""
    posts_manually: bool
    state: str
    """Canvas's workflow state, such as "importing"."""
    is_blind: bool
    """Whether the assignment is moderated, or hides students' names from its graders."""

    @property
    def is_quiz(self) -> bool:
        return bool(self.classic_quiz) or self.is_new_quiz

    def __str__(self) -> str:
        return f"“{self.title}” (assignment {self.id})"


def assignments(client: Client) -> list[Assignment]:
    return [_assignment(found) for found in client.each("assignments", replies.Assignment)]


def _assignment(found: replies.Assignment) -> Assignment:
    by_group = found.group_category_id and not found.grade_group_students_individually
    return Assignment(
        str(found.id),
        tidy(found.name or ""),
        str(found.quiz_id or ""),
        bool(found.is_quiz_lti_assignment),
        bool(found.published),
        None if found.points_possible is None else Fraction(str(found.points_possible)),
        found.grading_type not in ("pass_fail", "not_graded") and not by_group,
        bool(found.post_manually),
        found.workflow_state or "",
        bool(found.moderated_grading or found.anonymize_students),
    )


def find_assignment(among: Sequence[Assignment], wanted: str, client: Client) -> Assignment:
    """Find an assignment by title, by `Title (id)` as in the gradebook, by id, or by its page's address."""
    wanted = tidy(wanted)
    paged = re.search(r"/(assignments|quizzes)/(\d+)", wanted)
    if paged:
        found = [a for a in among if paged[2] == (a.id if paged[1] == "assignments" else a.classic_quiz)]
    else:
        found = [a for a in among if wanted.casefold() in _names(a)]
    with located(client.address):
        if not found:
            error = unknown("assignment", wanted, [assignment.title for assignment in among])
            raise InputError(f"{error} Name it with --assignment.")
        if len(found) > 1:
            raise InputError(
                f"{wanted!r} could be {' or '.join(map(str, found))}; give --assignment its page's address"
            )
    return found[0]


def _names(assignment: Assignment) -> set[str]:
    title, id = assignment.title.casefold(), assignment.id
    return {title, f"{title} ({id})", id, assignment.classic_quiz} - {""}


def students(client: Client) -> list[Student]:
    """Return the enrolled students, under their Canvas ids. Canvas leaves out its Test Student."""
    sections = {str(section.id): section.name or "" for section in client.each("sections", replies.Section)}
    wanted = {"enrollment_type[]": "student", "include[]": ["email", "enrollments"]}
    users = client.each("users", replies.User, wanted)
    return list({user.id: _student(user, sections) for user in users}.values())


def _student(user: replies.User, sections: dict[str, str]) -> Student:
    theirs = {sections.get(str(enrolment.course_section_id), "") for enrolment in user.enrollments or ()}
    return Student(
        str(user.id),
        user.name or "",
        login=user.login_id or "",
        email=user.email or "",
        sis_id=user.sis_user_id or "",
        canvas_id=str(user.id),
        columns={"section": ", ".join(sorted(theirs - {""}))},
    )
