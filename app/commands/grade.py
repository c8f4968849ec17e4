from collections import Counter
from typing import Any

import click

from ..terminal import out_option, progress_bar, rekey_option, show_notes


@click.command()
@click.argument("exam")
@click.argument("responses", nargs=-1, required=True)
@out_option
@click.option("--roster", metavar="FILE", help="Take names and statuses from this roster.")
@click.option(
    "--issue",
    multiple=True,
    metavar="[FILE=]NAME",
    help="For responses without a code: the issue of papers that they answer, such as 1, 2 or makeup.",
)
@rekey_option
@click.option("--replace", is_flag=True, help="Discard the scores and answers that this run lacks.")
@click.option(
    "--confirm", multiple=True, metavar="NAME", help="Settle a doubt in the way that an earlier run offered."
)
def grade(exam: str, responses: tuple[str, ...], **options: Any) -> None:
    """Score responses. Run the command again to regrade."""
    from ... import classroom

    graded = classroom.grade(exam, responses, progress=progress_bar, **options)
    states = Counter(student.state for student in graded.results.students)
    counts = ", ".join(f"{count} {state}" for state, count in states.items()) or "nobody graded"
    click.echo(f"Wrote {graded.folder / 'scores.csv'}: {counts}.")
    if graded.changes is not None:
        click.echo(f"Changed since the last run: {len(graded.changes) or 'nobody'}.")
        for change in graded.changes:
            click.echo(f"  {change}")
    show_notes(graded.notes)
    if graded.to_review:
        click.echo(
            f"To review: {graded.to_review} in {graded.results.exam.review_path}. "
            "Type a reading or a score there, or use `bellmark review`; then run this again."
        )
