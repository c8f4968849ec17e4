import csv
import json
import shutil
from pathlib import Path

import pytest

from bellmark.classroom import build, init
from bellmark.generator.files.run_lock import sole_use_of
from bellmark.generator.issuing.lock import read_lock
from bellmark.templates.framework.errors import InputError

EXAM = """
title = "Quiz"
[[questions]]
id = "q1"
template = "move-stay"
points = 4
[[questions]]
id = "q2"
template = "discounted-sum"
set = { discount = 0.9 }
"""
IDS = ["007", "12", "13", "14"]


class Folder:
    def __init__(self, path, text=EXAM):
        path.mkdir(exist_ok=True)
        self.path, self.exam, self.out = path, path / "exam.toml", path / "out"
        self.exam.write_text(text, "utf-8")

    def build(self, ids=IDS, to="html", **options):
        roster = self.path / "roster.csv"
        roster.write_text("id\n" + "\n".join(ids))
        return build(self.exam, roster=roster, to=to, **options)

    def edit(self, old, new):
        self.exam.write_text(self.exam.read_text("utf-8").replace(old, new), "utf-8")

    def key(self, under=""):
        with (self.out / under / "instructor" / "key.csv").open(newline="") as file:
            return {
                (row["student"], row["question"]): (row["code"], row["answer"])
                for row in csv.DictReader(file)
            }

    def files(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}

    @property
    def lock(self):
        return read_lock(self.path / "exam.lock")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "exam")


def test_the_first_build_says_to_back_up_the_lock(folder):
    assert any("back it up" in note for note in folder.build().notes)
    assert not folder.build().notes


def test_the_seed_is_secret_and_random(folder, tmp_path):
    other = Folder(tmp_path / "other")
    folder.build(), other.build()
    assert folder.key() != other.key()
    assert not any(
        folder.lock.seed.encode() in data
        for path, data in folder.files().items()
        if folder.out in path.parents
    )


def test_a_variant_depends_only_on_seed_student_and_question(folder, tmp_path):
    other = Folder(
        tmp_path / "other", EXAM.replace("[[", '[[questions]]\nid = "q0"\ntemplate = "epsilon-greedy"\n[[', 1)
    )
    folder.build(seed=5), other.build(["99", *reversed(IDS)], seed=5)
    assert folder.key().items() <= other.key().items()


def test_a_late_student_and_a_new_question_change_nobodys_questions(folder):
    folder.build()
    before, paper_codes = folder.key(), set(folder.lock.papers)
    folder.edit('title = "Quiz"', 'title = "Quiz"\n[[questions]]\nid = "q0"\ntemplate = "move-stay"')
    folder.build(["1", *IDS])
    assert before.items() < folder.key().items()
    assert len(folder.key()) == 15
    assert len(set(folder.lock.papers) - paper_codes) == 1


def test_two_copies_give_a_late_student_the_same_paper(folder, tmp_path):
    folder.build()
    shutil.copytree(folder.path, tmp_path / "copy")
    copy = Folder(tmp_path / "copy")
    folder.build([*IDS, "late"]), copy.build([*IDS, "late"], only=["late"])
    assert copy.key("late").items() < folder.key().items()
    assert [path.name for path in (copy.out / "late" / "students").iterdir()] == ["late.html"]


def test_deleting_the_output_loses_nothing(folder):
    folder.build()
    before = folder.files()
    shutil.rmtree(folder.out)
    build(folder.exam, to="html")
    assert folder.files() == before


def test_lost_leading_zeros_give_nobody_a_second_paper(folder):
    folder.build()
    before = folder.key()
    folder.build(["7", *IDS[1:]])
    assert folder.key() == before


def test_last_years_folder_is_refused(folder):
    folder.build()
    with pytest.raises(InputError, match="3 of its 4 students are new"):
        folder.build(["12", "a", "b", "c"])
    assert len(folder.build(["12", "a", "b", "c"], add_students=True).papers) == 4
    assert len(folder.lock.students) == 7


