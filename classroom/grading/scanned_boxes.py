"""Decide which scanned boxes count as they were read, and which wait for a person.

No mark is lost without a person's look. So a box is *accepted* only while its reading is confident and earns
its marks, which is worked out again in every run. A person's reading *confirms* a box, whatever it earns.
Every other box is *open*, and keeps its part pending.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...generator.exam.students import Student
from ...graders import Grader, Unreadable
from ...templates.framework.parts import Part
from ...templates.marking.marks import Marks
from ...templates.marking.variant import Variant
from ..responses.long_and_wide import LEFT_BLANK
from ..responses.part_names import part_named
from ..responses.records import Response
from ..responses.scanned_parts import ScannedPaper, ScannedPart
from ..scans.records import Reading
from ..tables.rows import header_key
from .results import ScannedBox
from .review.cases import BLANK, LOST, Case, Ruling, box_part, page_part
from .review.decisions import Review

NEEDS_A_LOOK = "a person must look at its scanned boxes"
PAGE_MISSING = "a page is missing"
ILLEGIBLE = "?"
_PLAIN_NUMBER = re.compile(r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:/[1-9]\d*)?")


@dataclass(frozen=True)
class ScannedAnswer:
    """The scanned boxes of one part, before they are marked."""

    boxes: Sequence[ScannedBox]
    error: str
    """Why the part needs a person's score or reading, however its boxes are read."""
    about: str
    """Names the images and people's readings. A decision on the part holds for as long as these do."""


def with_readings(
    variant: Variant, responses: Sequence[Response], review: Review
) -> tuple[list[Response], dict[str, ScannedAnswer]]:
    """Return the responses with each scanned part's readings as its text, and the scanned parts by name."""
    typed = [response for response in responses if not response.scan]
    by_part: dict[str, list[Response]] = {}
    for response in responses:
        if response.scan:
            by_part.setdefault(response.part, []).append(response)
    read: list[Response] = []
    answers: dict[str, ScannedAnswer] = {}
    for name, scanned in by_part.items():
        if name not in variant.parts:
            read += scanned
            continue
        scans = [response.scan for response in scanned if response.scan]
        if not any(scan.readings for scan in scans) and _is_typed(name, variant, typed):
            continue  # Someone has typed in what was on the missing page.
        response, answers[name] = _read_part(variant, scanned[0], scans, review)
        read.append(response)
    return [*typed, *read], answers


def _is_typed(name: str, variant: Variant, typed: Sequence[Response]) -> bool:
    return any(not r.blank and (not r.part or part_named(r.part, variant.parts) == name) for r in typed)


def _read_part(
    variant: Variant, response: Response, scans: Sequence[ScannedPart], review: Review
) -> tuple[Response, ScannedAnswer]:
    part, grader = variant.parts[response.part], variant.graders.get(response.part)
    boxes = [_box(scan, r, part, grader, review) for scan in scans for _, r in sorted(scan.readings.items())]
    error, missing = _gaps(scans, review)
    if len({box.reading.cell for box in boxes}) < len(boxes):
        error = f"two scanned papers answer it ({' and '.join(scan.paper.label for scan in scans)})"
    elif any(box.text == ILLEGIBLE for box in boxes):
        error = error or "a person found a box illegible"
    images = dict.fromkeys(f"scan {box.page.id}" for box in boxes)
    read = (f"box {box.reading.cell + 1}: {box.text}" for box in boxes if box.state == "confirmed")
    answer = ScannedAnswer(boxes, error, "; ".join([*images, *read, *missing]))
    if grader is None:
        # Nothing is left to mark where a person has said that the page is blank.
        return replace(response, scan=None, score="" if boxes or error else "0"), answer
    texts = dict.fromkeys(range(len(part.labels)), "") | {box.reading.cell: _to_mark(box) for box in boxes}
    return replace(response, scan=None, boxes={**texts}), answer


def box_case(box: ScannedBox) -> Case:
    """Return the case for a box. It names the paper and not the student, who may be assigned later."""
    reading = box.reading
    part = box_part(reading.part, reading.cell)
    return Case(Student(box.paper.label), reading.question, part, box.page.paper, f"scan {reading.id}")


def _box(
    scan: ScannedPart, reading: Reading, part: Part, grader: Grader | None, review: Review
) -> ScannedBox:
    page = scan.paper.pages[scan.pages[reading.cell]]
    box = ScannedBox(scan.paper, page, reading, raw_text(reading, part, grader), "open", reading.doubt)
    if grader is None:
        return box
    check = partial(_fault_in, part, grader, reading.cell)
    case = replace(box_case(box), check_reading=check)
    ruling = review.decide(case)
    if ruling.reading and (fault := check(ruling.reading)):
        return replace(box, doubt=f"the review file has {ruling.reading!r}: {fault}")
    if ruling.reading:
        return replace(box, text=ruling.reading, state="confirmed", doubt="")
    if ruling.error:
        return replace(box, doubt=ruling.error)
    return replace(box, doubt="scanned again") if review.was_decided(case) else box


