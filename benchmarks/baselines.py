"""What Bellmark is timed against: text2qti packaging ready-made questions, and sympy checking an answer."""

import random
from itertools import product
from pathlib import Path

from measuring import Cost, run

QUESTIONS = 1200


def text2qti(folder: Path) -> Cost:
    """It links each formula to Canvas's own renderer, and so uses no network."""
    drawn = random.Random(0).sample(list(product((0.5, 0.6, 0.8, 0.9), *[range(1, 13)] * 3)), QUESTIONS)
    questions = "".join(_question(number, *numbers) for number, numbers in enumerate(drawn, 1))
    (folder / "quiz.txt").write_text(f"Quiz title: Midterm\n\n{questions}", encoding="utf-8")
    return run("text2qti", ["quiz.txt"], folder)


def _question(number: int, discount: float, first: int, second: int, third: int) -> str:
    total = first + discount * second + discount**2 * third
    return (
        f"{number}. An agent gets the rewards {first}, {second} and {third}, and then the episode ends. "
        f"With $\\gamma = {discount}$, what is the return $G_0$? Give 2 decimal places.\n"
        f"... Each reward is discounted once for each step before it, so "
        f"$G_0 = {first} + {discount} \\cdot {second} + {discount}^2 \\cdot {third} = {total:.2f}$.\n"
        f"= {total:.2f} +- 0.01\n\n"
    )


def sympy_number(typed: str, key: str) -> bool:
    from sympy import Rational, parse_expr

    return bool(abs(parse_expr(typed) - Rational(key)) <= Rational(1, 100))


def sympy_matrix(typed: str, key: list[list[str]]) -> bool:
    from sympy import Matrix, Rational, parse_expr

    difference = Matrix(parse_expr(typed)) - Matrix(key).applyfunc(Rational)
    return all(abs(entry) <= Rational(1, 100) for entry in difference)


def sympy_formula(typed: str, key: str) -> bool:
    from sympy import Symbol, parse_expr, simplify

    names = {"gamma": Symbol("gamma")}
    return simplify(parse_expr(typed, names) - parse_expr(key, names)) == 0
