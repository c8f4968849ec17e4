"""The served quiz and the static site in Chromium."""

import re

import pytest

from bellmark.app.practice.quiz import forms_of, load_quiz
from support.practice import Student, boxes_for, only_served, serving

# In one call, since there are some hundred forms: the verdict, the kinds of mark, and the page's width.
SUBMIT = """() => new Promise((done) => {
  const verdict = document.querySelector(".verdict");
  new MutationObserver(() => {
    const marks = new Set([...document.querySelectorAll(".field")].map((field) => field.dataset.outcome));
    const { status } = verdict.dataset;
    if (status !== "waiting") done([status, [...marks], document.documentElement.scrollWidth]);
  }).observe(verdict, { childList: true });
  document.querySelector("form").requestSubmit();
})"""


def test_every_form_of_every_template_takes_its_key_and_fits_a_phone(student, quiz):
    for topic, template in quiz.topics.items():
        for form in forms_of(template):
            student.fill(boxes_for(student.open(topic, form)))
            assert student.page.evaluate(SUBMIT) == ["correct", ["right"], 375], (topic, form)


def test_unreadable_then_partly_right_then_right_and_all_kept_after_a_reload(student):
    key = boxes_for(student.open("move-stay"))["q"]
    assert student.check({"q": [*key[:3], "<img src=x>"]})[0] == "unreadable"
    assert student.outcomes() == ["", "", "", "unreadable"]
    assert student.page.locator("main img").count() == 0
    assert "Not tried yet" in student.page.inner_text(".standing")
    status, text = student.check({"q": [*key[:3], "-999"]})
    assert status == "partial" and "75%" in text and "Attempt 1" in text
    assert student.outcomes() == ["right", "right", "right", "wrong"]
    assert student.check({"q": key}) == ("correct", "Correct! Solved on attempt 2.")
    wording = student.page.inner_text(".wording")
    student.page.reload()
    assert student.verdict() == ("correct", "Correct! Solved on attempt 2.")
    assert student.page.inner_text(".wording") == wording
    assert student.standing("move-stay") == "1 of 1 solved · 75% lately"


def test_a_mistake_is_named_in_the_courses_notation(student):
    variant = student.open("move-stay")
    mistake, sheet = next(variant.mistake_answers())
    student.check(boxes_for(variant, sheet))
    assert "β" in variant.explain(mistake)
    assert variant.explain(mistake) in student.page.inner_text(".mistakes")


def test_hints_come_a_step_at_a_time_and_copying_the_answer_solves_nothing(student):
    variant, page = student.open("move-stay"), student.page
    for count, name in enumerate(["Hint", "Next hint"], 1):
        student.press(name)
        page.wait_for_selector(f".step:nth-child({count})")
        assert (page.locator(".step").count(), page.locator(".box.key").count()) == (count, 0)
    student.press("Show solution")
    page.wait_for_selector(".box.key")
    assert student.check(boxes_for(variant))[0] == "correct"
    assert student.standing("move-stay") == "0 of 1 solved · 0% lately"


@pytest.mark.parametrize("topic", ["machine-repair", "rally"])
def test_a_scenario_is_marked_part_by_part_and_has_hints(student, topic):
    variant = student.open(topic)
    key = boxes_for(variant)
    last = next(name for name in reversed(key) if variant.parts[name].numeric)
    assert student.check(key | {last: ["-999", *key[last][1:]]})[0] == "partial"
    assert student.outcomes().count("wrong") == 1
    student.press("Hint")
    assert "(a)" in student.page.wait_for_selector(".step").inner_text()
    assert student.check({last: key[last]})[0] == "correct"


def test_a_terminal_square_is_named_among_the_boxes_and_in_the_answer(browser):
    quiz = load_quiz(topics=["grid-policy"])
    with serving(quiz) as address:
        student = Student(browser, address, quiz)
        student.open("grid-policy")
        student.press("Show solution")
        student.page.wait_for_selector(".box.key")
        for place in ("form", ".solution"):
            assert set(student.page.locator(f"{place} .gap").all_inner_texts()) == {"terminal"}
        student.context.close()


def test_pasted_rows_fill_the_matrix_and_the_preview_follows(student):
    student.open("move-stay")
    student.paste("A, stay", "1,5\t−2\n1/3\t4")
    student.page.get_by_text("Read as 1.5, -2 ; 1/3, 4").wait_for()
    assert student.page.get_by_label("B, stay", exact=True).input_value() == "1/3"


def test_another_like_this_keeps_the_form_and_changes_the_numbers(student):
    student.open("move-stay", "cycle")
    first = student.page.wait_for_selector(".wording")
    wording = first.inner_text()
    student.press("Another like this")
    first.wait_for_element_state("hidden")
    assert "/move-stay/cycle/" in student.page.url
    assert student.page.inner_text(".wording") != wording


