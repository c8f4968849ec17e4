"""Where a part's boxes lie, when they are squares on a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Gap:
    """A square that has no box, with a word for what it is, such as "wall". Like None, a gap is false."""

    word: str

    def __bool__(self) -> Literal[False]:
        return False


Grid = Sequence[Sequence[str | Gap | None]]
"""The label of each square's box, row by row. None is a gap that has no word of its own."""
