"""`build`: issue variants, record them in the lock, and write them out."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..generator.exam import Exam
from ..generator.exam_file import load_exam
from ..generator.exclusive import sole_use_of
from ..generator.formats import FORMATS, PAPER_FORMATS, chosen_formats, writer
from ..generator.issued import Issued
from ..generator.issuing import Holder, adopt_recipes, issue, new_lock
from ..generator.key_table import key_rows
from ..generator.lock import Lock, read_lock, write_lock
from ..generator.output import OutputFolder
from ..generator.papers import Paper, PaperKind, PrintRun, Progress, quietly
from ..generator.spreadsheet import csv_bytes
from ..generator.students import Student
from ..templates.errors import InputError, located, unknown
from .enrolment import check_same_class, named, under_locked_ids
from .roster import read_roster

MAX_VERSIONS = 20_000
CANVAS_STATISTICS_LIMIT = 100
_LATE = "late"


@dataclass(frozen=True)
class Built:
    folder: Path
    """It holds students/ and instructor/."""
    formats: Sequence[str]
    papers: Sequence[Paper]
    """Those that were written for handing out."""
    notes: Sequence[str]


def build(
    exam: str | Path,
    *,
    roster: str | Path | None = None,
    variants: int | None = None,
    seed: str | int | None = None,
    to: str | Iterable[str] = PAPER_FORMATS,
    out: str | Path | None = None,
    only: Sequence[str] = (),
    sitting: str = "",
    redraw: bool = False,
    rekey: bool = False,
    add_students: bool = False,
    progress: Progress = quietly,
) -> Built:
    """Give each student on `roster` a paper, or make `variants` nameless versions. A rebuild only adds.

    `only` limits the build to some students. `sitting` names a further sitting, such as a make-up,
    with new variants. Either is written to a subfolder of `out`.
    """
    plan = load_exam(exam)
    formats = chosen_formats(to)
    sitting = sitting.strip().casefold()
    _check_options(roster, variants, formats, only, sitting)
    notes: list[str] = []
    with sole_use_of(plan.path):
        first_build = not plan.lock_path.exists()
        lock = _open_lock(plan, seed)
        output = OutputFolder(
            Path(out) if out else plan.path.parent / "out", None if first_build else lock.id
        )
        output.exam_id = lock.id
        _note_redraws(adopt_recipes(plan, lock, redraw=redraw), redraw, notes.append)
        students = _enrol(lock, Path(roster) if roster else plan.roster, only, add_students, notes.append)
        by_version = not students or (variants is not None and roster is None)
        holders = _holders(plan, lock, students, variants, formats, by_version, sitting, partial=bool(only))

        issued = Issued(plan, lock, rekey=rekey)
        papers = {
            holder: issued.paper(record)
            for holder, record in issue(issued, holders, sitting, progress, notes.append).items()
        }
        run = _print_run(
            plan,
            lock.id + re.sub("[_-]", "", sitting),
            [papers[holder] for holder in holders],
            by_version,
            len(students),
            progress,
            notes.append,
        )
        _check_printable(run, papers.values(), formats)
        write_lock(plan.lock_path, lock)
        if first_build:
            notes.append(
                f"{plan.lock_path} is secret and cannot be made again: back it up, and keep it from students."
            )
        if issued.rekeyed:
            notes.append(f"Accepted the new key of {len(issued.rekeyed)} variants.")

        subfolder = sitting or (_LATE if only else "")
        keyed = [papers[holder] for holder in holders if holder[0] != "practice"]
        _write(run, keyed, formats, output, subfolder, _stamp(plan))
    printed = run.papers if {*formats} & {*PAPER_FORMATS, "site"} else ()
    return Built(output.path / subfolder, formats, printed, notes)


def _check_options(
    roster: object, variants: int | None, formats: Sequence[str], only: Sequence[str], sitting: str
) -> None:
    if variants is not None and not 1 <= variants <= MAX_VERSIONS:
        raise InputError(f"--variants must be from 1 to {MAX_VERSIONS}, not {variants}")
    if variants is not None and (roster or only) and "canvas" not in formats:
        raise InputError(
            "give either --roster, for a paper per student, or --variants, for nameless versions"
        )
    if only and (whole_class := sorted({*formats} - {*PAPER_FORMATS})):
        raise InputError(
            f"--only makes papers; build {whole_class[0]} for the whole class, which redraws nothing"
        )
    reserved = ("students", "instructor", "grades", "site", _LATE)
    if sitting and (sitting in reserved or not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", sitting)):
        raise InputError(f"--sitting {sitting!r}: use a short name of letters and digits, such as makeup")


def _open_lock(exam: Exam, seed: str | int | None) -> Lock:
    if not exam.lock_path.exists():
        return new_lock(exam, None if seed is None else str(seed))
    lock = read_lock(exam.lock_path)
    if seed is not None and str(seed) != lock.seed:
        raise InputError(f"{exam.lock_path}: this exam was issued with another seed; leave out --seed")
    return lock


def _note_redraws(changed: Sequence[str], asked: bool, note: Callable[[str], None]) -> None:
    if changed:
        note(f"Redrew {', '.join(changed)}. Papers printed earlier can still be graded by their codes.")
    elif asked:
        note("No question's settings changed, so nothing was redrawn. For all-new variants, use --sitting.")


def _enrol(
    lock: Lock, roster: Path | None, only: Sequence[str], add_students: bool, note: Callable[[str], None]
) -> list[Student]:
    """Record the students in the lock, and return those who sit the exam, in roster order."""
    students = list(lock.students.values())
    if roster:
        listed = read_roster(roster)
        with located(roster):
            students = under_locked_ids(lock, listed)
            if not only and not add_students:
                check_same_class(lock, students)
    if only:
        students = named({**lock.students, **{student.id: student for student in students}}.values(), only)
        lock.students.update({student.id: student for student in students})
        return students
    on_roster = {student.id: student for student in students}
    gone = {name: student for name, student in lock.students.items() if name not in on_roster}
    if gone:
        note(f"Not on this roster, so not printed, but still gradable: {', '.join(gone)}.")
    lock.students = on_roster | gone
    return [student for student in students if student.status != "dropped"]


def _holders(
    exam: Exam,
    lock: Lock,
    students: Sequence[Student],
    variants: int | None,
    formats: Sequence[str],
    by_version: bool,
    sitting: str,
    *,
    partial: bool,
) -> list[Holder]:
    """Who needs an up-to-date paper: those that these formats call for, and those who already have one."""
    if partial:
        return [("student", student.id) for student in students]
    existing = lock.current_papers(sitting)
    on_paper = bool({*formats} & {*PAPER_FORMATS})
    if "site" in formats and by_version:
        raise InputError("--to site shows each student their own variant, so it needs --roster")
    versions = variants or lock.versions.get(sitting, 0)
    if not versions and "canvas" in formats:
        versions = min(_canvas_pool_size(exam), len(students) or MAX_VERSIONS)
    if on_paper and by_version and not versions:
        raise InputError(f"{exam.path}: say who it is for, with --roster FILE or --variants N")
    if versions:
        lock.versions[sitting] = versions
    per_student = not by_version and (on_paper or "site" in formats)
    holders: list[Holder] = [
        ("student", s.id) for s in students if per_student or ("student", s.id) in existing
    ]
    nameless: list[tuple[PaperKind, str, int, bool]] = [
        ("version", "V{}", versions, True),
        ("spare", "spare-{}", exam.spares, on_paper),
        ("shown", "shown", 1, "tophat" in formats),
        ("practice", "practice-{}", exam.canvas.practice, "canvas" in formats),
    ]
    for kind, label, count, needed in nameless:
        numbered: list[Holder] = [(kind, label.format(number)) for number in range(1, count + 1)]
        holders.extend(holder for holder in numbered if needed or holder in existing)
    return holders


def _canvas_pool_size(exam: Exam) -> int:
    single = sum(question.template.is_own_content() for question in exam.questions)
    return max(1, (CANVAS_STATISTICS_LIMIT - single) // max(1, len(exam.questions) - single))


def _print_run(
    exam: Exam,
    exam_id: str,
    papers: Sequence[Paper],
    by_version: bool,
    class_size: int,
    progress: Progress,
    note: Callable[[str], None],
) -> PrintRun:
    def of(*kinds: str) -> list[Paper]:
        return [paper for paper in papers if paper.kind in kinds]

    handed_out = of("version" if by_version else "student", "spare")
    shown = next(iter(of("shown")), None)
    return PrintRun(
        exam, exam_id, handed_out, of("version"), of("practice"), shown, class_size, progress, note
    )


def _check_printable(run: PrintRun, papers: Iterable[Paper], formats: Sequence[str]) -> None:
    """Find faults in the wording and layout settings before anything is recorded as issued."""
    from ..generator.document.questions import question_blocks, solution_blocks

    exam = run.exam
    for item in {item.question.id: item for paper in papers for item in paper.items}.values():
        with located(f"{exam.path}: question {item.question.id}"):
            question_blocks(item.variant, item.question.wording)
            solution_blocks(item.variant)
    students = [paper.student for paper in run.papers if paper.student]
    columns = {name for student in students for name in student.columns}
    if exam.split_by and students and "pdf" in formats and exam.split_by not in columns:
        with located(f"{exam.path}: split_by"):
            raise unknown("roster column", exam.split_by, sorted(columns))


def _stamp(exam: Exam) -> str:
    return hashlib.sha256(exam.path.read_bytes()).hexdigest()[:16]


def _write(
    run: PrintRun,
    keyed: Sequence[Paper],
    formats: Sequence[str],
    output: OutputFolder,
    subfolder: str,
    stamp: str,
) -> None:
    outdated = {group.rpartition("/")[2] for group in output.outdated(stamp)} & {*FORMATS} - {*formats}
    with output.writing(stamp) as staging:
        for name in formats:
            writer(name)(run, staging.folder(name, subfolder))
        key = staging.folder("key", subfolder) / "instructor" / "key.csv"
        key.parent.mkdir()
        key.write_bytes(csv_bytes(key_rows(keyed)))
    if outdated:
        run.note(
            f"The exam file has changed, so the earlier {', '.join(sorted(outdated))} files were removed."
        )
