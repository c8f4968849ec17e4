"""Scanned pages that count for nobody: where each may belong, and placing or discarding it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ...generator.issuing.layout_file import read_layouts
from ...generator.issuing.lock import Lock
from ...templates.framework.errors import InputError
from ..scans.extra import require_scan_extra
from ..scans.records import Page, ReadPage
from ..scans.store import Scans
from .live_scores import LiveScores

NEW_COPY = -1
_MOST_PLACES = 8  # With "a new copy", each has a number key.
_KINDS = {
    "unreadable": "A page that could not be identified",
    "foreign": "A page that is not from this exam",
    "doubled": "A page that was scanned twice",
    "loose": "A loose page of a version",
    "discarded": "A discarded page",
}


@dataclass(frozen=True)
class Placing:
    """Where a person puts a scan. Without a paper it is discarded, or with `take_out` made stray again."""

    id: str
    seen: str = ""
    paper: str = ""
    page: int = 0
    copy: int = 0
    """For a version: the copy that has the student's other pages, or -1 for a new copy."""
    take_out: bool = False


def seen_on_page(page: Page) -> str:
    return page.stray or f"{page.paper} {page.copy} {page.page}"


def paper_name(lock: Lock, code: str, copy: int = 0) -> str:
    paper = lock.papers[code]
    student = lock.students.get(paper.recipient) if paper.kind == "student" else None
    words = [paper.recipient, student.name if student else "", f"copy {copy}" if copy > 0 else ""]
    return " ".join(filter(None, [*words, "" if paper.issue == "1" else f"(issue {paper.issue})"]))


def stray_screen(live: LiveScores, scans: Scans, page: Page) -> dict[str, Any]:
    pages = scans.pages()
    return {
        "kind": "stray",
        "title": _KINDS[page.stray],
        "why": f"{page.source}: {page.why}.",
        "tasks": [{"id": page.id, "seen": seen_on_page(page)}],
        "picture": page.id,
        "page": page.page or 1,
        "places": list(_likely_places(live.issued.lock, page, pages)),
    }


def _likely_places(lock: Lock, stray: Page, pages: list[Page]) -> Iterator[dict[str, Any]]:
    """Yield the page that a doubled scan could replace, or else the gaps nearest to it in the stack."""
    position = {page.id: at for at, page in enumerate(pages)}
    papers: dict[tuple[str, int], list[Page]] = {}
    for page in sorted(pages, key=lambda page: abs(position[page.id] - position[stray.id])):
        if not page.stray and page.paper in lock.papers:
            papers.setdefault((page.paper, page.copy), []).append(page)

    def place(words: str, paper: str, copy: int, number: int, beside: Page | None) -> dict[str, Any]:
        label = f"{words} page {number} of {paper_name(lock, paper, copy)}"
        return {"label": label, "paper": paper, "copy": copy, "page": number, "beside": beside and beside.id}

    is_named = stray.paper in lock.papers and stray.page > 0
    if is_named and lock.papers[stray.paper].kind != "version":
        own = papers.get((stray.paper, 0), [])
        counted = next((page for page in own if page.page == stray.page), None)
        yield place("Use it instead as" if counted else "It is", stray.paper, 0, stray.page, counted)
        if counted:
            return
    gaps = [
        place("It is", paper, copy, number, scanned[0])
        for (paper, copy), scanned in papers.items()
        for number in range(1, scanned[0].pages + 1)
        if all(page.page != number for page in scanned)
        if not is_named or (copy and (paper, number) == (stray.paper, stray.page))
    ]
    yield from gaps[:_MOST_PLACES]
    if is_named and lock.papers[stray.paper].kind == "version":
        yield place("It starts a new copy:", stray.paper, NEW_COPY, stray.page, None)


def printed_papers(live: LiveScores) -> list[dict[str, Any]]:
    """Return every paper that a scan can be a page of. A version is listed once for each of its copies."""
    lock, layouts = live.issued.lock, read_layouts(live.issued.exam.layouts_path)
    copies: dict[str, set[int]] = {}
    for page in live.scans.pages() if live.scans else ():
        if not page.stray:
            copies.setdefault(page.paper, set()).add(page.copy)
    return [
        {
            "label": f"{paper_name(lock, code, copy)}{', a new copy' * (copy == NEW_COPY)} · {code}",
            "paper": code,
            "copy": copy,
        }
        for code in dict.fromkeys(code for code, _ in layouts if code in lock.papers)
        for copy in (
            [*sorted(copies.get(code, ())), NEW_COPY] if lock.papers[code].kind == "version" else [0]
        )
    ]


def place(live: LiveScores, scans: Scans, placing: Placing) -> Callable[[], None]:
    """Carry out a placing, and return the call that takes it back."""
    before = scans.page(placing.id)
    if seen_on_page(before) != placing.seen:
        raise InputError(f"someone else has just dealt with {before.source}, so it was left as they put it")
    changed = [before]
    if placing.paper:
        changed += _assign(live, scans, placing)
    elif placing.take_out:
        scans.set_aside(
            before.id, "loose" if before.copy else "unreadable", "a person took it out of a paper"
        )
    else:
        scans.discard(before.id)
    after = [scans.page(page.id) for page in changed]

    def undo() -> None:
        if after != [scans.page(page.id) for page in changed]:
            raise InputError(f"someone else has moved {before.source} since, so it was left as they put it")
        for page in changed:
            if page.stray:
                scans.set_aside(page.id, page.stray, page.why)
            else:
                readings = scans.readings(page.id)
                crops = tuple(scans.crop(reading.id) for reading in readings)
                scans.place(ReadPage(page, scans.picture(page.id), readings, crops))

    return undo


def _assign(live: LiveScores, scans: Scans, placing: Placing) -> list[Page]:
    """Assign the scan, and return the scan that it has replaced, if any."""
    require_scan_extra()
    from ..scans.by_hand import assign

    paper = live.issued.lock.papers.get(placing.paper)
    if paper is None or (paper.kind == "version") != (placing.copy != 0):
        raise InputError("choose one of the papers that are listed")
    copy = scans.next_copy(paper.code) if placing.copy < 0 else placing.copy
    target = paper.code, copy, placing.page
    was_doubled = scans.page(placing.id).stray == "doubled"
    replaced = [p for p in scans.pages() if not p.stray and (p.paper, p.copy, p.page) == target]
    layouts = read_layouts(live.issued.exam.layouts_path)
    assign(scans, layouts, placing.id, paper.code, placing.page, copy=copy)
    # A person who has chosen between two scans need not be asked again. Otherwise they are shown both.
    for page in replaced if was_doubled else ():
        scans.discard(page.id)
    return replaced
