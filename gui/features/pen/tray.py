"""The buttons and commands of the pen and the spotlight."""

from functools import partial
from typing import get_args

from PySide6.QtCore import QEvent, QObject

from chalkstep.gui.base.actions import connect_actions
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import Card, IconButton, column
from chalkstep.gui.features.pen.glass import Glass, Pointer
from chalkstep.gui.window import Window

ICONS = {"clear-ink": "clear", "undo-ink": "undo", "pen": "pen", "spotlight": "spotlight"}


class PenTray(Card):
    """Floats over the glass while presenting, in a corner that the timeline leaves to it."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._commands = window, window.commands
        self.glass = glass = Glass(window)
        self.setParent(window)
        self.buttons = {name: IconButton(ICONS[name], window.commands[name]) for name in ICONS}
        self.setLayout(column(*self.buttons.values(), gap=0, margin=1))
        slots = {"undo-ink": glass.undo, "clear-ink": glass.clear}
        connect_actions(window.commands, slots)
        for tool in get_args(Pointer):
            window.commands[tool].toggled.connect(partial(self._switch, tool))
        window.commands["present"].toggled.connect(self._present)
        window.slide_changed.connect(glass.clear)
        window.tab_opened.connect(glass.clear)
        window.commands["side"].toggled.connect(lambda _: glass.clear())  # all under it moves
        glass.inked.connect(self._show_ink)
        glass.escaped.connect(self._put_away)
        self._present(False)

    def _present(self, on: bool) -> None:
        self._put_away()
        self.glass.clear()
        for tool in get_args(Pointer):
            self._commands[tool].setEnabled(on)
        self.setVisible(on)
        self._window.bottom.setContentsMargins(0, 0, self.width() + GAP if on else 0, 0)
        if on:
            self._window.installEventFilter(self)
        else:
            self._window.removeEventFilter(self)

    def _switch(self, tool: Pointer, on: bool) -> None:
        if on:
            self._put_away()
            self.glass.take(tool)
        else:
            self.glass.take(None)
            self._window.focus_picture()

    def _put_away(self) -> None:
        if self.glass.tool:
            self._commands[self.glass.tool].setChecked(False)

    def _show_ink(self) -> None:
        for name in ("undo-ink", "clear-ink"):
            self._commands[name].setEnabled(bool(self.glass.strokes))
            self.buttons[name].setVisible(bool(self.glass.strokes))
        self._place()

    def _place(self) -> None:
        room = self._window.rect()
        self.glass.setGeometry(room)
        self.glass.raise_()
        self.adjustSize()
        self.move(room.width() - self.width() - GAP, room.height() - self.height() - 2 * GAP)
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
