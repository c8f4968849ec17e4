import re

import pytest

from bellmark.generator.exam_file import load_exam
from bellmark.generator.listing import describe_templates
from bellmark.generator.preview import sample_question
from bellmark.generator.solve import solve_file
from bellmark.templates.catalog import story_names, template_names
from bellmark.templates.framework.errors import InputError
from bellmark.templates.framework.textbook_names import TEXTBOOK_NAMES

USED_AS = {
    "canal-path": {"alpha": "step"},
    "inventory": {"epsilon": "whim"},
    "job-offers": {"discount": "g"},
    "machine-repair": {"discount": "g"},
    "mountain-chain": {"discount": "g"},
    "race-car": {"discount": "g"},
    "recycling-robot": {"discount": "g"},
    "slippery-grid": {"discount": "g", "slip": "ice"},
    "taxi-driver": {"alpha": "step", "epsilon": "epsilon"},
}


def refusal(call, *arguments):
    with pytest.raises(InputError, match="unknown") as caught:
        call(*arguments)
    return str(caught.value)


def suggestions(call, *arguments):
    return re.findall(r"did you mean '(\w+)'", refusal(call, *arguments))


@pytest.mark.parametrize("template", template_names())
def test_a_textbook_name_suggests_its_quantity_or_nothing(template):
    valid = {parameter["name"] for parameter in describe_templates([template])[0]["parameters"]}
    has = USED_AS.get(template, {}) if template in story_names() else {name: name for name in valid}
    names = {own: [own, *others.split()] for own, others in TEXTBOOK_NAMES.items()}
    for name in {name for usual in names.values() for name in usual} - valid:
        expected = [has[own] for own in has if name in names.get(own, ())]
        assert suggestions(sample_question, template, {name: 1}) == expected, name


@pytest.mark.parametrize(
    ("template", "name", "expected"),
    [
        ("move-stay", "gamma", ["discount"]),
        ("move-stay", "gama", ["discount"]),
        ("move-stay", "Discount-Factor", ["discount"]),
        ("epsilon-greedy", "ϵ", ["epsilon"]),
        ("value-iteration", "steps", ["horizon"]),
        ("value-iteration", "livingReward", ["step_reward"]),
        ("q-learning-trace", "steps", ["length"]),
        ("q-learning-trace", "lr", ["alpha"]),
        ("q-learning-trace", "state", []),
        ("softmax-policy", "beta", []),
        ("ucb", "k", []),
        ("race-car", "penalti", ["penalty"]),
        ("race-car", "banana", []),
    ],
)
def test_spellings_and_names_with_several_meanings(template, name, expected):
    assert suggestions(sample_question, template, {name: 1}) == expected


def test_a_quantity_that_is_no_variable_is_shown_as_the_story_has_it():
    assert "has discount = 1, which" in refusal(sample_question, "dice-game", {"gamma": 1})
    assert "has step_reward = -drain," in refusal(sample_question, "slippery-grid", {"living_reward": 1})


@pytest.mark.parametrize(
    ("template", "lines", "expected"),
    [
        ("move-stay", "set = { gamma = 0.9 }", ["discount"]),
        ("move-stay", "choose = { gamma = [0.9] }", ["discount"]),
        ("race-car", "choose = { gamma = [0.9] }", ["g"]),
        ("race-car", 'parts = [{ ask = "v", set = { gamma = 0.9 } }]', ["g"]),
        ("race-car", 'parts = [{ ask = "v", k = 2 }]', ["horizon"]),
        ("dice-game", "variables = { beta = [1, 2] }\nset = { gamma = 0.9 }", []),
    ],
)
def test_an_exam_file(tmp_path, template, lines, expected):
    path = tmp_path / "exam.toml"
    path.write_text(f'[[questions]]\ntemplate = "{template}"\n{lines}', "utf-8")
    assert suggestions(load_exam, path) == expected


@pytest.mark.parametrize(("key", "meant"), [("γ", "discount"), ("noise", "slip")])
def test_a_file_to_solve(tmp_path, key, meant):
    path = tmp_path / "world.grid"
    path.write_text(f"{key} = 0.2\n. [+1]", "utf-8")
    assert suggestions(solve_file, path) == [meant]
