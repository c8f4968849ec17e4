"""The preview in Chromium, while its files are edited."""

import pytest
from playwright.sync_api import expect

from bellmark import classroom
from bellmark.app.local_server import Private
from bellmark.app.preview.server import create_app
from support.served import served

EXAM = """title = "Quiz"
pick = { sums = 1 }

[[questions]]
template = "savings"

[[questions]]
template = "epsilon-greedy"
title = "Explore"
points = 2

[[questions]]
template = "discounted-sum"
group = "sums"

[[questions]]
template = "fixed"
text = "One and one?"
answer = 2
group = "sums"
"""
MARKUP = "<img src=x onerror=alert(1)>"


class Instructor:
    def __init__(self, page, home):
        self.page, self.home = page, home

    def save(self, old, new, name="exam.toml"):
        """Saves by renaming, as many editors do."""
        file = self.home / name
        (self.home / "saving").write_text(file.read_text().replace(old, new, 1))
        (self.home / "saving").replace(file)

    def sees(self, text, within="body", state="done"):
        expect(self.page.locator(within)).to_contain_text(text, timeout=60_000)
        expect(self.page.locator("body")).to_have_attribute("data-state", state, timeout=60_000)

    def question(self, id):
        return self.page.locator(f"#paper [data-question={id}]")


@pytest.fixture
def instructor(browser, tmp_path):
    (tmp_path / "exam.toml").write_text(EXAM)
    classroom.new_template("savings", tmp_path)
    before, errors = set(tmp_path.rglob("*")), []
    private = Private(create_app(tmp_path, seed=1))
    with served(private) as address, browser.new_page(viewport={"width": 375, "height": 500}) as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(f"{address}{private.secret}/")
        (user := Instructor(page, tmp_path)).sees("Explore", "#paper")
        yield user
    assert (errors, set(tmp_path.rglob("*"))) == ([], before)


def test_an_edit_keeps_the_draw_and_the_place_and_an_error_comes_and_goes(instructor):
    page, question = instructor.page, instructor.question("q2")
    question.evaluate("(section) => section.scrollIntoView()")
    text, top = question.inner_text(), question.bounding_box()["y"]
    instructor.save('"Quiz"', '"Quiz"\ninstructions = "' + "Read this. " * 50 + '"')
    instructor.sees("Read this.", "#paper")
    instructor.save("points", f'"{MARKUP}"')
    instructor.sees("Error in exam.toml, line 11", "#error", "error")
    assert page.inner_text("#error mark code") == f'"{MARKUP}" = 2'
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert question.inner_text() == text
    instructor.save(f'"{MARKUP}"', "points")
    instructor.save("Explore", MARKUP)
    instructor.sees(MARKUP, "#paper")
    assert (page.inner_text("#error"), page.locator("img").count()) == ("", 0)
    assert question.inner_text() == text.replace("Explore", MARKUP)
    assert question.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_the_buttons_draw_again_pick_from_a_group_and_show_the_solutions_and_the_pdf(instructor):
    page = instructor.page
    first, second = (instructor.question(id).text_content() for id in ("q1", "q2"))
    instructor.question("q2").get_by_text("Another draw").click()
    expect(instructor.question("q2")).not_to_have_text(second, timeout=60_000)
    assert instructor.question("q1").text_content() == first
    other = page.locator("#paper .tools button").last
    id = other.inner_text()
    other.click()
    instructor.question(id).wait_for()
    page.get_by_text("Another paper").click()
    expect(instructor.question("q1")).not_to_have_text(first, timeout=60_000)
    page.get_by_role("button", name="Solutions").click()
    assert page.locator(".solution:visible").count() == 3
    assert page.request.get(page.url + page.get_attribute("#pdf", "href")).body().startswith(b"%PDF")


def test_an_own_template_that_exits_is_an_error_and_hidden_values_do_not_hold_up_the_paper(instructor):
    instructor.save("YEARS = 3", "raise SystemExit", "savings/problem.py")
    instructor.sees("Error in savings/problem.py, line 5", "#error", "error")
    instructor.save("raise SystemExit", "YEARS = 3", "savings/problem.py")
    instructor.save("<< deposit >>", "a little", "savings/question.md")
    instructor.sees("drawn value of deposit", "#remarks")
    instructor.sees("a little more", "#paper")
