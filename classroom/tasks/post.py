"""`canvas post`: write scores and comments, then check what Canvas holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...generator.exam.papers import Progress, quietly
from ...generator.files.run_lock import sole_use_of
from ...templates.framework.errors import InputError
from ..canvas.api.client import TRIES, CanvasError, Client, Json, NoAnswer, connect
from ..canvas.api.course import Assignment, assignments, find_assignment, students
from ..canvas.api.jobs import run_jobs
from ..canvas.api.replies import QuizSubmissions
from ..canvas.api.submissions import Submission, same_score, submissions
from ..canvas.attachments import Attacher, Attachment, FeedbackPlan, check_takes_feedback
from ..canvas.post_plan import Plan, Planner, PostOptions, canvas_users, check_assignment, unlisted_absentees
from ..canvas.record import Record
from ..canvas.totals import EXCUSED
from ..canvas.updates import Update, values_after, values_during
from ..reports.returning import check_exam_is_over
from .grade import Files, score

_MEANWHILE = "their score changed in Canvas while you were deciding"


@dataclass(frozen=True)
class Posted:
    plan: Plan
    confirmed: bool
    written: Sequence[Update] = ()
    """The updates that were read back from Canvas after writing."""
    failures: Sequence[str] = ()
    attached: Sequence[Attachment] = ()
    """The feedback that was read back from Canvas after attaching it."""


def post(
    exam: str | Path,
    responses: Files,
    *,
    url: str | None = None,
    assignment: str | None = None,
    roster: str | Path | None = None,
    issue: str | Sequence[str] = (),
    solutions: bool = False,
    feedback: bool = False,
    exam_over: bool = False,
    totals: bool = False,
    overwrite: bool = False,
    ignore_points: bool = False,
    confirm: Callable[[Plan], bool] = lambda plan: False,
    progress: Progress = quietly,
) -> Posted:
    """Score `responses` as `grade` does, and write the scores to Canvas if `confirm` accepts the plan.

    A Classic quiz gets a score and a comment per question, unless `totals`. Other assignments get totals.
    `feedback` also attaches each student's PDF. It is an error if someone may still sit, unless `exam_over`.
    """
    results = score(exam, responses, roster=roster, issue=issue)
    if not results.is_real:
        raise InputError(
            f"{', '.join(map(str, results.files))}: mock responses and the answer key are never posted"
        )
    settings = results.exam
    with connect(url) as client, sole_use_of(settings.path):
        record = Record(settings, client.address)
        wanted = assignment or settings.canvas.assignment or record.pushed_assignment or settings.title
        target = find_assignment(assignments(client), wanted, client)
        notes = list(check_assignment(target, results, ignore_points))
        posted = record.course.posted.setdefault(target.id, {})
        enrolled, held = students(client), submissions(client, target)
        users = canvas_users(results, enrolled)
        if feedback:
            check_takes_feedback(target)
            if not exam_over:
                check_exam_is_over(results, unlisted_absentees(enrolled, users, held))
        planner = Planner(results, target, users, posted, PostOptions(solutions, totals, overwrite, feedback))
        plan = planner.plan(held)
        plan = replace(plan, notes=[*notes, *_seen_at_once(plan, held)])
        if not confirm(plan):
            return Posted(plan, confirmed=False)

        held = submissions(client, target)
        plan = _still_agreed(plan, planner.plan(held))
        posted |= {update.user: values_after(update, held[update.user]) for update in plan.unchanged}
        posted |= {u.user: values_during(u, held[u.user], posted.get(u.user, {})) for u in plan.updates}
        record.save()
        writer = _Writer(client, target, settings.title, held)
        writer.write(plan.updates, progress)
        written = [update for update in plan.updates if writer.is_done(update)]
        posted |= {update.user: values_after(update, writer.held[update.user]) for update in written}
        record.save()
        failures = [writer.failure(update) for update in plan.updates if not writer.is_done(update)]

        scored = {update.user for update in (*written, *plan.unchanged)}
        wanted_files = [one for one in plan.feedback.to_attach if one.user in scored]
        attacher = Attacher(client, target, writer.held)
        attacher.attach(results, wanted_files, progress)
        attacher.remove_repeats([*wanted_files, *plan.feedback.already_there])
        attached = [one for one in wanted_files if one.is_on(attacher.held[one.user])]
        failures += [attacher.failure(one) for one in wanted_files if not one.is_on(attacher.held[one.user])]
        return Posted(plan, True, written, failures, attached)


def _seen_at_once(plan: Plan, held: Mapping[str, Submission]) -> list[str]:
    seeing = [
        one
        for one in plan.feedback.to_attach
        if held[one.user].is_posted or not plan.assignment.posts_manually
    ]
    return (
        [f"Students who will see their feedback, with its solutions, at once: {len(seeing)}."]
        if seeing
        else []
    )


def _still_agreed(shown: Plan, now: Plan) -> Plan:
    """Return the confirmed plan without the students whose scores have since changed in Canvas."""
    agreed = {update.user: update for update in shown.updates}
    updates = [update for update in now.updates if agreed.get(update.user) == update]
    settled = {update.user for update in (*updates, *now.unchanged)}
    dropped = [update.student.id for update in shown.updates if update.user not in settled]
    skipped = shown.skipped | ({_MEANWHILE: dropped} if dropped else {})
    promised = {(one.user, one.name) for one in shown.feedback.to_attach}
    to_attach = [one for one in now.feedback.to_attach if (one.user, one.name) in promised]
    feedback = FeedbackPlan(to_attach, now.feedback.already_there, now.feedback.mixed_up)
    return replace(shown, updates=updates, unchanged=now.unchanged, skipped=skipped, feedback=feedback)


class _Writer:
    def __init__(
        self, client: Client, target: Assignment, title: str, held: Mapping[str, Submission]
    ) -> None:
        self.held = dict(held)
        self._client, self._target, self._title = client, target, title
        self._refusals: dict[str, str] = {}

    def write(self, updates: Sequence[Update], progress: Progress) -> None:
        self._write_questions([u for u in updates if not u.has_questions(self.held[u.user])], progress)
        # Canvas's own total can rest on another attempt, or lack a question that was answered on paper.
        totals = [
            update
            for update in updates
            if update.has_questions(now := self.held[update.user])
            and not (update.attempt and same_score(now.total, update.total))
        ]
        if totals:
            self._write_totals(totals)

    def is_done(self, update: Update) -> bool:
        return update.is_done(self.held[update.user], self._title)

    def failure(self, update: Update) -> str:
        now = self.held[update.user]
        cause = (
            f"Canvas has {now.total or 'no score'}, not {update.total}"
            if not same_score(now.total, update.total)
            else "Canvas has the total, but not each question's score or comment"
        )
        return "; ".join(filter(None, [f"{update.student.id}: {cause}", self._refusals.get(update.user)]))

    def _read_back(self) -> None:
        self.held |= submissions(self._client, self._target)

    def _write_questions(self, updates: Sequence[Update], progress: Progress) -> None:
        """Write each question's score and comment. They replace the old values, so a retry does no harm."""
        if not updates:
            return
        path = f"quizzes/{self._target.classic_quiz}/submissions"
        pages = self._client.pages(path, QuizSubmissions)
        ids = {str(found.user_id): found.id for page in pages for found in page.quiz_submissions}
        for update in progress([update for update in updates if update.user in ids], len(updates), "Posting"):
            questions: Json = {id: {"score": float(points)} for id, points in update.points.items()}
            for id, comment in update.comments.items():
                questions[id]["comment"] = comment
            # Canvas looks up `attempt` as a version's number, which differs from it after a regrade there.
            version = self.held[update.user].attempts[update.attempt].version
            # Without `fudge_points`, Canvas would add the latest attempt's fudge points to this attempt.
            body = {"attempt": version, "fudge_points": 0, "questions": questions}
            try:
                self._client.send("PUT", f"{path}/{ids[update.user]}", {"quiz_submissions": [body]})
            except CanvasError as error:
                if error.status not in (400, 404, 422):
                    raise
                self._refusals[update.user] = str(error)
        self._read_back()

    def _write_totals(self, updates: Sequence[Update]) -> None:
        """Write the totals, then the comments that Canvas lacks. A blind retry would post a comment twice.

        Canvas runs a course's jobs in order. So when the totals' job is over, any earlier job whose answer
        was lost is over too.
        """
        for tries_left in reversed(range(TRIES)):
            self._run_job(
                {
                    u.user: {"excuse": True} if u.total == EXCUSED else {"posted_grade": u.total}
                    for u in updates
                }
            )
            self._read_back()
            comments = {
                update.user: {"text_comment": update.comment}
                for update in updates
                if same_score((now := self.held[update.user]).total, update.total)
                and not update.has_comment(now, self._title)
            }
            try:
                if comments:
                    self._run_job(comments, repeatable=False)
                    self._read_back()
                return
            except NoAnswer:
                if not tries_left:
                    raise

    def _run_job(self, grades: Json, *, repeatable: bool = True) -> None:
        self._refusals |= run_jobs(self._client, self._target, grades, repeatable=repeatable)
