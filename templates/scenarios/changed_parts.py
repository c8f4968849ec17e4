"""Any template with some of its parts dropped, or with `choice`, `number` and `explain` parts added."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, cast

from ...solvers.carry import Carry, exact
from ..asks.ask import Ask
from ..asks.catalog import ASKS
from ..asks.keys import Keys
from ..asks.number import Numbers
from ..asks.work import Work
from ..framework.errors import InputError, unknown
from ..framework.from_file import FROM_FILE, WrittenInFile
from ..framework.markup import Filled, literal_markdown
from ..framework.parts import Answer, Answers, Part
from ..framework.problem import FromFile, Mistake, Problem, Solution, option
from ..framework.refusals import blaming
from ..framework.rng import Rng
from ..framework.typed_values import parse
from ..worlds.setting import Setting
from ..worlds.texts import as_markdown
from ..worlds.variables import Variables
from .definition import PART_WORDS, Definition, PartDefinition, as_json

_ADDABLE = ("choice", "number", "explain")
_CHANGES_OF_A_SCENARIO = {"discount", "set", "transitions", "terminal", "horizon", "policy"}


@dataclass(frozen=True, eq=False)
class _TemplatePart(Ask):
    """A part of the template itself, whose answer an added part can use."""

    own: Part

    def part(self) -> Part:
        return self.own

    def solve(self, work: Work) -> Answer:
        raise InputError(f"part {self.name} has no answer to use")


class ChangedParts(WrittenInFile):
    """It stands before the template among the bases, so that `super()` is the template."""

    @cached_property
    def _edits(self) -> Mapping[str, Any]:
        return json.loads(self.from_file)

    @cached_property
    def _unchanged(self) -> Problem:
        """The template's own problem, whose parts and solution know nothing of the changes."""
        template = cast(type[Problem], type(self).__bases__[-1])
        params = {name: value for name, value in self.params.items() if name != FROM_FILE}
        return template(params, self.conventions, Rng(), self.home)

    @cached_property
    def _template_parts(self) -> Sequence[Part]:
        return self._unchanged.parts()

    @cached_property
    def _right_work(self) -> Work:
        """The exact answers, for an added part to which a student's own values give no answer."""
        work = Work()
        work.answers.update(self._unchanged.solution.answers if self._added else {})
        return work

    @cached_property
    def _kept_parts(self) -> list[Part]:
        parts, dropped = self._template_parts, self._edits["drop"]
        for name in dropped:
            if name not in (names := [part.name for part in parts]):
                raise unknown("part under drop", name, names)
        return [part for part in parts if part.name not in dropped]

    def asks_for(self, part: str) -> bool:
        return part not in self._edits["drop"]

    @cached_property
    def _added(self) -> list[tuple[PartDefinition, Ask]]:
        earlier: dict[str, Ask] = {part.name: _TemplatePart(part.name, part) for part in self._template_parts}
        added: list[tuple[PartDefinition, Ask]] = []
        for part in _added_parts(self.from_file, tuple(part.name for part in self._kept_parts)):
            with blaming(f"part {part.name}"):
                if part.name in earlier:
                    raise InputError("the template has a part of that name")
                keys = Keys(part.name, part.data, self._setting, self._setting, dict(earlier), Work())
                earlier[part.name] = part.ask.read(keys)
            added.append((part, earlier[part.name]))
        return added

    @cached_property
    def _setting(self) -> Setting:
        """The template's parameters, as the variables of an expression. A part's name means its answer."""
        taken = {FROM_FILE, *(part.name for part in self._template_parts)}
        values = {name: _exact(value) for name, value in self.params.items() if name not in taken}
        return Setting(Variables({}), {n: v for n, v in values.items() if v is not None}, self.conventions)

    def parts(self) -> list[Part]:
        if not self._kept_parts:
            raise InputError(
                "drop: it leaves none of the template's parts; for a question of your own, use scenario"
            )
        weights = {part.name: Fraction(part.weight or len(part.labels)) for part in self._kept_parts}
        scale = Fraction(self._edits["template_points"]) / sum(weights.values())
        parts = [replace(part, weight=weights[part.name] * scale) for part in self._kept_parts]
        for own, ask in self._added:
            with blaming(f"part {own.name}"):
                text, explanation = (as_markdown(t, self._setting) for t in (own.text, own.explanation))
                explanation = "\n\n".join(filter(None, [explanation, self._arithmetic(ask)]))
            parts.append(replace(ask.part(), text=text, weight=own.points, explanation=explanation))
        return parts

    def _arithmetic(self, ask: Ask) -> str:
        """Return an added number's working, which also earns it room to work on paper."""
        sums = (
            [line for line in ask.working(self._right_work, set()) if line]
            if isinstance(ask, Numbers)
            else []
        )
        return f"Work out {literal_markdown('; '.join(sums))}." if sums else ""

    def own_texts(self) -> Iterator[tuple[str, Filled]]:
        for part, _ in self._added:
            for key, text in (("text", part.text), ("explanation", part.explanation)):
                yield f"part {part.name}: {key}", Filled([as_markdown(text, self._setting)], [])
        yield from super().own_texts()

    def _with_added(self, answers: Answers, carry: Carry = exact) -> Answers:
        work = Work((), carry, right=self._right_work)
        work.answers.update(answers)
        for part, ask in self._added:
            with blaming(f"part {part.name}"):
                work.answer(ask)
        return work.answers

    def solve(self, carry: Carry) -> Solution:
        solution = super().solve(carry)
        return Solution(self._with_added(solution.answers, carry), solution.steps)

    def other_workings(self) -> list[Callable[[Carry], Answers]]:
        def with_added(solve: Callable[[Carry], Answers], carry: Carry) -> Answers:
            return self._with_added(solve(carry), carry)

        return [partial(with_added, solve) for solve in super().other_workings()]

    def known_mistakes(self) -> Iterator[tuple[Mistake, Answers]]:
        """A mistake carries on into the added parts. It is left out if it shows only in dropped parts."""
        right = self.solution.answers
        own = {name: answer for name, answer in right.items() if all(name != p.name for p, _ in self._added)}
        for mistake, answers in super().known_mistakes():
            changed = [name for name, answer in answers.items() if answer != right.get(name)]
            if not changed or any(map(self.asks_for, changed)):
                yield mistake, self._with_added({**own, **answers})


