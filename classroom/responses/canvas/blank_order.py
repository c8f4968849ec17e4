"""Whether New Quizzes exported each answer's blanks in the order in which Bellmark reads them.

Nobody has published that order, but Canvas marked each blank in its true place. So an answer is trusted only
if Canvas's score fits the reading, and either every order that fits that score earns the same, or the other
answers in the report confirm the order. They must, because Canvas gives 0 to a right number in a spelling
that it does not list, and to follow-through, whatever the order.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, permutations
from math import prod

from ....generator.qti.canvas_items import blanks, boxes_by_part
from ....graders import Unreadable
from ....templates.marking.marks import mark
from .provisional import CANVAS_ROUNDING, CanvasAnswer

CONTRADICTED = "Canvas's own score does not fit the blanks in this order"
MISPLACED = "a blank holds what is right for another blank"
UNCONFIRMED = "nothing in the report confirms the order of the blanks"

_BY_LUCK = 1 / 1000  # The order is confirmed once a random order would fit the scores this seldom.
_WITNESSES_PER_EDIT = 20  # Among this many scores that fit, one that does not is taken for a person's edit.
_MOST_TO_REARRANGE = 4
_DECIMAL_COMMA = re.compile(r"[-−+]?\d*,\d+")


def order_doubts(points: Mapping[CanvasAnswer, Fraction]) -> dict[CanvasAnswer, str]:
    """Return why each doubtful answer is doubtful. `points` has each answer's question's points in Canvas."""
    answers = [answer for answer in points if len(set(answer.texts)) > 1]
    against = {answer for answer in answers if _contradicts(answer, points[answer])}
    fitting = {answer for answer in answers if _fits(answer, points[answer])} - against
    evidence = _Evidence(answers, [a for a in answers if a in fitting and _is_witness(a)], against)
    # If empty blanks are left out, a decimal comma can make up their number.
    drops_empty_blanks = not any("" in answer.texts for answer in points) and any(
        answer.question.accepted and answer.reply.doubt for answer in points
    )
    doubts: dict[CanvasAnswer, str] = {}
    for answer in answers:
        if answer in against:
            doubts[answer] = CONTRADICTED
        elif _is_right_elsewhere(answer):
            doubts[answer] = MISPLACED
        elif (drops_empty_blanks and _rejoined(answer)) or not (
            evidence.confirms(answer) or (answer in fitting and _earns_the_same_in_any_order(answer))
        ):
            doubts[answer] = UNCONFIRMED
    return doubts


def _fits(answer: CanvasAnswer, points: Fraction) -> bool:
    """Whether Canvas's score shows that it accepted just as many blanks as the reading has matches."""
    is_telling = points > 2 * CANVAS_ROUNDING * len(answer.texts)
    return (
        is_telling
        and answer.score is not None
        and abs(answer.share * points - answer.score) <= CANVAS_ROUNDING
    )


def _contradicts(answer: CanvasAnswer, points: Fraction) -> bool:
    """Whether the score is too low for the reading, or too high where another order could explain it."""
    if answer.score is None:
        return False
    pairs = zip(answer.texts, answer.question.accepted, strict=True)
    least = points * sum(text in accepted.surely for text, accepted in pairs) / len(answer.texts)
    is_high = answer.score > answer.share * points + CANVAS_ROUNDING
    return answer.score < least - CANVAS_ROUNDING or (is_high and answer.has_misplaced_text)


def _is_witness(answer: CanvasAnswer) -> bool:
    """Whether Canvas accepted most of the blanks, and would not have if they were reversed."""
    matched = len(answer.texts) - len(answer.unmatched)
    return 2 * matched > len(answer.texts) and sum(answer.matches(answer.texts[::-1])) != matched


def _luck(answer: CanvasAnswer) -> float:
    """Return about how often a random order puts an accepted text in each blank that has one."""
    typed = [text.lower() for text in answer.texts]
    matched = (a for at, a in enumerate(answer.question.accepted) if at not in answer.unmatched)
    ways = (sum(text in accepted.possibly for text in typed) for accepted in matched)
    return prod(min(1, count / (len(typed) - filled)) for filled, count in enumerate(ways))


