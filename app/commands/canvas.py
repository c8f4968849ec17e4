import sys
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from ..terminal import exam_over_option, out_option, progress_bar, show_notes

if TYPE_CHECKING:
    from ...classroom.canvas.post_plan import Plan

_url_option = click.option("--url", metavar="ADDRESS", help="The course's address.  [default: CANVAS_URL]")
_assignment_option = click.option(
    "--assignment",
    metavar="NAME",
    help="The title, id or address of the quiz or assignment.  [default: the exam's]",
)


@click.group()
def canvas() -> None:
    """Push a quiz to Canvas, pull responses, post scores.

    Set CANVAS_URL to the course's address, and CANVAS_TOKEN to an access token.
    """


@canvas.command()
@click.argument("exam")
@_url_option
@out_option
@click.option("--sitting", default="", metavar="NAME", help="Push a further sitting's quiz, such as makeup.")
@click.option("--practice", is_flag=True, help="Push the practice quiz in place of the graded quiz.")
@click.option("--new-quizzes", is_flag=True, help="Import the quiz into New Quizzes.")
@click.option("--copy", is_flag=True, help="Import even if the course has a quiz of the same title.")
def push(exam: str, **options: Any) -> None:
    """Import the built package as an unpublished quiz."""
    from ... import classroom

    pushed = classroom.push(exam, **options)
    engine = "New Quizzes" if pushed.is_new_quiz else "Classic Quizzes"
    outcome = f"was imported into {engine}, unpublished" if pushed.imported else f"is already in {engine}"
    click.echo(f"“{pushed.title}” {outcome}: {pushed.address}")
    for warning in pushed.warnings:
        click.echo(f"Canvas warns: {warning}")
    show_notes(pushed.notes)


@canvas.command()
@click.argument("exam")
@_url_option
@_assignment_option
@click.option("--roster-only", is_flag=True, help="Fetch no responses, as for a paper exam.")
def pull(exam: str, **options: Any) -> None:
    """Fetch the roster and every attempt's responses."""
    from ... import classroom

    pulled = classroom.pull(exam, **options)
    click.echo(f"Wrote {pulled.roster}. Students: {pulled.students}.")
    if pulled.responses:
        click.echo(f"Wrote {pulled.responses}. Attempts: {pulled.attempts}.")
    show_notes(pulled.notes)


@canvas.command()
@click.argument("exam")
@click.argument("responses", nargs=-1, required=True)
@_url_option
@_assignment_option
@click.option("--roster", metavar="FILE", help="Take names and statuses from this roster.")
@click.option(
    "--issue", multiple=True, metavar="[FILE=]NAME", help="The papers answered, as in `grade --issue`."
)
@click.option("--solutions", is_flag=True, help="Add the worked solutions to the comments.")
@click.option("--feedback", is_flag=True, help="Attach each student's feedback, with solutions, as a PDF.")
@exam_over_option
@click.option("--totals", is_flag=True, help="Post only totals, even to a Classic quiz.")
@click.option("--overwrite", is_flag=True, help="Also replace scores that were edited in Canvas.")
@click.option(
    "--ignore-points", is_flag=True, help="Post to an assignment whose points differ from the exam's."
)
@click.option("--yes", is_flag=True, help="Write without asking.")
def post(exam: str, responses: tuple[str, ...], yes: bool, **options: Any) -> None:
    """Show which scores would change and, if you confirm, write them."""
    from ... import classroom

    shown: set[str] = set()

    def confirm(plan: "Plan") -> bool:
        _show(plan)
        shown.update(plan.skipped)
        return yes or bool(_has_work(plan) and sys.stdin.isatty() and click.confirm("Write these to Canvas?"))

    posted = classroom.post(exam, responses, confirm=confirm, progress=progress_bar, **options)
    if not posted.confirmed:
        advice = " To write these, add --yes." if _has_work(posted.plan) else ""
        click.echo(f"Nothing was written.{advice}")
        return
    _show_skipped({cause: names for cause, names in posted.plan.skipped.items() if cause not in shown})
    click.echo(f"Written and checked: {len(posted.written)}.")
    if options["feedback"]:
        click.echo(f"Feedback attached and checked: {len(posted.attached)}.")
    if any(update.attempt for update in posted.written):
        show_notes(["Students see each question's comment only if the quiz lets them see their responses."])
    if posted.failures:
        raise click.ClickException("\n  ".join(["Canvas does not hold what was sent for:", *posted.failures]))


def _has_work(plan: "Plan") -> bool:
    return bool(plan.updates or plan.feedback.to_attach)


def _show(plan: "Plan") -> None:
    click.echo(f"{plan.assignment}: {len(plan.updates)} to write, {len(plan.unchanged)} already there.")
    for update in plan.updates:
        who = f"{update.student.id} {update.student.name}".strip()
        change = f"{update.before or 'none'} → {update.total}"
        details = "question scores or comments" if update.attempt else "comments"
        same_total = f"{update.total} stays; only {details} change"
        click.echo(f"  {who}: {same_total if update.before == update.total else change}")
    if sample := next((text for u in plan.updates for text in (u.comment, *u.comments.values()) if text), ""):
        click.echo(f"The first comment:\n{indent(sample, '  ')}")
    to_attach, there = plan.feedback.to_attach, plan.feedback.already_there
    if to_attach or there:
        click.echo(f"Feedback: {len(to_attach)} to attach, {len(there)} already there.")
    if revised := [one.result.student.id for one in to_attach if one.replaces]:
        click.echo(f"  A new file, since their marks have changed: {', '.join(revised)}.")
    _show_skipped(plan.skipped)
    show_notes(plan.notes)


def _show_skipped(skipped: dict[str, list[str]]) -> None:
    for cause, names in skipped.items():
        click.echo(f"Left alone ({cause}): {', '.join(names)}.")
