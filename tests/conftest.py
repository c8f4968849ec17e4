import os
import random
import secrets

import pytest
from hypothesis import HealthCheck, settings

from support.tools import program

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
os.environ["HF_HUB_OFFLINE"] = "1"  # No test, and no command that one starts, fetches the model.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Turn a skip into a failure in CI, which must install everything that the tests need."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def repeatable_secret_seeds(request, monkeypatch):
    """Give each exam built in a test its own seed, which is the same in every run."""
    stream = random.Random(request.node.nodeid)
    monkeypatch.setattr(secrets, "token_hex", lambda size: stream.randbytes(size).hex())


@pytest.fixture(scope="session")
def browser():
    """Real Chromium, driven by Playwright."""
    executable = program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()
