import gzip
import hashlib
import json
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from bellmark.app.cli import cli
from bellmark.app.practice import runtime
from bellmark.app.practice.export import export_site
from bellmark.app.practice.quiz import load_quiz
from bellmark.templates.framework.errors import InputError
from support.npm import NODE_MODULES, npm_package
from support.practice import EVERY_KIND, hosting, write_exam, write_template


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A small stand-in for Pyodide's release, on loopback."""
    folder = tmp_path / "release"
    folder.mkdir()
    for name in runtime.CHECKSUMS:
        (folder / name).write_text(name)
    checksums = {name: hashlib.sha256(name.encode()).hexdigest() for name in runtime.CHECKSUMS}
    monkeypatch.setattr(runtime, "CHECKSUMS", checksums)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    with hosting(folder) as address:
        monkeypatch.setattr(runtime, "RELEASE", address)
        yield folder


def export(folder, count=3, topics=("move-stay",), **options):
    return export_site(load_quiz(topics=topics), folder, count=count, **options)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_pinned_release_is_the_one_that_tests_install():
    manifest = json.loads((NODE_MODULES.parent / "package.json").read_bytes())
    assert manifest["devDependencies"]["pyodide"] == runtime.VERSION


def test_the_command_downloads_the_runtime_once_and_draws_different_questions(release, tmp_path):
    command = ["practice", "--export", "site", "--topic", "move-stay", "--count", "60"]
    assert "60 questions on 1 topic" in CliRunner().invoke(cli, command).output
    first = contents(tmp_path / "site")
    assert (tmp_path / "site/pyodide/pyodide.asm.js").read_text() == "pyodide.asm.mjs"
    questions = json.loads(gzip.decompress((tmp_path / "site/questions/0-0.bin").read_bytes()))
    assert len({question["html"] for question in questions}) == len(questions) > 1
    (release / "pyodide.mjs").unlink()
    assert CliRunner().invoke(cli, command).exit_code == 0
    assert contents(tmp_path / "site") == first


def test_a_site_drawn_on_every_core_is_the_same_as_one_drawn_on_one(tmp_path, monkeypatch):
    pyodide, topics = npm_package("pyodide"), ["move-stay", "discounted-sum"]
    options = ["--export", "shared", "--count=60", f"--pyodide={pyodide}", *(f"--topic={t}" for t in topics)]
    # A test's own process may have threads, and then never forks.
    subprocess.run([sys.executable, "-m", "bellmark.app", "practice", *options], cwd=tmp_path, check=True)
    monkeypatch.setattr("bellmark.generator.cores._MOST_WORKERS", 1)
    export(tmp_path / "alone", 60, topics, pyodide=pyodide)
    assert contents(tmp_path / "shared") == contents(tmp_path / "alone")


def test_each_part_of_a_scenario_counts_as_a_question(release, tmp_path):
    assert export(tmp_path / "site", count=10, topics=["race-car"]).questions == {"race-car": 2}


@pytest.mark.parametrize("from_folder", [False, True])
@pytest.mark.parametrize("damage", [lambda path: path.write_text("changed"), lambda path: path.unlink()])
def test_a_runtime_that_is_not_the_pinned_one_is_refused(release, tmp_path, damage, from_folder):
    damage(release / "pyodide.asm.wasm")
    with pytest.raises(InputError, match=r"pyodide\.asm\.wasm.*npm install pyodide@"):
        export(tmp_path / "site", pyodide=release if from_folder else None)
    assert not (tmp_path / "site").exists()


def test_an_oversized_download_is_refused(release, tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "MAX_BYTES", 5)
    with pytest.raises(InputError, match="is larger"):
        export(tmp_path / "site")


def test_a_users_file_is_never_replaced(release, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text("My course")
    with pytest.raises(InputError, match=r"index\.html.*export to another folder"):
        export(site)
    assert list(contents(site).values()) == [b"My course"]


def test_exporting_again_removes_only_its_own_old_files(release, tmp_path):
    site = tmp_path / "site"
    export(site, topics=["move-stay", "epsilon-greedy"])
    (site / "questions/notes.txt").write_text("mine")
    export(site)
    assert not list(site.glob("questions/1-*"))
    assert (site / "questions/notes.txt").read_text() == "mine"


def test_an_exams_folder_is_not_made_into_a_site(release, tmp_path):
    write_exam(tmp_path).with_suffix(".lock").write_text("{}")
    with pytest.raises(InputError, match="must never be published"):
        export(tmp_path)


def test_an_own_template_ships_only_its_python_and_only_if_a_browser_can_run_it(release, tmp_path):
    write_template(tmp_path / "plain")
    write_template(tmp_path / "heavy", "import numpy\n" + EVERY_KIND)
    (tmp_path / "plain/notes.txt").write_text("private")
    site = export(tmp_path / "site", topics=["plain", "heavy"])
    assert list(site.questions) == ["plain"]
    assert "heavy is left out" in site.notes[0] and "numpy" in site.notes[0]
    with zipfile.ZipFile(tmp_path / "site/bellmark.zip") as packed:
        own = [entry.filename for entry in packed.infolist() if "own-" in entry.filename and entry.file_size]
    assert own == ["own-templates/plain/problem.py"]
