"""Many papers as one PDF for the printer."""

from collections.abc import Sequence
from contextlib import ExitStack
from hashlib import sha256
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
        shared: dict[bytes, pikepdf.Object] = {}
        for file in files:
            pages = list(opened.enter_context(pikepdf.open(file)).pages)
            for page in pages:
                _append(page, merged, shared)
            if len(pages) % 2:
                _, _, width, height = (float(edge) for edge in pages[-1].mediabox)
                merged.add_blank_page(page_size=(width, height))
        merged.save(target, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none)


def _append(page: pikepdf.Page, merged: pikepdf.Pdf, shared: dict[bytes, pikepdf.Object]) -> None:
    """A font or picture that `merged` has already is not copied again."""
    # It points into the file's own tags, which are not carried over.
    if "/StructParents" in page.obj:
        del page.obj["/StructParents"]
    resources = page.obj.get("/Resources", pikepdf.Dictionary())
    found = {
        (kind, name): identity
        for kind in ("/Font", "/XObject")
        for name, resource in resources.get(kind, pikepdf.Dictionary()).items()
        if (identity := _identity(resource))
    }
    withheld = {(kind, name): resources[kind][name] for kind, name in found if found[kind, name] in shared}
    for kind, name in withheld:
        del resources[kind][name]
    merged.pages.append(page)
    for (kind, name), resource in withheld.items():
        resources[kind][name] = resource  # the file's next page may have the same list
    for (kind, name), identity in found.items():
        copies = merged.pages[-1].obj.Resources[kind]
        if identity in shared:
            copies[name] = shared[identity]
        else:
            shared[identity] = copies[name]


def _identity(resource: pikepdf.Object) -> bytes | None:
    if resource.get("/Subtype") == "/Image":
        streams = [resource, *([resource.SMask] if "/SMask" in resource else [])]
        size = f"{resource.Width}x{resource.Height}"
    elif "/DescendantFonts" in resource and "/ToUnicode" in resource:
        descriptor = resource.DescendantFonts[0].FontDescriptor
        streams = [descriptor.FontFile3 if "/FontFile3" in descriptor else descriptor.FontFile2]
        streams, size = [*streams, resource.ToUnicode], ""
    else:
        return None
    return size.encode() + b"".join(sha256(stream.read_raw_bytes()).digest() for stream in streams)
