"""`canvas push`: import a built package as a new, unpublished quiz. No quiz is ever overwritten."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import BadZipFile, ZipFile

from ...generator.exam_file import load_exam
from ...generator.files.output_folder import OutputFolder
from ...generator.files.run_lock import sole_use_of
from ...generator.issuing.lock import read_lock
from ...generator.printing.stamps import exam_stamp
from ...templates.framework.errors import InputError
from ..canvas.api.client import OVER, TRIES, CanvasError, Client, Json, NoAnswer, connect, wait_for
from ..canvas.api.course import assignments
from ..canvas.api.replies import Migration, MigrationIssue, Quiz, Upload
from ..canvas.record import Import, Record, digest
from ..tables.rows import tidy


@dataclass(frozen=True)
class Pushed:
    title: str
    address: str
    """The address of the quiz's page."""
    imported: bool
    """False if the course already had this package."""
    warnings: Sequence[str]
    """Canvas's warnings from the import."""
    notes: Sequence[str]
    is_new_quiz: bool
    """Whether the quiz is in New Quizzes."""


@dataclass(frozen=True)
class _Quiz:
    page: str
    """The quiz's path in the course: quizzes/1 in Classic, assignments/2 in New Quizzes."""
    title: str
    published: bool
    assignment: str
    state: str = ""

    @property
    def is_new(self) -> bool:
        return self.page.startswith("assignments")

    @property
    def has_failed(self) -> bool:
        """Whether this is the empty assignment that a failed import leaves. Canvas has both spellings."""
        return self.state in ("failed_to_import", "fail_to_import")


def push(
    exam: str | Path,
    *,
    url: str | None = None,
    out: str | Path | None = None,
    sitting: str = "",
    practice: bool = False,
    new_quizzes: bool = False,
    copy: bool = False,
) -> Pushed:
    """Upload the package that `build` wrote, and wait for Canvas to import it.

    A quiz with the same title in the course is an error, unless `copy` asks for a second quiz. So is a
    Classic quiz where `new_quizzes` was asked for.
    """
    settings = load_exam(exam)
    output = OutputFolder(settings.out_folder(out), read_lock(settings.lock_path).id)
    folder = output.path
    name = Path(sitting.strip().casefold(), "instructor", "canvas-practice.zip" if practice else "canvas.zip")
    title, data = _title(folder / name), (folder / name).read_bytes()
    if output.is_outdated(name.as_posix(), exam_stamp(settings)):
        raise InputError(
            f"{folder / name}: the exam file, an own template or an image was edited after this package "
            "was built; build it again with --to canvas"
        )
    with connect(url) as client, sole_use_of(settings.path):
        record = Record(settings, client.address)
        job = record.course.imports.get(name.as_posix())
        is_same = job is not None and job.package == digest(data)
        under_way = job is not None and not job.finished and _is_uploaded(client, job)
        if job and under_way:
            _await(client, job)
        quizzes = _quizzes(client, title)
        quiz = quizzes.get(job.quiz) if job and is_same and not copy else None
        if job and quiz and not quiz.has_failed:
            _check_engine(client, quiz, job, new_quizzes)
            return Pushed(title, f"{client.address}/{quiz.page}", False, (), (), quiz.is_new)
        if not (copy or (under_way and is_same)):
            _check_title_is_free(client, quizzes, title)
        migration = None
        if job is None or job.finished or not is_same or not (under_way or job.new_quizzes == new_quizzes):
            migration = client.send(
                "POST", "content_migrations", _request(name.name, data, new_quizzes), Migration
            )
            job = Import(digest(data), list(quizzes), str(migration.id), new_quizzes=new_quizzes)
            record.course.imports[name.as_posix()] = job
            record.save()
        _upload(client, job, name.name, data, migration)
        failed = _await(client, job).workflow_state == "failed"
        issues = client.each(f"content_migrations/{job.migration}/migration_issues", MigrationIssue)
        warnings = [client.quoted(issue.description) for issue in issues]
        arrived = [] if failed else _arrived(client, job, title)
        notes = _take_in(client, job, arrived[0]) if len(arrived) == 1 else []
        job.finished = True
        record.save()
    if cause := _failure(client, title, arrived, failed):
        raise CanvasError(" ".join([f"Canvas could not import {folder / name}: {cause}", *warnings]))
    (quiz,) = arrived
    _check_engine(client, quiz, job, new_quizzes)
    return Pushed(title, f"{client.address}/{quiz.page}", True, warnings, notes, quiz.is_new)


def _title(package: Path) -> str:
    try:
        with ZipFile(package) as archive:
            (settings,) = (name for name in archive.namelist() if name.endswith("/assessment_meta.xml"))
            return tidy(fromstring(archive.read(settings)).findtext("{*}title", ""))
    except (FileNotFoundError, BadZipFile, ParseError, ValueError) as error:
        needs = ", with `practice` set under [canvas]" if "practice" in package.name else ""
        raise InputError(
            f"{package}: is missing or damaged; run `bellmark build --to canvas`{needs}"
        ) from error


