"""pyqtgraph's axis, taught our categories, dates, long numbers and type."""

import math
from itertools import pairwise
from typing import Any

from pyqtgraph import AxisItem, DateAxisItem
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from chalkstep.engine.base.arithmetic import SUPERSCRIPTS, figure
from chalkstep.engine.data.dates import date_text
from chalkstep.engine.scene.geometry import Axis
from chalkstep.gui.base import theme
from chalkstep.gui.plot.text import Writer, elided, metrics

LEFT_MARGIN, BOTTOM_MARGIN = 54, 33
TICK_SIZE, TITLE_SIZE = 11, 12
DAY = 86_400  # seconds, in which pyqtgraph counts dates
CALENDAR = -700_000, 2_900_000  # the days from 1970 that have a year of four figures or fewer
LABEL_ROOM = {"left": 38, "right": 28}  # pixels between an upright axis and its title
OVERHANG = 7  # pixels that a label may stand out to the right of its axis
MOST_MARGIN, MOST_MEASURED = 110, 40  # pixels, and names


def left_margin(axis: Axis) -> int:
    """Wider for the names of categories."""
    widths = map(metrics(TICK_SIZE).horizontalAdvance, axis.names[:MOST_MEASURED])
    return min(MOST_MARGIN, max(LEFT_MARGIN, math.ceil(max(widths, default=0)) + 21))


