from codecs import BOM_UTF8

from openpyxl import load_workbook

from support.classes import Class, changed, without, write_csv

NAMES = ["Téo Дарья", '=HYPERLINK("x")', "<r>1/2</r>", "1/2"]


def test_scores_open_in_a_spreadsheet_as_they_are(tmp_path):
    course = Class(tmp_path, students=4)
    write_csv(
        course.roster, [person | {"name": name} for person, name in zip(course.people, NAMES, strict=True)]
    )
    course.review.write_text("student,question,score\n001,q2,1.5\n003,q2,0\n")
    rows = changed(without(course.key(), "004"), "002", "q2", answer="3 or 4")
    folder = course.grade(rows, roster=course.roster).folder
    assert (folder / "scores.csv").read_bytes().startswith(BOM_UTF8 + b"student,")
    assert course.scores()["001"]["name"] == NAMES[0]
    sheet = load_workbook(folder / "scores.xlsx").active
    assert list(sheet.values) == [
        ("student", "name", "status", "q1", "q2", "total"),
        ("001", NAMES[0], "graded", 4, 1.5, 5.5),
        ("002", NAMES[1], "pending: q2", 4, None, None),
        ("003", NAMES[2], "graded", 4, 0, 4),
        ("004", NAMES[3], "absent", None, None, None),
    ]
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert course.grade(rows, roster=course.roster).changes == []


def test_plain_names_need_no_byte_order_mark(tmp_path):
    course = Class(tmp_path)
    assert (course.grade(course.key()).folder / "scores.csv").read_bytes().startswith(b"student,")
