from collections.abc import Iterable

import click

from ..terminal import progress_bar, show_notes


@click.command()
@click.argument("exam")
@click.argument("files", nargs=-1)
@click.option(
    "--model",
    metavar="PATH",
    help="The handwriting model: an ONNX file or a folder.  [default: fetch it once]",
)
def scan(exam: str, files: tuple[str, ...], model: str | None) -> None:
    """Take in scanned papers: PDF, JPEG, PNG, TIFF or folders of them."""
    from ... import classroom

    scanned = classroom.scan(exam, files, model=model, progress=progress_bar)
    known = f"; {scanned.known} had been taken in before" if scanned.known else ""
    click.echo(f"Took in {_counted(scanned.added, 'page')}{known}.")
    click.echo(
        f"{scanned.folder} has {_counted(scanned.pages, 'page')} of {_counted(scanned.papers, 'paper')}. "
        f"Of {_counted(scanned.answers, 'answer')}, {scanned.confident} were read with confidence."
    )
    for name, pages in scanned.missing.items():
        click.echo(f"Missing: {name}, {_pages(pages)}.")
    alike: dict[tuple[str, str, str], list[int]] = {}
    for page in scanned.strays:
        why = "another scan of the same page counts" if page.stray == "doubled" else page.why
        alike.setdefault((page.stray, page.file, page.why if "printing" in page.why else why), []).append(
            page.number
        )
    for (stray, file, why), numbers in alike.items():
        click.echo(f"{stray.capitalize()}: {file}, {_pages(numbers)}: {why}.")
    show_notes(scanned.notes)
    if scanned.pages or scanned.strays:
        click.echo(f"Next, settle what needs a person: bellmark review {exam}")
    if scanned.problems:
        raise click.ClickException("\n  ".join(["These were not taken in:", *scanned.problems]))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _pages(numbers: Iterable[int]) -> str:
    """Return text such as "pages 1-3, 7"."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    listed = ", ".join("-".join(map(str, run)) for run in runs)
    return f"page {listed}" if listed.isdigit() else f"pages {listed}"
