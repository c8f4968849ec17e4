import io
import shutil
import struct
import zlib
from types import SimpleNamespace

import numpy as np
import pikepdf
import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw, ImageOps

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.classroom.scans import extra
from bellmark.classroom.scans.by_hand import assign
from bellmark.classroom.scans.copies import whole_copies
from bellmark.classroom.scans.corners import perspective
from bellmark.classroom.scans.mock_pen import Entry, plain_pen
from bellmark.classroom.scans.model import NoModel
from bellmark.classroom.scans.pictures import POINT
from bellmark.classroom.scans.records import Page
from bellmark.classroom.scans.store import Scans
from bellmark.generator.exam.layouts import code_square
from bellmark.generator.files.run_lock import sole_use_of
from bellmark.generator.issuing.layout_file import read_layouts
from bellmark.templates.framework.errors import InputError
from bellmark.templates.framework.rng import Rng
from support.classes import Class, read_csv
from support.scanned_pages import model_path, recognizer

EXAM = "".join(
    f'[[questions]]\nid = "q{at}"\ntemplate = "{name}"\n'
    for at, name in enumerate(["move-stay", "concepts", "epsilon-greedy"], 1)
)


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """Two students' papers, and the first one's pages with 25 in every box."""
    group = Class(tmp_path_factory.mktemp("printed"), EXAM, students=2, to="pdf")
    layouts, code = read_layouts(group.exam.with_suffix(".layouts")), group.paper("001").code
    (layout,) = [layout for layout in layouts.values() if layout.paper == code]
    document = pypdfium2.PdfDocument(group.folder / "out/students/001.pdf")
    pages = [page.render(scale=POINT, grayscale=True).to_pil().convert("L") for page in document]
    for page, fields in zip(pages, layout.pages, strict=True):
        for field in (field for field in fields if field.is_written_in):
            plain_pen(page, Entry("001", field, "25", Rng("pen", field.cell)))
    return SimpleNamespace(folder=group.folder, layouts=layouts, layout=layout, pages=pages, code=code)


@pytest.fixture
def here(printed, tmp_path, monkeypatch):
    """A folder with that exam, on a machine that cannot fetch the model."""
    for name in ("exam.toml", "exam.lock", "exam.layouts"):
        shutil.copy(printed.folder / name, tmp_path)
    monkeypatch.chdir(tmp_path)

    def offline():
        raise NoModel("there is no network")

    monkeypatch.setattr("bellmark.classroom.tasks.scan.fetched_model", offline)
    return tmp_path


def scan(*files, **options):
    return classroom.scan("exam.toml", files, **options)


def saved(picture, name, **options):
    picture.save(name, **options)
    return name


def first_page():
    """Return the texts and doubts of the four boxes on the first page that counts."""
    _, readings = Scans.open("exam.scans").placed()[0]
    return [(reading.text, reading.doubt) for reading in readings if reading.question == "q1"]


def without_codes(page, *corners):
    page = page.copy()
    for left, top, side in (code_square(corner, 612, 792) for corner in corners):
        page.paste(255, [round(POINT * at) for at in (left - 3, top - 3, left + side + 3, top + side + 3)])
    return page


def photo(page):
    """Return the page on a dark desk, in perspective, with a shadow."""
    seen = np.array([(260, 160), (1650, 230), (1850, 2400), (90, 2330)], float)
    matrix = perspective(seen, np.array([(0, 0), (1700, 0), (1700, 2200), (0, 2200)], float))
    numbers = matrix.ravel()[:8].tolist()
    slanted = page.transform((1950, 2550), Image.Transform.PERSPECTIVE, numbers, Image.BILINEAR, fillcolor=60)
    return Image.fromarray((np.asarray(slanted) * np.linspace(0.95, 0.6, 1950)).astype(np.uint8))


