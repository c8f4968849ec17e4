import pytest

from support.scanned_class import ESSAY, NUMBERS, ScannedClass


def _built(tmp_path_factory, exam, **options):
    return ScannedClass(tmp_path_factory.mktemp("built"), exam, **options)


@pytest.fixture(scope="package")
def _numbers(tmp_path_factory):
    return _built(tmp_path_factory, NUMBERS)


@pytest.fixture(scope="package")
def _essays(tmp_path_factory):
    return _built(tmp_path_factory, NUMBERS + ESSAY)


@pytest.fixture
def course(_numbers, tmp_path):
    """Three students and a spare. q1 has four boxes for 4 points, and q2 has one for 2."""
    return _numbers.copy_to(tmp_path)


@pytest.fixture
def essays(_essays, tmp_path):
    """The same with q3, which a person marks by a rubric of 2 + 1 points. Two papers are scanned."""
    course = _essays.copy_to(tmp_path)
    course.scan("001")
    course.scan("002")
    return course
