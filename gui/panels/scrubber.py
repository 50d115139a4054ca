"""The run's curve, which is also the handle for moving through it."""

from html import escape
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.scene.marks import Ink
from chalkstep.engine.session.frame import Track
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import enlargement
from chalkstep.gui.plot.mapping import draw_segments, joined
from chalkstep.gui.plot.markers import draw_marker
from chalkstep.gui.plot.painter import line_pen
from chalkstep.gui.plot.text import Writer

SHORTEST_SPAN = 1  # step
LOG_RATIO = 50  # a curve that spans more than this factor is drawn on a log scale
PAIR_LOG_RATIO = 4  # sooner for training and validation, to show the gap between them
TEXT_SIZE = 11
NAMES: dict[Ink, str] = {"accent": "training", "text": "validation"}


class Scrubber(QWidget):
    """Click or drag along the curve to go to that step. Live edits stand on it as marks."""

    sought = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.track: Track | None = None
        self._names = "", ""
        self.setMinimumSize(140, 60)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setAccessibleName("Timeline")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_track(self, track: Track | None, curve_name: str, step_name: str) -> None:
        self.track, self._names = track, (curve_name, step_name)
        self.update()

    @property
    def _area(self) -> QRectF:
        """Where the curves go. Like all that is painted here, it is measured unenlarged."""
        size = self.size() / enlargement(self)
        return QRectF(8, 19, size.width() - 16, size.height() - 25)

    @property
    def _span(self) -> float:
        return max(SHORTEST_SPAN, self.track.furthest if self.track else 0)

    def _ruler(self) -> tuple[list[float], list[float]]:
        """Some steps and where they stand. The steps between them are evenly spaced."""
        return [0, self._span], [self._area.left(), self._area.right()]

    def x_of(self, step: float) -> float:
        return float(np.interp(step, *self._ruler()))

    def _pixels(self, steps: Floats, heights: Floats, low: float, high: float) -> Floats:
        area = self._area
        ys = area.bottom() - area.height() * (heights - low) / (high - low if high > low else 1)
        return np.column_stack([np.interp(steps, *self._ruler()), ys])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper"))
            painter.scale(enlargement(self), enlargement(self))
            area = self._area
            painter.setPen(theme.colour("faint"))
            painter.drawLine(
                QLineF(area.left(), area.bottom() + 2, area.right(), area.bottom() + 2)
            )
            if self.track:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_track(painter, self.track)

    def _paint_track(self, painter: QPainter, track: Track) -> None:
        area, curves = self._area, _curves(track)
        values = np.concatenate([curve[:, 1] for curve in curves.values()])
        ratio = PAIR_LOG_RATIO if len(track.checks) else LOG_RATIO
        log = values.min() > 0 and values.max() > ratio * values.min()
        heights = np.log(values) if log else values
        low = heights.min() if log else min(0.0, heights.min())
        high, x = heights.max(), self.x_of(track.at)

        painter.setPen(line_pen(theme.colour("warning", 0.7), 1.0))
        xs = np.unique([round(self.x_of(step)) + 0.5 for step, _ in track.marks]).tolist()
        painter.drawLines([QLineF(at, area.top(), at, area.bottom() + 2) for at in xs])
        for at in xs[-100:]:
            draw_marker(painter, QPointF(at, area.bottom() + 2), "circle", "warning", 6)
        painter.setPen(line_pen(theme.colour("accent", 0.4), 1.0))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom() + 2))
        for ink, curve in reversed(curves.items()):
            heights = np.log(curve[:, 1]) if log else curve[:, 1]
            pixels = self._pixels(curve[:, 0], heights, low, high)
            self._paint_curve(painter, pixels, ink, x)
            if ink == "accent":
                draw_marker(painter, on_curve(pixels, x), "circle", ink, 11)
            elif track.best is not None:
                draw_marker(painter, on_curve(pixels, self.x_of(track.best)), "star", ink, 12)
        self._paint_heading(painter, track, log=log)

    def _paint_reach(self, painter: QPainter, writer: Writer, track: Track) -> float:
        """Say at the top right how far the run goes. Returns where the room beside that ends."""
        unstarted = "press Space to train" if track.trains else "nothing to train"
        reach = f"0 to {ceil(self._span):,}" if track.furthest else unstarted
        painter.setPen(theme.colour("muted"))
        return self._area.right() - writer.write(reach, self._area.right(), 7, "right") - 12

    def _paint_heading(self, painter: QPainter, track: Track, *, log: bool) -> None:
        """The curve's name and key, and the latest live edit."""
        area, (curve_name, step_name) = self._area, self._names
        curve_name = track.loss_name if len(track.checks) else curve_name
        title = f"{curve_name} by {step_name}" + (", log scale" if log else "")
        writer = Writer(painter, TEXT_SIZE)
        keys = {ink: f"— {name}" for ink, name in NAMES.items() if len(track.checks)}
        right = self._paint_reach(painter, writer, track)
        room = right - area.left() - sum(writer.width(key) + 10 for key in keys.values())
        left = area.left() + writer.write(title, area.left(), 7, room=max(0, room)) + 12
        for ink, key in keys.items():
            painter.setPen(theme.colour(ink))
            left += writer.write(key, left, 7) + 10
        earlier = [mark for mark in track.marks if mark[0] <= track.at]
        if earlier and right - left > 30:
            step, text = earlier[-1]
            width = writer.width(text, right - left)
            painter.setPen(theme.colour("warning"))
            start = max(left, min(self.x_of(step) - width / 2, right - width))
            writer.write(text, start, 7, room=right - left)

    def _paint_curve(self, painter: QPainter, pixels: Floats, ink: Ink, x: float) -> None:
        """What lies beyond `x`, the position, is paler."""
        segments = joined(_thinned(pixels))
        past = segments[:, 1, 0] <= x + 0.5
        # Wide, smoothed strokes would take milliseconds on a curve that zigzags.
        climb = np.abs(segments[:, 1, 1] - segments[:, 0, 1]).sum()
        jagged = len(segments) > 100 and climb > 8 * self._area.height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not jagged)
        painter.setPen(line_pen(theme.colour(ink, 0.45), 1.0))
        draw_segments(painter, segments[~past])
        painter.setPen(line_pen(theme.colour(ink), 1.0 if jagged else 1.6))
        draw_segments(painter, segments[past])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        track, x = self.track, event.position().x() / enlargement(self)
        if track is None:
            return
        steps, xs = self._ruler()
        step = float(np.interp(x, xs, steps))
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(step if step >= track.furthest else round(step))
            return
        edits = [text for at, text in track.marks if abs(self.x_of(at) - x) < 6][:5]
        lines = *self._readings(track, step), *edits, "Drag to rewind."
        self.setToolTip("<br>".join(f"<nobr>{escape(line)}</nobr>" for line in lines))

    def _readings(self, track: Track, step: float) -> list[str]:
        """What the curves say nearest to a step."""
        curve_name, step_name = self._names
        if len(rows := track.checks.rows):
            checked, train, validation = rows[np.abs(rows[:, 0] - step).argmin()]
            losses = f"{figure(train)} on training rows, {figure(validation)} on validation rows"
            return [f"{step_name} {checked:,.0f}: {track.loss_name} {losses}"]
        index = int(np.abs(track.steps - step).argmin())
        return [f"{step_name} {track.steps[index]:,}: {curve_name} {figure(track.values[index])}"]


def _curves(track: Track) -> dict[Ink, Floats]:
    """Steps and values: the algorithm's own curve, or else both losses by one measure."""
    if not len(track.checks):
        return {"accent": np.column_stack([track.steps, track.values])}
    return {ink: track.checks.rows[:, [0, column]] for column, ink in enumerate(NAMES, 1)}


def on_curve(pixels: Floats, x: float) -> QPointF:
    return QPointF(x, float(np.interp(x, pixels[:, 0], pixels[:, 1])))


def _thinned(pixels: Floats) -> Floats:
    """At most the highest and lowest point of every third pixel column."""
    columns = (pixels[:, 0] // 3).astype(np.int64)
    starts = np.flatnonzero(np.diff(columns, prepend=-1))
    if 2 * len(starts) >= len(pixels):
        return pixels
    x, y = pixels[starts, 0], pixels[:, 1]
    pairs = np.column_stack(
        [x, np.minimum.reduceat(y, starts), x + 1.5, np.maximum.reduceat(y, starts)]
    )
    return np.concatenate([pairs.reshape(-1, 2)[:-1], pixels[-1:]])
