"""Reading users' text files, and replacing a file without ever leaving half of one."""

import os
import tempfile
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..templates.errors import InputError

MAX_TOML_BYTES = 2_000_000
# Each further code page makes some Western names come out wrong: with Windows-1251, "José" is "Josй".
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit // 1_000_000} MB")
    return data


def read_text(path: Path, limit: int = MAX_TOML_BYTES) -> str:
    """The file's text, in whichever usual encoding it was saved."""
    from chardet import detect

    data = read_bytes(path, limit)
    encoding = detect(data, include_encodings=_ENCODINGS, max_bytes=limit)["encoding"]
    try:
        return data.decode(str(encoding))
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8") from error


def read_toml(path: Path) -> dict[str, Any]:
    """Decimals come back as `Decimal`, so 0.9 means exactly 9/10."""
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: is not valid TOML: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path}: lists or tables are nested too deeply") from error


def replace_file(path: Path, data: bytes) -> None:
    """After a crash or a full disk, `path` holds either all of the old content or all of the new."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)
