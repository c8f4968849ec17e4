"""A class whose papers are "scanned" straight into the store, with whatever readings a test asks for."""

import shutil
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from itertools import count

from PIL import Image, ImageDraw

from bellmark import classroom
from bellmark.classroom.desk.deciding import Entered
from bellmark.classroom.scans.records import Page, Reading, ReadPage
from bellmark.classroom.scans.store import Scans
from bellmark.generator.issuing.layout_file import read_layouts
from bellmark.graders import format_number
from bellmark.templates.framework.rounding import rounded

from .classes import Class, read_csv

NUMBERS = """
spares = 1

[[questions]]
id = "q1"
template = "move-stay"
points = 4

[[questions]]
id = "q2"
template = "discounted-sum"
points = 2
"""
ESSAY = """
[[questions]]
id = "q3"
template = "scenario"
story = "A robot may stay or go."

[[questions.parts]]
name = "why"
ask = "explain"
text = "Why is the discount below 1?"
rubric = [["says that the sum stays finite", 2], ["gives an example", 1]]
"""


class ScannedClass(Class):
    def __init__(self, folder, exam=NUMBERS, students=3, **options):
        super().__init__(folder, exam, students, to="pdf", **options)
        self._scans = count(1)

    def copy_to(self, folder):
        """Building PDFs is slow, so tests share one built class, and each works in a copy."""
        shutil.copytree(self.folder, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("out"))
        copy = object.__new__(ScannedClass)
        copy.__dict__.update(vars(self), folder=folder, _scans=count(1))
        copy.exam, copy.review, copy.roster = (folder / p.name for p in (self.exam, self.review, self.roster))
        return copy

    @property
    def store(self):
        return Scans.open(self.folder / "exam.scans", create=True)

    def right(self, recipient, question, cell=0):
        """The right text for a box of a question's first part."""
        variant = self.issued.item(self.paper(recipient).variants[question]).variant
        return _text(next(iter(variant.key.values()))[cell])

    def scan(self, recipient, boxes=None, *, without=(), only=None, mock=False, **fields):
        """Adds a paper with right, confident readings. `boxes` maps (question, cell) to (text, doubt)."""
        paper, issued = self.paper(recipient), self.issued
        layout = [x for x in read_layouts(self.folder / "exam.layouts").values() if x.paper == paper.code][-1]
        pages = []
        for number, printed in enumerate(layout.pages, 1):
            questions = {field.question for field in printed}
            if questions & set(without) or (only and only not in questions):
                continue
            name = f"scan-{next(self._scans)}"
            readings = []
            for at, field in enumerate({field[:3]: field for field in printed}.values()):
                key = issued.item(layout.variants[field.question]).variant.key[field.part]
                right = (_text(key[field.cell]), "") if key else ("", "prose")
                text, doubt = (boxes or {}).get((field.question, field.cell), right)
                readings.append(Reading(f"{name}-{at}", *field[:4], field[5:], text, 0.99, doubt))
            page = Page(name, "stack.pdf", number, "", "", paper.code, layout.id, number, len(layout.pages))
            crops = tuple(_crop(recipient, reading) for reading in readings)
            read = ReadPage(replace(page, **fields), b"page", tuple(readings), crops)
            pages.append(self.store.add(read, mock=mock))
        return pages

    def grade_scans(self, *more, **options):
        return classroom.grade(self.exam, [self.folder / "exam.scans", *more], **options)

    def result(self, student):
        results = classroom.score(self.exam, self.folder / "exam.scans")
        return next(result for result in results.students if result.student.id == student)

    def states(self, student, question):
        """Grades, and returns the state of each box in readings.csv."""
        self.grade_scans()
        rows = read_csv(self.folder / "exam.scans" / "readings.csv")
        return [row["state"] for row in rows if (row["student"], row["question"]) == (student, question)]

    def desk(self, *responses):
        return classroom.open_desk(self.exam, responses)


def _crop(recipient, reading):
    """A JPEG of the reading's text, whose comment says whose it is."""
    picture, data = Image.new("L", [round(side) + 20 for side in reading.area[2:]], 255), BytesIO()
    ImageDraw.Draw(picture).text((20, 20), reading.text)
    picture.save(data, "JPEG", comment=f"crop of {recipient} {reading.id}.")
    return data.getvalue()


def _text(cell):
    return format_number(rounded(cell, 4)) if isinstance(cell, Fraction) else str(cell)


def entered(task, **decision):
    return Entered(task["id"], task["seen"], **decision)


def decide(desk, queue, marker="ann", **decision):
    """Takes a queue's next screen and saves it. A box is confirmed as it reads, unless a reading is given."""
    screen = desk.take(marker, queue)["screen"]
    entries = [entered(task, **(decision or {"reading": task["text"]})) for task in screen["tasks"]]
    saved = desk.save(marker, entries)
    assert not (saved.errors or saved.clashes), saved
    return screen


def left(desk):
    """Each queue's open work."""
    return {
        queue["name"]: queue["open"]
        for queue in desk.overview()["queues"]
        if queue["needed"] and queue["open"]
    }
