"""An MDP as a question has it: the states worth asking about, its solutions, and its tables and picture."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from ...solvers.errors import SolverError
from ...solvers.grid import EXIT, STAY, Grid, Kind
from ...solvers.mdp import MDP, Effect
from ...solvers.planning import Optimum, optimal
from ...solvers.stages import Group, equation_groups
from ..framework.maps import Gap
from ..framework.markup import Table
from ..pictures.figure import Figure
from .diagram import mdp_diagram
from .grids import reward_figure, row_descriptions, state_map

ANY = "*"


class ActionProbabilities(dict[str, dict[str, Fraction]]):
    """A policy: state → action → π(a | s), for the actions that it may take. It is never changed."""

    def __hash__(self) -> int:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(map(tuple, self.values())))

    @property
    def is_random(self) -> bool:
        return any(len(row) > 1 for row in self.values())

    def actions_in(self, states: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(action for state in states for action in self[state]))


class ExtraReward(NamedTuple):
    """A reward that is paid on top by every step that matches. `ANY` matches every name."""

    state: str
    action: str
    next: str
    reward: Fraction


@dataclass(frozen=True, eq=False)
class World:
    """An MDP, with the grid that it was drawn as and the policy that came with it, if any."""

    mdp: MDP
    grid: Grid | None = None
    policy: ActionProbabilities | None = None
    extra_rewards: Sequence[ExtraReward] = ()
    """They are already in `mdp`, but not in `grid`."""
    _discounted: dict[Fraction, "World"] = field(default_factory=dict[Fraction, "World"], init=False)
    _groups: dict[ActionProbabilities, list[Group]] = field(
        default_factory=dict[ActionProbabilities, list[Group]], init=False
    )

    def with_discount(self, discount: Fraction) -> "World":
        """Parts that have the same discount get the same object, and so share their working."""
        if discount not in self._discounted:
            self._discounted[discount] = replace(self, mdp=replace(self.mdp, discount=discount))
        return self._discounted[discount]

    def with_effects(self, change: Callable[[Effect], Effect]) -> "World":
        """Change what each action does. Solvers read `Effect.reward`, so its outcomes' rewards can stay."""
        effects = {s: {a: change(effect) for a, effect in row.items()} for s, row in self.mdp.effects.items()}
        return replace(self, mdp=replace(self.mdp, effects=effects))

    @cached_property
    def acting_states(self) -> list[str]:
        """The states worth asking about: neither terminal nor, in a grid, about to exit."""
        return [s for s, row in self.mdp.effects.items() if not (self.grid and EXIT in row)]

    @cached_property
    def choosing_states(self) -> list[str]:
        return [s for s, row in self.mdp.effects.items() if len(row) > 1]

    def actions_in(self, states: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(action for state in states for action in self.mdp.effects[state]))

    @property
    def endings(self) -> list[str]:
        """The terminal states or, in a grid with an exit action, the cells that have it."""
        return [s for s in self.mdp.effects if s not in self.acting_states] or list(self.mdp.terminal)

    @cached_property
    def optimum(self) -> Optimum:
        return optimal(self.mdp)

    @cached_property
    def stalling(self) -> list[tuple[str, str]]:
        """At discount 1: each state and action that ties for the best Q, but that no optimal policy takes,
        since it only puts off the end for ever."""
        if self.mdp.discount < 1 or not self.optimum.can_stall:
            return []

        def value_if_always(state: str, action: str) -> Fraction | None:
            effects = {**self.mdp.effects, state: {action: self.mdp.effects[state][action]}}
            with suppress(SolverError):
                return optimal(replace(self.mdp, effects=effects)).v[state]
            return None

        tied = [(state, action) for state, best in self.optimum.policy.items() for action in best[1:]]
        return [
            (state, action)
            for state, action in tied
            if value_if_always(state, action) != self.optimum.v[state]
        ]

    @cached_property
    def best_policy(self) -> ActionProbabilities:
        """One optimal policy. On a grid, it stays rather than push against an edge."""
        can_stay = self.grid and not self.optimum.can_stall
        best = {s: STAY if can_stay and STAY in tied else tied[0] for s, tied in self.optimum.policy.items()}
        return ActionProbabilities({state: {action: Fraction(1)} for state, action in best.items()})

    def equation_groups(self, policy: ActionProbabilities) -> list[Group]:
        if policy not in self._groups:
            self._groups[policy] = equation_groups(self.mdp, policy)
        return self._groups[policy]

    def map_of(self, states: Sequence[str]) -> list[list[str | Gap]] | None:
        """Return where the states lie on the grid, if they are all of its acting states."""
        return state_map(self.grid, states) if self.grid and list(states) == self.acting_states else None

    @property
    def figure(self) -> Figure | None:
        return reward_figure(self.grid) if self.grid else mdp_diagram(self.mdp)

    def policy_figure(self, policy: ActionProbabilities) -> Figure | None:
        return self.grid and reward_figure(self.grid, {s: list(policy[s]) for s in self.acting_states})

    @property
    def grid_rows(self) -> list[str]:
        return row_descriptions(self.grid) if self.grid else []

    def has(self, kind: str) -> bool:
        """Whether the grid has a cell of this kind, such as "wall"."""
        return bool(self.grid) and any(cell.kind is Kind(kind) for row in self.grid.cells for cell in row)

    @property
    def table(self) -> Table:
        """The transitions or, on a grid, those that replace its usual moves."""
        return transition_table(self.grid.special if self.grid else self.mdp.rows)

    @property
    def full_table(self) -> Table:
        return transition_table(self.mdp.rows)

    @property
    def cliff_reward(self) -> Fraction:
        cells = self.grid.cells if self.grid else ()
        return next(cell.reward for row in cells for cell in row if cell.kind is Kind.CLIFF)


def transition_table(rows: Sequence[Sequence[object]]) -> Table:
    return Table(["State", "Action", "Next state", "Probability", "Reward"], rows, row_headers=False)


def value_table(heading: object, v: Mapping[str, Fraction]) -> Table:
    """Lay out a value per state: in one row if they fit the page, and otherwise in a column."""
    if len(v) > 6:
        return Table(["State", heading], list(v.items()))
    return Table(["State", *v], [[heading, *v.values()]])


def q_table(q: Mapping[str, Mapping[str, Fraction]]) -> Table:
    actions = list(dict.fromkeys(action for row in q.values() for action in row))
    return Table(["State", *actions], [[s, *(row.get(a, "–") for a in actions)] for s, row in q.items()])
