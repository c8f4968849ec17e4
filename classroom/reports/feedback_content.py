"""What a student's feedback says, from that student's result alone. The page and the PDF both print it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...generator.document import question_blocks, solution_blocks
from ...generator.document.tree import AnswerSpace, Asked, Code, Inlines, Link, Paragraph, Styled, by_part
from ...generator.exam.papers import Item
from ...generator.exam.settings import Question
from ...templates.framework.errors import InputError
from ..grading.results import PartResult, QuestionResult, Results, ScannedBox, StudentResult, points_text
from ..responses.long_and_wide import LEFT_BLANK
from .feedback_tree import (
    Crop,
    Crops,
    Feedback,
    Line,
    Mistakes,
    Node,
    PartFrame,
    Rubric,
    Section,
    Solution,
    Verbatim,
    Wording,
)
from .marked_boxes import marked_boxes
from .practice_links import practice_links
from .rubric_items import rubric_rows

_REMEMBERED_VARIANTS = 1000
_CROP_MARGINS = 19.5
"""How much wider a crop is than its box, in points."""
_NO_WORDING = Wording(())


def _strong(text: str) -> Styled:
    return Styled("strong", [text])


def _notice(opening: str, rest: str) -> Line:
    return Line("notice", [_strong(opening), f" {rest}"])


_MOCK = Line(
    "mock",
    [
        _strong("Mock results."),
        " These answers were made up to rehearse grading. They are not a student's work, and this is not a "
        "grade.",
    ],
)
_NOT_FINAL = _notice(
    "Your total is not final yet.", "The course staff still have to look at what is marked “pending”."
)
_FOLLOWS = Line(
    "note",
    [
        _strong("↳ follows"),
        " means that it follows from your earlier value: it differs from the key, but the step is right, so "
        "it earns its marks.",
    ],
)


@dataclass(frozen=True)
class _PartWording:
    lead: Wording = _NO_WORDING
    """The shared wording that leads up to the part."""
    own: Wording = _NO_WORDING
    boxes: AnswerSpace | None = None


@dataclass(frozen=True)
class _VariantWording:
    """The pieces of feedback that are the same for everyone who had a variant."""

    parts: Mapping[str, _PartWording] = field(default_factory=dict[str, _PartWording])
    solution: Wording = _NO_WORDING


class FeedbackMaker:
    """Makes each student's feedback. It remembers wording, since students can share variants."""

    def __init__(self, results: Results) -> None:
        self._exam, self._mock = results.exam, results.mock
        items = (q.item for student in results.students for q in student.questions.values())
        uses = Counter(item.code for item in items if item)
        # Keeping a tree that is used once would only slow the garbage collector.
        self._shared = {code for code, count in uses.most_common(_REMEMBERED_VARIANTS) if count > 1}
        self._wordings: dict[str, _VariantWording] = {}
        self._links = {question.id: practice_links(self._exam, question) for question in self._exam.questions}
        self.faults: dict[str, str] = {}
        """Why a question's wording could not be rendered, by the question's id."""

    def feedback(self, result: StudentResult) -> Feedback:
        student, crops = result.student, _crops(result)
        heading = f"{self._exam.title}: feedback"
        total = [_strong(points_text(result.total)), f" out of {points_text(result.out_of)}"]
        attempt = f"attempt {result.attempt}" if result.attempt > 1 else ""
        return Feedback(
            title=f"{'MOCK · ' * self._mock}{heading} · {student.name or student.id}",
            warnings=[_MOCK] * self._mock,
            heading=heading,
            recipient=list(filter(None, (student.name, student.id, attempt))),
            total=_NOT_FINAL if result.total is None else total,
            sections=[self._section(question, crops) for question in result.questions.values()],
        )

    def _wording(self, item: Item) -> _VariantWording:
        if item.code in self._wordings:
            return self._wordings[item.code]
        try:
            wording = _worded(item)
        except InputError as error:  # A lost picture must not hold up the scores.
            self.faults.setdefault(item.question.id, str(error))
            wording = _VariantWording()
        if item.code in self._shared:
            self._wordings[item.code] = wording
        return wording

    def _section(self, result: QuestionResult, crops: Mapping[str, bytes]) -> Section:
        question, item = result.question, result.item
        title = question.title or (item.variant.problem if item else question.template).title
        points = "pending" if result.state == "pending" else points_text(result.points) or "not counted"
        return Section(
            f"{question.id} · {title}",
            " (void)" if result.state == "void" else "",
            points if question.void == "remove" else f"{points} / {points_text(question.points)}",
            list(self._question(result, crops)),
        )

    def _question(self, result: QuestionResult, crops: Mapping[str, bytes]) -> Iterator[Node]:
        item, void = result.item, result.question.void
        if item:
            yield Line("meta", ["Code ", Code(item.code)])
        if void:
            effect = "It does not count towards your total" if void == "remove" else "You get its full points"
            yield _notice("This question is void.", f"{effect}, whatever you answered.")
        elif not item and result.state == "pending":
            yield _notice("Pending.", "The course staff still have to match this question with your answer.")
        elif not item:
            yield Line("notice", ["No answer to this question was received."])
            yield from self._practice(result.question, None)
        if not item:
            return
        wording = self._wording(item)
        for name, part in result.parts.items():
            worded = wording.parts.get(name) or _PartWording()
            nodes = [*_answer(part, crops), *_marking(part, worded.boxes, item.variant.decimals, bool(void))]
            if not void and part.points is not None and part.points < part.out_of:
                nodes += self._practice(result.question, name)
            score = f"{'pending' if part.pending else points_text(part.points)} / {points_text(part.out_of)}"
            yield worded.lead
            yield PartFrame(worded.own, score if len(result.parts) > 1 and not void else "", nodes)
        if wording.solution.blocks:
            yield Solution("Worked solution", wording.solution)

    def _practice(self, question: Question, part: str | None) -> list[Line]:
        return [
            Line("note", ["Practise this with new numbers: ", Link(url, [title])])
            for title, url in self._links[question.id].of(part)
        ]


