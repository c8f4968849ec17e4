"""Canvas's own score as a witness: no final score rests on a guess about the export."""

import json
from fractions import Fraction
from hashlib import sha256
from random import Random

import pytest

from bellmark import classroom
from bellmark.graders import format_number
from support.canvas_class import EXAM, CanvasClass, users
from support.canvas_quiz import BLANKS, ESSAY, NUMBER
from support.classes import follow, mentions, read_csv

ENGINES = pytest.mark.parametrize("engine", ["classic", "new"])
(ANN,) = users(1)
FOUR_KINDS = "".join(
    f'[[questions]]\nid = "q{number}"\ntemplate = "{name}"\npoints = 4\n'
    for number, name in enumerate(["move-stay", "q-learning-trace", "policy-iteration", "discount-switch"], 1)
)


def shuffled(texts, *seed):
    return Random(str(seed)).sample(texts, len(texts))


def commas(texts):
    return ",".join(text.replace(",", "\\,") for text in texts)


def by_value(text):
    try:
        return float(text)
    except ValueError:
        return 0


ORDERS = {
    "reversed": lambda texts, user, code: texts[::-1],
    "rotated": lambda texts, user, code: [*texts[1:], texts[0]],
    "last two swapped": lambda texts, user, code: [*texts[:-2], texts[-1], texts[-2]],
    "by text": lambda texts, user, code: sorted(texts),
    "by value": lambda texts, user, code: sorted(texts, key=by_value),
    "by id": lambda texts, user, code: [
        texts[at] for at in sorted(range(len(texts)), key=lambda at: sha256(bytes([at])).digest())
    ],
    "per student": lambda texts, user, code: shuffled(texts, user),
    "per variant": lambda texts, user, code: shuffled(texts, code),
    "per answer": lambda texts, user, code: shuffled(texts, user, code),
    "long ones reversed": lambda texts, user, code: texts[::-1] if len(texts) > 6 else texts,
    "no empty blanks": lambda texts, user, code: [text for text in texts if text],
}
JOINS = [commas, ", ".join, ",".join, "; ".join, " | ".join, "\n".join, json.dumps, " ".join, "\t".join]


def unlisted(text):
    """The same number, to more places than any blank lists."""
    return f"{float(text):.7f}" if text[-1].isdigit() else text


class Sitting:
    """Students of every kind, and the points that each has earned."""

    def __init__(self, group, kinds):
        self.group, self.quiz, rng = group, group.quiz(), Random(len(kinds))
        for user, kind in zip(users(len(kinds)), kinds, strict=True):
            self.quiz.take(user, lambda question, kind=kind: self._answer(kind, question, rng), rng)
        self.earned = self.points("classic")
        assert None not in self.earned.values()

    def _answer(self, kind, question, rng):
        texts, variant = self.group.right(question), self.group.variant(question)
        if "mistaken" in kind:
            mistakes = [sheet for _, sheet in variant.mistake_answers()]
            texts = self.group.entered(question, variant.round(rng.choice(mistakes)))
        if "slipped" in kind:  # The first step is off, and the rest follows from it.
            slips = iter([Fraction(1)])
            worked = variant.problem.solve(lambda value, slips=slips: value + next(slips, 0)).answers
            texts = self.group.entered(question, variant.round(variant.cells_of(worked)))
        if "partly" in kind:
            texts = [rng.choice([text, text, "", "777" if text[-1].isdigit() else ""]) for text in texts]
        if "commas" in kind:
            texts = [text.replace(".", ",") + "0000" * ("." in text) for text in texts]
        return [text and unlisted(text) for text in texts] if "unlisted" in kind else texts

    def points(self, engine="new", order=lambda texts, user, code: texts, join=commas):
        self.quiz.join_blanks = lambda texts, attempt, question: join(
            order(texts, attempt.user["id"], question.code)
        )
        results = classroom.score(self.group.exam, self.group.save(self.quiz.rows(engine)))
        return {(r.student.id, name): q.points for r in results.students for name, q in r.questions.items()}

    def wrong_and_final(self, **export):
        points = self.points(**export)
        return {who: got for who, got in points.items() if got not in (None, self.earned[who])}


MIXED = ["right", "partly", "unlisted", "mistaken", "slipped", "right", "partly unlisted", "slipped unlisted"]
CLASSES = {
    "mixed": [*MIXED * 2, "partly commas"],
    "three right": ["right"] * 3,
    "all unlisted": ["unlisted", "partly unlisted", "slipped unlisted"] * 2,
    "one witness": ["right", "slipped", "slipped unlisted", "partly"],
}


@pytest.fixture(scope="module")
def sittings(tmp_path_factory):
    group = CanvasClass(tmp_path_factory.mktemp("witness"), FOUR_KINDS, variants=5)
    return {name: Sitting(group, kinds) for name, kinds in CLASSES.items()}


@pytest.mark.parametrize("name", CLASSES)
@pytest.mark.parametrize("order", ORDERS)
def test_no_order_gives_a_wrong_final_score(sittings, name, order):
    assert not sittings[name].wrong_and_final(order=ORDERS[order])


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("order", ["reversed", "no empty blanks"])
def test_no_separator_gives_a_wrong_final_score(sittings, order, join):
    assert not sittings["mixed"].wrong_and_final(order=ORDERS[order], join=join)


