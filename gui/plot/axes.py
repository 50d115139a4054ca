"""Grid lines, tick labels and titles round a plot."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter

from chalkstep.engine.base.arithmetic import SUPERSCRIPTS, figure
from chalkstep.engine.scene.geometry import Axis
from chalkstep.gui.base import theme
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.text import Writer

LEFT_MARGIN, BOTTOM_MARGIN = 54, 33
TICK_SIZE = 11


@dataclass(frozen=True)
class Ticks:
    """Where the ticks stand, what they say, and the title with any factor taken out of them."""

    values: tuple[float, ...]
    labels: tuple[str, ...]
    title: str


def round_step(span: float, count: float) -> float:
    """1, 2 or 5 times a power of ten, giving at most about `count` steps over the span."""
    rough = span / max(1.0, count)
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)


@lru_cache(maxsize=64)
def ticks(axis: Axis, low: float, high: float, count: float) -> Ticks:
    low, high = sorted((low, high))
    step = round_step(high - low, count)
    if axis.names:
        first, last = max(0, math.ceil(low)), min(len(axis.names) - 1, math.floor(high))
        places = range(first, last + 1, max(1, int(step / 2)))
        return Ticks(tuple(places), tuple(axis.names[i] for i in places), axis.title)
    values = np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
    # Long numbers would not fit, so a common offset and power of ten move into the title.
    reach = max(abs(low), abs(high))
    offset = values[0] if len(values) and reach / step > 5000 else 0.0
    reach = high - low if offset else reach
    power = 0 if step >= 1e-3 and reach < 1e4 else 3 * math.floor(math.log10(reach) / 3)
    labels = tuple(figure(round((v - offset) / step) * step / 10.0**power, 5) for v in values)
    notes = ["×10" + str(power).translate(SUPERSCRIPTS)] if power else []
    if offset:
        notes.append(f"from {figure(offset, 15)}")
    title = axis.title + (f"  ({', '.join(notes)})" if notes else "")
    return Ticks(tuple(values.tolist()), labels, title)


def paint_axes(painter: QPainter, axes: tuple[Axis, Axis], mapping: Mapping) -> None:
    window, area, (per_x, per_y) = mapping.window, mapping.area, mapping.scale
    across = ticks(axes[0], window.left, window.right, area.width() / 60)
    up = ticks(
        axes[1], window.bottom, window.top, area.height() / (60 if area.height() > 300 else 32)
    )
    xs = [round(area.left() + (value - window.left) * per_x) for value in across.values]
    ys = [round(area.top() + (value - window.top) * per_y) for value in up.values]

    painter.setPen(QColor(theme.current().grid))
    painter.drawLines(
        [QLineF(x, area.top(), x, area.bottom()) for x in xs]
        + [QLineF(area.left(), y, area.right(), y) for y in ys]
    )
    painter.setPen(theme.colour("faint"))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area.adjusted(-1, -1, 0, 0))

    writer = Writer(painter, TICK_SIZE)
    painter.setPen(theme.colour("muted"))
    room = xs[1] - xs[0] - 4 if len(xs) > 1 else area.width()
    for x, text in zip(xs, across.labels, strict=True):
        if x + writer.width(text, room) / 2 < area.right() + 8:
            writer.write(text, x, area.bottom() + 10, "centre", room)
    for y, text in zip(ys, up.labels, strict=True):
        writer.write(text, area.left() - 4, y, "right", LEFT_MARGIN - 15)

    writer = Writer(painter, 12)
    painter.setPen(theme.colour("text"))
    writer.write(across.title, area.center().x(), area.bottom() + 25, "centre", area.width())
    painter.save()
    painter.translate(area.left() - LEFT_MARGIN + 8, round(area.center().y()))
    painter.rotate(-90)
    writer.write(up.title, 0, 0, "centre", area.height() + 40)
    painter.restore()
