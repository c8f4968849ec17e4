"""Write a rubric's item as HTML."""

from contextlib import suppress
from functools import lru_cache
from html import escape

from ...generator.document import markdown_blocks
from ...generator.document.html import to_html
from ...templates.framework.errors import InputError
from ..grading.results import MarkedItem


def item_html(item: MarkedItem) -> str:
    """The exam file's items are Markdown. What a marker typed is plain text."""
    return _rendered(item.text) if item.is_markdown else escape(item.text)


@lru_cache(maxsize=1000)
def _rendered(markdown: str) -> str:
    with suppress(InputError):
        html = to_html(markdown_blocks(markdown)).strip()
        return html.removeprefix("<p>").removesuffix("</p>") if html.count("<p>") == 1 else html
    return escape(markdown)
