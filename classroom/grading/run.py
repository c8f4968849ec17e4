"""`grade`: score response files, and write the review file and out/grades/."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...generator.exam import Exam
from ...generator.exam_file import load_exam
from ...generator.exclusive import sole_use_of
from ...generator.issued import Issued
from ...generator.lock import Lock, write_lock
from ...generator.output import OutputFolder
from ...generator.papers import Progress, quietly
from ...generator.recipes import check_ids_kept, unissued_edits
from ...generator.students import Student
from ...templates.errors import InputError, located, unknown
from ..enrolment import under_locked_ids
from ..matching import Directory
from ..responses import read_responses
from ..responses.records import Context, Response
from ..roster import read_roster
from .changes import Change, Earlier
from .notes import class_notes
from .outputs import OUTPUTS
from .papers import Papers
from .respondents import Respondents
from .results import Results, StudentResult
from .review import Review
from .review_file import review_files
from .scoring import Scorer
from .scripts import Sorter
from .shown import check_not_shown

Files = str | Path | Iterable[str | Path]

_GRADES = "grades"
_MOCK_GRADES = "mock-grades"


@dataclass(frozen=True)
class Graded:
    results: Results
    folder: Path
    """It holds scores.csv."""
    changes: Sequence[Change] | None
    """None if there were no earlier scores to compare with."""
    to_review: int
    """How many rows of the review file are open."""
    notes: Sequence[str]


def score(
    exam: str | Path, responses: Files, *, roster: str | Path | None = None, issue: str | Sequence[str] = ()
) -> Results:
    """What `grade` would find, with nothing written."""
    plan = load_exam(exam)
    return _score(Issued.load(plan), responses, roster, issue, quietly)[0]


def grade(
    exam: str | Path,
    responses: Files,
    *,
    out: str | Path | None = None,
    roster: str | Path | None = None,
    issue: str | Sequence[str] = (),
    rekey: bool = False,
    replace: bool = False,
    progress: Progress = quietly,
) -> Graded:
    """Score one or more files of responses. Run it again, with all of them, to regrade.

    `issue` says which paper responses without a code answer: NAME for all files, or FILE=NAME for one.
    `roster` brings in names and statuses. `replace` discards scores of students who are not in this run.
    """
    plan = load_exam(exam)
    with sole_use_of(plan.path):
        issued = Issued.load(plan, rekey=rekey)
        output = OutputFolder(plan.out_folder(out), issued.lock.id)
        results, review = _score(issued, responses, roster, issue, progress)
        notes = list(results.notes)
        earlier = Earlier(output.path / _GRADES, replacing=replace)
        name = _MOCK_GRADES if results.mock and earlier.is_real else _GRADES
        saves_review = name == _GRADES and not (results.mock and review.has_real_rows)
        comparable = earlier.exists and earlier.mock == results.mock
        if comparable and not replace:
            earlier.check_nothing_lost(results)
        changes = earlier.changes(results) if comparable else None
        if issued.rekeyed:
            write_lock(plan.lock_path, issued.lock)
            notes += issued.rekey_notes()
        with output.writing() as staging:
            folder = staging.folder(name) / name
            folder.mkdir()
            for write in OUTPUTS:
                notes += write(results, folder) or ()
            if saves_review:
                review.save()
    if name != _GRADES:
        notes.append(f"{earlier.path} holds real scores, so it was left alone.")
    if not saves_review:
        notes.append(f"A rehearsal does not change {review.path.name} once real grading has begun.")
    return Graded(results, output.path / name, changes, review.open_count if saves_review else 0, notes)


def _score(
    issued: Issued, files: Files, roster: str | Path | None, issue: str | Sequence[str], progress: Progress
) -> tuple[Results, Review]:
    check_ids_kept(issued.exam, issued.lock)
    notes = list(unissued_edits(issued.exam, issued.lock))
    paths = _response_files(issued.exam, files, notes.append)
    papers = Papers(issued.lock)
    responses = list(_read(_issues(paths, issue, papers), Context(issued, notes.append)))
    if not responses:
        raise InputError(f"{', '.join(map(str, paths))}: there are no responses below the header")
    mock = any(response.mock for response in responses)
    students = _students(issued.exam, issued.lock, roster)
    directory = Directory(students)
    review = Review(issued, directory, mock=mock)
    people = Respondents(students, directory, papers, review, notes.append)
    people.add(responses)
    sorter = Sorter(issued, papers, review, notes.append)
    scripts = {
        name: sorter.scripts(people.students[name], theirs) for name, theirs in people.responses.items()
    }
    sorter.check_issues()
    scorer = Scorer(issued, review, people.unclaimed, notes.append)
    for name, theirs in progress(scripts.items(), len(scripts), "Reading"):
        scorer.add(people.students[name], theirs)
    scored = [
        replace(scorer.score(student), known=name not in people.strangers)
        if name in scripts
        else StudentResult(student, student.status or "absent")
        for name, student in progress(people.students.items(), len(people.students), "Grading")
    ]
    review.report_unapplied(notes.append)
    results = Results(issued, paths, scored, mock, ())
    if not all(response.code or response.issue for response in responses):
        check_not_shown(results)
    return replace(results, notes=list(dict.fromkeys([*notes, *class_notes(results)]))), review


def _response_files(exam: Exam, files: Files, note: Callable[[str], None]) -> list[Path]:
    """A pattern such as *.csv takes in the review files, whose rows would read as further answers."""
    paths = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
    reviews = {path.resolve() for path in review_files(exam.review_path)}
    responses = [path for path in paths if path.resolve() not in reviews]
    if passed_over := ", ".join(str(path) for path in paths if path not in responses):
        message = (
            f"{passed_over}: a review file holds decisions, not responses, and is read without being named"
        )
        if not responses:
            raise InputError(f"{message}; give the files of responses")
        note(f"{message}.")
    return responses


def _issues(paths: Sequence[Path], options: str | Sequence[str], papers: Papers) -> dict[Path, str]:
    """Each file, with the issue that it is said to answer."""
    for_file: dict[Path, str] = {}
    for_all: set[str] = set()
    for option in [options] if isinstance(options, str) else options:
        file, _, name = option.rpartition("=")
        name = name.strip().casefold()
        if name not in papers.issues:
            raise unknown("--issue", name, papers.issues)
        meant = [path for path in paths if file in (path.name, str(path)) or Path(file) == path]
        if file and not meant:
            raise unknown("file in --issue", file, map(str, paths))
        for_file |= dict.fromkeys(meant, name)
        for_all |= set() if file else {name}
    if len(for_all) > 1:
        raise InputError("--issue: say which file answers which issue, as in --issue makeup.csv=makeup")
    return {path: for_file.get(path, min(for_all, default="")) for path in paths}


def _read(issues: Mapping[Path, str], context: Context) -> Iterator[Response]:
    for path, issue in issues.items():
        for response in read_responses(path, context):
            yield replace(response, issue=issue) if issue else response


def _students(exam: Exam, lock: Lock, roster: str | Path | None) -> list[Student]:
    """Those who were issued papers, as today's roster has them."""
    path = Path(roster) if roster else exam.roster if exam.roster and exam.roster.exists() else None
    if path is None:
        return list(lock.students.values())
    listed = read_roster(path)
    with located(path):
        listed = under_locked_ids(lock, listed)
        if lock.students and not any(student.id in lock.students for student in listed):
            raise InputError("none of its students was issued this exam; is it another class's roster?")
    return list((lock.students | {student.id: student for student in listed}).values())
