"""The look-up page's answer boxes, their live line, and the text that students copy from them."""

import csv
import json
import random
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from bellmark.classroom import score
from bellmark.graders import Number, Vector
from bellmark.templates.marking.marks import mark
from support.npm import accessibility_faults
from support.packages import made, own_items
from support.practice import boxes_for, write_template
from support.templates import ALL_FORMS

CORPUS = Path(__file__).parents[2] / "graders" / "typed-answers.jsonl"
AWKWARD = [
    "1,5",
    "1,234",
    "1; 2",
    '"3"',
    '", "',
    "(b) 2",
    "V(a) = 4",
    "1 1/2",
    "−2",
    "?",
    "'; (b) '",
    "1/(1-.9)",
]
PROSE = [
    'As in (b), it is "flat"; (a) 1, 2',
    'First line\nthen "; (b) "3"',
    "part 1: so; part 2: no",
    "“Yes”",
]
# Types in every box as a student does, and returns what the page then says and offers to copy.
FILL = """async ([student, parts]) => {
  await show(student);
  const all = [...document.querySelectorAll(".part")];
  all.forEach((part, at) => parts[at].forEach((text, position) => {
    const box = part.querySelector(`[data-position="${position}"]`);
    const isMeant = (tick) => (text ? tick.value === text : tick.matches(".none"));
    if (box) Object.assign(box, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
    else [...part.querySelectorAll("input")].find(isMeant).click();
  }));
  const oneLineBox = Object.assign(document.createElement("input"), { value: toPaste.value });
  return [oneLineBox.value, all.map((part) => part.querySelector(".reading").textContent)];
}"""


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    home = tmp_path_factory.mktemp("boxes")
    write_template(home / "every-kind")
    built, issued = made(home, [{"template": "every-kind"}], "site", roster="id\n1\n2\n")
    return (built.folder / "students/site/q1/index.html").as_uri(), own_items(issued, "1")["q1"]


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


def look_up(tab, address, student="1"):
    tab.goto(address)
    tab.get_by_label("Your student id").fill(student)
    tab.keyboard.press("Enter")
    tab.get_by_role("heading", name="Variant").wait_for()


def some_boxes(variant, rng, awkward):
    """The key or a known mistake, with some boxes left empty and, if `awkward`, some typed oddly."""
    sheet = rng.choice([variant.key, *(answer for _, answer in variant.mistake_answers())][:3])
    right = boxes_for(variant, sheet)

    def spoilt(part, text):
        if rng.random() < 0.2:
            return ""
        if part.holds != "action" and awkward and rng.random() < 0.2:
            return rng.choice(AWKWARD)
        return text.replace(".", ",") if part.numeric and rng.random() < 0.4 else text

    def boxes(part):
        if part.by_hand:
            return [rng.choice(["", *PROSE])]
        if part.holds == "ticks":
            ticks = [right[part.name][: 1 if part.single else None], [rng.choice(part.options)], []]
            return rng.choice(ticks if part.single else [*ticks, [""]])
        return [spoilt(part, text) for text in right[part.name]]

    return {name: boxes(part) for name, part in variant.parts.items()}


def directly(variant, name, texts):
    part = variant.parts[name]
    if part.holds == "ticks":
        return variant.graders[name].write([frozenset(texts) - {""} if texts else None])
    return variant.graders[name].join(texts) if len(texts) > 1 else texts[0]


