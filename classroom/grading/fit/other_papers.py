"""Students whose answers fit another paper far better than the one on which they were marked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import exp, log

from ....generator.issued import Issued
from ....generator.lock import IssuedPaper
from ....generator.papers import Item
from ....generator.students import Student, listing
from ....graders import Cell, Unreadable
from ....templates.errors import InputError
from ...responses.records import Response
from ..answers import gather
from ..cases import KEEP, ORDER
from ..doubts import Confirmation, Doubt
from ..paper_choice import PaperChoices, in_printed_order
from ..papers import SHOWN, Papers
from ..request import Request
from ..review import Review
from .evidence import Answer, Evidence, Pool, least_chance
from .neighbours import Neighbours

_NEIGHBOUR = "(neighbour)"
_ORDER = "(order)"
_NEEDED = {SHOWN: log(100), _ORDER: log(100), _NEIGHBOUR: log(300)}
_NEEDED_FOR_OWN = 0.25
"""Having one of one's own papers is far likelier than the rest, so it takes little evidence."""
_SHARES = (0.05, 0.1, 0.25, 0.5, 0.75, 1)
_LIKELY = 0.2
_FEWEST_VALUES = 3
_SAMPLE = 40


@dataclass
class _Rival:
    """Another paper for one student, with what speaks for and against it."""

    student: Student
    paper: IssuedPaper
    kind: str
    """An issue's name, or one of the kinds above."""
    answers: Sequence[Answer]
    """Those that it would mark differently."""
    wins: list[tuple[Answer, float]] = field(default_factory=list)
    """For each part that is right only there, how often that happens by chance."""
    losses: list[tuple[Answer, float]] = field(default_factory=list)
    papers: int = 1
    """How many it was picked from."""


