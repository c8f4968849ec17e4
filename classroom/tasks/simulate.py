"""`simulate`: mock responses with which to rehearse grading."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ...generator.exam.papers import Progress, quietly
from ...generator.exam_file import load_exam
from ...generator.files.replacing import replace_file
from ...generator.files.spreadsheet import csv_bytes
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.lock import IssuedPaper, Lock
from ...templates.framework.errors import InputError
from ...templates.framework.parts import CellsByPart
from ...templates.framework.rng import Rng
from ...templates.framework.rounding import rounded
from ...templates.marking.variant import Variant
from ..responses.columns.headers import MOCK_HEADER
from ..scans.extra import require_scan_extra
from ..tables.rows import find_table, read_sheets

if TYPE_CHECKING:
    from ..scans.mock_pen import Pen

_HEADER = ("student", "question", "part", "code", "answer", "score", MOCK_HEADER)
_BLANK_RATE = 0.2  # The share of wrong answers that are left blank.


@dataclass(frozen=True)
class Simulated:
    path: Path
    students: int


def simulate(
    exam: str | Path,
    out: str | Path,
    *,
    seed: str | int = 0,
    pen: "Pen | None" = None,
    progress: Progress = quietly,
) -> Simulated:
    """Write long-form responses for the class. The `mock` column says how each answer was made.

    If `out` ends in .pdf, write the same answers on a stack of scanned papers, with `pen` or a plain one.
    """
    settings = load_exam(exam)
    issued = IssuedExam.load(settings)
    path = Path(out)
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise InputError(f"{path}: mock responses are CSV; give a name that ends in .csv")
    on_paper = path.suffix.lower() == ".pdf"
    if on_paper:
        require_scan_extra()
    if path.exists() and not _is_all_mock(path, on_paper):
        raise InputError(f"{path}: exists and is not a file of mock responses, so it is left alone")
    sitters = _sitters(issued.lock)
    rows = [
        row
        for student, paper in progress(sitters.items(), len(sitters), "Simulating")
        for row in _rows(issued, student, paper, Rng("mock", issued.lock.id, str(seed), student))
    ]
    if on_paper:
        from .simulate_stack import stack_of

        data = stack_of(
            issued, sitters, [dict(zip(_HEADER, row, strict=True)) for row in rows], pen, progress
        )
    else:
        # The score column is for parts that a person marks.
        columns = [at for at, name in enumerate(_HEADER) if name != "score" or any(row[at] for row in rows)]
        data = csv_bytes([row[at] for at in columns] for row in [_HEADER, *rows])
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, data)
    return Simulated(path, len(sitters))


def _is_all_mock(path: Path, on_paper: bool) -> bool:
    if on_paper:
        from ..scans.mock_stack import is_mock_stack

        return is_mock_stack(path)
    with suppress(InputError):
        sheet, *others = read_sheets(path)
        table = find_table(sheet, lambda keys: MOCK_HEADER in keys)
        if table and not others:
            return all(row.cell(table.keys.index(MOCK_HEADER)) for row in table.rows)
        return not sheet.rows and not others
    return False


def _sitters(lock: Lock) -> dict[str, IssuedPaper]:
    """Return each student's paper. If nobody has a paper of their own, hand out the versions in turn."""
    papers = lock.current_papers().values() or lock.papers.values()
    students = [student.id for student in lock.students.values() if student.status != "dropped"]
    own = {paper.recipient: paper for paper in papers if paper.kind == "student"}
    if own:
        return {name: own[name] for name in students if name in own}
    shared = [p for p in papers if p.kind == "version"] or [p for p in papers if p.kind == "shown"]
    names = students or [paper.recipient for paper in shared]
    return {name: shared[number % len(shared)] for number, name in enumerate(names)}


def _rows(issued: IssuedExam, student: str, paper: IssuedPaper, rng: Rng) -> Iterator[tuple[str, ...]]:
    # One skill for all of a student's questions, so that the class report has something to show.
    skill = 0.25 + 0.7 * rng.uniform()
    for item in issued.paper(paper).items:
        kind, typed = _answer(item.variant, rng.uniform() < skill, rng)
        for name, part in item.variant.parts.items():
            share = {"right": "100%", "rounded": "100%", "blank": "0"}.get(kind, "50%")
            score = share if part.by_hand else ""
            yield student, item.question.id, name, item.code, typed.get(name, ""), score, kind


def _answer(variant: Variant, right: bool, rng: Rng) -> tuple[str, dict[str, str]]:
    if right and rng.uniform() < 0.5:
        return "right", variant.typed_key
    if right:
        return "rounded", variant.typed(rng.choice(variant.honest_answers))
    slips = [("slip", slip)] if (slip := _slipped(variant, rng)) else []
    mistakes = [(f"mistake: {mistake.name}", answer) for mistake, answer in variant.mistake_answers()]
    wrong = (slips if rng.uniform() < 0.35 else mistakes) or mistakes or slips
    if not wrong or rng.uniform() < _BLANK_RATE:
        return "blank", {}
    kind, answer = rng.choice(wrong)
    return kind, variant.typed(variant.round(answer))


def _slipped(variant: Variant, rng: Rng) -> CellsByPart | None:
    """Return an answer with an error in one step, carried on correctly; without steps, in one cell."""
    error = rng.choice([-1, 1]) * (1 + 2 * variant.tolerance)
    if variant.step_places:
        slip, steps = rng.choice(list(variant.step_places)), count()

        def carry(value: Fraction) -> Fraction:
            return rounded(value + error, variant.decimals) if next(steps) == slip else value

        with suppress(ArithmeticError, ValueError):
            return variant.cells_of(variant.problem.solve(carry).answers)
    for name, cells in variant.key.items():
        if variant.parts[name].numeric:
            at = rng.integer(0, len(cells) - 1)
            slipped = (c + error if i == at and isinstance(c, Fraction) else c for i, c in enumerate(cells))
            return {**variant.key, name: tuple(slipped)}
    return None
