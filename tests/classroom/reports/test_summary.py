import numpy as np
import pytest

from bellmark import classroom
from bellmark.classroom.reports.summary import correlate, question_figures, spread
from support.classes import EXAM, Class, changed, read_csv, without

THIRD = '[[questions]]\nid = "q3"\ntemplate = "q-learning-trace"\npoints = 6\n'


def simulated(course):
    return read_csv(classroom.simulate(course.exam, course.folder / "mock.csv").path)


def test_figures_agree_with_numpy_on_the_score_table(tmp_path):
    course = Class(tmp_path, EXAM + THIRD, students=40)
    rows = simulated(course)
    results = course.grade(rows).results
    table = np.array([[float(row[name]) for name in ("q1", "q2", "q3")] for row in course.scores().values()])
    totals = table.sum(axis=1)
    found = spread(results)
    assert (found.mean, found.median, found.deviation) == pytest.approx(
        (totals.mean() / 12, np.median(totals) / 12, totals.std() / 12)
    )
    assert found.bands == list(np.histogram(totals * 10, bins=range(0, 121, 12))[0])
    for figures, column, points in zip(question_figures(results), table.T, (4, 2, 6), strict=True):
        assert figures.mean == pytest.approx(column.mean() / points)
        assert figures.discrimination.value == pytest.approx(np.corrcoef(column, totals - column)[0, 1])
        assert figures.blank == sum(r["question"] == figures.question.id and not r["answer"] for r in rows)


def test_fishers_interval():
    # The first set of Anscombe's quartet.
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    found = correlate(list(zip([10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5], y, strict=True)))
    assert (found.value, found.low, found.high) == pytest.approx((0.816, 0.424, 0.951), abs=0.001)


def test_where_there_is_no_correlation_it_says_why():
    assert correlate([(0, 0), (1, 1)] * 4) == "too few to tell"
    assert correlate([(1, 0), (1, 1)] * 5) == "all scored the same"
    assert correlate([(0, 0.1), (1, 0.1)] * 5) == "other scores do not vary"
    assert correlate([(0, 1), (1, 0)] * 5).value == pytest.approx(-1)


def test_pending_and_absent_students_are_not_zeros(tmp_path):
    course = Class(tmp_path)
    results = course.grade(without(changed(course.key(), "001", "q2", answer="3 or 4"), "002")).results
    assert (spread(results).count, spread(results).lowest) == (1, 1)
    assert [(q.marked, q.pending, q.mean) for q in question_figures(results)] == [(2, 0, 1), (1, 1, 1)]


def test_a_void_question_is_shown_as_marked_and_is_no_part_of_the_rest(tmp_path):
    course = Class(tmp_path, students=20)
    rows = simulated(course)
    before = question_figures(course.grade(rows).results)
    course.edit("points = 2", 'points = 2\nvoid = "full-credit"')
    first, void = question_figures(course.grade(rows).results)
    assert (void.mean, void.discrimination) == (before[1].mean, before[1].discrimination)
    assert first.discrimination == "too few to tell"


def test_a_question_of_a_group_counts_those_who_had_it(tmp_path):
    exam = "pick = { g = 1 }\n" + EXAM.replace("points = 4", "points = 2").replace(
        "points", 'group = "g"\npoints'
    )
    course = Class(tmp_path, exam, students=8)
    figures = question_figures(course.grade(course.key()).results)
    assert sum(q.marked for q in figures) == 8
    assert [q.mean for q in figures] == [1, 1]


def test_a_report_with_no_final_total(tmp_path):
    course = Class(tmp_path, students=1)
    graded = course.grade(changed(course.key(), "001", answer="3 or 4"))
    text = (graded.folder / "report.html").read_text(encoding="utf-8")
    assert "not final" in text
    assert "no final total" in text
