"""Grading Canvas's Student Analysis."""

import json
from fractions import Fraction
from html import escape
from pathlib import Path

import pytest
from openpyxl import Workbook

from bellmark import classroom
from bellmark.classroom.responses.canvas.layout import reports
from bellmark.classroom.responses.canvas.rich_text import as_text
from bellmark.classroom.tables.rows import read_sheets
from bellmark.templates.framework.errors import InputError
from support.canvas_class import EXAM, CanvasClass, users
from support.canvas_quiz import BLANKS, ESSAY, NUMBER, Question
from support.classes import mentions, read_csv, write_csv

SAMPLES = Path(__file__).with_name("canvas")
ENGINES = pytest.mark.parametrize("engine", ["classic", "new"])
ANN, BEN, CAM = users(3)


@pytest.fixture
def group(tmp_path):
    return CanvasClass(tmp_path)


def own(*lines):
    return '[[questions]]\nid = "q1"\ntemplate = "fixed"\ntext = "What?"\npoints = 2\n' + "\n".join(lines)


def totals(group, rows, **dialect):
    results = classroom.score(group.exam, group.save(rows, **dialect))
    return {result.student.id: result.total for result in results.students}


def taken(group, *answers):
    quiz = group.quiz()
    for user, answer in zip((ANN, BEN, CAM), answers, strict=False):
        quiz.take(user, answer, group.rng)
    return quiz


def with_cell(group, engine, kind, write, points=None):
    """The result of the question of this kind, if its cell is `write(right answer)`."""
    answer = lambda question: "CELL" if question.kind == ESSAY == kind else group.right(question)  # noqa: E731
    quiz = taken(group, answer)
    drawn = next(a for a in quiz.attempts[0].answers.values() if a.question.kind == kind)
    drawn.value, drawn.points = "CELL", drawn.points if points is None else points
    header, row = quiz.rows(engine)
    row[row.index("CELL")] = write(group.right(drawn.question))
    (result,) = classroom.score(group.exam, group.save([header, row])).students
    return next(q for q in result.questions.values() if q.item.code == drawn.question.code)


def test_the_layout_of_the_samples():
    (classic,) = reports(read_sheets(SAMPLES / "classic_student_analysis.csv"))
    assert [block.classic_id[-2:] for block in classic.blocks] == "01 07 08 09 10 03 04 06 02 05".split()  # noqa: SIM905
    assert [(s.student.id, s.student.sis_id, s.attempt) for s in classic.attempts] == [
        ("101", "S101", 2),
        ("102", "S102", 1),
        ("101", "S101", 1),
    ]
    (new,) = reports(read_sheets(SAMPLES / "new_quizzes_student_analysis.csv"))
    assert (new.engine, len(new.blocks), new.attempts[1].student.name) == ("new", 3, "Téo Valdris")
    assert as_text(new.attempts[1].row.cell(new.blocks[0].answer)).text == "1, 0\n1/3, 2/3"


@ENGINES
def test_right_wrong_and_skipped_with_no_roster(group, engine):
    quiz = taken(group, group.right, group.wrong, lambda question: None)
    assert totals(group, quiz.rows(engine)) == {"101": 9, "102": 0, "103": 0}


@ENGINES
def test_as_a_spreadsheet_saves_it(group, engine):
    rows = taken(group, group.right, group.wrong).rows(engine)
    expected = {"101": 9, "102": 0}
    local = [[str(c).replace(".", ",") if isinstance(c, float) else c for c in row] for row in rows]
    assert totals(group, [["Midterm"], [], *local, ["Average"]], delimiter=";", encoding="utf-16") == expected
    assert totals(group, [*rows[:2], rows[0], *rows[1:]]) == expected
    renamed = [
        f"{cell}.{rows[0][:at].count(cell)}" if cell in rows[0][:at] else cell
        for at, cell in enumerate(rows[0])
    ]
    assert totals(group, [renamed, *rows[1:]]) == expected
    recased = [str(cell)[:25].lower() + str(cell)[25:] for cell in rows[0]]
    assert totals(group, [recased, *rows[1:]]) == expected
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(group.folder / "analysis.xlsx")
    results = classroom.score(group.exam, group.folder / "analysis.xlsx")
    assert {result.student.id: result.total for result in results.students} == expected


