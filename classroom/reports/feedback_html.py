"""A student's feedback as a web page, with the classes of web/feedback.css."""

from base64 import b64encode
from functools import cache
from html import escape
from pathlib import Path

from ...generator.document.html import HtmlWriter
from ...generator.document.page import page
from ...generator.document.tree import AnswerSpace, Box, Option, Options
from ...templates.framework.parts import Part
from .feedback_tree import (
    Crop,
    Crops,
    Feedback,
    Line,
    Marked,
    Mistakes,
    Node,
    PartFrame,
    Rubric,
    RubricRow,
    Section,
    Solution,
    Verbatim,
    Verdict,
    Wording,
)
from .rubric_items import text_html

_PIXELS_PER_POINT = 4 / 3
_inlines = HtmlWriter().inlines


def feedback_page(feedback: Feedback) -> bytes:
    total, (question, points) = feedback.total, feedback.columns
    rows = (
        f'<tr><th scope="row"><a href="#question-{number}">{escape(section.title)}</a>{section.remark}</th>'
        f'<td class="number">{section.score}</td></tr>'
        for number, section in enumerate(feedback.sections, 1)
    )
    pieces = [
        *map(_node, feedback.warnings),
        f"<h1>{escape(feedback.heading)}</h1>",
        f'<p class="muted">{" · ".join(f"<bdi>{escape(text)}</bdi>" for text in feedback.recipient)}</p>',
        _node(total) if isinstance(total, Line) else f'<p class="total">{_bold(_inlines(total))}</p>',
        '<table class="list">',
        f'<thead><tr><th scope="col">{question}</th><th scope="col" class="number">{points}</th></tr>',
        "</thead>\n<tbody>",
        *rows,
        "</tbody>\n</table>",
        *(_section(section, number) for number, section in enumerate(feedback.sections, 1)),
    ]
    return page(feedback.title, "\n".join(pieces), style=_style())


@cache
def _style() -> str:
    folder = Path(__file__).with_name("web")
    return "".join((folder / name).read_text(encoding="utf-8") for name in ("shared.css", "feedback.css"))


def _bold(html: str) -> str:
    """Use `b` for a figure that stands out, since `strong` would mark it as urgent."""
    return html.replace("strong>", "b>")


def _section(section: Section, number: int) -> str:
    header = f'<header><h2>{escape(section.title)}</h2><p class="points">{section.score}</p></header>'
    return "\n".join([f'<section id="question-{number}">', header, *map(_node, section.nodes), "</section>"])


def _node(node: Node) -> str:
    match node:
        case Line(kind, content):
            return f'<p class="{"notice mock" if kind == "mock" else kind}">{_inlines(content)}</p>'
        case Wording():
            return node.html
        case PartFrame(wording, score, nodes):
            points = score and f'<p class="points">{score}</p>'
            header = f"<header><div>{wording.html}</div>{points}</header>"
            return "\n".join(['<div class="part">', header, *map(_node, nodes), "</div>"])
        case Verbatim(text, is_students):
            tag = '<pre class="typed">' if is_students else "<pre>"
            return f"{tag}<code>{escape(text)}</code></pre>"
        case Marked():
            return _MarkedBoxes(node).answer(node.space)
        case Solution(heading, wording):
            return f'<div class="solution"><h3>{heading}</h3>\n{wording.html}\n</div>'
        case Mistakes(caption, messages):
            paragraphs = "\n".join(f"<p>{escape(message)}</p>" for message in messages)
            return f'<div class="mistake">\n<p class="caption">{caption}</p>\n{paragraphs}\n</div>'
        case Crops(crops):
            return "\n".join(['<div class="written">', *map(_crop, crops), "</div>"])
        case Rubric(rows):
            return "\n".join(['<ul class="rubric">', *map(_rubric_row, rows), "</ul>"])


def _crop(crop: Crop) -> str:
    caption = f"<figcaption>{_bold(_inlines(crop.caption))}</figcaption>" if crop.caption else ""
    return (
        f'<figure><img src="data:image/jpeg;base64,{b64encode(crop.jpeg).decode()}" '
        f'width="{round(_PIXELS_PER_POINT * crop.width)}" alt="{escape(crop.alt)}">{caption}</figure>'
    )


def _rubric_row(row: RubricRow) -> str:
    outcome, sign, words = row.verdict
    return (
        f'<li class="{outcome}"><span class="verdict">{sign} {words}</span><div>{text_html(row.text)}</div>'
        f'<span class="points">{row.points}</span></li>'
    )


def _verdict(verdict: Verdict) -> str:
    return f'<span class="verdict"><span aria-hidden="true">{verdict.sign}</span> {verdict.words}</span>'


class _MarkedBoxes(HtmlWriter):
    def __init__(self, marked: Marked) -> None:
        self._values, self._verdicts = marked.values, marked.verdicts

    def answer(self, node: AnswerSpace) -> str:
        html, verdict = super().answer(node), self._verdicts[0]
        return (
            f'{html}<p class="{verdict.outcome}">{_verdict(verdict)}</p>'
            if isinstance(node, Options)
            else html
        )

    def box(self, part: Part, box: Box) -> str:
        value, verdict = escape(self._values[box.position]) or "&nbsp;", self._verdicts[box.position]
        return f'<span class="box marked {verdict.outcome}"><span>{value}</span> {_verdict(verdict)}</span>'

    def tick(self, part: Part, option: Option) -> str:
        shape = "tick round" if part.single else "tick"
        if option.name in self._values:
            return f'<span class="{shape} chosen" role="img" aria-label="you chose:"></span>'
        return f'<span class="{shape}"></span>'
