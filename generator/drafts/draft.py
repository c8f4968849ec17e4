"""A draft: a variant of each question, made quickly and then vetted, and kept through edits.

draft = redraft(files.read(), seed)                   # at once; some variants are not yet vetted
*_, draft = vetting(draft)                            # a question at a time
draft = redraft(files.read(draft.reading), draft)     # after a save, only what changed is redone
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...templates.framework.errors import located
from ...templates.framework.rng import Rng
from ...templates.marking.variant import Variant
from ..exam.papers import PAPERS_THAT_SET_THE_PAGES, Item, Paper, PrintRun
from ..exam.settings import Exam, Question
from ..issuing.class_settings import settle, sharing_notes
from ..issuing.edits import settings_of
from ..issuing.issued_exam import IssuedExam
from ..issuing.lock import Lock
from ..variants.dealing import identity_of, is_unsettled, with_pins
from .checks import Checks
from .draws import Draw, Search, quick_draw, vetted_draw
from .reading import Reading

CODE = "DRAFT"
"""Stands for every code. No issued code has a vowel, so a draft is never taken for an issued paper."""
LABEL = "DRAFT: do not hand out; it cannot be graded"


@dataclass(frozen=True)
class Wishes:
    """What the instructor has asked for since the last draft."""

    another_paper: bool = False
    another_draw: frozenset[str] = frozenset()
    """The ids of the questions to draw again."""
    to_see: tuple[str, ...] = ()
    """The ids of the questions to pick from their groups, the latest first."""


@dataclass(frozen=True)
class Draft:
    reading: Reading
    seed: str
    checks: Mapping[str, Checks] = field(default_factory=dict[str, Checks])
    draws: Mapping[str, Draw] = field(default_factory=dict[str, Draw])
    paper_number: int = 0
    to_see: tuple[str, ...] = ()

    @property
    def exam(self) -> Exam:
        return self.reading.exam

    @property
    def paper(self) -> Paper:
        variants = {id: draw.variant for id, draw in self.draws.items()}
        return self._paper(variants, ("shown", self.paper_number), self.to_see)

    def print_run(self) -> PrintRun:
        """Return a run of this paper alone, with the room and page count that a class's papers would set."""
        paper, trials = self.paper, {id: checks.trial for id, checks in self.checks.items()}
        others = [
            self._paper(
                {id: trial.variants[n] if trial else self.draws[id].variant for id, trial in trials.items()},
                ("trial", n),
            )
            for n in range(PAPERS_THAT_SET_THE_PAGES - 1)
        ]
        return PrintRun(self.exam, "draft", [paper], earliest=[paper, *others])

    def _paper(
        self, variants: Mapping[str, Variant], labels: tuple[str, int], to_see: Sequence[str] = ()
    ) -> Paper:
        def rank(purpose: str, id: str) -> float:
            return Rng(self.seed, purpose, *labels, id).uniform()

        ids = [question.id for question in self.exam.questions]
        for group, count in self.exam.pick.items():
            members = [question.id for question in self.exam.questions if question.group == group]
            members.sort(key=lambda id: ([*to_see, id].index(id), rank("pick", id)))
            ids = [id for id in ids if id not in members[count:]]
        if self.exam.shuffle:
            ids.sort(key=lambda id: rank("order", id))
        return Paper(
            CODE, "spare", LABEL, None, [Item(self.checks[id].question, CODE, variants[id]) for id in ids]
        )

    @property
    def notes(self) -> list[str]:
        notes: list[str] = []
        for id, checks in self.checks.items():
            notes += checks.trial.notes if checks.trial else ()
            if not (self.draws[id].is_set_aside or checks.question.template.is_own_content()):
                notes.append(f"{id}: an exam can get this variant too, so keep the draft from students.")
        questions = tuple(checks.question for checks in self.checks.values())
        unissued = IssuedExam(replace(self.exam, questions=questions), Lock("draft", self.seed))
        return [*notes, *sharing_notes(unissued, questions)]

    @property
    def faults(self) -> list[str]:
        """The faults in the wording that `build` would refuse."""
        return [fault for checks in self.checks.values() if checks.trial for fault in checks.trial.faults]


