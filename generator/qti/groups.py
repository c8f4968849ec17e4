"""Which variants Canvas draws from for each place in a quiz."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..exam.papers import Item, Paper
from ..exam.settings import Exam
from ..variants.dealing import identity_of
from .text_boxes import box_points, boxed_parts


@dataclass(frozen=True)
class Group:
    """A question group in Canvas, from which each student gets `pick` items."""

    items: Sequence[Item]
    pick: int = 1

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(item.question.id for item in self.items))

    @property
    def points(self) -> Fraction:
        """The points of each item, with its text boxes. The questions of a group are all worth the same."""
        return self.items[0].question.points

    @property
    def text_boxes(self) -> list[Fraction]:
        """The points of each text box that follows the group."""
        return box_points(self.items)


def groups(exam: Exam, papers: Sequence[Paper], *, practice: bool) -> list[Group]:
    """Return a quiz's groups, in order. A practice quiz asks every question, and ignores `pick`."""
    dealt: dict[str, list[Item]] = {question.id: [] for question in exam.questions}
    for paper in papers:
        for item in paper.items:
            if item.question.void is None or (item.question.void == "full-credit" and not practice):
                dealt[item.question.id].append(item)
    places: dict[tuple[str, str], dict[str, list[Item]]] = {}
    for question in exam.questions:
        if dealt[question.id]:
            place = (question.group, "") if question.group and not practice else ("", question.id)
            places.setdefault(place, {})[question.id] = dealt[question.id]
    return [
        group for (name, _), members in places.items() for group in _picking(exam.pick.get(name, 1), members)
    ]


def _picking(count: int, members: Mapping[str, Sequence[Item]]) -> Iterator[Group]:
    """Yield groups that give `count` of the questions. Canvas cannot nest groups, so each may give one."""
    count = min(count, len(members))
    distinct = {name: _distinct(items) for name, items in members.items()}
    # Text boxes are the same for everyone, so they can serve only one question of a draw.
    if all(len(items) == 1 and not boxed_parts(items[0]) for items in distinct.values()):
        yield Group([items[0] for items in distinct.values()], count)
        return
    names = list(members)
    for index in range(count):
        shared = names[index * len(names) // count : (index + 1) * len(names) // count]
        # In a group with other questions, a fixed question keeps its copies so that it is drawn as often.
        source = distinct if len(shared) == 1 else members
        yield Group([item for name in shared for item in source[name]])


def _distinct(items: Sequence[Item]) -> list[Item]:
    firsts: dict[str, Item] = {}
    for item in items:
        firsts.setdefault(identity_of(item.variant.problem), item)
    return list(firsts.values())
