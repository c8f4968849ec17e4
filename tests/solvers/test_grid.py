import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from bellmark.solvers.errors import SolverError
from bellmark.solvers.grid import MOVES, WALL, Cell, Grid, Kind, Pay, Slip
from bellmark.solvers.mdp import MDP

OPEN, GOAL, CLIFF = Cell(), Cell(kind=Kind.TERMINAL), Cell(F(-100), Kind.CLIFF)
WIN, LOSE = Cell(F(1), Kind.TERMINAL), Cell(F(-1), Kind.TERMINAL)
JUMPS = [("r0c1", "r4c1", 10), ("r0c3", "r2c3", 5)]
PUBLISHED_GRIDS = {
    "mit-mario-q-horizon": Grid(
        [[Cell(F({3: 1, 6: -10}.get(n, 0)), name=str(n)) for n in range(r, r + 3)] for r in (1, 4, 7)],
        Pay.LEAVING,
        special=[("6", "up", "3", F(4, 5), F(-10)), ("6", "up", "2", F(1, 5), F(-10))],
    ),
    "sb-5x5-random-policy": Grid(
        [[OPEN] * 5] * 5,
        bump_reward=F(-1),
        special=[(s, move, s2, F(1), F(r)) for s, s2, r in JUMPS for move in MOVES],
    ),
    "sb-4x4-random-policy": Grid(
        [[GOAL, *[OPEN] * 3], [OPEN] * 4, [OPEN] * 4, [*[OPEN] * 3, GOAL]], step_reward=F(-1)
    ),
    "sb-cliff-optimal": Grid(
        [*[[OPEN] * 12] * 3, [OPEN, *[CLIFF] * 10, GOAL]], step_reward=F(-1), start=(3, 0)
    ),
    "rn-4x3-step-reward-switches": Grid(
        [[OPEN, OPEN, OPEN, WIN], [OPEN, WALL, OPEN, LOSE], [OPEN] * 4],
        step_reward=F(-1, 25),
        slip=F(1, 5),
        exit_action=True,
    ),
}


def outcomes(mdp):
    return {(s, a): set(effect.outcomes) for s, row in mdp.effects.items() for a, effect in row.items()}


@pytest.mark.parametrize("name", PUBLISHED_GRIDS)
def test_a_layout_gives_the_published_transitions(name):
    cases = json.loads(Path(__file__).with_name("published.json").read_text(encoding="utf-8"))
    [given] = [case["input"]["mdp"] for case in cases if case["id"] == name]
    published = MDP.of(given["transitions"], 1, given["terminal"])
    built = PUBLISHED_GRIDS[name].mdp(1)
    assert (outcomes(built), built.terminal) == (outcomes(published), published.terminal)


@pytest.mark.parametrize(
    ("rules", "action", "expected"),
    [
        ({}, "right", {("r0c1", 1, 5)}),
        ({}, "left", {("r0c0", 1, 2)}),
        ({"pay": Pay.LEAVING}, "right", {("r0c1", 1, 2)}),
        ({"stay_action": True, "slip": F(1, 2), "bump_reward": F(-9)}, "stay", {("r0c0", 1, 2)}),
        ({"slip": F(1, 4), "slip_to": Slip.STAY}, "right", {("r0c1", F(3, 4), 5), ("r0c0", F(1, 4), 2)}),
        ({"slip": F(3, 4), "slip_to": Slip.OTHER}, "left", {("r0c1", F(1, 4), 5), ("r0c0", F(3, 4), 2)}),
    ],
)
def test_conventions(rules, action, expected):
    assert outcomes(Grid([[Cell(F(2)), Cell(F(5))]], **rules).mdp(0))["r0c0", action] == expected


def test_blocked_moves_can_be_withheld():
    assert Grid([[OPEN, OPEN], [WALL, OPEN]], blocked_moves=False).mdp(0).actions("r0c0") == ("right",)


@pytest.mark.parametrize(
    ("cells", "rules", "reason"),
    [
        ([[OPEN], [OPEN, OPEN]], {}, "same length"),
        ([[OPEN]], {"slip": F(2)}, "from 0 to 1"),
        ([[OPEN, CLIFF]], {}, "needs a start"),
        ([[OPEN, WALL]], {"start": (0, 1)}, "open cell"),
        ([[OPEN, WIN]], {"pay": Pay.LEAVING}, "never be paid"),
        ([[Cell(name="A")] * 2], {}, "two states are named 'A'"),
        ([[OPEN]], {"blocked_moves": False}, "walled in"),
        ([[OPEN]], {"special": [("r0c0", "fly", "r0c0", F(1), F(0))]}, "no move 'fly'"),
    ],
)
def test_a_malformed_grid_is_refused(cells, rules, reason):
    with pytest.raises(SolverError, match=reason):
        Grid(cells, **rules).mdp(0)
