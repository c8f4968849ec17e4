import csv
import random
import re
from base64 import b64decode
from urllib.parse import quote

import pytest
import xlsxwriter

from bellmark.classroom import score
from bellmark.classroom.matching import loose_id
from bellmark.generator.lookup_page.sealing import loose_form, sealed
from support.loopback import Reply, serving
from support.packages import EVERY_FORM, made, own_items
from support.templates import CORE

ROSTER = """id,name,login,email,status
0012345,Ada Example,aexample,Ada@Example.edu,
AB-778899,Дарья Образцова,ДАРЬЯ,darya@example.edu,
"B 7007",Bo Sample,,shared@example.edu,
B7007,Cy Mock,,shared@example.edu,
5550001,Di Gone,,,dropped
"""
LOOK_UP = """async (typed) => {
  document.getElementById("variant").hidden = true;
  return (await show(typed)) || document.querySelector("h2 .code").textContent;
}"""
CODES = """(ids) => Promise.all(ids.map(
  async (id) => new TextDecoder().decode((await entryFor(id)).slice(BODY_SECRET_BYTES))
))"""
# Two spellings, whether the page takes them for one id, and whether grading does.
SPELLINGS = [
    ("0012345", "12345", True, True),
    ("000", "0", True, True),
    ("12345", " 12 345\xa0", True, True),
    ("12345", "０１２３４５", True, True),
    ("Ada@Example.edu", "ada@example.EDU", True, True),
    ("ДАРЬЯ", "дарья", True, True),
    ("ΟΔΟΣ", "οδος", True, True),
    ("Zoë", "Zoe\u0308", True, True),
    ("ab1", "\ufeffa\xadb\u200b1\u200e", True, True),
    ("ab1", "\u2066ab1\u2069\u061c", True, True),
    ("ab1", "\x1fab1\x85", True, True),
    ("0a1", "a1", False, False),
    ("a01", "a1", False, False),
    ("10", "1", False, False),
    ("AB-1", "AB1", False, False),
    ("Zoë", "Zoe", False, False),
    # Only the page ignores every space: a student who types an id sees at once whose it is.
    ("AB-1", "AB - 1", True, False),
    # Only grading undoes what a spreadsheet does to an id, and folds ß.
    ("1001", "1,001", False, True),
    ("1001", "1001.0", False, True),
    ("007", '="007"', False, True),
    ("Groß", "GROSS", False, True),
]


@pytest.fixture
def tab(browser):
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


def address(built, question):
    return (built.folder / "students" / "site" / question / "index.html").as_uri()


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    asked = [{"template": "move-stay"}, *[{"template": "discounted-sum", "group": "g"}] * 2]
    return made(tmp_path_factory.mktemp("site"), asked, "site", roster=ROSTER, pick={"g": 1})


def test_the_three_loose_forms_of_an_id(tab, small):
    tab.goto(address(small[0], "q1"))
    for first, second, on_the_page, in_grading in SPELLINGS:
        forms = [loose_form(first), loose_form(second)]
        assert tab.evaluate("(ids) => ids.map(looseForm)", [first, second]) == forms
        assert (forms[0] == forms[1]) == on_the_page, (first, second)
        assert (loose_id(first) == loose_id(second)) == in_grading, (first, second)


def test_a_rebuild_gives_the_same_entry_and_an_edit_a_new_nonce():
    first, again, edited = (sealed(b"secret", "q1", content) for content in (b"one", b"one", b"two"))
    assert first == again
    assert b64decode(first[1])[:12] != b64decode(edited[1])[:12]
    assert sealed(b"secret", "q2", b"one")[0] != first[0]


def test_without_https_the_page_says_so(tab, small):
    html = (small[0].folder / "students/site/q1/index.html").read_bytes()
    tab.goto(f"data:text/html,{quote(html)}")  # like plain http, not a secure context
    assert tab.evaluate("crypto.subtle") is None
    assert "needs https" in tab.get_by_role("alert").inner_text()
    assert not tab.get_by_role("textbox").count()


def test_a_student_sees_their_own_variant_on_a_web_host(tab, small):
    built, issued = small
    html, requests = (built.folder / "students/site/q1/index.html").read_bytes(), []
    tab.on("request", lambda request: requests.append(request.url))
    with serving(lambda _: Reply(html, headers={"Content-Type": "text/html"})) as host:
        tab.goto(f"{host}/q1/")
    tab.get_by_label("Your student id").fill("12345")
    tab.keyboard.press("Enter")
    item = own_items(issued, "0012345")["q1"]
    tab.get_by_role("heading", name=f"Variant {item.code}").wait_for()
    assert tab.get_by_role("img", name=item.variant.problem.figure.alt).is_visible()
    tab.get_by_label("Your student id").fill("<b>nobody</b>")
    assert tab.locator("#variant").is_hidden()
    tab.get_by_role("button").click()
    tab.get_by_text("“<b>nobody</b>” is not on the roster").wait_for()
    assert requests == [f"{host}/q1/"]


