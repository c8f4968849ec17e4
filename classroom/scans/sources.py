"""The files that a scanner or a phone makes, as grey pictures, a page at a time."""

import hashlib
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pypdfium2  # pyright: ignore[reportMissingTypeStubs]
from PIL import Image, ImageOps

from ...templates.framework.errors import InputError
from ...templates.framework.natural_order import natural_key
from .pictures import POINT
from .store import is_store

MAX_PIXELS = 80_000_000
MAX_PAGES = 20_000
SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff")
_KINDS = "PDF, JPEG, PNG or TIFF"
_LONG_SIDE = 2200  # A picture is halved while it stays this long, which is 200 dpi.
_PAGES_PER_OPENING = 100  # PDFium keeps all that it has read until the file is closed.

_pdfium: Any = pypdfium2
T = TypeVar("T")

# This module has a lower limit than Pillow, and a message of its own.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

Decode = Callable[[], Image.Image]
"""Finishes making a page's picture. Unlike a `Source`, it may be used on any thread."""


def files_in(paths: Iterable[Path], note: Callable[[str], None]) -> Iterator[Path]:
    """Yield the files, with each folder's scans in the order of their names: 2 before 10."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        inside = [
            file
            for file in path.rglob("*")
            if file.is_file()
            and not any(name.startswith(".") for name in file.relative_to(path).parts)
            and not is_store(file.parent)
        ]
        inside.sort(key=lambda file: natural_key(str(file)))
        if others := [file.name for file in inside if file.suffix.lower() not in SUFFIXES]:
            more = f" and {len(others) - 1} more" if others[1:] else ""
            note(f"{path}: left out {others[0]}{more}, as only {_KINDS} files are read")
        elif not inside:
            note(f"{path}: is an empty folder")
        yield from (file for file in inside if file.suffix.lower() in SUFFIXES)


class Source:
    """One file. Whatever is wrong with it, or with one of its pages, raises `InputError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._document: Any = None
        self._image: Image.Image | None = None
        self._uses = 0
        if not path.is_file():
            raise InputError(f"{path}: there is no such file")
        try:
            with path.open("rb") as file:
                self._is_pdf = b"%PDF-" in file.read(1024)
                file.seek(max(0, path.stat().st_size - 4096))
                if self._is_pdf and b"%%EOF" not in file.read():
                    raise InputError(f"{path}: is cut short; copy or scan it again")
                self.pages = len(self._pdf()) if self._is_pdf else self._frames()
                if self.pages > MAX_PAGES:
                    raise InputError(f"{path}: has {self.pages:,} pages, and the limit is {MAX_PAGES:,}")
                file.seek(0)
                self.digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror})") from error
        finally:
            self.close()

    def close(self) -> None:
        for opened in (self._document, self._image):
            if opened is not None:
                opened.close()
        self._document, self._image, self._uses = None, None, 0

    def page(self, number: int) -> Decode:
        place = f"{self.path}, page {number}" if self.pages > 1 else str(self.path)
        return _guarded(place, lambda: (self._pdf_page if self._is_pdf else self._frame)(number - 1, place))

    def _pdf(self) -> Any:
        if self._uses >= _PAGES_PER_OPENING:
            self.close()
        self._uses += 1
        if self._document is None:
            try:
                self._document = _pdfium.PdfDocument(self.path)
            except _pdfium.PdfiumError as error:
                if re.search("password|security", str(error), re.IGNORECASE):
                    raise InputError(
                        f"{self.path}: is encrypted; save a copy without the password"
                    ) from error
                raise InputError(f"{self.path}: is a damaged or empty PDF; copy or scan it again") from error
        return self._document

    def _pdf_page(self, index: int, place: str) -> Decode:
        page = self._pdf()[index]
        try:
            things = list(page.get_objects())
            images = [thing for thing in things if isinstance(thing, _pdfium.PdfImage)]
            for image in images:
                _check_size(place, *image.get_px_size())
            if len(things) == len(images) == 1 and _is_plain_photo(page, images[0]):
                data = bytes(images[0].get_data())
                return partial(_guarded, place, lambda: _grey(_opened(io.BytesIO(data), place)))
            width, height = page.get_size()
            # A photo's page may have any size, so go by the pixels and not by the stated inches.
            pixels = max((max(image.get_px_size()) for image in images), default=0)
            scale = min(max(pixels, 792 * POINT), 1.5 * _LONG_SIDE) / max(width, height)
            picture = page.render(scale=scale, grayscale=True).to_pil().convert("L")
            return lambda: picture
        finally:
            page.close()

    def _frames(self) -> int:
        def count() -> int:
            self._image = _opened(self.path, str(self.path))
            # The further frames of a phone's JPEG are previews and depth maps.
            return getattr(self._image, "n_frames", 1) if self._image.format == "TIFF" else 1

        return _guarded(str(self.path), count)

    def _frame(self, index: int, place: str) -> Decode:
        self._image = self._image or _opened(self.path, place)
        if self._image.format in ("JPEG", "MPO"):
            return partial(_guarded, place, lambda: _photo(self.path, place))
        self._image.seek(index)
        _check_size(place, *self._image.size)
        picture = _grey(self._image)
        return lambda: picture


def _is_plain_photo(page: Any, image: Any) -> bool:
    """Whether a page is just one upright JPEG, which Pillow decodes much faster than PDFium draws it."""
    a, b, c, d, left, bottom = image.get_matrix().get()
    fills = all(
        abs(x - y) < 3 for x, y in zip((left, bottom, left + a, bottom + d), page.get_bbox(), strict=True)
    )
    return (
        fills
        and b == c == page.get_rotation() == _pdfium.raw.FPDFPage_GetAnnotCount(page) == 0
        and image.get_filters() == ["DCTDecode"]
    )


def _photo(path: Path, place: str) -> Image.Image:
    with _opened(path, place) as image:
        return _grey(image)


def _opened(file: Path | io.BytesIO, place: str) -> Image.Image:
    try:
        image = Image.open(file, formats=["JPEG", "PNG", "TIFF"])
    except Image.UnidentifiedImageError as error:
        raise InputError(f"{place}: is not a {_KINDS} file, or is damaged") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _too_large(place) from error
    if image.width * image.height > MAX_PIXELS:
        image.close()
        raise _too_large(place)
    return image


def _check_size(place: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(place)


def _too_large(place: str) -> InputError:
    return InputError(f"{place}: has more than {MAX_PIXELS // 10**6} million pixels; scan at 200 to 600 dpi")


def _grey(image: Image.Image) -> Image.Image:
    step = max(1, max(image.size) // _LONG_SIDE)
    image.draft("L", (max(1, image.width // step), max(1, image.height // step)))
    if image.mode.startswith("I"):  # 16 bits a pixel
        grey = image.convert("I").point(lambda level: level / 257).convert("L")
    elif image.has_transparency_data:
        layers = image.convert("RGBA")
        grey = Image.new("L", image.size, 255)
        grey.paste(layers.convert("L"), mask=layers.getchannel("A"))
    else:
        grey = image.convert("L")
    grey = ImageOps.exif_transpose(grey)
    across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
    if across > 0 and 1.5 < across / max(down, 1) < 2.5:  # a fax's pixels are twice as high as wide
        grey = grey.resize((grey.width, round(grey.height * across / down)))
    return grey.reduce(max(1, max(grey.size) // _LONG_SIDE))


def _guarded(place: str, work: Callable[[], T]) -> T:
    try:
        return work()
    except InputError:
        raise
    except Exception as error:  # a decoder can raise almost anything on a damaged file
        raise InputError(f"{place}: is damaged or cut short ({error})") from error
