"""The simulation figures of docs/reports.md: `PYTHONPATH=tests python benchmarks/key_matches.py`."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bellmark.classroom.reports.matches import Tally, find_matches
from support.classes import Class
from support.honest_class import Sitting, copying, misread, slipped

EXAM = (Path(__file__).parents[1] / "examples" / "midterm" / "exam.toml").read_text(encoding="utf-8")
BUILDS, CLASSES_PER_BUILD = 5, 10
COPIED = (("q2",), ("q3", "q4"), ("q1", "q2"))


def sitting(size: int, seed: int) -> Sitting:
    class Seeded(Class):
        def build(self, **options: object) -> object:
            return super().build(**options | {"seed": seed})

    with TemporaryDirectory() as folder:
        return Sitting(Seeded(Path(folder), EXAM, size).issued)


def measure(sittings: Sequence[Sitting], error: Callable[..., object]) -> tuple[Tally, Counter[str]]:
    total, counts = Tally(), Counter({"honest classes with a student set apart": 0})
    for build, sat in enumerate(sittings):
        for seed in range(CLASSES_PER_BUILD):
            results = sat.honest(error, f"{build}-{seed}")
            matches = find_matches(results)
            total += matches.total
            counts["honest classes with a student set apart"] += any(f.unusual for f in matches.findings)
            for questions in COPIED:
                findings = find_matches(copying(results, seed, seed + 1, *questions)).findings
                copier = [finding for finding in findings if finding.student.id == str(seed)]
                counts[f"copier of {questions} set apart"] += any(finding.unusual for finding in copier)
    return total, counts


if __name__ == "__main__":
    for size in (30, 300):
        sittings = [sitting(size, seed) for seed in range(1, BUILDS + 1)]
        for error in (slipped, misread):
            print(f"{size} students, {error.__name__}", *measure(sittings, error), sep="\n  ")
