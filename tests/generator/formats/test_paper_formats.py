"""HTML, LaTeX and PDF, each read back with an outside program."""

import re
import subprocess
from fractions import Fraction

import pikepdf
import pytest
from pypdf import PdfReader

from bellmark.generator.document.math import commands
from bellmark.generator.exam.students import Student
from bellmark.generator.formats import html, latex, pdf
from bellmark.generator.typesetting.latex_text import latex_text
from bellmark.generator.typesetting.merging import MergedPdf
from bellmark.templates import InputError
from bellmark.templates.pictures.figure import Image
from support.documents import AWKWARD, SECRET, Plain, item_of, png, print_run, variant_of
from support.npm import accessibility_faults
from support.printing import pages, print_as
from support.tools import program, require_font

NAMES = ["Zoë Łukasz & #1 <a_b> / 50%", "Nguyễn Thị Ánh", "Дарья", "王小明", "محمد"]
NO_FONT = "\U000105c0\U000105c1"  # Todhri, too new for fonts to have
EVERYTHING = [item_of(variant_of(), points=Fraction(5, 2))]
SHORT = [item_of(variant_of(Plain), wording="Find it.")]


@pytest.fixture(params=["pdf", "latex"])
def printed(request, tmp_path):
    """Writes a run in one format, and gives the text of each page of a file by its stem."""

    def write(run):
        as_pdf = print_as(request.param, run, tmp_path, request)
        return lambda stem: pages(as_pdf(stem))

    return write


def test_a_paper_has_all_its_furniture_and_no_key(printed):
    run = print_run(
        [Student("s1", "Ada Example")], EVERYTHING, cover="Do not open.", instructions="No *notes*."
    )
    read = printed(run)
    paper = read("students/s1")
    for number, page in enumerate(paper, 1):
        for phrase in ("Ada Example", "PX0000", f"Page {number} of {len(paper)}"):
            assert phrase in page
    assert "Do not open." in paper[0]
    assert paper[1].startswith("No notes.")
    whole = " ".join(paper)
    for phrase in ("Quiz #1", "1. All & sundry", "2.5 points", "q1", "CDF346", "Step 8", "s&2", "exit, 10"):
        assert phrase in whole
    assert AWKWARD.replace(" ", "").replace("~^", "") in re.sub(r"[ ~^˜ˆ\u0302\u0303]", "", whole)
    assert SECRET not in whole
    assert SECRET in " ".join(read("instructor/solutions/s1"))


@pytest.mark.parametrize("name", NAMES)
def test_names_print_as_written(request, printed, name):
    if request.node.callspec.params["printed"] == "pdf":
        require_font(name)
    else:
        for word, families in re.findall(r"\\Foreign\{(.*?)\}\{(.*?)\}", latex_text(name)):
            require_font(word, families.split(","))
    notes = []
    page = printed(print_run([Student("s1", name)], SHORT, notes))("students/s1")[0]
    assert notes == []
    assert name in page


def test_a_name_with_no_font_becomes_the_id_and_is_listed(printed):
    notes = []
    page = printed(print_run([Student("s77", f"Ann {NO_FONT}"), Student("s2", "Bo")], SHORT, notes))(
        "students/s77"
    )[0]
    assert "s77 s77 PX0000" in page
    assert len(notes) == 1
    assert "instead: s77." in notes[0]


def test_a_formula_that_is_too_wide_stays_on_the_page(printed):
    wording = rf"\[{'1+' * 35}789\]"
    (page,) = printed(print_run(["spare-1"], [item_of(variant_of(Plain), wording=wording)]))(
        "students/spare-1"
    )
    assert "1+" * 35 + "789" in page.replace(" ", "")


def test_large_print_is_larger(printed):
    read = printed(print_run([Student("a"), Student("b", large_print=True)], EVERYTHING))
    assert len(read("students/b")) > len(read("students/a"))


