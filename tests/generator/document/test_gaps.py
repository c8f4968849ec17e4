"""A square of a map that has no box says what it is."""

import pytest

from bellmark.generator.document import question_blocks, solution_blocks
from bellmark.generator.document.html import to_html
from bellmark.generator.exam.students import Student
from bellmark.generator.formats import latex, pdf
from support.documents import item_of, print_run, variant_of
from support.templates import variants


@pytest.fixture(scope="module")
def variant():
    return variants("grid-policy", pins={"grid": "a:0 b:1 c:[9]\nd:2 # e:-3"})[0]


@pytest.mark.parametrize("blocks", [question_blocks, solution_blocks])
def test_a_page_names_a_terminal_square_and_a_wall(variant, blocks):
    html = to_html(blocks(variant))
    assert html.index('"gap">terminal<') < html.index('"gap">wall<')


def test_a_gap_that_a_template_does_not_name_is_not_asked():
    assert '"gap">not asked<' in to_html(question_blocks(variant_of()))


def test_a_printed_paper_names_them_too(variant, tmp_path):
    from pypdf import PdfReader

    run = print_run([Student("s1", "A")], [item_of(variant, wording="Fill in the map.")])
    pdf.write(run, tmp_path)
    latex.write(run, tmp_path)
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "students/s1.pdf").pages)
    assert text.index("terminal") < text.index("wall")
    source = next(tmp_path.glob("students/**/s1.tex")).read_text()
    assert source.index(r"\Gap{terminal}") < source.index(r"\Gap{wall}")
