"""The choice of target, which is put as a question while it is only a guess."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.gui.base.widgets import label, row
from chalkstep.gui.panels.controls import Combo


class TargetBar(QFrame):
    """Choosing the guess itself from the list answers the question too."""

    chosen = Signal(object)  # a column's index, or None

    def __init__(self) -> None:
        super().__init__()
        self.question, self.reason = label("", "heading"), label("", "muted", wrap=True)
        self.combo = Combo("Target")
        self.combo.setFixedWidth(200)
        self.combo.setToolTip("The column to predict")
        self.combo.activated.connect(lambda index: self.chosen.emit(index - 1 if index else None))
        layout = row(self.question, self.combo, self.reason, gap=3, margin=2)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_dataset(self, dataset: Dataset, needed: bool) -> None:
        """`needed` is whether the algorithm will use a target."""
        guess = dataset.guessed if needed else None
        self.combo.clear()
        self.combo.addItems(["None", *dataset.table.names])
        self.combo.setCurrentIndex(dataset.targets[0] + 1 if dataset.targets else 0)
        self.question.setText("Which column do you want to predict?" if guess else "Target")
        self.reason.setText(
            f"{quoted(guess.column)} is a guess, as {guess.reason}." if guess else ""
        )
        self.setObjectName("banner" if guess else "")
        for widget in (self, self.question):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
