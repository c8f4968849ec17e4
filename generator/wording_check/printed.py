"""What a student sees of a variant, used to tell whether two papers read the same."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...graders import BadKey
from ...templates.framework.courses import Conventions
from ...templates.framework.errors import InputError
from ...templates.framework.rng import Rng
from ...templates.framework.rounding import unit
from ...templates.marking.variant import Variant
from ...templates.pictures.figure import Figure, Image
from ..document.questions import question_blocks
from ..document.tree import Asked, Boxes, Math, Options
from ..exam.settings import Question
from ..variants.dealing import solved
from .nearby_draws import Entry, entries_of, is_list


class Printed:
    """A variant, together with the text and pictures that a student sees."""

    def __init__(self, variant: Variant, question: Question) -> None:
        self.variant, self.params = variant, variant.problem.params
        self.text = _visible(question_blocks(variant, question.wording, lambda _: ""))

    @cached_property
    def entries(self) -> dict[Entry, Any]:
        return entries_of(self.params)

    def hides(self, other: "Printed | None") -> bool:
        """Return whether `other` reads the same as this variant but has a different key."""
        return other is not None and other.text == self.text and _keys_differ(self.variant, other.variant)


def printed_with(question: Question, params: Mapping[str, Any], conventions: Conventions) -> Printed | None:
    """Print the question with these parameters, or return None if they make no valid question.

    The parameters were not drawn by the template, so its code may fail on them in any of several ways.
    """
    with suppress(InputError, BadKey, ArithmeticError, LookupError, ValueError, TypeError):
        return Printed(
            solved(question.template(params, conventions, Rng(), question.home), question), question
        )
    return None


def _visible(node: object) -> object:
    """Reduce a document node to a hashable value of what paper shows. Alt text is left out."""
    match node:
        case str():
            return node
        case Math():
            return node.tex
        case _ if is_list(node):
            return tuple(map(_visible, node))
        case Figure():
            return repr(node.shapes)
        case Image():
            return node.data
        case Asked():  # the points are left out: they tell a student nothing of the key
            return _visible([node.sentences, node.answer])
        case Boxes():
            return _visible(node.prompt), node.part.labels
        case Options():
            return _visible([node.prompt, node.options])
        case _ if is_dataclass(node):
            return _visible([getattr(node, field.name) for field in fields(node)])
        case _:
            return node


def _keys_differ(first: Variant, second: Variant) -> bool:
    """Return whether the keys differ by enough to show at the decimal places that are asked for."""

    def differs(name: str, one: Any, other: Any) -> bool:
        if isinstance(one, Fraction) and isinstance(other, Fraction):
            return 2 * abs(one - other) >= unit(first.decimals)
        if one != other and first.parts[name].holds == "expression":
            return first.graders[name].grade(other).status != "correct"
        return one != other

    pairs = zip(first.key.items(), second.key.values(), strict=True)
    return any(
        differs(name, *two) for (name, cells), others in pairs for two in zip(cells, others, strict=True)
    )
