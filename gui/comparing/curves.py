"""The timeline bar with every run's curve on it, and the forks marked."""

from collections.abc import Mapping as Named
from collections.abc import Sequence
from time import perf_counter

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QMouseEvent, QPainter

from engine.arithmetic import figure
from engine.arrays import Floats
from engine.comparing.sheet import Entry, Sheet
from engine.scene.geometry import Rect
from engine.session import Track
from engine.timeline.pace import PACES
from gui import theme
from gui.comparing import INKS
from gui.panels.scrubber import LOG_RATIO, SHORTEST_SPAN, TEXT_SIZE, Scrubber
from gui.panels.timeline_bar import TimelineBar
from gui.views.mapping import Mapping
from gui.views.markers import draw_marker
from gui.views.painter import line_pen
from gui.views.text import Writer

REPAINT_SECONDS = 0.05  # at speed, when the canvases need the time more than the curves do


class Overlay(Scrubber):
    """Curves share a scale only if they measure the same thing."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self.title = ""

    @property
    def step_name(self) -> str:
        """What the runs call a step, if they agree."""
        frames = [entry.frame for entry in self.entries]
        names = {frame.algorithm.step_name_for(frame.settings) for frame in frames}
        return names.pop() if len(names) == 1 else "step"

    def curves(self) -> tuple[dict[str, Floats], str, bool]:
        """By letter, rows of a step and one or two values; their name; whether they compare."""
        frames = {entry.letter: entry.frame for entry in self.entries}
        tracks = {letter: frame.track for letter, frame in frames.items() if frame.track}
        losses = {track.loss_name if len(track.checks) else "" for track in tracks.values()}
        if len(losses) == 1 and (loss := losses.pop()):
            checks = {letter: track.checks.rows for letter, track in tracks.items()}
            return checks, f"validation {loss} (training is pale)", True
        curves = {k: np.column_stack([track.steps, track.values]) for k, track in tracks.items()}
        algorithms = dict.fromkeys(frames[letter].algorithm for letter in tracks)
        name = ", ".join(dict.fromkeys(algorithm.curve_name for algorithm in algorithms))
        return curves, name, len(algorithms) == 1

    def _paint_track(self, painter: QPainter, track: Track) -> None:
        area, x, span = self._area, self.x_of(track.at), max(SHORTEST_SPAN, track.furthest)
        curves, name, comparable = self.curves()
        every = np.concatenate([curve[:, 1:].ravel() for curve in curves.values()])
        log = comparable and every.min() > 0 and every.max() > LOG_RATIO * every.min()
        painter.setPen(line_pen(theme.colour("muted"), 1.0))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom() + 2))
        for letter, curve in reversed(curves.items()):  # a shared past has the first run's colour
            values = every if comparable else curve[:, 1:]
            low, high = np.log([values.min(), values.max()]) if log else _range(values)
            mapping = Mapping(Rect(0, span, low, high), area)
            for index in range(1, curve.shape[1]):
                heights = np.log(curve[:, index]) if log else curve[:, index]
                pixels = mapping.pixels(np.column_stack([curve[:, 0], heights]))
                painter.setOpacity(1.0 if index == curve.shape[1] - 1 else 0.3)
                self._paint_curve(painter, pixels, INKS[letter], x)
            at = min(x, pixels[-1, 0])
            dot = QPointF(at, float(np.interp(at, pixels[:, 0], pixels[:, 1])))
            draw_marker(painter, dot, "circle", INKS[letter], 9)

        self.title = f"{name} by {self.step_name}"
        self.title += ", log scale" if log else "" if comparable else ", each to its own scale"
        reach = f"0 to {int(span):,}" if track.furthest else "press Space to train"
        writer = Writer(painter, TEXT_SIZE)
        painter.setPen(theme.colour("muted"))
        room = area.width() - writer.write(reach, area.right(), 7, "right") - 12
        writer.write(self.title, area.left(), 7, room=room)
        for at in {round(self.x_of(step)) for step, _ in track.marks}:
            draw_marker(painter, QPointF(at, area.bottom() + 2), "circle", "warning", 6)
        self._paint_forks(painter, writer)

    def _paint_forks(self, painter: QPainter, writer: Writer) -> None:
        area = self._area
        forks = [(entry.letter, entry.fork) for entry in self.entries if entry.fork]
        for index, (letter, fork) in enumerate(forks):
            x, y = round(self.x_of(fork.step)) + 0.5, area.top() + 6 + 14 * index
            painter.setPen(line_pen(theme.colour(INKS[letter]), 1.4, dashed=True))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom() + 2))
            text = f"{letter} forks from {fork.parent}"
            width = writer.width(text) + 8
            left = x - width - 2 if x - width > area.left() else x + 2
            painter.fillRect(QRectF(left, y - 7, width, 14), theme.colour("paper", 0.8))
            writer.write(text, left + 4, y)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton or self.track is None:
            super().mouseMoveEvent(event)
            return
        x = event.position().x()
        step, lines = (x - self.x_of(0)) / (self.x_of(1) - self.x_of(0)), []
        for letter, curve in self.curves()[0].items():
            at, *_, value = curve[np.abs(curve[:, 0] - step).argmin()]
            lines.append(f"{letter} at step {at:,.0f}: {figure(value)}")
        lines += [text for at, text in self.track.marks if abs(self.x_of(at) - x) < 6][:5]
        self.setToolTip("\n".join([*lines, "Drag to rewind."]))


class CompareBar(TimelineBar):
    """Taller than the usual bar, as it has more curves to tell apart."""

    def __init__(self, actions: Named[str, QAction]) -> None:
        super().__init__(actions)
        self.overlay, layout = Overlay(), self.layout()
        assert layout is not None
        layout.replaceWidget(self.scrubber, self.overlay)
        self.scrubber.hide()
        self.scrubber = self.overlay
        self.setFixedHeight(116)
        self._due = 0.0

    def show_sheet(self, sheet: Sheet, pace: int, *, playing: bool) -> None:
        now = perf_counter()
        if playing and PACES[pace].steps and now < self._due:
            return
        self._due, self.overlay.entries = now + REPAINT_SECONDS, sheet.entries
        self.show_frame(sheet.lead, pace, playing=playing)


def _range(values: Floats) -> tuple[float, float]:
    low, high = min(0.0, float(values.min())), float(values.max())
    return low, high if high > low else low + 1
