"""The `bellmark` command. Each module in commands/ holds the subcommand of its name."""

import gc
import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from . import commands


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f".{cmd_name.replace('-', '_')}", commands.__name__)
        return next(c for c in vars(module).values() if isinstance(c, click.Command) and c.name == cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            if message := _plain_message(error):
                raise click.ClickException(message) from error
            raise


def _plain_message(error: Exception) -> str | None:
    """Return the message for an error that the user can fix, or None for a bug, which keeps its traceback."""
    from ..templates.framework.own_templates import as_input_error

    if input_error := as_input_error(error):
        return _with_line(str(input_error))
    if isinstance(error, OSError):
        cause = str(error.strerror or error)
        return f"{error.filename}: {cause}" if error.filename else cause
    return None


def _with_line(message: str) -> str:
    """Add the line to a message about a TOML file, unless it gives a file's line already."""
    from ..generator.drafts.error_lines import place_of

    is_about_toml = message.partition(": ")[0].lower().endswith(".toml")
    place = place_of(message) if is_about_toml and "\n" not in message else None
    if place is None or f"line {place.line}" in message:
        return message
    return f"{message} ({place.file.name}, line {place.line})"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bellmark")
def cli() -> None:
    """Make each student a different, equally fair exam on MDPs and reinforcement learning, and grade it."""


def main() -> None:
    # On Windows, a pipe's default encoding cannot hold math or many students' names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A class's variants live to the end, so searching them for garbage every 700 objects only costs time.
    gc.set_threshold(100_000)
    cli(prog_name="bellmark")
