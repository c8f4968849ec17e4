"""One desk, at which several markers work. Each public method is one request of the web page."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from ...generator.exam.papers import Progress, quietly
from ...templates.framework.errors import InputError
from ..grading.request import Request
from ..grading.review.cases import Case
from ..grading.review.editing import Edit
from ..grading.review.file import Entry
from ..grading.review.sharing import Turn, turn_at
from ..scans.store import Scans
from . import queues, strays, students
from .deciding import Entered, check, editing_item, entering, row_for, rubric_rows_to_add, seen_on
from .live_scores import LiveScores
from .screens import Json, rubric_of

_CHANGED = "this answer has changed since it was shown, so nothing was saved; skip it, and it will come again"


@dataclass(frozen=True)
class Saved:
    errors: dict[str, str] = field(default_factory=dict[str, str])
    """A task's id → why its entry cannot be used. If there is any, nothing was saved."""
    clashes: list[str] = field(default_factory=list[str])
    """What someone else had just decided differently. Both decisions were kept, and the task is open."""


class Desk:
    """`marker` is any text that tells one person's tab from the others."""

    def __init__(self, request: Request, progress: Progress = quietly) -> None:
        self._live = LiveScores(request, progress)
        self._live.readings_writer()()
        self._lock = threading.Lock()
        self._undo: dict[str, list[Callable[[Turn], None]]] = defaultdict(list)

    @property
    def scans(self) -> Scans:
        if self._live.scans is None:
            raise InputError("there are no scans")
        return self._live.scans

    def overview(self, *, check_fit: bool = False) -> Json:
        """Return the progress. `check_fit` also runs `grade`'s slower checks on the whole class."""
        with self._current(fully=True) as live:
            if check_fit and not live.is_checked:
                live.regrade()
            scored = live.scored
            doubts = [doubt.explained(live.request) for doubt in scored.doubts if not doubt.confirmations]
            notes = dict.fromkeys([*live.notes, *scored.notes, *doubts])
            return {
                "title": live.issued.exam.title,
                "mock": live.review.mock,
                "checked": live.is_checked,
                "queues": queues.progress(live),
                "states": Counter(student["state"] for student in students.roll(live)),
                "notes": [note for note in notes if "`bellmark review`" not in note],
                "command": live.request.command(),
            }

    def take(self, marker: str, queue: str, holding: Sequence[str] = (), skipped: Sequence[str] = ()) -> Json:
        """Give the marker a queue's next screen, beside the tasks in `holding`. Nobody else gets those."""
        with self._current(fully=not holding) as live:
            with turn_at(live.review.path) as turn:
                live.catch_up(turn)
                live.mark_again()
                screen = queues.next_screen(
                    live, queue, {*turn.claimed_by_others(marker), *holding, *skipped}
                )
                turn.claim(marker, [*holding, *(task["id"] for task in (screen["tasks"] if screen else ()))])
            return {"screen": screen, "queues": queues.progress(live)}

    def hold(self, marker: str, holding: Sequence[str] = ()) -> None:
        """Renew the marker's claim on these tasks, and give up all others."""
        with self._current() as live:
            with turn_at(live.review.path) as turn:
                turn.claim(marker, holding)
            write_readings = live.readings_writer()
        write_readings()

    def save(self, marker: str, entries: Sequence[Entered]) -> Saved:
        """Enter decisions in the review file. They are on disk when this returns."""
        with self._writing() as (live, turn):
            cases = live.review.cases
            if unknown := {entry.id: _CHANGED for entry in entries if entry.id not in cases}:
                return Saved(unknown)
            return self._enter(marker, turn, [(cases[entry.id], entry) for entry in entries])

    def confirm(self, marker: str, name: str) -> Saved:
        """Settle a doubt, as `grade --confirm NAME` does."""
        with self._writing() as (live, turn):
            ways = [way for doubt in live.scored.doubts for way in doubt.confirmations if way.name == name]
            if not ways:
                raise InputError("this is no longer in question")
            pairs = [(case, Entered(live.identity(case), "", reading)) for case, reading in ways[0].readings]
            return self._enter(marker, turn, pairs)

    def edit_item(self, task: str, number: int, text: str, points: str, seen: str = "") -> list[Json]:
        """Change an item of the rubric for a task's part, or add one if `number` is 0. Return the rubric."""
        with self._writing() as (live, turn):
            case = live.review.cases.get(task)
            if case is None or case.out_of is None or case.grader:
                raise InputError(_CHANGED)
            live.write(turn, editing_item(live, case, number, text, points, seen))
            return rubric_of(live, case)

    def rubric(self, task: str) -> list[Json]:
        with self._current() as live:
            if task not in live.review.cases:
                raise InputError(_CHANGED)
            return rubric_of(live, live.review.cases[task])

    def place(self, marker: str, placing: strays.Placing) -> Saved:
        with self._writing() as (live, _):
            undo = strays.place(live, self.scans, placing)
            self._undo[marker].append(lambda _turn: undo())
            return Saved()

    def undo(self, marker: str) -> None:
        """Take back the marker's latest `save`, `confirm` or `place`."""
        with self._writing() as (_, turn):
            if not self._undo[marker]:
                raise InputError("there is nothing to undo")
            self._undo[marker].pop()(turn)

    def students(self) -> list[Json]:
        with self._current() as live:
            return students.roll(live)

    def student(self, student: str) -> Json:
        with self._current(fully=True) as live:
            return students.student_page(live, student)

    def papers(self) -> list[Json]:
        with self._current() as live:
            return strays.printed_papers(live)

    def close(self) -> None:
        """Bring the review file's open rows and readings.csv up to date. No decision waits for this."""
        with self._current() as live:
            if live.is_stale or not live.is_checked:
                live.regrade()
            live.readings_writer()()

    def _enter(self, marker: str, turn: Turn, pairs: Sequence[tuple[Case, Entered]]) -> Saved:
        live, saved = self._live, Saved()
        pairs = list({entered.id: (case, entered) for case, entered in pairs}.values())
        earlier = live.editor.rows_on({entered.id for _, entered in pairs})
        gone: list[Entry] = []
        new: list[Entry] = []
        rubrics: dict[tuple[str, str], list[Entry]] = {}
        for case, entered in pairs:
            try:
                check(live, case, row := row_for(live, case, entered))
                edit, clash = entering(live, case, row, entered.seen, earlier[entered.id])
            except InputError as error:
                saved.errors[entered.id] = str(error)
                continue
            gone += edit.gone
            new += edit.new
            saved.clashes.extend(filter(None, [clash]))
            if row.rubric_items:
                rubrics.setdefault((case.question, case.part), rubric_rows_to_add(live, case))
        if saved.errors:
            return Saved(saved.errors)
        live.write(turn, Edit(gone, [*(row for rows in rubrics.values() for row in rows), *new]))
        after = {row.identity: seen_on(live, row.identity) for row in (*gone, *new)}
        before = {identity: earlier[identity] for identity in after}
        self._undo[marker].append(partial(self._restore, before, after))
        return saved

    def _restore(self, before: dict[str, list[Entry]], after: dict[str, str], turn: Turn) -> None:
        live = self._live
        if any(seen_on(live, identity) != seen for identity, seen in after.items()):
            raise InputError("someone else has changed this since, so it was left as they put it")
        now = live.editor.rows_on(before)
        live.write(turn, Edit(*([row for rows in by_id.values() for row in rows] for by_id in (now, before))))

    @contextmanager
    def _writing(self) -> Generator[tuple[LiveScores, Turn]]:
        with self._lock, turn_at(self._live.review.path) as turn:
            self._live.catch_up(turn)
            yield self._live, turn

    @contextmanager
    def _current(self, *, fully: bool = False) -> Generator[LiveScores]:
        """Yield the scores with every decision so far. With `fully`, stale scores are worked out again."""
        with self._lock:
            live = self._live
            with turn_at(live.review.path) as turn:
                live.catch_up(turn)
            if fully and live.is_stale:
                live.regrade()
            live.mark_again()
            yield live
