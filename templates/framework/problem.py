"""What a template's author writes: a subclass of `Problem`, beside question.md and solution.md.

The class is the template. An instance is one set of numbers, with each parameter as an attribute.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from inspect import cleandoc
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, overload

from ...solvers.carry import Carry, exact
from .courses import Conventions
from .errors import located
from .parts import Answers, Given, Part
from .rng import Rng
from .textbook_names import unknown_parameter
from .typed_values import Reader, hints, plain, reader

T = TypeVar("T")


@dataclass(frozen=True)
class Solution:
    answers: Answers
    steps: Any = None
    """The solver's own record of its work, for solution.md."""


class Parameter(Generic[T]):
    """A value that an exam file can pin with `set` or narrow with `choose`.

    It is drawn when first read, so one draw may use other parameters in any order.
    """

    def __init__(
        self,
        doc: str,
        *,
        options: Sequence[Any] = (),
        method: Callable[[Any, Rng], T] | None = None,
        editable: bool = False,
    ) -> None:
        self.doc, self.method, self.editable = doc, method, editable
        self._options = options
        self.line = sys._getframe(2).f_lineno  # pyright: ignore[reportPrivateUsage]
        """The line on which the template calls `option`, `one_of` or `drawn`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner, self.name = owner, name

    @cached_property
    def kind(self) -> Any:
        return hints(self.method)["return"] if self.method else hints(self._owner)[self.name]

    @cached_property
    def options(self) -> Sequence[T]:
        """The values that are drawn from by default. Empty when a method draws the parameter."""
        return tuple(self.parse(option) for option in self._options)

    @cached_property
    def _read(self) -> Reader:
        return reader(self.kind)

    @property
    def is_option(self) -> bool:
        """Whether the parameter has one default, and so takes nothing from the random stream."""
        return len(self._options) == 1

    def parse(self, data: Any) -> T:
        with located(self.name):
            return self._read(data)

    @overload
    def __get__(self, problem: None, owner: type) -> Self: ...
    @overload
    def __get__(self, problem: "Problem", owner: type) -> T: ...
    def __get__(self, problem: "Problem | None", owner: type) -> Any:
        if problem is None:
            return self
        if self.method:
            value = self.method(problem, problem.rng)
        else:
            # A default takes nothing from the stream, so adding one changes nobody's numbers.
            value = self.options[0] if self.is_option else problem.rng.choice(self.options)
        problem.__dict__[self.name] = value
        return value


def option(default: Any, doc: str, *, editable: bool = False) -> Any:
    """A parameter that is the same for everyone unless the exam file says otherwise.

    An `editable` one is the instructor's own content, which may be corrected after issue.
    """
    return cast(Any, Parameter(doc, options=[default], editable=editable))


def one_of(*options: Any, doc: str) -> Any:
    """A parameter drawn evenly from `options`. Write 0.9 or "9/10": either is exact."""
    return cast(Any, Parameter(doc, options=options))


def drawn(method: Callable[[Any, Rng], T]) -> T:
    """A parameter drawn by this method, whose return annotation and docstring describe it."""
    return cast(T, Parameter(" ".join((method.__doc__ or "").split()), method=method))


@dataclass(frozen=True)
class Mistake:
    name: str
    message: str
    """Plain text for the student. γ is replaced by the course's symbol."""
    answers: Callable[[Any], Answers | None] | None = None
    """The method that returns the mistaken answers."""


def mistake(message: str) -> Callable[[Callable[[Any], Answers | None]], Mistake]:
    """Declare a known mistake. The method returns the answers it leads to, or None where it does not apply.

    Parts that the method leaves out are taken to be right.
    """
    return lambda method: Mistake(method.__name__.replace("_", "-"), message, method)


@dataclass(frozen=True)
class FromFile:
    """What is known of a template that a TOML file writes or alters."""

    numbers: Mapping[str, Any]
    """All that the file says of the question, less its words and points. Keys depend on this alone."""
    points: Mapping[str, Fraction]
    """The points of each part. The question's points are their sum, unless the exam file says otherwise."""
    source: Path | None = None
    """The scenario's own file, if it has one."""
    may_hide_values: bool = False
    """Whether the instructor's words must carry a value or a convention on which a key depends."""


_SET_BY_BELLMARK = {
    "name",
    "folder",
    "parameters",
    "mistakes",
    "conventions",
    "home",
    "pinned",
    "rng",
    "params",
}