def with_changed_parts(
    template: type[Problem], drop: Sequence[str], parts: Sequence[Mapping[str, Any]], points: Fraction | None
) -> type[Problem]:
    """Added parts take their points out of `points`. Without it, the template's parts share 1."""
    edits = {"drop": list(drop), "parts": list(parts)}
    added = {part.name: part.points for part in _added_parts(as_json(edits), ("",))}
    left = Fraction(1) if points is None else points - sum(added.values())
    if added and left <= 0:
        raise InputError(
            f"points: the added parts take {float(sum(added.values())):g}, which leaves none for the rest"
        )
    shape = [{key: value for key, value in part.items() if key not in PART_WORDS} for part in parts]
    answers = " ".join(str(part.get("answer", "")) for part in parts)
    own_points = left if added else Fraction(1)
    members = {
        "__doc__": template.__doc__,
        "__module__": template.__module__,
        "from_file": option(as_json(edits | {"template_points": own_points}), "The dropped and added parts."),
        "written_in_file": FromFile(
            json.loads(as_json({"drop": sorted(drop), "parts": shape})),
            {"": own_points, **added},
            may_hide_values=not template.parameters.keys().isdisjoint(re.findall(r"\w+", answers)),
        ),
    }
    return type(template.__name__, (ChangedParts, template), members)


@lru_cache(maxsize=256)
def _added_parts(edits: str, after: tuple[str, ...]) -> Sequence[PartDefinition]:
    tables = json.loads(edits)["parts"]
    parts = Definition({"parts": tables}, after).parts if tables else []
    for part in parts:
        if part.ask not in [ASKS[name] for name in _ADDABLE] or part.data.keys() & _CHANGES_OF_A_SCENARIO:
            raise InputError(
                f"part {part.name}: a template takes only {', '.join(_ADDABLE)} parts, on its own numbers"
            )
    return parts


def _exact(value: object) -> Any:
    """Return a parameter in the form that expressions take: each number a `Fraction`, each list a tuple."""
    if isinstance(value, Mapping):
        return {name: _exact(item) for name, item in parse(dict[str, Any], cast(object, value)).items()}
    if isinstance(value, tuple | list):
        return tuple(map(_exact, cast(Sequence[object], value)))
    return Fraction(value) if isinstance(value, int) and not isinstance(value, bool) else value
