"""Find groups of answers that fit their variants no better than chance.

The whole class is tested first, and stops the run if it fails. Then each file, sitting, question, part and
box is tested. A large group must show evidence that it fits. A small group or a single column cannot, so it
is held only if even weak students, or a hard question, would seldom do so badly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from ....generator.exam.students import listing
from ....templates.framework.parts import labels_of
from ...responses.part_names import shown_name
from ..doubts import Confirmation, Doubt
from ..identify.paper_choice import PaperChoices, question_case
from ..identify.variants import VariantFinder
from ..review.cases import KEEP
from .evidence import Evidence, grouped
from .lookalikes import are_marks, are_prompts, are_swapped
from .marked_answers import MarkedAnswer, Places

# The evidence that clears a group. A smaller group has fewer answers to show, so less is asked of it.
_STRONG = log(3000)  # For the whole class.
_FAIR = log(50)  # For a file, a sitting or a few students.
_SLIGHT = log(7)  # For one column.
_LARGE_GROUP = 8  # This many students, even weak ones, can be expected to show evidence.
_FEWEST_STUDENTS = 3  # One or two students are never held just for being wrong.

# The share of right answers that an honest group is supposed to have, before it is held for having fewer.
_WEAK_CLASS, _MIDDLING_CLASS, _VERY_HARD_QUESTION = 0.2, 0.35, 0.075
# How seldom a hard question may do as badly. An exam has many columns, and so many chances of a false alarm.
_RARE_FOR_QUESTION, _RARE_FOR_COLUMN, _RARE_FOR_VERY_HARD = 1 / 20, 1 / 200, 1 / 100

_OTHER_LOCK = (
    "The likeliest cause is that the papers were built from another lock, as on a second machine: copy "
    "that lock over this one, and grade again. Check too that the file is this exam's, and that each row "
    "is its student's."
)
_OTHER_COLUMN = (
    "The likeliest causes are that the column holds something else, which [columns] in the exam file puts "
    "right, or that the question was printed from another lock."
)
_SWAPPED = (
    "Many are right for another question or box of the same paper, so columns seem to be swapped: correct "
    "the headers, or map them under [columns] in the exam file."
)
_MARKS = "They look like marks, not answers: export the students' responses, and grade that file."
_PROMPTS = (
    "They look like the question's own text, not answers: under [columns] in the exam file, give that "
    'header "ignore", and the header of the answers the question\'s id.'
)


@dataclass(frozen=True)
class _Group:
    name: str
    answers: Sequence[MarkedAnswer]
    places: Places | None = None
    """The cells to test; None for all."""
    rarity: float = _RARE_FOR_QUESTION
    left_out: int = 0
    """How many more students sat the exam: they left everything blank, or fit another paper."""

    @property
    def students(self) -> list[str]:
        return list(dict.fromkeys(answer.student.id for answer in self.answers))

    @property
    def right(self) -> int:
        return sum(answer.is_right(self.places) for answer in self.answers)


class GroupCheck:
    def __init__(self, finder: VariantFinder, choices: PaperChoices) -> None:
        self._finder, self._choices = finder, choices

    def doubts(self, answers: Sequence[MarkedAnswer], left_out: int) -> list[Doubt]:
        """Return the doubts, the widest groups first. No answer is held by two doubts."""
        sources = listing(list(dict.fromkeys(answer.source for answer in answers)))
        everyone = _Group(sources, answers, left_out=left_out)
        if cause := _cause(everyone, []):
            return [self._doubt(everyone, cause, stops=True)]
        doubts: list[Doubt] = []
        for split in (self._files, self._sittings, _questions, _questions_in_files, _parts, _boxes):
            held: set[MarkedAnswer] = set()
            for group in split(answers):
                if cause := _cause(group, answers):
                    doubts.append(self._doubt(group, cause, stops=False))
                    held.update(group.answers)
            answers = [answer for answer in answers if answer not in held]
        return doubts

    def _files(self, answers: Sequence[MarkedAnswer]) -> Iterator[_Group]:
        files = grouped(answers, lambda answer: answer.source)
        return (_Group(name, members) for name, members in files.items() if len(files) > 1)

    def _sittings(self, answers: Sequence[MarkedAnswer]) -> Iterator[_Group]:
        sittings = grouped(answers, lambda answer: self._finder.named(answer.item.code)[0].sitting or "main")
        return (
            _Group(f"the {name} sitting", members) for name, members in sittings.items() if len(sittings) > 1
        )

    def _doubt(self, group: _Group, cause: str, *, stops: bool) -> Doubt:
        by_student = grouped(group.answers, lambda answer: answer.student.id)
        held = {name: [answer.question for answer in answers] for name, answers in by_student.items()}
        if len({answer.question for answer in group.answers}) == 1:
            cases = [question_case(answer.student, answer.result) for answer in group.answers]
        else:
            cases = [self._choices.case(answers[0].student) for answers in by_student.values()]
        outcome = "nothing was written" if stops else f"they are pending for {listing(list(held))}"
        message = (
            f"{group.name}: the answers do not fit the variants that were issued, so {outcome}. "
            f"{group.right} of {len(group.answers)} are right. {cause}"
        )
        keep = Confirmation("If these are the students' real marks", KEEP, [(case, KEEP) for case in cases])
        return Doubt(message, held, [keep], stops=stops)


def _cause(group: _Group, everyone: Sequence[MarkedAnswer]) -> str:
    """Return why the answers seem not to fit, or "" if they fit. `everyone` is empty for the whole class."""
    answers, students = group.answers, set(group.students)
    if answers and group.places is None:
        if all(are_prompts(question.answers) for question in _questions(answers)):
            return _PROMPTS
        if are_marks(answers):
            return _MARKS
    if are_swapped(answers, group.places, everyone or answers):
        return _SWAPPED
    is_the_class_again = len(answers) == len(everyone) and group.places is None
    if len(students) < _FEWEST_STUDENTS or is_the_class_again:
        return ""
    members = set(answers)
    rest = [answer for answer in everyone if answer not in members]
    evidence = Evidence(answers, group.places)
    # If the same students' other answers fit, they had this lock's papers, and only a column can be wrong.
    fits_elsewhere = any(answer.student.id in students and not answer.pool.is_same_for_all for answer in rest)
    if group.places is not None or fits_elsewhere:
        return _OTHER_COLUMN if _is_worse_than_hard(group, evidence, _share_right(rest or answers)) else ""
    if len(students) + group.left_out >= _LARGE_GROUP and len(evidence.telling) >= _FEWEST_STUDENTS:
        # A class that shares a few versions can never show much evidence, so the bar is capped.
        needed = min(_FAIR if everyone else _STRONG, evidence.if_all_right / 2)
        return "" if evidence.reaches(needed) else _OTHER_LOCK
    return _OTHER_LOCK if _is_worse_than_weak(group, evidence, _share_right(rest)) else ""


def _is_worse_than_weak(group: _Group, evidence: Evidence, usual: float) -> bool:
    """Whether a weak class would seldom do so badly. `usual` is the share that is right outside the group."""
    if evidence.supposing(max(_WEAK_CLASS, usual / 2)) < -_FAIR:
        return not evidence.reaches(_FAIR)
    # Weak students make slips and known mistakes. Plausible keys that are never their own are suspect.
    is_unrelated = not any(trial.alike for trial in evidence.telling) and _could_be_keys(group, evidence)
    return is_unrelated and evidence.supposing(_MIDDLING_CLASS) < -_FAIR and not evidence.reaches(_SLIGHT)


def _is_worse_than_hard(group: _Group, evidence: Evidence, usual: float) -> bool:
    """Whether a hard question, with half the `usual` share of right answers, would seldom do so badly."""
    if 2 * len(evidence.telling) <= len(evidence.trials):
        return False
    # Answers that would be wrong on any variant do not point to another lock, so it takes many more of them.
    is_suspect = evidence.supposing(_VERY_HARD_QUESTION) < log(_RARE_FOR_VERY_HARD) or (
        _could_be_keys(group, evidence) and evidence.supposing(usual / 2) < log(group.rarity)
    )
    return is_suspect and not evidence.reaches(min(_SLIGHT, evidence.if_all_right / 2))


def _could_be_keys(group: _Group, evidence: Evidence) -> bool:
    answers = [trial.answer for trial in evidence.telling]
    return 2 * sum(a.pool.could_be_a_key(a, a.given(group.places)) for a in answers) > len(answers)


def _share_right(answers: Sequence[MarkedAnswer]) -> float:
    return sum(answer.is_right() for answer in answers) / max(len(answers), 1)


def _questions(answers: Sequence[MarkedAnswer]) -> Iterator[_Group]:
    for name, members in grouped(answers, lambda answer: answer.question).items():
        yield _Group(f"question {name}", members)


def _questions_in_files(answers: Sequence[MarkedAnswer]) -> Iterator[_Group]:
    for question in _questions(answers):
        files = grouped(question.answers, lambda answer: answer.source)
        if len(files) > 1:
            for name, members in files.items():
                yield _Group(f"{name}, {question.name}", members, rarity=_RARE_FOR_COLUMN)


def _parts(answers: Sequence[MarkedAnswer]) -> Iterator[_Group]:
    for question in _questions(answers):
        variant = question.answers[0].item.variant
        key = {name: cells for name, cells in variant.key.items() if cells}
        if len(key) > 1:
            for name, cells in key.items():
                places = frozenset((name, at) for at in range(len(cells)))
                part = shown_name(name, variant.parts)
                yield _Group(f"{question.name}, part {part}", question.answers, places, _RARE_FOR_COLUMN)


def _boxes(answers: Sequence[MarkedAnswer]) -> Iterator[_Group]:
    """Yield a group for each answer box that has a column of its own, as on an entry sheet."""
    for question in _questions([a for a in answers if any(r.boxes and not r.lms for r in a.responses)]):
        for file, members in grouped(question.answers, lambda answer: answer.source).items():
            parts = members[0].item.variant.parts
            for name, part in parts.items():
                if len(part.labels) > 1:
                    start = f"{question.name} {labels_of(parts.values())[name]}".strip()
                    for at, label in enumerate(part.labels):
                        column = f"{file}, {start} [{label}]"
                        yield _Group(column, members, frozenset([(name, at)]), _RARE_FOR_COLUMN)
