"""From a question's entry in an exam file to its template, where the entry writes or alters one."""

import json
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..framework.courses import Conventions
from ..framework.errors import InputError, located, unknown
from ..framework.from_file import FROM_FILE
from ..framework.problem import Problem
from ..framework.typed_values import parse
from ..worlds.variables import written_as_one_value
from .changed_parts import ChangedParts, with_changed_parts
from .checking import check_scenario
from .definition import KEYS, Definition, definition_of
from .misplaced_keys import check_no_key_is_a_variable
from .scenario import Scenario, scenario_template
from .unknown_variables import unknown_variable


def own_keys(template: type[Problem]) -> Sequence[str]:
    """Return the keys of an entry that `template_of_entry` reads."""
    return ("drop", *KEYS, "set", "choose") if issubclass(template, Scenario) else ("drop", "parts")


def template_of_entry(
    template: type[Problem],
    entry: Mapping[str, Any],
    conventions: Conventions,
    points: Fraction | None = None,
    other_keys: Collection[str] = (),
) -> type[Problem]:
    """Return the template as the entry changes it. `other_keys` are those that any question can have."""
    with located("drop"):
        drop = parse(tuple[str, ...] | str, entry.get("drop", ()))
    drop = [drop] if isinstance(drop, str) else drop
    with located("parts"):
        parts = parse(tuple[dict[str, Any], ...], entry.get("parts", ()))
    if not issubclass(template, Scenario):
        return with_changed_parts(template, drop, parts, points) if drop or parts else template

    in_file = json.loads(template.file_text())  # empty, unless the scenario has a file of its own
    data = in_file | {key: entry[key] for key in KEYS if key in entry}
    data["parts"] = [*in_file.get("parts", ()), *parts]
    if variables := _variables(in_file.get("variables", {}), entry, data):
        data["variables"] = variables
    check_no_key_is_a_variable(data, [*KEYS, *other_keys])
    if drop and data["parts"]:
        data["parts"] = _parts_left(data, drop)
    if not data["parts"]:
        raise InputError("a scenario needs at least one part, under [[questions.parts]]")
    source = template.written_in_file.source if template.written_in_file else None
    made = scenario_template(data, template.name, source)
    check_scenario(definition_of(made.file_text()), conventions)
    return made


def _variables(
    in_file: Mapping[str, Any], entry: Mapping[str, Any], scenario: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the file's variables and the entry's, with the values that `set` and `choose` give them."""
    with located("variables"):
        variables = {**in_file, **parse(dict[str, Any], entry.get("variables", {}))}
    with located("set"):
        pinned = _of_known(parse(dict[str, Any], entry.get("set", {})), variables, scenario)
    with located("choose"):
        narrowed = _of_known(parse(dict[str, tuple[Any, ...]], entry.get("choose", {})), variables, scenario)
    for name in sorted(pinned.keys() & narrowed.keys()):
        raise InputError(f"{name} is under both set and choose; keep one")
    return (
        variables
        | {name: written_as_one_value(value, variables[name]) for name, value in pinned.items()}
        | {name: list(values) for name, values in narrowed.items()}
    )


def _of_known(
    table: Mapping[str, Any], variables: Collection[str], scenario: Mapping[str, Any]
) -> Mapping[str, Any]:
    for name in table:
        if name not in variables:
            raise unknown_variable(name, variables, scenario)
    return table


def _parts_left(data: Mapping[str, Any], drop: Sequence[str]) -> list[dict[str, Any]]:
    """Return the parts that are not dropped. Each keeps the name that its position gave it."""
    parts = dict(zip((part.name for part in Definition(data).parts), data["parts"], strict=True))
    for name in drop:
        if name not in parts:
            raise unknown("part under drop", name, parts)
    return [{"name": name, **part} for name, part in parts.items() if name not in drop]


def name_in_lock(template: type[Problem]) -> str:
    """Return the template's name in the lock. The lock holds a scenario whole, so its file can be renamed."""
    return Scenario.name if issubclass(template, Scenario) else template.name


def template_of_record(template: type[Problem], params: Mapping[str, Any]) -> type[Problem]:
    """Return the class that takes a variant's locked parameters.

    `template` is the one that the variant names. Parts may have been dropped or added since it was issued.
    """
    was_changed, is_changed = FROM_FILE in params, issubclass(template, ChangedParts)
    if issubclass(template, Scenario) or was_changed == is_changed:
        return template
    return _taking_locked_parts(template) if was_changed else template.__bases__[-1]


@lru_cache(maxsize=64)
def _taking_locked_parts(template: type[Problem]) -> type[Problem]:
    return with_changed_parts(template, (), (), None)
