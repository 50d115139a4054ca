"""A tensor of any shape, laid flat in a rectangle as coloured cells that can be clicked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Bools, Floats, Ints, frozen
from chalkstep.engine.contract.canvas import signed_codes
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Boxes, Image, Ink, Labels, Lines, Mark, Palette
from chalkstep.engine.scene.shapes import box_of, boxes_at, shade_codes

WIDEST, TALLEST = 46, 24  # pixels, of a cell
NUMBER_WIDTH, NUMBER_HEIGHT = 34, 13  # the least in which a cell's number is written
LEAST_TILE, MOST_TILES = 14, 128
NAME_LETTER = 6  # pixels
GAP = -1  # a cell between tiles


@dataclass(frozen=True, eq=False)
class Sheet:
    """`numbers` has, from the top left, the place in the flattened tensor that each cell shows."""

    numbers: Ints
    tiles: Ints  # (tiles, 2 corners, column and row)
    area: Rect

    @cached_property
    def cell(self) -> Floats:
        rows, columns = self.numbers.shape
        return np.array([self.area.width / columns, -self.area.height / rows])

    @cached_property
    def used(self) -> Bools:
        return frozen(np.not_equal(self.numbers, GAP))

    @cached_property
    def _frames(self) -> Floats:
        return frozen(self.pixels(self.tiles))

    @cached_property
    def _centres(self) -> Floats:
        return frozen(self.pixels(np.argwhere(self.used)[:, ::-1] + 0.5))

    def pixels(self, corners: ArrayLike) -> Floats:
        """From columns and rows."""
        xy: Floats = np.array([self.area.left, self.area.top]) + np.asarray(corners) * self.cell
        return xy

    def marks(
        self,
        values: Floats,
        *,
        palette: Palette = "signed",
        gradient: bool = False,
        pick: tuple[str, tuple[int, ...]] | None = None,
        opacity: float = 1.0,
    ) -> list[Mark]:
        """Full colour is the tensor's largest size. A cell's key is `pick`'s, then its number."""
        flat, used = values.ravel(), self.used
        shown = np.where(used, flat[self.numbers], 0.0)
        largest = float(np.abs(flat).max()) or 1.0
        across, down = self.cell.tolist()
        written = across >= NUMBER_WIDTH and down >= NUMBER_HEIGHT
        if gradient and not written and flat.any():  # a few large ones would leave the rest blank
            largest *= min(1.0, 2 * math.sqrt(np.square(flat[flat != 0] / largest).mean()))
        grey = palette != "signed" and not gradient
        if grey and written:  # the numbers must stay readable
            palette = "grey"
        shades = shown[::-1] / (max(largest, 1.0) if grey else largest) * (0.5 if written else 1)
        keys = None
        if pick:
            keys = np.empty((shown.size, len(pick[1]) + 1), dtype=np.int64)
            keys[:, :-1], keys[:, -1] = pick[1], self.numbers[::-1].ravel()
        marks: list[Mark] = [
            Image(
                shade_codes(shades) if grey else signed_codes(shades),
                self.area,
                palette if grey else "signed",
                smooth=False,
                pick=pick[0] if pick else None,
                keys=keys,
                opacity=opacity,
            ),
            Boxes(self._frames, "muted", radius=0, opacity=0.6 * opacity),
        ]
        if written:
            centres = self._centres
            texts = [short(value) for value in shown[used].tolist()]
            cells = boxes_at(centres, across, down)
            marks.append(Boxes(cells, "muted", radius=0, opacity=0.25 * opacity))
            marks.append(Labels(centres, texts, size=10, room=across + 4, opacity=opacity))
        return marks

    def row_names(self, names: Sequence[str], room: float) -> Labels:
        xy = self.pixels([(0, row + 0.5) for row in range(len(names))])
        return Labels(xy, names, "muted", 10, "right", (-3, 0), room=room)

    def outline(self, chosen: Bools, ink: Ink, width: float) -> Lines:
        """The edges between the chosen numbers and the rest."""
        lit = np.pad(chosen.ravel()[self.numbers] & self.used, 1).T
        upright = np.argwhere(lit[1:, 1:-1] != lit[:-1, 1:-1])[:, None] + np.array([(0, 0), (0, 1)])
        level = np.argwhere(lit[1:-1, 1:] != lit[1:-1, :-1])[:, None] + np.array([(0, 0), (1, 0)])
        return Lines(self.pixels(np.concatenate([upright, level])), ink, width)

    def ring(self, number: int, width: float) -> Boxes:
        """Round one number, if it is on show."""
        corner = np.argwhere(self.numbers == number)[:, None, ::-1]
        ends = np.array([[0], [1]])
        return Boxes(self.pixels(corner + ends) + 4 * ends - 2, "text", width, radius=2)


