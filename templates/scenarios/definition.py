"""A scenario as the instructor wrote it, read and checked once for all of its variants."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from string import ascii_lowercase
from typing import Annotated, Any, Literal, NamedTuple

from ..asks.catalog import ASKS, AskKind
from ..asks.explain import read_rubric
from ..framework.errors import InputError, located, unknown
from ..framework.textbook_names import unknown_parameter
from ..framework.typed_values import Between, parse
from ..worlds import with_variables
from ..worlds.expressions import names_in
from ..worlds.texts import variables_in
from ..worlds.variables import Variables, is_drawn
from ..worlds.with_variables import WorldWithVariables
from .logs import is_sampled
from .misplaced_keys import TOML_RULE, check_no_key_is_a_variable
from .unknown_variables import unknown_variable

MAX_PARTS = 20
MAX_CHARACTERS = 200_000

WORDS = ("title", "summary", "story", "meanings", "show")
PART_WORDS = ("points", "text", "explanation", "rubric", "options", "show_changes", "show_given")
"""The keys that decide no number, and so may be edited after an exam is issued."""
KEYS = (
    *WORDS,
    "variables",
    "require",
    "discount",
    "horizon",
    "log",
    "calculator",
    "parts",
    *with_variables.KEYS,
)
_EVERY_PART = ("name", "ask", "points", "text", "explanation", "show_given")
_CHANGES = ("discount", "set", "transitions", "terminal", "show_changes")
ASKS_THE_SOLVER = re.compile(r"\b(V|Q|best)\s*\(")
_PART_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,29}")

Shown = Literal["table", "diagram", "grid", "rules"]
Points = Annotated[Fraction, Between(Fraction(1, 100), 10_000)]


@dataclass(frozen=True)
class PartDefinition:
    name: str
    letter: str
    ask: AskKind
    data: Mapping[str, Any]
    """The part's keys, with the question's horizon where the part has none of its own."""
    points: Fraction
    text: str
    explanation: str
    shows_given: bool
    """False if the text states the part's whole setting."""
    changed_values: Mapping[str, Any]
    plan: WorldWithVariables | None
    symbols: Sequence[str]
    """The names that the part leaves as symbols."""


class Conditions(NamedTuple):
    """The conditions under `require`, in the order of what it costs to test them."""

    on_variables: list[str]
    on_values: list[str]
    on_answers: list[str]


