"""Where a PDF's boxes were printed, and the corner codes by which a scanned page leads back to that."""

import re
from base64 import b32encode
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, NamedTuple, Self

CORNERS = range(4)
"""Top left, top right, bottom left and bottom right."""
_MILLIMETRE = 72 / 25.4
_CODE_SIZE, _CODE_MARGIN = 10 * _MILLIMETRE, 7 * _MILLIMETRE
_CODE_TEXT = re.compile(r"([A-Z0-9]{6})([A-Z2-7]{6})([0-9]{3})([0-3])")


Holds = Literal["number", "expression", "prose", "circle", "square"]
"""What a field is for. A cell's circles allow one choice, and its squares allow several."""


class Field(NamedTuple):
    """A box to write in, or a circle to fill in. Lengths are in points, from the page's top left corner."""

    question: str
    part: str
    cell: int
    """The cell's position in its part, from 0."""
    holds: Holds
    option: str
    """The option or action that a circle or square stands for. It is empty for "None of these"."""
    x: float
    y: float
    width: float
    height: float

    @property
    def is_written_in(self) -> bool:
        return self.holds not in ("circle", "square")


@dataclass(frozen=True)
class Layout:
    """One paper as it was printed. An edit or an upgrade that moves a box makes another layout."""

    id: str
    paper: str
    """The paper's code."""
    variants: Mapping[str, str]
    """Question id → variant code, in printed order."""
    width: float
    height: float
    pages: tuple[tuple[Field, ...], ...]

    @classmethod
    def measured(
        cls,
        exam_id: str,
        paper: str,
        variants: Mapping[str, str],
        size: tuple[float, float],
        pages: tuple[tuple[Field, ...], ...],
    ) -> Self:
        """Return a layout whose id is a hash of all that it holds."""
        digest = sha256(repr((exam_id, paper, dict(variants), size, pages)).encode()).digest()
        return cls(b32encode(digest)[:6].decode(), paper, variants, *size, pages)


class CornerCode(NamedTuple):
    """What one QR code says. Its 16 characters fit the smallest QR code, with a quarter of it damaged."""

    paper: str
    layout: str
    page: int
    """The page's number, from 1."""
    corner: int

    @property
    def text(self) -> str:
        return f"{self.paper}{self.layout}{self.page:03}{self.corner}"

    @classmethod
    def read(cls, text: str) -> Self | None:
        found = _CODE_TEXT.fullmatch(text)
        return cls(found[1], found[2], int(found[3]), int(found[4])) if found else None


def code_square(corner: int, width: float, height: float) -> tuple[float, float, float]:
    """Return the left, top and side of a corner's code on a page, in points. Every code stands upright."""
    far = _CODE_MARGIN + _CODE_SIZE
    left = width - far if corner % 2 else _CODE_MARGIN
    return left, height - far if corner >= 2 else _CODE_MARGIN, _CODE_SIZE
