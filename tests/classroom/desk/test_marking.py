"""Rubrics, comments, and what a student then sees."""

import re
import shutil
from base64 import b64decode
from pathlib import Path

import pytest

from bellmark import classroom
from bellmark.templates.framework.errors import InputError
from support.classes import Class, mentions, read_csv, write_csv
from support.scanned_class import ESSAY, decide, entered, left

QUEUE = "mark q3 why"
FIXTURES = Path(__file__).parents[2] / "fixtures"


def q3(course):
    course.grade_scans()
    return sorted(row["q3"] for row in course.scores().values() if row["q3"])


def feedback(course, student):
    return (course.folder / "out" / "grades" / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def test_a_marker_sees_the_exam_files_rubric_and_no_name(essays):
    screen = essays.desk().take("ann", QUEUE)["screen"]
    assert [(item["text"], item["points"]) for item in screen["rubric"]] == [
        ("says that the sum stays finite", "2"),
        ("gives an example", "1"),
    ]
    assert not re.search(r"Student \d|'00[12]'", str(screen))


def test_changing_an_items_points_regrades_everyone(essays):
    desk = essays.desk()
    decide(desk, QUEUE, items="1")
    (task,) = decide(desk, QUEUE, items="1 2")["tasks"]
    assert (left(desk), q3(essays)) == ({}, ["2", "3"])
    desk.edit_item(task["id"], 1, "says that the sum stays finite", "0.5")
    assert sorted(student["total"] for student in desk.students()) == ["", "6.5", "7.5"]
    assert q3(essays) == ["0.5", "1.5"]


def test_an_added_deduction_counts_and_a_part_never_goes_below_zero(essays):
    desk = essays.desk()
    (task,) = desk.take("ann", QUEUE)["screen"]["tasks"]
    assert desk.edit_item(task["id"], 0, "confuses γ with α", "-1.5")[2]["points"] == "-1.5"
    decide(desk, QUEUE, items="1 3")
    decide(desk, QUEUE, items="2 3")
    assert q3(essays) == ["0", "0.5"]


def test_bad_marks_are_refused_and_nothing_is_saved(essays):
    desk = essays.desk()
    (task,) = desk.take("ann", QUEUE)["screen"]["tasks"]
    before = essays.review.read_bytes()
    for decision, words in (
        ({"items": "7"}, "no item"),
        ({"score": "9"}, "more than"),
        ({"reading": "x"}, "score"),
    ):
        assert words in desk.save("ann", [entered(task, **decision)]).errors[task["id"]]
    with pytest.raises(InputError, match="not a number"):
        desk.edit_item(task["id"], 0, "an item", "many")
    assert essays.review.read_bytes() == before


def test_two_edits_of_one_item_do_not_overwrite_each_other(essays):
    ann, bob = essays.desk(), essays.desk()
    decide(ann, QUEUE, items="1")
    screen = bob.take("bob", QUEUE)["screen"]
    task, seen = screen["tasks"][0]["id"], screen["rubric"][0]["seen"]
    ann.edit_item(task, 1, "Ann's words", "1", seen)
    with pytest.raises(InputError, match="Ann's words"):
        bob.edit_item(task, 1, "Bob's words", "3", seen)


def test_reordering_the_exam_files_rubric_moves_no_marks(essays):
    decide(essays.desk(), QUEUE, items="1")
    first, second = '["says that the sum stays finite", 2]', '["gives an example", 1]'
    essays.edit(f"{first}, {second}", f"{second}, {first}")
    assert mentions(essays.grade_scans(), "rubric of q3 was edited")
    assert q3(essays) == ["2"]


def test_feedback_has_the_students_own_crops_items_and_comment_but_no_note_or_guide(essays):
    desk = essays.desk()
    mark = desk.student("001")["questions"][2]["parts"][0]["decide"]
    desk.save("ann", [entered(mark["tasks"][0], items="2", comment="=1+1 <script>x</script>\n'Why?\x00")])
    rows = read_csv(essays.review)
    write_csv(essays.review, [row | {"note": "sloppy", "comment": "careless"} for row in rows])
    essays.grade_scans()
    page = feedback(essays, "001")
    crops = [b64decode(data) for data in re.findall(r"image/jpeg;base64,([^\"]*)", page)]
    assert len(crops) == 6
    assert all(b"crop of 001 " in crop for crop in crops)
    assert f"read as <b>{essays.right('001', 'q2')}</b>" in page
    assert re.search(r"✗ missed.*stays finite(?s:.*)✓ got.*gives an example", page)
    assert "=1+1 &lt;script&gt;x&lt;/script&gt;\n'Why?<" in page
    assert not re.search("sloppy|careless|A full answer earns", page)
    assert not re.search("stays finite|Why\\?", feedback(essays, "002"))


def test_typed_responses_are_settled_at_the_desk_without_any_scans(tmp_path):
    guide = '[[questions]]\nid = "q3"\ntemplate = "fixed"\npoints = 2\ntext = "Why?"\n'
    guide += 'explanation = "Accept any sum."'
    course = Class(tmp_path, '[[questions]]\nid = "q2"\ntemplate = "discounted-sum"\npoints = 2\n' + guide, 2)
    right = {row["student"]: row for row in course.key() if row["question"] == "q2"}
    rows = [
        right["001"] | {"answer": "3 or 4"},
        right["002"] | {"student": "020", "code": ""},
        *({"student": name, "question": "q3", "part": "", "answer": "Because."} for name in right),
    ]
    responses = course.write(rows)
    desk = classroom.open_desk(course.exam, responses)
    assert decide(desk, "answers", reading="002")["takes"] == "student"
    screen = desk.take("ann", "answers")["screen"]
    assert screen["typed"] == "3 or 4"
    assert desk.save("ann", [entered(screen["tasks"][0], reading="4 or 5")]).errors
    decide(desk, "answers", reading=right["001"]["answer"], comment="Give one number.")
    screen = decide(desk, "mark q3 answer", score="1")
    assert (screen["rubric"], "Accept any sum" in screen["guide"]) == ([], True)
    desk.edit_item(screen["tasks"][0]["id"], 0, "<b>a reason</b>", "1")
    decide(desk, "mark q3 answer", items="1")
    assert left(desk) == {}
    classroom.grade(course.exam, responses)
    assert course.totals() == {"001": "3", "002": "3"}
    pages = feedback(course, "001") + feedback(course, "002")
    assert "Give one number." in pages
    assert "&lt;b&gt;a reason" in pages
    assert "Accept any sum" not in pages


def test_an_answer_that_is_only_on_paper_is_shown_with_its_students_name(tmp_path):
    course = Class(tmp_path, ESSAY, students=2)
    responses = course.write([{"student": name, "question": "q3", "answer": ""} for name in ("001", "002")])
    desk = classroom.open_desk(course.exam, responses)
    assert [decide(desk, QUEUE, items="1")["who"] for _ in range(2)] == ["Student 1 001", "Student 2 002"]


def test_a_doubt_about_the_whole_class_is_settled_at_the_desk(tmp_path):
    course = Class(tmp_path, students=5)
    responses = course.write(
        [row | {"answer": ""} if row["question"] == "q2" else row for row in course.key()]
    )
    desk = classroom.open_desk(course.exam, responses)
    screen = desk.take("ann", "answers")["screen"]
    assert "Everyone left q2 blank" in screen["why"]
    desk.confirm("ann", screen["choices"][0]["confirm"])
    assert (left(desk), desk.overview()["states"]) == ({}, {"graded": 5})


def test_a_review_file_of_format_1_opens_whole_and_keeps_its_columns(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "old")
    exam, responses, review = (folder / name for name in ("exam.toml", "responses.csv", "exam.review.csv"))
    before, totals = read_csv(review), [s.total for s in classroom.score(exam, responses).students]
    desk = classroom.open_desk(exam, responses)
    assert left(desk) == {}
    assert all(row in read_csv(review) for row in before)
    (task,) = desk.student("008")["questions"][-1]["parts"][0]["decide"]["tasks"]
    desk.save("ann", [entered(task, score="50%", comment="Name the actions.")])
    assert [s.total for s in classroom.grade(exam, responses).results.students] == totals
    page = (folder / "out" / "grades" / "feedback" / "008.html").read_text(encoding="utf-8")
    assert ("Name the actions." in page, "no mention of actions" in page) == (True, False)
    assert "no mention of actions" in review.read_text(encoding="utf-8")


def test_a_review_file_of_format_2_opens_whole_and_a_newer_one_is_refused(tmp_path):
    folder = shutil.copytree(FIXTURES / "review-2", tmp_path / "kept")
    exam, review = folder / "exam.toml", folder / "exam.review.csv"
    results = classroom.score(exam, folder / "exam.scans")
    assert {s.student.id: s.total for s in results.students} == {"001": 5.5, "002": 4}
    assert results.students[0].questions["q3"].parts["why"].comment == "Give an example."
    write_csv(review, [row | {"review_format": "3"} for row in read_csv(review)])
    with pytest.raises(InputError, match="newer Bellmark"):
        classroom.score(exam, folder / "exam.scans")
