"""What differs between browsers: MathML, WebAssembly, and the shade on what scrolls."""

from io import BytesIO

import pytest
from PIL import Image

from bellmark.app.practice.export import export_site
from bellmark.app.practice.quiz import Link, load_quiz
from bellmark.generator.document import markdown_blocks
from bellmark.generator.document.html import to_html
from bellmark.generator.document.page import page
from support.browsers import UNTIL
from support.npm import npm_package
from support.practice import _FILL as FILL
from support.practice import boxes_for, hosting, write_exam, write_template

# The edges of each element, in ems of the formula.
EDGES = """async (selectors) => {
  await document.fonts.ready;
  const em = parseFloat(getComputedStyle(document.querySelector("math")).fontSize);
  return selectors.map((selector) => {
    const { top, bottom } = document.querySelector(selector).getBoundingClientRect();
    return { top: top / em, bottom: bottom / em, height: (bottom - top) / em };
  });
}"""
CHECK = f"""async (path, boxes) => {{
  {UNTIL}
  await until("main h1");
  await go(path);
  ({FILL})(boxes);
  press("Check");
  const verdict = await until(".verdict[data-status]:not([data-status=waiting])");
  return [verdict.dataset.status, verdict.textContent];
}}"""
SCROLL = """async (left) => {
  const box = document.querySelector(".scroll");
  box.scrollLeft = left;
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  return box.getBoundingClientRect().toJSON();
}"""


@pytest.fixture
def show(phone, tmp_path):
    """Opens an instructor's Markdown, as a page 320 px wide."""
    with hosting(tmp_path) as address:

        def show(markdown):
            (tmp_path / "index.html").write_bytes(page("Page", to_html(markdown_blocks(markdown))))
            phone.open(address, 320)

        yield show


def table(heading, columns, rows):
    lines = [[heading] * columns, ["-"] * columns, *[["1234.5"] * columns] * rows]
    return "\n".join(f"|{'|'.join(line)}|" for line in lines)


def shaded_edges(phone, scrolled):
    box = phone.run(SCROLL, scrolled)
    picture = Image.open(BytesIO(phone.screenshot())).convert("RGB")

    def is_shaded(start):
        """The shade is blue, and letters are grey."""
        rows = range(int(box["top"]), int(box["bottom"]))
        columns = [[picture.getpixel((int(start) + x, y)) for y in rows] for x in range(4)]
        return any(sum(blue - red > 15 for red, _, blue in column) > len(rows) / 2 for column in columns)

    return [edge for edge, start in [("left", box["left"]), ("right", box["right"] - 3)] if is_shaded(start)]


def test_math_is_typeset_in_the_embedded_font(phone, show):
    show(r"$$\left( \frac{1}{1 - x} \right) \gamma^t \hat R$$")
    selectors = [
        "mfrac > :first-child",
        "mfrac > :last-child",
        "mrow > mo",
        "msup > *",
        "msup > * + *",
        "mover",
    ]
    above, below, bracket, base, power, hatted = phone.run(EDGES, selectors)
    assert above["bottom"] < below["top"]
    assert bracket["height"] > 1.6
    assert power["bottom"] < base["bottom"] - 0.2
    assert hatted["height"] < 1.4
    assert phone.run("() => [...document.fonts].map((font) => font.status)") == ["loaded"]


@pytest.mark.parametrize(("columns", "rows"), [(6, 6), (12, 1), (9, 5)])
def test_an_own_table_with_headings_is_reshaped_to_fit(phone, show, columns, rows):
    show(table("Reward", columns, rows))
    assert phone.faults() == []
    assert shaded_edges(phone, 0) == []


@pytest.mark.parametrize(
    "markdown",
    [table(" ", 12, 3), rf"$$\begin{{pmatrix}} {' & '.join(['1234.5'] * 12)} \end{{pmatrix}}$$"],
    ids=["table", "matrix"],
)
def test_what_cannot_fit_scrolls_and_is_shaded_where_there_is_more(phone, show, markdown):
    show(markdown)
    (fault,) = phone.faults([320])
    assert fault.startswith("scrolls at 320 px: : <div scroll")
    edges = [shaded_edges(phone, scrolled) for scrolled in (0, 100, 10_000)]
    assert edges == [["right"], ["left", "right"], ["left"]]


@pytest.fixture(scope="package")
def static_site(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    write_template(home / "every-kind")
    quiz = load_quiz(write_exam(home), topics=["every-kind", "sarsa-trace"])
    assert export_site(quiz, home / "site", count=1, pyodide=npm_package("pyodide")).notes == []
    with hosting(home / "site") as address:
        yield quiz, address


def test_the_static_checker_marks_every_kind_of_part_and_names_a_mistake(phone, static_site):
    quiz, address = static_site
    phone.open(address)
    key = boxes_for(quiz.variant(Link("general", "every-kind", "default", 0)))
    status, words = phone.run(CHECK, "#/question/general/every-kind/default/0", key)
    assert status == "correct", words

    sarsa = quiz.variant(Link("general", "sarsa-trace", "default", 0))
    _, slip = next(sarsa.mistake_answers())
    status, words = phone.run(CHECK, "#/question/general/sarsa-trace/default/0", boxes_for(sarsa, slip))
    assert status in ("partial", "incorrect"), words
    assert "A likely slip" in phone.run("() => document.querySelector('.mistake').textContent")
