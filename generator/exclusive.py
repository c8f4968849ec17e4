"""One run at a time per exam."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..templates.errors import InputError


@contextmanager
def sole_use_of(exam_path: Path) -> Iterator[None]:
    """The system drops the claim when the process ends, so a killed run blocks nothing."""
    from filelock import FileLock, Timeout

    claim = FileLock(exam_path.with_name(f".{exam_path.stem}.busy"))
    try:
        claim.acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"{exam_path}: another run of Bellmark is using this exam; try again when it has ended"
        ) from error
    try:
        yield
    finally:
        claim.release()
