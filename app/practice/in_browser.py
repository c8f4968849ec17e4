"""The static site's stand-in for the server. The page's web worker calls `respond` under Pyodide."""

import json
import zlib
from functools import cache, lru_cache
from pathlib import Path

from ...templates.catalog import find_template
from ...templates.framework.courses import Conventions
from ...templates.framework.errors import InputError
from ...templates.framework.from_file import FROM_FILE
from ...templates.framework.problem import Problem
from ...templates.framework.rng import Rng
from ...templates.marking.marks import mark
from ...templates.marking.variant import Variant
from ...templates.scenarios.scenario import Scenario
from .checking import CALLS
from .demos import DEMOS

OWN_TEMPLATES = "own-templates"
"""The folder, beside the package, that an instructor's own templates are unpacked into."""


def record_of(variant: Variant) -> str:
    """Return the JSON from which the variant can be rebuilt without drawing and vetting."""
    problem = variant.problem
    return json.dumps([problem.name, problem.plain_params, vars(problem.conventions)])


def fingerprint(record: str) -> int:
    """Return a number by which the page knows whether saved work belongs to this variant."""
    return zlib.crc32(record.encode())


def respond(call: str, record: str, request: str) -> str:
    """Answer one call from the page. `request` and the result are JSON. A demonstration needs no `record`."""
    data = json.loads(request)
    try:
        return json.dumps(DEMOS[call](data) if call in DEMOS else CALLS[call](_restored(record), data))
    except InputError as error:
        return json.dumps({"error": str(error)})


def rehearse(record: str) -> None:
    """Mark the key and each known wrong answer, to run all the code that marking this question needs."""
    variant = _restored(record)
    for answer in (variant.key, *(answer for _, answer in variant.mistake_answers())):
        mark(variant, variant.typed(variant.round(answer)))


@lru_cache(maxsize=8)
def _restored(record: str) -> Variant:
    name, params, conventions = json.loads(record)
    template = Scenario if FROM_FILE in params else _template(name)
    return Variant(template(template.parse_params(params), Conventions(**conventions), Rng("restored")))


@cache
def _template(name: str) -> type[Problem]:
    return find_template(name, Path(__file__).parents[3] / OWN_TEMPLATES)
