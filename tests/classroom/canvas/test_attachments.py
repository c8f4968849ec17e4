"""`canvas post --feedback`: each student gets their own PDF, once, whatever goes wrong."""

import re
import shutil
from copy import deepcopy
from itertools import count

import pytest
from click.testing import CliRunner

from bellmark import classroom
from bellmark.app.cli import cli
from bellmark.classroom.canvas import attachments
from bellmark.templates.framework.errors import InputError
from support.canvas_server import EXPIRED, drop_after
from support.classes import Class, changed, without, write_csv
from support.loopback import Reply
from support.printing import pdf_text
from support.scanned_class import ESSAY, NUMBERS, ScannedClass, entered

EXAM = '[[questions]]\nid = "q1"\ntemplate = "discounted-sum"\npoints = 2\n'


class Paper(Class):
    """Student n is Canvas's user 100 + n, and answers 98765n."""

    def __init__(self, folder, canvas, ids):
        people = [
            {"id": id, "name": f"Student {n}", "email": f"s{n}@example.edu"} for n, id in enumerate(ids, 1)
        ]
        super().__init__(folder, EXAM, 0, roster=write_csv(folder / "roster.csv", people))
        self.people, self.canvas = people, canvas
        self.rows = [row | {"answer": f"98765{ids.index(row['student']) + 1}"} for row in self.key()]
        canvas.add("Exam", 2, settings={"post_manually": True})

    @property
    def column(self):
        return self.canvas.assignments[0]

    def post(self, exam=None, **options):
        options = {"confirm": lambda plan: True, "feedback": True, **options}
        responses = self.write(self.rows, ("student", "question", "part", "answer", "code"))
        return classroom.post(exam or self.exam, responses, roster=self.roster, **options)

    def enrol(self, *changes):
        write_csv(self.roster, [person | change for person, change in zip(self.people, changes, strict=True)])

    def received(self):
        """For each Canvas user's files, the numbers of the students whose name or answer is in each."""
        return [
            [
                "".join(sorted(set(re.findall(r"(?:Student|98765)(\d)", pdf_text(pdf)))))
                for _, pdf in grade.files
            ]
            for grade in map(self.column.grade, (101, 102, 103))
        ]


ONCE_EACH = [["1"], ["2"], ["3"]]


@pytest.fixture
def paper(tmp_path, canvas):
    """The ids would be one file name if unsafe characters were replaced, on a disk that ignores case."""
    return Paper(tmp_path, canvas, ("a/b", "a:b", "A-B"))


def test_feedback_is_attached_only_on_request_and_only_once(paper, canvas):
    paper.post(feedback=False)
    assert paper.received() == [[], [], []]
    arguments = ["canvas", "post", str(paper.exam), str(paper.folder / "responses.csv"), "--feedback"]
    canvas.requests.clear()
    shown = CliRunner().invoke(cli, arguments).output
    assert "3 to attach" in shown and "add --yes" in shown and "at once" not in shown and not canvas.writes
    assert "Feedback attached and checked: 3." in CliRunner().invoke(cli, [*arguments, "--yes"]).output
    assert paper.received() == ONCE_EACH and paper.column.grade(101).comments[-1].hidden
    assert "Workedsolution" in pdf_text(paper.column.grade(101).files[0][1])
    (paper.folder / "exam.canvas.json").unlink()
    paper.exam.write_text(f'self_quiz = "https://cs.example.edu/"\n{EXAM}')
    paper.enrol({"name": "Ann Student"}, {}, {})
    canvas.requests.clear()
    assert len(paper.post().plan.feedback.already_there) == 3 and not canvas.writes


def test_a_regrade_sends_a_new_file_to_those_whose_marks_changed(paper):
    paper.post()
    wrong = paper.rows
    paper.rows = changed(wrong, "a:b", answer=paper.key()[1]["answer"])
    paper.column.grade(102).posted = True
    posted = paper.post()
    assert paper.received() == [["1"], ["2", "2"], ["3"]] and "at once: 1" in posted.plan.notes[-1]
    newest = paper.column.grade(102).comments[-1]
    assert "replaces" in newest and "2outof2" in pdf_text(newest.files[0][1])
    paper.rows = wrong
    paper.post()
    assert [len(files) for files in paper.received()] == [1, 3, 1]


