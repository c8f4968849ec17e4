"""Exporting the self-quiz as a static site, with questions drawn in advance and the code to mark them."""

import gzip
import json
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from math import ceil
from pathlib import Path

from ...generator import document
from ...generator.cores import on_every_core
from ...generator.document.page import stylesheet
from ...generator.exam.papers import Progress, quietly
from ...generator.files.output_folder import OutputFolder
from ...templates.framework.errors import InputError, located
from ...templates.framework.problem import Problem
from . import bundle, runtime
from .checking import Json
from .in_browser import fingerprint, record_of
from .quiz import Link, Quiz, forms_of
from .rendering import hints, question_page

QUESTIONS_PER_TOPIC = 200
_OWNER, _RUNTIME = "self-quiz", "pyodide"
_REPEATS_IN_A_ROW = 30
"""A form is taken to have no more questions once this many draws in a row repeat earlier questions."""
_REHEARSED_PER_FORM = 3


@dataclass(frozen=True)
class Exported:
    folder: Path
    questions: dict[str, int]
    """The number of questions exported, by topic."""
    notes: list[str]


def export_site(
    quiz: Quiz,
    folder: str | Path,
    *,
    count: int = QUESTIONS_PER_TOPIC,
    pyodide: str | Path | None = None,
    progress: Progress = quietly,
) -> Exported:
    """Write about `count` questions per topic, in the quiz's first course. No user's file is replaced.

    Each part of a scenario counts as a question.

    Pyodide is copied from the folder `pyodide`, or else from an earlier export, or else downloaded.
    """
    folder = Path(folder)
    output = _output_folder(folder)
    checker = {f"{_RUNTIME}/{runtime.site_name(n)}": data for n, data in _runtime(pyodide, folder).items()}
    site = _front_end()
    catalog = quiz.catalog()
    course, topics = catalog["courses"][0], catalog["topics"]
    drawn = _draw(quiz, course["id"], count, progress)
    notes = _drop_unmarkable(quiz, drawn)
    topics = [topic for topic in topics if topic["id"] in drawn]
    for number, topic in enumerate(topics):
        for position, (form, questions) in enumerate(zip(topic["forms"], drawn[topic["id"]], strict=True)):
            form.update(count=len(questions), file=f"questions/{number}-{position}.bin")
            # Not named .gz, which some web servers would unpack on the way and others would not.
            site[form["file"]] = gzip.compress(_json(questions), 6, mtime=0)
    course["topics"] = [name for name in course["topics"] if name in drawn] or list(drawn)
    checker["bellmark.zip"] = bundle.pack(quiz.topics[name] for name in drawn)
    checker["worker.js"] = site["worker.js"]
    sizes = {name: len(data) for name, data in checker.items()}
    site["catalog.json"] = _json({"exported": True, "courses": [course], "topics": topics, "checker": sizes})
    _write(output, site | checker)
    return Exported(folder, {name: sum(map(len, forms)) for name, forms in drawn.items()}, notes)


def _output_folder(folder: Path) -> OutputFolder:
    if folder.is_file():
        raise InputError(f"{folder}: is a file; export to a folder")
    for lock in folder.rglob("*.lock"):
        if lock.with_suffix(".toml").exists():
            raise InputError(
                f"{folder}: holds {lock}, which must never be published; export to another folder"
            )
    try:
        return OutputFolder(folder, _OWNER, public=True)
    except InputError as error:
        raise InputError(f"{folder}: holds other output of Bellmark; export to another folder") from error


def _runtime(named: str | Path | None, site: Path) -> runtime.Files:
    if named is not None:
        return runtime.from_folder(Path(named))
    with suppress(InputError):
        return runtime.from_folder(site / _RUNTIME)
    return runtime.download(runtime.RELEASE)


def _draw(quiz: Quiz, course: str, count: int, progress: Progress) -> dict[str, list[list[Json]]]:
    """Return the questions of each form, by topic."""
    forms = [(topic, form) for topic, template in quiz.topics.items() for form in forms_of(template)]
    counts = {topic: _count_per_form(template, count) for topic, template in quiz.topics.items()}

    def draw(topic_and_form: tuple[str, str]) -> list[Json]:
        topic, form = topic_and_form
        with located(topic):
            return _draw_form(quiz, course, topic, form, counts[topic])

    results = on_every_core(draw, forms, variants=sum(counts[topic] for topic, _ in forms))
    drawn: dict[str, list[list[Json]]] = {topic: [] for topic in quiz.topics}
    for (topic, _), questions in zip(forms, progress(results, len(forms), "Drawing questions"), strict=True):
        drawn[topic].append(questions)
    return drawn


def _count_per_form(template: type[Problem], count: int) -> int:
    # Each part of a scenario is as much to draw, store and answer as another template's whole question.
    parts = len(template.written_in_file.points) if template.written_in_file else 1
    return ceil(count / (parts * len(forms_of(template))))


def _draw_form(quiz: Quiz, course: str, topic: str, form: str, count: int) -> list[Json]:
    questions: dict[str, Json] = {}
    seed = repeats = 0
    while len(questions) < count and repeats < _REPEATS_IN_A_ROW:
        variant = quiz.variant(Link(course, topic, form, seed))
        seed, repeats = seed + 1, repeats + 1
        if (record := record_of(variant)) not in questions:
            questions[record] = question_page(variant) | {
                "hints": hints(variant),
                "record": record,
                "fingerprint": fingerprint(record),
            }
            repeats = 0
    return list(questions.values())


def _drop_unmarkable(quiz: Quiz, drawn: dict[str, list[list[Json]]]) -> list[str]:
    samples = {
        name: [question["record"] for form in forms for question in form[:_REHEARSED_PER_FORM]]
        for name, forms in drawn.items()
    }
    errors = bundle.marking_errors(bundle.pack(quiz.topics.values()), samples)
    notes = [
        f"{name} is left out: a browser marks with problem.py and the standard library alone ({cause})."
        for name, cause in errors.items()
    ]
    for name in errors:
        del drawn[name]
    if not drawn:
        raise InputError(f"there is nothing to export. {' '.join(notes)}")
    return notes


def _front_end() -> dict[str, bytes]:
    web = Path(__file__).with_name("web")
    return {path.name: path.read_bytes() for path in web.iterdir() if path.is_file()} | {
        "page.css": stylesheet().encode(),
        "math-font-license.txt": (files(document) / "math-font-license.txt").read_bytes(),
        f"{_RUNTIME}/NOTICE.txt": runtime.NOTICE.encode(),
    }


def _write(output: OutputFolder, site: dict[str, bytes]) -> None:
    try:
        with output.writing() as staging:
            root = staging.folder(_OWNER)
            for name, data in site.items():
                (root / name).parent.mkdir(exist_ok=True)
                (root / name).write_bytes(data)
    except InputError as error:
        raise InputError(str(error).replace("use --out", "export to another folder")) from error


def _json(content: object) -> bytes:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()
