"""What a tab of the window provides."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from chalkstep.engine.contract.records import Notice
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.session.frame import Frame
from chalkstep.gui.plot.scene_view import SceneView
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.worker import Intent, Reporter


class Tab(QObject):
    """The panels on either side of the canvas. The canvas and the timeline stay where they are."""

    tab_asked = Signal(str)  # the title of another tab to open

    side: QWidget  # 200 pixels wide, before any enlargement
    main: QWidget
    covers_canvas = False  # `main` takes the canvas's room as well
    draws = True  # points can be drawn in it, so the tools and classes are shown
    shows_query = False  # its side has the query's entries, so the canvas needs no bar of them
    bar: QWidget | None = None  # stands in for the timeline bar

    def __init__(self, controller: Controller, commands: Mapping[str, QAction]) -> None:
        super().__init__(controller)
        self.controller, self.commands = controller, commands

    def link(self, view: SceneView) -> None:
        """Have a view's selections, drags and buttons go to the algorithm."""
        self.controller.link(view)

    def redraw(self) -> None:
        """Ask for a new frame, even if the run stands still."""
        self.controller.tell(lambda *_: None, key="redraw")

    def views(self) -> dict[str, View]:
        """The algorithm's own panels that are showing, to be drawn into each frame."""
        return {}

    def reporter(self) -> Reporter | None:
        """What to work out on the worker with the next frame. It must not touch widgets."""
        return None

    def refine(self) -> None:
        """Have the next report draw its own pictures as at rest."""

    def intent(self, name: str) -> Intent:
        """What one of the timeline's keys and buttons does while this tab is open."""
        return transport.INTENTS[name]

    def fork(self) -> None:
        """Split the run in two at the position shown, if this tab can."""

    def show_notice(self, notice: Notice) -> None:
        """A message from the window, whose own banner is hidden if the canvas is covered."""

    def show_experiment(self, reframe: bool) -> None:
        """The tab was opened, or the algorithm or data changed; no frame shows that yet."""

    def show_frame(self, frame: Frame, payload: Any, glide_ms: int) -> None:
        """A new frame, with the payload of this tab's own report."""
