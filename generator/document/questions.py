"""A variant's question, part by part, and its worked solution, which ends in the key."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import assert_never

from ...graders import Cell, Equation, Interval, format_number
from ...graders.interval import End
from ...templates.framework.errors import InputError, located
from ...templates.framework.parts import Part, labels_of
from ...templates.framework.rounding import rounded, unit
from ...templates.marking.variant import Variant
from .math.checking import formula
from .math.formula_key import branches_tex, key_tex
from .numbers import numeral, with_rounding
from .text import inline_text
from .tree import (
    AnswerSpace,
    Asked,
    Block,
    Blocks,
    Box,
    Boxes,
    Inlines,
    Option,
    Options,
    Styled,
    with_ending,
    with_opening,
)
from .wording.filling import markdown_blocks, markdown_inlines
from .wording.jinja import render

_caption = lru_cache(maxsize=1024)(markdown_inlines)


def counted(count: Fraction | int, noun: str) -> str:
    """Return a count with its noun, such as "1 point" or "2.5 points"."""
    return f"{numeral(count, 2).text} {noun if count == 1 else noun + 's'}"


def precision_sentence(decimals: int) -> str:
    """Return the sentence that asks for a precision. The sentence must not hint at the form of the key."""
    if decimals == 0:
        return "Round numbers to the nearest whole number; an exact value is also fine."
    return f"Give numbers to {counted(decimals, 'decimal place')}; an exact value is also fine."


def _tolerance_sentence(variant: Variant) -> str:
    """State the tolerance that the instructor set, without any widening, which would hint at the key."""
    absolute, relative = variant.asked_tolerance, variant.marking.relative
    if variant.marking.tolerance is None and not relative:
        return ""
    margins = [f"{format_number(100 * relative)}%"] if relative else []
    margins += [format_number(absolute)] if absolute else []
    close = f"within {' or '.join(margins)} of the exact value" if margins else "exact"
    wider = ", whichever is wider" if len(margins) > 1 else ""
    # Rounding as asked always passes, however narrow the tolerance is.
    rounding = ", or if it is off only by the rounding asked for" if absolute < unit(variant.decimals) else ""
    return f" A number counts as right if it is {close}{wider}{rounding}."


def question_blocks(
    variant: Variant, wording: str | None = None, precision: Callable[[int], str] = precision_sentence
) -> list[Block]:
    """Return the wording, with an `Asked` for each part where the wording places it, or else at the end.

    `precision` turns the number of decimals into the sentence that asks for them. An empty sentence
    means that students type no number, so the tolerance is left out too.
    """
    blocks: list[Block] = []
    waiting = list(variant.parts)
    passages = render(variant, "question.md", {}, wording)
    if len(passages) > 1 and (last := passages[-2]).part == waiting[-1]:
        last.blocks.extend(passages.pop().blocks)  # words after the last part go above its boxes
    for passage in passages:
        if not passage.part:
            blocks += passage.blocks
            continue
        if passage.part not in waiting:
            raise InputError(f"for_part: give each part once, in the order {', '.join(variant.parts)}")
        while (name := waiting.pop(0)) != passage.part:
            blocks.append(_asked(variant, name))
        blocks.append(_asked(variant, name, passage.blocks, passage.keeps_caption))
    blocks += [_asked(variant, name) for name in waiting]
    has_numbers = any(part.has_tolerance for part in variant.parts.values())
    if has_numbers and (sentence := precision(variant.decimals)):
        _add_precision(blocks, sentence + _tolerance_sentence(variant))
    return blocks


def _add_precision(blocks: list[Block], sentence: str) -> None:
    """End the opening with the sentence, or else the words that ask for an only part."""
    at, first = next((at, block) for at, block in enumerate(blocks) if isinstance(block, Asked))
    if first.wording and not first.label:
        first.wording = with_ending(first.wording, sentence)
    else:
        blocks[:at] = with_ending(blocks[:at], sentence)


def _asked(variant: Variant, name: str, wording: Blocks = (), keeps_caption: bool = False) -> Asked:
    part, label = variant.parts[name], labels_of(variant.parts.values())[name]
    total, hint = variant.marking.points, _hint(part, variant.decimals)
    points = points_label(total * variant.shares[name]) if label and total is not None else ""
    caption, wording = _caption_of(part, variant), wording or markdown_blocks(part.text)
    prompt = caption if keeps_caption or not (wording or label) else ()
    if hint:
        sentence = f"{hint[0].upper()}{hint[1:]}."
        hinted = [*caption, f" ({hint})"] if caption else [sentence]
        caption, prompt = hinted, prompt if wording or label else hinted
        wording = wording and with_ending(wording, sentence)
    return Asked(label, points, wording, caption, _answer(part, prompt, None, variant))


def points_label(points: Fraction) -> str:
    return counted(rounded(points, 2), "point")


def solution_blocks(variant: Variant, *, with_guides: bool = True) -> list[Block]:
    """Return the worked solution, then the key in the question's own boxes.

    What is written for a part without a key is the marker's guide, which a student's feedback leaves out.
    """
    labels = labels_of(variant.parts.values())

    def labelled(name: str, blocks: Blocks) -> Blocks:
        has_label = blocks and labels.get(name)
        return with_opening([Styled("strong", [labels[name]]), " "], blocks) if has_label else blocks

    def key(part: Part) -> AnswerSpace:
        label = [f"{labels[part.name]} "] if labels[part.name] else []
        return _answer(part, [*label, *_caption_of(part, variant)], variant.key[part.name], variant)

    guides = {name for name, part in variant.parts.items() if part.by_hand and not with_guides}
    passages = solution_passages(variant) if guides != variant.parts.keys() else []
    working = [block for name, blocks in passages if name not in guides for block in labelled(name, blocks)]
    return working + [key(part) for part in variant.parts.values() if part.labels]


def solution_passages(variant: Variant) -> list[tuple[str, Blocks]]:
    """Return the worked solution in stretches, each with the name of the part that it works out, or ""."""
    names = {"steps": variant.solution.steps, "answers": variant.solution.answers}
    passages = [(passage.part, passage.blocks) for passage in render(variant, "solution.md", names)]
    covered = {name for name, _ in passages}
    others = (part for part in variant.parts.values() if part.name not in covered)
    return [*passages, *((part.name, markdown_blocks(_marking_notes(part))) for part in others)]


def _marking_notes(part: Part) -> str:
    """Return Markdown for a part that the template's own solution does not cover."""
    items = (f"- {item.text} ({format_number(item.points)})" for item in part.rubric)
    return "\n\n".join([part.explanation, "\n".join(items)])


