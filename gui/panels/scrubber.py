"""The run's curve, which is also the handle for moving through it."""

from dataclasses import dataclass, replace
from html import escape
from math import ceil

import numpy as np
from PySide6.QtCore import QElapsedTimer, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.scene.curves import Chart, Series
from chalkstep.engine.scene.geometry import Axis
from chalkstep.engine.scene.marks import Key, Rule, Scene
from chalkstep.engine.session.frame import Track
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import enlargement
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.text import Writer, elided, metrics
from chalkstep.gui.plot.view_box import Plot

TEXT_SIZE = 11
REPAINT_MS = 30
RACING_MS = 60  # for each curve: at speed, the pictures need the time more
MOST_RACING_MS = 200
HEADING, TICKS, LEFT = 16, 17, 40  # pixels over a chart, under the last, and beside them
INSET = 0.012 / 1.024  # the share of a chart's width that lies before step 0
LEAST_NAME = 80  # pixels of a curve's name that matter more than how far the run goes
NO_TICKS = Axis("", ("",))


@dataclass(frozen=True)
class Heading:
    """The ticks would mislead without `note` and `scales`, so those are never shortened."""

    name: str
    note: str
    step_name: str
    scales: str

    def within(self, room: float) -> str:
        width = metrics(TEXT_SIZE).horizontalAdvance
        whole, kept = f"{self.name}{self.note} by {self.step_name}", self.note + self.scales
        if width(whole + self.scales) <= room:
            return whole + self.scales
        name = self.name if width(self.name + kept) <= room else self.name.partition(" (")[0]
        return elided(name, TEXT_SIZE, room - width(kept)) + kept


