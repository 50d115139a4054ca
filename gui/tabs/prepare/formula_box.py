"""Typing the name and formula of a derived column."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from chalkstep.engine.base.errors import InputError
from chalkstep.gui.base.widgets import column, label


class FormulaBox(QWidget):
    """`enter` takes a name and a formula. If it raises InputError, what was typed stays."""

    def __init__(self, enter: Callable[[str, str], None]) -> None:
        super().__init__()
        self._enter = enter
        self._shown: tuple[str, str] | None = None
        self.name, self.formula = QLineEdit(), QLineEdit()
        self.name.setAccessibleName("Name of the new column")
        self.name.setToolTip("Type another name to add another column.")
        self.name.setPlaceholderText("optional")
        self.formula.setAccessibleName("Formula")
        self.formula.setToolTip('A column whose name has spaces goes in quotes: "like this".')
        self.button = QPushButton()
        self.button.setToolTip("Work the formula out for every row, and use it as a feature")
        self.error = label(style="error", wrap=True)
        self.error.hide()
        self.name.textChanged.connect(self._name_button)
        for signal in (self.name.returnPressed, self.formula.returnPressed, self.button.clicked):
            signal.connect(self._submit)
        named, typed = column(label("Name"), self.name), column(label("Formula"), self.formula)
        self.setLayout(column(named, typed, self.error, self.button, gap=2))
        self._name_button()

    def show_column(self, shown: tuple[str, str] | None) -> None:
        """The name and formula of the column on show. Typing is kept until that changes."""
        if shown != self._shown:
            self._shown = shown
            name, formula = shown or ("", "")
            for box, text in (
                (self.name, "" if name == formula else name),
                (self.formula, formula),
            ):
                box.setText(text)
                box.setCursorPosition(0)
            self.error.hide()
            self._name_button()

    def _name_button(self) -> None:
        same = self._shown and self._shown[0] == self.name.text().strip()
        self.button.setText("Change the column" if same else "Add the column")

    def _submit(self) -> None:
        try:
            self._enter(self.name.text().strip(), self.formula.text().strip())
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            self.error.hide()
            self.name.clearFocus()  # so that Ctrl+Z undoes the column, not the typing
            self.formula.clearFocus()
