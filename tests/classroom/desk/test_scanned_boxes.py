"""Which scanned boxes count unaided, and what becomes of a person's look."""

from dataclasses import replace
from fractions import Fraction

import pytest

from bellmark.classroom.desk.strays import Placing
from bellmark.classroom.grading.scanned_boxes import raw_text
from bellmark.classroom.scans.records import Reading, ReadPage
from bellmark.graders import format_number
from bellmark.templates import Part
from bellmark.templates.framework.errors import InputError
from bellmark.templates.marking.marks import mark
from support.classes import mentions, read_csv, write_csv
from support.scanned_class import NUMBERS, ScannedClass, decide, entered, left


def off_by(course, amount, student="001"):
    return format_number(Fraction(course.right(student, "q2")) + Fraction(amount))


def test_right_and_confident_boxes_need_nobody_and_a_student_without_pages_is_absent(course):
    course.scan("001")
    graded = course.grade_scans()
    assert course.totals() == {"001": "6", "002": "", "003": ""}
    assert course.scores()["002"]["status"] == "absent"
    assert (graded.to_review, graded.results.mock) == (0, False)
    assert read_csv(course.folder / "exam.scans" / "readings.csv")[-1] == {
        "student": "001",
        "question": "q2",
        "part": "return",
        "cell": "1",
        "reading": course.right("001", "q2"),
        "state": "accepted",
    }


@pytest.mark.parametrize("text, doubt", [("999", ""), ("", "blank"), (None, "struck out"), ("", "no model")])
def test_a_box_that_is_wrong_blank_or_in_doubt_waits_for_a_person(course, text, doubt):
    course.scan("001", {("q2", 0): (course.right("001", "q2") if text is None else text, doubt)})
    assert course.states("001", "q2") == ["open"]
    assert (course.scores()["001"]["status"], course.scores()["001"]["q2"]) == ("pending: q2", "")
    decide(course.desk(), "boxes", reading="-")
    assert course.states("001", "q2") == ["confirmed"]
    assert course.totals()["001"] == "4"


def test_an_odd_guess_does_not_open_its_neighbours(course):
    course.scan("001", {("q1", 1): ("1,250", "unsure")})
    assert course.states("001", "q1") == ["accepted", "open", "accepted", "accepted"]


def test_a_tighter_tolerance_opens_an_accepted_box_and_does_not_take_its_marks(course):
    course.edit("points = 2", "points = 2\ntolerance = 0.5")
    course.scan("001", {("q2", 0): (off_by(course, "0.4"), "")})
    assert course.states("001", "q2") == ["accepted"]
    desk = course.desk()
    course.edit("tolerance = 0.5", "tolerance = 0.125")
    assert left(desk) == {"boxes": 1}
    assert course.states("001", "q2") == ["open"]
    assert course.totals()["001"] == ""


def slipped(course):
    """Returns boxes with a slip in q1 that a later box follows from, and the two cells."""
    variant = course.issued.item(course.paper("001").variants["q1"]).variant
    for place in variant.step_places.values():
        written = {place: variant.key["q"][place[1]] + 7}
        cells = [(variant.working.expected(written) | written)["q", at] for at in range(4)]
        outcomes = mark(variant, variant.typed({"q": tuple(cells)})).parts["q"].outcomes
        if "follows" in outcomes and outcomes.count("wrong") == 1:
            boxes = {("q1", at): (format_number(cell), "") for at, cell in enumerate(cells)}
            return boxes, outcomes.index("wrong"), outcomes.index("follows")
    raise AssertionError("no box of this variant follows from another")


def test_follow_through_counts_only_from_a_settled_value_and_reopens_when_that_is_corrected(course):
    boxes, slip, follower = slipped(course)
    course.scan("001", boxes)
    assert course.states("001", "q1")[follower] == "open"
    desk = course.desk()
    (task,) = decide(desk, "boxes")["tasks"]
    assert task["text"] == boxes["q1", slip][0]
    assert course.states("001", "q1")[follower] == "accepted"
    assert course.totals()["001"] == "5"

    again = desk.student("001")["questions"][0]["parts"][0]["correct"]["tasks"][slip]
    assert not desk.save("ann", [entered(again, reading=course.right("001", "q1", slip))]).errors
    assert "boxes" in left(desk)
    assert course.states("001", "q1")[follower] == "open"
    assert course.totals()["001"] == ""


