"""How each model was being looked at, and the commands that follow what the user has done."""

from dataclasses import astuple
from html import escape

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QLineEdit

from chalkstep.engine.scene.geometry import Rect
from chalkstep.gui.base.widgets import literal
from chalkstep.gui.plot.text_editor import TextEditor
from chalkstep.gui.runtime.worker import Reply
from chalkstep.gui.window import Window

SMALLEST, LARGEST = 1e-200, 1e200  # a camera's sides, beyond which pixels cannot be worked out
LONGEST_NAME = 48


class ModelViews(QObject):
    """Coming back to a model brings back its panel and camera, and a tool that suits its data."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._project: object = None
        self._empty = False
        self._document.gathering.connect(self.remember)
        self._document.leaving.connect(self.finish_typing)
        self._document.changed.connect(self._note_rows)
        window.controller.model_shown.connect(self._show_model)
        window.controller.emptied.connect(window.commands["point"].trigger)
        for signal in (self._document.acted, self._document.changed):
            signal.connect(self._show_history)
        window.requests.replied.connect(self._forget_idle)
        self._show_history()
        self._choose_tool()

    def remember(self) -> None:
        model, camera = self._document.model, self._window.canvas.camera
        model.panel = self._window.train.model.chosen.key
        model.camera = astuple(camera) if camera else None

    def finish_typing(self) -> None:
        """Enter what is in a cell or box, as gathering it does."""
        box = self._window.focusWidget()
        if isinstance(box, QLineEdit | TextEditor):
            grid = next(
                (v for v in self._window.findChildren(QAbstractItemView) if v.isAncestorOf(box)),
                None,
            )
            box.clearFocus()
            if grid:
                grid.setFocus()

    def show_panel(self, key: str) -> None:
        now, panel = self._window.controller, self._window.train.model
        panels = now.algorithm.pages_for(now.settings, now.dataset)
        keys = [one.key for one in panels]
        panel.show_panels(panels)
        panel.tabs.setCurrentIndex(keys.index(key) if key in keys else 0)

    def _show_model(self) -> None:
        model = self._document.model
        self.show_panel(model.panel)
        if model.camera and model.snapshot.dataset is self._document.dataset:
            camera = Rect(*model.camera)
            if all(SMALLEST < side < LARGEST for side in (camera.width, abs(camera.height))):
                self._window.canvas.look_at(camera)
        self._choose_tool()

    def _choose_tool(self) -> None:
        project = self._document.project
        if project.cover is not self._project and self._window.controller.has_points:
            self._project = project.cover
            self._window.take_usual_tool()

    def _note_rows(self) -> None:
        """A table that gets its first rows by typing or undoing is real data."""
        was_empty, self._empty = self._empty, not len(self._document.dataset.table)
        if was_empty and not self._empty and not self._window.controller.drawing:
            self._window.take_usual_tool()

    def _forget_idle(self, reply: Reply) -> None:
        if reply.acted or self._window.requests.idle:  # not for each frame of play
            self._document.history.forget_idle()
            self._show_history()

    def _show_history(self) -> None:
        history = self._document.history
        for name, actions in (("undo", history.past), ("redo", history.future)):
            command = self._window.commands[name]
            what = " ".join(actions[-1].name.split()) if actions else ""
            if len(what) > LONGEST_NAME:
                what = f"{what[: LONGEST_NAME - 1]}…"
            text = f"&{name.capitalize()} {literal(what)}".strip()
            if text != command.text() or command.isEnabled() != bool(actions):
                key = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                command.setText(text)
                command.setToolTip(f"<p>{name.capitalize()} {escape(what)} ({key})</p>")
                command.setEnabled(bool(actions))
        self._window.top.show_aside()
