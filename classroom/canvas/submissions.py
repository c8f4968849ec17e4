"""What Canvas holds for each student in one assignment. Scores are text, as `points_text` writes them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ..grading.results import points_text
from .client import Client, Json
from .course import Assignment
from .totals import EXCUSED

_CANVAS_ROUNDING = Fraction(6, 1000)
"""It may keep only 2 decimals of a score."""


@dataclass(frozen=True)
class Attempt:
    """A finished attempt at a Classic quiz."""

    points: Mapping[str, str]
    """By Canvas's question id. Empty for an essay that has no score yet."""
    comments: Mapping[str, str]
    score: str

    @property
    def is_adjusted(self) -> bool:
        """Whether it has fudge points, which is how Canvas keeps a total that was typed over a quiz's."""
        return not same(self.score, added(self.points.values()))


@dataclass(frozen=True)
class Submission:
    total: str
    """Before any late penalty. Empty if there is none."""
    by_person: bool
    comments: list[str]
    attempts: Mapping[int, Attempt]


def submissions(client: Client, assignment: Assignment) -> dict[str, Submission]:
    """By Canvas user id, for everyone who has the assignment."""
    wanted = ["submission_comments", *(["submission_history"] if assignment.classic_quiz else [])]
    listed = client.list(f"assignments/{assignment.id}/submissions", {"include[]": wanted})
    return {str(found["user_id"]): _submission(found) for found in listed}


def same(score: str, other: str) -> bool:
    if {score, other} & {"", EXCUSED}:
        return score == other
    return abs(Fraction(score) - Fraction(other)) < _CANVAS_ROUNDING


def added(scores: Iterable[str]) -> str:
    return points_text(sum((Fraction(score or 0) for score in scores), Fraction(0)))


def _submission(found: Json) -> Submission:
    entered = found.get("entered_score")
    versions = [version for version in found.get("submission_history") or () if version]
    comments = sorted(found.get("submission_comments") or (), key=lambda comment: comment.get("id", 0))
    return Submission(
        EXCUSED if found.get("excused") else _text(found.get("score") if entered is None else entered),
        (found.get("grader_id") or 0) > 0,  # A quiz or a tool grades under a negative id.
        [comment.get("comment") or "" for comment in comments],
        # Newest first. A regrade in Canvas leaves an attempt with several versions.
        {v["attempt"]: _attempt(v) for v in reversed(versions) if isinstance(v.get("submission_data"), list)},
    )


def _attempt(version: Json) -> Attempt:
    answers = {str(answer["question_id"]): answer for answer in version["submission_data"]}
    return Attempt(
        {
            id: "" if a.get("correct") == "undefined" else _text(a.get("points") or 0)
            for id, a in answers.items()
        },
        {id: answer.get("more_comments") or "" for id, answer in answers.items()},
        _text(version.get("score") or 0),
    )


def _text(score: float | None) -> str:
    return "" if score is None else points_text(Fraction(str(score)))
