"""What a response from a scanned paper holds in place of text."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...generator.exam.layouts import Layout
from ..scans.records import Page, Reading
from ..scans.store import Scans


@dataclass(frozen=True, eq=False)
class ScannedPaper:
    """The scanned pages of one student's paper, one spare, or one copy of a version."""

    scans: Scans
    layout: Layout
    label: str
    """The student's id that is printed on it, or a label such as "spare-2" or "V3 copy 2"."""
    is_nameless: bool
    pages: Mapping[int, Page]
    """The pages that were scanned, by their printed number."""

    @property
    def first_page(self) -> Page:
        return self.pages[min(self.pages)]


@dataclass(frozen=True, slots=True)
class ScannedPart:
    paper: ScannedPaper
    readings: Mapping[int, Reading]
    """The boxes that were scanned, by their cell's position in the part."""
    pages: Mapping[int, int]
    """Each cell's position → the number of the page that it is printed on."""
    missing: tuple[int, ...] = ()
    """The numbers of the missing pages that the part waits for."""
