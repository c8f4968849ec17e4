"""A draft's PDFs, typeset as a build's are, with DRAFT across every page."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pikepdf import Dictionary, Name, Pdf, PdfError

from ..formats import pdf
from .draft import Draft

_CREATOR = "bellmark preview"
_WATERMARK = b"/Faint gs BT /Bold 150 Tf 0.707 0.707 -0.707 0.707 160 175 Tm (DRAFT) Tj ET"


class Pdfs(NamedTuple):
    paper: bytes
    solutions: bytes


def typeset(draft: Draft) -> Pdfs:
    with TemporaryDirectory() as scratch:  # only its owner can read it
        folder = Path(scratch)
        pdf.write(draft.print_run(), folder)
        [solutions] = (folder / "instructor" / "solutions").iterdir()
        return Pdfs(_marked(folder / "students" / solutions.name), _marked(solutions))


def is_draft(path: Path) -> bool:
    try:
        with path.open("rb") as file, Pdf.open(file) as document:
            return document.docinfo.get("/Creator") == _CREATOR
    except (OSError, PdfError):
        return False


def _marked(path: Path) -> bytes:
    marked = BytesIO()
    with Pdf.open(BytesIO(path.read_bytes())) as document, Pdf.new() as stamps:
        stamp = stamps.add_blank_page()
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name("/Helvetica-Bold"))
        stamp.obj.Resources = Dictionary(Font=Dictionary(Bold=font), ExtGState={"/Faint": {"/ca": 0.08}})
        stamp.obj.Contents = stamps.make_stream(_WATERMARK)
        watermark = document.copy_foreign(stamp.as_form_xobject())
        for page in document.pages:
            page.add_overlay(watermark, None)
        document.docinfo["/Creator"] = _CREATOR
        document.save(marked, deterministic_id=True)
    return marked.getvalue()