@pytest.mark.parametrize(
    ("acts", "stops", "upload"),
    [(True, False, "redirects"), (True, True, "json"), (False, True, "location"), (False, False, "json")],
    ids=["answer lost", "killed after it", "killed before it", "server error"],
)
def test_a_fault_at_any_request(paper, canvas, monkeypatch, acts, stops, upload):
    monkeypatch.setattr(attachments, "BATCH", 2)
    canvas.upload_redirects, canvas.upload_answers_json = upload == "redirects", upload == "json"
    before = deepcopy(paper.column)
    for at in count():
        canvas.assignments = [deepcopy(before)]
        (paper.folder / "exam.canvas.json").unlink(missing_ok=True)
        numbers = count()

        def fault(request, act, at=at, numbers=numbers):
            if (number := next(numbers)) == at:
                return drop_after(act) if acts else EXPIRED if stops else Reply(b"", 502)
            return EXPIRED if stops and number > at else act()

        canvas.fault = fault
        try:
            posted = paper.post()
        except InputError:
            assert stops
            assert all(files in ([], own) for files, own in zip(paper.received(), ONCE_EACH, strict=True))
            canvas.fault = lambda request, act: act()
            posted = paper.post()
        assert not posted.failures and not posted.plan.skipped and paper.received() == ONCE_EACH
        assert "queued" not in {job["workflow_state"] for job in canvas.jobs.values()}
        if next(numbers) <= at:
            break
    assert at > 25 and not [request for request in canvas.requests if request.method == "DELETE"]


def test_two_runs_at_once(paper, canvas, tmp_path_factory):
    with pytest.raises(InputError, match="another run"):
        paper.post(confirm=lambda plan: paper.post())
    paper.post(feedback=False)
    theirs = shutil.copytree(paper.folder, tmp_path_factory.mktemp("assistant"), dirs_exist_ok=True)
    before = deepcopy(paper.column)
    for at in count():
        canvas.assignments = [deepcopy(before)]
        numbers, others = count(), []

        def fault(request, act, at=at, numbers=numbers, others=others):
            if next(numbers) == at:
                others.append(paper.post(theirs / "exam.toml"))
            return act()

        canvas.fault = fault
        assert not any(posted.failures for posted in (paper.post(), *others))
        assert paper.received() == ONCE_EACH
        if not others:
            break
    assert at > 15 and any(request.method == "DELETE" for request in canvas.requests)


def test_a_roster_edit_sends_nobody_a_classmates_feedback(paper):
    paper.post()
    paper.enrol({"email": "s2@example.edu"}, {"email": "s1@example.edu"}, {})
    for overwrite in (False, True):
        assert paper.post(overwrite=overwrite).plan.feedback.mixed_up == ["a/b", "a:b"]
        assert paper.received() == ONCE_EACH


def test_feedback_that_was_sent_does_not_follow_an_edit_to_another_user(paper):
    paper.rows = without(paper.rows, "A-B")
    paper.post(exam_over=True)
    paper.enrol({"email": "s3@example.edu"}, {}, {"email": "gone@example.edu"})
    assert paper.post(exam_over=True).plan.feedback.mixed_up == ["a/b"]
    assert paper.received() == [["1"], ["2"], []]


def test_identifiers_that_disagree_get_nothing(paper):
    paper.enrol({"canvas id": "102"}, {"canvas id": "101"}, {"canvas id": "103"})
    assert list(paper.post(exam_over=True).plan.skipped.values()) == [["a/b", "a:b"]]
    assert paper.received() == [[], [], ["3"]]


def test_ids_that_differ_only_in_case_are_refused(paper, canvas):
    paper.enrol({}, {"id": "A/B"}, {})
    with pytest.raises(InputError, match="differ only by case"):
        paper.post()
    assert not canvas.writes


