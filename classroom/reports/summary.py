"""How the class did: the spread of totals, and each question's figures."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import atanh, sqrt, tanh

from ...generator.exam.settings import Question
from ...templates.framework.parts import Part
from ..grading.results import QuestionResult, Results, StudentResult
from ..responses.part_names import shown_name

FEWEST_TO_CORRELATE = 10  # With fewer students, the interval covers most of −1 to 1.
_BANDS = 10
_NORMAL_95 = 1.96


@dataclass(frozen=True)
class Spread:
    """Final totals, each as a share of what that student could score."""

    count: int
    mean: float
    median: float
    lowest: float
    highest: float
    deviation: float
    bands: Sequence[int]
    """How many totals fall in each tenth. The last tenth includes full marks."""


@dataclass(frozen=True)
class Correlation:
    """A correlation, with the ends of its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class QuestionFigures:
    question: Question
    marked: int
    pending: int
    blank: int
    mean: float | None
    discrimination: Correlation | str
    """The correlation with the other questions, or the reason why there is none."""
    hardest_part: tuple[str, float] | None
    """The part with the lowest mean share, and that share; None unless the parts' shares differ."""


@dataclass(frozen=True)
class _Earned:
    points: Fraction
    out_of: Fraction


def spread(results: Results) -> Spread | None:
    exact = [(s.total or 0) / s.out_of for s in results.students if s.state == "graded" and s.out_of]
    if not exact:
        return None
    bands = Counter(min(int(share * _BANDS), _BANDS - 1) for share in exact)
    shares = list(map(float, exact))
    return Spread(
        len(shares),
        statistics.fmean(shares),
        statistics.median(shares),
        min(shares),
        max(shares),
        statistics.pstdev(shares),
        [bands[band] for band in range(_BANDS)],
    )


def question_figures(results: Results) -> list[QuestionFigures]:
    rows: dict[str, list[tuple[QuestionResult, float | None, float | None]]] = defaultdict(list)
    for student in results.students:
        for name, (share, rest) in _shares(student).items():
            rows[name].append((student.questions[name], share, rest))
    figures: list[QuestionFigures] = []
    for question in results.exam.questions:
        answers = rows[question.id]
        marked = [(result, share, rest) for result, share, rest in answers if share is not None]
        figures.append(
            QuestionFigures(
                question,
                len(marked),
                sum(result.state == "pending" for result, _, _ in answers),
                sum(_is_blank(result) for result, _, _ in marked),
                statistics.fmean(share for _, share, _ in marked) if marked else None,
                correlate([(share, rest) for _, share, rest in marked if rest is not None]),
                _hardest_part([result for result, _, _ in marked]),
            )
        )
    return figures


def hardest_first(figures: Sequence[QuestionFigures]) -> list[QuestionFigures]:
    """Sort by mean score. Void questions, and those with no score yet, come last."""
    return sorted(figures, key=lambda row: (row.mean is None, bool(row.question.void), row.mean or 0))


def _hardest_part(results: Sequence[QuestionResult]) -> tuple[str, float] | None:
    shares: dict[str, list[float]] = defaultdict(list)
    parts: Mapping[str, Part] = {}
    for result in results:
        parts = result.item.variant.parts if result.item else parts
        for name, part in result.parts.items():
            if part.out_of:
                shares[name].append(float(part.points or 0) / float(part.out_of))
    # A student with no response has no parts, and scores 0 on each.
    means = {name: sum(own) / len(results) for name, own in shares.items()}
    if len(set(means.values())) < 2:
        return None
    name = min(means, key=means.__getitem__)
    return shown_name(name, parts), means[name]


def _shares(student: StudentResult) -> dict[str, tuple[float | None, float | None]]:
    """Return, by question id, the share earned of that question and of the other final, counted questions."""
    earned = {name: score for name, result in student.questions.items() if (score := _earned(result))}
    counted = {name: score for name, score in earned.items() if student.questions[name].state != "void"}
    points = sum((score.points for score in counted.values()), Fraction(0))
    out_of = sum(score.out_of for score in counted.values())
    shares: dict[str, tuple[float | None, float | None]] = dict.fromkeys(student.questions, (None, None))
    for name, own in earned.items():
        rest, rest_of = (points - own.points, out_of - own.out_of) if name in counted else (points, out_of)
        shares[name] = float(own.points / own.out_of), float(rest / rest_of) if rest_of else None
    return shares


def _earned(result: QuestionResult) -> _Earned | None:
    """Return the final points. A void question counts as marked, since its figures may be why it is void."""
    points = result.points
    if result.state == "void":
        parts = [part.points for part in result.parts.values() if part.points is not None]
        points = sum(parts, Fraction(0)) if parts and len(parts) == len(result.parts) else None
    return _Earned(points, result.question.points) if points is not None and result.question.points else None


def _is_blank(result: QuestionResult) -> bool:
    return all(
        part.marks.status in ("blank", "manual") and not part.points and not part.decision
        for part in result.parts.values()
    )


def correlate(pairs: Sequence[tuple[float, float]]) -> Correlation | str:
    """Return Pearson's r with Fisher's interval, or the reason why r cannot be given."""
    if len(pairs) < FEWEST_TO_CORRELATE:
        return "too few to tell"
    own, rest = zip(*pairs, strict=True)
    if len(set(own)) == 1:
        return "all scored the same"
    if len(set(rest)) == 1:
        return "other scores do not vary"
    value = statistics.correlation(own, rest)
    centre, reach = atanh(max(-0.999999, min(0.999999, value))), _NORMAL_95 / sqrt(len(pairs) - 3)
    return Correlation(value, tanh(centre - reach), tanh(centre + reach))
