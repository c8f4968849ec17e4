"""Drawing logs on which each known mistake costs much, and always the same.

Random walks almost never agree on what every mistake earns. So a search first finds patterns of states,
actions and signs that do agree. A draw renames the states and actions of one, and gives it its own numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from ..rng import Rng
from .sketches import Move, Pair, Setting, Sketch, Values

_WIDTH = 60
"""How many logs the search keeps at each length."""
_ALIKE = 4
"""How many of them may have their losses and fresh rows in the same places."""
_FOLLOWING_TRIED = 6
_LAYOUTS = 4
"""Neighbours should not find their negative answers in the same rows, so this many layouts are wanted."""
_TRIES = 60


def draw_sketch(rng: Rng, setting: Setting) -> Sketch:
    """A log with the searched profile or, where pinned numbers allow none, the nearest that was tried."""
    profile, patterns = _patterns(_with_typical_numbers(setting))
    tried: list[tuple[int, Sketch]] = []
    for _ in range(_TRIES):
        pattern = rng.choice(patterns)
        sketch = _renumbered(rng, setting, pattern)
        own = sketch.profile()
        misses = sum([abs(own[name] - profile[name]) for name in own.keys() | profile.keys()])
        misses += max(0, sketch.faults() - pattern.faults()) + _has_long_decimals(sketch)
        if not misses:
            return sketch
        tried.append((misses, sketch))
    return min(tried, key=lambda found: found[0])[1]


def _with_typical_numbers(setting: Setting) -> Setting:
    """So that one search serves every ordinary α and γ."""
    sizes = setting.step_sizes
    return setting._replace(
        discount=0.8 if 0 < setting.discount < 1 else setting.discount,
        step_sizes=(0.6,) * len(sizes) if 0 < sizes[0] == sizes[1] < 1 else sizes,
    )


def _renumbered(rng: Rng, setting: Setting, pattern: Sketch) -> Sketch:
    """The pattern with new sizes for its rewards and its drawn table. Their signs stay."""
    start = setting.start or tuple(
        tuple(_starting_size(rng, setting) * (1 if value > 0 else -1) for value in row)
        for row in pattern.start
    )
    sketch, sizes = Sketch.starting(setting, start), dict[Pair, int]()
    for pair, reward, following, ends in pattern.moves:
        size = sizes.setdefault(pair, setting.unit * rng.integer(1, 9))
        sketch = sketch.after(Move(pair, size if reward > 0 else -size, following, ends))
    return sketch


def _starting_size(rng: Rng, setting: Setting) -> int:
    return 10 * setting.unit * rng.integer(1, 3)


def _has_long_decimals(sketch: Sketch) -> bool:
    """As with a pinned α of 0.25, where only some rewards keep the key short. 1/(1+n) may give fractions."""
    first, second, *_ = sketch.setting.step_sizes
    values = [update.value for updates in sketch.updates for update in updates]
    return first == second and any(abs(value - round(value, 3)) > 1e-9 for value in values)


@lru_cache(maxsize=64)
def _patterns(setting: Setting) -> tuple[Counter[str], list[Sketch]]:
    """The best profile that varied logs share, with those logs. A beam search grows them row by row."""
    rng = Rng("patterns")
    beam = [Sketch.starting(setting, start) for start in _starts(rng, setting)]
    for position in range(1, setting.length + 1):
        grown = [sketch.after(move) for sketch in beam for move in _moves(rng, sketch)]
        grown.sort(key=lambda sketch: (sketch.faults(), -_promise(sketch) - rng.uniform()))
        beam = grown if position == setting.length else _varied(grown)
    best = max(map(_merit, beam))
    groups = defaultdict[Hashable, list[Sketch]](list)
    for sketch in [sketch for sketch in beam if _merit(sketch) == best][: 4 * _WIDTH]:
        groups[frozenset(sketch.profile().items())].append(sketch)

    def worth_having(group: list[Sketch]) -> int:
        lost = sum(cells for name, cells in group[0].profile().items() if name in setting.mistakes)
        return lost + 2 * min(_LAYOUTS, len(set(map(_layout, group))))

    group = max(groups.values(), key=worth_having)
    return group[0].profile(), group


def _starts(rng: Rng, setting: Setting) -> Iterator[Values]:
    if setting.start:
        yield setting.start
        return
    for _ in range(_WIDTH // 2):
        yield tuple(
            tuple(_starting_size(rng, setting) * rng.choice((-1, 1, 1)) for _ in range(setting.actions))
            for _ in range(setting.states)
        )


def _moves(rng: Rng, sketch: Sketch) -> Iterator[Move]:
    """Ways to go on. A pair always pays one reward, and one episode ends, before the last row if it can."""
    setting, moves = sketch.setting, sketch.moves
    pairs = list(product(range(setting.states), range(setting.actions)))
    endings = [False]
    if setting.episodic and moves and not any(move.ends for move in moves):
        endings = [True] if len(moves) >= setting.length - 2 else [False, True]
    here = [moves[-1].following] if moves else pairs[:1] if can_rename(setting) else pairs
    for pair in here:
        # Typical sizes, each a little different so that no two entries tie.
        size = setting.unit * (4 + pairs.index(pair) / len(pairs))
        rewards = [move.reward for move in moves if move.pair == pair][:1] or [size, -1.5 * size]
        tried = (
            pairs
            if len(pairs) <= _FOLLOWING_TRIED
            else _some_of(rng, pairs, [pair, *(m.pair for m in moves)])
        )
        for reward, following, ends in product(rewards, tried, endings):
            yield Move(pair, reward, following, ends)


def _some_of(rng: Rng, pairs: Sequence[Pair], used: Sequence[Pair]) -> list[Pair]:
    """With many actions, a few pairs. Half are used ones, since rows must build on each other."""
    return sorted({rng.choice(options) for options in (pairs, used) * (_FOLLOWING_TRIED // 2 + 1)})


def can_rename(setting: Setting) -> bool:
    """Whether states and actions are interchangeable, as they are not in the instructor's own table."""
    return not any(map(any, setting.start or ()))


