"""Hold an answer to which Canvas gave more than Bellmark can explain, or whose blanks may be out of order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from ...generator.exam.students import listing
from ..responses.canvas.provisional import CANVAS_ROUNDING
from ..responses.canvas.reader import CanvasRecord
from ..responses.records import LmsRecord
from .doubts import Confirmation, Doubt
from .results import PartResult, StudentResult, points_text
from .review.cases import Case

_LOOK = "look at this answer in Canvas"
_HIGHER = f"{_LOOK}: it got"
_OUT_OF_ORDER = f"{_LOOK}, as New Quizzes may have exported its blanks in another order"
_ADVICE = {
    _HIGHER: (
        "Canvas gave more points than the answers explain, so they are pending: {}. The likeliest causes are "
        "that a score was edited or regraded in Canvas, or that the tolerance has been narrowed. To keep "
        "such a score, enter it in the review file.",
        "If Bellmark's scores should stand",
    ),
    _OUT_OF_ORDER: (
        "New Quizzes may have exported some blanks in another order, so these answers are pending: {}. "
        "Compare the review file with the answers in Canvas, and where they differ, type the true answer "
        "under reading.",
        "If the answers in the review file are those in Canvas",
    ),
}
_BLANK = "-"


def with_witness(parts: dict[str, PartResult], record: LmsRecord | None) -> dict[str, PartResult]:
    """Return the parts, pending where Canvas's record doubts them. A person's decision stands."""
    if not isinstance(record, CanvasRecord):
        return parts
    rest = {name: part for name, part in parts.items() if name not in record.text_boxes}
    causes = dict.fromkeys(rest, _cause(rest, record))
    causes |= {name: _cause({name: parts[name]}, box) for name, box in record.text_boxes.items()}
    return parts | {
        name: replace(part, points=None, pending=causes[name])
        for name, part in parts.items()
        if causes[name] and not (part.pending or part.decision)
    }


def maybe_out_of_order(results: Iterable[StudentResult]) -> set[str]:
    """Return the questions in which some answer is held for the order of its blanks."""
    return {
        name
        for result in results
        for name, question in result.questions.items()
        if any(part.pending.startswith(_OUT_OF_ORDER) for part in question.parts.values())
    }


def witness_doubts(
    results: Sequence[StudentResult], cases_of: Callable[[StudentResult, str], Mapping[str, Case]]
) -> Iterator[Doubt]:
    """Name the held answers, and offer to confirm them all at once, each as it was read."""
    for cause, (message, when) in _ADVICE.items():
        readings = [
            (cases_of(result, name)[part_name], part.typed or _BLANK)
            for result in results
            for name, question in result.questions.items()
            if question.state == "pending"
            for part_name, part in question.parts.items()
            if part.pending.startswith(cause)
        ]
        if readings:
            held = dict.fromkeys(f"{case.student.id} {case.question}" for case, _ in readings)
            yield Doubt(message.format(listing(list(held))), {}, [Confirmation(when, "keep", readings)])


def _cause(parts: Mapping[str, PartResult], record: CanvasRecord) -> str:
    if record.order_doubt:
        return f"{_OUT_OF_ORDER}: {record.order_doubt}"
    if record.score is None or record.score <= record.explained + CANVAS_ROUNDING:
        return ""
    # After `canvas post`, a new export has Bellmark's own scores, and the exam's points may change again.
    ours = sum((part.out_of if part.points is None else part.points for part in parts.values()), Fraction(0))
    out_of = sum(part.out_of for part in parts.values())
    explained = max(record.explained, ours, ours * record.out_of / out_of if out_of else ours)
    if record.score <= explained + CANVAS_ROUNDING:
        return ""
    given, most = points_text(record.score), points_text(explained)
    return f"{_HIGHER} {given} points there, and what was typed explains only {most}"
