"""`check`: mark one answer to one variant, and write nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path

from ...generator.exam.papers import Item
from ...generator.exam_file import load_exam
from ...generator.issuing.issued_exam import IssuedExam
from ...generator.variants.codes import tidy_code
from ...templates.framework.errors import InputError
from ...templates.marking.marks import Marks, mark
from ...templates.marking.variant import Variant
from ..grading.copied_text import copied_parts
from ..grading.identify.variants import VariantFinder
from ..grading.splitting import split_parts
from ..responses.part_names import by_letter, shown_name


@dataclass(frozen=True)
class Checked:
    item: Item
    marks: Marks

    @property
    def points(self) -> Fraction | None:
        """The points before any voiding or credit for taking part; None if a person must mark the answer."""
        undecided = any(part.status in ("unreadable", "manual") for part in self.marks.parts.values())
        return None if undecided else self.marks.credit * self.item.question.points


def check(exam: str | Path, code: str, *answers: str) -> Checked:
    """Mark an answer: one text for all of it, or one per part, per row or per cell.

    `code` is a variant's code. A paper's code will do if the question's id comes before the answer.
    """
    settings = load_exam(exam)
    issued = IssuedExam.load(settings)
    code = tidy_code(code)
    if paper := issued.lock.papers.get(code):
        printed = issued.printed_codes(paper)
        if answers and answers[0] in printed:
            code, answers = printed[answers[0]], answers[1:]
        elif len(printed) == 1:
            (code,) = printed.values()
        else:
            raise InputError(
                f"{code} is the code of a whole paper; put the question's id before the answer, or give the "
                f"question's own code: {', '.join(f'{name} is {own}' for name, own in printed.items())}"
            )
    if code not in issued.lock.variants:
        raise InputError(f"{settings.lock_path}: {VariantFinder(issued.lock).fault(code)}")
    item = issued.item(code)
    return Checked(item, mark(item.variant, _by_part(item.variant, answers)))


def _by_part(variant: Variant, answers: Sequence[str]) -> dict[str, str]:
    if len(answers) == 1 and (texts := copied_parts(answers[0], variant)):
        return texts
    parts = variant.parts
    labels = tuple(f"({letter})" for letter in by_letter(parts))
    labelled = len(parts) > 1 and all(answer.startswith(labels) for answer in answers)
    if labelled and (texts := split_parts("\n".join(answers), parts)):
        return texts
    if len(answers) == len(parts):
        return dict(zip(parts, answers, strict=True))
    cells = sum(len(part.labels) for part in parts.values())
    # "39," "40" is a row that the shell split at its space, not two cells.
    if len(answers) == cells and not any(answer.rstrip().endswith((",", ";")) for answer in answers):
        rest = iter(answers)
        boxes = {name: list(islice(rest, len(parts[name].labels))) for name in variant.graders}
        return {name: variant.graders[name].join(texts) for name, texts in boxes.items()}
    (first, *others) = parts.values()
    by_row = others or len(answers) == len(first.grid or first.rows)
    if texts := split_parts(("\n" if by_row else " ").join(answers), parts):
        return texts
    names = ", ".join(shown_name(name, parts) for name in parts)
    raise InputError(
        f"this question has the parts {names}: give {len(parts)} answers, each in quotes, "
        f"or one for each of its {cells} cells"
    )
