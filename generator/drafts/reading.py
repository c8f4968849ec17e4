"""Reading an exam again after each save, but only those questions whose entries or files have changed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

from ...templates.catalog import SOURCE, find_template, template_names
from ...templates.framework.courses import Conventions
from ...templates.framework.errors import InputError
from ...templates.framework.rng import Rng
from ..exam.settings import Exam, Question
from ..exam_file import load_exam, read_question
from ..preview import is_exam_file, questions_in

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg")

Entry = Mapping[str, Any]
Stamps = tuple[tuple[str, int, int, int], ...]
"""Each file's name, time of change, size and inode. An editor that saves by renaming changes the last."""


@dataclass(frozen=True)
class Reading:
    exam: Exam
    sources: Mapping[str, str]
    """Question id → text that changes whenever anything that the question was read from changes."""


class ExamFiles:
    """The files of an exam, of a scenario, or of a template."""

    def __init__(self, target: str | Path) -> None:
        """`target` is an exam file or its folder, a scenario's file, or a template's name or folder."""
        path = Path(target)
        is_exam = is_exam_file(path) or (path.is_dir() and path.name not in template_names(path.parent))
        self.path = path / "exam.toml" if is_exam and path.is_dir() else path
        self._entries: list[Entry] = []
        if not is_exam:
            name = path.stem if path.is_file() else path.name
            if (own := path.with_name(f"{name}.toml")).is_file():
                self.path = own
            elif not path.exists():
                find_template(name, path.parent)
            self._entries = [{"template": name}]
        elif not self.path.is_file():
            raise InputError(f"{self.path}: there is no such file; `bellmark init` writes one")

    def stamps(self) -> Stamps:
        """Return the stamps of every file that was used so far, or that would be used if it existed."""
        return _stamps([self.path, *_files_of(self._entries, self.path.parent)])

    def read(self, earlier: Reading | None = None) -> Reading:
        if not is_exam_file(self.path):  # a file becomes a scenario when it gets its first part
            source = repr(self.stamps())
            return earlier if earlier and source in earlier.sources.values() else self._one_question(source)
        known = {earlier.sources[q.id]: q for q in earlier.exam.questions} if earlier else {}
        sources: list[str] = []

        def question(entry: dict[str, Any], number: int, conventions: Conventions, path: Path) -> Question:
            if (used := {key: entry.get(key) for key in ("template", "image", "set")}) not in self._entries:
                self._entries.append(used)
            sources.append(repr((entry, conventions, _stamps(_files_of([entry], path.parent)))))
            if (same := known.get(sources[-1])) is None:
                return read_question(entry, number, conventions, path)
            return same if entry.get("id") or same.id == f"q{number}" else replace(same, id=f"q{number}")

        exam = load_exam(self.path, question)
        return Reading(exam, {q.id: source for q, source in zip(exam.questions, sources, strict=True)})

    def _one_question(self, source: str) -> Reading:
        [question] = questions_in(self.path, None, None, Rng())
        written = question.template.written_in_file
        points = Fraction(sum(written.points.values()) if written else 1)
        marking = replace(question.marking, points=points, points_at_issue=points)
        question = replace(question, points=points, marking=marking)
        return Reading(Exam(self.path, "Sample question", (question,)), {question.id: source})


def _files_of(entries: list[Entry], home: Path) -> Iterator[Path]:
    """Yield the images that the entries name, and the files of their scenarios and own templates."""
    for entry in entries:
        for table in (entry, entry.get("set")):
            if isinstance(table, dict) and isinstance(image := cast(Entry, table).get("image"), str):
                yield home / image
    names = {str(entry.get("template")).strip().casefold() for entry in entries}
    with suppress(OSError):
        for name in sorted(os.listdir(home)):  # noqa: PTH208 (a path for each name is slow in a full folder)
            if name.casefold().removesuffix(".toml") in names:
                yield from _files_in(home / name)


def _files_in(template: Path) -> Iterator[Path]:
    if not (template / SOURCE).exists():
        yield template
        return
    for path in sorted(template.rglob("*")):
        # Editors keep hidden files and backups of their own there.
        parts = path.relative_to(template).parts
        if not any(part.startswith((".", "#", "__pycache__")) or part.endswith("~") for part in parts):
            yield path
    # An own template's code may show any image, so those around the exam file count as its own.
    nearby = (*template.parent.glob("*.*"), *template.parent.glob("[!.]*/*.*"))
    yield from sorted(path for path in nearby if path.suffix.lower() in _IMAGES)


def _stamps(paths: Iterable[Path]) -> Stamps:
    found: list[tuple[str, int, int, int]] = []
    for path in paths:
        with suppress(OSError, ValueError):
            if not path.is_dir():
                status = path.stat()
                found.append((str(path), status.st_mtime_ns, status.st_size, status.st_ino))
    return tuple(found)
