"""A preview never shows a variant that is on a real paper."""

import json

from click.testing import CliRunner

from bellmark.app.cli import cli
from bellmark.generator.preview import sample_question, showable
from support.classes import Class

SMALL = {"form": "two-rewards", "discount": "0.5"}


def test_no_preview_is_on_a_paper_even_when_previews_run_out(tmp_path):
    exam = '[[questions]]\ntemplate = "move-stay"\nset = { form = "two-rewards", discount = 0.5 }'
    issued = [variant.params for variant in Class(tmp_path, exam, students=60).issued.lock.variants.values()]
    pins = [word for name, value in SMALL.items() for word in ("--set", f"{name}={value}")]
    result = CliRunner().invoke(cli, ["show", "move-stay", *pins, "--count", "200", "--json"])
    shown = [json.loads(line)["params"] for line in result.stdout.splitlines()]
    assert len(shown) == 200 and not any(params in issued for params in shown)
    assert "previews repeat" in result.stderr


def test_a_question_with_every_value_pinned_can_still_be_previewed():
    notes = []
    for stay in range(2, 10):
        rewards = {"A": {"stay": stay, "move": 1}, "B": {"stay": 20, "move": 1}}
        question = sample_question("move-stay", {"discount": "0.5", "rewards": rewards})
        (item,) = showable(question, note=notes.append)
        assert item.variant.problem.rewards == rewards
    assert any("an exam with them has these" in note for note in notes)
