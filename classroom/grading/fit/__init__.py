"""Check that the answers fit the variants on which they were marked.

With the wrong lock, issue or column, every answer is marked against the wrong key, and the scores look like
a weak class's. `misfits` finds such answers, and returns doubts that keep them pending. It runs three checks:

1. `other_papers`: do a student's answers fit another paper far better? `neighbours` finds that paper.
2. `groups`: is the class, or one file, sitting, question or column, right only by chance? `lookalikes`
   recognises a column that holds marks, the question's text, or another column's answers.
3. Did everyone leave a question blank?

The checks read the records of `marked_answers`, and weigh them with the statistics of `evidence`.
After changing a threshold, run benchmarks/fit.py, which counts false alarms and misses in simulated classes.
"""

from collections.abc import Iterator, Sequence

from ....generator.issuing.issued_exam import IssuedExam
from ..canvas_witness import maybe_out_of_order
from ..doubts import Confirmation, Doubt
from ..identify.attempts import Attempt
from ..identify.paper_choice import PaperChoices, question_case
from ..identify.variants import VariantFinder
from ..request import Request
from ..results import StudentResult
from ..review.cases import KEEP
from ..review.decisions import Review
from ..scoring import TOO_MANY_TO_SKIP
from .groups import GroupCheck
from .marked_answers import answers_of
from .other_papers import OtherPaperCheck


def misfits(
    issued: IssuedExam,
    finder: VariantFinder,
    choices: PaperChoices,
    review: Review,
    request: Request,
    graded: Sequence[tuple[StudentResult, Attempt]],
) -> list[Doubt]:
    """Return a doubt for each misfit. `graded` pairs each student's result with the attempt that counts."""
    # Where blanks are out of order, the answers that are not held are mostly wrong ones, and prove nothing.
    unsure = maybe_out_of_order(result for result, _ in graded)
    answers = [answer for answer in answers_of(graded) if answer.question not in unsure]
    left_out = len(graded) - len({answer.student.id for answer in answers})
    answers = [answer for answer in answers if not choices.is_settled(answer.student, answer.result)]
    # A scanned page names its own paper, so only typed answers can be on another.
    typed = [answer for answer in answers if not any(response.scan for response in answer.responses)]
    doubts = OtherPaperCheck(issued, finder, choices, review, request).doubts(typed)
    explained = {student for doubt in doubts for student in doubt.held}
    rest = [answer for answer in answers if answer.student.id not in explained]
    # On the wrong lock, a few students fit another paper by luck. They still count in the class's size.
    if 4 * len(explained) < len(graded):
        left_out += len(explained)
    doubts += GroupCheck(finder, choices).doubts(rest, left_out)
    return [*doubts, *_blank_questions(issued, choices, [result for result, _ in graded])]


def _blank_questions(
    issued: IssuedExam, choices: PaperChoices, results: Sequence[StudentResult]
) -> Iterator[Doubt]:
    for name in issued.questions:
        pairs = [(result.student, result.questions[name]) for result in results if name in result.questions]
        if all(question.is_blank for _, question in pairs):
            cases = [question_case(*pair) for pair in pairs if not choices.is_settled(*pair)]
            if len(cases) >= TOO_MANY_TO_SKIP:
                yield Doubt(
                    f"Everyone left {name} blank, so it is pending. The likeliest cause is that its answers "
                    "were not entered or not exported: add them, or void it.",
                    {case.student.id: [name] for case in cases},
                    [Confirmation("If nobody answered it", KEEP, [(case, KEEP) for case in cases])],
                )
