"""Looking up a student: their pages, readings and marks, and the screens that change them."""

from ...templates.framework.errors import InputError
from ..grading.identify.students import whose_case
from ..grading.results import PartResult, QuestionResult, StudentResult, points_text
from ..grading.review.cases import Case
from ..grading.scanned_boxes import page_case
from ..grading.stages import with_doubts
from ..reports.rubric_items import item_html
from ..responses.scanned_parts import ScannedPaper
from .live_scores import LiveScores
from .screens import Json, answer_screen, boxes_screen, case_screen, pages_of, part_title, picture_of
from .strays import seen_on_page


def roll(live: LiveScores) -> list[Json]:
    """Return everyone on the roster, and anyone else who answered."""
    return [_summary(live, with_doubts(live.issued, s, live.scored.doubts)) for s in live.students.values()]


def _summary(live: LiveScores, result: StudentResult) -> Json:
    return {
        "id": result.student.id,
        "name": result.student.name,
        "state": result.state,
        "total": points_text(result.total),
        "outOf": points_text(result.out_of),
        "papers": [paper.label for paper in live.papers.get(result.student.id, ())],
    }


def student_page(live: LiveScores, student: str) -> Json:
    if student not in live.students:
        raise InputError(f"there is no student {student!r}")
    result = with_doubts(live.issued, live.students[student], live.scored.doubts)
    return _summary(live, result) | {
        "kind": "student",
        "papers": [_paper(live, paper) for paper in live.papers.get(student, ())],
        "questions": [_question(live, result, question) for question in result.questions.values()],
    }


def _paper(live: LiveScores, paper: ScannedPaper) -> Json:
    pages = [
        page | {"seen": seen_on_page(paper.pages[page["number"]])}
        if page["id"]
        else page | {"settle": case_screen(live, page_case(paper, page["number"]), "")}
        for page in pages_of(paper)
    ]
    return {"label": paper.label, "pages": pages, "whose": case_screen(live, whose_case(paper), "")}


def _question(live: LiveScores, student: StudentResult, result: QuestionResult) -> Json:
    item = result.item
    return {
        "title": f"{result.question.id} · {item.title}" if item else result.question.id,
        "state": result.state,
        "why": "" if result.parts else result.pending,
        "points": points_text(result.points),
        "outOf": points_text(result.out_of),
        "parts": [
            _part(live, live.case_of(student, result, name), result, part)
            for name, part in result.parts.items()
        ],
    }


def _part(live: LiveScores, case: Case, question: QuestionResult, part: PartResult) -> Json:
    item, decision, outcomes = question.item, part.decision, part.marks.outcomes
    assert item is not None
    boxes = [(item, box) for box in part.boxes] if case.grader else []
    return {
        "title": part_title(item, case.part),
        "points": points_text(part.points),
        "outOf": points_text(part.out_of),
        "why": part.pending,
        "typed": "" if part.is_scanned else part.typed,
        "reading": (decision and decision.reading) or "",
        "scored": bool(decision and decision.share is not None),
        "boxes": [
            picture_of(box)
            | {
                "text": box.text if case.grader else "",
                "state": box.state,
                "outcome": outcomes[box.reading.cell] if outcomes and not part.pending else "",
            }
            for box in part.boxes
        ],
        "items": [{"html": item_html(i), "got": i.got} for i in (decision.items if decision else ())],
        "comment": part.comment,
        "correct": boxes_screen(live, boxes) if boxes and not decision else None,
        "decide": answer_screen(live, case, question, part),
    }