class Definition:
    def __init__(self, data: Mapping[str, Any], after: Sequence[str] = ()) -> None:
        """`after` has the names of a template's own parts, where these parts are added to them."""
        for key in data:
            if key == "policy":
                raise InputError("policy: give it in each part that uses it")
            if key not in KEYS:
                raise unknown_parameter("key", key, KEYS)
        check_no_key_is_a_variable(data, KEYS)
        _check_not_drawn(data)
        self.data = data
        self.story: str = _read(data, "story", str, "")
        self.meanings: dict[str, str] = _read(data, "meanings", dict[str, str], {})
        self.calculator: bool = _read(data, "calculator", bool, False)
        with located("variables"):
            self.variables = Variables(parse(dict[str, Any], data.get("variables", {})))
        self.conditions = self._conditions(_listed(_read(data, "require", tuple[str, ...] | str, ())))
        self.world_keys = {key: data[key] for key in with_variables.KEYS if key in data}
        has_world = "transitions" in data or "grid" in data
        for key in (
            ()
            if has_world
            else [key for key in self.world_keys if key not in ("terminal", "states", "actions")]
        ):
            raise InputError(f"{key}: it belongs to an MDP, and the question has no 'transitions' or 'grid'")
        self.plan = WorldWithVariables(self.world_keys, list(self.variables.table)) if has_world else None
        tables = _read(
            data, "parts", Annotated[tuple[dict[str, Any], ...], Between(1, MAX_PARTS - len(after))]
        )
        names = _part_names(tables, after)
        letters = _letters(names)
        self.parts = [
            self._part(*part) for part in zip(tables, names[len(after) :], letters[len(after) :], strict=True)
        ]
        self.show = self._shown()
        if not after:
            self._check_names()

    def _conditions(self, texts: Sequence[str]) -> Conditions:
        conditions = Conditions([], [], [])
        for text in texts:
            with located("require"):
                on_answers = not names_in(text) <= self.variables.table.keys()
            conditions[2 if on_answers else 1 if ASKS_THE_SOLVER.search(text) else 0].append(text)
        return conditions

    def _part(self, data: Mapping[str, Any], name: str, letter: str) -> PartDefinition:
        with located(f"part {name}"):
            kind = _read(data, "ask", str).strip().casefold().replace("_", "-")
            if kind not in ASKS:
                raise unknown("ask", kind, ASKS)
            ask, valid = ASKS[kind], (*_EVERY_PART, *ASKS[kind].type.KEYS, *_CHANGES)
            for key in data:
                if key in KEYS and key not in (*valid, "states", "actions", "horizon", "log", "start"):
                    raise InputError(
                        f"{key!r} is a key of the question. {TOML_RULE}, so move it above the parts"
                    )
                if key not in valid:
                    raise unknown_parameter(f"key for the ask {kind}", key, valid)
            _check_not_drawn(data)
            _read(data, "show_changes", bool, True)
            if not (shows_given := _read(data, "show_given", bool, True)) and not data.get("text"):
                raise InputError("'text' is missing: with show_given = false, it states the part's setting")
            if ask.type.NEEDS_TEXT and "text" not in data:
                raise InputError(f"'text' is missing: only you can word the ask {kind}")
            # A given table, or a policy to improve, has no use for the question's horizon.
            if "horizon" in self.data and "horizon" in valid and not data.keys() & {"table", "improve"}:
                data = {"horizon": self.data["horizon"], **data}
            symbols = [
                s for key in ("vary", "in") for s in _listed(_read(data, key, tuple[str, ...] | str, ()))
            ]
            return PartDefinition(
                name,
                letter,
                ask,
                data,
                _points(data),
                _read(data, "text", str, ""),
                _read(data, "explanation", str, ""),
                shows_given,
                _read(data, "set", dict[str, Any], {}),
                self._plan_of(data, symbols),
                symbols or (["discount"] if kind == "formula" else []),
            )

    def _plan_of(self, part: Mapping[str, Any], symbols: Sequence[str]) -> WorldWithVariables | None:
        if not part.keys() & {"transitions", "terminal"}:
            return self.plan
        if self.plan is None:
            raise InputError(
                "a part can change 'transitions' or 'terminal' only in a question that has an MDP"
            )
        return WorldWithVariables(self.world_keys, [*self.variables.table, *symbols], part)

    def _shown(self) -> Sequence[Shown]:
        """By default the whole MDP is printed, unless that would print an answer."""
        is_grid = "grid" in self.data
        asking = next((part.name for part in self.parts if part.ask is ASKS["model"]), None)
        default = ("grid", "rules") if is_grid else () if asking or not self.plan else ("table",)
        names = _listed(_read(self.data, "show", tuple[str, ...] | str, default))
        with located("show"):
            shown: list[Shown] = [parse(Shown, name) for name in names if name.strip().casefold() != "none"]
        for what in shown:
            if not self.plan or (what != "table" and is_grid != (what in ("grid", "rules"))):
                raise InputError(f"show: this question has no {what} to print")
            if asking and what in ("table", "diagram"):
                raise InputError(f"show: the {what} would print the answer to part {asking}")
        return shown

    def _check_names(self) -> None:
        variables = self.variables.table
        _check_known(
            "meanings", self.meanings, [*variables, *(s for part in self.parts for s in part.symbols)]
        )
        with located("discount"):
            _check_known("", names_in(self.data.get("discount")), variables)
        with located("story"):
            _check_known("", variables_in(self.story), [*variables, "discount", "gamma"])
        for part in self.parts:
            with located(f"part {part.name}"):
                for name in sorted(part.changed_values.keys() - variables.keys()):
                    raise InputError(f"set: {unknown_variable(name, variables, self.data)}")
                named = {other.name for other in self.parts if "name" in other.data} & variables.keys()
                for name in sorted(named & {*re.findall(r"\w+", str(part.data.get("answer", "")))}):
                    raise InputError(f"answer: {name} is both a variable and a part, so rename one of them")
                with located("text"):
                    for name in (
                        variables_in(part.text) & {other.name for other in self.parts} - variables.keys()
                    ):
                        raise InputError(f"<< {name} >> would print the answer to part {name}")

    @property
    def samples_a_log(self) -> bool:
        return any(is_sampled(data.get("log")) for data in (self.data, *(part.data for part in self.parts)))

    def numbers(self) -> dict[str, Any]:
        """Return the scenario less its words and points. An issued key depends on this alone."""
        parts = [
            {"name": part.name} | {key: value for key, value in table.items() if key not in PART_WORDS}
            for part, table in zip(self.parts, self.data["parts"], strict=True)
        ]
        return {key: value for key, value in self.data.items() if key not in WORDS} | {"parts": parts}


