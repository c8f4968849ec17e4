"""The stages that lead from files of responses to scores. Nothing is written here.

1. Read the files.
2. Find each response's student and variant (`identify`).
3. Mark the answers (`scoring`), with people's decisions (`review`).
4. Check that the answers fit their variants (`fit`), and that no earlier answer is missing (`regrade`).
5. Make pending whatever those checks doubt (`doubts`).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...generator.exam.papers import Progress, quietly
from ...generator.exam.settings import Exam
from ...generator.exam.students import Student
from ...generator.issuing.edits import check_ids_kept, unissued_edits
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.lock import Lock
from ...templates.framework.errors import InputError, located
from ...templates.marking.marks import mark
from ..enrolment import under_locked_ids
from ..matching import Directory
from ..responses import read_responses
from ..responses.records import Context, Response
from ..roster import read_roster
from .canvas_witness import witness_doubts
from .doubts import Doubt, with_pending
from .fit import misfits
from .identify.added_questions import AddedQuestions
from .identify.attempts import AttemptBuilder
from .identify.paper_choice import PaperChoices
from .identify.students import Respondents
from .identify.variants import VariantFinder
from .key_file import is_key
from .notes import class_notes
from .regrade.changes import GRADES, EarlierScores
from .regrade.history import History, with_questions
from .regrade.renamed_exam import check_nothing_left_behind, find_history
from .regrade.score_inputs import ScoreInputs
from .request import Request
from .results import Results, StudentResult
from .review.cases import Case
from .review.decisions import Review
from .scoring import Marker, Scorer


@dataclass(frozen=True)
class GradingRun:
    results: Results
    review: Review
    history: History
    """The history with this run added."""
    graded_before: bool
    """Whether an earlier run had real responses."""
    responses: Sequence[Response]


@dataclass(frozen=True)
class Scored:
    students: Sequence[StudentResult]
    responses: Mapping[str, Sequence[Response]]
    review: Review
    doubts: Sequence[Doubt]
    notes: Sequence[str]
    scorer: Scorer
    directory: Directory
    has_roster: bool
    unclaimed: Sequence[Response]

    @property
    def not_ignored(self) -> list[Response]:
        """The responses that count for a student, or may yet."""
        return [*(response for rows in self.responses.values() for response in rows), *self.unclaimed]


def find_scores(
    issued: IssuedExam,
    request: Request,
    *,
    confirm: Sequence[str] = (),
    afresh: bool = False,
    progress: Progress = quietly,
) -> GradingRun:
    """Score the responses. With `afresh`, the answers of earlier runs are forgotten."""
    check_ids_kept(issued.exam, issued.lock)
    check_nothing_left_behind(issued)
    notes = list(unissued_edits(issued.exam, issued.lock))
    request = replace(request, files=request.response_files(notes.append))
    files = read_files(issued, request, notes.append)
    responses = [response for rows in files.values() for response in rows]
    if not responses:
        are_scans = all(path.is_dir() for path in files)
        cause = (
            "no scanned page counts for a paper yet"
            if are_scans
            else "there are no responses below the header"
        )
        raise InputError(f"{', '.join(map(str, files))}: {cause}")
    mock = any(response.mock for response in responses)
    keys = [str(path) for path, rows in files.items() if is_key(issued, path, rows)]
    if keys and len(keys) < len(files):
        notes.append(f"{', '.join(keys)} is the answer key, so none of these scores is real. Leave it out.")

    scored = score_responses(issued, request, responses, progress=progress)
    offered = {way.name: way for doubt in scored.doubts for way in doubt.confirmations}
    if readings := [pair for name in confirm if name in offered for pair in offered[name].readings]:
        scored = score_responses(issued, request, responses, confirmed=readings, progress=progress)
    notes += [
        f"--confirm {name} is not in question now, so it did nothing."
        for name in confirm
        if name not in offered
    ]
    for doubt in scored.doubts:
        if doubt.stops:
            raise InputError(doubt.explained(request))

    kept = find_history(issued)
    history = (
        History(1, issued.lock.id, {})
        if afresh or mock
        else _earlier_history(issued, request, kept, bool(keys))
    )
    doubts = [*scored.doubts, *history.lost(issued, request, scored.students, scored.responses)]
    students = [with_doubts(issued, result, doubts) for result in scored.students]
    results = Results(issued, request.files, students, mock, (), of_key=bool(keys))
    notes += [*scored.notes, *(doubt.explained(request) for doubt in doubts), *class_notes(results)]
    results = replace(results, notes=list(dict.fromkeys(notes)))
    return GradingRun(
        results, scored.review, history.with_run(students), kept is not None, scored.not_ignored
    )


def read_files(
    issued: IssuedExam, request: Request, note: Callable[[str], None]
) -> dict[Path, list[Response]]:
    issues, context = request.issues(request.files, VariantFinder(issued.lock).issues), Context(issued, note)
    return {
        path: [replace(r, issue=issue) if issue else r for r in read_responses(path, context)]
        for path, issue in issues.items()
    }


def score_responses(
    issued: IssuedExam,
    request: Request,
    responses: Sequence[Response],
    *,
    confirmed: Sequence[tuple[Case, str]] = (),
    progress: Progress = quietly,
    marker: Marker = mark,
) -> Scored:
    """Run the stages from `identify` to `fit`. The desk calls this too, so there is one way to a score."""
    notes: list[str] = []
    finder = VariantFinder(issued.lock)
    roster = _students(issued.exam, issued.lock, request.roster)
    directory = Directory(roster)
    review = Review(issued, directory, mock=any(response.mock for response in responses), confirmed=confirmed)
    people = Respondents(roster, directory, finder, review, notes.append)
    people.add(responses)
    students = people.students

    choices = PaperChoices(issued, finder, review)
    builder = AttemptBuilder(issued, finder, review, notes.append)
    attempts = {
        name: builder.attempts(students[name], choices.apply(students[name], rows))
        for name, rows in people.responses.items()
    }
    builder.check_issues()
    doubts = AddedQuestions(issued, finder, review, notes.append).settle(students, attempts)

    scorer = Scorer(issued, review, people.unclaimed, notes.append, marker)
    for name in progress(attempts, len(attempts), "Reading"):
        scorer.add(students[name], attempts[name])
    results = [
        replace(scorer.score(student), known=name not in people.strangers)
        if name in attempts
        else StudentResult(student, student.status or "absent")
        for name, student in progress(students.items(), len(students), "Grading")
    ]
    review.report_unapplied(notes.append)
    notes += review.rubrics.edited_since()

    counted = [
        (result, attempt)
        for result in results
        for attempt in attempts.get(result.student.id, ())
        if attempt.number == result.attempt
    ]
    doubts += witness_doubts(results, scorer.cases_of)
    doubts += misfits(issued, finder, choices, review, request, counted)
    return Scored(
        results, people.responses, review, doubts, notes, scorer, directory, bool(roster), people.unclaimed
    )


def _earlier_history(issued: IssuedExam, request: Request, kept: History | None, of_key: bool) -> History:
    """Return the history of earlier runs of the same kind: runs on students' responses, or on the key."""
    if kept and not of_key:
        return kept
    table = EarlierScores(issued.exam.out_folder(request.out) / GRADES, replacing=True)
    comparable = table.exists and not table.mock and table.inputs.of_key == of_key
    return History.from_score_table(table.inputs if comparable else ScoreInputs(), issued.lock)


def with_doubts(issued: IssuedExam, result: StudentResult, doubts: Sequence[Doubt]) -> StudentResult:
    names = [name for doubt in doubts for name in doubt.held.get(result.student.id, ())]
    return with_pending(with_questions(issued, result, names), names) if names else result


def _students(exam: Exam, lock: Lock, roster: str | Path | None) -> list[Student]:
    """Return the students who were issued papers or are on the roster, as today's roster lists them."""
    path = Path(roster) if roster else exam.roster if exam.roster and exam.roster.exists() else None
    if path is None:
        return list(lock.students.values())
    listed = read_roster(path)
    with located(path):
        listed = under_locked_ids(lock, listed)
        if lock.students and not any(student.id in lock.students for student in listed):
            raise InputError("none of its students was issued this exam; is it another class's roster?")
    return list((lock.students | {student.id: student for student in listed}).values())
