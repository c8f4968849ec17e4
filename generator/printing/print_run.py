"""Checking a print run's wording, and writing the run in each format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...templates.framework.errors import InputError, located
from ...templates.problems.fixed.problem import Fixed
from ..exam.papers import Paper, PrintRun
from ..exam.settings import Exam
from ..files.output_folder import KEY_FILE, Staging
from ..files.spreadsheet import csv_bytes
from ..formats import Format
from .key_table import key_rows
from .stamps import student_stamps


def check_wording(exam: Exam, papers: Sequence[Paper]) -> list[str]:
    """Raise `InputError` for faults in the exam's wording, and return notes about the wording.

    A build calls this before it records anything as issued. It restores every paper, which checks its key.
    """
    from ..document.questions import question_blocks, solution_blocks
    from ..wording_check.hidden_values import is_own_wording, unstated_conventions, wording_faults

    faults: list[str] = []
    notes: list[str] = []
    for question in exam.questions:
        variants = [
            item.variant for paper in papers for item in paper.items if item.question.id == question.id
        ]
        place = f"{exam.path}: question {question.id}"
        with located(place):
            for variant in variants[-1:]:
                if isinstance(problem := variant.problem, Fixed) and problem.image:
                    problem.picture()  # so that a bad image is not blamed on the built-in wording
                question_blocks(variant, question.wording)
                solution_blocks(variant)
            if question.void:  # a voided question's key decides no mark
                continue
            faults += (f"{place}: {fault}" for fault in wording_faults(question, variants))
            if is_own_wording(question) and (names := unstated_conventions(question, variants)):
                unstated = (f'{name} = "{getattr(question.conventions, name)}"' for name in names)
                notes.append(
                    f"{question.id}: the key follows {' and '.join(unstated)}. Your wording must say the "
                    "same in words; for another rule, set it under conventions."
                )
    if faults:
        raise InputError("\n".join(faults))
    return notes


def file_groups(formats: Mapping[str, Format], papers: Sequence[Paper], subfolder: str) -> dict[str, Format]:
    """Return what writes each group of a build's files: the formats, and key.csv for all but practice."""

    def write_key(_run: PrintRun, folder: Path) -> None:
        (folder / KEY_FILE).parent.mkdir()
        (folder / KEY_FILE).write_bytes(csv_bytes(key_rows(p for p in papers if p.kind != "practice")))

    groups = {**formats, "key.csv": Format(write_key)}
    return {f"{subfolder}/{name}" if subfolder else name: format for name, format in groups.items()}


def write_run(
    run: PrintRun, groups: Mapping[str, Format], staging: Staging, subfolder: str, stamp: str
) -> list[str]:
    """Write these `file_groups`, and return those that gave no note. `stamp` is the `exam_stamp`."""
    nameless = {stamp}
    personal = nameless | student_stamps(run.exam, (paper.student for paper in run.papers if paper.student))
    without_notes: list[str] = []
    for name, format in groups.items():
        notes: list[str] = []
        folder = staging.folder(name, subfolder, personal if format.per_student else nameless)
        format.write(replace(run, note=notes.append), folder)
        for note in notes:
            run.note(note)
        if not notes:
            without_notes.append(name)
    return without_notes
