"""Every form of every template and scenario fits a phone, on each page that a student is given.

For a wider sweep, set PHONE_DRAWS to a number of draws.
"""

import os
import re
from urllib.parse import quote

import pytest

from bellmark import classroom
from bellmark.app.practice.quiz import Link, forms_of, load_quiz
from support.browsers import LAYOUT_FAULTS, UNTIL, WIDTHS
from support.packages import made
from support.practice import _FILL as FILL
from support.practice import boxes_for, hosting, serving, write_exam, write_template
from support.templates import ALL_FORMS

DRAWS = range(int(os.environ.get("PHONE_DRAWS", 1)))
QUESTIONS = [
    {"id": re.sub(r"\W", "_", form), "template": name, "set": dict(pins)}
    for form, (name, pins) in ALL_FORMS.items()
]
RESHAPED = """() => [...document.querySelectorAll("table.map tr")]
  .filter((row) => getComputedStyle(row).display !== "table-row").map((row) => row.textContent)"""
LOOK_UP = f"""async (students, widths) => {{
  {UNTIL}
  const faults = [];
  for (const student of students) {{
    const id = await until("#student");
    id.value = student;
    id.dispatchEvent(new Event("input", {{ bubbles: true }}));
    id.form.requestSubmit();
    await until("#variant:not([hidden]) #question p");
    faults.push(...(await ({LAYOUT_FAULTS})(widths)));
  }}
  return faults;
}}"""
PRACTISE = f"""async (path, boxes, widths) => {{
  {UNTIL}
  await go(path);
  ({FILL})(boxes);
  press("Check");
  await until(".verdict[data-status]:not([data-status=waiting])");
  press("Show solution");
  await until(".step .answer");
  return [...(await ({LAYOUT_FAULTS})(widths)), ...({RESHAPED})()];
}}"""


@pytest.fixture(scope="package")
def out(tmp_path_factory):
    """The address of an exam that has every form, built for each draw and graded."""
    home = tmp_path_factory.mktemp("exam")
    roster = "id,name\n" + "".join(f"s{draw},Ada Example\n" for draw in DRAWS)
    made(home, QUESTIONS, ["html", "site"], roster=roster)
    classroom.grade(home / "exam.toml", classroom.simulate(home / "exam.toml", home / "mock.csv").path)
    with hosting(home / "out") as address:
        yield address


@pytest.fixture(scope="package")
def practice(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    write_template(home / "every-kind")
    quiz = load_quiz(write_exam(home))
    with serving(quiz) as address:
        yield quiz, address


@pytest.mark.parametrize("folder", ["students", "instructor/solutions", "grades/feedback"])
def test_exams_solutions_and_feedback(phone, out, folder):
    for draw in DRAWS:
        phone.open(f"{out}{folder}/s{draw}.html")
        assert phone.run("() => document.querySelectorAll('section').length") == len(QUESTIONS)
        assert phone.faults() == []
        assert phone.run(RESHAPED) == []


def test_the_look_up_page_decrypts_each_question(phone, out):
    faults = []
    for question in QUESTIONS:
        phone.open(f"{out}students/site/{question['id']}/")
        faults += phone.run(LOOK_UP, [f"s{draw}" for draw in DRAWS], WIDTHS)
    assert faults == []


def test_the_self_quiz_with_its_marks_hints_and_key(phone, practice):
    quiz, address = practice
    phone.open(address)
    faults = []
    for topic, template in quiz.topics.items():
        for form in forms_of(template):
            for seed in DRAWS:
                variant = quiz.variant(Link("general", topic, form, seed))
                wrong = next(variant.mistake_answers(), (None, None))[1]
                path = f"#/question/general/{topic}/{quote(form, safe='')}/{seed}"
                faults += phone.run(PRACTISE, path, boxes_for(variant, wrong), WIDTHS)
    assert faults == []


@pytest.mark.parametrize(
    ("path", "ready", "steps"),
    [("#/", ".topics", 0), ("#/q-iteration", ".board b", 6), ("#/cliff", ".curve", 0)],
)
@pytest.mark.parametrize("width", WIDTHS)
def test_the_topics_and_the_demonstrations(phone, practice, path, ready, steps, width):
    phone.open(practice[1] + path, width)
    phone.run(
        f"""async (ready, steps) => {{
          {UNTIL}
          await until(ready);
          while (steps--) press("Step");
          for (const details of document.querySelectorAll("details")) details.open = true;
          await new Promise((next) => setTimeout(next, 100));
        }}""",
        ready,
        steps,
    )
    assert phone.faults([width]) == []
