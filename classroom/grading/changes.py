"""A regrade against the scores that it replaces: who would be lost, who changed, and why."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any
from zlib import crc32

from ...generator.exam import Exam, Question
from ...graders import format_number
from ...templates.errors import InputError
from ..matching import loose_id
from .results import QuestionResult, Results
from .score_table import SCORES, ScoreRow, read_scores, score_rows
from .scoring import NOT_SUPPLIED
from .scripts import listing

_GROUNDS = ".grounds.json"
"""What the scores beside it rest on. Without it a regrade still says who changed, but not why."""

_CAUSES = ("another variant", "new answer", "review decision", "new key")


@dataclass(frozen=True)
class Change:
    student: str
    name: str
    before: str
    after: str
    """A total, or a state such as pending."""
    reasons: tuple[str, ...]

    def __str__(self) -> str:
        who = f"{self.student} {self.name}".strip()
        return f"{who}: {self.before} → {self.after} ({'; '.join(self.reasons)})"


def write_grounds(results: Results, folder: Path) -> None:
    (folder / _GROUNDS).write_text(json.dumps(_grounds(results)), encoding="utf-8")


class Earlier:
    """The scores that a folder holds now."""

    def __init__(self, folder: Path, *, replacing: bool) -> None:
        self.path = folder / SCORES
        self._rows: dict[str, ScoreRow] = {}
        self._grounds: dict[str, Any] = {"settings": {}, "students": {}, "of_key": False}
        with suppress(*[InputError] * replacing):
            if self.path.exists():
                self._rows = {loose_id(row.student): row for row in read_scores(self.path)}
        with suppress(OSError, ValueError, TypeError):
            self._grounds |= json.loads((folder / _GROUNDS).read_bytes())
        self.exists = bool(self._rows)
        self.mock = any(row.mock for row in self._rows.values())

    @property
    def is_real(self) -> bool:
        """Whether they are students' scores, and not those of mock responses or of the key itself."""
        return self.exists and not self.mock and not self._grounds["of_key"]

    def check_nothing_lost(self, results: Results) -> None:
        answered = {loose_id(result.student.id): result for result in results.students if result.questions}
        missing = [row for key, row in self._rows.items() if row.scored and key not in answered]
        if any(row.stranger for row in missing):
            missing = self._less_renamed(missing, results)
        if missing:
            raise self._refusal(
                f"scores {listing([row.student for row in missing])}, who are missing from this run"
            )
        for name in results.issued.questions:
            now = [result.questions[name] for result in answered.values() if name in result.questions]
            before = [self._answers(row.student).get(name) for row in self._rows.values()]
            if (
                now
                and all(map(_has_no_response, now))
                and sum(bool(grounds and grounds[1]) for grounds in before) > 1
            ):
                raise self._refusal(f"scores answers to {name}, and this run has none")

    def _less_renamed(self, missing: list[ScoreRow], results: Results) -> list[ScoreRow]:
        """An unknown student is not lost once their answers have gone to the right one."""
        graded = {
            tuple(answer[:2])
            for answers in _grounds(results)["students"].values()
            for answer in answers.values()
        }
        return [
            row
            for row in missing
            if not row.stranger
            or not any(
                tuple(answer[:2]) in graded for answer in self._answers(row.student).values() if answer[1]
            )
        ]

    def _refusal(self, cause: str) -> InputError:
        return InputError(
            f"{self.path}: {cause}, so nothing was written. Give all of the response files together; "
            "or use --out for a separate folder, or --replace to discard those scores."
        )

    def changes(self, results: Results) -> list[Change]:
        grounds = _grounds(results)
        rows = {loose_id(row.student): row for row in score_rows(results)}
        changes: list[Change] = []
        for key, row in rows.items():
            old = self._rows.get(key, ScoreRow(row.student, "", "", {}, ""))
            if old.status and old.scored and row.scored:
                reasons = tuple(self._reasons(old, row, grounds))
            elif row.scored:
                reasons = ("new responses",)
            else:
                cause = "no responses" if old.status and old.scored else "roster"
                reasons = (cause,) if old.outcome != row.outcome else ()
            if reasons:
                changes.append(Change(row.student, row.name, old.outcome, row.outcome, reasons))
        gone = (row for key, row in self._rows.items() if key not in rows)
        return changes + [
            Change(row.student, row.name, row.outcome, "nothing", ("no responses",)) for row in gone
        ]

    def _answers(self, student: str) -> Mapping[str, list[Any]]:
        return self._grounds["students"].get(loose_id(student), {})

    def _reasons(self, old: ScoreRow, new: ScoreRow, grounds: Mapping[str, Any]) -> Iterator[str]:
        changed = [n for n in {**new.points, **old.points} if old.points.get(n, "") != new.points.get(n, "")]
        for name in changed:
            before, after = old.points.get(name) or "none", new.points.get(name) or "none"
            causes = ", ".join(self._causes(new.student, name, grounds))
            yield f"{name} {before} → {after}" + (f": {causes}" if causes else "")
        if old.outcome != new.outcome and not changed:
            waiting = new.status.partition("; ")[0]
            yield waiting if waiting.startswith("pending") else "no question's points changed"

    def _causes(self, student: str, question: str, grounds: Mapping[str, Any]) -> Iterator[str]:
        was, now = self._grounds["settings"].get(question), grounds["settings"].get(question)
        if was is None or now is None:
            if self._grounds["settings"]:
                yield "question added" if now else "question removed"
            return
        yield from (
            f"{name} {was.get(name)} → {value}" for name, value in now.items() if was.get(name) != value
        )
        before = self._answers(student).get(question, ())
        after = grounds["students"][loose_id(student)].get(question, ())
        differences = [cause for cause, old, new in zip(_CAUSES, before, after, strict=False) if old != new]
        yield from differences[:1] if _CAUSES[0] in differences else differences


