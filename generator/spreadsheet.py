"""Writing CSV in which nobody's text can run as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable

_GUARD = "'"
_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = r"[+-]?(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][+-]?\d++)?(?:/\d++)?%?"
# These name no function and no cell, and other programs must be able to read them as they are.
_PLAIN_NUMBERS = re.compile(rf"[+-]|{_NUMBER}(?:[,;\s]++{_NUMBER})*+")


def csv_bytes(rows: Iterable[Iterable[object]], *, for_editing: bool = False) -> bytes:
    """The rows as UTF-8 CSV. `None` is an empty cell.

    Excel needs a byte order mark to read other letters than ASCII, but most programs take the mark for
    part of the first header. So only a file `for_editing`, which must survive Excel, gets one.
    """
    out = io.StringIO()
    csv.writer(out).writerows(["" if cell is None else _guarded(str(cell)) for cell in row] for row in rows)
    text = out.getvalue()
    return text.encode("utf-8-sig" if for_editing and not text.isascii() else "utf-8", errors="replace")


def unguarded(text: str) -> str:
    """A cell's text as it was before `csv_bytes` wrote it."""
    return text[1:] if text.startswith(_GUARD) and _needs_guard(text) else text


def _guarded(text: str) -> str:
    return _GUARD + text if _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    # Looking past the user's own apostrophes makes guarding reversible.
    bare = text.lstrip(_GUARD)
    return bool(_FORMULA_START.match(bare)) and not _PLAIN_NUMBERS.fullmatch(bare)
