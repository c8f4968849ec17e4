"""`sheet`: the workbooks into which TAs type the answers on a paper exam."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...generator.exam.papers import Item
from ...generator.exam.print_groups import check_split, group_names
from ...generator.exam_file import load_exam
from ...generator.files.replacing import replace_file
from ...generator.files.run_lock import sole_use_of
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.lock import IssuedPaper
from ...templates.framework.errors import InputError, unknown
from ...templates.framework.natural_order import natural_key
from ...templates.framework.parts import labels_of
from ..grading.results import points_text
from ..responses.columns.headers import ENTRY_SHEET_HEADER
from ..tables.rows import tidy

_HELP = (
    "Type each box as it is written: - if it is blank, ? if it is illegible. Empty means not yet entered.",
    "Correct the paper code if the paper has another. For a spare, type the student's id.",
    "For circles and squares, type the name of each filled one, as in B or A, C. "
    "For an arrow, type up, down, left or right.",
    "Type None of these if that square is filled, and - if nothing is. Leave out what is crossed out.",
)
_GREY_HELP = (
    "A grey box is not on that row's paper, and Tab skips it. To type there or to sort, unprotect the sheet "
    "(no password)."
)
# Protection is only there to make Tab skip the grey cells, so it forbids as little as it can.
_ALLOWED = dict.fromkeys(
    (
        *("format_cells", "format_columns", "format_rows", "insert_columns", "insert_rows"),
        *("delete_columns", "delete_rows", "sort", "autofilter", "objects"),
    ),
    True,
)
_LEADING_WIDTHS = {ENTRY_SHEET_HEADER: 8, "Student ID": 13, "Name": 24, "Paper code": 12, "Order": 18}
_BOX = {"num_format": "@", "border": 1, "border_color": "#C8C8C8"}
_STYLES = {
    "title": {"bold": True},
    "text": {"num_format": "@"},
    "header": {**_BOX, "bold": True, "text_wrap": True, "valign": "top", "bg_color": "#DDDDDD"},
    "odd": {**_BOX, "bg_color": "#EAF1FA"},
    "even": _BOX,
    "not on paper": {**_BOX, "bg_color": "#A6A6A6", "locked": True},
}

_Headers = Mapping[str, Sequence[str]]
"""A variant's code → the headers of its boxes, in printed order."""


@dataclass(frozen=True)
class EntrySheets:
    written: Sequence[Path]
    kept: Sequence[Path]
    """The workbooks that existed already, and were left alone."""


def sheet(exam: str | Path, *, out: str | Path | None = None, sitting: str = "") -> EntrySheets:
    """Write a workbook for each value of `split_by`, beside the exam file unless `out` names a folder."""
    settings = load_exam(exam)
    sitting = sitting.strip().casefold()
    with sole_use_of(settings.path):
        issued = IssuedExam.load(settings)
        groups = _print_groups(issued, sitting)
        folder = Path(out) if out else settings.path.parent
        labels = {
            "-".join(filter(None, ["entry", sitting, group])): papers for group, papers in groups.items()
        }
        paths = {label: folder / f"{settings.path.stem}.{label}.xlsx" for label in labels}
        kept = [path for path in paths.values() if path.exists()]
        if len(kept) == len(paths):
            raise InputError(
                f"{kept[0]}: exists, and an entry sheet is never overwritten; move it, or use --out. "
                "A late student can be typed into a new row."
            )
        papers = [paper for papers in groups.values() for paper in papers]
        papers += [p for p in issued.lock.current_papers(sitting).values() if p.kind == "version"]
        codes = dict.fromkeys(code for paper in papers for code in issued.printed_codes(paper).values())
        headers = {code: list(_headers(issued.item(code))) for code in codes}
        fresh = {label: path for label, path in paths.items() if path not in kept}
        folder.mkdir(parents=True, exist_ok=True)
        for label, path in fresh.items():
            replace_file(path, _workbook(issued, label, labels[label], headers))
    return EntrySheets(list(fresh.values()), kept)


