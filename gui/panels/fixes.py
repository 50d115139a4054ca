"""Buttons for remedies and things to try."""

from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from chalkstep.engine.base.errors import Fix
from chalkstep.gui.base.widgets import column, empty, label, literal


class FixButtons(QWidget):
    """One button per fix, along the layout it is given. Hidden when there is none."""

    chosen = Signal(object)

    def __init__(self, layout: QBoxLayout, heading: str = "") -> None:
        super().__init__()
        self.fixes: tuple[Fix, ...] = ()
        self.buttons: list[QPushButton] = []
        self._layout = layout
        self.setLayout(column(label(heading, "muted"), layout) if heading else layout)
        self.hide()

    def show_fixes(self, fixes: tuple[Fix, ...]) -> None:
        same = [fix.label for fix in fixes] == [fix.label for fix in self.fixes]
        self.fixes = fixes
        if same:  # the buttons stay under the pointer
            return
        empty(self._layout)
        self.buttons = [QPushButton(literal(fix.label)) for fix in fixes]
        for index, (button, fix) in enumerate(zip(self.buttons, fixes, strict=True)):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setToolTip(f"<p>{escape(fix.tip or fix.label)}</p>")
            button.clicked.connect(lambda _=False, index=index: self.chosen.emit(self.fixes[index]))
            self._layout.addWidget(button)
            button.show()
        self._layout.addStretch(1)
        self.setVisible(bool(fixes))
