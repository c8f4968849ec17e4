import re
import signal
import subprocess
import sys

import httpx
import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from bellmark import classroom
from bellmark.app.cli import cli


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exam.toml").write_text('cover = "Good luck."\n[[questions]]\ntemplate = "discounted-sum"\n')
    return tmp_path


def preview(*options):
    return CliRunner().invoke(cli, ["preview", "exam.toml", *options])


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_out_writes_a_marked_paper_and_private_solutions_and_issues_nothing(home):
    assert "solutions to draft-solutions.pdf" in preview("--out", "draft.pdf").output
    assert {path.name for path in home.iterdir()} == {
        "exam.toml",
        "draft.pdf",
        "draft-solutions.pdf",
        ".gitignore",
    }
    assert "/draft-solutions.pdf" in (home / ".gitignore").read_text()
    assert (home / "draft-solutions.pdf").stat().st_mode & 0o077 == 0
    paper, solutions = (
        [p.extract_text() for p in PdfReader(f"draft{n}.pdf").pages] for n in ("", "-solutions")
    )
    assert len(paper) > 1
    assert all("cannot be graded" in page for page in paper + solutions)
    assert ("Solution" in "".join(paper), "Solution" in "".join(solutions)) == (False, True)


def test_a_draft_replaces_a_draft_and_neither_reads_nor_changes_what_was_issued(home):
    def solutions(seed):
        return PdfReader(classroom.preview(home, seed=seed).solutions).pages[0].extract_text()

    before = solutions(1)
    classroom.build(home, variants=2, seed=1, to="html")
    issued = {path: data for path, data in files_in(home).items() if path.suffix != ".pdf"}
    assert solutions(2) != solutions(1) == before
    assert files_in(home).items() >= issued.items()


@pytest.mark.parametrize("name", ["draft.pdf", "draft-solutions.pdf"])
def test_out_overwrites_nothing_else(home, name):
    (home / name).write_text("My thesis")
    before = files_in(home)
    assert f"{name}: exists and is not a draft" in preview("--out", "draft.pdf").output
    assert files_in(home) == before


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--out exam.toml", "name of a PDF"),
        ("--out a/b.pdf", "no folder a"),
        ("--out a.pdf --port 1", "no use"),
    ],
)
def test_a_bad_option_is_explained(home, options, told):
    result = preview(*options.split())
    assert (result.exit_code, told in result.output) == (1, True)


def test_the_command_starts_on_a_bad_file_and_stops_cleanly(home):
    (home / "exam.toml").write_text("title = 'Quiz'\n[[questions]\n")
    command = [sys.executable, "-m", "bellmark.app", "preview", ".", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = re.search(r"http://127\.0\.0\.1:\d+/\S+/", process.stdout.readline())[0]
            pdf = httpx.get(f"{link}draft.pdf", trust_env=False, timeout=60)
            view = httpx.get(f"{link}view", trust_env=False, timeout=60).json()
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)
    assert (pdf.status_code, view["error"]["line"]) == (409, 2)
