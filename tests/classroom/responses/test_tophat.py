import re

import pytest
import xlsxwriter

from bellmark.classroom import score
from bellmark.templates.framework.errors import InputError
from support.packages import made, own_items

ROSTER = (
    "id,name,login,email\n001,Ada Example,ada,ada@example.edu\n002,Max,max,max@example.edu\n003,Cy Mock,,\n"
)
MARKS = ["correctness_score", "correctness_weight", "participation_score", "participation_weight"]
BOTH_RIGHT = {"001": [1, 1], "002": [1, 1], "003": []}


class Course:
    def __init__(self, folder):
        asked = [{"template": "discounted-sum"}, {"template": "move-stay"}]
        _, self.issued = made(folder, asked, "site,tophat", roster=ROSTER)
        self.folder = folder
        self.ada, self.max = (self.keys(own_items(self.issued, name)) for name in ("001", "002"))

    def keys(self, items):
        return [next(iter(item.variant.typed_key.values())) for item in items.values()]

    def graded(self, *sheets, name="export"):
        """Each sheet is its name and then its rows."""
        with xlsxwriter.Workbook(self.folder / f"{name}.xlsx") as book:
            for title, *rows in sheets:
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        results = score(self.issued.exam.path, self.folder / f"{name}.xlsx")
        self.notes = "\n".join(results.notes)
        return {r.student.id: [q.points for q in r.questions.values()] for r in results.students}

    def follow(self, message, target=None):
        """Add the mapping that a message offers to the exam file."""
        mapping = re.search(r'\[columns\](\n".*)+', message)[0]
        with self.issued.exam.path.open("a", encoding="utf-8") as file:
            file.write("\n" + (mapping.replace('"q1"', f'"{target}"') if target else mapping))

    def answers(self, number):
        header = ["username", "email", "answer", *MARKS]
        rows = [["ada", "", self.ada[number]], ["max", "", self.max[number]]]
        return [header, *([*row, 0, 0.5, 0.5, 0.5] for row in rows), ["Average", "", "", 0]]


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_a_sheet_per_question_beside_a_summary_of_marks(course):
    summary = ["Summary", ["Username", "q1", "q2", "Total"], ["ada", 0.4, 3, 3.4], ["max", 0.3, 2, 2.3]]
    questions = ["Questions", ["Question", "Correct Answer", "Average"], ["q1: Sum", "", 0]]
    sheets = [["q2 Move or stay", *course.answers(1)], ["q1", *course.answers(0)]]
    assert course.graded(summary, questions, *sheets) == BOTH_RIGHT


def test_a_title_row_wins_over_top_hats_numbering(course):
    sheets = [[f"Question {2 - n}", ["Title", f"Quiz 3 - q{n + 1}"], [], *course.answers(n)] for n in (0, 1)]
    assert course.graded(*sheets) == BOTH_RIGHT


@pytest.mark.parametrize("title", ["{}: A title", "{}: A title - Response", "Answer ({})", "Midterm | {}"])
def test_a_column_per_question(course, title):
    header = ["Student Name", "Email", "Student ID", "Attendance"]
    for name in ("q1", "q2"):
        header += [title.format(name), f"{name}: A title weight", f"{name} Correct Answer", f"{name} Grade"]

    def row(who, keys):
        return [*who, 1, *(cell for key in keys for cell in (key, 1, "7", "50%"))]

    rows = [
        row(["Ada", "ADA@example.edu", ""], course.ada),
        row(["Max", "private@example.org", 2], course.max),
    ]
    absent = row(["Cy Mock", "", "003"], ["No answer", ""])
    average = row(["Class Average", "", ""], ["0.5", "0.5"])
    assert course.graded(["Gradebook", ["Top Hat export"], header, *rows, absent, average]) == BOTH_RIGHT
    assert "unknown student" not in course.notes


