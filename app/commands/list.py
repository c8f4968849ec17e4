from collections.abc import Iterator, Sequence
from typing import Any

import click

from ..terminal import course_option

_WIDEST = 100
_ABOUT_SCENARIOS = (
    "To write a scenario of your own, see docs/scenarios.md in the manual, or start from a built-in one "
    "with: bellmark copy NAME"
)


@click.command("list")
@click.argument("names", nargs=-1, metavar="[TEMPLATE]...")
@course_option
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects, with all details.")
def list_templates(names: tuple[str, ...], course: str | None, as_json: bool) -> None:
    """List the templates and story scenarios by topic, or what can be set in the named ones."""
    import json
    import shutil

    from ...generator.listing import describe_templates

    templates = describe_templates(names, course)
    if as_json:
        click.echo(json.dumps(templates, indent=2))
        return
    width = max(40, min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST))
    click.echo("\n".join((_details if names else _overview)(templates, width)).rstrip())


def _overview(templates: Sequence[dict[str, Any]], width: int) -> Iterator[str]:
    import textwrap
    from pathlib import Path

    from ...templates.catalog import own_template_names
    from ...templates.topics import by_topic

    summaries = {template["name"]: template["summary"] for template in templates}
    for topic, names in by_topic(list(summaries), own_template_names(Path())).items():
        yield click.style(topic, bold=True)
        for name in names:
            start = f"  {name:<17}  "
            yield start + textwrap.shorten(summaries[name], max(width - len(start), 3), placeholder="...")
        yield ""
    yield textwrap.fill("To see a sample question: bellmark show NAME", width)
    yield textwrap.fill("To see what you can set: bellmark list NAME", width)


def _details(templates: Sequence[dict[str, Any]], width: int) -> Iterator[str]:
    import textwrap

    wrapper = textwrap.TextWrapper(width, subsequent_indent=" " * 17, break_on_hyphens=False)
    for template in templates:
        yield f"{click.style(template['name'], bold=True)}: {template['summary']}"
        for name, text in _rows(template):
            wrapper.initial_indent = f"  {name:<14} "
            yield wrapper.fill(text)
        if template["wording"]:
            yield f"  (wording)      {template['wording']}"
        yield ""
    if any(template["parts"] or template["name"] == "scenario" for template in templates):
        yield textwrap.fill(_ABOUT_SCENARIOS, width)


def _rows(template: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if template["parts"]:
        yield "(parts)", ", ".join(f"{part['name']} ({part['ask']})" for part in template["parts"])
    for parameter in template["parameters"]:
        words = f"words: {', '.join(parameter['words'])}; " if parameter["words"] else ""
        yield parameter["name"], f"{parameter['doc']} [{words}{parameter['default']}]".lstrip()
    if template["mistakes"]:
        yield "(mistakes)", ", ".join(template["mistakes"])
