"""Wording that hides a drawn value is refused, and sound wording never is."""

from dataclasses import replace
from typing import Literal, get_args, get_origin

import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.generator.exam_file import load_exam
from bellmark.generator.preview import sample_question
from bellmark.generator.wording_check.hidden_values import unstated_conventions, wording_faults
from bellmark.templates.catalog import find_template, story_names, template_names
from bellmark.templates.framework.courses import COURSES
from bellmark.templates.framework.errors import InputError
from bellmark.templates.framework.rng import Rng
from bellmark.templates.marking.variant import Variant
from support.classes import Class, mentions
from support.processes import files
from support.templates import FORMS, variants

STAYING = "Staying pays << rewards.A.stay >> at A and << rewards.B.stay >> at B. "
REWARDS = STAYING + "Moving pays << rewards.A.move >> and << rewards.B.move >>. "
DISCOUNT = "The discount is << discount >>. "
TRACE = "<< discount >>, << alpha >>: <% for s in log %>{}; <% endfor %>"
ROW = "<< s.state >> << s.action >> << s.reward >> << s.next_state >>"
OWN = """
from fractions import Fraction
from bellmark.templates import *
from bellmark.templates.pictures.figure import Figure, Label

class Own(Problem):
{}
    def parts(self):
        return [Part.number("x", "Answer")]

    def solve(self, carry):
        return Solution({{"x": {}}})

    def picture(self, label, alt):
        return Figure(50, 20, [Label((9, 9), str(label))], f"It shows {{alt}}.")
"""
A_AND_B = 'a: int = one_of(*range(2, 30), doc="a")\nb: int = one_of(*range(2, 30), doc="b")'


def exam(template, wording, settings=""):
    return f"[[questions]]\ntemplate = \"{template}\"\nwording = '''{wording}'''\n{settings}\n"


def faults(folder, text):
    (folder / "exam.toml").write_text(text, "utf-8")
    return list(wording_faults(load_exam(folder).questions[0]))


def own(folder, parameters, answer, wording):
    (folder / "own").mkdir(exist_ok=True)
    indented = "".join(f"    {line}\n" for line in parameters.splitlines())
    (folder / "own/problem.py").write_text(OWN.format(indented, answer))
    (folder / "own/question.md").write_text(wording)
    (folder / "own/solution.md").write_text("<< params.values() | map('string') | join(' ') >>")
    return '[[questions]]\ntemplate = "own"\n'


def method(name, kind, value):
    return f"\n@drawn\ndef {name}(self, rng: Rng) -> {kind}:\n    return {value}\n"


def in_its_own_words(question):
    return replace(question, wording=(question.template.folder / "question.md").read_text("utf-8"))


@pytest.mark.parametrize("formulas", [True, False], ids=["formulas", "no-formulas"])
@pytest.mark.parametrize("form", FORMS)
def test_built_in_wording_shows_all_that_the_key_depends_on(form, formulas):
    name, pins = FORMS[form]
    for course in (None, *COURSES) if not (pins or name in story_names()) else (None,):
        question = in_its_own_words(sample_question(name, pins, course))
        question = replace(question, conventions=replace(question.conventions, formulas=formulas))
        dealt = [
            Variant(question.template(variant.problem.params, question.conventions, Rng()))
            for variant in variants(name, 2, pins, course)
        ]
        assert not list(wording_faults(question, dealt))
        assert not unstated_conventions(question, dealt)


@pytest.mark.parametrize("name", template_names())
def test_built_in_wording_shows_each_setting_that_is_drawn_under_choose(name):
    for parameter in find_template(name).parameters.values():
        is_literal = get_origin(parameter.kind) is Literal
        values = get_args(parameter.kind) if is_literal else (False, True) if parameter.kind is bool else ()
        if values and not parameter.method:
            question = replace(in_its_own_words(sample_question(name)), narrowed={parameter.name: values})
            assert not list(wording_faults(question))


