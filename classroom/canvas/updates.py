"""What `post` wants one student to have in Canvas, and whether someone has edited what is there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ...generator.exam.students import Student
from ...templates.framework.rounding import rounded
from ..grading.results import QuestionResult, StudentResult, points_text
from ..responses.canvas.reader import CanvasRecord
from .api.submissions import Attempt, Submission, same_score, sum_scores
from .comments import bare_text, is_latest, is_marks_only, question_comment
from .record import PostedValues, digest
from .totals import EXCUSED, canvas_records

_ZERO = Fraction(0)
_TOTAL = "total"
_COMMENT = "comment "


class Unpostable(Exception):
    """Raised when a student must be left out of a post. The message says why."""


@dataclass(frozen=True)
class Update:
    student: Student
    user: str
    """The student's Canvas user id."""
    before: str
    total: str
    comment: str = ""
    """The comment on the whole submission."""
    attempt: int = 0
    """The Classic attempt that takes `points` and `comments`; 0 where only the total is posted."""
    points: Mapping[str, str] = field(default_factory=dict[str, str])
    """Each question's points, by Canvas's question id."""
    comments: Mapping[str, str] = field(default_factory=dict[str, str])

    def has_questions(self, now: Submission) -> bool:
        held = now.attempts.get(self.attempt) or Attempt({}, {}, "")
        return all(same_score(held.points.get(id, ""), points) for id, points in self.points.items()) and all(
            bare_text(held.comments.get(id, "")) == bare_text(comment)
            for id, comment in self.comments.items()
        )

    def has_comment(self, now: Submission, title: str) -> bool:
        return not self.comment or is_latest(self.comment, title, now.comments)

    def is_done(self, now: Submission, title: str) -> bool:
        return same_score(now.total, self.total) and self.has_questions(now) and self.has_comment(now, title)


def question_update(
    result: StudentResult, user: str, now: Submission, posted: PostedValues, solutions: bool
) -> Update:
    records = [(record, result.questions[name]) for name, record in canvas_records(result).items()]
    ours = {record.question_id: question for record, question in records}
    points = {id: points for pair in records for id, points in _divided(*pair).items()}
    fitting = [
        n
        for n, held in now.attempts.items()
        if points.keys() <= held.points.keys() and result.attempt in (0, n)
    ]
    if not fitting:
        raise Unpostable(
            "this quiz does not hold the attempt that was graded; are the responses from another quiz?"
        )
    if len(fitting) > 1:
        raise Unpostable("the responses do not say which attempt they are; use `canvas pull`")
    (number,) = fitting
    held = now.attempts[number]
    if not held.version:
        raise Unpostable("Canvas lists their attempts in an unknown way; --totals posts their total alone")
    others = [score for id, score in held.points.items() if id not in points]
    comments = {
        id: question_comment(question, solutions=solutions)
        for id, question in ours.items()
        # A question has room for one comment, so a comment that a person wrote is kept.
        if not held.comments[id]
        or is_marks_only(held.comments[id])
        or _comment_digest(held.comments[id]) in posted.get(f"{_COMMENT}{number}/{id}", ())
    }
    total = sum_scores([points_text(result.total), *others])
    return Update(result.student, user, now.total, total, "", number, points, comments)


def _divided(record: CanvasRecord, result: QuestionResult) -> dict[str, str]:
    """Divide a question's points by Canvas's ids: each text box gets its part's, and the variant the rest."""
    parts = result.parts
    worth = {"full-credit": 1, "remove": 0}.get(result.question.void or "")
    boxes = {
        box.question_id: rounded(
            (parts[name].points or _ZERO) if worth is None else worth * parts[name].out_of, 4
        )
        for name, box in record.text_boxes.items()
    }
    rest = rounded(result.points or _ZERO, 4) - sum(boxes.values())
    return {id: points_text(points) for id, points in {record.question_id: rest, **boxes}.items()}


def was_edited(update: Update, result: StudentResult, now: Submission, posted: PostedValues) -> bool:
    """Tell whether a score changed in Canvas since the last post or, before any post, was typed in."""
    total_is_ours = any(same_score(now.total, total) for total in posted.get(_TOTAL, ()))
    if not update.attempt:
        typed_in = now.total == EXCUSED or (now.by_person and now.total != "")
        return not same_score(now.total, update.total) and (not total_is_ours if posted else typed_in)
    # Points for the quiz's other questions, and a new attempt, change the total without anyone's editing it.
    follows_questions = not any(held.is_adjusted for held in now.attempts.values()) and any(
        same_score(now.total, held.score) for held in now.attempts.values()
    )
    if not (total_is_ours or follows_questions or same_score(now.total, update.total)):
        return True
    exported = {
        f"{update.attempt}/{r.question_id}": [points_text(r.score)]
        for record in canvas_records(result).values()
        for r in (record, *record.text_boxes.values())
    }
    wanted = {f"{update.attempt}/{id}": points for id, points in update.points.items()}
    return any(
        points and not any(same_score(points, known) for known in (*expected, wanted.get(place, "")))
        for place, points in _question_points(update, now).items()
        if (expected := posted.get(place) or exported.get(place))
    )


def values_after(update: Update, now: Submission) -> PostedValues:
    """Return the values to record once Canvas holds the update."""
    comments = {
        f"{_COMMENT}{update.attempt}/{id}": [_comment_digest(text)] for id, text in update.comments.items()
    }
    points = {place: [points] for place, points in _question_points(update, now).items() if points}
    return {_TOTAL: [now.total], **points, **comments}


def values_during(update: Update, now: Submission, posted: PostedValues) -> PostedValues:
    """Return the values to record before posting: all that Canvas might hold if the post is cut off."""
    during = {f"{update.attempt}/{id}": [points] for id, points in update.points.items()}
    during[_TOTAL] = [update.total]
    if update.attempt:
        own = sum_scores({**now.attempts[update.attempt].points, **update.points}.values())
        during[_TOTAL] += [own, *(held.score for held in now.attempts.values())]
    stages = (posted, values_after(update, now), during)
    places = {place for stage in stages for place in stage}
    return {place: sorted({value for stage in stages for value in stage.get(place, ())}) for place in places}


def _question_points(update: Update, now: Submission) -> dict[str, str]:
    """Return the question scores that an update could undo: its own attempt's, and other attempts'.

    Another attempt matters because it could be the student's highest.
    """
    if not update.attempt:
        return {}
    return {
        f"{number}/{id}": points
        for number, held in now.attempts.items()
        for id, points in held.points.items()
        if number != update.attempt or id in update.points
    }


def _comment_digest(comment: str) -> str:
    return digest(bare_text(comment).encode())