def test_every_spelling_of_an_id(tab, small):
    built, issued = small
    tab.goto(address(built, "q1"))
    spellings = {
        "0012345": ["0012345", "00012345", "12 345", "１２３４５", "AEXAMPLE", "ada@example.edu\u200b"],
        "AB-778899": ["ab-778899", "AB - 778899", "дарья"],
        "B 7007": ["B 7007"],
        "B7007": ["B7007"],
    }
    for student, texts in spellings.items():
        assert {tab.evaluate(LOOK_UP, text) for text in texts} == {own_items(issued, student)["q1"].code}
    for text in ("b7007", "shared@example.edu", "5550001", "Ada Example", "", "constructor"):
        assert "not on the roster" in tab.evaluate(LOOK_UP, text)


def test_a_student_who_was_not_dealt_the_question_is_told(tab, small):
    built, issued = small
    (other,) = {"q2", "q3"} - own_items(issued, "B7007").keys()
    tab.goto(address(built, other))
    assert "not on your exam" in tab.evaluate(LOOK_UP, "B7007")


def test_the_files_show_no_student_code_or_question(small):
    built, issued = small
    pages = list((built.folder / "students").rglob("*.*"))
    assert len(pages) == 3
    secrets = [*re.findall(r"[^,\n]{7,}", ROSTER.partition("\n")[2]), *issued.lock.variants, "discount"]
    for page in pages:
        text = re.sub(r"data:font[^)]*", "", page.read_text(encoding="utf-8"))
        assert [secret for secret in secrets if secret in text] == []


def test_every_form_is_written_and_each_kind_of_part_opens(tab, tmp_path):
    built, issued = made(tmp_path, EVERY_FORM, "site", roster="id\n1\n")
    items = own_items(issued, "1")
    assert {path.name for path in (built.folder / "students" / "site").iterdir()} == items.keys()
    examples = {part.kind: name for name, item in items.items() for part in item.variant.parts.values()}
    for name in set(examples.values()):
        item = items[name]
        tab.goto(address(built, name))
        assert tab.evaluate(LOOK_UP, "1") == item.code
        assert tab.locator(".part").count() == len(item.variant.parts) and not tab.locator(".key").count()


def test_a_class_of_300_scores_as_from_a_plain_file(tab, tmp_path):
    ids = [f"{number:07}" for number in range(4000, 4300)]
    roster = "id,name,email\n" + "".join(f"{id},Student {id},s{id}@example.edu\n" for id in ids)
    asked = [{"template": name, "points": 4} for name in (*CORE, "ucb")]
    built, issued = made(tmp_path, asked, "site", roster=roster, participation=0.25)
    items = {id: own_items(issued, id) for id in ids}
    rng, plain = random.Random(1), [("student", "question", "part", "answer")]
    book = xlsxwriter.Workbook(tmp_path / "export.xlsx")
    for number, question in enumerate(issued.questions):
        tab.goto(address(built, question))
        # Each student looks up one question, and gives its code.
        looking = ids[number::5]
        codes = dict(zip(looking, tab.evaluate(CODES, [id.lstrip("0") for id in looking]), strict=True))
        sheet = book.add_worksheet(f"Sheet{number}")
        sheet.write_row(0, 0, [f"{question}: a title"])
        sheet.write_row(2, 0, ["username", "email", "response", "correctness_score", "participation_score"])
        for row, id in enumerate(ids, 3):
            item = items[id][question]
            code = codes.get(id, "")
            assert code in ("", item.code)
            variant = item.variant
            sheets = [variant.key, variant.round(variant.key), {}, *(s for _, s in variant.mistake_answers())]
            typed = variant.typed(rng.choice(sheets[:2] if number == 0 else sheets))
            plain += [(id, question, part, typed.get(part, "")) for part in variant.parts]
            labels = ("(a) ", "(b) ") if len(typed) > 1 else ("",)
            text = "\n".join([code, *map(str.__add__, labels, typed.values())]).strip() if typed else ""
            text = text.replace("\n", "; ") if row % 2 else text
            sheet.write_row(row, 0, [f"user{row}", f"S{id}@example.edu", text, 0, 0.5])
        sheet.write_row(len(ids) + 4, 0, ["Class Average", "", "", 0, 0.5])
    book.close()
    with (tmp_path / "plain.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(plain)
    exported, typed = (
        {
            r.student.id: [q.points for q in r.questions.values()]
            for r in score(issued.exam.path, tmp_path / name).students
        }
        for name in ("export.xlsx", "plain.csv")
    )
    assert exported == typed and list(exported) == ids
    assert len({sum(points) for points in exported.values()}) > 20
