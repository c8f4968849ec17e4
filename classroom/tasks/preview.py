"""`preview --out`: a sample paper and its solutions as PDFs, with nothing issued."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...generator.drafts.draft import redraft, vetting
from ...generator.drafts.pdfs import is_draft, typeset
from ...generator.drafts.reading import ExamFiles
from ...generator.files.replacing import replace_file
from ...templates.framework.errors import InputError


@dataclass(frozen=True)
class Previewed:
    paper: Path
    solutions: Path
    notes: Sequence[str]
    faults: Sequence[str]
    """The faults in the wording that `build` would refuse."""


def preview(exam: str | Path, out: str | Path = "draft.pdf", *, seed: str | int | None = None) -> Previewed:
    """Write a draft paper to `out`, and its solutions beside it. Only an earlier draft is overwritten.

    `exam` is an exam file or its folder, a scenario's file, or a template's name or folder.
    """
    files, paper = ExamFiles(exam), Path(out)
    if paper.suffix.lower() != ".pdf":
        raise InputError(f"--out {paper}: give the name of a PDF file, such as draft.pdf")
    if not paper.parent.is_dir():
        raise InputError(f"--out {paper}: there is no folder {paper.parent}")
    solutions = paper.with_stem(f"{paper.stem}-solutions")
    for path in (paper, solutions):
        if os.path.lexists(path) and not is_draft(path):
            raise InputError(f"{path}: exists and is not a draft; move it, or give --out another name")
    *_, draft = vetting(redraft(files.read(), secrets.token_hex(16) if seed is None else str(seed)))
    pdfs = typeset(draft)
    replace_file(solutions, pdfs.solutions)
    replace_file(paper, pdfs.paper, public=True)
    return Previewed(paper, solutions, draft.notes, draft.faults)