@pytest.mark.parametrize("has_sis", [False, True])
@pytest.mark.parametrize("has_root", [False, True])
@pytest.mark.parametrize("has_attempt", [False, True])
def test_translated_classic_headers(group, has_sis, has_root, has_attempt):
    header, row = taken(group, group.right).rows("classic")
    columns = [
        ("nombre", "Ann", True),
        ("identificación", 101, True),
        ("id. del SIS", "S1", has_sis),
        ("cuenta raíz", "example.edu", has_root),
        ("sección", "RL 001", True),
        ("id. de sección", 77, True),
        ("id. del SIS de sección", "", has_sis),
        ("entregado", row[6], True),
        ("intento", 2, has_attempt),
    ]
    names, cells, _ = zip(*(column for column in columns if column[2]), strict=True)
    path = group.save([[*names, *header[8:-3], "correctas", "incorrectas", "nota"], [*cells, *row[8:]]])
    (result,) = classroom.score(group.exam, path).students
    student = result.student
    assert (student.canvas_id, student.sis_id, student.columns["section"]) == (
        "101",
        "S1" * has_sis,
        "RL 001",
    )
    assert (result.total, result.attempt) == (9, 2 * has_attempt)


def test_translated_new_quizzes_headers(group):
    header, *rows = taken(group, group.right, group.wrong).rows("new")
    translated = [cell if "Variant" in cell else cell[::-1] + "ä" for cell in header]
    rows = [["Nicht versucht" if cell == "Not Attempted" else cell for cell in row] for row in rows]
    assert totals(group, [translated, *rows]) == {"101": 9, "102": 0}


@ENGINES
@pytest.mark.parametrize(("keep", "expected"), [("highest", (5, 2)), ("latest", (0, 3))])
def test_one_whole_attempt_counts(tmp_path, engine, keep, expected):
    """Canvas gives the essay nothing, so by its own scores the first attempt is the highest."""
    group = CanvasClass(tmp_path, EXAM + f'[canvas]\nattempts = 3\nkeep = "{keep}"')
    quiz = group.quiz()
    for kinds in ([BLANKS], [NUMBER, ESSAY], []):
        quiz.take(ANN, lambda q, kinds=kinds: group.right(q) if q.kind in kinds else None, group.rng)
    (result,) = classroom.score(group.exam, group.save(quiz.rows(engine))).students
    assert (result.total, result.attempt) == expected


def test_attempts_that_cannot_be_told_apart_are_refused(group):
    quiz = taken(group, group.right)
    quiz.take(ANN, group.wrong, group.rng)
    with pytest.raises(InputError, match="no attempt number"):
        totals(group, [row[:7] + row[8:] for row in quiz.rows("classic")])


def test_a_cut_off_or_anonymous_report_is_refused(group):
    rows = taken(group, group.right, group.right).rows("classic")
    with pytest.raises(InputError, match="ends in the middle"):
        totals(group, [*rows[:2], rows[2][:10]])
    with pytest.raises(InputError, match="anonymous"):
        totals(group, [row[3:] for row in rows])


@pytest.mark.parametrize(
    ("engine", "write", "expected"),
    [
        ("classic", lambda cells: ",".join(["", *cells[1:]]), 3),
        ("classic", lambda cells: ",".join(["999\\,5", *cells[1:]]), 3),
        ("classic", lambda cells: ",".join(cells[1:]), None),
        ("new", ", ".join, 4),
        ("new", "\n".join, 4),
        ("new", lambda cells: "; ".join(["999,5", *cells[1:]]), 3),
        ("new", lambda cells: json.dumps([None, *cells[1:]]), 3),
        ("new", lambda cells: json.dumps({"b004": cells[3], "b001": float(cells[0])}), 2),
        ("new", lambda cells: f"Blank 4: {cells[3]}, Blank 2: {cells[1]}", 2),
        ("new", lambda cells: f"b004: {cells[3]}; b002: {cells[1]}", 2),
        ("new", lambda cells: "".join(f"<p>{cell}</p>" for cell in cells), 4),
        ("new", lambda cells: ",".join(cells[1:]), None),
        ("new", lambda cells: ",".join(["999,5", *cells[1:]]), None),
        ("new", lambda cells: json.dumps(dict(zip("wxyz", cells, strict=True))), None),
    ],
)
def test_blanks(group, engine, write, expected):
    assert with_cell(group, engine, BLANKS, write, expected).points == expected


@ENGINES
@pytest.mark.parametrize(
    ("key", "stored", "credited", "expected"),
    [
        ("1234.5", "1,234.5", True, 2),
        ("1234.5", "1.234,5", True, 2),
        ("1234.5", "1\xa0234,5", True, 2),
        ("0.5", "0,5", True, 2),
        ("1234", "1,234", True, 2),
        ("1234", "1.234", True, 2),
        ("1.234", "1,234", True, 2),
        ("1.234", "1.234", False, 2),
        ("1234", "1.234", False, 0),
        ("1234", "1,234", False, None),
        ("7", "1,234", True, None),
        ("-7", "(7)", True, None),
    ],
)
def test_numbers_in_the_students_locale(tmp_path, engine, key, stored, credited, expected):
    group = CanvasClass(tmp_path, own(f"answer = {key}"))
    quiz = taken(group, group.right)
    (answer,) = quiz.attempts[0].answers.values()
    answer.value, answer.points = stored, 2.0 * credited
    assert totals(group, quiz.rows(engine)) == {"101": expected}


