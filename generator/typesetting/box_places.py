"""Where Typst put a paper's boxes: its layout, the corner codes that name the layout, and boxes.csv."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec
import zxingcpp

from ...templates.framework.parts import Part
from ..exam.layouts import CORNERS, CornerCode, Field, Holds, Layout, code_square
from ..exam.papers import Paper

_HEADER = ("student", "page", "question", "part", "cell", "x", "y", "width", "height")


@dataclass
class _Places:
    """What `field-places` in paper.typ reports."""

    pages: int
    width: float
    height: float
    marks: list[tuple[int, float, float, list[int | str]]]
    """Each mark's page, x, y and value: a question and part, a cell and option, or none at a far corner."""


def layout_of(exam_id: str, paper: Paper, places_json: str) -> Layout:
    places = msgspec.json.decode(places_json, type=_Places)
    parts = {item.question.id: item.variant.parts for item in paper.items}
    pages: list[list[Field]] = [[] for _ in range(places.pages)]
    marks, question, name = iter(places.marks), "", ""
    for page, x, y, value in marks:
        match value:
            case [str(question), str(name)]:
                pass
            case [int(cell), str(option)]:
                _, right, bottom, _ = next(marks)
                lengths = (round(length, 1) for length in (x, y, right - x, bottom - y))
                pages[page - 1].append(
                    Field(question, name, cell, _holds(parts[question][name]), option, *lengths)
                )
            case _:
                raise AssertionError(f"a mark is out of order: {value}")
    variants = {item.question.id: item.code for item in paper.items}
    size = round(places.width, 1), round(places.height, 1)
    return Layout.measured(exam_id, paper.code, variants, size, tuple(map(tuple, pages)))


def _holds(part: Part) -> Holds:
    match part.holds:
        case "action" | "ticks":
            return "square" if part.holds == "ticks" and not part.single else "circle"
        case "nothing":
            return "prose"
        case "number" | "expression":
            return part.holds


def corner_codes(layout: Layout) -> Iterator[list[tuple[str, float, float, float]]]:
    """Yield each page's QR codes, as SVG pictures with their left, top and side."""
    for page in range(1, len(layout.pages) + 1):
        yield [
            (
                _svg(CornerCode(layout.paper, layout.id, page, corner)),
                *code_square(corner, layout.width, layout.height),
            )
            for corner in CORNERS
        ]


def _svg(code: CornerCode) -> str:
    kind = zxingcpp.BarcodeFormat.QRCode
    symbol = zxingcpp.create_barcode(code.text, kind, ec_level="Q")  # pyright: ignore[reportUnknownMemberType]
    return zxingcpp.write_barcode_to_svg(symbol, add_quiet_zones=False)


def box_rows(papers: Iterable[Paper], layouts: Iterable[Layout]) -> Iterator[tuple[str, ...]]:
    yield _HEADER
    for paper, layout in zip(papers, layouts, strict=True):
        for page, fields in enumerate(layout.pages, 1):
            for f in fields:
                if f.is_written_in:
                    row = (paper.recipient, page, f.question, f.part, f.cell + 1, f.x, f.y, f.width, f.height)
                    yield tuple(map(str, row))
