"""Which pixel each of very many points falls on, so that they can be painted as one image."""

import numpy as np

from chalkstep.engine.base.arrays import Bytes, Floats, Ints, every_row
from chalkstep.gui.plot.mapping import Mapping

BLOCK = 16_000  # points that stay in the processor's cache while they are placed


class PointRaster:
    """`cells` has one more than each point's pixel number within the area, or 0 if outside."""

    def __init__(self, xy: Floats, mapping: Mapping, cells: Ints) -> None:
        self.xy, self.mapping, self.cells = xy, mapping, cells
        self.inside = int(np.count_nonzero(cells))
        self._shape = int(mapping.area.height()), int(mapping.area.width())
        last = np.full(self._shape[0] * self._shape[1] + 1, -1)
        last[cells] = every_row(len(cells))
        self._taken = np.flatnonzero(last[1:] >= 0)
        self.on_top = last[1:][self._taken]  # the point that shows in each pixel that has any

    @classmethod
    def of(cls, xy: Floats, mapping: Mapping) -> "PointRaster":
        blocks = np.array_split(xy, 1 + len(xy) // BLOCK)
        return cls(xy, mapping, np.concatenate([_cells(block, mapping) for block in blocks]))

    def moved_to(self, xy: Floats) -> "PointRaster":
        """The same points at other places. In a drag, only one has to be placed again."""
        differs = (xy != self.xy).ravel()
        if np.count_nonzero(differs) > BLOCK:
            return PointRaster.of(xy, self.mapping)
        rows, cells = np.flatnonzero(differs) // 2, self.cells.copy()
        cells[rows] = _cells(xy[rows], self.mapping)
        return PointRaster(xy, self.mapping, cells)

    def picture(self, codes: Ints | int) -> Bytes:
        """An image with a code above 0 for each of `on_top`, and 0 where there is no point."""
        image = np.zeros(self._shape, dtype=np.uint8)
        image.ravel()[self._taken] = codes
        # Grow each dot into its empty neighbours, as far as the crowding allows.
        for grow in range(3 if len(self.xy) < 8000 else 2 if len(self.xy) < 30_000 else 1):
            near, far = (slice(1, None), slice(-1))[:: 1 if grow % 2 else -1]
            image[near] += image[far] * (image[near] == 0)
            image[:, near] += image[:, far] * (image[:, near] == 0)
        return image


def _cells(xy: Floats, mapping: Mapping) -> Ints:
    area, pixels = mapping.area, mapping.pixels(xy)
    width, height = int(area.width()), int(area.height())
    x, y = np.floor(pixels[:, 0] - area.left()), np.floor(pixels[:, 1] - area.top())
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return np.where(inside, y * width + x + 1, 0).astype(np.int64)
