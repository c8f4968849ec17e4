"""A part that an exam file drops leaves no words behind, and takes none that the other parts need."""

import pytest

from bellmark.generator.document.questions import question_blocks, solution_passages
from bellmark.generator.document.text import to_text
from bellmark.generator.document.tree import Asked
from bellmark.templates.framework.rng import Rng
from bellmark.templates.marking.variant import Variant
from bellmark.templates.scenarios.changed_parts import with_changed_parts
from support.planning import pinned

ALL_METHODS = {"methods": ["td", "first-visit", "every-visit", "batch-td"]}
WITH_PARTS = [
    ("discount-switch", {}),
    ("exploration-audit", {}),
    ("fitted-q", {}),
    ("grid-policy", {}),
    ("model-estimate", {}),
    ("policy-iteration", {}),
    ("policy-value", {}),
    ("policy-value", {"form": "formula"}),
    ("q-learning-trace", {"ask": "updates-and-table"}),
    ("reinforce", {}),
    ("reinforce", {"given": "logits"}),
    ("sarsa-trace", {"ask": "updates-and-table", "compare": True}),
    ("td-monte-carlo", ALL_METHODS),
    ("ucb", {}),
    ("value-iteration", {}),
]


def keeping(variant, kept):
    problem = variant.problem
    template = with_changed_parts(type(problem), [n for n in variant.parts if n not in kept], [], None)
    return Variant(template(problem.params, problem.conventions, Rng()))


def sentences(variant):
    asked = [block for block in question_blocks(variant, precision=lambda _: "") if isinstance(block, Asked)]
    return {name: to_text(block.wording) for name, block in zip(variant.parts, asked, strict=True)}


@pytest.mark.parametrize(("name", "pins"), WITH_PARTS)
def test_only_the_kept_parts_are_asked_for_and_worked_out(name, pins):
    whole = pinned(name, pins)
    words = sentences(whole)
    for part in words:
        for kept in ({part}, words.keys() - {part}):
            variant = keeping(whole, kept)
            assert sentences(variant) == {name: words[name] for name in kept}
            worked = {name for name, blocks in solution_passages(variant) if name and blocks}
            # Formulas that depend on each other are worked out together, under the first.
            assert worked == kept or (pins == {"form": "formula"} and min(kept) in worked)


@pytest.mark.parametrize(
    ("name", "pins", "kept", "needed", "needless"),
    [
        ("fitted-q", {}, "weights", "the loss is", "What is the loss"),
        ("fitted-q", {}, "target", "The target is", "loss"),
        ("model-estimate", {}, "q", "no smoothing", "Find T̂"),
        ("model-estimate", {}, "rewards", "average reward", "smoothing"),
        ("td-monte-carlo", ALL_METHODS, "every_visit", "The return from a step", "step size"),
        ("td-monte-carlo", ALL_METHODS, "td", "step size", "return"),
    ],
)
def test_shared_words_stay_while_a_part_needs_them(name, pins, kept, needed, needless):
    text = to_text(question_blocks(keeping(pinned(name, pins), {kept})))
    assert needed in text and needless not in text


@pytest.mark.parametrize(
    ("name", "pins", "kept", "working"),
    [
        ("discount-switch", {}, "below", "Set the two equal"),
        ("exploration-audit", {}, "exploratory", "Replay the steps"),
        ("fitted-q", {}, "weights", "The error is"),
        ("grid-policy", {}, "q", "Guess a policy"),
        ("model-estimate", {}, "q", "was tried"),
        ("q-learning-trace", {"ask": "updates-and-table"}, "policy", "Step 6."),
        ("reinforce", {}, "changes", "Gradient."),
        ("td-monte-carlo", ALL_METHODS, "every_visit", "work backwards"),
        ("ucb", {}, "action", "Its bonus is"),
    ],
)
def test_the_solution_keeps_the_working_that_a_kept_part_builds_on(name, pins, kept, working):
    passages = solution_passages(keeping(pinned(name, pins), {kept}))
    assert working in to_text([block for _, blocks in passages for block in blocks])
