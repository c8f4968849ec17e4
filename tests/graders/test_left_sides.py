"""What may stand before "= 4" if 4 is to be the answer."""

import pytest

from bellmark.graders import Formula, Matrix, Number, Policy, Vector

STATES = Vector([3, 4], labels=["A", "B"])
Q = Matrix([[8, 6], [4, 5]], rows=["A", "B"], columns=["stay", "move"])

EQUATIONS = [
    *["2V", "2 V", "2*V", "V*2", "V * 2", "V x 2", "2(V)", "(2)V", "0.1V", ".1V", "0,1V", "2x", "2V_B"],
    *["V - 1", "V-1", "V + 1", "1 - V", "1 + 2V", "1 + 0.5V", "(V+1)", "V/2", "1/V", r"\frac{V}{2}", "-V"],
    *["V^2", "V²", "V**2", "V^{2}", "sqrt(V)", "√V", "ln V", "e^V", "2^V", "abs(V)", "twice V", "V minus 1"],
    *["(1-γ)V", "V(1-γ)", "V(1 - 0.9)", "V - γV", "V-γV", "γV", "gamma V", "V - r", "V - 0.9V", "x + y"],
    *["2V(B)", "V(B)-1", "V(B) - 1", "V(B)/2", "V(B)^2", "-V(B)", "γV(B)", "V(B)-V(A)", "V(B) + 0.9V(A)"],
    *["2V*", "V*(B)/2", "V^*(B) + 1", "0.1 V^π(B)", "Q(B,stay)*2", "50% V", "V*(1-γ)", "(1-γ)V = r"],
    *["Answer: 2V", "so 2V", "V = 1 + 0.75V => 0.25V", "V = 1 + 0.75V, 0.25V", "V = 1 + 0.75V so 0.25V"],
]
LABELS = [
    *["V", "V*", "V^*", "V*(B)", "V^*(B)", "V^π(B)", r"V^{\pi}(B)", "V_2(B)", "V^2(B)", "V^{(2)}(B)", "V2"],
    *["V_{k+1}(B)", "V_k+1(B)", "Q(B,stay)", "Q(B, go-left)", "V(-1)", "V(1,2)", "G_{t+1}", "G₀", "E[G]"],
    *["Q-value", "the 3-step return", "2nd value", "value of state 2", "Step 2 V(B)", "(a) V"],
    *["max_a Q(B,a)", "max(Q(B,stay), Q(B,move))", "∂J/∂θ", "∇ ln π(a|s)", "ΔV", "γ", "γ*", "V* of B"],
    *["ε-greedy value", "return (γ=0.9)", "Answer: V", "V'", "π(a|s)", "TD(0) estimate", "V^{\\pi_1}(B)"],
]
WORKING = [
    *["r + γV(B)", "R + gamma*V(s')", "r + γV", "1 + 0.9V(B)", "1 + 0.9*max Q(B,a)", "0.5V(A) + 0.5V(B)"],
    *["Q + α(r + γ max Q' - Q)", "(1-α)Q + α·target", "0.8(1 + γV*(B))", "r/(1-γ)", "2/(1-γ)", "r_1 + γr_2"],
    *["1 + 2γ + 3γ^2", r"\sum_t \gamma^t r_t", "1 - ε + ε/3", "V = 1 + 0.75V", "V = 1 + 0.75V so V"],
    *["V = 2V(A)", "Q ← Q + 0.5(6 - Q)", "V = 1 + 0.75V\n", "2 + 1 + ...", "r + γV(B) = 2 + 2"],
]


@pytest.mark.parametrize("side", [*EQUATIONS, "2γ", "γ^2", "1 - γ", "|V|", "V = 1 + 0.75V\n0.25V"])
@pytest.mark.parametrize("sign", [" = ", "=", " ≈ "])
def test_an_unsolved_equation_goes_to_a_person(side, sign):
    assert Number(4).grade(f"{side}{sign}4").status == "unreadable"


