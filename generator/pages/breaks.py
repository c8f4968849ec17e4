"""Where a page may not break."""

from ...templates.pictures.figure import Figure, Image
from ..document.tree import AnswerSpace, Blocks, Listing, Math, Paragraph, Tabular

_CLOSING_BLOCKS = 2
_LED_UP_TO = (Math, Tabular, Figure, Image, Listing)


def stays_with_next(blocks: Blocks) -> list[bool]:
    """Return, for each block, whether the block must share a page with the next block.

    A paragraph stays with the formula, table, picture or list after it. The working's end stays with the key.
    """
    working = sum(not isinstance(block, AnswerSpace) for block in blocks)
    closing = working - _CLOSING_BLOCKS if working < len(blocks) else len(blocks)
    return [
        following is not None
        and (place >= closing or (isinstance(block, Paragraph) and isinstance(following, _LED_UP_TO)))
        for place, (block, following) in enumerate(zip(blocks, (*blocks[1:], None), strict=False))
    ]
