"""Running Typst on every core. It releases Python's lock, so threads are enough."""

import os
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import typst

from .glyphs import ALL_FONTS

R = TypeVar("R")

_THREADS = min((os.cpu_count() or 1) + 1, 6)
"""One more than the cores, since a thread often waits for Python's lock between two calls of Typst."""


class Compilers:
    """A compiler for each thread, since a new compiler for each file makes a build a third slower."""

    def __init__(self, root: Path, *styles: Path) -> None:
        """`root` is an empty folder for the files that Typst reads. It gets paper.typ and the `styles`."""
        for style in (Path(__file__).with_name("paper.typ"), *styles):
            shutil.copyfile(style, root / style.name)
        self._root, self._fonts, self._thread = root, ALL_FONTS.fonts, threading.local()

    def holding(self, source: str) -> typst.Compiler:
        """Return this thread's compiler, ready to query or compile `source`."""
        own, file = self._thread, self._root / f"{threading.get_ident()}.typ"
        file.write_bytes(source.encode(errors="replace"))  # Typst queries only a source in a file.
        if not hasattr(own, "compiler"):
            own.compiler = typst.Compiler(file, root=self._root, font_paths=self._fonts)
        return own.compiler

    def pdf(self, source: str) -> bytes:
        pdf = self.holding(source).compile(timestamp=0)
        assert isinstance(pdf, bytes)
        return pdf


def in_threads(jobs: Iterable[Callable[[], R]]) -> Iterator[R]:
    """Yield the jobs' results in order. Few are taken ahead, which saves memory and shows an error early."""
    waiting: deque[Future[R]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for job in jobs:
            waiting.append(pool.submit(job))
            if len(waiting) > 2 * _THREADS:
                yield waiting.popleft().result()
        yield from (job.result() for job in waiting)
