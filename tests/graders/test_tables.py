from fractions import Fraction

import pytest

from bellmark.graders import BadKey, Matrix, Unreadable, Vector

Q = Matrix([[0, 0], [0, 0]], rows=["A", "B"], columns=["stay", "move"])
SQUARE = Matrix([[0, 0], [0, 0]])
WIDE = Matrix([[0] * 3] * 2, rows=["A", "B"], columns=["left", "stay", "right"])
CHAIN = Matrix([[0, 0], [0, 0]], rows=["s1", "s2"], columns=["s1", "s2"])
LIST = Vector([0] * 3)
STATES = Vector([0] * 3, labels=["s1", "s2", "s3"])
ACTIONS = Vector([0] * 3, labels=["left", "stay", "right"])
STEPS = Vector([0] * 3, labels=["Step 1", "Step 2", "Step 3"])
SQUARES = Vector([0] * 3, labels=["$V(1,1)$", "$V(1,2)$", "$V(2,1)$"])

ANY_SQUARE = [
    *["second row: 3, 4\nfirst row: 1.5, -2", "1.5 & -2\n3 & 4"],
    *["1.5, -2\n3, 4", "1.5 -2\n3 4", "1.5\t-2\r\n3\t4\r\n", "1.5, -2; 3, 4", "1.5,-2;3,4;", "1.5;-2\n3;4"],
    *["1,5; -2\n3; 4", "1,5 -2\n3 4", "1,5, -2\n3, 4", "1.5, -2, 3, 4", "1.5 -2 3 4", "1.5; -2; 3; 4"],
    *[
        "1.5\n\n-2\n\n3\n\n4",
        "1,5\n-2\n3\n4",
        "1.5, -2 | 3, 4",
        "| 1.5 | -2 |\n| 3 | 4 |",
        "\t1.5, -2\n\t3, 4",
    ],
    *["[1.5, -2]\n[3, 4]", "(1.5, -2), (3, 4)", "((1.5,-2),(3,4))", "{{1.5, -2}, {3, 4}}", "[1.5 -2\n 3 4];"],
    *["array([[ 1.5, -2. ],\n       [ 3. ,  4. ]])", "np.array([[1.5, -2], [3, 4]], dtype=float32)"],
    *["Matrix([[3/2, -2], [3, 4]])", "[[Fraction(3, 2), Fraction(-2, 1)], [np.float64(3.0), 4]]"],
    *[
        "Q =\n\n   1.5000  -2.0000\n   3.0000   4.0000",
        "Q* = [[1.5, -2], [3, 4]].",
        "My answer\n1.5, -2\n3, 4",
    ],
    *["     [,1] [,2]\n[1,]  1.5   -2\n[2,]  3.0    4", "     0  1\n0  1.5 -2\n1  3.0  4"],
    *["2×2 Matrix{Float64}:\n 1.5  -2.0\n 3.0   4.0", '"1.5, -2\n3, 4"', "```\n1.5, -2\n3, 4\n```"],
    r"$Q = \begin{pmatrix} \frac{3}{2} & -2 \\ 3 & 4 \end{pmatrix}$",
    "\\left[\\begin{array}{c|c}\n1{,}5 & -2 \\\\ \\hline\n3 & 4\n\\end{array}\\right]",
    *["1 + 0.5  -2\n6 / 2  2 x 2", "1 1/2, -2\n3, 4", "1½ −2\n3 4", "3/2 = 1.5, -2\n3, 2*2 = 4"],
    *["A: 1.5, -2\nB: 3, 4", "A = [1.5, -2], B = [3, 4]", "A 1.5 -2\nB 3 4", "A, 1.5, -2\nB, 3, 4"],
    *[
        "Row 2: 3, 4\nRow 1: 1.5, -2",
        "1) 1.5, -2\n2) 3, 4",
        "1. 1.5, -2\n2. 3, 4",
        "stay, move\n1.5, -2\n3, 4",
    ],
    *["Q(A,stay)=1.5, Q(A,move)=-2, Q(B,stay)=3, Q(B,move)=4", "A: stay=1.5, move=-2\nB: stay=3, move=4"],
    *["s0: 1.5, -2\ns1: 3, 4", "{0: [1.5, -2], 1: [3, 4]}", "Answer:\nA: 1.5, -2\nB: 3, 4"],
]
LABELLED_SQUARE = [
    *[
        "B: 3, 4\nA: 1.5, -2",
        "b: 3 4; a: 1,5 -2",
        "State B: 3, 4\nState A: 1.5, -2",
        "Q(B,·) = (3, 4), Q(A,·) = (1.5, -2)",
    ],
    *["move, stay\n-2, 1.5\n4, 3", "\tmove\tstay\nB\t4\t3\nA\t-2\t1.5", "   move stay\nA: -2 1.5\nB: 4 3"],
    *[
        "A B\nstay 1.5 3\nmove -2 4",
        "B, A\n3, 1.5\n4, -2",
        "move: -2, 4\nstay: 1.5, 3",
        ",stay,move\nA,1.5,-2\nB,3,4",
    ],
    "| Q | move | stay |\n|---|---|---|\n| A | -2 | 1.5 |\n| B | 4 | 3 |",
    *[
        "Q\n\nmove\n\nstay\n\nB\n\n4\n\n3\n\nA\n\n-2\n\n1.5",
        "stay\nmove\n1.5\n-2\n3\n4",
        "B\n3\n4\nA\n1.5\n-2",
    ],
    *[
        "Q(B,move)=4, Q(A,stay)=1.5, Q(B,stay)=3, Q(A,move)=-2",
        "Q*(b, m) = 4\nQ*(b, s) = 3\nQ*(a, m) = -2\nQ*(a, s) = 1.5",
    ],
    *["B,move: 4, B,stay: 3, A,move: -2, A,stay: 1.5", "B move 4\nB stay 3\nA move -2\nA stay 1.5"],
    *[
        "Q[B][move] = 4; Q[B][stay] = 3; Q_A_move = -2; A-stay = 1.5",
        "B,move,4\nB,stay,3\nA,move,-2\nA,stay,1.5",
    ],
    "{'B': {'move': 4, 'stay': 3}, 'A': {'move': -2, 'stay': 1.5}}",
    "{('B', 'move'): 4, ('B', 'stay'): 3, ('A', 'move'): -2, ('A', 'stay'): 1.5}",
    *[
        'Q = {\n  "B": [3, 4],\n  "A": [1.5, -2]\n}',
        "move=-2, stay=1.5\nmove=4, stay=3",
        "A = [[1.5, -2], [3, 4]]",
    ],
    r"\begin{align} Q^*(B,\text{move}) &= 4 \\ Q^*(B,\text{stay}) &= 3 \\"
    r"Q(A,move) &= -2 \\ Q(A,stay) &= 1.5\end{align}",
    "Q(B,move) = 2 + 2 = 4\nQ(B,stay) = r + γV(B) = 3\nQ(A,move) = -2\nQ(A,stay) = 1.5",
]
ANY_LIST = [
    *["Step 1\n\n1.5\n\nStep 2\n\n-2\n\nStep 3\n\n3", "After step 2: -2\nStep 1: 1.5\nStep 3: 3"],
    *[
        "1.5, -2, 3",
        "1.5,-2,3,",
        "1.5, -2 and 3",
        "1.5, -2, and 3.",
        "1,5, -2, 3",
        "1,5\n-2\n3",
        "1,5 -2 3",
        "1.5 -2, 3",
    ],
    *[
        "[[1.5], [-2], [3]]",
        "[[1.5, -2, 3]]",
        "[1.5 -2 3]'",
        "(1.5, -2, 3)^T",
        "⟨1.5, -2, 3⟩",
        "<1.5, -2, 3>",
    ],
    *["tensor([ 1.5000, -2.0000,  3.0000])", "c(1.5, -2, 3)", "[1]  1.5 -2.0  3.0", "['1,5', '-2', '3']"],
    *["[ 1.5 -2.\n  3. ]", "1.5, -2,\n3", "• 1.5\n• -2\n• 3", "- 1.5\n- -2\n- 3", "1. 1.5\n2. -2\n3. 3"],
    *[
        "1) 1.5 2) -2 3) 3",
        "(1) 1.5\n(2) -2\n(3) 3",
        "Step 3: 3\nStep 1: 1.5\nStep 2: -2",
        "V = (1.5, -2, 3)",
    ],
    *[
        "0    1.5\n1   -2.0\n2    3.0\ndtype: float64",
        "x = 1.5, y = -2, z = 3",
        "150 % -200 % 300 %",
        "(3/2), (-2), (1+2)",
    ],
    *[r"\frac{3}{2}, -2, 3", r"$1.5$, $-2$, $3$", r"\begin{bmatrix}1.5\\-2\\3\end{bmatrix}", "1.5 | -2 | 3"],
    *["Q(B,go)=1.5, Q(A,go)=-2, Q(B,go)=3", "1: Q(B,go) = 1.5\n2: Q(A,go) = -2\n3: Q(B,go) = 3"],
    "Step 1: Q(B,go) = 0.5*(3) = 1.5\nStep 2: Q(A,go) = -2\nStep 3: Q(B,go) = 3",
]
READINGS = [
    *[(grader, typed, "1.5 -2 3 4") for grader in (SQUARE, Q) for typed in ANY_SQUARE],
    *[(Q, typed, "1.5 -2 3 4") for typed in LABELLED_SQUARE],
    *[(grader, typed, "1.5 -2 3") for grader in (LIST, STATES, STEPS) for typed in ANY_LIST],
    (STATES, "V(s3)=3, V(s1)=1.5, V(s2)=-2", "1.5 -2 3"),
    (STATES, "V*(s_3) = 3 V*(s₁) = 1,5 V*(S2) = -2", "1.5 -2 3"),
    (STATES, "s3 s1 s2\n3 1.5 -2", "1.5 -2 3"),
    (STATES, "s3 → 3, s1 -> 1.5, s2 → -2", "1.5 -2 3"),
    (STATES, "Values:\n- s3: 3\n- s1: 1.5\n- s2: -2", "1.5 -2 3"),
    (SQUARES, "(2,1): 3, (1, 2): -2, V(1,1) = 1.5", "1.5 -2 3"),
    (ACTIONS, "P(left) = P(right) = 0.1, P(stay) = 0.8", "0.1 0.8 0.1"),
    (ACTIONS, "π(right|s) = ε/3 = 0.1; π(stay|s) = 0.7; π(left|s) = 0.2", "0.2 0.7 0.1"),
    (ACTIONS, "R: 10%, L: 20%, S: 70%", "0.2 0.7 0.1"),
    (ACTIONS, "→ 0.1, ← 0.2, stay 0.7", "0.2 0.7 0.1"),
    (ACTIONS, "left=0.2, stya=0.7, right=0.1", "0.2 0.7 0.1"),
    (CHAIN, "P(s2|s1)=1, P(s1|s1)=0, P(s1|s2)=0.3, P(s2|s2)=0.7", "0 1 0.3 0.7"),
    (CHAIN, "s2 s1\ns2 0.7 0.3\ns1 1 0", "0 1 0.3 0.7"),
    (CHAIN, "{'s2': {'s2': 0.7, 's1': 0.3}, 's1': {'s2': 1, 's1': 0}}", "0 1 0.3 0.7"),
    (WIDE, "left: 1, 4\nright: 3, 6\nstay: 2, 5", "1 2 3 4 5 6"),
    (SQUARE, "39,40\n39,40", "39 40 39 40"),
    (SQUARE, "1. 5.\n2. 7.", "1 5 2 7"),
    (LIST, "[1] [2] [3], ", "1 2 3"),
    (ACTIONS, "← 0.1 → 0.1 stay 0.8", "0.1 0.8 0.1"),
    (LIST, "1,250.5, 2, 3", "1250.5 2 3"),
    *[
        (LIST, typed, "1 _ 3")
        for typed in ("1, , 3", "1,,3", "1, -, 3", "1 ? 3", "1\n_\n3", "1\t\t3", "1;;3")
    ],
    *[(STATES, typed, "1 _ 3") for typed in ("s3: 3, s1: 1", "s1: 1\ns2:\ns3: 3", "s1 = 1, s2 = ?, s3 = 3")],
    *[(LIST, typed, "1 2 _") for typed in ("1, 2,", "1;2;", "1\t2\t", "1. 1\n2. 2")],
    *[(LIST, typed, "_ 2 3") for typed in (", 2, 3", "\t2\t3", "_, 2, 3", "x:\ny: 2\nz: 3")],
    *[(Q, typed, "_ _ 3 4") for typed in ("B: 3, 4", "-, -\n3, 4", "A:\nB: 3, 4", "B = [3, 4]")],
    *[(Q, typed, "_ _ _ _") for typed in ("", ",\n,", "[]", "?", "_, _\n_, _")],
    (Q, "Q(A,move) = Q(B,move) = 4", "_ 4 _ 4"),
    (STATES, "s2: 0,5", "_ 0.5 _"),
]
REFUSALS = [
    (WIDE, "1, 4\n2, 5\n3, 6", "3 rows"),
    (WIDE, "[[1, 4], [2, 5], [3, 6]]", "3 rows"),
    (WIDE, "1 4; 2 5; 3 6", "3 rows"),
    (Q, "1, 2\n3", "1 entry where 2"),
    (Q, "1, 2, 3\n4", "3 entries where 2"),
    (Q, "1, 2", "2 entries where 4"),
    (Q, "1\n2\n3", "3 rows"),
    (Q, "0,5 0,5\n1,5", ""),
    (Q, "0,05\n0,25", ""),
    (Q, "[[1, 2], [3, 4]]^T", ""),
    (Q, "1, 2\n3, 4\n\n5, 6\n7, 8", ""),
    (Q, "A: 1, 2\nA: 3, 4", "two answers"),
    (Q, "B: 1, 2\nC: 3, 4", "not in order"),
    (Q, "1, 2\nA: 3, 4", "no label"),
    (Q, "Q(move, stay):\n1, 2\n3, 4", "another order"),
    (Q, "Q(s1,move)=1, Q(s1,stay)=2, Q(s2,move)=3, Q(s2,stay)=4", "not in order"),
    (Q, "bottom: 1, 2\ntop: 3, 4", "not one of the question's labels"),
    (Q, "AS=1, BS=2, AM=3, BM=4", "not one of the question's labels"),
    (Q, "Transposed:\n1, 2\n3, 4", "swap"),
    (Q, "1, 2-Jan\n3, 4", "date"),
    (Q, "1 2026-01-02\n3 4", "date"),
    (SQUARE, "B: 1, 2\nA: 3, 4", "not in order"),
    (SQUARE, "Q(A,stay)=1, Q(B,stay)=2, Q(A,move)=3, Q(B,move)=4", "not in order"),
    (SQUARE, "Q(A,stay)=1, Q(A,move)=2, Q(B,move)=3, Q(B,stay)=4", "not in order"),
    (SQUARE, "a2 a1\n1 2\n3 4", "not in order"),
    (LIST, "V(s2)=1, V(s1)=2, V(s3)=3", "not in order"),
    (LIST, "1, 3 1/2", "2 entries where 3"),
    (LIST, "1 - 2 3", "2 entries where 3"),
    (LIST, "1, 2 -3, 4", "sum or several"),
    (LIST, "1,-2,3,4", "4 entries"),
    (LIST, "1.5, 2,3, 4", ""),
    (ACTIONS, "right one: 1, middle one: 2, left one: 3", "not in order"),
    (LIST, "1, 1,234, 3", "thousands"),
    (LIST, "- 1\n- 2\n- 3", "bullets or minus"),
    (LIST, "1, 2+2=5, 3", "does not give"),
    (LIST, "minus 1, 2", ""),
    (LIST, "1, " * 2000, "longer than"),
    (LIST, "5", "1 entry where 3"),
    (STATES, "s1 - 1, s2 - 2, s3 - 3", "minus sign"),
    (ACTIONS, "left", "no values"),
    (STATES, "s0: 1, s1: 2, s2: 3", "not in order"),
    (STATES, "(V(s2), V(s1), V(s3)) = (1, 2, 3)", "another order"),
    (Vector([0] * 4), "4,5\n7,29", ""),
]


