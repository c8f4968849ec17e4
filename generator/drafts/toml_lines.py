"""The line on which a TOML key, table or list entry starts.

tomllib keeps no positions. So the text is cut off after a line, closed, and parsed: the first line after
which the key exists is its line.
"""

import tomllib
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from operator import getitem
from typing import Any

Keys = tuple[str | int, ...]
"""The way from the top of a file to one value, such as ("questions", 0, "points")."""

_MOST_TRIES = 30
_CLOSINGS = [
    quotes + "".join(brackets)
    for depth in range(5)
    for brackets in product("]}", repeat=depth)
    for quotes in ("", '"""', "'''")
]


def line_of(keys: Keys, lines: Sequence[str]) -> int:
    """Return the line, counted from 1, of a value that the file has."""

    def is_within(count: int) -> bool:
        try:
            reduce(getitem, keys, _closed(lines, count))
        except LookupError:
            return False
        return True

    return max(bisect_left(range(len(lines)), True, key=is_within), 1)


def unclosed_line(lines: Sequence[str]) -> int:
    """Return the line that opens a string or list which runs on to the end of the file."""
    opening = [at for at, line in enumerate(lines) if "=" in line and _parsed([line]) is None]
    whole = (at + 1 for at in reversed(opening[-_MOST_TRIES:]) if _parsed(lines[:at]) is not None)
    return next(whole, len(lines))


def _closed(lines: Sequence[str], count: int) -> Any:
    """Parse the first `count` lines, or the fewest more that can be closed."""
    tries = ([*lines[:end], closing] for end in range(count, len(lines) + 1) for closing in _CLOSINGS)
    return next((data for data in map(_parsed, tries) if data is not None), dict[str, Any]())


def _parsed(lines: Sequence[str]) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        return tomllib.loads("\n".join(lines))
    return None
