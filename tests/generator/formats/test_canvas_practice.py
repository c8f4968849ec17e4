"""The practice quiz, in which Canvas's own marks are all that a student gets."""

import re
from fractions import Fraction

import pytest

from bellmark import classroom
from bellmark.templates.framework.rounding import rounded
from support.canvas_class import CanvasClass, users
from support.canvas_quiz import DROPDOWNS, ESSAY, NUMBER, ONE_CHOICE, TICKS, Quiz
from support.packages import EVERY_FORM, made


def practice(folder, asked, variants=1):
    _, issued = made(folder, asked, "canvas", variants=1, canvas={"practice": variants})
    quiz = Quiz((folder / "out" / "instructor" / "canvas-practice.zip").read_bytes())
    return quiz, [(q, issued.item(q.code).variant) for _, pool in quiz.groups for q in pool]


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return practice(tmp_path_factory.mktemp("practice"), EVERY_FORM)


def test_nothing_is_matched_as_text_and_results_are_shown(everything):
    quiz, questions = everything
    assert {question.kind for question, _ in questions} <= {DROPDOWNS, NUMBER, ONE_CHOICE, TICKS, ESSAY}
    assert quiz.shows_results == {"classic": True, "new": True}
    assert quiz.points == pytest.approx(sum(pool[0].points for _, pool in quiz.groups), abs=1e-4)


def test_each_cell_has_a_dropdown_whose_right_entry_is_bellmarks(everything):
    places = set()
    for question, variant in (pair for pair in everything[1] if pair[0].kind == DROPDOWNS):
        lists = iter(zip(question.dropdowns.values(), question.blanks.values(), strict=True))
        for name, part in variant.parts.items():
            for key in variant.key[name] if part.holds != "expression" else ():
                if part.holds == "ticks" and not part.single:
                    assert {option for option in part.options if next(lists)[1] == {"yes"}} == key
                    continue
                entries, (right,) = next(lists)
                assert len(set(entries)) == len(entries) > 1
                if not part.numeric:
                    assert set(right.split(" or ")) == {option.lower() for option in key}
                    continue
                places.add(entries.index(right))
                for edge in (key - variant.margin(key), key + variant.margin(key)):
                    assert min(entries, key=lambda entry, edge=edge: abs(Fraction(entry) - edge)) == right
                assert [e for e in entries if variant.graders[name].accepts(key, Fraction(e))] == [right]
        assert next(lists, None) is None
    assert places == set(range(6))


def test_what_canvas_cannot_mark_is_asked_but_has_no_points(everything):
    written = 0
    for question, variant in everything[1]:
        unmarked = [name for name, part in variant.parts.items() if part.holds in ("expression", "nothing")]
        written += len(unmarked)
        assert question.points == pytest.approx(
            2.5 * (1 - sum(variant.shares[name] for name in unmarked)), abs=1e-5
        )
        assert question.stem.count("Canvas cannot mark") == (question.kind == ESSAY or len(unmarked))
        labels = set(re.findall(r"<strong>(\([a-z]\))</strong>", question.stem))
        assert len(variant.parts) == max(1, len(labels))
    assert written > 5


def test_a_tie_is_one_entry_among_others(tmp_path):
    scenario = {
        "template": "scenario",
        "story": "Go on.",
        "discount": 0.5,
        "terminal": "end",
        "transitions": [
            ["a", action, "end", 1, r] for action, r in [("up", "x"), ("down", "x"), ("left", 0)]
        ],
        "variables": {"x": [2, 3, 4, 5]},
        "parts": [{"ask": "policy", "horizon": 1}, {"ask": "v", "horizon": 1}],
    }
    _, ((question, _),) = practice(tmp_path, [scenario])
    (entries, right), _ = zip(question.dropdowns.values(), question.blanks.values(), strict=True)
    assert right == {"up or down"} and {"up", "up or left", "down or left"} < set(entries)
    assert "Where actions tie" in question.stem


def test_canvass_rounding_never_makes_a_right_number_wrong(tmp_path):
    asked = [
        {"template": "discounted-sum", "set": {"discount": "0.3"}, "decimals": places} for places in (4, 5)
    ]
    _, questions = practice(tmp_path, asked, variants=4)
    assert [question.kind for question, _ in questions] == [NUMBER] * 4 + [DROPDOWNS] * 4
    for question, variant in questions[:4]:
        ((key,),) = variant.key.values()
        for steps, points in ((-0.99, 1), (0, 1), (0.99, 1), (2, 0)):
            typed = rounded(key + Fraction(steps) * variant.margin(key), 8)
            assert question.mark(f"{float(typed):.8f}") == points


AWKWARD = """
[canvas]
practice = 1
[[questions]]
id = "one"
template = "scenario"
story = "A step pays << x >>."
variables = { x = "1..9" }
parts = [{ ask = "number", text = "What is the value?", answer = "3.281013" }]
[[questions]]
id = "two"
template = "scenario"
story = "A step costs << x >>."
variables = { x = "1..9" }
parts = [{ ask = "number", text = "What are the values?", answer = ["3.281013", "-13.6"] }]
"""


def test_answers_that_a_blank_would_refuse_are_right_in_practice_and_after_grading(tmp_path):
    group = CanvasClass(tmp_path, AWKWARD, variants=1)
    quiz = Quiz((tmp_path / "out" / "instructor" / "canvas-practice.zip").read_bytes())
    (_, (one,)), (_, (two,)) = quiz.groups
    assert [one.mark(text) for text in ("3.281", "3.281013", "3.28", "3.3")] == [1, 1, 1, 0]
    nearest = [
        min(entries, key=lambda entry, value=value: abs(float(entry) - value))
        for entries, value in zip(two.dropdowns.values(), (3.281, -13.6), strict=True)
    ]
    assert two.mark(nearest) == 1

    exam = group.quiz()
    attempt = exam.take(users(1)[0], lambda q: ["3.281", "−13.6"] if q.blanks else "3.281", group.rng)
    (result,) = classroom.score(group.exam, group.save(exam.rows("classic"))).students
    assert (attempt.score, result.total) == (1, 2)
