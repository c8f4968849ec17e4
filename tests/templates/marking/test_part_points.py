import csv
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bellmark.classroom import build
from bellmark.templates.marking.part_points import in_round_amounts

FIXTURES = Path(__file__).parents[2] / "fixtures"


def split(total, *weights):
    return list(
        map(float, in_round_amounts(dict(enumerate(map(Fraction, weights))), Fraction(total)).values())
    )


def test_the_coarsest_step_that_suits_the_total_is_used():
    assert split(7, 2, 4, 3) == [1.5, 3, 2.5]
    assert split(4, 1, 1, 1) == [1, 1.5, 1.5]
    assert split(4, 1, 30) == [0.5, 3.5]
    assert split(1, 1, 1, 1) == [0.25, 0.25, 0.5]
    assert split(1, 1, 8) == [0.25, 0.75]
    assert split("0.3", 1, 2) == [0.1, 0.2]


@given(st.lists(st.integers(1, 20), min_size=1, max_size=6), st.integers(12, 80))
def test_a_usual_total_is_split_in_halves_that_keep_the_order_of_the_weights(weights, halves):
    points = split(Fraction(halves, 2), *weights)
    assert sum(points) == halves / 2
    assert all(point % 0.5 == 0 and point > 0 for point in points)
    pairs = list(zip(weights, points, strict=True))
    assert all(p <= q for v, p in pairs for w, q in pairs if v < w)


def points_in_key(exam, text=None, **options):
    """Build, and return the different lists of each paper's points by part."""
    if text:
        exam.write_text(f"[[questions]]\n{text}")
    key = build(exam, to="html", **{"variants": 2} | options).folder / "instructor" / "key.csv"
    papers = {}
    for row in csv.DictReader(key.read_text("utf-8-sig").splitlines()):
        papers.setdefault(row["student"], []).append(float(row["points"]))
    return [list(points) for points in {tuple(points) for points in papers.values()}]


@pytest.mark.parametrize(
    ("entry", "points"),
    [
        ('template = "fitted-q"\npoints = 7', [1, 1, 1.5, 3.5]),
        ('template = "race-car"\npoints = 10', [1, 1.5, 3, 0.5, 2.5, 1.5]),
        ('template = "ucb"\npoints = 7\nweights = { bounds = 2, action = 1 }', [4.6667, 2.3333]),
        (
            'template = "ucb"\npoints = 3.2\nparts = [{ ask = "explain", text = "Why?", points = 0.2 }]',
            [2.5, 0.5, 0.2],
        ),
    ],
)
def test_default_points_are_round_and_the_instructors_own_are_kept(tmp_path, entry, points):
    assert points_in_key(tmp_path / "exam.toml", entry) == [points]


@pytest.mark.parametrize("points", [1, 2, 4, 5, 7])
def test_rounding_does_not_make_a_guessed_policy_pay(tmp_path, points):
    (tmp_path / "exam.toml").write_text(f'[[questions]]\ntemplate = "policy-iteration"\npoints = {points}')
    assert not any("waived" in note for note in build(tmp_path, variants=1, to="html").notes)


def test_new_points_keep_the_printed_split_for_the_class_and_for_later_papers(tmp_path):
    exam = tmp_path / "exam.toml"
    assert points_in_key(exam, 'template = "fitted-q"\npoints = 7') == [[1, 1, 1.5, 3.5]]
    assert points_in_key(exam, 'template = "fitted-q"\npoints = 14', variants=4) == [[2, 2, 3, 7]]
    assert points_in_key(exam, 'template = "fitted-q"\npoints = 5', variants=4) == [[0.5, 1, 1, 2.5]]


def test_an_exam_from_before_format_4_keeps_its_weights_for_later_papers_too(tmp_path):
    exam = shutil.copytree(FIXTURES / "format-3-points", tmp_path / "exam") / "exam.toml"
    assert points_in_key(exam, variants=4) == [[1.1667, 1.1667, 1.1667, 3.5]]
