"""Adding papers and variants to the lock. Nothing that was issued is ever changed."""

import hashlib
import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from ...templates.framework.errors import InputError, located
from ...templates.framework.rng import Rng
from ...templates.framework.typed_values import plain
from ...templates.marking.variant import Variant
from ..cores import on_every_core
from ..exam.papers import PaperKind, Progress, quietly
from ..exam.settings import Exam, Question
from ..variants.codes import new_code
from ..variants.dealing import Dealer
from ..variants.fairness import describe
from .class_settings import for_practice, settle_exam, sharing_notes
from .edits import marking_of, settings_of
from .issued_exam import IssuedExam, marked_as_issued
from .lock import IssuedPaper, IssuedQuestion, IssuedVariant, Lock

Recipient = tuple[PaperKind, str]

_EFFECT_OF_WAIVING = {
    "honest-rounding": "the tolerance is widened to cover it.",
    "same-worth": "everyone who makes it gets the most that it earns on any of them.",
}
_FEW_PASS = 10
"""The instructor is told when more draws than this are rejected for each one that passes."""


class _Need(NamedTuple):
    """A question, and the papers that lack a variant of it."""

    question: Question
    papers: Sequence[IssuedPaper]


@dataclass(frozen=True)
class _Dealt:
    issued_as: IssuedQuestion
    records: Mapping[str, IssuedVariant]
    """A paper's code → its new variant, as the lock stores it."""
    notes: Sequence[str]
    variants: Mapping[str, Variant] = field(default_factory=dict[str, Variant])
    """The same variants, solved. Those dealt on another core cannot be pickled, and are solved again."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Dealt, (self.issued_as, self.records, self.notes)


def new_lock(exam: Exam, seed: str | None) -> Lock:
    seed = secrets.token_hex(16) if seed is None else seed
    # Two exams may be given one seed, and must still not overwrite each other in an LMS.
    identity = json.dumps([seed, exam.title, [[q.id, settings_of(q)] for q in exam.questions]])
    return Lock("x" + hashlib.sha256(identity.encode()).hexdigest()[:11], seed)


def issue(
    issued: IssuedExam,
    recipients: Sequence[Recipient],
    sitting: str,
    progress: Progress,
    note: Callable[[str], None],
    *,
    sparing: bool = False,
) -> dict[Recipient, IssuedPaper]:
    """Return each recipient's current paper, first drawing and recording any variants that it lacks.

    With `sparing`, the versions leave some variants for practice, since nobody asked for that many versions.
    """
    lock = issued.lock
    lock.orders = [*(order for order in lock.orders if order != issued.order), issued.order]
    current = lock.current_papers(sitting)
    # Sort the recipients, so that the redraws of duplicates do not depend on the roster's order.
    ordered = sorted(
        recipients,
        key=lambda recipient: (recipient[0] == "practice", recipient[0], len(recipient[1]), recipient[1]),
    )
    number = _round_number(lock, list(current.values()))
    papers = {
        recipient: _current_paper(lock, recipient, sitting, number, current.get(recipient))
        for recipient in ordered
    }
    wanted = {recipient: _questions_for(issued, paper) for recipient, paper in papers.items()}
    questions = settle_exam(issued)
    needs = [
        _Need(question, lacking)
        for question in questions
        if (lacking := [p for r, p in papers.items() if question.id in wanted[r] - p.variants.keys()])
    ]
    # Questions are dealt side by side, so the bar counts them, unless there is only one.
    over_questions, over_papers = (progress, quietly) if len(needs) > 1 else (quietly, progress)
    deal = partial(_deal, issued, questions, over_papers, sparing)
    deals = on_every_core(deal, needs, variants=sum(len(need.papers) for need in needs))
    for need, dealt in zip(needs, over_questions(deals, len(needs), "Drawing"), strict=True):
        _record(issued, need, dealt)
        for message in dealt.notes:
            note(f"{need.question.id}: {message}")
    for message in sharing_notes(issued, questions):
        note(message)
    return papers


def is_up_to_date(issued: IssuedExam, paper: IssuedPaper) -> bool:
    """Return whether a paper has all its questions as they are now. A build for others leaves it behind."""
    held = _not_redrawn(issued.lock, paper).keys() & issued.questions.keys()
    ungrouped = sum(question.group is None for question in issued.exam.questions)
    is_whole = len(held) == ungrouped + sum(issued.exam.pick.values())
    return is_whole and held == issued.printed_codes(paper).keys()


def _round_number(lock: Lock, current: Sequence[IssuedPaper]) -> int:
    """Return the round number for a sitting's new papers. A redraw starts a new round."""
    latest = max((paper.round for paper in current), default=1)
    return latest + any(p.round == latest and _not_redrawn(lock, p) != p.variants for p in current)


