"""What the asks about samples have in common: their boxes, and the keys that name steps and entries."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ....solvers.q_table import QTable
from ...framework.errors import InputError, located, unknown
from ...framework.natural_order import natural_key
from ...framework.parts import Part
from ...framework.typed_values import Between
from ...worlds.expressions import whole_number
from ...worlds.log_checks import check_states
from ...worlds.log_samples import Samples
from ...worlds.names import check_names
from ..ask import Ask
from ..keys import Keys
from ..work import GivenTable, HasTable, ValueTable, Work

Pair = tuple[str, str]
"""A state and an action. In a table of V, the action is empty."""

_ENTRY = re.compile(r"\s*[QV]\s*\((.*)\)\s*")


@dataclass(frozen=True, eq=False)
class SampleAsk(Ask):
    """An ask whose boxes are laid out when it is made, so that a template can give them its own captions."""

    boxes: Part

    def part(self) -> Part:
        return self.boxes


def read_samples(keys: Keys) -> Samples:
    """Read the part's log, and check it against the MDP if there is one."""
    rows, mdp = keys.log, keys.world.mdp if keys.setting.plan else None
    is_own = rows != keys.log_of(replace(keys, data={}, setting=keys.story))
    samples = Samples(rows, keys.setting.terminal_states, is_own)
    check_states(samples.log, samples.terminal)
    check_names(row.action for row in rows if row.action)
    for number, row in enumerate(rows, 1):
        with located(f"log, row {number}"):
            for state in (row.state, row.next_state):
                if mdp and state not in mdp.states:
                    raise unknown("state", state, mdp.states)
            if mdp and row.action and row.action not in mdp.effects[row.state]:
                raise unknown(f"action of {row.state}", row.action, mdp.effects[row.state])
    return samples


def needing_actions(samples: Samples, needed_by: str) -> Samples:
    if "action" not in samples.columns:
        raise InputError(f"log: {needed_by} needs actions, so write rows [state, action, reward, next state]")
    return samples


def known_states(keys: Keys, samples: Samples, first: Iterable[str] = ()) -> list[str]:
    """Return the states that are not terminal: the MDP's, or else `first` and then the log's, by name."""
    if keys.setting.plan:
        return list(keys.world.mdp.effects)
    named = {state for row in samples.log for state in (row.state, row.next_state)}
    return [s for s in dict.fromkeys([*first, *sorted(named, key=_by_name)]) if s not in samples.terminal]


def _by_name(name: str) -> str:
    """Sort alphabetically, with s9 before s10."""
    return natural_key(name.casefold())


def refuse(keys: Keys, unused: Iterable[str], reason: str) -> None:
    """Raise `InputError` if the part has a key that would have no effect."""
    for key in unused:
        if key in keys:
            raise InputError(f"{key}: it has no use {reason}")


def chosen(keys: Keys, what: str, valid: Collection[str]) -> list[str]:
    """Read one name under the key `what`, or several under its plural. With neither, the list is empty."""
    names = [name for key in (f"{what}s", what) if key in keys for name in keys.names(key)]
    for name in names:
        if name not in valid:
            raise unknown(what, name, valid)
    return list(dict.fromkeys(names))


def positions(keys: Keys, key: str, count: int) -> list[int]:
    """Read "all", or numbers from 1 to `count`, as positions that count from 0."""
    data = keys.get(key, Any, "all")
    if str(data).strip().casefold() == "all":
        return list(range(count))
    listed = keys.get(key, tuple[Any, ...]) if isinstance(data, list) else [data]
    with located(key):
        numbers = [whole_number(number, keys.setting.values) for number in listed]
        for number in numbers:
            Between(1, count).check(number)
        if not numbers or len(set(numbers)) < len(numbers):
            raise InputError("give at least one number, and none twice")
    return [number - 1 for number in numbers]


def read_entries(keys: Keys, actions: Mapping[str, Sequence[str]], default: Sequence[str]) -> list[Pair]:
    """Read `entries` such as "Q(A, left)", or take every entry of `states`, by default the `default` ones."""
    if "entries" not in keys:
        return [(s, a) for s in chosen(keys, "state", actions) or default for a in actions[s]]
    refuse(keys, ("states", "state"), "beside 'entries'")
    by_label = {label_of((s, a)): (s, a) for s, row in actions.items() for a in row}
    texts = [_ENTRY.sub(r"\1", text) for text in keys.names("entries")]
    labels = [", ".join(map(str.strip, text.split(","))) for text in texts]
    with located("entries"):
        for label in labels:
            if label not in by_label:
                raise unknown("entry", label, by_label)
        if not labels or len(set(labels)) < len(labels):
            raise InputError("name at least one, and none twice")
    return [by_label[label] for label in labels]


def label_of(pair: Pair) -> str:
    return ", ".join(filter(None, pair))


def boxes_for(name: str, caption: str, pairs: Sequence[Pair]) -> Part:
    """Return a box for each pair: a matrix if every state has the same actions, and otherwise a list."""
    states, actions = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))
    if all(actions) and len(pairs) > 1 and list(pairs) == [(s, a) for s in states for a in actions]:
        return Part.matrix(name, caption, states, actions)
    return Part.vector(name, caption, map(label_of, pairs))


def rows_of(source: HasTable | None, work: Work) -> QTable:
    """Return a table with a row for each state. A row of V has one entry, under an empty action."""
    table: ValueTable = source.table(work) if source else {}
    return {state: {"": entry} if isinstance(entry, Fraction) else entry for state, entry in table.items()}


def printed_by(source: HasTable | None) -> list[list[Fraction | str]]:
    """Return the entries of a table that the paper prints, for `Ask.printed`."""
    rows = rows_of(source if isinstance(source, GivenTable) else None, Work())
    return [[value for row in rows.values() for value in row.values()]]
