"""Assign each response to a student.

The response's id is looked up in the roster. Without a usable id, the owner of the paper code is taken.
Any other response becomes a `(student)` row of the review file, where a person says whose it is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ....generator.exam.students import Student
from ....generator.variants.codes import tidy_code
from ...matching import AmbiguousStudent, Directory, is_rounded_id, loose_id, without_marker
from ...responses.numbering import printed_number
from ...responses.records import Response
from ...responses.scanned_parts import ScannedPaper
from ...tables.rows import header_key
from ..review.cases import IGNORE, WHO, Case
from ..review.decisions import Review
from .variants import VariantFinder


class Respondents:
    """The students of the roster and anyone else who answered, with their responses."""

    def __init__(
        self,
        roster: Sequence[Student],
        directory: Directory,
        finder: VariantFinder,
        review: Review,
        note: Callable[[str], None],
    ) -> None:
        self.students = {student.id: student for student in roster}
        self.responses: dict[str, list[Response]] = defaultdict(list)
        self.strangers: set[str] = set()
        """The ids of the students who were graded although the roster lacks them."""
        self.unclaimed: list[Response] = []
        """The responses of unknown students. Any of them may be an answer that a known student lacks."""
        self._roster, self._directory, self._finder = roster, directory, finder
        self._review, self._note = review, note
        self._newcomers: dict[str, Student] = {}

    def add(self, responses: Iterable[Response]) -> None:
        by_person: dict[tuple[object, ...], list[Response]] = defaultdict(list)
        for response in responses:
            who = response.who
            # With no usable id, only the paper or the name tells one person's rows from another's.
            paper = None if _usable_ids(response) else self._recipient(response) or who.name or response.place
            by_person[who.identifiers, who.name, response.scan.paper if response.scan else paper].append(
                response
            )
        for rows in by_person.values():
            if student := self._identify(rows):
                self.students[student.id] = _with_listing(self.students.get(student.id, student), rows[0])
                self.responses[student.id] += self._with_question_ids(student, rows)

    def _with_question_ids(self, student: Student, responses: Sequence[Response]) -> Iterator[Response]:
        """Yield the responses, with each printed number replaced by that question's id on their paper."""
        # A paper's code that is written on one row holds for the rest.
        codes = {tidy_code(response.code) for response in responses if response.numbering}
        codes = {code for code in codes if code and not self._finder.question_of(code)}
        for response in responses:
            if response.numbering is None:
                yield response
                continue
            code = tidy_code(response.code) or (min(codes) if len(codes) == 1 else "")
            papers = self._finder.named(code) if code else self._finder.own(student)
            papers = [paper for paper in papers if paper.issue == response.issue] or papers
            order = response.numbering.on(papers[-1]) if papers else {}
            question = self._finder.question_of(code) or order.get(printed_number(response.question) or 0)
            if not papers:
                self._note(
                    f"{response.place}: has no valid paper code, so its question numbers cannot be matched."
                )
            yield replace(response, question=question or response.question, numbering=None)

    def _recipient(self, response: Response) -> str:
        """Return the student id or spare's label of the paper that the response's code names."""
        papers = self._finder.named(tidy_code(response.code))
        return papers[0].recipient if papers and papers[0].kind in ("student", "spare") else ""

    def _identify(self, responses: Sequence[Response]) -> Student | None:
        first = responses[0]
        identifiers = _usable_ids(first)
        if first.scan and first.scan.paper.is_nameless:
            return self._ask_who(responses, "the scanned paper has no name printed on it", None)
        if first.scan and self._is_reassigned(whose_case(first.scan.paper)):
            return self._ask_who(responses, "a person has said that this paper is someone else's", None)
        if first.who.listed and (student := self._directory.with_canvas_id(first.who.listed.canvas_id)):
            return student
        try:
            student = self._directory.find(*identifiers)
        except AmbiguousStudent as error:
            return self._ask_who(responses, str(error), None)
        if student:
            return student
        if not identifiers:
            if student := self._directory.find(self._recipient(first)):
                if first.who.identifiers or first.who.name:
                    self._note(
                        f"{first.place}: has no usable id, so it went to {student.id}, whose paper it is."
                    )
                return student
            cause = "a spreadsheet has rounded the id" if first.who.identifiers else "there is no student id"
            return self._ask_who(responses, cause, None)
        newcomer = first.who.listed or Student(identifiers[0], first.who.name)
        if not self._roster or self._finder.is_label(newcomer.id):
            return self._admitted(newcomer)
        gradable = any(self._finder.named(tidy_code(response.code)) for response in responses)
        return self._ask_who(
            responses, f"{identifiers[0]} is not on the roster", newcomer if gradable else None
        )

    def _is_reassigned(self, case: Case) -> bool:
        return bool(self._review.decide(case).decision) or self._review.was_decided(case)

    def _ask_who(self, responses: Sequence[Response], cause: str, stand_in: Student | None) -> Student | None:
        """Return the student that the review file names. Failing that, ask there, and return `stand_in`."""
        first = responses[0]
        case = self._case(responses)
        ruling = self._review.decide(case)
        if ruling.ignores:
            return None
        error = ruling.error
        if reading := without_marker(ruling.reading):
            try:
                if student := self._directory.find(reading):
                    return student
                if not self._roster or (stand_in and loose_id(reading) == loose_id(stand_in.id)):
                    return self._admitted(stand_in or Student(reading, first.who.name))
                error = f"{reading!r} is not on the roster either"
            except AmbiguousStudent as ambiguity:
                error = str(ambiguity)
        cause = error or cause + self._hint(responses)
        self._review.ask(case, f"{cause}. Under reading, type the student's id, or {IGNORE}")
        self.unclaimed += [response for response in responses if not response.blank]
        if first.scan:  # A class that shared versions has one of these for each student.
            self._note(
                "Scanned papers with no student yet are not graded. Assign them with `bellmark review`."
            )
            return None
        outcome = "Graded by the code, under this id" if stand_in else "Not graded"
        self._note(
            f"{first.place}: unknown student: {cause}. {outcome}; say who it is in {self._review.path.name}."
        )
        if stand_in:
            stand_in = self._admitted(stand_in)
            self.strangers.add(stand_in.id)
        return stand_in

    def _case(self, responses: Sequence[Response]) -> Case:
        """Return the review case. With no id, the case shows the answers, which may tell whose they are."""
        first = responses[0]
        if first.scan:
            return whose_case(first.scan.paper)
        who, shown = first.who, [*first.who.identifiers, first.who.name]
        if not (label := next(iter(_usable_ids(first)), "")):
            label = self._recipient(first) or who.name or _line(first)
            shown += [response.text for response in responses]
        return Case(Student(label, who.name), "", WHO, "", "; ".join(filter(None, shown)))

    def _admitted(self, newcomer: Student) -> Student:
        return self._newcomers.setdefault(loose_id(newcomer.id), newcomer)

    def _hint(self, responses: Sequence[Response]) -> str:
        if responses[0].scan:
            return ""
        for response in responses:
            if recipient := self._recipient(response):
                return f" (the code is on {recipient}'s paper)"
        name = header_key(responses[0].who.name)
        namesakes = [student.id for student in self._roster if name and header_key(student.name) == name]
        return f" (the name matches {' and '.join(namesakes)})" if namesakes else ""


def whose_case(paper: ScannedPaper) -> Case:
    """Return the case for who wrote a scanned paper. Another scan of its first page reopens the case."""
    return Case(Student(paper.label), "", WHO, paper.layout.paper, f"scan {paper.first_page.id}")


def _usable_ids(response: Response) -> list[str]:
    return [identifier for identifier in response.who.identifiers if not is_rounded_id(identifier)]


def _line(response: Response) -> str:
    """Return the response's line, without the file's path, which depends on where the command is run."""
    return response.place[response.place.rfind("line ") :]


def _with_listing(student: Student, response: Response) -> Student:
    """Return the student, with the roster's gaps filled from what the response file lists."""
    listed = response.who.listed or Student(student.id, response.who.name)
    return replace(student.completed_by(listed), columns={**listed.columns, **student.columns})
