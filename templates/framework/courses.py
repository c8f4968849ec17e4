"""Where courses differ: notation, conventions and topics."""

from dataclasses import dataclass
from typing import Literal

from .errors import unknown


@dataclass(frozen=True)
class Conventions:
    discount_symbol: Literal["gamma", "beta"] = "gamma"
    log_order: Literal["reward-first", "next-state-first"] = "reward-first"
    """(s, a, r, s′) or (s, a, s′, r)."""
    horizon_symbol: Literal["h", "k"] = "h"
    """The subscript for the number of steps to go."""
    first_reward: Literal["r0", "R1"] = "r0"
    """The name of the first, undiscounted reward."""
    formulas: bool = True
    """Whether a question prints the rule that it tests, such as the Q-learning update."""

    reward_timing: Literal["leaving", "entering"] = "entering"
    """Whether a grid cell pays when the agent acts from it or when the agent arrives."""
    terminals: Literal["none", "worth-zero", "exit"] = "worth-zero"
    """Goal cells pay for ever, end the episode, or offer one exit action that pays."""
    step_count: Literal["earlier", "including"] = "earlier"
    """Which visits n counts in α = 1/(1+n): the first step size is 1 or 1/2."""
    iterates: Literal["q", "v"] = "q"
    """The table that value iteration keeps."""
    softmax: Literal["temperature", "base"] = "temperature"
    """exp(Q/τ) or c^Q."""
    squared_loss: Literal["half", "plain"] = "half"
    """½(y − Q)² or (y − Q)², whose gradient is twice as large."""
    reinforce_weight: Literal["reward-to-go", "whole-return", "discounted-to-go"] = "reward-to-go"
    """What multiplies step t's gradient: G_t, G_0 or γ^t G_t."""


NOTATION = ("discount_symbol", "log_order", "horizon_symbol", "first_reward", "formulas")
"""The conventions that change no number, and so may change after an exam is issued."""


@dataclass(frozen=True)
class Course:
    title: str
    conventions: Conventions
    topics: tuple[str, ...]


_SHARED_TOPICS = ("discounted-sum", "policy-value", "q-learning-trace", "epsilon-greedy", "concepts")

COURSES = {
    "mit-6.390": Course(
        "MIT 6.390",
        Conventions(
            reward_timing="leaving", terminals="none", squared_loss="plain", reinforce_weight="whole-return"
        ),
        (
            *_SHARED_TOPICS,
            *("value-iteration", "model-estimate", "fitted-q", "reinforce"),
            *("race-car", "dice-game", "card-game", "inventory", "machine-repair", "taxi-driver"),
        ),
    ),
    "uw-cs540": Course(
        "UW-Madison CS540",
        Conventions(discount_symbol="beta", terminals="none", softmax="base"),
        (
            *_SHARED_TOPICS,
            *("move-stay", "grid-policy", "sarsa-trace", "cliff-walk", "softmax-policy", "ucb"),
            *("machine-repair", "job-offers", "taxi-driver", "canal-path"),
        ),
    ),
    "berkeley-cs188": Course(
        "Berkeley CS188",
        Conventions(
            log_order="next-state-first",
            horizon_symbol="k",
            reward_timing="leaving",
            terminals="exit",
            iterates="v",
        ),
        (
            *_SHARED_TOPICS,
            *("value-iteration", "policy-iteration", "discount-switch"),
            *("model-estimate", "td-monte-carlo", "fitted-q"),
            *("race-car", "dice-game", "card-game", "recycling-robot", "mountain-chain", "slippery-grid"),
            *("taxi-driver", "tutoring-app"),
        ),
    ),
    "sutton-barto": Course(
        "Sutton and Barto",
        Conventions(horizon_symbol="k", first_reward="R1", iterates="v", reinforce_weight="discounted-to-go"),
        (
            *_SHARED_TOPICS,
            *("ucb", "exploration-audit", "softmax-policy", "discount-switch", "value-iteration"),
            *("policy-iteration", "td-monte-carlo", "sarsa-trace", "cliff-walk", "fitted-q", "reinforce"),
            *("recycling-robot", "inventory", "machine-repair", "mountain-chain", "slippery-grid"),
            *("taxi-driver", "canal-path"),
        ),
    ),
}


def find_course(name: str) -> Course:
    if name.strip().casefold() not in COURSES:
        raise unknown("course", name, COURSES)
    return COURSES[name.strip().casefold()]


def course_conventions(name: str | None) -> Conventions:
    return find_course(name).conventions if name else Conventions()
