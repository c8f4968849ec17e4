"""One run at a time per exam, and per output folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..templates.errors import InputError


@contextmanager
def sole_use_of(path: Path, marker: Path | None = None) -> Iterator[None]:
    """The system drops the claim when the process ends, so a killed run blocks nothing.

    The claim is held on the file `marker`, which by default is beside `path`.
    """
    from filelock import FileLock, Timeout

    claim = FileLock(marker or path.with_name(f".{path.stem}.busy"))
    try:
        claim.acquire(timeout=0)
    except Timeout as error:
        raise InputError(
            f"{path}: another run of Bellmark is using it; try again when that has ended"
        ) from error
    except OSError as error:
        raise InputError(
            f"{path}: its folder cannot be written to ({error.strerror}); work in a copy of the whole folder"
        ) from error
    try:
        yield
    finally:
        claim.release()
