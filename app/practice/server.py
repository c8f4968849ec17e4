"""The self-quiz's web server, which stores nothing about students: each request names its question."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...generator.document.page import stylesheet
from ...templates.framework.errors import InputError
from ...templates.framework.typed_values import parse
from ...templates.marking.variant import Variant
from ..local_server import run
from .checking import CALLS, Json
from .demos import DEMOS
from .in_browser import fingerprint, record_of
from .quiz import Link, Quiz
from .rendering import hints, question_page

MAX_REQUEST_BYTES = 64 * 1024


@dataclass(frozen=True)
class _Call:
    request: Any
    question: Link | None = None


@dataclass(frozen=True)
class _HintRequest:
    count: int


def _question(variant: Variant, _request: object) -> Json:
    return question_page(variant) | {
        "hintCount": len(hints(variant)),
        "fingerprint": fingerprint(record_of(variant)),
    }


def _first_hints(variant: Variant, request: object) -> Json:
    return {"hints": hints(variant)[: max(parse(_HintRequest, request).count, 0)]}


_ABOUT_A_QUESTION = {**CALLS, "question": _question, "hints": _first_hints}


def create_app(quiz: Quiz) -> Starlette:
    # Training takes far longer than marking, so one run at a time keeps checks quick.
    one_demo = asyncio.Lock()

    def respond(name: str, body: bytes) -> Response:
        try:
            call: _Call = parse(_Call, _decoded(body))
            if name in DEMOS:
                return _json(DEMOS[name](call.request))
            if call.question is None:
                raise InputError("'question' is missing")
            return _json(_ABOUT_A_QUESTION[name](quiz.variant(call.question), call.request))
        except InputError as error:
            return _json({"error": str(error)}, 400)

    async def api(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in DEMOS and name not in _ABOUT_A_QUESTION:
            return _json({"error": "there is no such call"}, 404)
        try:
            body = await request.body()
        except ClientDisconnect:
            return Response(status_code=400)
        if name not in DEMOS:
            # Marking takes milliseconds. In a thread, it would make other requests wait for the GIL.
            return respond(name, body)
        async with one_demo:
            return await run_in_threadpool(respond, name, body)

    def fixed(path: str, content: str, media_type: str) -> Route:
        async def send(_request: Request) -> Response:
            return Response(content, media_type=media_type)

        return Route(path, send)

    routes = [
        Route("/api/{name}", api, methods=["POST"]),
        fixed("/catalog.json", json.dumps(quiz.catalog()), "application/json"),
        fixed("/page.css", stylesheet(), "text/css"),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("web"), html=True)),
    ]
    middleware = [
        Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES),
        Middleware(GZipMiddleware, compresslevel=1),
    ]
    return Starlette(routes=routes, middleware=middleware)


def _decoded(body: bytes) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError("the request is not JSON") from error


def _json(content: Json, status: int = 200) -> Response:
    # Escaped to ASCII, since a message may quote half a surrogate pair, which UTF-8 cannot hold.
    return Response(json.dumps(content), status, media_type="application/json")


def serve(
    quiz: Quiz,
    host: str = "127.0.0.1",
    port: int = 8540,
    *,
    browser: bool = False,
    announce: Callable[[str], object] = print,
) -> None:
    """Serve until interrupted. `announce` gets the address once the server listens. Port 0 picks a port."""
    run(create_app(quiz), host, port, browser=browser, announce=announce)
