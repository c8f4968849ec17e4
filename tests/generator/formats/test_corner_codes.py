"""A PDF's corner codes, and the record of where its boxes are, checked against the printed picture."""

import csv
import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
import zxingcpp
from PIL import Image

from bellmark.classroom import build
from bellmark.generator.exam.layouts import CornerCode, code_square
from bellmark.generator.issuing.layout_file import read_layouts
from bellmark.templates import InputError
from support.tools import program

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-4"
SCALE = 2
EXAM = """shuffle = true
questions = [
  { template = "grid-policy" },
  { template = "concepts" },
  { template = "machine-repair" },
  { template = "fixed", text = "Explain." },
  { template = "fixed", text = "Copy.", answer = [[1, 2, 3, 4, 5, 6, 7, 8]] },
]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    exam = tmp_path_factory.mktemp("codes") / "exam.toml"
    exam.write_text(EXAM)
    return exam, build(exam, variants=4, seed=1, to="pdf")


def picture(pdf, page):
    command = [program("pdftoppm"), "-gray", "-r", str(72 * SCALE), "-f", str(page), "-l", str(page), pdf]
    return np.asarray(Image.open(BytesIO(subprocess.check_output(command, stderr=subprocess.DEVNULL))))


def is_a_blank_frame(image, field):
    """Whether the middle of each of the field's sides is inked, and its own middle is not."""
    left, top, width, height = (SCALE * length for length in field[-4:])

    def darkest(across, down):
        x, y = round(left + across * width), round(top + down * height)
        return image[y - 2 : y + 2, x - 2 : x + 2].min()

    return darkest(0.5, 0.5) == 255 and all(
        darkest(*at) < 200 for at in [(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)]
    )


def test_each_page_names_a_layout_that_has_its_boxes_where_they_are_printed(built):
    exam, result = built
    layouts = read_layouts(exam.with_suffix(".layouts"))
    for paper in result.papers:
        (layout,) = (layout for (code, _), layout in layouts.items() if code == paper.code)
        for number, fields in enumerate(layout.pages, 1):
            image = picture(result.folder / "students" / f"{paper.recipient}.pdf", number)
            found = {
                CornerCode.read(code.text): code.position.top_left for code in zxingcpp.read_barcodes(image)
            }
            assert found.keys() == {(paper.code, layout.id, number, corner) for corner in range(4)}
            for code, at in found.items():
                left, top, _ = code_square(code.corner, layout.width, layout.height)
                assert (at.x / SCALE, at.y / SCALE) == pytest.approx((left, top), abs=1)
            assert [field for field in fields if not is_a_blank_frame(image, field)] == []


def test_every_cell_has_its_box_or_its_marks_on_one_page_with_the_rest_of_its_part(built):
    exam, result = built
    paper = result.papers[0]
    (layout,) = (x for x in read_layouts(exam.with_suffix(".layouts")).values() if x.paper == paper.code)
    for item in paper.items:
        for name, part in item.variant.parts.items():
            on_pages = [[f for f in page if f[:2] == (item.question.id, name)] for page in layout.pages]
            (fields,) = filter(None, on_pages)
            options = (*part.options, *[""] * (not part.options or fields[0].holds == "square"))
            cells = range(len(part.labels) or 1)
            assert sorted((f.cell, f.option) for f in fields) == sorted(
                (c, o) for c in cells for o in options
            )


def test_boxes_csv_lists_the_written_in_boxes(built):
    _, result = built
    rows = list(csv.DictReader((result.folder / "instructor/boxes.csv").read_text().splitlines()))
    assert list(rows[0]) == ["student", "page", "question", "part", "cell", "x", "y", "width", "height"]
    assert [row["cell"] for row in rows if (row["student"], row["question"]) == ("V2", "q5")] == list(
        "12345678"
    )
    assert not any(row["question"] == "q2" or row["part"] == "policy" for row in rows)


def test_an_edit_adds_a_layout_and_a_rebuild_adds_none(tmp_path):
    exam, record = tmp_path / "exam.toml", tmp_path / "exam.layouts"
    exam.write_text('[[questions]]\ntemplate = "epsilon-greedy"\n')
    build(exam, variants=1, to="pdf")
    first = read_layouts(record)
    shutil.rmtree(tmp_path / "out")
    build(exam, variants=1, to="pdf")
    assert read_layouts(record) == first
    exam.write_text(exam.read_text() + "space = 1\n")
    build(exam, variants=1, to="pdf")
    assert len(read_layouts(record)) == 2 and first.items() <= read_layouts(record).items()


def test_layouts_of_format_1_open():
    first, second = read_layouts(FIXTURE / "exam.layouts").values()
    assert first.paper != second.paper and list(first.variants) == ["q1", "q2"]
    assert first.pages[0][0][:4] == ("q1", "q", 0, "number")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer"),
    ],
)
def test_a_damaged_or_newer_record_is_refused(tmp_path, edit, message):
    (tmp_path / "exam.layouts").write_text(edit((FIXTURE / "exam.layouts").read_text()))
    with pytest.raises(InputError, match=message):
        read_layouts(tmp_path / "exam.layouts")
