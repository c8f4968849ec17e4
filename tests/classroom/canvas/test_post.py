from copy import deepcopy
from itertools import count

import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.templates.framework.errors import InputError
from support.canvas_class import EXAM, CanvasClass
from support.canvas_grades import TEACHER
from support.canvas_quiz import BLANKS, ESSAY, Question
from support.canvas_server import EXPIRED, drop_after
from support.classes import Class, changed, write_csv
from support.loopback import Reply

ENGINES = pytest.mark.parametrize("engine", ["classic", "new"])


def sat(group, canvas, engine="classic"):
    """The first student is right, and the second wrong."""
    quiz = canvas.add_quiz(group.package, engine)
    quiz.published = True
    for user, answer in zip(canvas.users, (group.right, group.wrong), strict=False):
        quiz.take(user, answer, group.rng)
    return quiz, group.save(quiz.quiz.rows(engine))


def post(group, responses, **options):
    return classroom.post(group.exam, responses, **{"confirm": lambda plan: True, **options})


def scores(assignment):
    return [assignment.grade(user).score for user in (101, 102, 103)]


def answers(quiz, user=101, attempt=0):
    return list(quiz.quiz.of(user)[attempt].answers.values())


def comments(quiz, user=101):
    return [*quiz.grade(user).comments, *(answer.comment for answer in answers(quiz, user) if answer.comment)]


def left_alone(posted):
    return {name.split()[0]: cause for cause, names in posted.plan.skipped.items() for name in names}


@pytest.fixture
def paper(tmp_path):
    return Class(tmp_path, students=3)


def test_the_command_writes_only_when_confirmed(group, canvas):
    quiz, responses = sat(group, canvas)
    arguments = ["canvas", "post", str(group.exam), str(responses)]
    shown = CliRunner().invoke(cli, arguments, input="y\n").output
    assert "101 Student 1: 6 → 9" in shown and "add --yes" in shown
    assert not canvas.writes and not (group.folder / "exam.canvas.json").exists()
    assert "Written and checked: 2." in CliRunner().invoke(cli, [*arguments, "--yes"]).output
    assert scores(quiz) == [9, 0, None]
    assert comments(quiz) == ["Marks: 4 of 4", "Marks: 2 of 2", "Marks: 3 of 3"]


@ENGINES
def test_solutions_only_when_asked_for(group, canvas, engine):
    quiz, responses = sat(group, canvas, engine)
    post(group, responses)
    if engine == "new":
        assert comments(quiz, 102) == ["Midterm: 0 of 9\nq1: 0 of 4\nq2: 0 of 2\nq3: 0 of 3"]
    assert len(post(group, responses, solutions=True).written) == 2
    assert "".join(comments(quiz, 102)).count("Solution of variant") == 3
    canvas.requests.clear()
    assert not post(group, responses, solutions=True).written and not canvas.writes


@ENGINES
@pytest.mark.parametrize("posted_before", [False, True])
def test_a_total_edited_in_canvas_is_left_alone(group, canvas, engine, posted_before):
    quiz, responses = sat(group, canvas, engine)
    if posted_before:
        post(group, responses)
    quiz.set_total(101, 8.5)
    group.edit("points = 2", 'points = 2\nvoid = "full-credit"')
    for _ in range(2):
        assert "edited" in left_alone(post(group, responses))["101"]
        assert scores(quiz) == [8.5, 2, None]
    assert not post(group, responses, overwrite=True).failures
    assert scores(quiz) == [9, 2, None]


@pytest.mark.parametrize("posted_before", [False, True])
def test_a_question_edited_in_canvas_is_left_alone(group, canvas, posted_before):
    quiz, responses = sat(group, canvas)
    if posted_before:
        post(group, responses)
    answers(quiz, 102)[0].points = 1
    quiz.keep(102)
    assert "edited" in left_alone(post(group, responses))["102"] and scores(quiz)[1] == 1


