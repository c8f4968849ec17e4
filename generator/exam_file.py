"""Reading exam.toml. An unknown key or impossible value is an error that names the nearest valid one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

from ..templates.catalog import find_template, template_names
from ..templates.framework.courses import Conventions, course_conventions
from ..templates.framework.errors import InputError, located, unknown
from ..templates.framework.problem import Problem
from ..templates.framework.textbook_names import unknown_parameter
from ..templates.framework.typed_values import Between, Share, hints, parse
from ..templates.framework.user_files import read_toml
from ..templates.marking.variant import MarkingOptions
from ..templates.scenarios.entries import own_keys, template_of_entry
from ..templates.scenarios.scenario import Scenario
from .exam.settings import CanvasSettings, Exam, Question
from .issuing.lock import read_lock
from .variants.dealing import sample_variant

MAX_QUESTIONS = 200
Amount = Annotated[Fraction, Between(0, 10_000)]

# Question ids are column headers beside these, and parts of file names.
_QUESTION_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
_RESERVED_IDS = re.compile(r"student|id|name|login|email|code|total|status|question|part|answer", re.I)
_WEB_ADDRESS = re.compile(r"https?://[\w\[][\w.:\[\]-]*([/?]\S*)?", re.I)


@dataclass(frozen=True)
class _QuestionEntry:
    template: str
    id: str | None = None
    points: Amount | None = None
    set: dict[str, Any] = field(default_factory=dict[str, Any])
    choose: dict[str, Annotated[tuple[Any, ...], Between(1, 1000)]] = field(default_factory=dict[str, Any])
    conventions: dict[str, Any] = field(default_factory=dict[str, Any])
    formulas: bool | None = None
    decimals: Annotated[int, Between(0, 8)] | None = None
    tolerance: Amount | None = None
    relative_tolerance: Share | None = None
    follow_through: bool = True
    mistakes: dict[str, Share] = field(default_factory=dict[str, Fraction])
    weights: dict[str, Annotated[Fraction, Between(Fraction(1, 100), 10_000)]] = field(
        default_factory=dict[str, Any]
    )
    void: bool | Literal["full-credit", "remove"] = False
    title: str | None = None
    wording: str | None = None
    space: Annotated[Fraction, Between(0, 20)] | None = None
    group: str | None = None
    typed_box: bool = False


@dataclass(frozen=True)
class _ExamEntry:
    questions: Annotated[tuple[dict[str, Any], ...], Between(1, MAX_QUESTIONS)]
    title: str = "Exam"
    course: str | None = None
    conventions: dict[str, Any] = field(default_factory=dict[str, Any])
    formulas: bool | None = None
    instructions: str = ""
    cover: str = ""
    paper: Literal["letter", "a4"] = "letter"
    shuffle: bool = False
    pick: dict[str, Annotated[int, Between(1, MAX_QUESTIONS)]] = field(default_factory=dict[str, Any])
    roster: str | None = None
    split_by: str | None = None
    spares: Annotated[int, Between(0, 1000)] = 0
    participation: Share = Fraction(0)
    columns: dict[str, str] = field(default_factory=dict[str, str])
    self_quiz: str | None = None
    canvas: CanvasSettings = field(default_factory=CanvasSettings)


def load_exam(
    path: str | Path, reader: Callable[[dict[str, Any], int, Conventions, Path], Question] | None = None
) -> Exam:
    """Read and check an exam file, or the exam.toml in a folder. `reader` stands in for `read_question`."""
    path = Path(path)
    if path.is_dir():
        path /= "exam.toml"
    if path.suffix == ".lock":
        raise InputError(f"{path}: this is the lock; give the exam file, {path.with_suffix('.toml')}")
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{path}: this is a table; give the exam file, such as exam.toml, first")
    data = read_toml(path)
    with located(path):
        _check_is_an_exam(data, path)
        entry: _ExamEntry = parse(_ExamEntry, data)
        if "\0" in (entry.roster or ""):
            raise InputError(f"roster: {entry.roster!r} is not the name of a file")
        self_quiz = _web_address(entry.self_quiz) if entry.self_quiz else None
        conventions = _overridden(course_conventions(entry.course), entry)
        questions = tuple(
            (reader or read_question)(table, number, conventions, path)
            for number, table in enumerate(entry.questions, 1)
        )
        _check_ids(questions)
        _check_groups(questions, entry.pick)
    settings: dict[str, Any] = vars(entry) | {
        "questions": questions,
        "roster": path.parent / entry.roster if entry.roster else None,
        "split_by": entry.split_by.strip().casefold() if entry.split_by else None,
        "course": entry.course.casefold() if entry.course else None,
        "self_quiz": self_quiz,
    }
    del settings["conventions"], settings["formulas"]
    return Exam(path, **settings)


def _web_address(text: str) -> str:
    """Return the self-quiz's address without the #…, which names one page of the quiz."""
    address = text.strip().partition("#")[0]
    if not (_WEB_ADDRESS.fullmatch(address) and address.isprintable()):
        raise InputError(
            f"self_quiz: {text!r} is not a web address, such as https://cs.example.edu/quiz/. "
            "It must start with https:// or http://, and have no spaces or password."
        )
    return address


