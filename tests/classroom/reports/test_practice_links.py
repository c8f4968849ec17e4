import re
from html import unescape

import pytest

from bellmark.generator.exam_file import load_exam
from bellmark.templates.framework.errors import InputError
from support.classes import EXAM, Class, changed, without
from support.practice import EVERY_KIND, write_exam, write_template

QUIZ = "https://cs.example.edu/quiz/"
SET = f'self_quiz = "{QUIZ}"\n'
OWN_WORDS = """
[[questions]]
template = "fixed"
set = { text = "What is 1 + 1?", answer = 2 }

[[questions]]
template = "scenario"
story = "A robot stays or goes."
discount = 0.5
variables = { r = "1..90" }
transitions = [["a", "stay", "a", 1, "r"], ["a", "go", "end", 1, 1]]
terminal = ["end"]
parts = [
  { ask = "v", policy = "stay" },
  { ask = "q", horizon = 2 },
  { ask = "return", rewards = ["r", 4] },
  { ask = "number", text = "Twice r?", answer = "2 * r" },
]
"""


def links(graded, student):
    page = (graded.folder / "feedback" / f"{student}.html").read_text(encoding="utf-8")
    return [unescape(url) for url in re.findall(r'<a href="(http[^"]*)"', page)]


def topics(graded, student):
    return [url.rpartition("/")[2] for url in links(graded, student)]


def test_only_a_lost_mark_has_a_link_and_the_address_is_free_to_change(tmp_path):
    course = Class(tmp_path, students=4)
    rows = changed(changed(course.key(), "001", "q2", answer="987654"), "002", "q2", answer="3 or 4")
    rows = without(rows, "003", "q1")
    assert links(course.grade(rows), "001") == []
    lock = course.exam.with_suffix(".lock").read_bytes()
    course.exam.write_text(f'self_quiz = " {QUIZ}#/cliff"\n{EXAM}')
    course.build()
    graded = course.grade(rows)
    assert course.exam.with_suffix(".lock").read_bytes() == lock and not graded.changes
    assert links(graded, "001") == [f"{QUIZ}#/question/general/discounted-sum"]
    assert [topics(graded, student) for student in ("002", "003", "004")] == [[], ["move-stay"], []]
    course.edit("points = 2", 'points = 2\nvoid = "full-credit"')
    assert links(course.grade(rows), "001") == []


def test_a_question_that_the_quiz_lacks_links_only_to_a_fitting_topic(tmp_path):
    write_template(tmp_path / "many")
    write_template(tmp_path / "few", EVERY_KIND.replace("900", "5"))
    named = "".join(f'[[questions]]\ntemplate = "{name}"\n' for name in ("race-car", "many", "few"))
    course = Class(tmp_path, SET + OWN_WORDS + named, students=1)
    graded = course.grade([row | {"answer": ""} for row in course.key()])
    found = list(dict.fromkeys(topics(graded, "001")))
    assert found == ["policy-value", "value-iteration", "discounted-sum", "race-car", "many"]


@pytest.mark.parametrize(
    "address",
    [
        "javascript:alert(1)",
        "file:///quiz/",
        "cs.example.edu",
        "https://",
        "https://a b",
        "https://me:pw@a.edu/",
    ],
)
def test_the_address_must_be_a_web_address(tmp_path, address):
    with pytest.raises(InputError, match=r"self_quiz: .* is not a web address"):
        load_exam(write_exam(tmp_path, f'self_quiz = "{address}"'))
