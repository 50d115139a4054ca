"""The longest that the window goes without answering, from a first launch with nothing compiled.

A timer asks to run every few milliseconds, and the longest wait during each action is kept.
"""

import os
import tempfile
from time import perf_counter

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from chalkstep.engine.algorithms import MODULES
from chalkstep.engine.data.bundled import BUNDLED
from chalkstep.engine.data.generated import generate
from chalkstep.gui import tabs
from chalkstep.gui.features.preloading import preload_soon
from tests.benchmarks.stage import Stage

BEAT_MS = 4
COMMANDS = "data", "export", "lessons", "keys", "fork", *["dark", "present", "quiz"] * 2
KEYS = "next", "step", "step-back", "start", "reset", "reseed", "zoom-in", "fit", "undo", "redo"


class Watch:
    def __init__(self, stage):
        self.stage, self.worst = stage, {}
        self._doing, self._beat = ("First launch", "network"), None
        self._timer = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._note)
        self._timer.start()

    def _note(self):
        now = perf_counter()
        gap, self._beat = 1000 * (now - (self._beat or now)), now
        self.worst[self._doing] = max(gap, self.worst.get(self._doing, 0))

    def during(self, kind, name, act, *arguments):
        self._doing, self._beat = (kind, name), perf_counter()
        act(*arguments)
        self.stage.rest(0.2)
        self.stage.wait(lambda: not self.stage.window.requests.slow)
        self.stage.rest(0.2)
        for widget in QApplication.topLevelWidgets():
            if widget is not self.stage.window:
                widget.close()

    def rows(self):
        for kind in dict.fromkeys(kind for kind, _ in self.worst):
            gaps = [(ms, name) for (each, name), ms in self.worst.items() if each == kind]
            gaps.sort(reverse=True)
            yield {
                "work": f"Longest stall: {kind}",
                "ours_ms": gaps[0][0],
                "peer": None,
                "peer_ms": None,
                "target": "100 ms",
                "note": ", ".join(f"{name} {ms:.0f}" for ms, name in gaps[:4]),
            }


def tour(stage, watch):
    window = stage.window

    def try_algorithm(name):
        window.controller.choose_algorithm(name)
        stage.settle()
        stage.play(0.3)

    def visit_tabs(kind):
        for title in (*tabs.MODULES, tabs.TRAIN):
            watch.during(kind, title, window.open_tab, title)

    visit_tabs("Opening a tab")
    for name in COMMANDS:
        watch.during("Dialogs and modes", name, window.commands[name].trigger)
    window.open_tab(tabs.TRAIN)
    for name in MODULES:
        watch.during("First use of an algorithm", name, try_algorithm, name)
    stage.load("k-means")
    for name in BUNDLED:
        watch.during("Choosing bundled data", name, window.picker.bundled.emit, name)
    stage.load("network")
    million = generate("moons", 1_000_000)
    watch.during("A million points", "loading", window.document.load, million)
    watch.during("A million points", "dragging", stage.drag)
    for name in KEYS:
        watch.during("A million points", name, window.commands[name].trigger)
    visit_tabs("A million points")


def measure():
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        stage = Stage()
        watch = Watch(stage)
        with stage:
            preloading = preload_soon(stage.window)
            stage.wait(lambda: not preloading.running)
            tour(stage, watch)
    return list(watch.rows())
