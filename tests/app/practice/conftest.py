import pytest

from bellmark import classroom
from bellmark.app.practice.export import export_site
from bellmark.app.practice.quiz import load_quiz
from support.npm import npm_package
from support.practice import Student, hosting, serving, write_exam, write_template


@pytest.fixture(scope="session")
def quiz(tmp_path_factory):
    """Every built-in template, an own one with a part of each kind, and an own scenario."""
    home = tmp_path_factory.mktemp("course")
    write_template(home / "every-kind")
    classroom.copy("race-car", "rally", home)
    return load_quiz(write_exam(home, 'course = "uw-cs540"'))


@pytest.fixture(scope="session")
def pages(quiz, tmp_path_factory):
    """A web server's folder, with the static site in quiz/."""
    folder = tmp_path_factory.mktemp("pages")
    assert export_site(quiz, folder / "quiz", count=6, pyodide=npm_package("pyodide")).notes == []
    return folder


@pytest.fixture(scope="module", params=["served", "static"])
def site(request, browser, quiz):
    """One page for a module's tests, since Pyodide takes seconds to start."""
    is_served = request.param == "served"
    with serving(quiz) if is_served else hosting(request.getfixturevalue("pages")) as host:
        address = host if is_served else f"{host}quiz/"
        student = Student(browser, address, quiz, viewport={"width": 375, "height": 800})
        yield student
        student.context.close()


@pytest.fixture
def student(site):
    site.go("#/")
    site.page.evaluate("localStorage.clear()")
    yield site
    assert (site.strays, site.errors) == ([], [])
