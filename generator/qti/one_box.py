"""What a student is told when one text box takes the whole answer."""

from collections.abc import Sequence
from string import ascii_lowercase

from ...templates.parts import Part
from ..document.tree import Answer, Block, Blocks, Inline, Options, Paragraph, Styled


def decimal_sentence(decimals: int) -> str:
    if decimals == 0:
        return "Round each number to a whole number, and type it with no thousands marks."
    example = f"{-1 / 3 - 2:.{decimals}f}"
    places = f"{decimals} place{'s' * (decimals > 1)}"
    return f"Type each number as a decimal with a point, to {places} (such as {example})."


def labelling_sentence(count: int) -> str:
    """Grading splits the text at these labels."""
    labels = ", ".join(map(_label, range(count)))
    return f"Start each part on a new line, with its label: {labels}." if count > 1 else ""


def one_box_blocks(answers: Sequence[Answer], opening: str) -> Blocks:
    """In place of the answer boxes: `opening`, then each part with the way to type it."""
    blocks: list[Block] = [Paragraph([f"{opening} {labelling_sentence(len(answers))}".strip()])]
    for position, answer in enumerate(answers):
        label: list[Inline] = [Styled("strong", [_label(position)]), " "] if len(answers) > 1 else []
        if how := _how_to_type(answer.part):
            blocks.append(Paragraph([*label, *answer.prompt, *([" — "] if answer.prompt else []), how]))
        elif label or answer.part.prompt != "Answer":
            blocks.append(Paragraph([*label, *answer.prompt]))
        if isinstance(answer, Options):
            blocks += option_lines(answer)
    return blocks


def option_lines(answer: Options) -> list[Paragraph]:
    return [
        Paragraph([Styled("strong", [f"{option.name}."]), " ", *option.text])
        for option in answer.options
        if option.text
    ]


def _label(position: int) -> str:
    return f"({ascii_lowercase[position]})"


def _how_to_type(part: Part) -> str:
    order = "; ".join(part.labels) if any("," in label for label in part.labels) else ", ".join(part.labels)
    match part.kind:
        case "number":
            return "one number."
        case "vector" | "policy":
            things = "numbers" if part.numeric else "actions (as words, not arrows)"
            return f"{len(part.labels)} {things} with commas between them, in this order: {order}."
        case "matrix":
            return (
                f"one line for each row ({'; '.join(part.rows)}). On each line, {len(part.columns)} "
                f"numbers with commas between them ({'; '.join(part.columns)})."
            )
        case "formula":
            return "a formula in plain text, with * / ^ and brackets. Spell Greek letters by name."
        case "choices":
            names = ", ".join(part.options)
            return f"one of {names}." if part.single else f"any of {names}, with commas between; or none."
        case "manual":
            return ""
