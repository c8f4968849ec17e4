import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.generator.drafts.draft import redraft, vetting
from bellmark.generator.drafts.error_lines import place_of
from bellmark.generator.drafts.reading import ExamFiles
from bellmark.generator.pages.handout import papers_and_solutions
from bellmark.templates.framework.errors import InputError

EXAM = '''title = "Quiz"
instructions = """
Closed book.
No phones."""

[[questions]]
template = "move-stay"
points = 4
set = { discount = 0.9 }
wording = """
First line.
Second << discount >>.
"""

[canvas]
attempts = 1

[[questions]]
id = "coin"
template = "scenario"
story = """
A coin pays << x >>, and z is a letter.
Then it pays << y >>.
"""
[questions.variables]
x = "1..9"
y = "x + 2"
[[questions.parts]]
ask = "number"
text = "Add them.\\nQuickly."
answer = "x + y"
[[questions.parts]]
ask = "number"
text = """
Now this.
Multiply them."""
answer = "x * y"

[[questions]]
template = "loop"   # in its own file

[[questions]]
template = "savings"

[[questions]]
template = "fixed"
text = "How many?"
answer = 3
'''
LOOP = """story = "Stay or leave."
discount = 0.5
terminal = "out"
variables = { r = "1..9" }
transitions = [
  ["in", "leave", "out", 1, 4],
  ["in", "stay", "in", 1, "r"],
]
parts = [
  { ask = "v", horizon = 1 },
  { name = "later", ask = "q", horizon = 2 },
]
"""
FAULTS = {
    "exam.toml": [
        ("points = 4", "points = "),
        ("answer = 3", 'answer = """3'),
        ("title", "titel"),
        ("points = 4", "pionts = 4"),
        ("points = 4", "points = -4"),
        ("attempts = 1", "attempts = 0"),
        ("0.9", "7"),
        ("discount = 0.9", "gama = 0.9"),
        ("move-stay", "move-sty"),
        ("No phones", r"\\(\\foo\\)"),
        ("<< discount", "<< discont"),
        ("<< y", "<< z"),
        ("x + 2", "x + w"),
        ("x * y", "x * * y"),
        ("Quickly", "<< w >>"),
        ("Multiply", r"\\(\\bad{x}\\)"),
        ('"number"', '"numbr"'),
        ("# in its own file", '\nset = { r = "w" }'),
        ("How many?", r"\\(\\foo\\)"),
        ("answer = 3", 'image = "absent.png"\nalt = "A"\nanswer = 3'),
    ],
    "loop.toml": [
        ("0.5", "0.5.5"),
        ('1, "r"', '1, "rr"'),
        ('1, "r"', '0.5, "r"'),
        ("horizon = 2", "horizn = 2"),
        ("horizon = 2", "horizon = -2"),
    ],
    "savings/problem.py": [("YEARS = 3", "YEARS = = 3"), ("[self.opening]", "[1 / 0]")],
    "savings/question.md": [("Find the", "<< absent >>")],
}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "exam.toml").write_text(EXAM)
    (tmp_path / "loop.toml").write_text(LOOP)
    classroom.new_template("savings", tmp_path)
    return tmp_path


def spoil(file, old, new):
    """Returns the line of the edit."""
    before, found, after = file.read_text().partition(old)
    assert found
    file.write_text(before + new + after, newline="\r\n")
    return before.count("\n") + 1 + new.startswith("\n")


def message_for(target):
    with pytest.raises(InputError) as caught:
        next(papers_and_solutions(redraft(ExamFiles(target).read(), "seed").print_run()))
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "old", "new"), [(n, *edit) for n, edits in FAULTS.items() for edit in edits]
)
def test_an_error_leads_to_the_line_that_was_spoilt(home, name, old, new):
    line = spoil(home / name, old, new)
    assert place_of(message_for(home)) == (home / name, line)


def test_a_scenario_that_is_previewed_alone_has_lines_too(home):
    line = spoil(file := home / "loop.toml", "horizon = 2", "horizon = -2")
    assert place_of(message_for(file), file) == (file, line)


def test_a_hidden_value_leads_to_the_wording(tmp_path):
    (file := tmp_path / "exam.toml").write_text('[[questions]]\ntemplate = "move-stay"\nwording = "Guess."\n')
    *_, draft = vetting(redraft(ExamFiles(file).read(), "seed"))
    assert {place_of(fault) for fault in draft.faults} == {(file, 3)}


@pytest.mark.parametrize(
    "message", ["", "absent.toml: title: bad", "x" * 5000 + ", line 3: bad", "\0.toml: bad"]
)
def test_a_message_about_no_file_has_no_place(message):
    assert place_of(message) is None


def test_the_command_line_gives_the_line_too(home):
    line = spoil(home / "loop.toml", "horizon = 2", "horizon = -2")
    result = CliRunner().invoke(cli, ["build", str(home), "--variants", "1"])
    assert result.output.endswith(f" (loop.toml, line {line})\n")
