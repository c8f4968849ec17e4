"""exam.layouts, which records where the boxes of every PDF were printed. Layouts are never removed."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...templates.framework.errors import InputError
from ...templates.framework.user_files import read_bytes
from ..exam.layouts import Field, Layout
from ..files.replacing import replace_file
from .lock import MAX_BYTES

FORMAT = 1
Layouts = dict[tuple[str, str], Layout]
"""A paper's code and a layout's id → that layout."""


@dataclass
class _Version:
    format: int


@dataclass
class _File:
    format: int
    pages: list[tuple[Field, ...]]
    """Each different page. Many papers have their boxes in the same places."""
    layouts: list[tuple[str, str, dict[str, str], float, float, list[int]]]
    """The fields of each `Layout`, with a page given by its position in `pages`."""


def read_layouts(path: Path) -> Layouts:
    """Return the layouts in the file, or none if no PDF was built."""
    if not path.exists():
        return {}
    data = read_bytes(path, MAX_BYTES)
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) > FORMAT:
            raise InputError(
                f"{path}: was written by a newer Bellmark (format {version}, not {FORMAT}). Upgrade Bellmark."
            )
        file = msgspec.json.decode(data, type=_File)
        return {
            (paper, id): Layout(id, paper, variants, width, height, tuple(file.pages[at] for at in pages))
            for id, paper, variants, width, height, pages in file.layouts
        }
    except (msgspec.DecodeError, IndexError) as error:
        raise InputError(
            f"{path}: is cut short or damaged. Restore it from your backup: scans of the printed papers need "
            "it. If nothing was printed yet, delete it."
        ) from error


def add_layouts(path: Path, new: Iterable[Layout]) -> None:
    earlier = read_layouts(path)
    layouts = earlier | {(layout.paper, layout.id): layout for layout in new}
    if len(layouts) > len(earlier):
        pages: dict[tuple[Field, ...], int] = {}
        rows = [
            (
                x.id,
                x.paper,
                dict(x.variants),
                x.width,
                x.height,
                [pages.setdefault(p, len(pages)) for p in x.pages],
            )
            for x in layouts.values()
        ]
        replace_file(path, msgspec.json.encode(_File(FORMAT, list(pages), rows)) + b"\n")
