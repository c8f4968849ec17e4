"""exam.scans/readings.csv: how each scanned box reads now, and whether it needs a person."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...generator.files.replacing import replace_file
from ...generator.files.spreadsheet import csv_bytes
from ..responses.long_and_wide import LEFT_BLANK
from ..responses.records import Response
from .results import StudentResult

FILE_NAME = "readings.csv"
_HEADER = ("student", "question", "part", "cell", "reading", "state")


def write_readings(folder: Path, responses: Iterable[Response], students: Sequence[StudentResult]) -> None:
    """Write the table. The boxes of a paper that is not yet a student's are open, under the paper's label."""
    from filelock import FileLock

    path, data = folder / FILE_NAME, csv_bytes([_HEADER, *_rows(folder, responses, students)])
    with FileLock(folder / ".readings.busy"):  # `scan`, `grade` and several desks may all write the table.
        if not path.exists() or path.read_bytes() != data:
            replace_file(path, data)


def _rows(
    folder: Path, responses: Iterable[Response], students: Sequence[StudentResult]
) -> Iterator[tuple[object, ...]]:
    graded = {
        box.reading.id: (result.student.id, box)
        for result in students
        for question in result.questions.values()
        for part in question.parts.values()
        for box in part.boxes
    }
    for scan in (r.scan for r in responses if r.scan and r.scan.paper.scans.folder == folder):
        for _, reading in sorted(scan.readings.items()):
            student, box = graded.get(reading.id, (scan.paper.label, None))
            text, state = (box.text, box.state) if box else (reading.text, "open")
            yield (
                student,
                reading.question,
                reading.part,
                reading.cell + 1,
                "" if text in LEFT_BLANK else text,
                state,
            )
