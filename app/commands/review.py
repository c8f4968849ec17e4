from typing import Any

import click

from ..terminal import progress_bar


@click.command()
@click.argument("exam")
@click.argument("responses", nargs=-1)
@click.option("--roster", metavar="FILE", help="Take names and statuses from this roster.")
@click.option("--issue", multiple=True, metavar="[FILE=]NAME", help="As for grade.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", default=0, type=click.IntRange(0, 65535), metavar="P", help="[default: a free port]")
@click.option("--no-browser", is_flag=True, help="Do not open the desk in a browser.")
def review(exam: str, responses: tuple[str, ...], no_browser: bool, **options: Any) -> None:
    """Open the marking desk for all that needs a person.

    The desk takes the exam's scans by itself, and any files of RESPONSES. Decisions go into the review file
    at once. Run `bellmark grade` afterwards to get the scores.
    """
    from ..desk import review

    review(exam, responses, browser=not no_browser, announce=_announce, progress=progress_bar, **options)


def _announce(link: str) -> None:
    click.echo(f"The marking desk is at {link} (Ctrl+C stops it)")
