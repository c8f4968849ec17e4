"""Changing many submissions at once. Canvas does that in background jobs, which a course runs in order."""

from .client import Client, Json
from .course import Assignment
from .replies import Started

BATCH = 100
"""The most students in one job."""


def run_jobs(client: Client, target: Assignment, changes: Json, *, repeatable: bool = True) -> dict[str, str]:
    """Make each user's change, and return Canvas's message for each user whose job failed."""
    path, users = f"assignments/{target.id}/submissions/update_grades", list(changes)
    refusals: dict[str, str] = {}
    for batch in (users[start : start + BATCH] for start in range(0, len(users), BATCH)):
        body = {"grade_data": {user: changes[user] for user in batch}}
        outcome = client.finish(client.send("POST", path, body, Started, repeatable=repeatable).id)
        if outcome.workflow_state == "failed":
            refusals |= dict.fromkeys(batch, client.quoted(outcome.message or "its job failed"))
    return refusals


def await_earlier_jobs(client: Client, target: Assignment, user: str) -> None:
    """Run a job that changes nothing. When it is over, so is any earlier job whose answer was lost."""
    run_jobs(client, target, {user: {}})