def gathered(marks: Sequence[Mark]) -> list[Mark]:
    """Sheets' marks on paper, with their frames as a few marks, which paint faster than many."""
    frames: dict[float, list[Boxes]] = {}
    for mark in marks:
        if isinstance(mark, Boxes):
            frames.setdefault(mark.opacity, []).append(mark)
    joined = [replace(same[0], xy=np.concatenate([m.xy for m in same])) for same in frames.values()]
    areas = [box_of(mark.rect) for mark in marks if isinstance(mark, Image)]
    paper = Boxes(np.reshape(areas, (-1, 2, 2)), "paper", 0, 1.0, 0)  # as 0 is clear
    return [paper, *(mark for mark in marks if not isinstance(mark, Boxes)), *joined]


def short(value: float) -> str:
    """In about five characters."""
    if value and abs(value) < 0.001:
        return f"{value:.0e}".replace("e-0", "e-").replace("-", "−")
    return figure(value, 1 if abs(value) < 0.01 else 2)


def named_sheet(
    room: Rect, shape: tuple[int, ...], names: Sequence[str], *, square: bool = False
) -> tuple[Sheet, list[Mark]]:
    """With its rows' names, where they fit."""
    if names and len(shape) <= 2:
        width = min(NAME_LETTER * max(map(len, names)) + 4, room.width * 0.6)
        sheet = sheet_in(replace(room, left=room.left + width), shape)
        if len(sheet.numbers) == len(names) and sheet.cell[1] >= 9:
            return sheet, [sheet.row_names(names, sheet.area.left - room.left)]
    return sheet_in(room, shape, square=square), []


@lru_cache(maxsize=512)
def sheet_in(room: Rect, shape: tuple[int, ...], *, square: bool = False) -> Sheet:
    """As large as fits, in the middle. Maps that would be specks are left out."""
    width, height = max(2, int(room.width)), max(2, int(-room.height))
    numbers, tiles = _laid_flat(shape, width, height)
    rows, columns = numbers.shape
    across, down = min(width / columns, WIDEST), min(height / rows, TALLEST)
    if square or len(shape) > 2:
        across = down = min(width / columns, height / rows, WIDEST)
    elif len(shape) == 2:  # a table may be stretched, but must still look long or wide
        across, down = min(across, 3 * down), min(down, 3 * across)
    area = room.resized(max(2, across * columns), -max(2, down * rows))
    return Sheet(numbers, tiles, area)


def _laid_flat(shape: tuple[int, ...], width: int, height: int) -> tuple[Ints, Ints]:
    count = math.prod(shape)
    if len(shape) > 2:
        return _mosaic(shape, width, height)
    if len(shape) == 2:  # no more cells than pixels
        down, across = (-(-n // most) for n, most in zip(shape, (height, width), strict=True))
        numbers = np.arange(0, count, shape[1] * down)[:, None] + np.arange(0, shape[1], across)
    else:  # a column, which goes on in another once its cells would be too thin to see
        rows = min(count, max(height // 2, math.isqrt(count * height // width)))
        numbers = np.arange(-(-count // rows) * rows).reshape(-1, rows).T
        numbers = np.where(numbers < count, numbers, GAP)
    return frozen(numbers), np.array([[(0, 0), numbers.shape[::-1]]])


def _mosaic(shape: tuple[int, ...], width: int, height: int) -> tuple[Ints, Ints]:
    *leading, rows, columns = shape
    room = max(1, width // LEAST_TILE) * max(1, height // LEAST_TILE)
    count = min(math.prod(leading), room, MOST_TILES)
    # A filter's maps stay together in a line.
    unit = leading[1] if len(leading) == 2 and leading[1] <= count else 1
    count -= count % unit

    def cell(abreast: int) -> float:
        return min(width / (abreast * (columns + 1)), height / (-(-count // abreast) * (rows + 1)))

    abreast = max(range(unit, count + 1, unit), key=cell)
    numbers = np.full((-(-count // abreast) * (rows + 1) - 1, abreast * (columns + 1) - 1), GAP)
    one, tiles = np.arange(rows * columns).reshape(rows, columns), []
    for tile in range(count):
        top, left = tile // abreast * (rows + 1), tile % abreast * (columns + 1)
        numbers[top : top + rows, left : left + columns] = one + tile * one.size
        tiles.append([(left, top), (left + columns, top + rows)])
    return frozen(numbers), np.array(tiles)
