"""A real window for benchmarks, which notes when each new frame has been painted.

It is 1280 × 800 unless, say, `WINDOW=1920x1080`.
"""

import os
import statistics
from itertools import pairwise
from time import perf_counter, thread_time

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.timeline.pace import PACES
from chalkstep.gui.app import MainWindow, configure


def gaps_between(times):
    return [1000 * (after - before) for before, after in pairwise(times)]


class Stage:
    def __init__(self):
        self.application = QApplication.instance() or QApplication([])
        configure(self.application)

    def __enter__(self):
        self.window = window = MainWindow()
        self.painted, self.repainted, self._shown, self.effort = [], [], None, ""
        self.watch(window.canvas)
        window.resize(*map(int, os.environ.get("WINDOW", "1280x800").split("x")))
        window.show()
        self.wait(lambda: window.frame)
        return self

    def __exit__(self, *_):
        self.window.requests.stop()
        self.window.requests.worker.stop(30)
        self.window.hide()

    def watch(self, canvas):
        """Only a frame in which the canvas has another scene counts."""

        def note(painter):
            type(canvas).paint_over(canvas, painter)
            self.repainted.append(perf_counter())
            if canvas.scene is not self._shown:
                self._shown = canvas.scene
                self.painted.append(perf_counter())

        canvas.paint_over = note

    def _worker_seconds(self):
        answers = []
        self.window.requests.ask(lambda _: thread_time(), answers.append)
        self.wait(lambda: answers)
        return answers[0]

    def wait(self, condition):
        """Run the event loop, sleeping as the application does, until the condition holds."""
        heartbeat = QTimer(interval=20)
        heartbeat.start()
        while not condition():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def rest(self, seconds):
        until = perf_counter() + seconds
        self.wait(lambda: perf_counter() > until)

    def settle(self):
        self.wait(lambda: self.window.requests.idle)
        self.application.processEvents()

    def load(self, name, dataset=None, changes=None):
        controller = self.window.controller
        controller.choose_algorithm(name, changes or {}, algorithm_named(name).example)
        if dataset:
            self.window.document.load(dataset)
        self.settle()

    def command(self, name):
        """Milliseconds from a command until its frame is painted across the whole window."""
        before, began = self.window.frame, perf_counter()
        self.window.commands[name].trigger()
        self.wait(lambda: self.window.frame is not before and self.window.requests.idle)
        self.window.update()
        self.wait(lambda: self.window.canvas.scene is self._shown)
        self.application.processEvents()
        taken = 1000 * (perf_counter() - began)
        self.wait(lambda: not (self.window.canvas.gliding or self.window.train.model.view.gliding))
        return taken

    def play(self, seconds=2.0, flat_out=True):
        """Milliseconds between new frames while playing. A run that ends is played again.

        `effort` then says how fast it trained, and what each thread did for a frame.
        """
        window, play = self.window, self.window.commands["play"].trigger
        bar, ended = window.workspace.bar or window.bar, False
        bar.speed.setValue(len(PACES) - (1 if flat_out else 3))
        play()
        self.rest(0.5)
        worker, gui = self._worker_seconds(), thread_time()
        self.painted.clear()
        began, at = perf_counter(), bar.scrubber.track.at

        def enough():
            return perf_counter() > began + seconds and len(self.painted) > 2

        while not enough():
            if window.requests.idle:
                play()
                ended = True
            self.wait(lambda: window.requests.idle or enough())
        gaps, track = gaps_between(self.painted), bar.scrubber.track
        speed, gui = (track.at - at) / (perf_counter() - began), thread_time() - gui
        each = 1000 / len(self.painted)
        worker = self._worker_seconds() - worker
        self.effort = f"{worker * each:.1f} ms on the worker, {gui * each:.1f} on the GUI thread"
        if not ended:
            self.effort += f"; {speed:,.1f} steps ({speed * track.parts:,.0f} parts) a second"
        window.commands["start"].trigger()
        self.settle()
        return gaps

    def scrub(self):
        """Milliseconds from each move along the curve until its frame is painted."""
        scrubber, furthest = self.window.bar.scrubber, self.window.frame.track.furthest
        xs = [scrubber.x_of(furthest * (i * 0.618 % 1)) for i in range(1, 21)]
        return self._follow(scrubber, [QPoint(round(x), 40) for x in xs])

    def drag(self):
        """Milliseconds between frames while a point is dragged by a mouse that reports every 8."""
        canvas, start = self.window.canvas, self.point()
        if start is None:
            return []
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
        self.settle()
        path = [start + QPoint(5 + i, i // 3) for i in range(120)]
        mouse = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
        mouse.timeout.connect(lambda: path and QTest.mouseMove(canvas, path.pop()))
        mouse.start()
        self.repainted.clear()
        self.wait(lambda: not path)
        times = gaps_between(self.repainted)
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=start)
        self.settle()
        return times

    def refit(self):
        """Milliseconds from each move of a point until the model that it gives is painted."""
        start = self.point()
        if start is None:
            return []
        return self._follow(self.window.canvas, [start + QPoint(5 * i, 2 * i) for i in range(21)])

    def point(self):
        """The pixel of a point, with the tool to move it; None if the canvas has no points."""
        canvas = self.window.canvas
        points = [mark for mark in canvas.scene.marks if mark.pick == "point"]
        if not points or canvas.scene.click or not self.window.controller.has_points:
            return None
        self.window.commands["move"].trigger()
        return QPoint(*canvas.mapping.pixels(points[0].xy[0]).round().astype(int).tolist())

    def _follow(self, widget, path, seconds=3.0):
        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=path[0])
        self.settle()
        times, until = [], perf_counter() + seconds
        for pixel in path[1:]:
            began = perf_counter()
            QTest.mouseMove(widget, pixel)
            self.wait(lambda: self.window.requests.idle and self.window.canvas.scene is self._shown)
            times.append(1000 * (perf_counter() - began))
            if perf_counter() > until:
                break
        QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=path[-1])
        self.settle()
        return times

    def row(self, work, gaps, rate):
        """For the latest `play`."""
        note = f"{1000 / statistics.mean(gaps):.0f} frames a second; worst {max(gaps):.0f} ms"
        return {
            "work": work,
            "ours_ms": statistics.median(gaps),
            "peer": None,
            "peer_ms": None,
            "target": f"{rate} frames a second",
            "note": f"{note}; {self.effort}",
        }
