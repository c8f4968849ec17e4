"""A question as HTML with boxes to fill in. answer.js turns the boxes into the text that students paste."""

from dataclasses import replace
from html import escape
from typing import assert_never

from ...templates.framework.parts import Part
from ...templates.marking.variant import Variant
from ..document import question_blocks
from ..document.html import HtmlWriter
from ..document.tree import Asked, Box, Option, Options

# A phone's number pad has no minus sign or slash, so a box takes the full keyboard.
_AS_TYPED = 'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
_NO_OPTION = Option("", ["None of these"], False)


class _BoxWriter(HtmlWriter):
    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    def _id(self, part: Part) -> str:
        return f"part-{list(self._variant.parts).index(part.name)}"

    def asked(self, node: Asked) -> str:
        answer, part = node.answer, node.answer.part
        if isinstance(answer, Options) and not part.single:
            answer = replace(answer, options=[*answer.options, _NO_OPTION])
        return (
            f'<div class="part" role="group" aria-label="Answer {escape(node.label)}" '
            f'data-label="{escape(node.label)}" data-holds="{part.holds}">'
            f"{super().asked(replace(node, answer=answer))}{_example(part)}"
            '<p class="reading" aria-live="polite"></p></div>'
        )

    def box(self, part: Part, box: Box) -> str:
        name = escape(box.label)
        common = (
            f'class="box" data-position="{box.position}" data-name="{name}" aria-label="{name or "Answer"}"'
        )
        if part.by_hand:
            return f"<textarea {common}></textarea>"
        if part.holds == "action":
            actions = (f'<option value="{text}">{text}</option>' for text in map(escape, part.options))
            return f'<select {common}><option value="">–</option>{"".join(actions)}</select>'
        return f'<input {common} maxlength="1000" {_AS_TYPED}>'

    def tick(self, part: Part, option: Option) -> str:
        start = f'<input type="{"radio" if part.single else "checkbox"}" name="{self._id(part)}"'
        if option is _NO_OPTION:
            none = self._variant.graders[part.name].write([frozenset()])
            return f'{start} value="{escape(none)}" class="none">'
        return f'{start} value="{escape(option.name)}">'


def _example(part: Part) -> str:
    match part.kind:
        case "formula":
            text = "Use * / ^ and brackets, and spell Greek letters by name."
        case "interval":
            text = f"Type an inequality, such as <code>2 &lt; {escape(part.symbols[0])} &lt; 7</code>."
        case "equation":
            text = "Use * and brackets, and write a state's value as <code>V(name)</code>."
        case "number" | "vector" | "matrix" | "choices" | "policy" | "manual":
            return ""
        case _:
            assert_never(part.kind)
    return f'<p class="help">{text}</p>'


def with_boxes(variant: Variant, wording: str | None) -> str:
    """Return the question as a form. The HTML holds nothing of the key."""
    return _BoxWriter(variant).blocks(question_blocks(variant, wording))
