"""Mark each student's attempts, apply people's decisions, and choose the attempt that counts."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...generator.exam.papers import Item
from ...generator.exam.settings import Question
from ...generator.exam.students import Student
from ...generator.issuing.issued_exam import IssuedExam
from ...templates.framework.errors import InputError
from ...templates.marking.marks import Marks, PartMarks, mark
from ...templates.marking.variant import Variant
from ..responses.records import Response
from .answers import Answer, gather
from .canvas_witness import with_witness
from .identify.attempts import AssignedQuestion, Attempt
from .results import Decision, PartResult, QuestionResult, StudentResult
from .review.cases import Case, Ruling
from .review.decisions import Review
from .review.typed_scores import share_of
from .scanned_boxes import NEEDS_A_LOOK, ScannedAnswer, settled_boxes, with_readings

NOT_ENTERED = "the answer is not yet entered"
NOT_SUPPLIED = "nobody has a response to this question"
NEEDS_SCORE = "a person must enter the score"
_ZERO = Fraction(0)
TOO_MANY_TO_SKIP = 5
"""If this many students had a question and none has a row for it, a file or a column has been left out."""

Marker = Callable[[Variant, Mapping[str, str]], Marks]
"""`mark`, or a stand-in that remembers what `mark` gave."""


@dataclass(frozen=True)
class _Work:
    """The student's work on one question of one attempt, ready to be marked."""

    question: Question
    assigned: AssignedQuestion
    item: Item | None
    answers: dict[str, Answer]
    cases: dict[str, Case]
    strays: Sequence[Response]
    scanned: Mapping[str, ScannedAnswer] = field(default_factory=dict[str, ScannedAnswer])


