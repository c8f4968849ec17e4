import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from bellmark.classroom.scans.records import Missing, Page, Reading, ReadPage
from bellmark.classroom.scans.store import FILE_NAME, Scans, scans_folder
from bellmark.templates.framework.errors import InputError


def scanned(name, page=1, text="1.5", doubt="", **more):
    record = Page(name, "stack.pdf", 1, **{"paper": "C3", "layout": "L", "page": page, "pages": 3, **more})
    reading = Reading(f"{name}-0", "q1", "v", 0, "number", (10, 10, 70, 30), text, 0.99, doubt)
    return ReadPage(record, f"page {name}".encode(), (reading,), (f"crop {name}".encode(),))


@pytest.fixture
def scans(tmp_path):
    return Scans.open(scans_folder(tmp_path / "exam.toml"), create=True)


def test_a_page_comes_back_with_its_readings_and_pictures(scans):
    read = scanned("a")
    scans.add(read)
    again = Scans.open(scans.folder)
    assert again.placed() == [(read.page, read.readings)]
    assert (again.picture("a"), again.crop("a-0")) == (b"page a", b"crop a")
    assert again.missing() == [Missing("C3", 0, (2, 3))]


def test_the_store_is_private(scans, tmp_path):
    assert "/exam.scans" in (tmp_path / ".gitignore").read_text().split()
    if sys.platform != "win32":
        assert not any(path.stat().st_mode & 0o077 for path in (scans.folder, scans.folder / FILE_NAME))


def test_a_second_scan_counts_only_when_a_person_picks_it(scans):
    scans.add(scanned("a"))
    assert scans.add(scanned("b", text="7")).stray == "doubled"
    assert [page.id for page, _ in scans.placed()] == ["a"]
    scans.place(scanned("b", text="7", by_hand=True))
    assert [(page.id, readings[0].text) for page, readings in scans.placed()] == [("b", "7")]
    assert [page.id for page in scans.strays()] == ["a"]
    scans.discard("a")
    assert not scans.strays()
    assert scans.picture("a") == b"page a"


def test_pages_of_two_printings_are_not_joined_unasked(scans):
    scans.add(scanned("a"))
    assert "another printing" in scans.add(scanned("b", page=2, layout="M")).why


def test_copies_of_a_version_are_kept_apart(scans):
    for name, page in zip("abc", (1, 2, 1), strict=True):
        scans.add(scanned(name, page, stray="loose"))
    scans.add_copy("ab")
    scans.add_copy("c")
    assert scans.missing() == [Missing("C3", 1, (3,)), Missing("C3", 2, (2, 3))]


def test_mock_and_real_pages_are_never_mixed(scans):
    assert scans.mock is None
    scans.add(scanned("a"), mock=False)
    with pytest.raises(InputError, match="mock"):
        scans.add(scanned("b", page=2), mock=True)
    assert (scans.mock, len(scans.pages())) == (False, 1)


def test_only_what_waited_for_a_model_is_read_again(scans):
    for read in scanned("a", text="", doubt="no model"), scanned("b", page=2):
        scans.add(read)
        before = scans.revision
        scans.read_again(read.page.id, [replace(read.readings[0], text="9", doubt="")])
        assert scans.revision > before
    assert [readings[0].text for _, readings in scans.placed()] == ["9", "1.5"]


def test_a_kill_in_the_middle_of_a_change_leaves_the_store_as_it_was(scans):
    scans.add(scanned("a"))
    script = (
        "import os, sys; from bellmark.classroom.scans.store import Scans\n"
        "with Scans.open(sys.argv[1])._change() as database:\n"
        "    database.execute('DELETE FROM pages')\n"
        "    database.execute('UPDATE pictures SET first = zeroblob(9000000)')\n"
        "    os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, scans.folder]).returncode == 9
    assert (len(scans.placed()), scans.picture("a")) == (1, b"page a")


def test_a_missing_newer_or_damaged_store_gets_a_plain_message(scans, tmp_path):
    with pytest.raises(InputError, match="run `bellmark scan` first"):
        Scans.open(tmp_path / "other.scans")
    with closing(sqlite3.connect(scans.folder / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer Bellmark"):
        Scans.open(scans.folder)
    (scans.folder / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="is damaged"):
        Scans.open(scans.folder)


def test_a_store_of_format_1_opens(tmp_path):
    scans = Scans.open(
        shutil.copytree(Path(__file__).parents[2] / "fixtures/scans-1", tmp_path / "exam.scans")
    )
    ((page, (reading,)),) = scans.placed()
    assert (page.paper, page.page, page.pages, scans.mock) == ("DXTTKY", 3, 11, True)
    assert (reading.question, reading.text, reading.doubt) == ("q3", "10.9", "")
    assert scans.crop(reading.id)[:2] == scans.picture(page.id)[:2] == b"\xff\xd8"
    assert [(page.file, page.stray) for page in scans.strays()] == [("back.jpg", "unreadable")]
