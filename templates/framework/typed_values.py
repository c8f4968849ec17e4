"""Exact, typed values to and from plain data (TOML, JSON), guided by type annotations."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from ...graders import format_number
from .errors import InputError, located, unknown

Reader = Callable[[Any], Any]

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
"""A discount below 1, for sums that never end."""

Reward = Annotated[Fraction, Between(-1_000_000, 1_000_000)]


def parse(kind: Any, data: Any) -> Any:
    """Read `data` as the annotated type `kind`, or raise an `InputError` that says why it does not fit."""
    return reader(kind)(data)


def reader(kind: Any) -> Reader:
    """Return the function that parses one type, so that the annotation is taken apart only once."""
    if kind is Any:
        return lambda data: data
    if isinstance(kind, type) and kind in _SCALARS:
        return _SCALARS[kind]
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return partial(_bounded, reader(arguments[0]), arguments[1:])
    if origin is Literal:
        return partial(_option, {option.casefold(): option for option in arguments})
    if origin in (Union, UnionType):
        readers = [reader(member) for member in arguments if member is not NoneType]
        return partial(_first_that_fits, readers, NoneType in arguments)
    if origin is tuple and arguments[-1] is ...:
        return partial(_list, reader(arguments[0]))
    if origin is tuple:
        return partial(_row, list(map(reader, arguments)), ())
    if origin in (dict, Mapping):
        return partial(_mapping, reader(arguments[1]))
    return _reader_of_class(kind)


@lru_cache(maxsize=256)
def _reader_of_class(kind: Any) -> Reader:
    """A dataclass is read from a table, and a named tuple from a list."""
    if hasattr(kind, "_fields"):
        readers = list(map(reader, hints(kind).values()))
        return lambda data: kind(*_row(readers, kind._fields, data))
    if is_dataclass(kind):
        return partial(_record, kind, {name: reader(hint) for name, hint in hints(kind).items()})
    raise TypeError(f"{kind} cannot be read from a file")


def words_of(kind: Any) -> list[str]:
    """Return the words that a type accepts, whether alone or as the entries of a list."""
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    return list(dict.fromkeys(word for inner in get_args(kind) for word in words_of(inner)))


def plain(value: Any) -> Any:
    """Return `value` as JSON data, with every number an exact string."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if type(value) is Fraction:
        return format_number(value)
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in cast(Sequence[Any], value)]
    if isinstance(value, (dict, Mapping)):
        return {name: plain(item) for name, item in _table(value).items()}
    if isinstance(value, frozenset | set):
        return sorted(cast(set[str], value))
    return str(value) if isinstance(value, int) else format_number(value)


@cache
def hints(owner: Any) -> dict[str, Any]:
    return get_type_hints(owner, include_extras=True)


def _fraction(data: Any) -> Fraction:
    if isinstance(data, Fraction):
        return data
    number = _read_number(str(data))
    if number is None:
        raise InputError(f'expected a number such as 3, 0.9 or "1/3", not {_shown(data)}')
    return number


@lru_cache(maxsize=4096)
def _read_number(text: str) -> Fraction | None:
    text = text.strip().replace("−", "-")
    return Fraction(text) if _NUMBER.fullmatch(text) and not re.search(r"/0+$", text) else None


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
    if isinstance(data, bool) or not isinstance(data, (str, int, Decimal)):
        raise InputError(f"expected text, not {_shown(data)}")
    return str(data)


_SCALARS = {Fraction: _fraction, int: _integer, bool: _boolean, str: _text}


def _bounded(read: Reader, bounds: Sequence[Between], data: Any) -> Any:
    value = read(data)
    for between in bounds:
        between.check(value)
    return value


def _option(by_folded: Mapping[str, str], data: Any) -> str:
    if (option := by_folded.get(str(data).strip().casefold())) is None:
        raise unknown("value", str(data), by_folded.values())
    return option


def _first_that_fits(readers: Sequence[Reader], optional: bool, data: Any) -> Any:
    if data is None and optional:
        return None
    errors: list[str] = []
    for read in readers:
        try:
            return read(data)
        except InputError as error:
            errors.append(str(error))
    raise InputError("; or ".join(errors))


def _items(data: Any) -> Sequence[Any]:
    if not isinstance(data, (list, tuple)):
        raise InputError(f"expected a list in [ ], not {_shown(data)}")
    items = cast(Sequence[Any], data)
    if len(items) > MAX_ITEMS:
        raise InputError(f"has {len(items)} entries; the limit is {MAX_ITEMS}")
    return items


def _table(data: Any) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise InputError(f"expected a table such as {{ name = value }}, not {_shown(data)}")
    return cast(Mapping[str, Any], data)


def _list(read: Reader, data: Any) -> tuple[Any, ...]:
    return _row([read] * len(_items(data)), (), data)


def _row(readers: Sequence[Reader], names: Sequence[str], data: Any) -> tuple[Any, ...]:
    items = _items(data)
    if len(items) != len(readers):
        listing = f" ({', '.join(names)})" if names else ""
        raise InputError(f"expected {len(readers)} entries{listing}, not {len(items)}")
    places = names or [f"entry {number}" for number in range(1, len(items) + 1)]
    return tuple(map(_entry, places, readers, items))


def _mapping(read: Reader, data: Any) -> dict[str, Any]:
    return {str(name): _entry(name, read, value) for name, value in _table(data).items()}


def _entry(place: str, read: Reader, data: Any) -> Any:
    with located(place):
        return read(data)


def _record(kind: Any, readers: Mapping[str, Reader], data: Any) -> Any:
    for name in _table(data):
        if name not in readers:
            raise unknown("key", name, readers)
    for field in fields(kind):
        if field.name not in data and field.default is MISSING and field.default_factory is MISSING:
            raise InputError(f"{field.name!r} is missing")
    return kind(**{name: _entry(name, readers[name], value) for name, value in data.items()})


def _shown(data: Any) -> str:
    return (str(data) if isinstance(data, Decimal) else repr(data))[:60]
