from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Annotated, Any, Literal, cast

from ...solvers.carry import exact
from ...solvers.grid import MOVES
from ...solvers.linear import ZERO
from ...solvers.q_learning import Future, Transition, best_next, learn_q, logged_next
from .. import (
    Answers,
    Between,
    Carry,
    InputError,
    Part,
    Reward,
    Rng,
    Share,
    Solution,
    Table,
    drawn,
    mistake,
    option,
)
from ..logs import q_table, step_labels
from ..refusals import blaming
from ..traces.updates import DECAYING, STALE_TABLE, UpdateProblem
from .world import MAX_MOVES, World, world_of

Move = Literal["up", "down", "left", "right"]


class CliffWalk(UpdateProblem):
    """One short episode on a cliff grid, learned from by Q-learning or SARSA."""

    title = "Cliff walking"
    forms = {
        "sarsa": {"algorithm": "sarsa"},
        "discounted": {"discount": "0.9"},
        "decaying": {"alpha": DECAYING},
        "wider": {"grid": ". . . .\nS C C G"},
    }

    discount: Share = option(1, "The discount factor.")
    algorithm: Literal["q-learning", "sarsa"] = option("q-learning", "The learning rule.")
    grid: str = option(". . .\nS C G", "A line per row: S start, G goal, C cliff, # wall, . open.")
    step_reward: Reward = option(-1, "What a move pays, unless it falls.")
    cliff_reward: Reward = option(-100, "What a fall pays instead.")

    @drawn
    def length(self, _rng: Rng) -> Annotated[int, Between(1, MAX_MOVES)]:
        """The number of moves in a drawn episode: by default, twice as many as the shortest path has."""
        return min(2 * self.world.distances[self.world.start], MAX_MOVES)

    @drawn
    def moves(self, rng: Rng) -> Annotated[tuple[Move, ...], Between(1, MAX_MOVES)]:
        """The episode's moves, from the start to a goal."""
        return tuple(cast(Move, step.action) for step in self.world.draw_episode(rng, self.length))

    @drawn
    def initial(self, rng: Rng) -> dict[str, dict[str, Reward]]:
        """The starting table: state → move → value. Entries left out are 0."""
        # Units that the discount turns into whole numbers keep the decimals short.
        unit = 1 if self.first_step_is_full else min(self.discount.denominator, 10)
        gaps = (2, 6) if unit == 1 else (1, 3)
        # As part way through learning: the further from the goal the lower, and a wrong way lower still.
        distances = self.world.distances
        to_go = [0, *accumulate(rng.integer(*gaps) for _ in range(max(distances[s] for s in self.visited)))]

        def value(step: Transition) -> Fraction:
            here, falls = distances[step.state], self.world.is_fall(step)
            detour = rng.integer(*gaps) if falls or distances.get(step.next_state, here) >= here else 0
            return Fraction(-unit * (to_go[here] + detour * (1 + falls)))

        return {s: {move: value(step) for move, step in self.world.steps[s].items()} for s in self.visited}

    @cached_property
    def world(self) -> World:
        with blaming("grid"):
            return world_of(self.grid, self.step_reward, self.cliff_reward)

    @cached_property
    def log(self) -> list[Transition]:
        return self.world.follow(self.moves)

    @cached_property
    def visited(self) -> list[str]:
        return list(dict.fromkeys(step.state for step in self.log))

    def check(self) -> None:
        for state, row in self.initial.items():
            if state not in self.world.steps:
                raise InputError(
                    f"initial: no move starts in {state!r} (they start in {', '.join(self.world.steps)})"
                )
            if strange := [move for move in row if move not in MOVES]:
                raise InputError(f"initial: {strange[0]!r} is not a move ({', '.join(MOVES)})")

    def parts(self) -> list[Part]:
        return [Part.vector("updates", "The updated entry after each step", step_labels(len(self.moves)))]

    def _rule(self, *, sarsa: bool) -> Future:
        return logged_next(self.moves[1:]) if sarsa else best_next

    def _learn(self, carry: Carry = exact, **changes: Any) -> Solution:
        inputs = {
            "log": self.log,
            "discount": self.discount,
            "step_size": self.step_size,
            "future_of": self._rule(sarsa=self.algorithm == "sarsa"),
        }
        trace = learn_q(
            actions=list(MOVES),
            initial=self.initial,
            terminal=self.world.goals,
            carry=carry,
            **inputs | changes,
        )
        return Solution({"updates": [update.new for update in trace.updates]}, trace)

    def solve(self, carry: Carry) -> Solution:
        return self._learn(carry)

    def answers_with(self, **changes: Any) -> Answers:
        return self._learn(**changes).answers

    def reward_values(self) -> list[Fraction]:
        return [step.reward for step in self.log]

    def lazy_guesses(self) -> dict[str, Answers]:
        return {
            "table-copied": {"updates": [self.initial.get(s.state, {}).get(s.action, ZERO) for s in self.log]}
        }

    @property
    def starting_table(self) -> Table:
        return q_table(self.initial, list(dict.fromkeys([*self.visited, *self.initial])), list(MOVES))

    def _misreading(
        self, applies: Callable[[Transition], bool], change: Callable[[Transition], Transition]
    ) -> Answers | None:
        log = [change(step) if applies(step) else step for step in self.log]
        return None if log == self.log else self.answers_with(log=log)

    @mistake("This is the SARSA target, which uses the move made next. Q-learning takes the max.")
    def sarsa_target(self) -> Answers | None:
        return None if self.algorithm == "sarsa" else self.answers_with(future_of=self._rule(sarsa=True))

    @mistake("You took the max in the next state, as Q-learning does. SARSA uses the move made next.")
    def max_target(self) -> Answers | None:
        return self.answers_with(future_of=best_next) if self.algorithm == "sarsa" else None

    @mistake(STALE_TABLE)
    def stale_table(self) -> Answers:
        return self.answers_with(frozen_targets=True)

    @mistake(
        "You ended the episode at the fall. It goes on from the start, so the target looks ahead to there."
    )
    def fall_ends_episode(self) -> Answers | None:
        return self._misreading(
            self.world.is_fall, lambda step: step._replace(next_state=self.world.goals[0])
        )

    @mistake("You added the usual reward of a move to that of the fall. The fall's reward replaces it.")
    def fall_pays_both(self) -> Answers | None:
        return self._misreading(
            self.world.is_fall, lambda step: step._replace(reward=step.reward + self.step_reward)
        )

    @mistake("You left out the usual reward on the move into the goal. That move pays it like any other.")
    def free_last_step(self) -> Answers | None:
        return self._misreading(
            lambda step: step.next_state in self.world.goals,
            lambda step: step._replace(reward=step.reward - self.step_reward),
        )