def test_every_supported_command_is_set(printed):
    formulas = [f"a \\{name} b" for name in (*commands.SYMBOLS, *commands.WORDS)]
    formulas += [f"\\{name}{{A}}" for name in (*commands.WITH_ONE_ARGUMENT, *commands.SHORTHANDS)]
    formulas += [f"\\{name}{{a}}{{b}}" for name in commands.WITH_TWO_ARGUMENTS]
    formulas += [f"\\{name}|" for name in commands.BEFORE_A_BRACKET]
    formulas += [
        f"\\begin{{{name}}}{'{c}' * (name == 'array')} a \\\\ b \\\\ \\end{{{name}}}"
        for name in commands.ENVIRONMENTS
    ]
    formulas += [r"γ ≤ \hat θ − x′ \text{ é γ }", r"\sum\limits_a \not= \hspace{1em} {}^a", ""]
    wording = " ".join(rf"\({formula}\)" for formula in formulas) + " The end."
    read = printed(print_run(["spare-1"], [item_of(variant_of(Plain), wording=wording)]))
    assert "The end." in " ".join(read("students/spare-1"))


def test_merged_exams_are_in_order_and_start_on_fresh_sheets(tmp_path):
    ids = ["e", "b", "d", "a", "c"]
    pdf.write(print_run([Student(f"id-{id}") for id in ids], SHORT, paper="a4"), tmp_path)
    merged = tmp_path / "students" / "all-exams.pdf"
    assert [re.findall(r"id-(.)", page)[:1] for page in pages(merged)] == [
        x for id in ids for x in ([id], [])
    ]
    assert {round(page.mediabox.width) for page in PdfReader(merged).pages} == {595}
    assert {path.name for path in tmp_path.iterdir()} == {"students", "instructor"}


def test_merged_exams_are_split_by_a_column(tmp_path):
    rooms = {"a": "Hall 1", "b": "B/2", "c": "hall 1 ", "d": ""}
    students = [Student(id, columns={"room": room}) for id, room in rooms.items()]
    pdf.write(print_run([*students, "spare-1"], SHORT, split_by="room"), tmp_path)
    sizes = {
        path.stem[10:].split("_")[0]: len(PdfReader(path).pages) for path in tmp_path.glob("*/all-exams*")
    }
    assert sizes == {"Hall-1": 4, "B-2": 2, "no-room": 2, "spares": 2}


def test_merging_keeps_pictures_apart_that_differ_only_in_transparency(tmp_path):
    masks = [b"\x00", b"\xff", b"\x00"]
    for number, mask in enumerate(masks):
        with pikepdf.new() as paper:
            picture = paper.make_stream(b"black", SMask=paper.make_stream(mask))
            paper.add_blank_page().Resources = pikepdf.Dictionary(XObject={"/x0": picture})
            paper.save(tmp_path / f"{number}.pdf")
    joined = MergedPdf()
    for number in range(3):
        joined.add(tmp_path / f"{number}.pdf")
    joined.save(tmp_path / "all.pdf")
    with pikepdf.open(tmp_path / "all.pdf") as merged:
        pictures = [page.Resources.XObject.x0 for page in merged.pages[::2]]
        assert [picture.SMask.read_bytes() for picture in pictures] == masks
        assert pictures[0].objgen == pictures[2].objgen


def test_a_rebuilt_pdf_is_the_same(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        pdf.write(print_run([Student("s1")], EVERYTHING), tmp_path / name)
    for file in ("s1.pdf", "all-exams.pdf"):
        assert (tmp_path / "a/students" / file).read_bytes() == (tmp_path / "b/students" / file).read_bytes()


def test_what_a_pdf_cannot_show_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"U\+105C0"):
        pdf.write(print_run(["spare-1"], SHORT, instructions=NO_FONT), tmp_path)
    cut_short = variant_of(picture=Image(png()[:60], "Half a picture."))
    with pytest.raises(InputError, match="image"):
        pdf.write(print_run(["spare-1"], [item_of(cut_short)]), tmp_path)