def test_copied_text_is_graded_box_for_box_in_every_form(tab, tmp_path):
    asked = [
        {"id": re.sub(r"\W", "_", form), "template": name, "set": dict(pins)}
        for form, (name, pins) in ALL_FORMS.items()
    ]
    built, issued = made(tmp_path, asked, "site", roster="id\n1\n2\n")
    rng, rows, expected = random.Random(17), [("Username", "Question", "Answer")], {}
    items = {student: own_items(issued, student) for student in "12"}
    for question in issued.questions:
        tab.goto((built.folder / "students/site" / question / "index.html").as_uri())
        for student in items:
            item = items[student][question]
            boxes = some_boxes(item.variant, rng, awkward=student == "2")
            text, lines = tab.evaluate(FILL, [student, list(boxes.values())])
            assert text.startswith(f"{item.code}; ")
            rows.append((student, f"{question}: {item.title}", text))
            typed = {name: directly(item.variant, name, texts) for name, texts in boxes.items()}
            expected[student, question] = (
                typed,
                mark(item.variant, typed),
                dict(zip(boxes, lines, strict=True)),
            )
    with (tmp_path / "export.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    results = {r.student.id: r.questions for r in score(issued.exam.path, tmp_path / "export.csv").students}
    seen = set()
    for (student, question), (typed, marks, lines) in expected.items():
        assert results[student][question].marks == marks, question
        for name, result in results[student][question].parts.items():
            part, status = result.marks.part, result.marks.status
            assert not part.by_hand or result.typed == typed[name]
            assert status in ("unreadable", "manual") or not result.pending, (question, result.pending)
            if part.numeric and status != "unreadable":
                assert claims(lines[name], part).items() <= set(enumerate(result.marks.cells)), lines[name]
            seen |= {part.kind, status}
    assert seen >= {"matrix", "interval", "equation", "policy", "manual", "correct", "unreadable", "blank"}


def claims(line, part):
    """The value, or None for empty, that a live line gives to each of a numeric part's cells."""
    if line == "Empty.":
        return dict.fromkeys(range(len(part.labels)))
    lists = {words: rest.split("; ") for words, _, rest in (row.partition(": ") for row in line.split("\n"))}
    read = (entry.rpartition(" = ") for entry in lists.get("Read as", ()))
    empty = {part.labels.index(name): None for name in lists.get("Empty", ())}
    return empty | {part.labels.index(name) if name else 0: Fraction(value) for name, _, value in read}


def test_the_page_claims_only_numbers_that_grading_reads_the_same(tab, every_kind):
    tab.goto(every_kind[0])
    corpus = [json.loads(line)["typed"] for line in CORPUS.read_text(encoding="utf-8").splitlines()]
    digits = ["", "0", "1", "01", "05", "12", "31", "250", "000", "2026", "46024", "9" * 12, "1" * 20]
    built = map("".join, product(["", "-", "−", "+"], digits, ["", ".", ",", "/", " ", "-"], digits))
    texts = sorted({*corpus, *(cell for text in corpus for cell in text.split()), *built, *AWKWARD})
    claimed = {
        t: v for t, v in zip(texts, tab.evaluate("all => all.map(plainNumber)", texts), strict=True) if v
    }
    vector = Vector([0, 0])
    for text, value in claimed.items():
        assert Number(0).read(text) == (Fraction(value),), text
        assert vector.read(vector.join([text, "1 + 1"])) == (Fraction(value), 2), text
    assert [claimed[text] for text in ("−1,05", "-.250", "0,250", "1/12")] == [
        "-1.05",
        "-0.250",
        "0.250",
        "1/12",
    ]
    assert "1,250" not in claimed


def test_the_live_line_says_which_box_is_which(tab, every_kind):
    look_up(tab, every_kind[0])
    matrix = tab.get_by_role("group", name="Answer (d)")
    assert matrix.locator(".reading").inner_text() == "Empty."
    for box, text in {"A, x": "1,5", "A, y": "<b>1</b>", "B, y": "-2/3"}.items():
        matrix.get_by_label(box).fill(text)
    assert matrix.locator(".reading").inner_text().splitlines() == [
        "Read as: A, x = 1.5; B, y = -2/3",
        "Sent as typed, and read at grading: A, y = “<b>1</b>”",
        "Empty: B, x",
    ]
    ticks = tab.get_by_role("group", name="Answer (g)")
    for option, line in [("zero", "A"), ("B one", "A, B"), ("None of these", "none"), ("zero", "A")]:
        ticks.get_by_label(option).check()
        assert ticks.locator(".reading").inner_text() == f"Read as: {line}"


def test_the_keyboard_alone_fills_and_copies(tab, every_kind):
    address, item = every_kind
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    look_up(tab, address)
    for _ in range(60):
        tab.keyboard.press("Tab")
        kind = tab.evaluate("document.activeElement.readOnly ? '' : document.activeElement.type")
        for key in {"text": "7", "textarea": "x", "select-one": ["ArrowDown"], "radio": " "}.get(kind, ""):
            tab.keyboard.press(key)
        if kind == "button":
            break
    tab.keyboard.press("Enter")
    tab.get_by_text("Copied.").wait_for()
    sevens = [", ".join(['"7"'] * count) for count in (1, 2, 5, 4, 1)]
    parts = [*sevens, '"positive"', '""', '"stay", "stay"', ", ".join(['"up"'] * 5), '"x"']
    copied = "; ".join([item.code, *map("({}) {}".format, "abcdefghij", parts)])
    assert tab.evaluate("navigator.clipboard.readText()") == copied
    tab.get_by_label("first").fill("8")
    assert "Copy and paste it again" in tab.get_by_role("status").inner_text()


@pytest.mark.parametrize(("works", "said"), [("true", "Copied."), ("false", "copy it yourself")])
def test_where_the_clipboard_is_refused_the_text_is_selected(tab, every_kind, works, said):
    look_up(tab, every_kind[0])
    tab.evaluate(f"navigator.clipboard.writeText = Promise.reject; document.execCommand = () => {works}")
    tab.get_by_role("button", name="Copy my answer").click()
    tab.get_by_text(said).wait_for()
    assert tab.evaluate("getSelection().toString()") == tab.get_by_label("The text to paste").input_value()


def test_a_reload_brings_back_only_the_students_own_answers(tab, every_kind):
    look_up(tab, every_kind[0])
    tab.get_by_label("first").fill("12")
    tab.get_by_label("negative").check()
    before = tab.get_by_label("The text to paste").input_value()
    look_up(tab, every_kind[0], "2")
    assert tab.get_by_label("first").input_value() == ""
    look_up(tab, every_kind[0], "001")
    assert tab.get_by_label("The text to paste").input_value() == before
    assert tab.evaluate("localStorage.length") == 0


def test_the_page_works_where_storage_is_refused(tab, every_kind):
    tab.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw Error() } })")
    look_up(tab, every_kind[0])
    tab.get_by_label("first").fill("12")
    assert '(b) "12", ""' in tab.get_by_label("The text to paste").input_value()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 320)])
def test_the_page_is_accessible_and_fits(tab, every_kind, scheme, width):
    tab.emulate_media(color_scheme=scheme)
    tab.set_viewport_size({"width": width, "height": 700})
    look_up(tab, every_kind[0])
    tab.get_by_label("first").fill("x" * 200)
    assert accessibility_faults(tab) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
