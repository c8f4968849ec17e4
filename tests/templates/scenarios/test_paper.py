"""What the paper says is what the key uses."""

import json
import re

import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.generator.audit import audit
from bellmark.generator.wording_check.hidden_values import wording_faults
from bellmark.templates.framework.errors import InputError
from bellmark.templates.marking.marks import mark
from support.scenario_files import DRAWN, RACE, paper_of, question_of, variant_of, write_exam

RANGE = {"ask": "range", "state": "warm", "action": "fast", "horizon": 1}
HEAT = {"meanings": {"p": "the chance of heating"}}
GRID = {
    "discount": 0.9,
    "grid": "A:. a_*b*:[prize]\nB:. pit:[{-2 * prize}]",
    "slip": "p",
    "step_reward": "cost",
    "variables": {"prize": 5, "p": 0.2, "cost": -1},
}
CHAIN = {
    "discount": 0.5,
    "terminal": "s{n}",
    "transitions": [["s{i}", "go", "s{i + 1}", 1, "x * i", "for i in 1..n - 1"]],
    "variables": {"n": 3, "x": 2},
}


def changes(folder, scenario, part):
    """Return the words that state a part's changes, and the rows below them."""
    scenario = scenario | {"parts": [{"text": "ASKED", **part}]}
    problem = variant_of(folder, scenario).problem
    sentence = re.search(
        r"(?:In this part only, |(?=Let . be the chance))(.*?)\. (?:The others|Suppose|Let π|ASKED)",
        paper_of(folder, scenario),
    )
    table = problem.paper_parts[0].changes.rows
    return sentence and sentence[1], [" ".join(map(str, row)) for row in table.rows] if table else []


TABLE = "the actions in this table behave as it says"
CASES = [
    (RACE, {"ask": "v"}, None, []),
    (RACE, {"ask": "v", "discount": 0.9}, "γ = 0.9", []),
    (RACE | HEAT, {"ask": "v", "set": {"p": "2 * p"}}, "the chance of heating is 0.4", []),
    (
        RACE,
        {"ask": "v", "set": {"extra": 7}},
        TABLE,
        ["cool fast warm 1/5 9", "cool fast cool 4/5 9", "warm fast over 1/5 -10", "warm fast warm 4/5 9"],
    ),
    (
        RACE | {"meanings": {"slow": "the slow reward", "fast": "the fast reward"}},
        {"ask": "v", "set": {"slow": 4}},
        "the slow reward is 4 and the fast reward is 7",
        [],
    ),
    (
        RACE | HEAT,
        {"ask": "v", "set": {"p": 0.5}, "terminal": ["warm", "over"]},
        "the chance of heating is 0.5 and the episode ends in warm or over",
        [],
    ),
    (
        RACE | {"start": "cool", "transitions": [*RACE["transitions"], ["pit", "wait", "cool", 1, -3]]},
        {"ask": "v", "transitions": [["warm", "slow", "pit", 1, 0]]},
        TABLE,
        ["warm slow pit 1 0", "pit wait cool 1 -3"],
    ),
    (RACE | HEAT, RANGE | {"vary": "p"}, "Let p be the chance of heating", []),
    (
        RACE | {"meanings": {"extra": "the bonus", "fast": "the fast reward"}},
        RANGE | {"vary": "extra"},
        f"{TABLE}, with 𝑒𝑥𝑡𝑟𝑎 unknown",
        [
            r"cool fast warm 1/5 2 + \mathit{extra}",
            r"cool fast cool 4/5 2 + \mathit{extra}",
            "warm fast over 1/5 -10",
            r"warm fast warm 4/5 2 + \mathit{extra}",
        ],
    ),
    (
        RACE | HEAT,
        {"ask": "formula", "state": "cool", "policy": "fast", "in": ["discount", "p"]},
        "Let p be the chance of heating. Leave the discount factor γ as a symbol",
        [],
    ),
    (
        RACE | {"discount": "1 - d", "variables": RACE["variables"] | {"d": 0.5}},
        {"ask": "v", "set": {"d": 0.1}},
        "γ = 0.9",
        [],
    ),
    (GRID, {"ask": "v", "set": {"p": 0}}, "the probability that a move fails is 0", []),
    (
        GRID | {"grid": "A:. a_*b*:[prize]"},
        {"ask": "v", "set": {"prize": 1, "cost": 0}},
        "the reward of a_*b* is 1 and the reward that every step pays is 0",
        [],
    ),
    (
        GRID | {"slip": 0},
        {"ask": "v", "set": {"prize": 1}},
        f"{TABLE}, and pay only what it lists",
        ["A right a_*b* 1 0", "B right pit 1 -3"],
    ),
    (CHAIN, {"ask": "v", "set": {"n": 4}}, f"the episode ends in s4. Also, {TABLE}", ["s3 go s4 1 6"]),
    (CHAIN, {"ask": "v", "set": {"n": 2}}, "the episode ends in s2", []),
    (
        CHAIN | {"meanings": {"n": "the length"}},
        {"ask": "v", "set": {"n": 4}},
        "the length is 4 and the episode ends in s4",
        [],
    ),
]


