"""One field for each feature, and what the model makes of them."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.predict.querying import Answer, typical_entry
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import (
    Card,
    Readout,
    column,
    empty,
    enlargement,
    fix_size,
    label,
    row,
)
from chalkstep.gui.panels.controls import Combo
from chalkstep.gui.plot.text import metrics

MOST_FIELDS = 100
MOST_LISTED = 1000  # a category with more labels is typed
WIDTH, NAME_WIDTH = 168, 106
BAR = 20


class Field(QWidget):
    """Follows the column's typical value until the user gives it one."""

    edited = Signal()

    def __init__(self, shown: Column) -> None:
        super().__init__()
        self.touched = False
        self.box: Combo | QLineEdit
        if shown.kind == "category" and len(shown.levels) <= MOST_LISTED:
            self.box = Combo(shown.name)
            self.box.addItems(shown.levels)
            self.box.activated.connect(self._touch)
        else:
            self.box = QLineEdit(placeholderText="missing")
            self.box.setAccessibleName(shown.name)
            self.box.textEdited.connect(self._touch)
        self.setToolTip(f"<p>{escape(shown.name)}</p>")
        short = metrics(theme.TEXT_SIZE).horizontalAdvance(shown.name) < NAME_WIDTH
        beside = shown.form == "number" and short
        name = Readout(NAME_WIDTH if beside else WIDTH, theme.TEXT_SIZE, "text")
        name.show_text(shown.name)
        self.setLayout(row(name, self.box) if beside else column(name, self.box, gap=0))

    @property
    def text(self) -> str:
        return self.box.currentText() if isinstance(self.box, Combo) else self.box.text()

    def show_text(self, text: str) -> None:
        if isinstance(self.box, Combo):
            self.box.setCurrentIndex(self.box.findText(text))
        else:
            self.box.setText(text)
            self.box.setCursorPosition(0)

    def _touch(self) -> None:
        self.touched = True
        self.edited.emit()


class Fields(QWidget):
    """The new input. Features beyond the first hundred count as gaps."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[int, Field] = {}
        self._built: object = None
        self._box: QVBoxLayout = column()
        self._more = label(style="muted", wrap=True)
        self.setLayout(column(self._box, self._more))

    @property
    def entries(self) -> tuple[tuple[int, str], ...]:
        return tuple((index, field.text) for index, field in self.fields.items())

    def show_features(self, dataset: Dataset, features: Sequence[int]) -> None:
        columns = {index: dataset.table.columns[index] for index in features[:MOST_FIELDS]}
        wanted = [(index, c.name, c.kind, c.levels) for index, c in columns.items()]
        if wanted != self._built:
            self._built = wanted
            empty(self._box)
            self.fields = {index: Field(shown) for index, shown in columns.items()}
            for field in self.fields.values():
                field.edited.connect(self.edited)
                self._box.addWidget(field)
        for index, field in self.fields.items():
            if not field.touched:
                field.show_text(typical_entry(columns[index]))
        more = len(features) - len(columns)
        self._more.setText(f"{counted(more, 'more feature')} at typical values.")
        self._more.setVisible(more > 0)


class Chances(QWidget):
    """A bar for each of the likeliest classes."""

    def __init__(self) -> None:
        super().__init__()
        self.chances: tuple[tuple[str, float, int], ...] = ()
        self.hide()

    def show_chances(self, chances: tuple[tuple[str, float, int], ...]) -> None:
        self.setFixedHeight(round(BAR * len(chances) * enlargement(self)))
        self.setVisible(bool(chances))
        self.chances = chances
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, factor = Qt.AlignmentFlag.AlignVCenter, enlargement(self)
        with QPainter(self) as painter:
            painter.scale(factor, factor)
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("text"))
            for line, (name, chance, style) in enumerate(self.chances):
                whole = QRectF(0, line * BAR + 1, self.width() / factor, BAR - 2)
                painter.fillRect(whole, theme.current().grid)
                filled = whole.adjusted(0, 0, (chance - 1) * whole.width(), 0)
                painter.fillRect(filled, theme.colour(style, 0.45))
                inner = whole.adjusted(4, 0, -4, 0)
                short = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 108)
                painter.drawText(inner, middle, short)
                painter.drawText(inner, middle | Qt.AlignmentFlag.AlignRight, f"{chance:.1%}")


class AnswerBox(Card):
    """The model's answer."""

    def __init__(self) -> None:
        super().__init__()
        self.subject = Readout(WIDTH, 12, "muted")
        self.verdict = Readout(WIDTH, 18, "accent", bold=True)
        self.chances, self.note = Chances(), label(style="muted", wrap=True)
        self.note.setMinimumHeight(32)  # so that stepping through phases moves nothing
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        fix_size(self.note, WIDTH)
        self.setLayout(column(self.subject, self.verdict, self.chances, self.note, margin=2))

    def show_answer(self, answer: Answer) -> None:
        self.verdict.show_text(answer.verdict or "–")
        self.chances.show_chances(answer.chances)
        self.note.setText(answer.note or "The star on the canvas marks this input.")
