"""Reading a response file, in any recognized layout, into `Response` records."""

from dataclasses import replace
from pathlib import Path

from ...templates.framework.errors import InputError
from ..scans.store import is_store
from ..tables.rows import read_sheets
from . import long_and_wide
from .canvas import reader as canvas
from .cells import SerialDates
from .numbering import Numbering, printed_number
from .records import Context, Response, ResponseReader
from .scanned import read_scans
from .tophat import reader as tophat

READERS: tuple[ResponseReader, ...] = (canvas.read, tophat.read, long_and_wide.read)
"""The readers are tried in order, so the most specific comes first and `long_and_wide` last."""


def read_responses(path: Path, context: Context) -> list[Response]:
    if path.is_dir() and (path.suffix == ".scans" or is_store(path)):
        return read_scans(path, context)
    sheets = read_sheets(path)
    if not any(sheet.rows for sheet in sheets):
        raise InputError(f"{path}: is empty")
    for read in READERS:
        if (responses := read(sheets, context)) is not None:
            responses = list(responses)
            highest = max((printed_number(response.question) or 0 for response in responses), default=0)
            numbering, dates = Numbering(context.issued, highest), SerialDates(context.issued.lock)
            return [
                replace(response, numbering=numbering) if printed_number(response.question) else response
                for response in map(dates.doubted, responses)
            ]
    raise long_and_wide.unrecognized(sheets, context)