@pytest.mark.parametrize("path", ["#/K7M-3QX", "#/question/uw-cs540/move-stay/default/K7M-3QX"])
def test_an_exams_code_opens_nothing(student, path):
    student.go(path)
    assert student.page.inner_text("h1") == "No such question"


def test_q_iteration_steps_and_settles(student):
    page = student.page
    student.go("#/q-iteration")
    student.press("Step")
    student.press("Step")
    assert "10 + 0.8 × 10\t18" in page.get_by_label("The working").inner_text()
    page.get_by_label("Reward of C1").fill("30")
    page.get_by_role("cell", name="30 + 0.8 × 30").first.wait_for()
    page.get_by_role("slider", name="Sweep").press("End")
    assert "settled" in page.inner_text(".summary")
    assert page.locator(".board .selected b").inner_text() == "150"


def test_q_iteration_reaches_its_limit_at_the_largest_discount(student):
    page = student.page
    student.go("#/q-iteration")
    page.get_by_role("slider", name="Sweep").press("End")
    page.get_by_role("slider", name="Discount").press("End")
    page.get_by_role("cell", name="0.95 ×").first.wait_for()
    assert page.locator(".board div b").nth(3).inner_text() == "200"
    assert "settled" in page.inner_text(".summary")


def test_training_again_gives_two_paths_and_one_that_does_not_arrive_is_explained(student):
    page = student.page
    student.go("#/cliff")
    first = page.wait_for_selector(".curve")
    student.press("Train again")
    first.wait_for_element_state("hidden")
    assert page.get_by_text("The greedy path takes").count() == 2
    assert page.locator(".lost").count() == 0
    page.get_by_role("slider", name="Episodes trained").fill("1")
    assert "goes round in a loop" in page.locator(".learner").last.inner_text()
    assert "its own random moves" in page.locator(".lost").last.inner_text()


def test_the_cliff_trains_both_agents_and_takes_new_settings(student):
    page = student.page
    student.go("#/cliff")
    page.wait_for_selector(".curve")
    q_learning, sarsa = page.locator(".learner .summary").all_inner_texts()
    assert "13 steps" in q_learning and re.search("1[579] steps", sarsa)
    assert (page.locator(".cliff-map .path").count(), page.locator(".curve").count()) == (2, 2)
    page.get_by_role("slider", name="Episodes", exact=True).press("Home")
    page.get_by_text("Episodes trained 25").wait_for()
    before = page.locator(".learner .summary").first.inner_text()
    page.get_by_label("α = 1/(1+n)").check()
    page.get_by_text(before).wait_for(state="detached")
    assert page.get_by_role("slider", name="Learning rate").is_disabled()


@only_served
def test_the_mix_leans_toward_a_topic_that_goes_badly(student):
    student.check(boxes_for(student.open("move-stay")))
    student.open("discounted-sum")
    student.check({"return": ["-98765"]})
    share_of_weak = """async () => {
      const { pickTopic } = await import("./choosing.js");
      const { random } = Math;
      const picks = Array.from({ length: 70 }, (_, n) => {
        Math.random = () => (n + 0.5) / 70;
        return pickTopic(["move-stay", "discounted-sum"]);
      });
      Math.random = random;
      return picks.filter((topic) => topic === "discounted-sum").length;
    }"""
    assert student.page.evaluate(share_of_weak) == 60
    student.go("#/")
    student.page.get_by_label("Lean toward").uncheck()
    assert student.page.evaluate(share_of_weak) == 35


@only_served
def test_a_question_with_every_kind_of_part_is_chosen_and_answered_by_keyboard_alone(student, quiz):
    page, keys = student.page, student.page.keyboard

    def tab_to(selector):
        for _ in range(100):
            keys.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"the Tab key never reaches {selector}")

    student.go("#/")
    tab_to("[data-topic=every-kind] button")
    keys.press("Enter")
    page.wait_for_selector("article h1:focus")
    boxes = boxes_for(student.open("every-kind", seed=int(page.url.rsplit("/", 1)[1])))
    for name in ("number", "vector", "values", "matrix", "formula"):
        for text in boxes[name]:
            tab_to(f"[data-part={name}] input")
            keys.type(text)
    for selector, presses in [
        ("[data-part=one] input", ["Space"]),
        ("[data-part=none] [value='']", ["Space"]),
        ("[data-part=row] input", ["ArrowRight", "Tab", "Space"]),
        ("[data-part=map] button", ["ArrowRight", "Tab", "ArrowDown", "Tab", "Space", "Tab", "ArrowLeft"]),
        ("[data-part=map] button", ["ArrowLeft"]),
        (".primary", ["Enter"]),
    ]:
        tab_to(selector)
        for key in presses:
            keys.press(key)
    assert student.verdict() == ("correct", "Correct! Right first time.")
    tab_to("form .button:not(.primary)[type=button]")
    keys.press("Enter")
    page.wait_for_selector(".solution .button:focus")
