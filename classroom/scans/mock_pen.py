"""The pen with which `simulate` fills in a paper. Its digits are drawn here, and are nobody's handwriting."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from math import cos, radians, sin

from PIL import Image, ImageDraw, ImageFont

from ...generator.exam.layouts import Field
from ...templates.framework.rng import Rng
from .pictures import MM, POINT


@dataclass(frozen=True)
class Entry:
    """One thing that a mock student writes: text in a box, or a mark in a circle or square."""

    student: str
    field: Field
    text: str
    rng: Rng


Pen = Callable[[Image.Image, Entry], None]
"""Writes an entry on a grey page, which has `POINT` pixels to a point."""

_Stroke = list[tuple[float, float]]
_INK, _WIDTH = 50, 3
_SPELLED = {"≤": "<=", "≥": ">=", "∞": "inf", "−": "-", "·": "*", "×": "*", "∪": "U", "∅": "none"}


def _arc(x: float, y: float, across: float, down: float, start: int, end: int) -> _Stroke:
    angles = (radians(start + (end - start) * step / 16) for step in range(17))
    return [(x + across * cos(angle), y + down * sin(angle)) for angle in angles]


# Each character is 1 high, with y downwards.
_STROKES: dict[str, list[_Stroke]] = {
    "0": [_arc(0.28, 0.5, 0.28, 0.5, 0, 360)],
    "1": [[(0, 0.2), (0.22, 0), (0.22, 1)]],
    "2": [[*_arc(0.28, 0.26, 0.26, 0.26, 190, 390), (0, 1), (0.58, 1)]],
    "3": [_arc(0.25, 0.24, 0.26, 0.24, 205, 450) + _arc(0.25, 0.74, 0.3, 0.26, 270, 510)],
    "4": [[(0.45, 1), (0.45, 0), (0, 0.68), (0.62, 0.68)]],
    "5": [[(0.52, 0), (0.1, 0), *_arc(0.25, 0.69, 0.3, 0.31, 230, 510)]],
    "6": [_arc(0.45, 0.68, 0.45, 0.68, 270, 180) + _arc(0.28, 0.71, 0.28, 0.29, 180, 540)],
    "7": [[(0, 0), (0.56, 0), (0.18, 1)]],
    "8": [_arc(0.28, 0.23, 0.23, 0.23, 0, 360), _arc(0.28, 0.73, 0.28, 0.27, 0, 360)],
    "9": [_arc(0.28, 0.29, 0.28, 0.29, 0, 360) + _arc(0.11, 0.32, 0.45, 0.68, 0, 90)],
    "-": [[(0, 0.55), (0.45, 0.55)]],
    ".": [_arc(0.04, 0.96, 0.035, 0.035, 0, 360)],
    "/": [[(0.45, -0.12), (0, 1.12)]],
}


def plain_pen(page: Image.Image, entry: Entry) -> None:
    field, rng, draw = entry.field, entry.rng, ImageDraw.Draw(page)
    x, y, width, height = (POINT * length for length in (field.x, field.y, field.width, field.height))
    if not field.is_written_in:
        draw.ellipse((x + 2, y + 2, x + width - 2, y + height - 2), _INK)
    elif field.holds == "number" and set(entry.text) <= set(_STROKES):
        strokes, length = _set(entry.text, rng)
        size = min((4 + 1.5 * rng.uniform()) * MM, (width - 4 * MM) / length)
        left = x + 2 * MM + rng.uniform() * (width - 4 * MM - size * length)
        top = y + (height - size) * (0.35 + 0.3 * rng.uniform())
        for stroke in strokes:
            draw.line([(left + size * a, top + size * b) for a, b in stroke], _INK, _WIDTH, "curve")
    else:
        text = "".join(map(_in_ascii, entry.text))
        size = min(5 * MM, (width - 4 * MM) / ImageFont.load_default(100).getlength(text) * 100)
        draw.text((x + 2 * MM, y + 3 * MM), text, _INK, ImageFont.load_default(size))


def _set(text: str, rng: Rng) -> tuple[list[_Stroke], float]:
    """Return a number's strokes, with a slant and an uneven line, and its length."""
    strokes: list[_Stroke] = []
    left, slant = 0.0, 0.15 * rng.uniform()
    for character in text:
        drop = 0.08 * rng.uniform()
        strokes += ([(left + x + slant * (1 - y), y + drop) for x, y in s] for s in _STROKES[character])
        left += max(x for stroke in _STROKES[character] for x, _ in stroke) + 0.26 + 0.08 * rng.uniform()
    return strokes, left


def _in_ascii(character: str) -> str:
    """Spell out what Pillow's own font lacks: γ becomes gamma."""
    if character.isascii():
        return character
    return _SPELLED.get(character) or unicodedata.name(character, "?").split()[-1].lower()
