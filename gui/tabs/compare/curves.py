"""The timeline bar with every run's curve on it, and the forks marked."""

from collections.abc import Mapping, Sequence
from math import ceil
from time import perf_counter

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QAction, QPainter

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.features.compare.report import Entry, Sheet
from chalkstep.engine.session.frame import Track
from chalkstep.engine.timeline.pace import PACES
from chalkstep.gui.base import theme
from chalkstep.gui.panels.scrubber import LOG_RATIO, TEXT_SIZE, Scrubber, on_curve
from chalkstep.gui.panels.timeline_bar import TimelineBar
from chalkstep.gui.plot.markers import draw_marker
from chalkstep.gui.plot.painter import line_pen
from chalkstep.gui.plot.text import Writer
from chalkstep.gui.tabs.compare import INKS

REPAINT_SECONDS = 0.05  # at speed, when the canvases need the time more than the curves do
LEAST_SHARE = 0.15  # of the width, for the steps before a fork
FORK_LINE = 13  # pixels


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

    def _ruler(self) -> tuple[list[float], list[float]]:
        """However long the runs grow, the stretch before each fork keeps room to be seen."""
        area, span = self._area, self._span
        steps, shares = [0.0], [0.0]
        for step in sorted({entry.fork.step for entry in self.entries if entry.fork}):
            even = shares[-1] + (1 - shares[-1]) * (step - steps[-1]) / max(1e-9, span - steps[-1])
            if 0 < step < span and even < shares[-1] + LEAST_SHARE < 1 - LEAST_SHARE:
                steps.append(step)
                shares.append(shares[-1] + LEAST_SHARE)
        return [*steps, span], [area.left() + area.width() * share for share in (*shares, 1)]

    @property
    def _area(self) -> QRectF:
        """Under the curves is a line for the forks' names."""
        forked = any(entry.fork for entry in self.entries)
        return super()._area.adjusted(0, 0, 0, -FORK_LINE * forked)

    def _paint_track(self, painter: QPainter, track: Track) -> None:
        area, x = self._area, self.x_of(track.at)
        curves, name, comparable = self.curves()
        every = np.concatenate([curve[:, 1:].ravel() for curve in curves.values()])
        log = comparable and every.min() > 0 and every.max() > LOG_RATIO * every.min()
        painter.setPen(line_pen(theme.colour("muted"), 1.0))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom() + 2))
        for letter, curve in reversed(curves.items()):  # a shared past has the first run's colour
            values = every if comparable else curve[:, 1:]
            low, high = values.min(), values.max()
            low, high = np.log([low, high]) if log else (min(0.0, low), high)
            for index in range(1, curve.shape[1]):
                heights = np.log(curve[:, index]) if log else curve[:, index]
                pixels = self._pixels(curve[:, 0], heights, low, high)
                painter.setOpacity(1.0 if index == curve.shape[1] - 1 else 0.3)
                self._paint_curve(painter, pixels, INKS[letter], x)
            draw_marker(painter, on_curve(pixels, min(x, pixels[-1, 0])), "circle", INKS[letter], 9)

        self.title = f"{name} by {self.step_name}"
        self.title += ", log scale" if log else "" if comparable else ", each to its own scale"
        if len(self._ruler()[0]) > 2:
            self.title += ", stretched before the fork"
        writer = Writer(painter, TEXT_SIZE)
        room = self._paint_reach(painter, writer, track) - area.left()
        writer.write(self.title, area.left(), 7, room=room)
        for at in {round(self.x_of(step)) for step, _ in track.marks}:
            draw_marker(painter, QPointF(at, area.bottom() + 2), "circle", "warning", 6)
        self._paint_forks(painter, writer)

    def _paint_forks(self, painter: QPainter, writer: Writer) -> None:
        """Each is named under the curves, as near to its line as the others allow."""
        area = self._area
        forks = sorted((e.fork.step, e.letter, e.fork.parent) for e in self.entries if e.fork)
        texts = [
            f"{letter} forks from {parent} at {self.step_name} {ceil(step):,}"
            for step, letter, parent in forks
        ]
        if sum(writer.width(text) + 12 for text in texts) > area.width():
            texts = [f"{letter} at {ceil(step):,}" for step, letter, _ in forks]
        widths, free = [writer.width(text) + 12 for text in texts], area.left()
        for index, (step, letter, _) in enumerate(forks):
            x = round(self.x_of(step)) + 0.5
            painter.setPen(line_pen(theme.colour(INKS[letter]), 1.4, dashed=True))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom() + 5))
            left = max(free, min(x - 4, area.right() + 12 - sum(widths[index:])))
            writer.write(texts[index], left, area.bottom() + FORK_LINE)
            free = left + widths[index]

    def _readings(self, track: Track, step: float) -> list[str]:
        nearest = {
            letter: curve[np.abs(curve[:, 0] - step).argmin()]
            for letter, curve in self.curves()[0].items()
        }
        return [
            f"{letter} at {self.step_name} {at:,.0f}: {figure(value)}"
            for letter, (at, *_, value) in nearest.items()
        ]


class CompareBar(TimelineBar):
    """Taller than the usual bar, as it has more curves to tell apart."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        overlay = Overlay()
        super().__init__(actions, overlay, height=116)
        self.overlay = overlay
        self._due = 0.0

    def show_sheet(self, sheet: Sheet, pace: int, *, playing: bool) -> None:
        now = perf_counter()
        if playing and PACES[pace].steps and now < self._due:
            return
        self._due, self.overlay.entries = now + REPAINT_SECONDS, sheet.entries
        self.show_frame(sheet.lead, pace, playing=playing)
