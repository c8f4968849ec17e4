"""The desk in Chromium, on a small mock stack that went through the real scanner."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

import httpx
import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.app.desk.server import create_app
from bellmark.app.local_server import Private
from bellmark.classroom.scans.extra import require_scan_extra
from bellmark.classroom.scans.records import ReadPage
from bellmark.classroom.scans.store import Scans
from bellmark.templates.framework.errors import InputError
from support.classes import Class, read_csv
from support.desk_marker import Marker, ready
from support.npm import accessibility_faults
from support.scanned_class import ESSAY
from support.served import served
from support.tools import missing

EXAM = "".join(
    f'[[questions]]\nid = "{name}"\ntemplate = "{template}"\n'
    for name, template in {"q1": "move-stay", "q2": "concepts"}.items()
)
FORMULA = """
[[questions]]
id = "sum"
template = "fixed"
text = "Sum the series."
answer = "1/(1-gamma)"
symbols = ["gamma"]
"""
HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """Two papers, scanned without a model, so that a person reads every number."""
    try:
        require_scan_extra()
    except InputError:
        missing("the scan extra")
    course = Class(tmp_path_factory.mktemp("stack"), EXAM + FORMULA + ESSAY, students=2, to="pdf")
    for name in ("typed.csv", "stack.pdf"):
        classroom.simulate(course.exam, course.folder / name)
    classroom.scan(course.exam, course.folder / "stack.pdf")
    return course.folder


@pytest.fixture
def exam(scanned, tmp_path):
    return shutil.copytree(scanned, tmp_path / "exam", ignore=shutil.ignore_patterns("out")) / "exam.toml"


@contextmanager
def link_to(exam, *responses):
    app = Private(create_app(classroom.open_desk(exam, responses)))
    with served(app) as address:
        yield f"{address}{app.secret}/"


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(60_000)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: errors.append(dialog.message))
        yield page
    assert not errors


def press(page, *keys):
    for key in keys:
        ready(page)
        page.keyboard.press(key)
    ready(page)


def confirmed(exam):
    return [row["reading"] for row in read_csv(exam.with_suffix(".review.csv")) if "(box" in row["part"]]


def test_a_mock_stack_ends_with_the_scores_of_its_typed_twin(exam, page):
    twin, scans = exam.with_name("typed.csv"), Scans.open(exam.with_suffix(".scans"))
    assert {row["state"] for row in read_csv(scans.folder / "readings.csv")} >= {"open"}
    first, *_, last = scans.pages()
    scans.add(ReadPage(replace(first, id="again-1"), scans.picture(first.id)))
    scans.set_aside(last.id, "unreadable", "its corners are torn")
    typed = [student.total for student in classroom.score(exam, twin).students]
    with link_to(exam) as link:
        marker = Marker(page, link, exam, twin, {last.id: (last.paper, last.page)})
        marker.settle()
        assert f"bellmark grade {exam} {scans.folder}" in page.inner_text("main")
        assert not accessibility_faults(page)
        press(page, "/", "0", "0", "2", "Enter")
        assert page.locator(".read img").count() == 7
        assert not accessibility_faults(page)
    assert marker.corrections > 0
    assert None not in typed
    assert [student.total for student in classroom.grade(exam, scans.folder).results.students] == typed
    assert "open" not in {row["state"] for row in read_csv(scans.folder / "readings.csv")}


def test_no_key_confirms_crops_that_were_not_shown_and_undo_brings_a_screen_back(exam, page):
    with link_to(exam) as link:
        held = []
        page.route("**/crop/*", lambda route: held.append(route))
        page.goto(link)
        ready(page)
        page.keyboard.press("Enter")
        page.wait_for_selector("main[data-kind=boxes]:not([aria-busy])")
        for box in page.locator(".crop-card input").all():
            box.fill("5")
        page.wait_for_timeout(400)
        page.keyboard.press("Enter")
        page.wait_for_selector("main:not([aria-busy])")
        assert not confirmed(exam)
        page.unroute("**/crop/*")
        ready(page)
        assert held

        press(page, "b")
        page.keyboard.type("1//2")
        press(page, "Enter")
        assert "Not saved" in page.inner_text("#alert")
        page.keyboard.type("7")
        assert not accessibility_faults(page)
        press(page, "Space")
        assert page.is_visible("dialog .outline")
        press(page, "Space")
        page.keyboard.down("Enter")
        page.wait_for_selector("#status:has-text('Saved')")
        ready(page)
        after_one = sorted(confirmed(exam))
        assert after_one == ["5"] * 7 + ["7"]

        page.keyboard.up("Enter")
        press(page, "F4")
        assert (confirmed(exam), page.locator(".crop-card input").nth(1).input_value()) == ([], "7")
        page.keyboard.press("Enter")
        page.wait_for_selector("#status:has-text('Saved')")
        page.get_by_role("navigation").get_by_role("button", name="Students").click()
        press(page, "0", "0", "1", "Enter")
        # The press is dispatched as the screen appears, so the machine's speed plays no part.
        page.get_by_role("button", name="Correct the readings").first.evaluate(
            """(button) => {
              button.click();
              document.querySelector(".crop-card input").value = "8";
              const enter = new KeyboardEvent("keydown", { key: "Enter", bubbles: true });
              document.activeElement.dispatchEvent(enter);
            }"""
        )
        ready(page)
        page.dispatch_event(":focus", "keydown", {"key": "Enter", "repeat": True})
        ready(page)
        assert sorted(confirmed(exam)) == after_one
        press(page, "Enter")
        assert "8" in confirmed(exam)


def test_typed_answers_are_marked_by_keys_and_stay_text(tmp_path, page):
    course = Class(tmp_path, ESSAY, students=2)
    responses = course.write([{"student": s, "question": "q3", "answer": HOSTILE} for s in ("001", "002")])
    with link_to(course.exam, responses) as link:
        page.goto(link)
        press(page, "Enter")
        assert page.inner_text(".typed") == HOSTILE
        assert "Student" not in page.inner_text("main")
        press(page, "Enter")
        assert "press 0" in page.inner_text("#alert")
        press(page, "n")
        page.keyboard.type(f"{HOSTILE}\n0.5\n")
        press(page, "1", "3", "c")
        page.keyboard.type(HOSTILE)
        assert not accessibility_faults(page)
        press(page, "Enter", "e", "1", "Tab")
        page.keyboard.type("1\n")
        ready(page)
        assert page.locator(".item").nth(2).inner_text().splitlines()[1] == HOSTILE
        press(page, "0", "Enter")
        assert "Everything is settled" in page.inner_text("main")
    assert sorted(student.total for student in classroom.score(course.exam, responses).students) == [0, 1.5]


def test_the_server_wants_its_link_and_answers_bad_requests_plainly(exam):
    with link_to(exam) as link, httpx.Client(base_url=link, trust_env=False) as client:
        assert client.post("api/overview", json={"marker": "a"}).json()["mock"]
        assert client.post(httpx.URL(link).join("/api/students"), json={"marker": "a"}).status_code == 403
        assert client.post("api/save", content="{").status_code == 400
        assert client.post("api/student", json={"marker": "a", "id": "nobody"}).status_code == 400
        assert (client.post("api/nothing").status_code, client.get("crop/nothing").status_code) == (404, 404)


def test_the_command_says_when_there_is_nothing_to_review(tmp_path):
    result = CliRunner().invoke(cli, ["review", str(Class(tmp_path).exam), "--no-browser"])
    assert (result.exit_code, "run `bellmark scan` first" in result.output) == (1, True)
