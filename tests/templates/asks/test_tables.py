"""The asks about V and Q: their wording, their worked solutions and their follow-through."""

from fractions import Fraction

import pytest

from bellmark.generator.document.questions import question_blocks, solution_blocks
from bellmark.generator.document.text import to_text
from bellmark.generator.document.tree import Paragraph
from bellmark.generator.exam_file import load_exam
from bellmark.generator.variants.dealing import sample_variant
from support import scenario_files
from support.planning import lost

CAR = """
terminal = "off"
transitions = [
  ["cool", "slow", "cool", 1, 1], ["cool", "fast", "cool", 0.5, 2], ["cool", "fast", "warm", 0.5, 2],
  ["warm", "slow", "cool", 0.5, 0], ["warm", "slow", "warm", 0.5, 0], ["warm", "fast", "off", 1, -10],
]"""
CHAIN = 'terminal = "off"\ntransitions = [["a", "go", "b", 1, 0], ["b", "go", "off", 1, 8]]'
NO_LIMIT = "no limit on the number of steps"


@pytest.fixture
def scenario(tmp_path):
    def variant(world, *parts, discount=0.5):
        listed = ", ".join(f"{{ {part} }}" for part in parts)
        exam = tmp_path / "exam.toml"
        exam.write_text(
            f'[[questions]]\ntemplate = "scenario"\nstory = "A story."\ndiscount = {discount}\n'
            f"{world}\nparts = [{listed}]\n"
        )
        return sample_variant(load_exam(exam).questions[0])

    return variant


def test_nothing_is_called_optimal_where_there_is_no_choice(scenario):
    variant = scenario(CHAIN, 'ask = "v"', 'ask = "q", horizon = 2', 'ask = "formula", state = "a"')
    text = to_text(question_blocks(variant) + solution_blocks(variant))
    assert not any(word in text for word in ("optimal", "best", "*", "policy"))


@pytest.mark.parametrize(
    ("parts", "times"),
    [
        (['ask = "v"', 'ask = "q"', 'ask = "policy"'], 1),
        (['ask = "v", horizon = 1', 'ask = "v"', 'ask = "q"'], 1),
        (['ask = "v"', 'ask = "policy"', 'ask = "v", horizon = 1', 'ask = "q"'], 3),
    ],
)
def test_a_part_says_that_it_has_no_horizon_only_where_that_is_in_doubt(scenario, parts, times):
    assert to_text(question_blocks(scenario(CAR, *parts))).count(NO_LIMIT) == times


@pytest.mark.parametrize("discount", [0, 0.5])
def test_the_working_has_no_term_that_is_zero(scenario, discount):
    parts = 'ask = "q", horizon = 2', 'ask = "q"', 'ask = "formula", state = "warm", policy = "slow"'
    text = to_text(solution_blocks(scenario(CAR, *parts, discount=discount)))
    assert "fast → off : −10\n" in text
    assert not any(clutter in text for clutter in (" 0 + ", "+ 0 ", "+ 0\n", "· 0 ", "· 0)"))


def test_an_entry_is_worked_out_once(scenario):
    variant = scenario(CAR, *(f'ask = "{ask}", horizon = 2' for ask in ("q", "v", "policy")))
    text = to_text(solution_blocks(variant))
    assert text.count("slow → cool : 1 + 0.5 · 2 = 2") == 1
    assert "In cool, take fast: 2.5 is more than 2." in text


def test_a_long_run_of_sweeps_is_cut_short(scenario):
    text = to_text(solution_blocks(scenario(CAR, 'ask = "v", horizon = 20, policy = "slow"')))
    assert "Repeating the rule up to V₁₈" in text
    assert "V₁₉^π(cool)" in text and "V₁₇" not in text


def test_a_slip_in_a_reward_that_both_sweeps_use_costs_one_box(scenario):
    variant = scenario(CAR, 'ask = "v", horizon = 1', 'ask = "q", horizon = 2')
    # The student takes 6 for the reward of fast in cool.
    assert lost(variant, {"a": [6, 0], "b": [[4, 7.5], [1.5, -10]]}) == [("b", "cool, fast")]


def test_a_slip_in_v_that_is_copied_into_q_costs_one_box(scenario):
    variant = scenario(CAR, 'ask = "v", policy = "slow"', 'ask = "q", policy = "slow"')
    assert variant.key["a"] == (2, Fraction(2, 3))
    assert lost(variant, {"a": [6, 2], "b": [[6, 4], [2, -10]]}) == [("a", "cool")]


def test_with_no_discount_an_action_that_only_puts_off_the_end_is_not_optimal(tmp_path):
    moves = [[s, a, t, 1, 0] for s, w, e in ("bac", "cbd", "dce") for a, t in (("west", w), ("east", e))]
    exits = [["a", "exit", "end", 1, 10], ["e", "exit", "end", 1, 1], ["d", "jump", "a", 1, 0]]
    scenario = {"discount": 1, "terminal": "end", "transitions": moves + exits, "parts": [{"ask": "policy"}]}
    # From b or c, going east and jumping from d is optimal too, once the jump is there.
    assert scenario_files.variant_of(tmp_path, scenario).plain_key["a"] == [
        ["east", "west"],
        ["east", "west"],
        ["jump", "west"],
    ]
    scenario["transitions"].pop()
    assert scenario_files.variant_of(tmp_path, scenario).plain_key["a"] == [["west"]] * 3


def test_q_in_place_has_working_of_its_own_after_v(scenario):
    variant = scenario(CAR, 'ask = "v", in_place = true', 'ask = "q", in_place = true')
    assert "(b) For Q₁, add" in to_text(solution_blocks(variant))


def test_sweeps_are_numbered_on_from_the_part_that_they_start_from(scenario):
    variant = scenario(CAR, 'ask = "v", horizon = 2', 'ask = "v", horizon = 1, table = "a"')
    assert "Take your values from (a) as V₂" in to_text(question_blocks(variant))
    assert "V_{3}" in variant.parts["b"].prompt


def test_a_policy_that_two_parts_share_is_stated_once(scenario):
    parts = 'ask = "v", policy = "slow"', 'ask = "v", policy = "fast"', 'ask = "q", policy = "slow"'
    text = to_text(question_blocks(scenario(CAR, *parts)))
    assert text.count("be the policy of") == text.count("be the policy of (a)") == 1


def test_text_that_follows_a_table_starts_with_no_space(scenario):
    variant = scenario(CAR, 'ask = "v", horizon = 1, table = { cool = 4, warm = 2 }')
    openings = [block.content[0] for block in question_blocks(variant) if isinstance(block, Paragraph)]
    assert len(openings) > 2
    assert not any(isinstance(opening, str) and opening[0].isspace() for opening in openings)
