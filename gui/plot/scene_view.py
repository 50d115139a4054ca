"""A widget that shows a scene, and reports what the user does to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import count

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QNativeGestureEvent,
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
from chalkstep.gui.plot.sheet import FOOTER, drawing_area, paint_margins
from chalkstep.gui.plot.text_editor import TextEditor, text_box_at
from chalkstep.gui.plot.touchpad import NOTCH, Touchpad
from chalkstep.gui.plot.view_box import Plot

DRAG_PIXELS = 4
ZOOM_TIP = "Scroll, pinch or Shift+drag a box to zoom. Right drag, or two fingers, pan."
MOST_HOVERED = 50_000  # looking for the mark under the pointer would slow larger scenes

gestures = count(1)  # each press starts a gesture, which is one undo step and one timeline mark

Drag = Callable[[QPointF], None]


class SceneView(PointerWidget):
    """Wheel and Shift+drag zoom a plot; dragging its background, or with another button, pans."""

    view_changed = Signal()
    selected = Signal(object)  # a Focus, or None
    dragged = Signal(object, object, int)  # a Focus, a place and a gesture
    changes_asked = Signal(object)

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self.panel = panel
        self.scene: Scene | None = None
        self.camera: Rect | None = None  # None follows the scene's bounds
        self._band: QRectF | None = None  # the box being dragged out
        self._from: list[Mark] = []
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.valueChanged.connect(self.update)
        self._pressed = QPointF()
        self._moved = False
        self._on_drag: Drag | None = None
        self._on_click: Callable[[], object] | None = None
        self.gesture = 0
        self._touchpad = Touchpad()
        self.behind: Callable[[], bool] = lambda: False  # whether an edit has yet to be drawn
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(panel.title)
        self.setMinimumSize(240, 120)

    @cached_property
    def plot(self) -> Plot:
        return Plot(self)

    @property
    def area(self) -> QRectF:
        return drawing_area(self.panel, self.room, self.scene)

    @property
    def view(self) -> View:
        area = self.area
        return View(int(area.width()), int(area.height()), self.camera)

    @property
    def mapping(self) -> Mapping:
        view, scene = self.view, self.scene
        if scene is None:
            return Mapping(view.pixels, self.area)
        return Mapping.of(scene, view.fit(scene.bounds, scene.aspect), self.area)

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
        if scene is self.scene and not glide_ms and not self.gliding:
            return
        self._from = self.marks if glide_ms else []
        self._glide.stop()
        area, self.scene = self.area, scene
        self.setAccessibleDescription(scene.caption)
        if glide_ms and can_glide(scene.marks):
            self._glide.setDuration(glide_ms)
            self._glide.start()
        self.update()
        if self.area != area:  # as when a colour bar comes
            self.view_changed.emit()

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
        self._zoom_to(self.plot.zoomed(mapping, factor, about or mapping.area.center()))

    def _zoom_to(self, window: Rect) -> None:
        """Unless floating point could no longer tell pixels apart, or the data would be a speck."""
        mapping = self.mapping
        bounds = self.scene.bounds if self.scene else mapping.window
        new, whole = (replace(mapping, window=one).flat for one in (window, bounds))
        x, y = new.centre
        if new.width < mapping.flat.width:
            wide = new.width >= max(1e-10 * abs(x), 1e-7 * whole.width)
            allowed = wide and abs(new.height) >= max(1e-10 * abs(y), 1e-9 * abs(whole.height))
        else:
            allowed = new.width < (10 if any(mapping.log) else 1e4) * whole.width
        if allowed:
            self.look_at(window)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_scene(painter)
            painter.resetTransform()
            painter.scale(theme.magnification(), theme.magnification())
            if self.scene:
                if self._band:
                    painter.setPen(theme.colour("accent"))
                    painter.setBrush(theme.colour("accent", 0.12))
                    painter.drawRect(self._band)
                self.paint_over(painter)
                self.paint_crosshair(painter)

    def paint_scene(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.colour("paper"))
        painter.scale(theme.magnification(), theme.magnification())
        if self.scene:
            mapping = self.mapping
            self.plot.paint(painter, self.scene, mapping, self.marks, self._progress)
            paint_margins(painter, self.room, self.scene, mapping)

    def paint_over(self, painter: QPainter) -> None:
        """A chance to paint on top of the scene."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view_changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.panel.kind != "plot" or not self.scene:
            return
        pixel, slide = event.position() / theme.magnification(), self._touchpad.slide(event)
        if slide is None:
            self.zoom(1.2 ** max(-4, min(4, event.angleDelta().y() / NOTCH)), pixel)
        else:
            self._slide(pixel, slide)

    def _slide(self, pixel: QPointF, by: QPointF) -> None:
        if not by.isNull():
            self.look_at(self.plot.panned(self.mapping, pixel, pixel + by / theme.magnification()))

    def _follow_fingers(self, event: QNativeGestureEvent) -> None:
        pixel = self.mapFromGlobal(event.globalPosition()) / theme.magnification()
        match event.gestureType():
            case Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom(max(0.5, 1 + event.value()), pixel)
            case Qt.NativeGestureType.PanNativeGesture:
                self._slide(pixel, event.delta())
            case Qt.NativeGestureType.SmartZoomNativeGesture:
                self.look_at(None)

    def pointer_down(self, pixel: QPointF, *, left: bool) -> None:
        self._pressed, self._moved, self.gesture = pixel, False, next(gestures)
        self._on_drag = self._on_click = None
        if not self.scene or not self.mapping.area.contains(self._pressed):
            return
        if not left:
            self.when(drag=self.panner())
        elif self.shifted and self.panel.kind == "plot":
            self.when(drag=self._stretch_band)
        elif button := button_at(self.scene.marks, self.mapping, self._pressed):
            if button.changes:
                self.changes_asked.emit(button.changes)
        elif typed := text_box_at(self.scene.marks, self.mapping, pixel):
            self.when(click=lambda: TextEditor(self, *typed, self.changes_asked.emit))
        elif not any(self._press_dial(mark) for mark in self.scene.marks if isinstance(mark, Dial)):
            self.press(self._pressed, hit_at(self.scene.marks, self.mapping, self._pressed))

    def _press_dial(self, dial: Dial) -> bool:
        box, track = dial_parts(dial, self.mapping)

        def send(value: float) -> None:
            self.dragged.emit(dial.focus, (value, 0.0), self.gesture)

        if box.contains(self._pressed):
            self.when(click=lambda: DialEditor(self, box, dial, send))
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
            self.look_at(self.plot.panned(start, origin, pixel))

        return pan if self.panel.kind == "plot" else None

    def _stretch_band(self, pixel: QPointF) -> None:
        self._band = QRectF(self._pressed, pixel).normalized() & self.area
        self.update()

    def _dragger(self, handle: Focus) -> Drag:
        start = self.mapping  # the scene may reframe itself in answer to the drag

        def drag(pixel: QPointF) -> None:
            self.dragged.emit(handle, self.dropped(handle, start.place(pixel)), self.gesture)

        return drag

    def dropped(self, handle: Focus, place: tuple[float, float]) -> tuple[float, float]:
        """Where a handle goes when the pointer is at a place."""
        return place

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
        band, self._band = self._band, None
        if band is not None:
            self.update()
            if min(band.width(), band.height()) >= DRAG_PIXELS:
                self._zoom_to(self.plot.boxed(self.mapping, band.topLeft(), band.bottomRight()))

    def hover(self, pixel: QPointF) -> None:
        marks, mapping = self.scene.marks if self.scene else (), self.mapping
        few = [mark for mark in marks if len(getattr(mark, "xy", ())) <= MOST_HOVERED]
        hit = hit_at(few, mapping, pixel)
        if hit and hit.drag:
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        elif button_at(marks, mapping, pixel):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        elif text_box_at(marks, mapping, pixel):
            self.setCursor(Qt.CursorShape.IBeamCursor)
        else:
            self.setCursor(self.cursor_over(hit))

    def cursor_over(self, hit: Hit | None) -> Qt.CursorShape:
        if hit:
            return Qt.CursorShape.PointingHandCursor
        placing = self.scene and self.scene.click
        return Qt.CursorShape.CrossCursor if placing else Qt.CursorShape.ArrowCursor

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and self.panel.kind == "plot" and self.scene:
            self._follow_fingers(event)
            return True
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.scene:
            pixel = QPointF(event.pos()) / theme.magnification()
            button = button_at(self.scene.marks, self.mapping, pixel)
            tip = button.tip if button else ""
            if pixel.y() > self.room.height() - FOOTER and self.scene.caption:
                tip = self.scene.caption
            elif self.scene.axes and not self.area.contains(pixel):
                tip = ZOOM_TIP
            markup = QTextDocumentFragment.fromPlainText(tip).toHtml() if tip else ""
            QToolTip.showText(event.globalPos(), markup, self)
            return True
        return super().event(event)
