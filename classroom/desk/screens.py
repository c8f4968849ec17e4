"""What the desk shows for each kind of work, as plain data. No screen of boxes holds a key or a mark.

A screen has a `kind` and `tasks`. A task has an `id`, and `seen`, which goes back with the decision.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...generator.document import question_blocks
from ...generator.document.html import to_html
from ...generator.document.questions import solution_passages
from ...generator.document.tree import by_part
from ...generator.exam.papers import Item
from ...templates.framework.errors import InputError
from ...templates.framework.parts import labels_of
from ..grading.doubts import Doubt
from ..grading.results import PartResult, QuestionResult, ScannedBox, points_text
from ..grading.review.cases import BLANK, IGNORE, KEEP, LOST, ORDER, WHICH_PAPER, WHO, Case, page_number
from ..grading.scanned_boxes import box_case
from ..grading.scoring import NEEDS_SCORE
from ..reports.rubric_items import item_html
from ..responses.scanned_parts import ScannedPaper
from .deciding import seen_on
from .live_scores import LiveScores

Json = dict[str, Any]
Shown = tuple[Item, ScannedBox]

_WIDEST_SMALL_BOX, _TALLEST_SMALL_BOX = 135, 45  # points
_UNREMARKABLE = ("no model", "formula", "prose")
_INSTRUCTION = re.compile(r"\. (?:Under reading|Scan it;|Settle it here).*", re.DOTALL)
_question_blocks = lru_cache(maxsize=64)(question_blocks)  # A question's parts are looked up together.
_WORDS = {
    BLANK: "The page has no answers on it",
    LOST: "The page is lost: I will give its scores",
    KEEP: "Keep the marks as they are",
    ORDER: "The answers are in the paper's printed order",
    IGNORE: "Leave it out",
}


def boxes_per_screen(box: ScannedBox) -> int:
    _, _, width, height = box.reading.area
    if box.reading.holds == "expression":
        return 8
    return 24 if width <= _WIDEST_SMALL_BOX and height <= _TALLEST_SMALL_BOX else 12


def part_title(item: Item, part: str) -> str:
    return f"{item.question.id} {labels_of(item.variant.parts.values()).get(part, '')}".strip()


def boxes_screen(live: LiveScores, boxes: Sequence[Shown]) -> Json:
    return {
        "kind": "boxes",
        "title": f"{boxes[0][0].question.id} · {boxes[0][0].title}",
        "size": min(boxes_per_screen(box) for _, box in boxes),
        "tasks": [_box_task(live, item, box) for item, box in boxes],
    }


def _box_task(live: LiveScores, item: Item, box: ScannedBox) -> Json:
    reading = box.reading
    part, grader = item.variant.parts[reading.part], item.variant.graders[reading.part]
    identity = live.identity(box_case(box))
    letter = labels_of(item.variant.parts.values())[part.name]
    is_ticks = part.holds == "ticks"
    return {
        "id": identity,
        "seen": seen_on(live, identity),
        **picture_of(box),
        "text": box.text,
        "label": f"{letter} {''.join(part.labels[reading.cell : reading.cell + 1])}".strip(),
        "doubt": "" if box.doubt in _UNREMARKABLE else _INSTRUCTION.sub("", box.doubt),
        "holds": reading.holds,
        "options": [grader.write([frozenset(filter(None, [o]))]) if is_ticks else o for o in reading.options],
    }


def picture_of(box: ScannedBox) -> Json:
    """Return a box's crop, its page, and where on the page it is, in shares of the page's size."""
    layout = box.paper.layout
    sizes = (layout.width, layout.height) * 2
    area = [length / size for length, size in zip(box.reading.area, sizes, strict=True)]
    return {"crop": box.reading.id, "page": box.page.id, "area": area}


def answer_screen(live: LiveScores, case: Case, question: QuestionResult, part: PartResult) -> Json:
    """Return the screen for one part: marking it by a rubric, or settling how it reads."""
    assert question.item is not None
    identity, item = live.identity(case), question.item
    rows = live.review.rows_on(identity)
    decided = rows[0] if len(rows) == 1 else None
    wording, guide = _wording(item, case.part)
    return {
        "kind": "answer" if case.grader else "mark",
        "title": f"{part_title(item, case.part)} · {item.title}",
        "why": "" if part.pending == NEEDS_SCORE else _sentence(part.pending),
        "tasks": [{"id": identity, "seen": seen_on(live, identity)}],
        "who": "" if is_anonymous(part) else f"{case.student.name} {case.student.id}".strip(),
        "wording": wording,
        "guide": "" if case.grader else guide,
        "cells": [label for label in part.marks.part.labels if label],
        "typed": "" if part.boxes else part.typed,
        "boxes": [{**picture_of(box), "text": box.text if case.grader else ""} for box in part.boxes],
        "outOf": points_text(case.out_of),
        "rubric": [] if case.grader else rubric_of(live, case),
        "reading": decided.reading if decided else "",
        "score": decided.score if decided else "",
        "items": decided.rubric_items if decided else "",
        "comment": "\n".join(
            dict.fromkeys(row.for_student for row in live.review.all_rows_on(identity) if row.for_student)
        ),
    }


def is_anonymous(part: PartResult) -> bool:
    """Whether a marker can do without the name. Otherwise they may have to find the student's paper."""
    return bool(part.boxes or (part.marks.part.by_hand and part.typed.strip()))


