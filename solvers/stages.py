"""A policy's values as one finds them by hand: a state at a time, and together only where they must be."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from .carry import Carry, exact
from .linear import ZERO, Equation, dot, solve
from .mdp import MDP, Policy
from .planning import Values, policy_equations, policy_values


class Stage(NamedTuple):
    """States that depend only on each other and on `known` values."""

    equations: dict[str, Equation]
    known: Values
    reduced: dict[str, Equation]
    """The equations with the known values moved into the reward."""
    v: Values


def policy_stages(mdp: MDP, policy: Policy, carry: Carry = exact) -> tuple[Values, list[Stage]]:
    """V of every state, and the stages that found it. Carries each V once its whole stage is solved."""
    if mdp.discount == 1:
        policy_values(mdp, policy)  # refuses a loop that pays for ever
    left = policy_equations(mdp, policy)
    known: Values = dict.fromkeys(mdp.terminal, ZERO)
    stages = []
    while left:
        group = min((_reachable(state, left) for state in left), key=len)
        equations = {state: left.pop(state) for state in list(left) if state in group}
        reduced = {state: _reduced(equation, known, mdp.discount) for state, equation in equations.items()}
        pays = any(equation.reward for equation in reduced.values())
        solved = solve(reduced, mdp.discount) if pays else dict.fromkeys(reduced, ZERO)
        stages.append(Stage(equations, known, reduced, {s: carry(value) for s, value in solved.items()}))
        known = known | stages[-1].v
    return known, stages


def _reachable(state: str, equations: Mapping[str, Equation]) -> list[str]:
    found = [state]
    for current in found:
        found += [s for s in equations[current].successors if s in equations and s not in found]
    return found


def _reduced(equation: Equation, known: Values, discount: Fraction) -> Equation:
    settled = dot((p, known[s]) for s, p in equation.successors.items() if s in known)
    unknown = {s: p for s, p in equation.successors.items() if s not in known}
    return Equation(equation.reward + discount * settled, unknown)