def _quizzes(client: Client, title: str) -> dict[str, _Quiz]:
    """List the quizzes, once none of this title is importing. New Quizzes goes on after the migration."""
    return wait_for(
        lambda: _listed(client),
        lambda found: not any(quiz.title == title and quiz.state == "importing" for quiz in found.values()),
    )


def _listed(client: Client) -> dict[str, _Quiz]:
    classic = [
        _Quiz(f"quizzes/{q.id}", tidy(q.title or ""), bool(q.published), str(q.assignment_id or ""))
        for q in client.each("quizzes", Quiz)
    ]
    new = [
        _Quiz(f"assignments/{a.id}", a.title, a.published, a.id, a.state)
        for a in assignments(client)
        if a.is_new_quiz
    ]
    return {quiz.page: quiz for quiz in (*classic, *new)}


def _check_title_is_free(client: Client, quizzes: dict[str, _Quiz], title: str) -> None:
    for quiz in quizzes.values():
        if quiz.title.casefold() == title.casefold() and not quiz.has_failed:
            remedy = (
                "It is published, and may have submissions"
                if quiz.published
                else "To replace it, delete it there"
            )
            raise InputError(
                f"{client.address}/{quiz.page}: a quiz “{title}” is there already, and is left as it is. "
                f"{remedy}; to import another beside it, add --copy."
            )


def _request(name: str, data: bytes, new_quizzes: bool) -> Json:
    """Return the request that starts an import. Leaving out `overwrite_quizzes` makes a new quiz."""
    settings = {"settings": {"import_quizzes_next": True}} if new_quizzes else {}
    return {
        "migration_type": "qti_converter",
        "pre_attachment": {"name": name, "size": len(data)},
        **settings,
    }


def _upload(client: Client, job: Import, name: str, data: bytes, migration: Migration | None) -> None:
    """Upload the package. Every try goes to the same migration, so that a retry cannot add a second quiz."""
    for tries_left in reversed(range(TRIES)):
        if migration is None:
            if _is_uploaded(client, job):
                return
            again = {"pre_attachment": _request(name, data, False)["pre_attachment"]}
            migration = client.send("PUT", f"content_migrations/{job.migration}", again, Migration)
        try:
            client.upload(migration.pre_attachment or Upload(), name, data)
            return
        except NoAnswer:
            if not tries_left:
                raise
            migration = None


def _migration(client: Client, job: Import) -> Migration:
    return client.get(f"content_migrations/{job.migration}", Migration)


def _is_uploaded(client: Client, job: Import) -> bool:
    migration = _migration(client, job)
    # Canvas also calls a migration failed when it has refused the upload, as for lack of space.
    return bool(migration.attachment) or migration.workflow_state not in ("pre_processing", "failed")


def _await(client: Client, job: Import) -> Migration:
    return wait_for(lambda: _migration(client, job), lambda migration: migration.workflow_state in OVER)


def _arrived(client: Client, job: Import, title: str) -> list[_Quiz]:
    return [q for q in _quizzes(client, title).values() if q.page not in job.earlier and q.title == title]


def _take_in(client: Client, job: Import, quiz: _Quiz) -> list[str]:
    """Record the new quiz, make sure that students cannot see it, and return notes about it."""
    if quiz.has_failed:
        return []
    job.quiz, job.assignment = quiz.page, quiz.assignment
    if quiz.published:
        client.send("PUT", quiz.page, {"assignment" if quiz.is_new else "quiz": {"published": False}})
    if any(found.id == quiz.assignment and not found.posts_manually for found in assignments(client)):
        return [
            "Before you publish the quiz, set its grade posting policy to Manually to hide Canvas's scores."
        ]
    return []


def _failure(client: Client, title: str, arrived: Sequence[_Quiz], failed: bool) -> str:
    """Say why an import left no quiz to use, or return "" if it left one."""
    if failed:
        return "the import failed."
    if len(arrived) != 1:
        return f"it finished, but lists {len(arrived)} new quizzes named “{title}”. Look under Quizzes."
    if arrived[0].has_failed:
        return (
            f"New Quizzes failed, or ran out of time. Delete {client.address}/{arrived[0].page}, which is "
            "empty. Then push again, if need be without --new-quizzes."
        )
    return ""


def _check_engine(client: Client, quiz: _Quiz, job: Import, new_quizzes: bool) -> None:
    if new_quizzes and not quiz.is_new:
        cause = (
            "the course has no New Quizzes, so Canvas made a Classic quiz"
            if job.new_quizzes
            else "this package is in Canvas as a Classic quiz"
        )
        raise CanvasError(
            f"{client.address}/{quiz.page}: {cause}. You can use it as it is. For New Quizzes, delete it, "
            "check the course's Settings > Feature Options, and push again."
        )