def test_an_output_folder_of_another_or_a_missing_lock_is_refused(folder, tmp_path):
    folder.build()
    other = Folder(tmp_path / "other")
    other.build()
    with pytest.raises(InputError, match="another exam's lock"):
        other.build(out=folder.out)
    (folder.path / "exam.lock").unlink()
    with pytest.raises(InputError, match="restore the lock"):
        folder.build()
    assert not (folder.path / "exam.lock").exists()


def test_another_seed_is_refused(folder):
    folder.build(seed=1)
    with pytest.raises(InputError, match="another seed"):
        folder.build(seed=2)


def test_free_edits_keep_the_numbers(folder):
    folder.build()
    before = folder.key()
    folder.edit(
        "points = 4", 'points = 5\ntolerance = 0.5\nwording = "Find it: << figure >>"\nvoid = "remove"'
    )
    folder.edit('title = "Quiz"', 'title = "Renamed"\nconventions.discount_symbol = "beta"')
    folder.build()
    assert folder.key() == before
    assert "β" in (folder.out / "students" / "12.html").read_text("utf-8")


def test_an_edit_to_the_numbers_needs_redraw_which_keeps_the_old_variants(folder):
    folder.build()
    before, old_codes = folder.key(), set(folder.lock.variants)
    folder.edit("0.9", "0.8")
    untouched = folder.files()
    with pytest.raises(InputError, match=r"question q2 .*0\.9.*0\.8.*--redraw"):
        folder.build()
    assert folder.files() == untouched
    folder.build(redraw=True)
    assert {place[1] for place in before if folder.key()[place] != before[place]} == {"q2"}
    assert old_codes < set(folder.lock.variants)
    assert [paper.issue for paper in folder.lock.papers.values() if paper.recipient == "12"] == ["1", "2"]


def test_formats_that_an_edit_outdates_are_removed_and_others_kept(folder):
    folder.build(to="latex")
    folder.build(to="html")
    assert (folder.out / "students" / "12.tex").exists()
    folder.edit("points = 4", "points = 5")
    assert "latex" in folder.build(to="html").notes[-1]
    assert not (folder.out / "students" / "12.tex").exists()


def test_a_make_up_has_new_variants_and_its_own_folder(folder):
    folder.build()
    main = folder.key()
    folder.build(only=["12"], sitting="Makeup")
    assert folder.key() == main
    assert set(folder.key("makeup")) == {("12", "q1"), ("12", "q2")}
    assert not {answer for _, answer in folder.key("makeup").values()} & {
        answer for _, answer in main.values()
    }


def test_versions_are_labelled_and_stable(folder):
    build(folder.exam, variants=2, to="html")
    before = folder.key()
    build(folder.exam, variants=3, to="html")
    assert before.items() < folder.key().items()
    assert {student for student, _ in folder.key()} == {"V1", "V2", "V3"}


def test_pick_and_shuffle_vary_by_student_and_survive_a_new_member(tmp_path):
    member = '[[questions]]\nid = "{}"\ntemplate = "epsilon-greedy"\ngroup = "g"\n'
    folder = Folder(tmp_path, "shuffle = true\npick.g = 2\n" + "".join(map(member.format, "abc")))
    ids = list(map(str, range(30)))

    def orders():
        return [tuple(item.question.id for item in paper.items) for paper in folder.build(ids, seed=1).papers]

    first = orders()
    assert {len(order) for order in first} == {2}
    assert len(set(first)) == 6
    folder.edit("pick.g = 2\n", "pick.g = 2\n" + member.format("d"))
    assert orders() == first


def test_a_corrected_fixed_key_needs_rekey(tmp_path):
    folder = Folder(tmp_path, '[[questions]]\ntemplate = "fixed"\ntext = "Two and two?"\nanswer = 5')
    folder.build()
    folder.edit("Two and", "Two plus")
    folder.build()
    folder.edit("5", "4")
    with pytest.raises(InputError, match=r"answer = 5.*answer = 4.*--rekey"):
        folder.build()
    folder.build(rekey=True)
    folder.build()
    assert folder.key()["12", "q1"][1] == "4"


