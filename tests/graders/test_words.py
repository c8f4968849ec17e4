from fractions import Fraction

import pytest

from bellmark.graders import BadKey, Choices, Policy

MOVES = ["up", "down", "left", "right"]
STEPS = list("12345678")
LETTERS = list("ABCDE")
SQUARES = ["(1, 1)", "(1, 2)", "(2, 1)"]
METHODS = ["Q-learning", "SARSA", "value iteration", "not enough information"]

CHOICES = [
    (
        MOVES,
        "up|right",
        ["Right and ↑", "U, R", "ur", "↑→", "^ >", "north & east", "up/right", "a* = {up, right}"],
    ),
    (
        MOVES,
        "up|right",
        [r"\uparrow, \rightarrow", "⬆️ ➡️", "The best actions are up and right.", "up\n->", "N E"],
    ),
    (MOVES, "", ["none", "None.", "∅", "{}", "[]", r"\emptyset", "none of them", "set()", "Answer: none"]),
    (MOVES, "up|down|left|right", ["all", "All of the above"]),
    (
        STEPS,
        "1|3|5",
        ["1, 3, 5", "1,3,5", "5 3 1", "135", "steps 1, 3 and 5.", "#1 #3 #5", "[1.0, 3.0, 5.0]"],
    ),
    (LETTERS, "A|C", ["A, C", "ac", "(a) and (c)", "C; A", "A) C)", "options A and C"]),
    (["true", "false"], "true", ["T", "TRUE", "yes", "y", "✓", "It is true"]),
    (["yes", "no"], "no", ["No.", "n", "false", "F"]),
    (["N", "E", "S", "W"], "N|W", ["north, west", "↑ ←", "NW", "up and left"]),
    (["s1", "s2", "s10"], "s1|s10", ["S1 S10", "s_1, s_{10}", "s₁ s₁₀", "1, 10", "states s1 and s10"]),
    (SQUARES, "(1, 1)|(2, 1)", ["(2,1), (1,1)", "{(1, 1) (2, 1)}"]),
    (METHODS, "Q-learning|value iteration", ["q learning, Value Iteration", "Qlearning and value-iteration"]),
    (METHODS, "not enough information", ["Not enough information"]),
    (["none", "some"], "none", ["None"]),
    (["-1", "0.5", "1"], "-1|0.5", ["-1, 0.5"]),
    (None, "up|right", ["Right and ↑", "R U", "up right", "UR", "{'up', 'right'}"]),
    (None, "s1|stay", ["S_1, Stay"]),
]
UNREADABLE_CHOICES = [
    (MOVES, ["up or right", "not up", "rihgt", "none, up", "up: no", "and", "up " * 500]),
    (STEPS, ["1-3", "1 to 3", "1.3", "9", "1/3/2026", "3-Jan", "11"]),
    (LETTERS, ["A-C", "F", "bad idea", "down", "dead"]),
    (["stay", "switch"], ["s"]),
    (["up", "down", "left", "right", "exit"], ["N"]),
    (["1", "2", "12", "21"], ["121"]),
    (None, ["up or right", "all", "@", "none, up", "I would turn left", "move left", "2^3", "4or5", "s2-s4"]),
]


@pytest.mark.parametrize(
    ("options", "typed", "chosen"), [(o, t, chosen) for o, chosen, texts in CHOICES for t in texts]
)
def test_choices_reading(options, typed, chosen):
    grader = Choices([], options)
    expected = (frozenset(chosen.split("|")) - {""},)
    assert grader.read(typed) == expected
    assert grader.read(grader.write(expected)) == expected


@pytest.mark.parametrize(("options", "typed"), [(o, t) for o, texts in UNREADABLE_CHOICES for t in texts])
def test_choices_refusal(options, typed):
    assert Choices([], options).grade(typed).status == "unreadable"


@pytest.mark.parametrize(
    ("typed", "status"),
    [("→↑", "correct"), ("up", "incorrect"), ("all", "incorrect"), ("none", "incorrect"), ("-", "blank")],
)
def test_choices_are_all_or_nothing(typed, status):
    assert Choices(["up", "right"], MOVES).grade(typed).status == status


def test_without_options_the_keys_spelling_does_not_matter():
    assert Choices(["North", "S1", "Value iteration"]).grade("↑, s1, value iteration").status == "correct"