@pytest.mark.parametrize(("scenario", "part", "sentence", "rows"), CASES)
def test_a_parts_changes_are_printed(tmp_path, scenario, part, sentence, rows):
    assert changes(tmp_path, scenario, part) == (sentence, rows)


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ({"ask": "v", "horizon": 3, "show_changes": False}, "Suppose that only 3 steps remain."),
        ({"ask": "policy", "horizon": 3}, "Suppose that only 3 steps remain."),
        (RANGE | {"vary": "p"}, "Suppose that only one step remains."),
        ({"ask": "number", "answer": "V('cool')", "horizon": 2}, "Suppose that only 2 steps remain."),
        ({"ask": "number", "answer": "V('cool')", "policy": "fast"}, "the policy that always takes fast."),
    ],
)
def test_a_horizon_and_a_policy_are_printed_beside_the_instructors_text(tmp_path, part, words):
    assert f"{words} Your turn." in paper_of(tmp_path, RACE | {"parts": [part | {"text": "Your turn."}]})


def test_a_variable_named_discount_does_not_stand_in_for_the_discount(tmp_path):
    shop = {"story": "You save << discount >>.", "variables": RACE["variables"] | {"discount": 7}}
    assert "You save 7." in (paper := paper_of(tmp_path, RACE | shop))
    assert "γ = 0.5" in paper


def test_a_variable_may_choose_the_state_that_is_paid(tmp_path):
    rows = [["s{i}", "stay", "s{i}", 1, "for i in 0..2"]]
    paid = {"discount": 0.5, "transitions": rows, "rewards": {"s{goal}": 4}, "variables": {"goal": 2}}
    assert variant_of(tmp_path, paid | {"parts": [{"ask": "v"}]}).key["a"] == (0, 0, 8)


def test_a_grid_row_needs_no_spaces(tmp_path):
    grid = {"discount": 1, "grid": "S.G", "step_reward": -1, "parts": [{"ask": "v"}]}
    assert variant_of(tmp_path, grid).key["a"] == (-2, -1)


HIDDEN = RACE | {"show": "none", "variables": DRAWN}
SUM = {"ask": "number", "text": "How much?", "answer": "slow"}


@pytest.mark.parametrize(
    ("edit", "names"),
    [
        ({"story": "<< slow >> << fast >>"}, ["p"]),
        ({"story": "<< slow >> << p >>"}, ["extra"]),
        ({"story": "<< slow >> << fast >> << round(p, 0) >>"}, ["p"]),
        ({"story": "<< fast >> << p >>", "parts": [SUM]}, ["slow and extra"]),
        ({"story": "", "require": "slow + extra == 12", "parts": [SUM]}, ["slow and extra"]),
        ({"variables": DRAWN | {"h": "2..3"}, "parts": [{"ask": "policy"}, SUM | {"answer": "h"}]}, ["h"]),
        (  # The table lacks a move that has probability 0 in the story, and the part brings it in.
            HEAT
            | {
                "show": "table",
                "story": "",
                "transitions": [["s", "go", "over", "p", "slow"], ["s", "go", "s", "1 - p", 1]],
                "variables": {"p": 0, "slow": "1..9"},
                "parts": [{"ask": "v", "set": {"p": 0.5}}],
            },
            ["slow"],
        ),
        ({}, []),
        ({"story": "", "show": "table"}, []),
        ({"story": "<< slow >> << fast >> << 100 * p >>%"}, []),
        ({"story": "<< slow >>", "parts": [SUM]}, []),
        ({"story": "<< extra >>, and 12 in all", "require": "slow + extra == 12", "parts": [SUM]}, []),
        ({"story": "<< extra >>", "variables": DRAWN | {"slow": "extra + 1..extra + 1"}, "parts": [SUM]}, []),
    ],
)
def test_a_hidden_variable_is_named_and_a_right_story_passes(tmp_path, edit, names):
    faults = wording_faults(question_of(tmp_path, HIDDEN | edit))
    assert [re.match("the key depends on (.*?), which", fault)[1] for fault in faults] == names


