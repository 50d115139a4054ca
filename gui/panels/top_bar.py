"""The bar along the top: the algorithm, the data, the canvas tools and the classes."""

from collections.abc import Mapping
from functools import cached_property
from typing import get_args

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.keyboard import spelled
from chalkstep.gui.base.widgets import Chooser, IconButton, holder, row
from chalkstep.gui.panels.algorithm_picker import AlgorithmPicker
from chalkstep.gui.panels.aside_menu import AsideMenu, set_aside
from chalkstep.gui.panels.class_bar import ClassBar
from chalkstep.gui.plot.canvas import Tool
from chalkstep.gui.runtime.document import Document

WORDED, PLAIN = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly


class TopBar(QWidget):
    """Tool buttons lose their words when the classes need the room."""

    algorithm_chosen = Signal(str)

    def __init__(self, actions: Mapping[str, QAction], document: Document) -> None:
        super().__init__()
        self._document = document
        self._fitted = 0, 0  # the width, and the width needed, when the tools were last fitted
        self.algorithm = Chooser("Choose the algorithm")
        self.algorithm.clicked.connect(self.show_picker)
        self.data = Chooser(spelled("Choose the data (Ctrl+D)"))
        self.data.clicked.connect(actions["data"].trigger)
        self.aside = Chooser("Your work on other data: go back to it, or discard it")
        self.aside.show_choice("Work set aside")  # a count would read as rows held out
        self.aside_menu = AsideMenu(self, document)
        self.aside.attach(self.aside_menu)
        self._aside_command = actions["aside"]
        self._aside_command.setMenu(self.aside_menu)
        self.buttons = {
            name: IconButton(name, actions[name], actions[name].text()) for name in get_args(Tool)
        }
        self.buttons["query"] = IconButton("query", actions["query"], "Query")
        self.buttons["snap"] = IconButton("snap", actions["snap"])
        actions["snap"].toggled.connect(self._show_snap)
        self.tools = holder(row(*self.buttons.values(), gap=0))
        edits = {name: IconButton(name, actions[name]) for name in ("undo", "redo", "clear", "fit")}
        self.buttons |= edits
        self.classes = ClassBar()
        self._class_room = holder(row(self.classes))
        self.setLayout(
            row(
                row(self.algorithm, self.data, self.aside),
                self.tools,
                self._class_room,
                None,
                row(*edits.values(), gap=0),
                gap=3,
            )
        )

    def show_aside(self) -> None:
        count = len(set_aside(self._document))
        self._aside_command.setEnabled(count > 0)
        if self.aside.isHidden() != (count == 0):
            self.aside.setVisible(count > 0)
            self.fit_tools()

    def show_tools(self, *, canvas: bool, points: bool) -> None:
        """Whether a canvas is on show, and whether it has points to draw."""
        self.tools.setVisible(canvas and points)
        for widget in (self._class_room, self.buttons["clear"], self.buttons["fit"]):
            widget.setVisible(canvas)
        self._show_snap()
        self.fit_tools()

    def _show_snap(self) -> None:
        """Round values matter in an exercise. Elsewhere the menu has the command."""
        button = self.buttons["snap"]
        button.setVisible(self._document.dataset.is_exercise or button.isChecked())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.fit_tools()  # a name or a class may have changed since
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_tools()

    def fit_tools(self) -> None:
        """The tools keep their words together, and the query keeps its own if there is room.

        What is left goes to the names of the classes.
        """
        if self._fitted == (self.width(), self.sizeHint().width()):
            return
        tools = get_args(Tool)
        self.classes.widen(0)
        for worded in ((*tools, "query"), tools, ()):
            for name in (*tools, "query"):
                self.buttons[name].setToolButtonStyle(WORDED if name in worded else PLAIN)
            if (spare := self.width() - self._needed()) >= 0:
                self.classes.widen(spare)
                break
        self._fitted = self.width(), self._needed()

    def _needed(self) -> int:
        for part in (self.tools, self.classes, self._class_room):
            part.updateGeometry()  # or the layout goes by the size that it had before
        return self.sizeHint().width()

    @cached_property
    def picker(self) -> AlgorithmPicker:
        picker = AlgorithmPicker(self)
        picker.chosen.connect(self.algorithm_chosen)
        return picker

    def show_picker(self) -> None:
        self.picker.present(self._document.experiment, self.mapToGlobal(self.rect().bottomLeft()))
