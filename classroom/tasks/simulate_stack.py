"""`simulate --out stack.pdf`: the mock responses, written on the class's papers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from ...generator.exam.layouts import Layout
from ...generator.exam.papers import Progress
from ...generator.files.filenames import safe_names
from ...generator.files.run_lock import sole_use_of
from ...generator.formats import pdf
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.lock import IssuedPaper
from ...graders.number_text import format_number
from ...templates.framework.errors import InputError
from ...templates.framework.rng import Rng
from ...templates.marking.variant import Variant
from ..scans.mock_pen import Pen, plain_pen
from ..scans.mock_stack import MockPaper, mock_stack
from .build import print_run
from .recipients import Audience

_Row = Mapping[str, str]


def stack_of(
    issued: IssuedExam,
    sitters: Mapping[str, IssuedPaper],
    rows: Sequence[_Row],
    pen: Pen | None,
    progress: Progress,
) -> bytes:
    """Return a PDF of each student's paper, filled in with their rows of the typed mock responses."""
    records = {record.code: record for record in sitters.values()}
    first = next(iter(records.values()), None)
    if first is None or first.kind == "shown":
        raise InputError(f"{issued.exam.path}: has no printed papers; run `bellmark build --to pdf` first")
    papers = {code: issued.paper(record) for code, record in records.items()}
    audience = Audience([], None, first.kind == "version", first.sitting, False)
    run = print_run(issued, list(papers.values()), audience, progress, lambda _note: None)
    answers: dict[str, list[_Row]] = {}
    for row in rows:
        answers.setdefault(row["student"], []).append(row)
    layouts: list[Layout] = []
    # The papers are typeset again, since the output folder may have been deleted or moved.
    with TemporaryDirectory() as scratch:
        pdf.write(replace(run, keep_layouts=layouts.extend), Path(scratch))
        with sole_use_of(issued.exam.path):
            run.keep_layouts(layouts)
        layout_of = {layout.paper: layout for layout in layouts}
        names = safe_names(paper.recipient for paper in run.papers)

        def filled(student: str, record: IssuedPaper) -> MockPaper:
            variants = {item.question.id: item.variant for item in papers[record.code].items}
            written = {
                (row["question"], row["part"], at): cell
                for row in answers[student]
                for at, cell in enumerate(_cells(variants[row["question"]], row))
            }
            file = Path(scratch, "students", f"{names[record.recipient]}.pdf")
            return MockPaper(
                student, file, layout_of[record.code], written, Rng("pen", student, repr(answers[student]))
            )

        everyone = progress(sitters.items(), len(sitters), "Writing")
        return mock_stack((filled(*sitter) for sitter in everyone), pen or plain_pen)


def _cells(variant: Variant, row: _Row) -> Iterator[str | frozenset[str]]:
    part, typed = variant.parts[row["part"]], row["answer"]
    if part.by_hand:
        if row["score"] != "0":
            yield f"A mock answer that is worth {row['score']}."
    elif part.holds == "expression":
        yield typed
    elif typed:
        for cell in variant.graders[part.name].read(typed):
            yield format_number(cell) if isinstance(cell, Fraction) else "" if cell is None else cell
