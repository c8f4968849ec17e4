"""What Bellmark is timed against: an earlier commit, text2qti packaging questions, and sympy checking."""

import random
import shutil
import subprocess
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from measuring import Cost, run

QUESTIONS = 1200
_STEM = r"The rewards are {0}, {1} and then {2} for ever. With $\gamma = {3}$, what is the return $G$?"
_FEEDBACK = r"$G = {0} + {1} \cdot {2} + {1}^2 \cdot {3:g} = {4:.2f}$."


def source_of(commit: str, folder: Path) -> str:
    """Unpack a commit of this clone, and return the `PYTHONPATH` under which `bellmark` runs that commit."""
    archive = folder / f"{commit}.tar"
    command = ["git", "archive", "--prefix=bellmark/", "--output", str(archive), commit]
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True)
    shutil.unpack_archive(archive, folder / commit)
    (folder / commit / "bellmark" / "__init__.py").touch()  # so that it hides the installed package
    return str(folder / commit)


def text2qti(folder: Path) -> Cost:
    """Time text2qti on a quiz of numeric questions. It only links to formulas, so it uses no network."""
    drawn = random.Random(0).sample(list(product((0.5, 0.6, 0.8, 0.9), *[range(1, 13)] * 3)), QUESTIONS)
    lines = ["Quiz title: Midterm\n"]
    for number, (discount, first, second, later) in enumerate(drawn, 1):
        forever = later / (1 - discount)
        total = first + discount * second + discount**2 * forever
        stem = _STEM.format(first, second, later, discount)
        feedback = _FEEDBACK.format(first, discount, second, forever, total)
        lines.append(f"{number}. {stem}\n... {feedback}\n= {total:.2f} +- 0.01\n")
    (folder / "quiz.txt").write_text("\n".join(lines), encoding="utf-8")
    return run("text2qti", ["quiz.txt"], folder)


def sympy_checker(key: Any) -> Callable[[str], bool]:
    """Return a sympy checker for a formula, `Fraction` or matrix. Like a grader, it reads the key once."""
    from sympy import Matrix, Rational, Symbol, parse_expr, simplify

    names, tolerance = {"gamma": Symbol("gamma")}, Rational(1, 100)
    if isinstance(key, str):
        formula = parse_expr(key, names)
        return lambda typed: simplify(parse_expr(typed, names) - formula) == 0
    if isinstance(key, Fraction):
        number = Rational(key)
        return lambda typed: bool(abs(parse_expr(typed) - number) <= tolerance)
    matrix = Matrix(key)
    return lambda typed: all(abs(gap) <= tolerance for gap in Matrix(parse_expr(typed)) - matrix)
