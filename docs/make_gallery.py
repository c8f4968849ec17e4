"""Write docs/gallery.md and its pictures from the templates themselves. Needs pdftoppm.

With --check, only exit with 1 if the page is out of date or a picture is missing.
"""

import subprocess
import sys
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from bellmark.classroom import build
from bellmark.generator.listing import describe_templates
from bellmark.generator.preview import sample_question, showable
from bellmark.templates.catalog import find_template, story_names
from bellmark.templates.scenarios.scenario import Scenario

DOCS = Path(__file__).parent
PAGES_PER_ROW = 2
INTRODUCTION = """# Gallery

Each built-in question, with one variant as it prints. `set` pins any parameter or variable and `choose`
narrows it, as [the exam file](exam-file.md) describes. To try one:

```console
$ bellmark show race-car --solution
$ bellmark show move-stay --set form=cycle --solution
```

`python docs/make_gallery.py` writes this page from the templates.
"""
STORIES = """## Story scenarios

Each [scenario](scenarios.md) is a whole exam question of 15 to 25 minutes: one story, with parts that build
on each other. `drop` leaves out parts by name, and `bellmark copy NAME` gives you the file to edit.
"""
TEMPLATES = """## Templates

Each template drills one skill.
"""


def heading(template: dict[str, Any]) -> str:
    name = template["name"]
    return f"### {name}\n\n{template['summary']}\n\n![A {name} question as printed](images/{name}.png)\n"


def story_section(story: dict[str, Any]) -> Iterator[str]:
    yield heading(story)
    yield "| Part | Ask | Points |\n| --- | --- | --- |"
    for part in story["parts"]:
        yield f"| `{part['name']}` | `{part['ask']}` | {part['points']} |"
    variables = (f"`{variable['name']}`" for variable in story["parameters"])
    yield f"\nVariables: {', '.join(variables)}.\n"


def section(template: dict[str, Any]) -> Iterator[str]:
    yield heading(template)
    yield "| Parameter | Meaning | Unless set |\n| --- | --- | --- |"
    for parameter in template["parameters"]:
        words = ", ".join(f"`{word}`" for word in parameter["words"])
        meaning = parameter["doc"] + (words and f" Words: {words}.")
        cells = (f"`{parameter['name']}`", meaning, parameter["default"].removeprefix("default: "))
        yield f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"
    problem = find_template(template["name"])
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


def draw(exam: dict[str, Any], target: Path, *, most_pages: int = 4) -> None:
    """Save a paper's pages side by side."""
    from PIL import Image, ImageOps

    for question in exam["questions"]:
        # Pinned to a preview's values, so that no picture shows a variant that an exam could have.
        sample = sample_question(question["template"], question.get("set"), exam.get("course"))
        problem = next(showable(sample, seed="gallery")).variant.problem
        params = problem.plain_params
        if isinstance(problem, Scenario):
            params = {name: params["variables"][name] for name in problem.definition.variables.drawn}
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
        command = ["pdftoppm", "-r", "80", "-png", "-l", str(most_pages), pdf, path.with_name("page")]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
        pages = [ImageOps.expand(Image.open(page), 1, "silver") for page in sorted(path.parent.glob("*.png"))]
    (width, height), rows = pages[0].size, ceil(len(pages) / PAGES_PER_ROW)
    sheet = Image.new("RGB", (width * min(len(pages), PAGES_PER_ROW), height * rows), "white")
    for number, page in enumerate(pages):
        sheet.paste(page, (number % PAGES_PER_ROW * width, number // PAGES_PER_ROW * height))
    sheet.quantize(32).save(target, optimize=True)


def main() -> None:
    templates = describe_templates(home=DOCS)
    stories = (line for template in templates if template["parts"] for line in story_section(template))
    drills = (line for template in templates if not template["parts"] for line in section(template))
    text = "\n".join([INTRODUCTION, STORIES, *stories, TEMPLATES, *drills])
    pictures = {template["name"]: DOCS / "images" / f"{template['name']}.png" for template in templates}
    if "--check" in sys.argv:
        if (DOCS / "gallery.md").read_text("utf-8") != text or not all(map(Path.exists, pictures.values())):
            sys.exit("The gallery is out of date: run python docs/make_gallery.py")
        return
    (DOCS / "gallery.md").write_text(text, "utf-8")
    for name, picture in pictures.items():
        pins = find_template(name).forms["choice"] if name == "fixed" else {}
        points = {} if name in story_names() else {"points": 6}
        draw({"title": "Quiz", "questions": [{"template": name, **points, "set": pins}]}, picture)
    midterm = tomlkit.parse((DOCS.parent / "examples" / "midterm" / "exam.toml").read_text("utf-8"))
    midterm = midterm.unwrap()
    midterm["questions"].insert(0, {"template": "race-car", "id": "race"})
    draw(midterm, DOCS / "images" / "first-page.png", most_pages=1)


if __name__ == "__main__":
    main()