NAMED = Policy(["up"] * 3, MOVES, labels=["A", "B", "C"])
OPEN = Policy(["up"] * 3, labels=["A", "B", "C"])
GRID = Policy(["up"] * 4, MOVES, columns=2, labels=["(1,1)", "(1,2)", "(2,1)", "(2,2)"])
STAY = Policy({"A": "stay", "B": "move"}, ["stay", "move"])
CLASH = Policy({"L": "left", "R": "left"}, ["left", "right"])
RIGHT_RIGHT_UP = [
    *[
        "right, right, up",
        "Right right UP",
        "RRU",
        "rru",
        "R R U",
        "→→↑",
        ">>^",
        "-> -> ^",
        "→, →, ↑",
        "R\nR\nU",
    ],
    *["['right', 'right', 'up']", "π = (R, R, U)", "right; right; up.", r"\rightarrow \rightarrow \uparrow"],
    *["C: up, A: right, B: right", "C ↑ A → B →", "C → up, A -> right, B - right", "π(C)=↑, π(A)=π(B)=→"],
    *["{'C': 'up', 'B': 'right', 'A': 'right'}", "C B A\nU R R", "state C: up\nstate A: R\nstate B: R"],
    *["s1: right, s2: right, s3: up", "1. right\n2. right\n3. up", "right, right and up"],
]
POLICIES = [
    *[(grader, typed, "right right up") for grader in (NAMED, OPEN) for typed in RIGHT_RIGHT_UP],
    *[(NAMED, typed, "right _ up") for typed in ("R-U", "R ? U", "right, , up", "C: up, A: right", "R - U")],
    *[
        (NAMED, t, "up/right left down")
        for t in ("up/right, L, D", "up or right left down", "{U, R}, L, D", "↑→ ← ↓")
    ],
    (NAMED, "A: up, right\nB: left\nC: down", "up/right left down"),
    (NAMED, "EEN", "right right up"),
    (NAMED, "", "_ _ _"),
    *[
        (GRID, t, "right down up left")
        for t in ("RD\nUL", "→ ↓\n↑ ←", "[[R, D], [U, L]]", "RDUL", ">v;^<", "R\nD\nU\nL")
    ],
    (GRID, "(2,2): left, (2,1): up, (1,2): down, (1, 1): right", "right down up left"),
    (GRID, "Row 1: R D\nRow 2: U L", "right down up left"),
    *[(STAY, t, "stay move") for t in ("stay, move", "SM", "B: move, A: stay", "A stay B move", "s m")],
    (STAY, "move in B, stay in A", None),
    (CLASH, "R: left, L: right", "right left"),
    *[(NAMED, t, None) for t in ("RR", "RRUU", "up, up", "up, not down, up", "R, R, jump", "A: up, A: down")],
    *[(NAMED, t, None) for t in ("RRU or RUU", "up", "s2: up, s1: up, s3: down")],
    (GRID, "RDU\nL", None),
]


@pytest.mark.parametrize(("grader", "typed", "expected"), POLICIES)
def test_policy_reading(grader, typed, expected):
    if expected is None:
        assert grader.grade(typed).status == "unreadable"
    else:
        cells = tuple(None if cell == "_" else frozenset(cell.split("/")) for cell in expected.split())
        assert grader.read(typed) == cells


def test_any_best_action_earns_a_state_but_listing_a_worse_one_does_not():
    grader = Policy([["up", "right"], ["up", "right"], "left", "down"], MOVES)
    verdict = grader.grade("right, up/right, left/up, _")
    assert (verdict.cells, verdict.credit) == ((True, True, False, None), Fraction(1, 2))
    assert verdict.read_as == "right, up/right, up/left, _"
    assert grader.write(grader.key) == "up, up, left, down"


def test_policy_boxes_are_read_on_their_own():
    assert NAMED.read(NAMED.join(["up, right", "", "←"])) == ({"up", "right"}, None, {"left"})


@pytest.mark.parametrize(
    "options", [["go left", "go right"], ["a1", "a2"], ["0", "1"], ["A", "B"], ["+1", "-1"]]
)
def test_a_written_policy_reads_back_whatever_the_names(options):
    for given in (options, None):
        grader = Policy({"A": options[1], "B": options[0], "1": options[0]}, given)
        assert grader.read(grader.write(grader.key)) == grader.key


@pytest.mark.parametrize(
    "build",
    [
        lambda: Choices(["jump"], MOVES),
        lambda: Choices(["a"], ["a", "A"]),
        lambda: Policy([]),
        lambda: Policy(["up", []]),
        lambda: Policy(["up"], labels=["A", "B"]),
    ],
)
def test_bad_keys_are_the_authors_error(build):
    with pytest.raises(BadKey):
        build()
