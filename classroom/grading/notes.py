"""The notes that `grade` prints: who is absent, pending or without an answer."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from ...generator.exam.students import listing
from .doubts import IN_DOUBT
from .results import Results, StudentResult, points_text
from .scanned_boxes import NEEDS_A_LOOK
from .scoring import NOT_ENTERED, NOT_SUPPLIED

_MOST_NAMED = 50  # The most students that one note names, so that the notes fit a screen.


def class_notes(results: Results) -> Iterator[str]:
    if results.mock:
        yield "These are the scores of mock responses, so they are never posted."
    for name in results.issued.questions:
        if name not in results.issued.lock.questions:
            yield f"{name} was never issued, so it counts for nobody."
        answers = [student.questions[name] for student in results.students if name in student.questions]
        if len(answers) > 1 and all(answer.is_blank for answer in answers):
            yield f"Everyone left {name} blank, so it scores 0. Were its answers entered?"
    parts = (part for s in results.students for q in s.questions.values() for part in q.parts.values())
    if open_boxes := sum(box.state == "open" for part in parts for box in part.boxes):
        yield f"Scanned boxes that a person must look at: {open_boxes:,}. Open them with `bellmark review`."
    students: dict[str, list[str]] = defaultdict(list)
    out_of = results.out_of
    for result in results.students:
        for message in _notes_on(result, out_of):
            students[message].append(result.student.id)
    for message, names in students.items():
        yield f"{message}: {listing(names, _MOST_NAMED)}."


def _notes_on(result: StudentResult, out_of: Fraction) -> Iterator[str]:
    """Yield the start of each note that applies to a student. The students' ids complete the note."""
    if result.state == "absent":
        yield "Absent, with no score (add their responses, or dropped, excused or zero as status in --roster)"
    if result.questions and all(question.is_blank for question in result.questions.values()):
        yield "Every answer is blank, so the score is 0 (remove their rows if they were absent)"
    if result.questions and result.student.status:
        yield f"Graded on their responses, although the roster's status is {result.student.status}"
    if result.state == "graded" and result.out_of != out_of:
        yield f"Their questions are out of {points_text(result.out_of)}, not {points_text(out_of)}"
    for name, question in result.questions.items():
        if question.state == "missing":
            yield f"No response to {name}, so it scores 0"
        elif question.state == "graded":
            yield from (
                f"No response to {name} {n}, so it scores 0"
                for n, p in question.parts.items()
                if not p.answered
            )
        elif question.pending == NOT_SUPPLIED:
            yield f"{name}, or a part of it, is in no file (add it, or void it), so it is pending for"
        elif question.pending == NOT_ENTERED:
            yield f"Not yet entered in full, so {name} is pending for"
        elif question.pending not in ("", IN_DOUBT, NEEDS_A_LOOK) and question.parts:
            kind = question.pending.partition(":")[0].partition(" (")[0]
            yield f"{name} is pending ({kind}) for"
