"""What a student is told when one text box takes the whole answer."""

from collections.abc import Callable, Sequence
from typing import assert_never

from ...templates.framework.parts import Part, labels_of
from ..document.questions import counted
from ..document.tree import AnswerSpace, Block, Blocks, Inline, Options, Paragraph, Styled

IF_ONE_LINE = "If the box takes only one line, type a semicolon in place of each new line."


def decimal_sentence(decimals: int) -> str:
    if decimals == 0:
        return "Round each number to a whole number, and type it with no thousands marks."
    return f"Type each number as a decimal with a point, to {counted(decimals, 'decimal place')}."


def labelling_sentence(answers: Sequence[AnswerSpace]) -> str:
    """Return the sentence that asks for the labels (a), (b), at which grading splits the answer."""
    labels = ", ".join(labels_of([answer.part for answer in answers]).values())
    return f"Start each part on a new line, with its label: {labels}." if len(answers) > 1 else ""


def one_box_blocks(answers: Sequence[AnswerSpace], opening: str) -> Blocks:
    """Return the text that replaces the answer boxes: `opening`, then how to type each part."""
    return _parts(answers, f"{opening} {labelling_sentence(answers)}".strip(), _how_to_type)


def listed_blocks(answers: Sequence[AnswerSpace], opening: str) -> Blocks:
    """Return the text above multiple-choice options: `opening`, then how an option lists each part."""
    return _parts(answers, opening, _how_it_is_listed)


def _parts(answers: Sequence[AnswerSpace], opening: str, explain: Callable[[Part], str]) -> Blocks:
    blocks: list[Block] = [Paragraph([opening])]
    for name, answer in zip(labels_of([answer.part for answer in answers]).values(), answers, strict=True):
        label: list[Inline] = [Styled("strong", [name]), " "] if name else []
        how = explain(answer.part)
        ending = [f": {how}" if answer.prompt else how] if how else []
        if len(answers) > 1 or how or answer.part.prompt != "Answer":
            blocks.append(Paragraph([*label, *answer.prompt, *ending]))
        if isinstance(answer, Options):
            blocks += option_lines(answer)
    return blocks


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
    return f"in the order {_order(part.labels)}." if part.shape == "list" else ""


def _how_to_type(part: Part) -> str:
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
