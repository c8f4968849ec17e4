"""The figures of docs/grading.md: `PYTHONPATH=tests python benchmarks/fit.py [CLASSES [LARGEST [SEED]]]`."""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from support.fit_classes import EXAMS, Locks, held_up


def main(classes: int = 1000, largest: int = 300, seed: int = 0) -> None:
    totals: Counter[str] = Counter()
    for number, (name, exam) in enumerate(EXAMS.items()):
        count = len(range(number, classes, len(EXAMS)))
        with TemporaryDirectory() as folder:
            locks = Locks(Path(folder), exam, max(largest, 100), seed)
            honest = held_up(locks, f"{name} {seed}", count, 5, largest)
            wrong = held_up(locks, f"wrong {name} {seed}", count, 8, largest, lambda question: True)
            faults = {
                "honest, but held up": [(size, share) for size, share, _, holds in honest if holds],
                "wrong lock, but not stopped": [
                    (size, share) for size, share, stops, _ in wrong if not stops
                ],
            }
            for stray in ("q1", "q2", "q3", "q4") if name == "midterm" else ():
                one = held_up(locks, f"{stray} {seed}", classes // 40, 8, largest, stray.__eq__)
                faults.setdefault(f"of {classes // 40 * 4} with one stray question, not held", []).extend(
                    (size, share) for size, share, _, holds in one if not holds
                )
        for fault, cases in faults.items():
            totals[fault] += len(cases)
            print(f"{name}: {fault}: {[f'{size} at {share:.0%}' for size, share in cases]}", flush=True)
    print(f"Of {classes} classes:", dict(totals))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