@pytest.mark.parametrize(
    ("template", "wording", "settings", "named"),
    [
        ("move-stay", REWARDS + r"\(\gamma = 0.9\)", "", ["discount"]),
        ("move-stay", REWARDS, "choose.discount = [0.5, 0.9]", ["in place of choose"]),
        ("move-stay", REWARDS, "tolerance = 100", ["discount"]),
        ("move-stay", STAYING + DISCOUNT + "<< rewards.A.move >>", "", ["of rewards.B.move,"]),
        ("move-stay", REWARDS + "<# << discount >> #>", "", ["discount"]),
        ("move-stay", REWARDS + "<% if discount < 0.7 %><< discount >><% endif %>", "", ["discount"]),
        ("move-stay", REWARDS + "<< discount | rounded(1) >>", "", ["discount"]),
        (
            "move-stay",
            REWARDS + "<< discount | rounded(1) >>",
            "choose.discount = [0.5, 0.75]",
            ["uses 0.75"],
        ),
        (
            "move-stay",
            REWARDS + "<< (1 - discount) | rounded(1) >>",
            "choose.discount = [0.5, 0.75]",
            ["rounded"],
        ),
        (
            "move-stay",
            REWARDS + "<< discount | rounded(2) >>",
            f"choose.discount = {[0.875 if n == 70 else n / 100 for n in range(50, 86)]}",
            ["uses 0.875"],
        ),
        ("move-stay", REWARDS.replace("B.move", "B.move | abs") + DISCOUNT, "", ["rewards.B.move"]),
        (
            "move-stay",
            "<% if form == 'cycle' %>" + REWARDS + "<% else %>" + REWARDS + DISCOUNT + "<% endif %>",
            'choose.form = ["four-rewards", "two-rewards", "cycle"]',
            ["discount"],
        ),
        ("q-learning-trace", "Run Q-learning on the episode below.", "", ["discount", "alpha", "log"]),
        ("q-learning-trace", TRACE.format(ROW).replace("in log", "in log[:-1]"), "", ["log"]),
        ("q-learning-trace", TRACE.format(ROW.replace("<< s.action >>", "")), "", ["log"]),
        ("q-learning-trace", TRACE.format(ROW.replace("<< s.state >>", "")), "", ["log[0].state"]),
        ("q-learning-trace", TRACE.format(ROW), 'set.start = "given"', ["initial"]),
        ("epsilon-greedy", "<< epsilon >> << q.up >> << q.down >> << q.left >>", "", ["q.right"]),
        ("value-iteration", "<< grid_rows[0] >> << discount >> << slip >>", "", ["grid"]),
        ("value-iteration", "<< figure >> << discount >>", "", ["slip"]),
        ("softmax-policy", "<< value_table >>", "", ["temperature"]),
    ],
)
def test_a_hidden_value_is_named(tmp_path, template, wording, settings, named):
    found = faults(tmp_path, exam(template, wording, settings))
    assert len(found) == len(named) and all(any(name in fault for fault in found) for name in named)


@pytest.mark.parametrize(
    ("template", "wording", "settings"),
    [
        ("move-stay", REWARDS + r"\(\gamma = 0.9\)", "set.discount = 0.9"),
        ("move-stay", REWARDS + "0.9", "choose.discount = [0.9]"),
        ("move-stay", REWARDS + "It goes on with a chance of << 100 * discount >>%.", ""),
        ("move-stay", REWARDS + "<< discount | rounded(2) >>", ""),
        (
            "move-stay",
            REWARDS + "<< 'half' if discount == 0.5 else '3/4' >>",
            "choose.discount = [0.5, 0.75]",
        ),
        ("move-stay", DISCOUNT + "<< rewards.A.stay >>, << rewards.A.move >>", 'set.form = "two-rewards"'),
        ("epsilon-greedy", "<< epsilon >>; the best is << best | join(', ') >>.", ""),
        ("discounted-sum", "<< rewards | join(', ') >>, then << repeat[0] >>. " + DISCOUNT, ""),
        ("ucb", "<< history >> c = << c >>, and t is the number of plays.", ""),
        ("value-iteration", "<< figure >> << discount >> << slip >>", ""),
        ("q-learning-trace", "<< log[0].state >> " + TRACE.format(ROW.replace("<< s.state >>", "")), ""),
        (
            "q-learning-trace",
            "As in the lecture.",
            'set = { discount = 0.9, alpha = 0.5, log = [["A", "left", 1, "B"], ["B", "left", 2, "A"]] }',
        ),
    ],
)
def test_sound_wording_passes(tmp_path, template, wording, settings):
    assert not faults(tmp_path, exam(template, wording, settings))


@pytest.mark.parametrize(
    ("parameters", "answer", "wording", "named"),
    [
        (A_AND_B, "self.a * self.b", "<< a >>, and b is in the solution.", "value of b,"),
        (A_AND_B, "self.a * self.b", "<< picture(a, b) >>", "value of b,"),
        (A_AND_B, "self.a * self.b", "Their sum is << a + b >>.", "value of a, b,"),
        (
            method("row", "tuple[int, ...]", "tuple(rng.sample(range(99), 40))"),
            "sum(self.row)",
            "<< (row[:17] + row[18:]) | join(' ') >>",
            "row[17]",
        ),
        (
            method("row", "tuple[int, ...]", "tuple(rng.integer(1, 9) for _ in range(3))"),
            "max(self.row)",
            "<< row[1:] | join(' ') >>",
            "row[0]",
        ),
        (method("x", "Fraction", "rng.number(1, 900, 100)"), "9 * self.x", "<< x | rounded(1) >>", "x"),
        (
            'n: int = one_of(2, 5, doc="n")' + method("total", "int", "self.n * rng.integer(11, 99)"),
            "self.total // self.n",
            "Share << total >> between two.",
            "value of n,",
        ),
    ],
)
def test_an_own_template_that_hides_a_value(tmp_path, parameters, answer, wording, named):
    (fault,) = faults(tmp_path, own(tmp_path, parameters, answer, wording))
    assert named in fault


