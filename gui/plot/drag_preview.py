"""Keeps a dragged point under the pointer, however long the model takes to follow it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QPointF, QTimer, Signal
from PySide6.QtGui import QPainter, QPixmap

from chalkstep.engine.scene.marks import Ink, Points
from chalkstep.gui.base import theme
from chalkstep.gui.plot.markers import draw_marker
from chalkstep.gui.plot.scene_view import SceneView

LAG_MS = 8  # a picture that comes later than this is not waited for
HELD_MS = 40  # after one move the next is passed on all the same, and a long refit gives way to it
SIZE, RING = 10.0, 22.0


class DragPreview(QObject):
    """Passes on one move at a time, as each copies columns and may start the run again.

    Meanwhile the point is painted over the old picture.
    """

    moved = Signal(int, object, int)  # a point's id, a place and a gesture

    def __init__(self, view: SceneView) -> None:
        super().__init__(view)
        self._view = view
        self._point, self._gesture = 0, 0
        self._ink: Ink = "muted"
        self._place: tuple[float, float] | None = None  # until a picture has it there
        self._unsent = self.carrying = False
        self._kept: tuple[object, QPixmap] | None = None  # what was last painted, and its pixels
        self._lag = QTimer(self, interval=LAG_MS, singleShot=True)
        self._lag.timeout.connect(self._catch_up)
        self._held = QTimer(self, interval=HELD_MS, singleShot=True)
        self._held.timeout.connect(self.send)

    def pick_up(self, point: int) -> None:
        self.send()
        self._point, self._gesture, self._ink = point, self._view.gesture, "muted"
        for mark in self._view.scene.marks if self._view.scene else ():
            if isinstance(mark, Points) and mark.pick == "point":
                for row in np.flatnonzero(mark.keys == point)[:1]:
                    self._ink = int(mark.ink[row]) if isinstance(mark.ink, np.ndarray) else mark.ink

    def move(self, place: tuple[float, float]) -> None:
        self._place, self._unsent = place, True
        self.carrying = True
        if not (self._view.behind() and self._held.isActive()):
            self.send()
        if not self._lag.isActive():
            self._lag.start()

    def send(self) -> None:
        """Pass on the latest place, if that is still to do."""
        if self._unsent:
            self._unsent = False
            self._held.start()
            self.moved.emit(self._point, self._place, self._gesture)

    def put_down(self) -> None:
        self.send()
        self.carrying, self._kept = False, None

    def picture_came(self) -> None:
        if self._unsent:
            self._lag.start(0)
        elif not self._view.behind():
            self._place = None
            self._lag.stop()

    def _catch_up(self) -> None:
        self._lag.setInterval(LAG_MS)
        if not self._view.behind():
            self.send()
        if not self._view.behind():  # the move was refused, so no picture will come
            self._place = None
        self._view.update()

    def paint_under(self, painter: QPainter, paint: Callable[[QPainter], None]) -> None:
        """Paint a scene once, however often the point moves over it. The worker needs the time."""
        view = self._view
        if not self.carrying or view.gliding:
            self._kept = None
            paint(painter)
            return
        ratio = view.devicePixelRatioF()
        looks = view.scene, view.mapping, view.size(), ratio, theme.current(), theme.magnification()
        if self._kept is None or self._kept[0] != looks:
            pixels = QPixmap(view.size() * ratio)
            pixels.setDevicePixelRatio(ratio)
            with QPainter(pixels) as aside:
                aside.setFont(view.font())
                paint(aside)
            self._kept = looks, pixels
        painter.drawPixmap(0, 0, self._kept[1])

    def paint(self, painter: QPainter) -> None:
        if self._place is None:
            return
        at = QPointF(*self._view.mapping.pixels(np.array(self._place)).tolist())
        if self._view.mapping.area.contains(at):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(painter, at, "class", self._ink, SIZE)
            draw_marker(painter, at, "ring", "accent", RING)
