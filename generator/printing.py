"""Writing a print run in each format, and clearing away the files that it makes out of date."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256

from ..templates.authors import OWN_MODULE_PREFIX
from ..templates.errors import InputError, located
from ..templates.figure import Image
from ..templates.fixed.problem import Fixed
from ..templates.rng import Rng
from .dealing import draw_problem, solved
from .exam import Exam, Question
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


def exam_stamp(exam: Exam) -> str:
    """A digest of all that the instructor wrote: the exam file, its own templates and its images."""
    own = (source for question in exam.questions for source in _own_sources(question))
    return _stamp(exam.path.read_bytes() + "".join(map(_stamp, own)).encode())


def student_stamps(exam: Exam, students: Iterable[Student]) -> set[str]:
    """Digests of all that the roster puts on these students' papers."""
    printed = ([s.id, s.name, s.large_print, s.columns.get(exam.split_by or "")] for s in students)
    return {_stamp(json.dumps(facts).encode()) for facts in printed}


def _stamp(source: bytes) -> str:
    return sha256(source).hexdigest()[:12]


def _own_sources(question: Question) -> Iterator[bytes]:
    from .document.questions import question_blocks

    template = question.template
    is_own = template.__module__.startswith(OWN_MODULE_PREFIX)
    for path in sorted(template.folder.rglob("*")) if is_own else ():
        name = path.relative_to(template.folder)
        # Editors and file browsers keep hidden files of their own there.
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield from (os.fsencode(name.as_posix()), path.read_bytes())
    if is_own or template.is_own_content():
        # An image may be anywhere, so a sample is asked for it. `check_wording` tells of any fault.
        with suppress(InputError):
            sample = solved(draw_problem(question, Rng("sample")), question)
            blocks = question_blocks(sample, question.wording)
            yield from (block.data for block in blocks if isinstance(block, Image))


def write_run(
    run: PrintRun,
    keyed: Sequence[Paper],
    formats: Sequence[str],
    staging: Staging,
    subfolder: str,
    stamp: str,
) -> None:
    """`stamp` is the `exam_stamp`."""
    nameless = {stamp}
    personal = nameless | student_stamps(run.exam, (paper.student for paper in run.papers if paper.student))
    for name in formats:
        made_from = personal if name in PER_STUDENT_FORMATS else nameless
        writer(name)(run, staging.folder(name, subfolder, made_from))
    key = staging.folder(_KEY, subfolder, nameless) / KEY_FILE
    key.parent.mkdir()
    key.write_bytes(csv_bytes(key_rows(keyed)))