class OtherPapers:
    def __init__(
        self, issued: Issued, papers: Papers, choices: PaperChoices, review: Review, request: Request
    ) -> None:
        # A variant that nobody answered must not be rekeyed just because it was looked at.
        self._issued = Issued(issued.exam, issued.lock)
        self._papers, self._choices, self._review, self._request = papers, choices, review, request
        self._items: dict[str, Item | None] = {}
        self._chances: dict[tuple[Pool, str], float] = {}

    def doubts(self, answers: Sequence[Answer]) -> list[Doubt]:
        self._items |= {answer.item.code: answer.item for answer in answers}
        by_student: dict[str, list[Answer]] = defaultdict(list)
        for answer in answers:
            # An LMS records which variant it showed.
            if not answer.result.lms:
                by_student[answer.student.id].append(answer)
        neighbours = Neighbours(self._issued.lock, list(by_student.values()))
        rivals = [rival for theirs in by_student.values() for rival in self._rivals(theirs, neighbours)]
        odds = _odds_of_being_right(answers, rivals)
        families: dict[tuple[str, str], list[_Rival]] = defaultdict(list)
        for rival in rivals:
            families[rival.answers[0].source, rival.kind].append(rival)
        best: dict[str, tuple[float, _Rival]] = {}
        for (_, kind), family in families.items():
            gains = [_gain(rival, odds) for rival in family]
            size = len(by_student) if kind == _NEIGHBOUR else len(family)
            for rival, gain, likely in zip(family, gains, _likely(gains, size, kind), strict=True):
                if (
                    likely
                    and gain > best.get(rival.student.id, (-1e9,))[0]
                    and not all(map(_is_right, rival.answers))
                ):
                    best[rival.student.id] = gain, rival
        chosen = {id(rival) for _, rival in best.values()}
        return [
            self._doubt(source, held, len(family), stops=len(held) == len(by_student) > 1)
            for (source, _), family in families.items()
            if (held := [rival for rival in family if id(rival) in chosen])
        ]

    def _rivals(self, answers: Sequence[Answer], neighbours: Neighbours) -> Iterator[_Rival]:
        student = answers[0].student
        held = [self._papers.named(answer.item.code)[0] for answer in answers[:1]]
        # A spare or a version has its own issues too.
        own = [*self._papers.own(student), *self._papers.named(held[0].holder.upper())]
        for paper in {paper.code: paper for paper in own if paper.kind != SHOWN}.values():
            yield from self._on(paper, paper.issue, answers)
        for paper in self._papers.named(SHOWN.upper())[-1:]:
            yield from self._on(paper, SHOWN, answers)
        if found := neighbours.best(answers):
            paper, chances = found
            for rival in (
                self._on(paper, _NEIGHBOUR, answers) if paper.code not in {p.code for p in own} else ()
            ):
                rival.wins = [(a, max(chance, chances.get(a, 0))) for a, chance in rival.wins]
                rival.papers = len(self._issued.lock.papers)
                yield rival
        if self._issued.exam.shuffle and (paper := self._choices.paper_of(student)):
            yield from self._in_order(paper, answers)

    def _on(self, paper: IssuedPaper, kind: str, answers: Sequence[Answer]) -> Iterator[_Rival]:
        variants = self._issued.lock.variants
        differing = [
            answer
            for answer in answers
            if (code := paper.variants.get(answer.question))
            and variants[code].key != variants[answer.item.code].key
        ]
        if differing:
            rival = _Rival(differing[0].student, paper, kind, differing)
            for answer in differing:
                self._compare(rival, answer, paper.variants[answer.question], answer.responses)
            yield rival

    def _in_order(self, paper: IssuedPaper, answers: Sequence[Answer]) -> Iterator[_Rival]:
        student = answers[0].student
        responses = self._choices.responses_of(student)
        moved = in_printed_order(self._issued, paper, responses)
        meant = {old.question: new.question for old, new in zip(responses, moved, strict=True)}
        if differing := [a for a in answers if meant.get(a.question, a.question) != a.question]:
            rival = _Rival(student, paper, _ORDER, differing)
            for answer in differing:
                name = meant[answer.question]
                self._compare(rival, answer, paper.variants[name], [r for r in moved if r.question == name])
            yield rival

    def _compare(self, rival: _Rival, answer: Answer, code: str, responses: Sequence[Response]) -> None:
        """Weigh each part on its own variant against the same text on the variant `code`."""
        own = {
            name: [
                cell
                for (part, at), cell in answer.cells.items()
                if part == name and (part, at) in answer.right
            ]
            for name in answer.item.variant.graders
        }
        other: dict[str, list[Cell]] = {}
        if not _is_right(answer) and (item := self._item(code)):
            for name, typed in gather(item.variant, responses).answers.items():
                with suppress(Unreadable):
                    if grader := item.variant.graders.get(name):
                        pairs = zip(item.variant.key[name], grader.read(typed.text), strict=True)
                        other[name] = [
                            cell for key, cell in pairs if cell is not None and grader.accepts(key, cell)
                        ]
            rival.wins += [
                (answer, c) for name in other if (c := self._chance(answer, item, name, other, own))
            ]
        rival.losses += [
            (answer, c) for name in own if (c := self._chance(answer, answer.item, name, own, other))
        ]

    def _chance(
        self,
        answer: Answer,
        item: Item,
        name: str,
        right: dict[str, list[Cell]],
        rival: dict[str, list[Cell]],
    ) -> float:
        """That a part has its `right` cells by chance; 0 if they are too few to prefer `item` for."""
        part, cells, others = item.variant.parts[name], right[name], rival.get(name, ())
        if len(cells) <= len(others) and (answer.question == item.question.id):
            return 0
        if len(cells) < len(part.labels):
            values = {*cells} - {*others, 0} if part.numeric else ()
            return 0.1 ** (len(values) - 1) if len(values) >= _FEWEST_VALUES else 0
        if (answer.pool, name) not in self._chances:
            places = frozenset((name, at) for at in range(len(part.labels)))
            trials = Evidence(answer.pool.answers, places, _SAMPLE).trials
            self._chances[answer.pool, name] = min((trial.chance for trial in trials), default=0)
        return max(self._chances[answer.pool, name], least_chance((part, cell) for cell in cells))

    def _item(self, code: str) -> Item | None:
        """None if it can no longer be worked out."""
        if code not in self._items:
            self._items[code] = None
            with suppress(InputError):
                self._items[code] = self._issued.item(code)
        return self._items[code]

    def _doubt(self, source: str, rivals: Sequence[_Rival], out_of: int, *, stops: bool) -> Doubt:
        kind = rivals[0].kind
        held = {rival.student.id: [answer.question for answer in rival.answers] for rival in rivals}
        coded = any(response.code for r in rivals for answer in r.answers for response in answer.responses)
        fitting, cause = _described(rivals, coded=coded)
        readings = [
            (self._choices.case(r.student), ORDER if kind == _ORDER else r.paper.code) for r in rivals
        ]
        for case, reading in readings:
            paper = "the order of their own paper" if kind == _ORDER else f"the paper {reading}"
            remedy = f"Under reading, type {reading} to grade them that way, or {KEEP}"
            self._review.ask(case, f"the answers fit {paper} far better. {remedy}")
        questions = [name for name in self._issued.questions if any(name in names for names in held.values())]
        outcome = "nothing was written" if stops else "they are pending"
        message = (
            f"{source}: the answers of {listing(list(held))} to {', '.join(questions)} fit {fitting} "
            f"far better, so {outcome}. {cause}"
        )
        move = Confirmation("To grade them that way", "move", readings)
        keep = Confirmation("To keep the marks as they are", KEEP, [(case, KEEP) for case, _ in readings])
        if not coded and kind not in (_ORDER, _NEIGHBOUR) and len(rivals) == out_of:
            rerun = (move.when, self._request.with_issue(source, kind).command())
            return Doubt(message, held, [keep], [rerun], stops)
        return Doubt(message, held, [move, keep], stops=stops)


