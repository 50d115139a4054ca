"""Where each layer's maps lie on the canvas."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.cnn.layers import Design
from chalkstep.engine.algorithms.cnn.selection import Unit, Window
from chalkstep.engine.algorithms.shared.figures import square_grid
from chalkstep.engine.base.arrays import Floats, frozen

HEAD, FOOT = 44, 84  # pixels for the titles above, and for the strip below
GUTTER, GAP = 16, 4  # between layers, and between a layer's maps
LARGEST_MAP, LARGEST_CELL = 112, 22
OUTPUT_WIDTH = 96


@dataclass(frozen=True, eq=False)
class Stack:
    """One layer's maps, each a square."""

    middle: float
    width: float
    centres: Floats
    side: float
    rows: int
    columns: int

    def boxes(self, window: Window) -> Floats:
        """The corners of a window in every map, cut off at the map's edge."""
        cells = np.reshape(window, (2, 2))[:, ::-1] / (self.columns, self.rows)
        origins = np.rint(self.centres - self.side / 2)[:, None]
        corners: Floats = origins + cells.clip(0, 1) * self.side
        return corners


@lru_cache(maxsize=4)
def stacks_of(design: Design, width: int, height: int) -> tuple[Stack, ...]:
    """One for the image, and one for each layer. The classes are a column of single cells."""
    pitch = max(width - OUTPUT_WIDTH, 1) / len(design.layers)
    tall, zoom, stacks = max(height - HEAD - FOOT, 1), max(1.0, width / 640), []
    for index, (count, rows, columns) in enumerate(design.shapes):
        last = index == len(design.layers)
        middle = width - OUTPUT_WIDTH / 2 if last else (index + 0.5) * pitch
        largest = zoom * (LARGEST_MAP if rows * columns > 1 else LARGEST_CELL)
        if last:
            step = min(tall / count, 30.0)
            offsets, side = np.outer(np.arange(count) - (count - 1) / 2, (0, step)), 0.7 * step
        else:
            cells, step = square_grid(count, (pitch - GUTTER, tall), 0, largest)
            step = max(step, 2.0)
            offsets, side = cells * step, np.floor(step - min(GAP, step / 4))
        centres = frozen(offsets + np.array([middle, HEAD + tall / 2]))
        stacks.append(Stack(middle, OUTPUT_WIDTH if last else pitch, centres, side, rows, columns))
    return tuple(stacks)


def unit_at(stacks: tuple[Stack, ...], xy: tuple[float, float]) -> Unit | None:
    for layer, stack in enumerate(stacks[1:]):
        size = (stack.width if stack is stacks[-1] else stack.side, stack.side)
        shares = (xy - stack.centres) / size + 0.5
        for inside in np.flatnonzero(((shares >= 0) & (shares < 1)).all(axis=1)):
            column, row = shares[inside] * (stack.columns, stack.rows)
            return Unit(layer, int(inside), int(row), int(column))
    return None
