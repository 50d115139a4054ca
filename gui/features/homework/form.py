"""The Homework dialog's form."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.features.export.worksheet import MOST_ROWS
from chalkstep.engine.features.homework.making import LONGEST_TITLE, Assignment
from chalkstep.engine.features.homework.roster import MOST_STUDENTS, Roster
from chalkstep.engine.session.snapshot import Snapshot
from chalkstep.gui.base.widgets import column, holder, label, row
from chalkstep.gui.plot.text import elided

WIDTH = 270
MOST_STEPS, USUAL_VARIANTS = 50, 30


class Form(QWidget):
    """Says `changed` whenever `assignment` would be another."""

    changed = Signal()

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        algorithm, self.roster = snapshot.algorithm, Roster(())
        self.numbered, self.named = (
            QRadioButton("&Numbered variants"),
            QRadioButton("A class &list"),
        )
        self.numbered.setToolTip("Sheets with a line for a name, to hand out as you like")
        self.named.setToolTip("A sheet for each student, with their name on it")
        self.numbered.setChecked(True)
        self.choose = QPushButton("&Choose…", autoDefault=False)
        self.choose.setToolTip("A table or list whose first column names the students")
        self.about_roster = label(style="muted")
        self.about_roster.hide()
        self.variants = self._number("How many variants", 1, MOST_STUDENTS, USUAL_VARIANTS)
        self.title = QLineEdit(maxLength=LONGEST_TITLE)
        self.title.setPlaceholderText(f"{algorithm.title.removesuffix(' by hand')} by hand")
        self.instructions = QPlainTextEdit(tabChangesFocus=True)
        self.instructions.setPlaceholderText("When it is due, and how to hand it in")
        self.instructions.setMinimumHeight(60)
        self.steps = self._number("How much to work by hand", 0, MOST_STEPS, 0, "automatic")
        self.sample = self._number(
            "Give each sheet so many rows, rounded. Automatic keeps all of a small table",
            *(1, MOST_ROWS, 1, "automatic"),
        )
        self.seed = self._number("The same seed gives the same sheets again", 0, 2**31 - 1, 0)
        self.title.setToolTip("The heading of every sheet")
        self.instructions.setToolTip("Plain text, printed under the title")
        self.variants.setAccessibleName("Variants")
        for widget in (self.variants, self.choose):
            widget.setFixedWidth(100)
        step = algorithm.step_name_for(snapshot.settings).capitalize()
        rows = _titled("Rows", self.sample)
        who = row(self.numbered, self.variants), row(self.named, self.choose), self.about_roster
        whole = column(
            column(label("Who it is for", "heading"), *who),
            _titled("Title", self.title),
            instructions := _titled("Instructions", self.instructions),
            row(_titled(f"{step} count", self.steps), rows, gap=2),
            _titled("Seed", self.seed),
            gap=3,
        )
        whole.setStretchFactor(instructions, 1)
        self.setLayout(whole)
        rows.setVisible("table" in algorithm.reads)
        self.setFixedWidth(WIDTH)
        self.title.textChanged.connect(self.changed)
        self.instructions.textChanged.connect(self.changed)
        self.numbered.toggled.connect(self.variants.setEnabled)
        self.numbered.toggled.connect(self.changed)

    @property
    def assignment(self) -> Assignment:
        named = self.named.isChecked()
        return Assignment(
            students=self.roster.students if named else (),
            variants=0 if named else self.variants.value(),
            title=self.title.text(),
            instructions=self.instructions.toPlainText(),
            steps=self.steps.value() or None,
            sample=self.sample.value() if self.sample.value() > 1 else None,
            seed=self.seed.value(),
        )

    def use_roster(self, path: Path, roster: Roster) -> None:
        self.roster = roster
        about = f"{counted(len(roster.students), 'student')} in {path.name}"
        self.about_roster.setText(elided(about, 13, WIDTH))
        self.about_roster.show()
        self.named.setChecked(True)
        self.changed.emit()

    def _number(self, tip: str, least: int, most: int, value: int, for_least: str = "") -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most, value=value)
        box.setSpecialValueText(for_least)
        box.setToolTip(tip)
        box.setMinimumHeight(26)
        box.valueChanged.connect(self.changed)
        return box


def _titled(title: str, widget: QWidget) -> QWidget:
    widget.setAccessibleName(title)
    return holder(column(label(title), widget))