def test_a_fault_in_the_wording_issues_nothing(folder):
    folder.edit("points = 4", 'wording = "<< nothing >>"')
    with pytest.raises(InputError, match=r"question q1: wording, line 1: 'nothing'"):
        folder.build()
    assert not (folder.path / "exam.lock").exists()
    assert not folder.out.exists()


def test_the_users_own_files_are_left_alone(folder):
    own = folder.out / "students" / "notes.txt"
    own.parent.mkdir(parents=True)
    own.write_text("mine")
    folder.build()
    clash = own.with_name("new.html")
    clash.write_text("also mine")
    with pytest.raises(InputError, match=r"new\.html: is not a file that Bellmark wrote"):
        folder.build([*IDS, "new"])
    folder.build(IDS[:3])
    assert (own.read_text(), clash.read_text()) == ("mine", "also mine")
    assert not own.with_name("14.html").exists()


def test_two_runs_at_once(folder):
    with sole_use_of(folder.exam), pytest.raises(InputError, match="another run"):
        folder.build()
    assert folder.build().papers


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[]", "not a lock file"),
        (lambda text: text.replace('"0.9"', '"0.8"'), "edited"),
        (lambda text: text.replace('"format":4', '"format":5'), "newer Bellmark"),
    ],
)
def test_a_damaged_lock_is_named_and_left_as_it_is(folder, damage, cause):
    folder.build()
    lock = folder.path / "exam.lock"
    lock.write_text(damage(lock.read_text()))
    before = folder.files()
    with pytest.raises(InputError, match=f"exam.lock: .*{cause}"):
        folder.build()
    assert folder.files() == before


def test_a_lock_with_other_line_ends_and_indentation_opens(folder):
    folder.build()
    lock, before = folder.path / "exam.lock", folder.lock
    lock.write_bytes(
        json.dumps(json.loads(lock.read_text()), indent=4).replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert folder.lock == before


def test_init_writes_an_exam_that_builds_and_ignores_its_secrets(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    exam = init(tmp_path)
    assert len(build(exam, variants=1, to="html").papers[0].items) == 5
    assert {"mine", "exam.lock", "out/", "*.entry*.xlsx", ".*.busy"} <= set(
        (tmp_path / ".gitignore").read_text().splitlines()
    )
    with pytest.raises(InputError, match="already exists"):
        init(tmp_path)


def test_init_from_keeps_the_questions_and_drops_the_class(tmp_path):
    from bellmark.classroom import new_template

    old = Folder(
        tmp_path / "old", 'roster = "roster.csv"\n# Mine\n[[questions]]\ntemplate = "own"\nvoid = "remove"\n'
    )
    new_template("own", old.path)
    old.build()
    (old.path / "exam.review.csv").write_text("decisions")
    exam = init(tmp_path / "new", source=old.path)
    assert {path.name for path in exam.parent.iterdir()} == {"exam.toml", "own", ".gitignore"}
    assert exam.read_text().strip() == '# Mine\n[[questions]]\ntemplate = "own"'
    assert build(exam, variants=1, to="html").papers
    assert read_lock(Path(exam).with_suffix(".lock")).seed != old.lock.seed


def test_a_build_without_a_roster_prints_the_latest_class(folder):
    def printed(**options):
        return [paper.recipient for paper in build(folder.exam, to="html", **options).papers]

    folder.build()
    key = folder.key()
    folder.build(IDS[1:])
    assert printed() == printed(sitting="again") == IDS[1:]
    folder.build(["a", "b"], add_students=True)
    assert printed() == ["a", "b", *IDS[1:]]
    assert printed(only=["007"]) == ["007"]
    assert folder.key("late").items() <= key.items()
