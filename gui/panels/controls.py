"""Labelled controls for one value each: a number, a choice, a switch or a typed list."""

import math
import re
from collections.abc import Mapping
from functools import cache

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.expressions import number_of
from chalkstep.engine.base.settings import Ui
from chalkstep.engine.base.typed_lists import list_text
from chalkstep.gui.base.widgets import column, enlargement, fix_size, label, row
from chalkstep.gui.plot.scene_view import gestures

NOTCHES = 200
WIDEST_LIST = 420
TYPED = object()  # the choice that stands for any typed values
EFFECTS = {
    "live": "Takes effect at once; training goes on.",
    "restart": "Changing it starts the run again.",
    "view": "",
}


class Slider(QSlider):
    """A slider that jumps to a click and leaves the wheel to the panel round it."""

    def __init__(self, name: str, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(most)
        self.gesture = 0
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def set_vague(self, vague: bool) -> None:
        """Grey the handle, to show that it stands for no particular value."""
        if vague != bool(self.property("vague")):
            self.setProperty("vague", vague)
            self.style().polish(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.gesture = next(gestures)
        radius = round(7 * enlargement(self))  # of the handle
        x, travel = round(event.position().x()) - radius, self.width() - 2 * radius
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, travel))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.gesture = 0

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Combo(QComboBox):
    """A drop-down list that takes the width it is given and ignores the wheel."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)

    def showPopup(self) -> None:  # noqa: N802
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, WIDEST_LIST))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A choice that is too long is shortened, and not cut off."""
        if self.currentIndex() < 0:
            super().paintEvent(event)
            return
        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = _shortened(self.currentText(), self.fontMetrics(), room.width())
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Control(QWidget):
    """Reports what the user asks for; shows only what it is told to."""

    edited = Signal(object, int)  # the value, and a gesture or 0

    def __init__(self, ui: Ui) -> None:
        super().__init__()
        self.ui = ui
        self.refusal = ""  # why the latest entry could not be read
        self.setToolTip(f"<p>{ui.help} {EFFECTS[ui.effect]}</p>")

    def show_value(self, value: object) -> None:
        raise NotImplementedError

    def drop_entry(self) -> None:
        """Forget whatever is half entered, so that the next value is shown as in a new control."""


class Switch(Control):
    """On or off."""

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self.box = QCheckBox(ui.label)
        self.box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.box.clicked.connect(lambda on: self.edited.emit(on, 0))
        self.setLayout(row(self.box))

    def show_value(self, value: object) -> None:
        self.box.setChecked(bool(value))


