"""The timeline bar with every run's curve on it, and the forks marked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, inf

import numpy as np
from PySide6.QtGui import QAction, QPainter

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.features.compare.report import Entry, Sheet
from chalkstep.engine.scene.curves import Chart, Series
from chalkstep.engine.scene.marks import Key, Rule
from chalkstep.engine.session.frame import Track
from chalkstep.engine.timeline.checks import Checks
from chalkstep.gui.base import theme
from chalkstep.gui.panels.scrubber import TEXT_SIZE, Heading, Scrubber
from chalkstep.gui.panels.timeline_bar import TimelineBar
from chalkstep.gui.plot.text import Writer
from chalkstep.gui.tabs.compare import INKS

LEAST_SHARE = 0.15  # of the width, for the steps before a fork
FORK_LINE = 13  # pixels


class Overlay(Scrubber):
    """Curves share a scale only if they measure the same thing."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()

    def show_track(self, track: Track | None, step_name: str, *, racing: bool = False) -> None:
        """A step has a name only if the runs agree on it."""
        frames = [entry.frame for entry in self.entries]
        names = {frame.algorithm.step_name_for(frame.settings) for frame in frames}
        super().show_track(track, step_name if len(names) == 1 else "step", racing=racing)

    def _own_curves(self) -> tuple[dict[Entry, Chart], bool]:
        """Each run's losses if all measure the same one, or else its curve; and if they compare."""
        tracks = {entry: entry.frame.track for entry in self.entries if entry.frame.track}
        losses = {track.loss_name if len(track.checks) else "" for track in tracks.values()}
        if len(losses) == 1 and losses.pop():
            return {entry: track.charts()[0] for entry, track in tracks.items()}, True
        own = {e: replace(track, checks=Checks()).charts()[0] for e, track in tracks.items()}
        return own, len({entry.frame.algorithm for entry in tracks}) == 1

    def chart(self, *, named: bool = False) -> Chart:
        """Only a `named` one has a legend; in the window the cards are that."""
        charts, comparable = self._own_curves()
        series, name = [], ", ".join(dict.fromkeys(chart.name for chart in charts.values()))
        for entry, chart in charts.items():
            *training, own = chart.series
            top = 1.0 if comparable else max(np.abs(chart.extremes)) or 1.0
            key = Key(f"{entry.letter}: {entry.name}" if named else "", INKS[entry.letter])
            series.append(Series(key, own.xy / (1, top)))
            series += [Series(Key("", key.ink), one.xy, pale=True, dot=False) for one in training]
        if not comparable:
            return Chart(f"{name}, as a share of each run’s highest", series, inf)
        paired = len(series) > len(charts)
        name = f"validation {name} (pale: training)" if paired else name
        return Chart(name, series, from_zero=any(chart.from_zero for chart in charts.values()))

    def charts(self, track: Track) -> list[Chart]:
        return [self.chart()]

    def _ruler(self) -> tuple[list[float], list[float]]:
        """However long the runs grow, the stretch before each fork keeps room to be seen."""
        span, steps, shares = self._span, [0.0], [0.0]
        for step in sorted({entry.fork.step for entry in self.entries if entry.fork}):
            even = shares[-1] + (1 - shares[-1]) * (step - steps[-1]) / max(1e-9, span - steps[-1])
            if 0 < step < span and even < shares[-1] + LEAST_SHARE < 1 - LEAST_SHARE:
                steps.append(step)
                shares.append(shares[-1] + LEAST_SHARE)
        return [*steps, span], [span * share for share in (*shares, 1)]

    @property
    def _foot(self) -> int:
        """Under the curves is a line for the forks' names."""
        return super()._foot + (FORK_LINE if any(entry.fork for entry in self.entries) else 0)

    def _rules(self, track: Track) -> list[Rule]:
        forks = [Rule(e.fork.step, INKS[e.letter], dashed=True) for e in self.entries if e.fork]
        return [Rule(track.at), *forks]

    def _scales(self, *, log: bool) -> str:
        stretched = ", stretched before the fork" if len(self._ruler()[0]) > 2 else ""
        return super()._scales(log=log) + stretched

    def _paint_heading(
        self, painter: QPainter, track: Track, heading: Heading, keys: list[Key]
    ) -> None:
        """Each fork is named under the curves, as near to its line as the others allow."""
        super()._paint_heading(painter, replace(track, marks=()), heading, keys)
        area, writer = self._area, Writer(painter, TEXT_SIZE)
        forks = sorted((e.fork.step, e.letter, e.fork.parent) for e in self.entries if e.fork)
        texts = [
            f"{letter} forks from {parent} at {self.step_name} {ceil(step):,}"
            for step, letter, parent in forks
        ]
        if sum(writer.width(text) + 12 for text in texts) > area.width():
            texts = [f"{letter} at {ceil(step):,}" for step, letter, _ in forks]
        widths, free = [writer.width(text) + 12 for text in texts], area.left()
        for index, (step, letter, _) in enumerate(forks):
            painter.setPen(theme.colour(INKS[letter]))
            left = max(free, min(self.x_of(step) - 4, area.right() + 12 - sum(widths[index:])))
            writer.write(texts[index], left, area.bottom() + self._foot - 7)
            free = left + widths[index]

    def _readings(self, track: Track, step: float) -> list[str]:
        readings = []
        for entry, chart in self._own_curves()[0].items():
            at, value = chart.series[-1].nearest(step)
            readings.append(f"{entry.letter} at {self.step_name} {at:,.0f}: {figure(value)}")
        return readings


class CompareBar(TimelineBar):
    """Taller than the usual bar, as it has more curves to tell apart."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        overlay = Overlay()
        super().__init__(actions, overlay, height=116)
        self.overlay = overlay

    def show_sheet(self, sheet: Sheet, pace: int, *, playing: bool) -> None:
        self.overlay.entries = sheet.entries
        self.show_frame(sheet.lead, pace, playing=playing)
