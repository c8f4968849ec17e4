"""The two demonstrations. Each is computed in full, so that the page can step through the result."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Literal

from ...solvers.epsilon_greedy import greedy_actions
from ...solvers.grid import Cell, Grid, Kind, Pay
from ...solvers.planning import Sweep, optimal_sweeps
from ...solvers.q_learning import decaying
from ...solvers.training import ACTIONS, Learner, Method
from ...templates.framework.errors import InputError
from ...templates.framework.rng import Rng
from ...templates.framework.typed_values import Between, Share, parse
from .checking import Json

SETTLED = Fraction(1, 2000)
"""How near to Q* the last sweep is. With the largest rewards and discount, that takes 297 sweeps."""
STEPS_PER_EPISODE, STEPS_PER_RUN = 500, 60_000
_SNAPSHOTS = 25

_PATH = Cell(Fraction(-1))
CLIFF = Grid(
    [
        *[[_PATH] * 12] * 3,
        [_PATH, *[Cell(Fraction(-100), Kind.CLIFF)] * 10, Cell(Fraction(-1), Kind.TERMINAL)],
    ],
    start=(3, 0),
)

_RewardRow = Annotated[tuple[Annotated[int, Between(-99, 99)], ...], Between(1, 5)]


@dataclass(frozen=True)
class RewardGrid:
    rewards: Annotated[tuple[_RewardRow, ...], Between(1, 5)]
    discount_percent: Annotated[int, Between(0, 95)]
    paid_on: Literal["entering", "leaving"] = "entering"


@dataclass(frozen=True)
class Training:
    epsilon: Share
    alpha: Share | Literal["1/(1+n)"]
    episodes: Annotated[int, Between(1, 1000)]
    seed: int = 0


def q_iteration(request: object) -> Json:
    """Run Q-iteration from Q = 0 until it settles. Lists run over the cells row by row, then `actions`."""
    settings: RewardGrid = parse(RewardGrid, request)
    if len({len(row) for row in settings.rewards}) > 1:
        raise InputError("rewards: the rows must be of the same length")
    cells = [[Cell(Fraction(reward)) for reward in row] for row in settings.rewards]
    discount = Fraction(settings.discount_percent, 100)
    mdp = Grid(cells, Pay(settings.paid_on), stay_action=True).mdp(discount)
    states = list(mdp.effects)
    sweeps = optimal_sweeps(mdp, 1)
    changes = [max(abs(value) for row in sweeps[0].q.values() for value in row.values())]
    # All later sweeps together change Q by at most γ / (1 − γ) times the last change.
    while changes[-1] * discount / (1 - discount) >= SETTLED:
        last = sweeps[-1]
        sweeps += optimal_sweeps(mdp, 1, start=last.v)
        changes.append(max(abs(q - last.q[s][a]) for s in states for a, q in sweeps[-1].q[s].items()))
    backups = sweeps[0].backups
    return {
        "actions": list(backups[states[0]]),
        "moves": [
            [{"to": states.index(step.terms[0].next), "reward": int(step.reward)} for step in row.values()]
            for row in backups.values()
        ],
        "sweeps": [_sweep(sweep, change) for sweep, change in zip(sweeps, changes, strict=True)],
    }


def _sweep(sweep: Sweep, change: Fraction) -> Json:
    return {
        "q": [[_rounded(value) for value in row.values()] for row in sweep.q.values()],
        "v": [_rounded(sweep.v[state]) for state in sweep.q],
        "best": list(sweep.policy.values()),
        "change": float(change),
    }


def cliff(request: object) -> Json:
    """Train Q-learning and SARSA on the cliff with the same settings. A place is [row, column]."""
    return _trained(parse(Training, request))


@lru_cache(maxsize=16)
def _trained(settings: Training) -> Json:
    return {
        "kinds": [[cell.kind.value for cell in row] for row in CLIFF.cells],
        "places": list(CLIFF.states),
        "actions": ACTIONS,
        "learners": [_run("Q-learning", False, settings), _run("SARSA", True, settings)],
    }


def _run(name: str, on_policy: bool, settings: Training) -> Json:
    step_size = decaying() if isinstance(settings.alpha, str) else settings.alpha
    method = Method(on_policy, float(settings.epsilon), step_size)
    learner = Learner(CLIFF, method, Rng("cliff", name, settings.seed).uniform)
    every = -(-settings.episodes // _SNAPSHOTS)
    rewards: list[float] = []
    snapshots, steps, done = [_snapshot(learner, 0, [])], 0, False
    while not done:
        episode = learner.play(STEPS_PER_EPISODE)
        rewards.append(episode.reward)
        steps += len(episode.path) - 1
        done = len(rewards) == settings.episodes or steps >= STEPS_PER_RUN
        if done or len(rewards) % every == 0:
            snapshots.append(_snapshot(learner, len(rewards), episode.path))
    return {"name": name, "rewards": rewards, "snapshots": snapshots}


def _snapshot(learner: Learner, episodes: int, last_walk: list[str]) -> Json:
    """Return the learner's current state. Lists run over `places`; the goal has no Q and no best action."""
    states = list(CLIFF.states.values())
    rows = [learner.q.get(state, {}) for state in states]
    path = learner.greedy_path()
    return {
        "episodes": episodes,
        "q": [[_rounded(value) for value in row.values()] for row in rows],
        "best": [greedy_actions(row) if row else () for row in rows],
        "visits": [learner.visits[state] for state in states],
        "path": [states.index(state) for state in path],
        "lastWalk": [states.index(state) for state in last_walk],
        "arrives": path[-1] not in learner.q,
    }


def _rounded(value: Fraction | float) -> float:
    return round(float(value), 4)


DEMOS = {"q-iteration": q_iteration, "cliff": cliff}
