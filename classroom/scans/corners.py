"""Reading a page's corner codes, and working out from them how the page lies in its picture."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ...generator.exam.layouts import CornerCode, Layout, code_square

MOCK = "MOCK"
"""Every code on a mock page starts with this, so that the page cannot be identified without being known as
mock."""

Matrix = NDArray[np.float64]
"""A perspective map from a page's points to a picture's pixels."""

_LEAST_CONTRAST = 30  # A fainter code shows through from the other side of the sheet.
_MOST_ERROR = 8  # points
_UNSEEN = 3  # Perspective that moves nothing by this many pixels does not matter to the eye.


class Corner(NamedTuple):
    code: CornerCode
    mock: bool
    outline: tuple[tuple[int, int], ...]
    """The code's own corners in the picture, clockwise from its top left."""

    @property
    def page(self) -> tuple[str, str, int]:
        return self.code.paper, self.code.layout, self.code.page


def corners_in(picture: Image.Image) -> list[Corner]:
    found: dict[CornerCode, Corner] = {}
    for attempt, scale in _attempts(picture):
        for symbol in zxingcpp.read_barcodes(
            attempt,
            zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode),
            try_invert=False,
            try_downscale=False,
        ):
            at = symbol.position
            points = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            outline = tuple((round(point.x / scale), round(point.y / scale)) for point in points)
            code = CornerCode.read(symbol.text[-16:]) if symbol.text[:-16] in ("", MOCK) else None
            if code and _contrast(picture, outline) >= _LEAST_CONTRAST:
                found.setdefault(code, Corner(code, len(symbol.text) > 16, outline))
        if len(found) >= 3:
            break
    return list(found.values())


def _attempts(picture: Image.Image) -> Iterator[tuple[Image.Image, float]]:
    yield picture, 1
    if min(picture.size) > 16:
        yield picture.filter(ImageFilter.BoxBlur(1)), 1  # for a grainy or dithered scan
    if max(picture.size) < 2600:  # for a coarse or blurred one
        larger = picture.resize((picture.width * 3 // 2, picture.height * 3 // 2), Image.Resampling.BICUBIC)
        yield larger.filter(ImageFilter.UnsharpMask(3, 150, 0)), 1.5


def _contrast(picture: Image.Image, outline: Sequence[tuple[int, int]]) -> float:
    xs, ys = zip(*outline, strict=True)
    return float(np.asarray(picture.crop((min(xs), min(ys), max(xs) + 1, max(ys) + 1))).std() * 2)


def placement(corners: Sequence[Corner], layout: Layout) -> Matrix | None:
    """Return where the page lies, or None if no flat page seen from its front has its codes there."""
    printed: list[tuple[float, float]] = []
    for corner in corners:
        left, top, side = code_square(corner.code.corner, layout.width, layout.height)
        printed += [(left, top), (left + side, top), (left + side, top + side), (left, top + side)]
    page = np.array(printed)
    seen = np.array([point for corner in corners for point in corner.outline], np.float64)
    matrix = perspective(page, seen) if len(corners) > 2 else _turn_and_scale(page, seen)
    area = float(np.linalg.det(matrix[:2, :2]))
    mapped = np.column_stack([page, np.ones(len(page))]) @ matrix.T
    error = float(np.abs(mapped[:, :2] / mapped[:, 2:] - seen).max())
    return matrix if area > 0 and error < _MOST_ERROR * area**0.5 else None


def perspective(page: Matrix, seen: Matrix) -> Matrix:
    """Fit the map that takes the points `page` to the points `seen`, by least squares."""
    rows: list[list[float]] = []
    for (x, y), (u, v) in zip(page.tolist(), seen.tolist(), strict=True):
        rows.append([x, y, 1, 0, 0, 0, -u * x, -u * y])
        rows.append([0, 0, 0, x, y, 1, -v * x, -v * y])
    return np.append(np.linalg.lstsq(np.array(rows), seen.ravel(), rcond=None)[0], 1).reshape(3, 3)


def _turn_and_scale(page: Matrix, seen: Matrix) -> Matrix:
    """Fit a map without perspective, which one or two codes are too few to show."""
    rows = [row for x, y in page.tolist() for row in ([x, -y, 1, 0], [y, x, 0, 1])]
    cosine, sine, left, top = np.linalg.lstsq(np.array(rows), seen.ravel(), rcond=None)[0]
    return np.array([[cosine, -sine, left], [sine, cosine, top], [0, 0, 1]])


def view(
    picture: Image.Image,
    matrix: Matrix,
    corner: tuple[float, float],
    size: tuple[int, int],
    scale: float,
    resample: Image.Resampling = Image.Resampling.BILINEAR,
) -> Image.Image:
    """Return `size` pixels of the straightened page, from the point `corner`, at `scale` pixels a point."""
    whole = matrix @ np.array([[1 / scale, 0, corner[0]], [0, 1 / scale, corner[1]], [0, 0, 1]])
    numbers: list[float] = (whole / whole[2, 2]).ravel()[:8].tolist()
    if resample == Image.Resampling.NEAREST and max(map(abs, numbers[6:])) * max(size) ** 2 < _UNSEEN:
        return picture.transform(size, Image.Transform.AFFINE, numbers[:6], fillcolor=255)  # much quicker
    return picture.transform(size, Image.Transform.PERSPECTIVE, numbers, resample, fillcolor=255)
