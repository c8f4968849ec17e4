"""The Enter key, and marks and messages that belong to the text that they judged."""

from support.practice import boxes_for, only_served

pytestmark = only_served  # The static site has the same form.

CELLS = ["A, stay", "A, move", "B, stay", "B, move"]


def focused(student):
    return student.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def enter(student, text=""):
    """Types in the focused box and presses Enter. Returns the name of what has the focus then."""
    student.page.keyboard.type(text)
    student.page.keyboard.press("Enter")
    return focused(student)


def test_enter_goes_through_the_empty_boxes_and_then_checks(student):
    key = boxes_for(student.open("move-stay"))["q"]
    student.page.get_by_label(CELLS[2], exact=True).focus()
    assert [enter(student, key[at]) for at in (2, 3, 0)] == [CELLS[3], CELLS[0], CELLS[1]]
    assert "Not tried yet" in student.page.inner_text(".standing")
    enter(student, key[1])
    assert student.verdict() == ("correct", "Correct! Right first time.")


def test_boxes_left_empty_on_purpose_lead_to_the_check_button(student):
    key = boxes_for(student.open("move-stay"))["q"]
    student.page.get_by_label(CELLS[0], exact=True).focus()
    assert [enter(student, text) for text in (key[0], "", "", key[3])] == [*CELLS[1:], CELLS[1]]
    assert [enter(student), enter(student)] == [CELLS[2], "Check"]
    assert "2 boxes are empty" in student.verdict()[1]
    assert "Not tried yet" in student.page.inner_text(".standing")
    enter(student)
    assert "50%" in student.verdict()[1]


def test_a_phones_enter_key_says_what_it_does_and_its_keyboard_is_the_full_one(student):
    student.open("move-stay")
    student.fill({"q": ["1", "", "3", "4"]})
    keys = student.page.eval_on_selector_all("input", "all => all.map((b) => [b.enterKeyHint, b.inputMode])")
    assert keys == [["next", "text"], *[["go", "text"]] * 3]


def test_enter_on_a_policys_square_never_changes_it_and_in_prose_starts_a_line(student):
    page, key = student.page, boxes_for(student.open("every-kind"))
    square = page.locator("button.box").first
    square.press("ArrowRight")
    assert enter(student) == "b: no action yet"
    page.locator("textarea").press("Enter")
    assert page.input_value("textarea") == "\n"
    page.fill("textarea", "")
    student.fill(key)
    square.press("Enter")
    assert square.get_attribute("value") == "right"
    assert student.verdict()[0] == "correct"


def test_an_edit_removes_the_marks_and_messages_of_the_last_check(student):
    page, variant = student.page, student.open("move-stay")
    student.check(boxes_for(variant, next(variant.mistake_answers())[1]))
    assert page.locator(".mistake").count() == 1
    page.get_by_label(CELLS[0], exact=True).fill("12345")
    assert student.outcomes() == [""] * 4
    assert (page.inner_text(".mistakes"), page.inner_text(".verdict")) == ("", "")
    page.get_by_text("Read as 12345").wait_for()


def test_an_unreadable_box_is_named_and_brought_into_view(student):
    from playwright.sync_api import expect

    page, key = student.page, boxes_for(student.open("machine-repair"))
    status, text = student.check(key | {"sweep": ["1", "((", "3"]})
    assert status == "unreadable" and "(a) worn" in text
    box, reading = page.locator("[data-part=sweep] input").nth(1), page.locator(".reading.problem")
    expect(box).to_be_focused()
    expect(box).to_be_in_viewport()
    expect(reading).to_be_in_viewport()
    assert "(a) worn" in reading.inner_text()
    box.fill("2")
    assert (reading.count(), page.inner_text(".verdict")) == (0, "")


def test_the_keyboard_keeps_its_place_when_the_solution_opens(student):
    student.open("move-stay")
    student.page.get_by_role("button", name="Show solution").press("Enter")
    student.page.wait_for_selector(".box.key")
    assert focused(student) == "Show solution"
