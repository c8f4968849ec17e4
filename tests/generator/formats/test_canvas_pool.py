"""How many variants Canvas draws from."""

import shutil
from pathlib import Path

import pytest
import tomlkit

from bellmark.classroom import build
from bellmark.generator.exam_file import load_exam
from bellmark.generator.qti.pool import default_pool_size
from bellmark.generator.variants.dealing import identity_of, is_for_self_quiz
from support.packages import Package, made

ROOT = Path(__file__).parents[3]
SUM, MOVE = {"template": "discounted-sum"}, {"template": "move-stay"}
FIXED = {"template": "fixed", "set": {"text": "How many?", "answer": 3}}
FEW = {
    "template": "scenario",
    "story": "You earn << x >>, and then << y >>.",
    "variables": {"x": "11..19", "y": "21..27"},
    "parts": [{"ask": "number", "text": "What is the return?", "answer": "x + y / 10"}],
}


def package_in(built, name="canvas.zip"):
    return Package(built.folder / "instructor" / name)


def test_eight_questions_get_75_variants():
    assert default_pool_size(load_exam(ROOT / "benchmarks" / "eight-questions.toml")) == 75


@pytest.mark.parametrize(
    ("asked", "settings", "sizes"),
    [
        ([SUM] * 4, {}, [150]),
        ([SUM] * 4 + [FIXED], {}, [150]),
        ([FIXED], {}, [1]),
        ([SUM] * 3 + [SUM | {"group": "g"}] * 5, {"pick": {"g": 1}}, [150]),
        ([MOVE | {"tolerance": 0.05}] * 2, {}, range(161, 300)),
        ([MOVE | {"tolerance": 0.4}] * 8, {}, [40]),
    ],
    ids=["plain", "and fixed", "only fixed", "picked", "many spellings", "never under 40"],
)
def test_the_default_follows_what_the_importers_must_read(tmp_path, asked, settings, sizes):
    questions = [{"id": f"q{number}", **question} for number, question in enumerate(asked)]
    (tmp_path / "exam.toml").write_text(tomlkit.dumps({"title": "Quiz", **settings, "questions": questions}))
    assert default_pool_size(load_exam(tmp_path / "exam.toml")) in sizes


def test_the_default_is_built_and_the_notes_say_what_it_costs(tmp_path):
    roster = "id\n" + "".join(f"{1000 + n}\n" for n in range(300))
    built, _ = made(tmp_path / "a", [SUM] * 4, "canvas", roster=roster)
    assert [len(names) for _, names in package_in(built).drawing()] == [150] * 4
    notes = "\n".join(built.notes)
    assert "about 2 students will share" in notes and "holds 600 questions" in notes
    assert not any("charts" in note for note in made(tmp_path / "b", [SUM], "canvas", variants=100)[0].notes)


def test_a_pool_that_the_first_release_issued_stays(tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / "canvas-report-1", tmp_path, dirs_exist_ok=True)
    package = package_in(build(tmp_path / "exam.toml", to="canvas"))
    assert [item.code for item in package.items] == ["Y6CRJR", "W3T47J", "H9MWTT", "KW7R7P"]


def test_the_default_leaves_variants_for_practice_and_the_self_quiz(tmp_path):
    def identities(built, issued, name):
        return {identity_of(issued.item(i.code).variant.problem) for i in package_in(built, name).items}

    result = made(tmp_path / "default", [FEW], "canvas", canvas={"practice": 3})
    pool, practice = identities(*result, "canvas.zip"), identities(*result, "canvas-practice.zip")
    assert len(pool) > 30 and not any(map(is_for_self_quiz, pool))
    assert len(practice) == 3 and not pool & practice
    assert identities(*made(tmp_path / "asked", [FEW], "canvas", variants=100), "canvas.zip") > pool


def test_blanks_state_their_matching_so_that_new_quizzes_reads_them_in_linear_time(tmp_path):
    built, _ = made(tmp_path, [MOVE], "canvas", variants=1, canvas={"practice": 1})
    for name, expected in (
        ("canvas.zip", ("TextInChoices", "openEntry")),
        ("canvas-practice.zip", (None, None)),
    ):
        labels = package_in(built, name).assessment.iter("response_label")
        assert {(label.get("scoring_algorithm"), label.get("answer_type")) for label in labels} == {expected}
