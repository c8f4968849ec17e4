"""What templates there are, as plain data."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..templates.catalog import find_template, template_names
from ..templates.framework.courses import find_course
from ..templates.framework.from_file import FROM_FILE
from ..templates.framework.problem import Parameter, Problem
from ..templates.framework.typed_values import plain, words_of
from ..templates.scenarios.definition import definition_of
from ..templates.scenarios.scenario import Scenario
from ..templates.worlds.variables import is_drawn, is_range


def describe_templates(
    names: Sequence[str] = (), course: str | None = None, home: Path = Path()
) -> list[dict[str, Any]]:
    """Describe the named templates, or a course's, or all of them with the own templates in `home`."""
    names = names or (find_course(course).topics if course else template_names(home))
    return [
        {
            "name": template.name,
            "title": template.title,
            "summary": template.summary(),
            **(_scenario(template) if issubclass(template, Scenario) else _python_template(template)),
            "mistakes": {name: mistake.message for name, mistake in template.mistakes.items()},
            "forms": json.loads(json.dumps(template.forms), parse_int=str, parse_float=str),
        }
        for template in (find_template(name, home) for name in names)
    ]


def _python_template(template: type[Problem]) -> dict[str, Any]:
    parameters = [
        {
            "name": name,
            "doc": parameter.doc,
            "words": words_of(parameter.kind),
            "default": _default(parameter),
        }
        for name, parameter in template.parameters.items()
    ]
    return {"wording": str(template.folder / "question.md"), "parameters": parameters, "parts": []}


def _scenario(template: type[Scenario]) -> dict[str, Any]:
    """Describe a scenario. Its variables stand in for parameters, since `set` and `choose` take them."""
    if not template.written_in_file:  # `scenario` itself
        return {"wording": "", "parameters": [], "parts": []}
    definition = definition_of(template.parameters[FROM_FILE].options[0])
    return {
        "wording": str(template.written_in_file.source),
        "parameters": [
            {"name": name, "doc": definition.meanings.get(name, ""), "words": [], "default": _values(data)}
            for name, data in definition.variables.table.items()
        ],
        "parts": [
            {"name": part.name, "ask": part.data["ask"], "points": plain(part.points)}
            for part in definition.parts
        ],
    }


def _values(variable: Any) -> str:
    if not is_drawn(variable):
        return f"default: {variable}"
    return f"drawn from {variable if is_range(variable) else _listed(variable)}"


def _listed(values: Sequence[object]) -> str:
    return ", ".join(map(_text, values))


def _text(value: object) -> str:
    """Write a value as `--set` takes it."""
    if isinstance(value, str) and "\n" not in value:
        return value
    return re.sub(r'"(-?\d+(?:\.\d+)?)"', r"\1", json.dumps(value, ensure_ascii=False))


def _default(parameter: Parameter[Any]) -> str:
    shown = _listed(plain(parameter.options))
    if parameter.is_option:
        return "optional" if shown in ("", "null", "[]", "{}") else f"default: {shown}"
    return f"drawn from {shown}" if shown else "drawn"
