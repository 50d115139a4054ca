"""The longest that the window goes without answering.

A timer asks to run every few milliseconds, and the longest wait during each action is kept.
With the part `algorithms`, which takes minutes, it begins with nothing compiled.
"""

import os
import tempfile
from functools import partial
from time import perf_counter

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from chalkstep.engine.algorithms import MODULES
from chalkstep.engine.data.bundled import BUNDLED
from chalkstep.engine.data.generated import generate
from chalkstep.gui import tabs
from chalkstep.gui.features.preloading import AFTER_MS, preload_soon
from tests.benchmarks.stage import Stage

BEAT_MS = 4
COMMANDS = "data", "export", "lessons", "keys", "fork", *["present", "dark", "quiz"] * 2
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
        if self._doing:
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
        self._doing = None  # setting up the next action is not its stall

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


def visit_tabs(stage, watch, kind="Opening a tab"):
    for title in (*tabs.MODULES, tabs.TRAIN):
        watch.during(kind, title, stage.window.open_tab, title)


def use_modes(stage, watch):
    for name in COMMANDS:
        watch.during("Dialogs and modes", name, stage.window.commands[name].trigger)
    stage.window.open_tab(tabs.TRAIN)


def try_algorithms(stage, watch, kind="First use of an algorithm", names=MODULES):
    def play(name):
        stage.window.controller.choose_algorithm(name)
        stage.settle()
        stage.play(0.1)

    for name in names:
        watch.during(kind, name, play, name)


def choose_data(stage, watch):
    stage.load("k-means")
    for name in BUNDLED:
        watch.during("Choosing bundled data", name, stage.window.picker.bundled.emit, name)


def use_a_million(stage, watch):
    window, million = stage.window, generate("moons", 1_000_000)
    stage.load("network")
    watch.during("A million points", "loading", window.document.load, million)
    watch.during("A million points", "dragging", stage.drag)
    for name in KEYS:
        watch.during("A million points", name, window.commands[name].trigger)
    visit_tabs(stage, watch, "A million points")


PARTS = {
    "tabs": visit_tabs,
    "modes": use_modes,
    "torch": partial(try_algorithms, kind="First use of PyTorch", names=["cnn"]),
    "algorithms": try_algorithms,
    "data": choose_data,
    "million": use_a_million,
}


def measure(parts=tuple(PARTS)):
    with tempfile.TemporaryDirectory() as empty:
        if "algorithms" in parts:
            os.environ["NUMBA_CACHE_DIR"] = empty
        stage = Stage()
        watch = Watch(stage)
        with stage:
            preloading = preload_soon(stage.window)
            stage.rest(AFTER_MS / 1000 + 0.1)
            stage.wait(lambda: not preloading.running)
            for part in parts:
                PARTS[part](stage, watch)
    return list(watch.rows())
