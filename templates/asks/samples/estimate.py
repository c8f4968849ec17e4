"""The ask `estimate`: entries of T̂ and R̂ from the counts in a log, or one planning step on them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from ....solvers.arithmetic import ZERO
from ....solvers.model import Lookahead, expected_reward, look_ahead
from ....solvers.planning import Values
from ...framework.errors import InputError, UnsuitableDraw, located, unknown
from ...framework.parts import Answer, Part
from ...worlds.log_rows import rewards_in
from ..ask import Ask
from ..keys import Keys
from ..model import ModelEntry, read_entry
from ..values import reward_left_out
from ..work import GivenTable, HasTable, KnownMistake, ValueTable, Work
from .counting import OF_COUNTING, Counting
from .learning_mistakes import discount_dropped
from .reading import (
    Pair,
    SampleAsk,
    boxes_for,
    chosen,
    known_states,
    needing_actions,
    printed_by,
    read_samples,
    refuse,
    rows_of,
)

reward_discounted = KnownMistake(
    "reward-discounted", "You discounted the reward too. Only the next states' values are multiplied by γ."
)
best_next_state = KnownMistake(
    "best-next-state",
    "You used the best next state. The agent cannot pick it, so weight each by its probability.",
)
OF_PLANNING = (discount_dropped, reward_discounted, reward_left_out, best_next_state)
_Give = Literal["model", "probabilities", "rewards", "q"]


@dataclass(frozen=True, eq=False)
class Estimates(SampleAsk):
    counting: Counting
    estimates: Sequence[ModelEntry]

    KEYS = (
        *("log", "give", "entries", "states", "state", "actions", "action"),
        *("smoothing", "reward_by", "values"),
    )
    WORDING = "asks/samples/estimate.md"
    NAMES_ITS_SYMBOL = True
    MISTAKES = (*OF_COUNTING, *OF_PLANNING)

    @classmethod
    def read(cls, keys: Keys) -> Ask:
        samples = needing_actions(read_samples(keys), "estimate")
        states = [*known_states(keys, samples), *samples.terminal]
        counting = Counting(samples, states, keys.get("smoothing", bool, False))
        if "entries" in keys:
            refuse(keys, sorted({*cls.KEYS} - {"log", "entries", "smoothing"}), "beside 'entries'")
            texts = keys.names("entries")
            with located("entries"):
                return cls.of(keys.name, counting, [_checked(read_entry(text), counting) for text in texts])
        by_transition = keys.get("reward_by", Literal["pair", "transition"], "pair") == "transition"
        pairs, give = _pairs(keys, counting), keys.get("give", _Give, "q" if "values" in keys else "model")
        if give == "q":
            return PlanningStep.read_for(keys, counting, pairs, by_transition=by_transition)
        refuse(keys, ["values"], 'without give = "q"')
        entries: list[ModelEntry] = []
        for state, action in pairs:
            # Where several states are asked about, a box for every unseen step would be mostly zeros.
            has_zeros = counting.smoothing or all(state == other for other, _ in pairs)
            if give != "rewards":
                targets = counting.next_states(state) if has_zeros else counting.seen_after(state, action)
                entries += [ModelEntry("T", state, action, target) for target in targets]
            if give != "probabilities":
                entries += [
                    e for e in counting.rewards_of(state, by_transition=by_transition) if e.action == action
                ]
        states, actions = (list(dict.fromkeys(names)) for names in zip(*pairs, strict=True))
        if give == "probabilities" and len(states) == 1:
            caption = r"\(\hat{T}(s, a, s')\), with a row for each action and a column for each next state"
            boxes = Part.matrix(keys.name, caption, actions, counting.next_states(states[0]))
            return cls(keys.name, boxes, counting, entries)
        return cls.of(keys.name, counting, entries)

    @classmethod
    def of(cls, name: str, counting: Counting, entries: Sequence[ModelEntry]) -> "Estimates":
        if not entries or len(set(entries)) < len(entries):
            raise InputError("name at least one entry, and none twice")
        return cls(name, Part.vector(name, "The estimates", [e.label for e in entries]), counting, entries)

    def can_make(self, mistake: KnownMistake) -> bool:
        return mistake in OF_COUNTING and any(self.counting.changes(mistake, e) for e in self.estimates)

    def solve(self, work: Work) -> Answer:
        return self.boxes.nested([self.counting.estimate(work, entry) for entry in self.estimates])

    def working(self, work: Work, shown: set[object]) -> object:
        """Return each entry with its estimate."""
        shown.update((self.counting, entry) for entry in self.estimates)
        return {entry: self.counting.estimate(work, entry) for entry in self.estimates}

    def reward_values(self) -> list[Fraction]:
        return rewards_in(self.counting.samples.log)


def _pairs(keys: Keys, counting: Counting) -> list[Pair]:
    """Read `states` and `actions`. By default they are all that the log tries."""
    tried = {state: counting.tried_in(state) for state in counting.states}
    states = chosen(keys, "state", tried)
    in_world = keys.world.actions_in(keys.world.acting_states) if keys.setting.plan else ()
    actions = chosen(keys, "action", [*in_world, *(action for _, action in counting.model)])
    pairs = [(s, a) for s in states or tried for a in tried[s] if a in actions or not actions]
    if missing := sorted({*states} - {s for s, _ in pairs}) or sorted({*actions} - {a for _, a in pairs}):
        raise UnsuitableDraw(f"the log has no step to estimate from: none is for {missing[0]}")
    return pairs


def _checked(entry: ModelEntry, counting: Counting) -> ModelEntry:
    for state in filter(None, (entry.state, entry.next)):
        if state not in counting.states:
            raise unknown("state", state, counting.states)
    if (entry.state, entry.action) not in counting.model:
        raise UnsuitableDraw(f"no step of the log takes {entry.action!r} in {entry.state}")
    if entry.letter == "R" and not counting.rewards_paid(entry):
        raise UnsuitableDraw(f"{entry.label} has no estimate, since the log has no such step")
    return entry


class PlannedAction(NamedTuple):
    probabilities: Values
    rewards: Fraction | Values
    """R̂(s, a), or R̂(s, a, s′) by next state."""
    step: Lookahead


class PlanWorking(NamedTuple):
    estimates: Mapping[ModelEntry, Fraction]
    """The entries that no earlier part's solution has."""
    v: Values
    actions: Mapping[Pair, PlannedAction]


