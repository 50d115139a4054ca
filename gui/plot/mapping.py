"""Between scene units and pixels, and from NumPy arrays to Qt's geometry."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter
from shiboken6 import wrapInstance

from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Scene

FAR = 1e7  # pixels; Qt's rasteriser misbehaves beyond this
MOST_POWER = 300  # of ten, on a log axis

Along = TypeVar("Along", float, Floats)


@dataclass(frozen=True)
class Mapping:
    """`window` shown on `area`. Flat units are those of the view box: powers, on a `log` side."""

    window: Rect
    area: QRectF
    log: tuple[bool, bool] = False, False

    @classmethod
    def of(cls, scene: Scene, window: Rect, area: QRectF) -> "Mapping":
        axes = scene.axes
        return cls(window, area, (axes[0].log, axes[1].log) if axes else (False, False))

    @cached_property
    def flat(self) -> Rect:
        w = self.window
        if not any(self.log):
            return w
        corners = self.flattened(np.array([[w.left, w.bottom], [w.right, w.top]]))
        return Rect(*corners.T.ravel().tolist())

    @cached_property
    def edges(self) -> tuple[float, float, float, float]:
        """The area's left, top, right and bottom."""
        return self.area.left(), self.area.top(), self.area.right(), self.area.bottom()

    @cached_property
    def scale(self) -> tuple[float, float]:
        return self.area.width() / self.flat.width, -self.area.height() / self.flat.height

    def flattened(self, xy: Floats) -> Floats:
        if any(self.log):
            xy = xy.astype(float)
            for side in (0, 1):
                if self.log[side]:
                    xy[..., side] = np.log10(np.maximum(xy[..., side], 10.0**-MOST_POWER))
        return xy

    def raised(self, *flat: float) -> tuple[float, float]:
        x, y = (
            10 ** min(max(value, -MOST_POWER), MOST_POWER) if log else value
            for value, log in zip(flat, self.log, strict=True)
        )
        return x, y

    def pixels(self, xy: Floats) -> Floats:
        result, xy = np.empty(xy.shape), self.flattened(xy)
        result[..., 0], result[..., 1] = self._flat_pixel(xy[..., 0], xy[..., 1])
        return result

    def _flat_pixel(self, x: Along, y: Along) -> tuple[Along, Along]:
        (across, down), (left, top, _, _) = self.scale, self.edges
        return (x - self.flat.left) * across + left, (y - self.flat.top) * down + top

    def flat_place(self, pixel: QPointF) -> tuple[float, float]:
        across, down = self.scale
        return (
            self.flat.left + (pixel.x() - self.area.left()) / across,
            self.flat.top + (pixel.y() - self.area.top()) / down,
        )

    def place(self, pixel: QPointF) -> tuple[float, float]:
        return self.raised(*self.flat_place(pixel))

    def box(self, rect: Rect) -> QRectF:
        corners = [[rect.left, rect.top], [rect.right, rect.bottom]]
        if any(self.log):
            corners = self.flattened(np.array(corners)).tolist()
        left, top, right, bottom = (
            min(max(edge, -FAR), FAR) for x, y in corners for edge in self._flat_pixel(x, y)
        )
        return QRectF(left, top, right - left, bottom - top)

    def within(self, pixels: Floats, margin: float = 0.0) -> Bools:
        x, y, (left, top, right, bottom) = pixels[..., 0], pixels[..., 1], self.edges
        across = (x >= left - margin) & (x <= right + margin)
        return across & (y >= top - margin) & (y <= bottom + margin)

    def clipped(self, segments: Floats) -> Floats:
        """Pixel segments cut to just beyond the area, as Qt strokes and dashes all of a line."""
        margin = 20.0
        if self.within(segments, margin).all():
            return segments
        area = self.area.adjusted(-margin, -margin, margin, margin)
        start, run = segments[:, 0], segments[:, 1] - segments[:, 0]
        safe = np.where(np.abs(run) < 1e-9, 1e-9, run)
        one = ((area.left(), area.top()) - start) / safe
        other = ((area.right(), area.bottom()) - start) / safe
        enter = np.minimum(one, other).max(axis=1).clip(min=0)
        leave = np.maximum(one, other).min(axis=1).clip(max=1)
        shares = np.column_stack([enter, leave])
        cut: Floats = (start[:, None] + shares[:, :, None] * run[:, None])[enter < leave]
        return cut


def as_qt(array: Floats, kind: type) -> Any:
    """A contiguous array seen as the first of many Qt structs, which keeps the array alive."""
    first: Any = wrapInstance(array.__array_interface__["data"][0], kind)
    first.memory = array
    return first


def draw_segments(painter: QPainter, segments: Floats) -> None:
    """All of (segments, 2, 2) in one call."""
    if len(segments):
        memory = np.ascontiguousarray(segments, dtype=np.float64)
        painter.drawLines(as_qt(memory, QLineF), len(memory))


def joined(xy: Floats) -> Floats:
    """The segments between consecutive points."""
    return np.stack([xy[:-1], xy[1:]], axis=1)
