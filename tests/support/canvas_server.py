"""A stand-in for one Canvas course, and for the host that stores its files, over HTTP on loopback."""

import re
from contextlib import contextmanager
from email import message_from_bytes
from itertools import count
from urllib.parse import urlencode

from .canvas_grades import Assignment
from .canvas_quiz import Quiz
from .canvas_submissions import NOT_FOUND, SubmissionRoutes
from .loopback import Reply, serving

TOKEN = "7~stand-in-token"
COURSE = "/api/v1/courses/42"


THROTTLED = Reply(b"429 Too Many Requests", 429, {"Retry-After": "1"})
THROTTLED_OLD = Reply(b"403 Forbidden (Rate Limit Exceeded)", 403)
EXPIRED = Reply({"errors": [{"message": "Invalid access token."}]}, 401, {"WWW-Authenticate": "Bearer"})


def drop_after(act):
    """A fault: the request takes effect, and its answer is lost."""
    act()


class Canvas(SubmissionRoutes):
    """`fault(request, act)` stands between a request and its answer. It returns None to hang up."""

    def __init__(self, users):
        self.users, self.assignments = users, []
        self.migrations, self.jobs, self.reports, self.files = {}, {}, {}, {}
        self.comment_files = {}
        self.requests, self.storage_requests = [], []
        self.fault = lambda request, act: act()
        self.page_size, self.warnings, self.upload_redirects = 100, [], False
        self.upload_answers_json = True
        self.new_quizzes_states = ["importing", "importing", "unpublished"]
        """What an import into New Quizzes shows, listing by listing. Empty in a course without them."""
        self.url = self.storage = ""
        self._ids = count(1)

    @property
    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def add(self, name, points, **fields):
        self.assignments.append(Assignment(9000 + next(self._ids), name, points, **fields))
        return self.assignments[-1]

    def add_quiz(self, package, engine):
        quiz = Quiz(package)
        return self.add(quiz.title, quiz.points, published=quiz.published, quiz=quiz, engine=engine)

    def once(self, method, ending, fault):
        """Apply `fault(act)` to the next request whose path ends so."""
        usual, pending = self.fault, [fault]

        def faulty(request, act):
            if pending and request.method == method and request.path.endswith(ending):
                return pending.pop()(act)
            return usual(request, act)

        self.fault = faulty

    def answer(self, request):
        self.requests.append(request)
        return self.fault(request, lambda: self._route(request))

    def answer_for_storage(self, request):
        self.storage_requests.append(request)
        return self.fault(request, lambda: self._store(request))

    def _route(self, request):
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return EXPIRED
        routes = {
            "GET /sections": lambda request: self._page(request, [{"id": 77, "name": "RL 001"}]),
            "GET /users": self._users,
            "GET /assignments": self._assignments,
            "GET /quizzes": self._quizzes,
            r"PUT /quizzes/(\d+)": self._edit_quiz,
            "POST /content_migrations": self._new_migration,
            r"PUT /content_migrations/(\d+)": self._preflight,
            r"GET /content_migrations/(\d+)": self._migration,
            r"GET /content_migrations/(\d+)/migration_issues": self._issues,
            r"GET /api/v1/files/(\d+)/create_success": self._confirm_upload,
            r"GET /api/v1/progress/(\d+)": self._progress,
            r"POST /quizzes/(\d+)/reports": self._new_report,
            r"GET /quizzes/(\d+)/reports": lambda request, id: Reply(list(self.reports.values())[::-1]),
            r"GET /quizzes/\d+/reports/(\d+)": self._report,
            r"POST /api/quiz/v1/courses/42/quizzes/(\d+)/reports": self._new_quizzes_report,
            r"GET /files/(\d+)/download": lambda request, id: Reply(
                b"", 302, {"Location": f"{self.storage}/{id}?signature=s"}
            ),
            r"GET /assignments/(\d+)/submissions": self._submissions,
            r"POST /assignments/(\d+)/submissions/update_grades": self._update_grades,
            r"POST /assignments/(\d+)/submissions/(\d+)/comments/files": self._new_comment_file,
            r"DELETE /assignments/(\d+)/submissions/(\d+)/comments/(\d+)": self._delete_comment,
            r"GET /api/v1/files/(\d+)": lambda request, id: Reply({"id": id}),
            r"GET /quizzes/(\d+)/submissions": self._quiz_submissions,
            r"PUT /quizzes/(\d+)/submissions/(\d+)": self._score_questions,
        }
        for pattern, handler in routes.items():
            if found := re.fullmatch(pattern, f"{request.method} {request.path.removeprefix(COURSE)}"):
                return handler(request, *map(int, found.groups()))
        return NOT_FOUND

    def _page(self, request, items, under=None, shown=lambda item: item):
        query = request.query
        size, page = min(int(query.get("per_page", [10])[0]), self.page_size), int(query.get("page", [1])[0])
        following = f"{self.url}{request.path}?{urlencode(query | {'page': page + 1}, doseq=True)}"
        links = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        chosen = list(map(shown, items[(page - 1) * size : page * size]))
        return Reply({under: chosen} if under else chosen, headers=links)

    def _by(self, **wanted):
        ((name, value),) = wanted.items()
        return next(assignment for assignment in self.assignments if getattr(assignment, name) == value)

    def _users(self, request):
        return self._page(
            request, [user | {"enrollments": [{"course_section_id": 77}]} for user in self.users]
        )

    def _assignments(self, request):
        listed = [
            {
                "id": a.id,
                "name": a.name,
                "points_possible": a.points,
                "published": a.published,
                "workflow_state": a.state(),
                "grading_type": "points",
                "post_manually": a.post_manually,
                **({"quiz_id": a.quiz_id} if a.quiz_id else {}),
                **({"is_quiz_lti_assignment": True} if a.engine == "new" else {}),
                **a.settings,
            }
            for a in self.assignments
            if not a.quiz_id or a.quiz.graded
        ]
        return self._page(request, listed)

    def _quizzes(self, request):
        listed = [
            {
                "id": a.quiz_id,
                "title": a.name,
                "published": a.published,
                "assignment_id": a.id if a.quiz.graded else None,
            }
            for a in self.assignments
            if a.quiz_id
        ]
        return self._page(request, listed)

    def _edit_quiz(self, request, id):
        self._by(quiz_id=id).published = request.json["quiz"]["published"]
        return Reply({"id": id})

    def _new_migration(self, request):
        assert request.json["migration_type"] == "qti_converter"
        id = next(self._ids)
        self.migrations[id] = {
            "id": id,
            "workflow_state": "pre_processing",
            "settings": request.json.get("settings", {}),
        }
        return self._preflight(request, id)

    def _preflight(self, request, id):
        assert request.json["pre_attachment"]["size"] > 0
        return Reply(self.migrations[id] | {"pre_attachment": self._upload_target(id)})

    def _upload_target(self, id):
        return {"upload_url": f"{self.storage}/upload", "upload_params": {"key": str(id), "acl": "private"}}

    def _store(self, request):
        if request.method == "GET":
            return Reply(self.files[int(request.path[1:])])
        form = message_from_bytes(
            f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode() + request.body
        )
        fields = {
            p.get_param("name", header="content-disposition"): p.get_payload(decode=True)
            for p in form.get_payload()
        }
        assert list(fields) == ["key", "acl", "file"]
        id = int(fields["key"])
        self.files[id] = fields["file"]
        if self.upload_redirects:
            return Reply(b"", 303, {"Location": f"{self.url}/api/v1/files/{id}/create_success"})
        self._confirm_upload(request, id)
        location = {"Location": f"{self.url}/api/v1/files/{id}"}
        if self.upload_answers_json:
            return Reply({"id": id}, 201, location | {"Content-Type": "application/json"})
        return Reply(b"", 201, location)

    def _confirm_upload(self, request, id):
        if id in self.comment_files:
            self.comment_files[id].is_ready = True
        elif self.migrations[id]["workflow_state"] == "pre_processing":
            self.migrations[id] |= {"workflow_state": "running", "attachment": {"id": id}}
        return Reply({"id": id})

    def _migration(self, request, id):
        migration = self.migrations[id]
        reply = Reply(dict(migration))
        if migration["workflow_state"] == "running":
            # The migration is complete before New Quizzes has begun its own import.
            states = self.new_quizzes_states if migration["settings"].get("import_quizzes_next") else []
            self.add_quiz(self.files[id], "new" if states else "classic").states = list(states)
            migration["workflow_state"] = "completed"
        return reply

    def _issues(self, request, id):
        return self._page(request, [{"description": text, "issue_type": "warning"} for text in self.warnings])

    def _queue(self, work):
        id = next(self._ids)
        self.jobs[id] = {
            "id": id,
            "url": f"{self.url}/api/v1/progress/{id}",
            "workflow_state": "queued",
            "work": work,
        }
        return self._progress_of(id)

    def _progress_of(self, id):
        return {name: value for name, value in self.jobs[id].items() if name != "work"}

    def _progress(self, request, id):
        """Jobs run in order, and only after they have been asked about, so a client has to wait."""
        reply = Reply(self._progress_of(id))
        for job in self.jobs.values():
            if job["id"] <= id and job["workflow_state"] == "queued":
                job |= {"workflow_state": "completed"} | (job["work"]() or {})
        return reply

    def _export(self, assignment):
        id = next(self._ids)
        self.files[id] = assignment.quiz.report(assignment.engine)
        return {"url": f"{self.url}/files/{id}/download?verifier=v"}

    def _new_report(self, request, quiz_id):
        assert request.json["quiz_report"] == {
            "report_type": "student_analysis",
            "includes_all_versions": True,
        }
        if any("file" not in report for report in self.reports.values()):
            return Reply({"errors": [{"message": "report is already being generated"}]}, 409)
        id = next(self._ids)
        job = self._queue(lambda: self.reports[id].update(file=self._export(self._by(quiz_id=quiz_id))))
        self.reports[id] = {"id": id, "report_type": "student_analysis", "progress_url": job["url"]}
        return Reply(self.reports[id])

    def _report(self, request, id):
        return Reply(self.reports[id])

    def _new_quizzes_report(self, request, id):
        assert request.json["quiz_report"] == {"report_type": "student_analysis", "format": "csv"}
        return Reply({"progress": self._queue(lambda: {"results": self._export(self._by(id=id))})}, 201)


@contextmanager
def running(users):
    canvas = Canvas(users)
    with serving(canvas.answer) as canvas.url, serving(canvas.answer_for_storage) as canvas.storage:
        yield canvas
