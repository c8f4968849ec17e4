"""Apply people's decisions, from the main review file and the TAs' copies, and ask for new decisions.

Grading calls `decide` to look up a case, and `ask` to open one. `save` then rewrites the main file. A TA's
copy is never written to. `file` explains identities and slots. Two more words are used here:

- A *short row* was added by a person, so it has no identity until it is tied to the answers that it fits.
- An *echo* is the main file's record of a decision in a copy. The decision then outlives the copy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from ....generator.exam.students import Student
from ....generator.files.replacing import replace_file
from ....generator.issuing.issued_exam import IssuedExam
from ....templates.framework.errors import InputError
from ....templates.framework.user_files import read_bytes
from ...matching import AmbiguousStudent, Directory, loose_id
from ...tables.limits import MAX_FILE_BYTES
from ...tables.rows import header_key
from ..results import Decision, points_text
from .cases import WHICH_PAPER, WHO, Case, Ruling, conflict, decision_in, fitting_cases, page_number
from .echoes import FINAL, is_echo, standing, without_rehearsal
from .file import DECIDING, Entry, read_entries, review_bytes, review_files, slot_of
from .rubrics import Rubrics, item_number
from .sharing import sharing_path, turn_at
from .typed_scores import has_own_maximum, maximum

_UNDECIDED = Ruling()


class Review:
    def __init__(
        self,
        issued: IssuedExam,
        directory: Directory,
        *,
        mock: bool,
        confirmed: Sequence[tuple[Case, str]] = (),
    ) -> None:
        """`confirmed` holds readings to enter, as if a person had typed them into the main file."""
        self._issued, self._directory, self.mock = issued, directory, mock
        self.path = issued.exam.review_path
        self._as_read = self._content()
        self._entries = [entry for path in review_files(self.path) for entry in read_entries(path)]
        if not mock:
            self._entries = without_rehearsal(self._entries, self._student_key)
        entered = {self._identity(case): (case, reading) for case, reading in confirmed}
        self._entries = [
            e for e in self._entries if e.identity not in entered or e.file != self.path.name
        ] + [
            Entry(case.student.id, part=case.part, reading=reading, identity=identity, file=self.path.name)
            for identity, (case, reading) in entered.items()
        ]
        self._is_confirming = bool(entered)
        self.rubrics = Rubrics(issued, self._entries, mock=mock)
        self._short_rows: dict[str, list[Entry]] = defaultdict(list)
        self._decided: dict[str, list[Entry]] = defaultdict(list)
        """Slot → its rows that have a decision, or a comment for the student."""
        for entry in self._entries:
            if not (entry.decided or entry.for_student) or item_number(entry):
                continue
            if entry.identity:
                self._decided[slot_of(entry.identity)].append(entry)
            else:
                self._short_rows[self._student_key(entry.student)].append(entry)
        self._tied: dict[str, list[Entry]] = {}
        """The place of a short row → the full rows that it stands for."""
        self._cases: dict[str, Case] = {}
        self._in_force: dict[str, list[Entry]] = {}
        self._conflicts: set[str] = set()
        self._asked: dict[str, str] = {}
        self._students: set[str] = set()
        self._settled: set[str] = set()
        """The unknown ids that a person has assigned to a student, or ignored."""
        self._labels = set(map(loose_id, issued.lock.labels))

    def add_student(self, student: Student, cases: Sequence[Case]) -> None:
        """Tie the student's short rows to their cases. Pass all the cases, before any `decide` on them."""
        self._students.add(loose_id(student.id))
        self._cases.update({self._identity(case): case for case in cases})
        for entry in self._short_rows.get(loose_id(student.id), ()):
            if tied := self._tie(entry, cases):
                self._tied[entry.place] = tied
                for full in tied:
                    self._decided[slot_of(full.identity)].append(full)

    def decide(self, case: Case) -> Ruling:
        """Return the decision on a case, if there is one, or the reason why it cannot be applied."""
        identity = self._identity(case)
        self._cases[identity] = case
        if not (earlier := self._decided.get(slot_of(identity))):
            return _UNDECIDED
        entries = self.rows_on(identity)
        remarks = [entry for entry in self.all_rows_on(identity) if not entry.decided]
        comment = "\n".join(dict.fromkeys(e.for_student for e in (*entries, *remarks) if e.for_student))
        if not entries:
            stale = case.out_of is not None and any(
                e.decided and e.identity not in self._cases for e in earlier
            )
            reopened = "the answer has changed since it was decided; decide again, or delete the old row"
            return Ruling(error=reopened if stale else "", comment=comment)
        try:
            decisions = [self._decision(entry, case) for entry in entries]
        except InputError as error:
            return Ruling(error=str(error))
        if conflict(decisions, case):
            self._conflicts.add(identity)
            views = "; ".join(f"{entry.file} has {entry.view}" for entry in entries)
            return Ruling(error=f"the decisions conflict: {views}. Settle it here, or make them agree")
        self._in_force[identity] = entries
        if case.part == WHO:
            self._settled.add(loose_id(case.student.id))
        return Ruling(max(decisions, key=lambda decision: bool(decision.items)), comment=comment)

    def rows_on(self, identity: str) -> list[Entry]:
        """Return the decided rows that count for a case, from all files."""
        return standing([entry for entry in self.all_rows_on(identity) if entry.decided], self.path.name)

    def all_rows_on(self, identity: str) -> list[Entry]:
        """Return every row with a decision or a comment on a case, whether or not it counts."""
        return [entry for entry in self._decided.get(slot_of(identity), ()) if entry.identity == identity]

    def was_decided(self, case: Case) -> bool:
        """Whether a person decided on this answer, or on an earlier one in its place."""
        return any(entry.decided for entry in self._decided.get(slot_of(self._identity(case)), ()))

    def earlier_reading(self, case: Case) -> str:
        """Return the reading given for earlier texts in the case's slot, if there is just one."""
        readings = {e.reading for e in self._decided.get(slot_of(self._identity(case)), ()) if e.decided}
        return readings.pop() if len(readings) == 1 else ""

    def has_scored(self, student: Student, question: str) -> bool:
        """Whether any row gives this student a score or a reading for an answer to this question."""
        return (loose_id(student.id), header_key(question)) in self._scored

    @cached_property
    def _scored(self) -> set[tuple[str, str]]:
        rows = (entry for entry in self._entries if entry.decided and entry.part != WHICH_PAPER)
        return {(self._student_key(entry.student), header_key(entry.question)) for entry in rows}

    def ask(self, case: Case, reason: str) -> None:
        identity = self._identity(case)
        self._cases[identity], self._asked[identity] = case, reason

    def forget(self, cases: Iterable[Case]) -> None:
        """Drop what was found about these cases, before their answers are marked again."""
        for identity in map(self._identity, cases):
            self._conflicts.discard(identity)
            for found in (self._cases, self._asked, self._in_force):
                found.pop(identity, None)

    def close(self, identity: str) -> None:
        self._asked.pop(identity, None)

    def follow(self, gone: Sequence[Entry], new: Sequence[Entry]) -> None:
        """Take in a change of the main file's full rows. Only a new `Review` can then be saved."""
        for entry in gone:
            slot = slot_of(entry.identity)
            self._decided[slot] = [other for other in self._decided[slot] if other is not entry]
        for entry in new:
            if (entry.decided or entry.for_student) and not item_number(entry):
                self._decided[slot_of(entry.identity)].append(entry)
        if any(map(item_number, (*gone, *new))):
            self._entries = [e for e in self._entries if item_number(e) and e not in gone] + list(new)
            self.rubrics = Rubrics(self._issued, self._entries, mock=self.mock)

    @property
    def cases(self) -> Mapping[str, Case]:
        """Every case of this run, by its identity."""
        return self._cases

    @property
    def asked(self) -> Mapping[str, str]:
        """The identity of each open case → why it is open."""
        return self._asked

    @property
    def as_read(self) -> tuple[bytes, list[Entry]]:
        """The main file's content and rows, as this run found them."""
        return self._as_read, [entry for entry in self._entries if entry.file == self.path.name]

    @property
    def open_count(self) -> int:
        return len(self._asked)

    @property
    def has_real_rows(self) -> bool:
        return any(entry.identity and not entry.mock for entry in self._entries)

    def report_unapplied(self, note: Callable[[str], None]) -> None:
        for entries in self._short_rows.values():
            for entry in entries:
                if entry.place not in self._tied:
                    note(
                        f"{entry.place}: this decision for {entry.student!r} fits no single answer in this "
                        "run, so it is kept but not applied. Check its student, question, part and code."
                    )

    def save(self) -> bool:
        """Rewrite the main file. Return False, and leave it alone, if a desk has added to it meanwhile."""
        rows = sorted(self._rows(), key=lambda e: (e.identity not in self._asked, e.question, e.part))
        data = review_bytes(rows)
        with turn_at(self.path) if sharing_path(self.path).exists() else nullcontext() as turn:
            if (content := self._content()) != self._as_read:
                if turn and turn.wrote(content) and not self._is_confirming:
                    return False
                raise InputError(
                    f"{self.path}: was saved while grading ran, so nothing was written; run it again"
                )
            if data != (self._as_read or review_bytes([])):
                replace_file(self.path, data)
                if turn:
                    turn.record(data)
        return True

    def _decision(self, entry: Entry, case: Case) -> Decision:
        return decision_in(
            entry, case, self.rubrics.marked(case, entry.rubric_items) if entry.rubric_items else ()
        )

    def _content(self) -> bytes:
        return read_bytes(self.path, MAX_FILE_BYTES) if self.path.exists() else b""

    def _identity(self, case: Case) -> str:
        return case.identity(mock=self.mock)

    def _student_key(self, text: str) -> str:
        with suppress(AmbiguousStudent):
            if student := self._directory.find(text):
                return loose_id(student.id)
        return loose_id(text)

    def _tie(self, entry: Entry, cases: Sequence[Case]) -> list[Entry]:
        """Return the full rows for a short row: one, or one per part if the row scores a whole question."""
        fitting = fitting_cases(entry, cases, self._issued.lock)
        fitting = list({self._identity(case): case for case in fitting}.values())
        is_for_one = entry.reading or entry.rubric_items
        if len({case.part for case in fitting}) < len(fitting) or (len(fitting) > 1 and is_for_one):
            return []
        out_of = entry.out_of or points_text(
            sum((case.out_of or Fraction(0) for case in fitting), Fraction(0))
        )
        return [self._tied_to(case, replace(entry, out_of=out_of)) for case in fitting]

    def _tied_to(self, case: Case, entry: Entry) -> Entry:
        identity = self._identity(case)
        # A copy is never rewritten, so only the main file remembers which text its short row was about.
        for taken in self._decided.get(slot_of(identity), ()):
            if taken.copy == entry.file and taken.tag == entry.fingerprint:
                decision = {name: getattr(entry, name) for name in DECIDING}
                return replace(taken, file=entry.file, copy="", tag="", **decision)
        return replace(entry, identity=identity)

    def _rows(self) -> Iterator[Entry]:
        """Yield the main file's new rows: the rows it keeps, then new echoes, then new open cases."""
        own = [entry for entry in self._entries if entry.file == self.path.name]
        rows = [self._refreshed(row) for entry in own for row in self._tied.get(entry.place, [entry])]
        rows = [row for row in rows if self._is_kept(row)]
        yield from rows
        decided = {row.identity for row in rows if row.decided}
        for identity, (entry, *_) in self._in_force.items():
            if identity not in decided:
                yield self._refreshed(replace(entry, copy=entry.file, tag=entry.fingerprint))
        present = {row.identity for row in rows} | self._in_force.keys()
        final = {row.identity for row in rows if row.tag == FINAL}
        for identity in self._asked:
            if identity in self._conflicts and identity not in final:
                yield self._refreshed(Entry(identity=identity, tag=FINAL))
            elif identity not in present:
                yield self._refreshed(Entry(identity=identity))

    def _is_kept(self, row: Entry) -> bool:
        if row.decided:
            superseded = is_echo(row, self._decided.get(slot_of(row.identity), ()))
            return not (superseded and (row.identity in self._in_force or row.identity in self._conflicts))
        if row.note or row.for_student or row.extras or not row.identity:
            return True
        # An open case is asked again anyway, so its row is kept only if its student is not in this run.
        student = self._student_key(row.student)
        return row.part != WHO and not any(
            student in ids for ids in (self._students, self._settled, self._labels)
        )

    def _refreshed(self, entry: Entry) -> Entry:
        """Return the row with today's facts, in place of whatever a spreadsheet made of them."""
        case = self._cases.get(entry.identity)
        if case is None:
            return replace(entry, reason=self._why_idle(entry) or entry.reason)
        if case.out_of is not None and not (entry.copy and entry.tag == entry.fingerprint):
            then = maximum(entry.out_of, case.out_of)
            if entry.score and then != case.out_of and not has_own_maximum(entry.score):
                entry = replace(entry, score=f"{entry.score} of {points_text(then)}")
            entry = replace(entry, out_of=points_text(case.out_of))
        return replace(
            entry,
            student=case.student.id,
            name=case.student.name,
            question=case.question,
            part=case.part,
            code=case.code,
            typed=case.shown_text,
            reason=self._asked.get(entry.identity, "decided" if entry.decided else ""),
        )

    def _why_idle(self, entry: Entry) -> str:
        """Say why a row matches no case in this run."""
        if entry.mock and not self.mock:
            return f"not applied: {entry.copy} had it during a rehearsal; delete this row to apply it"
        if entry.part == WHICH_PAPER:
            return "decided for earlier answers"
        if page_number(entry.part):
            return "not applied: the page is no longer missing"
        if entry.identity and self._student_key(entry.student) in self._students:
            return "not applied: the answer has changed"
        return ""
