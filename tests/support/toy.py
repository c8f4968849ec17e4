"""A tiny own template, fair as it stands, that a test can make unfair in one way."""

TOY = '''
from fractions import Fraction

from bellmark.templates import Part, Problem, Solution, drawn, mistake, one_of, option


class Toy(Problem):
    """Three steps, each of which doubles the last value and adds b."""

    title = "Toy"

    @drawn
    def a(self, rng) -> Fraction:
        """The start."""
        return rng.number(11, 99)

    @drawn
    def b(self, rng) -> Fraction:
        """What is added."""
        return rng.number(11, 99)

    def parts(self):
        return [Part.vector("x", "Each step", ["1", "2", "3"])]

    def solve(self, carry):
        x1 = carry(2 * self.a + self.b)
        x2 = carry(2 * x1 + self.b)
        x3 = carry(2 * x2 + self.b)
        return Solution({"x": [x1, x2, x3]})

    @mistake("You added b only once.")
    def added_once(self):
        x1 = 2 * self.a + self.b
        return {"x": [x1, 2 * x1, 4 * x1]}
'''

LUCKY = """
    @mistake("You were off by one.")
    def off_by_one(self):
        x1, x2, x3 = self.solution.answers["x"]
        return {"x": [x1, x2 + (self.a % 4 == 0), x3 + 1]}
"""
"""A mistake that earns a third on a quarter of the draws, and two thirds on the rest."""


def toy(folder, *edits, extra=""):
    """Write `folder`/toy, with each (old, new) of `edits` made and `extra` members added."""
    source = TOY + extra
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    home = folder / "toy"
    home.mkdir(exist_ok=True)
    (home / "problem.py").write_text(source)
    (home / "question.md").write_text("Start at << a >>. Three times, double it and add << b >>.\n")
    (home / "solution.md").write_text("The last value is << answers.x[-1] >>.\n")
    return home
