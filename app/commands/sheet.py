import click

from ..terminal import show_notes


@click.command()
@click.argument("exam")
@click.option("--out", metavar="DIR", help="The folder for the sheets.  [default: the exam file's]")
@click.option("--sitting", default="", metavar="NAME", help="For a further sitting, such as makeup.")
def sheet(exam: str, out: str | None, sitting: str) -> None:
    """Write entry sheets for a paper exam."""
    from ... import classroom

    sheets = classroom.sheet(exam, out=out, sitting=sitting)
    for path in sheets.written:
        click.echo(f"Wrote {path}")
    show_notes(f"{path} exists, so it was left alone." for path in sheets.kept)
