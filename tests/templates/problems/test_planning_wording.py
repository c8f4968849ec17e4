"""An exam file's own wording for the templates about a known MDP."""

import pytest

from bellmark.generator.document.questions import question_blocks
from bellmark.generator.document.text import to_text
from support.planning import pinned


@pytest.mark.parametrize(
    ("template", "pins", "own", "printed"),
    [
        (
            "grid-policy",
            {"grid": "a:1 # b:[2]"},
            "<< world.pay.value >> << world.exit_action | int >> << grid_rows[0] >> << has_walls | int >> "
            "<< endings[0] >> << acting_states[0] >> << states[0] >>",
            "entering 0 a (+1), a wall, b (+2) 1 b a a",
        ),
        (
            "policy-value",
            {"transitions": [["A", "go", "A", 1, 4]]},
            "<< chances.A | first >> << takes_one_action | int >> << is_random | int >> "
            "<< asks_previous | int >> << h >> "
            "<< policy_table.rows[0][0] >> << transition_table.rows[0][4] >>",
            "go 1 0 1 h A 4",
        ),
        (
            "value-iteration",
            {"transitions": [["A", "go", "A", 1, 4]], "table": {"A": 7}},
            "<< keeps_q | int >> << symbol('V', 0) >> << given_table.rows[0][1] >>",
            "0 Vₕ 7",
        ),
        ("policy-iteration", {"policy": "rest"}, "<< current.B >>", "rest"),
    ],
)
def test_an_exam_files_wording_can_use_the_names_of_the_built_in_wording(template, pins, own, printed):
    variant = pinned(template, pins)
    text = to_text(question_blocks(variant, f'<% include "mdp_setting.md" %>\n\n{own}\n'))
    assert text[:100] == to_text(question_blocks(variant))[:100]
    assert f"\n{printed}\n" in text