def test_a_students_own_attachment_is_not_taken_for_feedback(paper):
    paper.post()
    (file,) = paper.column.grade(101).files
    paper.column.comment(101, "Why?", [file], author=101)
    paper.column.comment(101, "Here it is again.", [file])
    paper.column.comment(102, "Compare my friend's.", [file], author=102)
    posted = paper.post()
    assert not (posted.attached or posted.plan.skipped) and len(paper.column.grade(101).files) == 3


def test_no_feedback_where_the_score_is_not_ours(paper, canvas):
    paper.rows = changed(paper.rows, "a/b", answer="3 or 4")
    paper.column.set_total(102, 1.5)
    canvas.once("POST", "/103/comments/files", lambda act: Reply({"message": "gone"}, 404))
    (failure,) = paper.post().failures
    assert "A-B: their feedback is not attached" in failure and paper.received() == [[], [], []]
    paper.post()
    assert paper.received() == [[], [], ["3"]]


@pytest.mark.parametrize("sign", ["absent", "only in Canvas", "make-up"])
def test_solutions_wait_for_the_last_sitting(paper, canvas, sign):
    if sign == "absent":
        paper.rows = without(paper.rows, "A-B")
    elif sign == "make-up":
        paper.build(sitting="makeup", only=["a/b"])
    else:
        canvas.users.append({"id": 104, "name": "Student 4"})
    named = {"absent": "A-B", "only in Canvas": "Student 4", "make-up": "makeup"}[sign]
    with pytest.raises(InputError, match=f"{named}.*--exam-over"):
        paper.post()
    assert not canvas.writes
    assert paper.post(exam_over=True).attached


@pytest.mark.parametrize("setting", ["moderated_grading", "anonymize_students"])
def test_a_blind_assignment_takes_no_named_file(paper, canvas, setting):
    paper.column.settings[setting] = True
    with pytest.raises(InputError, match="names the student"):
        paper.post()
    assert not canvas.writes


@pytest.mark.parametrize("engine", ["classic", "new"])
def test_a_quiz_takes_feedback_too(group, canvas, engine):
    quiz = canvas.add_quiz(group.package, engine)
    quiz.published = True
    for user in canvas.users:
        quiz.take(user, group.right, group.rng)
    responses = group.save(quiz.quiz.rows(engine))
    for attached in (3, 0):
        posted = classroom.post(group.exam, responses, feedback=True, confirm=lambda plan: True)
        assert len(posted.attached) == attached and not posted.failures
    ((_, pdf),) = quiz.grade(102).files
    assert "Student2·102" in pdf_text(pdf)


def test_scanned_papers_with_a_rubric_and_a_comment(tmp_path, canvas):
    course, column = ScannedClass(tmp_path, NUMBERS + ESSAY, 2), canvas.add("Exam", 9)
    course.scan("001")
    course.scan("002")
    desk = course.desk()
    (task,) = desk.student("001")["questions"][2]["parts"][0]["decide"]["tasks"]
    desk.save("ann", [entered(task, items="2", comment="Is x<y? See me.")])
    for written in (1, 0):
        posted = classroom.post(
            course.exam, tmp_path / "exam.scans", feedback=True, exam_over=True, confirm=lambda plan: True
        )
        assert (len(posted.written), len(posted.attached), posted.failures) == (written, written, [])
    marks, feedback = column.grade(101).comments
    assert marks.endswith(
        "q3: 1 of 3\n✗ missed: says that the sum stays finite (0 / 2)\n✓ got: gives an example (1)\n"
        "The marker's comment: Is x< y? See me."
    )
    ((_, pdf),) = feedback.files
    assert re.findall(rb"crop of (\d+)", pdf) == [b"001"] * 6
    for words in ("7outof9", "missedsaysthatthesumstaysfinite0/2", "Isx<y?Seeme.", "readas"):
        assert words in pdf_text(pdf)
    assert not column.grade(102).comments
