"""Many papers as one PDF for the printer."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pikepdf

_OPEN_AT_ONCE = 50


def merge(files: Sequence[Path], target: Path) -> None:
    """Each file starts on a fresh sheet when printed double-sided."""
    if len(files) <= _OPEN_AT_ONCE:
        _join(files, target)
        return
    # In rounds, which bounds both memory and the number of open files.
    with TemporaryDirectory(dir=target.parent) as scratch:
        starts = range(0, len(files), _OPEN_AT_ONCE)
        batches = [Path(scratch, f"{start}.pdf") for start in starts]
        for start, batch in zip(starts, batches, strict=True):
            _join(files[start : start + _OPEN_AT_ONCE], batch)
        merge(batches, target)


def _join(files: Sequence[Path], target: Path) -> None:
    with ExitStack() as opened, pikepdf.new() as merged:
        fonts: dict[tuple[bytes, ...], pikepdf.Object] = {}
        for file in files:
            pages = list(opened.enter_context(pikepdf.open(file)).pages)
            for page in pages:
                # It points into the file's own tags, which are not carried over.
                if "/StructParents" in page.obj:
                    del page.obj["/StructParents"]
                merged.pages.append(page)
                _share_fonts(merged.pages[-1], fonts)
            if len(pages) % 2:
                _, _, width, height = (float(edge) for edge in pages[-1].mediabox)
                merged.add_blank_page(page_size=(width, height))
        merged.save(target, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)


def _share_fonts(page: pikepdf.Page, seen: dict[tuple[bytes, ...], pikepdf.Object]) -> None:
    """Point the page at the first copy of each font. Copies that nothing uses are not saved."""
    fonts = page.obj.get("/Resources", pikepdf.Dictionary()).get("/Font", pikepdf.Dictionary())
    for name, font in fonts.items():
        if "/DescendantFonts" in font and "/ToUnicode" in font:
            descriptor = font.DescendantFonts[0].FontDescriptor
            glyphs = descriptor.FontFile3 if "/FontFile3" in descriptor else descriptor.FontFile2
            fonts[name] = seen.setdefault((glyphs.read_raw_bytes(), font.ToUnicode.read_raw_bytes()), font)
