"""Sort the work into queues, count it, and find a queue's next screen.

The queues are `pages`, `boxes`, `answers`, one for each hand-marked part ("mark q6 why"), `skim` for the
accepted boxes, and `discarded`. The last two hold nothing that a score waits for.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import NamedTuple

from ..grading.results import PartResult
from ..grading.review.cases import page_number
from ..grading.scanned_boxes import NEEDS_A_LOOK, PAGE_MISSING, box_case
from .live_scores import LiveScores
from .screens import (
    Json,
    Shown,
    answer_screen,
    boxes_per_screen,
    boxes_screen,
    case_screen,
    doubt_screen,
    is_anonymous,
    part_title,
)
from .strays import stray_screen

_LABELS = {"pages": "Pages", "boxes": "Boxes", "answers": "Answers"}


class _Task(NamedTuple):
    id: str
    screen: Callable[[], Json]


def next_screen(live: LiveScores, queue: str, taken: Container[str]) -> Json | None:
    """Return the first screen of a queue that has none of the `taken` tasks."""
    if queue in ("boxes", "skim"):
        return _next_boxes(live, queue, taken)
    return next((task.screen() for task in _tasks(live, queue) if task.id not in taken), None)


def _next_boxes(live: LiveScores, queue: str, taken: Container[str]) -> Json | None:
    # A box that follows from an open one comes last, since it needs nobody once that one is confirmed.
    rounds = [("open", False), ("open", True)] if queue == "boxes" else [("accepted", None)]
    for state, follows in rounds:
        chosen: list[Shown] = []
        for _, question, _, part in live.parts():
            if chosen and question.question is not chosen[0][0].question:
                break
            for box in part.boxes if question.item and not part.marks.part.by_hand else ():
                if box.state != state or follows not in (None, box.follows):
                    continue
                size = boxes_per_screen(box)
                is_alike = not chosen or size == boxes_per_screen(chosen[0][1])
                if question.item and is_alike and live.identity(box_case(box)) not in taken:
                    chosen.append((question.item, box))
                    if len(chosen) == size:
                        return boxes_screen(live, chosen)
        if chosen:
            return boxes_screen(live, chosen)
    return None


def _tasks(live: LiveScores, queue: str) -> Iterator[_Task]:
    if live.scans and queue in ("pages", "discarded"):
        for page in live.stray_pages():
            if (page.stray == "discarded") == (queue == "discarded"):
                yield _Task(page.id, partial(stray_screen, live, live.scans, page))
    if queue in ("pages", "answers"):
        yield from _case_tasks(live, queue)
    if queue not in ("pages", "discarded"):
        cases = [
            (live.case_of(student, question, name), question, part)
            for student, question, name, part in live.parts()
            if part.pending and _queue_of(question.question.id, name, part) == queue
        ]
        # An identity is a hash, so its order tells a marker nothing about whose answer comes next.
        if queue != "answers":
            cases.sort(key=lambda found: live.identity(found[0]) if is_anonymous(found[2]) else "")
        for case, question, part in cases:
            if (identity := live.identity(case)) in live.review.asked:
                yield _Task(identity, partial(answer_screen, live, case, question, part))


def _case_tasks(live: LiveScores, queue: str) -> Iterator[_Task]:
    """Yield the doubts, and the open rows that are not about a single answer."""
    for doubt in live.scored.doubts if queue == "answers" else ():
        ways = doubt.confirmations
        if ways and live.answered.isdisjoint(live.identity(case) for way in ways for case, _ in way.readings):
            yield _Task(ways[0].name, partial(doubt_screen, doubt))
    cases = live.review.cases
    rows = [
        (i, why) for i, why in live.review.asked.items() if cases[i].out_of is None and i not in live.answered
    ]
    for identity, reason in sorted(rows, key=lambda row: bool(page_number(cases[row[0]].part))):
        if bool(live.paper_of(cases[identity])) == (queue == "pages"):
            yield _Task(identity, partial(case_screen, live, cases[identity], reason))


def _queue_of(question: str, name: str, part: PartResult) -> str:
    """Return the queue of a pending part, or "" if it waits for work on its boxes or pages."""
    if part.pending == NEEDS_A_LOOK or part.pending.startswith(PAGE_MISSING):
        return ""
    return f"mark {question} {name}" if part.marks.part.by_hand else "answers"


def progress(live: LiveScores) -> list[Json]:
    """Return each queue that has or had work, with how much is open and how much is done."""
    waiting, done, labels = Counter[str](), Counter[str](), dict(_LABELS)
    for student, question, name, part in live.parts():
        queue = ""
        if question.item and part.marks.part.by_hand:
            queue = f"mark {question.question.id} {name}"
            if queue not in labels:
                labels[queue] = f"Mark {part_title(question.item, name)}"
        else:
            for box in part.boxes:
                if box.state == "confirmed":
                    done["boxes"] += 1
                else:
                    waiting["boxes" if box.state == "open" else "skim"] += 1
        if not part.pending:
            done[queue or "answers"] += bool(queue or part.decision)
        elif queue := _queue_of(question.question.id, name, part):
            waiting[queue] += live.identity(live.case_of(student, question, name)) in live.review.asked
    strays = Counter(page.stray for page in live.stray_pages())
    waiting["discarded"] = strays.pop("discarded", 0)
    waiting["pages"] = strays.total() + sum(1 for _ in _case_tasks(live, "pages"))
    waiting["answers"] += sum(1 for _ in _case_tasks(live, "answers"))
    return [
        {"name": name, "label": label, "open": waiting[name], "done": done[name], "needed": name in labels}
        for name, label in (labels | {"skim": "Skim", "discarded": "Discarded"}).items()
        if waiting[name] or done[name]
    ]
