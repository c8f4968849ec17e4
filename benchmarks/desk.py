"""Settle a scanned stack at the desk, in Chromium, and compare the scores with those of its typed twin.

    PYTHONPATH=tests python benchmarks/desk.py EXAM TYPED.csv [--pages TRUTH.json]

EXAM.scans must exist, and each student must have a paper of their own. The exam's folder is copied first,
so it is left as it was. TYPED.csv has the columns that `simulate` writes. TRUTH.json is for a stack with
stray pages: its "pages" lists [student, paper's code, page number] for each page, in the order of the stack.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from bellmark import classroom
from bellmark.classroom.scans.store import Scans, scans_folder
from support.desk_marker import Marker


def settle(exam: Path, twin: Path, strays: dict[str, list[object]]) -> None:
    command = [sys.executable, "-m", "bellmark.app", "review", str(exam), "--no-browser"]
    start = time.perf_counter()
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            link = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            print(f"The desk opened in {time.perf_counter() - start:.1f} s.", flush=True)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(300_000)
            marker = Marker(page, link, exam, twin, strays)
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})
            opening = cpu_seconds(server.pid)
            marker.settle()
            report(marker)
            # On a busy machine these say more than the waits. They include loading the next screen.
            metrics = {row["name"]: row["value"] for row in tools.send("Performance.getMetrics")["metrics"]}
            serving, drawing = cpu_seconds(server.pid) - opening, metrics["TaskDuration"]
            print(
                f"CPU time: {opening:.1f} s to open; for a screen with all its keys, "
                f"{1000 * serving / marker.screens:.0f} ms in the server and "
                f"{1000 * drawing / marker.screens:.0f} ms in the page."
            )
        finally:
            server.send_signal(signal.SIGINT)


def cpu_seconds(process: int) -> float:
    """Return a running process's CPU time so far, or NaN on a system without /proc."""
    status = Path(f"/proc/{process}/stat")
    if not status.exists():
        return float("nan")
    user, system = status.read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def report(marker: Marker) -> None:
    print(
        f"{marker.keystrokes:,} keystrokes on {marker.screens:,} screens; "
        f"{marker.boxes:,} boxes looked at, {marker.corrections:,} corrected."
    )
    waits = marker.waits
    groups = {
        "Keys that save": [ms for key, kind, ms in waits if key == "Enter" and kind != "overview"],
        "Other keys": [ms for key, _, ms in waits if key != "Enter"],
    }
    for name, times in groups.items():
        if len(times) > 1:
            slow, high = sum(ms > 100 for ms in times), quantiles(times, n=20, method="inclusive")[-1]
            print(
                f"{name}: median {median(times):.0f} ms, 95th percentile {high:.0f} ms, "
                f"slowest {max(times):.0f} ms; {slow} of {len(times):,} over 100 ms."
            )
    if hasattr(os, "getloadavg"):
        print(f"Load average {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")


def points(results: object) -> dict[str, object]:
    return {s.student.id: (s.total, [q.points for q in s.questions.values()]) for s in results.students}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("exam", type=Path)
    parser.add_argument("typed", type=Path)
    parser.add_argument("--pages", type=Path)
    options = parser.parse_args()
    truth = json.loads(options.pages.read_bytes())["pages"] if options.pages else []
    with TemporaryDirectory() as scratch:
        left_out = shutil.ignore_patterns("out", "*.pdf", "*.review*")
        exam = (
            shutil.copytree(options.exam.parent, Path(scratch, "exam"), ignore=left_out) / options.exam.name
        )
        typed = points(classroom.score(exam, options.typed))
        stray_pages = Scans.open(scans_folder(exam)).strays()
        settle(exam, options.typed, {page.id: truth[page.number - 1][1:3] for page in stray_pages if truth})
        start = time.process_time()
        scanned = points(classroom.grade(exam, scans_folder(exam)).results)
        print(f"`grade` took {time.process_time() - start:.1f} CPU seconds.")
    differing = [student for student in typed if typed[student] != scanned[student]]
    print(f"{len(typed) - len(differing)} of {len(typed)} students have the same scores as the typed twin.")
    for student in differing:
        print(f"  {student}: typed {typed[student][0]}, scanned {scanned[student][0]}")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