def test_a_persons_comment_and_other_questions_stay(group, canvas):
    quiz = canvas.add_quiz(group.package, "classic")
    quiz.published = True
    quiz.quiz.groups.append((1, [Question(ESSAY, "<p>Reflect.</p>", 5)]))
    quiz.take(canvas.users[0], lambda q: "Hmm." if "Reflect" in q.stem else group.right(q), group.rng)
    responses = group.save(quiz.quiz.rows("classic"))
    post(group, responses)
    first, *_, theirs = answers(quiz)
    first.comment, theirs.points, theirs.scored = "Nice work.", 5, True
    quiz.keep(101)
    group.edit("points = 4", 'points = 4\nvoid = "remove"')
    assert post(group, responses).written
    assert (scores(quiz)[0], first.points, first.comment) == (10, 0, "Nice work.")


def test_an_edit_made_while_deciding_is_left_alone(group, canvas):
    quiz, responses = sat(group, canvas)
    posted = post(group, responses, overwrite=True, confirm=lambda plan: quiz.set_total(101, 1) or True)
    assert scores(quiz)[0] == 1 and "deciding" in left_alone(posted)["101"]


def two_attempts(group, canvas):
    """Canvas's own score for the second attempt is higher than ours for either."""
    quiz = canvas.add_quiz(group.package, "classic")
    quiz.published = True
    for kind in (ESSAY, BLANKS):
        quiz.take(canvas.users[0], lambda q, kind=kind: group.right(q) if q.kind == kind else None, group.rng)
    group.edit("points = 4", 'points = 4\nvoid = "remove"')
    return quiz, group.save(quiz.quiz.rows("classic"))


def test_the_total_is_that_of_our_attempt(group, canvas):
    quiz, responses = two_attempts(group, canvas)
    assert not post(group, responses).failures
    assert scores(quiz)[0] == 3 and [answer.points for answer in answers(quiz)] == [0, 0, 3]
    group.edit("points = 3", "points = 2.5")
    assert not post(group, responses).failures and scores(quiz)[0] == 2.5


@pytest.mark.parametrize("history", ["RG", "RGG", "WGR", "RGW", "RWG", "WGRGW", "WGGWGR"])
def test_scores_reach_the_graded_attempt_after_a_regrade_in_canvas(tmp_path, canvas, history):
    """R is a right attempt, W a wrong one and G a regrade. All attempts have the same questions."""
    group = CanvasClass(tmp_path, variants=1)
    quiz = canvas.add_quiz(group.package, "classic")
    quiz.published = True
    for event in history:
        if event == "G":
            quiz.regrade(101)
        else:
            quiz.take(canvas.users[0], group.right if event == "R" else group.wrong, group.rng)
    responses = group.save(quiz.quiz.rows("classic"))
    assert not post(group, responses).failures and scores(quiz)[0] == 9
    for attempt, event in zip(quiz.quiz.of(101), history.replace("G", ""), strict=True):
        held = [(answer.points, bool(answer.comment)) for answer in attempt.answers.values()]
        assert held == ([(4, True), (2, True), (3, True)] if event == "R" else [(0, False)] * 3)
    assert not any(answer.comment for stale in quiz.superseded for answer in stale.answers.values())
    quiz.regrade(101)
    assert not post(group, responses).plan.updates


@pytest.mark.parametrize("listed", [slice(None, None, -1), slice(None, None, 2)], ids=["reversed", "cut"])
def test_versions_that_cannot_be_numbered_take_no_question_scores(group, canvas, listed):
    quiz = canvas.add_quiz(group.package, "classic")
    quiz.published = True
    quiz.take(canvas.users[0], group.wrong, group.rng)
    quiz.regrade(101)
    quiz.take(canvas.users[0], group.right, group.rng)

    def relisting(request, act):
        reply = act()
        for found in reply.body if "submission_history" in request.url else ():
            found["submission_history"] = found["submission_history"][listed]
        return reply

    canvas.fault = relisting
    responses = group.save(quiz.quiz.rows("classic"))
    assert "--totals" in left_alone(post(group, responses))["101"] and not canvas.writes
    assert post(group, responses, totals=True).written and scores(quiz)[0] == 9


def test_a_later_attempt_or_another_quiz_is_not_written_over(group, canvas):
    quiz, responses = sat(group, canvas)
    quiz.take(canvas.users[1], group.right, group.rng)
    assert "another attempt" in left_alone(post(group, responses))["102"]
    other = canvas.add_quiz(group.package, "classic")
    other.published = True
    other.take(canvas.users[0], group.wrong, group.rng)
    assert "from another" in left_alone(post(group, responses, assignment=str(other.id)))["101"]
    assert scores(other)[0] == 0


