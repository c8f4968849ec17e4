"""A PDF that looks like a scanned stack of filled-in papers, and that cannot pass for a real one."""

import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pikepdf
import pypdfium2  # pyright: ignore[reportMissingTypeStubs]
import zxingcpp
from PIL import Image, ImageDraw, ImageFont

from ...generator.exam.layouts import CORNERS, CornerCode, Layout, code_square
from ...templates.framework.rng import Rng
from .corners import MOCK
from .mock_pen import Entry, Pen
from .pictures import MM, POINT, to_jpeg

_PRODUCER = "Bellmark mock stack"
_pdfium: Any = pypdfium2

Written = Mapping[tuple[str, str, int], str | frozenset[str]]
"""Question, part and cell → a box's text, or the chosen options. No options means "None of these"."""


@dataclass(frozen=True)
class MockPaper:
    student: str
    pdf: Path
    layout: Layout
    written: Written
    rng: Rng


def is_mock_stack(path: Path) -> bool:
    try:
        with path.open("rb") as file, pikepdf.open(file) as pdf:
            return str(pdf.docinfo.get("/Producer")) == _PRODUCER
    except (pikepdf.PdfError, pikepdf.PasswordError):
        return False


def mock_stack(papers: Iterable[MockPaper], pen: Pen) -> bytes:
    with pikepdf.new() as pdf:
        pdf.docinfo["/Producer"] = _PRODUCER
        for paper in papers:
            for picture in filled_pages(paper, pen):
                add_scan(pdf, _as_scanned(picture, paper.rng), (paper.layout.width, paper.layout.height))
        data = io.BytesIO()
        pdf.save(data, deterministic_id=True)
    return data.getvalue()


def filled_pages(paper: MockPaper, pen: Pen) -> Iterator[Image.Image]:
    with closing(_pdfium.PdfDocument(paper.pdf)) as document:
        for number, fields in enumerate(paper.layout.pages, 1):
            page: Image.Image = document[number - 1].render(scale=POINT, grayscale=True).to_pil().convert("L")
            _mark_as_mock(page, paper.layout, number)
            for field in fields:
                answer = paper.written.get((field.question, field.part, field.cell), "")
                if isinstance(answer, str):
                    if answer:
                        pen(page, Entry(paper.student, field, answer, paper.rng))
                elif field.option in (answer or {""}):
                    pen(page, Entry(paper.student, field, field.option, paper.rng))
            yield page


def _mark_as_mock(page: Image.Image, layout: Layout, number: int) -> None:
    for corner in CORNERS:
        text = MOCK + CornerCode(layout.paper, layout.id, number, corner).text
        symbol = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")  # pyright: ignore[reportUnknownMemberType]
        modules = np.asarray(zxingcpp.write_barcode_to_image(symbol, add_quiet_zones=False))
        left, top, side = (round(POINT * at) for at in code_square(corner, layout.width, layout.height))
        page.paste(255, (left - 3, top - 3, left + side + 3, top + side + 3))
        page.paste(Image.fromarray(modules).resize((side, side), Image.Resampling.NEAREST), (left, top))
    banner = "MOCK: written by bellmark simulate"
    ImageDraw.Draw(page).text((page.width / 2, 10 * MM), banner, 0, ImageFont.load_default(4 * MM), "mm")


def _as_scanned(page: Image.Image, rng: Rng) -> Image.Image:
    """Return the page a little askew, and now and then upside down."""
    degrees = 3 * rng.uniform() - 1.5 + 180 * (rng.uniform() < 0.05)
    return page.rotate(degrees, Image.Resampling.BILINEAR, fillcolor=255)


def add_scan(pdf: pikepdf.Pdf, picture: Image.Image, size: tuple[float, float], quality: int = 60) -> None:
    """Add a page that is one grey JPEG, as a copier does."""
    name = pikepdf.Name
    image = pdf.make_stream(
        to_jpeg(picture, quality),
        Subtype=name.Image,
        Width=picture.width,
        Height=picture.height,
        ColorSpace=name.DeviceGray,
        BitsPerComponent=8,
        Filter=name.DCTDecode,
    )
    page = pdf.add_blank_page(page_size=size)
    page.obj.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(Scan=image))
    page.obj.Contents = pdf.make_stream(f"{size[0]} 0 0 {size[1]} 0 0 cm /Scan Do".encode())
