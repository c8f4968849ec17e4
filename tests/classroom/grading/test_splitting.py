"""One text, typed by hand into a one-line box, that answers all of a question's parts."""

import csv

import pytest

from bellmark.classroom import check, grade, score
from bellmark.classroom.grading.splitting import split_answer, split_parts
from bellmark.graders import Number, Vector
from bellmark.templates.framework.parts import Part
from support.classes import read_csv
from support.packages import made, own_items
from support.practice import write_template

SOURCE = '''
from fractions import Fraction

from bellmark.templates import Part, Problem, Solution, drawn


class Doubling(Problem):
    """Each number is twice the one before it."""

    @drawn
    def n(self, rng) -> Fraction:
        """A number."""
        return rng.number(2, 900)

    def parts(self):
        return [
            Part.vector("values", "It, then doubled", ["s1", "s2"]),
            Part.number("total", "Doubled again"),
            Part.policy("policy", "Actions", ["s1", "s2"], ["left", "right"]),
        ]

    def solve(self, carry):
        second = carry(2 * carry(self.n))
        return Solution({"values": [self.n, second], "total": carry(2 * second), "policy": ["left", "right"]})
'''


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    home = tmp_path_factory.mktemp("splitting")
    write_template(home / "doubling", SOURCE)
    asked = [{"template": "doubling", "points": 5, "set": {"n": 7}}, {"template": "discounted-sum"}]
    return made(home, asked, "site", roster="id\n1\n")[1]


def graded(issued, folder, text, question="q1"):
    code = own_items(issued, "1")[question].code
    with (folder / "export.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("Username", "Question", "Answer"), (1, question, text.replace("CODE", code))]
        )
    return score(issued.exam.path, folder / "export.csv").students[0].questions[question]


def points(result):
    return [part.points for part in result.parts.values()]


@pytest.mark.parametrize(
    "text",
    [
        "CODE; (a); 7, 14; (b); 28; (c); left, right",
        "CODE;(a);7;14;(b);28;(c);left;right;",
        "CODE (a) 7, 14 (b) 28 (c) left, right",
        "CODE, (a), 7, 14, (b), 28, (c), left, right",
        "CODE(a)7,14(b)28(c)LR",
        "CODE: (A): 7, 14; (B): 28; (C): left, right",
        "CODE - (a) = 7, 14 | (b) = 28 | (c) = left, right",
        "(CODE) (a). 7, 14 / (b). 28 and (c). left, right",
        "CODE; A) 7, 14 b) 28 c) left, right",
        "CODE; (a) 7, 14; b) 28; (c) left, right",
        "CODE | [a] 7, 14 [b] 28 [c] left, right",
        "CODE. A. 7, 14; b. 28; c. left, right",
        "CODE a: 7, 14, b: 28, c: left, right",
        "CODE a = 7, 14; b = 28; c = left, right",
        "CODE; Part a: 7, 14; part b: 28; part c: left, right",
        "CODE; Part (a) 7, 14 Part (b) 28 Part (c) left, right",
        "CODE; values: 7, 14; total = 28; policy; left, right",
        "(c) s2: right; s1: left; (a) s1 = 7; s2 = 14; (b) 2(14) = 28, CODE",
        "CODE; (a); s2, s1; 14, 7; (b); 28; (c); left, right",
        "CODE; (a) 7, 14\n(b) 28; (c) left, right",
        "CODE; 7, 14; 28; left, right",
        "CODE; 7; 14;; 28;; left; right",
        "CODE; (a) “7”, “14”; (b) “28”; (c) “left”, “right”",
        'CODE;\xa0(a) "7",\xa0"14";\n(b) "28"; (c) "left", "right"\n',
    ],
)
def test_the_ways_to_type_it_on_one_line(issued, tmp_path, text):
    assert points(graded(issued, tmp_path, text)) == [2, 1, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a); 7; (b); 28; (c); left, right", [None, 1, 2]),
        ("(a) 7 (b) 28 (c) left, left", [None, 1, 1]),
        ("(a) 7, 14\n(b) 28 or 29\n(c) left, right", [2, None, 2]),
        ('(a) "7,0", ""; (b) "28"; (c) "left", "ri', [1, 1, None]),
        ("(a); (b); 28; (c)", [0, 1, 0]),
        ("(a) 7, 14; (c) left, right", [2, 0, 2]),
        # The answer to a part that has no label may be in the text that cannot be read.
        ("(a) 7, 14; 28; (c) left, right", [None, None, 2]),
        # Without labels, a piece that cannot be read may mean that the cuts are wrong.
        ("7; 14; 28", [None] * 3),
        ("(a) 7, 14; (b) 28; (b) 29", [None] * 3),
        ("(a) - 7, 14; (b) - 28; (c) - left, right", [None] * 3),
    ],
)
def test_a_part_that_cannot_be_read_holds_up_only_itself(issued, tmp_path, text, expected):
    result = graded(issued, tmp_path, f"CODE; {text}")
    assert points(result) == expected
    assert (result.points is None) == (None in expected)


