"""Reads an instructor's MDP from plain data, with the keys that docs/solve.md lists.

    world = read_world({"discount": "0.9", "grid": "S . [+1]", "policy": "right"}, max_states=36)
    world.mdp.states  # ("r0c0", "r0c1", "r0c2")

`bellmark solve` and the planning templates both read through here. Every fault is an `InputError`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, cast
from unicodedata import normalize

from ...solvers.grid import Grid, Kind, Pay, Slip
from ...solvers.mdp import MDP, Policy
from ..framework.courses import Conventions
from ..framework.errors import InputError, located, unknown
from ..framework.refusals import blaming
from ..framework.textbook_names import unknown_parameter
from ..framework.typed_values import Share, hints, parse, reader
from .grid_text import read_layout
from .world import ANY, ActionProbabilities, ExtraReward, World

MAX_TRANSITIONS = 50_000
MAX_NAME = 100

_Pay = Literal["entering", "leaving"]
_NameReader = Callable[[str], str]


class _Transition(NamedTuple):
    state: str
    action: str
    next: str
    probability: Fraction
    reward: Fraction


@dataclass(frozen=True, kw_only=True)
class _ListSettings:
    discount: Share
    transitions: Any
    terminal: str | tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _GridSettings:
    discount: Share
    grid: str | tuple[str, ...]
    transitions: Any = ()
    pay: _Pay = "entering"
    step_reward: Fraction = Fraction(0)
    bump_reward: Fraction = Fraction(0)
    cliff_reward: Fraction = Fraction(-100)
    slip: Share = Fraction(0)
    slip_to: Literal["sideways", "stay", "other"] = "sideways"
    stay_action: bool = False
    exit_action: bool = False
    blocked_moves: bool = True


def read_world(settings: Mapping[str, object], *, max_states: int, tidy_names: bool = True) -> World:
    """Check the settings and build their MDP. Numbers may be text, Decimals or Fractions.

    For a grid, `max_states` counts every cell. Names that differ only in spacing or Unicode form become
    one name, unless `tidy_names` is false: a template's other parameters use the names as they were typed.
    """
    _check_keys(settings)
    read_name = _tidy_name if tidy_names else str
    given = dict(settings)
    policy, rewards = given.pop("policy", None), given.pop("rewards", None)
    if rewards is not None and "grid" not in given:
        given["transitions"] = _with_reward_0(given.get("transitions"))
        given.pop("pay", None)
    if "grid" in given:
        world = _grid_world(parse(_GridSettings, given), max_states, read_name)
    else:
        world = _listed_world(parse(_ListSettings, given), max_states, read_name)
    if rewards is not None:
        with located("rewards"):
            world = _with_rewards(world, rewards, parse(_Pay, settings.get("pay", "leaving")))
    return world if policy is None else replace(world, policy=read_policy(policy, world.mdp))


def read_policy(data: object, mdp: MDP) -> ActionProbabilities:
    """Read "uniform", one action for every state, or state → an action or each action's probability.

    The policy need not mention a state that has only one action.
    """
    forced = {state: next(iter(row)) for state, row in mdp.effects.items() if len(row) == 1}
    actions = dict.fromkeys(action for row in mdp.effects.values() for action in row)
    with blaming("policy"):
        if not isinstance(data, str):
            policy: Policy = {**forced, **_policy_table(data, mdp.states, actions)}
        elif data.strip().casefold() == "uniform":
            policy = mdp.uniform_policy()
        elif (action := _as_spelled_in(actions, data)) in actions:
            policy = dict.fromkeys(mdp.effects, action) | forced
        else:
            raise unknown("value", data, ["uniform", *actions])
        return ActionProbabilities(mdp.action_probabilities(policy))


def course_grid_rules(settings: Mapping[str, Any], conventions: Conventions) -> dict[str, Any]:
    """Return a grid's settings, with the course's rule for `pay` and `exit_action` where they have none."""
    cells = [cell for row in read_layout(settings["grid"], Fraction(0))[0] for cell in row]
    with located("pay"):
        pay = parse(_Pay, settings.get("pay", conventions.reward_timing))
    # When cells pay on leaving, only an exit action can pay a terminal cell's reward.
    has_prize = any(cell.kind is Kind.TERMINAL and cell.reward for cell in cells)
    exits = conventions.terminals == "exit" or (has_prize and pay == "leaving")
    return {"exit_action": exits, **settings, "pay": pay}


def _with_reward_0(rows: Any) -> Any:
    """Let a row leave out its reward, since `rewards` gives it."""
    if not isinstance(rows, list | tuple):
        return rows
    listed = cast(Sequence[Any], rows)
    return [
        (*row, 0) if isinstance(row, list | tuple) and len(cast(Any, row)) == 4 else row for row in listed
    ]


def _with_rewards(world: World, data: object, pay: _Pay) -> World:
    """Add state → reward, or rows [state, action, next, reward] in which "*" matches every name."""
    mdp = world.mdp
    if isinstance(data, Mapping):
        if world.grid:
            raise InputError("on a grid, write a state's reward in its cell")
        by_state: dict[str, Fraction] = parse(dict[str, Fraction], cast(object, data))
        extras = [
            ExtraReward(*((s, ANY, ANY) if pay == "leaving" else (ANY, ANY, s)), r)
            for s, r in by_state.items()
        ]
    else:
        extras = list(parse(tuple[ExtraReward, ...], data))
    for extra in extras:
        for name, known in zip(
            extra[:3], (mdp.states, world.actions_in(list(mdp.effects)), mdp.states), strict=True
        ):
            if name != ANY and name not in known:
                raise unknown("name", name, known)
        if extra.reward and extra.state in mdp.terminal:
            raise InputError(
                f'nobody leaves the terminal state {extra.state!r}; to pay on arrival, set pay = "entering"'
            )
    return replace(world, mdp=with_extra_rewards(mdp, extras), extra_rewards=tuple(extras))


def with_extra_rewards(mdp: MDP, extras: Sequence[ExtraReward]) -> MDP:
    def paid(move: Sequence[object]) -> Fraction:
        matching = (
            e.reward for e in extras if all(name in (ANY, own) for name, own in zip(e[:3], move, strict=True))
        )
        return sum(matching, Fraction(0))

    return MDP.of([(*row[:4], row[4] + paid(row[:3])) for row in mdp.rows], mdp.discount, mdp.terminal)


def _check_keys(settings: Mapping[str, object]) -> None:
    is_grid = "grid" in settings
    valid = [*hints(_GridSettings if is_grid else _ListSettings), "policy", "grid", "rewards"]
    if "rewards" in settings:
        valid.append("pay")
    for key in settings:
        if key in valid:
            continue
        if key == "terminal":
            raise InputError("terminal: in a grid, write a terminal cell in brackets, such as [+1]")
        if key in hints(_GridSettings):
            raise InputError(f"{key!r} is a rule for a grid, but there is no 'grid'")
        raise unknown_parameter("key", key, valid)


def _listed_world(settings: _ListSettings, max_states: int, read_name: _NameReader) -> World:
    rows = _read_transitions(settings.transitions, read_name)
    ends = [settings.terminal] if isinstance(settings.terminal, str) else settings.terminal
    terminal, declared = list(map(read_name, ends)), list(map(read_name, settings.states))
    named = dict.fromkeys(state for row in rows for state in (row.state, row.next))
    if (count := len(named.keys() | terminal)) > max_states:
        raise InputError(f"transitions: there are {count} states; the limit is {max_states}")
    _check_declared("state", [*named, *terminal], declared)
    _check_declared("action", [row.action for row in rows], list(map(read_name, settings.actions)))
    for state in terminal:
        if state not in named and state.casefold() in map(str.casefold, named):
            raise unknown("terminal state", state, named)
    with blaming("transitions"):
        mdp = MDP.of(rows, settings.discount, terminal)
    for state in declared:
        if state not in mdp.effects and state not in terminal:
            raise InputError(f"state {state!r} has no action and is not listed as terminal")
    return World(mdp)


def _grid_world(settings: _GridSettings, max_states: int, read_name: _NameReader) -> World:
    cells, start = read_layout(settings.grid, settings.cliff_reward)
    if (count := len(cells) * len(cells[0])) > max_states:
        raise InputError(f"the grid has {count} cells; the limit is {max_states}")
    special = _read_transitions(settings.transitions, read_name)
    has_terminal = any(cell.kind is Kind.TERMINAL for row in cells for cell in row)
    with blaming("grid"):
        grid = Grid(
            tuple(tuple(replace(c, name=read_name(c.name)) if c.name else c for c in row) for row in cells),
            pay=Pay(settings.pay),
            step_reward=settings.step_reward,
            slip=settings.slip,
            slip_to=Slip(settings.slip_to),
            stay_action=settings.stay_action,
            exit_action=settings.exit_action and has_terminal,
            start=start,
            bump_reward=settings.bump_reward,
            blocked_moves=settings.blocked_moves,
            special=tuple(special),
        )
        return World(grid.mdp(settings.discount), grid)


def _read_transitions(data: object, read_name: _NameReader) -> list[_Transition]:
    """Read the rows one by one, since `parse` refuses a list as long as `MAX_TRANSITIONS`."""
    if not isinstance(data, list | tuple):
        raise InputError("transitions: expected a list of rows [state, action, next, probability, reward]")
    listed = cast(Sequence[object], data)
    if len(listed) > MAX_TRANSITIONS:
        raise InputError(f"there are {len(listed)} transitions; the limit is {MAX_TRANSITIONS}")
    read_row, rows = reader(_Transition), list[_Transition]()
    for number, entries in enumerate(listed, 1):
        with located(f"transitions, row {number}"):
            state, action, target, probability, reward = read_row(entries)
            names = read_name(state), read_name(action), read_name(target)
        rows.append(_Transition(*names, probability, reward))
    return rows


def _policy_table(
    data: object, states: Collection[str], actions: Collection[str]
) -> dict[str, str | dict[str, Fraction]]:
    policy: dict[str, str | dict[str, Fraction]] = {}
    for typed, choice in parse(dict[str, Any], data).items():
        if (state := _as_spelled_in(states, typed)) not in states:
            raise unknown("state", state, states)
        with located(state):
            if isinstance(choice, Mapping):
                chances = parse(dict[str, Fraction], cast(object, choice))
                policy[state] = {_as_spelled_in(actions, action): p for action, p in chances.items()}
            else:
                policy[state] = _as_spelled_in(actions, parse(str, choice))
    return policy


def _as_spelled_in(names: Collection[str], typed: str) -> str:
    return typed if typed in names else _tidy_name(typed)


def _tidy_name(text: str) -> str:
    name = " ".join(normalize("NFC", text).split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(f"a name must be 1 to {MAX_NAME} printable characters, not {text[:40]!r}")
    return name


def _check_declared(what: str, used: Sequence[str], declared: Sequence[str]) -> None:
    """Refuse a name that is missing from `declared`. An empty `declared` allows every name."""
    valid = dict.fromkeys(declared)
    for name in used:
        if valid and name not in valid:
            raise unknown(what, name, valid)
