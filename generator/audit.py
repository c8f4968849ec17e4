"""`audit`: draw many variants, and report how fair they are."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, get_args

from ..templates.courses import NOTATION, Conventions
from ..templates.errors import InputError, located
from ..templates.marking import earned, mark
from ..templates.rng import Rng
from ..templates.values import hints
from ..templates.variant import Variant
from .dealing import Dealer, fingerprint, solved
from .document.questions import question_blocks, solution_blocks
from .document.text import to_text
from .exam import Question
from .exam_file import load_exam
from .fairness import broken_rules, describe
from .papers import Progress, quietly
from .preview import previews, sample_question
from .wording_check import wording_faults

MAX_KEY_SHARE = Fraction(1, 20)
_CONVENTION_SAMPLE = 10


@dataclass
class MistakeRecord:
    credits: list[Fraction] = field(default_factory=list)
    """What it earns on each variant to which it applies."""
    named: int = 0


@dataclass
class Audit:
    question: Question
    draws: int
    texts: Counter[str] = field(default_factory=Counter)
    keys: Counter[str] = field(default_factory=Counter)
    rejections: Mapping[str, int] = field(default_factory=dict)
    difficulty: dict[str, list[int]] = field(default_factory=dict)
    """A measure of the work → its value on each variant."""
    mistakes: dict[str, MistakeRecord] = field(default_factory=dict)
    lazy: dict[str, list[Fraction]] = field(default_factory=dict)
    exemptions: dict[str, str] = field(default_factory=dict)
    """Rules that the template says cannot apply, with its reasons."""
    faults: Counter[str] = field(default_factory=Counter)
    """Each broken rule, with the number of variants that break it."""


def audit(
    target: str | Path,
    *,
    count: int = 1000,
    seed: str | int = 0,
    pins: Mapping[str, Any] | None = None,
    course: str | None = None,
    progress: Progress = quietly,
) -> list[Audit]:
    """Audit a template by name, or each question of an exam file. It reads no lock and issues nothing."""
    path = Path(target)
    if path.suffix == ".toml" or path.is_file() or (path / "exam.toml").is_file():
        if pins or course:
            raise InputError("--set and --course are for a template; an exam file has its own")
        questions: Sequence[Question] = load_exam(path).questions
    else:
        questions = [sample_question(path, pins, course)]
    return [audit_question(question, count, seed, progress) for question in questions]


def audit_question(
    question: Question, count: int, seed: str | int = 0, progress: Progress = quietly
) -> Audit:
    # Credit that the instructor grants for a mistake is their choice, not a fault of the variants.
    question = replace(question, marking=replace(question.marking, mistake_credit={}))
    dealer = Dealer(question)
    report = Audit(question, count, rejections=dealer.rejections)
    with located(question.id):
        for number, item in enumerate(
            progress(previews(dealer, count, seed), count, f"Auditing {question.id}")
        ):
            variant = item.variant
            text = _text(variant, question)
            solution_blocks(variant)
            report.texts[text] += 1
            report.keys[fingerprint(variant.plain_key)] += 1
            report.exemptions |= variant.problem.exemptions()
            report.faults.update(map(describe, broken_rules(variant, dealer.standard.shape)))
            _record_marks(report, variant)
            for measure, value in _difficulty(variant).items():
                report.difficulty.setdefault(measure, []).append(value)
            if number < _CONVENTION_SAMPLE:
                report.faults.update(_unstated_conventions(variant, question, text))
    _check_variety(report)
    with located(question.id):
        report.faults.update(dict.fromkeys(wording_faults(question), count))
    return report


def _text(variant: Variant, question: Question) -> str:
    return to_text(question_blocks(variant, question.wording))


def _record_marks(report: Audit, variant: Variant) -> None:
    """Through typed text and the real grader, as a student's answer would go."""
    full = sum(variant.shares[name] for name in variant.graders)
    for typed in (variant.typed_key, *map(variant.typed, variant.honest_sheets)):
        marks = mark(variant, typed)
        if marks.credit != full or any(part.mistakes for part in marks.parts.values()):
            report.faults["the key, or honest work, does not earn full marks"] += 1
    for mistake, sheet in variant.mistake_sheets():
        marks = mark(variant, variant.typed(variant.round(sheet)))
        record = report.mistakes.setdefault(mistake.name, MistakeRecord())
        named = any(found.name == mistake.name for part in marks.parts.values() for found in part.mistakes)
        record.credits.append(marks.credit)
        record.named += named
        if marks.credit < full and not named:
            report.faults[f"the known mistake {mistake.name!r} is not recognized"] += 1
    for name, sheet in variant.lazy_sheets.items():
        report.lazy.setdefault(name, []).append(earned(variant, sheet))


