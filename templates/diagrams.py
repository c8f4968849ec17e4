"""The two figures that most problems need: states joined by arrows, and a grid world."""

import re
from cmath import inf, pi, rect
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .figure import MUTED, WHITE, Circle, Figure, Label, Point, Shape, arrow, rectangle

_TEXT, _LEADING = 10, 12
_CHARACTER_WIDTH = 0.54
"""In ems: a little over the average in the fonts that the formats use."""
_STATE_FILL = "#eef2f8"
_HYPHEN_AS_MINUS = re.compile(r"(?<![\w)])-(?=[\d.])")


def _with_minus(text: str) -> str:
    return _HYPHEN_AS_MINUS.sub("−", text)


def _width(text: str, size: float = _TEXT) -> float:
    return len(text) * size * _CHARACTER_WIDTH


class _Edge(NamedTuple):
    source: int
    target: int
    label_size: complex


_Curve = tuple[complex, complex, complex, complex]


class _Layout(NamedTuple):
    size: Point
    shapes: tuple[Shape, ...]
    label_centres: tuple[Point, ...]


def state_diagram(
    states: Sequence[str], arrows: Iterable[tuple[str, str, str]], alt: str, terminal: Collection[str] = ()
) -> Figure:
    """Arrows are (from, to, plain label). Those that join the same states share a line and stack labels.

    A short chain is drawn in a row, and anything else in a ring. Terminal states have a double outline.
    """
    place = {state: position for position, state in enumerate(states)}
    labels: dict[tuple[int, int], list[str]] = {}
    for source, target, label in arrows:
        labels.setdefault((place[source], place[target]), []).extend(_with_minus(label).splitlines())
    edges = tuple(
        _Edge(*ends, complex(max(map(_width, lines), default=0), len(lines) * _LEADING))
        for ends, lines in labels.items()
    )
    layout = _lay_out(tuple(states), edges, frozenset(terminal))
    texts = [
        Label((x, y + (row - (len(lines) - 1) / 2) * _LEADING + _TEXT * 0.33), line, _TEXT)
        for (x, y), lines in zip(layout.label_centres, labels.values(), strict=True)
        for row, line in enumerate(lines)
    ]
    return Figure(*layout.size, (*layout.shapes, *texts), alt)


class _Arrangement(NamedTuple):
    """Positions are complex numbers, so that turning is multiplying."""

    centres: list[complex]
    curves: list[_Curve]
    labels: list[complex]
    extremes: list[complex]
    clashes: int


@lru_cache(maxsize=512)
def _lay_out(states: tuple[str, ...], edges: tuple[_Edge, ...], terminal: frozenset[str]) -> _Layout:
    radius = max(17, *(_width(state, 12) / 2 + 7 + 3 * (state in terminal) for state in states))
    best = _arrange(len(states), edges, radius, 1)
    for stretch in (1.25, 1.5, 1.8):
        if best.clashes:
            best = min(best, _arrange(len(states), edges, radius, stretch), key=lambda found: found.clashes)
    xs, ys = [z.real for z in best.extremes], [z.imag for z in best.extremes]
    margin = 4 + 4j
    origin = complex(min(xs), min(ys)) - margin

    def point(z: complex) -> Point:
        return round((z - origin).real, 1), round((z - origin).imag, 1)

    shapes: list[Shape] = [shape for curve in best.curves for shape in arrow(*map(point, curve))]
    for state, centre in zip(states, best.centres, strict=True):
        shapes.append(Circle(point(centre), radius, _STATE_FILL))
        if state in terminal:
            shapes.append(Circle(point(centre), radius - 3))
        shapes.append(Label(point(centre + 4j), state, 12, bold=True))
    return _Layout(point(complex(max(xs), max(ys)) + margin), tuple(shapes), tuple(map(point, best.labels)))


def _arrange(count: int, edges: Sequence[_Edge], radius: float, stretch: float) -> _Arrangement:
    places, outward = _place_states(count, edges, radius)
    centres = [place * stretch for place in places]
    joined = {(edge.source, edge.target) for edge in edges}
    curves = [
        _loop(centres[source], outward[source], radius)
        if source == target
        else _link(centres[source], centres[target], radius, two_way=(target, source) in joined)
        for source, target, _ in edges
    ]
    obstacles = [centre + rect(radius, turn * pi / 6) for centre in centres for turn in range(12)]
    for curve in curves:
        steps = max(12, int(abs(curve[3] - curve[0]) / 8))
        obstacles += [_along(curve, step / steps) for step in range(steps + 1)]
    labels, clashes = _place_labels(edges, curves, obstacles)
    corners = [centre + side * size / 2 for centre, size in labels for side in (1, -1)]
    return _Arrangement(centres, curves, [centre for centre, _ in labels], obstacles + corners, clashes)


def _place_states(count: int, edges: Sequence[_Edge], radius: float) -> tuple[list[complex], list[complex]]:
    """Each state's centre, and the direction in which there is room for its loop."""
    widest = max((edge.label_size.real for edge in edges), default=0)
    spacing = 2 * radius + max(56 if count > 2 else 84, widest + 18)
    is_chain = all(abs(edge.source - edge.target) <= 1 for edge in edges)
    if count <= 2:
        return [0j, complex(spacing)][:count], [-1 + 0j, 1 + 0j]
    if is_chain and spacing * (count - 1) <= 440:
        return [complex(spacing * position) for position in range(count)], [-1j] * count
    outward = [rect(1, 2 * pi * (position - 0.5) / count - pi / 2) for position in range(count)]
    ring = spacing * 1.15 / abs(outward[1] - outward[0])
    return [complex(z.real * ring * 1.1, z.imag * ring * 0.85) for z in outward], outward


