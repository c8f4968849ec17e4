"""Whether a template has enough questions to spare for the self-quiz."""

from pathlib import Path

from ...templates.framework.problem import Problem
from ...templates.framework.rng import Rng
from ..exam.settings import Question
from .dealing import draw_problem, identity_of, is_for_self_quiz

FEWEST_QUESTIONS = 10
"""An own template with fewer questions is not offered, since practice would reveal the exam's question."""


def has_few_questions(template: type[Problem], home: Path) -> bool:
    question, rng = Question(template.name, template, home=home), Rng("self-quiz survey")
    drawn = {identity_of(draw_problem(question, rng)) for _ in range(50 * FEWEST_QUESTIONS)}
    return sum(map(is_for_self_quiz, drawn)) < FEWEST_QUESTIONS