class PlotAxis(DateAxisItem):  # type: ignore[misc]
    """The range of a log axis is in powers of ten. `note` says what was taken out of the labels."""

    def __init__(self, side: str) -> None:
        self._reach = QRectF()
        super().__init__(side, utcOffset=0)
        self.axis, self.note, self._upright = Axis(""), "", side != "bottom"
        self._labels: dict[float, str] = {}
        self._shown: object = None
        self._title = ""
        self.specs: Any = None  # its line, ticks and labels, as pyqtgraph lays them out
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=theme.font(TICK_SIZE), maxTickLevel=0, tickAlpha=255)
        self.setStyle(tickTextOffset=4 if self._upright else 3, autoExpandTextSpace=False)
        self.setPen(None)
        self.setZValue(-200)  # the grid lies under the view box

    def lay_out(self, axis: Axis, box: QRectF) -> None:
        """Work out the ticks now, since an exception while Qt paints an item ends the program."""
        self.setVisible(True)
        across = self.linkedView().size() if self.grid else None  # the grid's lines span it
        shown = axis, axis.floor, box, across, tuple(self.range), theme.current()
        if shown == self._shown:
            return
        if (muted := theme.colour("muted")) != self.textPen().color():
            self.setTextPen(QPen(muted))
            line = QColor(theme.current().grid) if self.grid else theme.colour("faint")
            self.setTickPen(QPen(line))
        if self.geometry() != box:
            self.setWidth(box.width()) if self._upright else self.setHeight(box.height())
            self.setGeometry(box)
        self.axis, self.note, self._reach = axis, "", QRectF(-1e4, -1e4, 2e4, 2e4)
        scratch = QImage(1, 1, QImage.Format.Format_RGB32)  # so that it leaves no trace in a file
        with QPainter(scratch) as measurer:
            self.specs = self.generateDrawSpecs(measurer)
        if self.specs and not self._upright:  # a label at the very end moves in, to stay whole
            for rect, _, text in self.specs[2]:
                half = metrics(TICK_SIZE).horizontalAdvance(text) / 2
                rect.translate(min(0.0, box.width() + OVERHANG - rect.center().x() - half), 0)
        spare = 40 if self.orientation == "left" else 18  # over a colour bar stands the legend
        room = box.height() + spare if self._upright else box.width()
        room -= metrics(TITLE_SIZE).horizontalAdvance(self.note)  # which must never be cut off
        self._title = elided(axis.title, TITLE_SIZE, room) + self.note if axis.title else ""
        self._shown = shown

    def linkToView(self, view: object) -> None:
        AxisItem.linkToView(self, view)  # an axis of dates would confine the view to the calendar

    def mapToDevice(self, point: QPointF) -> QPointF:
        """Ticks are chosen in unmagnified pixels, so that every device gets the same ones."""
        return point

    def boundingRect(self) -> QRectF:
        return self._reach

    def paint(self, painter: QPainter, *_: object) -> None:
        """Not by way of pyqtgraph's recording, which a file's resolution would scale."""
        self.drawPicture(painter, *self.specs)
        if self._title:  # as plain text, which pyqtgraph's label is not, in a file either
            size = self.size()
            painter.setPen(theme.colour("text"))
            writer = Writer(painter, TITLE_SIZE)
            if self._upright:
                x = 8 if self.orientation == "left" else size.width() - 6
                painter.translate(x, round(size.height() / 2))
                painter.rotate(-90)
                writer.write(self._title, 0, 0, "centre")
            else:
                writer.write(self._title, size.width() / 2, 25, "centre")

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        (low, high), axis = sorted((low, high)), self.axis
        if axis.names:
            self._labels = self._named(low, high, size)
        elif axis.dates and CALENDAR[0] < low < high - 1 / DAY < CALENDAR[1]:
            self._labels = self._dated(low, high, size)
        elif axis.log and high - low >= 1:
            self._labels = self._powers(low, high, size)
        elif axis.log:
            numbers = self._numbered(10**low, 10**high, size)
            self._labels = {math.log10(value): text for value, text in numbers.items()}
        else:
            self._labels = self._numbered(low, high, size)
        return [(1.0, [at for at in self._labels if axis.floor is None or at > axis.floor])]

    def tickStrings(self, values: list[float], *_: float) -> list[str]:
        return [self._labels[value] for value in values]

    def _gap(self, size: float) -> float:
        """The fewest pixels between ticks."""
        return min(14 if self.axis.names else 48, 8 + size / 9) if self._upright else 48

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        axis, apart = self.axis, size / (high - low)
        if axis.names and apart >= (14 if self._upright else 18):
            return [(1, 0)]
        # pyqtgraph's round step is between 1/5.6 and 1/2.25 of the span that it is given.
        step = AxisItem.tickSpacing(self, 0, 5.6 * self._gap(size) / apart, 1)[0][0]
        whole = (axis.whole or axis.log) and abs(self.range[1] - self.range[0]) >= 1
        return [(max(step, 1) if whole else step, 0)]

    def _even(self, low: float, high: float, size: float) -> tuple[float, list[float]]:
        step, values = AxisItem.tickValues(self, low, high, size)[0]
        return step, [value for value in values if value <= high]

    def _numbered(self, low: float, high: float, size: float) -> dict[float, str]:
        """Where long numbers would not fit, a common offset goes to the note."""
        step, values = self._even(low, high, size)
        reach = max(abs(low), abs(high))
        if reach / step < 1e8:
            labels = self._less(0.0, values, step, reach)
            widest = max(map(metrics(TICK_SIZE).horizontalAdvance, labels.values()), default=0)
            room = LABEL_ROOM.get(self.orientation, size * step / (high - low) - 4)
            if reach / step <= 5000 or widest <= room:
                return labels
        return self._less(values[0] if values else 0.0, values, step, high - low)

    def _less(
        self, offset: float, values: list[float], step: float, reach: float
    ) -> dict[float, str]:
        """Labels without the offset, and without a power of ten if they `reach` far."""
        short = step >= 1e-3 and reach < (1e7 if self.axis.whole else 1e4)
        power = 0 if short else 3 * math.floor(math.log10(reach) / 3)
        notes = ["×10" + str(power).translate(SUPERSCRIPTS)] if power else []
        if offset:
            notes.append(f"from {figure(offset, 15)}")
        self.note = f"  ({', '.join(notes)})" if notes else ""
        return {v: figure(round((v - offset) / step) * step / 10.0**power, 10) for v in values}

    def _named(self, low: float, high: float, size: float) -> dict[float, str]:
        names, (step, places) = self.axis.names, self._even(low, high, size)
        if self.axis.places:
            return dict(zip(self.axis.places, names, strict=True))
        room = left_margin(self.axis) - 20 if self._upright else step * size / (high - low) - 4
        return {
            at: elided(names[int(at)], TICK_SIZE, room) for at in places if 0 <= at < len(names)
        }

    def _dated(self, low: float, high: float, size: float) -> dict[float, str]:
        """Years, and if there is room months, days or hours. The note has the first full date."""
        self.fontMetrics, labels = metrics(TICK_SIZE), dict[float, str]()
        for spacing, seconds in super().tickValues(low * DAY, high * DAY, 0.8 * size):
            inside = [second for second in seconds if low <= second / DAY <= high]
            texts = super().tickStrings(inside, 1, spacing)
            finer = {
                second / DAY: text for second, text in zip(inside, texts, strict=True)
            } | labels
            if len(finer) * (16 if self._upright else 36) > size and len(labels) > 1:
                break
            labels = finer
        # The last days of a month may be ticked too close to the next one's name.
        for day, following in pairwise(sorted(labels)):
            if (following - day) * size < (12 if self._upright else 22) * (high - low):
                del labels[day]
        if labels and high - low < 730:
            self.note = f"  (from {date_text(min(labels))})"
        return labels

    def _powers(self, low: float, high: float, size: float) -> dict[float, str]:
        """Powers of ten: every few of them, or with 2 and 5 or 3 times each between."""
        _, values = self._even(low, high, size)
        room = size / (high - low) / self._gap(size)
        leads = (2, 5) if room > 2.4 else (3,) if room > 1.8 else ()
        [(_, between)] = self.logTickValues(low, high, size, [])
        values += [value for value in between if round(10 ** (value % 1)) in leads]
        texts = self.logTickStrings(values, 1, 1)
        return {
            value: figure(10**value) if -3 <= value < 4 else text.replace("0.0001", "10⁻⁴")
            for value, text in zip(values, texts, strict=True)
        }