@pytest.mark.parametrize(
    ("parameters", "answer", "wording"),
    [
        (A_AND_B, "self.a * self.b", "<< a >> << picture(b, 'it') >>"),
        (A_AND_B, "2 * self.a", "b changes nothing: << a >>"),
        (A_AND_B, "2 * (self.a + self.b)", "Their sum is << a + b >>."),
        (A_AND_B + method("c", "int", "self.a + self.b"), "2 * self.c", "<< a >> and << b >>"),
        (A_AND_B + method("c", "int", "self.a * self.b"), "self.b", "Solve << a >>x = << c >>."),
        (
            'x: int = one_of(2, 3, 4, doc="x")'
            + method("line", "tuple[int, int]", "(a := rng.integer(2, 9), a * self.x)"),
            "self.x",
            "Solve << line[0] >>x = << line[1] >>.",
        ),
        (
            method("p", "tuple[Fraction, ...]", "(p := rng.number(0, 1, 20), 1 - p)"),
            "self.p[0] * self.p[1]",
            "Heads has << p[0] >>.",
        ),
        (
            A_AND_B + "\ndef flaws(self):\n    return ['sum'] * (self.a + self.b != 31)",
            "self.a * self.b",
            "a is << a >>, and b is 31 - a.",
        ),
    ],
)
def test_an_own_template_may_leave_out_what_follows_from_the_rest(tmp_path, parameters, answer, wording):
    assert not faults(tmp_path, own(tmp_path, parameters, answer, wording))


@pytest.mark.parametrize("size", [{"students": 2}, {"students": 0, "variants": 1}])
def test_a_build_of_any_size_is_refused_before_anything_is_locked(tmp_path, size):
    with pytest.raises(InputError, match=r"q1: .* discount.* Print it .* set = \{ discount = … \}"):
        Class(tmp_path, exam("move-stay", REWARDS + "0.9"), **size)
    assert files(tmp_path).keys() <= {"exam.toml", "roster.csv"}


def test_audit_refuses_it_too(tmp_path):
    (tmp_path / "exam.toml").write_text(exam("move-stay", REWARDS + "0.9"))
    result = CliRunner().invoke(cli, ["audit", str(tmp_path), "--count", "1"])
    assert result.exit_code == 1 and "drawn value of discount" in result.output


def test_a_question_that_nobody_picked_is_checked_too(tmp_path):
    sound, hiding = (exam("move-stay", REWARDS + text, 'group = "g"') for text in (DISCOUNT, ""))
    for text in (sound + hiding, hiding + sound):
        with pytest.raises(InputError, match="discount"):
            Class(tmp_path, "pick.g = 1\n" + text, students=1)


def test_wording_that_is_edited_after_issue_is_refused_unless_the_question_is_void(tmp_path):
    course = Class(tmp_path, exam("move-stay", REWARDS + DISCOUNT))
    course.edit("<< discount >>. '''", "0.9'''")
    before = files(tmp_path)
    with pytest.raises(InputError, match="discount"):
        course.build()
    assert files(tmp_path) == before
    course.edit("0.9'''", "0.9'''\nvoid = 'remove'")
    assert course.build().papers


def test_an_own_template_cannot_fix_a_value_that_was_drawn_at_issue(tmp_path):
    course = Class(tmp_path, own(tmp_path, A_AND_B, "self.a * self.b", "<< a >> << b >>"))
    own(
        tmp_path,
        'a: int = one_of(*range(2, 30), doc="a")\nb: int = option(7, "b")',
        "self.a * self.b",
        "<< a >> 7",
    )
    with pytest.raises(InputError, match="value of b,"):
        course.build()


def test_a_convention_that_only_some_draws_bring_in_must_be_stated(tmp_path):
    parameters = A_AND_B + '\nask: str = one_of("error", "loss", doc="ask")'
    answer = "Fraction(self.a, 1 + (self.ask == 'loss' and self.conventions.squared_loss == 'half'))"
    (fault,) = faults(tmp_path, own(tmp_path, parameters, answer, "<< a >> << ask >>"))
    assert "convention squared_loss" in fault
    assert not faults(
        tmp_path, own(tmp_path, parameters, answer, "<< a >> << ask >> << conventions.squared_loss >>")
    )


def test_the_verdict_is_the_same_each_time(tmp_path):
    text = exam("q-learning-trace", "Run it.")
    assert faults(tmp_path, text) == faults(tmp_path, text)


def test_build_names_a_convention_that_own_wording_must_state(tmp_path):
    course = Class(tmp_path, exam("grid-policy", "<< figure >> << discount >>"), students=1)
    assert mentions(course.build(), "q1", 'reward_timing = "entering"')
    course.edit("<< figure >>", '<% include "mdp_setting.md" %>')
    assert not classroom.build(course.exam, to="html").notes
