"""Bring exam.scans/readings.csv up to date after a scan."""

from pathlib import Path

from ...generator.exam.papers import Progress, quietly
from ...generator.exam.settings import Exam
from ...generator.issuing.issued_exam import IssuedExam
from ...templates.framework.errors import InputError
from ..grading.readings_table import FILE_NAME, write_readings
from ..grading.request import Request
from ..grading.stages import read_files, score_responses


def update_readings(exam: Exam, folder: Path, progress: Progress = quietly) -> list[str]:
    """Mark the scans as `grade` does, and write the table. Return notes for the instructor."""
    request = Request(exam, [folder])
    try:
        issued = IssuedExam.load(exam)
        responses = read_files(issued, request, lambda _note: None)[folder]
        scored = score_responses(issued, request, responses, progress=progress)
    except InputError as error:  # The pages are in, whatever is wrong with grading them.
        (folder / FILE_NAME).unlink(missing_ok=True)
        return [f"{FILE_NAME} was not written, since the pages cannot be graded yet: {error}"]
    write_readings(folder, scored.not_ignored, scored.students)
    return []
