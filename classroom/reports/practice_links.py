"""Links from a question to fresh practice on its topic, in the self-quiz that the exam file names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from ...generator.exam.settings import Exam, Question
from ...generator.variants.spare_questions import has_few_questions
from ...templates.catalog import find_template, own_template_names
from ...templates.scenarios.definition import definition_of
from ...templates.scenarios.scenario import Scenario

_TOPIC_OF_METHOD = {"q-learning": "q-learning-trace", "sarsa": "sarsa-trace"}

TitledLink = tuple[str, str]


@dataclass(frozen=True)
class PracticeLinks:
    whole: TitledLink | None = None
    """The link for every part, where the quiz has the question's own template."""
    by_part: Mapping[str, TitledLink] = field(default_factory=dict[str, TitledLink])

    def of(self, part: str | None) -> list[TitledLink]:
        """Return the title and address of the topics that fit a part or, given None, the whole question."""
        if self.whole:
            return [self.whole]
        return list(dict.fromkeys(link for name, link in self.by_part.items() if part in (None, name)))


def practice_links(exam: Exam, question: Question) -> PracticeLinks:
    if not exam.self_quiz:
        return PracticeLinks()
    home, template = exam.path.parent, question.template

    def link(topic: str) -> TitledLink:
        path = "/".join(quote(name, safe="") for name in ((exam.course or "general").strip(), topic))
        return find_template(topic, home).title, f"{exam.self_quiz}#/question/{path}"

    def is_offered(topic: str) -> bool:
        found = find_template(topic, home)
        is_too_small = topic in own_template_names(home) and has_few_questions(found, home)
        return found is not Scenario and not found.is_own_content() and not is_too_small

    if is_offered(template.name):
        return PracticeLinks(link(template.name))
    parts = definition_of(template.file_text()).parts if issubclass(template, Scenario) else ()
    topics = {part.name: _fitting_topic(part.data) for part in parts}
    return PracticeLinks(
        None, {name: link(topic) for name, topic in topics.items() if topic and is_offered(topic)}
    )


def _fitting_topic(part: Mapping[str, Any]) -> str:
    """Return the built-in topic that practises what a scenario's part asks, or "" if there is none."""
    match part["ask"].strip().casefold():
        case "v" | "q" | "policy" | "first-sweep" | "formula":
            if "improve" in part:
                return "policy-iteration"
            return "policy-value" if "policy" in part else "value-iteration"
        case "trace":
            method = part.get("method", "q-learning").strip().casefold()
            return _TOPIC_OF_METHOD.get(method, "td-monte-carlo")
        case "explore":
            return "epsilon-greedy" if "epsilon" in part else "softmax-policy"
        case "range":
            return "discount-switch"
        case "estimate":
            return "model-estimate"
        case "return":
            return "discounted-sum"
        case _:
            return ""
