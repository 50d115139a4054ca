"""A clear sheet over the window, which holds the ink and the spotlight's shade."""

from typing import Literal

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QCursor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QSinglePointEvent,
    QTabletEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from chalkstep.gui.base import theme

Pointer = Literal["pen", "spotlight"]
NIB = 3.5  # pixels, before magnification
RADIUS, RADII = 0.16, (0.04, 0.5)  # of the spotlight, as shares of the height
SHADE = QColor(0, 0, 0, 150)


class Glass(QWidget):
    """With a tool out it takes the mouse and the focus, so that nothing under it is edited.

    With neither a tool nor ink it is hidden, and costs nothing.
    """

    inked = Signal()  # a stroke has come or gone
    escaped = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.tool: Pointer | None = None
        self.strokes: list[QPolygonF] = []
        self._wet: QPolygonF | None = None  # the stroke being drawn
        self._dry: QPixmap | None = None  # the others, so that a frame does not paint each again
        self._spot, self._radius = QPointF(), RADIUS
        self.setAccessibleName("Pen and spotlight")
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.hide()

    def take(self, tool: Pointer | None) -> None:
        self.tool, self._spot = tool, QPointF(self.mapFromGlobal(QCursor.pos()))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, tool is None)
        self._lift()
        self._refresh()
        self._keep_focus()

    def undo(self) -> None:
        self._lift()
        self.strokes = self.strokes[:-1]
        self._refresh()

    def clear(self) -> None:
        self.strokes, self._wet = [], None
        self._refresh()

    def _refresh(self) -> None:
        self._dry = None
        self.setVisible(bool(self.tool or self.strokes))
        self.update()
        self.inked.emit()

    def _lift(self) -> None:
        if self._wet is not None:
            self.strokes.append(self._wet)
            if self._dry:
                with QPainter(self._dry) as painter:
                    _paint_stroke(painter, self._wet)
            self._wet = None
            self.inked.emit()

    def _follow(self, event: QSinglePointEvent) -> None:
        event.accept()
        before, self._spot = self._spot, event.position()
        if self.tool == "spotlight":
            self._update_round(before, self._radius * self.height())
        elif not event.buttons() & Qt.MouseButton.LeftButton:
            self._lift()
        else:
            if self._wet is None:
                self._wet, before = QPolygonF(), self._spot
            self._wet.append(self._spot)
            self._update_round(before, NIB * theme.magnification())

    def _update_round(self, before: QPointF, reach: float) -> None:
        moved = QRectF(before, self._spot).normalized()
        self.update(moved.adjusted(-reach - 2, -reach - 2, reach + 2, reach + 2).toAlignedRect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._follow(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._follow(event)

    def tabletEvent(self, event: QTabletEvent) -> None:
        self._follow(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.tool == "spotlight":
            radius = self._radius * 1.15 ** (event.angleDelta().y() / 120)
            self._radius = min(max(radius, RADII[0]), RADII[1])
            self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._dry = None
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if any(map(event.matches, (keys.Undo, keys.Redo, keys.Cancel))):
                event.accept()  # or they would reach the experiment
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        elif event.matches(QKeySequence.StandardKey.Cancel):
            self.escaped.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        QTimer.singleShot(0, self, self._keep_focus)

    def _keep_focus(self) -> None:
        if self.tool:
            self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._dry = None

    def _dried(self) -> QPixmap:
        if self._dry is None:
            self._dry = QPixmap(self.size() * self.devicePixelRatioF())
            self._dry.setDevicePixelRatio(self.devicePixelRatioF())
            self._dry.fill(Qt.GlobalColor.transparent)
            with QPainter(self._dry) as painter:
                for stroke in self.strokes:
                    _paint_stroke(painter, stroke)
        return self._dry

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.strokes:
                painter.drawPixmap(0, 0, self._dried())
            if self._wet is not None:
                _paint_stroke(painter, self._wet)
            if self.tool == "spotlight":
                shade, radius = QPainterPath(), self._radius * self.height()
                shade.addRect(QRectF(self.rect()))
                shade.addEllipse(self._spot, radius, radius)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.fillPath(shade, SHADE)
                painter.setPen(QPen(theme.colour("muted"), 2))  # a dark theme hides the edge
                painter.drawEllipse(self._spot, radius, radius)


def _paint_stroke(painter: QPainter, stroke: QPolygonF) -> None:
    pen = QPen(theme.colour("warning"), NIB * theme.magnification())
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.drawPoint(stroke.first())  # a tap leaves a dot
    painter.drawPolyline(stroke)