def _loop(centre: complex, outward: complex, radius: float) -> _Curve:
    left, right, reach = outward * rect(1, -0.48), outward * rect(1, 0.48), radius + 38
    return centre + left * radius, centre + left * reach, centre + right * reach, centre + right * radius


def _link(source: complex, target: complex, radius: float, *, two_way: bool) -> _Curve:
    """Each of a two-way pair bows to its own left."""
    distance = abs(target - source)
    heading, bow = (target - source) / distance, rect(1, -min(0.4, 48 / distance) if two_way else 0)
    leave, enter, reach = heading * bow, -heading / bow, radius + (distance - 2 * radius) / 3
    return source + leave * radius, source + leave * reach, target + enter * reach, target + enter * radius


def _along(curve: _Curve, t: float) -> complex:
    a, b, c, d = curve
    return (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d


def _place_labels(
    edges: Sequence[_Edge], curves: Sequence[_Curve], obstacles: Sequence[complex]
) -> tuple[list[tuple[complex, complex]], int]:
    """Each label's centre and size, beside its arrow and near the middle; and how many clashes remain."""
    placed: list[tuple[complex, complex]] = []

    def overlaps(offset: complex, size: complex) -> bool:
        return abs(offset.real) < size.real / 2 + 1 and abs(offset.imag) < size.imag / 2 + 1

    def clashes(centre: complex, size: complex) -> int:
        lines = sum(overlaps(point - centre, size) for point in obstacles)
        return lines + 10 * sum(overlaps(other - centre, size + extent) for other, extent in placed)

    total = 0
    for edge, curve in zip(edges, curves, strict=True):
        size = edge.label_size
        fewest, best = inf, 0j
        for centre in _spots(curve, size):
            if (count := clashes(centre, size)) < fewest:
                fewest, best = count, centre
            if not count:
                break
        total += int(fewest)
        placed.append((best, size))
    return placed, total


def _spots(curve: _Curve, size: complex) -> Iterator[complex]:
    for t in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8):
        heading = _along(curve, t + 0.01) - _along(curve, t - 0.01)
        left = heading / abs(heading) * -1j
        clearance = (abs(left.real) * size.real + abs(left.imag) * size.imag) / 2 + 3
        yield _along(curve, t) + left * clearance
        if abs(((curve[1] - curve[0]) / (curve[3] - curve[0])).imag) < 1e-6:  # straight: either side will do
            yield _along(curve, t) - left * clearance


@dataclass(frozen=True)
class GridCell:
    name: str = ""
    """Small, in the top left corner."""
    text: str = ""
    """Large, in the middle: a reward or a value."""
    shade: Fraction | float = 0
    """Above 0 is light blue and below 0 a darker orange, so that the two differ in greyscale too."""
    wall: bool = False
    terminal: bool = False
    start: bool = False
    arrows: Collection[str] = ()
    """Any of up, down, left and right, or north, south, west and east, or their initials."""


_HEADINGS = {"u": -1j, "n": -1j, "d": 1j, "s": 1j, "l": -1 + 0j, "w": -1 + 0j, "r": 1 + 0j, "e": 1 + 0j}
_GAIN, _LOSS, _WALL = (0xC4, 0xE2, 0xFA), (0xE8, 0x96, 0x58), "#5c5c5c"


def grid_figure(rows: Sequence[Sequence[GridCell]], alt: str) -> Figure:
    """Rows run from the top. Shades are relative to the strongest one."""
    columns = max(map(len, rows))
    side = max(34, min(52, 440 // columns))
    strongest = max(abs(cell.shade) for row in rows for cell in row) or 1
    shapes = [
        shape
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
        for shape in _cell(cell, 1 + across * side, 1 + down * side, side, float(cell.shade / strongest))
    ]
    return Figure(columns * side + 2, len(rows) * side + 2, tuple(shapes), alt)


def _cell(cell: GridCell, left: float, top: float, side: float, shade: float) -> Iterator[Shape]:
    yield rectangle(left, top, side, side, _WALL if cell.wall else _tint(shade))
    if cell.wall:
        return
    centre = complex(left + side / 2, top + side / 2)
    if cell.terminal:
        yield rectangle(left + 2.5, top + 2.5, side - 5, side - 5)
    if cell.name:
        yield Label((left + 4.5, top + 11), cell.name, 8, "start")
    if cell.start:
        yield Label((centre.real, top + side - 4.5), "start", 8, colour=MUTED)
    if cell.text:
        size = round(min(13, (side - (22 if cell.arrows else 8)) / _width(cell.text, 1)), 1)
        yield Label((centre.real, centre.imag + size * 0.33), _with_minus(cell.text), size, bold=True)
    for action in cell.arrows:
        if action == "stay":
            yield Circle((centre.real, centre.imag), side * 0.26)
            continue
        heading = _HEADINGS[action[0].lower()]
        near, far = (side / 2 - 10, side / 2 - 1.5) if cell.text else (-9 * (len(cell.arrows) == 1), side / 4)
        tail, tip = centre + heading * near, centre + heading * far
        yield from arrow((tail.real, tail.imag), (tip.real, tip.imag))


def _tint(shade: float) -> str:
    if not shade:
        return WHITE
    # Even the weakest loss is darker than the strongest gain.
    colour, strength = (_GAIN, 0.4 + 0.6 * shade) if shade > 0 else (_LOSS, 0.55 - 0.45 * shade)
    return "#" + "".join(f"{round(255 + (channel - 255) * strength):02x}" for channel in colour)
