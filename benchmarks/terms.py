"""Random terms with perfect students: `PYTHONPATH=tests python benchmarks/terms.py [TERMS [FIRST SEED]]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from support.term import Term


def main(terms: int = 1000, first: int = 0) -> None:
    final_scores = failures = 0
    for seed in range(first, first + terms):
        with TemporaryDirectory() as folder:
            term = Term(Path(folder), seed)
            try:
                term.play(12)
            except AssertionError as error:
                failures += 1
                print(f"Seed {seed}: {error}", flush=True)
            final_scores += term.final_scores
    print(f"{terms} terms, {final_scores} final scores. Terms with a wrong one: {failures}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
