"""Putting labelled entries in their cells: by name where the labels are the question's, else in order."""

from itertools import pairwise
from typing import Generic, TypeVar

from .errors import Unreadable, quoted
from .layout import Layout, Place, is_ordinal
from .lists import ListReader
from .segments import Segment
from .vocabulary import Words, words

T = TypeVar("T")

_OUT_OF_ORDER = "its labels are not all the question's, and they are not in order"


class Placer(Generic[T]):
    def __init__(self, layout: Layout, lists: ListReader[T]) -> None:
        self._layout = layout
        self._lists = lists

    def place(self, segments: list[Segment]) -> list[T | None]:
        self._lists.cells.budget.spend(30 * len(segments))
        segments = self._merge_chains(self._without_title(segments))
        first = segments[0]
        if len(segments) == 1 and not self._layout.locate(first.label).is_known:
            refuse_reordering(first.label, self._layout)
            return self._lists.table(first.body, self._layout)
        if all(self._layout.locate(segment.label).is_known for segment in segments):
            try:
                return self._by_name(segments)
            except Unreadable:
                if len(segments) > 1 or not first.body.lstrip().startswith(("[", "(")):
                    raise
                return self._lists.table(first.body, self._layout)  # "A = […]" names the whole matrix.
        return self._in_order(segments)

    def _is_cell(self, place: Place) -> bool:
        return place.is_known and (self._layout.width == 1 or bool(place.rows and place.columns))

    def _merge_chains(self, segments: list[Segment]) -> list[Segment]:
        """Settle labels that follow one another: "A = B = 3", "1: B = 3" and "A = r = 3"."""
        merged = [segments[-1]]
        for segment in reversed(segments[:-1]):
            following = merged[-1]
            if not segment.runs_on:
                merged.append(segment)
                continue
            here, there = self._layout.locate(segment.label), self._layout.locate(following.label)
            is_alike = here.is_known and there.is_known and list(map(bool, here)) == list(map(bool, there))
            if is_alike and segment.sign != ":":
                merged.append(segment._replace(body=following.body))
            elif (
                self._is_cell(there)
                and is_ordinal(words(segment.label))
                and not is_ordinal(words(following.label))
            ):
                continue
            elif not there.is_known and (self._is_cell(here) or self._layout.width == 1):
                merged[-1] = segment._replace(body=following.body)
            else:
                merged.append(segment)
        return merged[::-1]

    def _without_title(self, segments: list[Segment]) -> list[Segment]:
        """Without a first label, such as "Answer:", that only introduces the rest."""
        first, *rest = segments
        if not rest or not first.is_empty or any(self._layout.locate(first.label)):
            return segments
        is_title = (
            len(rest) in (1, self._layout.height, self._layout.size)
            or (rest[0].is_empty and self._layout.width > 1)
            or all(self._layout.locate(segment.label).is_known for segment in rest)
        )
        is_outer = (
            self._layout.width > 1 and any(segment.is_empty for segment in rest[1:]) and not rest[0].is_empty
        )
        if not is_title or is_outer:
            return segments
        refuse_reordering(first.label, self._layout)
        return rest

    def _by_name(self, segments: list[Segment]) -> list[T | None]:
        height, width = self._layout.height, self._layout.width
        table: dict[tuple[int, int], T | None] = {}
        outer = Place()
        for index, segment in enumerate(segments):
            place = self._layout.locate(segment.label, column_first=bool(outer.rows) and not segment.is_empty)
            if segment.is_empty:
                outer = Place() if self._is_cell(place) else place
                continue
            rows, columns = place.rows or outer.rows, place.columns or outer.columns
            if not rows and len(segments) == height * width:  # "stay=1, move=2" on each line.
                rows = frozenset([index // width])
            spots = [(r, c) for r in rows or range(height) for c in columns or range(width)]
            for spot, value in zip(spots, self._lists.row(_trim(segment.body), len(spots)), strict=True):
                if table.setdefault(spot, value) != value:
                    raise Unreadable(f"it gives two answers for {quoted(segment.label)}")
        return [table.get((r, c)) for r in range(height) for c in range(width)]

    def _in_order(self, segments: list[Segment]) -> list[T | None]:
        layout = self._layout
        entries: list[tuple[list[str], str]] = []
        outer: list[str] = []
        for segment in segments:
            if segment.is_empty and layout.width > 1:
                outer = [segment.label]
            else:
                entries.append(([*outer, segment.label], _trim(segment.body)))
        lines = layout.height // layout.wrap if layout.wrap else layout.height
        if len(entries) not in (lines, layout.size):
            raise Unreadable(f"it has {len(entries)} labelled entries where {layout.size} are expected")
        each = layout.size // len(entries)
        names = [tuple(word for label in labels for word in words(label)) for labels, _ in entries]
        if each > 1 and layout.wrap:
            _refuse_shuffled(names)
        else:
            self._check_order([labels for labels, _ in entries], names, layout.width // each)
        return [cell for _, body in entries for cell in self._lists.row(body, each)]

    def _check_order(self, labels: list[list[str]], names: list[Words], per_row: int) -> None:
        """Refuse labels that say anything other than the positions they stand in."""
        counts_from_zero = names[0][-1:] == ("0",) and not any(self._layout.locate(labels[0][-1]))
        for index, path in enumerate(labels):
            row, column = divmod(index, per_row)
            for depth, label in enumerate(path):
                place = self._layout.locate(label, column_first=depth > 0)
                is_allowed = place.allows(row, column if per_row > 1 else None)
                if not is_allowed and not (counts_from_zero and is_ordinal(words(label))):
                    raise Unreadable(_OUT_OF_ORDER)
        if per_row == 1:
            _refuse_shuffled(names)
        else:
            _refuse_crossed(names, per_row)
            for index, name in enumerate(names):
                _refuse_misplaced_words(name, divmod(index, per_row), self._layout)


def _trim(body: str) -> str:
    return body.strip(" \t\n").rstrip(",;").removesuffix(" and")


def _varying(names: list[Words]) -> list[Words]:
    """Each position at which equally long names differ, as the words that stand there."""
    if len({len(name) for name in names}) > 1:
        return []
    return [column for column in zip(*names, strict=True) if len(set(column)) > 1]


def _refuse_shuffled(names: list[Words]) -> None:
    """Refuse s2, s1, s3 or B, A: with no labels to match, either order might be meant."""
    varying = _varying(names)
    if len(varying) != 1 or len(set(names)) < len(names):
        return
    (series,) = varying
    if all(word.isdecimal() for word in series):
        order = [(len(word), word) for word in series]
    elif all(len(word) == 1 for word in series) and ord(max(series)) - ord(min(series)) < len(series):
        order = list(series)
    else:
        return
    if order != sorted(order):
        raise Unreadable(_OUT_OF_ORDER)


def _refuse_crossed(names: list[Words], width: int) -> None:
    """Refuse labels of single cells unless they run row by row, with the same columns in each."""
    if len({len(name) for name in names}) > 1:
        raise Unreadable(_OUT_OF_ORDER)
    varying = _varying(names)
    if len(varying) == 1 and len(set(names)) == len(names):
        return _refuse_shuffled(names)
    for position, series in enumerate(varying):
        rows = [series[start : start + width] for start in range(0, len(series), width)]
        if all(len(set(row)) == 1 for row in rows):
            _refuse_shuffled([row[:1] for row in rows])
        elif len(set(rows)) == 1 and (position > 0 or len(varying) == 1):
            _refuse_shuffled([(word,) for word in rows[0]])
        else:
            raise Unreadable(_OUT_OF_ORDER)
    return None


def _refuse_misplaced_words(name: Words, spot: tuple[int, int], layout: Layout) -> None:
    """Refuse Q(s1, move) in the column for stay, though s1 is no label of the question."""
    for word in name[1:]:
        places = [layout.locate(word), layout.locate(word, column_first=True)]
        if word.isalpha() and word != "s" and not any(place.allows(*spot) for place in places):
            raise Unreadable(_OUT_OF_ORDER)


def refuse_reordering(title: str, layout: Layout) -> None:
    """Refuse a heading that is passed over, if it lists labels in another order than the question's."""
    name = words(title)[:40]
    pairs = [f"{one}{other}" for one, other in pairwise(name) if one.isalpha() and other.isdigit()]
    places = [layout.locate(word, column_first=True) for word in pairs or name if not word.isdigit()]
    for axis in zip(*places, strict=True):
        order = [min(indices) for indices in axis if indices]
        if order != sorted(order):
            raise Unreadable(f"{quoted(title)} puts the labels in another order")
    if len(pairs) > 1:
        _refuse_shuffled([words(pair) for pair in pairs])
    elif len(name) == max(layout.width, 2) or len(name) == layout.size:
        _refuse_shuffled([(word,) for word in name])
