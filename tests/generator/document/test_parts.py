"""Wording that gives each part a place of its own."""

import pytest

from bellmark.classroom import build
from bellmark.generator.document import question_blocks
from bellmark.generator.document.text import to_text
from bellmark.generator.exam_file import load_exam
from bellmark.templates import InputError
from support.documents import Everything, variant_of


class ThreeParts(Everything):
    def parts(self):
        return [part for part in super().parts() if part.name in "nfe"]


def text_of(wording, **attributes):
    blocks = question_blocks(variant_of(ThreeParts, **attributes), wording, lambda _: "")
    return " ".join(to_text(blocks).replace("______", "□").split())


def part(name, words):
    return f'<% call for_part("{name}") %>{words}<% endcall %>'


def test_a_part_with_no_place_of_its_own_is_asked_by_its_caption_in_its_turn():
    text = text_of(f"Story. {part('f', 'After << part_label(first) >>, go on.')} Lead.", first="n")
    assert text.startswith("Story. (a) The value")
    assert text.endswith("□ (b) After (a), go on. □ Lead. (c) Explain □")


def test_words_after_the_last_part_stand_above_its_boxes():
    assert text_of(f"{part('e', 'Why?')} Be brief.").endswith("(c) Why? Be brief. □")


def test_a_value_cannot_start_or_end_a_part():
    assert "a0b" in text_of("<< sly >>", sly="a\ufdd30\ufdd3b").replace("\ufdd3", "")


@pytest.mark.parametrize(
    ("wording", "message"),
    [
        (part("m", "x"), "wording, line 1: unknown part 'm'"),
        (part("f", "x") + part("n", "y"), "once, in the order n, f, e"),
        (part("f", "x") + part("f", "y"), "once, in the order n, f, e"),
        (part("n", part("f", "y")), "inside another"),
    ],
)
def test_a_misplaced_part_is_refused(wording, message):
    with pytest.raises(InputError, match=message):
        text_of(wording)


def test_a_question_can_differ_from_its_exam_on_formulas(tmp_path):
    entry = '[[questions]]\ntemplate = "ucb"\n'
    (tmp_path / "exam.toml").write_text(f"formulas = false\n{entry}{entry}formulas = true\n")
    assert [q.conventions.formulas for q in load_exam(tmp_path).questions] == [False, True]


def test_formulas_can_be_withheld_after_issue_and_an_untitled_question_is_headed_by_its_number(tmp_path):
    exam = tmp_path / "exam.toml"
    questions = 'questions = [{ template = "q-learning-trace" }, { template = "fixed", text = "Why?" }]\n'
    papers, locks = [], set()
    for setting in ("", "formulas = false\n"):
        exam.write_text(setting + questions)
        papers.append((build(exam, variants=1, to="html").folder / "students/V1.html").read_text("utf-8"))
        locks.add(exam.with_suffix(".lock").read_bytes())
    assert ["←" in paper for paper in papers] == [True, False]
    assert len(locks) == 1
    assert "<h2>Question 2</h2>" in papers[0]
