"""The pictures beside the canvas: the exact answer, and a table of cells and actions."""

import numpy as np

from chalkstep.engine.algorithms.shared.grid_world.board import Board
from chalkstep.engine.algorithms.shared.grid_world.world import ACTIONS, World, greedy
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import message_scene, rows_that_fit, text_grid
from chalkstep.engine.scene.marks import Key, Scene

SAME_WORTH = 1e-9


def exact_answer(world: World, policy: Ints, cell: int, view: View) -> Scene:
    """Where value iteration ends, and where `policy` has not yet found a best action."""
    answer = world.answer
    if not answer.settled or not world.bounded.any():
        return message_scene("There is no exact answer: the values do not settle.", view)
    board = Board(world, Rect(0, view.width, view.height, 4))
    expected = world.look_ahead(answer.values)
    chosen = expected[np.arange(len(policy)), policy.clip(0)]
    found = (expected.max(axis=1) - chosen <= SAME_WORTH) & ((policy >= 0) | (answer.policy < 0))
    marks = [
        *board.ground(np.where(world.floor & ~world.bounded, 0, answer.values), pickable=True),
        *board.numbers(answer.values, world.bounded),
        board.arrows(answer.policy, world.bounded & found),
        board.arrows(answer.policy, world.bounded & ~found, "warning"),
        board.outline(cell),
    ]
    return Scene(
        marks,
        view.pixels,
        caption="Where value iteration ends. Click a cell to see its arithmetic.",
        legend=[Key("not found yet", "warning")],
        facts=[("best actions found", f"{found[world.bounded].sum()} of {world.bounded.sum()}")],
    )


def action_table(world: World, worth: Floats, cell: int, view: View, caption: str) -> Scene:
    """A number for each action in as many cells as fit, round `cell`."""
    area = Rect(8, view.width - 8, view.height, 4)
    floor, room = np.flatnonzero(world.floor).tolist(), rows_that_fit(area)
    first = max(0, min(floor.index(cell) - room // 2, len(floor) - room))
    cells = floor[first : first + room]
    rows = [[world.name(shown), *map(figure, worth[shown].tolist())] for shown in cells]
    best = enumerate(greedy(worth[cells]).tolist())
    lit = [(cells.index(cell), 0), *((row, action + 1) for row, action in best if action >= 0)]
    return Scene(text_grid(["cell", *ACTIONS], rows, area, lit), view.pixels, caption=caption)
