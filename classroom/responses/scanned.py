"""Read the folder EXAM.scans as responses: one for each part of each scanned paper.

The responses hold raw readings. Grading decides which of those count without a person.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...generator.exam.layouts import Layout
from ...generator.issuing.layout_file import Layouts, read_layouts
from ...templates.framework.errors import InputError
from ..scans.records import Page, Reading
from ..scans.store import Scans
from .records import Context, Respondent, Response
from .scanned_parts import ScannedPaper, ScannedPart

_Scanned = Sequence[tuple[Page, Sequence[Reading]]]
_PartKey = tuple[str, str, str]
"""A question's id, its variant's code and a part's name."""


def read_scans(folder: Path, context: Context) -> list[Response]:
    scans, exam = Scans.open(folder), context.issued.exam
    layouts = read_layouts(exam.layouts_path)
    by_paper: dict[tuple[str, int], list[tuple[Page, Sequence[Reading]]]] = defaultdict(list)
    for page, readings in scans.placed():
        if page.paper not in context.issued.lock.papers:
            raise InputError(
                f"{folder}: {page.source} is of the paper {page.paper}, which {exam.lock_path} lacks. "
                "Are these another exam's scans?"
            )
        if (page.paper, page.layout) not in layouts:
            raise InputError(
                f"{exam.layouts_path}: lacks the layout of {page.source}. Restore the file from your backup."
            )
        by_paper[page.paper, page.copy].append((page, readings))
    if strays := len(scans.strays()):
        context.note(f"Scanned pages that count for nobody yet: {strays}. Place them with `bellmark review`.")
    mock = bool(scans.mock)
    return [r for pages in by_paper.values() for r in _responses(scans, pages, layouts, context, mock=mock)]


def _responses(
    scans: Scans, pages: _Scanned, layouts: Layouts, context: Context, *, mock: bool
) -> Iterator[Response]:
    first = pages[0][0]
    issued_as = context.issued.lock.papers[first.paper]
    label = f"{issued_as.recipient} copy {first.copy}" if first.copy else issued_as.recipient
    layout, is_nameless = layouts[first.paper, first.layout], issued_as.kind != "student"
    paper = ScannedPaper(scans, layout, label, is_nameless, {page.page: page for page, _ in pages})
    printed_on = _printed_on(layout)
    missing = _waiting_for(paper, printed_on)
    readings: dict[_PartKey, dict[int, Reading]] = defaultdict(dict)
    for page, on_page in pages:
        # A person may have joined pages of two printings, so each page names its own variants.
        variants = layouts[page.paper, page.layout].variants
        for reading in on_page:
            key = reading.question, variants[reading.question], reading.part
            readings[key][reading.cell] = reading
            printed_on[key][reading.cell] = page.page
    who = Respondent(() if is_nameless else (label,))
    for key, numbers in printed_on.items():
        question, code, part = key
        place = f"{scans.folder}, paper {label}, page {min(numbers.values())}"
        scan = ScannedPart(paper, readings[key], numbers, tuple(missing[key]))
        yield Response(who, place, question, part, code, mock=mock, scan=scan)


def _printed_on(layout: Layout) -> dict[_PartKey, dict[int, int]]:
    pages: dict[_PartKey, dict[int, int]] = defaultdict(dict)
    for number, fields in enumerate(layout.pages, 1):
        for field in fields:
            pages[field.question, layout.variants[field.question], field.part][field.cell] = number
    return pages


def _waiting_for(
    paper: ScannedPaper, printed_on: dict[_PartKey, dict[int, int]]
) -> dict[_PartKey, list[int]]:
    """Return the missing pages of each part. A page without boxes may hold work for the next part."""
    waiting: dict[_PartKey, list[int]] = defaultdict(list)
    for number in range(1, len(paper.layout.pages) + 1):
        if number not in paper.pages:
            on_it = [key for key, pages in printed_on.items() if number in pages.values()]
            later = [key for key, pages in printed_on.items() if max(pages.values()) > number]
            for key in on_it or later[:1] or list(printed_on)[-1:]:
                waiting[key].append(number)
    return waiting