class Scorer:
    """Add every student before scoring any, since a missing answer is judged by what classmates have."""

    def __init__(
        self,
        issued: IssuedExam,
        review: Review,
        unclaimed: Sequence[Response],
        note: Callable[[str], None],
        marker: Marker = mark,
    ) -> None:
        self._issued, self._review, self._note, self._mark = issued, review, note, marker
        self._unclaimed = {response.question: response for response in unclaimed}
        self._attempts: dict[str, list[tuple[Attempt, list[_Work]]]] = {}
        # How many students had each (question, part), and whether any answered. Part "" is the question.
        self._sitters: Counter[tuple[str, str]] = Counter()
        self._answered: set[tuple[str, str]] = set()

    def add(self, student: Student, attempts: Sequence[Attempt]) -> None:
        with_work = [
            (a, [self._prepare(student, *question) for question in a.questions.items()]) for a in attempts
        ]
        self._attempts[student.id] = with_work
        works = [work for _, of_attempt in with_work for work in of_attempt]
        self._review.add_student(student, [case for work in works for case in work.cases.values()])
        self._sitters.update({(work.question.id, part) for work in works for part in ("", *work.cases)})
        for work in works:
            if work.answers:
                self._answered.update((work.question.id, part) for part in ("", *work.answers))

    def score(self, student: Student) -> StudentResult:
        pairs = self._attempts[student.id]
        if self._issued.exam.canvas.keep == "latest":
            pairs = pairs[-1:]
        scored = [(self._score_attempt(student, attempt, works, {}), works) for attempt, works in pairs]
        result, works = scored[0] if len(scored) == 1 else max(reversed(scored), key=lambda s: _rank(s[0]))
        for work in works:
            self._ask_about(work, result.questions[work.question.id])
        return result

    def score_again(self, result: StudentResult, names: Collection[str]) -> StudentResult:
        """Return a student's result after new decisions on these questions. The others keep their marks."""
        student, pairs = result.student, self._attempts[result.student.id]
        for _, works in pairs:
            for at, work in enumerate(works):
                if work.question.id in names or len(pairs) > 1:
                    self._review.forget(work.cases.values())
                    works[at] = self._prepare(student, work.question.id, work.assigned)
        if len(pairs) > 1:  # Another attempt may now be the best.
            self._review.add_student(
                student, [c for _, works in pairs for w in works for c in w.cases.values()]
            )
            return replace(self.score(student), known=result.known)
        ((attempt, works),) = pairs
        kept = {name: question for name, question in result.questions.items() if name not in names}
        scored = self._score_attempt(student, attempt, works, kept)
        for work in works:
            if work.question.id in names:
                self._ask_about(work, scored.questions[work.question.id])
        return replace(scored, known=result.known)

    def cases_of(self, result: StudentResult, question: str) -> Mapping[str, Case]:
        """Return the case of each part of a question, in the attempt that counts."""
        works = next(works for a, works in self._attempts[result.student.id] if a.number == result.attempt)
        return next(work.cases for work in works if work.question.id == question)

    def _prepare(self, student: Student, name: str, assigned: AssignedQuestion) -> _Work:
        question = self._issued.questions[name]
        if not assigned.variant:
            return _Work(question, assigned, None, {}, {}, ())
        item = self._issued.item(assigned.variant)
        variant = item.variant
        responses, scanned = with_readings(variant, assigned.responses, self._review)
        answers, strays = gather(variant, responses)
        # A later model may read an image differently, so a case names the image and not the reader's text.
        typed = gather(variant, [r for r in assigned.responses if not r.scan])[0] if scanned else answers
        cases = {
            part: Case(
                student,
                name,
                part,
                item.code,
                _case_text(typed.get(part, Answer()), scanned.get(part)),
                question.points * variant.shares[part],
                variant.graders.get(part),
                variant.parts,
            )
            for part in variant.parts
        }
        return _Work(question, assigned, item, answers, cases, strays, scanned)

    def _score_attempt(
        self, student: Student, attempt: Attempt, works: Sequence[_Work], kept: Mapping[str, QuestionResult]
    ) -> StudentResult:
        of_parts = [stray for work in works for stray in work.strays]
        strays = [*attempt.strays, *of_parts]
        for stray in strays:
            what = f"part {stray.part!r} in question" if stray in of_parts else "question"
            self._note(
                f"{stray.place}: there is no {what} {stray.question!r}, so this answer was not graded."
            )
        stray = strays[0] if strays else None
        questions = {w.question.id: kept.get(w.question.id) or self._score_question(w, stray) for w in works}
        pending = any(result.state == "pending" for result in questions.values())
        return StudentResult(student, "pending" if pending else "graded", questions, attempt.number)

    def _score_question(self, work: _Work, stray: Response | None) -> QuestionResult:
        question, item = work.question, work.item
        if item is None:
            pending = work.assigned.error or self._if_missing(question, "", stray)
            result = QuestionResult(question, "missing", _ZERO, pending=pending)
        else:
            result = self._marked(work, item, stray)
        if question.void:
            points = None if question.void == "remove" else question.points
            return replace(result, state="void", points=points, pending="")
        return replace(result, state="pending", points=None) if result.pending else result

    def _if_missing(self, question: Question, part: str, stray: Response | None) -> str:
        """Return why a part with no response must be pending, or "" if the part simply scores 0."""
        if (question.id, part) not in self._answered and self._sitters[question.id, part] >= TOO_MANY_TO_SKIP:
            return NOT_SUPPLIED
        stray = stray or self._unclaimed.get(question.id)
        return f"a misplaced row may hold this answer: {stray.place}" if stray else ""

    def _marked(self, work: _Work, item: Item, stray: Response | None) -> QuestionResult:
        rulings = {name: self._ruling(case, work.answers.get(name)) for name, case in work.cases.items()}
        typed = {name: answer.text for name, answer in work.answers.items()}
        texts = typed | {name: ruling.reading for name, ruling in rulings.items() if ruling.reading}
        marks = self._mark(item.variant, texts)
        boxes = settled_boxes(work.scanned, marks, rulings, void=bool(work.question.void))
        took_part = any(
            part.status != "blank" and texts.get(name, "").strip() for name, part in marks.parts.items()
        )
        for_taking_part = self._issued.exam.participation
        parts: dict[str, PartResult] = {}
        for name, part in marks.parts.items():
            decision, out_of = rulings[name].decision, work.cases[name].out_of or _ZERO
            if_missing = self._if_missing(work.question, name, stray)
            pending = _pending(work.answers.get(name), rulings[name], part, if_missing)
            if name in boxes and not (decision or rulings[name].error):
                is_open = part.status != "manual" and any(box.state == "open" for box in boxes[name])
                pending = work.scanned[name].error or (NEEDS_A_LOOK if is_open else pending)
            share = part.credit
            if decision and decision.share is not None:
                share = decision.share
            elif for_taking_part and took_part:
                share = for_taking_part + (1 - for_taking_part) * share
            points = None if pending else share * out_of
            answered = name in typed or decision is not None
            parts[name] = PartResult(
                typed.get(name, ""),
                part,
                decision,
                points,
                out_of,
                pending,
                answered,
                rulings[name].comment,
                boxes.get(name, ()),
                name in boxes,
            )
        record = next((response.lms for response in work.assigned.responses if response.lms), None)
        parts = parts if work.question.void else with_witness(parts, record)
        return QuestionResult(
            work.question,
            "graded" if any(part.answered for part in parts.values()) else "missing",
            sum((part.points or _ZERO for part in parts.values()), _ZERO),
            item,
            parts,
            marks,
            next((part.pending for part in parts.values() if part.pending), ""),
            record,
        )

    def _ruling(self, case: Case, answer: Answer | None) -> Ruling:
        """Return the review file's ruling, or else the score that came with the response."""
        ruling = self._review.decide(case)
        if ruling.decision or ruling.error or not answer or not answer.scores or answer.error:
            return ruling
        try:
            shares = {share_of(score, case.out_of or _ZERO) for score in answer.scores}
        except InputError as error:
            return Ruling(error=str(error))
        if len(shares) > 1:
            return Ruling(error="the scores conflict")
        return Ruling(Decision(share=shares.pop()), comment=ruling.comment)

    def _ask_about(self, work: _Work, result: QuestionResult) -> None:
        for name, part in result.parts.items():
            if result.state == "pending" and part.pending not in ("", NOT_ENTERED, NOT_SUPPLIED):
                self._review.ask(work.cases[name], part.pending)


