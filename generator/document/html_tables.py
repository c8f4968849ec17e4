"""A table as HTML that says how much room it needs, so that page.css can fit it to a phone.

With less room than it would like, a table gets smaller cells. With less than it needs, a long, low table
is turned on its side. In any other, each row becomes a block whose cells wrap, each under its heading.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import zip_longest

from .text import inline_text
from .tree import Inlines

# The widths are in ems of the text around the table, and allow for a wide font in the smaller cells.
_LETTER, _PADDING, _BOX = 0.47, 0.45, 3.3
_ALWAYS_FITS, _FITS_TURNED, _WIDEST = 14, 11, 200
_MAY_BREAK = re.compile(r"</math>|</span>|<br>|\s")
_TAG = re.compile("<[^>]*>")
# Some browsers no longer tell a screen reader of a table whose rows are blocks.
_ROLES = {
    "<table": "table",
    "<tr": "row",
    "<td": "cell",
    '<th scope="col"': "columnheader",
    '<th scope="row"': "rowheader",
}


def fitted_table(
    kind: str, head: Sequence[str], rows: Sequence[Sequence[str]], headings: Sequence[Inlines] = ()
) -> str:
    """`head` and `rows` hold whole `th` and `td` elements. `headings` are the words in `head`."""
    cells = [list(map(_width, row)) for row in (head, *rows) if row]
    widths = list(map(max, zip_longest(*cells, fillvalue=0.0)))
    is_map, needs = kind == "boxes map", min(sum(widths), _WIDEST)
    classes, sizes = "scroll fits", f"--needs:{max(needs, 1):.1f}"
    # Without headings, the cells of a reshaped row would mean nothing. A map's squares have their own names.
    reshapes = needs > _ALWAYS_FITS and (is_map or any(headings))
    if reshapes and kind == "data" and len(widths) > 2 * len(cells) and sum(map(max, cells)) < _FITS_TURNED:
        classes, sizes = f"{classes} turns", f"{sizes};--columns:{len(widths)}"
    elif reshapes:
        classes, sizes = f"{classes} stacks", f"{sizes};--cell:{max(widths):.1f}"
        rows = _labelled(rows, headings) if headings else rows
    top = f"<thead><tr>{''.join(head)}</tr></thead>" if head else ""
    body = "".join([f"<tr>{''.join(row)}</tr>" for row in rows])
    role = ' role="presentation"' if is_map else ""
    table = f'<table class="{kind}"{role}>{top}<tbody>{body}</tbody></table>'
    for tag, role in _ROLES.items() if reshapes and not is_map else ():
        table = table.replace(tag, f'{tag} role="{role}"')
    return f'<div class="{classes}" tabindex="0" style="{sizes}">{table}</div>'


def _labelled(rows: Sequence[Sequence[str]], headings: Sequence[Inlines]) -> list[list[str]]:
    """Give each cell its column's heading, which page.css shows above the cell in a stacked row."""
    labels = [f' data-label="{escape(inline_text(heading))}">' for heading in headings]
    return [[cell.replace(">", label, 1) for cell, label in zip(row, labels, strict=True)] for row in rows]


@lru_cache(maxsize=8192)
def _width(cell: str) -> float:
    """Estimate the least width of a cell, which is that of its longest word or piece of math."""
    words = _TAG.sub("", _MAY_BREAK.sub(" ", cell)).split()
    letters = max((len(word) + word.count("−") + word.count("≈") for word in words), default=0)
    return max(letters * _LETTER + _PADDING, _BOX if 'class="box' in cell else 0)
