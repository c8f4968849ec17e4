"""A Jinja template of this folder, with its stylesheet, as one offline page."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from ...generator.document.page import page
from ..grading.results import points_text
from .phrases import counted, how_often, percent, roughly

_FILES = Path(__file__).parent / "web"


def write_page(path: Path, layout: str, title: str, *, mock: bool, **names: object) -> None:
    template, style = _load(layout)
    body = template.render(names, mock=mock)
    path.write_bytes(page(f"MOCK · {title}" if mock else title, body, style=style))


@cache
def _load(layout: str) -> tuple[Template, str]:
    environment = Environment(
        loader=FileSystemLoader(_FILES),
        autoescape=True,
        auto_reload=False,
        optimized=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # These pages read attributes only, so Jinja need not be ready to try each as an item too.
    vars(environment).update(getattr=getattr)
    environment.filters.update(
        points=points_text, counted=counted, percent=percent, how_often=how_often, roughly=roughly
    )
    sheets = [(_FILES / f"{name}.css").read_text(encoding="utf-8") for name in ("shared", layout)]
    return environment.get_template(f"{layout}.html"), "".join(sheets)
