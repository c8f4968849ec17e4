"""Students who take a Canvas quiz, and the same answers as a plain response file."""

import csv
import re
from fractions import Fraction
from html import escape
from random import Random

from bellmark.graders import format_number
from bellmark.templates.framework.parts import labels_of

from .canvas_quiz import BLANKS, ESSAY, NUMBER, Quiz
from .classes import CODED, Class

EXAM = """
title = "Midterm"

[[questions]]
id = "q1"
template = "move-stay"
points = 4

[[questions]]
id = "q2"
template = "discounted-sum"
points = 2

[[questions]]
id = "q3"
template = "move-stay"
points = 3
typed_box = true
"""


def users(count):
    return [
        {
            "id": 100 + n,
            "name": f"Student {n}",
            "sis_user_id": f"{n:03}",
            "login_id": f"s{n}",
            "email": f"s{n}@example.edu",
        }
        for n in range(1, count + 1)
    ]


class CanvasClass(Class):
    def __init__(self, folder, exam=EXAM, students=0, variants=3):
        super().__init__(folder, exam, students, to="canvas", variants=variants)
        self.package = (folder / "out" / "instructor" / "canvas.zip").read_bytes()
        self.rng = Random(1)
        self.plain = []
        self._built, self._variants = self.issued, {}
        self._for_text_boxes = {}

    def quiz(self):
        return Quiz(self.package)

    def variant(self, question):
        if question.code not in self._variants:
            self._variants[question.code] = self._built.item(question.code).variant
        return self._variants[question.code]

    def right(self, question):
        if not question.code:
            return self._in_text_box(question)
        variant = self.variant(question)
        return self.entered(question, variant.round(variant.key))

    def wrong(self, question):
        if not question.code:
            return self._in_text_box(question)
        variant = self.variant(question)
        return self.entered(
            question,
            {name: [1000 + cell for cell in cells] for name, cells in variant.round(variant.key).items()},
        )

    def sit(self, quiz, people):
        """Right, mistaken, partly blank or skipped, at random."""
        for user in people:
            quiz.take(user, lambda question, user=user: self._varied(user, question), self.rng)

    def save(self, rows, name="analysis.csv", encoding="utf-8", **dialect):
        with (self.folder / name).open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **dialect).writerows(rows)
        return self.folder / name

    def plain_file(self):
        return self.write(self.plain, CODED)

    def _in_text_box(self, question):
        """What the student worked out for this box while reading the question before it."""
        return self._for_text_boxes.get(re.search(r"Text box (\d+)", question.stem)[1])

    def _varied(self, user, question):
        if not question.code:
            return self._in_text_box(question)
        variant, luck = self.variant(question), self.rng.random()
        mistakes = [sheet for _, sheet in variant.mistake_answers()] if luck < 0.4 else []
        sheet = dict(variant.round({**variant.key, **self.rng.choice(mistakes)} if mistakes else variant.key))
        if luck > 0.8 and question.kind == BLANKS:
            sheet = {
                name: [None if self.rng.random() < 0.3 else c for c in cells] for name, cells in sheet.items()
            }
        if 0.4 < luck < 0.5:
            sheet = {name: [None] * len(cells) for name, cells in sheet.items()}
        for name in variant.parts:
            row = {"student": user["id"], "question": "", "part": name, "code": question.code}
            self.plain.append(row | {"answer": _written(variant, name, sheet)})
        if all(cell is None for cells in sheet.values() for cell in cells):
            self._for_text_boxes = {}
            return None
        return self.entered(question, sheet, decimal_comma=0.5 < luck < 0.6)

    def entered(self, question, sheet, decimal_comma=False):
        variant = self.variant(question)
        if question.kind == ESSAY:
            texts = [escape(_written(variant, name, sheet)).replace("\n", "<br>") for name in variant.parts]
            labels = [f"({letter}) " * (len(texts) > 1) for letter in "abcdefghij"]
            return "".join(f"<p>{label}{text}</p>" for label, text in zip(labels, texts, strict=False))
        names = {label: name for name, label in labels_of(variant.parts.values()).items()}
        boxed = {names[label]: box for label, box in re.findall(r"(\(\w\)) in text box (\d+)", question.stem)}
        texts = {box: _written(variant, name, sheet) for name, box in boxed.items()}
        self._for_text_boxes = {box: f"<p>{escape(text)}</p>" for box, text in texts.items() if text}
        cells = [cell for name in variant.parts if name not in boxed for cell in sheet[name]]
        if question.kind == NUMBER:
            return format_number(cells[0])
        if question.kind == BLANKS:
            return [_in_blank(cell, decimal_comma) for cell in cells]
        (part,) = variant.parts.values()
        shown = dict(zip([*part.options, None], question.choices, strict=False))
        return [text for option, text in shown.items() if option in (cells[0] or {None})]


def _written(variant, name, sheet):
    cells = sheet[name]
    return variant.graders[name].write(cells) if any(cell is not None for cell in cells) else ""


def _in_blank(cell, decimal_comma):
    if isinstance(cell, Fraction):
        text = format_number(cell)
        # With three decimals the comma could mark thousands.
        return text.replace(".", ",") if decimal_comma and len(text.partition(".")[2]) != 3 else text
    return "" if cell is None else " and ".join(sorted(cell)) or "none"
