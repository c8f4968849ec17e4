"""Restoring the variants and papers that the lock records, under the current exam file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, cast

from ...templates.catalog import find_template
from ...templates.framework.courses import NOTATION, Conventions
from ...templates.framework.errors import InputError, located
from ...templates.framework.from_file import FROM_FILE
from ...templates.framework.parts import Part
from ...templates.framework.problem import Problem, is_reserved
from ...templates.framework.rng import Rng
from ...templates.framework.typed_values import plain
from ...templates.marking.variant import Variant
from ...templates.marking.worths import best_worths
from ...templates.scenarios.entries import name_in_lock, template_of_record
from ..exam.papers import Item, Paper
from ..exam.settings import Exam, Question
from ..variants.dealing import solved
from .edits import accept_corrections, is_written_as_issued, marking_of
from .lock import IssuedPaper, IssuedVariant, Lock, QuestionOrder, read_lock

_LAST_DIGITS = Fraction(1, 10**25)


class IssuedExam:
    """An exam together with its lock. This class restores variants, and never draws new ones."""

    def __init__(self, exam: Exam, lock: Lock, *, rekey: bool = False) -> None:
        """With `rekey`, a key that now works out differently is replaced in `lock`. The caller saves it."""
        self.exam, self.lock = exam, lock
        self.questions = {question.id: question for question in exam.questions}
        self.rekeyed: list[str] = []
        self._rekey = rekey
        self._newly_drawn: dict[str, Variant] = {}
        self._best_worths: dict[tuple[str, int], dict[str, Fraction]] = {}

    @classmethod
    def load(cls, exam: Exam, *, rekey: bool = False) -> "IssuedExam":
        lock = read_lock(exam.lock_path)
        if rekey:
            accept_corrections(exam, lock)
        return cls(exam, lock, rekey=rekey)

    def rekey_notes(self) -> list[str]:
        return [f"Accepted the new key of {len(set(self.rekeyed))} variants."] if self.rekeyed else []

    def add(self, code: str, record: IssuedVariant, variant: Variant | None) -> None:
        """Record a new variant. If it is not at hand, it is solved now, while others are being drawn."""
        self.lock.variants[code] = record
        self._newly_drawn[code] = variant or self.item(code).variant

    def record_of(self, question: Question, variant: Variant, waived: Iterable[str]) -> IssuedVariant:
        problem = variant.problem
        return IssuedVariant(
            question.id,
            self.lock.questions[question.id].edition,
            name_in_lock(question.template),
            problem.version,
            problem.plain_params,
            {name: value for name, value in vars(problem.conventions).items() if name != "formulas"},
            variant.decimals,
            variant.plain_key,
            sorted(waived),
            plain(variant.marking.points_at_issue),
        )

    def item(self, code: str) -> Item:
        record = self.lock.variants[code]
        question = self.questions.get(record.question)
        if question is None:
            raise InputError(
                f"{self.exam.path}: the code {code} belongs to question {record.question}, which was removed"
            )
        variant = self._newly_drawn.get(code) or self._restore(code, record, question)
        variant.worth = partial(self._worth, question, record)
        return Item(question, code, variant)

    def paper(self, record: IssuedPaper) -> Paper:
        items = _Items(self, list(self.printed_codes(record).values()))
        student = self.lock.students[record.recipient] if record.kind == "student" else None
        return Paper(record.code, record.kind, record.recipient, student, items)

    @property
    def order(self) -> QuestionOrder:
        """The order of questions in the current exam file."""
        return QuestionOrder(list(self.questions), self.exam.shuffle)

    def printed_codes(self, record: IssuedPaper, order: QuestionOrder | None = None) -> dict[str, str]:
        """Map question id to variant code in printed order. `order` defaults to the current exam file's."""
        order = order or self.order
        held = [name for name in order.questions if name in record.variants]
        if order.shuffle:
            held.sort(
                key=lambda name: Rng(self.lock.seed, "order", record.kind, record.recipient, name).uniform()
            )
        return {name: record.variants[name] for name in held}

    def _worth(self, question: Question, record: IssuedVariant, mistake: str) -> Fraction:
        """Return a mistake's worth as vetted at issue, or else the most that it earns on any variant."""
        issued_as, edition = self.lock.questions[question.id], record.edition
        is_split_as_issued = record.points in (None, plain(question.points))
        may_hold = issued_as.edition == edition and is_split_as_issued and not question.marking.mistake_credit
        vetted = issued_as.vetted if may_hold else None
        if vetted and vetted["marking"] == marking_of(question) and mistake in vetted["worths"]:
            return Fraction(vetted["worths"][mistake])
        if (question.id, edition) not in self._best_worths:
            codes = [
                c for c, v in self.lock.variants.items() if (v.question, v.edition) == (question.id, edition)
            ]
            self._best_worths[question.id, edition] = best_worths(self.item(code).variant for code in codes)
        return self._best_worths[question.id, edition].get(mistake, Fraction(0))

    def _restore(self, code: str, record: IssuedVariant, question: Question) -> Variant:
        with located(f"{self.exam.lock_path}: question {question.id}, variant {code}"):
            template = question.template
            if name_in_lock(template) != record.template:
                template = find_template(record.template, question.home)
            # A lock of format 1 may hold a parameter whose name is refused now, and which was renamed.
            locked = {name: value for name, value in record.params.items() if not is_reserved(name)}
            template = template_of_record(template, locked)
            if template is question.template and record.edition == self._edition_as_written(question):
                locked.pop(FROM_FILE, None)  # today's words then apply
            params = template.parse_params({**template.added_parameters, **locked})
            _check_nothing_to_draw(template, params)
            if template.name == question.template.name:
                params = _with_todays_content(params, question)
            notation = {name: getattr(question.conventions, name) for name in NOTATION}
            conventions = replace(Conventions(), **{**record.conventions, **notation})
            problem = template(params, conventions, Rng(code), question.home)
            variant = solved(problem, marked_as_issued(question, record))
            self._check_key(code, record, variant)
            return variant

    def _edition_as_written(self, question: Question) -> int | None:
        """Return the edition whose scenario or added parts have the numbers of today's file, if any has."""
        issued_as = self.lock.questions[question.id]
        return (
            issued_as.edition
            if question.template.written_in_file and is_written_as_issued(issued_as, question)
            else None
        )

    def _check_key(self, code: str, record: IssuedVariant, variant: Variant) -> None:
        today = variant.plain_key
        if today == record.key or _is_the_same(variant, today, dict(record.key)):
            return
        if FROM_FILE in record.params and not _has_the_same_boxes(variant, record.key):
            raise InputError(
                "the edit changes the answer boxes of a paper that is already out. Undo it, or issue new "
                "papers with `bellmark build --redraw`."
            )
        if not self._rekey:
            version = variant.problem.version
            since = f" The template has gone from version {record.version} to {version}."
            raise InputError(
                f"the locked key is {_key_text(record.key)}, but today it works out as {_key_text(today)}."
                f"{since if version != record.version else ''} "
                "If the new key is the right one, run this again with --rekey."
            )
        problem = variant.problem
        self.lock.variants[code] = replace(
            record, key=today, version=problem.version, params=problem.plain_params
        )
        self.rekeyed.append(code)


