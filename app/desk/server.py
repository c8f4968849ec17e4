"""The desk's web server. Each call of the page is one method of `Desk`."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...classroom.desk.deciding import Entered
from ...classroom.desk.desk import Desk
from ...classroom.desk.strays import Placing
from ...classroom.grading.request import Files
from ...classroom.tasks.open_desk import open_desk
from ...generator.document.page import stylesheet
from ...generator.exam.papers import Progress, quietly
from ...templates.framework.errors import InputError
from ..local_server import LOOPBACK, serve_privately

_MAX_REQUEST_BYTES = 2_000_000


@dataclass(frozen=True)
class _Call:
    marker: str
    queue: str = ""
    holding: Sequence[str] = ()
    skipped: Sequence[str] = ()
    entries: Sequence[Entered] = ()
    placing: Placing = Placing("")  # noqa: RUF009
    id: str = ""
    """The student, task or confirmation that the call is about."""
    number: int = 0
    text: str = ""
    points: str = ""
    seen: str = ""


_CALLS: dict[str, Callable[[Desk, _Call], object]] = {
    "overview": lambda desk, _: desk.overview(),
    "check": lambda desk, _: desk.overview(check_fit=True),
    "take": lambda desk, call: desk.take(call.marker, call.queue, call.holding, call.skipped),
    "hold": lambda desk, call: desk.hold(call.marker, call.holding),
    "save": lambda desk, call: desk.save(call.marker, call.entries),
    "confirm": lambda desk, call: desk.confirm(call.marker, call.id),
    "place": lambda desk, call: desk.place(call.marker, call.placing),
    "undo": lambda desk, call: desk.undo(call.marker),
    "item": lambda desk, call: desk.edit_item(call.id, call.number, call.text, call.points, call.seen),
    "rubric": lambda desk, call: desk.rubric(call.id),
    "students": lambda desk, _: desk.students(),
    "student": lambda desk, call: desk.student(call.id),
    "papers": lambda desk, _: desk.papers(),
}


def create_app(desk: Desk) -> Starlette:
    """Return the app. It has no guard of its own, so serve it only through `local_server.Private`."""

    def answer(name: str, body: bytes) -> Response:
        try:
            return _json(_CALLS[name](desk, msgspec.json.decode(body, type=_Call)))
        except (InputError, msgspec.DecodeError) as error:
            return _json({"error": str(error)}, 400)
        except OSError as error:
            return _json({"error": f"{error.filename}: {error.strerror}. Nothing was saved."}, 500)

    async def api(request: Request) -> Response:
        if (name := request.path_params["name"]) not in _CALLS:
            return _json({"error": "there is no such call"}, 404)
        return await run_in_threadpool(answer, name, await request.body())

    def picture(path: str, read: Callable[[str], bytes]) -> Route:
        def send(request: Request) -> Response:
            try:
                jpeg = read(request.path_params["id"])
            except InputError as error:
                return _json({"error": str(error)}, 404)
            return Response(jpeg, media_type="image/jpeg")

        return Route(path, send)

    def page_style(_request: Request) -> Response:
        return Response(stylesheet(), media_type="text/css")

    routes = [
        Route("/api/{name}", api, methods=["POST"]),
        picture("/crop/{id}", lambda id: desk.scans.crop(id)),
        picture("/page/{id}", lambda id: desk.scans.picture(id)),
        Route("/page.css", page_style),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("web"), html=True)),
    ]
    limit = Middleware(RequestBodyLimitMiddleware, max_body_size=_MAX_REQUEST_BYTES)
    return Starlette(routes=routes, middleware=[limit])


def _json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def review(
    exam: str | Path,
    responses: Files = (),
    *,
    roster: str | Path | None = None,
    issue: str | Sequence[str] = (),
    host: str = LOOPBACK,
    port: int = 0,
    browser: bool = False,
    announce: Callable[[str], object] = print,
    progress: Progress = quietly,
) -> None:
    """Serve the desk until interrupted. `announce` gets its secret link. Port 0 picks a free port."""
    desk = open_desk(exam, responses, roster=roster, issue=issue, progress=progress)
    gc.collect()
    gc.freeze()  # Searching a whole class's results for garbage would hold up a key for a noticeable time.
    try:
        serve_privately(create_app(desk), port, host=host, browser=browser, announce=announce)
    finally:
        gc.unfreeze()
    desk.close()
