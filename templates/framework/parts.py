"""What a question asks for. A part is one typed answer, made of one or more cells."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple, assert_never

from ...graders import Cell, Choices, Equation, Formula, Grader, Interval, Matrix, Number, Policy, Vector
from .maps import Grid

Kind = Literal["number", "vector", "matrix", "formula", "interval", "equation", "choices", "policy", "manual"]
"""Test it only in a `match` that ends in `assert_never`, so that pyright shows where a new kind is missing.
Code that treats several kinds alike asks `Part.holds` or `Part.shape`."""

Holds = Literal["number", "expression", "action", "ticks", "nothing"]
Shape = Literal["one", "list", "table"]

Value = Fraction | int | str | Collection[str]
"""What a template gives for one cell: a number, a formula's text, or the right options."""

Answer = Value | Sequence[Value] | Sequence[Sequence[Value]]
"""What a template gives for one part: one value, a list of values, or a list of rows."""

Answers = Mapping[str, Answer]
"""Part name → its answer."""

Cells = tuple[Cell, ...]

CellsByPart = Mapping[str, Cells]
"""Part name → its cells."""

Given = Mapping[str, Sequence[Cell | None]]
"""Part name → the cells that the student gave, with None for an empty one."""

Place = tuple[str, int]
"""A part's name and a cell's position in it."""


class RubricItem(NamedTuple):
    text: str
    points: Fraction


class EquationTerms(NamedTuple):
    """What a Bellman equation is about: V(state), or Q(state, action), in terms of the V of `states`."""

    state: str
    action: str | None
    states: tuple[str, ...]
    terminal: tuple[str, ...]
    discount: Fraction