@pytest.mark.parametrize("format", [html, latex])
def test_no_student_file_holds_the_key(tmp_path, format):
    format.write(print_run([Student("../x", "A")], EVERYTHING), tmp_path)
    holding = {path.parent.name for path in tmp_path.rglob("*.*") if SECRET.encode() in path.read_bytes()}
    assert holding == {"solutions"}
    assert {path.name for path in tmp_path.iterdir()} == {"students", "instructor"}


@pytest.mark.parametrize(("stem", "scheme"), [("students", "light"), ("instructor/solutions", "dark")])
def test_html_is_offline_accessible_and_fits_a_phone(tmp_path, browser, stem, scheme):
    name = " ".join([*NAMES, '"</style>'])
    items = [item_of(variant_of(awkward="a_b"))]
    html.write(print_run([Student("s1", name)], items, cover="# Rules", instructions="Go."), tmp_path)
    page = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme=scheme)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    address = (tmp_path / stem / "s1.html").as_uri()
    page.goto(address)
    assert page.inner_text("dd") == name
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == [
        "loaded"
    ]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert accessibility_faults(page) == []
    assert [url for url in requests if not url.startswith("data:")] == [address]
    page.close()


def test_merged_pages_look_the_same_and_share_a_picture(tmp_path):
    items = [item_of(variant_of(Plain), id, wording="<< picture >>", space=Fraction(3)) for id in "xy"]
    pdf.write(print_run([Student(id, id * 3) for id in "abc"], items), tmp_path)

    def pixels(file):
        command = [program("pdftoppm"), "-r", "50", tmp_path / "students" / file]
        return subprocess.run(command, capture_output=True, check=True).stdout

    assert pixels("all-exams.pdf") == b"".join(pixels(f"{id}.pdf") for id in "abc")
    assert len(re.findall(rb"/Subtype\s*/Image", (tmp_path / "students/all-exams.pdf").read_bytes())) == 1
    with pikepdf.open(tmp_path / "students/all-exams.pdf", attempt_recovery=False) as merged:
        assert merged.check_pdf_syntax() == []


def test_a_lead_in_stays_with_its_equation_in_the_solutions(printed):
    wording = "\n\n".join(rf"Lead{n} gives \[\frac{{1}}{{2}} + {n}00\]" for n in range(1, 70))
    read = printed(print_run(["spare-1"], [item_of(variant_of(Plain), wording=wording)]))
    solutions = read("instructor/solutions/spare-1")
    assert len(solutions) > 3
    for page in solutions:
        assert re.findall(r"Lead(\d+)", page) == re.findall(r"\+ ?(\d+)00", page)


def test_math_in_a_paragraph_does_not_break(printed, tmp_path):
    wording = " ".join(rf"{'i' * (n % 7)} \(x = {n}\) and \(x^2 = {n}\)" for n in range(60))
    printed(print_run(["spare-1"], [item_of(variant_of(Plain), wording=wording)]))("students/spare-1")
    command = [program("pdftotext"), "-layout", tmp_path / "students/spare-1.pdf", "-"]
    text = subprocess.check_output(command, encoding="utf-8")
    assert len(re.findall(r"=[^\S\n]*\d", text)) == 120


def test_a_paper_and_its_solutions_are_tagged_and_have_titles(tmp_path):
    pdf.write(print_run([Student("s1")], EVERYTHING), tmp_path)
    with pikepdf.open(tmp_path / "students/s1.pdf") as paper:
        assert "/StructTreeRoot" in paper.Root
        assert paper.docinfo.Title == "Quiz #1"
    with pikepdf.open(tmp_path / "instructor/solutions/s1.pdf") as solutions:
        assert "/StructTreeRoot" in solutions.Root
        assert solutions.docinfo.Title == "Quiz #1: solutions"
