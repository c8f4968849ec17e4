from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Annotated, Literal

from ....solvers.grid import Grid, Pay
from ....solvers.planning import QValues, Values, backup
from ... import Answers, Between, Part, Reward, Rng, Share, Table, Tex, drawn, mistake, one_of, option
from ...asks import mistakes
from ...asks.ask import Ask
from ...asks.keys import checked_table
from ...asks.problem import shared_mistake
from ...asks.values import ActionValues, StateValues, max_inside_expectation
from ...asks.work import GivenTable, Method, Work
from ...families.mdp.problem import MDPProblem
from ...framework.errors import located
from ...framework.screening import screened
from .draws import ASKED, COLUMNS, CORNERS, GridSquares, draw_for_two_sweeps, draw_squares

StartingTable = Mapping[str, Reward | dict[str, Reward]]


class ValueIteration(MDPProblem):
    """Sweeps of Q and V on a small slippery grid, from zero or from a given table."""

    title = "Value iteration"
    forms = {"backup": {"form": "backup"}, "sideways": {"slip_to": "sideways"}}

    form: Literal["from-zero", "backup"] = option(
        "from-zero", "from-zero: sweeps from a table of zeros. backup: one sweep from a given table."
    )
    discount: Share = one_of(0.5, 0.8, 0.9, doc="The discount factor.")

    @drawn
    def slip_to(self, rng: Rng) -> Literal["sideways", "stay", "other"]:
        """sideways: a failed move goes to a side, as by default on your own grid. stay: nowhere.
        other: any other way.
        """
        return "sideways" if self.is_own else "stay"

    @drawn
    def slip(self, rng: Rng) -> Share:
        """The probability that a move fails. On your own grid it is 0 unless you set it."""
        tenths = {"stay": (1, 2, 3, 4), "sideways": (2, 4), "other": (3,)}[self.slip_to]
        return Fraction(0 if self.is_own else rng.choice(tenths), 10)

    @drawn
    def table(self, rng: Rng) -> StartingTable | None:
        """The table to start from: state → V, or state → action → Q. The backup form draws one."""
        if self.form == "from-zero":
            return None
        q = screened(lambda: self._draw_q(rng), lambda q: self.is_own or self._is_suitable(q))
        return q if self.conventions.iterates == "q" else _largest(q)

    @drawn
    def horizon(self, rng: Rng) -> Annotated[int, Between(1, 10)]:
        """The number of sweeps: 2 from zero, and 1 from a table."""
        return 2 if self.table is None else 1

    @drawn
    def states(self, rng: Rng) -> tuple[str, ...]:
        """The states whose Q and V are asked for; the middle column, or two of your own MDP's."""
        return self.draw_states(rng, 2) if self.is_own else ASKED

    def draw_grid(self, rng: Rng) -> str:
        def text(squares: GridSquares) -> str:
            return self.grid_with_goal(squares.rewards, COLUMNS, squares.goal)

        def read(squares: GridSquares) -> Grid:
            grid = self.read(text(squares)).grid
            assert grid is not None
            return replace(grid, step_reward=Fraction(0))

        draw_goal = partial(self.draw_goal, rng, CORNERS)
        if self.form == "backup":
            return text(draw_squares(draw_goal(), 1, rng))
        return text(draw_for_two_sweeps(draw_goal, read, self.discount, rng))

    def _draw_q(self, rng: Rng) -> QValues:
        """Draw a table of Q whose rows have different maxima. An exit cell gets its true value."""
        q = {s: {a: effect.reward for a, effect in row.items()} for s, row in self.mdp.effects.items()}
        count = len(self.acting_states)
        for state, top in zip(self.acting_states, rng.sample(range(-2, 6 + count), count), strict=True):
            lower = rng.sample(range(top - 4 - len(q[state]), top), len(q[state]) - 1)
            q[state] = dict(zip(q[state], map(Fraction, rng.shuffled([top, *lower])), strict=True))
        return q

    def _is_suitable(self, q: QValues) -> bool:
        """Whether at most one box is negative, and no mistake gets a box right by luck."""
        v = _largest(q)
        if self.conventions.iterates == "q":
            for action, effect in (pair for state in ASKED for pair in self.mdp.effects[state].items()):
                read = [outcome.next for outcome in effect.outcomes if outcome.next in q]
                if all(q[s].get(action, v[s]) == v[s] for s in read):
                    return False
        steps = [backup(self.mdp, state, action, v) for state in ASKED for action in q[state]]
        return sum(step.value < 0 for step in steps) <= 1 and all(step.expected_next for step in steps)

    def check(self) -> None:
        super().check()
        self.check_states("states", self.states)

    @cached_property
    def start(self) -> GivenTable | None:
        with located("table"):
            return None if self.table is None else GivenTable(checked_table(self.table, self.model), self.h)

    @cached_property
    def _method(self) -> Method:
        return Method(self.model, self.horizon, start=self.start)

    @property
    def given_q(self) -> bool:
        return self.start is not None and self.start.is_q

    @property
    def keeps_q(self) -> bool:
        return self.conventions.iterates == "q" if self.table is None else self.given_q

    def symbol(self, letter: str, sweeps: int) -> Tex:
        """Return the symbol of the Q or V table after this many sweeps."""
        return self._method.symbol(letter, sweeps) if self.start else Tex(f"{letter}^*_{{{sweeps}}}")

    @property
    def given_table(self) -> Table | None:
        return self.start and self.start.printed(self.symbol("V", 0))

    @property
    def asks_previous(self) -> bool:
        """Whether V before the last sweep is asked too. That V is not asked if it only copies the rewards."""
        copies_rewards = self.table is None and self.world is not None and self.world.pay is Pay.LEAVING
        return self.horizon > (2 if copies_rewards else 1)

    def list_asks(self) -> list[Ask]:
        previous = StateValues(
            "previous", replace(self._method, horizon=self.horizon - 1), self.acting_states
        )
        last = [ActionValues.of("q", self._method, self.states), StateValues("v", self._method, self.states)]
        return [previous, *last] if self.asks_previous else [*last]

    def parts(self) -> list[Part]:
        *previous, q, v = super().parts()
        return [
            *(replace(part, prompt=rf"\({self.symbol('V', self.horizon - 1)}(s)\)") for part in previous),
            replace(q, prompt=rf"\({self.symbol('Q', self.horizon)}(s, a)\)", grid=None),
            replace(v, prompt=rf"\({self.symbol('V', self.horizon)}(s)\)", grid=None),
        ]

    first_reward_discounted = shared_mistake(mistakes.first_reward_discounted)
    slips_ignored = shared_mistake(mistakes.slips_ignored)
    wrong_cell_paid = shared_mistake(mistakes.wrong_cell_paid)
    exit_step_forgotten = shared_mistake(mistakes.exit_step_forgotten)
    discount_left_out = shared_mistake(mistakes.discount_left_out)

    @mistake(mistakes.one_sweep_short.message)
    def one_sweep_short(self) -> Answers | None:
        """Here the previous table is one short too, even if that leaves only zeros."""
        if self.horizon == 1:
            return None
        return self.answers_if(lambda method: replace(method, horizon=(method.horizon or 1) - 1))

    one_sweep_over = shared_mistake(mistakes.one_sweep_over)

    @mistake(mistakes.updated_in_place.message)
    def updated_in_place(self) -> Answers | None:
        """Here the last sweep updates only the states that are asked about."""
        effects, (first, *others) = self.mdp.effects, self.states
        reads_first = (o.next == first for s in others for e in effects[s].values() for o in e.outcomes)
        if self.horizon == 1 and not any(reads_first):
            return None
        earlier = replace(self._method, horizon=self.horizon - 1, order=tuple(effects))
        before = GivenTable(self.right_work.v(earlier, list(effects)))
        last = Method(self.model, 1, start=before, order=self.states)
        return self.answers_if(lambda method: last if method.horizon == self.horizon else earlier)

    @mistake(max_inside_expectation.message)
    def max_inside_expectation(self) -> Answers | None:
        rows = [self.mdp.effects[state].values() for state in self.states]
        applies = any(len(row) > 1 and len(effect.outcomes) > 1 for row in rows for effect in row)
        work = Work(mistake=max_inside_expectation, right=self.right_work)
        return {"v": work.answer(self.part_asks[-1])} if applies else None

    @mistake("You read the next state's entry for the same action. Use its largest entry.")
    def same_action_next(self) -> Answers | None:
        rows = {state: row for state, row in (self.table or {}).items() if isinstance(row, dict) and row}
        if not rows or self.horizon > 1:
            return None
        column = {a: {s: row.get(a, max(row.values())) for s, row in rows.items()} for a in self.actions}
        q = {
            s: {a: backup(self.mdp, s, a, column[a]).value for a in self.mdp.actions(s)} for s in self.states
        }
        boxes = ActionValues.of("q", self._method, self.states)
        return {"q": boxes.arranged(q), "v": list(_largest(q).values())}


def _largest(q: QValues) -> Values:
    return {state: max(row.values()) for state, row in q.items()}