def table(html, empty=False):
    rows = [line.split(", ") for line in html.removeprefix("<p>").removesuffix("</p>").split("<br>")]
    rows[0][0] = "&nbsp;" if empty else rows[0][0]
    lines = ("<tr>\n" + "".join(f"<td><p>{cell}</p></td>\n" for cell in row) + "</tr>\n" for row in rows)
    return f"<table>\n<tbody>{''.join(lines)}</tbody></table>"


@pytest.mark.parametrize(
    ("engine", "write", "expected"),
    [
        ("new", table, 3),
        ("new", lambda html: table(html, empty=True), Fraction(9, 4)),
        ("new", lambda html: html.replace(" ", "&nbsp;").replace("-", "&minus;"), 3),
        ("new", lambda html: html.replace("</p>", " &times; 10<sup>0</sup></p>"), 3),
        ("new", lambda html: as_text(html).text, 3),
        ("new", lambda html: "<p>&nbsp;</p>", 0),
        ("new", lambda html: '<p><img src="work.png"></p>', None),
        ("new", lambda html: f"<s>{html}</s>", None),
        ("classic", str, 3),
        ("classic", lambda html: as_text(html).text.replace(", ", "\n").replace("\n", "\n\n"), 3),
        ("classic", lambda html: as_text(html).text + "*10-3", None),
    ],
)
def test_essays(group, engine, write, expected):
    assert with_cell(group, engine, ESSAY, write).points == expected


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<v>^", "<v>^"),
        ("a < b &amp; c", "a < b & c"),
        ("(a) 0.2<p\n\n(b) x>3", "(a) 0.2<p\n\n(b) x>3"),
        ("<p>0<p<1</p><p>0.2<p and x>3</p><p>2 &lt; x &lt; 7</p>", "0<p<1\n0.2<p and x>3\n2 < x < 7"),
        ("<p>&gamma;<sup>n+1</sup> r<sub>1</sub><sup></sup></p>", "γ^(n+1) r_{1}"),
        ("<div>1</div>\n<div><br></div><ul><li>2</li><li><b>3</b> 4</li></ul>", "1\n\n2\n3 4"),
        ('<p><img data-equation-content="\\frac{1}{2}" src="x"><style>p {}</style></p>', "\\frac{1}{2}"),
    ],
)
def test_rich_text(cell, text):
    assert as_text(cell).text == text


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("[LaTeX: \\frac{1}{1-\\gamma}](/equation_images/x?scale=1)", "\\frac{1}{1-\\gamma}"), ("γ2", None)],
)
def test_what_classic_makes_of_a_formula(tmp_path, cell, expected):
    group = CanvasClass(tmp_path, '[[questions]]\ntemplate = "discounted-sum"\nset = { ask = "formula" }')
    result = with_cell(group, "classic", ESSAY, lambda right: cell)
    (part,) = result.parts.values()
    assert "superscripts" in result.pending if expected is None else part.typed == expected


@pytest.mark.parametrize(("typed", "total"), [("10γ^(k-1)", 2), ("10γ<sup>k-1</sup>", None)])
def test_a_symbol_that_classic_took_out_of_an_exponent_goes_to_review(tmp_path, typed, total):
    group = CanvasClass(tmp_path, own('answer = "10*gamma^(k-1)"', 'symbols = ["gamma", "k"]'))
    assert totals(group, taken(group, lambda question: f"<p>{typed}</p>").rows("classic")) == {"101": total}


RANGES = """
[[questions]]
template = "scenario"
story = "You may *stay* or *go*."
discount = 0.5
terminal = "end"
transitions = [["a", "stay", "a", "p", "x"], ["a", "stay", "end", "1 - p", 0], ["a", "go", "end", 1, 2]]
variables = { p = 0.8, x = 5 }
parts = [
  { ask = "range", vary = "p", state = "a", action = "stay", horizon = 1 },
  { ask = "range", vary = "x", state = "a", action = "stay", horizon = 1 },
  { ask = "equation", state = "a", policy = "stay" },
]
"""


@ENGINES
@pytest.mark.parametrize("ranges", [("0.4<p", "x>2.5"), ("0.4<p<1", "(2.5, inf)"), ("p > 0.4", "2.5 < x")])
def test_the_signs_of_a_range_survive_an_essay(tmp_path, engine, ranges):
    group = CanvasClass(tmp_path, RANGES, variants=1)
    lines = zip("abc", (*ranges, "V(a) = 4 + 0.4 V(a)"), strict=True)
    essay = "".join(f"<p>({letter}) {escape(text)}</p>" for letter, text in lines)
    assert totals(group, taken(group, lambda question: essay).rows(engine)) == {"101": 3}


