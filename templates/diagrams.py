"""The two figures that most problems need: states joined by arrows, and a grid world."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .pictures.figure import MUTED, WHITE, Circle, Figure, Label, Point, Shape, arrow, rectangle
from .pictures.state_layout import Edge, arrange

_TEXT, _LEADING = 10, 12
_CHARACTER_WIDTH = 0.54
"""A character's width in ems: a little over the average in the fonts that the formats use."""
_STATE_FILL = "#eef2f8"
_HYPHEN_AS_MINUS = re.compile(r"(?<![\w)])-(?=[\d.])")


def _with_minus(text: str) -> str:
    return _HYPHEN_AS_MINUS.sub("−", text)


def _width(text: str, size: float = _TEXT) -> float:
    return len(text) * size * _CHARACTER_WIDTH


class _Placement(NamedTuple):
    size: Point
    shapes: tuple[Shape, ...]
    label_centres: tuple[Point, ...]


def state_diagram(
    states: Sequence[str], arrows: Iterable[tuple[str, str, str]], alt: str, terminal: Collection[str] = ()
) -> Figure:
    """Draw states joined by arrows, each given as (from, to, plain label).

    Arrows that join the same states are drawn as one, with their labels one above another. A short chain is
    drawn in a row, and any other diagram in a ring. Terminal states have a double outline.
    """
    place = {state: position for position, state in enumerate(states)}
    labels: dict[tuple[int, int], list[str]] = {}
    for source, target, label in arrows:
        labels.setdefault((place[source], place[target]), []).extend(_with_minus(label).splitlines())
    edges = tuple(
        Edge(*ends, complex(max(map(_width, lines), default=0), len(lines) * _LEADING))
        for ends, lines in labels.items()
    )
    layout = _lay_out(tuple(states), edges, frozenset(terminal))
    texts = [
        Label((x, y + (row - (len(lines) - 1) / 2) * _LEADING + _TEXT * 0.33), line, _TEXT)
        for (x, y), lines in zip(layout.label_centres, labels.values(), strict=True)
        for row, line in enumerate(lines)
    ]
    return Figure(*layout.size, (*layout.shapes, *texts), alt)


@lru_cache(maxsize=512)
def _lay_out(states: tuple[str, ...], edges: tuple[Edge, ...], terminal: frozenset[str]) -> _Placement:
    radius = max(17, *(_width(state, 12) / 2 + (10 if state in terminal else 7) for state in states))
    best = arrange(len(states), edges, radius)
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
    return _Placement(
        point(complex(max(xs), max(ys)) + margin), tuple(shapes), tuple(map(point, best.labels))
    )


@dataclass(frozen=True)
class GridCell:
    name: str = ""
    """A label in the top left corner."""
    text: str = ""
    """A large label in the middle, such as a reward or a value."""
    shade: Fraction | float = 0
    """The fill: light blue above 0, and a darker orange below 0, so that the two differ in greyscale too."""
    wall: bool = False
    terminal: bool = False
    start: bool = False
    arrows: Collection[str] = ()
    """Directions to draw: up, down, left, right, the compass points, or their initials. "stay" is a ring."""


_HEADINGS = {"u": -1j, "n": -1j, "d": 1j, "s": 1j, "l": -1 + 0j, "w": -1 + 0j, "r": 1 + 0j, "e": 1 + 0j}
_GAIN, _LOSS, _WALL = (0xC4, 0xE2, 0xFA), (0xE8, 0x96, 0x58), "#5c5c5c"


def grid_figure(rows: Sequence[Sequence[GridCell]], alt: str) -> Figure:
    """Draw a grid, with the first row at the top. Shades are relative to the strongest shade."""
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
        yield Label((left + 5.5, top + 13), cell.name, 9.5, "start")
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
        if cell.text:
            near, far = side / 2 - 10, side / 2 - 1.5
        else:
            near, far = -9 if len(cell.arrows) == 1 else 0, side / 4
        tail, tip = centre + heading * near, centre + heading * far
        yield from arrow((tail.real, tail.imag), (tip.real, tip.imag))


def _tint(shade: float) -> str:
    if not shade:
        return WHITE
    # Even the weakest loss is darker than the strongest gain.
    colour, strength = (_GAIN, 0.4 + 0.6 * shade) if shade > 0 else (_LOSS, 0.55 - 0.45 * shade)
    return "#" + "".join(f"{round(255 + (channel - 255) * strength):02x}" for channel in colour)
