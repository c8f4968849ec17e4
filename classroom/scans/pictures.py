"""Grey pictures of pages, at the one resolution at which they are kept and read."""

import io
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

DPI = 200
POINT = DPI / 72
"""Pixels in a point."""
MM = DPI / 25.4
"""Pixels in a millimetre."""

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]
T = TypeVar("T", np.uint8, np.bool_)

_PAPER_LEVEL = 0.93  # What is at least this bright, compared with the paper around it, becomes white.
_WHITEN = [min(255, round(level / _PAPER_LEVEL)) for level in range(256)]


def to_jpeg(picture: Image.Image, quality: int) -> bytes:
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=quality)
    return data.getvalue()


def from_jpeg(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=["JPEG"]).convert("L")


def whitened(picture: Image.Image) -> Image.Image:
    """Make the paper white, whatever its tint or the shadows on it. A white page also compresses well."""
    small = picture.reduce(max(1, min(picture.size) // 100))
    # Taking the brightest neighbour removes the ink. Taking the darkest then puts a shadow's edge back.
    paper = ~grown(~grown(grown(np.asarray(small, np.uint8))))
    darkest, brightest = np.quantile(paper, [0.01, 0.99])
    if brightest - darkest < 8:  # a copier lights the page evenly
        return picture.point([_WHITEN[min(255, int(level * 255 / max(darkest, 64)))] for level in range(256)])
    light = np.maximum(np.asarray(Image.fromarray(paper).resize(picture.size, Image.Resampling.BILINEAR)), 40)
    levels = np.asarray(picture) * np.float32(255 / _PAPER_LEVEL) / light
    return Image.fromarray(np.minimum(levels, 255).astype(np.uint8))


def darkness(picture: Image.Image) -> Grey:
    return 255 - np.asarray(picture, np.uint8)


def grown(pixels: NDArray[T]) -> NDArray[T]:
    """Give each pixel the highest value among itself and its eight neighbours."""
    padded = np.pad(pixels, 1, "edge")
    rows = np.maximum(np.maximum(padded[:-2], padded[1:-1]), padded[2:])
    return np.maximum(np.maximum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