def test_a_row_per_answer_with_other_questions_among_them(course):
    rows = [
        ["Username", "Question Title", "Student Answer", "Correctness"],
        ["ada", "Warm-up poll", "yes", 1],
    ]
    for who, keys in (("ada", course.ada), ("max", course.max)):
        rows += [[who, "q1: Discounted return", keys[0], 0], [who, "The matrix", keys[1], 0]]
    assert course.graded(["Data", *rows])["001"][0] == 1
    assert '"Warm-up poll" = "q1"\n"The matrix" = "q1"' in course.notes
    course.follow('[columns]\n"The matrix" = "q2"\n"Warm-up poll" = "ignore"')
    assert course.graded(["Data", *rows]) == BOTH_RIGHT
    assert "[columns]" not in course.notes


def test_an_answer_under_an_unknown_title_is_not_scored_as_missing(course):
    rows = [
        ["Username", "Question", "Answer", "Correctness"],
        ["ada", "q1", course.ada[0]],
        ["ada", "?!", "1"],
    ]
    rows += [["max", "q1", course.max[0]], ["max", "q2", course.max[1]], ["max", "Poll", "yes"]]
    assert course.graded(["Data", *rows]) == BOTH_RIGHT | {"001": [1, None]}


def test_the_file_name_or_the_offered_mapping_names_the_question(course):
    sheet = ["Students", *course.answers(1)]
    assert course.graded(sheet, name="q2 (1)")["001"][1] == 1
    with pytest.raises(InputError, match=r'cannot tell which question.*"correctness_score"') as error:
        course.graded(sheet, name="Week 9")
    course.follow(str(error.value), "q2")
    assert course.graded(sheet, name="Week 9")["001"][1] == 1


def test_unknown_headers_are_shown_with_a_mapping_that_works(course):
    sheet = [
        "Data",
        ["username", "Typed 1st", "Typed 2nd", *MARKS],
        ["ada", *course.ada],
        ["max", *course.max],
    ]
    with pytest.raises(InputError, match='"Typed 1st" = "q1"\n"Typed 2nd" = "q2"') as error:
        course.graded(sheet)
    course.follow(str(error.value))
    assert course.graded(sheet) == BOTH_RIGHT


@pytest.mark.parametrize("marks", [(0.5, 1), (1.7, 2), (4, 100), ("85%", "40%")])
def test_top_hats_marks_are_never_graded_as_answers(course, marks):
    rows = [[who, mark, 2] for who, mark in zip(("ada@example.edu", "max@example.edu"), marks, strict=True)]
    with pytest.raises(InputError, match="holds only marks"):
        course.graded(["Gradebook", ["Email", "q1", "q1 weight"], *rows])


def test_codes_in_answers(course):
    code = own_items(course.issued, "002")["q1"].code
    slip = code[:-1] + ("C" if code[-1] != "C" else "D")

    def points(text):
        return course.graded(["q1", ["username", "answer", *MARKS], ["ada", text]])["001"][0]

    for text in ("{} {}", "Variant {}. {}", "code: {};{}", "{1}\n{0}"):
        assert points(text.format(code.lower(), course.max[0])) == 1
        assert "Code mismatch: 001" in course.notes
    assert points(f"{slip}\n{course.ada[0]}") is None
    assert "mistyped" in course.notes


def test_the_shown_question_is_told_by_the_code_in_its_title(course):
    shown = course.issued.paper(course.issued.lock.current_papers("")["shown", "shown"]).items[0]
    key = shown.variant.typed_key["return"]
    rows = [["username", "answer", *MARKS], ["ada", key], ["max", course.max[0]]]
    points = course.graded([f"q1 {shown.code} Return", *rows])
    assert (points["001"][0], points["002"][0]) == (1, None)


# The real layout is unknown, so Top Hat's own columns may be there, be missing or have other names.
MARKERS = {"there": ["Correctness", "Weight"], "missing": [], "renamed": ["Accuracy", "Out of"]}
TITLES = ["q1: Discounted return", "q2: Move or stay"]