def _covered(sketch: Sketch) -> int:
    """How many states it acts in. If the table is asked for, how many entries it updates."""
    if sketch.setting.ask == "updates":
        return len({move.pair[0] for move in sketch.moves})
    return len({move.pair for move in sketch.moves})


def _oddities(sketch: Sketch) -> int:
    """Losses beyond half of the rows and stays beyond a third, which would make the log look contrived."""
    length, moves = sketch.setting.length, sketch.moves
    losses = sum([move.reward < 0 for move in moves])
    stays = sum([move.pair[0] == move.following[0] for move in moves])
    return max(0, losses - (length + 1) // 2) + max(0, stays - length // 3)


def _merit(sketch: Sketch) -> tuple[int, ...]:
    return -sketch.faults(), len(sketch.shown), _covered(sketch), -_oddities(sketch)


def _promise(sketch: Sketch) -> int:
    """A guess at how well an unfinished log will end."""
    return sketch.shows + 3 * (len(sketch.shown) + _covered(sketch)) - 9 * _oddities(sketch)


def _layout(sketch: Sketch) -> Hashable:
    return tuple([update.value < 0 for update in sketch.updates[0]])


def _varied(ranked: Sequence[Sketch]) -> list[Sketch]:
    """The best few of each kind, so that the search does not stake everything on one opening."""
    kept: list[Sketch] = []
    kinds = Counter[Hashable]()
    for sketch in ranked:
        kinds[kind := (_layout(sketch), sketch.fresh, _covered(sketch))] += 1
        if kinds[kind] <= _ALIKE:
            kept.append(sketch)
            if len(kept) == _WIDTH:
                break
    return kept
