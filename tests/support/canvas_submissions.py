"""The stand-in's routes for submissions: scores, comments and their files."""

from types import SimpleNamespace

from .canvas_grades import TEACHER
from .loopback import Reply

NOT_FOUND = Reply({"errors": [{"message": "The specified resource does not exist."}]}, 404)


class SubmissionRoutes:
    """A part of `Canvas`, whose state and helpers these routes use."""

    def _submissions(self, request, id):
        assignment, included = self._by(id=id), request.query.get("include[]", [])

        def shown(user):
            grade = assignment.grade(user["id"])
            found = {
                "user_id": user["id"],
                "score": grade.score and round(grade.score - assignment.late_penalty, 2),
                "entered_score": grade.score and round(grade.score, 2),
                "excused": grade.excused,
                "grader_id": grade.grader,
                "posted_at": "2026-03-02T15:40:11Z" if grade.posted else None,
            }
            if "submission_comments" in included:
                found["submission_comments"] = list(map(_comment, grade.comments))
            if "submission_history" in included:
                versions = assignment.versions(user["id"])
                found["preview_url"] = (
                    f"{self.url}/submissions/{user['id']}?preview=1&version={len(versions)}"
                )
                found["submission_history"] = list(map(_version, versions[::-1])) or [{"attempt": None}]
            return found

        return self._page(request, self.users, shown=shown)

    def _update_grades(self, request, id):
        assignment, grades = self._by(id=id), request.json["grade_data"]
        if not assignment.published:
            return Reply({"errors": [{"message": "user not authorized to perform that action"}]}, 401)

        def work():
            for user_id, data in grades.items():
                grade = assignment.grade(int(user_id))
                if "posted_grade" in data:
                    assignment.set_total(int(user_id), float(data["posted_grade"]))
                if data.get("excuse"):
                    grade.score, grade.excused, grade.grader = None, True, TEACHER
                if data.keys() & {"text_comment", "file_ids"}:
                    # Canvas takes any of the assignment's files, whoever it was for. It drops the rest.
                    ids = [file for file in data.get("file_ids", ()) if self.comment_files[file].is_ready]
                    files = [(self.comment_files[file].name, self.files[file]) for file in ids]
                    assert "group_comment" not in data  # It would give the whole group the files.
                    assignment.comment(int(user_id), data.get("text_comment", ""), files)

        return Reply(self._queue(work))

    def _new_comment_file(self, request, id, user_id):
        if user_id not in [user["id"] for user in self.users]:
            return NOT_FOUND
        assert request.json["size"] > 0
        file = next(self._ids)
        self.comment_files[file] = SimpleNamespace(name=request.json["name"], is_ready=False)
        return Reply(self._upload_target(file))

    def _delete_comment(self, request, id, user_id, comment_id):
        comments = self._by(id=id).grade(user_id).comments
        kept = [comment for comment in comments if comment.id != comment_id]
        if len(kept) == len(comments):
            return NOT_FOUND
        comments[:] = kept
        return Reply({"id": comment_id})

    def _quiz_submissions(self, request, quiz_id):
        users = dict.fromkeys(attempt.user["id"] for attempt in self._by(quiz_id=quiz_id).quiz.attempts)
        return self._page(
            request, [{"id": 70_000 + user, "user_id": user} for user in users], "quiz_submissions"
        )

    def _score_questions(self, request, quiz_id, id):
        assignment, user_id, data = (
            self._by(quiz_id=quiz_id),
            id - 70_000,
            request.json["quiz_submissions"][0],
        )
        attempts = assignment.versions(user_id)  # Canvas looks up `attempt` as a version's number.
        if not 1 <= data.get("attempt", 0) <= len(attempts):
            return Reply({"message": "invalid attempt"}, 400)
        attempt = attempts[data["attempt"] - 1]
        attempt.fudge = data.get("fudge_points", attempts[-1].fudge)
        for question, change in data["questions"].items():
            if answer := attempt.answers.get(int(question)):
                answer.points, answer.scored = change["score"], True
                answer.comment = change.get("comment", answer.comment)
        assignment.keep(user_id)
        return Reply({"quiz_submissions": [{"id": id, "score": attempts[-1].score}]})


def _comment(comment):
    files = {"attachments": [{"display_name": name} for name, _ in comment.files]} if comment.files else {}
    return {"id": comment.id, "comment": comment, "author_id": comment.author, **files}


def _version(attempt):
    data = [
        {
            "question_id": id,
            "points": a.points,
            "correct": "defined" if a.scored else "undefined",
            "more_comments": a.comment,
        }
        for id, a in attempt.answers.items()
    ]
    return {"attempt": attempt.number, "score": attempt.score, "submission_data": data}
