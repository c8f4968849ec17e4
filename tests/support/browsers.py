"""Chromium, WebKit and Firefox behind one interface, so that a test is written once for all three.

Playwright cannot drive Debian's WebKit and Firefox, so Selenium and Mozilla's Marionette do. No window can
be as narrow as a phone, so each page is shown in a frame of the exact width.
"""

import json
import os
import socket
import subprocess
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from .tools import program

WIDTHS = (375, 320)
LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8").strip()
# The start of a script that waits for elements, opens pages of the self-quiz and presses buttons.
UNTIL = """const until = async (selector) => {
  while (!document.querySelector(selector)) await new Promise((next) => setTimeout(next, 5));
  return document.querySelector(selector);
};
const go = async (path) => {
  document.querySelector("main").replaceChildren();
  location.hash = path;
  await until("main h1");
};
const press = (name) => [...document.querySelectorAll("button")].find((b) => b.textContent === name).click();
"""
_PATIENCE = 120  # seconds
_WINDOW = {"width": 1200, "height": 1400}
_OPEN = """(address, width) => new Promise((loaded) => {
  document.body.innerHTML = '<iframe scrolling="no" style="position:fixed;top:0;left:0;border:0"></iframe>';
  const frame = document.querySelector("iframe");
  Object.assign(frame, { width, height: 1200, src: address, onload: () => loaded(null) });
})"""
_IN_FRAME = """async (source, values) => {
  try {
    return JSON.stringify({ result: await frames[0].eval(`(${source})`)(...frames[0].JSON.parse(values)) });
  } catch (error) {
    return JSON.stringify({ error: `${error}` });
  }
}"""


@dataclass
class Phone:
    visit: Callable
    evaluate: Callable
    """Takes a JavaScript function and its arguments, and waits for its result."""
    screenshot: Callable
    """Returns the window as a PNG file."""

    def open(self, address, width=WIDTHS[0]):
        # Any page of the same server can hold the frame and reach into it. This one runs no script.
        self.visit(urljoin(address, "/not-found"))
        self.evaluate(_OPEN, address, width)

    def run(self, function, *values):
        """Call a JavaScript function in the open page, and return its result."""
        reply = json.loads(self.evaluate(_IN_FRAME, function, json.dumps(values)))
        assert "error" not in reply, reply["error"]
        return reply.get("result")

    def faults(self, widths=WIDTHS):
        """Return what is cut off, overlaps or is too small to read on the open page."""
        return self.run(LAYOUT_FAULTS, widths)


def _as_async_script(function):
    return f"const values = [...arguments], done = values.pop(); ({function})(...values).then(done);"


@contextmanager
def chromium(browser):
    """`browser` is Playwright's, which starts with background networking and updates off."""
    with browser.new_context(viewport=_WINDOW) as context:
        page = context.new_page()

        def evaluate(function, *values):
            return page.evaluate(f"(values) => ({function})(...values)", list(values))

        yield Phone(page.goto, evaluate, page.screenshot)


@contextmanager
def webkit(folder):
    """WebKitGTK's MiniBrowser, which has no updates or telemetry, on a screen of its own."""
    executable = program("WebKitWebDriver")
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    with _virtual_screen() as display:
        settings = {"DISPLAY": display, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        settings |= {"XDG_CACHE_HOME": str(folder)}
        service = WebKitGTKService(executable, env=os.environ | settings)
        with WebKitGTK(WebKitGTKOptions(), service) as driver:
            driver.command_executor.client_config.timeout = _PATIENCE
            driver.set_script_timeout(_PATIENCE)
            driver.set_window_size(**_WINDOW)

            def evaluate(function, *values):
                return driver.execute_async_script(_as_async_script(function), *values)

            yield Phone(driver.get, evaluate, driver.get_screenshot_as_png)


@contextmanager
def _virtual_screen():
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1500x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextmanager
def firefox(folder):
    """Marionette's own profile turns off updates, telemetry and the other background requests."""
    executable = program("firefox-esr", "firefox")
    from marionette_driver.marionette import Marionette

    driver = Marionette(
        bin=executable,
        app="fxdesktop",
        port=_free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
        socket_timeout=_PATIENCE,
    )
    try:
        driver.start_session()
        driver.timeout.script = _PATIENCE
        driver.set_window_rect(**_WINDOW)

        def evaluate(function, *values):
            return driver.execute_async_script(_as_async_script(function), values, sandbox=None)

        yield Phone(driver.navigate, evaluate, lambda: driver.screenshot(format="binary", full=False))
    finally:
        driver.cleanup()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
