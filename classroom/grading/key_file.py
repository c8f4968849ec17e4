"""Tell key.csv, under any name, from students' responses."""

from collections.abc import Sequence
from pathlib import Path

from ...generator.files.output_folder import KEY_FILE
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.printing.key_table import HEADER
from ...generator.variants.codes import tidy_code
from ..responses.records import Response
from ..tables.rows import find_table, read_sheets


def is_key(issued: IssuedExam, path: Path, responses: Sequence[Response]) -> bool:
    """Whether the file has the key's columns and only the key's answers.

    A copy of the key with other answers typed over it is a file of responses.
    """
    if path.is_dir():
        return False
    if path.resolve().match(KEY_FILE):
        return True
    return bool(responses) and _has_key_columns(path) and all(_is_keyed(issued, r) for r in responses)


def _is_keyed(issued: IssuedExam, response: Response) -> bool:
    code = tidy_code(response.code)
    record = issued.lock.variants.get(code)
    if record is None or response.mock:
        return False
    if record.question not in issued.questions:
        return True
    grader = issued.item(code).variant.graders.get(response.part)
    if grader is None:
        return response.blank
    # A spreadsheet may have made a date of 1/3 when it saved the copy.
    return grader.grade(response.text).status in ("correct", "unreadable")


def _has_key_columns(path: Path) -> bool:
    return any(find_table(sheet, lambda keys: {*HEADER} <= {*keys}) for sheet in read_sheets(path))
