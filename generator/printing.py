"""Writing a print run in each format, and clearing away the files that it makes out of date."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256

from ..templates.errors import located
from ..templates.fixed.problem import Fixed
from .exam import Exam
from .formats import PER_STUDENT_FORMATS, writer
from .key_table import key_rows
from .output import KEY_FILE, Staging
from .papers import Paper, PrintRun
from .spreadsheet import csv_bytes
from .students import Student

_KEY = "key.csv"


def check_wording(exam: Exam, papers: Iterable[Paper]) -> None:
    """Find its faults before anything is recorded as issued."""
    from .document.questions import question_blocks, solution_blocks

    for item in {item.question.id: item for paper in papers for item in paper.items}.values():
        with located(f"{exam.path}: question {item.question.id}"):
            if isinstance(problem := item.variant.problem, Fixed) and problem.image:
                problem.picture()  # here, its fault is told without a place in our own wording
            question_blocks(item.variant, item.question.wording)
            solution_blocks(item.variant)


def stamps(exam: Exam, students: Iterable[Student] = ()) -> set[str]:
    """Digests of the exam file, and of all that the roster puts on these students' papers."""
    printed = ([s.id, s.name, s.large_print, s.columns.get(exam.split_by or "")] for s in students)
    sources = [exam.path.read_bytes(), *(json.dumps(facts).encode() for facts in printed)]
    return {sha256(source).hexdigest()[:12] for source in sources}


def write_run(
    run: PrintRun, keyed: Sequence[Paper], formats: Sequence[str], staging: Staging, subfolder: str
) -> None:
    nameless = stamps(run.exam)
    personal = stamps(run.exam, (paper.student for paper in run.papers if paper.student))
    for name in formats:
        made_from = personal if name in PER_STUDENT_FORMATS else nameless
        writer(name)(run, staging.folder(name, subfolder, made_from))
    key = staging.folder(_KEY, subfolder, nameless) / KEY_FILE
    key.parent.mkdir()
    key.write_bytes(csv_bytes(key_rows(keyed)))
