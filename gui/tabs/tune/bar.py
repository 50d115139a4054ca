"""What stands in for the timeline: one button to run, its progress, and stepping the results."""

from collections.abc import Mapping

from PySide6.QtGui import QAction

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.features.tune.board import Board
from chalkstep.gui.base.tasks import ProgressBar
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import (
    Card,
    IconButton,
    Readout,
    column,
    fix_size,
    label,
    push_button,
    row,
)


class TuneBar(Card):
    """Its buttons trigger the timeline's actions, so that the same keys work."""

    def __init__(self, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.run = push_button("Run", "Run or cancel (Space)")
        self.run.setDefault(True)
        fix_size(self.run, 184, 40)
        self.run.clicked.connect(actions["play"].trigger)
        self.status = label(wrap=True)
        self.progress = ProgressBar()
        self.back, self.next = IconButton("back"), IconButton("next")
        for name, button, tip in (("back", self.back, "(←)"), ("next", self.next, "(→)")):
            button.describe(f"{name.capitalize()} {tip}")
            button.clicked.connect(actions[name].trigger)
        self.where = Readout(250, 13, "text", bold=True)
        work = column(None, self.status, self.progress, None)
        layout = row(self.run, work, row(self.back, self.next, self.where), gap=4)
        layout.setContentsMargins(2 * GAP, GAP, 2 * GAP, GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        fix_size(self, height=72)

    def show_board(self, board: Board, where: str, *, running: bool) -> None:
        setup, done = board.setup, 0 if board.stale else len(board.fits)
        work = counted(board.total, "fit")
        if board.design.sides:
            work = f"{counted(len(board.design.spots), 'model')} × {setup.folds} folds = {work}"
        if not setup.algorithm.constructive:
            work += f" of up to {counted(int(setup.steps), setup.algorithm.step_name)} each"
        if running:
            button, state = "Cancel", f"{done:,} done"
        elif board.stale:
            button, state = "Run again", "out of date"
        elif board.complete:
            button, state = "Run again", "all done"
        elif done:
            button, state = "Carry on", f"stopped after {done:,}"
        else:
            button, state = "Run", "press Run or Space"
        self.run.setText(button)
        self.status.setText(f"{work}: {state}")
        if not running:
            self.show_progress(done / board.total)
        self.where.show_text(where)

    def show_progress(self, fraction: float) -> None:
        self.progress.show_fraction(fraction)

    def show_nothing(self) -> None:
        self.run.setText("Run")
        self.status.clear()
        self.show_progress(0)
        self.where.show_text("")
