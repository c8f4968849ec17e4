import os
import re
import signal
import subprocess
import sys

import httpx
import pytest
from click.testing import CliRunner

from bellmark.app.cli import cli
from bellmark.app.local_server import listen
from bellmark.app.practice.server import MAX_REQUEST_BYTES
from support.practice import serving

LINK = {"course": "uw-cs540", "topic": "move-stay", "form": "default", "seed": 5}


@pytest.fixture(scope="module")
def client(quiz):
    with serving(quiz) as address, httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client


def ask(client, call, request, **link):
    return client.post(f"api/{call}", json={"question": LINK | link, "request": request})


def test_the_key_is_sent_only_when_asked_for(client):
    question = ask(client, "question", {}).json()
    assert set(question) == {"html", "hintCount", "fingerprint"}
    assert len(ask(client, "hints", {"count": 1}).json()["hints"]) == 1
    assert ask(client, "hints", {"count": -1}).json()["hints"] == []
    assert "box key" in ask(client, "hints", {"count": question["hintCount"]}).json()["hints"][-1]


@pytest.mark.parametrize(
    "link", [{"seed": "K7M-3QX"}, {"seed": -1}, {"topic": "fixed"}, {"form": "x"}, {"course": "mit-6.390"}]
)
def test_a_code_or_a_name_that_is_not_offered_opens_nothing(client, link):
    response = ask(client, "question", {}, **link)
    assert (response.status_code, list(response.json())) == (400, ["error"])


@pytest.mark.parametrize("body", [b"", b"\xff", b"[" * 5000, b"[]", b'{"request": {}}', b'{"\\ud800": 1}'])
def test_a_bad_request_gets_a_message(client, body):
    response = client.post("api/check", content=body)
    assert (response.status_code, list(response.json())) == (400, ["error"])


def test_a_request_is_limited_in_size_even_when_it_states_none(client):
    body = b" " * (MAX_REQUEST_BYTES + 1)
    assert client.post("api/check", content=body).status_code == 413
    assert client.post("api/check", content=iter([body])).status_code == 413


def test_nothing_but_the_page_is_served(client):
    assert client.get("").status_code == 200
    assert {client.get(name).status_code for name in ("exam.lock", "exam.toml", "server.py")} == {404}


def test_the_command_serves_on_loopback_with_no_browser_to_open(tmp_path):
    env = os.environ | {"BROWSER": str(tmp_path / "absent"), "DISPLAY": "", "WAYLAND_DISPLAY": "", "PATH": ""}
    command = [sys.executable, "-m", "bellmark.app", "practice", "--port", "0", "--topic", "move-stay"]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            topics = httpx.get(f"{address}catalog.json", trust_env=False, timeout=60).json()["topics"]
        finally:
            process.send_signal(signal.SIGINT)
    assert [topic["id"] for topic in topics] == ["move-stay"]
    assert process.returncode == 0


def test_a_port_in_use_is_explained():
    with listen("127.0.0.1", 0) as taken:
        result = CliRunner().invoke(cli, ["practice", "--no-browser", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1
    assert "choose another with --port" in result.output


def test_an_option_of_the_other_form_is_refused():
    result = CliRunner().invoke(cli, ["practice", "--count", "5"])
    assert (result.exit_code, result.output) == (1, "Error: --count has no use without --export\n")
