"""A plot's frame, which is pyqtgraph's: view box, axes, rules and colour bar round our marks."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsScene

from chalkstep.engine.scene.geometry import Axis, Rect
from chalkstep.engine.scene.marks import ColourBar, Mark, Rule, Scene
from chalkstep.gui.base import theme
from chalkstep.gui.plot.axes import BOTTOM_MARGIN, PlotAxis, left_margin
from chalkstep.gui.plot.images import colour_table
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.painter import MarkPainter, line_pen

BAR_GAP, BAR_WIDTH, BAR_ROOM = 8, 9, 62  # pixels; the room is for all of it, with its labels
LONGEST_BAR = 240
EVERYWHERE = QRectF(-1e4, -1e4, 2e4, 2e4)


class _Marks(pg.GraphicsObject):  # type: ignore[misc]
    """Hosts our painter. It works in pixels, since markers and text do not grow with a zoom."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__()
        self.setParentItem(box)
        self.setZValue(1)
        self.work: Callable[[QPainter], None] | None = None
        self.failure: Exception | None = None

    def boundingRect(self) -> QRectF:
        return EVERYWHERE

    def paint(self, painter: QPainter, *_: object) -> None:
        try:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.work:
                self.work(painter)
        except Exception as error:  # noqa: BLE001 (here it would end the program; see `Plot.paint`)
            self.failure = error


class Plot(QGraphicsScene):
    """Paints on any device, so a widget and an exported file get the same picture."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setSceneRect(EVERYWHERE)
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.borderRect.hide()
        self.addItem(self.box)
        self.axes = PlotAxis("bottom"), PlotAxis("left")
        for axis in self.axes:
            self.addItem(axis)
            axis.linkToView(self.box)
            axis.setGrid(255)
        self._marks, self._painter = _Marks(self.box), MarkPainter()
        self._rules: list[pg.InfiniteLine] = []
        self._bar: _Bar | None = None
        self._mapping: Mapping | None = None

    def paint(
        self,
        painter: QPainter,
        scene: Scene,
        mapping: Mapping,
        marks: Sequence[Mark],
        progress: float = 1.0,
    ) -> None:
        self._aim(mapping)
        self._lay_out_axes(scene.axes, mapping.area)
        self._lay_out_rules(scene.rules, mapping, painter.transform().m11())
        if scene.colour_bar:
            self._bar = self._bar or _Bar(self)
        if self._bar:
            self._bar.lay_out(scene.colour_bar, mapping.area)
        self._marks.work = partial(
            self._painter.paint, marks=marks, mapping=mapping, progress=progress
        )
        self.box.prepareForPaint()
        whole = mapping.area.adjusted(-200, -100, 100, 100)
        self.render(painter, whole, whole)
        failure, self._marks.failure, self._marks.work = self._marks.failure, None, None
        if failure:
            raise failure

    def zoomed(self, mapping: Mapping, factor: float, about: QPointF) -> Rect:
        self._aim(mapping)
        self.box.scaleBy((1 / factor, 1 / factor), self._spot(about))
        return self._window(mapping)

    def panned(self, mapping: Mapping, start: QPointF, end: QPointF) -> Rect:
        self._aim(mapping)
        self.box.translateBy(self._spot(start) - self._spot(end))
        return self._window(mapping)

    def boxed(self, mapping: Mapping, start: QPointF, end: QPointF) -> Rect:
        self._aim(mapping)
        self.box.showAxRect(QRectF(self._spot(start), self._spot(end)), padding=0)
        return self._window(mapping)

    def _spot(self, pixel: QPointF) -> QPointF:
        assert self._mapping
        return QPointF(*self._mapping.flat_place(pixel))

    def _window(self, mapping: Mapping) -> Rect:
        (left, right), (bottom, top) = self.box.viewRange()
        if self.box.yInverted():
            bottom, top = top, bottom
        self._mapping = None
        (left, bottom), (right, top) = mapping.raised(left, bottom), mapping.raised(right, top)
        return Rect(left, right, bottom, top)

    def _aim(self, mapping: Mapping) -> None:
        if mapping == self._mapping:
            return
        flat, self._mapping = mapping.flat, mapping
        self.box.setGeometry(mapping.area)
        self._marks.setPos(-mapping.area.topLeft())
        self.box.invertY(flat.height < 0)
        ranges = (flat.left, flat.right), (flat.bottom, flat.top)
        self.box.setRange(None, *ranges, padding=0, disableAutoRange=False)

    def _lay_out_axes(self, axes: tuple[Axis, Axis] | None, area: QRectF) -> None:
        self.box.border = QPen(theme.colour("faint")) if axes else None
        if axes is None:
            for item in self.axes:
                item.setVisible(False)
            return
        margin = left_margin(axes[1])
        below = QRectF(area.left(), area.bottom(), area.width(), BOTTOM_MARGIN)
        beside = QRectF(area.left() - margin, area.top(), margin, area.height())
        self.axes[0].lay_out(axes[0], below)
        self.axes[1].lay_out(axes[1], beside)

    def _lay_out_rules(self, rules: Sequence[Rule], mapping: Mapping, scale: float) -> None:
        while len(self._rules) < len(rules):
            self._rules.append(pg.InfiniteLine())
            self.box.addItem(self._rules[-1], ignoreBounds=True)
        for index, line in enumerate(self._rules):
            line.setVisible(index < len(rules))
        for line, rule in zip(self._rules, rules, strict=False):
            pen = line_pen(theme.colour(rule.ink, rule.opacity), scale, dashed=rule.dashed)
            pen.setCosmetic(True)
            if pen != line.pen:
                line.setPen(pen)
            line.setPos(float(mapping.flattened(np.array([rule.x, 1.0]))[0]))


class _Bar:
    """A colour bar to the right of the plot, ticked like any other axis."""

    def __init__(self, plot: Plot) -> None:
        self._item = pg.ColorBarItem(width=BAR_WIDTH, interactive=False, colorMapMenu=False)
        self._item.showAxes(False)
        self._item.layout.setContentsMargins(0, 0, 0, 0)
        self._axis = PlotAxis("right")
        self._axis.setStyle(tickLength=2, tickTextOffset=2)
        self._colours: object = None
        plot.addItem(self._item)
        plot.addItem(self._axis)

    def lay_out(self, bar: ColourBar | None, area: QRectF) -> None:
        self._item.setVisible(bar is not None)
        if bar is None:
            self._axis.setVisible(False)
            return
        height = min(LONGEST_BAR, area.height() - 16)
        box = QRectF(area.right() + BAR_GAP, area.top() + 8, BAR_WIDTH, height)
        self._item.setGeometry(box)
        self._item.layout.activate()
        self._item.vb.border = QPen(theme.colour("faint"), 1, j=Qt.PenJoinStyle.MiterJoin)
        self._item.vb.prepareForPaint()
        if (colours := (bar.palette, bar.codes.tobytes(), theme.current())) != self._colours:
            self._colours = colours
            argb = np.array(colour_table(bar.palette, theme.current()), np.uint32)[bar.codes]
            rgba = (argb[:, None] >> np.array([16, 8, 0, 24], np.uint32)).astype(np.uint8)
            self._item.setColorMap(pg.ColorMap(None, rgba))
        self._axis.setRange(bar.low, bar.high)
        beside = QRectF(box.right(), box.top(), BAR_ROOM - BAR_GAP - BAR_WIDTH, height)
        self._axis.lay_out(Axis(bar.title), beside)
