"""The keys that a clicker sends, which belong to the slides while one is on the card."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QWidget

from chalkstep.gui import tabs
from chalkstep.gui.window import Window

ALWAYS = {"PgDown": "on", "PgUp": "back", "Backspace": "again"}
ARROWS = {"Right": "on", "Down": "on", "Left": "back", "Up": "back"}
BLANKING = {"B": "blank", ".": "blank"}
IN_A_QUIZ = {"on": "next", "back": "back"}  # the window's commands


class Blank(QWidget):
    """Blacks the window out, until a click or a key of the clicker."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setCursor(Qt.CursorShape.BlankCursor)
        window.installEventFilter(self)
        self.hide()

    def cover(self) -> None:
        self.setGeometry(self.window().rect())
        self.show()
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self.cover()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)


class Clicker(QObject):
    """Borrows each key from the command that usually has it, and gives it back."""

    def __init__(self, window: Window, slots: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(window)
        self._window, self.blank = window, Blank(window)
        self._slots = {**slots, "blank": self.blank.cover}
        self._shortcuts: dict[str, QShortcut] = {}
        for key, name in (ALWAYS | ARROWS | BLANKING).items():
            shortcut = self._shortcuts[key] = QShortcut(QKeySequence(key), window, enabled=False)
            shortcut.activated.connect(partial(self._press, name))
        ours = [shortcut.key() for shortcut in self._shortcuts.values()]
        self._lenders = {
            action: action.shortcuts()
            for action in window.commands.values()
            if any(key in ours for key in action.shortcuts())
        }

    def take_keys(self, *, playing: bool, astray: bool) -> None:
        """Once the lecturer has wandered off, the arrows step the run as they usually do."""
        presenting = playing and self._window.commands["present"].isChecked()
        keys = [*ALWAYS] if playing else []
        if presenting:
            keys += BLANKING if astray else BLANKING | ARROWS
        else:
            self.blank.hide()
        for key, shortcut in self._shortcuts.items():
            shortcut.setEnabled(key in keys)
        taken = list(map(QKeySequence, keys))
        for action, usual in self._lenders.items():
            action.setShortcuts([key for key in usual if key not in taken])

    def _press(self, name: str) -> None:
        window = self._window
        quizzing = window.commands["quiz"].isChecked() and window.workspace is window.tab(
            tabs.TRAIN
        )
        if self.blank.isVisible():
            self.blank.hide()
        elif quizzing and name in IN_A_QUIZ:
            window.commands[IN_A_QUIZ[name]].trigger()
        else:
            self._slots[name]()
