"""What Canvas's own marking gives an answer as Bellmark has read it, to set beside what Canvas did give."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ....generator.exam.papers import Item
from ....generator.qti.canvas_items import QuestionType, Reply, blanks
from ....generator.qti.spellings import Listed, listed, widest_margin
from ....generator.qti.text_boxes import boxes_in
from ....graders import Unreadable
from .layout import QuestionColumns

CANVAS_ROUNDING = Fraction(1, 100)
"""How far a score in Canvas's report may be from its exact value."""


@dataclass(frozen=True, eq=False)
class CanvasQuestion:
    """A variant as a question of the quiz."""

    item: Item
    kind: QuestionType
    block: QuestionColumns

    @cached_property
    def text_boxes(self) -> dict[str, int]:
        """The number of the text box of each part that has one."""
        in_blanks = self.kind == "fill_in_multiple_blanks_question"
        return boxes_in(self.block.stem, self.item.variant) if in_blanks else {}

    @property
    def expected_points(self) -> Fraction:
        """The points that today's exam file gives this question in Canvas."""
        return self.item.question.points * (1 - sum(self.item.variant.shares[p] for p in self.text_boxes))

    @cached_property
    def accepted(self) -> list[Listed]:
        """What each blank accepts; empty if the question has no blanks."""
        in_blanks = self.kind == "fill_in_multiple_blanks_question"
        return [listed(self.item.variant, blank) for blank in blanks(self.item) if in_blanks]


@dataclass(frozen=True, eq=False)
class CanvasAnswer:
    student: str
    question: CanvasQuestion
    reply: Reply
    score: Fraction | None

    @cached_property
    def texts(self) -> list[str]:
        """The text of each blank; empty if the answer is not in blanks, or they cannot be told apart."""
        return list((self.reply.boxes or {}).values())

    def matches(self, texts: Sequence[str]) -> list[bool]:
        """Return whether each blank may accept the text in its place."""
        pairs = zip(texts, self.question.accepted, strict=True)
        return [text.lower() in accepted.possibly for text, accepted in pairs]

    @cached_property
    def unmatched(self) -> list[int]:
        """The positions of the blanks to which Canvas gives nothing, if they are read rightly."""
        return [at for at, is_match in enumerate(self.matches(self.texts)) if not is_match]

    @cached_property
    def has_misplaced_text(self) -> bool:
        """Whether Canvas would accept a text in some other blank that lacks an accepted text."""
        typed = {text.lower() for text in self.texts}
        return bool(typed) and any(typed & self.question.accepted[at].possibly for at in self.unmatched)

    @cached_property
    def share(self) -> Fraction:
        """The largest share of the question's points that Canvas's marking gives this reading."""
        if self.texts:
            return 1 - Fraction(len(self.unmatched), len(self.texts))
        if self.question.kind in ("essay_question", "fill_in_multiple_blanks_question"):
            return Fraction(0)
        variant = self.question.item.variant
        ((name, grader),) = variant.graders.items()
        with suppress(Unreadable):
            match variant.key[name][0], grader.read(self.reply.text)[0]:
                case Fraction() as key, Fraction() as given:
                    return Fraction(abs(given - key) <= widest_margin(variant, key))
                case frozenset() as key, given if isinstance(given, frozenset):
                    return _share_for_ticks(key, given)  # pyright: ignore[reportUnknownArgumentType]
                case _:
                    pass
        return Fraction(0)


def _share_for_ticks(right: frozenset[str], ticked: frozenset[str]) -> Fraction:
    """Return Canvas's credit, in which a wrong tick cancels a right one."""
    if not right:
        return Fraction(not ticked)
    return Fraction(max(0, len(ticked & right) - len(ticked - right)), len(right))


def points_in_canvas(answers: Sequence[CanvasAnswer], expected: Fraction) -> Fraction:
    """Return the points of a question in Canvas, which New Quizzes' report leaves out.

    They are the `expected` points unless other points explain more of the scores, as when the exam file's
    points have changed since the quiz was built.
    """
    seen = Counter((a.share, a.score) for a in answers if a.score and a.share and not a.has_misplaced_text)

    def support(points: Fraction) -> int:
        fitting = (n for (share, score), n in seen.items() if abs(share * points - score) <= CANVAS_ROUNDING)
        return sum(fitting) + (points == expected)

    return max([expected, *(score / share for share, score in sorted(seen, reverse=True))], key=support)
