"""Merge a student's responses to one question, from all rows and files, into one answer per part."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate

from ...graders import Grader, Unreadable
from ...templates.framework.parts import Part
from ...templates.marking.variant import Variant
from ..responses.part_names import part_named, shown_name
from ..responses.records import Response
from ..tables.rows import header_key, tidy
from .copied_text import copied_parts
from .splitting import as_readable, split_answer

_OR = "\n— or —\n"


@dataclass(frozen=True, slots=True)
class Answer:
    text: str = ""
    error: str = ""
    """Why a person must look at the answer, even if its text can be read."""
    entered: bool = True
    """False while some box of an entry sheet is empty."""
    scores: Sequence[str] = ()
    """The scores that people typed beside the answer, for a part that has no key."""
    from_lms: bool = False


def gather(variant: Variant, responses: Sequence[Response]) -> tuple[dict[str, Answer], list[Response]]:
    """Return the answer to each part that has a response, and the responses to parts that do not exist."""
    strays: list[Response] = []
    by_part: dict[str, list[Response]] = {}
    for response in responses:
        pieces = list(_pieces(response, variant))
        for name, piece in pieces:
            by_part.setdefault(name, []).append(piece)
        if not pieces and not response.blank:
            strays.append(response)
    parts, graders = variant.parts, variant.graders
    return {name: _merged(parts[name], graders.get(name), pieces) for name, pieces in by_part.items()}, strays


def _pieces(response: Response, variant: Variant) -> Iterator[tuple[str, Response]]:
    """Cut a response into one response per part, each with the part's name."""
    parts = variant.parts
    is_whole = not response.part or (len(parts) == 1 and part_named(response.part, parts))
    if is_whole and (texts := copied_parts(response.text, variant)):
        yield from ((name, replace(response, text=text)) for name, text in texts.items())
    elif response.part or len(parts) == 1:
        if name := part_named(response.part or "1", parts):
            text = as_readable(response.text, variant.graders.get(name)) if is_whole else response.text
            yield name, response if text == response.text else replace(response, text=text)
    elif response.boxes is not None:
        sizes = [len(part.labels) or 1 for part in parts.values()]
        for name, size, end in zip(parts, sizes, accumulate(sizes), strict=True):
            places = [at for at in range(end - size, end) if at in response.boxes]
            yield name, replace(response, boxes={at - end + size: response.boxes[at] for at in places})
    else:
        texts = split_answer(response.text, parts, variant.graders)
        names = ", ".join(shown_name(name, parts) for name in parts if name not in texts)
        doubt = f"one text holds all of the parts, and they cannot all be read apart: {names}"
        for name in parts:
            yield (
                name,
                replace(response, text=texts[name]) if name in texts else replace(response, doubt=doubt),
            )


def _merged(part: Part, grader: Grader | None, responses: Sequence[Response]) -> Answer:
    error = next((response.doubt for response in responses if response.doubt), "")
    places = {response.text: response.place for response in responses if response.text.strip()}
    entered = True
    if boxed := [response for response in responses if response.boxes is not None]:
        cells, unplaced = _boxes(part, boxed)
        error = error or (f"a box was filled that this variant lacks ({boxed[0].place})" if unplaced else "")
        entered = grader is None or bool(places) or all(cells)
        places |= dict.fromkeys(_joined(cells, grader), _together(response.place for response in boxed))
    text = min(places, default="")
    if len(places) > 1 and len({meaning(text, grader) for text in places}) > 1:
        text, error = _OR.join(sorted(places)), f"the duplicates conflict ({_together(places.values())})"
    scores = sorted({response.score for response in responses if response.score})
    if grader and not text and any(re.search("[1-9]", score.partition("of")[0]) for score in scores):
        error = (
            error or f"the part has a score but no answer ({_together(scores)}), and a key marks this part"
        )
    from_lms = any(response.lms for response in responses)
    return Answer(text, error, entered or bool(error), () if grader else scores, from_lms)


def _joined(cells: Sequence[set[str]], grader: Grader | None) -> Iterator[str]:
    """Yield the boxes joined into a text, twice. The two texts differ if copies disagree about a box."""
    if any(cells):
        for pick in (min, max):
            chosen = [pick(options, default="") for options in cells]
            yield grader.join(chosen) if grader and len(chosen) > 1 else chosen[0]


def _together(texts: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys(texts))


def _boxes(part: Part, responses: Sequence[Response]) -> tuple[list[set[str]], bool]:
    """Return the texts entered in each box, and whether any text is in a box that does not exist."""
    cells: list[set[str]] = [set() for _ in part.labels or [""]]
    positions = {header_key(label): at for at, label in enumerate(part.labels)}
    positions |= {label: at for at, label in enumerate(part.labels)}
    unplaced = False
    for response in responses:
        for box, text in (response.boxes or {}).items():
            if isinstance(box, str):
                box = positions.get(box, positions.get(header_key(box), len(cells)))
            if box < len(cells):
                cells[box].add(text.strip())
            else:
                unplaced |= bool(text.strip())
    return cells, unplaced


def meaning(text: str, grader: Grader | None) -> tuple[object, ...] | str:
    """Return a value to compare texts by: the cells, so that 0.5 equals 1/2, or else the tidied text."""
    with suppress(Unreadable):
        if grader:
            return grader.read(text)
    return tidy(text).casefold()