def test_a_later_part_follows_from_a_pending_part_once_that_is_read(tmp_path):
    write_template(tmp_path / "doubling", SOURCE)
    asked = [{"template": "doubling", "points": 5, "set": {"n": 7}}]
    _, issued = made(tmp_path, asked, "site", roster="id\n1\n")
    text = "CODE; (a); 15; (b); 30; (c); left, right"
    assert graded(issued, tmp_path, text).points is None
    grade(issued.exam.path, tmp_path / "export.csv")
    review = next(tmp_path.glob("*review*.csv"))
    (row,) = read_csv(review)
    with review.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([row.keys(), (row | {"reading": "_, 15"}).values()])
    assert points(graded(issued, tmp_path, text)) == [0, 1, 2]


def test_a_dash_after_the_code_is_not_taken_for_a_minus_sign(issued, tmp_path):
    assert "minus sign" in graded(issued, tmp_path, "CODE - 5", "q2").pending
    assert graded(issued, tmp_path, "CODE -5", "q2").marks.parts["return"].read_as == "-5"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a) As (b) shows; it grows; (b) 1, 2", ("As (b) shows; it grows", "1, 2")),
        ("(a) By max(a, b) and V(b) (b) 1, 2", ("By max(a, b) and V(b)", "1, 2")),
        ("(a) As (b) shows (b) 1, 2", None),
        ("(b) A: 1; B: 2; (a) Yes", ("Yes", "A: 1; B: 2")),
        ("(b) A = 1; B = 2; (a) Yes", ("Yes", "A = 1; B = 2")),
        ("(a) Yes\n(b)\nA = 1\nB = 2", ("Yes", "A = 1\nB = 2")),
        ("(b) .5, 2", ("", ".5, 2")),
        ("(b) , 2", ("", ", 2")),
        ("A: 1, B: 2", None),
    ],
)
def test_what_only_looks_like_a_label(text, expected):
    parts = {"why": Part.manual("why", ""), "values": Part.vector("values", "", "AB")}
    assert split_parts(text, parts) == (expected and dict(zip(parts, expected, strict=True)))


def test_semicolons_that_may_separate_one_parts_cells_do_not_separate_parts():
    parts = {"values": Part.vector("values", "", "AB"), "total": Part.number("total", "")}
    graders = {"values": Vector([0, 0]), "total": Number(0)}
    assert split_answer("4,5; 7,29", parts, graders) == {}
    assert split_answer("4, 5; 7.29", parts, graders) == {"values": "4, 5", "total": "7.29"}


def test_prose_that_mentions_a_skipped_part_is_not_cut_short():
    parts = {"why": Part.manual("why", ""), "total": Part.number("total", "")}
    assert "why" not in split_answer("(a) It grows, as (b) would show", parts, {"total": Number(0)})
    assert split_answer("(a) It grows; (b) 3 or 4", parts, {"total": Number(0)})["why"] == "It grows"


def test_pasted_text_that_has_lost_its_end_gives_no_part_a_zero():
    parts = {"why": Part.manual("why", ""), "total": Part.number("total", "")}
    assert "total" not in split_answer('(a) "It grows, since', parts, {"total": Number(0)})


def test_check_reads_copied_text(issued):
    code = own_items(issued, "1")["q1"].code
    assert check(issued.exam.path, code, '(a) "7,0", ""; (b) "28"; (c) "left", ""').points == 3
