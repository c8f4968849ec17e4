"""`grade`: score response files, and write the review file, the history and out/grades/."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...generator.exam.papers import Progress, quietly
from ...generator.exam_file import load_exam
from ...generator.files.output_folder import OutputFolder
from ...generator.files.run_lock import sole_use_of
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.lock import write_lock
from ..grading.readings_table import write_readings
from ..grading.regrade.changes import GRADES, Change, EarlierScores
from ..grading.regrade.renamed_exam import check_lock_renamed, save_history
from ..grading.request import Files, Request, as_list, as_paths
from ..grading.results import Results
from ..grading.stages import find_scores
from ..scans.store import Scans, is_store, scans_folder
from .grade_outputs import OUTPUTS

_MOCK_GRADES = "mock-grades"
MAIL, MAIL_TABLE = "mail", "mail-merge.csv"
"""The folder that `feedback` writes, and its table."""


@dataclass(frozen=True)
class Graded:
    results: Results
    folder: Path
    """The folder that holds scores.csv."""
    changes: Sequence[Change] | None
    """Whose scores changed; None if there were no earlier scores to compare with."""
    to_review: int
    """How many rows of the review file are open."""
    notes: Sequence[str]


def score(
    exam: str | Path, responses: Files, *, roster: str | Path | None = None, issue: str | Sequence[str] = ()
) -> Results:
    """Return the results that `grade` would give, and write nothing."""
    settings = load_exam(exam)
    check_lock_renamed(settings)
    request = Request(settings, as_paths(responses), roster, as_list(issue))
    return find_scores(IssuedExam.load(settings), request).results


def grade(
    exam: str | Path,
    responses: Files,
    *,
    out: str | Path | None = None,
    roster: str | Path | None = None,
    issue: str | Sequence[str] = (),
    rekey: bool = False,
    replace: bool = False,
    confirm: str | Sequence[str] = (),
    progress: Progress = quietly,
) -> Graded:
    """Score one or more files of responses. Run it again, with all of them, to regrade.

    `issue` says which paper responses without a code answer: NAME for all files, or FILE=NAME for one.
    `roster` brings in names and statuses. `replace` discards the scores and answers that this run lacks.
    `confirm` enters in the review file the decisions that an earlier run offered under these names.
    """
    settings = load_exam(exam)
    request = Request(settings, as_paths(responses), roster, as_list(issue), out)
    check_lock_renamed(settings)
    with sole_use_of(settings.path):
        issued = IssuedExam.load(settings, rekey=rekey)
        output = OutputFolder(settings.out_folder(out), issued.lock.id)
        run = find_scores(issued, request, confirm=as_list(confirm), afresh=replace, progress=progress)
        results, review = run.results, run.review
        notes = list(results.notes)
        earlier = EarlierScores(output.path / GRADES, replacing=replace)
        # A rehearsal must touch neither real scores nor real decisions.
        name = _MOCK_GRADES if not results.is_real and earlier.is_real else GRADES
        has_begun = run.graded_before or (results.mock and review.has_real_rows)
        saves_review = name == GRADES and (results.is_real or not has_begun)
        comparable = name == GRADES and earlier.exists and earlier.mock == results.mock
        if comparable and not replace:
            earlier.check_nothing_lost(results)
        changes = earlier.changes(results) if comparable else None
        if rekey:  # a correction is recorded even if it changes none of these keys
            write_lock(settings.lock_path, issued.lock)
            notes += issued.rekey_notes()
        with output.writing() as staging:
            folder = staging.folder(name) / name
            folder.mkdir()
            if results.is_real and (output.path / MAIL / MAIL_TABLE).exists():
                staging.folder(MAIL)  # An empty group replaces PDFs that this run may have outdated.
                notes.append(
                    f"The files in {output.path / MAIL} were removed. `bellmark feedback` writes new ones."
                )
            for write in OUTPUTS:
                notes += write(results, folder) or ()
            if saves_review and not review.save():
                notes.append("Decisions were made at the desk during this run. Run it again to include them.")
            for scans in filter(is_store, results.files):
                if Scans.open(scans).mock == results.mock:  # A rehearsal lacks the real confirmations.
                    write_readings(scans, run.responses, results.students)
            if results.is_real:
                save_history(issued, run.history)
    if is_store(scans := scans_folder(settings.path)) and not any(map(is_store, results.files)):
        notes.append(f"{scans} was not graded. To include the scans, name it among the responses.")
    if name != GRADES:
        notes.append(f"{earlier.path} holds real scores, so it was left alone.")
    if not saves_review:
        notes.append(f"A rehearsal does not change {review.path.name} once real grading has begun.")
    return Graded(results, output.path / name, changes, review.open_count if saves_review else 0, notes)