@dataclass(frozen=True)
class Part:
    """One thing that a question asks for. Build a part with the class method for its kind."""

    name: str
    kind: Kind
    prompt: str
    r"""A short caption for the answer boxes: Markdown, with math in \( \)."""
    labels: tuple[str, ...] = ("",)
    """The name of each cell as plain text, row by row."""
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    grid: Grid | None = None
    """Where each labelled cell sits, when the cells are places on a map."""
    options: tuple[str, ...] = ()
    option_texts: tuple[str, ...] = ()
    """Markdown shown beside each option, when the options are only letters."""
    single: bool = False
    """Whether the student is told to choose exactly one option."""
    weight: int | Fraction | None = None
    """The part's weight against the question's other parts. None means its number of cells."""
    per_option: bool = False
    """Whether each option, ticked or not, earns its own share, in place of all or nothing."""
    whole: bool = False
    """Whether the answer is a count, so that the next whole number must not pass for it."""
    symbols: tuple[str, ...] = ()
    """The symbols that a formula may use. In an interval, the first is the one that varies."""
    aliases: tuple[tuple[str, str], ...] = ()
    """Other names for those symbols, each with the symbol that it means."""
    within: tuple[Fraction | None, Fraction | None] = (None, None)
    """The values that an interval's symbol can take. None means no bound."""
    terms: EquationTerms | None = None
    rubric: tuple[RubricItem, ...] = ()
    letter: str = ""
    """The part's letter, if it is not that of its position."""
    text: str = ""
    """Markdown that asks for the part, if an exam file has added the part to a template."""
    explanation: str = ""
    """Markdown that the solution adds for this part."""

    @classmethod
    def number(cls, name: str, prompt: str, *, whole: bool = False, weight: int | None = None) -> "Part":
        return cls(name, "number", prompt, whole=whole, weight=weight)

    @classmethod
    def vector(
        cls,
        name: str,
        prompt: str,
        labels: Iterable[str],
        *,
        grid: Grid | None = None,
        weight: int | None = None,
    ) -> "Part":
        return cls(name, "vector", prompt, tuple(labels), grid=grid, weight=weight)

    @classmethod
    def matrix(
        cls, name: str, prompt: str, rows: Sequence[str], columns: Sequence[str], *, weight: int | None = None
    ) -> "Part":
        labels = tuple(f"{row}, {column}" for row in rows for column in columns)
        return cls(name, "matrix", prompt, labels, tuple(rows), tuple(columns), weight=weight)

    @classmethod
    def formula(
        cls,
        name: str,
        prompt: str,
        *,
        symbols: Iterable[str] = (),
        aliases: Mapping[str, str] | None = None,
        weight: int | None = None,
    ) -> "Part":
        others = tuple((aliases or {}).items())
        return cls(name, "formula", prompt, symbols=tuple(symbols), aliases=others, weight=weight)

    @classmethod
    def interval(
        cls,
        name: str,
        prompt: str,
        symbol: str,
        *,
        within: tuple[Fraction | None, Fraction | None] = (None, None),
        symbols: Iterable[str] = (),
        aliases: Mapping[str, str] | None = None,
        weight: int | None = None,
    ) -> "Part":
        """Ask for the values of `symbol`. The answer is text such as "0.2 < p < 0.5"."""
        others = tuple((aliases or {}).items())
        return cls(
            name, "interval", prompt, symbols=(symbol, *symbols), aliases=others, within=within, weight=weight
        )

    @classmethod
    def equation(cls, name: str, prompt: str, terms: EquationTerms, *, weight: int | None = None) -> "Part":
        """Ask for the right side of Bellman's equation. The answer is text such as "2 + 0.9*V(cool)"."""
        return cls(name, "equation", prompt, terms=terms, weight=weight)

    @classmethod
    def choices(
        cls,
        name: str,
        prompt: str,
        options: Iterable[str],
        *,
        texts: Iterable[str] = (),
        single: bool = False,
        per_option: bool = False,
        weight: int | None = None,
    ) -> "Part":
        """Ask for ticks. The answer is the exact set of right options."""
        return cls(
            name,
            "choices",
            prompt,
            options=tuple(options),
            option_texts=tuple(texts),
            single=single,
            per_option=per_option,
            weight=weight,
        )

    @classmethod
    def policy(
        cls,
        name: str,
        prompt: str,
        states: Iterable[str],
        actions: Iterable[str],
        *,
        grid: Grid | None = None,
        weight: int | None = None,
    ) -> "Part":
        """Ask for one action per state. Where actions tie, any best action is right."""
        return cls(name, "policy", prompt, tuple(states), grid=grid, options=tuple(actions), weight=weight)

    @classmethod
    def manual(
        cls, name: str, prompt: str, *, rubric: Iterable[RubricItem] = (), weight: int | None = None
    ) -> "Part":
        """Ask for something that a person marks. The part has no key and no cells."""
        return cls(name, "manual", prompt, (), rubric=tuple(rubric), weight=weight or 1)

    @cached_property
    def holds(self) -> Holds:
        """What each of the part's cells holds."""
        match self.kind:
            case "number" | "vector" | "matrix":
                return "number"
            case "formula" | "interval" | "equation":
                return "expression"
            case "policy":
                return "action"
            case "choices":
                return "ticks"
            case "manual":
                return "nothing"
            case _:
                assert_never(self.kind)

    @cached_property
    def shape(self) -> Shape:
        match self.kind:
            case "number" | "formula" | "interval" | "equation" | "choices" | "manual":
                return "one"
            case "vector" | "policy":
                return "list"
            case "matrix":
                return "table"
            case _:
                assert_never(self.kind)

    @property
    def numeric(self) -> bool:
        return self.holds == "number"

    @property
    def has_tolerance(self) -> bool:
        """Whether the answer has numbers that are compared within the question's tolerance."""
        match self.kind:
            case "interval":
                return len(self.symbols) == 1
            case "number" | "vector" | "matrix":
                return True
            case "formula" | "equation" | "choices" | "policy" | "manual":
                return False
            case _:
                assert_never(self.kind)

    @property
    def by_hand(self) -> bool:
        """Whether a person marks the part, which then has no key."""
        return self.holds == "nothing"

    def cells_of(self, answer: Any) -> Cells:
        """Flatten a template's answer for this part (a value, a list, or a list of rows) into its cells."""
        if self.by_hand:
            return ()
        if self.shape == "table":
            values = [value for row in answer for value in row]
        else:
            values = list(answer) if self.shape == "list" else [answer]
        if len(values) != len(self.labels):
            raise ValueError(
                f"part {self.name!r} has {len(self.labels)} cells, but its answer has {len(values)}"
            )
        if self.numeric:
            return tuple(map(exactly, values))
        if self.holds == "expression":
            return tuple(values)
        return tuple(frozenset([value] if isinstance(value, str) else value) for value in values)

    def nested(self, cells: Sequence[Any]) -> Any:
        """Arrange a flat list of cells as a value, a list, or a list of rows."""
        if self.by_hand:
            return None
        if self.shape == "table":
            width = len(self.columns)
            return [cells[start : start + width] for start in range(0, len(cells), width)]
        return cells if self.shape == "list" else cells[0]

    @property
    def _map_rows(self) -> int | list[int] | None:
        """The map's width or, if it has gaps, the number of cells in each row."""
        rows = [cells for row in self.grid or () if (cells := [label for label in row if label])]
        if not rows or tuple(label for row in rows for label in row) != self.labels:
            return None
        lengths = [len(row) for row in rows]
        return lengths[0] if len(set(lengths)) == 1 else lengths

    def grader(
        self, key: Cells, tolerance: Fraction, relative: Fraction | None, aliases: Mapping[str, str]
    ) -> Grader:
        answer, aliases = self.nested(key), dict(self.aliases) if self.symbols else aliases
        match self.kind:
            case "number":
                return Number(answer, tolerance, relative=relative)
            case "vector":
                return Vector(
                    answer, tolerance, relative=relative, labels=self.labels, columns=self._map_rows
                )
            case "matrix":
                return Matrix(answer, tolerance, relative=relative, rows=self.rows, columns=self.columns)
            case "formula":
                return Formula(answer, aliases=aliases, symbols=self.symbols)
            case "interval":
                symbol, *others = self.symbols
                return Interval(
                    answer,
                    symbol,
                    tolerance,
                    relative=relative,
                    within=self.within,
                    symbols=others,
                    aliases=aliases,
                )
            case "equation":
                assert self.terms is not None
                return Equation(answer, tolerance, **self.terms._asdict())
            case "choices":
                return Choices(answer, options=self.options)
            case "policy":
                return Policy(answer, self.options, labels=self.labels, columns=self._map_rows)
            case "manual":
                raise ValueError(f"part {self.name!r} is marked by a person")
            case _:
                assert_never(self.kind)


def labels_of(parts: Collection[Part]) -> dict[str, str]:
    """Return part name → its label, such as "(a)", in every format. An only part has an empty label."""
    letters = (letter * times for times in count(1) for letter in ascii_lowercase)
    return {
        part.name: f"({part.letter or letter})" if len(parts) > 1 else ""
        for part, letter in zip(parts, letters, strict=False)
    }


def by_place(given: Given) -> dict[Place, Cell]:
    """Return the cells that are filled, by their place."""
    return {
        (name, at): cell for name, row in given.items() for at, cell in enumerate(row) if cell is not None
    }


def exactly(value: object) -> Fraction:
    """Return the value as a `Fraction`. A float is refused, since it is already inexact."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, int):
        return Fraction(value)
    raise TypeError(f"a step or an answer must be an int or a Fraction, so that it is exact, not {value!r}")
