"""From one picture to what the store keeps: which page it shows, the page straightened, and its readings."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...generator.exam.layouts import Field, Layout
from ...generator.issuing.layout_file import Layouts
from .blots import blots
from .boxes import read_box
from .circles import read_circles
from .corners import Corner, Matrix, corners_in, placement, view
from .fitting import best_placement
from .frames import MARGIN
from .pictures import MM, POINT, darkness, from_jpeg, to_jpeg, whitened
from .recognizer import Recognizer
from .records import Doubt, Page, Reading, ReadPage, Stray

_PAGE_QUALITY, _CROP_QUALITY = 55, 85
_STRAY_SIDE = 2400
_ROOM_FOR_NAMES = round(6.5 * MM)  # The crop of a group of circles shows the names above or beside them.


class Found(NamedTuple):
    read: ReadPage
    mock: bool | None
    """Whether the page is one of this exam's mock pages, or None if it is not known as this exam's."""


@dataclass(frozen=True)
class PageReader:
    layouts: Layouts
    versions: Container[str]
    """The codes of the papers that several students may share."""
    recognizer: Recognizer | None

    def read(self, picture: Image.Image, scan: Page) -> Found:
        """Identify and read a grey picture. `scan` says where it came from."""
        corners = corners_in(picture)
        if not corners:
            if _is_blank(picture):
                return Found(ReadPage(replace(scan, stray="blank")), None)
            return _stray(picture, scan, "unreadable", "it has no corner code that can be read")
        (shown, count), *others = Counter(corner.page for corner in corners).most_common()
        # A folded corner can show one code of the sheet beneath.
        if others and (count < 3 or others[0][1] > 1):
            return _stray(picture, scan, "unreadable", "it shows the codes of more than one page")
        corners = [corner for corner in corners if corner.page == shown]
        scan = replace(scan, paper=shown[0], layout=shown[1], page=shown[2])
        layout = self.layouts.get(shown[:2])
        if layout is None or not 1 <= scan.page <= len(layout.pages):
            return _stray(picture, scan, "foreign", self._why_foreign(scan.paper))
        scan, mock = replace(scan, pages=len(layout.pages)), any(corner.mock for corner in corners)
        matrix = placement(corners, layout) if count > 1 else None
        if matrix is None:
            why = "it is bent or mirrored" if count > 1 else "only one of its corner codes can be read"
            return _stray(picture, scan, "unreadable", why)._replace(mock=mock)
        if scan.paper in self.versions:
            scan = replace(
                scan, stray="loose", why="the order of the pages does not show whose copy it is from"
            )
        if count > 2:
            return Found(read_page(picture, matrix, scan, layout, self.recognizer), mock)
        matrix = best_placement(picture, layout, scan.page, matrix)
        return Found(doubted(read_page(picture, matrix, scan, layout, self.recognizer), "out of place"), mock)

    def is_foreign(self, corners: Sequence[Corner]) -> bool:
        return not any(corner.page[:2] in self.layouts for corner in corners)

    def _why_foreign(self, paper: str) -> str:
        if any(code == paper for code, _ in self.layouts):
            return "it belongs to another exam, or to a printing that this exam's .layouts file lacks"
        return "it belongs to another exam"


def read_page(
    picture: Image.Image, matrix: Matrix, page: Page, layout: Layout, recognizer: Recognizer | None
) -> ReadPage:
    # Sampling the picture at less than half of its resolution would skip thin strokes.
    if (step := int(np.sqrt(abs(np.linalg.det(matrix[:2, :2]))) / POINT + 0.3)) > 1:
        picture, matrix = picture.reduce(step), np.diag([1 / step, 1 / step, 1]) @ matrix
    white = whitened(picture)
    cells: dict[tuple[str, str, int], list[Field]] = {}
    for field in layout.pages[page.page - 1]:
        cells.setdefault((field.question, field.part, field.cell), []).append(field)
    read = [
        _read_cell(white, matrix, f"{page.id}-{page.paper}{page.layout}-{page.page}-{at}", fields, recognizer)
        for at, fields in enumerate(cells.values())
    ]
    # Only people look at the whole page, and the nearest pixel is four times as quick as a blend.
    size = round(layout.width * POINT), round(layout.height * POINT)
    whole = to_jpeg(view(white, matrix, (0, 0), size, POINT, Image.Resampling.NEAREST), _PAGE_QUALITY)
    return ReadPage(page, whole, tuple(reading for reading, _ in read), tuple(crop for _, crop in read))


def _read_cell(
    picture: Image.Image, matrix: Matrix, name: str, fields: Sequence[Field], recognizer: Recognizer | None
) -> tuple[Reading, bytes]:
    first, left, top = fields[0], min(f.x for f in fields), min(f.y for f in fields)
    width, height = max(f.x + f.width for f in fields) - left, max(f.y + f.height for f in fields) - top
    area = left, top, round(width, 1), round(height, 1)
    reading = Reading(name, first.question, first.part, first.cell, first.holds, area)
    margin = MARGIN if first.is_written_in else _ROOM_FOR_NAMES
    corner = left - margin / POINT, top - margin / POINT
    size = round(width * POINT) + 2 * margin, round(height * POINT) + 2 * margin
    crop = view(picture, matrix, corner, size, POINT)
    jpeg = to_jpeg(crop, _CROP_QUALITY)
    if first.is_written_in:
        return read_again(reading, jpeg, recognizer), jpeg
    marked, doubt = read_circles(darkness(crop), corner, fields)
    text = ", ".join(option or "none" for option in marked)
    options = tuple(field.option for field in fields)
    return replace(
        reading, text=text, confidence=float(not doubt), doubt=doubt, options=options, marked=tuple(marked)
    ), jpeg


def read_again(reading: Reading, crop: bytes, recognizer: Recognizer | None) -> Reading:
    """Read a box from its kept crop, so that a model reads the same whenever it arrives."""
    text, confidence, doubt = read_box(from_jpeg(crop), reading.holds, recognizer)
    return replace(reading, text=text, confidence=round(confidence, 4), doubt=doubt)


def doubted(read: ReadPage, doubt: Doubt) -> ReadPage:
    """Send all of a page's answers to a person. A doubt that says more is kept."""
    vague = ("", "no model", "out of place")
    return replace(
        read, readings=tuple(replace(r, doubt=doubt) if r.doubt in vague else r for r in read.readings)
    )


def _stray(picture: Image.Image, scan: Page, stray: Stray, why: str) -> Found:
    kept = picture.copy()
    kept.thumbnail((_STRAY_SIDE, _STRAY_SIDE))
    return Found(ReadPage(replace(scan, stray=stray, why=why), to_jpeg(kept, 70)), None)


def _is_blank(picture: Image.Image) -> bool:
    """Whether the picture shows only dust, and the punched holes and shadows at a sheet's edge."""
    ink = darkness(whitened(picture.reduce(max(1, min(picture.size) // 800)))) > 50
    edge = min(ink.shape) // 14
    inner = ink[edge : len(ink) - edge, edge : ink.shape[1] - edge]
    if inner.mean() > 0.01 or edge < 10:
        return False
    return not any(max(blot.mask.shape) > min(ink.shape) / 110 for blot in blots(inner))