def raw_text(reading: Reading, part: Part, grader: Grader | None) -> str:
    """Return a reading as a person would type it. It is empty if only a person can read the box."""
    if reading.doubt == "blank":
        return LEFT_BLANK[0]
    if not (grader and reading.marked):
        return reading.text
    chosen = [option for option in reading.marked if option]
    if part.holds == "action":
        return " or ".join(chosen)
    # "None of these" together with an option has no single reading.
    return "" if chosen and "" in reading.marked else grader.write([frozenset(chosen)])


def _fault_in(part: Part, grader: Grader, cell: int, text: str) -> str:
    """Return why a text cannot stand in a box, or "" if it can."""
    if text in (*LEFT_BLANK, ILLEGIBLE) or (
        part.numeric and len(text) < 20 and _PLAIN_NUMBER.fullmatch(text)
    ):
        return ""
    texts = [text if at == cell else "" for at in range(len(part.labels))]
    try:
        grader.read(grader.join(texts) if len(texts) > 1 else text)
    except Unreadable as error:
        return str(error)
    return ""


def _to_mark(box: ScannedBox) -> str:
    """Return the text to mark. An odd guess is left out, since it would make its neighbours unreadable."""
    is_odd = box.doubt and not _PLAIN_NUMBER.fullmatch(box.text)
    return "" if is_odd or box.text in (*LEFT_BLANK, ILLEGIBLE) else box.text


def page_case(paper: ScannedPaper, number: int) -> Case:
    return Case(Student(paper.label), "", page_part(number), paper.layout.paper, f"layout {paper.layout.id}")


def _gaps(scans: Sequence[ScannedPart], review: Review) -> tuple[str, list[str]]:
    """Return why the part cannot be marked from the scanned pages alone, and a line for each missing page."""
    first, cells = scans[0], {cell for scan in scans for cell in scan.readings}
    unseen = {number for cell, number in first.pages.items() if cell not in cells}
    # The pages of a version may have come apart into two copies, which then went to one student.
    missing = [n for n in first.missing if not any(n in scan.paper.pages for scan in scans)]
    error = "its boxes are on none of the scanned pages" if unseen - set(missing) else ""
    for number in missing:
        case = page_case(first.paper, number)
        ruling = review.decide(case)
        if header_key(ruling.reading) not in (BLANK, LOST):
            cause = ruling.error or f"page {number} was not scanned"
            review.ask(
                case, f"{cause}. Scan it; or under reading, type {BLANK} if it has no answers, or {LOST}"
            )
            error = f"{PAGE_MISSING} (page {number})"
        elif header_key(ruling.reading) == LOST and number in unseen:
            error = error or f"its page is lost (page {number}), so a person must give the score"
    return error, [f"page {number} missing" for number in missing if number in unseen]


def settled_boxes(
    scanned: Mapping[str, ScannedAnswer], marks: Marks, rulings: Mapping[str, Ruling], *, void: bool
) -> dict[str, list[ScannedBox]]:
    """Return each part's boxes, each in its state under these marks."""
    boxes = {
        name: [_settled(box, marks, rulings[name], void=void) for box in answer.boxes]
        for name, answer in scanned.items()
    }
    # Follow-through rests on the question's other values, so it counts once none of those is in question.
    keyed = (name for name in boxes if not marks.parts[name].part.by_hand)
    is_in_question = any(_is_in_question(scanned[name], boxes[name], rulings[name]) for name in keyed)
    if is_in_question or any(part.status == "unreadable" for part in marks.parts.values()):
        return boxes
    return {
        name: [replace(b, state="accepted") if b.follows else b for b in row] for name, row in boxes.items()
    }


def _is_in_question(answer: ScannedAnswer, boxes: Sequence[ScannedBox], ruling: Ruling) -> bool:
    if ruling.reading:
        return False
    if ruling.decision:  # A score settles the part's points, but not what its boxes say.
        boxes = answer.boxes
    return bool(answer.error) or any(box.state == "open" and not box.follows for box in boxes)


def _settled(box: ScannedBox, marks: Marks, ruling: Ruling, *, void: bool) -> ScannedBox:
    if box.state == "confirmed":
        return box
    if ruling.decision:  # A person has read or scored the whole part.
        return replace(box, state="confirmed")
    outcomes, cell = marks.parts[box.reading.part].outcomes, box.reading.cell
    outcome = outcomes[cell] if cell < len(outcomes) and not box.doubt else ""
    if void or outcome == "right":
        return replace(box, state="accepted")
    return replace(box, follows=outcome == "follows")
