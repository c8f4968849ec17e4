"""Split one text that holds the answers to all parts of a question."""

import re
from collections.abc import Mapping
from itertools import islice

from ...templates.framework.parts import Part
from ..responses.part_names import by_letter, part_named

# At the start of a line: "(a)", "a)", or a name followed by a colon, an equals sign or the line's end.
_LABEL = re.compile(r"^[ \t]*(?:\(?(\w)\)|([^\W\d][\w -]{1,40}?)[ \t]*(?:[:=]|$))", re.MULTILINE)


def split_parts(text: str, parts: Mapping[str, Part]) -> dict[str, str] | None:
    """Return each part's text, going by labels, paragraphs or lines; None if the split is not clear."""
    text = "\n".join(line.rstrip() for line in text.strip().splitlines())
    if len(parts) == 1 or not text:
        return dict.fromkeys(parts, text)
    labels = _labels(text, parts)
    if len(labels) < len(parts):
        text = _with_a_line_per_label(text, "".join(by_letter(parts)))
        labels = _labels(text, parts)
    if labels:
        if labels[0][0].start() or len({name for _, name in labels}) < len(labels):
            return None
        ends = [match.start() for match, _ in labels[1:]] + [len(text)]
        labelled = {
            name: text[match.end() : end].strip() for (match, name), end in zip(labels, ends, strict=True)
        }
        return dict.fromkeys(parts, "") | labelled
    paragraphs = re.split(r"\n{2,}", text)
    if len(paragraphs) == len(parts):
        return dict(zip(parts, paragraphs, strict=True))
    lines = list(filter(None, text.splitlines()))
    for heights in ([1] * len(parts), [_height(part) for part in parts.values()]):
        if sum(heights) == len(lines):
            rest = iter(lines)
            return {
                name: "\n".join(islice(rest, height)) for name, height in zip(parts, heights, strict=True)
            }
    return None


def _labels(text: str, parts: Mapping[str, Part]) -> list[tuple[re.Match[str], str]]:
    """Return the labels that start a line, each with the part that it names."""
    named = ((match, part_named(match[2] or f"({match[1]})", parts)) for match in _LABEL.finditer(text))
    return [(match, name) for match, name in named if name]


def _with_a_line_per_label(text: str, letters: str) -> str:
    """Break "(a) …; (b) …", as typed into a one-line box, into a line per label."""
    label = rf"\([{letters}]\)"
    return re.sub(rf"(?:[;,][ \t]*+|[ \t])(?={label})", "\n", text) if re.match(label, text) else text


def _height(part: Part) -> int:
    return len(part.grid or part.rows) or 1