def _case_text(answer: Answer, scanned: ScannedAnswer | None) -> str:
    scores = (f"(scored {score})" for score in answer.scores)
    return "\n".join([answer.text, *scores, scanned.about if scanned else ""]).strip()


def _pending(answer: Answer | None, ruling: Ruling, marks: PartMarks, if_missing: str) -> str:
    """Return why a part is pending, or "" if its points are final."""
    decision = ruling.decision
    if ruling.error or (decision and decision.share is not None):
        return ruling.error
    if marks.status == "manual":
        # On paper the answer is not typed in, so an empty text is a blank only in an LMS.
        skipped = answer and answer.from_lms and not answer.text.strip()
        return "" if skipped else (answer and answer.error) or NEEDS_SCORE
    if decision:
        return f"the reading is unreadable too: {marks.message}" if marks.status == "unreadable" else ""
    if answer is None:
        return if_missing
    if not answer.entered:
        return NOT_ENTERED
    return answer.error or (f"unreadable: {marks.message}" if marks.status == "unreadable" else "")


def _rank(result: StudentResult) -> tuple[Fraction, bool]:
    """Rank an attempt by the most that it could earn, so a pending attempt counts if it could be best."""
    return sum(_most_points(result), _ZERO), result.state == "graded"


def _most_points(result: StudentResult) -> Iterator[Fraction]:
    for question in result.questions.values():
        if question.state != "pending":
            yield question.points or _ZERO
        elif question.parts:
            yield from (
                part.out_of if part.points is None else part.points for part in question.parts.values()
            )
        else:
            yield question.out_of
