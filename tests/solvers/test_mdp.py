from fractions import Fraction as F

import pytest

from bellmark.solvers.errors import SolverError
from bellmark.solvers.mdp import MDP, Outcome

LOOP = ("A", "go", "A", 1, 0)


@pytest.mark.parametrize(
    ("rows", "discount", "reason"),
    [
        ([("A", "go", "A", "0.9", 0)], 0, r"state 'A', action 'go': the probabilities sum to 0.9, not 1$"),
        ([("A", "go", "A", "0.333", 0)] * 3, 0, r'sum to 0.999, not 1 \(write a third as "1/3"\)'),
        ([LOOP, LOOP], 0, "sum to 2,"),
        ([("A", "go", "A", 2, 0), ("A", "go", "end", -1, 0)], 0, "'go': the probability -1 is negative"),
        ([("A", "go", "B", 1, 0)], 0, "leads to 'B', which has no action and is not listed as terminal"),
        ([LOOP, ("end", "go", "A", 1, 0)], 0, "'end' is terminal, yet its action 'go' leads to 'A'"),
        ([LOOP, ("end", "go", "end", 1, 5)], 0, "'end' is terminal, yet its action 'go' pays 5"),
        ([], 0, "no transition"),
        ([LOOP], "1.1", "from 0 to 1, not 1.1"),
        ([LOOP], "-1/3", "from 0 to 1, not -1/3"),
        ([LOOP], 0.9, "not exact"),
    ],
)
def test_a_malformed_mdp_is_refused(rows, discount, reason):
    with pytest.raises(SolverError, match=reason):
        MDP.of(rows, discount, ["end"])


def test_rows_are_merged_and_an_absorbing_terminal_is_accepted():
    rows = [("A", "go", "end", "1/4", 8)] * 2 + [("A", "go", "end", "1/2", 2), ("A", "go", "nowhere", 0, 1)]
    mdp = MDP.of([("end", "go", "end", 1, 0), *rows], 1, ["end"])
    assert mdp.effects == {"A": {"go": (5, (Outcome("end", F(1, 2), 8), Outcome("end", F(1, 2), 2)))}}
    assert (mdp.states, mdp.actions("A"), mdp.actions("end")) == (("A", "end"), ("go",), ())


@pytest.mark.parametrize(
    ("policy", "reason"),
    [
        ({}, "no action for state 'A'"),
        ({"A": "fly"}, "takes 'fly' in state 'A', whose actions are go"),
        ({"A": "go", "Z": "go"}, "'Z', which is not a state"),
        ({"A": {"go": F(1, 2)}}, "the policy in state 'A': the probabilities sum to 0.5"),
    ],
)
def test_a_malformed_policy_is_refused(policy, reason):
    with pytest.raises(SolverError, match=reason):
        MDP.of([LOOP], 0).action_probabilities(policy)
