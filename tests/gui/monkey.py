"""A seeded monkey that clicks, drags and types all over the real window."""

import random
import sys
import time
from collections import Counter, deque
from contextlib import suppress
from traceback import format_stack

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)

from chalkstep.engine.algorithms import MODULES
from chalkstep.gui.base.tasks import Task
from chalkstep.gui.features.export.options import KINDS
from chalkstep.gui.features.lessons.slide_dialog import SlideDialog
from chalkstep.gui.panels.scrubber import Scrubber
from chalkstep.gui.plot.scene_view import SceneView
from chalkstep.gui.tabs.train.step_panel import PhaseChips
from tests.gui import errands
from tests.gui.oracle import Oracle

KEYS = (
    *("Space", "Right", "Right", "Right", "Left", "Shift+Right", "Shift+Right", "Shift+Left"),
    *("Home", "End", "[", "]", "R", "N", "Ctrl+Z", "Ctrl+Shift+Z", "Esc", "F", "Ctrl+=", "Ctrl+-"),
    *("P", "P", "B", "M", "E", "I", "I", "1", "2", "3", "9", "Ctrl+Up", "Return", "Shift+Return"),
)
RARE_KEYS = ("Ctrl+Backspace", "Ctrl+K", "Ctrl+D", "Ctrl+E", "Ctrl+N", "Q", "L", "?", "Ctrl+T")
RARE_KEYS += ("X", "X", "G", "Q", "F4", "F5", "Ctrl+S", "Ctrl+Shift+C", "Ctrl+Shift+L", "Ctrl+Tab")
RARE_KEYS += ("D", "D", "O", "U", "C")
SLIDE_KEYS = ("PgDown",) * 6 + ("PgUp", "PgUp", "Backspace", "Ctrl+Shift+M", "Ctrl+Shift+M", ".")
SLIDE_COMMANDS = ("show", "show", "edit", "update", "earlier", "later", "delete", "lesson")
TYPED = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "40",
    "0.5",
    "0.001",
    "-1",
    "1e12",
    "1e-12",
    "",
    "abc",
    "<b>",
    "4,2",
    "1/3, -1, sqrt(2)",
    "(1, 2), (0, 1)",
)
PATIENCE = 10  # seconds
CLICKED = (QAbstractButton, QTabBar, PhaseChips)
HANDLED = (*CLICKED, SceneView, Scrubber, QSlider, QComboBox, QLineEdit, QAbstractItemView)
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class Monkey:
    """The seed fixes what it tries; what the worker has finished by then varies from run to run."""

    def __init__(self, app, seed, folder):
        self.app, self.window, self.random = app, app.window, random.Random(seed)
        self.file = folder / "monkey.chalk"
        self.trail = deque(maxlen=12)  # the latest actions, to show with a failure
        self.slowest = (0.0, "")
        self.errands, self.algorithms = Counter(), Counter()  # how far it got, and where
        self.oracle = Oracle(self.window)
        self._replies = 0
        self.window.requests.replied.connect(self._count_reply)

    def _count_reply(self):
        self._replies += 1

    def act(self):
        actions = {self.key: 30, self.poke: 40, self.draw: 20, self.switch: 2, self.tab: 3}
        actions |= {self.data: 1, self.rare_key: 1, self.save_and_reopen: 0.5}
        actions |= {self.paste: 0.4, self.watch: 1, self.go_back: 1}
        actions |= {self.add_slide: 1.5, self.use_slides: 6, self.homework: 0.5}
        actions |= {self.export: 0.3, self.set_and_mark: 0.1}
        began = time.perf_counter()
        if dialog := self._dialog():
            self.answer(dialog)
        else:
            self.random.choices(list(actions), list(actions.values()))[0]()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.slowest = max(self.slowest, (time.perf_counter() - began, str(list(self.trail)[-1:])))
        self.algorithms[self.window.document.model.snapshot.algorithm.name] += 1
        self.oracle.note()
        if self.random.random() < 0.3:
            self.catch_up()
            if not self.window.requests.behind and self._nothing_in_flight():
                self.oracle.check()

    def catch_up(self):
        """Wait for the worker to answer, which also shows that it has not hung."""
        requests, seen, began = self.window.requests, self._replies, time.monotonic()
        while requests.behind or not (requests.idle or self._replies > seen):
            if time.monotonic() > began + PATIENCE:
                requests.worker.cancel()  # as Esc does; boosting on MNIST takes minutes
            if time.monotonic() > began + 120:
                stacks = ["".join(format_stack(top)) for top in sys._current_frames().values()]
                raise TimeoutError("\n".join([f"no answer after {list(self.trail)}", *stacks]))
            time.sleep(0.001)
            QApplication.processEvents()

    def _nothing_in_flight(self):
        """Or the worker may be half-way through putting a model away."""
        document = self.window.document
        settled = all(action.settled for action in document.history.past)
        return settled and document.stage.model is document.model

    def go_back(self):
        """Return to work that was set aside, or now and then discard it."""
        menu = self.window.top.aside_menu
        menu.aboutToShow.emit()
        menu = menu.discards if self.random.random() < 0.2 else menu
        if entries := [action for action in menu.actions() if "\t" in action.text()]:
            entry = self.random.choice(entries)
            self.trail.append(f"{menu.title() or 'go back to'} {entry.text()}")
            entry.trigger()

    def add_slide(self):
        """Half the time it fills the dialog in. Otherwise the dialog is left to `answer`."""
        self.key(("Ctrl+M",))
        self.catch_up()
        self.catch_up()
        if isinstance(dialog := self._dialog(), SlideDialog) and self.random.random() < 0.5:
            dialog.note.setPlainText(self.random.choice((*TYPED, "$x^2$ and $5")))
            dialog.asking.setChecked(self.random.random() < 0.3)
            dialog.ask.setText("Why?")
            dialog.answer.setText(self.random.choice(TYPED))
            dialog.accept()

    def use_slides(self):
        if not self.window.document.experiment.slides:
            return
        if self.random.random() < 0.7:
            self.key(SLIDE_KEYS)
        else:
            self.trail.append(name := f"slide-{self.random.choice(SLIDE_COMMANDS)}")
            self.window.commands[name].trigger()

    def key(self, keys=KEYS):
        key = self.random.choice(keys)
        self.trail.append(key)
        if QApplication.activeWindow() is not self.window:
            self.app.activate()
        self.app.keys(key, settle=False)

    def rare_key(self):
        self.key(RARE_KEYS)

    def switch(self):
        name = self.random.choice(list(MODULES))
        self.trail.append(name)
        self.app.choose_algorithm(name, settle=False)

    def tab(self):
        self.use(self.window.tabs)
        if self.random.random() < 0.4:
            self.window.open_tab("Train")

    def data(self):
        picker = self.window.picker
        name, button = self.random.choice([*picker.thumbnails.items(), *picker.tables.items()])
        self.trail.append(name)
        QTest.mouseClick(button, LEFT)

    def save_and_reopen(self):
        self.trail.append("save and reopen")
        window, experiment_file = self.window, self.window.files.experiment_file
        self._rest()
        work, history = self.oracle.work(), window.document.history
        experiment_file.save_to(self.file, lambda: window.files.open(self.file))
        self.app.until(lambda: window.document.history is not history or self._dialog())
        if window.document.history is not history:
            self.oracle.find(work)

    def _rest(self):
        window = self.window
        window.views.finish_typing()
        window.controller.tell(lambda _, playback: playback.pause())
        window.open_tab("Train")  # where nothing goes on by itself
        for task in window.findChildren(Task):
            task.cancel()
        self.catch_up()
        self.app.until(lambda: window.requests.idle and not window.files.experiment_file.saving)

    def paste(self):
        """A small table of numbers, labels and words, with gaps."""
        kinds = (
            lambda: f"{self.random.gauss(0, 3):.3f}",
            lambda: f"{self.random.gauss(5e4, 2e4):.0f}",
            lambda: self.random.choice("012"),
            lambda: self.random.choice(("yes", "no", "<b>", "=1+1")),
            lambda: " ".join(self.random.choices(("win", "a", "prize", "now", "lunch"), k=5)),
        )
        columns = self.random.choices(kinds, (6, 1, 2, 2, 1), k=self.random.randint(1, 6))
        rows = [[f"c{index}" for index in range(len(columns))]]
        rows += [
            [cell() if self.random.random() > 0.03 else "" for cell in columns]
            for _ in range(self.random.choice((1, 2, 8, 40, 40, 3000)))
        ]
        self.trail.append(f"paste {len(rows)} rows like {rows[-1]}")
        QApplication.clipboard().setText("\n".join(map("\t".join, rows)))
        self.window.commands["paste"].trigger()

    def homework(self):
        self.trail.append(name := self.random.choice(("homework", "mark")))
        self.window.commands[name].trigger()

    def export(self):
        self.trail.append(kind := self.random.choice(list(KINDS)))
        self._rest()
        self.errands[kind] += errands.export(self.app, kind, self._new_path())

    def set_and_mark(self):
        self.trail.append("set and mark homework")
        self._rest()
        if errands.set_homework(self.app, folder := self._new_path(), 2):
            errands.mark(self.app, folder)
            self.errands["homework"] += 1

    def _new_path(self):
        return self.file.with_name(f"{self.random.getrandbits(64):x}")

    def watch(self):
        """Let a run play for a moment at some speed."""
        self.trail.append("watch")
        self.window.bar.speed.setValue(self.random.randint(0, self.window.bar.speed.maximum()))
        self.key(("Space",))
        for _ in range(5):
            self.catch_up()

    def draw(self):
        self.poke(kinds=SceneView)

    def poke(self, within=None, kinds=HANDLED):
        widgets = [
            widget
            for widget in (within or self.window.centralWidget()).findChildren(QWidget)
            if isinstance(widget, kinds) and widget.isVisible() and widget.isEnabled()
            if not (isinstance(widget, QToolButton) and widget.menu())  # it waits for a choice
        ]
        if widgets:
            self.use(self.random.choice(widgets))

    def use(self, widget):
        name = widget.accessibleName() or getattr(widget, "text", str)()
        self.trail.append(f"{type(widget).__name__} {name}")
        if isinstance(widget, QLineEdit):
            text = self.random.choice(TYPED)
            self.trail.append(text)
            self.app.type_into(widget, text, settle=False)
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice((Qt.Key.Key_Down, Qt.Key.Key_Up)))
        elif isinstance(widget, QAbstractItemView):
            QTest.mouseClick(widget.viewport(), LEFT, pos=self._spot(widget.viewport()))
            QTest.keyClicks(widget, self.random.choice(TYPED)[:1])
        elif isinstance(widget, CLICKED):
            QTest.mouseClick(widget, LEFT, pos=self._spot(widget))
        else:
            self._handle(widget)

    def _handle(self, widget):
        at, chance = self._spot(widget), self.random.random()
        marks = widget.scene.marks if isinstance(widget, SceneView) and widget.scene else ()
        if (
            live := [m for m in marks if m.pick or hasattr(m, "at")]
        ) and self.random.random() < 0.7:
            mark = self.random.choice(live)
            if hasattr(mark, "rect"):
                places = mark.rect.grid(7, 7)
            else:
                places = [mark.at] if hasattr(mark, "at") else mark.xy.reshape(-1, 2)
            if len(places):
                x, y = widget.mapping.pixels(np.array(self.random.choice(places))).clip(1, 2000)
                at = QPoint(round(x), round(y))
        if chance < 0.55:
            QTest.mouseClick(widget, LEFT, pos=at)
        elif chance < 0.9:
            button = LEFT if chance < 0.87 else RIGHT
            with suppress(RuntimeError):  # the drag itself may replace the widget
                self.app.drag(widget, at, self._spot(widget), button, settle=False)
        else:
            turn = QPoint(0, self.random.choice((-480, -120, 120, 480)))
            rest = Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
            QApplication.sendEvent(
                widget, QWheelEvent(QPointF(at), QPointF(at), QPoint(), turn, *rest)
            )

    def _spot(self, widget):
        across, down = max(2, widget.width()), max(2, widget.height())
        return QPoint(self.random.randrange(1, across), self.random.randrange(1, down))

    def _dialog(self):
        others = [
            w for w in QApplication.topLevelWidgets() if w.isVisible() and w is not self.window
        ]
        return (
            QApplication.activePopupWidget()
            or QApplication.activeModalWidget()
            or (others or [0])[0]
        )

    def answer(self, dialog):
        """Try a dialog's controls or close it. Files are saved only in the monkey's own folder."""
        self.trail.append(type(dialog).__name__)
        if isinstance(dialog, QMessageBox) and (discard := dialog.button(QMessageBox.Discard)):
            QTest.mouseClick(discard, LEFT)
        elif isinstance(dialog, QFileDialog) and self.random.random() < 0.7:
            dialog.fileSelected.emit(f"{self._new_path()}.{dialog.defaultSuffix()}")
            dialog.close()
        elif isinstance(dialog, QFileDialog | QMenu) or self.random.random() < 0.35:
            dialog.close()
        else:
            self.poke(dialog)
