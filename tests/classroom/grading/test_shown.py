import pytest

from bellmark.templates.errors import InputError
from support.classes import Class


def test_answers_to_the_shown_variant_are_never_scored_against_the_students_own(tmp_path):
    course = Class(tmp_path, to="html,tophat")
    shown = [row for row in course.key() if row["student"] == "shown"]
    rows = [row | {"student": person["id"]} for person in course.people for row in shown]
    with pytest.raises(InputError, match="--issue shown"):
        course.grade(rows)
    course.grade(rows, issue="shown")
    assert set(course.totals().values()) == {"6"}
    course.grade([row for row in course.key() if row["student"] != "shown"])
    assert set(course.totals().values()) == {"6"}
