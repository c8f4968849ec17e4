"""An assignment's column in the stand-in's gradebook."""

from dataclasses import dataclass, field

from .canvas_quiz import Quiz

TEACHER = 9


@dataclass
class Grade:
    score: float | None = None
    excused: bool = False
    grader: int | None = None
    comments: list = field(default_factory=list)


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

    @property
    def quiz_id(self):
        return self.id + 500 if self.engine == "classic" else None

    def grade(self, user_id):
        return self.grades.setdefault(user_id, Grade())

    def take(self, user, answer, rng):
        attempt = self.quiz.take(user, answer, rng)
        self.keep(user["id"], -1)
        return attempt

    def keep(self, user_id, grader=TEACHER):
        grade = self.grade(user_id)
        grade.score, grade.grader = self.quiz.kept_score(user_id), grader

    def set_total(self, user_id, score):
        """As in the gradebook. A Classic quiz stores the difference on the latest attempt."""
        grade = self.grade(user_id)
        grade.score, grade.excused, grade.grader = score, False, TEACHER
        for attempt in self.quiz.of(user_id)[-1:] if self.engine == "classic" else ():
            attempt.fudge += score - attempt.score