def _not_redrawn(lock: Lock, paper: IssuedPaper) -> dict[str, str]:
    return {
        name: code
        for name, code in paper.variants.items()
        if lock.variants[code].edition == lock.questions[name].edition
    }


def _current_paper(
    lock: Lock, recipient: Recipient, sitting: str, number: int, latest: IssuedPaper | None
) -> IssuedPaper:
    """Return the recipient's latest paper. After a redraw, return a new paper that keeps the other items."""
    kept = _not_redrawn(lock, latest) if latest else {}
    if latest and kept == latest.variants:
        return latest
    code = new_code(Rng(lock.seed, "paper", *recipient, sitting, number), lock)
    lock.papers[code] = IssuedPaper(code, *recipient, sitting, number, kept)
    return lock.papers[code]


def _questions_for(issued: IssuedExam, paper: IssuedPaper) -> set[str]:
    """Return the ids of the paper's questions: all ungrouped ones, and a pick from each group.

    A pick keeps the questions that the paper already has. The "shown" paper gets every question.
    """
    exam = issued.exam
    if paper.kind == "shown":
        return set(issued.questions)
    wanted = {question.id for question in exam.questions if question.group is None}
    for group, count in exam.pick.items():
        members = [question.id for question in exam.questions if question.group == group]
        held = sum(name in paper.variants for name in members)
        if held > count:
            raise InputError(
                f"{exam.path}: pick: {group} = {count}, but {paper.recipient} was issued {held} "
                "of that group. Undo the edit, or give the group a new name and add --redraw."
            )
        labels = (issued.lock.seed, "pick", paper.kind, paper.recipient, paper.sitting)
        members.sort(key=lambda name: (name not in paper.variants, Rng(*labels, name).uniform()))
        wanted.update(members[:count])
    return wanted


def _deal(
    issued: IssuedExam, exam: Sequence[Question], progress: Progress, sparing: bool, need: _Need
) -> _Dealt:
    """Draw a question's new variants. The lock is only read, since this may run on another core."""
    lock, question = issued.lock, need.question
    with located(f"{issued.exam.path}: question {question.id}"):
        dealer, had = _dealer(lock, question)
        issued_as = _with_worths(lock.questions[question.id], dealer)
        practice = _practice_dealer(dealer, exam, Rng("practice", lock.seed, question.id, issued_as.edition))
        variants: dict[str, Variant] = {}
        for paper in progress(need.papers, len(need.papers), f"Drawing {question.id}"):
            rng = _stream("variant", lock, paper, question)
            if paper.kind != "practice":
                unlike = had.get((paper.kind, paper.recipient), ())
                variants[paper.code] = dealer.deal(rng, unlike, sparing=sparing and paper.kind == "version")
            elif variant := practice and practice.deal_unused(rng):
                variants[paper.code] = variant
    records = {code: issued.record_of(question, v, dealer.profile.waived) for code, v in variants.items()}
    return _Dealt(issued_as, records, dealing_notes(dealer), variants)


def _record(issued: IssuedExam, need: _Need, dealt: _Dealt) -> None:
    lock, question = issued.lock, need.question
    lock.questions[question.id] = dealt.issued_as
    for paper in need.papers:
        if record := dealt.records.get(paper.code):
            code = paper.variants[question.id] = new_code(_stream("code", lock, paper, question), lock)
            issued.add(code, record, dealt.variants.get(paper.code))


def _stream(purpose: str, lock: Lock, paper: IssuedPaper, question: Question) -> Rng:
    edition = lock.questions[question.id].edition
    return Rng(purpose, lock.seed, paper.kind, paper.recipient, paper.sitting, question.id, edition)


