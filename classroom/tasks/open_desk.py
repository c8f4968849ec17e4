"""`open_desk`: the marking desk's work and decisions, for `bellmark review` or for a script."""

from collections.abc import Sequence
from pathlib import Path

from ...generator.exam.papers import Progress, quietly
from ...generator.exam_file import load_exam
from ..desk.desk import Desk
from ..grading.regrade.renamed_exam import check_lock_renamed
from ..grading.request import Files, Request, as_list, as_paths


def open_desk(
    exam: str | Path,
    responses: Files = (),
    *,
    roster: str | Path | None = None,
    issue: str | Sequence[str] = (),
    progress: Progress = quietly,
) -> Desk:
    """Grade the responses, and EXAM.scans if it exists, and return the desk for what needs a person."""
    settings = load_exam(exam)
    check_lock_renamed(settings)
    return Desk(Request(settings, as_paths(responses), roster, as_list(issue)), progress)
