import json
import re

import pytest
from click.testing import CliRunner

from bellmark.app.cli import cli
from bellmark.app.terminal import parse_pins
from bellmark.generator.listing import describe_templates
from bellmark.templates.catalog import STORIES, find_template, story_names, template_names
from bellmark.templates.framework.courses import COURSES
from bellmark.templates.topics import TOPICS
from support.templates import variants

DRILLS = [name for name in template_names() if name not in story_names()]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listed(*arguments, columns=200):
    environment = {"COLUMNS": str(columns)}
    return CliRunner().invoke(cli, ["list", *arguments], env=environment, catch_exceptions=False).stdout


def names_in(text):
    return re.findall(r"^  (\S+)", text, re.MULTILINE)


def test_each_template_has_one_whole_line_under_its_topic():
    text = listed()
    assert names_in(text) == [*(name for names in TOPICS.values() for name in names), *story_names()]
    assert all(template["summary"] in text for template in describe_templates())
    assert text.endswith("bellmark list NAME\n")


@pytest.mark.parametrize("columns", [40, 80, 200])
def test_the_lines_fit_the_terminal(columns):
    assert max(map(len, listed(columns=columns).splitlines())) <= min(columns, 100)


def test_a_course_lists_only_its_own_topics():
    assert sorted(names_in(listed("--course", "uw-cs540"))) == sorted(COURSES["uw-cs540"].topics)


def test_own_scenarios_come_last_even_with_a_built_in_name(tmp_path):
    for name in ("mine", "ucb"):
        (tmp_path / f"{name}.toml").write_bytes((STORIES / "race-car.toml").read_bytes())
    built_in, own = listed().split("Your own\n")
    assert sorted(names_in(own)) == ["mine", "ucb"]
    assert "ucb" not in names_in(built_in)


def test_details_and_json_give_the_words_of_the_type():
    assert "[words: updates, table, updates-and-table;" in " ".join(listed("q-learning-trace").split())
    (template,) = json.loads(listed("q-learning-trace", "--json"))
    assert template["parameters"][-1]["words"] == ["updates", "table", "updates-and-table"]


@pytest.mark.parametrize("name", DRILLS)
def test_a_description_offers_exactly_the_accepted_words(name):
    for parameter in describe_templates([name])[0]["parameters"]:
        doc, words = parameter["doc"], set(parameter["words"])
        labels = re.findall(r"(?:^|\. )([a-z][\w-]*): ", doc)
        named = {*labels, *re.findall(r'"([^"]+)"', doc)}
        # Alternatives in prose read as values, so a description that has any names the real ones.
        if labels or (words and (named or " or " in doc)):
            assert named == words, parameter["name"]


@pytest.mark.parametrize("name", DRILLS)
def test_every_listed_word_and_default_can_be_typed(name):
    template = find_template(name)
    for parameter in describe_templates([name])[0]["parameters"]:
        key = parameter["name"]
        is_list = key in ("moves", "methods")
        for word in parameter["words"]:
            assert template.parameter(key).parse([word] if is_list else word) in (word, (word,))
        if parameter["default"].startswith("default: "):
            pins = parse_pins([f"{key}={parameter['default'].removeprefix('default: ')}"])
            assert template.parse_params(pins)[key] == template.parameter(key).options[0]


@pytest.mark.parametrize(
    ("name", "pins"),
    [("policy-value", {"policy": "uniform"}), ("concepts", {"exclude": ["sarsa-target"]})],
)
def test_words_that_no_type_lists_are_accepted_too(name, pins):
    assert pins.items() <= variants(name, pins=pins)[0].problem.plain_params.items()
