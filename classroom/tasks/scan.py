"""`scan`: take scanned pages into the exam's store, and say what is missing or stray."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...generator.exam.papers import Progress, quietly
from ...generator.exam_file import load_exam
from ...generator.files.run_lock import sole_use_of
from ...generator.issuing.layout_file import read_layouts
from ...generator.issuing.lock import Lock, read_lock
from ...templates.framework.errors import InputError
from ..grading.regrade.renamed_exam import check_scans_renamed
from ..scans.extra import require_scan_extra
from ..scans.model import NoModel, fetched_model, given_model
from ..scans.records import Page
from ..scans.store import Scans, scans_folder
from .readings import update_readings

if TYPE_CHECKING:
    from ..scans.recognizer import Recognizer

_LISTED = 10


@dataclass(frozen=True)
class Scanned:
    """What one run added, and how the whole store stands after it."""

    folder: Path
    added: int
    """The number of pages that this run took in, including stray and blank ones."""
    known: int
    """The number of the files' pages that an earlier run took in."""
    pages: int
    papers: int
    answers: int
    confident: int
    """The number of answers that were read without a doubt. Grading decides which of them need no person."""
    missing: dict[str, tuple[int, ...]]
    """A student's id or a paper's label → the pages that it lacks."""
    strays: Sequence[Page]
    problems: Sequence[str]
    """A message for each file or page that could not be taken in."""
    notes: Sequence[str]


def scan(
    exam: str | Path,
    files: str | Path | Iterable[str | Path] = (),
    *,
    model: str | Path | None = None,
    progress: Progress = quietly,
) -> Scanned:
    """Take in PDF, JPEG, PNG and TIFF files, and folders of them. Pages that are already in are skipped.

    `model` is an ONNX file, or a folder laid out as the model hub has it. By default the model is fetched.
    """
    require_scan_extra()
    from ..scans.intake import Intake
    from ..scans.pages import PageReader

    settings = load_exam(exam)
    lock, layouts = read_lock(settings.lock_path), read_layouts(settings.layouts_path)
    check_scans_renamed(settings, lock)
    if not layouts:
        raise InputError(
            f"{settings.layouts_path}: is missing. Only papers from `bellmark build --to pdf` can be "
            "scanned; if they were built elsewhere, copy this file from there."
        )
    paths = [Path(file) for file in ([files] if isinstance(files, str | Path) else files)]
    notes: list[str] = []
    recognizer = _recognizer(model, notes)
    versions = {paper.code for paper in lock.papers.values() if paper.kind == "version"}
    scans = Scans.open(scans_folder(settings.path), create=True)
    # Only another scan is shut out. The desk and `grade` can go on.
    with sole_use_of(scans.folder, scans.folder / ".scanning"):
        intake = Intake(scans, PageReader(layouts, versions, recognizer), progress)
        intake.take(paths, notes.append)
        if recognizer and (count := intake.read_what_was_left()):
            notes.append(f"Read {count} boxes that were waiting for the model.")
    notes += update_readings(settings, scans.folder, progress)
    placed = scans.placed()
    readings = [reading for _, on_page in placed for reading in on_page]
    return Scanned(
        scans.folder,
        len(intake.added),
        intake.known,
        len(placed),
        len({(page.paper, page.copy) for page, _ in placed}),
        len(readings),
        sum(not reading.doubt for reading in readings),
        {_name(lock, lack.paper, lack.copy): lack.pages for lack in scans.missing()},
        scans.strays(),
        intake.problems,
        [*notes, *_notes(scans, lock, {page.paper for page, _ in placed})],
    )


def _recognizer(model: str | Path | None, notes: list[str]) -> "Recognizer | None":
    from ..scans.recognizer import Recognizer

    try:
        return Recognizer(given_model(Path(model)) if model else fetched_model())
    except NoModel as error:
        notes.append(
            f"There is no handwriting model, so a person reads the numbers: {error}. "
            "To have them read, run `bellmark scan` again with a network, or with --model PATH."
        )
        return None


def _name(lock: Lock, code: str, copy: int) -> str:
    paper = lock.papers.get(code)
    if paper is None:
        return f"paper {code}"
    issue = "" if paper.issue == "1" else f" (issue {paper.issue})"
    return paper.recipient + issue + (f", copy {copy}" if copy else "")


def _notes(scans: Scans, lock: Lock, scanned: set[str]) -> Iterator[str]:
    if scans.mock:
        yield f"These are mock pages. Delete {scans.folder} before you scan the real ones."
    papers = [paper for code, paper in lock.papers.items() if code in scanned and paper.kind == "student"]
    sittings, present = {paper.sitting for paper in papers}, {paper.recipient for paper in papers}
    expected = {p.recipient for p in lock.papers.values() if p.kind == "student" and p.sitting in sittings}
    absent = [s.id for s in lock.students.values() if s.id in expected - present and s.status != "dropped"]
    if absent:
        more = f" and {len(absent) - _LISTED} more" if len(absent) > _LISTED else ""
        yield f"No page of their own paper has been scanned for {', '.join(absent[:_LISTED])}{more}."
