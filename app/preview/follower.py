"""Keeping the page's view in step with the exam's files and the instructor's clicks."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ...generator.drafts.draft import Draft, Wishes, redraft, vetting
from ...generator.drafts.reading import ExamFiles
from .view import Fault, View, fault_of, joined, message_of, pages_of, questions_of, work_left

_SECONDS_BETWEEN_LOOKS, _SECONDS_TO_FINISH_SAVING = 0.05, 0.015
_SECONDS_FOR_OUTDATED_WORK = 20
"""An own template may never return, so the wait for it has a limit."""


class Follower:
    """Each change gets a thread of its own, so that vetting for an earlier change never holds it up."""

    def __init__(self, files: ExamFiles, seed: str) -> None:
        self.files = files
        self.view = View(files.path.name)
        self.draft: Draft | None = None
        """The last good draft."""
        self._seed, self._wishes = seed, Wishes()
        self._latest: threading.Thread | None = None
        self._lock = threading.Lock()

    def follow(self, stop: threading.Event) -> None:
        """Update the view now, and whenever a file changes, until `stop` is set."""
        seen = None
        while not stop.is_set():
            if (stamps := self.files.stamps()) != seen:
                stop.wait(_SECONDS_TO_FINISH_SAVING)
                if stamps == self.files.stamps():
                    seen = stamps
                    self.wish(Wishes())
            else:
                stop.wait(_SECONDS_BETWEEN_LOOKS)
        with self._lock:
            self._latest = None

    def wish(self, wishes: Wishes) -> None:
        with self._lock:
            waiting = self._wishes
            self._wishes = Wishes(
                wishes.another_paper or waiting.another_paper,
                wishes.another_draw | waiting.another_draw,
                wishes.to_see + waiting.to_see,
            )
            self.view = replace(self.view, doing="Reading…" if wishes == Wishes() else "Drawing…")
            arguments = self.draft, self._wishes, self._latest
            self._latest = threading.Thread(target=self._update, args=arguments, daemon=True)
            self._latest.start()

    def _update(self, earlier: Draft | None, wishes: Wishes, outdated: threading.Thread | None) -> None:
        @cache
        def fault(message: str) -> Fault:
            return fault_of(message, self.files.path)

        def is_wanted_after_waiting() -> bool:
            """Let outdated slow work end first: its result may be needed, and slow work must not pile up."""
            nonlocal outdated
            if outdated:
                outdated.join(_SECONDS_FOR_OUTDATED_WORK)
                outdated = None
            return self._latest is threading.current_thread()

        try:
            reading = self.files.read(earlier.reading if earlier else None)
            for draft in vetting(redraft(reading, earlier or self._seed, wishes)):
                self._publish(self._view_of(draft, fault), draft)
                if not is_wanted_after_waiting():
                    return
        except BaseException as error:  # an own template can raise anything, even SystemExit
            found = fault(message_of(error))
            self._publish(replace(self.view, error=found, doing=""), self.draft)
            is_wanted_after_waiting()

    def _view_of(self, draft: Draft, fault: Callable[[str], Fault]) -> View:
        shown = self.draft
        is_as_shown = shown and shown.exam == draft.exam and shown.paper == draft.paper
        return View(
            self.view.file,
            self.view.pages if is_as_shown else pages_of(draft),
            questions_of(draft),
            draft.notes,
            joined(map(fault, draft.faults)),
            doing=work_left(draft),
        )

    def _publish(self, view: View, draft: Draft | None) -> None:
        """Show the view, unless a later change has overtaken this thread."""
        with self._lock:
            if self._latest is threading.current_thread():
                self.view, self.draft, self._wishes = view, draft, Wishes()
