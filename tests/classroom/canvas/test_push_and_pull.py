import json
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.classroom.canvas.api.address import Address
from bellmark.classroom.canvas.record import Record
from bellmark.classroom.roster import read_roster
from bellmark.generator.exam_file import load_exam
from bellmark.templates.framework.errors import InputError
from support.canvas_class import EXAM, CanvasClass
from support.canvas_server import EXPIRED, TOKEN, drop_after
from support.classes import mentions
from support.loopback import Reply


def test_push_reports_warnings_and_imports_once(group, canvas):
    canvas.warnings = ["Missing links found"]
    pushed = classroom.push(group.exam)
    (quiz,) = canvas.assignments
    assert (pushed.imported, pushed.warnings, quiz.published) == (True, canvas.warnings, False)
    assert pushed.address == f"{canvas.url}/courses/42/quizzes/{quiz.quiz_id}"
    assert not classroom.push(group.exam).imported and len(canvas.assignments) == 1
    assert TOKEN not in (group.folder / "exam.canvas.json").read_text()
    canvas.assignments.clear()
    assert classroom.push(group.exam).imported


def test_a_package_that_an_edit_has_outdated_is_not_pushed(group, canvas):
    group.exam.write_text('instructions = "Closed book."\n' + group.exam.read_text())
    with pytest.raises(InputError, match="build it again with --to canvas"):
        classroom.push(group.exam)
    assert not canvas.assignments
    classroom.build(group.exam, to="canvas")
    assert classroom.push(group.exam).imported


def push_new(group):
    result = CliRunner().invoke(cli, ["canvas", "push", str(group.exam), "--new-quizzes"])
    return result.exit_code, result.output


def test_push_waits_for_new_quizzes_own_import(group, canvas):
    canvas.new_quizzes_states = ["importing"]
    for _ in range(2):
        code, said = push_new(group)
        assert code == 1 and "still working" in said and "was imported" not in said
    (quiz,) = canvas.assignments
    quiz.states = ["importing"] * 3 + ["unpublished"]
    code, said = push_new(group)
    assert code == 0 and "was imported into New Quizzes" in said and quiz.states == ["unpublished"]
    assert "is already in New Quizzes" in push_new(group)[1] and len(canvas.assignments) == 1


@pytest.mark.parametrize("state", ["failed_to_import", "fail_to_import"])
def test_an_import_that_new_quizzes_fails_is_reported_and_repeated(group, canvas, state):
    canvas.new_quizzes_states = ["importing", state]
    code, said = push_new(group)
    assert code == 1 and "could not import" in said and f"assignments/{canvas.assignments[0].id}" in said
    canvas.new_quizzes_states = ["importing", "unpublished"]
    code, said = push_new(group)
    assert code == 0 and f"assignments/{canvas.assignments[1].id}" in said.splitlines()[0]


def test_a_classic_quiz_in_place_of_a_new_one_is_an_error(group, canvas):
    canvas.new_quizzes_states = []
    for _ in range(2):
        code, said = push_new(group)
        assert code == 1 and "made a Classic quiz" in said and "no New Quizzes" in said
    assert not classroom.push(group.exam).imported and len(canvas.assignments) == 1
    canvas.assignments.clear()
    classroom.push(group.exam)
    code, said = push_new(group)
    assert code == 1 and "Classic quiz" in said and "no New Quizzes" not in said


@pytest.mark.parametrize("new_quizzes", [False, True])
def test_a_push_that_stopped_before_its_upload_does_not_choose_the_engine(group, canvas, new_quizzes):
    canvas.once("POST", "/upload", lambda act: Reply(b"", 400))
    with pytest.raises(InputError):
        classroom.push(group.exam, new_quizzes=not new_quizzes)
    assert classroom.push(group.exam, new_quizzes=new_quizzes).is_new_quiz == new_quizzes


@pytest.mark.parametrize(("redirects", "new_quizzes"), [(False, True), (True, False)])
@pytest.mark.parametrize("stops", [False, True])
def test_push_with_a_fault_at_any_request(group, canvas, redirects, new_quizzes, stops):
    """The answer to a request is lost, and the run then goes on, or stops and is run again."""
    canvas.upload_redirects = redirects
    for at in count():
        canvas.assignments.clear()
        (group.folder / "exam.canvas.json").unlink(missing_ok=True)
        numbers = count()

        def fault(request, act, at=at, numbers=numbers):
            number = next(numbers)
            return drop_after(act) if number == at else EXPIRED if stops and number > at else act()

        canvas.fault = fault
        try:
            classroom.push(group.exam, new_quizzes=new_quizzes)
        except InputError:
            assert stops
        reached = next(numbers) > at
        canvas.fault = lambda request, act: act()
        classroom.push(group.exam, new_quizzes=new_quizzes)
        assert [quiz.state() for quiz in canvas.assignments] == ["unpublished"]
        assert "running" not in {migration["workflow_state"] for migration in canvas.migrations.values()}
        if not reached:
            break
    assert at > 8


def test_push_never_overwrites(group, canvas):
    taken = canvas.add_quiz(group.package, "classic")
    taken.published = True
    taken.take(canvas.users[0], group.right, group.rng)
    with pytest.raises(InputError, match="may have submissions"):
        classroom.push(group.exam)
    assert not canvas.writes
    classroom.push(group.exam, copy=True)
    assert len(canvas.assignments) == 2 and b"overwrite" not in canvas.writes[0].body
    assert mentions(
        classroom.pull(group.exam), f"assignment {canvas.assignments[1].id}", "no finished attempt"
    )


