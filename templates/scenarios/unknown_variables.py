"""The error for an unknown variable. A variable means what the scenario uses it for, whatever its name."""

from collections.abc import Collection, Mapping
from typing import Any

from ..framework.errors import InputError
from ..framework.textbook_names import did_you_mean, unknown_parameter

_NUMBERS = ("discount", "alpha", "epsilon", "temperature", "horizon", "slip", "step_reward")
"""The keys whose text names a variable. Under `policy`, the same word would be an action."""


def unknown_variable(name: str, variables: Collection[str], scenario: Mapping[str, Any]) -> InputError:
    def variable_under(key: str, table: Mapping[str, Any]) -> str:
        value = str(table.get(key, "")).strip()
        return value if value in variables else ""

    def advise(key: str) -> str:
        if key not in _NUMBERS:
            return ""
        if variable := variable_under(key, scenario):
            return did_you_mean(variable)
        in_parts = {variable_under(key, part) for part in scenario["parts"]} - {""}
        if len(in_parts) == 1:
            return f"{did_you_mean(in_parts.pop())} A part uses it as its {key}"
        if key in scenario:
            return f"the scenario has {key} = {scenario[key]}, which is not a variable"
        return ""

    return unknown_parameter("variable", name, variables, advise)
