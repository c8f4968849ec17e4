"""The slow work on a draft's question, each piece done once: its fairness profile, and a trial build."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...templates.framework.errors import InputError, located
from ...templates.framework.own_templates import is_own_template
from ...templates.framework.rng import Rng
from ...templates.marking.variant import Variant
from ..exam.papers import Item, Paper
from ..exam.settings import Exam, Question
from ..issuing.edits import marking_of, settings_of
from ..issuing.new_papers import dealing_notes
from ..printing.print_run import check_wording
from ..variants.dealing import Dealer
from ..variants.profile import Survey

TRIAL_CLASS = 40


@dataclass(frozen=True)
class Trial:
    """What a build for a class of `TRIAL_CLASS` would deal and say."""

    variants: Sequence[Variant]
    notes: Sequence[str]
    faults: Sequence[str]


@dataclass
class _Numbers:
    """All that a question's fairness depends on, with its survey once that is made."""

    settings: object
    survey: Survey | None = None


class Checks:
    """The checks on one state of a question. An edit of words alone keeps the `earlier` survey."""

    def __init__(self, question: Question, earlier: "Checks | None" = None) -> None:
        self.question = question
        self.trial: Trial | None = None
        code = question.template if is_own_template(question.template) else None
        marking = (marking_of(question), question.marking)
        numbers = _Numbers((settings_of(question), question.pinned, question.conventions, marking, code))
        is_same = earlier is not None and earlier._numbers.settings == numbers.settings
        self._numbers: _Numbers = earlier._numbers if earlier and is_same else numbers

    @property
    def is_surveyed(self) -> bool:
        return self._numbers.survey is not None

    def dealer(self) -> Dealer:
        """Return a dealer that has dealt nothing. The first call makes the survey."""
        dealer = Dealer(self.question)
        dealer.survey = self._numbers.survey = self._numbers.survey or dealer.survey
        return dealer

    def run_trial(self, exam: Exam) -> None:
        question, dealer = self.question, self.dealer()
        with located(f"{exam.path}: question {question.id}"):
            variants = [dealer.deal(Rng("trial", number)) for number in range(TRIAL_CLASS)]
        notes = [f"{question.id}: {note}" for note in dealing_notes(dealer)]
        papers = [Paper("", "version", "", None, [Item(question, "", variant)]) for variant in variants]
        try:
            notes += check_wording(replace(exam, questions=(question,)), papers)
        except InputError as error:
            self.trial = Trial(variants, notes, str(error).split("\n"))
        else:
            self.trial = Trial(variants, notes, ())
