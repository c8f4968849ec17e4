"""HTTP for one Canvas course: retries, pagination, and a token that goes to that host alone."""

import os
import re
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from time import sleep
from typing import Any, TypeVar

import httpx
import msgspec

from ....templates.framework.errors import InputError
from ...tables.rows import tidy
from .address import Address
from .replies import Id, Job, Started, Upload

TRIES = 8
TIMEOUT = httpx.Timeout(120, connect=15)
MAX_WAIT_SECONDS = 1800
"""The longest wait for a job that Canvas runs in the background."""
OVER = ("completed", "failed")
_MAX_PAUSE_SECONDS = 60
_MAX_PAGES = 2000
_MAX_REDIRECTS = 10

Json = dict[str, Any]
T = TypeVar("T")
J = TypeVar("J", bound=Job)


class CanvasError(InputError):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NoAnswer(CanvasError):
    """The answer to a request was lost, so Canvas may or may not have acted on the request."""


@contextmanager
def connect(url: str | None) -> Generator["Client"]:
    address = Address.parse(url)
    token = os.environ.get("CANVAS_TOKEN", "").strip()
    if not token:
        raise InputError("set CANVAS_TOKEN to an access token, made in Canvas under Account > Settings")
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError("CANVAS_TOKEN has a space or another character that no token has; copy it again")
    # A proxy would see the token of an unencrypted request.
    with httpx.Client(timeout=TIMEOUT, trust_env=address.site.scheme == "https") as http:
        yield Client(address, token, http)


def wait_for(ask: Callable[[], T], is_over: Callable[[T], object] = bool) -> T:
    """Ask again, with growing pauses, until the answer shows that Canvas is done."""
    waited, pause = 0.0, 0.5
    while not is_over(state := ask()):
        if waited > MAX_WAIT_SECONDS:
            raise CanvasError(
                f"Canvas is still working after {MAX_WAIT_SECONDS // 60} minutes; run this again later"
            )
        sleep(pause)
        waited, pause = waited + pause, min(2 * pause, 5)
    return state


class Client:
    """Sends requests to one course's API.

    A path is relative to the course, unless it starts with / or is a whole address. A `shape` is the type
    from replies.py that the answer is checked against and read into.
    """

    def __init__(self, address: Address, token: str, http: httpx.Client) -> None:
        self.address, self._token, self._http = address, token, http
        self._base = address.site.join(f"api/v1/courses/{address.course}/")

    def get(self, path: str, shape: type[T]) -> T:
        return self._json(self._call("GET", self._api(path)), shape)

    def send(
        self, method: str, path: str, body: Json, shape: type[T] = dict, *, repeatable: bool = True
    ) -> T:
        """Send JSON and return the answer. If not `repeatable`, raise `NoAnswer` rather than try again."""
        return self._json(self._call(method, self._api(path), repeatable=repeatable, json=body), shape)

    def each(self, path: str, shape: type[T], params: Mapping[str, Any] | None = None) -> Iterator[T]:
        """Yield the entries of a list, from all of its pages."""
        return chain.from_iterable(self.pages(path, list[shape], params))

    def pages(self, path: str, shape: type[T], params: Mapping[str, Any] | None = None) -> Iterator[T]:
        url = self._api(path, {**(params or {}), "per_page": 100})
        for _ in range(_MAX_PAGES):
            response = self._call("GET", url)
            yield self._json(response, shape)
            if "next" not in response.links:
                return
            url = self._api(response.links["next"]["url"])
        raise CanvasError(f"{self._where(url)}: the list goes on past {_MAX_PAGES:,} pages")

    def finish(self, job: Id, shape: type[J] = Job) -> J:
        """Wait until a background job has completed or failed, and return the job."""
        return wait_for(
            lambda: self.get(f"/api/v1/progress/{job}", shape), lambda now: now.workflow_state in OVER
        )

    def download(self, address: str) -> bytes:
        return self._call("GET", self._resolved(address), elsewhere=True).content

    def upload(self, target: Upload, name: str, data: bytes) -> httpx.Response:
        """Upload a file, without the token. If the answer is lost, raise `NoAnswer` rather than try again."""
        if not target.upload_url:
            raise CanvasError(f"Canvas will not take the upload: {self.quoted(target.message or 'no cause')}")
        url, fields = self._resolved(target.upload_url), target.upload_params or {}
        response = self._exchange("POST", url, False, {}, data=fields, files={"file": (name, data)})
        if response.has_redirect_location:  # The upload counts only once the redirect is followed.
            return self._located(response)
        if not response.is_success:
            raise self._refusal(url, response)
        return response

    def uploaded_id(self, response: httpx.Response) -> Id:
        """Return an uploaded file's id. A host that does not give it says where Canvas does."""
        if "location" in response.headers and "json" not in response.headers.get("content-type", ""):
            response = self._located(response)
        return self._json(response, Started).id

    def _located(self, response: httpx.Response) -> httpx.Response:
        return self._call("GET", response.url.join(response.headers["location"]), elsewhere=True)

    def quoted(self, text: object) -> str:
        """Return a server's text for a message: shortened, and without the token."""
        return tidy(str(text).replace(self._token, "…"))[:400]

    def _resolved(self, address: str) -> httpx.URL:
        try:
            return self._base.join(address)
        except (httpx.InvalidURL, ValueError) as error:
            raise CanvasError(f"{self.address} points to something that is not an address") from error

    def _api(self, path: str, params: Mapping[str, Any] | None = None) -> httpx.URL:
        url = self._resolved(path)
        if not self.address.is_home(url):
            raise CanvasError(
                f"{self.address} points to {self._where(url.join('/'))}, which is not sent the token. "
                "If that is your Canvas, give the course's address there."
            )
        return url.copy_merge_params(params) if params else url

    def _call(
        self, method: str, url: httpx.URL, *, repeatable: bool = True, elsewhere: bool = False, **body: Any
    ) -> httpx.Response:
        """Make a request. Redirects are followed here, so that each redirect's host is checked."""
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
                cause = "Canvas timed out" if timed_out else f"the connection failed ({self.quoted(error)})"
                may_have_acted = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                if not may_have_acted and tried >= 2:
                    break  # More likely a wrong address than a passing fault.
            else:
                if not _is_throttled(response) and not response.is_server_error:
                    return response
                may_have_acted = response.is_server_error
                cause = (
                    f"Canvas answered {response.status_code}" if may_have_acted else "Canvas kept throttling"
                )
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

    def _json(self, response: httpx.Response, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(response.content, type=shape, strict=False)
        except (ValueError, RecursionError) as error:
            raise CanvasError(
                f"{self._where(response.url)}: this is not Canvas's answer ({self.quoted(error)}); "
                "is the address right?"
            ) from error

    def _where(self, url: httpx.URL) -> str:
        """Return an address for a message, without its query, which may hold a signature."""
        return self.quoted(f"{url.scheme}://{url.netloc.decode()}{url.path}")


def _is_throttled(response: httpx.Response) -> bool:
    status = response.status_code
    return status == 429 or (status == 403 and "rate limit exceeded" in response.text.lower())


def _message(response: httpx.Response) -> str:
    with suppress(ValueError, AttributeError, TypeError, LookupError):
        body = response.json()
        return str(body.get("message") or body["errors"][0]["message"])
    return ""