class Problem:
    name: ClassVar[str]
    folder: ClassVar[Path]
    parameters: ClassVar[dict[str, Parameter[Any]]]
    mistakes: ClassVar[dict[str, Mistake]]

    title: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise this number when the same parameters would give another key."""
    forms: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """The template's other forms, each as the `set` that asks for it. Tests and the gallery cover them."""
    same_for_everyone: ClassVar[tuple[str, ...]] = ()
    """Options that an exam settles once for its whole class, with `draw_for_everyone`."""

    added_parameters: ClassVar[Mapping[str, Any]] = {}
    """Drawn parameters that came after exams were issued, each with the value that gives the old question."""

    written_in_file: ClassVar[FromFile | None] = None

    def __init_subclass__(cls) -> None:
        members = {name: member for owner in reversed(cls.__mro__) for name, member in vars(owner).items()}
        for name, member in vars(cls).items():
            is_replaced = name in _SET_BY_BELLMARK and not isinstance(member, str | Path)
            if is_replaced or (isinstance(member, Parameter | Mistake) and is_reserved(name)):
                raise ValueError(f"Bellmark uses the name {name!r} itself, so call yours something else")
        cls.parameters = {name: member for name, member in members.items() if isinstance(member, Parameter)}
        cls.mistakes = {member.name: member for member in members.values() if isinstance(member, Mistake)}

    def __init__(
        self, pinned: Mapping[str, Any], conventions: Conventions, rng: Rng, home: Path = Path()
    ) -> None:
        """Take the `pinned` parameters, already parsed, and draw the rest. `home` is the exam's folder."""
        self.__dict__.update(pinned)
        self.conventions, self.home = conventions, home
        # For draws only: a problem read back from the lock has every parameter pinned.
        self.pinned, self.rng = pinned, rng
        self.params = {name: getattr(self, name) for name in self.parameters}
        del self.pinned, self.rng

    @classmethod
    def summary(cls) -> str:
        return cleandoc(cls.__doc__ or cls.title).splitlines()[0]

    @classmethod
    def is_own_content(cls) -> bool:
        """Whether the exam file holds the question itself, which then has no variants to practise on."""
        return any(parameter.editable for parameter in cls.parameters.values())

    @classmethod
    def parameter(cls, name: str) -> Parameter[Any]:
        if name not in cls.parameters:
            raise unknown_parameter(f"{cls.name} parameter", name, cls.parameters)
        return cls.parameters[name]

    @classmethod
    def parse_params(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        return {name: cls.parameter(name).parse(value) for name, value in data.items()}

    @classmethod
    def identity(cls, plain_params: Mapping[str, Any]) -> str:
        """Return the text that tells variants apart.

        Options at their defaults are left out, so that adding an option to a template changes no variant.
        """
        defaults = _plain_defaults(cls)
        telling = {n: v for n, v in plain_params.items() if n not in defaults or v != defaults[n]}
        return json.dumps(dict(sorted(telling.items())))

    @cached_property
    def plain_params(self) -> dict[str, Any]:
        """The parameters as JSON data, which is how the lock stores them."""
        return plain(self.params)

    @cached_property
    def solution(self) -> Solution:
        """The exact solution, for mistakes and rules that start from it."""
        return self.solve(exact)

    def asks_for(self, part: str) -> bool:
        """Whether the exam file has kept this part. Wording that asks for a part tests this."""
        return True

    @classmethod
    def which_to_widen(cls, fair: Sequence[Mapping[str, Any]], rule: str) -> str:
        """Return advice for a question with few fair draws, whose plain parameters are `fair`.

        `rule` is the one that rejects the most draws, or "".
        """
        return ""

    # What every template writes.

    def parts(self) -> Sequence[Part]:
        raise NotImplementedError("a template needs a parts method")

    def solve(self, carry: Carry) -> Solution:
        """Pass each value that later steps build on through `carry`, and go on with what it returns.

        An answer cell that holds such a value gets follow-through.
        """
        raise NotImplementedError("a template needs a solve method")

    # What a template may add.

    def check(self) -> None:
        """Raise `InputError` if parameters that were pinned do not fit together."""

    def reward_values(self) -> Sequence[Fraction]:
        """Return the printed rewards. Copying them into the boxes is a lazy guess."""
        return ()

    def lazy_guesses(self) -> Mapping[str, Answers]:
        """Return further answers that take no work, by name."""
        return {}

    def known_mistakes(self) -> Iterator[tuple[Mistake, Answers]]:
        """Yield each mistake that applies, with its answers. Override it if they depend on the draw."""
        for declared in self.mistakes.values():
            if declared.answers and (answers := declared.answers(self)) is not None:
                yield declared, answers

    def other_honest_answers(self, decimals: int) -> Iterable[Answers]:
        """Return what right work gives when it is rounded elsewhere than at the solver's steps."""
        return ()

    def other_workings(self) -> Iterable[Callable[[Carry], Answers]]:
        """Return a solver for each usual order of working other than that of `solve`.

        Follow-through uses the order that explains the most of a student's wrong cells.
        """
        return ()

    def working_from_actions(self, written: Given) -> Callable[[Carry], Answers] | None:
        """Return a solver that goes on with the student's own policies, if a later part evaluates one."""
        return None

    def formulas_from(self, written: Mapping[str, str]) -> Answers:
        """Return the formulas that follow from the student's own earlier formulas, given by part name."""
        return {}

    def draw_for_everyone(self, others: Sequence["Problem"], rng: Rng) -> Mapping[str, Any]:
        """Draw the options in `same_for_everyone`, avoiding any that the exam's `others` give away."""
        return {}

    def given_away_by(self, other: "Problem") -> Sequence[str]:
        """Return the shared values that a student could answer by reading the `other` problem."""
        return ()

    def flaws(self) -> Iterable[str]:
        """Name the template's own rules that these numbers break, such as "tie"."""
        return ()

    def exemptions(self) -> Mapping[str, str]:
        """Return the fairness rules that cannot apply to this form, each with the reason."""
        return {}

    def decimals(self) -> int:
        """Return how many decimal places to ask for."""
        return 2

    def has_fraction_keys(self) -> bool:
        """Whether keys such as 25/9 are expected, as from cycles and 1/(1+n)."""
        return False

    def dependent_share(self) -> Fraction:
        """Return the least share of the steps that must build on an earlier step, as in a trace."""
        return Fraction(0)


@cache
def _plain_defaults(template: type[Problem]) -> dict[str, Any]:
    return {name: plain(p.options[0]) for name, p in template.parameters.items() if p.is_option}


def is_reserved(name: str) -> bool:
    """Whether Bellmark uses this name on a problem, so that no parameter can have it."""
    return name in _SET_BY_BELLMARK or name == "title" or hasattr(Problem, name)
