"""A grid world drawn in pixels."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from chalkstep.engine.algorithms.shared.grid_world.settings import GOAL, PIT, REWARD, WALL
from chalkstep.engine.algorithms.shared.grid_world.world import HEADINGS, World
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.contract.canvas import signed_codes
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Boxes, Image, Ink, Labels, Lines, Mark, Points
from chalkstep.engine.scene.shapes import boxes_at

GOAL_INK, PIT_INK, REWARD_INK = 2, 5, 6  # the green, red and yellow of the classes
RULER = 16  # pixels for the names of rows and columns
LARGEST_CELL = 220
SMALLEST_LETTERED = 18
SMALLEST_NUMBERED = 34
SMALLEST_WITH_ACTIONS = 96


@dataclass(frozen=True, eq=False)
class Board:
    """The world, as large as fits in the middle of `area`."""

    world: World
    area: Rect

    @cached_property
    def side(self) -> int:
        rows, columns = self.world.shape
        across, down = self.area.width - 2 * RULER, self.area.bottom - self.area.top - RULER
        return int(max(2, min(across / columns, down / rows, LARGEST_CELL)))

    @cached_property
    def corner(self) -> Floats:
        size = self.side * np.array(self.world.shape[::-1]) + (0, RULER)
        corner: Floats = np.floor(np.array(self.area.centre) - size / 2)
        return corner

    @cached_property
    def centres(self) -> Floats:
        places = np.argwhere(np.ones(self.world.shape))[:, ::-1]
        centres: Floats = self.corner + (places + 0.5) * self.side
        return centres

    @property
    def text_size(self) -> int:
        return int(np.clip(7 + self.side / 13, 10, 17))

    def cell_at(self, xy: Floats) -> int | None:
        column, row = ((xy - self.corner) // self.side).astype(int).tolist()
        rows, columns = self.world.shape
        return row * columns + column if 0 <= row < rows and 0 <= column < columns else None

    def squares(self, cells: Ints | Bools | list[int], inset: float = 0.0) -> Floats:
        side = self.side - 2 * inset
        return boxes_at(self.centres[cells], side, side)

    def ground(self, values: Floats, pickable: bool) -> list[Mark]:
        """The cells, tinted by their values, with the walls, ends, rewards and start."""
        world, side, (left, top) = self.world, self.side, self.corner.tolist()
        rows, columns = world.shape
        shades = np.where(world.floor, 0.3 * values / (np.abs(values).max() or 1), 0)
        frame = Rect(left, left + side * columns, top + side * rows, top)
        floor = np.flatnonzero(world.floor)
        pick = "cell" if pickable else None
        marks: list[Mark] = [
            Image(signed_codes(shades).reshape(world.shape)[::-1], frame, "signed", smooth=False),
            Boxes(self.squares(floor), "faint", radius=0, pick=pick, keys=floor),
            Boxes(self.squares(world.cells(WALL)), "muted", 0, 0.8, radius=0),
            Boxes(self.squares(world.cells(GOAL), 1), GOAL_INK, 1.5, 0.4),
            Boxes(self.squares(world.cells(PIT), 1), PIT_INK, 1.5, 0.4),
            *self._badges(),
            Labels(self.centres[-columns:], ascii_uppercase[:columns], "muted", 11,
                   offset=(0, side / 2 + 9)),
            Labels(self.centres[::columns], [str(rows - row) for row in range(rows)], "muted", 11,
                   offset=(-side / 2 - 9, 0)),
        ]  # fmt: skip
        if side < SMALLEST_LETTERED:
            return marks
        ends = np.concatenate([world.cells(GOAL), world.cells(PIT)])
        texts = [("+" if pay > 0 else "") + figure(pay) for pay in world.rewards[ends].tolist()]
        return [
            *marks,
            Labels(self.centres[ends], texts, size=self.text_size, bold=True, room=side),
        ]

    def _badges(self) -> list[Mark]:
        world, shift = self.world, self.side * 0.34
        stars = self.centres[world.cells(REWARD)] + (shift, -shift)
        start = self.centres[[world.start]] - shift
        return [
            Boxes(self.squares(world.cells(REWARD), 1), REWARD_INK, 1.5, 0.2),
            Points(stars, REWARD_INK, max(8.0, self.side / 6), "star"),
            Labels(start, ["S"], "accent", self.text_size, bold=True),
        ]

    def numbers(self, values: Floats, cells: Bools) -> list[Mark]:
        """Each cell's value, under its arrow."""
        if self.side < SMALLEST_NUMBERED:
            return []
        texts = [_short(value, 3 if self.side >= 48 else 2) for value in values[cells].tolist()]
        below = (0, self.side * 0.26)
        return [Labels(self.centres[cells], texts, size=self.text_size, offset=below)]

    def action_numbers(self, worth: Floats) -> list[Mark]:
        """A number at each side of each cell. The highest stands out."""
        floor, size = self.world.floor, 11 if self.side < 160 else 14
        places = self.centres[floor][:, None] + HEADINGS * (
            self.side / 2 - np.array([1.9 * size, size])
        )
        worth = worth[floor]
        best = (worth == worth.max(axis=1)[:, None]) & (np.ptp(worth, axis=1) > 0)[:, None]
        high, low = ([_short(v, 2) for v in worth[which].tolist()] for which in (best, ~best))
        return [
            Labels(places[~best], low, "muted", size),
            Labels(places[best], high, "text", size, bold=True),
        ]

    def arrows(
        self, policy: Ints, cells: Bools, ink: Ink = "text", *, alone: bool = False
    ) -> Lines:
        """The policy. Unless `alone`, the arrows leave room for `numbers`."""
        cells = cells & (policy >= 0)
        small = self.side < SMALLEST_NUMBERED
        middles = self.centres[cells] - (0, 0 if alone or small else self.side * 0.12)
        reach = HEADINGS[policy[cells]] * self.side * (0.26 if small else 0.12 if alone else 0.16)
        ends = np.stack([middles - reach, middles + reach], axis=1)
        return Lines(ends, ink, 2.0 if self.side > 70 else 1.0, arrow=True)

    def outline(self, cell: int) -> Boxes:
        """Round the cell that the arithmetic is about."""
        return Boxes(self.squares([cell], 1), "accent", 2.5)


def _short(value: float, decimals: int) -> str:
    if abs(value) >= 100:
        return figure(value, 3)
    text = f"{value:z.{decimals - (abs(value) >= 10)}f}" if value else "0"
    return text.replace("-", "−")
