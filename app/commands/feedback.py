from typing import Any

import click

from ..terminal import exam_over_option, out_option, progress_bar


@click.command()
@click.argument("exam")
@click.argument("responses", nargs=-1, required=True)
@out_option
@click.option("--roster", metavar="FILE", help="Take names, emails and statuses from this roster.")
@click.option(
    "--issue", multiple=True, metavar="[FILE=]NAME", help="The papers answered, as in `grade --issue`."
)
@exam_over_option
def feedback(exam: str, responses: tuple[str, ...], **options: Any) -> None:
    """Write feedback as PDFs, with a table for a mail merge."""
    from ... import classroom

    mailing = classroom.feedback(exam, responses, progress=progress_bar, **options)
    click.echo(f"Wrote {mailing.folder}. PDFs: {len(mailing.pdfs)}.")
    if mailing.table is None:
        click.echo("These responses are not real, so there is no table to send them with.")
        return
    click.echo(f"The table for a mail merge is {mailing.table}.")
    for cause, names in mailing.left_out.items():
        click.echo(f"Not in the table ({cause}): {', '.join(names)}.")
