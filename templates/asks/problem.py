"""A problem that is a list of asks. Its key, follow-through and known mistakes all come from them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, ClassVar

from ...solvers.carry import Carry, exact
from ...solvers.errors import SolverError
from ..framework.errors import InputError
from ..framework.parts import Answers, Given, Part
from ..framework.problem import Mistake, Problem, Solution
from ..framework.rounding import rounded
from .ask import Ask
from .formula import ValueFormula
from .policy import BestActions
from .range import BestActionRange
from .reward_slips import RewardSlip, reward_slips
from .tables import Equations, Order
from .values import ActionValues, TableAsk
from .work import KnownMistake, Method, PolicyOfPart, Work


def shared_mistake(known: KnownMistake, when: Callable[[Any], object] = lambda _: True) -> Mistake:
    """Declare one of the asks' mistakes in a template's class. It applies `when` that holds of a problem."""
    return Mistake(known.name, known.message, lambda p: p.mistaken_answers(known) if when(p) else None)


class AskProblem(Problem):
    """A subclass writes `list_asks`."""

    usual_order: ClassVar[Order] = Order()

    def list_asks(self) -> Sequence[Ask]:
        raise NotImplementedError

    @cached_property
    def right_work(self) -> Work:
        return Work()

    @cached_property
    def part_asks(self) -> Sequence[Ask]:
        return self.list_asks()

    def parts(self) -> Sequence[Part]:
        return [ask.part() for ask in self.part_asks]

    @cached_property
    def _asked_q(self) -> list[tuple[Method, str]]:
        return [entry for ask in self.part_asks for entry in ask.asked_q()]

    def answers_of(
        self,
        carry: Carry = exact,
        mistake: KnownMistake | None = None,
        order: Order | None = None,
        written: Given | None = None,
    ) -> Answers:
        asked_q = () if carry is exact else self._asked_q
        work = Work(
            asked_q,
            carry,
            mistake=mistake,
            order=order or self.usual_order,
            right=self.right_work,
            written=written,
        )
        return {ask.name: work.answer(ask) for ask in self.part_asks}

    def answers_if(self, misread: Callable[[Method], Method | None]) -> Answers:
        """Return the answers of a student who works out `misread(method)` in place of each table."""
        return self.answers_of(mistake=KnownMistake("", "", misread))

    def answers_with(self, **changes: Any) -> Answers:
        """Return the answers if every table had these fields of `Method` changed."""
        return self.answers_if(lambda method: replace(method, **changes))

    def solve(self, carry: Carry) -> Solution:
        return Solution(self.answers_of(carry))

    def worked_asks(self, *names: str) -> Iterator[tuple[Ask, object, object]]:
        """Yield each ask with its answer and its working, for the `solution` macro of its wording.

        `names` gives another order than that of the parts.
        """
        work, shown, asks = self.right_work, set[object](), {ask.name: ask for ask in self.part_asks}
        for name in names or asks:
            yield asks[name], work.answer(asks[name]), asks[name].working(work, shown)

    def says_no_limit(self, ask: Ask) -> bool:
        """Whether a part must say that it has no horizon.

        It need not after another such part, if no part has a horizon or if its V or Q shows that it has none.
        """
        asks = [a for a in self.part_asks if isinstance(a, TableAsk | ValueFormula | BestActionRange)]
        if isinstance(ask, BestActions | BestActionRange) and any(other.method.horizon for other in asks):
            return True
        return not any(after is ask and not before.method.horizon for before, after in pairwise(asks))

    def same_policy_as(self, method: Method) -> str:
        """Return the name of an earlier part that states the same policy, or ""."""
        return ""

    def mistaken_answers(self, mistake: KnownMistake) -> Answers | None:
        """Return the answers of a student who makes the mistake wherever they can, or None if they cannot."""
        if any(ask.can_make(mistake) for ask in self.part_asks):
            with suppress(InputError, SolverError):  # the mistake leads to no answer at all
                return self.answers_of(mistake=mistake)
        return None

    def mistakes_that_show(self) -> Iterator[tuple[Mistake, Answers]]:
        """Yield each of the asks' mistakes that changes an answer, with the parts that it changes."""
        right = {ask.name: self.right_work.answer(ask) for ask in self.part_asks}
        known = dict.fromkeys(mistake for ask in self.part_asks for mistake in ask.MISTAKES)
        for mistake in sorted(known, key=lambda mistake: not mistake.is_often_lucky):
            answers = self.mistaken_answers(mistake) or {}
            shown = {
                ask.name: ask.as_shown(answers[ask.name], right[ask.name])
                for ask in self.part_asks
                if answers
            }
            if changed := {name: answer for name, answer in shown.items() if answer != right[name]}:
                yield Mistake(mistake.name, mistake.message), changed

    def flaws(self) -> Iterator[str]:
        for ask in self.part_asks:
            yield from ask.flaws(self.right_work)

    def reward_values(self) -> Sequence[Fraction]:
        return next(filter(None, (ask.reward_values() for ask in self.part_asks)), ())

    @cached_property
    def _other_orders(self) -> list[Order]:
        """The other orders in which students can solve these asks' equations."""
        methods = {m for ask in self.part_asks for m in ask.methods() if m.horizon is None}
        tables = [t for t in map(self.right_work.tables, methods) if isinstance(t, Equations)]
        has_pair = any(len(group) == 2 for t in tables for group in t.world.equation_groups(t.followed))
        usual = self.usual_order
        orders = [usual._replace(pairs=pairs) for pairs in ("backwards", "together") if has_pair]
        q_asks = [ask for ask in self.part_asks if isinstance(ask, ActionValues) and ask.method in methods]
        if q_asks:
            orders.append(Order(q="copied"))
        if any(a in self.right_work.tables(ask.method).taken(s) for ask in q_asks for s, a in ask.pairs):
            orders += [Order(q="from-v"), Order(q="first")]
        return [order for order in orders if order != usual]

    def other_workings(self) -> list[Callable[[Carry], Answers]]:
        orders = (order for order in self._other_orders if order.pairs != "together")
        slips = reward_slips(self.part_asks, self.right_work)
        return [
            *(partial(self.answers_of, order=order) for order in orders),
            *(partial(self._after_reward_slip, slip) for slip in slips),
        ]

    def working_from_actions(self, written: Given) -> Callable[[Carry], Answers] | None:
        builds_on_one = any(
            isinstance(m.policy, PolicyOfPart) for ask in self.part_asks for m in ask.methods()
        )
        return partial(self.answers_of, written=written) if builds_on_one else None

    def _after_reward_slip(self, slip: RewardSlip, carry: Carry) -> Answers:
        return self.answers_if(slip.misread(carry))

    def other_honest_answers(self, decimals: int) -> Iterator[Answers]:
        for ask in self.part_asks:
            yield from ({ask.name: answer} for answer in ask.rounded_otherwise(self.right_work, decimals))
        for order in self._other_orders:
            if order.pairs != "forwards":
                yield self.answers_of(partial(rounded, decimals=decimals), order=order)