def test_build_and_audit_refuse_a_story_that_hides_a_variable(tmp_path):
    exam = write_exam(tmp_path, HIDDEN | {"story": "<< slow >> << fast >>"})
    with pytest.raises(InputError, match=r"question q1: the key depends on p, .* Write << p >> in the story"):
        classroom.build(exam, variants=1, to="html")
    assert not exam.with_suffix(".lock").exists()
    assert any("Write << p >>" in fault for fault in audit(exam, count=2)[0].faults)


@pytest.mark.parametrize(
    "command", [["show", "--count"], ["audit", "--count"], ["build", "--to=html", "--variants"]]
)
def test_where_few_draws_pass_each_command_names_the_rule_and_a_variable(tmp_path, command):
    part = {"ask": "number", "text": "Add one.", "answer": "x + 1"}
    few = {"story": "<< x >> << y >>", "variables": {"x": "1..900", "y": "1..30"}, "parts": [part]}
    exam = write_exam(tmp_path, few | {"require": "y < 2 and a > 0"})
    output = CliRunner().invoke(cli, [command[0], str(exam), *command[1:], "12"]).output
    assert "fail on: require: y < 2 and a > 0. Most fair draws have y = 1, so give y more" in output


def test_where_keys_have_too_many_decimals_the_advice_is_to_round_a_variable(tmp_path):
    part = {"ask": "number", "text": "Square y.", "answer": "x + y^2"}
    fine = {
        "story": "<< x >> << y >>",
        "variables": {"x": "1..9", "y": "0.001..2 step 0.001"},
        "parts": [part],
    }
    [advice] = audit(write_exam(tmp_path, fine), count=3)[0].advice
    assert "fail on: by-hand" in advice and "Give y rounder values" in advice


def test_show_prints_a_line_of_json_for_each_variant(tmp_path):
    exam = write_exam(tmp_path, HIDDEN | {"id": "race"}, {"template": "discounted-sum"})
    lines = CliRunner().invoke(cli, ["show", str(exam), "--count", "2", "--json"]).stdout.splitlines()
    records = list(map(json.loads, lines))
    assert [record["question"] for record in records] == ["race", "race", "q2", "q2"]
    values = records[0]["params"]["variables"]
    assert values["p"] in ("0.2", "0.4", "0.5")
    assert values["fast"] == str(int(values["slow"]) + int(values["extra"]))
    assert [(part["name"], len(part["key"])) for part in records[0]["parts"]] == [("a", 2)]
    assert not (tmp_path / "exam.lock").exists()


def test_names_stay_text_in_every_format(tmp_path):
    names = {"cool": "a_b", "warm": "$5", "over": "#1", "slow": "<b>", "fast": "*x*&%"}
    rows = [[*(names[name] for name in row[:3]), *row[3:]] for row in RACE["transitions"]]
    asked = {"state": "$5", "action": "*x*&%"}
    parts = [
        {"ask": "q", "horizon": 2, "terminal": ["#1"]},
        {"ask": "policy", "improve": {"a_b": "<b>", "$5": "*x*&%"}, "ties": "first"},
        {"ask": "v", "table": "a", "in_place": True},
        {"ask": "range", "vary": "p", "horizon": 1, **asked},
        {"ask": "formula", "policy": "<b>", **asked},
        {"ask": "equation", "state": "$5"},
        {"ask": "first-sweep", "until": "policy"},
        {"ask": "choice", "text": "<< who >>?", "options": ["<< who >>", "other"], "answer": "A"},
    ]
    values = RACE["variables"] | {"who": ["<b>$1$_\\x"]}
    scenario = RACE | {"transitions": rows, "terminal": "#1", "parts": parts, "variables": values}
    scenario |= {"show": ["table", "diagram"]}
    built = classroom.build(
        write_exam(tmp_path, scenario), variants=1, to=["html", "latex", "canvas"], seed=1
    )
    variant = built.papers[0].items[0].variant
    assert mark(variant, variant.typed_key).credit == 1
    for page in built.folder.rglob("*.html"):
        html = page.read_text("utf-8")
        assert len(re.findall("<b[ >]", html)) == html.count("</b>") and "&lt;b&gt;" in html
    for source in built.folder.rglob("*.tex"):
        assert not re.search(r"(?<!\\)(\$5|a_b|\*&)", source.read_text("utf-8"))
    assert "<b>$1$_\\x?" in paper_of(tmp_path, scenario)
