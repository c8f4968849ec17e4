"""No tab, reload or Back button erases a student's work, or counts a question twice."""

import json
from pathlib import Path

from support.practice import Student, boxes_for, only_served

RELEASED = Path(__file__).parents[2] / "fixtures/practice-1/progress.json"
CURRENT = RELEASED.parents[1] / "practice-2/progress.json"
FIRST_TIME = ("correct", "Correct! Right first time.")

pytestmark = only_served  # The static site keeps work with the same code.


def stored(student):
    return json.loads(student.page.evaluate("localStorage['bellmark-practice:/']"))


def store(student, text):
    student.page.evaluate("text => localStorage.setItem('bellmark-practice:/', text)", text)


def test_a_hint_in_a_second_tab_keeps_the_work_and_each_tab_catches_up(student):
    key = boxes_for(student.open("move-stay"))
    with student.second_tab() as other:
        student.check(key)
        other.press("Hint")
        other.page.wait_for_selector(".step")
        assert other.texts() == key["q"]
        assert other.verdict() == FIRST_TIME
        student.page.wait_for_selector(".step")
        assert other.check(key) == FIRST_TIME
    assert student.standing("move-stay") == "1 of 1 solved · 100% lately"


def test_a_tab_that_missed_a_change_writes_only_its_own(student):
    student.open("move-stay")
    asleep = stored(student)
    [work] = asleep["work"].values()
    work |= {"boxes": {"q": ["", "2", "3", ""]}, "hints": 1}
    store(student, json.dumps(asleep))  # A page gets no event for its own write.
    student.page.get_by_label("A, stay", exact=True).fill("1")
    assert student.texts() == ["1", "2", "3", ""]
    student.page.wait_for_selector(".step")


def test_reading_the_solution_afterwards_leaves_it_right_first_time(student):
    student.check(boxes_for(student.open("move-stay")))
    student.press("Show solution")
    student.page.wait_for_selector(".box.key")
    student.page.reload()
    assert student.verdict() == FIRST_TIME
    assert student.standing("move-stay") == "1 of 1 solved · 100% lately"


def test_a_hint_halves_the_score_as_the_page_says(student):
    key = boxes_for(student.open("move-stay"))
    assert "half after a hint" in student.page.inner_text(".scoring")
    student.press("Hint")
    student.page.get_by_text("now counts half").wait_for()
    assert student.check(key) == ("correct", "Correct! Solved with hints.")
    assert "score for this question is 50%" in student.page.inner_text(".scoring")
    assert student.standing("move-stay") == "1 of 1 solved · 50% lately"


def test_an_answer_sent_before_the_solution_was_opened_counts_in_full(student):
    student.fill(boxes_for(student.open("move-stay")))
    held = []
    student.page.route("**/api/check", lambda route: held.append(route), times=1)
    student.press("Check")
    student.press("Show solution")
    student.page.wait_for_selector(".box.key")
    held[0].continue_()
    assert student.verdict() == FIRST_TIME
    assert student.standing("move-stay") == "1 of 1 solved · 100% lately"


def test_every_kind_of_box_is_kept_through_back_and_reload_and_prose_unmarks_nothing(student):
    page = student.page
    student.check(boxes_for(student.open("every-kind")))
    page.fill("textarea", "Because\nit does.")
    texts = student.texts()
    assert student.verdict() == FIRST_TIME
    student.leave_by("Next question")
    for come_back in (page.go_back, page.reload):
        come_back()
        assert student.verdict() == FIRST_TIME
        assert student.texts() == texts
    assert student.standing("every-kind") == "1 of 1 solved · 100% lately"


def test_work_on_numbers_that_the_link_no_longer_gives_is_set_aside(student):
    student.check(boxes_for(student.open("move-stay")))
    before = stored(student)
    before["work"]["#/question/uw-cs540/move-stay/default/1"] = before["work"].popitem()[1]
    store(student, json.dumps(before))
    variant = student.open("move-stay", seed=1)
    assert student.texts() == [""] * 4
    assert "Your old score still counts" in student.page.inner_text(".earlier")
    assert student.check(boxes_for(variant)) == FIRST_TIME
    assert student.standing("move-stay") == "2 of 2 solved · 100% lately"


def test_the_list_of_topics_catches_up_with_another_tab(student):
    key = boxes_for(student.open("move-stay"))
    with student.second_tab() as other:
        student.go("#/")
        other.check(key)
        student.page.get_by_text("1 of 1 solved").wait_for()


def test_a_browser_that_stores_nothing_still_marks_and_says_so(site, browser, quiz):
    student = Student(browser, site.address, quiz)
    student.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    assert student.check(boxes_for(student.open("move-stay"))) == FIRST_TIME
    assert "refuses to store" in student.page.inner_text(".scoring")
    assert student.standing("move-stay") == "1 of 1 solved · 100% lately"
    student.context.close()


def assert_choices_and_standing_are_kept(student):
    assert student.standing("move-stay") == "2 of 3 solved · 92% lately"
    assert student.page.locator(".topics :checked").count() == 2
    assert not student.page.get_by_label("Lean toward").is_checked()
    assert stored(student)["version"] == 2


def test_progress_of_version_1_opens_whole_though_its_links_now_give_other_numbers(student):
    store(student, RELEASED.read_text())
    for path, work in json.loads(RELEASED.read_text())["work"].items():
        student.go(path)
        assert student.page.inner_text(".earlier code") == "; ".join(filter(None, work["boxes"]["q"]))
        assert (student.texts(), student.page.inner_text(".verdict")) == ([""] * 4, "")
        assert stored(student)["work"][path]["earlier"] == work
    assert_choices_and_standing_are_kept(student)


def test_progress_of_version_2_opens_whole(student):
    store(student, CURRENT.read_text())
    before, verdicts = stored(student), []
    for path, work in before["work"].items():
        student.go(path)
        assert student.texts() == work["boxes"]["q"]
        if work["checked"]:
            verdicts.append(student.verdict()[0])
        if work["hints"]:
            student.page.wait_for_selector(".step")
    assert verdicts == ["correct", "partial", "correct"]
    assert stored(student) == before
    assert_choices_and_standing_are_kept(student)
