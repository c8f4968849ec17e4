"""The base class of the planning templates, whose MDP is a list of transitions or a grid."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Annotated, Literal, NamedTuple

from ....solvers.grid import Grid, Pay
from ....solvers.mdp import MDP
from ...asks.problem import AskProblem
from ...framework.courses import Conventions
from ...framework.errors import InputError, located, unknown
from ...framework.markup import Table, Tex
from ...framework.problem import drawn, option
from ...framework.rng import Rng
from ...framework.typed_values import Between, Reward, Share
from ...pictures.figure import Figure
from ...worlds.grids import cell_name, write_grid
from ...worlds.names import check_names
from ...worlds.reading import course_grid_rules, read_world
from ...worlds.world import World, transition_table

_MAX_CELLS = 36
_MAX_LISTED_STATES = _MAX_CELLS + 1  # as many as the largest grid has, with the state after an exit
_ANY_DISCOUNT = Fraction(1, 2)


class MDPRow(NamedTuple):
    state: str
    action: str
    next: str
    probability: Share
    reward: Reward


StatedPolicy = str | dict[str, str | dict[str, Share]]
"""State → an action or each action's probability; one action for every state; or "uniform"."""


class MDPProblem(AskProblem):
    """A subclass lists its asks, draws a grid or transitions, and includes mdp_setting.md in its wording."""

    @drawn
    def grid(self, rng: Rng) -> str | tuple[str, ...]:
        """A grid world as text, a line per row: a reward such as -1, . for 0, # for a wall, [+1] for a
        terminal cell, and name:cell to name one."""
        return "" if "transitions" in self.pinned else self.draw_grid(rng)

    @drawn
    def transitions(self, rng: Rng) -> Annotated[tuple[MDPRow, ...], Between(0, 200)]:
        """Rows [state, action, next, probability, reward]. With a grid, they replace the moves they name."""
        return () if self.grid else tuple(self.draw_transitions(rng))

    terminal: tuple[str, ...] | str = option((), "The states of `transitions` that end the episode.")
    pay: Literal["entering", "leaving"] | None = option(
        None, "When a grid's cell pays its reward. By default, as the course has it."
    )
    exit_action: bool | None = option(
        None, "Whether a grid's terminal cell pays through an exit action. By default, as the course has it."
    )
    step_reward: Reward = option(0, "What every step on a grid pays on top of a cell's reward.")
    slip: Share = option(0, "The probability that a move on a grid fails.")
    slip_to: Literal["sideways", "stay", "other"] = option(
        "sideways",
        "Where a failed move goes. sideways: to either side. stay: nowhere. other: in any other direction.",
    )
    stay_action: bool = option(False, "Whether a grid offers stay as a fifth action.")

    def draw_grid(self, rng: Rng) -> str:
        return ""

    def draw_transitions(self, rng: Rng) -> Iterable[MDPRow]:
        return ()

    @property
    def is_own(self) -> bool:
        """Whether the instructor gave the MDP. Only draws may read this property."""
        return bool(self.pinned.get("grid")) or "transitions" in self.pinned

    def draw_goal(self, rng: Rng, corners: Sequence[int]) -> int:
        """Draw the goal's corner. A goal may be terminal, so avoid the pinned `states`."""
        free = [corner for corner in corners if cell_name(corner) not in self.pinned.get("states", ())]
        return rng.choice(free or corners)

    def grid_with_goal(self, rewards: Sequence[int], columns: int, goal: int) -> str:
        """Return the grid's text. The goal is terminal if the course's conventions have terminal cells."""
        if self.conventions.terminals == "none" and not self.exit_action:
            return write_grid(rewards, columns, None)
        exits = self.conventions.terminals == "exit" if self.exit_action is None else self.exit_action
        if self.timing is Pay.LEAVING and not exits:  # nobody leaves the goal, so it cannot pay
            rewards = [0 if index == goal else reward for index, reward in enumerate(rewards)]
        return write_grid(rewards, columns, goal)

    @property
    def timing(self) -> Pay:
        return Pay(self.pay or self.conventions.reward_timing)

    def read(self, drawing: str | tuple[str, ...], transitions: tuple[MDPRow, ...] = ()) -> World:
        """Read a grid, or else the transitions alone, under this question's rules and course conventions."""
        # A question that keeps the discount as a symbol gets an arbitrary discount.
        discount = getattr(self, "discount", None)
        rules = ("terminal", "pay", "exit_action", "step_reward", "slip", "stay_action")
        settings: dict[str, object] = {rule: getattr(self, rule) for rule in rules if getattr(self, rule)}
        settings |= {"discount": _ANY_DISCOUNT if discount is None else discount, "transitions": transitions}
        if not drawing:
            return read_world(settings, max_states=_MAX_LISTED_STATES, tidy_names=False)
        settings |= {"grid": drawing, "slip_to": self.slip_to}
        if self.exit_action is not None:
            settings["exit_action"] = self.exit_action
        return _read_grid(tuple(settings.items()), self.conventions)

    @cached_property
    def model(self) -> World:
        return self.read(self.grid, self.transitions)

    @property
    def mdp(self) -> MDP:
        return self.model.mdp

    def check(self) -> None:
        check_names(self.mdp.states)
        check_names(self.actions)
        if not self.acting_states:
            raise InputError("grid: every cell is terminal, so there is nothing to ask")
        if not self.grid:
            for state in self.mdp.terminal:
                if all(row.next != state for row in self.transitions):
                    raise InputError(f"terminal: no transition leads to {state!r}")

    def draw_states(self, rng: Rng, count: int) -> tuple[str, ...]:
        chosen = rng.sample(self.acting_states, min(count, len(self.acting_states)))
        return tuple(state for state in self.acting_states if state in chosen)

    def check_states(self, parameter: str, states: Sequence[str]) -> None:
        with located(parameter):
            for state in states:
                if state in self.mdp.states and state not in self.acting_states:
                    raise InputError(f"{state!r} ends the episode, so there is nothing to ask about it")
                if state not in self.acting_states:
                    raise unknown("state", state, self.acting_states)
            if not states or len(set(states)) < len(states):
                raise InputError("name at least one state, and do not repeat a state")

    def draw_policy(self, rng: Rng, *, endless: bool = True) -> dict[str, str | dict[str, Fraction]]:
        if endless and self.mdp.discount == 1:
            raise InputError("policy: with discount 1 a drawn policy may have no value, so set a policy")
        return {state: rng.choice(self.mdp.actions(state)) for state in self.acting_states}

    def reward_values(self) -> list[Fraction]:
        if self.world:
            cells = self.world.states.items()
            return [self.world.cell(at).reward for at, state in cells if state in self.acting_states]
        return [row.reward for row in self.transitions]

    @property
    def clear_diagram(self) -> Figure | None:
        """The state diagram, if it can stand in for the table. Where arrows cross, their labels mingle."""
        states = len(self.mdp.states)
        return self.figure if states <= 3 or len(self.transitions) <= states else None

    # An exam file's own wording can use these names too.

    @property
    def world(self) -> Grid | None:
        """The grid, or None if the question lists its transitions."""
        return self.model.grid

    @property
    def acting_states(self) -> list[str]:
        return self.model.acting_states

    @property
    def actions(self) -> list[str]:
        return self.model.actions_in(self.acting_states)

    @property
    def endings(self) -> list[str]:
        return self.model.endings

    @property
    def h(self) -> Tex:
        return Tex(self.conventions.horizon_symbol)

    @property
    def grid_rows(self) -> list[str]:
        return self.model.grid_rows

    @property
    def has_walls(self) -> bool:
        return self.model.has("wall")

    @property
    def transition_table(self) -> Table:
        return transition_table(self.transitions)

    @property
    def figure(self) -> Figure | None:
        return self.model.figure


@lru_cache(maxsize=256)  # a draw tries its rewards on the same few grids again and again
def _read_grid(settings: tuple[tuple[str, object], ...], conventions: Conventions) -> World:
    rules = course_grid_rules(dict(settings), conventions)
    world = read_world(rules, max_states=_MAX_CELLS, tidy_names=False)
    if world.has("cliff"):
        raise InputError("grid: only cliff-walk takes a cliff (C); write a terminal cell such as [-100]")
    return world
