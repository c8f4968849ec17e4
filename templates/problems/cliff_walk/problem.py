from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal, cast

from ....solvers.arithmetic import ZERO
from ....solvers.grid import MOVES
from ....solvers.q_learning import alpha_after
from ....solvers.transitions import Transition
from ... import Answers, Between, InputError, Reward, Rng, Share, Table, drawn, mistake, option
from ...asks.problem import shared_mistake
from ...asks.samples import learning_mistakes
from ...asks.samples.learning import DECAYING
from ...asks.samples.trace import Updates
from ...asks.work import Work
from ...families.logs.update_problem import UpdateProblem
from ...framework.refusals import blaming
from ...worlds.log_rows import q_table
from ...worlds.log_samples import Samples
from .draws import building_episode, table_for_q_learning, table_for_sarsa
from .world import MAX_MOVES, World, world_of

Move = Literal["up", "down", "left", "right"]
_STEPS_PER_TABLE = 10


class CliffWalk(UpdateProblem):
    """Q-learning or SARSA updates along one short episode on a grid with a cliff."""

    title = "Cliff walking"
    forms = {
        "sarsa": {"algorithm": "sarsa"},
        "discounted": {"discount": "0.9"},
        "decaying": {"alpha": DECAYING},
        "wider": {"grid": ". . . .\nS C C G"},
    }

    discount: Share = option(1, "The discount factor.")
    algorithm: Literal["q-learning", "sarsa"] = option("q-learning", "The learning rule.")
    grid: str = option(". . .\nS C G", "The map, a line per row: S start, G goal, C cliff, # wall, . open.")

    @drawn
    def step_reward(self, rng: Rng) -> Reward:
        """The reward of a move that does not fall. The default is -1, or drawn if the first α is 1."""
        return Fraction(-rng.integer(1, 9) if self._draws_rewards() else -1)

    @drawn
    def cliff_reward(self, rng: Rng) -> Reward:
        """The whole reward of a move that falls. The default is -100, or drawn if the first α is 1."""
        return Fraction(-10 * rng.integer(6, 15) if self._draws_rewards() else -100)

    @drawn
    def length(self, _rng: Rng) -> Annotated[int, Between(1, MAX_MOVES)]:
        """The number of moves in a drawn episode: by default, twice as many as the shortest path has."""
        return min(2 * self.world.distances[self.world.start], MAX_MOVES)

    @drawn
    def moves(self, rng: Rng) -> Annotated[tuple[Move, ...], Between(1, MAX_MOVES)]:
        """The episode's moves, from the start to a goal."""
        episode = building_episode(rng, self.world, self.length, sarsa=self.algorithm == "sarsa")
        return tuple(cast(Move, step.action) for step in episode)

    @drawn
    def initial(self, rng: Rng) -> dict[str, dict[str, Reward]]:
        """The starting table: state → move → value. Entries left out are 0."""
        # Units that the discount turns into whole numbers keep the decimals short.
        unit = 1 if self.first_step_is_full else min(self.discount.denominator, 10)
        if self.algorithm == "sarsa":
            return table_for_sarsa(rng, self.world, self.log, unit)
        return table_for_q_learning(rng, self.world, self.log, unit, alpha_after(self.step_size, 0))

    def _draws_rewards(self) -> bool:
        """Return whether to draw the rewards, which would give cells away if shared when α = 1.

        An instructor's own episode or table keeps the usual rewards, which it was written for.
        """
        return self.first_step_is_full and not {"moves", "initial"} & self.pinned.keys()

    @cached_property
    def world(self) -> World:
        with blaming("grid"):
            return world_of(self.grid, self.step_reward, self.cliff_reward)

    @cached_property
    def log(self) -> list[Transition]:
        return self.world.follow(self.moves)

    def check(self) -> None:
        for state, row in self.initial.items():
            if state not in self.world.steps:
                raise InputError(
                    f"initial: no move starts in {state!r} (moves start in {', '.join(self.world.steps)})"
                )
            if unknown := [move for move in row if move not in MOVES]:
                raise InputError(f"initial: {unknown[0]!r} is not a move ({', '.join(MOVES)})")

    def list_asks(self) -> list[Updates]:
        return [self._updates_along(self.log)]

    def _updates_along(self, log: Sequence[Transition]) -> Updates:
        samples, actions = (
            Samples(tuple(log), tuple(self.world.goals)),
            dict.fromkeys(self.world.steps, tuple(MOVES)),
        )
        return Updates.of("updates", self.learning_of(self.algorithm, samples, actions, self.initial))

    def dependent_share(self) -> Fraction:
        # A first move into a cell has nothing to build on, and the shortest path is half of the moves.
        return Fraction(1, 2)

    def lazy_guesses(self) -> dict[str, Answers]:
        return {
            "table-copied": {"updates": [self.initial.get(s.state, {}).get(s.action, ZERO) for s in self.log]}
        }

    @property
    def starting_table(self) -> Table:
        states = dict.fromkeys([*(step.state for step in self.log), *self.initial])
        return q_table(self.initial, list(states), list(MOVES))

    @property
    def move_tables(self) -> list[Table]:
        """The episode with a column per step, in as many tables as the page's width needs."""
        columns = [(number, step.state, step.action) for number, step in enumerate(self.log, 1)]
        batches = (columns[at : at + _STEPS_PER_TABLE] for at in range(0, len(columns), _STEPS_PER_TABLE))
        tables = (zip(("Step", "From", "Move"), *batch, strict=True) for batch in batches)
        return [Table(header, rows) for header, *rows in tables]

    def _misreading(
        self, applies: Callable[[Transition], bool], change: Callable[[Transition], Transition]
    ) -> Answers | None:
        log = [change(step) if applies(step) else step for step in self.log]
        return None if log == self.log else {"updates": self._updates_along(log).solve(Work())}

    sarsa_target = shared_mistake(learning_mistakes.sarsa_target)
    max_target = shared_mistake(learning_mistakes.max_target)
    stale_table = shared_mistake(learning_mistakes.stale_table)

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
