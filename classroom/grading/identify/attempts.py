"""Sort a student's responses into attempts, and each attempt into the questions that the student had.

Each question gets one variant, or an error that keeps the question pending. A mistyped code, two codes for
one question, or too many questions of a group becomes a `(code)` row of the review file.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ....generator.exam.students import Student, listing
from ....generator.issuing.issued_exam import IssuedExam
from ....generator.issuing.lock import IssuedPaper
from ....generator.variants.codes import tidy_code
from ....templates.framework.errors import InputError
from ...responses.records import Response
from ..review.cases import IGNORE, WHICH_VARIANT, Case
from ..review.decisions import Review
from .variants import SHOWN, VariantFinder, VariantMatch

_Matched = list[tuple[VariantMatch, Response]]


@dataclass(frozen=True, slots=True)
class AssignedQuestion:
    """A question that the student had."""

    variant: str = ""
    """The variant's code; empty if the variant is not known."""
    responses: Sequence[Response] = ()
    error: str = ""
    """Why the variant is not known."""


@dataclass(frozen=True)
class Attempt:
    number: int
    questions: Mapping[str, AssignedQuestion]
    strays: list[Response] = field(default_factory=list[Response])
    """Answers to a question or part that the exam lacks."""


class AttemptBuilder:
    def __init__(
        self, issued: IssuedExam, finder: VariantFinder, review: Review, note: Callable[[str], None]
    ) -> None:
        self._issued, self._finder, self._review, self._note = issued, finder, review, note
        self._questions = [q for q in issued.exam.questions if q.id in issued.lock.questions]
        self._issues_in_doubt: dict[str, tuple[str, ...]] = {}
        self._not_in_issue: dict[str, dict[str, None]] = defaultdict(dict)

    def attempts(self, student: Student, responses: Sequence[Response]) -> list[Attempt]:
        """Return the attempts, oldest first. A response with no attempt, as on paper, joins each of them."""
        numbers = sorted({response.attempt for response in responses} - {0}) or [0]
        return [self._attempt(student, n, [r for r in responses if r.attempt in (0, n)]) for n in numbers]

    def check_issues(self) -> None:
        """After the last student, stop if `--issue` is needed, and note who is not in the named issue."""
        for issue, students in self._not_in_issue.items():
            self._note(
                f"Not in issue {issue}, so graded on the paper that they have: {listing(list(students))}."
            )
        if self._issues_in_doubt:
            names = sorted({name for issues in self._issues_in_doubt.values() for name in issues})
            options = " or ".join(f"--issue {name}" for name in names)
            raise InputError(
                f"which issue do these responses answer? They have no code, and more than one paper was "
                f"issued to {listing(list(self._issues_in_doubt))}. Add a code column, or {options} "
                "(for one of several files, --issue FILE=NAME)."
            )

    def _attempt(self, student: Student, attempt: int, responses: Sequence[Response]) -> Attempt:
        codes = [tidy_code(response.code) for response in responses]
        if conflicting := self._conflicting_codes(responses, codes):
            case = Case(student, "", WHICH_VARIANT, "", " and ".join(conflicting))
            ruling = self._review.decide(case)
            if (chosen := tidy_code(ruling.reading)) in conflicting:
                codes = [chosen if code in conflicting else code for code in codes]
            elif not ruling.ignores:
                error = ruling.error or f"the sheets give the paper codes {case.typed}"
                self._ask(case, error, "type the code that is on the paper")
                questions = self._with_unanswered({}, self._issued.lock.papers[conflicting[0]])
                return Attempt(attempt, dict.fromkeys(questions, AssignedQuestion(error=error)))
        matched, strays = self._by_question(student, responses, codes)
        assigned = {name: self._one_variant(student, name, pairs) for name, pairs in matched.items()}
        self._check_groups(student, assigned)
        return Attempt(attempt, self._with_unanswered(assigned, _main_paper(matched.values())), strays)

    def _by_question(
        self, student: Student, responses: Sequence[Response], codes: Sequence[str]
    ) -> tuple[dict[str, _Matched], list[Response]]:
        """Return the responses to each question, and the responses that answer no question."""
        # A paper's code that is written on one row holds for the rest.
        paper_codes = {code for code in codes if code and not self._finder.question_of(code)}
        paper_code = next(iter(paper_codes)) if len(paper_codes) == 1 else ""
        matched: dict[str, _Matched] = defaultdict(list)
        strays: list[Response] = []
        for response, code in zip(responses, codes, strict=True):
            question = response.question or self._finder.question_of(code) or self._only_question()
            if question not in self._issued.lock.questions:
                if not response.blank:
                    strays.append(response)
            elif question not in self._issued.questions:
                self._note(f"Answers to {question} were passed over: it is no longer in the exam file.")
            elif match := self._find(student, question, code or paper_code, response):
                matched[question].append((match, response))
        return matched, strays

    def _conflicting_codes(self, responses: Sequence[Response], codes: Sequence[str]) -> list[str]:
        """Return the paper codes on which entry sheets disagree, as when only one TA corrected a code."""
        papers = self._issued.lock.papers
        used = {
            code for response, code in zip(responses, codes, strict=True) if response.boxes and code in papers
        }
        return sorted(used) if len({papers[code].sitting for code in used}) == 1 < len(used) else []

    def _only_question(self) -> str:
        return self._questions[0].id if len(self._questions) == 1 else ""

    def _find(self, student: Student, question: str, code: str, response: Response) -> VariantMatch | None:
        """Return the response's variant, or None if the response does not count."""
        match = self._finder.find(student, question, code, response.issue)
        not_on_paper = match.paper or self._issued.questions[question].group
        if match.error and response.blank and not_on_paper:
            return None
        if match.error:
            # One row settles a bad paper code for all of its questions.
            about = question if match.paper or self._finder.named(code) else ""
            case = Case(student, about, WHICH_VARIANT, "", code)
            ruling = self._review.decide(case)
            if ruling.ignores:
                return None
            if ruling.reading:
                match = self._finder.find(student, question, tidy_code(ruling.reading), response.issue)
            if match.error:
                match = VariantMatch(error=ruling.error or match.error)
                self._ask(case, match.error, "type the code that is on the paper")
        if match.issues:
            self._issues_in_doubt[student.id] = match.issues
        elif match.paper:
            self._note_mismatch(student, match.paper, response)
            if not code and response.issue not in ("", SHOWN, match.paper.issue):
                self._not_in_issue[response.issue][student.id] = None
        return match

    def _note_mismatch(self, student: Student, paper: IssuedPaper, response: Response) -> None:
        own = self._finder.own(student)
        if any((mine.kind, mine.recipient) == (paper.kind, paper.recipient) for mine in own):
            return
        if paper.kind == "student" or (own and paper.kind != "shown" and not (response.lms or response.scan)):
            self._note(
                f"Code mismatch: {student.id} answered the paper {paper.code} of {paper.recipient}, "
                "and is graded by that code."
            )

    def _one_variant(self, student: Student, question: str, pairs: _Matched) -> AssignedQuestion:
        """Return the variant that the responses agree on. If they name several, ask which counts."""
        counted = [(match, response) for match, response in pairs if not response.blank]
        counted = counted or [max(pairs, key=lambda pair: bool(pair[1].boxes))]
        if error := next((match.error for match, _ in counted if match.error), ""):
            return AssignedQuestion(error=error)
        variants = sorted({match.variant for match, _ in counted})
        if len(variants) > 1:
            case = Case(student, question, WHICH_VARIANT, "", " and ".join(variants))
            ruling = self._review.decide(case)
            chosen = tidy_code(ruling.reading)
            variants = [m.variant for m, _ in counted if chosen in (m.variant, m.paper and m.paper.code)]
            if not variants:
                places = "; ".join(
                    {match.variant: f"{match.variant} in {r.place}" for match, r in counted}.values()
                )
                error = ruling.error or f"{question} was answered on more than one variant ({places})"
                self._ask(case, error, "type the code of the variant that counts", or_ignore=False)
                return AssignedQuestion(error=error)
        return AssignedQuestion(
            variants[0], [response for match, response in pairs if match.variant == variants[0]]
        )

    def _check_groups(self, student: Student, assigned: dict[str, AssignedQuestion]) -> None:
        """Keep a student with codes from several papers from having more of a group than `pick` allows."""
        for group, count in self._issued.exam.pick.items():
            members = [
                q.id
                for q in self._questions
                if q.group == group and q.id in assigned and assigned[q.id].variant
            ]
            if len(members) <= count:
                continue
            cases = [Case(student, name, WHICH_VARIANT, "", assigned[name].variant) for name in members]
            for case in cases:
                unanswered = all(response.blank for response in assigned[case.question].responses)
                if unanswered or self._review.decide(case).ignores:
                    del assigned[case.question]
            cases = [case for case in cases if case.question in assigned]
            error = f"{len(cases)} questions of the group {group} were answered, and only {count} can count"
            if len(cases) > count:
                for case in cases:
                    self._ask(case, error, "type nothing if this question counts")
                    assigned[case.question] = AssignedQuestion(error=error)

    def _ask(self, case: Case, error: str, remedy: str, *, or_ignore: bool = True) -> None:
        if or_ignore:
            remedy += f", or type {IGNORE}"
        self._review.ask(case, f"{error}. Under reading, {remedy}")
        self._note(f"{case.student.id} is pending: {error}. Settle it in {self._review.path.name}.")

    def _with_unanswered(
        self, assigned: dict[str, AssignedQuestion], paper: IssuedPaper | None
    ) -> dict[str, AssignedQuestion]:
        """Add the questions that the student had but gave no response to, and put all in the exam's order."""
        printed = paper.variants if paper else {}
        room = Counter(self._issued.exam.pick)
        room.subtract(q.group for q in self._questions if q.group and q.id in assigned)
        for question in sorted(self._questions, key=lambda question: question.id not in printed):
            had_it = room[question.group] > 0 if question.group else question.id in printed or not paper
            if had_it and question.id not in assigned:
                assigned[question.id] = AssignedQuestion(printed.get(question.id, ""))
                room[question.group or ""] -= 1
        return {question.id: assigned[question.id] for question in self._questions if question.id in assigned}


def _main_paper(questions: Iterable[_Matched]) -> IssuedPaper | None:
    """Return the paper that most responses are on. An LMS mixes papers, so its responses do not count."""
    papers = [match.paper for pairs in questions for match, r in pairs if match.paper and not r.lms]
    uses = Counter(paper.code for paper in papers)
    return max(papers, key=lambda paper: uses[paper.code], default=None)
