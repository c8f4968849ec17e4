"""What holds however feedback is returned: when it may go out, and the name of each student's file."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...generator.exam.students import listing
from ...templates.framework.errors import InputError
from ..grading.results import PartResult, QuestionResult, Results, StudentResult

# Canvas may add -1 to a name that it has seen before.
_FILE = re.compile(r"feedback-(.+)-([0-9a-f]{12})(?:-\d+)?\.pdf")


class FeedbackName(NamedTuple):
    """The name of a feedback PDF. It tells whose the file is, and whether a regrade has outdated it."""

    owner: str
    """The student's id, as a file name spells it."""
    digest: str
    """A digest of the student's answers, keys, marks and comments. Names and wording play no part."""

    @classmethod
    def of(cls, result: StudentResult, owner: str) -> "FeedbackName":
        facts = json.dumps([result.attempt, *map(_question_facts, result.questions.values())], default=str)
        return cls(owner, hashlib.sha256(facts.encode()).hexdigest()[:12])

    @classmethod
    def parse(cls, name: str) -> "FeedbackName | None":
        found = _FILE.fullmatch(name)
        return cls(found[1], found[2]) if found else None

    def __str__(self) -> str:
        return f"feedback-{self.owner}-{self.digest}.pdf"


def _question_facts(result: QuestionResult) -> list[object]:
    question, item = result.question, result.item
    variant = [item.code, item.variant.typed_key] if item else None
    parts = [_part_facts(part) for part in result.parts.values()]
    return [question.id, question.points, question.void, result.points, variant, parts]


def _part_facts(part: PartResult) -> list[object]:
    reading, items = (part.decision.reading, part.decision.items) if part.decision else (None, ())
    rubric = [[item.text, item.share, item.got] for item in items]
    pictures = [box.reading.id for box in part.boxes]
    return [part.typed, reading, part.points, part.marks.outcomes, rubric, part.comment, pictures]


def check_exam_is_over(results: Results, others: Sequence[str] = ()) -> None:
    """Refuse to hand out solutions while someone may yet sit. `others` are absentees whom no roster lists."""
    absent = [*(result.student.id for result in results.students if result.state == "absent"), *others]
    answered = {q.item.code for result in results.students for q in result.questions.values() if q.item}
    papers = [paper for paper in results.issued.lock.papers.values() if paper.sitting]
    sat = {paper.sitting for paper in papers if not answered.isdisjoint(paper.variants.values())}
    signs = [f"nobody in these responses sat {name}" for name in sorted({p.sitting for p in papers} - sat)]
    if absent:
        signs.insert(0, f"some students have not sat the exam ({listing(absent)})")
    if signs:
        raise InputError(
            f"feedback holds the worked solutions, and {' and '.join(signs)}. Return it after the last "
            "sitting, with all the responses. If nobody else will sit, add --exam-over."
        )