class Choice(Control):
    """One of a few values. Any other, such as weights placed by hand, shows as “set by hand”."""

    def __init__(self, ui: Ui, choices: Mapping[object, str]) -> None:
        super().__init__(ui)
        self.combo = Combo(ui.label)
        self.combo.setPlaceholderText("set by hand")
        self._values: list[object] = []
        self.offer(choices)
        self.combo.activated.connect(self._chosen)
        self._column = column(label(ui.label), self.combo)
        self.setLayout(self._column)

    def _chosen(self, index: int) -> None:
        self.edited.emit(self._values[index], 0)

    def offer(self, choices: Mapping[object, str]) -> None:
        self._values = list(choices)
        self.combo.clear()
        self.combo.addItems(list(choices.values()))

    def show_value(self, value: object) -> None:
        self.combo.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class Typed(Control):
    """A value typed into a box. What cannot be read is passed on, for validation to name."""

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self.box = QLineEdit()
        self.box.setAccessibleName(ui.label)
        self.box.editingFinished.connect(self._finish)
        self.box.returnPressed.connect(self.box.clearFocus)
        self.arrange()

    def arrange(self) -> None:
        self.setLayout(column(label(self.ui.label), self.box))

    def read(self, text: str) -> object:
        return text

    def write(self, value: object) -> str:
        return str(value)

    def show_value(self, value: object) -> None:
        text = self.write(value)
        if not self.box.isModified() and text != self.box.text():
            self.box.setText(text)
            self.box.setCursorPosition(0)

    def drop_entry(self) -> None:
        self.box.setText("")  # which also leaves it unmodified, with nothing to undo

    def _finish(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self.edited.emit(self.read(self.box.text()), 0)


class Listed(Typed):
    """Several values, separated by commas or spaces."""

    def read(self, text: str) -> object:
        return re.findall(r"[^\s,;\[\]()]+", text)

    def write(self, value: object) -> str:
        return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


class ChoiceOrTyped(Choice):
    """A few choices, the last of which opens a box for values of one's own."""

    def __init__(self, ui: Ui, choices: Mapping[object, str]) -> None:
        super().__init__(ui, {**choices, TYPED: "Type them…"})
        self.named, self._typing = choices, False
        self._shown: object = None
        self.box = QLineEdit(placeholderText=f"e.g. {ui.example}")
        self.box.setAccessibleName(f"{ui.label}, typed")
        self.box.editingFinished.connect(self._finish)
        self.box.returnPressed.connect(self.box.clearFocus)
        self.box.hide()
        self._column.addWidget(self.box)

    def _chosen(self, index: int) -> None:
        self._typing = self._values[index] is TYPED
        self.box.setModified(False)
        if self._typing:
            self.box.show()
            self.box.setFocus()
        else:
            self.box.clear()
            super()._chosen(index)

    def _finish(self) -> None:
        if self.box.isModified() and self.box.text().strip():
            self.box.setModified(False)
            self.edited.emit(self.box.text().strip(), 0)

    def show_value(self, value: object) -> None:
        """What was refused stays in the box, to be corrected."""
        own = value not in self.named
        self._typing = self._typing and not own
        super().show_value(TYPED if own or self._typing else value)
        self.box.setVisible(own or self._typing)
        if own and value != self._shown and not self.box.isModified():
            self.box.setText(list_text(value))
            self.box.setCursorPosition(0)
        self._shown = value

    def drop_entry(self) -> None:
        self._typing, self._shown = False, None
        self.box.setText("")


class Number(Typed):
    """A box for any valid number, over a slider for the useful range."""

    def __init__(self, ui: Ui, *, whole: bool) -> None:
        self._whole = whole
        super().__init__(ui)

    def arrange(self) -> None:
        fix_size(self.box, 68)
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        layout = column(row(label(self.ui.label, wrap=True), self.box), gap=0)
        self._stops = self._slider_stops()
        self.slider = Slider(self.ui.label, len(self._stops) - 1)
        self.slider.valueChanged.connect(self._slide)
        layout.addWidget(self.slider)
        self.setLayout(layout)
        self.slider.setVisible(self.ui.slider is not None)

    def _slider_stops(self) -> list[float]:
        """Round values along the slider, after any named ones such as 0 for “off”."""
        low, high = self.ui.slider or (0, 1)
        shares = [i / NOTCHES for i in range(NOTCHES + 1)]
        if self.ui.log:
            floor = low or (1 if self._whole else high * 1e-5)
            stops = [low, *(_round_figure(floor * (high / floor) ** s) for s in shares), high]
        else:
            decimals = 1 - math.floor(math.log10((high - low) / 2))
            stops = [round(low + s * (high - low), decimals) for s in shares]
        named = [value for value in self.ui.names if isinstance(value, int | float)]
        return sorted({round(s) if self._whole else float(s) for s in [*stops, *named]})

    def _slide(self, index: int) -> None:
        self.box.setText(self.write(self._stops[index]))
        self.edited.emit(self._stops[index], self.slider.gesture)

    def read(self, text: str) -> object:
        named = {name.casefold(): value for value, name in self.ui.names.items()}
        text, self.refusal = text.strip(), ""
        if text.casefold() in named:
            return named[text.casefold()]
        if self._whole and (digits := text.replace(",", "")).isdecimal():
            return digits  # a long seed would not survive as a float
        try:
            value = number_of(text)
        except InputError as error:
            self.refusal = str(error)  # unless it is a word that the setting takes, such as “auto”
            return text
        if self._whole and not value.is_integer():
            self.refusal = f"“{text[:30]}” is not a whole number."
        return repr(value).removesuffix(".0")

    def write(self, value: object) -> str:
        return self.ui.names.get(value) or (
            f"{value:.6g}" if isinstance(value, float) else str(value)
        )

    def show_value(self, value: object) -> None:
        if self.slider.isSliderDown():
            return
        super().show_value(value)
        # A value such as "auto" has no place on the slider, so the handle waits in the middle.
        target = value if isinstance(value, int | float) else self._stops[len(self._stops) // 2]
        self.slider.set_vague(target != value)
        self.slider.blockSignals(True)
        self.slider.setValue(
            min(range(len(self._stops)), key=lambda i: abs(self._stops[i] - target))
        )
        self.slider.blockSignals(False)

    def drop_entry(self) -> None:
        super().drop_entry()
        self.slider.setSliderDown(False)
        self.slider.gesture = 0


def _shortened(text: str, metrics: QFontMetrics, room: int) -> str:
    """What ends it in brackets, such as a book's author, is the last to give way."""
    start, bracket, end = text.rpartition(" (")
    left = room - metrics.horizontalAdvance(bracket + end)
    if metrics.horizontalAdvance(text) > room and start and left > metrics.horizontalAdvance("M…"):
        return metrics.elidedText(start, Qt.TextElideMode.ElideRight, left) + bracket + end
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)


@cache  # every form has hundreds, and the same ones
def _round_figure(value: float) -> float:
    """The nearest of 1, 1.5, 2, 3, 4, 5, 7 times a power of ten."""
    power = math.floor(math.log10(value))
    rounds = [float(f"{lead}e{power}") for lead in (1, 1.5, 2, 3, 4, 5, 7, 10)]
    return min(rounds, key=lambda candidate: abs(candidate - value))
