import pytest

from bellmark import classroom
from bellmark.generator.drafts.draft import Wishes, redraft, vetting
from bellmark.generator.drafts.reading import ExamFiles
from bellmark.generator.exam_file import load_exam
from bellmark.generator.variants.dealing import Dealer, identity_of, is_for_self_quiz
from bellmark.generator.variants.fairness import broken_rules
from bellmark.templates.framework.errors import InputError

MOVE_STAY = '[[questions]]\ntemplate = "move-stay"\npoints = 4\n'
SUM = '[[questions]]\ntemplate = "discounted-sum"\n'
GREEDY = '[[questions]]\ntemplate = "epsilon-greedy"\n'
COIN = """story = "A coin pays << x >>, and then << y >>."
variables = { x = "1..90", y = "100..190" }
parts = [{ ask = "number", text = "Add them.", answer = "x + y" }]
"""


class Editor:
    def __init__(self, home, text, seed="seed"):
        (home / "exam.toml").write_text(text)
        self.home, self.files = home, ExamFiles(home)
        *_, self.draft = vetting(redraft(self.files.read(), seed))

    def edit(self, old, new, name="exam.toml"):
        """Returns the draft that is shown at once."""
        file, before = self.home / name, self.files.stamps()
        file.write_text(file.read_text().replace(old, new, 1))
        assert self.files.stamps() != before
        return self.wish()

    def wish(self, **wishes):
        first = redraft(self.files.read(self.draft.reading), self.draft, Wishes(**wishes))
        *_, self.draft = vetting(first)
        return first

    @property
    def numbers(self):
        return {id: identity_of(draw.variant.problem) for id, draw in self.draft.draws.items()}

    @property
    def on_paper(self):
        return [item.question.id for item in self.draft.paper.items]


def test_a_draft_is_the_exam_that_build_reads_with_fair_variants_that_no_exam_gets(tmp_path):
    editor = Editor(tmp_path, 'course = "uw-cs540"\n' + MOVE_STAY + SUM)
    assert editor.draft.exam == load_exam(tmp_path)
    for item in editor.draft.paper.items:
        assert list(broken_rules(item.variant, Dealer(item.question).profile)) == []
    assert all(map(is_for_self_quiz, editor.numbers.values()))
    assert editor.numbers == Editor(tmp_path, 'course = "uw-cs540"\n' + MOVE_STAY + SUM).numbers


def test_an_edit_of_words_keeps_the_draw_and_its_vetting_and_redoes_no_other_question(tmp_path):
    (tmp_path / "coin.toml").write_text(COIN)
    editor = Editor(tmp_path, MOVE_STAY + '[[questions]]\ntemplate = "coin"\n')
    before, numbers = editor.draft, editor.numbers
    first = editor.edit("A coin", "A token", "coin.toml")
    assert (editor.numbers, first.draws["q2"].is_vetted) == (numbers, True)
    assert "A token" in first.draws["q2"].variant.problem.from_file
    assert first.draws["q1"] is before.draws["q1"]
    assert first.exam.questions[0] is before.exam.questions[0]


def test_an_edit_of_numbers_shows_before_it_is_vetted_and_keeps_the_other_numbers(tmp_path):
    (tmp_path / "coin.toml").write_text(COIN)
    editor = Editor(tmp_path, '[[questions]]\ntemplate = "coin"\n')
    y = editor.draft.draws["q1"].variant.problem.variables["y"]
    assert not editor.edit('"1..90"', "7", "coin.toml").draws["q1"].is_vetted
    draw = editor.draft.draws["q1"]
    assert (draw.is_vetted, draw.variant.problem.variables) == (True, {"x": 7, "y": y})


def test_a_question_keeps_its_draw_when_another_is_put_before_it(tmp_path):
    editor = Editor(tmp_path, MOVE_STAY + SUM)
    before = editor.numbers
    editor.edit(MOVE_STAY, GREEDY + MOVE_STAY)
    assert [editor.numbers["q2"], editor.numbers["q3"]] == [before["q1"], before["q2"]]


def test_the_ideas_that_a_class_shares_stay_through_an_edit(tmp_path):
    editor = Editor(tmp_path, SUM + '[[questions]]\ntemplate = "concepts"\ntitle = "Ideas"\n')
    editor.wish(another_draw=frozenset(["q1"]))
    before = editor.numbers
    editor.edit("Ideas", "True or false")
    assert editor.numbers == before


def test_another_draw_changes_one_question_and_another_paper_changes_all(tmp_path):
    editor = Editor(tmp_path, GREEDY + SUM)
    first = editor.numbers
    editor.wish(another_draw=frozenset(["q2"]))
    second = editor.numbers
    assert (second["q1"] == first["q1"], second["q2"] == first["q2"]) == (True, False)
    editor.wish(another_paper=True)
    assert not {*editor.numbers.values()} & {*first.values(), *second.values()}


def test_few_variants_are_all_shown_in_turn_with_a_note(tmp_path):
    (tmp_path / "coin.toml").write_text(COIN.replace("1..90", "3..5").replace('"100..190"', "100"))
    editor, seen = Editor(tmp_path, '[[questions]]\ntemplate = "coin"\n'), []
    for _ in range(6):
        seen.append(editor.numbers["q1"])
        editor.wish(another_paper=True)
    assert len({*seen[:3]}) == 3
    assert seen[3:] == seen[:3]
    assert any("found only 3" in note for note in editor.draft.notes)


def test_each_question_of_a_group_can_be_seen_and_an_edit_brings_it_into_view(tmp_path):
    editor = Editor(tmp_path, f'pick = {{ a = 1 }}\n{SUM}group = "a"\n{GREEDY}group = "a"\ntitle = "Old"\n')
    for id in ("q2", "q1"):
        editor.wish(to_see=(id,))
        assert editor.on_paper == [id]
    editor.edit("Old", "New")
    assert editor.on_paper == ["q2"]


def test_an_own_templates_code_and_wording_are_followed(tmp_path):
    classroom.new_template("savings", tmp_path)
    editor = Editor(tmp_path, '[[questions]]\ntemplate = "savings"\n')
    editor.edit("YEARS = 3", "YEARS = 2  # fewer", "savings/problem.py")
    assert len(editor.draft.draws["q1"].variant.key["balances"]) == 2
    editor.edit("<< deposit >>", "some", "savings/question.md")
    assert "deposit" in editor.draft.faults[0]


def test_an_image_is_followed_even_before_it_exists(tmp_path):
    text = '[[questions]]\ntemplate = "fixed"\ntext = "?"\nanswer = 3\nimage = "a/b.png"\nalt = "B"\n'
    files = Editor(tmp_path, text).files
    before = files.stamps()
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "b.png").write_bytes(b"")
    assert files.stamps() != before


@pytest.mark.parametrize("target", ["coin.toml", "coin", "savings", "discounted-sum"])
def test_a_scenario_or_a_template_is_previewed_alone(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "coin.toml").write_text(COIN)
    classroom.new_template("savings")
    [item] = redraft(ExamFiles(target).read(), "seed").paper.items
    assert item.question.id == target.removesuffix(".toml")


@pytest.mark.parametrize(("target", "told"), [("a.toml", "no such"), (".", "no such"), ("ucv", "mean 'ucb'")])
def test_a_name_of_nothing_is_refused(tmp_path, monkeypatch, target, told):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=told):
        ExamFiles(target)
