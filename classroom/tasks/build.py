"""`build`: issue variants, record them in the lock, and write them out."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...generator.exam.papers import PAPERS_THAT_SET_THE_PAGES, Paper, PrintRun, Progress, quietly
from ...generator.exam.settings import Exam
from ...generator.exam_file import load_exam
from ...generator.files.output_folder import OutputFolder
from ...generator.files.run_lock import sole_use_of
from ...generator.formats import Format, chosen_formats
from ...generator.issuing.edits import record_settings
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.issuing.layout_file import add_layouts
from ...generator.issuing.lock import Lock, read_lock, write_lock
from ...generator.issuing.new_papers import Recipient, is_up_to_date, issue, new_lock
from ...generator.printing.print_run import check_wording, file_groups, write_run
from ...generator.printing.stamps import exam_stamp, has_own_code, run_stamp, student_stamps
from ...templates.framework.errors import InputError
from ..enrolment import class_list, enrol_class, enrol_some
from .recipients import Audience, recipients_of

MAX_VERSIONS = 20_000
_LATE = "late"
_RESERVED_FOLDERS = ("students", "instructor", "grades", "mock-grades", "site", "shown", _LATE)
"""Names that no sitting may have, since a sitting's name is also the name of its output folder."""


@dataclass(frozen=True)
class Built:
    folder: Path
    """The folder that holds students/ and instructor/."""
    formats: Sequence[str]
    papers: Sequence[Paper]
    """The papers that were written for handing out."""
    notes: Sequence[str]
    has_handouts: bool
    """Whether anything was written to students/."""


def build(
    exam: str | Path,
    *,
    roster: str | Path | None = None,
    variants: int | None = None,
    seed: str | int | None = None,
    to: str | Iterable[str] = ("html", "latex", "pdf"),
    out: str | Path | None = None,
    only: Sequence[str] = (),
    sitting: str = "",
    redraw: bool = False,
    rekey: bool = False,
    add_students: bool = False,
    progress: Progress = quietly,
) -> Built:
    """Give each student on `roster` a paper, or make `variants` nameless versions.

    A rebuild keeps the variants that were already issued, and the files that would come out the same. `only`
    limits the build to some students. `sitting` names a further sitting, such as a make-up, with new
    variants. A build with `only` or `sitting` is written to a subfolder of `out`.
    """
    settings = load_exam(exam)
    stamp = exam_stamp(settings)  # taken now, so that an edit during a long build outdates the output
    formats = chosen_formats(to)
    sitting = sitting.strip().casefold()
    _check_options(roster, variants, formats, only, sitting)
    subfolder = sitting or (_LATE if only else "")
    notes: list[str] = []
    with sole_use_of(settings.path):
        lock = _open_lock(settings, seed)
        output = OutputFolder(settings.out_folder(out), lock.id, new_lock=not settings.lock_path.exists())
        if output.is_unused:
            notes.append(
                f"{settings.lock_path} is secret and cannot be made again: "
                "back it up, and keep it from students."
            )
        _note_redraws(record_settings(settings, lock, redraw=redraw, rekey=rekey), redraw, notes.append)
        listed = list(lock.students.values())
        if path := roster or settings.roster:
            listed = class_list(lock, Path(path), notes.append, may_be_new=bool(only) or add_students)
        if subfolder:
            enrolled = enrol_some(lock, listed, only, sitting, all_sit=bool(roster))
        else:
            enrolled = enrol_class(lock, listed, notes.append, adding=add_students)
        students = enrolled.sitters
        by_version = not students or (variants is not None and roster is None)
        for format in formats.values():
            if format.check:
                format.check(settings, () if by_version else lock.students.values())
        audience = Audience(students, variants, by_version, sitting, enrolled.whole_class)
        recipients: list[Recipient] = (
            [("student", s.id) for s in students]
            if subfolder == _LATE
            else recipients_of(settings, lock, audience, formats.values())
        )
        issued = IssuedExam(settings, lock, rekey=rekey)
        records = issue(issued, recipients, sitting, progress, notes.append, sparing=variants is None)
        papers = [issued.paper(records[recipient]) for recipient in recipients]
        run = print_run(issued, papers, audience, progress, notes.append)
        groups = file_groups(formats, papers, subfolder)
        current = {stamp, *student_stamps(settings, enrolled.printable)}
        made_from = run_stamp(run, papers, stamp, lock)
        may_keep = () if rekey or has_own_code(settings) else groups
        kept = [name for name in may_keep if output.can_keep(name, made_from, current)]
        due = {name: format for name, format in groups.items() if name not in kept}
        wording_notes = check_wording(settings, papers) if due else []
        notes += [*issued.rekey_notes(), *wording_notes]

        with output.writing(current) as staging:
            write_lock(settings.lock_path, lock)
            without_notes = write_run(run, due, staging, subfolder, stamp)
            if due and not wording_notes:  # A build that keeps files would not repeat the notes about them.
                staging.made_from = dict.fromkeys(
                    [*kept, *without_notes], run_stamp(run, papers, stamp, lock)
                )
    if output.removed:
        notes.append(
            "The exam file, an own template, an image or the roster has changed, so these earlier files were "
            f"removed from {output.path}: {', '.join(output.removed)}. Build them again if you need them."
        )
    return Built(
        output.path / subfolder,
        list(formats),
        run.papers if any(format.per_student for format in formats.values()) else (),
        notes,
        any(Path(file).is_relative_to(Path(subfolder, "students")) for file in output.files_of(groups)),
    )


def _check_options(
    roster: object, variants: int | None, formats: Mapping[str, Format], only: Sequence[str], sitting: str
) -> None:
    if variants is not None and not 1 <= variants <= MAX_VERSIONS:
        raise InputError(f"--variants must be from 1 to {MAX_VERSIONS}, not {variants}")
    if variants is not None and only:
        raise InputError("--only names students, and --variants makes nameless versions; give one of them")
    if variants is not None and roster and not any(format.pool_size for format in formats.values()):
        raise InputError(
            "give either --roster, for a paper per student, or --variants, for nameless versions"
        )
    if only and (whole_class := sorted(name for name in formats if not formats[name].separate_papers)):
        raise InputError(
            f"--only makes papers; build {whole_class[0]} for the whole class, which redraws nothing"
        )
    if sitting and (sitting in _RESERVED_FOLDERS or not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", sitting)):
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
        note(
            "No question's settings changed since the last build, so nothing was redrawn. "
            "For all-new variants, use --sitting."
        )


def print_run(
    issued: IssuedExam,
    papers: Sequence[Paper],
    audience: Audience,
    progress: Progress,
    note: Callable[[str], None],
) -> PrintRun:
    def of(*kinds: str) -> list[Paper]:
        return [paper for paper in papers if paper.kind in kinds]

    kind = "version" if audience.by_version else "student"
    current = issued.lock.current_papers(audience.sitting).values()
    of_kind = [paper for paper in current if paper.kind == kind and is_up_to_date(issued, paper)]
    return PrintRun(
        issued.exam,
        issued.lock.id + re.sub("[_-]", "", audience.sitting),
        of(kind, "spare"),
        of("version"),
        of("practice"),
        next(iter(of("shown")), None),
        len(audience.students),
        progress,
        note,
        [issued.paper(record) for record in of_kind[:PAPERS_THAT_SET_THE_PAGES]],
        partial(add_layouts, issued.exam.layouts_path),
    )
