import pytest

from bellmark.app.practice.quiz import load_quiz
from support.practice import write_exam, write_template


@pytest.fixture(scope="session")
def quiz(tmp_path_factory):
    """Every built-in template, and an own one with a part of each kind."""
    home = tmp_path_factory.mktemp("course")
    write_template(home / "every-kind")
    return load_quiz(write_exam(home, 'course = "uw-cs540"'))