class Scrubber(QWidget):
    """Click or drag along the curve to go to that step. Live edits stand on it as marks.

    When `enlarged` it has ticks for the steps, and a chart for each further curve.
    """

    sought = Signal(float)
    scaled = Signal(bool, bool)  # whether the first chart has a log scale, and whether it can

    def __init__(self) -> None:
        super().__init__()
        self.track: Track | None = None
        self.step_name = "step"
        self.enlarged = False
        self.log: bool | None = None  # the user's choice
        self.scenes: list[Scene] = []  # as last painted
        self.title = ""  # of the first chart, as last painted
        self._plots: list[Plot] = []
        self._curves = 1  # as last painted
        self._painted, self._pause = QElapsedTimer(), QTimer(self, singleShot=True)
        self._painted.start()
        self._pause.timeout.connect(self.update)
        self.setMinimumSize(100, 60)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setAccessibleName("Timeline")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_track(self, track: Track | None, step_name: str, *, racing: bool = False) -> None:
        self.track, self.step_name = track, step_name
        pause = min(REPAINT_MS + RACING_MS * self._curves, MOST_RACING_MS) if racing else REPAINT_MS
        wait = max(0, pause - self._painted.elapsed())
        if not self._pause.isActive() or wait < self._pause.remainingTime():
            self._pause.start(wait)

    def charts(self, track: Track) -> list[Chart]:
        return track.charts()

    @property
    def _area(self) -> QRectF:
        """Where the charts go, with their headings. Like all here, it is measured unenlarged."""
        size = self.size() / enlargement(self)
        return QRectF(
            LEFT, 0, size.width() - LEFT - (20 if self.enlarged else 2), size.height() - self._foot
        )

    @property
    def _foot(self) -> int:
        return TICKS if self.enlarged else 3

    @property
    def _span(self) -> float:
        return max(1, self.track.furthest if self.track else 0)

    def _ruler(self) -> tuple[list[float], list[float]]:
        """Some steps, and where an even axis would have them. Those between are evenly spaced."""
        return [0, self._span], [0, self._span]

    def _pixel_ruler(self) -> tuple[list[float], list[float]]:
        (steps, places), area = self._ruler(), self._area
        shares = INSET + (1 - 2 * INSET) * np.array(places) / self._span
        return steps, (area.left() + area.width() * shares).tolist()

    def x_of(self, step: float) -> float:
        return float(np.interp(step, *self._pixel_ruler()))

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted.start()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper"))
            painter.scale(enlargement(self), enlargement(self))
            if self.track:
                self._paint_track(painter, self.track)

    def _paint_track(self, painter: QPainter, track: Track) -> None:
        charts, whole = self.charts(track)[: None if self.enlarged else 1], self._area
        height, self.scenes = whole.height() // len(charts), []
        self._curves = sum(len(chart.series) for chart in charts)
        while len(self._plots) < len(charts):
            self._plots.append(Plot(self))
        for index, (chart, plot) in enumerate(zip(charts, self._plots, strict=False)):
            scene = self._scene(chart, track, first=not index, last=chart is charts[-1])
            assert scene.axes
            top, log = index * height, scene.axes[1].log
            head = HEADING + (5 if self.enlarged else 0)
            area = QRectF(LEFT, top + head, whole.width(), height - head)
            plot.paint(painter, scene, Mapping.of(scene, scene.bounds, area), scene.marks)
            self.scenes.append(scene)
            heading = Heading(chart.name, plot.axes[1].note, self.step_name, self._scales(log=log))
            if index:
                painter.setPen(theme.colour("muted"))
                Writer(painter, TEXT_SIZE).write(heading.within(area.width()), LEFT, top + 12)
            else:
                self._paint_heading(painter, track, heading, [one.key for one in chart.series])
                self.scaled.emit(log, chart.extremes[0] > 0)

    def _scene(self, chart: Chart, track: Track, *, first: bool, last: bool) -> Scene:
        (steps, places), axis = self._ruler(), Axis("", whole=True)
        if not (self.enlarged and last):  # with no ticks the view box need not follow the run
            axis, places = NO_TICKS, [place / self._span for place in places]
        elif len(steps) > 2:
            axis = Axis("", tuple(f"{ceil(step):,}" for step in steps), tuple(places))

        def placed(one: Series) -> Series:
            xy = np.column_stack([np.interp(one.xy[:, 0], steps, places), one.xy[:, 1]])
            return replace(one, xy=xy, best=one.best and float(np.interp(one.best, steps, places)))

        marked = [track.at, *(step for step, _ in track.marks)]
        at, *edits = np.interp(marked, steps, places).tolist()
        chart = replace(chart, name="", series=[placed(one) for one in chart.series])
        scene = chart.scene(axis, places[-1], at, edits, log=self.log if first else None, fade=True)
        rules = [replace(r, x=float(np.interp(r.x, steps, places))) for r in self._rules(track)]
        return replace(scene, rules=rules)

    def _rules(self, track: Track) -> list[Rule]:
        return [Rule(track.at, "accent", opacity=0.4)]

    def _scales(self, *, log: bool) -> str:
        return ", log scale" if log else ""

    def _paint_heading(
        self, painter: QPainter, track: Track, heading: Heading, keys: list[Key]
    ) -> None:
        """The curve's name and, as room allows, its key, its reach and the latest live edit."""
        writer, right = Writer(painter, TEXT_SIZE), self._area.right()
        unstarted = "press Space to train" if track.trains else "nothing to train"
        reach = f"0 to {ceil(self._span):,}" if track.furthest else unstarted
        names = {f"— {key.label}": key.ink for key in keys if key.label}
        room = right - LEFT - sum(writer.width(name) + 10 for name in names)
        painter.setPen(theme.colour("muted"))
        least = writer.width(heading.name, LEAST_NAME) + writer.width(heading.note + heading.scales)
        if least + writer.width(reach) + 12 <= room:
            taken = writer.write(reach, right, 7, "right") + 12
            right, room = right - taken, room - taken
        self.title = heading.within(room)
        left = LEFT + writer.write(self.title, LEFT, 7) + 10
        for name, ink in names.items():
            if left + writer.width(name) <= right + 1:
                painter.setPen(theme.colour(ink))
                left += writer.write(name, left, 7) + 10
        earlier = [mark for mark in track.marks if mark[0] <= track.at]
        if earlier and right - left > 30:
            step, text = earlier[-1]
            width = writer.width(text, right - left)
            painter.setPen(theme.colour("warning"))
            start = max(left, min(self.x_of(step) - width / 2, right - width))
            writer.write(text, start, 7, room=right - left)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        track, x = self.track, event.position().x() / enlargement(self)
        if track is None:
            return
        steps, xs = self._pixel_ruler()
        step = float(np.interp(x, xs, steps))
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(step if step >= track.furthest else round(step))
            return
        edits = [text for at, text in track.marks if abs(self.x_of(at) - x) < 6][:5]
        lines = *self._readings(track, step), *edits, "Drag to rewind."
        self.setToolTip("<br>".join(f"<nobr>{escape(line)}</nobr>" for line in lines))

    def _readings(self, track: Track, step: float) -> list[str]:
        """What the curves say nearest to a step."""
        readings = []
        for chart in self.charts(track):
            for one in chart.series:
                at, value = one.nearest(step)
                name = f"{one.key.label} {chart.name}".strip()
                readings.append(f"{self.step_name} {at:,.0f}: {name} {figure(value)}")
        return readings
