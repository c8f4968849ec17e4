"""Exact, typed values to and from plain data (TOML, JSON), guided by type annotations."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from ..graders import format_number
from .errors import InputError, located, unknown

MAX_ITEMS = 1000
_NUMBER = re.compile(r"[+-]?(\d{1,60}/\d{1,60}|(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][+-]?\d\d?)?)", re.ASCII)


@dataclass(frozen=True)
class Between:
    """Inclusive bounds on a number, or on the length of a list or table."""

    low: Fraction | int
    high: Fraction | int

    def check(self, value: Any) -> None:
        counted = hasattr(value, "__len__")
        amount = len(value) if counted else value
        if self.low <= amount <= self.high:
            return
        low, high, shown = (format_number(Fraction(n)) for n in (self.low, self.high, amount))
        if counted:
            raise InputError(f"has {shown} entries, but must have from {low} to {high}")
        nearest = low if amount < self.low else high
        raise InputError(f"{shown} is impossible: it must be from {low} to {high} (nearest: {nearest})")


Share = Annotated[Fraction, Between(0, 1)]
"""A probability, a discount, a step size or a share of the marks."""

Discount = Annotated[Fraction, Between(0, Fraction(9999, 10000))]
"""For sums that never end."""

Reward = Annotated[Fraction, Between(-1_000_000, 1_000_000)]


def parse(kind: Any, data: Any) -> Any:
    """`data` as a value of the annotated type `kind`, or an `InputError` that says why it is not one."""
    if kind is Any:
        return data
    if isinstance(kind, type) and kind in _SCALARS:
        return _SCALARS[kind](data)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        value = parse(arguments[0], data)
        for bounds in arguments[1:]:
            bounds.check(value)
        return value
    if origin is Literal:
        by_folded = {option.casefold(): option for option in arguments}
        if (option := by_folded.get(str(data).strip().casefold())) is None:
            raise unknown("value", str(data), arguments)
        return option
    if origin in (Union, UnionType):
        return _first_that_fits(arguments, data)
    if origin is tuple:
        items = _items(data)
        return _row(arguments[:1] * len(items) if arguments[-1] is ... else arguments, items)
    if origin in (dict, Mapping):
        return {str(name): _entry(name, arguments[1], value) for name, value in _table(data).items()}
    if is_dataclass(kind):
        return _record(kind, _table(data))
    if hasattr(kind, "_fields"):
        return kind(*_row(tuple(hints(kind).values()), _items(data), kind._fields))
    raise TypeError(f"{kind} cannot be read from a file")


def plain(value: Any) -> Any:
    """`value` as JSON data, with every number an exact string."""
    if type(value) is Fraction:
        return format_number(value)
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, frozenset | set):
        return sorted(value)
    return str(value) if isinstance(value, int) else format_number(value)


@cache
def hints(owner: Any) -> dict[str, Any]:
    return get_type_hints(owner, include_extras=True)


def _fraction(data: Any) -> Fraction:
    if isinstance(data, Fraction):
        return data
    text = str(data).strip().replace("−", "-")
    if not _NUMBER.fullmatch(text) or re.search(r"/0+$", text):
        raise InputError(f'expected a number such as 3, 0.9 or "1/3", not {_shown(data)}')
    return Fraction(text)


def _integer(data: Any) -> int:
    number = _fraction(data)
    if number.denominator != 1:
        raise InputError(f"expected a whole number, not {data} (nearest: {round(number)})")
    return number.numerator


def _boolean(data: Any) -> bool:
    if str(data).casefold() not in ("true", "false"):
        raise InputError(f"expected true or false, not {_shown(data)}")
    return str(data).casefold() == "true"


def _text(data: Any) -> str:
    if isinstance(data, bool) or not isinstance(data, str | int | Decimal):
        raise InputError(f"expected text, not {_shown(data)}")
    return str(data)


_SCALARS = {Fraction: _fraction, int: _integer, bool: _boolean, str: _text}


def _first_that_fits(kinds: tuple[Any, ...], data: Any) -> Any:
    if data is None and NoneType in kinds:
        return None
    errors: list[str] = []
    for kind in kinds:
        if kind is not NoneType:
            try:
                return parse(kind, data)
            except InputError as error:
                errors.append(str(error))
    raise InputError("; or ".join(errors))


def _items(data: Any) -> list[Any] | tuple[Any, ...]:
    if not isinstance(data, list | tuple):
        raise InputError(f"expected a list in [ ], not {_shown(data)}")
    if len(data) > MAX_ITEMS:
        raise InputError(f"has {len(data)} entries; the limit is {MAX_ITEMS}")
    return data


def _table(data: Any) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise InputError(f"expected a table such as {{ name = value }}, not {_shown(data)}")
    return data


def _row(kinds: tuple[Any, ...], items: Any, names: tuple[str, ...] = ()) -> tuple[Any, ...]:
    if len(items) != len(kinds):
        listing = f" ({', '.join(names)})" if names else ""
        raise InputError(f"expected {len(kinds)} entries{listing}, not {len(items)}")
    return tuple(
        _entry(names[i] if names else f"entry {i + 1}", kind, items[i]) for i, kind in enumerate(kinds)
    )


def _entry(place: str, kind: Any, data: Any) -> Any:
    with located(place):
        return parse(kind, data)


def _record(kind: Any, data: Mapping[str, Any]) -> Any:
    kinds = hints(kind)
    for name in data:
        if name not in kinds:
            raise unknown("key", name, kinds)
    for field in fields(kind):
        if field.name not in data and field.default is MISSING and field.default_factory is MISSING:
            raise InputError(f"{field.name!r} is missing")
    return kind(**{name: _entry(name, kinds[name], value) for name, value in data.items()})


def _shown(data: Any) -> str:
    return (str(data) if isinstance(data, Decimal) else repr(data))[:60]
