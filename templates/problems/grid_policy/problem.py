from dataclasses import replace
from functools import cached_property
from typing import Literal

from ....solvers.grid import Pay
from ....solvers.planning import best_actions, first_actions, policy_values
from ... import Answers, Discount, InputError, Part, Rng, drawn, mistake, one_of, option
from ...asks import mistakes
from ...asks.ask import Ask
from ...asks.policy import BestActions
from ...asks.problem import shared_mistake
from ...asks.tables import Order
from ...asks.values import ActionValues, StateValues, reward_left_out
from ...asks.work import Method
from ...families.mdp.problem import MDPProblem
from ...worlds.grids import cell_name
from ...worlds.reading import read_policy
from .draws import Walk, draw_rewards

_SIZES = {"2x2": (2, 2), "2x3": (2, 3), "3x3": (3, 3)}


class GridPolicy(MDPProblem):
    """The optimal policy, V and Q of a coloured reward grid."""

    title = "Optimal policy on a grid"
    forms = {"whole-q": {"size": "2x2"}, "three-by-three": {"size": "3x3"}}
    usual_order = Order(q="unused")  # the policy is asked for before Q

    size: Literal["2x2", "2x3", "3x3"] = option("2x3", "The rows and columns of a drawn grid.")
    discount: Discount = one_of(0.5, 0.6, 0.8, 0.9, doc="The discount factor.")
    stay_action: bool = option(True, "Whether stay is offered as a fifth action.")

    @drawn
    def states(self, rng: Rng) -> tuple[str, ...]:
        """The states whose Q is asked for: all of them if there are at most four, else two."""
        if not self.grid:
            return ()  # `check` names the cause
        if self.is_own or len(self.acting_states) <= 4:
            return self.draw_states(rng, 4 if len(self.acting_states) <= 4 else 2)
        # Mistakes show most in the corner that is furthest from the goal, and beside it.
        far = self._walk.far
        return tuple(map(cell_name, sorted([far, far - 1 if far % self._walk.columns else far + 1])))

    @cached_property
    def _walk(self) -> Walk:
        """The size, goal and rules of the grid to draw. Only draws may read this property."""
        rows, columns = _SIZES[self.size]
        goal = self.draw_goal(self.rng, (0, columns - 1, (rows - 1) * columns, rows * columns - 1))
        ends = self.conventions.terminals != "none" or bool(self.exit_action)
        return Walk(rows, columns, goal, self.discount, ends, self.timing is Pay.LEAVING)

    def draw_grid(self, rng: Rng) -> str:
        return self.grid_with_goal(draw_rewards(self._walk, rng), self._walk.columns, self._walk.goal)

    def check(self) -> None:
        if not self.grid:
            raise InputError("transitions: grid-policy uses them only to change a grid, so set grid too")
        super().check()
        self.check_states("states", self.states)

    def list_asks(self) -> list[Ask]:
        method = Method(self.model)
        return [
            BestActions("policy", method, self.acting_states),
            StateValues("v", method, self.acting_states),
            ActionValues.of("q", method, self.states),
        ]

    def parts(self) -> list[Part]:
        policy, v, q = super().parts()
        policy = replace(policy, prompt=r"An optimal action \(\pi^*(s)\)", weight=1)
        return [policy, replace(v, weight=2), replace(q, weight=2)]

    wrong_cell_paid = shared_mistake(mistakes.wrong_cell_paid)
    exit_step_forgotten = shared_mistake(mistakes.exit_step_forgotten)
    first_reward_discounted = shared_mistake(mistakes.first_reward_discounted)
    reward_left_out = shared_mistake(reward_left_out)

    @mistake("These are the values after two steps. The optimal values count every step to come.")
    def unconverged(self) -> Answers:
        return self.answers_with(horizon=2)

    @mistake("You headed for the best reward one move away. A loss now can lead to far more later.")
    def greedy_on_reward(self) -> Answers:
        # Paid on leaving, the next cell's reward first shows in the second sweep.
        glance = Method(self.model, 2 if self.timing is Pay.LEAVING else 1)
        greedy = best_actions(self.right_work.q(glance, list(self.mdp.effects)))
        answers = self.answers_with(policy=read_policy(first_actions(greedy), self.mdp))
        return {**answers, "policy": [greedy[state] for state in self.acting_states]}

    @mistake("You repeated the same action for ever. Q*(s, a) takes a once and acts optimally after that.")
    def action_repeated(self) -> Answers:
        always = {a: policy_values(self.mdp, read_policy(a, self.mdp)) for a in self.actions}
        return {"q": [[always[a][s] for a in self.actions] for s in self.states]}
