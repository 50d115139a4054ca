"""The notes under a table's preview."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from chalkstep.gui.base import theme

MOST_LINES, LINE_LENGTH = 6, 100


class NotesBox(QPlainTextEdit):
    """As high as its notes, up to a few lines, and hidden without any."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(name)
        self.setFont(theme.font(12))
        self.viewport().setAutoFillBackground(False)
        self.hide()

    def show_notes(self, notes: Sequence[str]) -> None:
        self.setPlainText("\n".join(f"•  {note}" for note in notes))
        lines = min(sum(1 + len(note) // LINE_LENGTH for note in notes), MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self.setVisible(bool(notes))
