"""exam.graded.json: a record of which answers earlier runs had.

A forgotten file or a deleted column would otherwise turn answers into zeros. Each run is compared with the
record, and an answer that has gone stays pending until it is back, or the instructor adds `--replace`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec

from ....generator.exam.students import listing
from ....generator.files.replacing import replace_file
from ....generator.issuing.issued_exam import IssuedExam
from ....generator.issuing.lock import Lock
from ....templates.framework.errors import InputError
from ....templates.framework.user_files import read_bytes
from ...matching import loose_id
from ...responses.records import Response
from ..doubts import IN_DOUBT, Doubt
from ..request import Request
from ..results import PartResult, QuestionResult, StudentResult
from .score_inputs import ScoreInputs

SUFFIX = ".graded.json"
_MAX_BYTES = 200_000_000  # Far above any real class, so only a wrong file is refused.
_ANY_PART = ""  # Stands for the parts in a record made from a score table, which knows only questions.


@dataclass
class Answered:
    attempt: int = 0
    questions: dict[str, dict[str, int]] = field(default_factory=dict[str, dict[str, int]])
    """Question id → part → how many of its cells were filled. The answers themselves are not kept."""


@dataclass
class History:
    format: Literal[1]
    lock: str
    """The lock's id."""
    students: dict[str, Answered]

    @classmethod
    def read(cls, path: Path) -> "History":
        try:
            return msgspec.json.decode(read_bytes(path, _MAX_BYTES), type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f"{path}: is damaged, or from a newer Bellmark. Restore it from a backup, or move it away; "
                "without it, `grade` cannot tell which answers an earlier run had."
            ) from error

    @classmethod
    def from_score_table(cls, inputs: ScoreInputs, lock: Lock) -> "History":
        """Rebuild a history from the inputs of a score table, for an exam that has no history file."""
        students: dict[str, Answered] = {}
        for student, digests in inputs.students.items():
            answered = (name for name, digest in digests.items() if digest.typed and digest.code in lock)
            students[student] = Answered(0, {name: {_ANY_PART: 1} for name in answered})
        return cls(1, lock.id, students)

    def save(self, path: Path) -> None:
        data = msgspec.json.encode(self)
        if not path.exists() or path.read_bytes() != data:
            replace_file(path, data)

    def with_run(self, results: Sequence[StudentResult]) -> "History":
        """Return the history with this run added, but for answers in doubt and students on no roster."""
        students = dict(self.students)
        for result in results:
            before = students.get(key := loose_id(result.student.id), Answered())
            questions = dict(before.questions)
            for name, question in result.questions.items():
                if question.item and question.pending != IN_DOUBT:
                    questions[name] = {
                        n: count for n, part in question.parts.items() if (count := _filled(part))
                    }
            held = any(question.pending == IN_DOUBT for question in result.questions.values())
            if result.known and (questions := {name: parts for name, parts in questions.items() if parts}):
                students[key] = Answered(before.attempt if held else result.attempt, questions)
        return replace(self, students=students)

    def lost(
        self,
        issued: IssuedExam,
        request: Request,
        results: Sequence[StudentResult],
        responses: Mapping[str, Sequence[Response]],
    ) -> list[Doubt]:
        """Return a doubt that holds the answers that an earlier run had and this run lacks."""
        held: dict[str, list[str]] = {}
        for result in results:
            before = self.students.get(loose_id(result.student.id))
            given = responses.get(result.student.id, ())
            is_let_off = result.state in ("dropped", "excused")
            if before and not is_let_off and (names := list(_lacking(issued, before, result, given))):
                held[result.student.id] = names
        if not held or _is_one_correction(held, responses):
            return []
        whose = listing([f"{student} ({', '.join(names)})" for student, names in held.items()])
        message = (
            f"An earlier run had answers that this one lacks, so these are pending: {whose}. The likeliest "
            "cause is that a file was left out, or has lost rows or columns: grade with all of them."
        )
        return [
            Doubt(message, held, reruns=[("If they were removed on purpose", request.command("--replace"))])
        ]


def with_questions(issued: IssuedExam, result: StudentResult, names: Sequence[str]) -> StudentResult:
    """Return the result with an entry for each of these questions, so that they can be held."""
    questions = {
        name: result.questions.get(name) or QuestionResult(question, "missing", None)
        for name, question in issued.questions.items()
        if name in result.questions or name in names
    }
    return replace(result, questions=questions)


def _lacking(
    issued: IssuedExam, before: Answered, result: StudentResult, responses: Sequence[Response]
) -> Iterator[str]:
    """Yield the ids of the questions for which the student has lost an answer."""
    attempts = {response.attempt for response in responses} - {0}
    attempt_is_gone = bool(attempts and before.attempt) and before.attempt not in attempts
    for name, parts in before.questions.items():
        question, now = issued.questions.get(name), result.questions.get(name)
        if question is None or question.void:
            continue
        if now is None:
            # Another question of its group may have taken its place.
            is_lost = not question.group or not _has_answer_in(question.group, result)
        elif now.item is None:
            is_lost = now.state == "missing"
        else:
            is_lost = attempt_is_gone or _has_fewer(now, parts, same_attempt=before.attempt == result.attempt)
        if is_lost:
            yield name


def _has_answer_in(group: str, result: StudentResult) -> bool:
    members = (q for q in result.questions.values() if q.question.group == group)
    return any(q.pending or any(map(_filled, q.parts.values())) for q in members)


def _has_fewer(now: QuestionResult, before: Mapping[str, int], *, same_attempt: bool) -> bool:
    if _ANY_PART in before:
        return not any(part.typed or part.decision for part in now.parts.values())
    for name, count in before.items():
        part = now.parts.get(name)
        if part is None or part.decision or part.is_scanned:
            continue
        # In a new attempt, a student may leave out what they answered before.
        if not part.answered or (same_attempt and _is_emptier(part, count)):
            return True
    return False


def _is_emptier(part: PartResult, count: int) -> bool:
    if part.marks.status in ("unreadable", "manual"):
        return False  # A person looks at the answer anyway.
    # A typed "-" says that the answer is blank.
    return _filled(part) < count and (part.marks.status != "blank" or not part.typed.strip())


def _filled(part: PartResult) -> int:
    """Count the filled cells. A text that a person reads or scores counts as one cell."""
    if part.marks.status in ("unreadable", "manual") or part.decision:
        return int(bool(part.typed.strip() or part.boxes))
    return sum(cell is not None for cell in part.marks.cells)


def _is_one_correction(
    held: Mapping[str, Sequence[str]], responses: Mapping[str, Sequence[Response]]
) -> bool:
    """Whether just one answer was emptied, in a row of its own. That is taken as a deliberate correction."""
    (student, names), *others = held.items()
    if others or len(names) > 1:
        return False
    given = responses.get(student, ())
    places = {response.place for response in given if response.question == names[0]}
    on_those_rows = [response for response in given if response.place in places]
    return len(on_those_rows) == 1 and on_those_rows[0].boxes is None and not on_those_rows[0].attempt
