"""Running the real command in a process of its own."""

import os
import subprocess
import sys

MAIN = "from bellmark.app.cli import main; main()"


def start(folder, *arguments, before="", prefix=(), **environment):
    """`before` is Python that runs first, to set a limit or to plant a fault."""
    return subprocess.Popen(
        [*prefix, sys.executable, "-c", f"{before}\n{MAIN}", *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def run(folder, *arguments, **options):
    """The exit status, and all that it printed."""
    with start(folder, *arguments, **options) as process:
        printed = process.communicate()[0]
    return process.returncode, printed


def refusal(folder, *arguments, **options):
    """The one line with which the command must fail."""
    status, printed = run(folder, *arguments, **options)
    assert (status, printed[:7], printed.count("\n")) == (1, "Error: ", 1), printed
    return printed


def files(folder):
    """All that a folder holds, but for the empty file on which runs take turns."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".busy"
    }
