"""Straightening a page whose corner codes cannot be read, by lining up its printed boxes with a layout."""

from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from ...generator.exam.layouts import CORNERS, Layout, code_square
from .corners import Matrix, perspective, view
from .pictures import whitened

_COARSE, _FINE = 0.4, 1.0  # pixels a point


class _Fit(NamedTuple):
    score: float
    matrix: Matrix


def best_placement(picture: Image.Image, layout: Layout, page: int, rough: Matrix | None = None) -> Matrix:
    """Return where a page most likely lies. Without `rough`, start from the edges of the sheet."""
    starts = [rough] if rough is not None else _by_edges(picture, layout)
    white = whitened(picture)
    if not layout.pages[page - 1]:
        return starts[0]
    coarse = _Matcher(white, layout, page, _COARSE)
    tries = product(starts, range(-4, 5), (0.94, 0.97, 1, 1.03))
    best = max((coarse.fit(*how) for how in tries), key=lambda fit: fit.score)
    fine = _Matcher(white, layout, page, _FINE)
    nudges = product((-0.5, -0.25, 0, 0.25, 0.5), (0.99, 1, 1.01))
    return max((fine.fit(best.matrix, *how) for how in nudges), key=lambda fit: fit.score).matrix


def _by_edges(picture: Image.Image, layout: Layout) -> list[Matrix]:
    """Return the two ways in which an upright page can lie on the bright part of the picture."""
    step = max(1, min(picture.size) // 150)
    levels = np.asarray(picture.reduce(step).filter(ImageFilter.MedianFilter(5)))
    rows, columns = np.nonzero(levels >= 0.6 * np.quantile(levels, 0.9))
    ends = [
        (rows + columns).argmin(),
        (columns - rows).argmax(),
        (rows + columns).argmax(),
        (columns - rows).argmin(),
    ]
    sheet = ((np.column_stack([columns[ends], rows[ends]]) + 0.5) * step).astype(np.float64)
    page = np.array([(0, 0), (layout.width, 0), (layout.width, layout.height), (0, layout.height)])
    sideways = int(np.linalg.norm(sheet[1] - sheet[0]) > np.linalg.norm(sheet[2] - sheet[1]))
    return [perspective(page, np.roll(sheet, turns, axis=0)) for turns in (sideways, sideways + 2)]


class _Matcher:
    def __init__(self, picture: Image.Image, layout: Layout, page: int, scale: float) -> None:
        step = max(1, int(max(picture.size) / layout.height / scale))
        self._picture, self._shrink = picture.reduce(step), np.diag([1 / step, 1 / step, 1])
        self._scale, self._size = (
            scale,
            (int(layout.width * scale) // 16 * 16, int(layout.height * scale) // 16 * 16),
        )
        self._middle = layout.width / 2, layout.height / 2
        printed = Image.new("L", self._size)
        pen = ImageDraw.Draw(printed)
        for f in layout.pages[page - 1]:
            outline = pen.ellipse if f.holds == "circle" else pen.rectangle
            outline([scale * at for at in (f.x, f.y, f.x + f.width, f.y + f.height)], outline=255)
        for left, top, side in (code_square(corner, layout.width, layout.height) for corner in CORNERS):
            pen.rectangle([scale * at for at in (left, top, left + side, top + side)], fill=40)
        # Counting the surroundings against a line keeps a block of text from passing for a frame.
        sharp, blurred = (
            np.asarray(printed.filter(ImageFilter.GaussianBlur(r)), np.float64) for r in (0.7, 3)
        )
        self._printed = np.conj(np.fft.rfft2(sharp - blurred))

    def fit(self, start: Matrix, degrees: float, zoom: float) -> _Fit:
        """Turn and zoom the page about its middle, and then find the shift that fits best."""
        cosine, sine = zoom * np.cos(np.radians(degrees)), zoom * np.sin(np.radians(degrees))
        x, y = self._middle
        turned = (
            start
            @ _shift(x, y)
            @ np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
            @ _shift(-x, -y)
        )
        seen = view(self._picture, self._shrink @ turned, (0, 0), self._size, self._scale)
        ink = np.minimum(255 - np.asarray(seen, np.float64), 60)
        reach = round(45 * self._scale)
        scores = np.roll(np.fft.irfft2(np.fft.rfft2(ink) * self._printed), (reach, reach), (0, 1))
        near = scores[: 2 * reach + 1, : 2 * reach + 1]
        down, across = divmod(int(near.argmax()), 2 * reach + 1)
        return _Fit(
            float(near.max()), turned @ _shift((across - reach) / self._scale, (down - reach) / self._scale)
        )


def _shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)