@pytest.mark.parametrize("kind", ["classic", "new", "two attempts"])
@pytest.mark.parametrize("stops", [False, True])
def test_post_with_a_fault_at_any_request(tmp_path, canvas, kind, stops):
    """The answer to a request is lost, and the run then goes on, or stops and is run again."""
    group = CanvasClass(tmp_path, EXAM, variants=1)
    quiz, responses = two_attempts(group, canvas) if kind == "two attempts" else sat(group, canvas, kind)
    before = deepcopy(quiz)
    post(group, responses)
    expected = scores(quiz), comments(quiz), quiz.grade(102).comments
    for at in count():
        (quiz,) = canvas.assignments = [deepcopy(before)]
        (group.folder / "exam.canvas.json").unlink()
        numbers = count()

        def fault(request, act, at=at, numbers=numbers):
            number = next(numbers)
            return drop_after(act) if number == at else EXPIRED if stops and number > at else act()

        canvas.fault = fault
        try:
            posted = post(group, responses)
        except InputError:
            assert stops
            canvas.fault = lambda request, act: act()
            posted = post(group, responses)
        assert not posted.failures and not posted.plan.skipped
        assert (scores(quiz), comments(quiz), quiz.grade(102).comments) == expected
        assert "queued" not in {job["workflow_state"] for job in canvas.jobs.values()}
        if next(numbers) <= at:
            break
    assert at > 6


def test_what_canvas_does_not_store_is_reported(group, canvas):
    quiz, responses = sat(group, canvas)
    canvas.once("PUT", "/70101", lambda act: Reply({"quiz_submissions": []}))
    canvas.once("PUT", "/70102", lambda act: Reply({"message": "invalid attempt"}, 400))
    result = CliRunner().invoke(cli, ["canvas", "post", str(group.exam), str(responses), "--yes"])
    assert result.exit_code == 1
    assert "101: Canvas has 6, not 9" in result.output and "invalid attempt" in result.output
    assert len(post(group, responses).written) == 2 and scores(quiz) == [9, 0, None]


def test_a_paper_exam(paper, canvas):
    column = canvas.add("Exam", 6, late_penalty=1)
    write_csv(
        paper.roster, [person | {"status": "excused" * (person["id"] == "003")} for person in paper.people]
    )
    rows = [row for row in changed(paper.key(), "002", "q2", answer="3 or 4") if row["student"] != "003"]
    posted = post(paper, paper.write(rows), roster=paper.roster)
    assert not posted.failures and "pending" in left_alone(posted)["002"]
    assert scores(column) == [6, None, None] and column.grade(103).excused
    for answer, total in (("9999", 4), (rows[1]["answer"], 6)):
        post(paper, paper.write(changed(rows, "001", "q2", answer=answer)))
        assert column.grade(101).score == total and column.grade(101).comments[-1].startswith(
            f"Exam: {total}"
        )


def test_a_score_typed_in_before_the_first_post_stays(paper, canvas):
    column = canvas.add("Exam", 6)
    column.grade(101).score, column.grade(101).grader = 5, TEACHER
    column.grade(102).score = 0  # by the course's policy for missing work
    del canvas.users[2]
    posted = post(paper, paper.write(paper.key()))
    assert scores(column) == [5, 6, None] and left_alone(posted).keys() == {"001", "003"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"published": False}, "unpublished"),
        ({"grading_type": "pass_fail"}, "pass/fail"),
        ({"group_category_id": 3}, "by group"),
        ({"points_possible": 100}, "out of 100 in Canvas"),
    ],
)
def test_an_assignment_that_does_not_fit(paper, canvas, settings, message):
    canvas.add("Exam", 6, settings=settings)
    with pytest.raises(InputError, match=message):
        post(paper, paper.write(paper.key()))
    assert not canvas.writes


def test_mock_responses_and_a_damaged_record_are_refused(paper, canvas):
    with pytest.raises(InputError, match="mock"):
        post(paper, classroom.simulate(paper.exam, paper.folder / "mock.csv").path)
    (paper.folder / "exam.canvas.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        post(paper, paper.write(paper.key()))
    assert not canvas.requests