def a_sheet_per_question(titles, answers, markers):
    return [
        [f"Sheet{n}", [title], ["Username", "Answer", *markers]]
        + [[who, texts[n], *[1] * len(markers)] for who, texts in answers.items()]
        for n, title in enumerate(titles)
    ]


def a_column_per_question(titles, answers, markers):
    header = [cell for title in titles for cell in (title, *(f"{title} {marker}" for marker in markers))]
    rows = [
        [who, *(cell for text in texts for cell in (text, *[1] * len(markers)))]
        for who, texts in answers.items()
    ]
    return [["Data", ["Username", *header], *rows]]


def a_row_per_answer(titles, answers, markers, header="Question"):
    rows = [
        [who, title, text, *[1] * len(markers)]
        for who, texts in answers.items()
        for title, text in zip(titles, texts, strict=True)
    ]
    return [["Data", ["Username", header, "Answer", *markers], *rows]]


def a_row_per_answer_under_an_unknown_header(titles, answers, markers):
    return a_row_per_answer(titles, answers, markers, "Content")


@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize(
    "layout",
    [a_sheet_per_question, a_column_per_question, a_row_per_answer, a_row_per_answer_under_an_unknown_header],
)
def test_nothing_hangs_on_top_hats_own_columns(course, layout, markers):
    answers = {"ada": course.ada, "max": [course.max[0], "No answer"], "003": ["", ""], "Average": ["", ""]}
    expected = {"001": [1, 1], "002": [1, 0], "003": []}
    assert course.graded(*layout(TITLES, answers, MARKERS[markers])) == expected
    shown = course.issued.paper(course.issued.lock.current_papers("")["shown", "shown"]).items
    titles = [f"{item.question.id} {item.code}: {item.title}" for item in shown]
    answers = dict.fromkeys(("ada", "max"), course.keys(dict(enumerate(shown))))
    assert course.graded(*layout(titles, answers, MARKERS[markers]), name="shown") == BOTH_RIGHT


@pytest.mark.parametrize("markers", MARKERS)
@pytest.mark.parametrize("marks", [(0.5, 1), (1.7, 0.33), ("85%", "40%")])
def test_marks_are_refused_without_top_hats_own_columns(course, marks, markers):
    answers = {"ada": marks, "max": marks[::-1]}
    with pytest.raises(InputError, match="holds only marks"):
        course.graded(*a_column_per_question(TITLES, answers, MARKERS[markers]))


def test_small_answers_beside_a_larger_weight_are_graded(tmp_path):
    _, issued = made(
        tmp_path, [{"template": "fixed", "set": {"text": "?", "answer": "0.37"}}], "site", roster=ROSTER
    )
    rows = "Username,q1,q1 weight\nada,0.37,1\nmax,0.41,1\n"
    (tmp_path / "export.csv").write_text(rows, encoding="utf-8")
    assert [r.total for r in score(issued.exam.path, tmp_path / "export.csv").students] == [1, 0, None]


def test_without_top_hats_own_columns_the_file_name_names_the_question(course):
    sheet = ["Students", ["Username", "Answer"], ["ada", course.ada[1]]]
    assert course.graded(sheet, name="q2 (1)")["001"][1] == 1
    with pytest.raises(InputError, match='"Week 9" = "q1"'):
        course.graded(sheet, name="Week 9")


def test_a_column_that_counts_the_rows_is_not_the_student(course):
    ((name, header, *rows),) = a_row_per_answer(TITLES, {"max": course.max, "ada": course.ada}, [])
    counted = [[number, *row] for number, row in enumerate(rows, 1)]
    assert course.graded([name, ["ID", *header], *counted]) == BOTH_RIGHT


def test_a_form_with_the_sheets_titles_is_still_read_as_a_form(course):
    header = ["Timestamp", "Email", *TITLES, *(f"Feedback - {title}" for title in TITLES)]
    rows = [["9:00", "ada@example.edu", *course.ada, "Good", "Good"], ["9:05", "max@example.edu"]]
    assert course.graded(["Form", header, *rows]) == {"001": [1, 1], "002": [0, 0], "003": []}
