"""Work that is shared among cores gives what one core gives, and ends with its run."""

import os
import signal
import subprocess
import sys
import threading

import pytest
from filelock import FileLock

from bellmark.generator.cores import on_every_core
from support.classes import EXAM
from support.processes import files, run

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)
ONE_CORE = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
IMPORTS = "import os, signal, time\nfrom bellmark.generator.cores import on_every_core\n"


def printed_by(program):
    """A test's own process may have threads, and then never forks."""
    return subprocess.run([sys.executable, "-c", IMPORTS + program], capture_output=True, text=True)


def test_results_come_in_order_from_other_processes():
    done = printed_by(
        "pairs = list(on_every_core(lambda n: (n, os.getpid()), range(200), variants=200))\n"
        "print([n for n, _ in pairs] == list(range(200)), os.getpid() in dict(pairs).values())"
    )
    assert done.stdout == "True False\n"


def test_little_work_stays_here():
    assert set(on_every_core(lambda _: os.getpid(), range(5), variants=5)) == {os.getpid()}


def test_a_program_with_threads_is_not_forked():
    ended = threading.Event()
    threading.Thread(target=ended.wait).start()
    try:
        assert set(on_every_core(lambda _: os.getpid(), range(500), variants=500)) == {os.getpid()}
    finally:
        ended.set()


def test_the_first_error_is_raised_here_with_its_own_traceback():
    done = printed_by(
        "list(on_every_core(lambda n: {}[n] if n in (70, 150) else n, range(200), variants=200))"
    )
    assert done.stderr.endswith("KeyError: 70\n") and done.stderr.count("Traceback") == 1


def test_the_work_of_a_killed_worker_is_done_here():
    done = printed_by(
        "parent = os.getpid()\n"
        "def work(n):\n"
        "    if n == 90 and os.getpid() != parent: os.kill(os.getpid(), signal.SIGKILL)\n"
        "    return n\n"
        "print(list(on_every_core(work, range(200), variants=200)) == list(range(200)))"
    )
    assert (done.stdout, done.stderr) == ("True\n", "")


def test_the_workers_of_a_killed_run_end_and_leave_no_file_locked(tmp_path):
    # The call returns only once every process that shares its pipes has ended.
    done = printed_by(
        f"from filelock import FileLock\nclaim = FileLock({str(tmp_path / 'busy')!r})\nclaim.acquire()\n"
        "parent = os.getpid()\n"
        "def work(_): os.kill(parent, signal.SIGKILL); time.sleep(600)\n"
        "list(on_every_core(work, [1, 2], variants=200))"
    )
    assert done.returncode == -signal.SIGKILL
    with FileLock(tmp_path / "busy", timeout=5) as claim:
        assert claim.is_locked


def test_a_class_gets_the_same_files_and_notes_on_one_core_as_on_several(tmp_path):
    def after_grading(name, before):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "exam.toml").write_text(EXAM + "set = { discount = 0.5 }\n")
        (folder / "roster.csv").write_text("id\n" + "\n".join(f"s{number}" for number in range(60)))
        commands = [
            "build exam.toml --roster roster.csv --seed 1 --to html,latex,site",
            "simulate exam.toml --out mock.csv",
            "grade exam.toml mock.csv",
        ]
        said = [run(folder, *command.split(), before=before) for command in commands]
        assert not any(status for status, _ in said), said
        return said, {name: data for name, data in files(folder).items() if "/.bellmark" not in name}

    assert after_grading("one", ONE_CORE) == after_grading("several", "")
