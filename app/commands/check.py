import click

_OUTCOMES = {"right": "right", "follows": "follows from earlier values", "wrong": "wrong", "empty": "empty"}


# Nothing after the exam is an option, so that an answer can be -6.56.
@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("exam")
@click.argument("code")
@click.argument("answer", nargs=-1, required=True)
def check(exam: str, code: str, answer: tuple[str, ...]) -> None:
    """Mark one variant's answer on the spot.

    Give one ANSWER for each part, row or cell. After a paper's code, give the question's id first.
    """
    from ... import classroom
    from ...classroom.grading.results import points_text
    from ...classroom.responses.part_names import shown_name

    checked = classroom.check(exam, code, *(text for text in answer if text != "--"))
    item = checked.item
    points = "undecided, out" if checked.points is None else points_text(checked.points)
    click.echo(
        f"{item.question.id}, variant {item.code}: {points} of {points_text(item.question.points)} points"
    )
    keys = item.variant.typed_key
    for name, marks in checked.marks.parts.items():
        shown = shown_name(name, item.variant.parts)
        click.echo(f"{shown}: {'marked by a person' if marks.status == 'manual' else marks.status}")
        lines = [marks.message, marks.read_as and f"Read as: {marks.read_as}"]
        if len(marks.outcomes) > 1 and "wrong" in marks.outcomes:
            pairs = zip(marks.part.labels, marks.outcomes, strict=True)
            lines += [f"{label}: {_OUTCOMES[outcome]}" for label, outcome in pairs]
        lines += [mistake.message for mistake in marks.diagnoses]
        lines += [f"Key: {keys[name]}"] if name in keys else []
        for line in filter(None, lines):
            click.echo("  " + line.replace("\n", "; "))
