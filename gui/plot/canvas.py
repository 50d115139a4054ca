"""The canvas: a scene view on which points are placed, brushed, moved and erased."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from chalkstep.engine.contract.canvas import QUERY
from chalkstep.engine.contract.question import GUESS
from chalkstep.engine.scene.marks import CANVAS, Focus, Points, Scene
from chalkstep.gui.base import theme
from chalkstep.gui.plot.drag_preview import DragPreview
from chalkstep.gui.plot.painter import line_pen
from chalkstep.gui.plot.picking import Hit, distances
from chalkstep.gui.plot.scene_view import Drag, SceneView

Tool = Literal["point", "brush", "move", "erase", "inspect"]

RADIUS = {"brush": 26.0, "erase": 16.0}  # pixels
DAB_SPACING = 14.0
DAB_POINTS = 2
SNAP_PIXELS = 18.0  # the least between two places that are snapped to


class Canvas(SceneView):
    """Reports edits in the data's own units; it changes no data itself."""

    added = Signal(object, int)  # places, and a gesture
    moved = Signal(int, object, int)  # a point's id, a place and a gesture
    erased = Signal(object, int)  # ids, and a gesture
    pointed = Signal(object)  # the place under the pointer, or None
    guessed = Signal(object)  # a place, in answer to a question
    refused = Signal()  # a point was to be placed or moved, but the sides are not columns

    def __init__(self) -> None:
        super().__init__(CANVAS)
        self.tool: Tool = "point"
        self._snapping = False
        self._pointer: QPointF | None = None
        self._scatter = np.random.default_rng()
        self._preview = DragPreview(self)
        self._preview.moved.connect(self.moved)

    def show_scene(self, scene: Scene, glide_ms: int = 0) -> None:
        super().show_scene(scene, glide_ms)
        self._preview.picture_came()

    @property
    def carrying(self) -> bool:
        """Whether a point is being dragged, and so is painted at the pointer."""
        return self._preview.carrying

    def snap(self, on: bool) -> None:
        self._snapping = on

    @property
    def pointed_place(self) -> tuple[float, float] | None:
        """Where the pointer is, if something could be put there."""
        inside = self._pointer is not None and self.mapping.area.contains(self._pointer)
        if self._pointer is None or not inside or self.scene is None or self.scene.locked:
            return None
        return self._tidy(self.mapping.place(self._pointer))

    @property
    def _editing(self) -> bool:
        taken = self.scene is not None and self.scene.click is not None  # by the algorithm
        return self.tool != "inspect" and self.panel == CANVAS and not taken

    def press(self, pixel: QPointF, hit: Hit | None) -> None:
        if self.scene and self.scene.click == GUESS:
            place = self._tidy(self.mapping.place(pixel))
            self.when(drag=self.panner(), click=lambda: self.guessed.emit(place))
            return
        point = hit.focus.key[0] if hit and hit.focus.kind == "point" else None
        if hit and hit.focus == QUERY and self.tool not in RADIUS:
            self.camera = self.mapping.window  # the view makes room for the star as it moves
            super().press(pixel, hit)
            if self.scene and self.scene.locked:
                self.when(drag=lambda _: self.refused.emit())
            return
        if self.scene and self.scene.locked and self.tool in ("point", "brush", "move"):
            self._refuse(pixel, hit, point)
            return
        if not self._editing or (hit and hit.drag and self.tool not in RADIUS):
            super().press(pixel, hit)
            return
        # The view would otherwise reframe itself under the pointer as the points change.
        self.camera = self.mapping.window
        if self.tool == "brush":
            self.when(drag=self._stroke(pixel, self._dab))
        elif self.tool == "erase":
            self.when(drag=self._stroke(pixel, self._rub))
        elif self.tool == "point":
            drag = self.panner() if point is None else self._mover(point)
            self.when(drag=drag, click=lambda: self._add([pixel]))
        elif hit and point is not None:
            self.selected.emit(hit.focus)
            self.when(drag=self._mover(point))
        else:
            super().press(pixel, hit)

    def _refuse(self, pixel: QPointF, hit: Hit | None, point: int | None) -> None:
        """Panning and the algorithm's own handles still work."""
        super().press(pixel, hit)
        if hit and hit.drag:
            return
        if hit and point is not None:
            self.selected.emit(hit.focus)
            self.when(drag=lambda _: self.refused.emit())
        elif self.tool == "brush":
            self.when()
            self.refused.emit()
        elif self.tool == "point":
            self.when(drag=self._on_drag, click=self.refused.emit)

    def _add(self, pixels: list[QPointF]) -> None:
        mapping = self.mapping
        places = [mapping.place(pixel) for pixel in pixels if mapping.area.contains(pixel)]
        if places:
            self.added.emit(np.array([self._tidy(place) for place in places]), self.gesture)

    def _tidy(self, place: tuple[float, float]) -> tuple[float, float]:
        """A place with no more decimals than a pixel can tell, so the arithmetic stays short."""
        mapping, axes = self.mapping, self.scene.axes if self.scene else None
        tidy = []
        for side, (value, scale) in enumerate(zip(place, mapping.scale, strict=True)):
            step = 0.0
            if self._snapping and axes and not axes[side].log and self.tool != "brush":
                step = _round_step(SNAP_PIXELS / abs(scale))
            decimals = int(np.ceil(np.log10(abs(scale) / 2)))
            tidy.append(round(round(value / step) * step if step else value, decimals))
        return tidy[0], tidy[1]

    def dropped(self, handle: Focus, place: tuple[float, float]) -> tuple[float, float]:
        snaps = self._snapping and self.scene is not None and self.scene.axes is not None
        return self._tidy(place) if snaps or handle == QUERY else place

    def _mover(self, point: int) -> Drag:
        self._preview.pick_up(point)
        return lambda pixel: self._preview.move(self._tidy(self.mapping.place(pixel)))

    def _stroke(self, start: QPointF, act: Callable[[list[QPointF]], None]) -> Drag:
        """Act at the press, and then at even spacing along the pointer's path."""
        last = [start]
        act(last)

        def extend(pixel: QPointF) -> None:
            run = pixel - last[0]
            length = float(np.hypot(run.x(), run.y()))
            count = int(length / DAB_SPACING)
            if count:
                spots = [last[0] + run * (i * DAB_SPACING / length) for i in range(1, count + 1)]
                last[0] = spots[-1]
                act(spots)

        return extend

    def _dab(self, spots: list[QPointF]) -> None:
        spread = self._scatter.normal(
            0, RADIUS["brush"] / 2.2, (len(spots), DAB_POINTS, 2)
        ).tolist()
        self._add(
            [spot + QPointF(*off) for spot, offs in zip(spots, spread, strict=True) for off in offs]
        )

    def _rub(self, spots: list[QPointF]) -> None:
        for mark in self.scene.marks if self.scene else ():
            if isinstance(mark, Points) and mark.pick == "point" and mark.keys is not None:
                under = np.zeros(len(mark.xy), dtype=bool)
                for spot in spots:
                    at = np.array([spot.x(), spot.y()])
                    under |= distances(mark.xy, self.mapping, at) <= RADIUS["erase"]
                if under.any():
                    self.erased.emit(mark.keys[under], self.gesture)

    def cursor_over(self, hit: Hit | None) -> Qt.CursorShape:
        if not self._editing:
            return super().cursor_over(hit)
        if self.tool == "move":
            return Qt.CursorShape.OpenHandCursor if hit else Qt.CursorShape.SizeAllCursor
        return Qt.CursorShape.CrossCursor

    def pointer_moved(self, pixel: QPointF, *, held: bool) -> None:
        self._pointer = pixel
        inside = self.mapping.area.contains(self._pointer)
        self.pointed.emit(self._tidy(self.mapping.place(self._pointer)) if inside else None)
        if self.tool in RADIUS:
            self.update()
        super().pointer_moved(pixel, held=held)

    def pointer_up(self) -> None:
        self._preview.put_down()
        super().pointer_up()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.pointed.emit(None)
        self.update()

    def paint_scene(self, painter: QPainter) -> None:
        self._preview.paint_under(painter, super().paint_scene)

    def paint_over(self, painter: QPainter) -> None:
        self._preview.paint(painter)
        spraying = self._editing and self.tool in RADIUS
        if spraying and self._pointer and self.mapping.area.contains(self._pointer):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(line_pen(theme.colour("muted"), 1.2, dashed=True))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._pointer, RADIUS[self.tool], RADIUS[self.tool])


def _round_step(least: float) -> float:
    """The first of … 0.5, 1, 5, 10 … that is large enough."""
    power = float(10 ** np.ceil(np.log10(least)))
    return power / 2 if power / 2 >= least else power
