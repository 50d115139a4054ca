"""A widget whose pointer can be the mouse or the keyboard, and which can be magnified."""

from PySide6.QtCore import QLineF, QPointF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from chalkstep.gui.base import theme

ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
STRIDE, FINE_STRIDE = 16, 3  # pixels per key press


class PointerWidget(QWidget):
    """Ctrl+arrows move a cross-hair, Enter clicks with it, and Shift+Enter grabs or lets go.

    Subclasses work in unmagnified pixels and cannot tell the keyboard from the mouse.
    """

    def __init__(self) -> None:
        super().__init__()
        self.crosshair: QPointF | None = None
        self._grabbing = False
        self.shifted = False  # whether Shift was down at the mouse's last press
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def room(self) -> QSize:
        """The size before magnification."""
        return self.size() / theme.magnification()

    def pointer_down(self, pixel: QPointF, *, left: bool) -> None:
        raise NotImplementedError

    def pointer_moved(self, pixel: QPointF, *, held: bool) -> None:
        raise NotImplementedError

    def pointer_up(self) -> None:
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._put_crosshair_away()
        left = event.button() == Qt.MouseButton.LeftButton
        self.shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.pointer_down(event.position() / theme.magnification(), left=left)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._grabbing:
            pixel = event.position() / theme.magnification()
            self.pointer_moved(pixel, held=bool(event.buttons()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.pointer_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, room = Qt.Key(event.key()), self.room
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        at = self.crosshair or QPointF(room.width() / 2, room.height() / 2)
        if key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            at = at + ARROWS[key] * (FINE_STRIDE if shift else STRIDE)
            at = QPointF(min(max(at.x(), 1), room.width()), min(max(at.y(), 1), room.height()))
            self.pointer_moved(at, held=self._grabbing)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.crosshair:
            if not self._grabbing:
                self.shifted = False
                self.pointer_down(at, left=True)
            self._grabbing = shift and not self._grabbing
            if not self._grabbing:
                self.pointer_up()
        else:
            super().keyPressEvent(event)
            return
        self.crosshair = at
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.crosshair = QPointF(self.room.width() / 2, self.room.height() / 2)
            self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._put_crosshair_away()

    def _put_crosshair_away(self) -> None:
        if self._grabbing:
            self.pointer_up()
        self.crosshair, self._grabbing = None, False
        self.update()

    def paint_crosshair(self, painter: QPainter) -> None:
        if self.crosshair:
            x, y = round(self.crosshair.x()), round(self.crosshair.y())
            painter.setPen(QPen(theme.colour("warning" if self._grabbing else "accent"), 2))
            painter.drawLines([QLineF(x - 11, y, x + 11, y), QLineF(x, y - 11, x, y + 11)])
