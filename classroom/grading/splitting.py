"""Split one text that holds the answers to all parts of a question. A semicolon may stand for a new line."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, pairwise

from ...graders import Grader, Unreadable
from ...templates.framework.parts import Part
from ..responses.part_names import by_letter, part_named

Parts = Mapping[str, Part]
_Labels = list[tuple[re.Match[str], str]]

# A label is "(a)", "a)", "[a]", or a name followed by a colon, an equals sign or the line's end.
_NAME = r"(?P<name>[^\W\d][\w -]{0,40}?\w)[ \t]*(?=[:=;]|$)"
_LABEL = rf"(?:part )?(?:\(?(?P<letter>\w)\)|\[(?P<boxed>[a-z])\])|{_NAME}"
_OPENING = re.compile(r"(?P<before>(?:part )?[(\[]?)(?P<letter>[a-z])(?P<after>[)\]]| ?[:=]|\.(?!\d))", re.I)
_AFTER_LABEL = re.compile(r"\A(?:,|\.(?!\d)| *(?::|=(?![<>])))?[\s;]*")
_BEFORE_LABEL = re.compile(r"(?:[,/|]| and)\Z")
_DASH = re.compile(r"[-–—] \S")


def split_parts(text: str, parts: Parts) -> dict[str, str] | None:
    """Return each part's text, going by labels, paragraphs or lines; None if the split is not clear."""
    text = _trimmed(text)
    if len(parts) == 1 or not text:
        return dict.fromkeys(parts, text)
    if labels := _labels(text, parts):
        texts = _at_labels(text, labels)
        return dict.fromkeys(parts, "") | texts if texts else None
    return _by_position(text, parts)


def split_answer(text: str, parts: Parts, graders: Mapping[str, Grader]) -> dict[str, str]:
    """Return the text of each part that can be told from the others. A person must look at the rest."""
    text = _trimmed(text)
    labels, texts = _labels(text, parts), split_parts(text, parts)
    # In "4,5; 7,29" the semicolon may separate the cells of one part.
    if not (texts or labels or any(_reads(grader, text) for grader in graders.values())):
        texts = split_parts(_in_lines(text), parts)
    if not texts:
        return {}
    texts |= {name: as_readable(texts[name], grader) for name, grader in graders.items()}
    unreadable = {name for name, grader in graders.items() if not _reads(grader, texts[name])}
    # A quote that is left open suggests that pasted text has lost its end.
    if not unreadable and not (labels and text.count('"') % 2):
        return texts
    # A sentence that mentions (b) has been cut short there, if what follows is no answer to (b).
    cut_short = {
        name
        for (_, name), (label, following) in pairwise(labels)
        if name not in graders
        and following in unreadable
        and text[: label.start()].rstrip(" ")[-1] not in ";\n"
    }
    # Cuts that no label marks may be wrong, and a part with no label may hide in the unreadable text.
    return {name: texts[name] for _, name in labels if name not in cut_short}


def as_readable(text: str, grader: Grader | None) -> str:
    """Return the text, with new lines for its semicolons if only that makes it readable."""
    if grader and ";" in text and not _reads(grader, text) and _reads(grader, lines := _in_lines(text)):
        return lines
    return text


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").strip().splitlines())


def _in_lines(text: str) -> str:
    return "\n".join(map(str.strip, text.split(";")))


def _reads(grader: Grader, text: str) -> bool:
    try:
        grader.read(text)
    except Unreadable:
        return False
    return True


def _labels(text: str, parts: Parts) -> _Labels:
    """Return the labels, each with the part that it names.

    The strictest pattern that finds all of the named parts is used, so that a mention of (b) in a sentence
    is passed over if "(b)" also starts a line.
    """
    searches: list[_Labels] = []
    for pattern in _patterns(text, parts):
        found = re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE)
        searches.append([(match, name) for match in found if (name := _part_at(match, parts))])
    names = [{name for _, name in labels} for labels in searches]
    return searches[names.index(max(names, key=len))]


def _patterns(text: str, parts: Parts) -> Iterator[str]:
    """Yield patterns for a label at a line's start, then also after a semicolon, then anywhere."""
    opening = _OPENING.match(text)
    if opening and not _is_a_label(opening, parts):
        opening = None
    # "a:", "a." and a label in the middle of a line count only if the text opens with one like it.
    like = (
        rf"{re.escape(opening['before'])}(?P<like>[a-z]){re.escape(opening['after'])}" if opening else "(?!)"
    )
    if opening and opening["after"] == ".":
        like += r"(?!\d)"
    yield rf"^[ \t]*+(?:{like}|{_LABEL})"
    yield rf"(?:^|(?<=;))[ \t]*+(?:{like}|{_LABEL})"
    yield rf"(?<![^\s\d,;./|)\]]){like}|(?:^|(?<=;))[ \t]*+(?:{_LABEL})"


def _is_a_label(opening: re.Match[str], parts: Parts) -> bool:
    """Tell whether the text opens with a part's label. A bare "A:" may name a state."""
    letters = list(by_letter(parts))
    if opening["before"] or opening["after"] == ")":
        return opening["letter"].lower() in letters
    states = {name.lower() for part in parts.values() for name in (*part.labels, *part.rows, *part.options)}
    return opening["letter"].lower() == letters[0] and states.isdisjoint(letters)


def _part_at(match: re.Match[str], parts: Parts) -> str | None:
    letter = match.groupdict().get("like") or match["letter"] or match["boxed"]
    return part_named(f"({letter})" if letter else match["name"], parts)


def _at_labels(text: str, labels: _Labels) -> dict[str, str]:
    """Return the text after each label, or {} if some text has no label or a part has two."""
    ends = [match.start() for match, _ in labels[1:]] + [len(text)]
    texts = {
        name: _BEFORE_LABEL.sub("", _AFTER_LABEL.sub("", text[match.end() : end]).rstrip(" \t\n;")).rstrip()
        for (match, name), end in zip(labels, ends, strict=True)
    }
    # In "(a) - 5; (b) - 3" the dashes may or may not be minus signs.
    if labels[0][0].start() or len(texts) < len(labels) or all(map(_DASH.match, texts.values())):
        return {}
    return texts


def _by_position(text: str, parts: Parts) -> dict[str, str] | None:
    paragraphs = re.split(r"\n{2,}", text)
    if len(paragraphs) == len(parts):
        return dict(zip(parts, paragraphs, strict=True))
    lines = list(filter(None, text.splitlines()))
    for heights in ([1] * len(parts), [len(part.grid or part.rows) or 1 for part in parts.values()]):
        if sum(heights) == len(lines):
            rest = iter(lines)
            return {
                name: "\n".join(islice(rest, height)) for name, height in zip(parts, heights, strict=True)
            }
    return None
