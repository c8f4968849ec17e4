"""The figures of docs/grading.md: `PYTHONPATH=tests python benchmarks/fit.py [CLASSES [LARGEST [SEED]]]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from support.fit_classes import EXAMS, Locks, held_up


def main(classes: int = 1000, largest: int = 300, seed: int = 0) -> None:
    held = stopped = 0
    for number, (name, exam) in enumerate(EXAMS.items()):
        count = len(range(number, classes, len(EXAMS)))
        with TemporaryDirectory() as folder:
            locks = Locks(Path(folder), exam, max(largest, 100), seed)
            honest = list(held_up(locks, f"{name} {seed}", count, 5, largest))
            wrong = list(held_up(locks, f"wrong {name} {seed}", count, 8, largest, wrong_lock=True))
        delayed = [f"{size} at {share:.0%}" + "!" * stop for size, share, stop, holds in honest if holds]
        missed = [f"{size} at {share:.0%}" for size, share, stop, _ in wrong if not stop]
        held, stopped = held + len(delayed), stopped + count - len(missed)
        print(f"{name}, {count} classes. Honest but held up: {delayed}. Not stopped: {missed}.", flush=True)
    print(f"Honest classes held up: {held} of {classes}. Wrong locks stopped: {stopped} of {classes}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
