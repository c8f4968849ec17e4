"""A student's feedback as Typst source, for the functions in feedback.typ. Text is only ever a string."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...generator.document.tree import Box, Boxes, Inline, Link, Options
from ...generator.figures.typst import string
from ...generator.typesetting.images import saved
from ...generator.typesetting.typst import TypstWriter
from ...templates.pictures.figure import Image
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
    Solution,
    Verbatim,
    Wording,
)


def _array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"


def _strings(texts: Iterable[str]) -> str:
    return _array(map(string, texts))


class FeedbackWriter(TypstWriter):
    """Writes wording as it stands in the solutions. The handout gives only the page's size."""

    def feedback(self, feedback: Feedback) -> str:
        size, total, recipient = self.handout.size, feedback.total, _strings(feedback.recipient)
        paper = string("a4" if size.paper == "a4" else "us-letter")
        rows = _array(_strings([one.title + one.remark, one.score]) for one in feedback.sections)
        pieces = [
            '#import "/feedback.typ": *',
            f"show:feedback.with({string(feedback.title)},{paper},{size.font_size}pt,{recipient})",
            self._nodes(feedback.warnings),
            f"opening({string(feedback.heading)},{recipient})",
            self._node(total) if isinstance(total, Line) else f"total({self._inlines(total)})",
            f"contents({_strings(feedback.columns)},{rows})",
        ]
        for section in feedback.sections:
            pieces += [
                f"section({string(section.title)},{string(section.score)})",
                self._nodes(section.nodes),
            ]
        return "\n#".join(pieces)

    def _nodes(self, nodes: Sequence[Node]) -> str:
        return "{" + ";".join(map(self._node, nodes)) + "}"

    def _node(self, node: Node) -> str:
        match node:
            case Line(kind, content):
                return f"(lines.{kind})({self._inlines(content)})"
            case Wording(blocks):
                return self._blocks(blocks)
            case PartFrame(wording, score, nodes):
                return f"part({self._node(wording)},{string(score)},{self._nodes(nodes)})"
            case Verbatim(text):
                return f"verbatim({string(text.strip().expandtabs(4))})"
            case Marked():
                return _MarkedBoxes(self.handout, self.root, node).written()
            case Solution(heading, wording):
                return f"solution({string(heading)},{self._node(wording)})"
            case Mistakes(caption, messages):
                return f"mistakes({string(caption)},{_strings(messages)})"
            case Crops(crops):
                return f"crops({_array(map(self._crop, crops))})"
            case Rubric(rows):
                cells = (f"({_strings(r.verdict)},{self._blocks(r.text)},{string(r.points)})" for r in rows)
                return f"rubric({_array(cells)})"

    def _inline(self, node: Inline) -> str:
        if isinstance(node, Link):
            return f"link({string(node.url)},{self._inlines(node.content)})"
        return super()._inline(node)

    def _crop(self, crop: Crop) -> str:
        file = string("/" + saved(Image(crop.jpeg, crop.alt), self.root))
        return f"({file},{crop.width:.1f}pt,{string(crop.alt)},{self._inlines(crop.caption)})"


@dataclass
class _MarkedBoxes(TypstWriter):
    marked: Marked

    def written(self) -> str:
        return self._answer(self.marked.space)

    def _field(self, node: Boxes, box: Box, height: float) -> str:
        function = "marked-cell" if node.layout in ("matrix", "map") else "marked-box"
        value, verdict = self.marked.values[box.position], self.marked.verdicts[box.position]
        return f"{function}({string(value)},{_strings(verdict)})"

    def _options(self, node: Options) -> str:
        options = _array(
            f"({string(option.name)},{self._inlines(option.text) if option.text else 'none'},"
            f"{str(option.name in self.marked.values).lower()})"
            for option in node.options
        )
        return f"ticks({str(node.part.single).lower()},{options},{_strings(self.marked.verdicts[0])})"
