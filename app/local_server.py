"""Serving a web app from the instructor's machine, to whoever has the printed link or to everyone.

    serve_privately(Starlette(routes=…), browser=True, announce=print)   # http://127.0.0.1:40123/SECRET/

A private app lives under the secret, so its pages must use relative addresses, and scripts from files.
The secret is not kept in a cookie, which a browser would also send to every other port of the machine.
"""

import hmac
import ipaddress
import os
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..templates.framework.errors import InputError

LOOPBACK = "127.0.0.1"
_SECONDS_PER_TURN = 0.0002
_HEADERS = [("Cache-Control", "no-cache"), ("X-Content-Type-Options", "nosniff")]
# Papers have style attributes, and carry their images and math font inside them.
_CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Private:
    """Serves `app` under /`secret`/, and refuses other sites' requests and foreign host names."""

    def __init__(self, app: ASGIApp, host: str = LOOPBACK) -> None:
        self.secret = secrets.token_urlsafe(16)
        self._app, self._mounted = app, Router([Mount(f"/{self.secret}", app)])
        own = socket.gethostname().lower()
        self._names = {"localhost"} if host == LOOPBACK else {"localhost", host.lower(), own, f"{own}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Referrer-Policy"] = "same-origin"
                headers["Cross-Origin-Resource-Policy"] = "same-origin"
                headers.setdefault("Cache-Control", "no-store")
                if headers.get("Content-Type") != "application/pdf":  # the policy would stop a PDF viewer
                    headers["Content-Security-Policy"] = _CONTENT_POLICY
            await send(message)

        if scope["type"] == "lifespan":  # a router does not pass start-up and shut-down on
            await self._app(scope, receive, send)
        elif refusal := self._refusal(scope):
            await PlainTextResponse(refusal, 403)(scope, receive, send_with_policy)
        else:
            await self._mounted(scope, receive, send_with_policy)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("Host", "")
        if not self._is_own(host):
            return "Bellmark does not answer to this host name. Open the link that it printed."
        # A link may be followed from anywhere, such as from a message to a TA.
        is_link = scope["method"] == "GET" and headers.get("Sec-Fetch-Mode") == "navigate"
        is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if (is_foreign and not is_link) or headers.get("Origin", f"http://{host}") != f"http://{host}":
            return "Bellmark does not answer other sites."
        given: str = scope["path"].removeprefix("/").partition("/")[0]
        if not hmac.compare_digest(given.encode(errors="replace"), self.secret.encode()):
            return "Open the whole link that Bellmark printed. The link changes each time Bellmark starts."
        return None

    def _is_own(self, host: str) -> bool:
        """Return whether no other site can have this Host. A site can point its own name at this machine."""
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        with suppress(ValueError):
            return bool(ipaddress.ip_address(name))
        return name.lower() in self._names


def serve_privately(
    app: ASGIApp,
    port: int = 0,
    *,
    host: str = LOOPBACK,
    browser: bool = False,
    announce: Callable[[str], object] = print,
) -> None:
    """Serve until interrupted. `announce` gets the secret link. Another `host` lets other machines in."""
    private, usual = Private(app, host), sys.getswitchinterval()
    # While a thread does slow work, a request waits a turn for Python's lock after each of its system calls.
    sys.setswitchinterval(_SECONDS_PER_TURN)
    try:
        run(private, host, port, path=f"{private.secret}/", browser=browser, announce=announce)
    finally:
        sys.setswitchinterval(usual)


def run(
    app: ASGIApp, host: str, port: int, *, path: str = "", browser: bool, announce: Callable[[str], object]
) -> None:
    """Serve until interrupted. `announce` gets the address once the server listens. Port 0 picks a port."""
    server = make_server(app)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        link = address_of(listener) + path
        announce(link)
        if browser and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        options = "--port" if host == LOOPBACK else "--port or --host"
        raise InputError(
            f"cannot listen on {host}, port {port}: {cause}; choose another with {options}"
        ) from error
    # Connections inherit TCP_NODELAY. Without it, each reply waits some 40 ms between its head and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if listener.family == socket.AF_INET6 else f"http://{host}:{port}/"


def make_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        headers=_HEADERS,
        server_header=False,
        ws="none",
        timeout_keep_alive=60,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _has_a_screen() -> bool:
    """Return whether there is a display. Without a display, `webbrowser` opens a browser in the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
