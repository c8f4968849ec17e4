"""What each known mistake is worth: one share of the question, whichever variant was drawn."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from .marking import earned, earned_with_granted_credit
from .variant import Variant


def mistake_credits(variant: Variant) -> Iterator[tuple[str, Fraction]]:
    """What the cells of each known mistake earn, for each way of writing them that loses marks."""
    for mistake, sheet in variant.mistake_sheets():
        for written in variant.ways_to_write(sheet):
            if (credit := earned(variant, written)) < variant.keyed_share:
                yield mistake.name, credit


def best_worths(variants: Iterable[Variant]) -> dict[str, Fraction]:
    """The most that each mistake earns on any of these, which is the one worth that lowers nobody's score."""
    worths: dict[str, Fraction] = {}
    look_alikes: set[tuple[str, str]] = set()
    for variant in variants:
        for mistake, sheet in variant.mistake_sheets():
            for written in variant.ways_to_write(sheet):
                credit = earned(variant, written)
                if credit == variant.keyed_share:
                    continue  # the mistake does not show on this variant
                if variant.marking.mistake_credit:
                    credit = earned_with_granted_credit(variant, written)
                worths[mistake.name] = max(credit, worths.get(mistake.name, credit))
                look_alikes.update((mistake.name, other) for other in variant.mistakes_giving(written))
    # Where two mistakes give one answer, it gets the better worth. So must both, everywhere.
    while raised := {a: worths[b] for a, b in sorted(look_alikes) if worths.get(b, 0) > worths[a]}:
        worths |= raised
    return worths
