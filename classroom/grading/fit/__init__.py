"""Do the answers fit the variants on which they were marked?

`other_papers` looks for students whose answers fit another paper far better. `groups` then tests the rest
as a class, and by file, sitting, question and column. `evidence` holds the statistics that both use.
"""

from collections.abc import Sequence

from ....generator.issued import Issued
from ..doubts import Doubt
from ..paper_choice import PaperChoices
from ..papers import Papers
from ..request import Request
from ..results import StudentResult
from ..review import Review
from ..scripts import Script
from .evidence import answers_of
from .groups import Groups
from .other_papers import OtherPapers


def misfits(
    issued: Issued,
    papers: Papers,
    choices: PaperChoices,
    review: Review,
    request: Request,
    graded: Sequence[tuple[StudentResult, Script]],
) -> list[Doubt]:
    """`graded` pairs each student's result with the attempt that counts."""
    answers = answers_of(graded)
    silent = len(graded) - len({answer.student.id for answer in answers})
    answers = [answer for answer in answers if not choices.is_settled(answer.student, answer.result)]
    doubts = OtherPapers(issued, papers, choices, review, request).doubts(answers)
    explained = {student for doubt in doubts for student in doubt.held}
    rest = [answer for answer in answers if answer.student.id not in explained]
    return doubts + Groups(papers, choices).doubts(rest, silent)