def cells(text):
    return tuple(None if cell == "_" else Fraction(cell) for cell in text.split())


@pytest.mark.parametrize(("grader", "typed", "expected"), READINGS)
def test_reading(grader, typed, expected):
    assert grader.read(typed) == cells(expected)


@pytest.mark.parametrize(
    ("grader", "typed", "cause"), REFUSALS, ids=lambda value: str(value)[:30].split(" at ")[0]
)
def test_refusal_names_its_cause(grader, typed, cause):
    with pytest.raises(Unreadable) as refusal:
        grader.read(typed)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    ("boxes", "expected"),
    [
        (["1", "-2.5", "1/4", "007"], "1 -2.5 0.25 7"),
        (["0,5", "", " 1 1/2 ", "B: 3"], "0.5 _ 1.5 3"),
        (["", "", "", "4"], "_ _ _ 4"),
        (["", " ", "", ""], "_ _ _ _"),
        (['"1"', r"\frac{1}{2}", "'3", "V =\n4"], "1 0.5 3 4"),
    ],
)
def test_boxes_are_read_on_their_own(boxes, expected):
    for grader in (Q, Vector([0] * 4)):
        assert grader.read(grader.join(boxes)) == cells(expected)


@pytest.mark.parametrize("box", ["1, 2", "1 2", "1\n2", "1\t2", '1", "2', "[1", "1,234"])
def test_a_box_never_spills_into_the_next(box):
    assert Q.grade(Q.join([box, "", "3", "4"])).status == "unreadable"


def test_credit_is_per_cell_and_an_empty_cell_loses_only_itself():
    verdict = Matrix([[1, 2], [3, 4]]).grade("1, ?\n3, 5")
    assert (verdict.status, verdict.credit) == ("partial", Fraction(1, 2))
    assert (verdict.cells, verdict.read_as) == ((True, None, True, False), "1, _\n3, 5")


def test_large_tables_are_read():
    key = [[Fraction(r * 7 + c, 8) for c in range(4)] for r in range(48)]
    assert Matrix(key).grade(str([[float(cell) for cell in row] for row in key])).status == "correct"
    long = Vector([Fraction(7**150 + n, 7**149) for n in range(48)], 0)
    assert long.grade(long.write(long.key)).status == "correct"


@pytest.mark.parametrize(
    "build",
    [
        lambda: Vector([]),
        lambda: Vector("123"),
        lambda: Vector([1, 2], labels=["A"]),
        lambda: Matrix([[1, 2], [3]]),
        lambda: Matrix([1, 2]),
        lambda: Matrix([]),
    ],
)
def test_bad_keys_are_the_authors_error(build):
    with pytest.raises(BadKey):
        build()
