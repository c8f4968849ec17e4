import click


@click.command()
@click.argument("folder", default=".", metavar="[DIR]")
@click.option(
    "--from", "source", metavar="OLD", help="Copy this exam and its own templates, without its class."
)
def init(folder: str, source: str | None) -> None:
    """Start an exam by writing a commented exam.toml."""
    from ... import classroom

    path = classroom.init(folder, source=source)
    click.echo(f"Wrote {path}. To see it as you edit it, run: bellmark preview {path}")
    click.echo(f"To issue it, run: bellmark build {path} --roster FILE (or --variants N)")
