"""The default size of the pool: as large as both of Canvas's importers read in about a minute.

The slower importer, that of New Quizzes, spends its time on the questions and on their blanks' spellings.
"""

from fractions import Fraction

from ...templates.framework.errors import located
from ..exam.papers import Item
from ..exam.settings import Exam, Question
from ..variants.dealing import sample_variant
from .canvas_items import blanks, question_type
from .spellings import spellings

MOST_QUESTIONS = 600
MOST_SPELLINGS = 30_000
FEWEST_QUESTIONS = 320
"""A slow import is better than fewer than 40 variants for each of eight questions."""


def default_pool_size(exam: Exam) -> int:
    """Return the number of versions. Each adds a variant of every question that it picks."""
    questions = texts = Fraction(0)
    for question in exam.questions:
        # A fixed question is stored once, unless it shares a group with others.
        if question.group or not question.template.is_own_content():
            chance = _chance_to_be_picked(exam, question)
            questions += chance
            with located(f"{exam.path}: question {question.id}"):
                texts += chance * _spellings_in_a_sample(question)
    if not questions:
        return 1
    fitting = min(MOST_QUESTIONS // questions, MOST_SPELLINGS // max(texts, 1))
    return max(fitting, FEWEST_QUESTIONS // questions, 1)


def _chance_to_be_picked(exam: Exam, question: Question) -> Fraction:
    if not question.group:
        return Fraction(1)
    return Fraction(exam.pick[question.group], sum(other.group == question.group for other in exam.questions))


def _spellings_in_a_sample(question: Question) -> int:
    item = Item(question, "", sample_variant(question))
    if question_type(item) != "fill_in_multiple_blanks_question":
        return 0
    return sum(len(spellings(item.variant, blank)) for blank in blanks(item))