class _Items(Sequence[Item]):
    """A paper's items, restored when first read. A build that keeps its earlier files reads none."""

    def __init__(self, issued: IssuedExam, codes: Sequence[str]) -> None:
        self._issued, self._codes = issued, codes

    @cached_property
    def _restored(self) -> list[Item]:
        return [self._issued.item(code) for code in self._codes]

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, position: Any) -> Any:
        return cast(Any, self._restored[position])


def marked_as_issued(question: Question, record: IssuedVariant) -> Question:
    """Return the question with the decimals, and the split of its points, that a variant was issued with."""
    points = None if record.points is None else Fraction(record.points)
    marking = replace(question.marking, decimals=record.decimals, points_at_issue=points)
    return replace(question, marking=marking)


def _check_nothing_to_draw(template: type[Problem], params: Mapping[str, Any]) -> None:
    for name, parameter in template.parameters.items():
        if name not in params and not parameter.is_option:
            raise InputError(
                f"the template {template.name} now draws the parameter {name!r}, which the issued papers "
                "never had. Remove it, or give the value that makes the old question, as in "
                f'added_parameters = {{"{name}": 0}}.'
            )


def _with_todays_content(locked: Mapping[str, Any], question: Question) -> dict[str, Any]:
    """Return the locked parameters, but with the instructor's own content taken from the exam file.

    This lets an instructor correct a fixed question after issue.
    """
    editable = {name for name, parameter in question.template.parameters.items() if parameter.editable}
    drawn = {name: value for name, value in locked.items() if name not in editable}
    return drawn | {name: value for name, value in question.pinned.items() if name in editable}


def _is_the_same(variant: Variant, today: dict[str, Any], locked: dict[str, Any]) -> bool:
    """Whether the keys differ only in a formula's spelling (γ for β), or in a root's last digits."""
    return today.keys() == locked.keys() and all(
        today[name] == locked[name]
        or (
            part.shape == "one"
            and part.numeric
            and abs(Fraction(today[name]) - Fraction(locked[name])) < _LAST_DIGITS
        )
        or (part.holds == "expression" and variant.graders[name].grade(str(locked[name])).status == "correct")
        for name, part in variant.parts.items()
    )


def _has_the_same_boxes(variant: Variant, locked: Mapping[str, Any]) -> bool:
    def count(answer: Any, part: Part) -> int:
        if part.shape == "one" or not isinstance(answer, list):
            return 1
        rows = cast(list[Any], answer)
        return sum(len(row) if part.shape == "table" and not isinstance(row, str) else 1 for row in rows)

    return variant.parts.keys() == locked.keys() and all(
        part.by_hand or count(locked[name], part) == len(part.labels) for name, part in variant.parts.items()
    )


def _key_text(key: Mapping[str, Any]) -> str:
    return "; ".join(f"{name} = {answer}" for name, answer in key.items()).replace("'", "")