def _dealer(lock: Lock, question: Question) -> tuple[Dealer, dict[Recipient, set[str]]]:
    """Return a dealer who knows what was issued, and the identities of the variants that each has had."""
    edition = lock.questions[question.id].edition
    in_use: dict[str, tuple[Any, Any]] = {}
    avoid: set[str] = set()
    had: dict[Recipient, set[str]] = {}
    for paper in lock.papers.values():
        if code := paper.variants.get(question.id):
            record = lock.variants[code]
            identity = question.template.identity(record.params)
            had.setdefault((paper.kind, paper.recipient), set()).add(identity)
            if record.edition == edition and paper.kind != "practice":
                in_use[code] = record.params, record.key
            else:
                avoid.add(identity)
    if in_use:  # a late student's parts have the points that the class had
        question = marked_as_issued(question, lock.variants[next(iter(in_use))])
    return Dealer(question, in_use.values(), avoid), had


def _practice_dealer(dealer: Dealer, exam: Sequence[Question], rng: Rng) -> Dealer | None:
    """Return a dealer whose unused variants reveal nothing of the exam, or None if none can exist."""
    template = dealer.question.template
    if template.same_for_everyone:
        question = for_practice(dealer.question, exam, rng)
        return Dealer(question) if question else None
    return None if template.is_own_content() else dealer


def _with_worths(issued_as: IssuedQuestion, dealer: Dealer) -> IssuedQuestion:
    """Add the mistakes' worths for the new variants, or None if earlier variants had other worths."""
    question, profile, is_first = dealer.question, dealer.profile, not dealer.uses
    vetted = {"marking": marking_of(question), "worths": plain(profile.worths)}
    is_even = not any(rule.startswith("same-worth") for rule in profile.waived)
    holds = is_even and (is_first or issued_as.vetted == vetted)
    return replace(issued_as, vetted=vetted if holds else None)


def widening_advice(dealer: Dealer) -> list[str]:
    """Where few draws are fair, return a note of the rule that rejects most and the variable to widen."""
    found, rejected = len(dealer.uses), dealer.rejections.total()
    is_scarce = found < dealer.uses.total() or (rejected > _FEW_PASS * found and rejected > 50)
    if not is_scarce or "distinct-questions" in dealer.survey.example.problem.exemptions():
        return []
    [(rule, count)] = dealer.rejections.most_common(1) or [("", 0)]
    advice = dealer.question.template.which_to_widen([json.loads(used) for used in dealer.uses], rule)
    if advice and count:
        advice = f"{found} of {found + rejected} draws pass, and {count} fail on: {describe(rule)}. {advice}"
    return [advice] if advice else []


def dealing_notes(dealer: Dealer) -> list[str]:
    """Return notes for the instructor on waived rules, shared variants, and values that no paper got."""
    profile, question = dealer.profile, dealer.question
    notes = [
        f"these settings cannot meet the rule {describe(rule)}, so "
        + _EFFECT_OF_WAIVING.get(rule.partition(":")[0], "that rule is waived.")
        for rule in sorted(profile.waived)
    ]
    found, dealt, most = len(dealer.uses), dealer.uses.total(), max(dealer.uses.values(), default=0)
    may_share = "distinct-questions" in dealer.survey.example.problem.exemptions()
    if found < dealt and not (may_share or question.template.is_own_content()):
        kinds = "variant" if found == 1 else "variants"
        notes.append(
            f"found only {found} distinct fair {kinds} for {dealt} papers, so up to {most} share each."
        )
    notes += widening_advice(dealer)
    drawn = [json.loads(identity) for identity in dealer.uses] if question.narrowed else []
    for name, values in question.narrowed.items():
        parameter = question.template.parameters[name]
        default = plain(parameter.options[0]) if parameter.is_option else None
        # With this many papers, chance alone would hardly leave a value out.
        if dealt >= 10 * len(values):
            for value in map(plain, values):
                if all(params.get(name, default) != value for params in drawn):
                    notes.append(f"no paper has {name} = {value}: it seldom or never gives a fair variant.")
    return notes
