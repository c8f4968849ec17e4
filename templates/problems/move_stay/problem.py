from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from ....solvers.mdp import MDP
from ....solvers.planning import Backup, backup, optimal, policy_values, q_values
from ... import Answers, Carry, Discount, InputError, Part, Problem, Reward, Rng, Solution, Table
from ...framework.problem import drawn, mistake, one_of, option
from ...pictures.figure import Figure
from ...worlds.diagram import mdp_diagram

STATES = ("A", "B")
ACTIONS = ("stay", "move")
OTHER = {"A": "B", "B": "A"}


class Steps(NamedTuple):
    policy: Mapping[str, str]
    first: str
    """The state whose value is found first: a state where staying is best, if such a state exists."""
    v: Mapping[str, Fraction]
    others: list[Backup]
    """The entries of the actions that are not best."""


class MoveStay(Problem):
    """The optimal Q matrix of a two-state MDP in which the agent stays or moves."""

    title = "Move or stay"
    forms = {"two-rewards": {"form": "two-rewards"}, "cycle": {"form": "cycle"}}

    form: Literal["four-rewards", "two-rewards", "cycle"] = option(
        "four-rewards",
        "How rewards are drawn. four-rewards: the best policy moves to one state and stays there. "
        "two-rewards: one reward for stay and one for move. cycle: moving to and fro is best.",
    )
    discount: Discount = one_of(0.5, 0.6, 0.75, 0.8, 0.9, doc="The discount factor.")

    @drawn
    def rewards(self, rng: Rng) -> dict[str, dict[str, Reward]]:
        """The rewards: state (A, B) → action (stay, move) → reward."""
        if self.form == "two-rewards":
            stay, move = map(Fraction, rng.sample(range(1, 21), 2))
            return {state: {"stay": stay, "move": move} for state in STATES}
        # In the poorer state, staying pays more at once, so looking one step ahead is not enough.
        move, stay = sorted(rng.sample((-4, -3, -2, -1, 1, 2, 3, 4, 5), 2))
        high, low = rng.integer(stay + 3, 15 if self.form == "four-rewards" else 20), rng.integer(-5, 6)
        richer = (high, low) if self.form == "four-rewards" else (low, high)
        rows = rng.shuffled([(stay, move), richer])
        return {
            s: dict(zip(ACTIONS, map(Fraction, row), strict=True))
            for s, row in zip(STATES, rows, strict=True)
        }

    def check(self) -> None:
        if set(self.rewards) != set(STATES) or any(set(row) != set(ACTIONS) for row in self.rewards.values()):
            raise InputError(
                "rewards: write it as { A = { stay = 1, move = 2 }, B = { stay = 3, move = 4 } }"
            )

    def parts(self) -> list[Part]:
        return [Part.matrix("q", r"\(Q^*(s, a)\)", STATES, ACTIONS)]

    @cached_property
    def mdp(self) -> MDP:
        return MDP.of(
            [(s, a, _next(s, a), 1, self.rewards[s][a]) for s in STATES for a in ACTIONS], self.discount
        )

    @cached_property
    def _optimum(self) -> tuple[dict[str, str], Mapping[str, Fraction]]:
        best = optimal(self.mdp)
        return {state: best.policy[state][0] for state in STATES}, best.v

    def solve(self, carry: Carry) -> Solution:
        return self._solve(carry)

    def other_workings(self) -> Iterator[Callable[[Carry], Answers]]:
        yield lambda carry: self._solve(carry, best_again=True).answers
        if self.same_in_both:
            yield lambda carry: self._solve(carry, by_symmetry=True).answers

    def _solve(self, carry: Carry, *, best_again: bool = False, by_symmetry: bool = False) -> Solution:
        """Find the states' values, and then the other entries of Q.

        Some students work out the best actions' entries again from the values (`best_again`), and some copy
        one state's value to the other when both states have the same rewards (`by_symmetry`).
        """
        policy, exact_v = self._optimum
        first = min(STATES, key=lambda state: policy[state] != "stay")
        second = OTHER[first]
        v = {first: carry(exact_v[first])}
        if by_symmetry:
            v[second] = v[first]
        elif policy[second] == "stay":
            v[second] = carry(exact_v[second])
        else:
            v[second] = carry(backup(self.mdp, second, "move", v).value)
        others = {
            (s, a): backup(self.mdp, s, a, v, carry)
            for s in STATES
            for a in ACTIONS
            if best_again or a != policy[s]
        }
        q = [[others[s, a].value if (s, a) in others else v[s] for a in ACTIONS] for s in STATES]
        return Solution({"q": q}, Steps(policy, first, v, list(others.values())))

    @property
    def _cycles(self) -> bool:
        return set(self._optimum[0].values()) == {"move"} and not self.same_in_both

    @property
    def same_in_both(self) -> bool:
        return self.rewards["A"] == self.rewards["B"]

    def has_fraction_keys(self) -> bool:
        return self._cycles

    def flaws(self) -> list[str]:
        return [] if self.same_in_both or self._cycles == (self.form == "cycle") else ["same-kind-of-policy"]

    def reward_values(self) -> list[Fraction]:
        return [self.rewards[s][a] for s in STATES for a in ACTIONS]

    @property
    def reward_table(self) -> Table:
        """For an exam file's own wording."""
        return Table(["State", *ACTIONS], [[s, *(self.rewards[s][a] for a in ACTIONS)] for s in STATES])

    @property
    def figure(self) -> Figure | None:
        return mdp_diagram(self.mdp)

    @mistake("You left out the immediate reward. Q(s, a) is that reward plus γ times the next state's value.")
    def reward_left_out(self) -> Answers:
        later = {state: self.discount * value for state, value in self._optimum[1].items()}
        return {"q": [[later[_next(s, a)] for a in ACTIONS] for s in STATES]}

    @mistake("You discounted the first reward too. Only what comes after it is multiplied by γ.")
    def first_reward_discounted(self) -> Answers:
        q = q_values(self.mdp, self._optimum[1])
        return {"q": [[self.discount * q[s][a] for a in ACTIONS] for s in STATES]}

    @mistake("These are the values after two steps. Q* counts every step to come, so solve for the limit.")
    def unconverged(self) -> Answers:
        return _matrix(q_values(self.mdp, {s: max(self.rewards[s].values()) for s in STATES}))

    @mistake("You repeated the same action for ever. Q*(s, a) takes a once and acts optimally after that.")
    def action_repeated(self) -> Answers:
        always = {a: policy_values(self.mdp, dict.fromkeys(STATES, a)) for a in ACTIONS}
        return {"q": [[always[a][s] for a in ACTIONS] for s in STATES]}

    @mistake(
        "You took the action with the larger immediate reward as best. The best action has the larger Q."
    )
    def greedy_on_reward(self) -> Answers | None:
        if self.same_in_both:
            return None
        myopic = {s: max(ACTIONS, key=self.rewards[s].__getitem__) for s in STATES}
        return _matrix(q_values(self.mdp, policy_values(self.mdp, myopic)))

    @mistake("You divided by 1 − γ. A cycle of two steps repeats with the factor γ², so divide by 1 − γ².")
    def cycle_as_one_step(self) -> Answers | None:
        if not self._cycles:
            return None
        return _matrix(q_values(self.mdp, {s: (1 + self.discount) * v for s, v in self._optimum[1].items()}))


def _next(state: str, action: str) -> str:
    return state if action == "stay" else OTHER[state]


def _matrix(q: Mapping[str, Mapping[str, Fraction]]) -> Answers:
    return {"q": [[q[s][a] for a in ACTIONS] for s in STATES]}