def test_a_confirmation_survives_a_second_scan_and_a_later_model_but_not_another_image(course):
    (page,) = course.scan("001", {("q2", 0): ("", "no model")}, only="q2")
    course.scan("001")
    decide(course.desk(), "boxes", reading="999")
    readings = course.store.readings(page.id)
    course.store.read_again(page.id, [replace(r, text=course.right("001", "q2"), doubt="") for r in readings])
    assert (course.states("001", "q2"), course.totals()["001"]) == (["confirmed"], "4")

    (doubled,) = course.store.strays()
    readings = course.store.readings(doubled.id)
    course.store.place(ReadPage(replace(doubled, stray=""), b"page", readings, (b"crop",) * len(readings)))
    assert course.states("001", "q2") == ["open"]  # although the new image reads as right, with confidence


def test_a_missing_page_is_pending_until_it_is_scanned_typed_or_called_blank(course):
    for student in ("001", "002", "003"):
        course.scan(student, without=["q2"])
    graded = course.grade_scans()
    assert {row["status"] for row in course.scores().values()} == {"pending: q2"}
    assert mentions(graded, "a page is missing", "001")
    course.scan("002", only="q2")
    typed = course.write(
        [{"student": "003", "question": "q2", "part": "", "answer": course.right("003", "q2")}]
    )
    desk = course.desk(typed)
    assert left(desk) == {"pages": 1}
    decide(desk, "pages", reading="blank")
    assert left(desk) == {}
    course.grade_scans(typed)
    assert course.totals() == {"001": "4", "002": "6", "003": "6"}


def test_a_lost_page_takes_a_score_from_a_person(course):
    course.scan("001", without=["q2"])
    desk = course.desk()
    decide(desk, "pages", reading="lost")
    assert course.result("001").state == "pending"
    assert "lost" in decide(desk, "answers", score="1.5")["why"]
    assert course.result("001").total == Fraction(11, 2)


def test_an_illegible_box_takes_a_score_and_a_typed_copy_must_agree(course):
    course.scan("001", {("q2", 0): ("", "unsure")})
    course.scan("002")
    desk = course.desk()
    decide(desk, "boxes", reading="?")
    decide(desk, "answers", score="1")
    course.grade_scans(course.write([{"student": "002", "question": "q2", "part": "", "answer": "999"}]))
    assert (course.totals()["001"], course.scores()["002"]["status"]) == ("5", "pending: q2")


def test_a_row_in_the_review_file_settles_a_scanned_part_without_the_desk(course):
    course.scan("001", {("q2", 0): ("999", "")})
    assert course.grade_scans().to_review == 1
    course.decide(reading=course.right("001", "q2"))
    assert (course.states("001", "q2"), course.totals()["001"]) == (["confirmed"], "6")


def test_a_page_counts_for_the_variants_that_it_was_printed_with(course):
    course.scan("001")
    printed = course.paper("001").variants["q2"]
    course.edit("points = 2", "points = 2\nset = { discount = 0.25 }")
    course.build(redraw=True, roster=course.roster)
    assert course.paper("001").variants["q2"] != printed
    result = course.result("001")
    assert (result.questions["q2"].item.code, result.total) == (printed, 6)


def test_mock_pages_give_mock_scores(course):
    course.scan("001", mock=True)
    assert course.grade_scans().results.mock
    assert course.scores()["001"]["status"] == "graded; mock"