@dataclass(frozen=True, eq=False)
class PlanningStep(Estimates):
    """Q from one step of planning on the estimates. `estimates` are those that the step uses."""

    pairs: Sequence[Pair]
    discount: Fraction
    values: HasTable | None
    """The next states' values. None means that each is the state's best estimated reward."""
    asked_before: Collection[ModelEntry] = ()
    """The estimates that earlier parts have boxes for."""

    WORDING = "asks/samples/planning_step.md"

    @classmethod
    def read_for(cls, keys: Keys, counting: Counting, pairs: Sequence[Pair], *, by_transition: bool) -> Ask:
        if counting.smoothing and by_transition:
            raise InputError(
                'smoothing needs reward_by = "pair": a transition that was never seen has no reward'
            )
        if "values" not in keys:
            raise InputError("'values' is missing: give a table, an earlier part's name, or \"one-step\"")
        values = None if keys.data["values"] == "one-step" else keys.table("values")
        if isinstance(values, GivenTable):
            with located("values"):
                for state, row in rows_of(values, keys.right_work).items():
                    if state not in counting.states:
                        raise unknown("state", state, counting.states)
                    if state in counting.samples.terminal and any(row.values()):
                        raise InputError(f"{state!r} is terminal, so it is worth 0")
        earlier = (
            ask for ask in keys.earlier.values() if type(ask) is Estimates and ask.counting == counting
        )
        return cls(
            keys.name,
            boxes_for(keys.name, r"\(Q(s, a)\)", pairs),
            counting,
            cls.entries_for(counting, pairs, by_transition=by_transition),
            pairs,
            keys.setting.needed_discount,
            values,
            {entry for ask in earlier for entry in ask.estimates},
        )

    @staticmethod
    def entries_for(counting: Counting, pairs: Sequence[Pair], *, by_transition: bool) -> list[ModelEntry]:
        return [
            entry
            for state in dict.fromkeys(state for state, _ in pairs)
            for entry in (
                *counting.probabilities_of(state),
                *counting.rewards_of(state, by_transition=by_transition),
            )
            if (state, entry.action) in pairs
        ]

    def can_make(self, mistake: KnownMistake) -> bool:
        if mistake in (discount_dropped, reward_discounted):
            return self.discount != 1
        return mistake in OF_PLANNING or super().can_make(mistake)

    def solve(self, work: Work) -> Answer:
        return self.boxes.nested(list(self._q(work).values()))

    def table(self, work: Work) -> ValueTable:
        q = self._q(work)
        return {state: {a: value for (s, a), value in q.items() if s == state} for state, _ in q}

    def _q(self, work: Work) -> dict[Pair, Fraction]:
        v, actions = self._plan(work)

        def value(pair: Pair, step: Lookahead) -> Fraction:
            if work.mistake is best_next_state:
                return step.reward + self.discount * max(v[s] for s in self.counting.seen_after(*pair))
            if work.mistake is discount_dropped:
                return step.reward + step.expected_next
            if work.mistake is reward_discounted:
                return self.discount * (step.reward + step.expected_next)
            return step.value - step.reward if work.mistake is reward_left_out else step.value

        return {pair: value(pair, action.step) for pair, action in actions.items()}

    def _plan(self, work: Work) -> tuple[Values, dict[Pair, PlannedAction]]:
        """Return the next states' values, and each action's working."""
        return work.once(self, lambda: self._work_out(work))

    def _work_out(self, work: Work) -> tuple[Values, dict[Pair, PlannedAction]]:
        found: dict[tuple[str, str, str], Values] = {}
        for entry in self.estimates:
            found.setdefault(entry[:3], {})[entry.next] = self.counting.estimate(work, entry)
        model = {p: (found["T", *p], found["R", *p].get("", found["R", *p])) for p in self.pairs}
        paid = {pair: expected_reward(*model[pair]) for pair in model}
        v = self._next_values(work, paid)
        return v, {
            pair: PlannedAction(
                chances, rewards, look_ahead(chances, paid[pair], v, self.discount, work.carry)
            )
            for pair, (chances, rewards) in model.items()
        }

    def _next_values(self, work: Work, paid: Mapping[Pair, Fraction]) -> Values:
        counting, reached = self.counting, {entry.next for entry in self.estimates}

        def reward(state: str, action: str) -> Fraction:
            if (state, action) in paid:
                return paid[state, action]
            entry = ModelEntry("R", state, action)
            return counting.estimate(work if entry in self.asked_before else work.right, entry)

        rows = rows_of(self.values, work)
        v: Values = {}
        for state in (state for state in counting.states if state in reached):
            row = (
                rows.get(state, {}).values()
                if self.values
                else [reward(state, a) for a in counting.tried_in(state)]
            )
            if not row and state not in counting.samples.terminal:
                raise UnsuitableDraw(
                    f"a next state has no value: give {state} one, or list it under terminal"
                )
            v[state] = max(row, default=ZERO)
        return v

    def working(self, work: Work, shown: set[object]) -> PlanWorking:
        new = {e: self.counting.estimate(work, e) for e in self.estimates if (self.counting, e) not in shown}
        shown.update((self.counting, entry) for entry in new)
        return PlanWorking(new, *self._plan(work))

    def printed(self) -> list[list[Fraction | str]]:
        return printed_by(self.values)
