"""The settings of an exam and its questions, as read from the exam file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

from ...templates.framework.courses import Conventions
from ...templates.framework.problem import Problem
from ...templates.framework.typed_values import Between, Share
from ...templates.marking.variant import MarkingOptions


@dataclass(frozen=True)
class Question:
    id: str
    template: type[Problem]
    points: Fraction = Fraction(1)
    pinned: Mapping[str, Any] = field(default_factory=dict[str, Any])
    narrowed: Mapping[str, tuple[Any, ...]] = field(default_factory=dict[str, tuple[Any, ...]])
    conventions: Conventions = field(default_factory=Conventions)
    marking: MarkingOptions = field(default_factory=MarkingOptions)
    title: str | None = None
    """A title to use in place of the template's title."""
    wording: str | None = None
    """Jinja and Markdown in place of the template's question.md."""
    space: Fraction | None = None
    """Room to work on paper, in centimetres, for all its parts together, in place of the usual amount."""
    group: str | None = None
    """The question's group. Each student gets only `Exam.pick[group]` of the group's questions."""
    void: Literal["full-credit", "remove"] | None = None
    typed_box: bool = False
    """Whether Canvas shows one box for the whole answer, in place of a blank per cell."""
    home: Path = Path()
    """The exam's folder, which holds its images and own templates."""


@dataclass(frozen=True)
class CanvasSettings:
    attempts: Annotated[int, Between(1, 100)] = 1
    keep: Literal["highest", "latest"] = "highest"
    time_limit: Annotated[int, Between(1, 10_000)] | None = None
    """The time allowed, in minutes."""
    practice: Annotated[int, Between(0, 100)] = 0
    """Variants per question in a separate practice quiz; 0 for none."""
    assignment: str | None = None
    """The name of the gradebook column. The default is the exam's title."""


@dataclass(frozen=True)
class Exam:
    path: Path
    title: str
    questions: tuple[Question, ...]
    course: str | None = None
    instructions: str = ""
    """Markdown, printed before the first question."""
    cover: str = ""
    """Markdown for a cover page of its own."""
    paper: Literal["letter", "a4"] = "letter"
    shuffle: bool = False
    pick: Mapping[str, int] = field(default_factory=dict[str, int])
    roster: Path | None = None
    split_by: str | None = None
    """The roster column by which the merged PDF is split, into one file per value."""
    spares: int = 0
    """The number of nameless papers to print."""
    participation: Share = Fraction(0)
    """The fraction of a question's points that any answer earns."""
    columns: Mapping[str, str] = field(default_factory=dict[str, str])
    """The meaning of each column header, for response files whose layout is not recognized."""
    self_quiz: str | None = None
    """The address of the course's self-quiz, to which feedback links."""
    canvas: CanvasSettings = field(default_factory=CanvasSettings)

    @property
    def lock_path(self) -> Path:
        return self.path.with_suffix(".lock")

    @property
    def layouts_path(self) -> Path:
        return self.path.with_suffix(".layouts")

    def out_folder(self, chosen: str | Path | None) -> Path:
        return Path(chosen) if chosen else self.path.parent / "out"

    @property
    def review_path(self) -> Path:
        return self.path.with_suffix(".review.csv")
