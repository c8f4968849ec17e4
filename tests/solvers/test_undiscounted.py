from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction as F

import pytest

from bellmark.solvers.errors import SolverError
from bellmark.solvers.mdp import MDP
from bellmark.solvers.planning import optimal, policy_values
from support.random_mdps import every_policy, random_mdp


def certain(*moves):
    """Each move is "state action next reward"."""
    return MDP.of([(s, a, s2, 1, r) for s, a, s2, r in map(str.split, moves)], 1, ["end"])


@pytest.mark.parametrize(
    ("moves", "values"),
    [
        (["A wait A 0", "A quit end -1"], [0]),
        (["A wait A -1", "A quit end -5"], [-5]),
        (["A go B 3", "B wait B 0"], [3, 0]),
        (["A go B 1", "B back A -2", "B quit end 0"], [1, 0]),
        (["A go B 1", "B back A -1", "A quit end 10"], [10, 9]),
        (["A go B 5", "A quit end 1", "B trap B -1", "B pay end -9"], [1, -9]),
    ],
)
def test_well_defined_optima(moves, values):
    assert list(optimal(certain(*moves)).v.values()) == [*values, 0]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (["A spin A 1", "A quit end 5"], "infinite: from state 'A'"),
        (["A go B 2", "B back A -1", "B quit end 0"], "infinite"),
        (["A quit end 0", "B trap B -1"], "state 'B' has no finite value"),
        (["A go B 1", "B back A -1"], "no terminal state can be reached"),
        (["A go B 1", "B back A -1", "A quit end 0"], "never settles"),
    ],
)
def test_ill_defined_optima_are_refused(moves, reason):
    with pytest.raises(SolverError, match=reason):
        optimal(certain(*moves))


def test_an_action_that_only_stalls_is_never_listed_first():
    solution = optimal(certain("A wait A 0", "A quit end 1"))
    assert (solution.v["A"], solution.policy["A"], solution.can_stall) == (1, ("quit", "wait"), True)


def test_a_policy_that_never_ends_has_a_value_only_if_the_rewards_stop():
    mdp = certain("A go B 3", "B wait B 0", "B fret B -1", "B quit end 7")
    assert policy_values(mdp, {"A": "go", "B": "wait"}) == {"A": 3, "B": 0, "end": 0}
    with pytest.raises(SolverError, match="never ends"):
        policy_values(mdp, {"A": "go", "B": "fret"})


def test_random_optima_match_brute_force_and_the_limit_of_discounting():
    seen = Counter()
    for seed in range(400):
        mdp = random_mdp(seed, 3, 2, 1, ends=True, rewards=[-2, -1, 0, 0, 0, 1], branches=2)
        nearly = optimal(replace(mdp, discount=1 - F(1, 10**12))).v
        try:
            solution = optimal(mdp)
        except SolverError as error:
            seen["refused"] += 1
            assert "infinite" not in str(error) or max(nearly.values()) > 10**6
            continue
        seen["stalls" if solution.can_stall else "solved"] += 1
        finite = []
        for policy in every_policy(mdp):
            with suppress(SolverError):
                finite.append(policy_values(mdp, policy))
        assert solution.v == {s: max(v[s] for v in finite) for s in mdp.states}
        assert all(abs(solution.v[s] - nearly[s]) < F(1, 10**6) for s in mdp.states)
        if solution.can_stall:
            assert policy_values(mdp, {s: best[0] for s, best in solution.policy.items()}) == solution.v
    assert min(seen[kind] for kind in ("refused", "stalls", "solved")) > 10
