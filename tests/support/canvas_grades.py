"""An assignment's column in the stand-in's gradebook."""

from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count

from .canvas_quiz import Quiz

TEACHER = 9
_comment_ids = count(1)


class Comment(str):
    """A comment's text, with Canvas's other facts about it."""

    id, author, hidden = 0, TEACHER, False
    files = ()
    """Each file's name and bytes."""


@dataclass
class Grade:
    score: float | None = None
    excused: bool = False
    grader: int | None = None
    comments: list = field(default_factory=list)
    posted: bool = False

    @property
    def files(self):
        return [file for comment in self.comments for file in comment.files]


@dataclass
class Assignment:
    id: int
    name: str
    points: float
    published: bool = True
    quiz: Quiz | None = None
    engine: str = ""
    grades: dict = field(default_factory=dict)
    late_penalty: float = 0
    settings: dict = field(default_factory=dict)
    states: list = field(default_factory=list)
    """The workflow states that an import into New Quizzes has yet to show. The last one stays."""
    superseded: list = field(default_factory=list)
    """Versions of attempts that a regrade has replaced."""

    @property
    def quiz_id(self):
        return self.id + 500 if self.engine == "classic" else None

    def grade(self, user_id):
        return self.grades.setdefault(user_id, Grade())

    def take(self, user, answer, rng):
        attempt = self.quiz.take(user, answer, rng)
        self.keep(user["id"], -1)
        return attempt

    @property
    def post_manually(self):
        return self.settings.get("post_manually", bool(self.quiz and self.quiz.post_manually))

    def comment(self, user_id, text, files=(), author=TEACHER):
        """Under a manual policy, a comment is hidden until the grade is posted. Otherwise it posts it."""
        grade, comment = self.grade(user_id), Comment(text)
        grade.posted |= not self.post_manually
        comment.id, comment.author, comment.files = next(_comment_ids), author, files
        comment.hidden = not grade.posted
        grade.comments.append(comment)

    def state(self):
        if self.states:
            return self.states.pop(0) if self.states[1:] else self.states[0]
        return "published" if self.published else "unpublished"

    def versions(self, user_id):
        """A student's versions, from number 1. Each finished attempt adds one, and so does each regrade."""
        stale = [version for version in self.superseded if version.user["id"] == user_id]
        return sorted([*stale, *self.quiz.of(user_id)], key=lambda version: version.number)

    def regrade(self, user_id):
        """Canvas rescores every attempt in place, and then saves the latest as a new version."""
        self.superseded.append(deepcopy(self.quiz.of(user_id)[-1]))

    def keep(self, user_id, grader=TEACHER):
        grade = self.grade(user_id)
        grade.score, grade.grader = self.quiz.kept_score(user_id), grader

    def set_total(self, user_id, score):
        """As in the gradebook. A Classic quiz stores the difference on the latest attempt."""
        grade = self.grade(user_id)
        grade.score, grade.excused, grade.grader = score, False, TEACHER
        for attempt in self.quiz.of(user_id)[-1:] if self.engine == "classic" else ():
            attempt.fudge += score - attempt.score
