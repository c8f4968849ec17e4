"""A folder per question for the course's web page, where each student looks up their own variant."""

import hmac
import zlib
from collections.abc import Collection, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from ...templates.framework.errors import InputError, located
from .. import lookup_page
from ..cores import on_every_core
from ..document import markdown_blocks
from ..document.html import to_html
from ..document.page import page
from ..document.questions import counted
from ..exam.papers import Item, PrintRun, Progress, quietly
from ..exam.settings import Exam, Question
from ..exam.students import Student
from ..files.filenames import safe_names
from ..lookup_page.boxes import with_boxes
from ..lookup_page.sealing import ROUNDS, sealed, student_secrets
from ..variants.codes import LENGTH
from . import Format

_BODY_SECRET_BYTES = 16
_NOT_DEALT = bytes(_BODY_SECRET_BYTES + LENGTH)


def write(run: PrintRun, folder: Path) -> None:
    papers = [paper for paper in run.papers if paper.student]
    secrets = student_secrets([paper.student for paper in papers if paper.student], run.exam_id)
    questions = [question for question in run.exam.questions if not question.void]
    names = safe_names(question.id for question in questions)
    # Pages are written side by side, so the bar counts them, unless there is only one.
    over_questions, over_students = (run.progress, quietly) if len(questions) > 1 else (quietly, run.progress)

    def write_page(question: Question) -> None:
        dealt = {p.recipient: item for p in papers for item in p.items if item.question.id == question.id}
        with located(f"{run.exam.path}: question {question.id}"):
            entries = _entries(question, dealt, secrets, over_students)
        title = question.title or next((item.variant.problem.title for item in dealt.values()), question.id)
        path = folder / "students" / "site" / names[question.id] / "index.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        data = {"exam": run.exam_id, "salt": question.id, "rounds": ROUNDS, "entries": entries}
        path.write_bytes(_page(run, question, title, data))

    written = on_every_core(write_page, questions, variants=sum(len(paper.items) for paper in papers))
    list(over_questions(written, len(questions), "Site"))


def _entries(
    question: Question, dealt: Mapping[str, Item], secrets: Mapping[str, Sequence[bytes]], progress: Progress
) -> dict[str, str]:
    """Return a page's encrypted entries, by name.

    Each of a student's secrets opens a short entry with the variant's code and a further secret. The further
    secret opens the question's HTML, which is therefore stored only once.
    """
    entries: dict[str, str] = {}
    body_secrets: dict[bytes, bytes] = {}
    for student in progress(sorted(secrets), len(secrets), f"Site {question.id}"):
        entry = _NOT_DEALT
        if item := dealt.get(student):
            body = with_boxes(item.variant, item.question.wording).encode()
            if body not in body_secrets:
                body_secrets[body] = hmac.digest(secrets[student][0], body, "sha256")[:_BODY_SECRET_BYTES]
                entries.update([sealed(body_secrets[body], question.id, zlib.compress(body))])
            entry = body_secrets[body] + item.code.encode()
        entries.update(sealed(secret, question.id, entry) for secret in secrets[student])
    return dict(sorted(entries.items()))


def _page(run: PrintRun, question: Question, title: str, data: Mapping[str, object]) -> bytes:
    def resource(name: str) -> str:
        return (files(lookup_page) / name).read_text(encoding="utf-8")

    with located(f"{run.exam.path}: instructions"):
        instructions = to_html(markdown_blocks(run.exam.instructions))
    body = Template(resource("page.html"), autoescape=True).render(
        title=title,
        exam=run.exam.title,
        question=question.id,
        points=counted(question.points, "point"),
        instructions=instructions,
        sealed=data,
        script=resource("answer.js") + resource("lookup.js"),
    )
    return page(f"{run.exam.title}: {question.id}", body, style=resource("page.css"))


def _require_roster(_exam: Exam, students: Collection[Student]) -> None:
    if not students:
        raise InputError("--to site shows each student their own variant, so it needs --roster")


FORMAT = Format(write, per_student=True, check=_require_roster)
