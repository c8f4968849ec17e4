import tomllib
from dataclasses import replace

import pytest
from openpyxl import Workbook

from bellmark import classroom
from bellmark.classroom.grading.splitting import split_parts
from bellmark.classroom.responses.columns.headers import Column, Headers
from bellmark.classroom.responses.records import Respondent, Response
from bellmark.classroom.responses.typed_codes import with_typed_code
from bellmark.templates.framework.errors import InputError
from bellmark.templates.framework.parts import Part
from support.classes import EXAM, LONG, Class, changed, mentions, read_csv

TRACE = '[[questions]]\nid = "q11"\ntemplate = "q-learning-trace"\nset = { ask = "table" }\n'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"))


@pytest.fixture(scope="module")
def headers(tmp_path_factory):
    return Headers(Class(tmp_path_factory.mktemp("headers"), EXAM + TRACE, students=1).issued)


def totals(course, path):
    return [student.total for student in classroom.score(course.exam, path).students]


def wide(course, student, first, second, **others):
    answers = {(row["student"], row["question"]): row["answer"] for row in course.key()}
    rows = [
        {**others, student: p["email"], first: answers[p["id"], "q1"], second: answers[p["id"], "q2"]}
        for p in course.people
    ]
    return course.write(rows, list(rows[0]))


@pytest.mark.parametrize(
    ("header", "column"),
    [
        ("Student ID", Column("student")),
        ("What is your student ID?", Column("student")),
        ("Paper code (top right)", Column("code")),
        ("Q1: Give the optimal Q matrix", Column("answer", "q1", "q")),
        ("Question 2 (2 points)", Column("answer", "q2", "return")),
        ("q1_B_stay", Column("answer", "q1", "q", "B, stay")),
        ("q1_1", Column("answer", "q1", "q", 0)),
        ("Q1: the matrix [A, move]", Column("answer", "q1", "q", "A, move")),
        ("q1 code", Column("code", "q1")),
        ("Q1: the matrix [Score]", Column("ignore")),
        ("q11.policy", Column("answer", "q11", "policy")),
        ("Q11 (b) greedy actions", Column("answer", "q11", "policy")),
        ("q11 (b) [A]", Column("answer", "q11", "policy", "A")),
        ("Q11a", Column("answer", "q11", "table")),
        ("Q11: A trace", Column("answer", "q11")),
        ("q11 policy [A]", Column("answer", "q11", "policy", "A")),
        ("q11 table score (of 3)", Column("score", "q11", "table", out_of="3")),
        ("Q12", None),
        ("Favourite colour", None),
    ],
)
def test_headers(headers, header, column):
    assert headers.column(header) == column


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_long_file_however_it_was_saved(course, separator, encoding):
    rows = [[row[name] for name in ("student", "question", "answer")] for row in course.key()]
    rows = [["Réponses"], [], ["STUDENT ", "Question", "Answer"], *rows[:2], ["", "", ""], *rows[2:]]
    path = course.folder / "saved.csv"
    path.write_bytes(
        "\r\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows).encode(encoding)
    )
    assert totals(course, path) == [6, 6, 6]


def test_a_workbook_with_a_sheet_per_question(course):
    book = Workbook()
    book.active.append(["Typed by the TAs"])
    for question in ("q1", "q2"):
        sheet = book.create_sheet(question)
        sheet.append(["ID", question])
        for row in course.key():
            if row["question"] == question:
                sheet.append([int(row["student"]), row["answer"]])
    book.save(course.folder / "book.xlsx")
    assert totals(course, course.folder / "book.xlsx") == [6, 6, 6]


def test_a_google_form(course):
    path = wide(
        course,
        "Email Address",
        "Q1: the Q matrix",
        "Q2: the return",
        Timestamp="2027/01/02 9:00",
        Score="0 / 0",
    )
    assert totals(course, path) == [6, 6, 6]


def test_a_column_per_box_where_an_empty_box_loses_only_itself(course):
    cells = course.key()[0]["answer"].replace("\n", ", ").split(", ")
    row = {
        "id": "001",
        "q1 B move": cells[3],
        "q1 A stay": cells[0],
        "q1 A move": "",
        "q1 B stay": cells[2],
        "q2": "",
    }
    assert totals(course, course.write([row, {"id": "002"}], list(row))) == [3, None, None]


def test_an_unquoted_comma_is_reviewed_and_blocks_nobody(course):
    path = course.write(changed(course.key(), "001", "q2", answer="SPLIT"), LONG)
    path.write_text(path.read_text().replace("SPLIT", "13,4"))
    first, *others = classroom.score(course.exam, path).students
    assert (first.total, first.questions["q2"].parts["return"].typed) == (None, "13, 4")
    assert [student.total for student in others] == [6, 6]