def _described(rivals: Sequence[_Rival], *, coded: bool) -> tuple[str, str]:
    """What the answers fit, and the likeliest cause."""
    kind = rivals[0].kind
    if kind == _ORDER:
        return "the order of their own papers", "The exam is shuffled, and they went by the printed numbers."
    if kind == _NEIGHBOUR:
        owners = listing([f"{rival.student.id} that of {rival.paper.holder}" for rival in rivals])
        return f"other people's papers ({owners})", "Papers or rows were swapped, or the answers were copied."
    if kind == SHOWN:
        return "the variant that was shown to everyone", "They seem to have answered it from the screen."
    cause = (
        "The file has the codes of another issue, as when an entry sheet was made before a redraw."
        if coded
        else "They seem to have had that issue, and not the one that --issue names."
    )
    return f"their papers of issue {kind}", cause


def _is_right(answer: Answer) -> bool:
    return len(answer.right) == sum(map(len, answer.item.variant.key.values()))


def _odds_of_being_right(answers: Sequence[Answer], rivals: Sequence[_Rival]) -> dict[str, float]:
    """By question, on whichever paper. Where few are wrong, a wrong answer needs more explaining."""
    won = {answer for rival in rivals for answer, _ in rival.wins}
    counts = Counter((answer.question, answer in won or _is_right(answer)) for answer in answers)
    return {name: max((counts[name, True] + 0.5) / (counts[name, False] + 0.5), 0.25) for name, _ in counts}


def _gain(rival: _Rival, odds: dict[str, float]) -> float:
    """The logarithm of how much likelier the answers are on the rival paper."""

    def weight(parts: Sequence[tuple[Answer, float]]) -> float:
        return sum(max(log(odds[answer.question] / chance), 0) for answer, chance in parts)

    return weight(rival.wins) - weight(rival.losses) - log(rival.papers)


def _likely(gains: Sequence[float], size: int, kind: str) -> list[bool]:
    """Who may well have had the other paper, going by the share of `size` students that explains most.

    So one lucky answer in a large class holds nobody, and a weak student is held along with the rest.
    """
    ratios = [exp(max(-50, min(gain, 50))) for gain in gains]

    def evidence(share: float) -> float:
        return sum(log(1 - share + share * ratio) for ratio in [*ratios, *[1e-3] * (size - len(ratios))])

    share = max((share for share in (1 / size, *_SHARES) if share >= 1 / size), key=evidence)
    if evidence(share) < _NEEDED.get(kind, _NEEDED_FOR_OWN):
        return [False] * len(ratios)
    return [share * ratio >= _LIKELY * (1 - share + share * ratio) for ratio in ratios]