@pytest.mark.parametrize("side", EQUATIONS)
def test_an_equation_is_no_cell_and_no_formula(side):
    typed = [f"3, {side} = 4", f"V(A) = 3\n{side} = 4", f"{side} = 3, 4", f"{side} = [3, 4]"]
    for text in [*typed, f"A: 3\nB: {side} = 4", STATES.join(["3", f"{side} = 4"])]:
        assert STATES.grade(text).status == "unreadable", text
    assert Formula("1/(1-gamma)").grade(f"{side} = 1/(1-γ)").status == "unreadable"


@pytest.mark.parametrize("side", LABELS + WORKING)
def test_a_label_or_working_gives_its_result(side):
    assert Number(4).grade(f"{side} = 4").status == "correct"
    assert STATES.grade(STATES.join(["3", f"{side} ≈ 4"])).status == "correct"


@pytest.mark.parametrize("working", ["1 + 0.75V(B)", "1 + 0.75V", "2V(A) - 2", "r + γV(A)"])
def test_a_cells_label_names_its_working(working):
    assert STATES.grade(f"V(A) = 3\nV(B) = {working} = 4").status == "correct"


@pytest.mark.parametrize("typed", ["4 = V^2", "4 = V*2", "4 = 2V", "2V: 4", "2V is 4", "2V → 4"])
def test_an_equation_in_other_spellings(typed):
    assert Number(4).grade(typed).status == "unreadable"


@pytest.mark.parametrize("typed", ["(3.5)", " (3.50) ", "(3)", "($3.50)", "(1,234.50)", "(35%)", "'(3.5)"])
def test_a_lone_number_in_brackets_may_be_negative(typed):
    assert "spreadsheet's negative" in Number("3.5").grade(typed).message
    for text in (f"3\t{typed}", f"A: 3\nB: {typed}", STATES.join(["3", typed])):
        assert STATES.grade(text).status == "unreadable", text


@pytest.mark.parametrize("typed", ["(-3.5)", "-(3.5)", "(-7/2)", "0 - (3.5)", "-1*(3.5)", "(0) - 3.5"])
def test_other_brackets_are_arithmetic(typed):
    assert Number("-3.5").grade(typed).status == "correct"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("2.500 000 000 1", "2.5000000001"),
        ("-2,500\u202f000\u202f1", "-2.5000001"),
        ("3.141 59", "3.14159"),
        ("1 234.567 891", "1234.567891"),
        (r"V = 0.123\,456", "0.123456"),
        ("1.234 567e3", "1234.567"),
    ],
)
def test_decimals_in_groups_of_three(typed, value):
    assert Number(value, 0).grade(typed).status == "correct"
    assert Vector([value, 1], 0).grade(f"{typed.removeprefix('V = ')}; 1").status == "correct"


@pytest.mark.parametrize(
    "typed", ["2.5 000", "2.500 1", "2.500 2.500", "0.333 1/3", "2.500 00 1", "2.500 100.5"]
)
def test_other_spaces_part_two_values(typed):
    assert Number("2.5").grade(typed).status == "unreadable"


def test_a_space_still_parts_cells():
    assert Vector(["0.125", 250]).grade("0.125 250").status == "correct"


@pytest.mark.parametrize(
    ("grader", "typed", "cells"),
    [
        (Q, "part 1: 8; part 2: 6; part 3: 4; part 4: 5", (True,) * 4),
        (Q, "Part 2: 6,0\nPart 1: 16/2\nPart 3: 4\nPart 4: 9", (True, True, True, False)),
        (Q, "part 1: 8; part 2: ; part 3: 4; part 4:", (True, None, True, None)),
        (Vector([8, 6], labels=["s2", "s1"]), "part 1: 8; part 2: 6", (True, True)),
        (Policy(["up", "left"], ["up", "left"], labels="AB"), "part 1: up; part 2: left", (True, True)),
        (Number(8), "part 1: 8", (True,)),
    ],
)
def test_numbered_boxes(grader, typed, cells):
    assert grader.grade(typed).cells == cells


@pytest.mark.parametrize(
    "typed", ["part 1: 8; part 2: 6; part 3: 4", "part 1: 8; part 1: 6; part 3: 4; part 4: 5"]
)
def test_numbered_boxes_that_do_not_add_up(typed):
    assert Q.grade(typed).status == "unreadable"
