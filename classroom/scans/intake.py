"""Taking files into the store: every page is read on some thread, and kept in the order of the stack."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ...generator.exam.papers import Progress
from ...templates.framework.errors import InputError
from .copies import whole_copies
from .corners import corners_in
from .pages import Found, PageReader, read_again
from .records import Page, Reading
from .sources import Decode, Source, files_in
from .store import Scans

THREADS = min(os.cpu_count() or 1, 12)
_SAMPLE = 24  # A longer file is left out if this many pages, from all through it, are another exam's.


class Intake:
    def __init__(self, scans: Scans, reader: PageReader, progress: Progress) -> None:
        self._scans, self._reader, self._progress = scans, reader, progress
        self._refused: set[Path] = set()
        self.added: list[Page] = []
        self.known = 0
        """The number of pages that were in the store already."""
        self.problems: list[str] = []
        """A message for each file or page that could not be taken in."""

    def take(self, paths: Sequence[Path], note: Callable[[str], None]) -> None:
        for page in self._scans.pages():
            if page.stray == "foreign" and (page.paper, page.layout) in self._reader.layouts:
                self._scans.forget(page.id)  # its layout has been restored since
        kept = {page.id for page in self._scans.pages()}
        stack = {
            f"{source.digest}-{number}": (source, number)
            for source in self._sources(paths, note)
            for number in range(1, source.pages + 1)
        }
        new = [(source, Page(id, source.path.name, n)) for id, (source, n) in stack.items() if id not in kept]
        self.known = len(stack) - len(new)
        waiting: deque[tuple[Source, Future[Found]]] = deque()
        with ThreadPoolExecutor(THREADS) as pool:
            for source, page in self._progress(new, len(new), "Scanning"):
                if source.path in self._refused:
                    continue
                if waiting and waiting[-1][0] is not source:
                    waiting[-1][0].close()
                try:
                    waiting.append((source, pool.submit(self._read, source.page(page.number), page)))
                except InputError as error:
                    self.problems.append(str(error))
                if len(waiting) > THREADS + 2:  # few pictures are held in memory
                    self._keep(*waiting.popleft())
            while waiting:
                self._keep(*waiting.popleft())
        for source, _ in new:
            source.close()
        pages = {page.id: page for page in self._scans.pages()}
        lost = Page("", "", 0, "unreadable")
        for copy in whole_copies([pages.get(id, lost) for id in stack]):
            self._scans.add_copy(page.id for page in copy)

    def read_what_was_left(self) -> int:
        """Read the boxes that an earlier run had no model for, and return how many there were."""
        scans, recognizer = self._scans, self._reader.recognizer

        def read(page: Page) -> list[Reading]:
            left = (reading for reading in scans.readings(page.id) if reading.doubt == "no model")
            return [read_again(reading, scans.crop(reading.id), recognizer) for reading in left]

        pages = [p for p in scans.pages() if any(r.doubt == "no model" for r in scans.readings(p.id))]
        count, pool = 0, ThreadPoolExecutor(THREADS)
        try:
            done = zip(pages, pool.map(read, pages), strict=True)
            for page, readings in self._progress(done, len(pages), "Reading"):
                scans.read_again(page.id, readings)
                count += len(readings)
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the rest
        return count

    def _sources(self, paths: Sequence[Path], note: Callable[[str], None]) -> Iterator[Source]:
        for path in files_in(paths, note):
            try:
                source = Source(path)
                if source.pages > _SAMPLE and self._is_another_exams(source):
                    raise InputError(
                        f"{path}: belongs to another exam, going by {_SAMPLE} pages from all through it. "
                        "If it is this exam's, restore the .layouts file from where the papers were built."
                    )
                yield source
            except InputError as error:
                self.problems.append(str(error))

    def _is_another_exams(self, source: Source) -> bool:
        with_codes = 0
        try:
            for step in range(_SAMPLE):
                with suppress(InputError):
                    corners = corners_in(source.page(1 + step * (source.pages - 1) // (_SAMPLE - 1))())
                    if not self._reader.is_foreign(corners):
                        return False
                    with_codes += bool(corners)
        finally:
            source.close()
        return with_codes >= _SAMPLE // 4

    def _read(self, decode: Decode, page: Page) -> Found:
        return self._reader.read(decode(), page)

    def _keep(self, source: Source, job: Future[Found]) -> None:
        if source.path in self._refused:
            return
        try:
            read, mock = job.result()
        except InputError as error:
            self.problems.append(str(error))
            return
        except Exception as error:  # one odd picture must not cost the rest of the stack
            self.problems.append(f"{source.path}: a page could not be read ({error!r})")
            return
        if mock is not None and self._scans.mock not in (None, mock):
            self._refused.add(source.path)
            folder = self._scans.folder
            self.problems.append(
                f"{source.path}: is a mock stack, and {folder} holds real pages; rehearse in another folder"
                if mock
                else f"{source.path}: has real pages, and {folder} holds a rehearsal; delete it first"
            )
        else:
            self.added.append(self._scans.add(read, mock=mock))
