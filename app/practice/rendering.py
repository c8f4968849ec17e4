"""Rendering a question as a form to fill in, and its worked solution as a series of hints."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import assert_never

from ...generator.document import question_blocks, solution_blocks
from ...generator.document.html import HtmlWriter
from ...generator.document.tree import (
    AnswerSpace,
    Asked,
    Block,
    Blocks,
    Box,
    Heading,
    Listing,
    Option,
    Options,
    Paragraph,
    wording_and_answers,
)
from ...templates.framework.parts import Part
from ...templates.marking.variant import Variant
from .checking import Json

# A phone's number pad has no minus sign or slash, so every box asks for the full keyboard.
_TYPING = (
    'type="text" inputmode="text" maxlength="1000" '
    'autocomplete="off" autocapitalize="off" autocorrect="off" spellcheck="false"'
)
_MARK = '<span class="mark"></span>'


class _FormWriter(HtmlWriter):
    """Writes each part as a `.part` group, and each cell as a `.field` that holds the controls."""

    heading_level = 1

    def __init__(self, variant: Variant) -> None:
        self._numbers = {name: number for number, name in enumerate(variant.parts)}
        self._symbol = variant.problem.conventions.discount_symbol

    def asked(self, node: Asked) -> str:
        answer, part = node.answer, node.answer.part
        caption = f"prompt-{self._numbers[part.name]}"
        own_prompt = [Paragraph(answer.prompt)] if answer.prompt else []
        prompt = self.blocks([*node.headed, *own_prompt]) or "Your answer"
        return (
            f'<div class="answer part" role="group" aria-labelledby="{caption}" '
            f'data-part="{escape(part.name)}" data-kind="{part.kind}">'
            f'<div class="prompt" id="{caption}">{prompt}</div>{self._controls(answer)}{self._help(answer)}'
            '<p class="reading" aria-live="polite"></p><div class="mistakes"></div></div>'
        )

    def _controls(self, node: AnswerSpace) -> str:
        if isinstance(node, Options):
            # Without a "None of these" option, "none is right" would look the same as "not answered".
            none = [] if node.part.single else [Option("", [], False)]
            options = self._options(Options(node.part, node.prompt, [*node.options, *none]))
            return f'<div class="field" data-position="0">{options}{_MARK}</div>'
        if node.part.holds == "action" and node.layout != "map":
            states = "".join(self._pick(node.part, box) for box in node.rows[0] if box)
            return f'<div class="actions-by-state">{states}</div>'
        return self._boxes(node)

    def _help(self, node: AnswerSpace) -> str:
        match node.part.kind:
            case "formula":
                text = f"Type it as on a calculator, such as <code>(2 + {self._symbol}^3) / 4</code>."
            case "interval":
                text = (
                    f"Type an inequality, such as <code>2 &lt; {escape(node.part.symbols[0])} &lt; 7</code>."
                )
            case "equation":
                text = "Write each state's value as <code>V(name)</code>."
            case "manual":
                text = "This part is not marked here. Compare yours with the solution."
            case "policy" if node.part.grid:
                text = "Select a square to change its action, or press an arrow key on it."
            case "number" | "vector" | "matrix" | "choices" | "policy":
                return ""
            case _:
                assert_never(node.part.kind)
        return f'<p class="help">{text}</p>'

    def box(self, part: Part, box: Box) -> str:
        name = escape(box.label or "Answer")
        if part.by_hand:
            return '<textarea class="box" aria-label="Answer"></textarea>'
        if part.holds == "action":
            options = escape("\n".join(part.options))
            control = (
                f'<button type="button" class="box" data-label="{name}" data-options="{options}"></button>'
            )
        else:
            control = f'<input class="box" aria-label="{name}" {_TYPING}>'
        return f'<span class="field" data-position="{box.position}">{control}{_MARK}</span>'

    def tick(self, part: Part, option: Option) -> str:
        kind, group = "radio" if part.single else "checkbox", self._numbers[part.name]
        control = f'<input type="{kind}" name="part-{group}" value="{escape(option.name)}">'
        return control if option.name else f"{control}<i>None of these</i>"

    def _pick(self, part: Part, box: Box) -> str:
        group, name = f"part-{self._numbers[part.name]}-{box.position}", escape(box.label)
        buttons = "".join(
            f'<label><input type="radio" name="{group}" value="{action}"><span>{action}</span></label>'
            for action in map(escape, part.options)
        )
        return (
            f'<span class="name" id="{group}">{name}</span><span class="field segments" role="radiogroup" '
            f'aria-labelledby="{group}" data-position="{box.position}">{buttons}{_MARK}</span>'
        )


def question_page(variant: Variant) -> Json:
    """Return the question's form as HTML, which holds nothing of the key."""
    return {"html": _FormWriter(variant).blocks(question_blocks(variant))}


@lru_cache(maxsize=1024)
def hints(variant: Variant) -> tuple[str, ...]:
    """Return the worked solution as HTML, one step per hint. The last hint is the key."""
    working, keys = wording_and_answers(solution_blocks(variant))
    return tuple(HtmlWriter().blocks(step) for step in (*split_steps(working), keys) if step)


def split_steps(blocks: Blocks) -> list[list[Block]]:
    """Split a solution into steps: a sentence or list item, with the formulas and figures after it."""
    steps: list[list[Block]] = []
    for block in _single_items(blocks):
        if not steps or (_opens_a_step(block) and not _introduces_next(steps[-1][-1])):
            steps.append([])
        steps[-1].append(block)
    return steps


def _single_items(blocks: Blocks) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Listing):
            for offset, item in enumerate(block.items):
                yield Listing([item], None if block.start is None else block.start + offset)
        else:
            yield block


def _opens_a_step(block: Block) -> bool:
    if isinstance(block, Paragraph):
        first = block.content[0] if block.content else ""
        return not (isinstance(first, str) and first[:1].islower())  # "where …" ends a sentence
    return isinstance(block, Heading | Listing)


def _introduces_next(block: Block) -> bool:
    if isinstance(block, Paragraph) and block.content:
        last = block.content[-1]
        return isinstance(last, str) and last.rstrip().endswith(":")
    return isinstance(block, Heading)
