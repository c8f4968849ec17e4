"""The error for an unknown parameter, which knows that `gamma` means `discount`."""

import re
import unicodedata
from collections.abc import Callable, Collection
from difflib import SequenceMatcher

from .errors import InputError

TEXTBOOK_NAMES = {
    "discount": "gamma γ beta β discount_factor discount_rate",
    "alpha": "α eta η lr learning_rate step_size",
    "epsilon": "ε eps exploration_rate",
    "temperature": "τ tau temp",
    "horizon": "h k steps sweeps iterations",
    "length": "steps",
    "slip": "noise slip_probability slip_prob",
    "step_reward": "living_reward",
    "initial": "q0 v0 q_init initial_q initial_values",
    "weights": "w theta θ",
    "logits": "theta θ preferences",
    "features": "phi φ",
    "policy": "pi π",
    "log": "trajectory experience",
}
"""Bellmark's name for each quantity, with the names that books and libraries give it."""


def unknown_parameter(
    what: str, name: str, valid: Collection[str], advise: Callable[[str], str] | None = None
) -> InputError:
    """Return the error for a name that is not among `valid`. It suggests nothing rather than guess.

    `advise` returns what to say of a quantity in the table, where `valid` does not use Bellmark's names.
    """
    if not valid and not advise:
        return InputError(f"unknown {what} {name!r}; there are none")
    books = [(other, own) for own, others in TEXTBOOK_NAMES.items() for other in (own, *others.split())]
    meant = _nearest(name, [*valid, *(other for other, _ in books)])
    quantities = [own for other, own in books if other == meant]
    if meant in valid:
        advice = [did_you_mean(meant)]
    elif advise:
        advice = [text for text in map(advise, quantities) if text]
    else:
        advice = [did_you_mean(own) for own in quantities if own in valid]
    hint = f"; {advice[0]}" if len(advice) == 1 else ""
    return InputError(f"unknown {what} {name!r}{hint} (valid: {', '.join(valid) or 'there are none'})")


def did_you_mean(name: str) -> str:
    return f"did you mean {name!r}?"


def _nearest(name: str, known: Collection[str]) -> str:
    """Return the known name that this one is, or is a slip of the keyboard away from; else ""."""
    typed = _folded(name)

    def likeness(other: str) -> float:
        is_shuffled = len(typed) > 3 and sorted(typed) == sorted(_folded(other))
        return max(SequenceMatcher(None, typed, _folded(other)).ratio(), 0.9 * is_shuffled)

    nearest = max(known, key=likeness)
    return nearest if likeness(nearest) > 0.8 else ""


def _folded(name: str) -> str:
    """NFKC makes ϵ and ε one letter."""
    return re.sub(r"[\s_\\-]", "", unicodedata.normalize("NFKC", name).casefold())
