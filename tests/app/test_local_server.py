import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from bellmark.app.local_server import Private
from support.served import served

APP = Starlette(routes=[Route("/", lambda _request: PlainTextResponse("keys"), methods=["GET", "POST"])])


@pytest.fixture(scope="module")
def link():
    with served(private := Private(APP)) as address:
        yield f"{address}{private.secret}/"


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


def test_the_link_opens_the_app_under_a_policy_that_runs_no_inline_script(client, link):
    response = client.get(link, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert response.text == "keys"
    assert "script-src 'self';" in response.headers["Content-Security-Policy"]


def test_the_apps_own_page_may_post(client, link):
    own = {"Origin": link.rsplit("/", 2)[0], "Sec-Fetch-Site": "same-origin"}
    assert client.post(link, headers=own).text == "keys"


@pytest.mark.parametrize("path", ["/", "/wrong/", "/é/"])
def test_nothing_is_served_without_the_secret(client, link, path):
    response = client.get(link.rsplit("/", 2)[0] + path)
    assert (response.status_code, "whole link" in response.text) == (403, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"},
    ],
)
def test_other_sites_and_host_names_are_refused(client, link, headers):
    assert client.post(link, headers=headers).status_code == 403


def test_a_chosen_host_name_is_answered(client):
    with served(private := Private(APP, "Desk.example")) as address:
        assert client.get(f"{address}{private.secret}/", headers={"Host": "desk.example:80"}).text == "keys"
