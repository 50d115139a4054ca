"""Editing the world on the canvas: the palette, the brush and the buttons that resize it."""

import numpy as np

from chalkstep.engine.algorithms.shared.grid_world.board import Board
from chalkstep.engine.algorithms.shared.grid_world.settings import (
    FLOOR,
    START,
    SYMBOLS,
    Grid,
    WorldSettings,
    flaw,
)
from chalkstep.engine.algorithms.shared.grid_world.world import world_of
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Button, Mark
from chalkstep.engine.scene.shapes import option, text_at

BAR = 28  # the height of each of the two rows of buttons above the world
PITCH = 70.0
BRUSHES = {
    "wall": "Paint walls, which cannot be entered.",
    "goal": "Paint goals, which pay well and end the episode.",
    "pit": "Paint pits, which cost dearly and end the episode.",
    "reward": "Paint cells that pay at every visit. If need be, discount 1 drops to 0.9.",
    "start": "Move the start.",
    "erase": "Paint plain floor.",
    "inspect": "Select a cell, to see its arithmetic.",
}


def canvas_board(settings: WorldSettings, view: View) -> Board:
    return Board(world_of(settings), Rect(0, view.width, view.height - 8, 2 * BAR + 12))


def controls(settings: WorldSettings, view: View) -> list[Mark]:
    middle, grid = view.width / 2, settings.grid
    pitches = np.full(len(BRUSHES), PITCH)
    if pitches.sum() > view.width:  # each then gets the share that its word needs
        letters = np.array([len(brush) + 2 for brush in BRUSHES])
        pitches = (view.width - 4) * letters / letters.sum()
    centres = middle - pitches.sum() / 2 + pitches.cumsum() - pitches / 2
    marks: list[Mark] = []
    for (brush, tip), x, pitch in zip(BRUSHES.items(), centres, pitches.tolist(), strict=True):
        button = Button((x, 4 + BAR / 2), brush.capitalize(), tip, {"brush": brush}, pitch - 6)
        marks += option(button, chosen=brush == settings.brush)
    narrower, wider = tuple(row[:-1] for row in grid), tuple(row + FLOOR for row in grid)
    y = 4 + 1.5 * BAR
    return [
        *marks,
        *_resizer((middle - 75, y), "row", grid[1:], (FLOOR * len(grid[0]), *grid)),
        *_resizer((middle + 75, y), "column", narrower, wider),
    ]


def _resizer(at: tuple[float, float], what: str, smaller: Grid, larger: Grid) -> list[Mark]:
    x, y = at
    less, more = ({} if flaw(grid) else {"grid": grid} for grid in (smaller, larger))
    return [
        Button((x - 42, y), "−", f"Remove a {what}.", less),
        text_at(x, y, f"{what}s", "muted"),
        Button((x + 42, y), "+", f"Add a {what}.", more),
    ]


def painted(
    settings: WorldSettings, view: View, start: tuple[float, float], end: tuple[float, float]
) -> Grid:
    """The grid after a straight stroke of the brush. The start is never painted over."""
    board, symbol = canvas_board(settings, view), SYMBOLS[settings.brush]
    cells, width = list("".join(settings.grid)), len(settings.grid[0])
    dabs = 2 + int(3 * np.hypot(*np.subtract(end, start)) / board.side)
    crossed = [
        cell for xy in np.linspace(start, end, dabs) if (cell := board.cell_at(xy)) is not None
    ]
    if symbol != START:
        for cell in set(crossed) - {board.world.start}:
            cells[cell] = symbol
    elif crossed and board.world.floor[crossed[-1]]:
        cells = [FLOOR if cell == START else cell for cell in cells]
        cells[crossed[-1]] = START
    return tuple("".join(cells[at : at + width]) for at in range(0, len(cells), width))
