"""The table of scores and compute time, a row for each run."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.features.compare.report import Entry
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import enlargement
from chalkstep.gui.plot.text import Writer
from chalkstep.gui.tabs.compare.cards import paint_badge

ROW, EDGE = 21, 4
REACHED, TIME = "reached", "compute time"
TIP = (
    "<p>Scores are for the model as it stands. The test rows stay covered here. Compute time is "
    "the processor's time to reach this step, with the validation curve but not the drawing.</p>"
)


class ScoreTable(QWidget):
    """`rows` has each run's cells by their headings. A click selects the run."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, dict[str, str]] = {}
        self._names: dict[str, str] = {}
        self._active = ""
        self.setToolTip(TIP)
        self.setAccessibleName("Scores")

    def show_entries(self, entries: Sequence[Entry], active: str) -> None:
        names = {entry.letter: entry.name for entry in entries}
        rows = {
            entry.letter: {REACHED: entry.progress, **entry.scores, TIME: _time(entry.seconds)}
            for entry in entries
        }
        if (rows, names, active) != (self.rows, self._names, self._active):
            self.rows, self._names, self._active = rows, names, active
            self._fit()
            self.update()

    @property
    def _width(self) -> float:
        """Before enlargement."""
        return self.width() / enlargement(self)

    def _fit(self) -> None:
        self.setFixedHeight(round((ROW * (len(self.rows) + 1) + 2 * EDGE) * enlargement(self)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = int((event.position().y() / enlargement(self) - EDGE) // ROW) - 1
        if 0 <= index < len(self.rows):
            self.chosen.emit(list(self.rows)[index])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("paper"))
            painter.drawRoundedRect(self.rect(), 8, 8)
            painter.scale(enlargement(self), enlargement(self))
            heights = {letter: EDGE + ROW * (i + 1.5) for i, letter in enumerate(self.rows)}
            for letter, y in heights.items():
                if letter == self._active:
                    band = QRectF(EDGE, y - ROW / 2, self._width - 2 * EDGE, ROW)
                    painter.fillRect(band, theme.colour("faint", 0.35))
                paint_badge(painter, letter, 18, y)
            writer, right = Writer(painter, 12), self._width - 12
            for heading, width in reversed(self._widths(writer).items()):
                painter.setPen(theme.colour("muted"))
                writer.write(heading, right, EDGE + ROW / 2, "right", width - 8)
                painter.setPen(theme.colour("text"))
                for letter, y in heights.items():
                    writer.write(self.rows[letter].get(heading, "–"), right, y, "right", width - 8)
                right -= width
            for letter, y in heights.items():
                writer.write(self._names[letter], 32, y, room=right - 32)

    def _widths(self, writer: Writer) -> dict[str, float]:
        """By heading, from the left. They leave some room for the names."""
        headings = dict.fromkeys(heading for row in self.rows.values() for heading in row)
        widths = {heading: max(80.0, writer.width(heading) + 20) for heading in headings}
        widths.pop(TIME, None)
        widths |= {REACHED: 200.0, TIME: 104.0}
        share = min(1.0, (self._width - 150) / sum(widths.values()))
        return {heading: width * share for heading, width in widths.items()}


def _time(seconds: float) -> str:
    return f"{figure(seconds, 3)} s" if seconds >= 1 else f"{figure(1000 * seconds, 2)} ms"
