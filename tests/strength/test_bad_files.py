"""Files that are past the limits, damaged or ambiguous get one message, and change nothing."""

import io
import sys
import zipfile
import zlib

import pytest
import xlsxwriter

from bellmark.classroom.tables.limits import MAX_FILE_BYTES
from bellmark.templates.framework.errors import InputError
from support.classes import EXAM, Class, write_csv
from support.processes import files, refusal

CAPPED = (
    "import resource\n"
    "resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)\n"
    "resource.setrlimit(resource.RLIMIT_CPU, (20, 20))"
)
SHEET = "xl/worksheets/sheet1.xml"


def bomb(path, *, honest):
    """A sheet of 2 GB in a file of 2 MB. Unless `honest`, the zip says that the sheet is small."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet().write_row(0, 0, ["id"])
    packer = zlib.compressobj(9, wbits=-15)
    start, megabyte = (
        packer.compress(text) + packer.flush(zlib.Z_FULL_FLUSH) for text in (b"<worksheet>", b" " * 10**6)
    )
    with zipfile.ZipFile(data) as small, zipfile.ZipFile(path, "w") as large:
        for name in set(small.namelist()) - {SHEET}:
            large.writestr(name, small.read(name))
        large.writestr(SHEET, start + megabyte * 2000 + packer.flush())
        entry = large.getinfo(SHEET)
        entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, 2 * 10**9 + 11 if honest else 1000


def oversized(path):
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES * 100)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize(
    ("make", "command", "cause"),
    [
        (lambda path: bomb(path, honest=True), ("grade", "exam.toml"), "when unpacked"),
        (lambda path: bomb(path, honest=False), ("build", "exam.toml", "--roster"), "damaged"),
        (oversized, ("grade", "exam.toml"), "limit of 50 MB"),
        (oversized, ("build",), "limit of 2 MB"),
        (lambda path: path.write_text("id\n" + "1\n" * 10**7), ("grade", "exam.toml"), "limit of"),
        (
            lambda path: path.write_text("id\n" + "\n".join(map(str, range(20_001)))),
            ("build", "exam.toml", "--roster"),
            "20,000",
        ),
    ],
)
def test_a_file_past_the_limits_under_a_cap_on_time_and_memory(tmp_path, make, command, cause):
    (folder := tmp_path / "exam").mkdir()
    Class(folder)
    before = files(folder)
    make(tmp_path / "large")
    told = refusal(folder, *command, tmp_path / "large", before=CAPPED, OPENBLAS_NUM_THREADS="1")
    assert "large" in told
    assert cause in told
    assert files(folder) == before


@pytest.mark.parametrize("key", ["title", "spares", "paper"])
@pytest.mark.parametrize(
    "number", ["9" * 5000, "0x" + "f" * 5000, "1e" + "9" * 30], ids=["long", "hex", "power"]
)
def test_a_huge_number_in_the_exam_file(tmp_path, key, number):
    with pytest.raises(InputError, match=r"exam\.toml: holds a number with far too many digits"):
        Class(tmp_path, f"{key} = {number}{EXAM}")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-100], "cut short"),
        (lambda text: text.replace("Student 1", "Student One"), "edited"),
        (lambda text: text.replace('"format":4', '"format":5'), "newer Bellmark"),
        (lambda text: "<<<<<<< HEAD\n" + text, "damaged"),
    ],
)
def test_grading_with_a_damaged_lock_keeps_the_scores(tmp_path, damage, cause):
    course = Class(tmp_path)
    course.grade(course.key())
    lock = tmp_path / "exam.lock"
    lock.write_text(damage(lock.read_text()))
    before = files(tmp_path)
    with pytest.raises(InputError, match=f"exam.lock: .*{cause}"):
        course.grade(course.key())
    assert files(tmp_path) == before


@pytest.mark.parametrize("repeated", ["001", "1"])
def test_one_id_for_two_people_issues_nothing(tmp_path, repeated):
    course = Class(tmp_path)
    write_csv(course.roster, [*course.people, {"id": repeated, "name": "Somebody Else"}])
    before = files(tmp_path)
    with pytest.raises(InputError, match=r"roster\.csv: line 2 and line 5"):
        course.build(roster=course.roster)
    assert files(tmp_path) == before


def test_namesakes_have_their_own_papers_and_scores(tmp_path):
    course = Class(tmp_path)
    course.build(roster=write_csv(course.roster, [person | {"name": "Sam Lee"} for person in course.people]))
    course.grade([row for row in course.key() if (row["student"], row["question"]) != ("002", "q1")])
    assert course.totals() == {"001": "6", "002": "2", "003": "6"}
    assert len(list(tmp_path.glob("out/students/*"))) == 3


def test_an_invisible_character_in_the_exam_file_is_shown(tmp_path):
    with pytest.raises(InputError, match=r"line 1.*title =\\xa0"):
        Class(tmp_path, 'title =\xa0"Quiz"' + EXAM)
