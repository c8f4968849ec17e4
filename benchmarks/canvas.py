"""Time the Canvas commands and the mail merge: python benchmarks/canvas.py [SIZE ...]

A class sits the example midterm as a quiz in the tests' stand-in for Canvas, which runs in this process. Each
command runs once. Its CPU time leaves out the stand-in, and its clock time includes the pauses between
polls of Canvas's jobs. The stand-in answers at once, so add a real Canvas's delay for each request.
The script needs the `test` extra, and Linux or macOS.
"""

import argparse
import os
import platform
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from classes import EXAMPLES
from measuring import run, shown

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.canvas_class import CanvasClass, users
from support.canvas_server import TOKEN, running

RESPONSES = "exam.canvas-responses.csv"


def measure(scratch: Path, size: int) -> None:
    exam = (EXAMPLES / "midterm" / "exam.toml").read_text(encoding="utf-8")
    group = CanvasClass(Path(mkdtemp(dir=scratch)), exam, variants=None)
    with running(users(size)) as canvas:
        os.environ.update(CANVAS_URL=f"{canvas.url}/courses/42", CANVAS_TOKEN=TOKEN)

        def timed(job: str, line: str) -> None:
            start = time.perf_counter()
            cost = run("bellmark", line.split(), group.folder)
            clock, requests = time.perf_counter() - start, len(canvas.requests + canvas.storage_requests)
            print(f"  {job:32}{shown(cost.seconds):>9}{shown(clock):>9}{requests:>10}", flush=True)
            canvas.requests.clear()
            canvas.storage_requests.clear()

        print(f"\n{f'{size} students':34}{'CPU':>9}{'clock':>9}{'requests':>10}")
        timed("push", "canvas push exam.toml")
        (quiz,) = canvas.assignments
        quiz.published = True
        group.sit(quiz, canvas.users)
        timed("pull", "canvas pull exam.toml")
        post = f"canvas post exam.toml {RESPONSES} --yes"
        canvas.add("Paper exam", quiz.points)
        timed("post, totals", f"{post} --totals --assignment {canvas.assignments[-1].id}")
        timed("post, each question", post)
        timed("post --feedback, after that", f"{post} --feedback")
        timed("post --feedback, nothing new", f"{post} --feedback")
        timed("feedback, for a mail merge", f"feedback exam.toml {RESPONSES} --roster exam.canvas-roster.csv")
        print(f"  PDFs attached: {sum(len(grade.files) for grade in quiz.grades.values())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 300], metavar="SIZE")
    sizes = parser.parse_args().sizes
    with TemporaryDirectory() as scratch:
        # An installed package has compiled bytecode. An untimed class of one writes it, outside the checkout.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        with redirect_stdout(None):
            measure(Path(scratch), 1)
        print(f"Python {platform.python_version()}, {os.cpu_count()} cores.")
        for size in sizes:
            measure(Path(scratch), size)


if __name__ == "__main__":
    main()
