"""The template `scenario`. Each scenario of an exam file, or in a file of its own, becomes a subclass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..asks.ask import Ask
from ..asks.problem import AskProblem
from ..asks.work import Method, Work
from ..framework.errors import located
from ..framework.from_file import WrittenInFile
from ..framework.markup import Filled, Table
from ..framework.parts import Answers, Part
from ..framework.problem import FromFile, Mistake, drawn, option
from ..framework.rng import Rng
from ..framework.typed_values import parse
from ..worlds.log_samples import Log, Samples
from ..worlds.texts import expressions_in, filled
from ..worlds.variables import Drawn
from ..worlds.world import ActionProbabilities
from .advice import which_to_widen
from .definition import Definition, as_json, definition_of
from .draw import Draw, possible_draw
from .leaks import printed_numbers, prints_a_policy
from .paper import PaperPart, filled_texts, paper_parts

_PRINTS_AN_ANSWER = "no part may print another's answer"


class Scenario(WrittenInFile, AskProblem):
    """Your own question with no Python: a story, variables, an MDP and a list of asks."""

    name, title, folder = "scenario", "Question", Path(__file__).parent

    @drawn
    def variables(self, rng: Rng) -> dict[str, Any]:
        """The value of each variable."""
        return dict(self._fresh_draw.story.values)

    @drawn
    def logs(self, rng: Rng) -> dict[str, Log]:
        """The samples that were drawn in the MDP."""
        return self._fresh_draw.logs

    @cached_property
    def definition(self) -> Definition:
        return definition_of(self.from_file)

    @cached_property
    def _fresh_draw(self) -> Draw:
        return possible_draw(self.definition, self.conventions, self.rng)

    @cached_property
    def draw(self) -> Draw:
        if "_fresh_draw" in vars(self) and self._fresh_draw.story.values == self.variables:
            return self._fresh_draw
        variables = self.definition.variables
        with located("variables"):
            drawn = {name: parse(Drawn, self.variables.get(name)) for name in variables.drawn}
            return Draw(self.definition, variables.with_changes(drawn, {}), self.conventions, self.logs)

    @cached_property
    def right_work(self) -> Work:
        return self.draw.right_work

    def check(self) -> None:
        # An issued variant stays gradable even if a correction has since made it break a condition.
        if "_fresh_draw" in vars(self):
            self.draw.check_suitable()

    def list_asks(self) -> list[Ask]:
        return self.draw.asks

    def parts(self) -> list[Part]:
        pairs = zip(super().parts(), self.definition.parts, strict=True)
        several = len(self.definition.parts) > 1
        return [replace(part, weight=own.points, letter=own.letter if several else "") for part, own in pairs]

    def known_mistakes(self) -> Iterator[tuple[Mistake, Answers]]:
        return self.mistakes_that_show()

    def flaws(self) -> Iterator[str]:
        yield from super().flaws()
        if any(printed_numbers(self.draw)) or prints_a_policy(self.draw):
            yield _PRINTS_AN_ANSWER

    def has_fraction_keys(self) -> bool:
        return True

    def exemptions(self) -> dict[str, str]:
        exempt = {
            "mistake": "a story need not show every known mistake, but each earns the same for everyone"
        }
        if self.definition.calculator:
            exempt["by-hand"] = "the scenario allows a calculator"
        if not self.definition.variables.drawn and not self.logs:
            rules = ("distinct-questions", "distinct-keys", "by-hand", "lazy-guess", "tie", _PRINTS_AN_ANSWER)
            exempt |= dict.fromkeys(rules, "nothing is drawn, so the question is the same for everyone")
        return exempt

    @classmethod
    def which_to_widen(cls, fair: Sequence[Mapping[str, Any]], rule: str) -> str:
        variables = definition_of(cls.file_text()).variables
        return which_to_widen(variables, [params["variables"] for params in fair], rule)

    def own_texts(self) -> Iterator[tuple[str, Filled]]:
        yield from filled_texts(self.draw)
        yield from ((f"meanings: {n}", Filled([words], [])) for n, words in self.definition.meanings.items())
        yield from super().own_texts()

    # For the wording.

    @property
    def story(self) -> Filled:
        with located("story"):
            return filled(self.definition.story, self.draw.story)

    @property
    def story_states_discount(self) -> bool:
        names = {"discount"} - self.definition.variables.table.keys() | {self.draw.story.discount_variable}
        return not names.isdisjoint(expressions_in(self.definition.story))

    @property
    def is_ever_discounted(self) -> bool:
        discounts = (setting.discount for setting in self.draw.settings.values())
        symbols = filter(None, (ask.left_as_symbols for ask in self.part_asks))
        is_symbol = any(own.is_discount(name) for own in symbols for name in own.names)
        is_formula = any(part.changes and isinstance(part.changes.discount, str) for part in self.paper_parts)
        return is_symbol or is_formula or any(discount not in (None, 1) for discount in discounts)

    @property
    def samples(self) -> Table | None:
        log = self.draw.log_of()
        return Samples(log, self.draw.story.terminal_states).table(self.conventions) if log else None

    @cached_property
    def paper_parts(self) -> list[PaperPart]:
        return paper_parts(self.draw)

    def same_policy_as(self, method: Method) -> str:
        stating = [
            (ask, own)
            for ask in self.part_asks
            for own in ask.methods()
            if type(own.policy) is ActionProbabilities and own.policy == method.policy
        ]
        is_repeat = any(own is method for _, own in stating) and stating[0][1] is not method
        return stating[0][0].name if is_repeat else ""


def scenario_template(
    data: Mapping[str, Any], name: str = "scenario", source: Path | None = None
) -> type[Scenario]:
    """Return the template of one scenario. `source` is its file, if it has one of its own."""
    text = as_json(data)
    definition = definition_of(text)
    with located("title"):
        title = parse(str, data.get("title", name.replace("-", " ").capitalize() if source else "Question"))
    with located("summary"):
        summary = parse(str, data.get("summary", title))
    members = {
        "__doc__": summary,
        "name": name,
        "title": title,
        "from_file": option(text, "The scenario."),
        "written_in_file": FromFile(
            definition.numbers(),
            {part.name: part.points for part in definition.parts},
            source,
            may_hide_values=any(part.text for part in definition.parts)
            or ("grid" in data and "rules" not in definition.show),
        ),
    }
    template: type[Scenario] = type("Scenario", (Scenario,), members)
    known = (mistake for part in definition.parts for mistake in part.ask.type.MISTAKES)
    template.mistakes = {mistake.name: Mistake(mistake.name, mistake.message) for mistake in known}
    return template
