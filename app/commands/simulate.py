import click

from ..terminal import progress_bar


@click.command()
@click.argument("exam")
@click.option(
    "--out", required=True, metavar="FILE", help="A CSV file to write, or a PDF for a stack of scans."
)
@click.option("--seed", default="0", help="Another seed gives other responses.")
def simulate(exam: str, out: str, seed: str) -> None:
    """Write mock responses, to rehearse grading."""
    from ... import classroom

    simulated = classroom.simulate(exam, out, seed=seed, progress=progress_bar)
    click.echo(f"Wrote mock responses of {simulated.students} students to {simulated.path}.")
