"""Read the one line that the look-up page gives students to paste. generator/lookup_page/answer.js writes it.

After the code, each part is its label and then every one of its boxes, quoted as in a CSV file:

    H3NXM9; (a) "1,5", "", "2/3"; (b) "It grows; see (a)."
"""

import re

from ...templates.framework.parts import labels_of
from ...templates.marking.variant import Variant

_BOX = r'"(?:[^"]|"")*+"'
_NEW_LINE = " ¶ "
_STRAIGHT = str.maketrans("“”", '""')


def copied_parts(text: str, variant: Variant) -> dict[str, str] | None:
    """Return each part's text, in which each box is read on its own; None for text of any other form."""
    if '"' not in text:
        text = text.translate(_STRAIGHT)  # An editor may curl every quote.
    if '"' not in text:
        return None
    labels = labels_of(variant.parts.values())
    patterns = (
        rf"{re.escape(labels[name])}\s*({_BOX}(?:,\s*{_BOX}){{{max(len(part.labels) - 1, 0)}}})"
        for name, part in variant.parts.items()
    )
    found = re.fullmatch(r";\s*".join(patterns), text.strip())
    if not found:
        return None
    texts: dict[str, str] = {}
    for name, quoted in zip(variant.parts, found.groups(), strict=True):
        boxes = [box[1:-1].replace('""', '"') for box in re.findall(_BOX, quoted)]
        texts[name] = variant.graders[name].join(boxes) if boxes[1:] else boxes[0].replace(_NEW_LINE, "\n")
    return texts
