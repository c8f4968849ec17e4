"""The ask `trace`, against methods that share no code with the solvers."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import pytest

from bellmark.templates import InputError
from bellmark.templates.asks.catalog import ASKS
from support.samples import ACTIONS, paper, random_episodes, scenario, solution
from support.traces import close_to, key_of, marked, wrong_cells

PUBLISHED = json.loads((Path(__file__).parents[2] / "solvers" / "published.json").read_text(encoding="utf-8"))
LOG = [["A", "left", 10, "B"], ["B", "right", 20, "A"], ["A", "left", 10, "B"], ["B", "left", -10, "end"]]
SETTING = {"log": LOG, "terminal": "end", "discount": "0.5"}
HALF = {"ask": "trace", "alpha": "0.5"}
CHAIN = {
    "discount": "0.5",
    "terminal": "end",
    "transitions": [
        ["A", "go", "B", "1/4", 1],
        ["A", "go", "A", "3/4", 2],
        ["A", "quit", "end", 1, 0],
        ["B", "go", "end", 1, 8],
    ],
}


def replayed(log, method, alpha, start, passes):
    q, visits = dict(start), Counter()
    for _ in range(passes):
        updates = []
        for at, (state, action, reward, following) in enumerate(log):
            entry = (state, "") if method == "td" else (state, action)
            ahead = [value for (s, _), value in q.items() if s == following]
            if method == "sarsa" and ahead:
                ahead = [q[following, log[at + 1][1]]]
            size = 1 / (1 + visits[entry]) if alpha == "1/(1+n)" else float(alpha)
            q[entry] = (1 - size) * q[entry] + size * (reward + 0.9 * max(ahead, default=0))
            visits[entry] += 1
            updates.append(q[entry])
    return updates, q


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "td"])
@pytest.mark.parametrize("seed", range(12))
def test_updates_and_tables_agree_with_a_float_replay(method, seed):
    rng = Random(seed)
    log, alpha, passes = random_episodes(rng), rng.choice(["0.3", "1", "1/(1+n)"]), rng.randint(1, 3)
    start = {(s, a): rng.randint(-5, 5) for s in ACTIONS for a in ([""] if method == "td" else ACTIONS[s])}
    learner = {"ask": "trace", "method": method, "alpha": alpha}
    if method == "td":
        initial = {state: start[state, ""] for state in ACTIONS}
    else:
        initial = {state: {action: start[state, action] for action in row} for state, row in ACTIONS.items()}
        learner["actions"] = ACTIONS
    first = learner | {"initial": initial, "passes": passes}
    later = random_episodes(rng, 1)
    variant = scenario(
        first,
        first | {"give": "table"},
        first | {"steps": [3, 1]},
        learner | {"initial": "a", "log": later, "give": "table"},
        log=log,
        terminal="end",
        discount="0.9",
    )
    updates, q = replayed(log, method, alpha, start, passes)
    assert key_of(variant, "a") == close_to(updates)
    assert key_of(variant, "b") == close_to(q.values())
    assert key_of(variant, "c") == close_to([updates[2], updates[0]])
    assert key_of(variant, "d") == close_to(replayed(later, method, alpha, q, 1)[1].values())
    assert list(variant.mistake_answers())


@pytest.mark.parametrize("seed", range(12))
def test_monte_carlo_and_batch_td_agree_with_their_definitions(seed):
    log = random_episodes(Random(seed), 4)
    states = sorted({row[0] for row in log})
    first, every, seen = {s: [] for s in states}, {s: [] for s in states}, set()
    left, right = np.zeros((len(states), len(states))), np.zeros(len(states))
    for at, (state, _, reward, following) in enumerate(log):
        end = next(t for t in range(at, len(log)) if log[t][3] == "end")
        every[state].append(sum(0.9 ** (t - at) * log[t][2] for t in range(at, end + 1)))
        first[state] += [] if state in seen else every[state][-1:]
        seen = set() if following == "end" else seen | {state}
        left[states.index(state)] += [(s == state) - 0.9 * (s == following) for s in states]
        right[states.index(state)] += reward
    parts = ({"ask": "trace", "method": method} for method in ("first-visit", "every-visit", "batch-td"))
    variant = scenario(*parts, log=[[s, r, after] for s, _, r, after in log], terminal="end", discount="0.9")
    assert key_of(variant, "a") == close_to(map(fmean, first.values()))
    assert key_of(variant, "b") == close_to(map(fmean, every.values()))
    assert key_of(variant, "c") == close_to(np.linalg.solve(left, right))
    assert "Action" not in paper(variant)
    assert solution(variant).count("work backwards") == 1


@pytest.mark.parametrize(
    "case",
    [case for case in PUBLISHED if case["kind"] in ("q_learning", "sarsa", "td0", "monte_carlo")],
    ids=lambda case: case["id"],
)
def test_published_cases(case):
    given, expected = case["input"], case["recomputed"]
    log = given.get("log") or [row for episode in given["episodes"] for row in episode]
    terminal = given.get("terminal", [episode[-1][3] for episode in given.get("episodes", ())])
    parts = []
    for name in expected:
        kind, which = name.split("|")
        if kind == "step":
            initial = {}
            for state, action, value in given.get("initial_q", ()):
                initial.setdefault(state, {})[action] = value
            part = {"method": case["kind"].replace("_", "-"), "alpha": given["alpha"], "initial": initial}
            part |= {"actions": given.get("legal", given["actions"]), "steps": which}
        elif kind == "V":
            part = {"method": "td", "alpha": given["alpha"], "initial": given["initial_v"], "state": which}
        else:
            part = {"method": f"{kind}-visit", "state": which}
        parts.append({"ask": "trace", **part})
    variant = scenario(*parts, log=log, terminal=terminal, discount=given["discount"])
    assert list(variant.key.values()) == [(Fraction(value),) for value in expected.values()]


def test_a_decaying_step_size_is_stated():
    variant = scenario({"ask": "trace", "alpha": "1/(1 + n)"}, **SETTING)
    assert key_of(variant, "a") == [10, 25, 16.25, -10]
    assert "before the present one" in paper(variant)


def test_a_slip_follows_through_into_every_later_part():
    variant = scenario(
        HALF,
        HALF | {"give": "table"},
        HALF | {"passes": 2, "steps": 1},
        {"ask": "policy", "table": "a", "state": "B"},
        {"ask": "explore", "table": "b", "state": "B", "epsilon": "0.2"},
        HALF | {"initial": "a", "log": [["A", "right", 4, "B"]]},
        {"ask": "number", "text": "The gap?", "answer": "b.B.left - b.B.right"},
        **SETTING,
    )
    assert key_of(variant, "a") == [5, 11.25, 10.3125, -5]
    own = {"a": [5, 11.25, 10.3125, 15], "b": "10.3125, 0\n15, 11.25", "c": [13.906], "d": "left"}
    marks = marked(variant, **own, e=[0.9, 0.1], f=[5.75], g=[3.75])
    assert wrong_cells(marks) == [("a", 3)]
    assert solution(variant).count("Each step updates one entry") == 2


@pytest.mark.parametrize(("backwards", "count"), [(False, 4), (True, 1)])
def test_the_first_pass_at_which_an_entry_is_not_zero(backwards, count):
    log = [[1, "go", 0, 2], [2, "go", 0, 3], [3, "go", 0, 4], [4, "go", 5, "end"]][:: -1 if backwards else 1]
    variant = scenario(HALF | {"until": "nonzero", "entries": "Q(1, go)"}, **SETTING | {"log": log})
    assert key_of(variant, "a") == [count]
    assert f"So the answer is pass {count}" in solution(variant)
    assert marked(variant, a=str(count + 1)).credit == 0


def test_the_paper_states_each_convention():
    part = {"ask": "trace", "alpha": "1/(1+n)", "passes": 2, "initial": 3, "text": "Go on."}
    text = paper(scenario(part | {"actions": {"A": ["left"], "B": ["left", "right"]}}, **SETTING))
    for words in (
        "max includes actions not yet tried",
        "The state A has only the action left",
        "The state B has the actions left and right",
        "The terminal state end is worth 0",
        "every entry at 3",
        "2 passes in all",
        "your estimates and counts from one pass to the next",
    ):
        assert words in text


def test_a_second_rule_on_the_same_steps_states_only_what_differs():
    variant = scenario(HALF | {"method": "sarsa"}, HALF, HALF | {"give": "table"}, **SETTING)
    assert (key_of(variant, "a")[2], key_of(variant, "b")[2]) == (7.5, 10.3125)
    text = paper(variant)
    assert text.count("every entry at 0") == text.count("not yet tried") == 1
    assert "the starting table of (a)" in text
    assert "Use Q-learning as in (b)" in text


def test_a_part_that_changes_a_reward_prints_its_own_log():
    log = [["A", "go", "x", "end"]]
    variant = scenario(HALF, HALF | {"set": {"x": 70}}, **SETTING | {"log": log, "variables": {"x": 4}})
    assert variant.typed_key == {"a": "2", "b": "35"}
    assert paper(variant).count("the observed steps for this part") == 1


def test_sampled_steps_follow_the_mdp_and_the_policy():
    log = {"steps": 40, "policy": {"A": {"go": "p", "quit": "1 - p"}}}
    seen = Counter()
    for seed in range(25):
        variant = scenario(HALF | {"method": "sarsa"}, log=log, variables={"p": "0.8"}, seed=seed, **CHAIN)
        rows = variant.problem.logs[""]
        assert [b.state for b in rows[1:]] == [
            "A" if a.next_state == "end" else a.next_state for a in rows[:-1]
        ]
        assert (len(rows[-1]) == 5) == (rows[-1].next_state != "end")
        seen.update(row[1:4] for row in rows if row.state == "A")
    shares = {step: count / seen.total() for step, count in seen.items()}
    assert shares == pytest.approx(
        {("go", 1, "B"): 0.2, ("go", 2, "A"): 0.6, ("quit", 0, "end"): 0.2}, abs=0.05
    )


def test_a_sampled_log_has_its_whole_episodes_and_survives_the_lock():
    for seed in range(5):
        problem = scenario(HALF, log={"steps": 6, "episodes": 3}, seed=seed, **CHAIN).problem
        ends = [row.next_state == "end" for row in problem.logs[""]]
        assert (sum(ends), ends[-1]) == (3, True)
        assert problem.parse_params(json.loads(json.dumps(problem.plain_params)))["logs"] == problem.logs


def test_a_table_of_td_values_serves_a_look_ahead_in_the_mdp():
    log = [["B", "go", 8, "end"], ["A", "go", 1, "B"]]
    variant = scenario(HALF | {"method": "td", "give": "table"}, {"ask": "q", "table": "a"}, log=log, **CHAIN)
    assert key_of(variant, "a") == [1.5, 4]
    assert key_of(variant, "b") == [1.75 + 0.5 * (0.25 * 4 + 0.75 * 1.5), 0, 8]
    assert "your values from (a)" in paper(variant)


def test_no_two_mistakes_of_the_asks_share_a_name():
    mistakes = {mistake for ask in ASKS.values() for mistake in ask.type.MISTAKES}
    assert len({mistake.name for mistake in mistakes}) == len(mistakes)


@pytest.mark.parametrize(
    ("part", "keys", "message"),
    [
        ({"ask": "trace"}, {}, "'alpha' is missing"),
        (HALF | {"alpha": 2}, {}, "alpha: 2 is impossible"),
        (HALF | {"method": "sarsa"}, {"log": LOG[:3]}, "row 3: SARSA needs the action taken next"),
        (HALF | {"method": "first-visit"}, {}, "alpha: it has no use"),
        ({"ask": "trace", "method": "every-visit"}, {"log": LOG[:3]}, "needs whole episodes"),
        (HALF | {"steps": [5]}, {}, "steps: 5 is impossible"),
        (HALF | {"entries": ["Q(A, lift)"]}, {}, "did you mean 'A, left'"),
        (HALF | {"actions": ["left"]}, {}, "unknown action of B 'right'"),
        (HALF | {"actions": {"A": ["left"]}}, {}, "the state 'B' has none"),
        (HALF | {"initial": {"A": 1}}, {}, "starts from a table of Q"),
        (HALF | {"initial": {"end": {"left": 1}}}, {}, "'end' is terminal"),
        (HALF | {"initial": "b"}, {}, "unknown earlier part 'b'"),
        (HALF | {"until": "nonzero", "entries": "A, right"}, {}, "still 0 after 20 passes"),
        (HALF, {"log": [["A", 1, "end"]]}, "q-learning needs actions"),
        (HALF, {"log": [["A", 1, "B"], LOG[3]]}, "row 2: give an action in every row"),
        (HALF, {"log": [["A", "end"]]}, r"row 1: write \[state"),
        (HALF, {"log": {"steps": 3}}, "only in an MDP"),
        (HALF, CHAIN, "row 1: unknown action of A 'left'"),
    ],
)
def test_a_wrong_part_is_told_its_cause(part, keys, message):
    with pytest.raises(InputError, match=message):
        scenario(part, **SETTING | keys)
