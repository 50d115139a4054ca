"""The words of a slide, its question, and how far the clicker takes it."""

from dataclasses import replace

from pydantic import ValidationError
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from chalkstep.engine.base.errors import Progress
from chalkstep.engine.lessons.slides import STEPPED, phases_ahead
from chalkstep.engine.session.slide import (
    LONGEST_TEXT,
    LONGEST_TITLE,
    MOST_CHOICES,
    MOST_PHASES,
    Slide,
    Words,
)
from chalkstep.gui.base.tasks import Task
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import column, label, row
from chalkstep.gui.features.lessons.notes import can_typeset, formulas_in

WIDTH, LINE = 440, 19
MOST_NAMED = 6  # phases
TOO_LONG = {
    "note": f"A note can have {LONGEST_TEXT:,} characters.",
    "choices": f"There can be {MOST_CHOICES} choices, of {LONGEST_TITLE} characters each.",
}
Button = QDialogButtonBox.StandardButton


class SlideDialog(QDialog):
    """It stays open, and says why, until what is typed makes a slide."""

    written = Signal(object)  # the slide

    def __init__(self, parent: QWidget, slide: Slide, heading: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(heading)
        self._slide, words = slide, slide.words
        self._ahead: list[str] = []
        self.title = QLineEdit(words.title, maxLength=LONGEST_TITLE)
        self.title.setMinimumWidth(WIDTH)
        self.note, self.choices = _lines(words.note, 5), _lines("\n".join(words.choices), 3)
        self.ask = QLineEdit(words.ask, maxLength=LONGEST_TEXT)
        self.answer = QLineEdit(words.answer, maxLength=LONGEST_TITLE)
        self.explain = QLineEdit(words.explain, maxLength=LONGEST_TEXT)
        self.phases = QSpinBox(maximum=MOST_PHASES, value=slide.phases)
        self.phases.setMinimumWidth(70)
        self.phases.setAccessibleName("Phases")
        self.phases.setToolTip("How many phases the clicker goes through before the next slide")
        self.names, self.problem = label(style="muted"), label(style="heading", wrap=True)
        self.asking = QCheckBox("Ask a question")
        self.asking.setChecked(bool(words.ask))
        self.asking.setToolTip("The clicker reveals the answer after the slide’s phases")
        self._form = form = QFormLayout()
        form.setSpacing(2 * GAP)
        self._add("&Title", self.title, "A few words")
        self._add("&Note", self.note, r"Formulas go between dollar signs: $w - \eta \nabla L$")
        stepping = row(self.phases, self.names, None, gap=2)
        form.addRow("Phases", stepping)
        form.setRowVisible(stepping, slide.tab in STEPPED)
        form.addRow("", self.asking)
        self._add("&Question", self.ask, "What will happen next?")
        self._add("&Choices", self.choices, "One on each line, or none")
        self._add("&Answer", self.answer, "The right choice, a number to type, or words to reveal")
        self._add("&Why", self.explain, "Shown with the answer")
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.setLayout(layout := column(form, self.problem, self.buttons, gap=2, margin=4))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.problem.hide()
        self.title.selectAll()
        self._connect()

    def _add(self, name: str, box: QLineEdit | QPlainTextEdit, hint: str) -> None:
        box.setAccessibleName(name.replace("&", ""))
        box.setPlaceholderText(hint)
        box.setToolTip(hint)
        self._form.addRow(name, box)

    def _connect(self) -> None:
        slide = self._slide

        def look_ahead(progress: Progress) -> list[str]:
            names = []
            for name, _ in phases_ahead(slide):
                progress(0)
                names.append(name)
            return names

        self.task = Task(self, look_ahead)
        self.task.done.connect(self._show_ahead)
        self.finished.connect(self.task.cancel)
        self.finished.connect(self.deleteLater)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.accept)
        self.asking.toggled.connect(self._show_question)
        self.asking.clicked.connect(lambda on: on and self.ask.setFocus())
        self.phases.valueChanged.connect(self._name_phases)
        self._show_question()
        self.task.start()

    def _show_question(self) -> None:
        for box in (self.ask, self.choices, self.answer, self.explain):
            self._form.setRowVisible(box, self.asking.isChecked())

    def _show_ahead(self, names: list[str]) -> None:
        self._ahead = names
        self.phases.setMaximum(len(names))
        self._name_phases()

    def _name_phases(self) -> None:
        names = self._ahead[: self.phases.value()]
        if len(names) > MOST_NAMED:
            names[2:-2] = ["…"]
        text = f"then {' › '.join(names)}" if names else "only this moment"
        self.names.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 350))

    def _words(self) -> Words:
        said = {"title": self.title.text().strip(), "note": self.note.toPlainText().strip()}
        if not self.asking.isChecked():
            return Words.model_validate(said)
        boxes = {"ask": self.ask, "answer": self.answer, "explain": self.explain}
        said |= {key: box.text().strip() for key, box in boxes.items()}
        choices = [line.strip() for line in self.choices.toPlainText().splitlines() if line.strip()]
        meant = [one for one in choices if one.casefold() == said["answer"].casefold()]
        if len(meant) == 1:
            said["answer"] = meant[0]
        return Words.model_validate(said | {"choices": choices})

    def accept(self) -> None:
        try:
            words = self._words()
        except ValidationError as error:
            first = error.errors()[0]
            said = first["msg"].removeprefix("Value error, ")
            self._complain(TOO_LONG.get(str(first["loc"][0]), said) if first["loc"] else said)
            return
        if faulty := next((one for one in formulas_in(words) if not can_typeset(one)), ""):
            self._complain(f"“{faulty[:60]}” cannot be typeset. Write \\$ for a dollar sign.")
            return
        super().accept()
        self.written.emit(replace(self._slide, words=words, phases=self.phases.value()))

    def _complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()


def _lines(text: str, count: int) -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True)
    box.setFixedHeight(count * LINE + 2 * GAP)
    return box
