"""What a person decides about a stray page. To discard one, call `Scans.discard`."""

from dataclasses import replace

from ...generator.exam.layouts import Layout
from ...generator.issuing.layout_file import Layouts
from ...templates.framework.errors import InputError
from .corners import corners_in, placement
from .fitting import best_placement
from .pages import doubted, read_page
from .pictures import from_jpeg
from .recognizer import Recognizer
from .records import Page, ReadPage
from .store import Scans


def assign(
    scans: Scans,
    layouts: Layouts,
    page_id: str,
    paper: str,
    page: int,
    *,
    copy: int = 0,
    recognizer: Recognizer | None = None,
) -> Page:
    """Make a scan count as `page` of the paper with the code `paper`. All its answers then go to a person.

    This also picks between doubled scans: the one that counted until now becomes the doubled one.
    For a nameless version, `copy` is that of the student's other pages, or else `scans.next_copy(paper)`.
    """
    scan = scans.page(page_id)
    layout = _layout(scans, layouts, scan, paper, copy)
    if not 1 <= page <= len(layout.pages):
        raise InputError(f"paper {paper} has pages 1 to {len(layout.pages)}, and no page {page}")
    chosen = Page(
        scan.id, scan.file, scan.number, "", "", paper, layout.id, page, len(layout.pages), copy, True
    )
    readings = scans.readings(page_id)
    if readings and (scan.paper, scan.layout, scan.page) == (paper, layout.id, page):
        read = ReadPage(chosen, scans.picture(page_id), readings, tuple(scans.crop(r.id) for r in readings))
    else:
        picture = from_jpeg(scans.picture(page_id, first=True))
        corners = corners_in(picture)
        matrix = placement(corners, layout) if corners else None
        if matrix is None or len(corners) < 3:
            matrix = best_placement(picture, layout, page, matrix if len(corners) == 2 else None)
        read = read_page(picture, matrix, chosen, layout, recognizer)
    scans.place(doubted(replace(read, page=chosen), "placed by hand"))
    return chosen


def _layout(scans: Scans, layouts: Layouts, scan: Page, paper: str, copy: int) -> Layout:
    """Return the printing that the scan names, or that of the paper's other pages, or the latest."""
    others = [page for page in scans.pages() if not page.stray and page.copy == copy]
    for page in (scan, *others):
        if page.paper == paper and (layout := layouts.get((paper, page.layout))):
            return layout
    printed = [layout for layout in layouts.values() if layout.paper == paper]
    if not printed:
        raise InputError(f"no paper with the code {paper} was printed as a PDF")
    return printed[-1]
