"""A small built exam, with its files, for tests of grading."""

import csv
import re
import shlex
from pathlib import Path

from click.testing import CliRunner
from openpyxl import load_workbook

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.generator.exam_file import load_exam
from bellmark.generator.issuing.issued_exam import IssuedExam
from bellmark.generator.issuing.lock import read_lock

EXAM = """
[[questions]]
id = "q1"
template = "move-stay"
points = 4

[[questions]]
id = "q2"
template = "discounted-sum"
points = 2
"""
LONG = ("student", "question", "part", "answer")
CODED = (*LONG, "code")


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, columns=None, **dialect):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns or list(rows[0]), extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


class Class:
    """Students 001, 002 and so on, with a paper each; or, with `variants`, nameless versions."""

    def __init__(self, folder, exam=EXAM, students=3, **options):
        self.folder = folder
        self.exam, self.review = folder / "exam.toml", folder / "exam.review.csv"
        self.roster = folder / "roster.csv"
        self.exam.write_text(exam, encoding="utf-8")
        self.people = [
            {"id": f"{number:03}", "name": f"Student {number}", "email": f"s{number}@example.edu"}
            for number in range(1, students + 1)
        ]
        if students:
            options["roster"] = write_csv(self.roster, self.people)
        self.build(seed=1, **options)

    def build(self, **options):
        return classroom.build(self.exam, **{"to": "html", **options})

    def edit(self, old, new):
        text = self.exam.read_text(encoding="utf-8")
        assert old in text
        self.exam.write_text(text.replace(old, new, 1), encoding="utf-8")

    @property
    def issued(self):
        return IssuedExam(load_exam(self.exam), read_lock(self.exam.with_suffix(".lock")))

    def paper(self, recipient, sitting=""):
        papers = self.issued.lock.current_papers(sitting).values()
        return next(paper for paper in papers if paper.recipient == recipient)

    def key(self, subfolder=""):
        """Right answers, as long-form rows."""
        return read_csv(self.folder / "out" / subfolder / "instructor" / "key.csv")

    def write(self, rows, columns=LONG, name="responses.csv"):
        return write_csv(self.folder / name, rows, columns)

    def grade(self, rows, columns=LONG, **options):
        return classroom.grade(self.exam, self.write(rows, columns), **options)

    def scores(self):
        return {row["student"]: row for row in read_csv(self.folder / "out" / "grades" / "scores.csv")}

    def totals(self):
        return {student: row["total"] for student, row in self.scores().items()}

    def decide(self, copy=None, **cells):
        """Fill in the first open row of the review file, or of a TA's copy of it."""
        rows = read_csv(self.review)
        next(row for row in rows if not row["reading"] and not row["score"]).update(cells)
        write_csv(self.folder / f"exam.review-{copy}.csv" if copy else self.review, rows)


def changed(rows, student, question=None, /, **cells):
    """The rows, with other cells for one student, or for one of their questions."""
    return [
        row | cells if row["student"] == student and question in (None, row["question"]) else row
        for row in rows
    ]


def without(rows, student, question=None):
    return [row for row in rows if row["student"] != student or question not in (None, row["question"])]


def mentions(graded, *words):
    return any(all(word in note for word in words) for note in graded.notes)


def follow(message, words):
    """Run the one command in a message, or in some notes, that has these words."""
    text = "\n".join(message.notes) if hasattr(message, "notes") else str(message)
    (command,) = [line for line in re.findall(r"^ +bellmark (.*)", text, re.MULTILINE) if words in line]
    result = CliRunner().invoke(cli, shlex.split(command))
    assert result.exit_code == 0, result.output
    return result.output


class EntrySheet:
    """A TA's copy of an entry sheet."""

    def __init__(self, path):
        self.book = load_workbook(path)
        self.page = self.book.active
        header = next(row for row in self.page.iter_rows() if row[0].value == "Print order")
        self.headers = [cell.value for cell in header]
        rows = self.page.iter_rows(min_row=header[0].row + 1)
        self.rows = [dict(zip(self.headers, row, strict=True)) for row in rows]

    def __contains__(self, student):
        return self.row(student) is not None

    def row(self, student):
        """By a student's id, or a spare's label."""
        return next(
            (r for r in self.rows if student in (r["Student ID"].value, r["Print order"].value)), None
        )

    def enter(self, student, question, *texts):
        """One text for each box; or a key's answer, which is split into its cells."""
        texts = [cell for text in texts for cell in text.replace("\n", ", ").split(", ")]
        for cell, text in zip(self.boxes(student, question).values(), texts, strict=True):
            cell.value = text or None

    def boxes(self, student, question):
        """The cells of one question at which Tab stops, by header; or all of them, if it stops at none."""
        cells = {header: cell for header, cell in self.row(student).items() if header.split()[0] == question}
        return {header: cell for header, cell in cells.items() if not cell.protection.locked} or cells

    def save(self, path):
        self.book.save(path)
        return path
