"""The self-quiz's topics, and the question that each link names. No lock file is ever opened."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from ...generator.exam.settings import Question
from ...generator.exam_file import load_exam
from ...generator.variants.dealing import Dealer, draw_problem, identity_of, is_for_self_quiz
from ...templates.catalog import find_template, own_template_names, template_names
from ...templates.framework.courses import COURSES, Conventions, Course, find_course
from ...templates.framework.errors import InputError, located, unknown
from ...templates.framework.problem import Problem
from ...templates.framework.rng import Rng
from ...templates.framework.typed_values import Between
from ...templates.marking.variant import Variant
from ...templates.scenarios.entries import template_of_entry
from ...templates.topics import by_topic
from .checking import Json

T = TypeVar("T")

GENERAL, DEFAULT_FORM = "general", "default"
SEEDS = 10**9
FEWEST_QUESTIONS = 10
"""An own template with fewer questions is not offered, since practice would reveal the exam's question."""
_REMEMBERED_QUESTIONS = 2048


@dataclass(frozen=True)
class Link:
    """The address of one question. The same link always gives the same variant."""

    course: str
    topic: str
    form: str
    seed: Annotated[int, Between(0, SEEDS - 1)]


class Quiz:
    def __init__(
        self,
        topics: Mapping[str, type[Problem]],
        courses: Mapping[str, Course],
        home: Path,
        notes: Sequence[str] = (),
    ) -> None:
        """A student starts in the first of `courses`."""
        self.topics, self.courses, self.home, self.notes = topics, courses, home, notes
        self.variant = lru_cache(maxsize=_REMEMBERED_QUESTIONS)(self._deal)
        self._first_dealer = cache(self._new_dealer)

    def catalog(self) -> Json:
        """Return the courses and topics that the page offers."""
        courses = [
            {
                "id": name,
                "title": course.title,
                "topics": [topic for topic in course.topics if topic in self.topics] or list(self.topics),
                "discountSymbol": course.conventions.discount_symbol,
                "paidOn": course.conventions.reward_timing,
            }
            for name, course in self.courses.items()
        ]
        topics = [
            {
                "id": name,
                "title": template.title,
                "summary": template.summary(),
                "forms": [{"id": form, "count": SEEDS} for form in forms_of(template)],
            }
            for name, template in self.topics.items()
        ]
        return {"courses": courses, "topics": topics}

    def _deal(self, link: Link) -> Variant:
        first = self._first_dealer(link.course, link.topic, link.form)
        # A dealer avoids repeats, so each link gets a new dealer and does not depend on earlier requests.
        dealer = Dealer(first.question, self_quiz=True)
        dealer.survey = first.survey
        return dealer.deal(Rng("self-quiz", link.topic, link.form, link.seed))

    def _new_dealer(self, course: str, topic: str, form: str) -> Dealer:
        conventions = _named("course", course, self.courses).conventions
        template = _named("topic", topic, self.topics)
        pinned = template.parse_params(_named("form", form, forms_of(template)))
        question = Question(topic, template, pinned=pinned, conventions=conventions, home=self.home)
        return Dealer(question, equal_marks=False)


def forms_of(template: type[Problem]) -> dict[str, Mapping[str, Any]]:
    return {DEFAULT_FORM: {}, **template.forms}


def load_quiz(exam: str | Path | None = None, course: str | None = None, topics: Sequence[str] = ()) -> Quiz:
    """Load `topics`, or by default every template, including own templates in the exam's folder.

    Without `exam`, own templates come from the current folder. The exam file supplies only the course and
    conventions, so the quiz reveals nothing about the exam's questions.
    """
    home, courses = _home_and_courses(exam, course)
    own = own_template_names(home)
    names = topics or [name for group in by_topic(template_names(home), own).values() for name in group]
    found = {template.name: template for template in (find_template(name, home) for name in names)}
    for name in [name for name, template in found.items() if template.is_own_content()]:
        if topics:
            raise InputError(
                f"--topic {name}: its question is written in the exam file, so it has no variants"
            )
        del found[name]
    for name in (name for name in own if name in found):
        with located(name):  # a scenario gets the checks that it would get in an exam file
            found[name] = template_of_entry(found[name], {}, next(iter(courses.values())).conventions)
    too_few = (
        [] if topics else [name for name in own if name in found and _has_few_questions(found[name], home)]
    )
    notes = [
        f"{name} is left out: it has fewer than {FEWEST_QUESTIONS} questions to spare, so practice would "
        "give away the exam's. To offer it anyway, list the topics with --topic."
        for name in too_few
    ]
    offered = {name: template for name, template in found.items() if name not in too_few}
    for name, known in courses.items():
        usual = offered if topics or not known.topics else dict.fromkeys([*known.topics, *own])
        courses[name] = replace(known, topics=tuple(usual))
    return Quiz(offered, courses, home, notes)


def _home_and_courses(exam: str | Path | None, course: str | None) -> tuple[Path, dict[str, Course]]:
    general = Course("", Conventions(), ())
    loaded = None if exam is None else load_exam(exam)
    home = loaded.path.parent if loaded else Path()
    if course:
        return home, {course.strip().casefold(): find_course(course)}
    if loaded is None:
        return home, {GENERAL: general, **COURSES}
    [(conventions, _)] = Counter(question.conventions for question in loaded.questions).most_common(1)
    preset = find_course(loaded.course) if loaded.course else general
    return home, {(loaded.course or GENERAL).strip(): replace(preset, conventions=conventions)}


def _has_few_questions(template: type[Problem], home: Path) -> bool:
    question, rng = Question(template.name, template, home=home), Rng("self-quiz survey")
    drawn = {identity_of(draw_problem(question, rng)) for _ in range(50 * FEWEST_QUESTIONS)}
    return sum(map(is_for_self_quiz, drawn)) < FEWEST_QUESTIONS


def _named(what: str, name: str, known: Mapping[str, T]) -> T:
    if name not in known:
        raise unknown(what, name[:60], known)
    return known[name]
