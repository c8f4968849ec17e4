"""Dealing fair variants of one question to a class, all different as far as its numbers allow."""

import json
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from ...graders import BadKey
from ...solvers.errors import SolverError
from ...templates.framework.errors import InputError, UnsuitableDraw, rule_in
from ...templates.framework.own_templates import blaming_author
from ...templates.framework.problem import Problem
from ...templates.framework.rng import Rng
from ...templates.marking.variant import Variant
from ..exam.settings import Question
from .fairness import FairnessProfile, broken_rules
from .profile import Survey, survey

_PROBE_DRAWS = 600
_DRAWS_PER_DEAL = 30_000
# This many draws in a row of variants that are already taken show that no new one is left.
_PATIENCE, _PATIENCE_WHEN_EXHAUSTED = 300, 8
_TRIES_FOR_A_RARER_KEY = 10
_ENOUGH_TO_SPARE = 10


def draw_problem(question: Question, rng: Rng) -> Problem:
    """Draw one set of numbers, without vetting it."""
    chosen = {name: rng.choice(question.narrowed[name]) for name in sorted(question.narrowed)}
    with blaming_author():
        return question.template({**question.pinned, **chosen}, question.conventions, rng, question.home)


def is_unsettled(question: Question) -> bool:
    """Whether the question has settings that the whole class shares and that are not yet drawn."""
    template, given = question.template, {*question.pinned, *question.narrowed}
    draws = any(not (parameter.is_option or name in given) for name, parameter in template.parameters.items())
    return draws and not question.pinned.keys() >= {*template.same_for_everyone}


def draw_shared(question: Question, others: Sequence[Problem], rng: Rng) -> dict[str, Any]:
    """Draw a value for each setting that the class shares. A setting under `choose` is drawn from there."""
    sample = draw_problem(question, rng)
    with blaming_author(question.template):
        drawn = sample.draw_for_everyone(others, rng)
    shared = {name: sample.params[name] for name in sample.same_for_everyone}
    return shared | {name: value for name, value in drawn.items() if name not in question.narrowed}


def with_pins(question: Question, pins: Mapping[str, Any]) -> Question:
    narrowed = {name: values for name, values in question.narrowed.items() if name not in pins}
    return replace(question, pinned={**question.pinned, **pins}, narrowed=narrowed)


def settled(question: Question, others: Sequence[Problem], rng: Rng) -> Question:
    """Return the question with every shared setting pinned. What the instructor pinned stays."""
    if not is_unsettled(question):
        return question
    return with_pins(question, {**draw_shared(question, others, rng), **question.pinned})


def solved(problem: Problem, question: Question) -> Variant:
    with blaming_author(type(problem)):
        try:
            problem.check()
            return Variant(problem, question.marking)
        except SolverError as error:
            raise InputError(str(error)) from error


def sample_variant(question: Question) -> Variant:
    """Return a variant that is solved but not vetted, the same one each time."""
    return next(_survey_draws(question))


def identity_of(problem: Problem) -> str:
    return problem.identity(problem.plain_params)


def fingerprint(key: Mapping[str, Any]) -> str:
    """Return text that is equal for equal keys, whether a key is fresh or was read from the lock."""
    return json.dumps(key)


def is_for_self_quiz(identity: str) -> bool:
    """Whether a variant is among the one in eight that exams leave to the self-quiz, which has no lock."""
    return zlib.crc32(identity.encode()) % 8 == 0


def _survey_draws(question: Question) -> Iterator[Variant]:
    """Yield distinct draws that depend on the question alone, so that every build finds the same profile."""
    rng, seen, repeats = Rng("standard"), set[str](), 0
    left = _PROBE_DRAWS
    for _ in range(_DRAWS_PER_DEAL):
        problem = draw_problem(question, rng)
        identity = identity_of(problem)
        repeats = repeats + 1 if identity in seen else 0
        seen.add(identity)
        try:
            if not repeats:
                yield solved(problem, question)
        except UnsuitableDraw:
            continue
        if repeats == _PATIENCE or not (left := left - 1):
            return


class _Candidate(NamedTuple):
    """A variant with its identity and the fingerprint of its key."""

    variant: Variant
    identity: str
    key: str


def _candidate(variant: Variant, identity: str) -> _Candidate:
    return _Candidate(variant, identity, fingerprint(variant.plain_key))


