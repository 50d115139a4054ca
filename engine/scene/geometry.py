"""Rectangles, axes and the part of a scene that is in view."""

from dataclasses import dataclass, field

import numpy as np

from chalkstep.engine.base.arrays import Floats

ABREAST = 1024


@dataclass(frozen=True)
class Rect:
    """Edges in scene units. In a diagram measured in pixels, `top` is 0 and `bottom` the height."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, xy: Floats, margin: float = 0.1) -> "Rect":
        """The points' bounding box plus a share of its size. It never has zero width or height."""
        if not len(xy):
            return cls(-1.0, 1.0, -1.0, 1.0)
        edges, xy = [], _extremes(xy)
        for side in (0, 1):
            low, high = float(xy[:, side].min()), float(xy[:, side].max())
            flat = high - low <= 1e-13 * abs(high)
            pad = (abs(high) / 2 or 1.0) if flat else (high - low) * margin
            edges += [low - pad, high + pad]
        return cls(*edges)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def resized(self, width: float, height: float) -> "Rect":
        x, y = self.centre
        return Rect(x - width / 2, x + width / 2, y - height / 2, y + height / 2)

    def cells(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        """The centres of a grid's cells along each side, from the left and from the bottom."""
        xs = self.left + (np.arange(columns) + 0.5) * (self.width / columns)
        ys = self.bottom + (np.arange(rows) + 0.5) * (self.height / rows)
        return xs, ys

    def grid(self, columns: int, rows: int) -> Floats:
        """The centre of every cell, row by row from the bottom."""
        xy = np.empty((rows, columns, 2))
        xs, ys = self.cells(columns, rows)
        xy[:, :, 0], xy[:, :, 1] = xs, ys[:, None]
        return xy.reshape(-1, 2)


def _extremes(xy: Floats) -> Floats:
    """Fewer points with the same bounding box. NumPy reduces long rows far faster than pairs."""
    whole = len(xy) // ABREAST * ABREAST
    if not whole:
        return xy
    rows = xy[:whole].reshape(whole // ABREAST, -1)
    ends = np.stack([rows.min(axis=0), rows.max(axis=0)]).reshape(2 * ABREAST, -1)
    return np.concatenate([ends, xy[whole:]])


@dataclass(frozen=True)
class Axis:
    """An axis's title, and for categories the names standing at `places`, or else 0, 1, 2 …"""

    title: str
    names: tuple[str, ...] = ()
    places: tuple[float, ...] = ()
    log: bool = False  # marks and bounds keep their own units, and must be above 0
    dates: bool = False  # in days since 1970
    whole: bool = False  # it counts, so no tick stands between whole numbers
    # No tick stands under this, where an inset has a scale of its own. It is still the same axis.
    floor: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class View:
    """A panel's drawing area in pixels, and where the user has panned or zoomed it to."""

    width: int = 640
    height: int = 480
    window: Rect | None = None
    fine: bool = False  # nothing is moving, so a `rough` scene may now take its time
    brief: bool = False  # at speed: a scene may give `AS_BEFORE` for a costly fact

    @property
    def pixels(self) -> Rect:
        """Bounds for a diagram laid out in pixels from the top left."""
        return Rect(0, self.width, self.height, 0)

    def fit(self, bounds: Rect, aspect: float | None = None) -> Rect:
        """What is in view: the user's window or else `bounds`, widened to keep the aspect."""
        window = self.window or bounds
        if aspect is None:
            return window
        unit = max(window.width / self.width, abs(window.height) / aspect / self.height)
        height = float(np.copysign(unit * aspect * self.height, window.height))
        return window.resized(unit * self.width, height)
