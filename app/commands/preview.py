import click

from ..terminal import show_notes


@click.command()
@click.argument("exam")
@click.option("--port", type=click.IntRange(0, 65535), metavar="P", help="[default: a free port]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--seed", metavar="S", help="Start from the same draw each time.")
@click.option("--out", metavar="FILE.pdf", help="Write FILE.pdf and FILE-solutions.pdf; start no server.")
def preview(exam: str, port: int | None, no_browser: bool, seed: str | None, out: str | None) -> None:
    """See a draft paper and its solutions, which follow the exam file as you save it.

    Nothing is issued. EXAM may also be a folder, a scenario's file or a template's name.
    """
    if out is None:
        from ..preview.server import serve

        serve(exam, port or 0, seed=seed, browser=not no_browser, announce=_announce)
        return
    if port is not None:
        raise click.ClickException("--port has no use with --out")
    from ... import classroom

    written = classroom.preview(exam, out, seed=seed)
    show_notes([*written.notes, *(f"`build` will refuse this: {fault}" for fault in written.faults)])
    click.echo(f"Wrote a draft paper to {written.paper}, and its solutions to {written.solutions}.")
    click.echo("Nothing was issued, so the draft cannot be graded. To issue the exam, run bellmark build.")


def _announce(link: str) -> None:
    click.echo(f"The preview is at {link} (Ctrl+C stops it)")
