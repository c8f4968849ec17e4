"""Write a page for each student who answered, from that student's result alone."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from ...generator.document import question_blocks, solution_blocks
from ...generator.document.html import to_html
from ...generator.document.tree import AnswerSpace, Asked, Paragraph, by_part
from ...generator.exam.papers import Item
from ...generator.files.filenames import safe_names
from ...templates.framework.errors import InputError
from ..grading.results import PartResult, QuestionResult, Results, ScannedBox, StudentResult, points_text
from ..responses.long_and_wide import LEFT_BLANK
from .marked_boxes import MarkedBoxes
from .pages import write_page
from .rubric_items import item_html


@dataclass(frozen=True)
class _PartWording:
    lead: Markup = field(default_factory=Markup)
    """The shared wording that leads up to the part."""
    own: Markup = field(default_factory=Markup)
    boxes: AnswerSpace | None = None


@dataclass(frozen=True)
class _Wording:
    """The pieces of a page that are the same for everyone who had a variant."""

    parts: Mapping[str, _PartWording] = field(default_factory=dict[str, _PartWording])
    solution: Markup = field(default_factory=Markup)


@dataclass(frozen=True)
class _Part:
    result: PartResult
    wording: _PartWording
    boxes: Markup
    """The marked answer boxes; empty if there are no final marks to show."""
    extra: str
    """Why the part has more points than its cells earn."""
    written: Sequence["_Written"] = ()

    @property
    def rubric(self) -> list[tuple[Markup, str, bool]]:
        """Each item's text and points, and whether the student got it. A deduction is shown only if made."""
        result = self.result
        items = result.decision.items if result.decision and not result.pending else ()
        return [
            (Markup(item_html(item)), points_text(item.share * result.out_of), item.got)
            for item in items
            if item.got or item.share > 0
        ]


@dataclass(frozen=True)
class _Written:
    """A box in the student's own hand."""

    label: str
    picture: str
    """The crop, as a data URL."""
    width: int
    """The width at which the crop has about its size on paper, in CSS pixels."""
    read_as: str


@dataclass(frozen=True)
class _Section:
    result: QuestionResult
    wording: _Wording
    parts: Sequence[_Part]

    @property
    def title(self) -> str:
        question, item = self.result.question, self.result.item
        return question.title or (item.variant.problem if item else question.template).title

    @property
    def score(self) -> str:
        result = self.result
        points = "pending" if result.state == "pending" else points_text(result.points) or "not counted"
        return (
            points
            if result.question.void == "remove"
            else f"{points} / {points_text(result.question.points)}"
        )


def write_feedback(results: Results, folder: Path) -> list[str]:
    """Write the pages, and return a note for each question whose wording could not be rendered."""
    (folder / "feedback").mkdir()
    names = safe_names(result.student.id for result in results.students)
    items = {
        q.item.code: q.item for student in results.students for q in student.questions.values() if q.item
    }
    faults: dict[str, str] = {}

    @lru_cache(maxsize=1000)  # Students share the variants of a version, or of Canvas's pool.
    def wording_of(code: str) -> _Wording:
        try:
            return _rendered(items[code])
        except InputError as error:  # A lost picture must not hold up the scores.
            faults.setdefault(items[code].question.id, str(error))
            return _Wording()

    for result in results.students:
        if result.questions:
            crops = _crops(result)
            write_page(
                folder / "feedback" / f"{names[result.student.id]}.html",
                "feedback",
                f"{results.exam.title}: feedback · {result.student.name or result.student.id}",
                mock=results.mock,
                exam=results.exam,
                result=result,
                sections=[_section(question, wording_of, crops) for question in result.questions.values()],
            )
    return [
        f"Feedback on question {name} lacks its wording and solution: {fault}"
        for name, fault in faults.items()
    ]


def _rendered(item: Item) -> _Wording:
    parts = {
        asked.answer.part.name: _PartWording(Markup(to_html(lead)), _own_wording(asked), asked.answer)
        for lead, asked in by_part(question_blocks(item.variant, item.question.wording))
    }
    return _Wording(parts, Markup(to_html(solution_blocks(item.variant, with_guides=False))))


def _own_wording(asked: Asked) -> Markup:
    """Return a part's label and words. Its points stand beside those that the student earned."""
    caption = [Paragraph(asked.answer.prompt)] if asked.answer.prompt else []
    return Markup(to_html([*replace(asked, points="").headed, *caption]))


def _section(
    result: QuestionResult, wording_of: Callable[[str], _Wording], crops: Mapping[str, bytes]
) -> _Section:
    if result.item is None:
        return _Section(result, _Wording(), ())
    wording, decimals = wording_of(result.item.code), result.item.variant.decimals
    parts = [
        _part(part, wording.parts.get(name, _PartWording()), decimals, crops)
        for name, part in result.parts.items()
    ]
    return _Section(result, wording, parts)


def _part(result: PartResult, wording: _PartWording, decimals: int, crops: Mapping[str, bytes]) -> _Part:
    boxes = wording.boxes
    is_marked = result.marks.outcomes and not result.pending
    marked = MarkedBoxes(result.marks, decimals).answer(boxes) if boxes and is_marked else ""
    written = [_written(result, box, crops[box.reading.id]) for box in _shown_boxes(result)]
    return _Part(result, wording, Markup(marked), _extra(result), written)


def _shown_boxes(part: PartResult) -> Sequence[ScannedBox]:
    """Return a part's boxes once it is settled. If two papers answer it, one of them is someone else's."""
    is_one_hand = len({box.reading.cell for box in part.boxes}) == len(part.boxes)
    return part.boxes if is_one_hand and not part.pending else ()


def _crops(result: StudentResult) -> dict[str, bytes]:
    boxes = [
        box for q in result.questions.values() for part in q.parts.values() for box in _shown_boxes(part)
    ]
    crops: dict[str, bytes] = {}
    for paper in {box.paper for box in boxes}:
        crops |= paper.scans.crops(box.reading.id for box in boxes if box.paper is paper)
    return crops


def _written(result: PartResult, box: ScannedBox, crop: bytes) -> _Written:
    part, cell = result.marks.part, box.reading.cell
    # A decision on the whole part replaces the boxes' own readings, which nobody may have checked.
    read_as = "" if part.by_hand or result.decision else "blank" if box.text in LEFT_BLANK else box.text
    picture = f"data:image/jpeg;base64,{b64encode(crop).decode()}"
    return _Written(
        "".join(part.labels[cell : cell + 1]), picture, round(4 / 3 * box.reading.area[2]) + 26, read_as
    )


def _extra(result: PartResult) -> str:
    marks = result.marks
    if result.points is None or (result.decision and result.decision.share is not None):
        return ""
    reasons = {
        "partial credit for this mistake": marks.raised,
        "credit for taking part": result.points > marks.credit * result.out_of,
    }
    return " and ".join(reason for reason, applies in reasons.items() if applies)