def redraft(reading: Reading, earlier: Draft | str, wishes: Wishes | None = None) -> Draft:
    """Return a draft without any slow work. `earlier` is the draft to keep to, or the first draft's seed."""
    earlier = earlier if isinstance(earlier, Draft) else Draft(reading, earlier)
    wishes = wishes or Wishes()
    number = earlier.paper_number + wishes.another_paper
    again = set(reading.sources) if wishes.another_paper else wishes.another_draw
    former = _former_ids(reading, earlier)
    searches = {id: _search(id, earlier, former.get(id), id in again) for id in reading.sources}
    checks: dict[str, Checks] = {}
    draws: dict[str, Draw] = {}
    edited: list[str] = []
    rng = Rng("draft", earlier.seed, sum(len(search.seen) for search in searches.values()))
    for question in settle(_with_kept_settings(reading, earlier, former, again), rng):
        id, was = question.id, former.get(question.id, "")
        before = earlier.checks.get(was)
        if before and before.question == question and earlier.reading.sources[was] == reading.sources[id]:
            checks[id] = before
        else:
            checks[id] = Checks(question, before)
        if earlier.draws and earlier.reading.sources.get(was) != reading.sources[id]:
            edited.append(id)
        if checks[id] is before and id not in again:
            draws[id] = earlier.draws[was]
        else:
            draws[id] = _draw(reading.exam, checks[id], searches[id], vetted=checks[id].is_surveyed)
    on_show = (
        [] if wishes.another_paper or not earlier.draws else [i.question.id for i in earlier.paper.items]
    )
    # A question that is edited alone is picked from its group, since the instructor wants to see the edit.
    to_see = dict.fromkeys([*wishes.to_see, *(edited if len(edited) == 1 else ()), *earlier.to_see])
    kept = [id for id in to_see if not wishes.another_paper] + [id for id in on_show if id not in to_see]
    return Draft(reading, earlier.seed, checks, draws, number, tuple(kept))


def vetting(draft: Draft) -> Iterator[Draft]:
    """Yield the draft, and then the draft after each piece of slow work: vetted draws first, then trials."""
    yield draft
    for id, checks in draft.checks.items():
        if not draft.draws[id].is_vetted:
            draw = _draw(draft.exam, checks, draft.draws[id].search, vetted=True)
            yield (draft := replace(draft, draws={**draft.draws, id: draw}))
    for checks in draft.checks.values():
        if checks.trial is None:
            checks.run_trial(draft.exam)
            yield draft


def _draw(exam: Exam, checks: Checks, search: Search, *, vetted: bool) -> Draw:
    with located(f"{exam.path}: question {checks.question.id}"):
        return vetted_draw(checks.dealer(), search) if vetted else quick_draw(checks.question, search)


def _former_ids(reading: Reading, earlier: Draft) -> dict[str, str]:
    """Map each question to its id in the earlier draft. A new question renumbers those without ids."""
    left = {id: earlier.reading.sources[id] for id in earlier.draws}
    former: dict[str, str] = {}
    for id, source in reading.sources.items():
        if was := next((was for was, text in left.items() if text == source), None):
            former[id] = was
            del left[was]
    return {id: id for id in reading.sources if id in left} | former


def _search(id: str, earlier: Draft, was: str | None, again: bool) -> Search:
    if was is None:
        return Search(("draft", earlier.seed, id, 0))
    draw = earlier.draws[was]
    if not again:
        return draw.search
    seen = (*draw.search.seen, identity_of(draw.variant.problem))
    return Search(("draft", earlier.seed, id, len(seen)), seen=seen)


def _with_kept_settings(
    reading: Reading, earlier: Draft, former: Mapping[str, str], again: Collection[str]
) -> list[Question]:
    """Pin what the class shares to its earlier draw, unless a new template may give that draw away."""
    asked = {question.id: question for question in earlier.exam.questions}
    names = {question.template.name for question in asked.values()}
    has_new_template = any(question.template.name not in names for question in reading.exam.questions)

    def kept(question: Question) -> Question:
        was = former.get(question.id)
        if was is None or has_new_template or question.id in again or not is_unsettled(question):
            return question
        is_same = settings_of(question) == settings_of(asked[was])
        drawn = {n: v for n, v in earlier.checks[was].question.pinned.items() if n not in asked[was].pinned}
        return with_pins(question, drawn) if is_same else question

    return list(map(kept, reading.exam.questions))
