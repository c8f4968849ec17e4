"""Stamps: digests of a build's inputs. A changed stamp shows that earlier output is out of date."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ... import generator, graders, solvers, templates
from ...templates.framework.errors import InputError
from ...templates.framework.own_templates import is_own_template
from ...templates.pictures.figure import Image
from ..exam.papers import Paper, PrintRun
from ..exam.settings import Exam, Question
from ..exam.students import Student
from ..issuing.lock import Lock
from ..variants.dealing import sample_variant


def exam_stamp(exam: Exam) -> str:
    """Return a digest of all that the instructor wrote: the exam file, its own templates and its images."""
    own = (source for question in exam.questions for source in _own_sources(question))
    return _stamp(exam.path.read_bytes() + "".join(map(_stamp, own)).encode())


def student_stamps(exam: Exam, students: Iterable[Student]) -> set[str]:
    """Return a digest, for each student, of all that the roster puts on the student's paper."""
    printed = ([s.id, s.name, s.large_print, s.columns.get(exam.split_by or "")] for s in students)
    return {_stamp(json.dumps(facts).encode()) for facts in printed}


def run_stamp(run: PrintRun, papers: Sequence[Paper], stamp: str, lock: Lock) -> str:
    """Return a digest of all that decides a build's files, Bellmark's own code included."""
    codes = [[paper.code for paper in own] for own in (papers, run.papers, run.pool, run.earliest)]
    # A build of PDFs must bring back a record of their boxes that was lost.
    layouts = run.exam.layouts_path.exists() and _stamp(run.exam.layouts_path.read_bytes())
    facts = [stamp, lock, layouts, run.exam_id, run.class_size, codes, list(_source_files())]
    return _stamp(json.dumps(facts, default=vars).encode())


def has_own_code(exam: Exam) -> bool:
    """Whether a template is the instructor's Python, which may read files that no stamp covers."""
    kinds = (kind for question in exam.questions for kind in question.template.__mro__)
    return any(map(is_own_template, kinds))


def _source_files() -> Iterator[str]:
    for package in (solvers, graders, templates, generator):
        for folder, _, names in sorted(os.walk(package.__path__[0])):
            if not folder.endswith("__pycache__"):
                yield from (_stamp(Path(folder, name).read_bytes()) for name in sorted(names))


def _stamp(source: bytes) -> str:
    return sha256(source).hexdigest()[:12]


def _own_sources(question: Question) -> Iterator[bytes]:
    """Yield the names and contents of an own template's files, and the images that a question shows."""
    from ..document.questions import question_blocks
    from ..document.tree import wording_and_answers

    template = question.template
    is_own = is_own_template(template)
    if (written := template.written_in_file) and written.source:
        yield written.source.read_bytes()
    own_files = sorted(template.folder.rglob("*")) if is_own else []
    for path in own_files:
        name = path.relative_to(template.folder)
        # Editors and file browsers keep hidden files of their own there.
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            yield from (os.fsencode(name.as_posix()), path.read_bytes())
    if is_own or template.is_own_content():
        # An image file may be anywhere, so a sample variant is rendered. `check_wording` reports faults.
        with suppress(InputError):
            sample = sample_variant(question)
            blocks, _ = wording_and_answers(question_blocks(sample, question.wording))
            yield from (block.data for block in blocks if isinstance(block, Image))