class Dealer:
    def __init__(
        self,
        question: Question,
        dealt: Iterable[tuple[Mapping[str, Any], Mapping[str, Any]]] = (),
        avoid: Container[str] = (),
        *,
        self_quiz: bool = False,
        equal_marks: bool = True,
    ) -> None:
        """`dealt` has the parameters and key of each variant that is already issued, as the lock stores them.

        `avoid` has the identities of variants that were withdrawn or shown for practice. Exams and the self-
        quiz each have their own share of the variants, and use the other's only when theirs runs out.
        """
        self.question = question
        self.uses = Counter[str]()
        self.key_uses = Counter[str]()
        self.rejections = Counter[str]()
        """How many draws each rule rejected. A draw counts for the first rule that it broke."""
        self._avoid = avoid
        self._unfair: set[str] = set()
        self._self_quiz, self._equal_marks = self_quiz, equal_marks
        self._seen_of_other_share: set[str] = set()
        self._times_run_out = 0
        """0 at first; 1 once this dealer's own share of the variants is used up; 2 once every variant is."""
        for params, key in dealt:
            self.uses[question.template.identity(params)] += 1
            self.key_uses[fingerprint(key)] += 1

    @cached_property
    def survey(self) -> Survey:
        with blaming_author(self.question.template):
            try:
                return survey(_survey_draws(self.question), equal_marks=self._equal_marks)
            except (BadKey, SolverError) as error:
                raise InputError(str(error)) from error

    @property
    def profile(self) -> FairnessProfile:
        return self.survey.profile

    def deal(self, rng: Rng, unlike: Container[str] = (), *, sparing: bool = False) -> Variant:
        """Return a fair variant that nobody has. Failing that, reuse the least used one not in `unlike`.

        A `sparing` deal reuses a variant sooner than take one from the self-quiz's share, unless few exist.
        """
        return self.deal_unused(rng, sparing=sparing) or self._counted(self._least_used(rng, unlike))

    def deal_unused(self, rng: Rng, *, sparing: bool = False) -> Variant | None:
        if sparing and self._times_run_out and len(self.uses) >= _ENOUGH_TO_SPARE:
            return None
        # An exam draws the class's shared settings beforehand. In a preview, the first deal draws them.
        self.question = settled(self.question, (), rng)
        found = None
        for found in islice(self._unused(rng), _TRIES_FOR_A_RARER_KEY):
            if not self._is_common(found.key):
                break
        if found is None:
            self._times_run_out += 1
            return self.deal_unused(rng, sparing=sparing) if self._times_run_out == 1 else None
        return self._counted(found)

    def _unused(self, rng: Rng) -> Iterator[_Candidate]:
        patience = _PATIENCE_WHEN_EXHAUSTED if self._times_run_out > 1 else _PATIENCE
        for _ in range(_DRAWS_PER_DEAL):
            problem = draw_problem(self.question, rng)
            identity = identity_of(problem)
            barred = not self._times_run_out and is_for_self_quiz(identity) != self._self_quiz
            if barred and identity not in self._seen_of_other_share:
                self._seen_of_other_share.add(identity)
            elif barred or identity in self.uses or identity in self._avoid:
                patience -= 1
                if not patience:
                    return
            elif identity not in self._unfair:
                try:
                    variant = solved(problem, self.question)
                except UnsuitableDraw as cause:
                    self._reject(identity, rule_in(cause))
                    continue
                if rule := next(broken_rules(variant, self.profile), None):
                    self._reject(identity, rule)
                else:
                    yield _candidate(variant, identity)

    def _reject(self, identity: str, rule: str) -> None:
        self.rejections[rule] += 1
        self._unfair.add(identity)

    def _is_common(self, key: str) -> bool:
        """Whether this key is already twice as common as the average one."""
        uses = self.key_uses[key]
        return uses > 1 and uses * len(self.key_uses) >= 2 * self.key_uses.total()

    def _least_used(self, rng: Rng, unlike: Container[str]) -> _Candidate:
        if not self.uses:
            example = self.survey.example
            return _candidate(example, identity_of(example.problem))
        ranks = {identity: (identity in unlike, uses) for identity, uses in self.uses.items()}
        best = min(ranks.values())
        params = json.loads(rng.choice(sorted(identity for identity, rank in ranks.items() if rank == best)))
        question = self.question
        pinned = {**question.template.parse_params(params), **question.pinned}
        problem = question.template(pinned, question.conventions, rng, question.home)
        return _candidate(solved(problem, question), identity_of(problem))

    def _counted(self, found: _Candidate) -> Variant:
        self.uses[found.identity] += 1
        self.key_uses[found.key] += 1
        return found.variant
