"""A scripted marker, who settles a stack in a browser by the keyboard alone.

It stands for a person who never misreads: what a box says is looked up in the stack's typed twin.
"""

from fractions import Fraction
from itertools import combinations
from urllib.parse import unquote

from bellmark.classroom.grading.review.typed_scores import share_of
from bellmark.classroom.scans.store import Scans, scans_folder
from bellmark.generator.exam_file import load_exam
from bellmark.generator.issuing.issued_exam import IssuedExam
from bellmark.graders import format_number

from .classes import read_csv

_SHOWN = """() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const name = (image) => image.getAttribute("src").split("/")[1].split("?")[0];
  return {
    kind: document.querySelector("main").dataset.kind,
    title: document.querySelector("h1").textContent,
    pictures: all("main img").map(name),
    texts: all(".crop-card input").map((input) => input.value),
    focus: all(".crop-card input").indexOf(document.activeElement),
    points: all(".item-row .item > b").map((b) => b.textContent).slice(0, -1),
    outOf: document.querySelector("output")?.textContent.split(" / ")[1],
    choices: all(".controls > .item > span").map((span) => span.textContent),
    canStart: Boolean(document.querySelector(".next .primary")),
  };
}"""
# From each key to the frame that shows its effect. For a key that saves, that is the next screen, saved.
_STOPWATCH = """
  window.waits = [];
  addEventListener("keydown", (event) => window.answered = new Promise((done) => setTimeout(function wait() {
    if (document.querySelector("main[aria-busy]")) return setTimeout(wait, 1);
    const kind = document.querySelector("main").dataset.kind;
    const record = () => done(waits.push([event.key, kind, performance.now() - event.timeStamp]));
    requestAnimationFrame(() => setTimeout(record));
  })), true);
"""


def ready(page):
    """Waits until the screen has been in sight long enough to be confirmed."""
    page.wait_for_selector("main[data-ready]:not([aria-busy])")


class Marker:
    def __init__(self, page, link, exam, twin, strays=None):
        """`strays` maps a stray scan's id to the paper and page that it shows, unless it is doubled."""
        self.page, self.strays = page, strays or {}
        self.keystrokes = self.screens = self.boxes = self.corrections = 0
        self._issued, self._scans = IssuedExam.load(load_exam(exam)), Scans.open(scans_folder(exam))
        self._twin = {(row["code"], row["part"]): row for row in read_csv(twin)}
        page.add_init_script(_STOPWATCH)
        page.goto(link)

    @property
    def waits(self):
        """Each key, the kind of screen that it led to, and the milliseconds that it took."""
        return self.page.evaluate("waits")

    def settle(self):
        """Works until the desk says that nothing is left."""
        while True:
            ready(self.page)
            shown = self.page.evaluate(_SHOWN)
            if shown["kind"] == "overview" and not shown["canStart"]:
                return
            self.screens += 1
            getattr(self, f"_on_{shown['kind']}")(shown)
            self.page.wait_for_selector("main:not([aria-busy])")
            assert self.page.is_hidden("#alert"), self.page.inner_text("#alert")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key) if len(key) > 1 or key.isascii() else self.page.keyboard.type(key)
            self.page.evaluate("answered")  # In a burst, a key would be timed as waiting for the next ones.
        self.keystrokes += len(keys)

    def _on_overview(self, _shown):
        self.press("Enter")

    def _on_stray(self, shown):
        if (truth := self.strays.get(shown["pictures"][0])) is None:
            return self.press("d")
        paper, number = self._issued.lock.papers[truth[0]], truth[1]
        wanted = f"page {number} of {paper.recipient} "
        offered = [at for at, label in enumerate(shown["choices"], 1) if wanted in label + " "]
        if offered:
            return self.press(str(offered[0]))
        return self.press("/", "Tab", *str(number), "Enter", *paper.code, "Enter")

    def _on_case(self, shown):
        raise AssertionError(f"the typed twin does not say how to settle this: {shown['title']}")

    _on_answer = _on_case

    def _on_boxes(self, shown):
        focus = shown["focus"]
        for at, (picture, text) in enumerate(zip(shown["pictures"], shown["texts"], strict=True)):
            reading, variant, row = self._about(picture)
            self.boxes += 1
            if keys := _keys_to_correct(reading, variant, row["answer"], text):
                self.corrections += 1
                if reading.holds == "expression":
                    self.press(*["Tab"] * (at - focus))
                elif at != focus:
                    self.press(chr(ord("a") + at))
                self.press(*keys)
                focus = at
        self.press("Enter")

    def _on_mark(self, shown):
        score, out_of = self._about(shown["pictures"][0])[2]["score"], Fraction(shown["outOf"])
        points = {str(number): Fraction(text) for number, text in enumerate(shown["points"], 1)}
        sets = (chosen for size in range(len(points) + 1) for chosen in combinations(points, size))
        wanted = share_of(score, out_of) * out_of
        chosen = next((keys for keys in sets if sum(map(points.get, keys)) == wanted), None)
        if chosen is None:
            self.press(*("s" if points else ""), *format_number(wanted), "Enter")
        else:
            self.press(*(chosen or "0"), "Enter")

    def _about(self, picture):
        """Returns a crop's reading, its variant, and the twin's row for its part."""
        name = unquote(picture)
        page = self._scans.page("-".join(name.split("-")[:2]))
        reading = next(reading for reading in self._scans.readings(page.id) if reading.id == name)
        code = self._issued.lock.papers[page.paper].variants[reading.question]
        return reading, self._issued.item(code).variant, self._twin[code, reading.part]


def _keys_to_correct(reading, variant, typed, shown):
    """Returns the keys that make a picked box say what the twin does; none if it says so already."""
    grader = variant.graders[reading.part]
    cell = grader.read(typed)[reading.cell]
    if cell is None:
        return "" if shown == "-" else "-"
    if reading.holds == "expression":
        return typed
    if reading.holds == "number":
        return "" if _number(shown) == cell else format_number(cell)
    if shown not in ("", "-") and set(reading.marked) == (cell or {""}):
        return ""
    if len(cell) > 1 and reading.holds == "circle":  # tied actions
        return "=" + " or ".join(sorted(cell))
    return "".join(str(reading.options.index(option) + 1) for option in cell or [""])


def _number(text):
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        return None
