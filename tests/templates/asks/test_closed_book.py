"""With `formulas = false`, the paper withholds each rule and keeps each convention."""

import re

import pytest

from bellmark.generator.document.questions import solution_blocks
from bellmark.generator.document.text import to_text
from bellmark.templates.asks.catalog import ASKS
from bellmark.templates.catalog import story_names
from support.scenario_files import RACE, paper_of, variant_of

LOG = [["cool", "fast", 5, "warm"], ["warm", "slow", 2, "cool"], ["cool", "fast", 5, "warm"]]
SETTING = RACE | {"log": [*LOG, ["warm", "fast", -10, "over"]], "calculator": True}
Q = {"cool": {"slow": 1, "fast": 2}, "warm": {"slow": 3, "fast": 1}}
V = {"cool": 1, "warm": 2}
TRACE, EXPLORE = {"ask": "trace", "alpha": 0.5}, {"ask": "explore", "table": Q, "state": "cool"}
PLAN = {"ask": "estimate", "state": "warm", "values": V}
FIRST_REWARD, ENDING = "the first reward is not discounted", "The terminal state over is worth 0"
ANY_RULE = re.compile(
    r"←|∑|\bmax|exp\(|Recall|1 − [αε]|γ times|proportional|average|share of|sum of|\(k \+ 1\)"
)

# A part, its rule on an open-book paper, its rule in the solution, and its conventions.
WITH_A_RULE = [
    (TRACE, "γ max", "γ max", ["α = 0.5", "not yet tried", "every entry at 0", ENDING]),
    (TRACE | {"alpha": "1/(1+n)"}, "←", "(1 − α) · old", ["first update has α = 1."]),
    (TRACE | {"method": "sarsa"}, "γ Q(s′, a′)", "γ Q(s′, a′)", ["SARSA", ENDING]),
    (TRACE | {"method": "td"}, "V(s′)", "V(s′)", ["TD(0)", ENDING]),
    (TRACE | {"until": "nonzero", "entries": ["Q(cool, fast)"]}, "γ max", "γ max", ["pass after pass"]),
    ({"ask": "trace", "method": "first-visit"}, "average return", "average of its returns", ["first-visit"]),
    ({"ask": "trace", "method": "every-visit"}, "average return", "average of its returns", ["every-visit"]),
    ({"ask": "trace", "method": "batch-td"}, "V(s′) − V(s)", "average of its targets", [ENDING]),
    ({"ask": "return"}, "γ times", "r + γ", [FIRST_REWARD, "stops with its episode"]),
    ({"ask": "return", "rewards": [1, 2]}, "γ times", "multiplied by γ", [FIRST_REWARD]),
    ({"ask": "estimate"}, "share of", "Count how often", ["no smoothing", "expected reward for action"]),
    ({"ask": "estimate", "smoothing": True}, "(k + 1)", "Add 1", ["Laplace", "all 3 states"]),
    (PLAN, "∑", "∑", ["includes its own reward", "no smoothing", ENDING]),
    (PLAN | {"values": "one-step"}, "highest average", "best average", ["one step to go", "tried there"]),
    (EXPLORE | {"epsilon": 0.2}, "1 − ε", "1 − ε", ["ε = 0.2", "the best included"]),
    (EXPLORE | {"epsilon": 0.2, "explore": "non-greedy"}, "1 − ε", "1 − ε", ["that are not best"]),
    (EXPLORE | {"temperature": 2}, "exp(", "divided by the total", ["base e and temperature τ = 2"]),
    (EXPLORE | {"base": 3}, "proportional", "to the power", ["base 3"]),
    ({"ask": "policy", "improve": "slow", "ties": "first"}, "greedy for Q", "switch only", ["slow, fast."]),
]
WITH_NO_RULE = [
    ({"ask": "v", "table": V}, "every update uses the old values"),
    ({"ask": "v", "in_place": True}, "Each update uses the newest values"),
    ({"ask": "q", "horizon": 2}, "2 steps"),
    ({"ask": "policy", "table": Q, "ties": "alphabetical"}, "in this order: fast, slow"),
    ({"ask": "first-sweep", "until": "nonzero"}, "every update uses the old values"),
    ({"ask": "range", "vary": "p", "horizon": 1, "state": "warm", "action": "fast"}, "one step"),
    ({"ask": "formula", "state": "cool"}, "the best actions stay"),
    ({"ask": "equation", "state": "cool"}, "just the right side"),
    ({"ask": "model", "state": "warm"}, "R(s, a) is the expected reward"),
    ({"ask": "number", "answer": "V('cool')", "text": "How much?"}, FIRST_REWARD),
    ({"ask": "choice", "answer": "True", "text": "Is it?"}, "Choose one"),
    ({"ask": "explain", "text": "Why?"}, "Why?"),
]
either_wording = pytest.mark.parametrize("text", [{}, {"text": "Go on."}], ids=["generated", "own"])


def test_every_ask_is_covered():
    assert {case[0]["ask"] for case in (*WITH_A_RULE, *WITH_NO_RULE)} == set(ASKS)


@either_wording
@pytest.mark.parametrize(("part", "rule", "in_solution", "conventions"), WITH_A_RULE)
def test_a_rule_moves_to_the_solution(tmp_path, text, part, rule, in_solution, conventions):
    scenario = SETTING | {"parts": [part | text]}
    assert rule in paper_of(tmp_path, scenario)
    paper = paper_of(tmp_path, closed := scenario | {"formulas": False})
    assert rule not in paper and not ANY_RULE.findall(paper)
    assert not [words for words in conventions if words not in paper]
    assert in_solution in to_text(solution_blocks(variant_of(tmp_path, closed)))


@either_wording
@pytest.mark.parametrize(("part", "convention"), WITH_NO_RULE)
def test_the_other_asks_print_no_rule(tmp_path, text, part, convention):
    scenario = SETTING | {"parts": [text | part]}
    paper = paper_of(tmp_path, scenario | {"formulas": False})
    assert paper == paper_of(tmp_path, scenario)
    assert convention in paper and not ANY_RULE.findall(paper)


def test_a_return_in_the_discount_says_where_discounting_starts(tmp_path):
    part = {"ask": "return", "rewards": [1], "repeat": [2], "give": "formula"}
    paper = paper_of(tmp_path, {"story": "A walk.", "formulas": False, "parts": [part]})
    assert paper.count("first reward is not discounted") == 1


@pytest.mark.parametrize("story", story_names())
def test_no_story_prints_a_rule(tmp_path, story):
    assert not ANY_RULE.findall(paper_of(tmp_path, {"template": story, "formulas": False}))
