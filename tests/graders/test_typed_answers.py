"""Awkward typed answers with the verdict each must get. The cases are synthetic and model-labelled."""

import json
from pathlib import Path

import pytest

from bellmark.graders import Choices, Formula, Matrix, Number, Vector

LINES = Path(__file__).with_name("typed-answers.jsonl").read_text(encoding="utf-8").splitlines()
GRADERS = {"number": Number, "vector": Vector, "matrix": Matrix, "expression": Formula, "choice_set": Choices}


@pytest.mark.parametrize(
    "case", [json.loads(line) for line in LINES], ids=lambda case: f"{case['kind']}-{case['fault_kind']}"
)
def test_verdict(case):
    tolerance = [case["tolerance"]] if "tolerance" in case else []
    verdict = GRADERS[case["kind"]](case["key"], *tolerance).grade(case["typed"])
    assert verdict.status == case["expect"], (case["typed"], case["why"], verdict.message)
