"""Graders that read the course's own format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from .errors import Unreadable
from .exact import Exact, exact, format_number
from .grader import Grader


def _number(text: str) -> Fraction:
    try:
        return Fraction(text.replace("−", "-").replace(",", "."))
    except (ValueError, ZeroDivisionError):
        raise Unreadable("it is not a number") from None


class _Grid(Grader):
    width: int
    _read: Any = staticmethod(_number)
    _write: Any = staticmethod(format_number)

    def read(self, text: str) -> tuple[Any, ...]:
        if not text.strip():
            return (None,) * len(self.key)
        cells = [text] if len(self.key) == 1 else re.split(r";" if ";" in text else r"[,\n]", text.strip())
        if len(cells) != len(self.key):
            raise Unreadable("it has the wrong number of entries")
        return tuple(None if c.strip() in ("", "_") else self._read(c.strip()) for c in cells)

    def write(self, cells: Sequence[Any]) -> str:
        texts = ["_" if c is None else self._write(c) for c in cells]
        return "\n".join(", ".join(texts[i : i + self.width]) for i in range(0, len(texts), self.width))

    def join(self, texts: Sequence[str]) -> str:
        return "; ".join(texts)


class Vector(_Grid):
    def __init__(
        self,
        key: Iterable[Exact],
        tolerance: Exact = "0.01",
        *,
        relative: Exact | None = None,
        labels: Any = None,
    ) -> None:
        self.key = tuple(map(exact, key))
        self.tolerance, self.relative = exact(tolerance), None if relative is None else exact(relative)
        self.labels, self.width = labels, len(self.key)

    def accepts(self, expected: Any, given: Any) -> bool:
        return given is not None and abs(expected - given) <= max(
            self.tolerance, (self.relative or 0) * abs(expected)
        )


class Number(Vector):
    def __init__(self, key: Exact, tolerance: Exact = "0.01", *, relative: Exact | None = None) -> None:
        super().__init__([key], tolerance, relative=relative)


class Matrix(Vector):
    def __init__(
        self,
        key: Sequence[Sequence[Exact]],
        tolerance: Exact = "0.01",
        *,
        relative: Exact | None = None,
        rows: Any = None,
        columns: Any = None,
    ) -> None:
        super().__init__([c for row in key for c in row], tolerance, relative=relative)
        self.width, self.rows, self.columns = len(key[0]), rows, columns


class Formula(_Grid):
    width, _read, _write = 1, staticmethod(str), staticmethod(str)

    def __init__(self, key: str, *, aliases: Mapping[str, str] | None = None) -> None:
        self.key, self.aliases = (key,), aliases

    def accepts(self, expected: Any, given: Any) -> bool:
        return expected == given


class Choices(_Grid):
    width = 1
    _read = staticmethod(lambda text: frozenset(re.split(r"\s*,\s*", text)) - {"none"})
    _write = staticmethod(lambda cell: ", ".join(sorted(cell)) or "none")

    def __init__(self, key: Iterable[str], options: Any = None) -> None:
        self.key, self.options = (frozenset(key),), options

    def accepts(self, expected: Any, given: Any) -> bool:
        return expected == given


class Policy(_Grid):
    _read, _write = staticmethod(lambda text: frozenset([text])), staticmethod(min)

    def __init__(
        self, key: Any, options: Any = None, *, labels: Any = None, columns: int | None = None
    ) -> None:
        if isinstance(key, Mapping):
            labels, key = list(key), key.values()
        self.key = tuple(frozenset([a] if isinstance(a, str) else a) for a in key)
        self.options, self.labels, self.width = options, labels, columns or len(self.key)

    def accepts(self, expected: Any, given: Any) -> bool:
        return bool(given) and given <= expected
