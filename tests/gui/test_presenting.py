import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import enlargement
from chalkstep.gui.panels.keys import KeysDialog


def test_presenting_hides_the_settings_magnifies_and_steps_by_clicker(launch):
    app = launch("k-means")
    app.keys("F5")
    app.activate()
    assert app.window.isFullScreen() and not app.train.side.isVisible()
    assert app.canvas.room.width() <= app.canvas.width() / 1.19
    app.keys("PgDown", "PgDown", "PgUp")
    assert app.frame.phase == 1
    app.keys("F4")
    assert app.train.side.isVisible()
    app.keys("F4")
    assert not app.train.side.isVisible()
    app.keys("Esc")
    assert app.train.side.isVisible() and theme.magnification() == 1


def test_points_are_placed_and_dragged_from_the_keyboard(launch):
    app = launch("hierarchical")
    app.keys("Ctrl+Up", "Ctrl+Left", "Return")
    assert len(app.points) == 10
    assert app.points[-1] == pytest.approx(app.canvas.mapping.place(app.canvas.crosshair), abs=0.02)
    app.keys("Shift+Return", "Ctrl+Up", "Ctrl+Up", "Shift+Return")
    assert len(app.points) == 10
    assert app.points[-1] == pytest.approx(app.canvas.mapping.place(app.canvas.crosshair), abs=0.02)


def test_a_question_mark_lists_the_keys(app):
    app.keys("?")
    text = "".join(label.text() for label in app.window.findChild(KeysDialog).findChildren(QLabel))
    assert "Shift+Right" in text and "One whole step on" in text


def test_the_tabs_can_be_turned_while_presenting(launch):
    app = launch("k-means")
    app.keys("F5", "Ctrl+Tab")
    assert app.window.workspace is app.window.tab("Evaluate")
    app.keys("Ctrl+Shift+Tab", "F5")
    assert app.window.workspace is app.train


def test_the_phases_grow_with_the_rest(launch):
    app = launch("k-means")
    chips = app.train.step.chips
    usual = chips.height()
    app.keys("F5")
    app.until(lambda: chips.height() > usual)
    app.keys("F5")
    app.until(lambda: chips.height() == usual)


def test_the_controls_grow_with_their_type_and_shrink_again(launch):
    app = launch("k-means")
    app.keys("End")
    window, bar = app.window, app.window.bar
    widgets = bar, bar.buttons["play"], bar.buttons["next"], bar.where, app.train.model.tabs
    usual = [widget.height() for widget in widgets]
    app.keys("F5")
    app.until(lambda: all(w.height() > h for w, h in zip(widgets, usual, strict=True)))
    scrubber = bar.scrubber
    app.click(scrubber, QPoint(round(scrubber.x_of(1) * enlargement(scrubber)), 40))
    assert window.frame.track.at == 1
    app.keys("F5")
    app.until(lambda: [widget.height() for widget in widgets] == usual)


def test_a_list_of_choices_has_room_for_its_enlarged_type(app):
    button = app.open_tab("Tune").side.methods["sizes"]
    usual = button.height()
    app.keys("F5", "F4")
    app.until(lambda: button.height() > usual)
    assert button.height() > button.findChild(QLabel).sizeHint().height()


def test_the_theme_changes_while_presenting_and_all_stays_large(launch):
    app = launch("k-means")
    app.keys("F5")
    app.activate()
    before, large = theme.current(), enlargement(app.window.bar)
    app.keys("Ctrl+T")
    assert theme.current() is not before and enlargement(app.window.bar) == large > 1
    app.keys("Ctrl+T", "Esc")
    assert theme.current() is before and enlargement(app.window.bar) == 1
