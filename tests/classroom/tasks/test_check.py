import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.templates.framework.errors import InputError
from support.classes import EXAM, Class

OTHERS = """
[[questions]]
template = "fixed"
text = "The value?"
answer = -6.559

[[questions]]
template = "q-learning-trace"
set = { ask = "table" }
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"), EXAM + OTHERS, students=1)


def test_an_answer_whole_or_by_row_word_or_cell(course):
    code, answer = course.key()[0]["code"], course.key()[0]["answer"]
    for answers in (
        [answer],
        answer.splitlines(),
        answer.replace("\n", "; ").split(),
        answer.replace(",", "").split(),
    ):
        assert classroom.check(course.exam, code.lower(), *answers).points == 4


def test_an_answer_per_part(course):
    table, policy = course.key()[3:]
    assert classroom.check(course.exam, table["code"], table["answer"], policy["answer"]).points == 1
    assert (
        classroom.check(course.exam, table["code"], *table["answer"].splitlines(), policy["answer"]).points
        == 1
    )
    with pytest.raises(InputError, match=r"the parts \(a\) table, \(b\) policy"):
        classroom.check(course.exam, table["code"], "1")


def test_a_papers_code_needs_the_question(course):
    assert classroom.check(course.exam, course.paper("001").code, "q3", "-6.56").points == 1
    with pytest.raises(InputError, match=f"q1 is {course.key()[0]['code']}"):
        classroom.check(course.exam, course.paper("001").code, "-6.56")
    with pytest.raises(InputError, match="mistyped"):
        classroom.check(course.exam, "ABC", "1")


@pytest.mark.parametrize(
    ("answer", "said"),
    [(["-6.56"], "1 of 1"), (["--", "-6.56"], "1 of 1"), (["-7"], "0 of 1"), (["1 or 2"], "unreadable")],
)
def test_a_negative_answer_is_not_an_option(course, answer, said):
    result = CliRunner().invoke(cli, ["check", str(course.exam), course.key()[2]["code"], *answer])
    assert (result.exit_code, said in result.output) == (0, True)
