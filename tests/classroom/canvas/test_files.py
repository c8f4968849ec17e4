"""What `grade` writes for Canvas."""

import pytest

from bellmark import classroom
from support.canvas_class import users
from support.canvas_quiz import BLANKS
from support.classes import CODED, EXAM, Class, changed, mentions, read_csv, write_csv


def paper_class(tmp_path, heading=""):
    group = Class(tmp_path, heading + EXAM, students=6)
    statuses = ["", "", "excused", "zero", "", ""]
    logins = ["s1", "s2", "s3", "s4", "s5", ""]
    people = [p | {"status": s, "login": g} for p, s, g in zip(group.people, statuses, logins, strict=True)]
    write_csv(group.roster, people)
    rows = [row for row in group.key() if row["student"] in ("001", "002", "006")]
    return group, group.grade(changed(rows, "002", "q2", answer="3 or 4"), roster=group.roster)


def test_only_final_scores_have_a_row(tmp_path):
    _, graded = paper_class(tmp_path)
    assert (graded.folder / "canvas-gradebook.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Exam",
        "    Points Possible,,,,,6",
        "Student 1,,,s1,,6",
        "Student 3,,,s3,,EX",
        "Student 4,,,s4,,0",
    ]
    assert mentions(graded, "Not in canvas-gradebook.csv", "006")


@pytest.mark.parametrize(
    ("heading", "column"),
    [
        ('title = "RL Final Score"', "RL Final-Score"),
        ('title = "Current Grade, Override Status"', "Current-Grade, Override-Status"),
        ('title = "Final"\ncanvas = { assignment = "Exam 2 (9001)" }', "Exam 2 (9001)"),
    ],
)
def test_the_column_is_one_that_canvas_keeps(tmp_path, heading, column):
    _, graded = paper_class(tmp_path, heading)
    assert list(read_csv(graded.folder / "canvas-gradebook.csv")[0])[-1] == column
    assert mentions(graded, "Canvas drops") == ("-" in column)


def test_no_gradebook_without_ids_or_from_mock_responses(tmp_path):
    group = Class(tmp_path)
    assert not list(group.grade(group.key()).folder.glob("canvas*"))
    write_csv(group.roster, [person | {"login": "s" + person["id"]} for person in group.people])
    mock = classroom.simulate(group.exam, tmp_path / "mock.csv").path
    assert not list(classroom.grade(group.exam, mock, roster=group.roster).folder.glob("canvas*"))


def test_differences_from_canvas(group):
    def unlisted_spelling(question):
        right = group.right(question)
        return [f"{right[0]}+0", *right[1:]] if question.kind == BLANKS else right

    quiz = group.quiz()
    for user, answer in zip(users(2), (unlisted_spelling, group.wrong), strict=True):
        quiz.take(user, answer, group.rng)
    graded = classroom.grade(group.exam, group.save(quiz.rows("classic")))
    rows = read_csv(graded.folder / "canvas-differences.csv")
    assert [(r["student"], r["question"], r["canvas"], r["bellmark"], r["why"][:10]) for r in rows] == [
        ("101", "q1", "3", "4", "a spelling"),
        ("101", "q3", "0", "3", "Canvas doe"),
    ]
    assert mentions(graded, "2 higher and 0 lower")


def test_a_question_that_a_student_never_had_does_not_count_in_the_gradebook(tmp_path):
    group = Class(
        tmp_path, students=0, roster=write_csv(tmp_path / "r.csv", [{"id": n, "login": n} for n in "ab"])
    )
    main = [row for row in group.key() if row["student"] == "a"]
    group.edit("points = 2", 'points = 2\n[[questions]]\nid = "q3"\ntemplate = "ucb"\npoints = 3')
    group.build(sitting="makeup", only=["b"])
    graded = group.grade(changed(main, "a", "q2", answer="1e6") + group.key("makeup"), CODED)
    assert group.scores()["a"]["status"] == "graded; out of 6"
    assert [row["Exam"] for row in read_csv(graded.folder / "canvas-gradebook.csv")] == ["9", "6", "9"]
