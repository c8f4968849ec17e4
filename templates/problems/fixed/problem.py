from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import Annotated

from ....graders import Formula, Unreadable
from ....graders.expressions.grammar import EXTREMES, FUNCTIONS
from ....graders.expressions.symbols import symbol_name
from ... import Between, Carry, InputError, Markdown, Part, Problem, Solution, option
from ...asks.choice import LETTERS, option_named
from ...framework.errors import located, unknown
from ...framework.parts import Shape
from ...framework.typed_values import parse
from ...pictures.figure import Image
from ...worlds.names import check_names, check_no_repeats

MAX_BOXES = 60
MAX_IMAGE_BYTES = 10_000_000


class Fixed(Problem):
    """Your own question, the same for everyone: numbers, a formula, choice or essay."""

    title = "Question"
    forms = {
        "number": {"text": r"What is \(1/(1 - \gamma)\) for \(\gamma = 0.75\)?", "answer": 4},
        "formula": {
            "text": r"A reward of \(r\) comes at every step. What is the return, for a discount \(\gamma\)?",
            "answer": "r/(1 - gamma)",
            "symbols": ["r", "gamma"],
        },
        "list": {
            "text": "The rewards are 1 and then 4, and the discount is 0.5. Give the return from each step.",
            "answer": [3, 4],
            "labels": ["first", "second"],
        },
        "matrix": {
            "text": "A chain of two states stays put with probability 0.7. Give its transition matrix.",
            "answer": [["0.7", "0.3"], ["0.3", "0.7"]],
        },
        "choice": {"text": "Which method is off-policy?", "options": ["SARSA", "Q-learning"], "answer": "B"},
        "choices": {
            "text": "Which methods bootstrap?",
            "options": ["TD(0)", "Monte Carlo", "Q-learning"],
            "answer": ["A", "C"],
        },
    }

    text: str = option(
        "Explain the Markov property in your own words.",
        r"The question: Markdown, with math in $ $ or \( \).",
        editable=True,
    )
    image: str = option("", "A PNG or JPEG file, relative to the exam file.", editable=True)
    alt: str = option("", "What the image shows, in enough detail to answer without it.", editable=True)
    options: Annotated[tuple[str, ...], Between(0, len(LETTERS))] = option(
        [], "The texts to choose from. They are lettered A, B, C in this order.", editable=True
    )
    answer: str | tuple[str, ...] | tuple[tuple[str, ...], ...] | None = option(
        None,
        "The key: a number, a list, a list of rows, a formula, or the letter or text of each right option. "
        "Without a key, a person marks.",
        editable=True,
    )
    symbols: tuple[str, ...] = option([], "The symbols of an answer that is a formula.", editable=True)
    labels: tuple[str, ...] = option([], "The name of each box, if the answer is a list.", editable=True)
    rows: tuple[str, ...] = option(
        [], "The name of each row, if the answer is a list of rows.", editable=True
    )
    columns: tuple[str, ...] = option([], "The name of each column of those rows.", editable=True)
    explanation: str = option("", "The worked solution, or what the marker should look for.", editable=True)

    def check(self) -> None:
        if len(self.options) == 1:
            raise InputError("options: give at least two options")
        if self.image and not self.alt.strip():
            raise InputError("alt: an image needs a description, for students who cannot see it")
        shape = None if self.options or self.answer is None else self._shape
        for key, names, needed, answer in [
            ("symbols", self.symbols, "one", "a formula"),
            ("labels", self.labels, "list", "a list of numbers"),
            ("rows", self.rows, "table", "a list of rows"),
            ("columns", self.columns, "table", "a list of rows"),
        ]:
            with located(key):
                if names and shape != needed:
                    raise InputError(f"it needs an answer that is {answer}, and no options")
                check_no_repeats(names)
                if key != "symbols":
                    check_names(names)
        if self.options and self._shape == "table":
            raise InputError("answer: with options, it is an option's letter or text, or a list of them")

    @property
    def _shape(self) -> Shape:
        if not isinstance(self.answer, tuple):
            return "one"
        return "table" if any(isinstance(entry, tuple) for entry in self.answer) else "list"

    @cached_property
    def _numbers(self) -> list[tuple[Fraction, ...]]:
        """The key's numbers, in rows. One number or a list is one row."""
        with located("answer"):
            if self._shape == "one":
                try:
                    return [(parse(Fraction, self.answer),)]
                except InputError as error:
                    raise InputError(f"{error}; a formula needs 'symbols'") from None
            listed = self.answer if self._shape == "table" else [self.answer]
            rows = [parse(tuple[Fraction, ...], row) for row in listed or ()]
            if len(set(map(len, rows))) > 1:
                raise InputError("its rows must all have the same length")
            Between(1, MAX_BOXES).check([number for row in rows for number in row])
            return rows

    def _formula(self) -> str:
        """Read the key as a student's answer is read, so that 2pγ is a product."""
        for name in self.symbols:
            if not name.isidentifier() or name.startswith("_") or name in FUNCTIONS | EXTREMES:
                raise InputError(f"symbols: {name!r} cannot be a symbol; use a name such as p, r_1 or gamma")
        reader = Formula("0", symbols=self.symbols)
        try:
            (text,) = reader.read(str(self.answer))
        except Unreadable as error:
            raise InputError(f"answer: the formula cannot be read: {error.cause}") from None
        if text is None:
            raise InputError("answer: the formula is empty")
        if strays := Formula(text).symbols - reader.symbols:
            raise InputError(f"answer: {min(strays)} is not one of the symbols")
        return text

    def parts(self) -> list[Part]:
        if self.answer is None:
            return [Part.manual("answer", "Answer")]
        if self.options:
            letters, single = LETTERS[: len(self.options)], isinstance(self.answer, str)
            return [Part.choices("answer", "Answer", letters, texts=self.options, single=single)]
        if self.symbols:
            symbols = list(map(symbol_name, self.symbols))
            aliases = {a: b for a, b in permutations(("gamma", "beta")) if b in symbols and a not in symbols}
            return [Part.formula("answer", "Answer", symbols=symbols, aliases=aliases)]
        if self._shape == "one":
            return [Part.number("answer", "Answer")]
        height, width = len(self._numbers), len(self._numbers[0])
        if self._shape == "list":
            return [Part.vector("answer", "Answer", _names("labels", self.labels, "Entry", width))]
        rows, columns = (
            _names("rows", self.rows, "Row", height),
            _names("columns", self.columns, "Column", width),
        )
        return [Part.matrix("answer", "Answer", rows, columns)]

    def solve(self, carry: Carry) -> Solution:
        if self.answer is None:
            return Solution({})
        if self.options:
            with located("answer"):
                names = [self.answer] if isinstance(self.answer, str) else self.answer
                return Solution({"answer": [self._letter(str(name)) for name in names]})
        if self.symbols:
            return Solution({"answer": self._formula()})
        return Solution({"answer": self.parts()[0].nested([cell for row in self._numbers for cell in row])})

    def _letter(self, name: str) -> str:
        if letter := option_named(name, self.options):
            return letter
        raise unknown("option", name, [*LETTERS[: len(self.options)], *self.options])

    def decimals(self) -> int:
        if self.answer is None or self.options or self.symbols:
            return 2
        # A key such as 0.004 must not be met by 0 within the usual tolerance.
        smallest = min((abs(number) for row in self._numbers for number in row if number), default=1)
        return next((places for places in range(2, 12) if smallest * 10**places >= 10), 12)

    def exemptions(self) -> dict[str, str]:
        reason = "the instructor wrote the question, which is the same for everyone"
        return dict.fromkeys(("distinct-questions", "distinct-keys", "by-hand", "lazy-guess"), reason)

    @property
    def body(self) -> Markdown:
        return Markdown(self.text)

    @property
    def unmarked_options(self) -> list[tuple[str, Markdown]]:
        """Options that no part will print, because a person marks the answer."""
        texts = self.options if self.answer is None else ()
        return [(letter, Markdown(text)) for letter, text in zip(LETTERS, texts, strict=False)]

    @property
    def worked(self) -> Markdown:
        return Markdown(self.explanation)

    def picture(self) -> Image:
        """Read the image file. Only printing calls this, so grading does not need the file."""
        path = self.home / self.image
        with located(f"image {path}"):
            if not path.is_file():
                raise InputError("there is no such file")
            if path.stat().st_size > MAX_IMAGE_BYTES:
                raise InputError(f"is larger than the limit of {MAX_IMAGE_BYTES // 1_000_000} MB")
            return Image(path.read_bytes(), self.alt)


def _names(key: str, given: Sequence[str], noun: str, count: int) -> Sequence[str]:
    """Return the instructor's names for the boxes, or numbered ones such as "Row 1"."""
    if given and len(given) != count:
        raise InputError(f"{key}: there are {len(given)}, but the answer needs {count}")
    return given or [f"{noun} {number}" for number in range(1, count + 1)]
