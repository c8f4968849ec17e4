"""What Bellmark is timed against: text2qti packaging ready-made questions, and sympy checking an answer."""

import random
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from measuring import Cost, run

QUESTIONS = 1200
# A stem and its feedback. The first says what Bellmark's shortest core question and its solution say.
_WORKED = (
    r"An agent receives one reward per step, for ever. The first two are ${1}, {2}$, and every later one is "
    r"${3}$. The first reward is not discounted, so the return is $G = r_0 + \gamma r_1 + \gamma^2 r_2 + "
    r"\cdots$. Find $G$ for the discount factor $\gamma = {0}$. Give it to 2 decimal places.",
    r"The reward that comes $t$ steps after the first is multiplied by $\gamma^t$. The first two give "
    r"${1} + {0} \cdot {2} = {4:g}$. The rest is a geometric series, worth $\frac{{{3}}}{{1 - {0}}} = {5:g}$ "
    r"from its own start. It starts after two rewards, so $G = {4:g} + {0}^2 \cdot {5:g} = {6:.2f}$.",
)
_TERSE = (
    r"The rewards are {1}, {2} and then {3} for ever. With $\gamma = {0}$, what is the return $G$?",
    r"$G = {1} + {0} \cdot {2} + {0}^2 \cdot {5:g} = {6:.2f}$.",
)


def text2qti(folder: Path, *, terse: bool = False) -> Cost:
    """It links each formula to Canvas's own renderer, and so uses no network."""
    drawn = random.Random(0).sample(list(product((0.5, 0.6, 0.8, 0.9), *[range(1, 13)] * 3)), QUESTIONS)
    lines = ["Quiz title: Midterm\n"]
    for number, (discount, first, second, later) in enumerate(drawn, 1):
        head, forever = first + discount * second, later / (1 - discount)
        total = head + discount**2 * forever
        values = discount, first, second, later, head, forever, total
        stem, feedback = (text.format(*values) for text in (_TERSE if terse else _WORKED))
        lines.append(f"{number}. {stem}\n... {feedback}\n= {total:.2f} +- 0.01\n")
    (folder / "quiz.txt").write_text("\n".join(lines), encoding="utf-8")
    return run("text2qti", ["quiz.txt"], folder)


def sympy_checker(key: Any) -> Callable[[str], bool]:
    """For a formula's text, a `Fraction`, or rows of them. The key is read beforehand, as a grader's is."""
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