def rubric_of(live: LiveScores, case: Case) -> list[Json]:
    rubrics = live.review.rubrics
    rows = rubrics.rows(case)
    return [
        {
            "number": item.number,
            "html": item_html(item),
            "text": rows[item.number].reading,
            "points": points_text(item.share * (case.out_of or Fraction(0))),
            "seen": rows[item.number].fingerprint if rubrics.is_kept(case) else "",
        }
        for item in rubrics.marked(case, "")
    ]


def _wording(item: Item, name: str) -> tuple[str, str]:
    """Return HTML of what the student was asked, up to this part, and of a hand-marked part's guide."""
    html: list[str] = []
    try:
        for lead, asked in by_part(_question_blocks(item.variant, item.question.wording)):
            html.append(to_html(lead))
            if asked.answer.part.name == name:
                html.append(to_html(asked.headed))
                break
        parts = item.variant.parts
        passages = solution_passages(item.variant) if parts[name].by_hand else []
        # A passage that ends in the rubric would repeat the items, with the points that they once had.
        own = [blocks for part, blocks in passages if part == name or (not part and len(parts) == 1)]
        guide = "" if parts[name].rubric else "".join(map(to_html, own))
    except InputError:  # A lost picture must not hold up marking.
        return "", ""
    return "".join(html), guide


def case_screen(live: LiveScores, case: Case, reason: str) -> Json:
    """Return the screen for a case that takes a word, a code or a student's id."""
    identity, paper = live.identity(case), live.paper_of(case)
    who = f"{case.student.id} {case.student.name}".strip()
    if number := page_number(case.part):
        title, takes, words = f"{who}: page {number} is missing", "", [BLANK, LOST]
    elif case.part == WHO:
        title, takes, words = f"Whose is the paper {who}?" if paper else f"Who is {who}?", "student", [IGNORE]
    else:
        about = f"{case.question} of {who}" if case.question else who
        offered = [word for word in (KEEP, ORDER, IGNORE) if re.search(rf"\b{word}\b", reason)]
        is_about_seeing = case.part == WHICH_PAPER and IGNORE in offered
        title = f"Did {who} have {case.question}?" if is_about_seeing else f"Which paper is it for {about}?"
        takes, words = "" if is_about_seeing else "code", offered
    return {
        "kind": "case",
        "title": title,
        "why": _sentence(reason),
        "tasks": [{"id": identity, "seen": seen_on(live, identity)}],
        "typed": "" if paper else case.typed,
        "pages": pages_of(paper) if paper else [],
        "takes": takes,
        "choices": [{"label": _WORDS[word], "reading": word} for word in words],
    }


def doubt_screen(doubt: Doubt) -> Json:
    return {
        "kind": "case",
        "title": "These scores are in doubt",
        "why": doubt.message,
        "tasks": [{"id": doubt.confirmations[0].name, "seen": ""}],
        "typed": "\n".join(f"{when}:\n  {command}" for when, command in doubt.reruns),
        "pages": [],
        "takes": "",
        "choices": [{"label": way.when, "confirm": way.name} for way in doubt.confirmations],
    }


def pages_of(paper: ScannedPaper) -> list[Json]:
    return [
        {"number": number, "id": page.id if (page := paper.pages.get(number)) else None}
        for number in range(1, len(paper.layout.pages) + 1)
    ]


def _sentence(reason: str) -> str:
    """Return a review row's reason as a sentence, without its advice on what to type in the file."""
    text = _INSTRUCTION.sub("", reason).rstrip(".")
    return text and f"{text[0].upper() if text.split()[0].rstrip(':').isalpha() else text[0]}{text[1:]}."
