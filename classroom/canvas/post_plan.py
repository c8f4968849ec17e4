"""Which students `post` would change, and why it leaves out the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...generator.exam.students import Student
from ...templates.framework.errors import InputError
from ..grading.results import Results, StudentResult, points_text
from ..matching import loose_id
from .api.course import Assignment
from .api.submissions import Submission
from .attachments import MIXED_UP, FeedbackPlan, plan_feedback
from .comments import total_comment
from .record import PostedValues
from .totals import canvas_records, gradebook_entry, other_points
from .updates import Unpostable, Update, question_update, was_edited

EDITED = "their score was edited in Canvas; --overwrite replaces it"
_NO_SCORE = {"pending": "their score is pending", "absent": "they are absent", "dropped": "they are dropped"}


@dataclass(frozen=True)
class PostOptions:
    solutions: bool = False
    totals: bool = False
    overwrite: bool = False
    feedback: bool = False


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    updates: list[Update] = field(default_factory=list[Update])
    unchanged: list[Update] = field(default_factory=list[Update])
    skipped: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    """The students who are left out, by cause."""
    notes: list[str] = field(default_factory=list[str])
    feedback: FeedbackPlan = field(default_factory=FeedbackPlan)


def check_assignment(assignment: Assignment, results: Results, ignore_points: bool) -> Iterator[str]:
    """Refuse an assignment that cannot take these scores, and yield notes about one that can."""
    if not assignment.published:
        raise InputError(f"{assignment} is unpublished, and Canvas takes no scores until it is published")
    if not assignment.takes_points:
        raise InputError(
            f"{assignment} is ungraded, pass/fail or graded by group, so it cannot take these scores"
        )
    has_others = assignment.is_quiz and any(other_points(result) is not None for result in results.students)
    theirs, ours = points_text(assignment.points), points_text(results.out_of)
    if theirs != ours and not has_others:
        mismatch = f"{assignment} is out of {theirs or 0} in Canvas, and the exam is out of {ours}"
        if not (assignment.is_quiz or ignore_points):
            raise InputError(
                f"{mismatch}. Change its points there, or add --ignore-points to post unscaled totals."
            )
        yield f"{mismatch}. The totals are not scaled."
    if not assignment.posts_manually:
        yield "The assignment posts grades automatically, so students see each score as it is written."


def canvas_users(results: Results, enrolled: Sequence[Student]) -> dict[str, str]:
    """Map student ids to Canvas user ids, where only one user fits.

    A roster's own id is never taken for a Canvas user id. Nor is a roster's Canvas id believed, if the
    SIS id, login or email beside it belongs to another user.
    """
    by_alias: dict[str, set[str]] = defaultdict(set)
    for user in enrolled:
        for alias in filter(None, (user.sis_id, user.login, user.email)):
            by_alias[loose_id(alias)].add(user.id)
    users: dict[str, str] = {}
    for result in results.students:
        student = result.student
        aliases = ("" if student.canvas_id else student.id, student.sis_id, student.login, student.email)
        fitting = [found for alias in aliases if alias and (found := by_alias.get(loose_id(alias)))]
        if student.canvas_id:
            if all(student.canvas_id in found for found in fitting):
                users[student.id] = student.canvas_id
        elif len(everyone := set[str]().union(*fitting)) == 1 and result.known:
            users[student.id] = everyone.pop()
    claiming = (result for result in results.students if result.questions or gradebook_entry(result))
    claims = Counter(users.get(result.student.id) for result in claiming)
    return {student: user for student, user in users.items() if claims[user] == 1}


def unlisted_absentees(
    enrolled: Sequence[Student], users: Mapping[str, str], held: Mapping[str, Submission]
) -> list[str]:
    """Name those who have the assignment, but no response, no roster row and no score from a person."""
    listed = set(users.values())
    return [
        student.name or student.id
        for student in enrolled
        if student.id not in listed and (now := held.get(student.id)) and not (now.by_person and now.total)
    ]


@dataclass(frozen=True)
class Planner:
    results: Results
    assignment: Assignment
    users: Mapping[str, str]
    posted: Mapping[str, PostedValues]
    options: PostOptions

    def plan(self, held: Mapping[str, Submission]) -> Plan:
        plan = Plan(self.assignment)
        for result in self.results.students:
            try:
                update = self._update(result, held)
            except Unpostable as cause:
                plan.skipped.setdefault(str(cause), []).append(result.student.id)
                continue
            now = held[update.user]
            if update.is_done(now, self.results.exam.title):
                plan.unchanged.append(update)
            elif self.options.overwrite or not was_edited(
                update, result, now, self.posted.get(update.user, {})
            ):
                plan.updates.append(update)
            else:
                detail = f"{result.student.id} (Canvas has {now.total or 'none'}, ours is {update.total})"
                plan.skipped.setdefault(EDITED, []).append(detail)
        if not self.options.feedback:
            return plan
        feedback = plan_feedback(self.results, [*plan.updates, *plan.unchanged], held)
        if feedback.mixed_up:
            plan.skipped[MIXED_UP] = feedback.mixed_up
        return replace(plan, feedback=feedback)

    def _update(self, result: StudentResult, held: Mapping[str, Submission]) -> Update:
        if not gradebook_entry(result):
            raise Unpostable(_NO_SCORE[result.state])
        if (user := self.users.get(result.student.id)) is None:
            raise Unpostable("no single student in Canvas has their SIS id, login or email")
        if (now := held.get(user)) is None:
            raise Unpostable("they are not in the course, or do not have this assignment")
        records = [record for record in canvas_records(result).values() if record.question_id]
        if records and 0 < records[0].last_attempt < max(now.attempts, default=0):
            raise Unpostable("they have made another attempt since these responses; pull them again")
        if records and now.attempts and not self.options.totals:
            return question_update(result, user, now, self.posted.get(user, {}), self.options.solutions)
        is_for_whole_exam = points_text(self.assignment.points) == points_text(self.results.out_of)
        out_of = self.results.out_of if is_for_whole_exam else None
        total = gradebook_entry(result, with_others=self.assignment.is_quiz, out_of=out_of)
        comment = total_comment(self.results.exam.title, result, solutions=self.options.solutions)
        return Update(result.student, user, now.total, total, comment)