def _check_is_an_exam(data: dict[str, Any], path: Path) -> None:
    """Name the cause where a scenario's keys stand at the top of the file."""
    if "questions" not in data and data.keys() & {"story", "parts"}:
        raise InputError(
            "this is not an exam file, since it has no [[questions]]. A scenario in a file of its own needs "
            f'[[parts]], and an exam file then uses it with template = "{path.stem}"'
        )
    for key, header in (("variables", "[questions.variables]"), ("parts", "[[questions.parts]]")):
        if key in data:
            raise InputError(f"{key}: in an exam file, write this header as {header}")


def _overridden(conventions: Conventions, entry: _ExamEntry | _QuestionEntry) -> Conventions:
    table = entry.conventions | ({} if entry.formulas is None else {"formulas": entry.formulas})
    with located("conventions"):
        changed = parse(Conventions, table)
    return replace(conventions, **{name: getattr(changed, name) for name in table})


def read_question(table: dict[str, Any], number: int, conventions: Conventions, path: Path) -> Question:
    with located(f"question {table.get('id', number)}"):
        if "template" not in table and table.keys() & {"story", "transitions", "grid"}:
            raise InputError('it needs the line template = "scenario"')
        if "template" not in table:
            parse(_QuestionEntry, table)  # names a misspelt key, or else says that the template is missing
        template = _template(parse(str, table["template"]), str(table.get("id", f"q{number}")), path)
        entry: _QuestionEntry = parse(_QuestionEntry, _general_keys(table, template))
        conventions = _overridden(conventions, entry)
        template = template_of_entry(template, table, conventions, entry.points, hints(_QuestionEntry))
        own_points = sum(template.written_in_file.points.values()) if template.written_in_file else 1
        points = Fraction(own_points) if entry.points is None else entry.points
        if entry.void is True:
            raise InputError(
                'void: say how, with "full-credit" (everyone gets its points) or "remove" (it is left out)'
            )
        if both := sorted(entry.set.keys() & entry.choose.keys()):
            raise InputError(f"{both[0]} is under both set and choose; keep one")
        with located("set"):
            pinned = template.parse_params(entry.set)
        with located("choose"):
            narrowed = {name: _choices(template, name, values) for name, values in entry.choose.items()}
        question = Question(
            id=entry.id or f"q{number}",
            template=template,
            points=points,
            pinned=pinned,
            narrowed=narrowed,
            conventions=conventions,
            marking=MarkingOptions(
                entry.decimals,
                entry.tolerance,
                entry.relative_tolerance,
                entry.follow_through,
                entry.mistakes,
                entry.weights,
                points=points,
                points_at_issue=points,
            ),
            title=entry.title,
            wording=entry.wording,
            space=entry.space,
            group=entry.group,
            void=entry.void or None,
            typed_box=entry.typed_box,
            home=path.parent,
        )
        check_against_sample(question)
        return question


def _template(name: str, question: str, path: Path) -> type[Problem]:
    try:
        return find_template(name, path.parent)
    except InputError:
        lock = path.with_suffix(".lock")
        if name.casefold() in map(str.casefold, template_names(path.parent)) or not lock.exists():
            raise
        issued_from = {id: record.settings["template"] for id, record in read_lock(lock).questions.items()}
        if name in issued_from.values():
            raise InputError(
                f"it was issued from your own template {name!r}, which is needed to mark it. Put the folder "
                f"{path.parent / name} back, with its problem.py and question.md."
            ) from None
        if issued_from.get(question) == Scenario.name:
            raise InputError(
                f"it was issued as a scenario, and there is no scenario {path.parent / name}.toml. Put that "
                "file back or, if you renamed it, give its new name under template."
            ) from None
        raise


