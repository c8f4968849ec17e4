"""The lock file, which records what was issued. Records are added to it and never removed."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from ...templates.framework.errors import InputError
from ...templates.framework.from_file import FROM_FILE
from ...templates.framework.user_files import read_bytes
from ..exam.papers import PaperKind
from ..exam.students import Student
from ..files.replacing import replace_file

FORMAT = 4
MAX_BYTES = 500_000_000
_RESTORE = "Restore it from your backup; without it, issued papers cannot be graded."


@dataclass(frozen=True)
class IssuedQuestion:
    """The settings of a question that decide its numbers."""

    edition: int
    """The question's edition, which starts at 1 and rises with each redraw."""
    settings: Mapping[str, Any]
    vetted: Mapping[str, Any] | None = None
    """The `worths` of known mistakes that all variants of this edition share, and the `marking` settings
    under which those worths hold. None if the worths are unknown, as in a lock of format 1.
    """


@dataclass(frozen=True)
class IssuedVariant:
    question: str
    edition: int
    template: str
    version: int
    params: Mapping[str, Any]
    conventions: Mapping[str, str]
    decimals: int
    key: Mapping[str, Any]
    waived: list[str]
    points: str | None = None
    """The question's points when they were split among its parts. None before format 4."""


@dataclass(frozen=True)
class IssuedPaper:
    code: str
    kind: PaperKind
    recipient: str
    sitting: str
    """The sitting's name, which is empty for the main sitting."""
    round: int
    """The round within the sitting, which starts at 1 and rises with each redraw."""
    variants: dict[str, str]
    """Question id → variant code. A question that is added later joins the same paper."""

    @property
    def issue(self) -> str:
        """The name by which grading tells a student's papers apart: 1, 2, makeup, makeup-2."""
        if not self.sitting:
            return str(self.round)
        return self.sitting if self.round == 1 else f"{self.sitting}-{self.round}"


@dataclass(frozen=True)
class QuestionOrder:
    """The settings that decided how a build numbered the questions."""

    questions: list[str]
    shuffle: bool


@dataclass
class Lock:
    id: str
    seed: str
    versions: dict[str, int] = field(default_factory=dict[str, int])
    """The number of versions that are printed and make up Canvas's pool, by sitting."""
    students: dict[str, Student] = field(default_factory=dict[str, Student])
    questions: dict[str, IssuedQuestion] = field(default_factory=dict[str, IssuedQuestion])
    papers: dict[str, IssuedPaper] = field(default_factory=dict[str, IssuedPaper])
    """The papers by code, oldest first."""
    variants: dict[str, IssuedVariant] = field(default_factory=dict[str, IssuedVariant])
    """The variants by code."""
    orders: list[QuestionOrder] = field(default_factory=list[QuestionOrder])
    """Every order that a build has used, the latest last. A lock of format 1 has none."""

    def __contains__(self, code: object) -> bool:
        return code in self.papers or code in self.variants

    @property
    def labels(self) -> set[str]:
        """The labels that nameless papers have in place of a student's id: V1, spare-1, shown."""
        return {paper.recipient for paper in self.papers.values() if paper.kind != "student"}

    def current_papers(self, sitting: str = "") -> dict[tuple[PaperKind, str], IssuedPaper]:
        """Return each recipient's newest paper in a sitting."""
        return {
            (paper.kind, paper.recipient): paper for paper in self.papers.values() if paper.sitting == sitting
        }


def read_lock(path: Path) -> Lock:
    if not path.exists():
        raise InputError(
            f"{path}: there is no lock file. If this exam was issued, restore the lock from your backup; "
            "if not, run `bellmark build` first."
        )
    try:
        data = json.loads(read_bytes(path, MAX_BYTES))
        if data["format"] > FORMAT:
            raise InputError(
                f"{path}: was written by a newer Bellmark (format {data['format']}, not {FORMAT}). "
                "Upgrade Bellmark."
            )
        if data.pop("checksum") != _checksum(data):
            raise InputError(f"{path}: has been edited or damaged, as its checksum shows. {_RESTORE}")
        return _from_data(data)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: is cut short, damaged or not a lock file. {_RESTORE}") from error


def write_lock(path: Path, lock: Lock) -> None:
    head = {
        "format": FORMAT,
        "id": lock.id,
        "seed": lock.seed,
        "versions": lock.versions,
        "recipes": {name: vars(issued_as) for name, issued_as in lock.questions.items()},
    }
    # What a scenario's file says is stored once, and each of its variants has the position of that text.
    texts = list(dict.fromkeys(v.params[FROM_FILE] for v in lock.variants.values() if FROM_FILE in v.params))
    lists: dict[str, list[Any]] = {
        "orders": [vars(order) for order in lock.orders],
        "students": [
            {name: value for name, value in vars(s).items() if value} for s in lock.students.values()
        ],
        "papers": [_renamed(vars(paper), "recipient", "holder") for paper in lock.papers.values()],
        "variants": [
            _with_from_file({"code": code, **vars(variant)}, texts.index)
            for code, variant in lock.variants.items()
        ],
        FROM_FILE: texts,
    }
    # msgspec copies `Raw` JSON as it is, which keeps the line breaks and the ASCII of `json.dumps`.
    content = {
        **{name: msgspec.Raw(json.dumps(value)) for name, value in head.items()},
        **{name: _one_per_line(records) for name, records in lists.items()},
        "checksum": _checksum(head | lists),
    }
    replace_file(path, msgspec.json.encode(content) + b"\n")


def _with_from_file(variant: dict[str, Any], converted: Callable[[Any], Any]) -> dict[str, Any]:
    """Return a variant's record, with its `from_file` changed from a text to a position, or back."""
    if FROM_FILE not in (params := variant["params"]):
        return variant
    return variant | {"params": {**params, FROM_FILE: converted(params[FROM_FILE])}}


def _one_per_line(records: list[Any]) -> list[msgspec.Raw]:
    lines = [f"\n{json.dumps(record)}" for record in records]
    if lines:
        lines[-1] += "\n"
    return [msgspec.Raw(line) for line in lines]


def _from_data(data: dict[str, Any]) -> Lock:
    variants = data["variants"]
    if texts := data.get(FROM_FILE):
        variants = [_with_from_file(entry, texts.__getitem__) for entry in variants]
    return Lock(
        data["id"],
        data["seed"],
        data["versions"],
        {entry["id"]: Student(**entry) for entry in data["students"]},
        {name: IssuedQuestion(**entry) for name, entry in data["recipes"].items()},
        {entry["code"]: IssuedPaper(**_renamed(entry, "holder", "recipient")) for entry in data["papers"]},
        {entry.pop("code"): IssuedVariant(**entry) for entry in variants},
        [QuestionOrder(**entry) for entry in data.get("orders", ())],
    )


def _renamed(record: Mapping[str, Any], old: str, new: str) -> dict[str, Any]:
    """Rename one field of a record. The file keeps the field names of format 1."""
    return {new if name == old else name: value for name, value in record.items()}


def _checksum(data: Mapping[str, object]) -> str:
    """Hash the data and not the file's bytes, so that other line ends or indentation do no harm."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