def _worded(item: Item) -> _VariantWording:
    parts = {
        asked.answer.part.name: _PartWording(Wording(lead), _own_wording(asked), asked.answer)
        for lead, asked in by_part(question_blocks(item.variant, item.question.wording))
    }
    return _VariantWording(parts, Wording(solution_blocks(item.variant, with_guides=False)))


def _own_wording(asked: Asked) -> Wording:
    """Return a part's label and words. Its points stand beside those that the student earned."""
    caption = [Paragraph(asked.answer.prompt)] if asked.answer.prompt else []
    return Wording([*replace(asked, points="").headed, *caption])


def _answer(part: PartResult, crops: Mapping[str, bytes]) -> Iterator[Node]:
    """Yield what the student wrote, and how the staff read it."""
    if boxes := _shown_boxes(part):
        yield Line("caption", ["You wrote"])
        yield Crops([_crop(part, box, crops[box.reading.id]) for box in boxes])
    elif part.typed.strip() and not part.is_scanned:
        yield Line("caption", ["You wrote"])
        yield Verbatim(part.typed, is_students=True)
    elif not part.pending and not part.decision:
        yield Line("note", ["You left this blank." if part.answered else "No answer to this was received."])
    reading = part.decision and part.decision.reading
    if reading and not part.pending:
        yield Line("caption", ["The course staff read it as"])
        yield Verbatim(reading)
    if part.marks.status == "unreadable" and not reading:
        yield Line("note", [f"It could not be read automatically: {part.marks.message}."])


def _marking(part: PartResult, boxes: AnswerSpace | None, decimals: int, is_void: bool) -> Iterator[Node]:
    if part.pending:
        if not is_void:
            yield _notice(
                "Pending.", "The course staff still have to mark this. It has not been counted as wrong."
            )
        return
    marks = part.marks
    shows_boxes = bool(boxes and marks.outcomes and marks.status != "blank")
    if boxes and shows_boxes:
        yield Line("caption", ["How it was read and marked"])
        yield marked_boxes(boxes, marks, decimals)
    elif marks.read_as:
        yield Line("caption", ["How it was read"])
        yield Verbatim(marks.read_as)
    if "follows" in marks.outcomes:
        yield _FOLLOWS
    if marks.mistakes:
        yield Mistakes(_about_mistakes(part), [mistake.message for mistake in marks.diagnoses])
    if not is_void and (rows := rubric_rows(part)):
        yield Rubric(rows)
    if part.comment:
        yield Line("caption", ["The marker's comment"])
        yield Line("comment", [part.comment])
    if not is_void:
        yield from _about_points(part, shows_boxes)


def _about_mistakes(part: PartResult) -> str:
    if part.marks.part.per_option:
        return "What you took to be true"
    if len(part.marks.mistakes) == 1:
        return "Your answer is what this mistake gives"
    return "These mistakes give the same answer as yours"


def _about_points(part: PartResult, shows_boxes: bool) -> Iterator[Line]:
    """Say why a part has other points than its cells earn."""
    if part.decision and part.decision.share is not None:
        score = _strong(f"{points_text(part.points)} / {points_text(part.out_of)}")
        ending = ", in place of the automatic marks above." if shows_boxes else "."
        yield Line("notice", ["The course staff gave this ", score, ending])
    elif part.points is not None:
        reasons = {
            "partial credit for this mistake": part.marks.raised,
            "credit for taking part": part.points > part.marks.credit * part.out_of,
        }
        if extra := " and ".join(reason for reason, applies in reasons.items() if applies):
            yield Line("note", [f"Your points include {extra}."])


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


def _crop(result: PartResult, box: ScannedBox, jpeg: bytes) -> Crop:
    part, cell = result.marks.part, box.reading.cell
    label = "".join(part.labels[cell : cell + 1])
    # A decision on the whole part replaces the boxes' own readings, which nobody may have checked.
    read_as = "" if part.by_hand or result.decision else "blank" if box.text in LEFT_BLANK else box.text
    caption: Inlines = [f"{label}: read as " if label else "read as ", _strong(read_as)] if read_as else ()
    alt = f"Your handwriting for {label}" if label else "Your handwriting"
    return Crop(jpeg, box.reading.area[2] + _CROP_MARGINS, alt, caption)
