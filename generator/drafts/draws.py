"""Drawing a draft's variant so that it can be drawn again, much the same, after its question is edited."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from ...templates.framework.errors import UnsuitableDraw
from ...templates.framework.own_templates import blaming_author
from ...templates.framework.problem import Problem
from ...templates.framework.rng import Rng
from ...templates.marking.variant import Variant
from ..exam.settings import Question
from ..variants.dealing import Dealer, draw_problem, identity_of, is_for_self_quiz, sample_variant, solved
from ..variants.fairness import broken_rules

T = TypeVar("T")
Labels = tuple[str | int, ...]

_MOST_TRIES, _MOST_QUICK_TRIES = 3000, 30
_PATIENCE = 100
"""This many repeats in a row show that no new variant is left."""


class _SteadyRng(Rng):
    """Has a stream for each range, so that pinning one value leaves those from other ranges as they were."""

    def __init__(self, *labels: str | int) -> None:
        super().__init__(*labels)
        self._streams: dict[Labels, Rng] = {}

    def _stream(self, *name: str | int) -> Rng:
        if name not in self._streams:
            self._streams[name] = Rng(*self._labels, *name)
        return self._streams[name]

    def integer(self, low: int, high: int) -> int:
        return self._stream("integer", int(low), int(high)).integer(low, high)

    def choice(self, options: Sequence[T]) -> T:
        return self._stream("choice", len(options)).choice(options)

    def sample(self, options: Iterable[T], count: int) -> list[T]:
        options = list(options)
        return self._stream("sample", len(options)).sample(options, count)


@dataclass(frozen=True)
class Search:
    """Where a question's draw comes from."""

    labels: Labels
    kept: int | None = None
    """The try that gave the variant on show, which comes first after an edit."""
    seen: tuple[str, ...] = ()
    """The identities of the variants that were shown before the instructor asked for another."""


@dataclass(frozen=True)
class Draw:
    search: Search
    variant: Variant
    is_vetted: bool
    is_set_aside: bool = True
    """False if the share of the variants that exams leave alone had none to give."""


def quick_draw(question: Question, search: Search) -> Draw:
    """Return a variant that is solved but not vetted."""
    for number, problem, _ in _tries(question, search, _MOST_QUICK_TRIES):
        with suppress(UnsuitableDraw):
            variant = solved(problem, question)
            return Draw(search if search.kept is None else replace(search, kept=number), variant, False)
    return Draw(search, sample_variant(question), False)


def vetted_draw(dealer: Dealer, search: Search) -> Draw:
    """Return a variant that meets every rule which the dealer's own variants meet."""
    question = dealer.question
    for number, problem, is_set_aside in _tries(question, search, _MOST_TRIES):
        with suppress(UnsuitableDraw), blaming_author(question.template):
            variant = solved(problem, question)
            if not any(broken_rules(variant, dealer.profile)):
                return Draw(replace(search, kept=number), variant, True, is_set_aside)
    return Draw(search, dealer.deal(Rng(*search.labels)), True, False)


def _tries(question: Question, search: Search, most: int) -> Iterator[tuple[int, Problem, bool]]:
    """Yield the kept try; then new variants that are set aside from exams; the other new ones; seen ones."""

    def drawn(number: int) -> Problem:
        return draw_problem(question, _SteadyRng(*search.labels, number))

    if search.kept is not None:
        yield search.kept, drawn(search.kept), True
    later: list[tuple[int, int, bool]] = []
    met, repeats = set[str](), 0
    for number in range(most):
        identity = identity_of(problem := drawn(number))
        repeats = repeats + 1 if identity in met else 0
        met.add(identity)
        if repeats == _PATIENCE:
            break
        if repeats:
            continue
        if is_for_self_quiz(identity) and identity not in search.seen:
            yield number, problem, True
        else:
            last_shown = max((at for at, seen in enumerate(search.seen) if seen == identity), default=-1)
            later.append((last_shown, number, is_for_self_quiz(identity)))
    for _, number, is_set_aside in sorted(later):
        yield number, drawn(number), is_set_aside
