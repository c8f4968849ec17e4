"""What every ask provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from ..framework.errors import InputError
from ..framework.parts import Answer, Part
from .unknowns import Unknowns
from .work import KnownMistake, Method, ValueTable, Work


@dataclass(frozen=True, eq=False)
class Ask(ABC):
    """One part of one variant. A subclass also has `read(keys)`, which makes it from a scenario's part."""

    name: str

    KEYS: ClassVar[tuple[str, ...]] = ()
    """The keys that a scenario's part may have for this ask, besides those that every part has."""
    WORDING: ClassVar[str]
    """A file of Jinja macros. The paper prints `given(ask)`, the part's setting; `question(ask)`, which the
    instructor's own `text` replaces; and `notes(ask)`, the conventions and any rule. The first and the last
    may be left out. `solution(ask, answer, working)` states any rule that the paper withholds."""
    NAMES_ITS_SYMBOL: ClassVar[bool] = False
    """Whether the notes say what is wanted, so that a symbol in the caption would add nothing."""
    NEEDS_TEXT: ClassVar[bool] = False
    """Whether only the instructor can word the question."""
    MISTAKES: ClassVar[Sequence[KnownMistake]] = ()

    @abstractmethod
    def part(self) -> Part:
        """Return the answer boxes."""

    @abstractmethod
    def solve(self, work: Work) -> Answer:
        """Return the answer that this work gives. Call it through `work.answer`, which remembers it."""

    def can_make(self, mistake: KnownMistake) -> bool:
        """Whether a student can make this mistake in this part."""
        return mistake in self.MISTAKES and (not mistake.misread or any(map(mistake.misread, self.methods())))

    def rounded_otherwise(self, work: Work, decimals: int) -> Iterable[Answer]:
        """Return what right work gives when it is rounded elsewhere than at the steps of `solve`."""
        return ()

    def as_shown(self, mistaken: Answer, right: Answer) -> Answer:
        """Return a mistaken answer, with the right one in each cell that the mistake leaves to luck."""
        return mistaken

    def working(self, work: Work, shown: set[object]) -> object:
        """Return what the worked solution prints. `shown` has what earlier parts' solutions printed."""
        return None

    def table(self, work: Work) -> ValueTable:
        """Return the table of V or Q that this part leaves, for a later part to use."""
        raise InputError("it leaves no table of V or Q")

    def methods(self) -> Sequence[Method]:
        """Return the tables of a known MDP that the answer comes from."""
        return ()

    def asked_q(self) -> Iterable[tuple[Method, str]]:
        """Return the states whose Q this part has boxes for."""
        return ()

    def flaws(self, work: Work) -> Iterable[str]:
        """Name the ask's own fairness rules that this draw breaks."""
        return ()

    def printed(self) -> Sequence[Sequence[Fraction | str]]:
        """Return each table or policy that the part prints, flattened. None may be another part's answer."""
        return ()

    @property
    def left_as_symbols(self) -> Unknowns | None:
        return None

    def reward_values(self) -> Sequence[Fraction]:
        return ()
