"""HTTP for one Canvas course: retries, pagination, and a token that goes to that host alone."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import sleep
from typing import Any

import httpx

from ...templates.errors import InputError
from ..tables import tidy

TRIES = 8
TIMEOUT = httpx.Timeout(120, connect=15)
MAX_WAIT_SECONDS = 1800
"""For a job that Canvas runs in the background."""
_MAX_PAUSE_SECONDS = 60
_MAX_PAGES = 2000
_MAX_REDIRECTS = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EXAMPLE = "https://canvas.example.edu/courses/123"

Json = dict[str, Any]


class CanvasError(InputError):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NoAnswer(CanvasError):
    """Canvas may or may not have acted on the request."""


@dataclass(frozen=True)
class Address:
    site: httpx.URL
    course: str

    @classmethod
    def parse(cls, text: str | None) -> "Address":
        """From any address inside the course; by default, the one in CANVAS_URL."""
        text = (text or os.environ.get("CANVAS_URL", "")).strip()
        with suppress(httpx.InvalidURL):
            url = httpx.URL(text if "://" in text else f"https://{text}")
            if url.host and not url.userinfo and (course := re.search(r"/courses/(\d+)(?:/|$)", url.path)):
                if url.scheme != "https" and (url.scheme != "http" or url.host not in _LOOPBACK):
                    raise InputError(
                        "the course's address must start with https://, to keep the token secret"
                    )
                return cls(url.copy_with(raw_path=b"/", fragment=None), course[1])
        # Not shown, as it might hold a token.
        raise InputError(f"give the course's address, such as {_EXAMPLE}, in CANVAS_URL or with --url")

    def __str__(self) -> str:
        return f"{self.site}courses/{self.course}"

    def is_home(self, url: httpx.URL) -> bool:
        return (url.scheme, url.host, url.port) == (self.site.scheme, self.site.host, self.site.port)

    def may_reach(self, url: httpx.URL) -> bool:
        """Uploads and downloads go to other hosts, but never in the clear."""
        is_local = url.scheme == "http" and url.host in _LOOPBACK and self.site.host in _LOOPBACK
        return url.scheme == "https" or is_local


@contextmanager
def connect(url: str | None) -> Iterator["Client"]:
    address = Address.parse(url)
    token = os.environ.get("CANVAS_TOKEN", "").strip()
    if not token:
        raise InputError("set CANVAS_TOKEN to an access token, made in Canvas under Account > Settings")
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError("CANVAS_TOKEN has a space or another character that no token has; copy it again")
    # A proxy would see the token of an unencrypted request.
    with httpx.Client(timeout=TIMEOUT, trust_env=address.site.scheme == "https") as http:
        yield Client(address, token, http)


class Client:
    """A path is relative to the course in the API, unless it starts with / or is a whole address."""

    def __init__(self, address: Address, token: str, http: httpx.Client) -> None:
        self.address, self._token, self._http = address, token, http
        self._base = address.site.join(f"api/v1/courses/{address.course}/")

    def get(self, path: str, params: Mapping[str, Any] | None = None) -> Json:
        return self._json(self._call("GET", self._api(path, params)), dict)

    def send(self, method: str, path: str, body: Json, *, repeatable: bool = True) -> Json:
        """A request that is not `repeatable` raises `NoAnswer` the first time that its answer is lost."""
        return self._json(self._call(method, self._api(path), repeatable=repeatable, json=body), dict)

    def list(self, path: str, params: Mapping[str, Any] | None = None, *, under: str = "") -> Iterator[Json]:
        """Every page. `under` is the key that wraps each page's list, if one does."""
        url = self._api(path, {**(params or {}), "per_page": 100})
        for _ in range(_MAX_PAGES):
            response = self._call("GET", url)
            yield from self._json(response, dict)[under] if under else self._json(response, list)
            if "next" not in response.links:
                return
            url = self._api(response.links["next"]["url"])
        raise CanvasError(f"{self._where(url)}: the list goes on past {_MAX_PAGES:,} pages")

    def wait(self, path: str, is_over: Callable[[Json], bool]) -> Json:
        waited, pause = 0.0, 0.5
        while not is_over(state := self.get(path)):
            if waited > MAX_WAIT_SECONDS:
                raise CanvasError(
                    f"Canvas is still working after {MAX_WAIT_SECONDS // 60} minutes; run this again later"
                )
            sleep(pause)
            waited, pause = waited + pause, min(2 * pause, 5)
        return state

    def finish(self, progress: Json) -> Json:
        """The Progress of a background job, once it has completed or failed."""
        path = f"/api/v1/progress/{progress['id']}"
        return self.wait(path, lambda state: state["workflow_state"] in ("completed", "failed"))

    def download(self, address: str) -> bytes:
        return self._call("GET", self._base.join(address), elsewhere=True).content

    def upload(self, address: str, fields: Mapping[str, str], name: str, data: bytes) -> None:
        """Raises `NoAnswer` the first time that the answer is lost."""
        url = self._base.join(address)
        response = self._exchange("POST", url, False, {}, data=fields, files={"file": (name, data)})
        if response.has_redirect_location:  # The upload counts only once this is visited.
            self._call("GET", url.join(response.headers["location"]), elsewhere=True)
        elif not response.is_success:
            raise self._refusal(url, response)

    def quoted(self, text: object) -> str:
        """What a server said, fit to show."""
        return tidy(str(text).replace(self._token, "…"))[:400]

    def _api(self, path: str, params: Mapping[str, Any] | None = None) -> httpx.URL:
        url = self._base.join(path)
        if not self.address.is_home(url):
            raise CanvasError(
                f"{self.address} points to {self._where(url.join('/'))}, which is not sent the token. "
                "If that is your Canvas, give the course's address there."
            )
        return url.copy_merge_params(params) if params else url

    def _call(
        self, method: str, url: httpx.URL, *, repeatable: bool = True, elsewhere: bool = False, **body: Any
    ) -> httpx.Response:
        """Redirects are followed here, so that each one's host is checked."""
        for _ in range(_MAX_REDIRECTS):
            headers = {"Authorization": f"Bearer {self._token}"} if self.address.is_home(url) else {}
            response = self._exchange(method, url, repeatable, headers, **body)
            if response.is_success:
                return response
            if not response.has_redirect_location:
                break
            target = url.join(response.headers["location"])
            url = target if elsewhere else self._api(str(target))
            if method != "GET":
                break
        raise self._refusal(url, response)  # pyright: ignore[reportPossiblyUnboundVariable]

    def _exchange(
        self, method: str, url: httpx.URL, repeatable: bool, headers: dict[str, str], **body: Any
    ) -> httpx.Response:
        if not self.address.may_reach(url):
            raise CanvasError(
                f"Canvas points to {self._where(url)}, which is not https, so it was not visited"
            )
        cause, pause = "", 0.0
        for tried in range(TRIES):
            if tried:
                sleep(min(pause, _MAX_PAUSE_SECONDS))
            pause = 2.0**tried / 2
            try:
                response = self._http.request(method, url, headers=headers, **body)
            except httpx.RequestError as error:
                timed_out = isinstance(error, httpx.TimeoutException)
                cause = "it timed out" if timed_out else f"the connection failed ({self.quoted(error)})"
                may_have_acted = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                if not may_have_acted and tried >= 2:
                    break  # More likely a wrong address than a passing fault.
            else:
                if not _is_throttled(response) and not response.is_server_error:
                    return response
                may_have_acted = response.is_server_error
                cause = f"it answered {response.status_code}" if may_have_acted else "it kept throttling"
                asked = response.headers.get("retry-after", "")
                pause = float(asked) if asked.isdecimal() else pause
            if may_have_acted and not repeatable:
                raise NoAnswer(f"{self._where(url)}: {cause}. It is safe to run this again.")
        raise CanvasError(f"{self._where(url)}: {cause}. It is safe to run this again.")

    def _refusal(self, url: httpx.URL, response: httpx.Response) -> CanvasError:
        status, said = response.status_code, _message(response)
        is_about_token = "www-authenticate" in response.headers or "token" in said.lower()
        if status == 401 and is_about_token and self.address.is_home(url):
            return CanvasError(
                f"{self.address.site.host} refused the token in CANVAS_TOKEN: it has expired, was revoked or "
                "is for another Canvas. Make a new one under Account > Settings, and run this again.",
                status,
            )
        hints = {401: "not allowed for this user", 403: "not allowed for this user", 404: "not found"}
        cause = ": ".join(filter(None, [hints.get(status), self.quoted(said)])) or "refused"
        return CanvasError(f"{self._where(url)}: {cause} (HTTP {status})", status)

    def _json(self, response: httpx.Response, kind: type) -> Any:
        with suppress(ValueError):
            if isinstance(value := response.json(), kind):
                return value
        raise CanvasError(f"{self._where(response.url)}: this is not Canvas's answer; is the address right?")

    def _where(self, url: httpx.URL) -> str:
        """Without the query, which may hold a signature."""
        return self.quoted(f"{url.scheme}://{url.netloc.decode()}{url.path}")


def _is_throttled(response: httpx.Response) -> bool:
    status = response.status_code
    return status == 429 or (status == 403 and "rate limit exceeded" in response.text.lower())


def _message(response: httpx.Response) -> str:
    with suppress(ValueError, AttributeError, TypeError, LookupError):
        body = response.json()
        return str(body.get("message") or body["errors"][0]["message"])
    return ""
