"""Sharing a long loop among the machine's cores.

Each worker is a fork of this process, so it starts with the exam and its templates, which cannot be pickled.
Forking is safe only on Linux, in a program with one thread. Anywhere else the loop simply runs here.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 16
_FEWEST_VARIANTS = 100
"""Less work than this is done before the workers would have started."""

_job: tuple[Callable[[Any], Any], Sequence[Any]] | None = None
"""In a worker: the work and all of its items."""


def on_every_core(work: Callable[[T], R], items: Sequence[T], *, variants: int) -> Iterator[R]:
    """Yield `work(item)` for each item in order. `variants` is how many the whole loop draws or prints.

    `work` may write files, but whatever else it changes is lost, and its result must pickle. It must be safe
    to repeat, and must not run Typst, whose threads a fork lacks.
    """
    done = 0
    if (workers := min(_cores(), len(items))) > 1 and variants >= _FEWEST_VARIANTS:
        for result in _until_a_failure(work, items, workers):
            done += 1
            yield result
    # What failed in a worker fails again here, with the traceback that names an own template's line.
    yield from map(work, items[done:])


def _cores() -> int:
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and _job is None
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if can_fork else 1


def _until_a_failure(work: Callable[[T], R], items: Sequence[T], workers: int) -> Iterator[R]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    batch = max(len(items) // (workers * _BATCHES_PER_WORKER), 1)
    try:
        with ProcessPoolExecutor(workers, get_context("fork"), _start, (work, items)) as pool:
            yield from pool.map(_work_on, range(len(items)), chunksize=batch)
    except Exception:
        return


def _start(work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _job
    _job = work, items
    gc.freeze()  # Searching the parent's objects for garbage would make a copy of each.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker of a killed run would otherwise wait for ever, and keep the exam's files locked."""
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _work_on(position: int) -> Any:
    assert _job is not None
    work, items = _job
    return work(items[position])
