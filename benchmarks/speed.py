"""Time Bellmark beside its baselines: python benchmarks/speed.py [SECTION ...] [--runs 3]

A command is timed on the clock, as a whole process, and a build starts from a fresh lock. A call within this
process is timed in CPU time. Each figure is the least of a few runs, and each ratio compares two times from
the same run of this script.
The script needs the `benchmark` extra, git, and Linux or macOS.
"""

import argparse
import os
import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

import baselines
from classes import EXAMPLES, Class
from measuring import Cost, run, seconds_of, shown

SMALL, USUAL, LARGE = 30, 300, 3000
RELEASE = "22d61f7"
HERE = Path(__file__).parent
EIGHT_QUESTIONS, FOUR_STORIES = HERE / "eight-questions.toml", HERE / "four-stories.toml"
ANSWERS = 200


class Figure(NamedTuple):
    job: str
    seconds: float
    comparison: str = ""


@dataclass
class Bench:
    scratch: Path
    runs: int

    def least(self, job: Callable[[], Cost]) -> Cost:
        return min((job() for _ in range(self.runs)), key=lambda cost: cost.clock)

    def timed(self, job: str, once: Callable[[], Cost]) -> Figure:
        cost = self.least(once)
        return Figure(job, cost.clock, f"CPU {shown(cost.seconds)}")

    def write_bytecode(self, **settings: str) -> None:
        """Run every module once, so that no timing includes compiling it."""
        group = Class(self.scratch, 1, EIGHT_QUESTIONS, **settings)
        group.build("html,pdf,canvas,tophat,site")
        group.sit().grade()


def release(bench: Bench) -> Iterator[Figure]:
    """Time a full-size exam, in turns with the release, whose source comes from this clone's history."""
    source = baselines.source_of(RELEASE, bench.scratch)
    bench.write_bytecode(PYTHONPATH=source)
    both = (
        Class(bench.scratch, USUAL, EIGHT_QUESTIONS),
        Class(bench.scratch, USUAL, EIGHT_QUESTIONS, PYTHONPATH=source),
    )

    def compared(job: str, once: Callable[[Class], Cost]) -> Figure:
        turns = [[once(group) for group in both] for _ in range(bench.runs)]
        now, then = (min(costs, key=lambda cost: cost.clock) for costs in zip(*turns, strict=True))
        ratio = f"{then.clock / now.clock:.2f} × as fast as {RELEASE}'s {shown(then.clock)}"
        return Figure(job, now.clock, f"{ratio}; CPU {shown(now.seconds)} and {shown(then.seconds)}")

    yield compared(f"build {USUAL} to html", lambda group: group.build("html"))
    yield compared("build again, with nothing changed", lambda group: group.build_again("html"))
    yield compared(f"build {USUAL} to pdf", lambda group: group.build("pdf"))
    for group in both:
        group.sit()
    yield compared(f"grade {USUAL}", Class.grade)


def exams(bench: Bench) -> Iterator[Figure]:
    """Time building and grading for a class, beside text2qti packaging as many ready-made questions."""
    from bellmark.generator.formats import format_names

    baseline = bench.least(partial(baselines.text2qti, bench.scratch)).clock
    yield Figure(f"text2qti, {baselines.QUESTIONS} questions", baseline)

    def timed(job: str, once: Callable[[], Cost]) -> Figure:
        _, seconds, cpu = bench.timed(job, once)
        return Figure(job, seconds, f"{seconds / baseline:.2f} × text2qti; {cpu}")

    group = Class(bench.scratch, USUAL)
    for to in format_names():
        yield timed(f"build {USUAL} to {to}", partial(group.build, to))
    yield timed(f"grade {USUAL}", group.sit().grade)
    yield timed("check", partial(group.bellmark, "check", group.exam, *group.numeric_answer()))


def scale(bench: Bench) -> Iterator[Figure]:
    """Time one run of each job for a very large class, beside the same job for a usual class."""
    from bellmark.generator.formats import format_names

    def compared(job: str, usual: Cost, large: Cost) -> Figure:
        growth = large.clock / usual.clock
        return Figure(job, large.clock, f"{growth:.1f} × the time of {USUAL}, {large.megabytes:.0f} MB")

    groups = Class(bench.scratch, USUAL), Class(bench.scratch, LARGE)
    for to in format_names():
        yield compared(f"build {LARGE} to {to}", *(group.build(to) for group in groups))
    yield compared(f"grade {LARGE}", *(group.sit().grade() for group in groups))


def stories(bench: Bench) -> Iterator[Figure]:
    """Time an exam of story scenarios, for a small and a usual class."""
    for size in (SMALL, USUAL):
        group = Class(bench.scratch, size, FOUR_STORIES)
        for to in ("html", "pdf"):
            yield bench.timed(f"build {size} to {to}", partial(group.build, to))
        yield bench.timed(f"grade {size}", group.sit().grade)