def _caption_of(part: Part, variant: Variant) -> Inlines:
    with located(f"{variant.problem.name}, part {part.name}"):
        return _caption(part.prompt)


def _answer(part: Part, prompt: Inlines, key: Sequence[Cell] | None, variant: Variant) -> AnswerSpace:
    match part.kind:
        case "number" | "vector" | "policy":
            return _in_a_row_or_on_a_map(part, prompt, _boxes(part, prompt, key, variant))
        case "matrix":
            return Boxes(part, prompt, "matrix", part.nested(_boxes(part, prompt, key, variant)))
        case "formula" | "interval" | "equation":
            return Boxes(part, prompt, "wide", [_boxes(part, prompt, key, variant)])
        case "choices":
            chosen = key[0] if key and isinstance(key[0], frozenset) else ()
            with located(f"{variant.problem.name}, part {part.name}"):
                texts = [_caption(text) for text in part.option_texts]
            pairs = zip(part.options, texts or [()] * len(part.options), strict=True)
            return Options(part, prompt, [Option(name, text, name in chosen) for name, text in pairs])
        case "manual":
            return Boxes(part, prompt, "open", [[Box(0, "", None)]])
        case _:
            assert_never(part.kind)


def _boxes(part: Part, prompt: Inlines, key: Sequence[Cell] | None, variant: Variant) -> list[Box]:
    boxes = [
        Box(position, label, None if key is None else _key_inlines(key[position], part, variant))
        for position, label in enumerate(part.labels)
    ]
    if len(boxes) == 1 and not (part.grid or part.rows) and _mentions(prompt, boxes[0].label):
        boxes[0].label = ""
    return boxes


def _in_a_row_or_on_a_map(part: Part, prompt: Inlines, boxes: Sequence[Box]) -> Boxes:
    if not part.grid:
        return Boxes(part, prompt, "row", [boxes])
    at = {box.label: box for box in boxes}
    return Boxes(part, prompt, "map", [[at[label] if label else None for label in row] for row in part.grid])


def _mentions(caption: Inlines, label: str) -> bool:
    """Return whether the caption has the label as a word. G₀ counts as G0."""
    return bool(label) and label in re.findall(r"\w+", unicodedata.normalize("NFKC", inline_text(caption)))


def _hint(part: Part, decimals: int) -> str:
    if part.terms and decimals < Equation.FEWEST_DECIMALS:
        return f"numbers exact, or to {Equation.FEWEST_DECIMALS} decimal places"
    if part.holds == "ticks":
        return "choose one" if part.single else "choose all that apply"
    return ""


def _key_inlines(cell: Cell, part: Part, variant: Variant) -> Inlines:
    if isinstance(cell, Fraction):
        return [formula(with_rounding(cell, variant.decimals))]
    if isinstance(cell, frozenset):
        return [" or ".join(option for option in part.options if option in cell)]
    match grader := variant.graders[part.name]:
        case Interval():
            return [formula(_range_tex(grader, cell, variant.decimals))]
        case Equation() if reading := grader.reading(cell):
            first, *others = map(formula, branches_tex(reading.right.steps))
            listed = [piece for branch in others for piece in (", ", branch)]
            return ["max(", first, *listed, ")"] if others else [first]
        case _:
            return [formula(key_tex(cell))]


def _range_tex(grader: Interval, key: str, decimals: int) -> str:
    """Return TeX for a range. A long number is rounded too, on the side away from the symbol."""

    def written(end: End, *, is_first: bool = False) -> str:
        if not isinstance(end, Fraction):
            return key_tex(end.text) if end else r"-\infty" if is_first else r"\infty"
        forms = [form for form in with_rounding(end, decimals).split(r"\approx") if form]
        return r" \approx ".join(reversed(forms) if is_first else forms)

    ((low, high),), symbol = grader.spans(key), key_tex(grader.symbol)
    if (low is None) == (high is None):
        return f"{written(low, is_first=True)} < {symbol} < {written(high)}"
    return f"{symbol} < {written(high)}" if low is None else f"{symbol} > {written(low)}"
