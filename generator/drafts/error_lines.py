r"""From an error's message to its file and line.

    exam.toml: question car: part risk: text: in the math \foo(s): \foo is not supported

A message lists places from the outside in, and then quotes what is wrong. The places are followed as far as
the files have them, from a question into its scenario's file, and the quoted words are looked for there.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple, cast

from ... import templates
from ...templates.catalog import own_scenario_files
from ...templates.framework.errors import InputError
from ...templates.framework.user_files import read_text, read_toml
from .toml_lines import Keys, line_of, unclosed_line

_BUILT_IN = Path(templates.__file__).parent
_ADVICE = re.compile(r"; did you mean| \(valid:| \(in the draw")
_QUOTED = re.compile(r"""(?<!\w)'(.+?)'(?!\w)|(?<!\w)"(.+?)"(?!\w)|in the math (.+?)(?:: |$)|(\\[A-Za-z]+)""")
_LONGEST_FILE = 200_000
"""Finding a line parses the file many times, which would hold up the message about a longer file."""
_ALSO_UNDER = {"variables": ("set", "choose", "variables")}


class Place(NamedTuple):
    file: Path
    line: int


class _Value(NamedTuple):
    """A value in a TOML file."""

    file: Path
    keys: Keys
    data: Any

    def children(self) -> list["_Value"]:
        data = self.data
        if isinstance(data, dict):
            pairs = list(cast(dict[str, Any], data).items())
        else:
            pairs = list(enumerate(cast(list[Any], data))) if isinstance(data, list) else []
        return [_Value(self.file, (*self.keys, key), child) for key, child in pairs]

    def under(self, key: str | int) -> list["_Value"]:
        return [child for child in self.children() if child.keys[-1] == key]

    def and_below(self) -> list["_Value"]:
        """Return this value and all that it holds, the outermost first."""
        found: list[_Value] = [self]
        for value in found:
            found.extend(value.children())
        return found


def lines_of(file: Path) -> list[str]:
    return re.split(r"\r\n?|\n", read_text(file))


def place_of(message: str, start: Path | None = None) -> Place | None:
    """Return the line that a message is about. `start` is the file to look in if the message names none."""
    with suppress(InputError):  # a file may have changed again since the message
        return _place_of(message, start)
    return None


def _place_of(message: str, start: Path | None) -> Place | None:
    pieces = _ADVICE.split(message)[0].split(": ")
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        name, _, line = piece.rpartition(", line ")
        if line.isdecimal() and _is_own_file(name):
            return Place(Path(name), int(line))
        if following == "is not valid TOML":
            at = re.search(r"\(at line (\d+), column", message)
            return Place(Path(piece), int(at[1]) if at else unclosed_line(lines_of(Path(piece))))
    values, followed = _top_of(str(start)) if start and not _is_own_file(pieces[0]) else [], 0
    for count, piece in enumerate(pieces, 1):
        if found := _top_of(piece) or _follow(piece, values):
            values, followed = found, count
    cause = re.split(r"\. [A-Z]", ": ".join(pieces[followed:]))[0]  # later sentences give examples
    quoted = ["".join(groups) for groups in _QUOTED.findall(cause)]
    quoted += re.findall(r"\\[A-Za-z]+", " ".join(quoted))
    value = next(_holding(quoted, cause, values), None)
    if value is None or not value.keys:
        return None
    lines = lines_of(value.file)
    first = line_of(value.keys, lines)
    if not isinstance(text := value.data, str):
        return Place(value.file, first)
    first += lines[first - 1].endswith(('"""', "'''")) and "\n" in text
    counted = re.search(r", line (\d+)$", pieces[followed - 1])
    within = int(counted[1]) - 1 if counted else _line_in(text, quoted)
    # A line end that is written as \n starts no new line of the file.
    is_spread = text.partition("\n")[0] + r"\n" not in lines[first - 1]
    return Place(value.file, min(first + within * is_spread, len(lines)))


def _is_own_file(name: str) -> bool:
    return os.path.isfile(name) and not Path(name).is_relative_to(_BUILT_IN)  # noqa: PTH113 (never raises)


def _top_of(name: str) -> list[_Value]:
    is_toml = name.lower().endswith(".toml") and _is_own_file(name)
    is_short = is_toml and len(read_text(Path(name))) <= _LONGEST_FILE
    return [_Value(Path(name), (), read_toml(Path(name)))] if is_short else []


def _follow(piece: str, values: Sequence[_Value]) -> list[_Value]:
    """Return the values that a piece such as "transitions, row 3" leads to, or none if it is no place."""
    found: list[_Value] = []
    for place in piece.split(", "):
        if not (further := [one for value in found or values for one in _step(place, value)]):
            break
        found = further
    return found


def _step(place: str, value: _Value) -> list[_Value]:
    noun, _, name = place.partition(" ")
    if noun in ("question", "part") and name:
        entries = [entry for listed in value.under(f"{noun}s") for entry in listed.children()]
        found = [entry for number, entry in enumerate(entries, 1) if name in _names(entry, number)][:1]
        return [*found, *(top for entry in found for top in _scenario_of(entry))]
    if noun in ("row", "entry") and name.isdecimal():
        return value.under(int(name) - 1)
    keys = _ALSO_UNDER.get(place, (noun if noun == "image" else place,))
    # A key may also stand one table further in, as a parameter does under `set`.
    near = [value, *(value.children() if isinstance(value.data, dict) and value.keys else ())]
    return [found for table in near for key in keys for found in table.under(key)]


def _names(entry: _Value, number: int) -> list[str]:
    """Return what messages call a question or a part: its id or name, or else what its position gives it."""
    given = [str(name.data) for name in entry.under("id") + entry.under("name")]
    return given or [str(number), f"q{number}", ascii_lowercase[number - 1 : number]]


def _scenario_of(question: _Value) -> Iterator[_Value]:
    for name in question.under("template"):
        for file in own_scenario_files(question.file.parent):
            if file.stem.casefold() == str(name.data).strip().casefold():
                yield from _top_of(str(file))


def _holding(quoted: Sequence[str], cause: str, values: Sequence[_Value]) -> Iterator[_Value]:
    """Yield the values that the cause may be about, the surest first."""
    below = [one for value in values for one in value.and_below()]
    if len(quoted) > 1:  # a row, named by its first entries
        yield from (one for one in below if [entry.data for entry in one.children()[: len(quoted)]] == quoted)
    for word in quoted:
        yield from (one for one in below if word in one.keys[-1:])
        yield from (one for one in below if one.data == word)
        yield from (one for one in below if isinstance(one.data, str) and re.search(_whole(word), one.data))
    words = re.findall(r"\w+", cause)
    yield from (named for value in values for word in words for named in value.under(word))
    yield from values


def _line_in(text: str, quoted: Sequence[str]) -> int:
    """Return how many lines into a text the quoted words are. A value between << and >> comes first."""
    patterns = (start + _whole(word) for start in ("<<[^>]*?", "") for word in quoted)
    found = next(filter(None, (re.search(pattern, text) for pattern in patterns)), None)
    return text.count("\n", 0, found.end()) if found else 0


def _whole(word: str) -> str:
    return r"(?<!\w)" * word[0].isalnum() + re.escape(word) + r"(?!\w)" * word[-1].isalnum()
