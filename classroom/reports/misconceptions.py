"""What to reteach: the known mistakes that students made, added up across questions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ...templates.framework.own_templates import is_own_template
from ...templates.marking.marks import NamedMistake
from ..grading.results import QuestionResult, Results

SAME_IDEA = (
    "action-repeated same-action-next",
    "cycle-as-one-step",
    "discount-left-out discount-dropped",
    "discounted-to-the-start discounted-to-start",
    "extra-discount-on-tail one-step-late",
    "first-reward-discounted reward-discounted one-power-too-high",
    "greedy-on-reward",
    "one-sweep-over one-step-over",
    "one-sweep-short one-step-short",
    "reward-left-out",
    "sides-swapped",
    "stale-table",
    "sum-not-divided rewards-summed",
    "tail-one-step-early one-step-early",
    "tried-actions-only",
    "unconverged",
    "updated-in-place",
)
"""The built-in mistakes that templates name or word differently. Each line is one misconception.

The names are keys in exam files, so they stay. Other mistakes are the same only if name and message agree.
"""

_IDEA_OF = {name: names for names in SAME_IDEA for name in names.split()}


@dataclass(frozen=True)
class Misconception:
    message: str
    """What most of its students were told."""
    names: Sequence[str]
    count: int
    """How many students showed it, in one question or several."""
    perhaps: int
    """How many others gave an answer that fits both this and another misconception."""
    out_of: int
    """How many students answered any of the questions in `places`."""
    places: Mapping[str, int]
    """Question id → how many students' answers there fit it, the most first."""


@dataclass
class _Tally:
    told: Counter[NamedMistake] = field(default_factory=Counter[NamedMistake])
    places: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    shares: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """Student → 1, or a part of 1 if the answer fits several misconceptions equally well."""


def misconceptions(results: Results) -> list[Misconception]:
    """Return the misconceptions, the commonest first. A student counts once for each."""
    answered: dict[str, set[int]] = defaultdict(set)
    cases: list[tuple[int, QuestionResult, Sequence[NamedMistake]]] = []
    for number, student in enumerate(results.students):
        for name, result in student.questions.items():
            if any(not part.pending and part.marks.status != "blank" for part in result.parts.values()):
                answered[name].add(number)
            cases += [(number, result, fitting) for fitting in _explanations(result)]
    built_in = {
        m for _, result, fitting in cases if not is_own_template(result.question.template) for m in fitting
    }
    tallies: dict[object, _Tally] = defaultdict(_Tally)
    for number, result, fitting in cases:
        ideas = {(_IDEA_OF.get(m.name, m) if m in built_in else m): m for m in fitting}
        for idea, mistake in ideas.items():
            tally = tallies[idea]
            tally.told[mistake] += 1
            tally.places[result.question.id].add(number)
            tally.shares[number] = max(tally.shares[number], 1 / len(ideas))
    ranked = sorted(tallies.values(), key=lambda t: (-sum(t.shares.values()), min(m.name for m in t.told)))
    return [_summed(tally, answered) for tally in ranked]


def _explanations(result: QuestionResult) -> Iterator[Sequence[NamedMistake]]:
    """Yield, for each wrong answer, the mistakes that fit it. The student made at least one of them."""
    found: list[Sequence[NamedMistake]] = []
    for marks in (part.marks for part in result.parts.values() if not part.pending and part.marks.mistakes):
        found += [[mistake] for mistake in marks.mistakes] if marks.part.per_option else [marks.mistakes]
    # A mistake that shows alone in one part also explains a part that it fits among others.
    sure = {fitting[0] for fitting in found if len(fitting) == 1}
    return (fitting for fitting in found if len(fitting) == 1 or sure.isdisjoint(fitting))


def _summed(tally: _Tally, answered: Mapping[str, set[int]]) -> Misconception:
    told = [mistake for mistake, _ in tally.told.most_common()]
    count = sum(share == 1 for share in tally.shares.values())
    return Misconception(
        told[0].message,
        list(dict.fromkeys(mistake.name for mistake in told)),
        count,
        len(tally.shares) - count,
        len(set[int]().union(*(answered[name] for name in tally.places))),
        dict(Counter({name: len(students) for name, students in tally.places.items()}).most_common()),
    )
