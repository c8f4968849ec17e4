"""The wording of the templates that are written in Python, with formulas and without."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from bellmark.generator.document.questions import question_blocks, solution_blocks
from bellmark.generator.document.text import to_text
from bellmark.generator.document.tree import Asked, Tabular
from bellmark.templates.catalog import story_names
from bellmark.templates.framework.courses import COURSES
from bellmark.templates.framework.rng import Rng
from bellmark.templates.marking.variant import Variant
from bellmark.templates.pictures.figure import Figure
from support.planning import pinned
from support.templates import ALL_FORMS

FORMS = {form: (name, pins) for form, (name, pins) in ALL_FORMS.items() if name not in story_names()}
Q_UPDATE, Q_TARGET = "Q(s, a) ←", "r + γ max"
# A form → its rule as the question prints it, and as the solution does.
RULES = {
    "cliff-walk/default": (Q_UPDATE, Q_TARGET),
    "cliff-walk/sarsa": (Q_UPDATE, "r + γ Q(s′, a′)"),
    "discounted-sum/default": ("r₀ + γr₁", "multiplied by γᵗ"),
    "discounted-sum/bound": ("r₀ + γr₁", "multiplied by γᵗ"),
    "epsilon-greedy/default": ("1 − ε", "1 − ε"),
    "exploration-audit/constant-step": ("Q(a) ←", "Q(a) ←"),
    "exploration-audit/q-learning": (Q_UPDATE, Q_UPDATE),
    "fitted-q/default": ("wᵢ ←", "α (y − Q(s, a))"),
    "fitted-q/terminal": (Q_TARGET, Q_TARGET),
    "grid-policy/default": ("acting optimally", "Q*(s, a) = R(s, a)"),
    "model-estimate/default": ("Q(s, a) = R̂", "Q(s, a) = R̂"),
    "model-estimate/laplace": ("(k + 1)", "Add 1 to the count"),
    "move-stay/default": ("acting optimally", "Q*(s, a) = r(s, a)"),
    "policy-iteration/default": ("greedy", "switch only where"),
    "policy-value/default": ("total reward", "R(s) + γ"),
    "q-learning-trace/default": (Q_UPDATE, Q_TARGET),
    "reinforce/default": ("∇", "∇"),
    "reinforce/logits": ("θ ← θ", "θ ← θ"),
    "sarsa-trace/beside-q-learning": (Q_UPDATE, "r + γ Q(s′, a′)"),
    "softmax-policy/base": ("P(a) =", "to the power of its value"),
    "softmax-policy/temperature": ("exp(", "exp("),
    "td-monte-carlo/td": ("V(s) ←", "r + γV(s′)"),
    "td-monte-carlo/monte-carlo": ("average the returns", "first visit counts"),
    "td-monte-carlo/batch": ("r + γV(s′)", "r + γV(s′)"),
    "ucb/default": ("U(a) =", "U(a) ="),
    "value-iteration/default": ("max", "max"),
    "value-iteration/backup": ("max", "max"),
}
CROSSING = [[s, f"to-{t}", t, 1, ord(s) + ord(t)] for s, t in ("AB", "AC", "BC", "BD", "CD", "DA")]
ANY_RULE = re.compile(r"[←∑√∇∝²]|\bmax(?![a-z])|\bexp\b|\bln\b|1 − [αε]|\+ [γβ]|total reward|optimally")


def without_formulas(variant):
    problem = variant.problem
    return Variant(type(problem)(problem.params, replace(problem.conventions, formulas=False), Rng()))


@pytest.mark.parametrize("form", FORMS)
def test_each_part_has_its_own_words_and_no_rule_is_printed_without_formulas(form):
    name, pins = FORMS[form]
    for course in (None,) if pins else (None, *COURSES):
        variant = pinned(name, pins, course)
        closed = without_formulas(variant)
        assert closed.key == variant.key
        for blocks in map(question_blocks, (variant, closed)):
            asked = [block for block in blocks if isinstance(block, Asked)]
            assert len(asked) == len(variant.parts)
            assert all(block.wording and not block.answer.prompt for block in asked)
        if name not in ("concepts", "fixed"):
            assert not ANY_RULE.findall(to_text(question_blocks(closed)))


@pytest.mark.parametrize("form", RULES)
def test_a_withheld_rule_is_in_the_solution(form):
    variant = pinned(*FORMS[form])
    closed, (asked, worked) = without_formulas(variant), RULES[form]
    assert asked in to_text(question_blocks(variant))
    assert asked not in to_text(question_blocks(closed))
    assert worked in to_text(solution_blocks(closed))


@pytest.mark.parametrize(
    ("form", "course", "convention"),
    [
        ("discounted-sum/default", None, "first reward is not discounted"),
        ("epsilon-greedy/default", None, "the best included"),
        ("epsilon-greedy/non-greedy", None, "do not have the highest value"),
        ("epsilon-greedy/tied", None, "breaks ties uniformly"),
        ("fitted-q/default", None, "half the squared error"),
        ("fitted-q/default", "mit-6.390", "not halved"),
        ("model-estimate/laplace", None, "(add-one) smoothing over all 3 states"),
        ("move-stay/default", None, "Include the reward for a itself"),
        ("q-learning-trace/decaying", None, "first update has α = 1."),
        ("q-learning-trace/default", None, "not tried yet count too"),
        ("reinforce/default", None, "step t by Gₜ, with no further discounting"),
        ("reinforce/default", "mit-6.390", "the whole episode's return"),
        ("reinforce/baseline", "sutton-barto", "b = 5, and discounts that weight by a further γᵗ"),
        ("softmax-policy/base", None, "in place of e"),
        ("ucb/default", None, "not doubled"),
        ("ucb/ucb1", None, "logarithm is doubled. Use natural logarithms"),
        ("value-iteration/default", None, "only the values from the sweep before"),
    ],
)
def test_conventions_are_still_stated_without_formulas(form, course, convention):
    text = to_text(question_blocks(without_formulas(pinned(*FORMS[form], course))))
    assert convention in text.replace("’", "'")


@pytest.mark.parametrize(
    ("name", "pins", "shown"),
    [
        ("grid-policy", {}, Figure),
        ("move-stay", {}, Figure),
        ("policy-iteration", {}, Figure),
        ("discount-switch", {"form": "distance"}, Figure),
        ("policy-value", {"transitions": CROSSING}, Tabular),
    ],
)
def test_an_mdp_is_shown_once_and_with_every_reward(name, pins, shown):
    variant = pinned(name, pins)
    [block] = [block for block in question_blocks(variant) if isinstance(block, Figure | Tabular)]
    numbers = re.findall(r"(?<![\w.])-?\d+", to_text([block]).replace("−", "-"))
    assert isinstance(block, shown) and set(variant.problem.reward_values()) <= set(map(int, numbers))


@pytest.mark.parametrize("form", [form for form, (name, _) in FORMS.items() if name != "fixed"])
def test_wording_that_was_copied_from_the_first_release_still_prints(form):
    name, pins = FORMS[form]
    wording = (Path(__file__).parent / "released_wording" / f"{name}.md").read_text("utf-8")
    variant = pinned(name, pins)
    asked = [block for block in question_blocks(variant, wording) if isinstance(block, Asked)]
    assert [block.answer.part.name for block in asked] == list(variant.parts)
