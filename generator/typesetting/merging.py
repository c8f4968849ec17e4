"""Joining many papers into one PDF for the printer."""

from hashlib import sha256
from io import BytesIO
from pathlib import Path

from pikepdf import Array, Dictionary, Object, Pdf, Stream


class MergedPdf:
    """pikepdf is given open files, because it refuses a path that the locale cannot spell."""

    def __init__(self) -> None:
        self._merged = Pdf.new()
        self._stored: dict[bytes, Object] = {}

    def add(self, file: Path) -> None:
        """Add a paper, with a blank page after an odd one so that it can be printed double-sided."""
        merged = self._merged
        with Pdf.open(BytesIO(file.read_bytes())) as paper:
            resources = [_moved(page.obj.Resources, merged, self._stored) for page in paper.pages]
            for page in paper.pages:
                del page.obj["/Resources"]
            merged.pages.extend(paper.pages)
            for page, own in zip(merged.pages[-len(resources) :], resources, strict=True):
                page.obj["/Resources"] = own
            if len(paper.pages) % 2:
                _, _, width, height = map(float, paper.pages[-1].mediabox.as_list())
                merged.add_blank_page(page_size=(width, height))

    def save(self, target: Path) -> None:
        with self._merged as merged, target.open("wb") as output:
            merged.save(output, min_version="1.7", deterministic_id=True)


def _moved(resources: Object, merged: Pdf, stored: dict[bytes, Object]) -> Dictionary:
    """Return a page's pictures, fonts and colour spaces as objects of `merged`, reusing those in `stored`.

    pikepdf holds the merged file in memory, where a copy of a picture for every student would not fit.
    """

    def shared(resource: Object) -> Object:
        if (digest := _digest(resource)) not in stored:
            stored[digest] = merged.copy_foreign(resource)
        return stored[digest]

    groups = {kind: group for kind, group in resources.items() if isinstance(group, Dictionary)}
    return Dictionary({kind: {name: shared(item) for name, item in groups[kind].items()} for kind in groups})


def _digest(item: object) -> bytes:
    """Return a digest of a PDF object and of every object that it refers to."""
    if isinstance(item, Stream):
        content = _digest(item.stream_dict) + item.read_raw_bytes()
    elif isinstance(item, Dictionary):
        content = b"".join(key.encode() + _digest(value) for key, value in item.items())
    elif isinstance(item, Array) and b" R " in item.unparse(resolved=True):
        content = b"".join(map(_digest, item.as_list()))
    else:
        content = item.unparse(resolved=True) if isinstance(item, Object) else repr(item).encode()
    return sha256(content).digest()