@pytest.mark.parametrize("student", [101, 103])
def test_one_reversed_row_in_a_report_that_is_otherwise_in_order(sittings, student):
    def order(texts, user, code):
        return texts[::-1] if user == student else texts

    assert not sittings["mixed"].wrong_and_final(order=order)


@pytest.mark.parametrize("name", ["mixed", "three right"])
def test_in_the_expected_order_nobody_waits(sittings, name):
    assert sittings[name].points() == sittings[name].earned


def test_with_no_witness_one_command_confirms_the_order(tmp_path):
    group = CanvasClass(tmp_path, FOUR_KINDS)
    sitting = Sitting(group, ["unlisted", "partly unlisted"])
    graded = classroom.grade(group.exam, group.save(sitting.quiz.rows("new")))
    assert set(group.totals().values()) == {""}
    assert all("nothing in the report confirms" in row["reason"] for row in read_csv(group.review))
    follow(graded, "--confirm")
    assert sitting.points() == sitting.earned


def taken(group, answer):
    """The quiz after Ann has given this answer, and eleven classmates the right one."""
    quiz = group.quiz()
    for user in users(12):
        quiz.take(user, answer if user == ANN else group.right, group.rng)
    return quiz


def totals(group, quiz, engine):
    """Ann's total, and the others' different totals."""
    results = classroom.score(group.exam, group.save(quiz.rows(engine)))
    ann, *others = (r.total for r in sorted(results.students, key=lambda result: result.student.id))
    return [ann, *set(others)]


def test_a_misread_attempt_does_not_lose_to_a_worse_one(tmp_path):
    group = CanvasClass(tmp_path, EXAM + "[canvas]\nattempts = 2")
    quiz = group.quiz()
    for kind in (BLANKS, NUMBER):
        quiz.take(ANN, lambda q, kind=kind: group.right(q) if q.kind == kind else None, group.rng)
    quiz.join_blanks = lambda texts, *_: commas([*texts[1:], texts[0]])
    assert totals(group, quiz, "new") == [None]


@ENGINES
@pytest.mark.parametrize("kind", [BLANKS, NUMBER, ESSAY])
def test_a_score_raised_in_canvas_waits_for_a_person(tmp_path, engine, kind):
    group = CanvasClass(tmp_path)
    quiz = taken(group, group.wrong)
    next(a for a in quiz.attempts[0].answers.values() if a.question.kind == kind).points = 1.5
    graded = classroom.grade(group.exam, group.save(quiz.rows(engine)))
    assert group.totals() == {str(id): "9" for id in range(102, 113)} | {"101": ""}
    (row,) = read_csv(group.review)
    assert "it got 1.5 points there, and what was typed explains only 0" in row["reason"]
    assert mentions(graded, "edited or regraded")
    follow(graded, "--confirm")
    assert group.totals()["101"] == "0"


def test_a_score_lowered_in_classic_is_only_listed(tmp_path):
    group = CanvasClass(tmp_path)
    quiz = taken(group, group.right)
    for answer in quiz.attempts[0].answers.values():
        answer.points = 0
    assert totals(group, quiz, "classic") == [9, 9]


def test_bellmarks_own_scores_in_a_later_export_are_explained(tmp_path):
    group = CanvasClass(tmp_path, FOUR_KINDS)
    sitting = Sitting(group, MIXED)
    for attempt in sitting.quiz.attempts:
        for number, answer in enumerate(attempt.answers.values(), 1):
            answer.points = round(float(sitting.earned[str(attempt.user["id"]), f"q{number}"]), 4)
    assert sitting.points("classic") == sitting.earned
    group.edit("points = 4", "points = 2")
    assert None not in sitting.points("classic").values()


def off_by(group, gap):
    def answer(question):
        right = group.right(question)
        return [format_number(Fraction(right[0]) + gap), *right[1:]] if question.kind == BLANKS else right

    return answer


@ENGINES
@pytest.mark.parametrize(
    ("built", "now", "gap", "expected"),
    [
        ("", "tolerance = 0.3", "0.2", 9),
        ("", "tolerance = 0", "0.01", 8),
        ("tolerance = 0.3", "tolerance = 0.1", "0.2", None),  # The question promised 0.3.
    ],
)
def test_a_tolerance_that_changed_after_the_exam(tmp_path, engine, built, now, gap, expected):
    group = CanvasClass(tmp_path, EXAM.replace("points = 4", f"points = 4\nfollow_through = false\n{built}#"))
    quiz = taken(group, off_by(group, Fraction(gap)))
    group.edit(f"{built}#", now)
    assert totals(group, quiz, engine) == [expected, 9]


@ENGINES
@pytest.mark.parametrize("points", [1, 10])
def test_points_that_changed_after_the_exam(tmp_path, engine, points):
    group = CanvasClass(tmp_path)
    quiz = taken(group, group.wrong)
    group.edit("points = 4", f"points = {points}")
    assert totals(group, quiz, engine) == [0, 5 + points]
