from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from ...solvers.epsilon_greedy import greedy_actions
from ...solvers.grid import STAY, Pay
from ...solvers.mdp import MDP
from ...solvers.planning import (
    Backup,
    BestActions,
    Sweep,
    backup,
    first_actions,
    optimal,
    optimal_sweeps,
    policy_values,
    q_values,
)
from ...solvers.stages import Stage, policy_stages
from .. import (
    Answers,
    Carry,
    Discount,
    InputError,
    Part,
    Rng,
    Solution,
    drawn,
    misreadings,
    mistake,
    one_of,
    option,
)
from ..figure import Figure
from ..grids import reward_figure
from ..mdps import MDPProblem, followed_actions

_SIZES = {"2x2": (2, 2), "2x3": (2, 3), "3x3": (3, 3)}


class Steps(NamedTuple):
    stages: list[Stage]
    backups: dict[str, dict[str, Backup]]


class GridPolicy(MDPProblem):
    """The optimal policy, V and Q of a coloured reward grid with up, down, left, right and stay."""

    title = "Optimal policy on a grid"
    forms = {"whole-q": {"size": "2x2"}, "three-by-three": {"size": "3x3"}}

    size: Literal["2x2", "2x3", "3x3"] = option("2x3", "The rows and columns of a drawn grid.")
    discount: Discount = one_of(0.5, 0.6, 0.8, 0.9, doc="The discount factor.")
    stay_action: bool = option(True, "Whether stay is offered as a fifth action.")

    @drawn
    def states(self, rng: Rng) -> tuple[str, ...]:
        """The states whose Q is asked for: all of them if there are at most four, else two."""
        return self.draw_states(rng, 4 if len(self.acting_states) <= 4 else 2)

    def draw_grid(self, rng: Rng) -> str:
        """Losses lie between the goal and a small reward, so looking one step ahead is not enough."""
        rows, columns = _SIZES[self.size]
        cells = rows * columns
        goal = self.draw_goal(rng, (0, columns - 1, cells - columns, cells - 1))
        rewards = [-loss for loss in rng.sample(range(1, 10), cells)]
        ends = self.conventions.terminals != "none"
        # A goal that pays once must pay more to be worth the walk.
        rewards[goal] = 5 * rng.integer(6, 14) if ends else rng.integer(8, 20)
        rewards[cells - 1 - goal] = rng.integer(1, 2 if ends else 3)
        return self.grid_with_goal(rewards, columns, goal)

    def check(self) -> None:
        if not self.grid:
            raise InputError("transitions: they only change a grid's moves here, so set grid too")
        super().check()
        self.check_states("states", self.states)

    def parts(self) -> list[Part]:
        return [
            self.policy_part(r"An optimal action \(\pi^*(s)\)", weight=1),
            self.value_part("v", r"\(V^*(s)\)", weight=2),
            self.q_part(r"\(Q^*(s, a)\)", self.states, weight=2),
        ]

    @cached_property
    def best(self) -> BestActions:
        return optimal(self.mdp).policy

    @cached_property
    def plan(self) -> dict[str, str]:
        """One optimal policy. It stays rather than push against an edge."""
        return {s: STAY if STAY in actions else actions[0] for s, actions in self.best.items()}

    def solve(self, carry: Carry) -> Solution:
        v, stages = policy_stages(self.mdp, self.plan, carry)
        q = q_values(self.mdp, v)
        policy = [followed_actions(q[s], self.best[s]) for s in self.acting_states]
        worked = {s: {a: backup(self.mdp, s, a, v) for a in q[s]} for s in self.states}
        return Solution({**self._answers(v, q), "policy": policy}, Steps(stages, worked))

    def _answers(self, v: Mapping[str, Fraction], q: Mapping[str, Mapping[str, Fraction]]) -> Answers:
        return {
            "policy": [greedy_actions(q[s]) for s in self.acting_states],
            "v": [v[s] for s in self.acting_states],
            "q": self.q_answer(q, self.states),
        }

    def answers_in(self, mdp: MDP) -> Answers:
        best = optimal(mdp)
        return self._answers(best.v, best.q)

    @property
    def policy_figure(self) -> Figure | None:
        return self.world and reward_figure(self.world, {s: [self.plan[s]] for s in self.acting_states})

    wrong_cell_paid = misreadings.wrong_cell_paid
    exit_step_forgotten = misreadings.exit_step_forgotten

    @mistake(misreadings.first_reward_discounted.message)
    def first_reward_discounted(self) -> Answers:
        right, rate = self.solution.answers, self.discount
        return {"v": [rate * v for v in right["v"]], "q": [[rate * q for q in row] for row in right["q"]]}

    @mistake("You left the immediate reward out of Q. It is that reward plus γ times the next state's value.")
    def reward_left_out(self) -> Answers:
        rows = self.solution.steps.backups.values()
        return {"q": [[step.value - step.reward for step in row.values()] for row in rows]}

    @mistake("These are the values after two steps. The optimal values count every step to come.")
    def unconverged(self) -> Answers:
        return self._answers(self._sweeps[1].v, self._sweeps[1].q)

    @mistake("You headed for the best reward one move away. A loss now can lead to far more later.")
    def greedy_on_reward(self) -> Answers:
        # Paid on leaving, the next cell's reward first shows in the second sweep.
        sweep = self._sweeps[bool(self.world and self.world.pay is Pay.LEAVING)]
        v = policy_values(self.mdp, first_actions(sweep.policy))
        policy = [sweep.policy[s] for s in self.acting_states]
        return {**self._answers(v, q_values(self.mdp, v)), "policy": policy}

    @mistake("You repeated the same action for ever. Q*(s, a) takes a once and acts optimally after that.")
    def action_repeated(self) -> Answers:
        always = {a: policy_values(self.mdp, self.read_policy(a)) for a in self.actions}
        return {"q": [[always[a][s] for a in self.actions] for s in self.states]}

    @cached_property
    def _sweeps(self) -> list[Sweep]:
        return optimal_sweeps(self.mdp, 2)