def test_the_mapping_in_the_error_is_the_one_to_add(tmp_path):
    course = Class(tmp_path)
    path = wide(course, "Who?", 'The "Q" matrix', "Return")
    with pytest.raises(InputError, match=r"line 1.*The headers are \"Who\?\"") as error:
        totals(course, path)
    mapping = str(error.value).split("\n\n")[1]
    assert tomllib.loads(mapping) == {"columns": {"Who?": "student", 'The "Q" matrix': "q1", "Return": "q2"}}
    course.exam.write_text(EXAM + mapping)
    assert totals(course, path) == [6, 6, 6]
    course.exam.write_text(EXAM + mapping.replace('"q2"', '"q3"'))
    with pytest.raises(InputError, match="columns: 'Return': unknown column 'q3'"):
        totals(course, path)


def test_two_columns_for_one_question_are_not_guessed_between(course):
    with pytest.raises(InputError, match="columns C and D seem to hold the same thing"):
        totals(course, wide(course, "email", "Q2 first try", "Q2 second try", room="North"))


def test_a_column_that_was_passed_over_is_named(course):
    results = classroom.score(course.exam, wide(course, "email", "q1", "Return"))
    assert mentions(results, '"Return" = "q2"')


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1, 2\n3, 4\n\nleft, right", ("1, 2\n3, 4", "left, right")),
        ("1, 2\n3, 4\nleft, right", ("1, 2\n3, 4", "left, right")),
        ("Policy: A: left\nB: right\nTable:\n1, 2\n3, 4", ("1, 2\n3, 4", "A: left\nB: right")),
        ("(b) left, right", ("", "left, right")),
        ("(a) 1, 2; 3, 4; (b) left, right", ("1, 2; 3, 4", "left, right")),
        ("(a) 1, 2\n3, 4 ;  (b) left, right", ("1, 2\n3, 4", "left, right")),
        ("(a) V (b) = 1\n(b) left", ("V (b) = 1", "left")),
        ("table:\nA: 1, 2\nB: 3, 4\npolicy:\nA: left\nB: right", ("A: 1, 2\nB: 3, 4", "A: left\nB: right")),
        ("", ("", "")),
        ("1\n2\n3\n4", None),
        ("1, 2, 3, 4", None),
    ],
)
def test_one_text_for_all_parts(text, expected):
    parts = {"table": Part.matrix("table", "", "AB", "lr"), "policy": Part.policy("policy", "", "AB", "lr")}
    assert split_parts(text, parts) == (expected and dict(zip(parts, expected, strict=True)))


@pytest.mark.parametrize(
    "text",
    [
        "(a) (3, inf)\n(c) 1 + V(a)",
        "(C) 1 + V(a)\n(A)\n(3, inf)",
        "(a) (3, inf); (c) 1 + V(a)",
        "(3, inf)\n1 + V(a)",
    ],
)
def test_one_text_is_split_by_the_letters_that_were_printed(text):
    parts = {
        name: replace(Part.formula(name, ""), letter=letter) for name, letter in [("c", "a"), ("v", "c")]
    }
    assert split_parts(text, parts) == {"c": "(3, inf)", "v": "1 + V(a)"}


def test_a_form_answer_may_start_with_its_code(course):
    keys = {(row["student"], row["question"]): row for row in course.key()}

    def answered(student, source):
        typed = {q: "{code}\n{answer}".format(**keys[source, q]) for q in ("q1", "q2")}
        return {"Timestamp": "9:00", "student": student, **typed}

    rows = [answered("001", "001"), answered("002", "003")]
    results = classroom.score(course.exam, course.write(rows, None))
    assert [result.total for result in results.students[:2]] == [6, 6]
    assert mentions(results, "Code mismatch: 002")


def test_a_policy_is_not_taken_for_a_mistyped_code(course):
    response = Response(Respondent(("001",)), "", text="RRDDRR\nDDRRDD")
    assert with_typed_code(response, course.issued.lock) == response


def test_a_split_that_does_not_read_shows_a_person_the_whole_text(tmp_path):
    course = Class(tmp_path, TRACE, students=2)
    table, policy = (row["answer"] for row in course.key()[:2])
    texts = {"001": f"{table}\n{policy}", "002": "1, 2\n3, 4"}
    rows = [{"student": student, "q11": text} for student, text in texts.items()]
    right, unclear = course.grade(rows, ["student", "q11"]).results.students
    assert (right.total, unclear.total) == (1, None)
    assert [row["typed"] for row in read_csv(course.review)] == [texts["002"]] * 2


def test_a_question_mark_is_for_a_person_to_read_in_any_layout(course):
    assert totals(course, course.write(changed(course.key(), "001", "q2", answer=" ?"))) == [None, 6, 6]
    row = {"student": "001", "q1_1": "?", "q1_2": "1", "q1_3": "1", "q1_4": "1", "q2": "1"}
    assert totals(course, course.write([row], list(row)))[0] is None
