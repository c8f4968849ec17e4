import shutil
from fractions import Fraction
from pathlib import Path

import pytest
import tomlkit

from bellmark import classroom
from bellmark.templates.framework.errors import InputError
from support.classes import EXAM, Class, EntrySheet, read_csv, write_csv
from support.templates import FORMS

ESSAY = '[[questions]]\nid = "q3"\ntemplate = "fixed"\ntext = "Why?"\npoints = 5\n'


@pytest.fixture
def course(tmp_path):
    course = Class(tmp_path, EXAM + ESSAY)
    (course.blank,) = classroom.sheet(course.exam).written
    return course


def filled(course, name="ann", paper="001", **entries):
    """A copy in which student 001 has `paper`'s right answers, but for `entries`."""
    sheet = EntrySheet(course.blank)
    right = {row["question"]: [row["answer"] or "5"] for row in course.key() if row["student"] == paper}
    sheet.row("001")["Paper code"].value = course.paper(paper).code
    for question, texts in (right | entries).items():
        if texts:
            sheet.enter("001", question, *texts)
    return sheet.save(course.folder / f"{name}.xlsx")


def first(course, *paths):
    return classroom.grade(course.exam, paths, replace=True).results.students[0]


def test_a_text_column_per_box_beside_the_exam_file(course):
    sheet = EntrySheet(course.blank)
    assert course.blank == course.folder / "exam.entry.xlsx"
    assert sheet.headers[4:-1] == [
        *(f"q1 [{s}, {a}]" for s in "AB" for a in ("stay", "move")),
        "q2",
        "q3 score (of 5)",
    ]
    assert [row["Student ID"].value for row in sheet.rows] == ["001", "002", "003"]
    assert {cell.number_format for row in sheet.rows for cell in list(row.values())[:-1]} == {"@"}


def test_a_sheet_is_never_overwritten(course):
    before = filled(course, "exam.entry").read_bytes()
    with pytest.raises(InputError, match="never overwritten"):
        classroom.sheet(course.exam)
    assert course.blank.read_bytes() == before


def test_a_name_stays_text(tmp_path):
    course = Class(tmp_path)
    course.build(roster=write_csv(course.roster, [person | {"name": "=1+1"} for person in course.people]))
    name = EntrySheet(*classroom.sheet(course.exam).written).row("001")["Name"]
    assert (name.value, name.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("entries", "total", "to_review"),
    [
        ({}, 11, 0),
        ({"q2": ["-"], "q3": ["-"]}, 4, 0),
        ({"q1": ["-"] * 4, "q3": ["2,5"]}, 4.5, 0),
        ({"q2": None}, None, 0),
        ({"q1": ["1", "2", "", "4"]}, None, 0),
        ({"q2": ["?"]}, None, 1),
        ({"q3": None}, None, 1),
        ({"q3": ["6"]}, None, 1),
    ],
)
def test_empty_blank_and_illegible(course, entries, total, to_review):
    graded = classroom.grade(course.exam, filled(course, **entries))
    assert [(s.state, s.total) for s in graded.results.students[1:]] == [("absent", None)] * 2
    assert (graded.results.students[0].total, graded.to_review) == (total, to_review)


def test_an_entered_score_keeps_its_share(course):
    course.edit("points = 5", "points = 10")
    assert first(course, filled(course, q3=["4"])).total == 14


def test_two_copies_merge_box_by_box(course):
    cells = course.key()[0]["answer"].replace("\n", ", ").split(", ")
    ann = filled(course, q1=[*cells[:3], ""], q3=None)
    assert first(course, ann, filled(course, "bob", q1=["", "", *cells[2:]], q2=None)).total == 11
    assert first(course, ann, filled(course, "bob", q2=["-"])).total is None
    assert "conflict" in read_csv(course.review)[0]["reason"]


def test_a_code_that_only_one_copy_corrects_is_settled_by_a_person(course):
    neighbours = [row["answer"] for row in course.key() if row["student"] == "002"]
    copies = filled(course, paper="002", q2=None), filled(course, "bob", q1=None, q2=neighbours[1:2], q3=None)
    assert first(course, *copies).total is None
    course.decide(reading=course.paper("002").code)
    assert first(course, *copies).total == 11


def test_every_form_of_every_template_can_be_entered(tmp_path):
    lines = [
        f'[[questions]]\ntemplate = "{name}"\npoints = 1\nset = {inline(pins)}\n'
        for name, pins in FORMS.values()
    ]
    course = Class(tmp_path, "".join(lines), students=1)
    sheet = EntrySheet(*classroom.sheet(course.exam).written)
    for item in course.issued.paper(course.paper("001")).items:
        boxes = [box for name in item.variant.parts for box in key_boxes(item.variant, name)]
        for cell, text in zip(sheet.boxes("001", item.question.id).values(), boxes, strict=True):
            cell.value = text
    student = first(course, sheet.save(tmp_path / "filled.xlsx"))
    assert {name: q.pending or q.points for name, q in student.questions.items() if q.points != 1} == {}


