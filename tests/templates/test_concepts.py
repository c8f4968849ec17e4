import re
from collections import Counter
from itertools import combinations
from typing import get_args

import pytest

from bellmark.templates import InputError
from bellmark.templates.concepts import bank
from bellmark.templates.marking import mark
from support.templates import variants

BANK = bank.statements()
PINNED = [
    "markov-history:false",
    "q-learning-off-policy:true",
    "optimal-policy-unique:false",
    "one-entry:true",
]


def named(variant, typed):
    return {mistake.name for mistake in mark(variant, {"answer": typed}).parts["answer"].mistakes}


def test_the_bank_is_large_and_complete():
    assert len({statement.text for statement in BANK.values()}) == len(BANK) >= 100
    assert {statement.topic for statement in BANK.values()} == set(get_args(bank.Topic))
    assert all(s.text.endswith(".") and s.reason.endswith(".") for s in BANK.values())


@pytest.mark.parametrize(
    "words",
    [
        "always|never|every|all|any|must|only|cannot|sure|guaranteed",
        "always|never|must",
        "can|may|some|sometimes",
        "not|no|never",
    ],
)
def test_tell_tale_words_do_not_give_the_truth_away(words):
    truths = [s.true for s in BANK.values() if re.search(rf"\b({words})\b", s.text, re.IGNORECASE)]
    assert 0.3 <= sum(truths) / len(truths) <= 0.7


def test_length_does_not_give_the_truth_away():
    by_length = sorted(BANK.values(), key=lambda statement: len(statement.text))
    longer = by_length[len(BANK) // 2 :]
    assert 0.45 <= sum(statement.true for statement in longer) / len(longer) <= 0.55


@pytest.mark.parametrize("ask", ["all-true", "one-true", "one-false"])
def test_keys_are_right_and_evenly_spread(ask):
    drawn, letters = variants("concepts", 400, {"ask": ask}), Counter()
    for variant in drawn:
        ids = variant.problem.statements
        wanted = ":false" if ask == "one-false" else ":true"
        assert variant.key["answer"] == ({"ABCD"[i] for i, name in enumerate(ids) if name.endswith(wanted)},)
        assert not any(BANK[a].hints & BANK[b].hints for a, b in combinations(ids, 2))
        letters.update(variant.key["answer"][0])
    assert all(0.18 < letters[letter] / letters.total() < 0.32 for letter in "ABCD")


@pytest.mark.parametrize("topic", get_args(bank.Topic))
def test_each_topic_fills_a_question(topic):
    for variant in variants("concepts", 10, {"topics": topic}):
        assert {statement.topic for statement in variant.problem.lettered.values()} == {topic}


def test_excluded_ideas_are_not_drawn():
    drawn = variants("concepts", 30, {"topics": "on-off-policy", "exclude": ["sarsa-target"]})
    assert not any("sarsa" in name for variant in drawn for name in variant.problem.statements)


def test_an_issued_variant_keeps_its_meaning_in_a_changed_bank(monkeypatch):
    added = bank.Statement("added", True, "markov", "New.", "New.", frozenset(["added"]))
    monkeypatch.setattr(bank, "statements", lambda: {"added:true": added, **dict(reversed(BANK.items()))})
    [variant] = variants("concepts", 1, {"statements": PINNED})
    assert variant.key["answer"] == ({"B", "D"},)
    assert variant.parts["answer"].option_texts[1] == "Q-learning is an off-policy method."


def test_each_false_statement_that_is_ticked_is_named():
    [variant] = variants("concepts", 1, {"statements": PINNED})
    assert named(variant, "B, D") == named(variant, "B") == set()
    assert named(variant, "A, B, D") == named(variant, "A") == {"markov-history"}
    assert named(variant, "A, C, D") == {"markov-history", "optimal-policy-unique"}


def test_passing_over_the_one_false_statement_is_named():
    [variant] = variants("concepts", 1, {"ask": "one-false", "statements": PINNED[1:]})
    assert named(variant, "B") == set()
    assert named(variant, "A") == {"optimal-policy-unique"}


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({"topics": ["convergance"]}, "did you mean 'convergence'"),
        ({"topics": "markov", "count": 6}, "fewer than 6 unrelated ideas"),
        ({"exclude": ["sarsa-targit"]}, "did you mean 'sarsa-target'"),
        ({"statements": ["markov-history", "one-entry:true"]}, "unknown statement"),
        ({"statements": PINNED, "ask": "one-true"}, "exactly one true statement, not 2"),
        ({"statements": PINNED[:1] * 2}, "listed twice"),
    ],
)
def test_bad_pins(pins, message):
    with pytest.raises(InputError, match=message):
        variants("concepts", 1, pins)
