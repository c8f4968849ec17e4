"""Every form of every template and scenario fits a phone, on each page that a student is given.

For a wider sweep, set PHONE_DRAWS to a number of draws.
"""

import csv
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
STUDENTS = [f"s{draw}" for draw in DRAWS]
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


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(keepends=True)))


def clumsy(key):
    """The answer that takes the most room to mark: long numbers, or a choice that is partly right."""
    if key["tolerance"]:
        return key | {"answer": re.sub(r"-?[\d./]+", "-12345.678901", key["answer"])}
    return key | {"answer": re.sub("^[A-Z], ", "", key["answer"])}


@pytest.fixture(scope="package")
def out(tmp_path_factory):
    """The address of an exam that has every form, built for each draw and graded."""
    home = tmp_path_factory.mktemp("exam")
    roster = "id,name\n" + "".join(f"{student},Ada Example\n" for student in [*STUDENTS, "clumsy"])
    made(home, QUESTIONS, ["html", "site"], roster=roster)
    mock = classroom.simulate(home / "exam.toml", home / "mock.csv").path
    rows = [row for row in rows_of(mock) if row["student"] != "clumsy"]
    rows += [clumsy(row) for row in rows_of(home / "out/instructor/key.csv") if row["student"] == "clumsy"]
    with mock.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    classroom.grade(home / "exam.toml", mock)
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
    faults = []
    for student in STUDENTS:
        phone.open(f"{out}{folder}/{student}.html")
        assert phone.run("() => document.querySelectorAll('section').length") == len(QUESTIONS)
        faults += phone.faults() + phone.run(RESHAPED)
    assert faults == []


def test_feedback_on_answers_that_take_much_room(phone, out):
    phone.open(f"{out}grades/feedback/clumsy.html")
    marks = phone.run(
        "() => [...document.querySelectorAll('.marked, p > .verdict')].map((m) => m.textContent)"
    )
    assert any("12345.6" in mark for mark in marks) and any("partly correct" in mark for mark in marks)
    assert phone.faults() == []


def test_the_look_up_page_decrypts_each_question(phone, out):
    faults = []
    for question in QUESTIONS:
        phone.open(f"{out}students/site/{question['id']}/")
        faults += phone.run(LOOK_UP, STUDENTS, WIDTHS)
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