def as_json(data: Mapping[str, Any]) -> str:
    """Return the scenario as the lock stores it. A decimal becomes text, and stays exact."""
    text = json.dumps(data, default=str, ensure_ascii=False)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the scenario is longer than the limit of {MAX_CHARACTERS:,} characters")
    return text


@lru_cache(maxsize=256)
def definition_of(text: str) -> Definition:
    return Definition(json.loads(text))


def _read(data: Mapping[str, Any], key: str, kind: Any, default: Any = ...) -> Any:
    if key not in data and default is ...:
        raise InputError(f"{key!r} is missing")
    with located(key):
        return parse(kind, data[key]) if key in data else default


def _check_not_drawn(data: Mapping[str, Any]) -> None:
    for key in ("discount", "horizon"):
        if is_drawn(data.get(key)):
            raise InputError(f"{key}: to draw it, put its values in a variable, and name that variable here")


def _listed(one_or_several: Any) -> list[Any]:
    return [one_or_several] if isinstance(one_or_several, str) else list(one_or_several)


def _points(part: Mapping[str, Any]) -> Fraction:
    rubric = sum((item.points for item in read_rubric(part.get("rubric", ()))), Fraction(0))
    points: Fraction = _read(part, "points", Points, rubric or Fraction(1))
    if rubric and rubric != points:
        raise InputError(
            f"the rubric's items add up to {float(rubric):g} points, but the part has {float(points):g}"
        )
    return points


def _part_names(tables: Sequence[Mapping[str, Any]], earlier: Sequence[str]) -> list[str]:
    names = list(earlier)
    for table in tables:
        name = _read(table, "name", str, ascii_lowercase[len(names)])
        if not _PART_NAME.fullmatch(name):
            raise InputError(
                f"part {name!r}: a name starts with a letter, and has up to 30 letters, digits, - and _"
            )
        if name.casefold() in map(str.casefold, names):
            raise InputError(f"two parts have the name {name!r}")
        names.append(name)
    return names


def _letters(names: Sequence[str]) -> list[str]:
    """Return what the paper calls each part. A part's name may never be another part's letter."""
    if all(len(name) == 1 for name in names):
        return [name.lower() for name in names]
    letters = list(ascii_lowercase[: len(names)])
    for name, letter in zip(names, letters, strict=True):
        if name.lower() != letter and name.lower() in letters:
            raise InputError(
                f"part {name} is printed as ({letter}), and another part as ({name.lower()}); rename it"
            )
    return letters


def _check_known(key: str, names: Any, valid: Any) -> None:
    for name in sorted(set(names) - set(valid)):
        error = unknown("name", name, valid)
        raise InputError(f"{key}: {error}") if key else error
