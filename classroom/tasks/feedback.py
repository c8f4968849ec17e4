"""`feedback`: write each student's feedback as a PDF, with a table for a mail merge."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...generator.exam.papers import Progress, quietly
from ...generator.exam_file import load_exam
from ...generator.files.filenames import safe_names
from ...generator.files.output_folder import OutputFolder
from ...generator.files.run_lock import sole_use_of
from ...generator.files.spreadsheet import csv_bytes
from ..grading.results import StudentResult, points_text
from ..reports.feedback_pdf import feedback_pdfs
from ..reports.returning import FeedbackName, check_exam_is_over
from .grade import MAIL, MAIL_TABLE, Files, score

_HEADER = ("email", "name", "id", "total", "out_of", "file")
_ONE_ADDRESS = re.compile(r"\w[^\s@,;<>\"()]*@[\w-]+(?:\.[\w-]+)+")


@dataclass(frozen=True)
class Mailing:
    folder: Path
    pdfs: Mapping[str, Path]
    """Each student's PDF, by id."""
    table: Path | None
    """The table for a mail merge; None for mock responses, which must not be sent."""
    left_out: Mapping[str, Sequence[str]]
    """The students who have no row in the table, by cause."""


def feedback(
    exam: str | Path,
    responses: Files,
    *,
    out: str | Path | None = None,
    roster: str | Path | None = None,
    issue: str | Sequence[str] = (),
    exam_over: bool = False,
    progress: Progress = quietly,
) -> Mailing:
    """Score `responses` as `grade` does, and write out/mail/ in place of an earlier run's files.

    It is an error if someone may still sit the exam, unless `exam_over`.
    """
    settings = load_exam(exam)
    with sole_use_of(settings.path):
        results = score(exam, responses, roster=roster, issue=issue)
        if results.is_real and not exam_over:
            check_exam_is_over(results)
        output = OutputFolder(settings.out_folder(out), results.issued.lock.id)
        name = MAIL if results.is_real else f"mock-{MAIL}"
        folder = output.path / name
        final = [result for result in results.students if result.questions and result.total is not None]
        owners = safe_names(result.student.id for result in final)
        pdfs = {r.student.id: folder / str(FeedbackName.of(r, owners[r.student.id])) for r in final}
        causes = _causes(results.students)
        rows = [_row(result, pdfs[result.student.id]) for result in final if not causes[result.student.id]]
        with output.writing() as staging:
            staged = staging.folder(name) / name
            staged.mkdir()
            for result, pdf in progress(feedback_pdfs(results, final), len(final), "PDFs"):
                (staged / pdfs[result.student.id].name).write_bytes(pdf)
            if results.is_real:
                (staged / MAIL_TABLE).write_bytes(csv_bytes([_HEADER, *rows], for_editing=True))
    left_out: dict[str, list[str]] = {}
    for student, cause in causes.items():
        if cause:
            left_out.setdefault(cause, []).append(student)
    return Mailing(folder, pdfs, folder / MAIL_TABLE if results.is_real else None, left_out)


def _row(result: StudentResult, pdf: Path) -> list[object]:
    student, points = result.student, map(points_text, (result.total, result.out_of))
    return [student.email, student.name, student.id, *points, pdf.absolute()]


def _causes(students: Sequence[StudentResult]) -> dict[str, str]:
    """Return, by id, why a student's feedback cannot be mailed; "" if it can."""
    uses = Counter(result.student.email.casefold() for result in students if result.state != "dropped")

    def cause(result: StudentResult) -> str:
        email = result.student.email
        if not result.questions:
            return "they gave no responses"
        if result.total is None:
            return "their score is pending"
        if not result.known:
            return "they are on no roster"
        if not _ONE_ADDRESS.fullmatch(email):
            return "their email is not one address" if email else "they have no email"
        return "another student has the same email" if uses[email.casefold()] > 1 else ""

    return {result.student.id: cause(result) for result in students}
