"""What Canvas holds for each student in one assignment. Scores are text, as `points_text` writes them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ...grading.results import points_text
from ..totals import EXCUSED
from . import replies
from .client import Client
from .course import Assignment

_CANVAS_ROUNDING = Fraction(6, 1000)
"""Canvas may keep only 2 decimals of a score."""


@dataclass(frozen=True)
class Attempt:
    """A finished attempt at a Classic quiz."""

    points: Mapping[str, str]
    """Each question's points, by Canvas's question id; "" for an essay that has no score yet."""
    comments: Mapping[str, str]
    score: str
    version: int = 0
    """The number of the attempt's newest version, by which Canvas takes scores; 0 if it is not certain."""

    @property
    def is_adjusted(self) -> bool:
        """Whether the attempt has fudge points, which is how Canvas stores a total that a person typed in."""
        return not same_score(self.score, sum_scores(self.points.values()))


class StaffFile(NamedTuple):
    """A file in a comment that is not the student's own."""

    name: str
    comment_id: int
    comment: str


@dataclass(frozen=True)
class Submission:
    total: str
    """The score before any late penalty, or "" if there is no score."""
    by_person: bool
    comments: list[str]
    attempts: Mapping[int, Attempt]
    files: list[StaffFile]
    is_posted: bool
    """Whether the student can see the score and comments, even under a manual posting policy."""


def submissions(client: Client, assignment: Assignment) -> dict[str, Submission]:
    """Return the submission of everyone who has the assignment, by Canvas user id."""
    wanted = ["submission_comments"]
    if assignment.classic_quiz:
        wanted.append("submission_history")
    listed = client.each(
        f"assignments/{assignment.id}/submissions", replies.Submission, {"include[]": wanted}
    )
    return {str(found.user_id): _submission(found) for found in listed}


def same_score(score: str, other: str) -> bool:
    if {score, other} & {"", EXCUSED}:
        return score == other
    return abs(Fraction(score) - Fraction(other)) < _CANVAS_ROUNDING


def sum_scores(scores: Iterable[str]) -> str:
    return points_text(sum((Fraction(score or 0) for score in scores), Fraction(0)))


def _submission(found: replies.Submission) -> Submission:
    score = found.score if found.entered_score is None else found.entered_score
    comments = sorted(found.submission_comments or (), key=lambda comment: comment.id)
    return Submission(
        EXCUSED if found.excused else _text(score),
        (found.grader_id or 0) > 0,  # A quiz or a tool grades under a negative id.
        [comment.comment or "" for comment in comments],
        _attempts(found),
        [
            StaffFile(file.display_name or "", comment.id, comment.comment or "")
            for comment in comments
            if str(comment.author_id) != str(found.user_id)
            for file in comment.attachments or ()
        ],
        bool(found.posted_at),
    )


def _attempts(found: replies.Submission) -> dict[int, Attempt]:
    """Return each attempt's newest version. A finished attempt adds a version, and so does a regrade.

    Canvas lists all the versions, newest first, without their numbers. Its preview's address has the highest.
    """
    finished = [
        (number, version.attempt, version.submission_data, version.score)
        for number, version in enumerate(reversed(found.submission_history or ()), 1)
        if version and version.attempt and isinstance(version.submission_data, list)
    ]
    order = [attempt for _, attempt, _, _ in finished]
    highest = re.search(r"[?&]version=(\d+)", found.preview_url or "")
    is_numbered = order == sorted(order) and (
        not (highest and finished) or highest[1] == str(finished[-1][0])
    )
    return {
        attempt: _attempt(answers, score, number if is_numbered else 0)
        for number, attempt, answers, score in finished
    }


def _attempt(answers: list[replies.QuestionScore], score: float | None, version: int) -> Attempt:
    return Attempt(
        {str(a.question_id): "" if a.correct == "undefined" else _text(a.points or 0) for a in answers},
        {str(a.question_id): a.more_comments or "" for a in answers},
        _text(score or 0),
        version,
    )


def _text(score: float | None) -> str:
    return "" if score is None else points_text(Fraction(str(score)))
