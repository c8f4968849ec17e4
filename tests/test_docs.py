"""The manual's commands and code run, its links lead somewhere, and the examples work."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from bellmark.classroom import build, score

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def fences(page):
    return [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]


def run_python(arguments, folder):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{arguments}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {"console", "python"} & {f.info for f in fences(page)}],
    ids=lambda p: p.name,
)
def test_a_page_runs_in_a_copy_of_the_midterm(page, tmp_path):
    """A block that names a file is written to it; `console` and `python` blocks are run, in order."""
    for name in ("exam.toml", "roster.csv"):
        shutil.copy(ROOT / "examples" / "midterm" / name, tmp_path)
    for fence in fences(page):
        language, _, name = fence.info.partition(" ")
        if name:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(fence.content, "utf-8")
        elif language == "python":
            run_python(["-c", fence.content], tmp_path)
        elif language == "console":
            for command in re.findall(r"(?m)^\$ (.*)", fence.content):
                program, *arguments = shlex.split(command, comments=True)
                assert program == "bellmark"
                run_python(["-m", "bellmark.app", *arguments], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    inlines = (
        child for token in MarkdownIt().parse(page.read_text("utf-8")) for child in token.children or ()
    )
    for target in filter(None, (child.attrs.get("href") or child.attrs.get("src") for child in inlines)):
        if "://" not in target:
            file, _, anchor = target.partition("#")
            path = page.parent / file if file else page
            assert path.exists(), target
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
                assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}, (
                    target
                )


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme]


def test_the_gallery_is_up_to_date():
    run_python(["docs/make_gallery.py", "--check"], ROOT)


@pytest.mark.parametrize("name", sorted(path.parent.name for path in ROOT.glob("examples/*/exam.toml")))
def test_an_example_builds_with_nothing_waived_and_its_key_earns_full_marks(name, tmp_path):
    generated = shutil.ignore_patterns("out", "*.lock", "*.review*")
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=generated)
    built = build(examples / name, roster=examples / "midterm" / "roster.csv", to="html", seed=1)
    assert len(built.notes) == 1  # only the advice to back up the lock
    results = score(examples / name, built.folder / "instructor" / "key.csv")
    keyed = [
        part
        for student in results.students
        for question in student.questions.values()
        for part in question.parts.values()
        if part.marks.status != "manual"
    ]
    assert len(keyed) >= 8 * 4
    assert all(part.points == part.out_of for part in keyed)
