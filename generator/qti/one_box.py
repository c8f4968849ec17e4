"""What a student is told when one text box takes the whole answer."""

from collections.abc import Callable, Sequence
from typing import assert_never

from ...templates.framework.parts import Part
from ..document.questions import counted
from ..document.tree import Asked, Block, Blocks, Options, Paragraph, Styled


def decimal_sentence(decimals: int) -> str:
    if decimals == 0:
        return "Round each number to a whole number, and type it with no thousands marks."
    return f"Type each number as a decimal with a point, to {counted(decimals, 'decimal place')}."


def labelling_sentence(blocks: Blocks) -> str:
    """Return the sentence that asks for the labels (a), (b), at which grading splits the answer."""
    labels = ", ".join(block.label for block in blocks if isinstance(block, Asked))
    return f"Start each part on a new line, with its label: {labels}." if labels else ""


def one_box_blocks(blocks: Blocks, opening: str) -> tuple[Blocks, Blocks]:
    """Return a question with how to type each part in place of its boxes, and the text that closes it."""
    return _without_boxes(blocks, f"{opening} {labelling_sentence(blocks)}".strip(), how_to_type, "Type")


def listed_blocks(blocks: Blocks, opening: str) -> tuple[Blocks, Blocks]:
    """Like `one_box_blocks`, but say how a multiple-choice option lists each part."""
    return _without_boxes(blocks, opening, _how_it_is_listed, "The options list")


def _without_boxes(
    blocks: Blocks, opening: str, explain: Callable[[Part], str], verb: str
) -> tuple[Blocks, Blocks]:
    question: list[Block] = []
    closing: list[Block] = [Paragraph([opening])]
    for block in blocks:
        if not isinstance(block, Asked):
            question.append(block)
            continue
        answer, how = block.answer, explain(block.answer.part)
        options = option_lines(answer) if isinstance(answer, Options) else []
        question += block.headed
        is_captioned = answer.part.prompt != "Answer"
        if block.label:
            start = [*answer.prompt, ": "] if answer.prompt and is_captioned else [f"{verb} "]
            question += [*options, Paragraph([*start, how])] if how else options
        elif how or is_captioned:
            closing += [Paragraph([*block.caption, ": " if how and block.caption else "", how]), *options]
        else:
            closing += options
    return question, closing


def option_lines(answer: Options) -> list[Paragraph]:
    return [
        Paragraph([Styled("strong", [f"{option.name}."]), " ", *option.text])
        for option in answer.options
        if option.text
    ]


def _order(names: Sequence[str]) -> str:
    return ("; " if any("," in name for name in names) else ", ").join(names)


def _how_it_is_listed(part: Part) -> str:
    if part.shape == "table":
        return f"rows {_order(part.rows)}, with semicolons between them; in each row, {_order(part.columns)}."
    return f"the answers in the order {_order(part.labels)}." if part.shape == "list" else ""


def how_to_type(part: Part) -> str:
    match part.kind:
        case "number":
            return "one number."
        case "vector" | "policy":
            actions = f"actions ({_order(part.options)}; words or initials, not < or >)"
            things = "numbers" if part.numeric else actions
            return (
                f"{len(part.labels)} {things} with commas between them, in the order {_order(part.labels)}."
            )
        case "matrix":
            return (
                f"one line for each row ({_order(part.rows)}). On each line, {len(part.columns)} "
                f"numbers with commas between them ({_order(part.columns)})."
            )
        case "formula":
            return "a formula in plain text, with * / ^ and brackets. Spell Greek letters by name."
        case "interval":
            return f"an inequality such as {part.symbols[0]} < 7 or 2 < {part.symbols[0]} < 7."
        case "equation":
            return "plain text with * and brackets, in which V(name) is a state's value."
        case "choices":
            names = _order(part.options)
            return (
                f"one of {names}." if part.single else f"any of {names}, with commas between them; or none."
            )
        case "manual":
            return ""
        case _:
            assert_never(part.kind)
