"""Writes a question's grid as text, describes it in words, and draws its figure."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from ...solvers.grid import Grid, Kind, Position
from ..diagrams import GridCell, grid_figure
from ..framework.maps import Gap
from ..framework.markup import number_text
from ..pictures.figure import Figure


def cell_name(index: int) -> str:
    return f"s{index + 1}"


def write_grid(rewards: Sequence[int], columns: int, terminal: int | None) -> str:
    """Return the text of a grid with cells s1, s2, …. `terminal` is the terminal cell's index."""
    cells = [cell_name(i) + (f":[{r}]" if i == terminal else f":{r}") for i, r in enumerate(rewards)]
    return "\n".join(" ".join(cells[start : start + columns]) for start in range(0, len(cells), columns))


def signed(reward: Fraction) -> str:
    return ("+" if reward > 0 else "") + number_text(reward)


def state_map(grid: Grid, states: Collection[str]) -> list[list[str | Gap]]:
    """Return the grid's rows, with the name of each of `states` in its cell. Other cells are gaps."""
    names = {position: name for position, name in grid.states.items() if name in states}
    return [[names.get(at) or Gap(grid.cell(at).kind.value) for at in row] for row in _positions(grid)]


def row_descriptions(grid: Grid) -> list[str]:
    """Describe each row in words, so that the question can be answered without its figure."""

    def describe(position: Position) -> str:
        if position not in grid.states:
            return "a wall"
        return f"{grid.states[position]} ({signed(grid.cell(position).reward)})"

    return [", ".join(map(describe, row)) for row in _positions(grid)]


def reward_figure(grid: Grid, arrows: Mapping[str, Collection[str]] | None = None) -> Figure:
    """Draw each cell's name and reward, shaded by the reward. `arrows` maps states to actions."""
    arrows = arrows or {}

    def drawn(position: Position) -> GridCell:
        if position not in grid.states:
            return GridCell(wall=True)
        name, cell = grid.states[position], grid.cell(position)
        ends = cell.kind is Kind.TERMINAL
        return GridCell(name, signed(cell.reward), cell.reward, terminal=ends, arrows=arrows.get(name, ()))

    rows = "; ".join(row_descriptions(grid))
    alt = f"A grid. Its rows from the top, each from left to right, with each cell's reward: {rows}."
    if arrows:
        alt += " Actions: " + "; ".join(f"{s} {' or '.join(actions)}" for s, actions in arrows.items()) + "."
    return grid_figure([[drawn(position) for position in row] for row in _positions(grid)], alt)


def _positions(grid: Grid) -> list[list[Position]]:
    return [[(r, c) for c in range(len(row))] for r, row in enumerate(grid.cells)]
