"""Typing in a book's exercise: its own numbers, and formulas in number boxes."""

import math

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QToolTip

from chalkstep.engine.scene.marks import Dial
from chalkstep.gui.panels.settings_form import SettingsForm
from tests.gui.test_data_tab import typed


def test_scaling_is_shown_and_turned_off_with_a_click(launch):
    app, _, _ = typed(launch, "linear-regression", "1400\t245000\n1600\t312000\n1100\t199000\n")
    app.open_tab("Train")
    notes = app.window.notes
    assert notes.line.text().startswith("The arithmetic uses standardised features.")
    app.click(notes.unscale)
    assert app.frame.settings.scaling == "none" and not notes.unscale.isVisible()
    app.keys("Ctrl+Z")
    assert notes.unscale.isVisible()


def test_cells_and_settings_take_formulas(launch):
    app, _, _ = typed(launch, "linear-regression", "1/3\t3\nsqrt(10)\t4\n6\t7\n")
    assert app.points[:, 0].tolist() == [1 / 3, math.sqrt(10), 6]
    app.open_tab("Train")
    assert not app.window.notes.unscale.isVisible()
    form = app.train.side.findChild(SettingsForm)
    app.type_into(form.controls["learning_rate"].box, "1/30")
    app.type_into(form.controls["learning_rate"].box, "1/0")
    assert app.frame.settings.learning_rate == 1 / 30
    assert form.error.text().startswith("“1/0” is not a number.")
    app.type_into(form.controls["degree"].box, "3/2")
    assert form.error.text() == "“3/2” is not a whole number."
    app.type_into(form.controls["learning_rate"].box, "auto")
    assert app.frame.settings.learning_rate == "auto" and form.error.isHidden()


def test_a_dial_says_what_it_cannot_read_and_waits(app):
    offers, view = app.train.side.offers, app.train.model.view
    app.click(next(button for button in offers.buttons if button.text() == "XOR by hand"))
    app.click(view, app.pixel(app.marks(Dial, view, value=-1.5)[0].at, view))
    box = view.findChild(QLineEdit)
    QTest.keyClicks(box, "-1/")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert box.isVisible() and "“-1/” is not a number." in QToolTip.text()
    QTest.keyClicks(box, "4")
    QTest.keyClick(box, Qt.Key.Key_Return)
    app.settle()
    assert app.marks(Dial, view, value=-0.25)
