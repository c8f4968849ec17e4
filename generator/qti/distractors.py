"""One variant as a single-answer multiple-choice question, whose wrong options are the known mistakes."""

from fractions import Fraction
from itertools import compress, product

from ...templates.framework.parts import CellsByPart, labels_of
from ...templates.framework.rng import Rng
from ...templates.marking.variant import Variant
from ..exam.papers import Item

MAX_WRONG_OPTIONS = 5
_MAX_TICKS = 6


def options(item: Item) -> list[tuple[str, bool]]:
    """Return each option's text and whether the option is right, or [] if no wrong option is known."""
    variant = item.variant
    if len(variant.graders) < len(variant.parts):
        return []
    kept = _far_apart(variant) or _key_and_mistakes(variant)
    texts = list(dict.fromkeys(_line(variant.round(answer), variant) for answer in kept))
    # Students see the code and the options, so an order that rested on the key would give it away.
    order = sorted(texts, key=lambda text: Rng("option", item.code, text).uniform())
    return [(text, text == texts[0]) for text in order] if len(texts) > 1 else []


def _key_and_mistakes(variant: Variant) -> list[CellsByPart]:
    kept = [variant.key]
    for _, answer in variant.mistake_answers():
        written = variant.round(answer)
        if len(kept) <= MAX_WRONG_OPTIONS and not any(_passes_for(other, written, variant) for other in kept):
            kept.append(answer)
    return kept


def _far_apart(variant: Variant) -> list[CellsByPart]:
    """Return the key, then sets of ticks so unlike the key that they earn nothing.

    The list is empty unless the variant's ticks are marked one by one. There, known mistakes would each add
    one tick to the key, and so point to the key. This list is the same whichever of its members is the key.
    """
    part, *others = variant.parts.values()
    key, size = variant.key[part.name][0], len(part.options)
    if others or not part.per_option or size > _MAX_TICKS or not isinstance(key, frozenset):
        return []
    changes: list[frozenset[str]] = []
    for flips in product((False, True), repeat=size):
        change = frozenset(compress(part.options, flips))
        if all(2 * len(change ^ other) >= size for other in changes):
            changes.append(change)
    return [{part.name: (key ^ change,)} for change in changes]


def _passes_for(expected: CellsByPart, given: CellsByPart, variant: Variant) -> bool:
    typed = variant.typed(given)
    return all(
        cell is not None and grader.accepts(right, cell)
        for name, grader in variant.graders.items()
        for right, cell in zip(_read(expected, name, variant), grader.read(typed[name]), strict=True)
    )


def _read(answer: CellsByPart, name: str, variant: Variant) -> tuple[object, ...]:
    """Return a part's cells as its grader holds them: a formula is parsed, and a policy keeps its ties."""
    grader = variant.graders[name]
    return (
        grader.read(grader.write(answer[name])) if variant.parts[name].holds == "expression" else answer[name]
    )


def _line(answer: CellsByPart, variant: Variant) -> str:
    """Write an answer on one line. All numbers get the same decimals, so that length gives nothing away."""
    texts = variant.typed(answer)
    for name, part in variant.parts.items():
        if part.numeric:
            cells = [
                f"{float(cell):.{variant.decimals}f}" for cell in answer[name] if isinstance(cell, Fraction)
            ]
            rows = part.nested(cells) if part.shape == "table" else [cells]
            texts[name] = "\n".join(", ".join(row) for row in rows)
    labels = [label and f"{label} " for label in labels_of(variant.parts.values()).values()]
    return "; ".join(
        label + text.replace("\n", "; ") for label, text in zip(labels, texts.values(), strict=True)
    )
