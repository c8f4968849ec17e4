"""The preview's web server."""

import asyncio
import json
import secrets
import threading
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ...generator.document.page import stylesheet
from ...generator.drafts.draft import Wishes
from ...generator.drafts.reading import ExamFiles
from ..local_server import serve_privately
from .follower import Follower
from .view import message_of

_SECONDS_TO_HOLD, _SECONDS_BETWEEN_LOOKS = 0.5, 0.01
"""A request for news is held only briefly, since Ctrl+C waits for it."""


def create_app(exam: str | Path, seed: str | int | None = None) -> Starlette:
    follower = Follower(ExamFiles(exam), secrets.token_hex(16) if seed is None else str(seed))

    @asynccontextmanager
    async def following(_app: Starlette) -> AsyncGenerator[None]:
        stop = threading.Event()
        threading.Thread(target=follower.follow, args=[stop], daemon=True).start()
        yield
        stop.set()

    async def view(request: Request) -> Response:
        """Send the view once it differs from the `version` that the page has, and `pages` only if new."""
        end = time.monotonic() + _SECONDS_TO_HOLD
        while str((latest := follower.view).version) == request.query_params.get("version"):
            if time.monotonic() > end:
                return Response(status_code=204)
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        content = asdict(latest) | {"pages_version": str(hash(latest.pages))}
        if content["pages_version"] == request.query_params.get("pages"):
            content["pages"] = None
        # Escaped to ASCII, since a file's name may hold what UTF-8 cannot.
        return Response(json.dumps(content), media_type="application/json")

    async def another(request: Request) -> Response:
        id = request.query_params.get("question")
        follower.wish(Wishes(another_draw=frozenset([id])) if id else Wishes(another_paper=True))
        return Response(status_code=204)

    async def pick(request: Request) -> Response:
        follower.wish(Wishes(to_see=(request.query_params.get("question", ""),)))
        return Response(status_code=204)

    async def pdf(request: Request) -> Response:
        from ...generator.drafts.pdfs import typeset

        while follower.view.doing and not await request.is_disconnected():
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        if follower.draft is None:
            return PlainTextResponse("There is no paper yet. Put right the error on the preview's page.", 409)
        try:
            pdfs = await run_in_threadpool(typeset, follower.draft)
        except Exception as error:
            return PlainTextResponse(message_of(error).encode(errors="replace"), 409)
        is_solutions = request.url.path.endswith("solutions.pdf")
        return Response(pdfs.solutions if is_solutions else pdfs.paper, media_type="application/pdf")

    async def page_css(_request: Request) -> Response:
        return Response(stylesheet(), media_type="text/css")

    routes = [
        Route("/view", view),
        Route("/another", another, methods=["POST"]),
        Route("/pick", pick, methods=["POST"]),
        Route("/draft.pdf", pdf),
        Route("/draft-solutions.pdf", pdf),
        Route("/page.css", page_css),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("web"), html=True)),
    ]
    return Starlette(routes=routes, lifespan=following)


def serve(
    exam: str | Path,
    port: int = 0,
    *,
    seed: str | int | None = None,
    browser: bool = False,
    announce: Callable[[str], object] = print,
) -> None:
    """Serve a draft until interrupted. `announce` gets the secret link once the server listens."""
    serve_privately(create_app(exam, seed), port, browser=browser, announce=announce)