def _print_groups(issued: IssuedExam, sitting: str) -> dict[str, list[IssuedPaper]]:
    """Return the papers in print order, by the value of `split_by`. Nameless versions get no rows."""
    lock = issued.lock
    current = lock.current_papers(sitting)
    if not current:
        raise unknown("--sitting", sitting, {paper.sitting for paper in lock.papers.values()} - {""})
    students = [s for s in lock.students.values() if ("student", s.id) in current and s.status != "dropped"]
    check_split(issued.exam, students)
    papers = [current["student", student.id] for student in students]
    papers += [paper for paper in current.values() if paper.kind == "spare"]
    names = group_names(
        issued.exam.split_by if students else None,
        [
            (paper.kind, lock.students[paper.recipient] if paper.kind == "student" else None)
            for paper in papers
        ],
    )
    groups: dict[str, list[IssuedPaper]] = defaultdict(list)
    for name, paper in zip(names, papers, strict=True):
        groups[name].append(paper)
    return groups or {"": []}


def _headers(item: Item) -> Iterator[str]:
    question, variant = item.question, item.variant
    for name, letter in labels_of(variant.parts.values()).items():
        part, start = variant.parts[name], f"{question.id} {letter}".strip()
        if part.by_hand:
            yield f"{start} score (of {points_text(question.points * variant.shares[name])})"
        elif len(part.labels) == 1:
            yield start
        elif len(set(map(tidy, part.labels)) - {""}) == len(part.labels):
            yield from (f"{start} [{label}]" for label in part.labels)
        else:  # The paper tells these boxes apart only by their order.
            yield from (f"{start} [box {number}]" for number in range(1, len(part.labels) + 1))


def _in_one_order(orders: Iterable[Sequence[str]]) -> list[str]:
    """Return each header once, in an order that agrees with every paper's, if there is such an order."""
    earlier: dict[str, set[str]] = {}
    for order in dict.fromkeys(map(tuple, orders)):
        for at, header in enumerate(order):
            earlier.setdefault(header, set()).update(order[:at])
    merged: list[str] = []
    while earlier:
        first = min(earlier, key=lambda header: (len(earlier[header]), natural_key(header)))
        merged.append(first)
        del earlier[first]
        for headers in earlier.values():
            headers.discard(first)
    return merged


def _workbook(issued: IssuedExam, title: str, papers: Sequence[IssuedPaper], headers: _Headers) -> bytes:
    from xlsxwriter import Workbook  # pyright: ignore[reportMissingTypeStubs]

    leading = dict(_LEADING_WIDTHS)
    if not (issued.exam.shuffle or issued.exam.pick):
        del leading["Order"]
    variants = issued.lock.variants
    bands = {
        header: "even" if number % 2 else "odd"
        for number, name in enumerate(issued.questions)
        for header in _in_one_order(own for code, own in headers.items() if variants[code].question == name)
    }
    widths = {**leading, **{header: min(max(len(header) + 2, 11), 24) for header in bands}, "Notes": 30}
    rows = [{h for code in issued.printed_codes(paper).values() for h in headers[code]} for paper in papers]
    has_grey = any(len(row) < len(bands) for row in rows)
    notes = [*_HELP, _GREY_HELP] if has_grey else _HELP
    top = len(notes) + 1
    data = io.BytesIO()
    book: Any = Workbook(data, {"in_memory": True})  # XlsxWriter has no type annotations.
    with book:
        styles = {name: book.add_format({"locked": False, **style}) for name, style in _STYLES.items()}
        page = book.add_worksheet("Answers")
        page.write_string(0, 0, f"{issued.exam.title} ({title})", styles["title"])
        page.write_column(1, 0, notes)
        for column, (header, width) in enumerate(widths.items()):
            page.set_column(column, column, width, styles["text"])
            page.write_string(top, column, header, styles["header"])
        page.set_row(top, 32)
        for number, (paper, on_paper) in enumerate(zip(papers, rows, strict=True), 1):
            row = top + number
            for column, cell in enumerate(_leading_cells(issued, number, paper)[: len(leading)]):
                page.write_string(row, column, cell, styles["even"])
            for column, (header, band) in enumerate(bands.items(), len(leading)):
                page.write_blank(row, column, None, styles[band if header in on_paper else "not on paper"])
        if has_grey:
            page.protect("", _ALLOWED)
        page.freeze_panes(top + 1, len(leading))
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return data.getvalue()


def _leading_cells(issued: IssuedExam, number: int, paper: IssuedPaper) -> list[str]:
    student = issued.lock.students[paper.recipient] if paper.kind == "student" else None
    who = [str(number), student.id, student.name] if student else [paper.recipient, "", ""]
    return [*who, paper.code, " ".join(issued.printed_codes(paper))]
