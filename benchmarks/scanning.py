"""Time `bellmark scan` on a mock stack: python benchmarks/scanning.py [--papers 300] [--model PATH]

The exam has eight questions. The script needs the `scan` extra, and Linux or macOS.
"""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from classes import Class
from measuring import seconds_of, shown

from bellmark.classroom.scans.model import fetched_model
from bellmark.classroom.scans.store import FILE_NAME, Scans, scans_folder

TEMPLATES = (
    "move-stay",
    "q-learning-trace",
    "discounted-sum",
    "epsilon-greedy",
    "grid-policy",
    "concepts",
    "td-monte-carlo",
    "discount-switch",
)
SCREEN = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=300)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    model = options.model.absolute() if options.model else fetched_model().network.parent
    with TemporaryDirectory() as scratch:
        group = Class(Path(scratch), options.papers)
        questions = (
            f'[[questions]]\nid = "q{n}"\ntemplate = "{name}"\n' for n, name in enumerate(TEMPLATES, 1)
        )
        group.exam.write_text("".join(questions))
        group.build("html")
        group.bellmark("simulate", group.exam, "--out", "stack.pdf")
        start = time.perf_counter()
        cost = group.bellmark("scan", group.exam, "stack.pdf", "--model", model)
        cores = cost.seconds / (time.perf_counter() - start)
        again = group.bellmark("scan", group.exam, "stack.pdf", "--model", model)

        scans = Scans.open(scans_folder(group.exam))
        placed = scans.placed()
        pages, readings = len(placed), [reading for _, on_page in placed for reading in on_page]
        spread = readings[:: max(1, len(readings) // SCREEN)][:SCREEN]
        print(f"{pages} pages with {len(readings)} answers; {cores:.1f} of {os.cpu_count()} cores were used.")
        print(f"CPU time a page       {shown(cost.seconds / pages)}")
        print(f"Peak memory           {cost.megabytes:.0f} MB")
        print(f"On disk               {(scans.folder / FILE_NAME).stat().st_size / 1e6:.0f} MB")
        print(f"The same file again   {shown(again.seconds)}")
        print(f"{SCREEN} crops              {shown(seconds_of(lambda: [scans.crop(r.id) for r in spread]))}")
        print(f"A whole page          {shown(seconds_of(lambda: scans.picture(placed[-1][0].id)))}")


if __name__ == "__main__":
    main()