def sideways_photo(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(photo(page).rotate(90, expand=True).convert("RGB"), "a.jpg", exif=exif)


def transparent(page):
    return saved(Image.merge("LA", [Image.new("L", page.size), ImageOps.invert(page)]), "a.png")


WAYS = {
    "skewed and upside down": lambda page: saved(
        page.rotate(183, Image.BILINEAR, True, fillcolor=255), "a.pdf"
    ),
    "phone": sideways_photo,
    "1-bit PDF": lambda page: saved(page.convert("1", dither=Image.Dither.NONE), "a.pdf", resolution=200),
    "150 dpi": lambda page: saved(page.resize((1275, 1650)), "a.jpg"),
    "400 dpi": lambda page: saved(page.resize((3400, 4400)), "a.jpg"),
    "16-bit": lambda page: saved(Image.fromarray(np.asarray(page).astype(np.uint16) * 257), "a.tif"),
    "transparent": transparent,
    "stapled": lambda page: saved(without_codes(page, 0), "a.jpg"),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_page_is_identified_and_read_however_it_was_scanned(printed, here, way):
    scanned = scan(WAYS[way](printed.pages[0]), model=model_path())
    assert first_page() == [("25", "")] * 4
    assert scanned.missing == {"001": tuple(range(2, len(printed.pages) + 1))}


def test_a_later_run_adds_pages_and_reads_what_had_no_model(printed, here):
    first, *rest = printed.pages
    notes = scan(saved(first, "a.jpg")).notes
    assert any("no handwriting model" in note for note in notes)
    assert any("scanned for 002" in note for note in notes)
    assert first_page() == [("", "no model")] * 4
    names = [reading.id for reading in Scans.open("exam.scans").placed()[0][1]]
    (here / "more").mkdir()
    shutil.copy("a.jpg", "more/renamed.jpg")
    rest[-1].save("more/b.tif", save_all=True, append_images=rest[:-1])
    scanned = scan("more", model=model_path())
    assert (scanned.added, scanned.known, scanned.missing, scanned.strays) == (len(rest), 1, {}, [])
    assert first_page() == [("25", "")] * 4
    assert [reading.id for reading in Scans.open("exam.scans").placed()[0][1]] == names


def test_an_interrupted_run_is_finished_by_the_next(printed, here):
    def interrupted(items, _total, _label):
        yield from list(items)[:-1]
        raise KeyboardInterrupt

    blanks = [Image.new("L", (425, 550), 250)] * 16
    printed.pages[0].save("a.pdf", save_all=True, append_images=[*blanks, *printed.pages[1:]])
    with pytest.raises(KeyboardInterrupt):
        scan("a.pdf", progress=interrupted)
    scanned = scan("a.pdf")
    assert scanned.known > 0
    assert (scanned.pages, scanned.missing, scanned.strays) == (len(printed.pages), {}, [])


def test_only_one_scan_runs_at_a_time(here):
    folder = scan().folder
    with sole_use_of(folder, folder / ".scanning"), pytest.raises(InputError, match="another run"):
        scan()


def test_a_blank_back_is_passed_over_and_one_with_writing_is_kept(printed, here):
    back = ImageOps.mirror(printed.pages[0]).point(lambda level: 228 + level * 20 // 255)  # it shows through
    ImageDraw.Draw(back).ellipse((50, 1000, 110, 1060), 0)  # a punched hole
    assert not scan(saved(back, "blank.jpg")).strays
    plain_pen(back, Entry("001", printed.layout.pages[0][0], "7", Rng("back")))
    assert [(page.file, page.stray) for page in scan(saved(back, "b.jpg")).strays] == [
        ("b.jpg", "unreadable")
    ]


def test_a_page_that_could_be_mistaken_for_another_is_left_to_a_person(printed, here):
    two = Image.new("L", (3400, 2200))
    for at in (0, 1):
        two.paste(printed.pages[at], (1700 * at, 0))
    pictures = two, ImageOps.mirror(printed.pages[0]), without_codes(printed.pages[0], 0, 1, 2)
    scanned = scan(*(saved(picture, f"{at}.jpg") for at, picture in enumerate(pictures)))
    assert (scanned.pages, [page.stray for page in scanned.strays]) == (0, ["unreadable"] * 3)


def test_a_page_with_two_codes_is_placed_but_not_trusted(printed, here):
    scan(saved(without_codes(printed.pages[0], 2, 3), "a.jpg"), model=model_path())
    assert first_page() == [("25", "out of place")] * 4


def test_a_person_picks_between_doubled_scans(printed, here):
    scanned = scan(saved(printed.pages[0], "a.jpg"), saved(printed.pages[0], "b.jpg", quality=50))
    scans, (second,) = Scans.open("exam.scans"), scanned.strays
    assert (second.file, second.stray) == ("b.jpg", "doubled")
    earlier = {reading.id for reading in scans.placed()[0][1]}
    assign(scans, printed.layouts, second.id, printed.code, 1)
    assert [page.file for page in scans.strays()] == ["a.jpg"]
    assert first_page() == [("", "placed by hand")] * 4
    assert not earlier & {reading.id for reading in scans.placed()[0][1]}


@pytest.mark.parametrize("how", [lambda page: page.rotate(182, translate=(25, -30), fillcolor=255), photo])
def test_a_page_without_codes_is_straightened_when_a_person_names_it(printed, here, how):
    (stray,) = scan(saved(how(without_codes(printed.pages[0], 0, 1, 2, 3)), "a.jpg")).strays
    scans = Scans.open("exam.scans")
    with pytest.raises(InputError, match="no page 9"):
        assign(scans, printed.layouts, stray.id, printed.code, 9)
    assign(scans, printed.layouts, stray.id, printed.code, 1, recognizer=recognizer())
    assert first_page() == [("25", "placed by hand")] * 4
    assert Image.open(io.BytesIO(scans.picture(stray.id))).size == (1700, 2200)


def huge_png():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT") + chunk(b"IEND")


def test_each_bad_file_gets_a_message_and_the_rest_are_taken_in(printed, here):
    good = here / saved(printed.pages[0], "good.pdf")
    with pikepdf.open(good) as pdf:
        pdf.save("locked.pdf", encryption=pikepdf.Encryption(user="x", owner="y"))
        image = pdf.pages[0].Resources.XObject.image
        image.Width = image.Height = 50_000
        pdf.save("huge.pdf")
    (here / "cut.pdf").write_bytes(good.read_bytes()[:20_000])
    (here / "cut.jpg").write_bytes((here / saved(printed.pages[1], "whole.jpg")).read_bytes()[:20_000])
    (here / "huge.png").write_bytes(huge_png())
    (here / "words.png").write_text("words")
    causes = {
        "locked.pdf": "is encrypted",
        "cut.pdf": "is cut short",
        "cut.jpg": "is damaged or cut short",
        "huge.png": "has more than 80 million pixels",
        "huge.pdf": "has more than 80 million pixels",
        "words.png": "is not a PDF, JPEG, PNG or TIFF file",
        "gone.pdf": "there is no such file",
    }
    result = CliRunner().invoke(cli, ["scan", "exam.toml", *causes, "good.pdf"])
    assert result.exit_code == 1
    assert not [name for name, cause in causes.items() if f"{name}: {cause}" not in result.output]
    assert "Took in 1 page." in result.output
    assert "Missing: 001, page" in result.output


def test_another_exams_pages(printed, here):
    (here / "other").mkdir()
    other = Class(here / "other", EXAM.replace("q1", "first"), students=0, variants=1, to="pdf")
    paper = other.folder / "out/students/V1.pdf"
    with pikepdf.open(paper) as one, pikepdf.new() as long:
        long.pages.extend([one.pages[0]] * 30)
        long.save("long.pdf")
    scanned = scan(paper, "long.pdf")
    assert {(page.file, page.stray) for page in scanned.strays} == {("V1.pdf", "foreign")}
    assert [problem[:33] for problem in scanned.problems] == ["long.pdf: belongs to another exam"]


def test_the_copies_of_a_version_are_told_apart_by_their_order(here):
    (here / "v").mkdir()
    group = Class(here / "v", EXAM, students=2, to="html")
    group.build(to="pdf", variants=1)
    with pikepdf.open(group.folder / "out/students/V1.pdf") as one, pikepdf.new() as stack:
        stack.pages.extend([*one.pages, *one.pages])
        stack.save("stack.pdf")
    scanned = classroom.scan(group.exam, "stack.pdf")
    assert (scanned.papers, scanned.missing, scanned.strays) == (2, {}, [])


@pytest.mark.parametrize(
    ("length", "order", "copies"),
    [
        (3, "123321", ["123", "321"]),
        (3, "12123", ["123"]),
        (2, "2121", ["21", "21"]),
        (2, "1122", []),
        (2, "212", []),
    ],
)
def test_only_an_unbroken_run_of_pages_is_a_copy(length, order, copies):
    pages = [Page("", "", 0, "loose", "", "V", "L", int(page), length) for page in order]
    assert ["".join(str(page.page) for page in copy) for copy in whole_copies(pages)] == copies


def test_a_mock_stack_has_the_answers_of_the_typed_mock_responses(printed, here):
    for name in ("mock.csv", "mock.pdf"):
        classroom.simulate("exam.toml", name, seed=3)
    scanned = scan("mock.pdf", model=model_path())
    scans = Scans.open(scanned.folder)
    assert (scans.mock, scanned.papers, scanned.missing) == (True, 2, {})
    for row in read_csv("mock.csv"):
        on_paper = [
            r
            for p, on in scans.placed()
            if (p.paper == printed.code) == (row["student"] == "001")
            for r in on
        ]
        texts = [r.text for r in on_paper if (r.question, r.part) == (row["question"], row["part"])]
        assert ", ".join(filter(None, texts)) == row["answer"].replace("\n", ", ")
    (problem,) = scan(saved(printed.pages[0], "real.jpg")).problems
    assert "holds a rehearsal" in problem


def test_a_mock_stack_stays_out_of_real_scans_and_overwrites_no_other_pdf(printed, here):
    entries = []
    for _ in range(2):
        classroom.simulate("exam.toml", "mock.pdf", pen=lambda _page, entry: entries.append(entry))
    assert {entry.student for entry in entries} == {"001", "002"}
    scanned = scan(saved(printed.pages[0], "real.pdf"), "mock.pdf")
    assert (scanned.pages, scanned.strays, len(scanned.problems)) == (1, [], 1)
    assert "is a mock stack" in scanned.problems[0]
    with pytest.raises(InputError, match="left alone"):
        classroom.simulate("exam.toml", "real.pdf")


def test_what_scanning_needs_is_named_when_it_is_missing(here, monkeypatch):
    (here / "exam.layouts").unlink()
    with pytest.raises(InputError, match=r"exam\.layouts: is missing"):
        scan()
    monkeypatch.setattr(extra, "find_spec", lambda _name: None)
    with pytest.raises(InputError, match=r"pip install \"\.\[scan\]\""):
        scan()
