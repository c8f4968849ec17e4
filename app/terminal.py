"""What the commands share: progress bars, notes, and reading `--set`."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

import click

T = TypeVar("T")

pin_option = click.option("--set", "pins", multiple=True, metavar="NAME=VALUE", help="Pin a parameter.")
course_option = click.option("--course", help="A preset of notation and conventions, such as uw-cs540.")
out_option = click.option(
    "--out", metavar="DIR", help="The output folder.  [default: out, beside the exam file]"
)
exam_over_option = click.option(
    "--exam-over", is_flag=True, help="Return feedback although some have not sat: nobody else will."
)
rekey_option = click.option(
    "--rekey", is_flag=True, help="Accept a key that now works out differently from the locked key."
)


def progress_bar(items: Iterable[T], total: int, label: str, /) -> Iterable[T]:
    """Wrap `items` in a progress bar, which appears only on a terminal and after a short delay."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # The monitor is a thread, and would keep the work on one core.
    return tqdm(items, desc=label, total=total, delay=0.2, leave=False, unit="")


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}")


def parse_pins(pins: Iterable[str]) -> dict[str, Any]:
    """Parse the `--set NAME=VALUE` options. A value is JSON, TOML, or bare text such as 1/3 or cycle."""
    import json
    import tomllib
    from contextlib import suppress
    from decimal import Decimal

    values: dict[str, Any] = {}
    for pin in pins:
        name, equals, text = map(str.strip, pin.partition("="))
        if not equals:
            raise click.ClickException(f"--set {pin}: write it as NAME=VALUE, such as discount=0.9")
        values[name] = text
        with suppress(ValueError, RecursionError):
            values[name] = tomllib.loads(f"value = {text}", parse_float=Decimal)["value"]
        with suppress(ValueError, RecursionError):
            values[name] = json.loads(text, parse_float=Decimal)
    return values
