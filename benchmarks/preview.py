"""The time from saving an exam file to the change showing in `bellmark preview`, in Chromium.

python benchmarks/preview.py [--runs 5] [--cpu] [--exam "8, mixed"]
"""

import argparse
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from bellmark import classroom
from bellmark.app.preview.view import pages_of
from bellmark.generator.drafts.draft import Draft, redraft, vetting
from bellmark.generator.drafts.reading import ExamFiles
from bellmark.templates.catalog import story_names, template_names

_DONE = "document.body.dataset.state == 'done'"
_PAPER = "document.querySelector('#paper').textContent"
_VETTED = "!document.querySelector('.unvetted')"


def exams() -> dict[str, list[str]]:
    """Return each exam's templates, apart from the two questions that are edited."""
    every = [name for name in template_names() if name != "fixed"]
    drills = [name for name in every if name not in story_names()]
    return {
        "2": [],
        "8, mixed": every[::5][:6],
        "8, stories": story_names()[:6],
        "8, drills": drills[-6:],
        f"{len(every) + 2}": every,
    }


def write_exam(home: Path, templates: Sequence[str]) -> None:
    classroom.copy("race-car", "rally", home)
    entries = [
        'template = "q-learning-trace"\ntitle = "Words 0"\npoints = 10\nset = { alpha = 0.9 }',
        'template = "rally"',
        *(f'template = "{name}"' for name in templates),
    ]
    (home / "exam.toml").write_text("".join(f"[[questions]]\n{entry}\n\n" for entry in entries))


EDITS = {
    # The file, the pattern to replace, and the new text, with the number of the run.
    "Title": ("exam.toml", r"Words \d+", "Words {}"),
    "Points": ("exam.toml", r"points = \d+", "points = 1{}"),
    "A pinned number": ("exam.toml", r"alpha = [\d.]+", "alpha = 0.{}"),
    "A story's words": ("rally.toml", r"story = '''\n(Lap \d+. )?", "story = '''\nLap {}. "),
    "A story's numbers": ("rally.toml", r"(?m)^penalty = .*", "penalty = 3{}"),
}


@contextmanager
def previewing(home: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "bellmark.app", "preview", str(home), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)


def seconds_until(page: Page, condition: str, start: float) -> float:
    page.wait_for_function(f"() => {condition}", timeout=300_000)
    return time.perf_counter() - start


def measure(page: Page, home: Path, runs: int) -> Iterator[str]:
    start = time.perf_counter()
    with previewing(home) as link:
        page.goto(link)
        first = seconds_until(page, "document.querySelector('.question')", start)
        yield f"{first:.1f} / {seconds_until(page, _VETTED, start):.1f}"
        seconds_until(page, _DONE, start)
        for file, pattern, edit in EDITS.values():
            times: list[tuple[float, float]] = []
            for run in range(1, runs + 1):  # with no pause, so the last edit's checks may still be running
                text = edit.format(run)
                page.evaluate(f"window.before = {_PAPER}")
                (home / "saving").write_text(re.sub(pattern, text, (home / file).read_text(), count=1))
                start = time.perf_counter()
                (home / "saving").replace(home / file)
                has_edit = f"{_PAPER} != window.before"
                times.append((seconds_until(page, has_edit, start), seconds_until(page, _VETTED, start)))
            shows, vetted = zip(*times, strict=True)
            yield f"{median(shows):.2f} ({max(shows):.2f}) / {median(vetted):.2f}"
            seconds_until(page, _DONE, start)


def vetted(draft: Draft) -> Draft:
    return next(one for one in vetting(draft) if all(draw.is_vetted for draw in one.draws.values()))


def cpu_seconds(home: Path, runs: int) -> Iterator[str]:
    """Yield the CPU time from each edit to its HTML, which other work on the machine hardly changes."""
    files = ExamFiles(home)
    draft = vetted(redraft(files.read(), "benchmark"))
    pages_of(draft)
    for file, pattern, edit in EDITS.values():
        times: list[float] = []
        for run in range(1, runs + 1):
            (home / file).write_text(re.sub(pattern, edit.format(run), (home / file).read_text(), count=1))
            start = time.process_time()
            pages_of(draft := redraft(files.read(draft.reading), draft))
            times.append(time.process_time() - start)
        yield f"{median(times):.2f}"
        draft = vetted(draft)


def table(names: Sequence[str], columns: Sequence[str], cells: Callable[[Path], Iterator[str]]) -> None:
    print("| Questions |", " | ".join(columns), "|\n|" + " --- |" * (len(columns) + 1))
    for name in names or exams():
        with TemporaryDirectory() as home:
            write_exam(Path(home), exams()[name])
            print(f"| {name} |", " | ".join(cells(Path(home))), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, choices=range(1, 9))
    parser.add_argument("--cpu", action="store_true", help="Time only the way to the HTML, with no browser.")
    parser.add_argument("--exam", action="append", choices=exams(), help="Time only this exam.")
    options = parser.parse_args()
    if options.cpu:
        table(options.exam, list(EDITS), lambda home: cpu_seconds(home, options.runs))
        return
    print("Seconds until the edit shows: median (worst) / median until the draw is vetted.\n")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        table(options.exam, ["Start", *EDITS], lambda home: measure(page, home, options.runs))


if __name__ == "__main__":
    main()
