"""The part and the box that a header names after its question."""

import re
from collections.abc import Mapping, Sequence

from ....templates.framework.parts import Part
from ...tables.rows import header_key, tidy
from ..part_names import by_letter, part_named


def leading_part(title: str, words: list[str], parts: Mapping[str, Part]) -> tuple[str, list[str]]:
    """Return the part that `words` start with, or "", and the other words. `title` has their punctuation."""
    letters = by_letter(parts) if len(parts) > 1 else {}
    if words and words[0] in letters and f"({words[0]})" in title.lower():
        return letters[words[0]], words[1:]
    by_key = {header_key(name): name for name in parts}
    for count in range(min(len(words), 8), 0, -1):
        if name := by_key.get("".join(words[:count])):
            return name, words[count:]
    words = words[words[:1] == ["part"] :]
    name = part_named(words[0], parts) if words and len(parts) > 1 else None
    # A lone letter may also be the first word of a title, as in "Q2: A trace".
    if name and re.search(
        rf"(?:\d|part\W){words[0]}\b|(?<![^\W_]){words[0]}\s*(?:[):._]|$)", title, re.IGNORECASE
    ):
        return name, words[1:]
    return next(iter(parts)) if len(parts) == 1 else "", words


def box_named(text: str, labels: Sequence[str]) -> int | str | None:
    """Return the label that a text spells, or else the position that "3" or "box 3" gives."""
    if len(labels) < 2:
        return None
    # The exact spelling comes first, since the labels -1 and 1 have the same key.
    for spelled in (tidy, header_key):
        named = [label for label in labels if spelled(label) == spelled(text) != ""]
        if len(named) == 1:
            return named[0]
    number = header_key(text).removeprefix("box")
    return int(number) - 1 if number in map(str, range(1, len(labels) + 1)) else None
