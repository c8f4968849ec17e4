"""What the store keeps about each scanned page, and about each answer on it."""

from dataclasses import dataclass
from typing import Literal

from ...generator.exam.layouts import Holds

Stray = Literal["", "unreadable", "foreign", "doubled", "loose", "discarded", "blank"]
"""Why a scan is not a page of a paper, or "" if it is one.

unreadable: it has writing but no corner code that can be used, like the back of a sheet.
foreign: its codes belong to another exam.
doubled: an earlier scan already shows this page.
loose: it is a page of a nameless version, and the order of the stack does not tell whose copy it is from.
discarded: a person has put it aside.
blank: it shows nothing, and no picture is kept.
"""

NEEDS_A_PERSON: tuple[Stray, ...] = ("unreadable", "foreign", "doubled", "loose")

Doubt = Literal[
    "",
    "blank",
    "struck out",
    "overwritten",
    "overflowing",
    "unsure",
    "formula",
    "prose",
    "no model",
    "out of place",
    "placed by hand",
    "several",
]
"""Why a person must look at an answer, or "" if the reading is confident.

out of place: the printed frame is not where it should be, as on a curled page, or corners are missing.
several: more than one circle is marked. Squares allow that.
"""


@dataclass(frozen=True, slots=True)
class Page:
    """One side of one sheet, as it was scanned once."""

    id: str
    """Letters, digits and a hyphen, made from the file's content and `number`. Safe in a URL."""
    file: str
    number: int
    """The page's place in `file`, from 1."""
    stray: Stray = ""
    why: str = ""
    """For a stray page, a sentence for the instructor."""
    paper: str = ""
    """The paper's code. This and the next three are also set for a stray page, as far as they are known."""
    layout: str = ""
    page: int = 0
    """The printed page number, from 1."""
    pages: int = 0
    """The number of pages that the paper has."""
    copy: int = 0
    """Which copy of a nameless version this is from, counting from 1. It is 0 for any other paper."""
    by_hand: bool = False
    """Whether a person said which page this is."""

    @property
    def source(self) -> str:
        return f"{self.file}, page {self.number}"


@dataclass(frozen=True, slots=True)
class Reading:
    """How one cell of an answer was read: a written-in box, or a whole group of circles or squares."""

    id: str
    """Names these marks in this cell, and is safe in a URL. Keep a person's confirmation under this id.

    The id stays when a later run reads the box with a model. Another scan of the page has other ids.
    """
    question: str
    part: str
    cell: int
    """The cell's place in the part, from 0."""
    holds: Holds
    area: tuple[float, float, float, float]
    """The x, y, width and height of the box or of all the circles, in points from the page's top left."""
    text: str = ""
    """A number such as -0.25 or 3/4, or the marked options with ", " between them. A guess if in doubt."""
    confidence: float = 0.0
    doubt: Doubt = ""
    options: tuple[str, ...] = ()
    """What each circle stands for, in printed order. "None of these" is the empty string."""
    marked: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Missing:
    """The pages that a paper lacks, when others of its pages were scanned."""

    paper: str
    copy: int
    pages: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class ReadPage:
    """A page with all that the store keeps for it."""

    page: Page
    picture: bytes = b""
    """A grey JPEG, which is straightened if the page was identified."""
    readings: tuple[Reading, ...] = ()
    crops: tuple[bytes, ...] = ()
    """A grey JPEG for each reading."""
