from fractions import Fraction
from statistics import mean

import pytest

from bellmark.app.practice import demos
from bellmark.solvers.q_learning import best_next, decaying, learn_q, logged_next
from bellmark.solvers.q_table import starting_table
from bellmark.solvers.training import ACTIONS, Learner, Method
from bellmark.templates.framework.errors import InputError
from bellmark.templates.framework.rng import Rng


def test_q_iteration_follows_the_geometric_series():
    result = demos.q_iteration({"rewards": [[0, 10]], "discount_percent": 50})
    right = result["actions"].index("right")
    assert [sweep["q"][0][right] for sweep in result["sweeps"][:3]] == [10, 15, 17.5]
    assert result["moves"][0][right] == {"to": 1, "reward": 10}
    assert result["sweeps"][-1]["v"] == pytest.approx([20, 20], abs=0.001)
    assert result["sweeps"][-1]["best"][0] == ("right",)


@pytest.mark.parametrize(("percent", "limit"), [(0, 99), (90, 990), (95, 1980)])
def test_q_iteration_is_never_stopped_short_of_its_limit(percent, limit):
    sweeps = demos.q_iteration({"rewards": [[99]], "discount_percent": percent})["sweeps"]
    assert sweeps[-1]["v"] == pytest.approx([limit], abs=0.001)
    assert len(sweeps) <= 297


def test_a_course_may_pay_on_leaving():
    result = demos.q_iteration({"rewards": [[0, 10]], "discount_percent": 50, "paid_on": "leaving"})
    assert result["sweeps"][-1]["v"] == pytest.approx([10, 20], abs=0.001)


def test_q_learning_finds_the_edge_and_sarsa_earns_more_while_learning():
    """As in Sutton and Barto's Example 6.6."""
    q_learning, sarsa = demos.cliff({"epsilon": "0.1", "alpha": "0.5", "episodes": 500, "seed": 1})[
        "learners"
    ]
    steps = [len(learner["snapshots"][-1]["path"]) - 1 for learner in (q_learning, sarsa)]
    assert steps[0] == 13 < steps[1]
    assert mean(q_learning["rewards"][200:]) < -40 < mean(sarsa["rewards"][200:])
    assert max(q_learning["snapshots"][-1]["q"][36]) == pytest.approx(-13)


@pytest.mark.parametrize("step_size", [Fraction(1, 2), decaying()])
@pytest.mark.parametrize("on_policy", [False, True])
def test_training_agrees_with_the_exact_trace_of_its_own_steps(on_policy, step_size):
    learner = Learner(demos.CLIFF, Method(on_policy, 0.1, step_size), Rng("test").uniform)
    log = [row._replace(reward=Fraction(row.reward)) for row in learner.steps(5000)]
    assert log[-1].next_state == "r3c11"
    future = logged_next([row.action for row in log[1:]]) if on_policy else best_next
    start = starting_table(log, ACTIONS, {state: {} for state in learner.q}, ["r3c11"])
    exact = learn_q(log, start, Fraction(1), step_size, future_of=future).q
    for state, row in learner.q.items():
        assert row == pytest.approx({action: float(value) for action, value in exact[state].items()})
    assert learner.visits.total() == len(log) + 1


def test_an_agent_that_only_explores_runs_out_of_steps(monkeypatch):
    monkeypatch.setattr(demos, "STEPS_PER_RUN", 2000)
    for learner in demos.cliff({"epsilon": "1", "alpha": "1/(1+n)", "episodes": 999})["learners"]:
        assert learner["snapshots"][-1]["episodes"] == len(learner["rewards"]) < 10


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("cliff", {"epsilon": "2", "alpha": "0.5", "episodes": 5}),
        ("cliff", {"epsilon": "0", "alpha": "0.5", "episodes": 10**6}),
        ("q-iteration", {"rewards": [[0] * 50], "discount_percent": 50}),
        ("q-iteration", {"rewards": [[0], [1, 2]], "discount_percent": 50}),
        ("q-iteration", {"rewards": [[0]], "discount_percent": 100}),
    ],
)
def test_settings_out_of_range_are_refused(name, settings):
    with pytest.raises(InputError):
        demos.DEMOS[name](settings)
