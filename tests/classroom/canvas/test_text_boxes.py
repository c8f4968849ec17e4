"""A question with a part that no blank can hold: blanks for the rest, and a text box for that part."""

import shutil
from pathlib import Path

import pytest

from bellmark import classroom
from support.canvas_class import CanvasClass, users
from support.canvas_quiz import BLANKS, ESSAY
from support.classes import mentions, read_csv

ENGINES = pytest.mark.parametrize("engine", ["classic", "new"])
ANN, BEN, CAM = users(3)
EXPLAINED = """
[[questions]]
id = "why"
template = "move-stay"
points = 6
[[questions.parts]]
name = "reason"
ask = "explain"
text = "Why?"
points = 2
"""
RANGES = """
[[questions]]
id = "ranges"
template = "scenario"
story = "You may *stay* or *go*."
discount = 0.5
terminal = "end"
transitions = [["a", "stay", "a", "p", "x"], ["a", "stay", "end", "1 - p", 0], ["a", "go", "end", 1, 2]]
variables = { p = 0.8, x = [5, 6, 7, 8] }
parts = [
  { ask = "range", vary = "p", state = "a", action = "stay", horizon = 1, points = 1 },
  { ask = "q", horizon = 1, points = 3 },
  { ask = "equation", state = "a", policy = "stay", points = 2 },
]
"""
PLAIN = '[[questions]]\nid = "plain"\ntemplate = "move-stay"\npoints = 6\n'


def in_group(question):
    return question.replace("template =", 'group = "g"\ntemplate =')


def layout(quiz):
    return [(pool[0].kind, pool[0].points, pool[0].grouped) for _, pool in quiz.groups]


def taken(group, *answers):
    quiz = group.quiz()
    for user, answer in zip((ANN, BEN, CAM), answers, strict=False):
        quiz.take(user, answer, group.rng)
    return quiz


def only(kind, group):
    """A student who works out everything, and enters it only in questions of this kind."""
    return lambda question: {question.kind: group.right(question)}.get(kind)


def results(group, rows):
    return sorted(
        classroom.score(group.exam, group.save(rows)).students, key=lambda result: result.student.id
    )


def test_the_other_parts_stay_blanks_and_the_points_are_divided(tmp_path):
    quiz = CanvasClass(tmp_path, EXPLAINED + RANGES + PLAIN).quiz()
    assert layout(quiz) == [
        *[(BLANKS, 4, True), (ESSAY, 2, False)],
        *[(BLANKS, 3, True), (ESSAY, 1, False), (ESSAY, 2, False)],
        (BLANKS, 6, True),
    ]
    assert quiz.points == 18
    ranges, _, last = (pool[0].stem for _, pool in quiz.groups[2:5])
    assert "Answer (a) in text box 2 and (c) in text box 3, after this question." in ranges
    assert "In text box 2, type an inequality" in ranges
    assert "Text box 3.</strong> Type your answer to part (c)" in last


@ENGINES
def test_a_box_is_marked_on_the_variant_of_its_own_attempt(tmp_path, engine):
    group = CanvasClass(tmp_path, RANGES + "[canvas]\nattempts = 4", variants=4)
    quiz = group.quiz()
    for user in users(3):
        for answer in (only(BLANKS, group), group.right, only(BLANKS, group)):
            quiz.take(user, answer, group.rng)
    assert len({answer.question.code for attempt in quiz.attempts for answer in attempt.answers.values()}) > 3
    assert [(result.total, result.attempt) for result in results(group, quiz.rows(engine))] == [(6, 2)] * 3


@ENGINES
def test_only_the_explanation_waits_for_a_person(tmp_path, engine):
    group = CanvasClass(tmp_path, EXPLAINED)
    quiz = taken(group, lambda q: group.right(q) or "<p>It pays.</p>", group.right)
    ann, ben = results(group, quiz.rows(engine))
    assert [(part.points, part.typed) for part in ann.questions["why"].parts.values()][1] == (
        None,
        "It pays.",
    )
    assert [part.points for part in ann.questions["why"].parts.values()] == [4, None]
    assert ben.total == 4


@ENGINES
def test_a_student_may_type_the_parts_label(tmp_path, engine):
    group = CanvasClass(tmp_path, RANGES)
    quiz = taken(group, group.right)
    for label, answer in zip(("(a)", "(c)"), list(quiz.attempts[0].answers.values())[1:], strict=True):
        answer.value = answer.value.replace("<p>", f"<p>{label} ")
    assert results(group, quiz.rows(engine))[0].total == 6


@ENGINES
@pytest.mark.parametrize(
    ("old", "new"), [("Text box 1.", ""), ("in text box 1", ""), ("Text box 1", "Text box 2")]
)
def test_a_box_that_cannot_be_found_does_not_score_0(tmp_path, engine, old, new):
    group = CanvasClass(tmp_path, RANGES)
    quiz = taken(group, group.right)
    for question in (question for _, pool in quiz.groups for question in pool):
        question.stem = question.stem.replace(old, new)
    (ann,) = results(group, quiz.rows(engine))
    assert ann.total in (None, 6) and ann.questions["ranges"].parts["a"].points != 0


def test_a_box_without_its_variant_waits_for_the_code(tmp_path):
    group = CanvasClass(tmp_path, RANGES, variants=4)
    quiz = taken(group, only(ESSAY, group), group.right)
    report = group.save(quiz.rows("new"))
    assert mentions(classroom.grade(group.exam, report), "does not show on which variant")
    assert group.totals() == {"101": "", "102": "6"}
    group.decide(reading=next(iter(quiz.attempts[0].answers.values())).question.code)
    classroom.grade(group.exam, report)
    assert group.totals() == {"101": "3", "102": "6"}