def export(bench: Bench) -> Iterator[Figure]:
    """Time writing the static self-quiz. Pyodide is the copy that `npm install` brings."""

    def once(*options: str) -> Cost:
        pyodide = HERE.parent / "node_modules" / "pyodide"
        site = mkdtemp(dir=bench.scratch)
        return run("bellmark", ["practice", "--export", site, "--pyodide", pyodide, *options], bench.scratch)

    yield bench.timed("practice --export, one topic", partial(once, "--topic", "q-learning-trace"))
    yield bench.timed("practice --export, every topic", once)


def commands(bench: Bench) -> Iterator[Figure]:
    """Time the commands that need no class."""
    for line in (
        "--help",
        "list",
        "show q-learning-trace --solution",
        "show q-learning-trace --set alpha=0.5",
        "show move-stay --json --count 1000",
        "audit discounted-sum",
        "solve mdps/racecar.toml",
        "solve mdps/cliff.grid",
        "solve mdps/four-by-three.toml --switches",
    ):
        words = [EXAMPLES / word if word.startswith("mdps/") else word for word in line.split()]
        yield bench.timed(line, partial(run, "bellmark", words, bench.scratch))


def templates(bench: Bench) -> Iterator[Figure]:
    """Time drawing and vetting a variant of each template, averaged over a class."""
    from bellmark.generator.preview import previews, sample_question
    from bellmark.generator.variants.dealing import Dealer
    from bellmark.templates.catalog import find_template, template_names

    def per_variant(name: str, pins: Any) -> float:
        question = sample_question(name, pins)
        return seconds_of(lambda: list(previews(Dealer(question), USUAL, seed=1)), bench.runs) / USUAL

    for name in template_names():
        if not (template := find_template(name)).is_own_content():
            forms = {form: per_variant(name, pins) for form, pins in {"": {}, **template.forms}.items()}
            slowest = max(forms, key=forms.__getitem__)
            yield Figure(name, forms[""], f"{slowest}: {shown(forms[slowest])}" if slowest else "")


def scenario(bench: Bench) -> Iterator[Figure]:
    """Time drawing and vetting a five-part scenario for a class, beside the template value-iteration."""
    from bellmark.generator.preview import previews, sample_question
    from bellmark.generator.variants.dealing import Dealer

    def per_variant(template: str | Path) -> float:
        return (
            seconds_of(lambda: list(previews(Dealer(sample_question(template)), USUAL, seed=1)), bench.runs)
            / USUAL
        )

    usual, five_parts = per_variant("value-iteration"), per_variant(HERE / "five-parts")
    yield Figure(
        "five-parts.toml", five_parts, f"{five_parts / usual:.1f} × value-iteration's {shown(usual)}"
    )


def graders(bench: Bench) -> Iterator[Figure]:
    """Time the graders beside sympy. Every answer and key is new, so that neither side can use a cache."""
    from bellmark.graders import Formula, Matrix, Number

    def number(n: int) -> tuple[str, Any]:
        return f"-{n}.56", Fraction(f"-{n}.559")

    def matrix(n: int) -> tuple[str, Any]:
        return f"[[{n}.5, 40], [39, {n}.25]]", [[n + Fraction(1, 2), 40], [39, n + Fraction(1, 4)]]

    def formula(n: int) -> tuple[str, Any]:
        return f"{n} + 2*gamma/(1 - gamma)", f"({n} - {n - 2}*gamma)/(1 - gamma)"

    numbers = count(3)

    def once(case: Any, grader: Any) -> tuple[float, float]:
        cases = [case(next(numbers)) for _ in range(ANSWERS)]
        keyed = [(typed, grader(key)) for typed, key in cases]
        checkers = [(typed, baselines.sympy_checker(key)) for typed, key in cases]
        right: list[bool] = []
        ours = seconds_of(lambda: right.extend([key.grade(typed).credit == 1 for typed, key in keyed]))
        theirs = seconds_of(lambda: right.extend([is_right(typed) for typed, is_right in checkers]))
        if not all(right):
            raise SystemExit(f"a right answer such as {cases[0][0]} was not accepted")
        return ours / ANSWERS, theirs / ANSWERS

    for job, *how in (
        ("a plain number", number, Number),
        ("a 2×2 matrix", matrix, Matrix),
        ("a formula", formula, Formula),
    ):
        ours, theirs = map(min, zip(*(once(*how) for _ in range(bench.runs + 1)), strict=True))
        yield Figure(job, ours, f"1/{theirs / ours:.0f} of sympy's {shown(theirs)}")


# A child's peak memory is at least its parent's, so the sections that import little come first.
SECTIONS = {
    section.__name__: section
    for section in (release, exams, scale, stories, export, commands, templates, scenario, graders)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}")
    with TemporaryDirectory() as scratch:
        # An installed package has compiled bytecode, so the commands keep theirs, outside the checkout.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        print(f"Python {platform.python_version()}, {os.cpu_count()} cores.")
        bench = Bench(Path(scratch), options.runs)
        bench.write_bytecode()
        for name, section in SECTIONS.items():
            if name in (options.sections or SECTIONS):
                print(f"\n{name}")
                for job, seconds, comparison in section(bench):
                    print(f"  {job:44}{shown(seconds):>9}  {comparison}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
