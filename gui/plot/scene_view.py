"""A widget that shows a scene, and reports what the user does to it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QEvent, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextDocumentFragment,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Dial, Focus, Mark, Panel, Scene
from chalkstep.gui.base import theme
from chalkstep.gui.plot.dials import DialEditor, dial_parts, slid_value
from chalkstep.gui.plot.glide import between, can_glide
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.picking import Hit, button_at, hit_at
from chalkstep.gui.plot.pointer import PointerWidget
from chalkstep.gui.plot.sheet import Sheet, drawing_area

DRAG_PIXELS = 4
MOST_HOVERED = 50_000  # looking for the mark under the pointer would slow larger scenes

gestures = count(1)  # each press starts a gesture, which is one undo step and one timeline mark

Drag = Callable[[QPointF], None]


class SceneView(PointerWidget):
    """Wheel zooms a plot; dragging its background, or with the right or middle button, pans."""

    view_changed = Signal()
    selected = Signal(object)  # a Focus, or None
    dragged = Signal(object, object, int)  # a Focus, a place and a gesture
    changes_asked = Signal(object)

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel = panel
        self.scene: Scene | None = None
        self.camera: Rect | None = None  # None follows the scene's bounds
        self._sheet = Sheet()
        self._from: list[Mark] = []
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.valueChanged.connect(self.update)
        self._pressed = QPointF()
        self._moved = False
        self._on_drag: Drag | None = None
        self._on_click: Callable[[], object] | None = None
        self.gesture = 0
        self.behind: Callable[[], bool] = lambda: False  # whether an edit has yet to be drawn
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(panel.title)
        self.setMinimumSize(240, 160)

    @property
    def view(self) -> View:
        area = drawing_area(self.panel, self.room)
        return View(int(area.width()), int(area.height()), self.camera)

    @property
    def mapping(self) -> Mapping:
        view = self.view
        window = view.fit(self.scene.bounds, self.scene.aspect) if self.scene else view.pixels
        return Mapping(window, drawing_area(self.panel, self.room))

    @property
    def marks(self) -> list[Mark]:
        return between(self._from, self.scene.marks, self._progress) if self.scene else []

    @property
    def gliding(self) -> bool:
        return self._glide.state() == QVariantAnimation.State.Running

    @property
    def _progress(self) -> float:
        return float(self._glide.currentValue()) if self.gliding else 1.0

    def show_scene(self, scene: Scene, glide_ms: int = 0) -> None:
        self._from = self.marks if glide_ms else []
        self._glide.stop()
        self.scene = scene
        self.setAccessibleDescription(scene.caption)
        if glide_ms and can_glide(scene.marks):
            self._glide.setDuration(glide_ms)
            self._glide.start()
        self.update()

    def set_panel(self, panel: Panel) -> None:
        self.panel, self.scene, self.camera = panel, None, None
        self.setAccessibleName(panel.title)
        self.update()

    def look_at(self, window: Rect | None) -> None:
        self.camera = window
        self.update()
        self.view_changed.emit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        mapping = self.mapping
        (x, y), old = mapping.place(about or mapping.area.center()), mapping.window
        new = Rect(
            x + (old.left - x) / factor,
            x + (old.right - x) / factor,
            y + (old.bottom - y) / factor,
            y + (old.top - y) / factor,
        )
        # Stop where floating point could no longer tell pixels apart, or the data is a speck.
        bounds = self.scene.bounds if self.scene else old
        finest = max(1e-10 * abs(x), 1e-7 * bounds.width), 1e-10 * abs(y)
        too_close = factor > 1 and (new.width < finest[0] or abs(new.height) < finest[1])
        if not too_close and (factor > 1 or new.width < 1e4 * bounds.width):
            self.look_at(new)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper"))
            painter.scale(theme.magnification(), theme.magnification())
            if self.scene:
                self._sheet.paint(
                    painter, self.room, self.scene, self.mapping, self.marks, self._progress
                )
                self.paint_over(painter)
                self.paint_crosshair(painter)

    def paint_over(self, painter: QPainter) -> None:
        """A chance to paint on top of the scene."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.panel.kind == "plot" and self.scene:
            notches = max(-4, min(4, event.angleDelta().y() / 120))
            self.zoom(1.2**notches, event.position() / theme.magnification())

    def pointer_down(self, pixel: QPointF, *, left: bool) -> None:
        self._pressed, self._moved, self.gesture = pixel, False, next(gestures)
        self._on_drag = self._on_click = None
        if not self.scene or not self.mapping.area.contains(self._pressed):
            return
        if not left:
            self.when(drag=self.panner())
        elif button := button_at(self.scene.marks, self.mapping, self._pressed):
            if button.changes:
                self.changes_asked.emit(button.changes)
        elif not any(self._press_dial(mark) for mark in self.scene.marks if isinstance(mark, Dial)):
            self.press(self._pressed, hit_at(self.scene.marks, self.mapping, self._pressed))

    def _press_dial(self, dial: Dial) -> bool:
        box, track = dial_parts(dial, self.mapping)

        def send(value: float) -> None:
            self.dragged.emit(dial.focus, (value, 0.0), self.gesture)

        if box.contains(self._pressed):
            self.when(click=lambda: DialEditor(self, box, dial.value, send))
        elif track and track.adjusted(-8, 0, 8, 0).contains(self._pressed):
            self.when(drag=lambda pixel: send(slid_value(dial, track, pixel)))
            send(slid_value(dial, track, self._pressed))
        else:
            return False
        return True

    def press(self, pixel: QPointF, hit: Hit | None) -> None:
        """Decide what a left press starts."""
        if hit and hit.drag:
            self.selected.emit(hit.focus)
            self.when(drag=self._dragger(hit.focus))
        elif not hit and self.scene and self.scene.click:
            drag = self._dragger(Focus(self.scene.click))
            self.when(drag=drag)
            drag(pixel)
        else:
            self.when(drag=self.panner(), click=lambda: self.selected.emit(hit and hit.focus))

    def when(self, drag: Drag | None = None, click: Callable[[], object] | None = None) -> None:
        """Say what happens if the press turns into a drag, or into a click."""
        self._on_drag, self._on_click = drag, click

    def panner(self) -> Drag | None:
        start, origin = self.mapping, self._pressed

        def pan(pixel: QPointF) -> None:
            (x0, y0), (x1, y1), w = start.place(origin), start.place(pixel), start.window
            dx, dy = x0 - x1, y0 - y1
            self.look_at(
                replace(
                    w, left=w.left + dx, right=w.right + dx, bottom=w.bottom + dy, top=w.top + dy
                )
            )

        return pan if self.panel.kind == "plot" else None

    def _dragger(self, handle: Focus) -> Drag:
        start = self.mapping  # the scene may reframe itself in answer to the drag
        return lambda pixel: self.dragged.emit(handle, start.place(pixel), self.gesture)

    def pointer_moved(self, pixel: QPointF, *, held: bool) -> None:
        if not held:
            self.hover(pixel)
            return
        self._moved |= (pixel - self._pressed).manhattanLength() >= DRAG_PIXELS
        if self._moved and self._on_drag:
            self._on_drag(pixel)

    def pointer_up(self) -> None:
        click = None if self._moved else self._on_click
        self.when()
        if click:
            click()

    def hover(self, pixel: QPointF) -> None:
        marks, mapping = self.scene.marks if self.scene else (), self.mapping
        few = [mark for mark in marks if len(getattr(mark, "xy", ())) <= MOST_HOVERED]
        hit = hit_at(few, mapping, pixel)
        if hit and hit.drag:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        elif button_at(marks, mapping, pixel):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.setCursor(self.cursor_over(hit))

    def cursor_over(self, hit: Hit | None) -> Qt.CursorShape:
        if hit:
            return Qt.CursorShape.PointingHandCursor
        placing = self.scene and self.scene.click
        return Qt.CursorShape.CrossCursor if placing else Qt.CursorShape.ArrowCursor

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.scene:
            pixel = QPointF(event.pos()) / theme.magnification()
            button = button_at(self.scene.marks, self.mapping, pixel)
            on_caption = pixel.y() > self.mapping.area.bottom()
            tip = button.tip if button else self.scene.caption if on_caption else ""
            markup = QTextDocumentFragment.fromPlainText(tip).toHtml() if tip else ""
            QToolTip.showText(event.globalPos(), markup, self)
            return True
        return super().event(event)
