"""The time and peak memory of a process or a call."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    """CPU time, including child processes."""
    megabytes: float
    """The peak of the largest process."""
    clock: float


def run(program: str, arguments: Sequence[object], folder: Path, **settings: str) -> Cost:
    """Run a program that is installed beside this Python, with `folder` as its home."""
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    environment = {**os.environ, "HOME": str(folder), **settings}
    start = time.perf_counter()
    with TemporaryFile("w+") as errors:
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()}")
    peak = usage.ru_maxrss * _BYTES_PER_RSS_UNIT / 1e6
    return Cost(usage.ru_utime + usage.ru_stime, peak, time.perf_counter() - start)


def seconds_of(call: Callable[[], object], runs: int = 1) -> float:
    """Return the least CPU time that the call takes in this process, over `runs` runs."""

    def once() -> float:
        start = time.process_time()
        call()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def shown(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
