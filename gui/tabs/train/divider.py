"""How the column on the right is shared between the model's pictures and this step."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from chalkstep.gui.base import theme
from chalkstep.gui.tabs.train.step_panel import StepPanel

USUAL = 240  # this step's height in pixels, which holds most workings
USUAL_SHARE, QUIZ_SHARE, MOST_SHARE = 0.43, 0.51, 0.58  # limits, of the column's height
QUIZ_ROOM = 100  # pixels for a question's answers
SLACK = 5  # pixels of a working that are only its last margin


class Divider(QSplitter):
    """This step grows to hold its longest working so far, and the pictures have the rest.

    It does not shrink again during a run, so that the pictures keep still. Once the user has
    dragged the gap, it stays where they put it.
    """

    def __init__(self, model: QWidget, step: StepPanel) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.setHandleWidth(2 * theme.GAP)
        self.addWidget(model)
        self.addWidget(step)
        self._step, self._quiz, self._dragged = step, False, False
        self.splitterMoved.connect(self._leave_to_user)

    def _leave_to_user(self) -> None:
        self._dragged = True

    def show_quiz(self, quiz: bool) -> None:
        self._quiz = quiz
        self.start_afresh()

    def start_afresh(self) -> None:
        """Go back to the usual height, as for another algorithm."""
        usual, share = USUAL, USUAL_SHARE
        if self._quiz:
            usual, share = usual + QUIZ_ROOM, QUIZ_SHARE
        self._give(min(usual * theme.magnification(), share * self._room))

    def fit_working(self) -> None:
        """Make room for the working on show, unless a picture would move under the pointer.

        One that would scroll all the same is not worth a smaller picture for the rest of the run.
        """
        working = self._step.working
        hidden = working.document().size().height() - working.height()
        most, heading = MOST_SHARE * self._room, self._step.height() - working.height()
        helps = hidden > SLACK and heading + working.least_height - SLACK <= most
        if helps and self.isVisible() and not QApplication.mouseButtons():
            self._give(min(self._step.height() + hidden, most))

    @property
    def _room(self) -> int:
        return self.height() - self.handleWidth()

    def _give(self, height: float) -> None:
        if not self._dragged and (below := round(height)) != self.sizes()[1]:
            self.setSizes([self._room - below, below])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.start_afresh()
