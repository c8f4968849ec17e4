"""Apply a person's decision on which paper a student answered.

`fit` raises the question, and the decision is a `(paper)` row of the review file. Its reading is a paper's
code, `order` for the student's own printed order, or `keep`. A student with such a row is *settled*.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ....generator.exam.students import Student
from ....generator.issuing.issued_exam import IssuedExam
from ....generator.issuing.lock import IssuedPaper
from ....generator.variants.codes import tidy_code
from ...responses.records import Response
from ...tables.rows import header_key
from ..results import QuestionResult
from ..review.cases import KEEP, ORDER, WHICH_PAPER, Case
from ..review.decisions import Review
from .variants import VariantFinder


class PaperChoices:
    def __init__(self, issued: IssuedExam, finder: VariantFinder, review: Review) -> None:
        self._issued, self._finder, self._review = issued, finder, review
        self._responses: dict[str, Sequence[Response]] = {}
        self._settled: set[str] = set()

    def apply(self, student: Student, responses: Sequence[Response]) -> Sequence[Response]:
        """Return the responses, moved to the paper that a person named.

        If the answers have changed since, that paper still holds, but their fit is checked again.
        """
        self._responses[student.id] = responses
        case = self.case(student)
        decided = self._review.decide(case).reading
        reading = decided or self._review.earlier_reading(case)
        if header_key(reading) == ORDER and (paper := self.paper_of(student)):
            responses = in_printed_order(self._issued, paper, responses)
        elif named := self._finder.named(tidy_code(reading)):
            responses = [r if r.lms or r.scan else self._moved(r, named[-1]) for r in responses]
        elif header_key(reading) != KEEP:
            return responses
        if decided:
            self._settled.add(student.id)
        return responses

    def is_settled(self, student: Student, result: QuestionResult) -> bool:
        """Whether a person has vouched for the variant on which this answer is marked."""
        return (
            student.id in self._settled
            or header_key(self._review.decide(question_case(student, result)).reading) == KEEP
        )

    def responses_of(self, student: Student) -> Sequence[Response]:
        """Return the student's responses as the files have them, before any move."""
        return self._responses[student.id]

    def case(self, student: Student) -> Case:
        """Return the case for a student's whole paper. A change of any answer, or of the lock, reopens it."""
        texts = {
            f"{r.question or r.code}: {r.text or ', '.join((r.boxes or {}).values())}"
            for r in self._responses[student.id]
            if not (r.blank or r.score)
        }
        return Case(student, "", WHICH_PAPER, "", "\n".join([*sorted(texts), f"lock {self._issued.lock.id}"]))

    def paper_of(self, student: Student) -> IssuedPaper | None:
        """Return the paper that most of the student's responses name."""
        uses = Counter(
            paper.code
            for r in self._responses[student.id]
            if (paper := self._finder.find(student, r.question, tidy_code(r.code), r.issue).paper)
        )
        return self._issued.lock.papers[uses.most_common(1)[0][0]] if uses else None

    def _moved(self, response: Response, paper: IssuedPaper) -> Response:
        question = response.question or self._finder.question_of(tidy_code(response.code))
        return replace(response, question=question, code=paper.code)


def question_case(student: Student, result: QuestionResult) -> Case:
    """Return the case for the variant of one question, where the rest of the paper is not in doubt."""
    typed = "\n".join(part.typed for part in result.parts.values())
    return Case(student, result.question.id, WHICH_PAPER, result.item.code if result.item else "", typed)


def in_printed_order(issued: IssuedExam, paper: IssuedPaper, responses: Sequence[Response]) -> list[Response]:
    """Return the responses, with an answer under q1 moved to the paper's first question, and so on."""
    numbered = [f"q{number}" for number in range(1, len(issued.questions) + 1)]
    labels = numbered if {*numbered} == issued.questions.keys() else issued.questions
    meant = dict(zip(labels, issued.printed_codes(paper), strict=False))
    # A question's only part is named by its header, and that name means nothing in another question.
    parts = Counter(question for question, _ in {(r.question, r.part) for r in responses})
    return [
        replace(r, question=meant[r.question], part=r.part if parts[r.question] > 1 else "")
        if meant.get(r.question, r.question) != r.question
        else r
        for r in responses
    ]
