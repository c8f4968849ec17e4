"""One offline web page per paper, and one for its solutions."""

import re
from functools import cache
from html import escape
from pathlib import Path

from ...templates.framework.parts import Part
from ..document.html import HtmlWriter, to_html
from ..document.page import page
from ..document.tree import Asked, Box, Boxes, Options
from ..exam.papers import PrintRun
from ..pages.cutting import Placed
from ..pages.handout import EXTRA_ROOM, Handout, Section, write_each
from ..pages.sizes import LARGE_FONT_SIZE, PageSize, action_names
from . import Format


class _UnderTitle(HtmlWriter):
    heading_level = 1


class _OnPaper(HtmlWriter):
    """Writes a policy as circles to fill in."""

    def box(self, part: Part, box: Box) -> str:
        if part.holds != "action":
            return super().box(part, box)
        circles = (
            f'<span>{escape(name)}<span class="tick round"></span></span>' for name in action_names(part)
        )
        return f'<span class="box actions">{"".join(circles)}</span>'


def write(run: PrintRun, folder: Path) -> None:
    write_each(run, folder, ".html", "HTML", _write_page)


def _write_page(handout: Handout, path: Path) -> None:
    title = f"{handout.title} · {handout.recipient}"
    path.write_bytes(page(title, handout_html(handout), style=handout_css(handout)))


def handout_html(handout: Handout) -> str:
    fields = "".join(
        f"<div><dt>{caption}</dt>"
        + (f"<dd><bdi>{escape(text)}</bdi></dd></div>" if text else '<dd class="blank"></dd></div>')
        for caption, text in handout.fields
    )
    pieces = [
        f'<header class="paper"><h1>{escape(handout.title)}</h1>'
        f'<p class="muted">{escape(handout.subtitle)}</p>',
        f"<dl>{fields}<div><dt>Paper code</dt><dd><code>{handout.code}</code></dd></div></dl></header>",
        f'<p class="how muted">{handout.how_to_answer}</p>' if handout.how_to_answer else "",
        f'<div class="cover">{_UnderTitle().blocks(handout.cover)}</div>' if handout.cover else "",
        _UnderTitle().blocks(handout.instructions),
        *(_section(section, handout.size) for section in handout.sections),
        *[f'<h2 class="new-page in-print">{EXTRA_ROOM}</h2>'] * handout.extra_pages,
    ]
    return "\n".join(filter(None, pieces))


def _section(section: Section, size: PageSize) -> str:
    names = f"<span>{escape(section.id)}</span> · <span>code <code>{section.code}</code></span>"
    opening, *rest = section.placed or [Placed(section.wording)]
    pieces = [
        f'<section class="{"question new-page" if opening.starts_page else "question"}"><header>'
        f"<h2>{escape(section.heading)}</h2>"
        f'<p class="muted"><span>{section.points}</span> · {names}</p></header>',
        to_html(opening.wording),
    ]
    for placed in rest:
        if placed.starts_page:
            heading = f"<p>{escape(section.continued)}</p><p>{names}</p>"
            pieces.append(f'<header class="continued new-page in-print muted">{heading}</header>')
        pieces += [to_html(placed.wording), _part(placed.asked, placed, size) if placed.asked else ""]
    if section.solution:
        pieces.append(f'<div class="solution"><h3>Solution</h3>\n{to_html(section.solution)}</div>')
    return "\n".join(filter(None, pieces)) + "</section>"


def _part(asked: Asked, placed: Placed, size: PageSize) -> str:
    room, boxes = '<div class="work"></div>', _OnPaper().answer(asked.answer)
    columns = size.boxes_per_row(asked.answer) if isinstance(asked.answer, Boxes) else 1
    sizes = f"--room:{placed.room:.2f}cm;--prose:{placed.box_height:.2f}cm;--columns:{columns}"
    label = f'<b class="label">{asked.label}</b> ' if asked.label else ""
    rest = boxes + room if isinstance(asked.answer, Options) else room + boxes
    return f'<div class="asked" style="{sizes}">{label}<div>{to_html(asked.with_points)}\n{rest}</div></div>'


def handout_css(handout: Handout) -> str:
    recipient = re.sub(r"[^\w ·]", lambda match: f"\\{ord(match[0]):06x} ", handout.recipient)
    large = f"html {{ font-size: {LARGE_FONT_SIZE}pt; }}\n" if handout.large_print else ""
    return (
        f"{_paper_css()}{large}@page {{ size: {handout.size.paper}; "
        f'@bottom-left {{ content: "{recipient}"; }} '
        f'@bottom-center {{ content: "Paper {handout.code}"; }} }}\n'
    )


@cache
def _paper_css() -> str:
    return (Path(__file__).parent / "paper.css").read_text(encoding="utf-8")


FORMAT = Format(write, per_student=True, separate_papers=True, extra_papers=["spare"])
