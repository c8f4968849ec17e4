"""`bellmark feedback`: the PDFs, and the table for a mail merge."""

import re
import unicodedata
from html import unescape
from io import BytesIO
from pathlib import Path

import pytest
import tomlkit
from click.testing import CliRunner
from pypdf import PdfReader

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.templates.framework.errors import InputError
from support.classes import EXAM, Class, changed, mentions, read_csv, without, write_csv
from support.practice import write_template
from support.printing import pdf_text
from support.templates import FORMS


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def test_each_row_has_that_students_file_and_the_rest_are_named(tmp_path):
    emails = {
        "a/b": "a@example.edu",
        "A:B": "b@example.edu",
        "a-b": "",
        "two": "c@example.edu; d@example.edu",
    }
    emails |= {"waits": "e@example.edu", "away": "f@example.edu"}
    people = [
        {"id": id, "name": f"=Name({n})", "email": email} for n, (id, email) in enumerate(emails.items())
    ]
    course = Class(tmp_path, EXAM, 0, roster=write_csv(tmp_path / "people.csv", people))
    rows = without(
        changed(changed(course.key(), "waits", "q2", answer="3 or 4"), "A:B", "q2", answer="9"), "away"
    )
    arguments = ["feedback", str(course.exam), str(course.write(rows))]
    refused = CliRunner().invoke(cli, arguments)
    assert refused.exit_code == 1 and "(away)" in refused.output and not (tmp_path / "out" / "mail").exists()
    said = CliRunner().invoke(cli, [*arguments, "--exam-over"]).output
    for named in (
        "no email): a-b.",
        "not one address): two.",
        "pending): waits.",
        "no responses): away.",
        "PDFs: 4",
    ):
        assert named in said
    table = read_csv(tmp_path / "out" / "mail" / "mail-merge.csv")
    assert [list(row.values())[:5] for row in table] == [
        ["a@example.edu", "'=Name(0)", "a/b", "6", "6"],
        ["b@example.edu", "'=Name(1)", "A:B", "4", "6"],
    ]
    for number, row in enumerate(table):
        text = pdf_text(Path(row["file"]).read_bytes())
        assert set(re.findall(r"Name\((\d)", text)) == {str(number)} and f"{row['total']}outof6" in text


def test_a_shared_email_gets_neither_students_feedback(tmp_path):
    course = Class(tmp_path)
    write_csv(
        course.roster,
        [person | {"email": "S1@example.edu"} for person in course.people[:2]] + course.people[2:],
    )
    mailing = classroom.feedback(course.exam, course.write(course.key()), roster=course.roster)
    assert mailing.left_out == {"another student has the same email": ["001", "002"]}
    assert [row["id"] for row in read_csv(mailing.table)] == ["003"]


def test_no_file_outlasts_the_marks_that_it_shows(tmp_path):
    course = Class(tmp_path)
    first = classroom.feedback(course.exam, course.write(course.key()))
    rows = changed(changed(course.key(), "001", "q2", answer="9"), "002", "q2", answer="3 or 4")
    second = classroom.feedback(course.exam, course.write(rows))
    assert [pdf.exists() for pdf in first.pdfs.values()] == [False, False, True]
    assert set(second.folder.iterdir()) == {*second.pdfs.values(), second.table}
    assert mentions(course.grade(rows), "mail", "removed") and not second.folder.exists()
    assert not mentions(course.grade(rows), "removed")


def test_a_pdf_is_never_sent_without_its_wording(tmp_path):
    course = Class(tmp_path, students=1)
    course.edit("points = 2", 'points = 2\nwording = "<< nothing_such >>"')
    with pytest.raises(InputError, match=r"q2 .*nothing_such"):
        classroom.feedback(course.exam, course.write(course.key()))


def test_students_text_stays_text(tmp_path):
    write_template(tmp_path / "every-kind")
    typed = '")#panic("x") $y$ *z* \\ ] \U0010fffd ' + "w" * 300
    people = write_csv(tmp_path / "people.csv", [{"id": "x#1]", "name": '#panic("name") \U0010fffd'}])
    exam = 'self_quiz = "https://cs.example.edu/"\n[[questions]]\ntemplate = "every-kind"\n'
    course = Class(tmp_path, exam, 0, roster=people)
    rows = [row | {"answer": typed, "score": "0"} if row["part"] == "why" else row for row in course.key()]
    responses = course.write(rows, ("student", "question", "part", "answer", "score"))
    (pdf,) = (path.read_bytes() for path in classroom.feedback(course.exam, responses).pdfs.values())
    assert squeezed(typed.replace("\U0010fffd", "[U+10FFFD]")) in pdf_text(pdf)
    assert '#panic("name")[U+10FFFD]·x#1]' in pdf_text(pdf)
    links = [
        note.get_object()["/A"]["/URI"]
        for page in PdfReader(BytesIO(pdf)).pages
        for note in page.annotations or ()
    ]
    assert links == ["https://cs.example.edu/#/question/general/every-kind"]


def test_the_pdf_says_what_the_page_says_for_every_form(tmp_path):
    write_template(tmp_path / "every-kind")
    forms = [*FORMS.values(), ("every-kind", {})]
    questions = [{"id": f"q{at}", "template": name, "set": pins} for at, (name, pins) in enumerate(forms)]
    course = Class(tmp_path, tomlkit.dumps({"questions": questions}), students=1)
    mock = classroom.simulate(course.exam, tmp_path / "mock.csv").path
    mailing = classroom.feedback(course.exam, mock)
    assert mailing.table is None and [path.suffix for path in mailing.folder.iterdir()] == [".pdf"]
    page = (classroom.grade(course.exam, mock).folder / "feedback" / "001.html").read_text(encoding="utf-8")
    body = re.sub(r"<(math|svg).*?</\1>", "<>", page.partition("<main>")[2], flags=re.S)
    body = re.sub(r'<p class="in-words".*?</p>', "", body)  # Only a phone shows a diagram in words.
    text = re.sub(r"Student1·001\d+/\d+", "", pdf_text(mailing.pdfs["001"].read_bytes()))
    pieces = {squeezed(unescape(piece)) for piece in re.split(r"<[^>]*>", body)}
    assert {"terminal", "wrong", "Workedsolution", "Mockresults."} <= pieces
    assert not [piece for piece in pieces if piece not in text]