def _difficulty(variant: Variant) -> dict[str, int]:
    numbers = [
        cell for cells in variant.round(variant.key).values() for cell in cells if isinstance(cell, Fraction)
    ]
    scale = 10**variant.decimals
    return {
        "answer cells": sum(map(len, variant.key.values())),
        "steps": len(variant.steps),
        "significant digits in the key": sum(len(str(abs(int(n * scale))).strip("0")) for n in numbers),
        "negative cells": sum(number < 0 for number in numbers),
    }


def _unstated_conventions(variant: Variant, question: Question, text: str) -> Iterator[str]:
    """A convention is unstated if changing it changes the key but not the question."""
    problem = variant.problem
    for name, kind in hints(Conventions).items():
        for value in () if name in NOTATION else get_args(kind):
            conventions = replace(problem.conventions, **{name: value})
            try:
                other = solved(type(problem)(problem.params, conventions, Rng(), problem.home), question)
            except InputError:
                continue  # these numbers make no question under that convention
            if other.key != variant.key and _text(other, question) == text:
                yield f"the key depends on the convention {name!r}, which the question does not state"


def _check_variety(report: Audit) -> None:
    if len(report.texts) < report.draws and "distinct-questions" not in report.exemptions:
        report.faults["distinct-questions (no two students get the same question)"] = report.draws - len(
            report.texts
        )
    commonest = max(report.keys.values())
    # A small sample shares a key now and then by chance.
    if commonest > max(3, MAX_KEY_SHARE * report.draws) and "distinct-keys" not in report.exemptions:
        report.faults["distinct-keys (no key is shared by more than 5%)"] = commonest


def audit_lines(report: Audit) -> Iterator[str]:
    question, draws = report.question, report.draws
    name = question.template.name
    yield f"{name if question.id == name else f'{question.id} ({name})'}: {draws} variants"
    yield f"  Distinct questions: {len(report.texts)}"
    yield f"  Distinct keys: {len(report.keys)}; the commonest is on {max(report.keys.values()) / draws:.1%}"
    rejections = sorted(report.rejections.items(), key=lambda entry: -entry[1])
    listing = ", ".join(f"{rule} {count}" for rule, count in rejections)
    yield f"  Draws rejected, by first rule broken: {listing or 'none'}"
    yield "  Difficulty (least, median, most):"
    for measure, values in report.difficulty.items():
        yield f"    {measure}: {min(values)}, {sorted(values)[len(values) // 2]}, {max(values)}"
    if report.mistakes:
        yield "  Known mistakes:"
    for mistake, record in report.mistakes.items():
        applies, loses = len(record.credits), sum(credit < 1 for credit in record.credits)
        most = float(max(record.credits))
        counts = f"loses marks on {loses} of {applies}, named on {record.named}"
        yield f"    {mistake}: {counts}, earns at most {most:.0%}"
    for guess, credits in report.lazy.items():
        mean, most = float(sum(credits)) / len(credits), float(max(credits))
        yield f"  Lazy guess {guess!r}: earns {mean:.0%} on average, at most {most:.0%}"
    for rule, reason in report.exemptions.items():
        yield f"  Cannot apply: {rule}, as {reason}"
    for fault, variants in report.faults.items():
        yield f"  BROKEN on {variants}: {fault}"
    if not report.faults:
        yield "  Every rule holds."
