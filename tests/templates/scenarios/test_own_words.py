"""What Bellmark prints around an instructor's own text."""

import pytest

from bellmark.generator.document.questions import question_blocks, solution_blocks
from bellmark.generator.document.text import to_text
from bellmark.generator.document.tree import Asked
from bellmark.generator.wording_check.hidden_values import wording_faults
from bellmark.templates.framework.errors import InputError
from support.scenario_files import RACE, paper_of, question_of, variant_of

RANGE = {"ask": "range", "state": "warm", "action": "fast", "horizon": 1}
OWN = {"text": "Your turn.", "show_given": False}


def first_part(folder, part, scenario=RACE):
    variant = variant_of(folder, scenario | {"parts": [part, {"ask": "explain", "text": "Why?"}]})
    return next(block for block in question_blocks(variant) if isinstance(block, Asked))


@pytest.mark.parametrize(
    ("part", "has_caption"),
    [
        ({"ask": "v", "text": "What is each state worth?"}, True),
        ({"ask": "v", "text": r"Find \(V(s)\)."}, True),
        ({"ask": "v", "horizon": 2, "text": r"Find \(V^*_2(s)\)."}, False),
        ({"ask": "v", "text": "Find $V^{*}$."}, False),
        ({"ask": "v", **OWN}, False),
        ({"ask": "v"}, False),
        (RANGE | {"vary": "p", "text": "When is fast best?"}, True),
        (RANGE | {"vary": "p", "text": r"For which \(p\) is fast best?"}, False),
        ({"ask": "policy", "text": "What is best?"}, False),
        ({"ask": "number", "answer": 1, "text": "How many?"}, False),
        ({"ask": "return", "rewards": [1, 2], "text": "Find the return."}, False),
    ],
)
def test_a_caption_stays_only_if_it_names_what_the_text_does_not(tmp_path, part, has_caption):
    assert bool(first_part(tmp_path, part).answer.prompt) == has_caption


def test_a_text_that_states_the_setting_gets_only_the_conventions(tmp_path):
    part = {"ask": "policy", "horizon": 2, "discount": 0.9, "ties": "first", **OWN}
    words = to_text(first_part(tmp_path, part).wording).strip()
    assert words == "Your turn. If actions tie, prefer them in this order: slow, fast."


def test_the_questions_horizon_is_printed_even_then(tmp_path):
    assert "only 3 steps remain" in paper_of(tmp_path, RACE | {"horizon": 3, "parts": [{"ask": "v", **OWN}]})


def test_such_a_text_may_not_hide_a_drawn_value(tmp_path):
    part = {"ask": "return", "rewards": ["x", 1], **OWN}
    scenario = {"story": "A walk.", "discount": 0.5, "variables": {"x": "1..90"}, "parts": [part]}
    [fault] = wording_faults(question_of(tmp_path, scenario))
    assert "the key depends on x" in fault


def test_the_setting_cannot_be_left_out_with_no_text(tmp_path):
    with pytest.raises(InputError, match="'text' is missing: with show_given = false"):
        question_of(tmp_path, RACE | {"parts": [{"ask": "v", "show_given": False}]})


def test_a_convention_does_not_join_the_texts_list(tmp_path):
    part = {"ask": "policy", "ties": "first", "text": "Decide:\n\n- when cool\n- when warm"}
    assert to_text(first_part(tmp_path, part).wording[-1:]).startswith("If actions tie")


def test_a_number_added_to_a_template_shows_its_arithmetic(tmp_path):
    part = {"ask": "number", "text": "Add.", "answer": "20 + 3", "explanation": "Count on."}
    variant = variant_of(tmp_path, {"template": "softmax-policy", "parts": [part]})
    assert "Count on. Work out 20 + 3." in " ".join(to_text(solution_blocks(variant)).split())
