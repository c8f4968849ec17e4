"""What the page is sent. Only `Pages` holds HTML; the page shows all else as text."""

import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from ...generator.drafts.draft import Draft
from ...generator.drafts.error_lines import lines_of, place_of
from ...generator.exam.papers import PrintRun
from ...generator.formats.html import handout_css, handout_html
from ...generator.pages.handout import papers_and_solutions
from ...templates.framework.errors import InputError
from ...templates.framework.own_templates import as_input_error

_NEIGHBOURS = 2
_LONGEST_LINE = 400


@dataclass(frozen=True)
class Pages:
    paper: str
    solutions: str
    css: str


@dataclass(frozen=True)
class Fault:
    message: str
    file: str = ""
    line: int = 0
    lines: Sequence[tuple[int, str]] = ()
    """The line and its neighbours, each with its number."""


@dataclass(frozen=True)
class ShownQuestion:
    id: str
    is_vetted: bool
    group: str | None
    others: Sequence[str]
    """The ids of the group's questions that are not on this paper."""


@dataclass(frozen=True)
class View:
    file: str
    pages: Pages | None = None
    questions: Sequence[ShownQuestion] = ()
    notes: Sequence[str] = ()
    faults: Sequence[Fault] = ()
    error: Fault | None = None
    doing: str = "Reading…"
    """The work that is still going on, or "" when all is done."""
    version: int = field(default_factory=count().__next__, init=False)
    """A number that no other view has."""


def pages_of(draft: Draft) -> Pages:
    [(paper, solutions)] = papers_and_solutions(PrintRun(draft.exam, "draft", [draft.paper]))
    return Pages(handout_html(paper), handout_html(solutions), handout_css(paper))


def questions_of(draft: Draft) -> list[ShownQuestion]:
    shown = {item.question.id: item.question.group for item in draft.paper.items}
    left_out = [question for question in draft.exam.questions if question.id not in shown]
    return [
        ShownQuestion(id, draft.draws[id].is_vetted, group, [q.id for q in left_out if q.group == group])
        for id, group in shown.items()
    ]


def work_left(draft: Draft) -> str:
    if unvetted := [id for id, draw in draft.draws.items() if not draw.is_vetted]:
        return f"Vetting {unvetted[0]}…"
    return next((f"Checking {id}…" for id, checks in draft.checks.items() if checks.trial is None), "")


def fault_of(message: str, exam: Path) -> Fault:
    with suppress(InputError):
        if place := place_of(message, exam):
            numbered = enumerate(lines_of(place.file), 1)
            near = [(n, text[:_LONGEST_LINE]) for n, text in numbered if abs(n - place.line) <= _NEIGHBOURS]
            home, file = exam.resolve().parent, place.file.resolve()
            name = file.relative_to(home) if file.is_relative_to(home) else place.file
            return Fault(message.removeprefix(f"{exam}: "), str(name), place.line, near)
    return Fault(message)


def joined(faults: Iterable[Fault]) -> list[Fault]:
    """Join the faults of one line, so that the line is shown once."""
    by_line: dict[tuple[str, int], list[Fault]] = {}
    for fault in faults:
        by_line.setdefault((fault.file, fault.line), []).append(fault)
    return [replace(same[0], message="\n".join(one.message for one in same)) for same in by_line.values()]


def message_of(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        error = RuntimeError("the template called exit()").with_traceback(error.__traceback__)
    if isinstance(error, Exception) and (known := as_input_error(error)):
        return str(known)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}"
    traceback.print_exception(error)
    return f"Bellmark has a bug; the terminal has the details. {type(error).__name__}: {error}"
