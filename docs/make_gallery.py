"""Write docs/gallery.md and its pictures from the templates themselves. Needs pdftoppm.

With --check, only exit with 1 if the page is out of date or a picture is missing.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from bellmark.classroom import build
from bellmark.generator.listing import describe_templates
from bellmark.generator.preview import sample_question, showable
from bellmark.templates.catalog import find_template

DOCS = Path(__file__).parent
TITLE_HEIGHT, FOOTER_HEIGHT = 175, 70  # pixels
INTRODUCTION = """# Gallery

Each template, with one variant as it prints. `set` pins any parameter and `choose` narrows it, as
[the exam file](exam-file.md) describes. To try one:

```console
$ bellmark show move-stay --set form=cycle --solution
```

`python docs/make_gallery.py` writes this page from the templates.
"""


def section(template: dict[str, Any]) -> Iterator[str]:
    name = template["name"]
    yield f"## {name}\n\n{template['summary']}\n\n![A {name} question as printed](images/{name}.png)\n"
    yield "| Parameter | Meaning | Unless set |\n| --- | --- | --- |"
    for parameter in template["parameters"]:
        cells = (f"`{parameter['name']}`", parameter["doc"], parameter["default"].removeprefix("default: "))
        yield f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"
    problem = find_template(name)
    if not problem.is_own_content():
        forms = (f"`{inline(pins)}`" for pins in problem.forms.values())
        yield f"\nOther forms, as values of `set`: {', '.join(forms)}."
    if template["mistakes"]:
        yield f"\nKnown mistakes: {', '.join(f'`{mistake}`' for mistake in template['mistakes'])}."
    yield ""


def inline(pins: Any) -> str:
    table = tomlkit.inline_table()
    table.update(pins)
    return table.as_string()


def draw(exam: dict[str, Any], target: Path, *, whole_page: bool = False) -> None:
    """The first page of a paper: whole, or cut to what lies above its footer."""
    from PIL import Image, ImageOps

    for question in exam["questions"]:
        # Pinned to a preview's values, so that no picture shows a variant that an exam could have.
        sample = sample_question(question["template"], question.get("set"), exam.get("course"))
        params = next(showable(sample, seed="gallery")).variant.problem.plain_params
        question["set"] = {name: value for name, value in params.items() if value is not None}
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "exam.toml"
        path.write_text(tomlkit.dumps(exam), "utf-8")
        roster = DOCS.parent / "examples" / "midterm" / "roster.csv"
        pdf = (
            build(path, roster=roster, only=["1001"], seed="gallery", to="pdf").folder
            / "students"
            / "1001.pdf"
        )
        subprocess.run(
            ["pdftoppm", "-r", "96", "-png", "-singlefile", pdf, path.with_name("page")], check=True
        )
        page = Image.open(path.with_name("page.png")).convert("RGB")
    if not whole_page:
        body = page.crop((0, TITLE_HEIGHT, page.width, page.height - FOOTER_HEIGHT))
        page = ImageOps.expand(body.crop(ImageOps.invert(body).getbbox()), 16, "white")
    page.quantize(32).save(target, optimize=True)


def main() -> None:
    templates = describe_templates(home=DOCS)
    text = "\n".join([INTRODUCTION, *(line for template in templates for line in section(template))])
    pictures = {template["name"]: DOCS / "images" / f"{template['name']}.png" for template in templates}
    if "--check" in sys.argv:
        if (DOCS / "gallery.md").read_text("utf-8") != text or not all(map(Path.exists, pictures.values())):
            sys.exit("The gallery is out of date: run python docs/make_gallery.py")
        return
    (DOCS / "gallery.md").write_text(text, "utf-8")
    for name, picture in pictures.items():
        pins = find_template(name).forms["choice"] if name == "fixed" else {}
        draw({"questions": [{"template": name, "points": 4, "space": 0, "set": pins}]}, picture)
    midterm = tomlkit.parse((DOCS.parent / "examples" / "midterm" / "exam.toml").read_text("utf-8"))
    draw(midterm.unwrap(), DOCS / "images" / "first-page.png", whole_page=True)


if __name__ == "__main__":
    main()
