import pytest

from bellmark.templates import InputError
from bellmark.templates.catalog import find_template
from support.templates import variants
from support.traces import close_to, every_form, key_of, marked, replay, wrong_cells

NAME = "exploration-audit"


def replayed(problem, steps=None, **options):
    rows = [(*row, None) for row in problem.log[:steps]]
    return replay(rows, problem, problem.actions, initial=problem.initial, **options)


def exploratory(problem, **options):
    def is_beaten(steps, row):
        q = replayed(problem, steps, **options)[1]
        return any(q[row.state, action] > q[row[:2]] + 1e-9 for action in problem.actions)

    return {str(steps + 1) for steps, row in enumerate(problem.log) if is_beaten(steps, row)}


@every_form(find_template(NAME))
def test_keys_agree_with_replaying_each_prefix(pins):
    for variant in variants(NAME, 200, pins):
        assert variant.key["exploratory"] == (exploratory(variant.problem),)
        if variant.problem.estimates:
            assert key_of(variant, "updates") == close_to(replayed(variant.problem)[0])


@pytest.mark.parametrize(("rewards", "steps"), [((1, 1, 2, 2, 0), "2, 5"), ((-1, 1, -2, 2, 0), "4, 5")])
def test_sutton_and_barto_exercise_2_2_in_both_printings(rewards, steps):
    log = [["s", arm, reward, "s"] for arm, reward in zip((1, 2, 2, 2, 3), rewards, strict=True)]
    [variant] = variants(NAME, 1, {"log": log, "actions": [1, 2, 3, 4], "estimates": False})
    assert variant.typed_key == {"exploratory": steps}


def test_steps_that_follow_from_a_slip_keep_their_marks():
    followed = 0
    for variant in variants(NAME, 60, {"alpha": "0.4"}):
        problem = variant.problem
        steps = ", ".join(exploratory(problem, slip=0)) or "none"
        marks = marked(variant, updates=replayed(problem, slip=0)[0], exploratory=steps)
        assert wrong_cells(marks) == [("updates", 0)]
        followed += marks.parts["exploratory"].outcomes == ["follows"]
    assert followed


def test_a_discount_asks_for_q_learning():
    assert variants(NAME, 1, {"discount": "0.9"})[0].problem.learner == "q-learning"


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({"learner": "bandit", "discount": "0.9"}, "a bandit has one state"),
        ({"learner": "bandit", "log": [["A", "left", 1, "B"]]}, "a bandit has one state"),
        ({"log": [["s", "A", 1, "s"]], "actions": ["B", "C"]}, "'A' is not among the actions"),
    ],
)
def test_bad_pins(pins, message):
    with pytest.raises(InputError, match=message):
        variants(NAME, 1, pins)
