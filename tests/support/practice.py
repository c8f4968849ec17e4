"""The self-quiz on loopback, in either form, and a student who uses it in a browser."""

import threading
from contextlib import contextmanager
from copy import copy
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest

from bellmark.app.practice.quiz import Link
from bellmark.app.practice.server import create_app
from bellmark.graders import format_number
from bellmark.templates.framework.rounding import rounded
from support.served import served

only_served = pytest.mark.parametrize("site", ["served"], indirect=True)

EVERY_KIND = '''
from fractions import Fraction

from bellmark.templates import Part, Problem, Solution, drawn

MAP = [["a", "b", None], ["c", "d", "e"]]


class EveryKind(Problem):
    """One part of each kind."""

    forms = {"a/b c": {}}

    @drawn
    def n(self, rng) -> Fraction:
        """A number."""
        return rng.number(2, 900)

    def parts(self):
        return [
            Part.number("number", "Minus a third of it"),
            Part.vector("vector", "It, then doubled", ["first", "second"]),
            Part.vector("values", "It, in every square", "abcde", grid=MAP),
            Part.matrix("matrix", "Its multiples", ["A", "B"], ["x", "y"]),
            Part.formula("formula", "It, discounted once"),
            Part.choices("one", "Its sign", ["positive", "negative"], single=True),
            Part.choices("none", "What it equals", ["A", "B"], texts=["zero", "one"]),
            Part.policy("row", "Actions", ["A", "B"], ["stay", "go on"]),
            Part.policy("map", "Moves", "abcde", ["up", "down", "left", "right"], grid=MAP),
            Part.manual("why", "Explain"),
        ]

    def solve(self, carry):
        n = carry(self.n)
        answers = {"number": -self.n / 3, "vector": [n, carry(2 * n)], "values": [self.n] * 5}
        answers |= {"matrix": [[self.n, 2 * self.n], [3 * self.n, -4 * self.n]], "formula": f"{self.n}*gamma"}
        answers |= {"one": "positive", "none": [], "row": ["go on", "stay"]}
        return Solution(answers | {"map": ["right", "down", "up", "left", ("up", "left")]})
'''


def write_template(folder, source=EVERY_KIND):
    folder.mkdir()
    (folder / "problem.py").write_text(source)
    (folder / "question.md").write_text("The number is << n >>.\n")
    (folder / "solution.md").write_text("Work from << n >>.\n")


def write_exam(folder, top="", question='template = "move-stay"'):
    (folder / "exam.toml").write_text(f"{top}\n[[questions]]\n{question}\n")
    return folder / "exam.toml"


def boxes_for(variant, sheet=None):
    """What the page would send for this answer; by default, for the key."""

    def texts(part, cells):
        if part.kind == "choices":
            return sorted(cells[0]) or [""]
        return [min(cell) if isinstance(cell, frozenset) else written(cell) for cell in cells]

    def written(cell):
        return format_number(rounded(cell, variant.decimals + 2)) if isinstance(cell, Fraction) else cell

    return {name: texts(variant.parts[name], (sheet or variant.key)[name]) for name in variant.graders}


def serving(quiz):
    return served(create_app(quiz))


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.faults.get(self.path.rpartition("/")[2], SimpleHTTPRequestHandler.do_GET)(self)


@contextmanager
def hosting(folder, faults=None):
    """A plain web server, as a course page has. `faults` maps a file's name to a function that answers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        server.faults = {} if faults is None else faults
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


_FILL = """boxes => {
  for (const [name, texts] of Object.entries(boxes)) {
    const part = [...document.querySelectorAll(".part")].find((part) => part.dataset.part === name);
    texts.forEach((text, position) => {
      const field = part.querySelector(`[data-position="${part.dataset.kind === "choices" ? 0 : position}"]`);
      const box = field.querySelector(".box");
      if (!box) [...field.querySelectorAll("input")].find((input) => input.value === text).click();
      else if (box.matches("button")) for (let n = 0; n < 20 && box.value !== text; n++) box.click();
      else Object.assign(box, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
    });
  }
}"""

_PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


class Student:
    """One browser profile. Requests for any other host are stopped, and kept in `strays`."""

    def __init__(self, browser, address, quiz, clock=False, **options):
        self.address, self.quiz = address, quiz
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(60_000)
        if clock:
            self.context.clock.install()
        self.strays, self.errors = [], []
        self.context.route(lambda url: not url.startswith(address), self._stop)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda note: "Security Policy" in note.text and self.strays.append(note.text))
        self.page.goto(address)
        self.page.wait_for_selector(".topics")

    def _stop(self, route):
        self.strays.append(route.request.url)
        route.abort()

    @contextmanager
    def second_tab(self):
        """Yields this student in another tab, at the same question."""
        other = copy(self)
        with self.context.new_page() as other.page:
            other.page.on("pageerror", lambda error: self.errors.append(str(error)))
            other.page.goto(self.page.url)
            other.page.wait_for_selector("article")
            yield other

    def go(self, path):
        """Within the page, so that Python is not started again."""
        self.page.evaluate(
            """path => new Promise((shown) => {
              const main = document.querySelector("main");
              new MutationObserver(() => shown()).observe(main, { childList: true });
              if (location.hash === path) dispatchEvent(new Event("hashchange"));
              location.hash = path;
            })""",
            path,
        )

    def open(self, topic, form="default", seed=0):
        """Returns the question's variant."""
        course = next(iter(self.quiz.courses))
        self.go(f"#/question/{course}/{topic}/{quote(form, safe='')}/{seed}")
        return self.quiz.variant(Link(course, topic, form, seed))

    def fill(self, boxes):
        self.page.evaluate(_FILL, boxes)

    def paste(self, label, text):
        self.page.get_by_label(label, exact=True).evaluate(_PASTE, text)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def leave_by(self, name):
        """Presses a button that opens another page, and returns the parts of its address after #/question."""
        title = self.page.wait_for_selector("h1")
        self.press(name)
        title.wait_for_element_state("hidden")
        return self.page.evaluate("location.hash").split("/")[2:]

    def texts(self):
        return self.page.eval_on_selector_all("form .box", "all => all.map((box) => box.value)")

    def standing(self, topic):
        self.go("#/")
        return self.page.inner_text(f"[data-topic={topic}] .standing")

    def verdict(self):
        found = self.page.wait_for_selector(".verdict[data-status]:not([data-status=waiting])")
        return found.get_attribute("data-status"), found.inner_text()

    def check(self, boxes):
        self.fill(boxes)
        self.press("Check")
        return self.verdict()

    def outcomes(self):
        return self.page.eval_on_selector_all(".field", "all => all.map((field) => field.dataset.outcome)")
