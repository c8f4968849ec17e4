"""Seeded random MDPs, and a way to list their policies."""

import random
from fractions import Fraction
from itertools import product

from bellmark.solvers.mdp import MDP


def random_mdp(seed, states=4, actions=3, discount=None, ends=False, rewards=range(-9, 10), branches=3):
    draw = random.Random(seed)
    names, terminal = [f"s{i}" for i in range(states)], ["end"] * ends
    rows = []
    for state, action in product(names, range(actions)):
        targets = draw.choices(names + terminal, k=draw.randint(1, branches))
        weights = [draw.randint(1, 4) for _ in targets]
        for target, weight in zip(targets, weights, strict=True):
            rows.append((state, f"a{action}", target, Fraction(weight, sum(weights)), draw.choice(rewards)))
    return MDP.of(rows, Fraction(draw.randint(1, 19), 20) if discount is None else discount, terminal)


def every_policy(mdp):
    return [dict(zip(mdp.effects, actions, strict=True)) for actions in product(*mdp.effects.values())]
