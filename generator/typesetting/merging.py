"""Many of our own papers as one PDF for the printer.

PDF libraries hold the whole result in memory, which is a gigabyte for 3,000 papers. Here each object is
written as soon as it is read, and one that is already there, such as a font or a picture, is not repeated.
"""

import re
from collections.abc import Iterable
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import pikepdf

_REFERENCE = re.compile(rb"(?<= )(\d+) 0 R\b")
_PAGE_TREE = 1
_KEPT_OF_A_PAGE = ("/MediaBox", "/Resources", "/Contents", "/Group")
"""The rest points into the paper's own page tree and tags, which are not carried over."""


def merge(files: Iterable[Path], target: Path) -> None:
    """Each file starts on a fresh sheet when printed double-sided."""
    with target.open("wb") as output:
        merged = _MergedPdf(output)
        for file in files:
            # Not by path: pikepdf takes none that the locale cannot spell.
            with pikepdf.open(BytesIO(file.read_bytes())) as paper:
                merged.add(paper)
        merged.finish()


class _MergedPdf:
    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._offsets: dict[int, int] = {_PAGE_TREE: 0}
        self._numbers: dict[bytes, int] = {}
        self._pages: list[int] = []
        output.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def add(self, paper: pikepdf.Pdf) -> None:
        copied: dict[bytes, int] = {}
        for page in paper.pages:
            entries = [
                key.encode() + b" " + page.obj[key].unparse() for key in _KEPT_OF_A_PAGE if key in page.obj
            ]
            self._add_page(self._renumbered(b" ".join(entries), paper, copied))
        if len(paper.pages) % 2:
            size = self._renumbered(paper.pages[-1].mediabox.unparse(resolved=True), paper, copied)
            self._add_page(b"/Resources << >> /MediaBox " + size)

    def _renumbered(self, source: bytes, paper: pikepdf.Pdf, copied: dict[bytes, int]) -> bytes:
        """With each object that it refers to copied from `paper`, unless `copied` has its new number."""
        for number in _REFERENCE.findall(source):
            if number not in copied:
                item = paper.get_object(int(number), 0)
                if isinstance(item, pikepdf.Stream):
                    head = self._renumbered(item.stream_dict.unparse(), paper, copied)
                    body = b"%s\nstream\n%s\nendstream" % (head, item.read_raw_bytes())
                else:
                    body = self._renumbered(item.unparse(resolved=True), paper, copied)
                copied[number] = self._shared(body)
        return _REFERENCE.sub(lambda reference: b"%d 0 R" % copied[reference[1]], source)

    def finish(self) -> None:
        kids = b" ".join(b"%d 0 R" % page for page in self._pages)
        self._write(b"<< /Type /Pages /Count %d /Kids [ %s ] >>" % (len(self._pages), kids), _PAGE_TREE)
        catalog = self._write(b"<< /Type /Catalog /Pages %d 0 R >>" % _PAGE_TREE)
        start, size = self._output.tell(), len(self._offsets) + 1
        self._output.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._output.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets.values())
        self._output.write(
            b"trailer\n<< /Size %d /Root %d 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, catalog, start)
        )

    def _add_page(self, entries: bytes) -> None:
        self._pages.append(self._write(b"<< /Type /Page /Parent %d 0 R %s >>" % (_PAGE_TREE, entries)))

    def _shared(self, body: bytes) -> int:
        digest = sha256(body).digest()
        if digest not in self._numbers:
            self._numbers[digest] = self._write(body)
        return self._numbers[digest]

    def _write(self, body: bytes, number: int | None = None) -> int:
        number = number or len(self._offsets) + 1
        self._offsets[number] = self._output.tell()
        self._output.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
        return number
