"""The class report says what to reteach."""

import re
import subprocess
from collections import defaultdict
from dataclasses import replace

import pytest

from bellmark.classroom import score
from bellmark.classroom.reports import write_report
from bellmark.classroom.reports.misconceptions import SAME_IDEA, misconceptions
from bellmark.classroom.reports.summary import question_figures
from bellmark.templates.catalog import find_template, template_names
from bellmark.templates.marking.marks import NamedMistake
from support.classes import Class, changed
from support.packages import own_items
from support.practice import write_template
from support.tools import program

OWN = '''
from fractions import Fraction

from bellmark.templates import Part, Problem, Solution, drawn, mistake


class Own(Problem):
    """Its mistake has a built-in one's name."""

    @drawn
    def n(self, rng) -> Fraction:
        """A number."""
        return rng.number(20, 900)

    def parts(self):
        return [Part.number("price", "The price")]

    def solve(self, carry):
        return Solution({"price": self.n / 2})

    @mistake("You forgot that it is on sale.")
    def discount_dropped(self):
        return {"price": self.n}
'''
TEMPLATES = {"learn": "q-learning-trace", "sarsa": "sarsa-trace", "plan": "value-iteration", "shop": "own"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = tmp_path_factory.mktemp("reteach")
    write_template(home / "own", OWN)
    asked = (
        f'[[questions]]\nid = "{id}"\ntemplate = "{name}"\npoints = "4/3"\n' for id, name in TEMPLATES.items()
    )
    return Class(home, "".join(asked), students=4)


def making(course, *made):
    """The results if each (student, question, mistake) is made, and all else is right."""
    rows = course.key()
    for student, question, name in made:
        variant = own_items(course.issued, student)[question].variant
        answer = next(answer for mistake, answer in variant.mistake_answers() if mistake.name == name)
        for row in rows:
            if (row["student"], row["question"]) == (student, question):
                row["answer"] = variant.typed(answer)[row["part"]]
    return score(course.exam, course.write(rows))


def told(results, student, question, *names):
    """The results, with these mistakes fitting the student's answer."""
    result = results.students[student].questions[question]
    name, part = next(iter(result.parts.items()))
    result.parts[name] = replace(
        part, marks=replace(part.marks, mistakes=[NamedMistake(n, n) for n in names])
    )
    return results


def test_one_misconception_is_added_up_and_a_student_counts_once(course):
    cases = [("001", "learn"), ("001", "sarsa"), ("002", "sarsa"), ("003", "sarsa")]
    (found,) = misconceptions(making(course, *((*case, "swapped-alpha") for case in cases)))
    assert (found.names, found.count, found.out_of) == (["swapped-alpha"], 3, 4)
    assert list(found.places.items()) == [("sarsa", 3), ("learn", 1)]


def test_two_names_are_added_up_and_a_namesake_is_kept_apart(course):
    made = [("001", "learn", "discount-dropped"), ("002", "plan", "discount-left-out")]
    same, own = misconceptions(making(course, *made, ("003", "shop", "discount-dropped")))
    assert (same.names, same.count) == (["discount-dropped", "discount-left-out"], 2)
    assert (own.message, own.places) == ("You forgot that it is on sale.", {"shop": 1})


def test_an_answer_that_fits_two_misconceptions_is_sure_for_neither(course):
    results = told(told(making(course), 0, "learn", "x", "y"), 1, "learn", "x")
    results = told(results, 2, "plan", "one-step-short", "one-sweep-short")
    assert [(m.count, m.perhaps) for m in misconceptions(results)] == [(1, 1), (1, 0), (0, 1)]


def test_every_built_in_mistake_with_two_wordings_is_listed():
    messages = defaultdict(set)
    for name in template_names():
        for mistake in find_template(name).mistakes.values():
            messages[mistake.name].add(mistake.message)
    listed = " ".join(SAME_IDEA).split()
    assert len(listed) == len(set(listed))
    assert {name for name, said in messages.items() if len(said) > 1} <= set(listed) <= messages.keys()


def test_the_hardest_questions_come_first_and_points_are_short(course, tmp_path):
    rows = changed(changed(course.key(), "001", "shop", answer=""), "002", "shop", answer="")
    write_report(score(course.exam, course.write(changed(rows, "001", "sarsa", answer=""))), tmp_path)
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall(r"<b>([a-z]+)</b> ·", html) == ["shop", "sarsa", "shop", "sarsa", "learn", "plan"]
    text = re.sub(r"<style>.*</style>|<[^>]*>", " ", html, flags=re.DOTALL)
    assert "5.33 points" in text and not re.search(r"\.\d{3}", text)


def test_the_hardest_part_is_named(tmp_path):
    course = Class(tmp_path, '[[questions]]\ntemplate = "grid-policy"\n', students=2)
    rows = course.key()
    rows[1]["answer"] = ""
    (figures,) = question_figures(course.grade(rows).results)
    assert figures.hardest_part == (f"(b) {rows[1]['part']}", 0.5)


def test_folded_sections_are_printed_open_and_once(course, browser, tmp_path):
    results = making(course)
    for number in range(12):
        told(results, number // 3, list(TEMPLATES)[number % 3], f"slip-{number:02}")
    write_report(results, tmp_path)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        assert "slip-11" not in page.inner_text("main")
        page.get_by_text("The same counts").first.click()
        page.pdf(path=tmp_path / "report.pdf")
    text = subprocess.check_output([program("pdftotext"), tmp_path / "report.pdf", "-"], text=True)
    assert text.count("slip-11 ·") == text.count("90% to 100%") == 1