@pytest.fixture(scope="module")
def grids(tmp_path_factory):
    """A class whose papers ask about different states."""
    exam = '[[questions]]\ntemplate = "grid-policy"\npoints = 6\n'
    course = Class(tmp_path_factory.mktemp("grids"), exam, students=5)
    (course.blank,) = classroom.sheet(course.exam).written
    return course


def printed_boxes(course, student):
    """The right text for each box of the student's paper, by what the paper calls the box."""
    variant = course.issued.paper(course.paper(student)).items[0].variant
    return {
        f"q1 ({letter}) [{label}]": text
        for letter, part in zip("abc", variant.parts.values(), strict=True)
        for label, text in zip(part.labels, key_boxes(variant, part.name), strict=True)
    }


def test_tab_stops_at_the_boxes_of_the_rows_own_paper_in_order(grids):
    sheet = EntrySheet(grids.blank)
    papers = {person["id"]: printed_boxes(grids, person["id"]) for person in grids.people}
    assert len({tuple(boxes) for boxes in papers.values()}) > 1
    assert {*sheet.headers[4:-1]} == {header for boxes in papers.values() for header in boxes}
    assert sheet.page.protection.sheet and not sheet.page.protection.password
    for student, boxes in papers.items():
        assert list(sheet.boxes(student, "q1")) == list(boxes)
        sheet.enter(student, "q1", *boxes.values())
    results = classroom.score(grids.exam, sheet.save(grids.folder / "all.xlsx"))
    assert [student.total for student in results.students] == [6] * 5


def test_a_neighbours_paper_is_entered_by_its_own_labels(grids):
    own = printed_boxes(grids, "001")
    other = next(p["id"] for p in grids.people if printed_boxes(grids, p["id"]).keys() != own.keys())
    sheet = EntrySheet(grids.blank)
    for header, text in printed_boxes(grids, other).items():
        sheet.row("001")[header].value = text
    assert (
        classroom.score(grids.exam, sheet.save(grids.folder / "uncorrected.xlsx")).students[0].total is None
    )
    sheet.row("001")["Paper code"].value = grids.paper(other).code
    assert classroom.score(grids.exam, sheet.save(grids.folder / "corrected.xlsx")).students[0].total == 6


@pytest.mark.parametrize(("typed", "points"), [("None of these", 1), ("none", 1), ("-", 0), ("A, B", 0)])
def test_squares_are_entered_as_the_sheet_says(tmp_path, typed, points):
    exam = '[[questions]]\ntemplate = "fixed"\ntext = "Which?"\noptions = ["x", "y"]\nanswer = []\n'
    course = Class(tmp_path, exam, students=1)
    sheet = EntrySheet(*classroom.sheet(course.exam).written)
    sheet.row("001")["q1"].value = typed
    assert classroom.score(course.exam, sheet.save(tmp_path / "filled.xlsx")).students[0].total == points


def test_a_sheet_without_grey_boxes_is_not_protected(course):
    assert not EntrySheet(course.blank).page.protection.sheet


@pytest.mark.parametrize("name", ["numbered.csv", "labelled.csv"])
def test_the_same_answers_score_the_same_in_both_layouts(tmp_path, name):
    """numbered.csv, the lock and these totals come from the release that wrote `q1 previous [box 3]`."""
    folder = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "entry-sheets", tmp_path / "exam")
    results = classroom.score(folder / "exam.toml", folder / name)
    assert [student.total for student in results.students] == [10, Fraction(143, 15), Fraction(527, 60)]


def inline(pins):
    table = tomlkit.inline_table()
    table.update(pins)
    return table.as_string()


def key_boxes(variant, name):
    part, cells = variant.parts[name], variant.round(variant.key)[name]
    if part.kind == "manual":
        return ["100%"]
    if part.kind == "policy":
        return [min(cell) for cell in cells]
    return list(map(str, cells)) if part.numeric else [variant.typed_key[name]]


def test_a_box_is_still_awaited_when_the_first_column_is_deleted(course):
    sheet = EntrySheet(course.blank)
    sheet.enter("001", "q1", next(row["answer"] for row in course.key() if row["student"] == "001"))
    sheet.page.delete_cols(1)
    first = classroom.grade(course.exam, sheet.save(course.folder / "cut.xlsx")).results.students[0]
    assert (first.questions["q1"].points, first.questions["q2"].state) == (4, "pending")
