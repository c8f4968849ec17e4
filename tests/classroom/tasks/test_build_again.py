"""Building again keeps the files that would come out the same, and only those."""

import pytest

from bellmark import classroom
from bellmark.generator.issuing.issued_exam import IssuedExam
from bellmark.generator.printing import stamps
from support.classes import EXAM, Class, write_csv

PAPER, KEY = "students/001.html", "instructor/key.csv"


@pytest.fixture
def course(tmp_path):
    return Class(tmp_path)


def rewritten(course, **options):
    """The files that a build writes anew. A new file replaces the old one, so it has another inode."""

    def inodes():
        found = (path for path in (course.folder / "out").glob("*/**/*") if path.is_file())
        return {path.relative_to(course.folder / "out").as_posix(): path.stat().st_ino for path in found}

    before = inodes()
    course.build(**options)
    return {name for name, inode in inodes().items() if before.get(name) != inode}


def test_with_nothing_changed_no_variant_is_solved_and_no_file_is_written(course, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(IssuedExam, "item", None)
        assert rewritten(course, roster=course.roster) == set()
        built = course.build()
    assert built.has_handouts and built.formats == ["html"]
    assert [item.code for item in built.papers[0].items] == list(course.paper("001").variants.values())


def test_a_further_format_is_written_beside_the_kept_one(course):
    assert {name.rpartition(".")[2] for name in rewritten(course, to="html,latex")} == {"tex"}


@pytest.mark.parametrize("name", [PAPER, KEY])
@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("?")])
def test_a_lost_or_edited_file_comes_back(course, name, harm):
    path = course.folder / "out" / name
    whole = path.read_bytes()
    harm(path)
    course.build()
    assert path.read_bytes() == whole


def test_an_edit_to_the_exam_or_the_roster_is_printed(course):
    paper = course.folder / "out" / PAPER
    course.edit("points = 4", "points = 7")
    course.build()
    assert "7 points" in paper.read_text("utf-8")
    course.people[0]["name"] = "Renamed Student"
    course.build(roster=write_csv(course.roster, course.people))
    assert "Renamed Student" in paper.read_text("utf-8")


def test_another_release_of_bellmark_writes_everything(course, monkeypatch):
    monkeypatch.setattr(stamps, "_source_files", list)
    assert {PAPER, KEY} <= rewritten(course)


def test_a_lost_record_of_the_boxes_comes_back(course):
    course.build(to="pdf")
    assert rewritten(course, to="pdf") == set()
    layouts = course.exam.with_suffix(".layouts")
    whole = layouts.read_bytes()
    layouts.unlink()
    course.build(to="pdf")
    assert layouts.read_bytes() == whole


def test_a_formats_notes_are_given_every_time(course):
    first, second = (course.build(to="canvas", variants=2).notes for _ in range(2))
    assert second == first and any(note.startswith("Canvas:") for note in second)


def test_an_own_template_is_run_every_time(tmp_path):
    classroom.new_template("own", tmp_path)
    course = Class(tmp_path, EXAM.replace("move-stay", "own"))
    assert PAPER in rewritten(course)
