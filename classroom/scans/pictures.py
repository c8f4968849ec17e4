"""Grey pictures of pages, at the one resolution at which they are kept and read."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

DPI = 200
POINT = DPI / 72
"""Pixels in a point."""
MM = DPI / 25.4
"""Pixels in a millimetre."""

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_PAPER_LEVEL = 0.9  # What is at least this bright, compared with the paper around it, becomes white.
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
    paper = small.filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.MinFilter(3))
    darkest, brightest = np.quantile(np.asarray(paper), [0.01, 0.99])
    if brightest - darkest < 8:  # a copier lights the page evenly
        return picture.point([_WHITEN[min(255, int(level * 255 / max(darkest, 64)))] for level in range(256)])
    light = np.maximum(np.asarray(paper.resize(picture.size, Image.Resampling.BILINEAR)), 40)
    levels = np.asarray(picture) * np.float32(255 / _PAPER_LEVEL) / light
    return Image.fromarray(np.minimum(levels, 255).astype(np.uint8))


def darkness(picture: Image.Image) -> Grey:
    return 255 - np.asarray(picture, np.uint8)


def grown(mask: Mask) -> Mask:
    """Return the mask with each pixel's eight neighbours added."""
    padded = np.pad(mask, 1)
    rows = padded[:-2] | padded[1:-1] | padded[2:]
    return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