@ENGINES
def test_an_essay_for_a_person_waits_unless_it_was_skipped(tmp_path, engine):
    group = CanvasClass(tmp_path, own())
    quiz = taken(group, lambda question: "<p>It forgets.</p>", lambda question: None)
    assert totals(group, quiz.rows(engine)) == {"101": None, "102": 0}


@ENGINES
def test_other_questions_are_named_and_keep_their_points_in_canvas(group, engine):
    quiz = group.quiz()
    quiz.groups.append((1, [Question(NUMBER, "<p>Pledge: type 1.</p>", 1.5, (1, 1))]))
    quiz.take(ANN, lambda question: "1" if "Pledge" in question.stem else group.right(question), group.rng)
    quiz.take(BEN, lambda question: "1" if "Pledge" in question.stem else None, group.rng)
    quiz.take(CAM, lambda question: None, group.rng)
    graded = classroom.grade(group.exam, group.save(quiz.rows(engine)))
    assert group.totals() == {"101": "9", "102": "0", "103": "0"}
    assert mentions(graded, "not this exam's", "Pledge")
    entries = {row["ID"]: row["Midterm"] for row in read_csv(graded.folder / "canvas-gradebook.csv")}
    assert entries == {"101": "10.5", "102": "1.5", "103": "0"}


@ENGINES
@pytest.mark.parametrize("marker", ["Variant CDFHJK.", ""])
def test_an_answer_under_an_unknown_or_lost_code_does_not_score_0(group, engine, marker):
    quiz = group.quiz()
    for user, pool in zip((ANN, BEN), quiz.groups[0][1], strict=False):
        quiz.groups[0] = (1, [pool])
        quiz.take(user, group.right, group.rng)
    quiz.groups[0] = (1, [next(iter(attempt.answers.values())).question for attempt in quiz.attempts])
    edited = quiz.groups[0][1][0]
    edited.stem = edited.stem.replace(f"Variant {edited.code}.", marker)
    assert totals(group, quiz.rows(engine)) == {"101": None, "102": 9}
    edited = quiz.groups[0][1][1]
    edited.stem = edited.stem.replace(f"Variant {edited.code}.", marker)
    assert totals(group, quiz.rows(engine)) == {"101": None, "102": None}


def test_another_exams_or_the_practice_report_is_refused(tmp_path):
    group = CanvasClass(tmp_path, EXAM + "[canvas]\npractice = 1")
    (tmp_path / "other").mkdir()
    other = CanvasClass(tmp_path / "other", own("answer = 1").replace("q1", "z"))
    with pytest.raises(InputError, match="of another exam"):
        totals(group, taken(other, other.right).rows("classic"))
    group.package = (tmp_path / "out" / "instructor" / "canvas-practice.zip").read_bytes()
    with pytest.raises(InputError, match="of the practice quiz"):
        totals(group, taken(group, group.right).rows("new"))


def test_rows_of_deleted_users_are_listed_and_hold_up_nobody(group):
    header, *rows = taken(group, group.wrong, group.right, group.right).rows("classic")
    rows[0][:3] = rows[1][:3] = "", "", ""
    graded = classroom.grade(group.exam, group.save([header, *rows]))
    assert group.totals() == {"101": "0"} and graded.to_review == 2


def test_students_are_matched_to_a_roster(tmp_path):
    group = CanvasClass(tmp_path, students=3)
    assert totals(group, taken(group, group.right).rows("classic")) == {"001": 9, "002": None, "003": None}


@pytest.mark.parametrize("canvas_ids", [("101", "102"), ("101", "101")])
def test_canvas_ids_on_a_roster_that_only_grade_gets(group, canvas_ids):
    people = [{"id": id, "canvas id": own} for id, own in zip(("102", "7"), canvas_ids, strict=True)]
    report = group.save(taken(group, group.right, group.wrong).rows("classic"))
    results = classroom.score(group.exam, report, roster=write_csv(group.roster, people))
    scores = {result.student.id: result.total for result in results.students}
    if canvas_ids[0] != canvas_ids[1]:
        assert scores == {"102": 9, "7": 0}
    else:  # Two students claim one Canvas id, so neither is given its answers.
        assert 9 not in scores.values()


def test_a_canvas_id_is_not_taken_for_a_student_number(group):
    people = [{"id": "102", "canvas id": "101"}, {"id": "101", "canvas id": "102"}]
    group.build(to="canvas", roster=write_csv(group.roster, people))
    assert totals(group, taken(group, group.right, group.wrong).rows("classic")) == {"102": 9, "101": 0}
