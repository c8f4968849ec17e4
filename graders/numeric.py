"""Grading numbers, vectors and matrices, which are compared exactly within a tolerance.

>>> print(*Vector([1, 2, 3]).read("[0.5, ?, 2·(1 + 1)]"))
1/2 None 4
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from .errors import BadKey
from .expressions.scalar import WORDS, read_number
from .grader import Grader, checked_labels
from .limits import MAX_PLAIN_CHARACTERS, Budget, refuse_longer
from .number_text import Exact, exact, format_number
from .tables.lists import CellReader
from .tables.shape import TableShape, wrapped
from .tables.table import join_boxes, read_table, write_rows
from .text.numerals import plain_number
from .text.typed import is_empty, plain_text, refuse_hedging

_LEADING_WORD = re.compile(r"[^\W\d_]+")
_TIMES = re.compile(r"(?<=[\d)]) [xX] (?=[\d(])")
_ANGLE_BRACKETS = re.compile(r"\A\s*<([^<>]*)>\s*\Z")
_ARROW = re.compile(r"(\b[^\W\d]\w{0,20}+|\)) ?(?:->|[→←]|<- )(?= *[-\d.(\[])")
_BETWEEN_ROWS = re.compile(r"\], ?\[")
_SIMPLE = re.compile(r"-?[0-9]+(?:\.[0-9]+|/[1-9][0-9]*)?")
_TUPLE = re.compile(r"\((?:[^\W\d][^()]*|\d+, ?\d+)\)")


class _Numeric(Grader):
    key: tuple[Fraction, ...]

    def __init__(self, key: Iterable[Exact], tolerance: Exact, relative: Exact | None) -> None:
        self.key = tuple(map(exact, key))
        self.tolerance = exact(tolerance)
        self.relative = None if relative is None else exact(relative)
        if self.tolerance < 0 or (self.relative or 0) < 0:
            raise BadKey("a tolerance cannot be negative")
        if not self.key:
            raise BadKey("a key needs at least one entry")

    def accepts(self, expected: Fraction, given: Fraction | None, /) -> bool:
        if given is None:
            return False
        margin = max(self.tolerance, self.relative * abs(expected)) if self.relative else self.tolerance
        # |a/b − c/d| ≤ e/f, multiplied out. Subtracting Fractions here costs a tenth of a build.
        (a, b), (c, d) = expected.as_integer_ratio(), given.as_integer_ratio()
        e, f = margin.as_integer_ratio()
        return abs(a * d - c * b) * f <= e * b * d


class Number(_Numeric):
    """One number. An answer passes within `tolerance`, or `relative` times the key, edges included."""

    def __init__(self, key: Exact, tolerance: Exact = "0.01", *, relative: Exact | None = None) -> None:
        super().__init__((key,), tolerance, relative)

    def read(self, text: str) -> tuple[Fraction | None]:
        refuse_longer(text, MAX_PLAIN_CHARACTERS)
        if (plain := plain_number(text)) is not None:
            return (plain,)
        budget = Budget()
        text = plain_text(text, budget)
        return (None if is_empty(text) else read_number(text, budget),)

    def write(self, cells: Sequence[Fraction | None], /) -> str:
        return "" if cells[0] is None else format_number(cells[0])


class _NumberCells(CellReader[Fraction]):
    # "1 -2" is two cells, while "1 - 2", "50 %" and "2 * 3" are one.
    spaces = re.compile(r"(?<![-+*/^·=≈\s])\s++(?![*/^·=≈%]|[-+]\s)")

    def read(self, text: str) -> Fraction:
        return read_number(text, self.budget)

    def could_be_value(self, token: str) -> bool:
        word = _LEADING_WORD.match(token)
        if word is None:
            return not _TUPLE.fullmatch(token) and token[0] not in "↑↓←→"
        if len(word[0]) == 1:
            return token.startswith("e^") or token.lower() == "n/a"
        return word[0].lower() in WORDS or word[0].lower() in ("and", "nan", "inf")

    def prepare(self, text: str) -> str:
        refuse_hedging(text)
        text = _ANGLE_BRACKETS.sub(r"(\1)", _TIMES.sub("*", text.replace("&", "\t")))
        return _ARROW.sub(r"\1=", text)


class _Table(_Numeric):
    _shape: TableShape
    _per_line: int

    def read(self, text: str) -> tuple[Fraction | None, ...]:
        refuse_longer(text, MAX_PLAIN_CHARACTERS)
        return self._read_plain(text) or read_table(text, self._shape, _NumberCells(Budget()))

    def _read_plain(self, text: str) -> tuple[Fraction | None, ...] | None:
        """Read plain numbers in rows or nested lists, which have a higher limit on length, or return None."""
        text = text.strip()
        is_nested = text.startswith("[[") and text.endswith("]]") and not re.search("[\n_]", text)
        lines = _BETWEEN_ROWS.split(text[2:-2]) if is_nested else text.split("\n")
        texts = [cell for line in lines for cell in line.split(",")]
        if len(texts) != len(self.key) or any(line.count(",") + 1 != self._per_line for line in lines):
            return None
        cells = tuple(map(plain_number, texts))
        return cells if cells.count(None) == sum(cell.strip() == "_" for cell in texts) else None

    def write(self, cells: Sequence[Fraction | None], /) -> str:
        return write_rows(["_" if cell is None else format_number(cell) for cell in cells], self._per_line)

    def join(self, texts: Sequence[str]) -> str:
        return join_boxes(texts, self._per_line, _SIMPLE.fullmatch)


class Vector(_Table):
    """A list of numbers, with credit for each. Typed labels that match `labels` win over position.

    `columns` is as for `Policy`: the entries form a grid, whose rows may be typed a line each.
    """

    def __init__(
        self,
        key: Iterable[Exact],
        tolerance: Exact = "0.01",
        *,
        relative: Exact | None = None,
        labels: Iterable[str] | None = None,
        columns: int | Sequence[int] | None = None,
    ) -> None:
        if isinstance(key, str):
            raise BadKey(f"a vector's key is a list of numbers, not the text {key!r}")
        super().__init__(key, tolerance, relative)
        self._per_line = len(self.key)
        self.labels = checked_labels(labels, self._per_line, "entries")
        self._shape = TableShape(self._per_line, 1, self.labels, wrap=wrapped(self._per_line, columns))


class Matrix(_Table):
    """Rows of numbers, with credit for each cell. `shape` is the number of rows and of columns."""

    def __init__(
        self,
        key: Iterable[Sequence[Exact]],
        tolerance: Exact = "0.01",
        *,
        relative: Exact | None = None,
        rows: Iterable[str] | None = None,
        columns: Iterable[str] | None = None,
    ) -> None:
        table = list(key)
        if any(
            isinstance(row, str) or not hasattr(row, "__len__") or len(row) != len(table[0]) for row in table
        ):
            raise BadKey("a matrix's key is a list of rows of the same length")
        super().__init__([cell for row in table for cell in row], tolerance, relative)
        self.shape = height, self._per_line = len(table), len(table[0])
        self.rows = checked_labels(rows, height, "rows")
        self.columns = checked_labels(columns, self._per_line, "columns")
        self._shape = TableShape(height, self._per_line, self.rows, self.columns)