def _general_keys(table: dict[str, Any], template: type[Problem]) -> dict[str, Any]:
    """Return the keys that any question can have. Own content, such as `text`, is moved under `set`."""
    valid = [*hints(_QuestionEntry), *own_keys(template)]
    if issubclass(template, Scenario):
        if "policy" in table:
            raise InputError("policy: give it in each part that uses it")
        for key in table:
            if key not in valid:
                raise unknown_parameter("key", key, valid)
        if "wording" in table:
            raise InputError("wording: a scenario is worded by its 'story', and by each part's 'text'")
    table = {key: value for key, value in table.items() if key not in own_keys(template)}
    strays = [name for name in table if name in template.parameters and name not in hints(_QuestionEntry)]
    for name in strays:
        if not template.parameters[name].editable:
            raise InputError(f"unknown key {name!r}; to pin that parameter, write set = {{ {name} = … }}")
    rest = {name: value for name, value in table.items() if name not in strays}
    with located("set"):
        return rest | {
            "set": parse(dict[str, Any], table.get("set", {})) | {name: table[name] for name in strays}
        }


def _choices(template: type[Problem], name: str, values: tuple[Any, ...]) -> tuple[Any, ...]:
    parameter = template.parameter(name)
    if parameter.editable:
        raise InputError(f"{name} cannot be drawn; to vary it, put several questions in one group")
    return tuple(parameter.parse(value) for value in values)


def check_against_sample(question: Question) -> None:
    """Solve one draw, to find the faults that reading the file cannot show before anything is issued."""
    sample = sample_variant(question)
    if question.template.written_in_file:
        from .wording_check.own_texts import check_own_texts

        check_own_texts(sample)
    for name, part in sample.parts.items():
        if part.whole and any(
            sample.margin(cell) >= 1 for cell in sample.key[name] if isinstance(cell, Fraction)
        ):
            raise InputError(
                f"part {name}: its answer is a count, and this tolerance would pass the next one too"
            )
    for name in question.marking.mistake_credit:
        if name not in question.template.mistakes:
            raise unknown("mistake", name, question.template.mistakes)
    for name in question.marking.weights:
        if name not in sample.parts:
            raise unknown("part under weights", name, sample.parts)
    if question.marking.weights and (left_out := sample.parts.keys() - question.marking.weights.keys()):
        raise InputError(f"weights: give one for every part; {', '.join(sorted(left_out))} has none")


def _check_ids(questions: tuple[Question, ...]) -> None:
    seen: dict[str, Question] = {}
    for question in questions:
        if not _QUESTION_ID.fullmatch(question.id):
            raise InputError(f"question id {question.id!r}: use up to 40 letters, digits, - and _, as in q1")
        if _RESERVED_IDS.fullmatch(question.id):
            raise InputError(
                f"question id {question.id!r} is a column of the score table; use another, such as q1"
            )
        # Headers in response files are read without their case and punctuation.
        twin = seen.setdefault(re.sub(r"(?<!\d)[_-]+|[_-]+(?!\d)", "", question.id.casefold()), question)
        if twin is not question:
            alike = "" if twin.id == question.id else f" (or {twin.id!r}, which reads the same in a header)"
            raise InputError(f"two questions have the id {question.id!r}{alike}")


def _check_groups(questions: tuple[Question, ...], pick: dict[str, int]) -> None:
    groups = {question.group for question in questions if question.group is not None}
    for name in pick:
        if name not in groups:
            raise unknown("group under pick", name, sorted(groups))
    for name in sorted(groups):
        members = [question for question in questions if question.group == name]
        if name not in pick:
            raise InputError(
                f"group {name!r}: say how many of it each student gets, as in pick = {{ {name} = 1 }}"
            )
        if pick[name] > len(members):
            raise InputError(f"pick: {name} = {pick[name]}, but that group has only {len(members)} questions")
        if len({question.points for question in members}) > 1:
            raise InputError(
                f"group {name!r}: its questions must have equal points, so that all totals are equal"
            )