def test_a_spare_and_the_copies_of_a_version_go_to_the_students_that_a_person_names(tmp_path):
    course = ScannedClass(tmp_path, NUMBERS, students=0, variants=1)
    write_csv(course.roster, [{"id": f"00{n}", "email": f"s{n}@example.edu"} for n in (1, 2, 3)])
    course.edit("spares = 1", 'spares = 1\nroster = "roster.csv"')
    course.scan("V1", copy=1)
    course.scan("V1", {("q2", 0): ("999", "")}, copy=2)
    course.scan("spare-1")
    assert course.states("V1 copy 2", "q2") == ["open"]
    desk, owners = course.desk(), {"V1 copy 1": "002", "V1 copy 2": "001", "spare-1": "s3@example.edu"}
    for _ in owners:
        screen = desk.take("ann", "pages", holding=["another task"])["screen"]
        (task,) = screen["tasks"]
        assert "not on the roster" in desk.save("ann", [entered(task, reading="999")]).errors[task["id"]]
        owner = next(owner for label, owner in owners.items() if label in screen["title"])
        assert not desk.save("ann", [entered(task, reading=owner)]).errors
    assert left(desk) == {"boxes": 1}
    decide(desk, "boxes")
    course.grade_scans()
    assert course.totals() == {"001": "4", "002": "6", "003": "6"}


def test_a_named_paper_can_go_to_the_neighbour_who_used_it(course):
    course.scan("001")
    desk = course.desk()
    (task,) = desk.student("001")["papers"][0]["whose"]["tasks"]
    desk.save("ann", [entered(task, reading="002")])
    assert (desk.student("001")["state"], desk.student("002")["total"]) == ("absent", "6")
    (task,) = desk.student("002")["papers"][0]["whose"]["tasks"]
    desk.save("ann", [entered(task, reading="ignore")])
    desk.close()
    assert read_csv(course.folder / "exam.scans" / "readings.csv") == []


@pytest.mark.parametrize(
    "part, marked, text",
    [
        (Part.policy("p", "", ["A", "B"], ["stay", "go on"]), ("go on",), "go on"),
        (Part.choices("c", "", ["A", "B", "C"]), ("A", "C"), "A, C"),
        (Part.choices("c", "", ["A", "B", "C"]), ("",), "none"),
        (Part.choices("c", "", ["A", "B", "C"]), ("A", ""), ""),
    ],
)
def test_circles_become_actions_and_options(part, marked, text):
    grader = part.grader((frozenset(part.options[:1]),) * len(part.labels), Fraction(0), None, {})
    assert (
        raw_text(Reading("r", "q", part.name, 0, "circle", (0, 0, 1, 1), marked=marked), part, grader) == text
    )


def test_renaming_the_exam_does_not_leave_its_layouts_or_scans_behind(course):
    course.scan("001")
    for suffix in (".toml", ".lock"):
        course.exam.with_suffix(suffix).rename(course.folder / f"final{suffix}")
    course.exam = course.folder / "final.toml"
    with pytest.raises(
        InputError, match=r"(?s)mv \S*exam.layouts \S*final.layouts.*mv \S*exam.scans \S*final.scans"
    ):
        course.grade_scans()
    for suffix in (".layouts", ".scans"):
        (course.folder / f"exam{suffix}").rename(course.exam.with_suffix(suffix))
    assert course.desk().student("001")["total"] == "6"


def test_a_loose_page_of_a_version_is_offered_to_the_copies_that_lack_it(tmp_path):
    pytest.importorskip("onnxruntime", reason="placing a page needs the scan extra")
    course = ScannedClass(tmp_path, NUMBERS, students=0, variants=1)
    course.scan("V1", copy=1)
    (first,) = course.scan("V1", without=["q2"], copy=2)
    course.scan("V1", only="q2", stray="loose")
    desk = course.desk()
    screen = desk.take("ann", "pages")["screen"]
    assert [(place["copy"], place["beside"]) for place in screen["places"]] == [(2, first.id), (-1, None)]
    desk.place("ann", Placing(**screen["tasks"][0], paper=first.paper, page=2, copy=2))
    assert [decide(desk, "pages", reading=name)["takes"] for name in ("ada", "bob")] == ["student"] * 2
    decide(desk, "boxes")  # A page that a person has placed is not trusted.
    assert {s["id"]: s["total"] for s in desk.students()} == {"ada": "6", "bob": "6"}
