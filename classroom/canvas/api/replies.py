"""The fields of Canvas's JSON that Bellmark uses. Only the essential fields are required."""

from typing import Annotated

from msgspec import Meta, Struct

Id = int | str
Score = Annotated[float, Meta(gt=-1e12, lt=1e12)]


class Section(Struct):
    id: Id
    name: str | None = None


class Enrolment(Struct):
    course_section_id: Id | None = None


class User(Struct):
    id: Id
    name: str | None = None
    login_id: str | None = None
    email: str | None = None
    sis_user_id: str | None = None
    enrollments: list[Enrolment] | None = None


class Assignment(Struct):
    id: Id
    name: str | None = None
    quiz_id: Id | None = None
    is_quiz_lti_assignment: bool | None = None
    published: bool | None = True
    workflow_state: str | None = None
    points_possible: Score | None = None
    grading_type: str | None = None
    group_category_id: Id | None = None
    grade_group_students_individually: bool | None = None
    post_manually: bool | None = None
    moderated_grading: bool | None = None
    anonymize_students: bool | None = None


class Quiz(Struct):
    id: Id
    title: str | None = None
    published: bool | None = None
    assignment_id: Id | None = None


class Upload(Struct):
    upload_url: str | None = None
    upload_params: dict[str, str | int | None] | None = None
    message: object = None


class Migration(Struct):
    id: Id
    workflow_state: str = "pre_processing"
    pre_attachment: Upload | None = None
    attachment: object = None


class MigrationIssue(Struct):
    description: object = None


class File(Struct):
    url: str | None = None
    attachment_id: Id | None = None


class Job(Struct):
    """A background job, which Canvas calls a Progress."""

    workflow_state: str
    message: object = None


class ReportJob(Job):
    results: File | None = None


class Started(Struct):
    id: Id


class StartedReport(Struct):
    """The job that builds a New Quizzes report. Its id may be given directly or inside `progress`."""

    id: Id | None = None
    progress: Started | None = None


class Report(Struct):
    id: Id
    report_type: str | None = None
    progress_url: str | None = None
    file: File | None = None


class QuizSubmission(Struct):
    id: Id
    user_id: Id


class QuizSubmissions(Struct):
    quiz_submissions: list[QuizSubmission]


class QuestionScore(Struct):
    question_id: Id
    points: Score | None = None
    correct: object = None
    more_comments: str | None = None


class Version(Struct):
    attempt: int | None = None
    score: Score | None = None
    submission_data: list[QuestionScore] | dict[str, object] | None = None
    """The questions' scores, as a list. An unfinished attempt has a dict instead."""


class CommentFile(Struct):
    display_name: str | None = None


class Comment(Struct):
    id: int = 0
    comment: str | None = None
    author_id: Id | None = None
    attachments: list[CommentFile] | None = None


class Submission(Struct):
    user_id: Id
    score: Score | None = None
    entered_score: Score | None = None
    excused: bool | None = None
    grader_id: int | None = None
    posted_at: str | None = None
    submission_comments: list[Comment] | None = None
    submission_history: list[Version | None] | None = None
    preview_url: str | None = None
