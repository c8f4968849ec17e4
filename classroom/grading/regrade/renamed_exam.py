"""Find the files that kept their old name when an exam file was renamed.

The lock, review files, Canvas record, layouts, scans and history are all found by the exam file's *stem*:
`exam` in exam.toml. Grading without them would lose decisions or pages, so `grade` stops and prints the
commands that rename them. Only the history is taken over without asking.
"""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ....generator.exam.settings import Exam
from ....generator.issuing.issued_exam import IssuedExam
from ....generator.issuing.layout_file import read_layouts
from ....generator.issuing.lock import Lock, read_lock
from ....generator.variants.codes import is_well_formed, tidy_code
from ....templates.framework.errors import InputError
from ...scans.store import Scans, is_store, scans_folder
from ..review.file import read_entries
from .history import SUFFIX, History

_REVIEW = ".review"
_CANVAS = ".canvas.json"


def check_lock_renamed(exam: Exam) -> None:
    """Stop if the exam has no lock, while a lock beside it has no exam."""
    locks = [] if exam.lock_path.exists() else sorted(exam.path.parent.glob("*.lock"))
    if strays := [path for path in locks if not path.with_suffix(".toml").exists() and _lock_at(path)]:
        raise InputError(
            f"{exam.lock_path}: there is no lock file, but {strays[0].name} has no exam file. If this exam "
            f"was renamed, rename its lock too:\n    {_command('mv', strays[0], exam.lock_path)}"
        )


def find_history(issued: IssuedExam) -> History | None:
    """Return this lock's history, under the exam's name or any other. A history holds its lock's id."""
    own = issued.exam.path.with_suffix(SUFFIX)
    if own.exists() and (history := History.read(own)).lock == issued.lock.id:
        return history
    return next((history for _, history in _other_histories(issued)), None)


def save_history(issued: IssuedExam, history: History) -> None:
    """Save the history under the exam's name, and delete the outdated history under an old name."""
    history.save(issued.exam.path.with_suffix(SUFFIX))
    for path, _ in _other_histories(issued):
        if not _lock_beside(issued.exam, path.name.removesuffix(SUFFIX)):
            path.unlink()


def _other_histories(issued: IssuedExam) -> Iterator[tuple[Path, History]]:
    own = issued.exam.path.with_suffix(SUFFIX)
    for path in sorted(own.parent.glob(f"*{SUFFIX}")):
        with suppress(InputError):
            if (
                not (own.exists() and path.samefile(own))
                and (history := History.read(path)).lock == issued.lock.id
            ):
                yield path, history


def check_nothing_left_behind(issued: IssuedExam) -> None:
    """Stop if this exam's decisions, Canvas record, layouts or scans lie beside it under another name."""
    check_scans_renamed(issued.exam, issued.lock)
    moves: list[str] = []
    for stem, paths in _files_of_other_stems(issued.exam).items():
        targets = {path: target for path in paths if (target := _target(issued, stem, path))}
        if targets and _is_this_exams(issued, stem, paths):
            verb = "cp" if _is_copy(issued, stem) else "mv"
            moves += [_command(verb, path, target) for path, target in targets.items()]
    if moves:
        raise InputError(
            f"{issued.exam.path}: seems to have been renamed without its decisions or its Canvas record, so "
            "nothing was graded. If these files are another exam's, move them out of the folder. If not, run:"
            + "".join(f"\n    {move}" for move in moves)
        )


def check_scans_renamed(exam: Exam, lock: Lock) -> None:
    """Stop if the layouts or scans of this lock's papers lie beside the exam under another name."""
    moves: list[str] = []
    for own in (exam.layouts_path, scans_folder(exam.path)):
        for path in sorted(own.parent.glob(f"*{own.suffix}")):
            other = _lock_at(path.with_suffix(".lock")) if path != own else None
            if path == own or (other and (other.id != lock.id or own.exists())):
                continue
            if not (papers := _papers_in(path)) or not all(code in lock for code, _ in papers):
                continue
            if not own.exists():
                moves.append(_command(*(("cp", "-R") if other else ("mv",)), path, own))
            elif papers - _papers_in(own):  # A build or a scan under the new name has begun another.
                moves += [_command("mv", own, f"{own}.new"), _command("mv", path, own)]
    if moves:
        raise InputError(
            f"{exam.path}: seems to have been renamed without its layouts or its scans, so nothing was done. "
            "If these are another exam's, move them out of the folder. If not, run:"
            + "".join(f"\n    {move}" for move in moves)
        )


def _papers_in(path: Path) -> set[tuple[str, str]]:
    """Return the code of each paper in a file of layouts or a folder of scans, with its layout or scan."""
    with suppress(InputError):
        if is_store(path):
            return {(page.paper, page.id) for page in Scans.open(path).pages() if not page.stray}
        if path.is_file():
            return set(read_layouts(path))
    return set()


def _files_of_other_stems(exam: Exam) -> dict[str, list[Path]]:
    """Return the folder's review files and Canvas records that have another stem, by that stem."""
    by_stem: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(exam.path.parent.iterdir()):
        # Spreadsheets keep hidden copies of the files that they have open.
        if path.name.startswith((".", "~$", exam.review_path.stem)) or not path.is_file():
            continue
        if path.name.endswith(_CANVAS):
            by_stem[path.name.removesuffix(_CANVAS)].append(path)
        elif _REVIEW in path.stem and path.suffix.lower() in (".csv", ".xlsx"):
            by_stem[path.stem.partition(_REVIEW)[0]].append(path)
    by_stem.pop(exam.path.stem, None)
    return by_stem


def _target(issued: IssuedExam, stem: str, path: Path) -> Path | None:
    """Return the name that the file should have, or None if nothing would be lost without the file."""
    exam = issued.exam
    target = path.with_name(exam.path.stem + path.name.removeprefix(stem))
    if path.name.endswith(_CANVAS):
        return None if target.exists() else target
    with suppress(InputError):
        if any(entry.decided and not entry.mock for entry in read_entries(path)):
            if not target.exists():
                return target
            if not _lock_beside(exam, stem):
                return target.with_stem(f"{target.stem}-{stem}")
    return None


def _is_this_exams(issued: IssuedExam, stem: str, paths: Sequence[Path]) -> bool:
    """Whether the files of another stem belong to this exam.

    The codes in the review files decide. With no codes, the stem's history decides. With no history either,
    the files are this exam's unless the stem has a lock of its own.
    """
    exam = issued.exam
    codes: set[str] = set()
    for path in paths:
        with suppress(InputError):
            entries = [] if path.name.endswith(_CANVAS) else read_entries(path)
            codes.update(code for entry in entries if is_well_formed(code := tidy_code(entry.code)))
    if ours := [code for code in codes if code in issued.lock]:
        # Two exams that were given one seed have the same codes.
        other = _lock_at(exam.path.with_name(f"{stem}.lock"))
        return not other or other.id == issued.lock.id or not any(code in other for code in ours)
    history = exam.path.with_name(stem + SUFFIX)
    if codes:
        return False
    with suppress(InputError):
        return History.read(history).lock == issued.lock.id
    return not _lock_beside(exam, stem)


def _is_copy(issued: IssuedExam, stem: str) -> bool:
    other = _lock_at(issued.exam.path.with_name(f"{stem}.lock"))
    return other is not None and other.id == issued.lock.id


def _lock_beside(exam: Exam, stem: str) -> bool:
    return exam.path.with_name(f"{stem}.lock").exists()


def _lock_at(path: Path) -> Lock | None:
    with suppress(InputError):
        return read_lock(path)
    return None


def _command(*words: str | Path) -> str:
    return shlex.join(map(str, words))
