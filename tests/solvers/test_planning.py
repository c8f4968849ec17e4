import subprocess
import sys
from fractions import Fraction as F

import mdptoolbox.mdp
import numpy as np
import pytest

from bellmark.solvers import planning
from bellmark.solvers.errors import SolverError
from bellmark.solvers.mdp import MDP
from bellmark.solvers.planning import (
    optimal,
    optimal_sweeps,
    policy_iteration,
    policy_sweeps,
    policy_values,
    q_values,
)
from bellmark.solvers.stages import equation_groups, solve_in_stages
from support.random_mdps import every_policy, random_mdp


def as_arrays(mdp):
    index = {state: i for i, state in enumerate(mdp.states)}
    moves = np.zeros((len(mdp.actions("s0")), len(index), len(index)))
    rewards = np.zeros_like(moves[:, 0].T)
    for state, row in mdp.effects.items():
        for a, effect in enumerate(row.values()):
            for target, probability, reward in effect.outcomes:
                moves[a, index[state], index[target]] += float(probability)
                rewards[index[state], a] += float(probability * reward)
    return moves, rewards, float(mdp.discount)


@pytest.mark.parametrize("states", [1, 2, 3, 5, 9, 20, 70])
def test_the_optimum_agrees_with_pymdptoolbox(states):
    for seed in range(30 if states < 20 else 3):
        mdp = random_mdp(seed, states)
        peer = mdptoolbox.mdp.PolicyIteration(*as_arrays(mdp))
        peer.run()
        solution = optimal(mdp)
        assert [float(v) for v in solution.v.values()] == pytest.approx(peer.V, abs=1e-9)
        assert all(f"a{a}" in best for a, best in zip(peer.policy, solution.policy.values(), strict=True))
        assert all(solution.v[s] == max(row.values()) for s, row in solution.q.items())


def test_sweeps_agree_with_pymdptoolbox():
    for seed in range(20):
        mdp = random_mdp(seed)
        peer = mdptoolbox.mdp.FiniteHorizon(*as_arrays(mdp), 4)
        peer.run()
        for sweep in optimal_sweeps(mdp, 4):
            assert [float(v) for v in sweep.v.values()] == pytest.approx(peer.V[:, 4 - sweep.horizon])


@pytest.mark.parametrize("seed", range(15))
def test_every_method_has_the_same_fixed_point(seed):
    mdp = random_mdp(seed, ends=True)
    solution, uniform = optimal(mdp), mdp.uniform_policy()
    assert policy_iteration(mdp, every_policy(mdp)[0])[-1].v == solution.v
    assert optimal_sweeps(mdp, 1, start=solution.v)[0].q == solution.q
    v = policy_values(mdp, uniform)
    assert all(v[s] == sum(row.values()) / 3 for s, row in q_values(mdp, v).items())


@pytest.mark.parametrize("discount", [F(9, 10), F(1)])
def test_the_float_guess_never_changes_the_answer(discount, monkeypatch):
    def outcome(mdp):
        try:
            return optimal(mdp).q
        except SolverError as error:
            return "infinite" in str(error)

    mdps = [random_mdp(seed, 5, 2, discount, True, [-2, -1, 0, 0, 0, 1], 2) for seed in range(150)]
    expected = [outcome(mdp) for mdp in mdps]
    monkeypatch.setattr(planning, "_LARGE", 0)
    assert [outcome(mdp) for mdp in mdps] == expected


def test_ties_are_all_reported_and_policy_iteration_keeps_its_action():
    mdp = MDP.of([("A", "x", "A", 1, 1), ("A", "y", "A", 1, 1), ("A", "z", "A", 1, 0)], "1/2")
    assert optimal(mdp).policy == {"A": ("x", "y")}
    [only] = policy_iteration(mdp, {"A": "y"})
    assert (only.best, only.improved) == ({"A": ("x", "y")}, {"A": "y"})


def test_sweeps_go_on_with_the_carried_objects():
    handed = []

    def plus_one(value):
        handed.append(value + 1)
        return handed[-1]

    mdp = MDP.of([("A", "x", "A", 1, 2), ("A", "y", "A", 1, 0)], "1/2")
    shown = [x for sweep in optimal_sweeps(mdp, 2, plus_one) for x in (*sweep.q["A"].values(), sweep.v["A"])]
    assert shown == [3, 1, 4, 5, 3, 6]
    assert all(a is b for a, b in zip(shown, handed, strict=True))
    handed.clear()
    assert [sweep.v["A"] for sweep in policy_sweeps(mdp, {"A": "x"}, 2, plus_one)] == handed == [3, F(9, 2)]


def test_three_or_more_simultaneous_unknowns_are_not_carried_into_each_other():
    mdp = random_mdp(0)
    v = policy_values(mdp, mdp.uniform_policy())
    carried, _ = solve_in_stages(mdp, equation_groups(mdp, mdp.uniform_policy()), lambda x: x + 1)
    assert carried == {s: x + 1 for s, x in v.items()}


@pytest.mark.parametrize(
    ("pairs", "values"), [("forwards", (5, 3.5)), ("backwards", (5.5, 3)), ("together", (5, 3))]
)
def test_the_second_of_a_pair_follows_from_the_first(pairs, values):
    mdp = MDP.of([("A", "x", "B", 1, 3), ("B", "x", "A", 1, 0)], "1/2")  # V = (4, 2)
    groups = equation_groups(mdp, {"A": "x", "B": "x"})
    assert tuple(solve_in_stages(mdp, groups, lambda x: x + 1, pairs)[0].values()) == values


@pytest.mark.parametrize(
    ("horizon", "start", "reason"),
    [(0, None, "at least 1"), (1, {"Z": F(1)}, "not a state"), (1, {"end": F(1)}, "worth 0")],
)
def test_bad_sweeps_are_refused(horizon, start, reason):
    with pytest.raises(SolverError, match=reason):
        optimal_sweeps(random_mdp(0, ends=True), horizon, start=start)


def test_exam_sized_problems_load_neither_numpy_nor_sympy():
    script = """
import sys
from bellmark.solvers import formulas, grid, mdp, planning, switches
planning.optimal(grid.Grid([[grid.Cell()] * 12] * 4).mdp("1/2"))
race = [("A", "x", "E", 1, 1), ("A", "y", "B", 1, 0), ("B", "y", "C", 1, 0), ("C", "y", "E", 1, 2)]
assert switches.discount_switches(mdp.MDP.of(race, 1, ["E"]))
assert not {"numpy", "sympy"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
