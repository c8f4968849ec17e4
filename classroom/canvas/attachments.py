"""Attaching each student's feedback to their own submission, once.

Canvas itself is the record of what was sent, since each file's name tells whose it is and what marks it has.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from ...generator.exam.papers import Progress
from ...generator.files.filenames import safe_name
from ...templates.framework.errors import InputError
from ..grading.results import Results, StudentResult
from ..reports.returning import FeedbackName
from .api.client import TRIES, CanvasError, Client, NoAnswer
from .api.course import Assignment
from .api.jobs import BATCH, await_earlier_jobs, run_jobs
from .api.replies import Id, Upload
from .api.submissions import StaffFile, Submission, submissions
from .comments import bare_text
from .updates import Update

MIXED_UP = (
    "no feedback, since an earlier post matched them with another Canvas user; check the roster, and delete "
    "the feedback that is on the wrong submission"
)
_FIRST = "Your feedback is attached."
_AGAIN = "Your marks were revised. This feedback replaces the earlier file."


@dataclass(frozen=True)
class Attachment:
    result: StudentResult
    user: str
    """The student's Canvas user id."""
    name: FeedbackName
    replaces: bool
    """Whether the student has feedback from before a regrade."""

    def is_on(self, now: Submission) -> bool:
        return [name.digest for name, _ in _feedback_on(now)[-1:]] == [self.name.digest]


@dataclass(frozen=True)
class FeedbackPlan:
    to_attach: list[Attachment] = field(default_factory=list[Attachment])
    already_there: list[Attachment] = field(default_factory=list[Attachment])
    mixed_up: list[str] = field(default_factory=list[str])


def check_takes_feedback(assignment: Assignment) -> None:
    if assignment.is_blind:
        raise InputError(
            f"{assignment} is moderated, or still anonymous, and feedback names the student. Use `bellmark "
            "feedback`, or add --feedback once an anonymous assignment's grades are posted."
        )


def plan_feedback(results: Results, scored: Iterable[Update], held: Mapping[str, Submission]) -> FeedbackPlan:
    """Plan the feedback of those whose score is ours, so that no PDF disagrees with the gradebook."""
    by_id = {result.student.id: result for result in results.students if result.questions}
    owners = set(map(safe_name, by_id))
    holders: dict[str, set[str]] = defaultdict(set)
    for user, now in held.items():
        for name, _ in _feedback_on(now):
            holders[name.owner].add(user)
    plan = FeedbackPlan()
    for update in (update for update in scored if update.student.id in by_id):
        result, now = by_id[update.student.id], held[update.user]
        name = FeedbackName.of(result, safe_name(update.student.id))
        # An owner who is no longer in the class is this student under an earlier id.
        theirs = {found.owner for found, _ in _feedback_on(now)}
        attachment = Attachment(result, update.user, name, replaces=bool(theirs))
        if (theirs & owners) - {name.owner} or holders[name.owner] - {update.user}:
            plan.mixed_up.append(update.student.id)
        else:
            (plan.already_there if attachment.is_on(now) else plan.to_attach).append(attachment)
    return plan


def _feedback_on(now: Submission) -> list[tuple[FeedbackName, StaffFile]]:
    return [(name, file) for file in now.files if (name := FeedbackName.parse(file.name))]


class Attacher:
    def __init__(self, client: Client, target: Assignment, held: Mapping[str, Submission]) -> None:
        self.held = dict(held)
        self._client, self._target = client, target
        self._refusals: dict[str, str] = {}

    def attach(self, results: Results, wanted: Sequence[Attachment], progress: Progress) -> None:
        from ..reports.feedback_pdf import feedback_pdfs

        if not (wanted := self._lacking(wanted)):
            return
        by_id = {attachment.result.student.id: attachment for attachment in wanted}
        pdfs = iter(progress(feedback_pdfs(results, (a.result for a in wanted)), len(wanted), "Feedback"))
        for _ in range(0, len(wanted), BATCH):
            batch = ((by_id[result.student.id], pdf) for result, pdf in islice(pdfs, BATCH))
            uploaded = [(attachment, self._upload(attachment, pdf)) for attachment, pdf in batch]
            self._comment([(attachment, file) for attachment, file in uploaded if file])
        list(pdfs)  # This ends the progress bar, and removes the typesetter's files.
        self.held |= submissions(self._client, self._target)

    def remove_repeats(self, attachments: Iterable[Attachment]) -> None:
        """Delete the second of two equal comments, as when two people post at once. Both keep the first."""
        for attachment in attachments:
            for (earlier, _), (name, file) in pairwise(_feedback_on(self.held[attachment.user])):
                if name == earlier and bare_text(file.comment) in map(bare_text, (_FIRST, _AGAIN)):
                    try:
                        self._client.send("DELETE", f"{self._comments_of(attachment)}/{file.comment_id}", {})
                    except CanvasError as error:
                        if error.status != 404:  # The other run may have been quicker.
                            raise

    def failure(self, attachment: Attachment) -> str:
        cause = f"{attachment.result.student.id}: their feedback is not attached"
        return "; ".join(filter(None, [cause, self._refusals.get(attachment.user)]))

    def _comments_of(self, attachment: Attachment) -> str:
        return f"assignments/{self._target.id}/submissions/{attachment.user}/comments"

    def _lacking(self, attachments: Sequence[Attachment]) -> list[Attachment]:
        """Return those that Canvas lacks, once it has run any job of an interrupted post."""
        if attachments:
            await_earlier_jobs(self._client, self._target, attachments[0].user)
            self.held |= submissions(self._client, self._target)
        return [attachment for attachment in attachments if not attachment.is_on(self.held[attachment.user])]

    def _upload(self, attachment: Attachment, pdf: bytes) -> Id | None:
        """Upload a file, and return its id. Nobody sees it until a comment has it, so a retry is safe."""
        name = str(attachment.name)
        request = {"name": name, "size": len(pdf), "content_type": "application/pdf"}
        for tries_left in reversed(range(TRIES)):
            try:
                target = self._client.send("POST", f"{self._comments_of(attachment)}/files", request, Upload)
                return self._client.uploaded_id(self._client.upload(target, name, pdf))
            except NoAnswer:
                if not tries_left:
                    raise
            except CanvasError as error:
                if error.status not in (400, 404, 413, 422):
                    raise
                self._refusals[attachment.user] = str(error)
                break
        return None

    def _comment(self, uploaded: Sequence[tuple[Attachment, Id]]) -> None:
        """Add the comments. Canvas hides each until the grade is posted, and shows it to no one's group."""
        for tries_left in reversed(range(TRIES)):
            comments = {
                attachment.user: {
                    "text_comment": _AGAIN if attachment.replaces else _FIRST,
                    "file_ids": [file],
                }
                for attachment, file in uploaded
            }
            try:
                self._refusals |= run_jobs(self._client, self._target, comments, repeatable=False)
                return
            except NoAnswer:
                if not tries_left:
                    raise
                lacking = {attachment.user for attachment in self._lacking([a for a, _ in uploaded])}
                uploaded = [(attachment, file) for attachment, file in uploaded if attachment.user in lacking]
