from fractions import Fraction
from functools import cached_property
from typing import Annotated, Literal

from ....solvers.arithmetic import ZERO
from ....solvers.transitions import Transition
from ... import Between, InputError, Part, Reward, Rng, Table, Tex, drawn, option
from ...asks.ask import Ask
from ...asks.mistakes import first_reward_discounted
from ...asks.problem import shared_mistake
from ...asks.samples import learning_mistakes, monte_carlo
from ...asks.samples.episodes import Episodes, discounted_to_the_start
from ...asks.samples.learning import DECAYING, Alpha
from ...asks.samples.returns import EpisodeReturns
from ...asks.samples.trace import Updates
from ...families.logs.update_problem import USUAL_ALPHAS, UpdateProblem
from ...worlds.log_checks import check_states, check_whole_episodes
from ...worlds.log_rows import states_in
from ...worlds.log_samples import Samples
from .episodes import END, STATES, best_paths, draw_log

Method = Literal["td", "first-visit", "every-visit", "batch-td"]


class TdMonteCarlo(UpdateProblem):
    """State values from episodes, by TD(0), first-visit and every-visit Monte Carlo."""

    title = "TD and Monte Carlo"
    forms = {
        "td": {"methods": ["td"]},
        "monte-carlo": {"methods": ["first-visit", "every-visit"]},
        "batch": {"methods": ["first-visit", "batch-td"]},
        "decaying": {"alpha": DECAYING},
        "given-values": {"methods": ["td"], "start": "given"},
    }

    methods: Annotated[tuple[Method, ...], Between(1, 4)] = option(
        ["td", "first-visit", "every-visit"], "The methods to ask for."
    )
    start: Literal["zero", "given"] = option("zero", "zero: TD(0) starts at 0. given: from drawn values.")

    past_terminal = shared_mistake(learning_mistakes.past_terminal)
    stale_table = shared_mistake(learning_mistakes.stale_table)
    return_as_target = shared_mistake(learning_mistakes.return_as_target)
    first_reward_discounted = shared_mistake(first_reward_discounted)
    discounted_to_the_start = shared_mistake(discounted_to_the_start)
    sum_not_divided = shared_mistake(monte_carlo.sum_not_divided)
    every_visit_for_first = shared_mistake(monte_carlo.every_visit_for_first)
    first_visit_for_every = shared_mistake(monte_carlo.first_visit_for_every)
    returns_for_batch = shared_mistake(monte_carlo.returns_for_batch)

    @drawn
    def alpha(self, rng: Rng) -> Alpha:
        """The step size of TD(0): a number up to 1, or "1/(1+n)"."""
        return rng.choice(USUAL_ALPHAS) if "td" in self.methods else USUAL_ALPHAS[0]

    @drawn
    def length(self, _rng: Rng) -> Annotated[int, Between(4, 12)]:
        """The number of steps in all drawn episodes together: by default 5 with TD(0), and 7 without."""
        return 5 if "td" in self.methods else 7

    @drawn
    def terminal(self, _rng: Rng) -> tuple[str, ...]:
        """The states that end an episode: by default, every state with no step and no starting value."""
        if "log" not in self.pinned:
            return (END,)
        return tuple(states_in(self.log, [*(row.state for row in self.log), *self.pinned.get("initial", ())]))

    @drawn
    def log(self, rng: Rng) -> Annotated[tuple[Transition, ...], Between(1, 40)]:
        """The steps of all episodes, as rows [state, action, reward, next state]. Actions are not shown."""
        paths = best_paths(self.length, td="td" in self.methods, monte_carlo=bool(self.averages))
        return draw_log(rng, rng.choice(paths), next(iter(self.terminal), END), self.discount, self.initial)

    @drawn
    def initial(self, rng: Rng) -> dict[str, Reward]:
        """The starting values for TD(0): state → value. States left out are 0."""
        if self.start == "zero" or "td" not in self.methods:
            return {}
        states = self.states if "log" in self.pinned else STATES
        return {state: Fraction(10 * rng.choice((-2, -1, 1, 2, 3, 4))) for state in states}

    def check(self) -> None:
        check_states(self.log, self.terminal, self.initial)  # the actions are neither shown nor used
        if self.initial and "td" not in self.methods:
            raise InputError('initial: starting values are used only with "td" among the methods')
        if set(self.methods) != {"td"}:
            check_whole_episodes(self.log, self.terminal, "Every method but td")

    @cached_property
    def states(self) -> list[str]:
        return states_in(self.log, self.terminal)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.log, self.terminal)

    @cached_property
    def averages(self) -> list[str]:
        """The Monte Carlo methods that are asked for."""
        return [method for method in ("first-visit", "every-visit") if method in self.methods]

    def list_asks(self) -> list[Ask]:
        episodes, asks = Episodes(self.samples, self.discount), list[Ask]()
        if "td" in self.methods:
            initial = {state: {"": value} for state, value in self.initial.items()}
            learning = self.learning_of("td", self.samples, dict.fromkeys(self.states, ("",)), initial)
            asks.append(Updates.of("td", learning, caption="TD(0): the updated value after each step"))
        if self.averages:
            asks.append(EpisodeReturns.from_steps("returns", episodes, range(len(self.log))))
        for method, caption in monte_carlo.CAPTIONS.items():
            if method in self.methods:
                boxes = Part.vector(
                    method.replace("-", "_"), caption, self.states, weight=2 * len(self.states)
                )
                asks.append(monte_carlo.MonteCarloValues(boxes.name, boxes, episodes, method, self.states))
        return asks

    def dependent_share(self) -> Fraction:
        if "td" not in self.methods:
            return ZERO
        # Batch TD(0) starts from sums of rewards, which are steps that build on nothing.
        return Fraction(1, 2) if "batch-td" in self.methods else super().dependent_share()

    def has_fraction_keys(self) -> bool:
        return set(self.methods) != {"td"} or super().has_fraction_keys()

    @property
    def transitions(self) -> Table:
        return self.samples.table(self.conventions, ["episode"])

    @property
    def starting_values(self) -> Table:
        states = states_in(self.log, self.terminal, *self.initial)
        return Table(["State", *states], [[Tex("V"), *(self.initial.get(state, 0) for state in states)]])
