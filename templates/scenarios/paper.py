"""What a scenario's question.md prints for each part."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..asks.ask import Ask
from ..asks.keys import Keys
from ..framework.errors import located
from ..framework.markup import Filled
from ..framework.refusals import blaming
from ..framework.typed_values import parse
from ..worlds.texts import as_markdown, filled
from .changes import Changes, changes_of
from .definition import ASKS_THE_SOLVER, PartDefinition
from .draw import Draw

_MATH = re.compile(r"\\\((.*?)\\\)|\$(.*?)\$", re.DOTALL)
_LIST_OR_TABLE = re.compile(r"^\s*([-*+] |\d+[.)] |\|)", re.MULTILINE)


class PaperPart(NamedTuple):
    ask: Ask
    text: Filled | None
    explanation: Filled | None
    shows_given: bool
    changes: Changes | None
    same_changes_as: str
    """The name of an earlier part, if this part's changes are the same and too long to say again."""
    horizon: int | None
    """The steps to go, where the instructor's text may not say them."""
    needs_caption: bool


def filled_texts(draw: Draw) -> Iterator[tuple[str, Filled]]:
    """Yield the story and each part's text and explanation, with its place in the file."""
    texts = [("story", draw.definition.story, draw.story)]
    for part in draw.definition.parts:
        for key, text in (("text", part.text), ("explanation", part.explanation)):
            texts.append((f"part {part.name}: {key}", text, draw.settings[part.name]))
    for place, text, setting in texts:
        with located(place):
            result = filled(text, setting)
        yield place, result


def paper_parts(draw: Draw) -> list[PaperPart]:
    parts: list[PaperPart] = []
    for part, ask in zip(draw.definition.parts, draw.asks, strict=True):
        setting, changes = draw.settings[part.name], None
        with blaming(f"part {part.name}"):
            text = filled(_open_ended(part.text), setting) if part.text else None
            explanation = filled(part.explanation, setting) if part.explanation else None
            if part.shows_given and parse(bool, part.data.get("show_changes", True)):
                changes = changes_of(setting, draw.story, ask.left_as_symbols, draw.definition.meanings)
            horizon = _unstated_horizon(draw, part)
            caption = bool(text) and part.shows_given and _lacks_symbol(as_markdown(part.text, setting), ask)
        same = next((p.ask.name for p in parts if changes and changes.rows and p.changes == changes), "")
        parts.append(PaperPart(ask, text, explanation, part.shows_given, changes, same, horizon, caption))
    return parts


def _open_ended(text: str) -> str:
    """Let Bellmark's next sentence run on in the text's paragraph, but not in its list or table."""
    return text.strip() + ("\n" if _LIST_OR_TABLE.search(text) else "")


def _unstated_horizon(draw: Draw, part: PartDefinition) -> int | None:
    uses_the_mdp = "answer" not in part.data or ASKS_THE_SOLVER.search(str(part.data["answer"]))
    counts_sweeps = "table" in part.data or part.data.get("in_place")
    # A text cannot vouch for the question's horizon, which an exam may add to a built-in story.
    is_in_text = not part.shows_given and part.data.get("horizon") != draw.definition.data.get("horizon")
    if not (part.text and uses_the_mdp) or counts_sweeps or is_in_text:
        return None
    return Keys(part.name, part.data, draw.settings[part.name], draw.story, {}, draw.right_work).horizon


def _lacks_symbol(text: str, ask: Ask) -> bool:
    """Whether the caption names what is wanted by a symbol, such as V*, that the text does not."""

    def formulas(markdown: str) -> list[str]:
        return [re.sub(r"[{}\s]", "", "".join(found)) for found in _MATH.findall(markdown)]

    symbols = [formula.partition("(")[0] for formula in formulas(ask.part().prompt)]
    return not ask.NAMES_ITS_SYMBOL and any(symbol not in " ".join(formulas(text)) for symbol in symbols)
