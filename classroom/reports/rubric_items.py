"""A rubric's items, as the student and the marker see them."""

from contextlib import suppress
from functools import lru_cache

from ...generator.document import markdown_blocks
from ...generator.document.html import to_html
from ...generator.document.tree import Blocks, Paragraph
from ...templates.framework.errors import InputError
from ..grading.results import MarkedItem, PartResult, points_text
from .feedback_tree import RubricRow, Verdict

_GOT, _MISSED = Verdict("right", "✓", "got"), Verdict("wrong", "✗", "missed")
_DEDUCTED = Verdict("wrong", "−", "deducted")


def rubric_rows(part: PartResult) -> list[RubricRow]:
    """Return the items that a student got and missed. A deduction is shown only if it was made."""
    rows: list[RubricRow] = []
    for item in part.decision.items if part.decision and not part.pending else ():
        points, text = points_text(item.share * part.out_of), _blocks(item.text, item.is_markdown)
        if item.got:
            rows.append(RubricRow(_DEDUCTED if item.share < 0 else _GOT, text, points))
        elif item.share > 0:
            rows.append(RubricRow(_MISSED, text, f"0 / {points}"))
    return rows


def item_html(item: MarkedItem) -> str:
    return text_html(_blocks(item.text, item.is_markdown))


def text_html(text: Blocks) -> str:
    """Write an item's text, without the tags of a lone paragraph."""
    html = to_html(text).strip()
    return html.removeprefix("<p>").removesuffix("</p>") if html.count("<p>") == 1 else html


@lru_cache(maxsize=1000)
def _blocks(text: str, is_markdown: bool) -> Blocks:
    """The exam file's items are Markdown. What a marker typed is plain text."""
    if is_markdown:
        with suppress(InputError):
            return markdown_blocks(text)
    return [Paragraph([text])]
