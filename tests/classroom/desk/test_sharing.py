"""Several markers, `grade` and a spreadsheet on one review file."""

import os
import subprocess
import sys

import pytest

from bellmark import classroom
from bellmark.classroom.desk.strays import Placing
from bellmark.classroom.grading.review import sharing
from bellmark.templates.framework.errors import InputError
from support.classes import mentions, read_csv, write_csv
from support.scanned_class import decide, entered, left

WRONG = {("q1", 0): ("777", ""), ("q2", 0): ("999", "")}


@pytest.fixture
def course(course):
    course.scan("001", WRONG)
    return course


def first_task(desk, marker):
    return desk.take(marker, "boxes")["screen"]["tasks"][0]


def test_a_screen_of_boxes_holds_no_key(course):
    screen = course.desk().take("ann", "boxes")["screen"]
    assert [task["text"] for task in screen["tasks"]] == ["777"]
    assert set(screen["tasks"][0]) == {
        "id",
        "seen",
        "crop",
        "page",
        "area",
        "text",
        "label",
        "doubt",
        "holds",
        "options",
    }
    assert screen["tasks"][0]["doubt"] == ""


def test_a_screen_with_an_unreadable_text_is_not_saved(course):
    desk = course.desk()
    task = first_task(desk, "ann")
    for text in ("3 or 4", ""):
        assert list(desk.save("ann", [entered(task, reading=text)]).errors) == [task["id"]]
    assert left(desk) == {"boxes": 2}


@pytest.mark.parametrize("desks", [1, 2])
def test_markers_get_different_work_and_abandoned_work_comes_back(course, desks, monkeypatch):
    ann, *_, bob = [course.desk() for _ in range(desks)] * 2
    assert (first_task(ann, "ann")["text"], first_task(bob, "bob")["text"]) == ("777", "999")
    assert bob.take("cat", "boxes")["screen"] is None
    monkeypatch.setattr(sharing, "CLAIM_SECONDS", -1)
    ann.hold("ann", [first_task(ann, "ann")["id"]])
    assert first_task(bob, "cat")["text"] == "777"


def test_two_desks_keep_each_others_decisions(course):
    ann, bob = course.desk(), course.desk()
    mine, theirs = first_task(ann, "ann"), first_task(bob, "bob")
    ann.save("ann", [entered(mine, reading=course.right("001", "q1"))])
    bob.save("bob", [entered(theirs, reading="1/2")])
    assert ann.student("001")["total"] == bob.student("001")["total"] == "4"
    assert course.result("001").total == 4


def test_a_clash_is_shown_and_kept_until_a_person_settles_it(course):
    ann, bob = course.desk(), course.desk()
    task = first_task(ann, "ann")
    ann.save("ann", [entered(task, reading="11")])
    assert not bob.save("bob", [entered(task, reading="11")]).clashes
    (clash,) = bob.save("bob", [entered(task, reading="77")]).clashes
    assert "'11'" in clash and "'77'" in clash
    assert course.states("001", "q1")[0] == "open"
    with pytest.raises(InputError, match="someone else"):
        ann.undo("ann")
    again = first_task(ann, "ann")
    assert "'11'" in again["doubt"] and "'77'" in again["doubt"]
    ann.save("ann", [entered(again, reading="77")])
    assert course.states("001", "q1")[0] == "confirmed"


def test_undo_takes_back_only_the_markers_own_last_screen(course):
    desk = course.desk()
    decide(desk, "boxes", "ann")
    decide(desk, "boxes", "bob")
    desk.undo("ann")
    assert (course.states("001", "q1")[0], course.states("001", "q2")) == ("open", ["confirmed"])
    with pytest.raises(InputError, match="nothing to undo"):
        desk.undo("ann")


def test_a_decision_made_while_grade_runs_is_kept_and_grade_ends(course):
    desk = course.desk()

    def meanwhile(items, _total, label):
        if label == "Grading":
            decide(desk, "boxes")
        return items

    assert mentions(course.grade_scans(progress=meanwhile), "at the desk during this run")
    assert course.states("001", "q1")[0] == "confirmed"


def test_a_decision_is_on_disk_when_the_desk_is_killed(course):
    script = (
        "import os, sys; from bellmark import classroom; from support.scanned_class import decide\n"
        "decide(classroom.open_desk(sys.argv[1]), 'boxes'); os._exit(9)"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.run([sys.executable, "-c", script, course.exam], env=environment).returncode == 9
    assert left(course.desk()) == {"boxes": 1}


def test_hand_edits_and_copies_count_while_the_desk_is_open(course):
    desk = course.desk()
    decide(desk, "boxes")
    write_csv(course.folder / "exam.review-bob.csv", read_csv(course.review))
    rows = [
        row | {"score": "1", "room": "B"} if row["question"] == "q2" else row
        for row in read_csv(course.review)
    ]
    write_csv(course.review, rows, [*rows[0], "room"] if "room" not in rows[0] else None)
    assert (left(desk), desk.student("001")["total"]) == ({}, "4")
    # Bob's copy still has the old reading, which must not undo or block a correction.
    task = desk.student("001")["questions"][0]["parts"][0]["correct"]["tasks"][0]
    desk.save("ann", [entered(task, reading=course.right("001", "q1"))])
    assert course.result("001").total == 5
    assert "B" in [row["room"] for row in read_csv(course.review)]


def test_the_desks_files_are_private(course):
    decide(course.desk(), "boxes")
    assert {"/exam.review.csv", "/.exam.review.desk*"} <= set(
        (course.folder / ".gitignore").read_text().split()
    )
    paths = course.review, course.folder / ".exam.review.desk", course.folder / "exam.scans" / "readings.csv"
    assert sys.platform == "win32" or not any(path.stat().st_mode & 0o077 for path in paths)


def test_choosing_the_second_of_two_scans_can_be_undone_and_cannot_cross_another_marker(course):
    pytest.importorskip("onnxruntime", reason="placing a page needs the scan extra")
    (second,) = course.scan("001", only="q2")
    first = next(page for page in course.store.pages() if page.page == second.page)
    desk = course.desk()
    screen = desk.take("ann", "pages")["screen"]
    (place,) = screen["places"]
    assert (screen["picture"], place["beside"]) == (second.id, first.id)
    desk.place("ann", Placing(**screen["tasks"][0], paper=place["paper"], page=place["page"]))
    assert [course.store.page(page.id).stray for page in (first, second)] == ["discarded", ""]
    with pytest.raises(InputError, match="someone else"):
        desk.place("bob", Placing(**screen["tasks"][0]))
    desk.undo("ann")
    assert [course.store.page(page.id).stray for page in (first, second)] == ["", "doubled"]


def test_the_desk_refuses_the_key_and_a_rehearsal_after_real_grading(course):
    course.grade_scans()
    (course.folder / "exam.scans").rename(course.folder / "aside")
    with pytest.raises(InputError, match="run `bellmark scan` first"):
        course.desk()
    with pytest.raises(InputError, match="real grading has begun"):
        course.desk(classroom.simulate(course.exam, course.folder / "mock.csv").path)
    course.build(roster=course.roster)
    with pytest.raises(InputError, match="answer key"):
        course.desk(course.folder / "out" / "instructor" / "key.csv")