@ENGINES
def test_one_of_several_questions_shares_its_boxes(tmp_path, engine):
    group = CanvasClass(tmp_path, "pick = { g = 1 }\n" + in_group(RANGES) + in_group(PLAIN), variants=6)
    quiz = group.quiz()
    assert layout(quiz) == [(BLANKS, 6, True), (ESSAY, 0, False), (ESSAY, 0, False)]
    assert "Otherwise leave this box empty" in quiz.groups[1][1][0].stem
    for user in users(12):
        quiz.take(user, group.right, group.rng)
    graded = results(group, quiz.rows(engine))
    assert {result.total for result in graded} == {6}
    assert {name for result in graded for name in result.questions} == {"ranges", "plain"}


def test_two_fixed_questions_of_a_draw_do_not_share_a_box(tmp_path):
    fixed = EXPLAINED.replace('"move-stay"', '"fixed"\ntext = "How many?"\nanswer = 3')
    exam = "".join(in_group(fixed).replace('"why"', f'"q{n}"').replace("= 3", f"= {n}") for n in (1, 2, 3))
    quiz = CanvasClass(tmp_path, "pick = { g = 2 }\n" + exam, variants=6).quiz()
    assert layout(quiz) == [(BLANKS, 4, True), (ESSAY, 2, False)] * 2
    assert [pick for pick, _ in quiz.groups] == [1] * 4


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("", [3, 0, 2]),
        ('void = "full-credit"', [3, 1, 2]),
        ('void = "remove"', [0, 0, 0]),
        ("points = 12", [6, 0, 4]),
    ],
)
def test_post_gives_each_canvas_question_its_own_points(tmp_path, canvas, edit, expected):
    group = CanvasClass(tmp_path, RANGES + PLAIN)
    quiz = canvas.add_quiz(group.package, "classic")
    quiz.published = True
    quiz.take(
        canvas.users[0],
        lambda q: "<p>p &gt; 0.99</p>" if "box 1." in q.stem[:40] else group.right(q),
        group.rng,
    )
    group.edit('id = "ranges"', f'id = "ranges"\n{edit}')
    for written in (1, 0):  # The second report has the posted scores.
        report = group.save(quiz.quiz.rows("classic"))
        posted = classroom.post(group.exam, report, confirm=lambda plan: True)
        assert not posted.failures and not posted.plan.skipped and len(posted.written) == written
        assert [answer.points for answer in quiz.quiz.attempts[0].answers.values()] == [*expected, 6]
        assert quiz.grade(101).score == sum(expected) + 6


@ENGINES
def test_an_explanation_goes_through_review_to_canvas(tmp_path, canvas, engine):
    group = CanvasClass(tmp_path, EXPLAINED)
    quiz = canvas.add_quiz(group.package, engine)
    quiz.published = True
    attempt = quiz.take(canvas.users[0], lambda q: group.right(q) or "<p>It pays.</p>", group.rng)
    assert attempt.score == 4
    report = group.save(quiz.quiz.rows(engine))
    classroom.grade(group.exam, report)
    assert [(row["part"], row["typed"]) for row in read_csv(group.review)] == [("reason", "It pays.")]
    assert not classroom.post(group.exam, report, confirm=lambda plan: True).written
    group.decide(score="1.5")
    posted = classroom.post(group.exam, report, confirm=lambda plan: True)
    assert len(posted.written) == 1 and not posted.failures and quiz.grade(101).score == 5.5
    if engine == "classic":
        assert [(answer.points, answer.scored) for answer in attempt.answers.values()] == [
            (4, True),
            (1.5, True),
        ]


def test_differences_count_the_boxes(tmp_path):
    group = CanvasClass(tmp_path, RANGES)
    graded = classroom.grade(group.exam, group.save(taken(group, group.right).rows("classic")))
    (row,) = read_csv(graded.folder / "canvas-differences.csv")
    assert (row["canvas"], row["bellmark"], row["why"]) == ("3", "6", "Canvas does not mark a text box")


@ENGINES
def test_a_quiz_that_has_such_a_question_as_one_essay_is_still_read(tmp_path, engine):
    group = CanvasClass(tmp_path, RANGES.replace("template =", "typed_box = true\ntemplate ="))
    quiz = taken(group, group.right)
    assert layout(quiz) == [(ESSAY, 6, True)]
    group.edit("typed_box = true\n", "")
    assert results(group, quiz.rows(engine))[0].total == 6


@ENGINES
def test_a_report_on_a_quiz_that_the_first_release_built(tmp_path, engine):
    shutil.copytree(Path(__file__).parents[2] / "fixtures" / "canvas-report-1", tmp_path, dirs_exist_ok=True)
    graded = classroom.score(tmp_path / "exam.toml", tmp_path / f"{engine}.csv")
    assert {result.student.id: result.total for result in graded.students} == {"101": 10, "102": 0}


@pytest.mark.parametrize(("exam", "shuffled"), [(PLAIN, True), (EXPLAINED, False)])
def test_new_quizzes_shuffles_unless_that_would_part_a_box_from_its_question(tmp_path, exam, shuffled):
    group = CanvasClass(tmp_path, "shuffle = true\n" + exam)
    assert group.quiz().shuffles == {"classic": False, "new": shuffled}
    assert group.quiz().shows_results == {"classic": False, "new": False}
    assert mentions(group.build(to="canvas"), "not shuffled") != shuffled