def test_a_quiz_that_arrives_published_is_unpublished(group, canvas):
    def publishing(request, act):
        for quiz in canvas.assignments if request.path.endswith("issues") else ():
            quiz.published = True
        return act()

    canvas.fault = publishing
    classroom.push(group.exam)
    assert not canvas.assignments[0].published


def test_the_practice_quiz(tmp_path, canvas):
    group = CanvasClass(tmp_path, EXAM + "[canvas]\npractice = 1", variants=1)
    assert classroom.push(group.exam, practice=True).title == "Midterm: practice"


def test_a_missing_package_or_failed_import(group, canvas):
    with pytest.raises(InputError, match="build --to canvas"):
        classroom.push(group.exam, practice=True)
    canvas.once(
        "POST",
        "migrations",
        lambda act: Reply({"id": act().body["id"], "pre_attachment": {"message": "over quota"}}),
    )
    with pytest.raises(InputError, match="over quota"):
        classroom.push(group.exam)
    canvas.warnings = ["Bad XML"]
    canvas.once("POST", "/upload", lambda act: canvas.migrations[1].update(workflow_state="failed") or act())
    with pytest.raises(InputError, match=r"could not import .* Bad XML"):
        classroom.push(group.exam)
    assert classroom.push(group.exam).imported and len(canvas.assignments) == 1


def test_the_roster_can_be_pulled_before_any_build(tmp_path, canvas):
    first, *_ = read_roster(classroom.pull(classroom.init(tmp_path), roster_only=True).roster)
    assert (first.canvas_id, first.sis_id, first.login, first.email) == ("101", "001", "s1", "s1@example.edu")
    assert (first.name, first.columns) == ("Student 1", {"section": "RL 001"})
    assert "*.canvas*" in (tmp_path / ".gitignore").read_text().split()


def test_pull_replaces_a_file_only_with_more(group, canvas):
    quiz = canvas.add_quiz(group.package, "classic")
    quiz.take(canvas.users[0], group.right, group.rng)
    canvas.once("POST", "/reports", drop_after)
    first = classroom.pull(group.exam)
    quiz.take(canvas.users[1], group.right, group.rng)
    second = classroom.pull(group.exam)
    assert (second.responses, second.attempts, second.notes) == (first.responses, 2, [])

    both = second.responses.read_bytes()
    del quiz.quiz.attempts[0]
    edited = second.roster.read_text().replace("Student 1", "Ann")
    second.roster.write_text(edited)
    third = classroom.pull(group.exam)
    assert (second.responses.read_bytes(), second.roster.read_text()) == (both, edited)
    assert (third.responses.name, third.roster.name) == (
        "exam.canvas-responses-2.csv",
        "exam.canvas-roster-2.csv",
    )
    assert mentions(third, "no longer gives") and mentions(third, "was edited")


def test_pull_waits_for_a_new_quizzes_report_that_is_being_built(group, canvas, pauses):
    canvas.add_quiz(group.package, "new").take(canvas.users[0], group.right, group.rng)
    for _ in range(3):
        canvas.once("POST", "/reports", lambda act: Reply({"message": "already being generated"}, 409))
    assert classroom.pull(group.exam).attempts == 1
    assert pauses[:3] == [0.5, 1, 2]


@pytest.mark.parametrize("engine", ["classic", "new"])
@pytest.mark.parametrize("body", [{}, [None], {"id": [], "workflow_state": 1}])
def test_json_of_another_shape_at_any_request_is_a_plain_error(group, canvas, engine, body):
    canvas.add_quiz(group.package, engine).take(canvas.users[0], group.right, group.rng)
    classroom.pull(group.exam)
    for at in range(len(canvas.requests)):
        numbers = count()
        canvas.fault = lambda request, act, at=at, n=numbers: Reply(body) if next(n) >= at else act()
        with pytest.raises(InputError) if at < 4 else suppress(InputError):
            classroom.pull(group.exam)


def test_a_download_that_is_no_report_is_not_saved(group, canvas):
    canvas.add_quiz(group.package, "new")
    canvas.once("GET", "/download", lambda act: Reply(b"<html>\n<p>Log in</p>"))
    with pytest.raises(InputError, match="is a web page"):
        classroom.pull(group.exam)
    assert not list(group.folder.glob("*.csv"))


def test_choosing_the_quiz(group, canvas):
    one, two = (canvas.add_quiz(group.package, "classic") for _ in range(2))
    two.take(canvas.users[0], group.right, group.rng)
    with pytest.raises(InputError, match=f"could be .*{one.id}.* or .*{two.id}"):
        classroom.pull(group.exam)
    with pytest.raises(InputError, match="did you mean 'Midterm'"):
        classroom.pull(group.exam, assignment="Midtrem")
    for name in (str(two.id), f"midterm ({two.id})", f"{canvas.url}/courses/42/quizzes/{two.quiz_id}"):
        assert classroom.pull(group.exam, assignment=name).attempts == 1


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_record_opens_whole(group, version):
    stored = (Path(__file__).parents[2] / "fixtures" / f"canvas-{version}" / "exam.canvas.json").read_text()
    path = group.folder / "exam.canvas.json"
    path.write_text(stored)
    record = Record(load_exam(group.exam), Address.parse("https://canvas.example.edu/courses/42"))
    record.save()
    assert record.pushed_assignment == "/assignments/9002"
    expected = json.loads(stored)["courses"]
    expected["https://canvas.example.edu/courses/42"]["imports"]["instructor/canvas.zip"]["new_quizzes"] = (
        version == 2
    )
    assert json.loads(path.read_text()) == {"format": 2, "courses": expected}