class _Evidence:
    """What a whole report says about the order, which might differ by question, variant or student."""

    def __init__(
        self, answers: Sequence[CanvasAnswer], witnesses: Sequence[CanvasAnswer], against: set[CanvasAnswer]
    ) -> None:
        self._for = Counter(scope for answer in witnesses for scope in _scopes(answer))
        self._against = Counter(scope for answer in against for scope in _scopes(answer))
        self._luck: dict[str, list[float]] = {}
        if not _may_be_sorted(answers):
            for answer in witnesses:
                self._luck.setdefault(answer.question.item.code, []).append(_luck(answer))
        # One variant may be in order by luck, so for the others it counts only once.
        self._overall = prod(map(min, self._luck.values()))

    def confirms(self, answer: CanvasAnswer) -> bool:
        luck = min(self._overall, prod(self._luck.get(answer.question.item.code, ())))
        return luck <= _BY_LUCK and all(
            _WITNESSES_PER_EDIT * self._against[scope] <= self._for[scope] for scope in _scopes(answer)
        )


def _scopes(answer: CanvasAnswer) -> list[Hashable]:
    item = answer.question.item
    return ["report", ("question", item.question.id), ("variant", item.code), ("student", answer.student)]


def _may_be_sorted(answers: Sequence[CanvasAnswer]) -> bool:
    """Whether every answer rises, or every answer falls. The scores of such answers fit a sorted export."""

    def value(text: str) -> float:
        with suppress(ValueError):
            return float(text)
        return 0

    keys: list[Callable[[str], float] | Callable[[str], str]] = [str, str.lower, value]
    return any(
        all(answer.texts == sorted(answer.texts, key=key, reverse=falling) for answer in answers)
        for key in keys
        for falling in (False, True)
    )


def _rejoined(answer: CanvasAnswer) -> set[str]:
    """Return the numbers that two blanks would make, if the comma between them was a decimal comma."""
    unmatched = set(answer.unmatched)
    pairs = (",".join(pair) for at, pair in enumerate(pairwise(answer.texts)) if {at, at + 1} & unmatched)
    return {pair.replace(",", ".") for pair in pairs if _DECIMAL_COMMA.fullmatch(pair)}


def _is_right_elsewhere(answer: CanvasAnswer) -> bool:
    """Whether a wrong text is right for another wrong blank, in a spelling that Canvas is silent about."""
    wrong = [at for at in answer.unmatched if not _is_right(answer, at, answer.texts[at])]
    texts = {answer.texts[at] for at in wrong} | _rejoined(answer)
    return any(
        text.lower() not in answer.question.accepted[at].possibly and _is_right(answer, at, text)
        for at in wrong
        for text in texts
    )


def _is_right(answer: CanvasAnswer, position: int, text: str) -> bool:
    item = answer.question.item
    blank = blanks(item)[position]
    grader, key = item.variant.graders[blank.part], item.variant.key[blank.part]
    with suppress(Unreadable):
        cell = grader.read(grader.join([text] * len(key)))[blank.cell]
        return cell is not None and grader.accepts(key[blank.cell], cell)
    return False


def _earns_the_same_in_any_order(answer: CanvasAnswer) -> bool:
    """Whether the order makes no difference, given that Canvas's score fits the reading.

    Unless a text is misplaced, that score fixes the accepted texts in their places. Only the rest can move.
    """
    loose = [answer.texts[at] for at in answer.unmatched]
    if answer.has_misplaced_text or len(set(loose)) <= 1:
        return not answer.has_misplaced_text
    may_follow = answer.question.text_boxes.keys() & answer.question.item.variant.graders.keys()
    if may_follow or len(loose) > _MOST_TO_REARRANGE:
        return False
    item, credits = answer.question.item, set[Fraction]()
    for order in set(permutations(loose)):
        boxes = dict(enumerate(answer.texts)) | dict(zip(answer.unmatched, order, strict=True))
        parts = boxes_by_part(item, list(boxes.values()))
        typed = {name: item.variant.graders[name].join(texts) for name, texts in parts.items()}
        credits.add(mark(item.variant, typed).credit)
        if len(credits) > 1:
            return False
    return True
