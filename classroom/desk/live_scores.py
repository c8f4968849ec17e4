"""`grade`'s results, kept up to date while people decide.

A decision on a box, a part or a rubric marks only its own questions again. Any other change, such as a paper
that gets its student, makes the results *stale*. They are then worked out in full, when work next runs out.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

from ...generator.exam.papers import Item, Progress, quietly
from ...generator.exam_file import load_exam
from ...generator.issuing.edits import check_ids_kept
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.lock import read_lock
from ...templates.framework.errors import InputError
from ...templates.marking.marks import Marks, mark
from ...templates.marking.variant import Variant
from ..grading.key_file import is_key
from ..grading.readings_table import write_readings
from ..grading.regrade.renamed_exam import check_nothing_left_behind, find_history
from ..grading.request import Request
from ..grading.results import PartResult, QuestionResult, StudentResult
from ..grading.review.cases import WHO, Case, is_box, page_number
from ..grading.review.decisions import Review
from ..grading.review.editing import Edit, ReviewEditor
from ..grading.review.file import Entry, review_files, review_lines
from ..grading.review.rubrics import item_number
from ..grading.review.sharing import Turn, turn_at
from ..grading.stages import read_files, score_responses
from ..responses.scanned_parts import ScannedPaper
from ..scans.records import Page
from ..scans.store import Scans, is_store, scans_folder
from ..tables.rows import header_key


class _KeptExam(IssuedExam):
    """Solves each variant once, and marks each answer once."""

    def __init__(self, path: Path) -> None:
        exam = load_exam(path)
        super().__init__(exam, read_lock(exam.lock_path))
        self._items = cache(super().item)

        @lru_cache(maxsize=100_000)
        def marks(variant: Variant, texts: tuple[tuple[str, str], ...]) -> Marks:
            return mark(variant, dict(texts))

        self._marks = marks

    def item(self, code: str) -> Item:
        return self._items(code)

    def mark(self, variant: Variant, texts: Mapping[str, str]) -> Marks:
        return self._marks(variant, tuple(texts.items()))


class LiveScores:
    def __init__(self, request: Request, progress: Progress = quietly) -> None:
        self._asked_for = request
        self._stamps: list[object] = [None, None, None]
        self.scans: Scans | None = None
        self._strays: tuple[int, list[Page]] = -1, []
        self._readings_are_written = False
        self.regrade(progress)

    def regrade(self, progress: Progress = quietly) -> None:
        """Work out the results in full, from whatever is on disk now."""
        stamps = self._stamps_now()
        if stamps[0] != self._stamps[0]:
            self.issued = _KeptExam(self._asked_for.exam.path)
            check_ids_kept(self.issued.exam, self.issued.lock)
            check_nothing_left_behind(self.issued)
        if stamps[:2] != self._stamps[:2]:
            self._read_responses()
        scored = score_responses(
            self.issued, self.request, self._responses, progress=progress, marker=self.issued.mark
        )
        if scored.review.mock and (scored.review.has_real_rows or find_history(self.issued)):
            raise InputError(
                "real grading has begun, so mock responses cannot be marked here; rehearse in a copy"
            )
        self.scored, self._stamps = scored, stamps
        self.students = {result.student.id: result for result in scored.students}
        self.papers: dict[str, list[ScannedPaper]] = {
            student: list({r.scan.paper: None for r in responses if r.scan})
            for student, responses in scored.responses.items()
        }
        self._owners = {
            (p.label, p.layout.paper): name for name, papers in self.papers.items() for p in papers
        }
        self.answered: set[str] = set()
        """The identities of the open cases that were decided since, but whose effect is not worked out."""
        self._touched: dict[str, set[str]] = defaultdict(set)
        self._is_stale, self.is_checked, self._readings_are_written = False, True, False
        self.editor = ReviewEditor(self.review.path, *self.review.as_read)
        with turn_at(self.review.path):  # `save` takes turns only once the desks' file exists.
            pass
        with suppress(InputError):  # Someone has just saved the file. The next line reads their version.
            self.review.save()
        with turn_at(self.review.path) as turn:
            self.catch_up(turn)
        self.mark_again()
        review_lines(self.editor.entries)  # Each row keeps its line, so the first decision is saved quickly.

    def _read_responses(self) -> None:
        self.notes: list[str] = []
        request = replace(self._asked_for, exam=self.issued.exam, files=self._files())
        self.request = replace(request, files=request.response_files(self.notes.append))
        files = read_files(self.issued, self.request, self.notes.append)
        if keys := [str(path) for path, rows in files.items() if is_key(self.issued, path, rows)]:
            raise InputError(f"{keys[0]}: is the answer key, which has nothing to review")
        self._responses = [response for rows in files.values() for response in rows]
        self.scans = next((Scans.open(path) for path in files if is_store(path)), None)
        self._by_label = {
            (p.label, p.layout.paper): p for r in self._responses if r.scan for p in [r.scan.paper]
        }

    def _files(self) -> list[Path]:
        files, own = list(self._asked_for.files), scans_folder(self._asked_for.exam.path)
        stores = [path for path in files if is_store(path)]
        if len(stores) > 1:
            raise InputError(
                f"{stores[1]}: the desk takes one folder of scans; scan all the pages into {own}"
            )
        # A rehearsal's pages must not turn real responses into a rehearsal.
        if not stores and is_store(own) and not (files and Scans.open(own).mock):
            files.insert(0, own)
        if not files:
            raise InputError(
                f"{own}: there are no scans; run `bellmark scan` first, or name files of responses"
            )
        return files

    def _stamps_now(self) -> list[object]:
        """Return what tells whether the exam, the responses or the TAs' copies have changed."""
        exam = self._asked_for.exam
        others = [self._asked_for.roster, exam.roster, *review_files(exam.review_path)]
        return [
            [_stamp(exam.path), _stamp(exam.lock_path)],
            [Scans.open(path).revision if is_store(path) else _stamp(path) for path in self._files()],
            [_stamp(Path(path)) for path in others if path and path != exam.review_path],
        ]

    @property
    def review(self) -> Review:
        return self.scored.review

    @property
    def is_stale(self) -> bool:
        return self._is_stale or self._stamps_now() != self._stamps

    def catch_up(self, turn: Turn) -> None:
        """Take in what other desks, `grade` or a spreadsheet have written to the review file."""
        self._follow(self.editor.catch_up(turn))

    def write(self, turn: Turn, edit: Edit) -> None:
        if edit.gone or edit.new:
            self.editor.write(turn, edit)
            self._follow(edit)

    def _follow(self, edit: Edit) -> None:
        full = Edit(*([entry for entry in rows if entry.identity or item_number(entry)] for rows in edit))
        self.review.follow(*full)
        before, after = (
            {(e.identity or e.line, e.fingerprint): e for e in rows if _counts(e)} for rows in edit
        )
        for key in before.keys() ^ after.keys():
            self._touch(before.get(key) or after[key])

    def _touch(self, entry: Entry) -> None:
        self.is_checked = self._readings_are_written = False
        case = self.review.cases.get(entry.identity)
        if item_number(entry):
            names = [name for name in self.issued.questions if header_key(name) == header_key(entry.question)]
            for student in self.scored.responses:
                self._touched[student].update(names)
        elif case and case.out_of is not None:
            self._touched[case.student.id].add(case.question)
        elif case and is_box(case.part) and (owner := self._owners.get((case.student.id, case.code))):
            self._touched[owner].add(case.question)
        else:
            has_rows = self.review.rows_on(entry.identity)
            (self.answered.add if has_rows else self.answered.discard)(entry.identity)
            if case and page_number(case.part) and (owner := self._owners.get((case.student.id, case.code))):
                self._touched[owner].update(self.issued.questions)
                self.answered.discard(entry.identity)
                self.review.close(entry.identity)
            else:
                self._is_stale = True

    def mark_again(self) -> None:
        """Mark again the questions that decisions have touched."""
        while self._touched:
            student, names = self._touched.popitem()
            self.students[student] = self.scored.scorer.score_again(self.students[student], names)

    def parts(self) -> Iterator[tuple[StudentResult, QuestionResult, str, PartResult]]:
        """Yield every part that counts, with its name, a question at a time."""
        for name, question in self.issued.questions.items():
            for student in () if question.void else self.students.values():
                if result := student.questions.get(name):
                    for part_name, part in result.parts.items():
                        yield student, result, part_name, part

    def case_of(self, student: StudentResult, question: QuestionResult, part: str) -> Case:
        return self.scored.scorer.cases_of(student, question.question.id)[part]

    def identity(self, case: Case) -> str:
        return case.identity(mock=self.review.mock)

    def paper_of(self, case: Case) -> ScannedPaper | None:
        """Return the scanned paper that a case about a student or a page is about."""
        is_about_one = case.part == WHO or page_number(case.part)
        return self._by_label.get((case.student.id, case.code)) if is_about_one else None

    def stray_pages(self) -> list[Page]:
        """Return the scans that wait for a person, and those that were discarded."""
        if self.scans and (revision := self.scans.revision) != self._strays[0]:
            self._strays = revision, [page for page in self.scans.pages() if page.stray not in ("", "blank")]
        return self._strays[1]

    def readings_writer(self) -> Callable[[], None]:
        """Return the call that brings readings.csv up to date. It is slow, and needs no lock on the desk."""
        if not self.scans or self._readings_are_written:
            return lambda: None
        self._readings_are_written = True
        return partial(write_readings, self.scans.folder, self.scored.not_ignored, [*self.students.values()])


def _counts(entry: Entry) -> bool:
    return entry.decided or bool(entry.for_student)


def _stamp(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return path, status.st_mtime_ns, status.st_size
    return None
