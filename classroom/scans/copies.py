"""Telling apart the copies of a nameless version. They have the same codes, so only their order can tell."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from .records import Page


def whole_copies(scanned: Sequence[Page]) -> Iterator[Sequence[Page]]:
    """Yield each run of loose pages that can only be one student's copy. `scanned` is in stack order."""
    pages = (page for page in scanned if page.stray != "blank")
    for (stray, _, _, length), group in groupby(pages, lambda p: (p.stray, p.paper, p.layout, p.pages)):
        if stray != "loose":
            continue
        run = list(group)
        numbers, forwards = [page.page for page in run], list(range(1, length + 1))
        orders = forwards, forwards[::-1]
        # In 2, 1, 2, 1 the middle pair looks like a copy too, so two pages count only in a perfect run.
        if length == 2 and not any(numbers == order * (len(run) // 2) for order in orders):
            continue
        at = 0
        while at < len(run):
            is_whole = numbers[at : at + length] in orders
            if is_whole:
                yield run[at : at + length]
            at += length if is_whole else 1
