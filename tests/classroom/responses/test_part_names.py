"""A printed letter means the part that the paper gives it, whatever the parts are named."""

import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.classroom.canvas.comments import is_marks_only, question_comment
from bellmark.classroom.responses.part_names import part_named, shown_name
from bellmark.templates.framework.parts import Part
from support.classes import Class, EntrySheet, write_csv

CROSSED = """
from bellmark.templates import Part, Problem, Solution


class Crossed(Problem):
    '''The part named b is printed as (a), and the part named a as (b).'''

    title = "Crossed"

    def parts(self):
        return [Part.number("b", "Ten", weight=1), Part.number("a", "Twenty", weight=2)]

    def solve(self, carry):
        return Solution({"b": 10, "a": 20})
"""
EXAM = '[[questions]]\nid = "q1"\ntemplate = "crossed"\npoints = 3\n'


def crossed(folder, exam=EXAM):
    template = classroom.new_template("crossed", folder)
    (template / "problem.py").write_text(CROSSED, encoding="utf-8")
    (template / "question.md").write_text("Write the numbers.", encoding="utf-8")
    (template / "solution.md").write_text("They are as named.", encoding="utf-8")
    return Class(folder, exam, students=1)


@pytest.fixture
def course(tmp_path):
    return crossed(tmp_path)


def scored(course, rows):
    return classroom.score(course.exam, write_csv(course.folder / "answers.csv", rows)).students[0]


def test_a_dropped_parts_letter_is_not_the_first_position():
    parts = {name: Part(name, "number", "", letter=name) for name in "bc"}
    named = [part_named(text, parts) for text in ("a", "b", "(C)", "part c", "1")]
    assert named == [None, "b", "c", "c", "b"]
    assert shown_name("b", parts) == "(b)"


@pytest.mark.parametrize("spelling", ["({})", "{})", "Part ({})"])
def test_a_long_file_takes_letters(course, spelling):
    rows = [
        {"student": "001", "question": "q1", "part": spelling.format(letter), "answer": answer}
        for letter, answer in (("a", "10"), ("b", "20"))
    ]
    assert scored(course, rows).total == 3


@pytest.mark.parametrize("spelling", ["q1 ({})", "printed 1 {}", "printed 1 ({})"])
def test_a_wide_file_takes_letters(course, spelling):
    assert (
        scored(course, [{"student": "001", spelling.format("b"): "20", spelling.format("a"): "10"}]).total
        == 3
    )


def test_a_bare_name_keeps_its_meaning(course):
    assert [(row["part"], row["answer"]) for row in course.key()] == [("b", "10"), ("a", "20")]
    assert scored(course, course.key()).total == 3
    assert scored(course, [{"student": "001", "q1 b": "10", "q1 a": "20"}]).total == 3


def test_a_sheets_letter_is_not_the_end_of_another_questions_id(tmp_path):
    course = crossed(tmp_path, EXAM + EXAM.replace("q1", "q1a"))
    sheet = EntrySheet(*classroom.sheet(course.exam).written)
    assert sheet.headers[4:-1] == ["q1 (a)", "q1 (b)", "q1a (a)", "q1a (b)"]
    sheet.enter("001", "q1", "10", "20")
    sheet.enter("001", "q1a", "-", "20")
    (student,) = classroom.score(course.exam, sheet.save(tmp_path / "filled.xlsx")).students
    assert [question.points for question in student.questions.values()] == [3, 2]


@pytest.mark.parametrize("part", ["a", "(b)", "(b) a"])
def test_an_added_review_row_takes_a_letter(course, part):
    write_csv(course.review, [{"student": "001", "question": "q1", "part": part, "score": "0"}])
    assert scored(course, [{"student": "001", "q1 (a)": "10", "q1 (b)": "20"}]).total == 1


def test_check_takes_and_prints_letters(course):
    result = CliRunner().invoke(cli, ["check", str(course.exam), course.key()[0]["code"], "(b) 20", "(a) 7"])
    assert "2 of 3" in result.output and "(b) a: correct" in result.output


def test_a_canvas_comment_gives_letters(course):
    result = scored(course, [{"student": "001", "q1 (a)": "7", "q1 (b)": "20"}]).questions["q1"]
    comment = question_comment(result, solutions=False)
    assert comment == "Marks: 2 of 3\nBy part: (a) 0 of 1; (b) 2 of 2" and is_marks_only(comment)
