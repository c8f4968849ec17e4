"""A request, a download or the checker that fails gets a message, and a retry that recovers."""

import threading
from pathlib import Path
from urllib.parse import unquote

import pytest

from support.practice import Student, boxes_for, hosting, only_served

WASM = "pyodide.asm.wasm"
FIRST_TIME = ("correct", "Correct! Right first time.")


def send(handler, pieces, kind="application/wasm", length=None):
    handler.send_response(200)
    handler.send_header("Content-Type", kind)
    if length:
        handler.send_header("Content-Length", length)
    handler.end_headers()
    for piece in pieces:
        handler.wfile.write(piece)


def whole(handler):
    return Path(handler.translate_path(handler.path)).read_bytes()


def broken(handler):
    send(handler, [whole(handler)[:5000]], length=len(whole(handler)))


def missing(handler):
    handler.send_error(404)


def login_page(handler):
    send(handler, [b"<h1>Please log in</h1>"], "text/html")


@pytest.fixture
def faults():
    return {}


@pytest.fixture
def visit(browser, quiz, pages, faults):
    """Opens the static site afresh, with the faults that are set by then, and a clock that can jump."""
    students = []

    def visit():
        students.append(student := Student(browser, f"{host}quiz/", quiz, clock=True))
        return student

    with hosting(pages, faults) as host:
        yield visit
        for student in students:
            student.context.close()
            assert (student.strays, student.errors) == ([], [])


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        (WASM, broken),
        (WASM, missing),
        (WASM, login_page),
        ("python_stdlib.zip", login_page),
        ("worker.js", login_page),
    ],
)
def test_a_bad_download_of_the_checker_is_reported_and_tried_again(visit, faults, name, fault):
    faults[name] = fault
    student = visit()
    status, text = student.check(boxes_for(student.open("move-stay")))
    assert status == "error" and "checker" in text
    faults.clear()
    student.press("Try again")
    assert student.verdict() == FIRST_TIME


def test_the_checker_starts_whatever_type_the_server_gives_it(visit, faults):
    faults[WASM] = lambda handler: send(handler, [whole(handler)], "application/octet-stream")
    student = visit()
    assert student.check(boxes_for(student.open("move-stay"))) == FIRST_TIME


def test_a_slow_download_shows_its_progress_and_only_a_stalled_one_is_cut_off(visit, faults):
    may_send = threading.Semaphore(0)

    def pieces(data):
        for start in range(0, 4 * 10**6, 10**6):
            yield data[start : start + 10**6]
            may_send.acquire(timeout=120)

    faults[WASM] = lambda handler: send(handler, pieces(whole(handler)))
    student = visit()
    page = student.page
    student.fill(boxes_for(student.open("move-stay")))
    student.press("Check")
    for megabytes in range(2, 6):
        page.get_by_text(f"Downloading the checker… {megabytes} of").wait_for()
        page.clock.fast_forward(12_000)
        if megabytes < 5:
            may_send.release()
    page.clock.fast_forward(12_000)
    assert "stopped answering" in student.verdict()[1]
    faults.clear()
    may_send.release()
    student.press("Try again")
    assert student.verdict() == FIRST_TIME


def test_a_checker_that_hangs_is_replaced(visit, faults):
    faults["worker.js"] = lambda handler: send(handler, [b"// Never answers."], "text/javascript")
    student = visit()
    student.fill(boxes_for(student.open("move-stay")))
    student.press("Check")
    student.page.get_by_text("Starting the checker…").wait_for()
    student.page.clock.fast_forward(100_000)
    assert student.verdict()[0] == "error"
    faults.clear()
    student.press("Try again")
    assert student.verdict() == FIRST_TIME


def test_a_paste_is_kept_while_the_checker_is_missing(visit, faults):
    faults[WASM] = missing
    student = visit()
    student.open("move-stay")
    student.paste("A, stay", "1 2\n3 4")
    assert student.texts() == ["1 2 3 4", "", "", ""]


@only_served
def test_a_server_that_hangs_is_reported_wherever_the_student_is(site, browser, quiz):
    student = Student(browser, site.address, quiz, clock=True)
    page, key = student.page, boxes_for(student.open("move-stay"))
    student.fill(key)

    def hang_then_retry(call, action):
        page.route(f"**/{call}", lambda _route: None)
        with page.expect_request(f"**/{call}"):
            action()
        page.clock.fast_forward(25_000)
        page.get_by_text("stopped answering").wait_for()
        page.unroute(f"**/{call}")
        student.press("Try again")
        page.get_by_text("stopped answering").wait_for(state="detached")

    hang_then_retry("api/check", lambda: student.press("Check"))
    assert student.verdict() == FIRST_TIME
    hang_then_retry("api/hints", lambda: student.press("Hint"))
    page.wait_for_selector(".step")
    hang_then_retry("catalog.json", page.reload)
    assert (student.verdict(), student.texts()) == (FIRST_TIME, key["q"])
    hang_then_retry("api/question", lambda: student.press("Next question"))
    page.wait_for_selector("article")
    hang_then_retry("api/q-iteration", lambda: student.go("#/q-iteration"))
    student.press("Step")
    student.context.close()
    assert student.errors == []


def test_without_the_network_next_question_gives_a_question_that_can_be_marked(visit):
    student = visit()
    student.check(boxes_for(student.open("move-stay")))
    student.go("#/")
    student.leave_by(student.page.inner_text(".start .primary"))
    student.context.set_offline(True)
    for _ in range(5):
        _course, topic, form, seed = student.leave_by("Next question")
        assert student.page.locator("article").count() == 1
    assert student.check(boxes_for(student.open(topic, unquote(form), int(seed))))[0] == "correct"


def test_a_topic_that_was_never_downloaded_can_be_tried_again(visit):
    student = visit()
    student.context.set_offline(True)
    student.go("#/question/uw-cs540/move-stay")
    assert "Check your connection" in student.page.inner_text("main")
    student.context.set_offline(False)
    assert student.leave_by("Try again")[1] == "move-stay"