def _has_no_response(result: QuestionResult) -> bool:
    unknown_variant = result.item is None and result.pending not in ("", NOT_SUPPLIED)
    return not (
        result.state == "void" or unknown_variant or any(part.answered for part in result.parts.values())
    )


def _grounds(results: Results) -> dict[str, Any]:
    return {
        "of_key": all(path.resolve().parts[-2:] == ("instructor", "key.csv") for path in results.files),
        "settings": {question.id: _settings(results.exam, question) for question in results.exam.questions},
        "students": {
            loose_id(result.student.id): {name: _answer(results, q) for name, q in result.questions.items()}
            for result in results.students
        },
    }


def _settings(exam: Exam, question: Question) -> dict[str, str]:
    marking = question.marking
    return {
        "points": _shown(question.points),
        "void": question.void or "no",
        "tolerance": _shown(marking.tolerance),
        "relative tolerance": _shown(marking.relative),
        "follow-through": "on" if marking.follow_through else "off",
        "credit for mistakes": ", ".join(f"{n} {_shown(v)}" for n, v in marking.mistake_credit.items())
        or "none",
        "weights": ", ".join(f"{n} {_shown(v)}" for n, v in marking.weights.items()) or "default",
        "participation": _shown(exam.participation),
    }


def _shown(value: Fraction | None) -> str:
    return "default" if value is None else format_number(value)


def _answer(results: Results, result: QuestionResult) -> list[Any]:
    """In the order of `_CAUSES`."""
    code = result.item.code if result.item else ""
    parts = result.parts.values()
    decisions = [f"{part.decision.reading} {part.decision.share}" for part in parts if part.decision]
    key = json.dumps(results.issued.lock.variants[code].key) if code else ""
    texts = ("".join(part.typed for part in parts), "".join(decisions), key)
    return [code, *(crc32(text.encode(errors="replace")) for text in texts)]
