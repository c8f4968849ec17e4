"""Links into the self-quiz, and where "Next question" leads from them."""

from urllib.parse import unquote

import pytest

from bellmark.app.practice.quiz import Link, load_quiz
from support.classes import EXAM, Class, changed
from support.practice import Student, boxes_for, serving

TOPIC = ["uw-cs540", "move-stay"]


@pytest.mark.parametrize(
    "link",
    [
        "uw-cs540/move-stay/default/0",
        "uw-cs540/move-stay/cycle",
        "UW-CS540/move-stay/",
        "general/move-stay",
        "general/move-stay/default/0",
    ],
)
def test_a_link_opens_its_topic_and_next_question_stays_there(student, link):
    student.leave_by(f"Start {student.quiz.topics['ucb'].title}")
    student.go(f"#/question/{link}")
    assert student.page.locator("[data-part]").count()
    seen = [student.page.url.split("/")[-4:], *(student.leave_by("Next question") for _ in range(3))]
    assert [parts[:2] for parts in seen] == [TOPIC] * 4
    assert len(set(map(tuple, seen))) == 4


@pytest.mark.parametrize("course", ["", 'course = "uw-cs540"'], ids=["no course", "course"])
def test_a_lost_mark_on_a_feedback_page_leads_to_fresh_practice(student, tmp_path, course):
    exam = Class(tmp_path, f'self_quiz = "{student.address}"\n{course}\n{EXAM}', students=1)
    graded = exam.grade(changed(exam.key(), "001", "q2", answer="987654"))
    page, opened = student.page, []
    for _ in range(2):
        page.goto("about:blank")
        page.set_content((graded.folder / "feedback/001.html").read_text(encoding="utf-8"))
        page.click(f"a[href^='{student.address}']")
        page.wait_for_selector("article")
        opened.append(page.url.split("/")[-4:])
    assert [parts[:2] for parts in opened] == [["uw-cs540", "discounted-sum"]] * 2
    assert opened[0] != opened[1]
    *_, form, seed = opened[1]
    variant = student.quiz.variant(Link("uw-cs540", "discounted-sum", unquote(form), int(seed)))
    assert student.check(boxes_for(variant)) == ("correct", "Correct! Right first time.")


def test_a_link_keeps_its_course_where_students_may_pick_one(browser):
    quiz = load_quiz()
    with serving(quiz) as address:
        student = Student(browser, address, quiz)
        student.go("#/question/uw-cs540/move-stay/default/7")
        assert student.leave_by("Next question")[:2] == TOPIC
        assert "β" in student.page.text_content(".wording")
        student.go("#/")
        assert student.page.get_by_label("Course").input_value() == "uw-cs540"
        student.go("#/question/general/move-stay")
        assert student.leave_by("Next question")[:2] == ["general", "move-stay"]
        student.context.close()


def test_a_mix_of_topics_outlasts_a_reload(student):
    student.press("Untick all")
    for topic in ("move-stay", "ucb"):
        student.page.check(f"[value={topic}]")
    student.leave_by("Start with 2 topics")
    student.page.reload()
    student.page.wait_for_selector("article")
    topics = set()
    for draw in (0.01, 0.99):
        student.page.evaluate(f"window.random ??= Math.random; Math.random = () => {draw}")
        topics.add(student.leave_by("Next question")[1])
    student.page.evaluate("() => { Math.random = random }")
    assert topics == {"move-stay", "ucb"}


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("mit-6.390/move-stay/default/0", "no course “mit-6.390”"),
        ("uw-cs540/move-stay/old-form/0", "does not have that question"),
        ("uw-cs540/move-stay/default/1000000000", "does not have that question"),
    ],
)
def test_a_link_to_a_missing_course_or_question_offers_the_topic(student, link, message):
    student.go(f"#/question/{link}")
    assert message in student.page.inner_text("main")
    student.page.get_by_role("link", name="Practise").click()
    student.page.wait_for_selector("article")
    assert student.page.url.split("/")[-4:-2] == TOPIC


@pytest.mark.parametrize(("topic", "message"), [("chess", "no topic “chess”"), ("%E0", "no topic")])
def test_a_link_to_a_missing_topic_offers_the_others(student, topic, message):
    student.go(f"#/question/uw-cs540/{topic}/default/0")
    assert message in student.page.inner_text("main")
    student.page.get_by_role("link", name="Choose a topic").click()
    student.page.wait_for_selector(".topics")
