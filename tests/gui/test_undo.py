"""Ctrl+Z takes back the last thing done, whatever it was, and the menu names it."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from chalkstep.engine.scene.marks import Dial
from chalkstep.engine.session.cover import TUNED
from tests.gui.test_experiment import open_a_table, steps
from tests.gui.test_reward import cell, press
from tests.gui.test_tune import run_all, searching


def offered(app, command="undo"):
    action = app.window.commands[command]
    return action.text().removeprefix("&") if action.isEnabled() else None


def weights(app):
    return [dial.value for dial in app.marks(Dial, app.train.model.view)]


def test_each_kind_of_action_is_named_undone_and_redone(app):
    def state():
        frame = app.frame
        return frame.algorithm, frame.settings, len(app.table), frame.track.values.tolist()

    rate = app.train.side.form.controls["learning_rate"].box
    steps(app, 3)
    actions = {
        "adding a point": lambda: app.click(app.canvas),
        "changing Learning rate": lambda: app.type_into(rate, "0.02"),
        "Reset": lambda: app.keys("R"),
        "New start": lambda: app.keys("N"),
        "choosing Perceptron": lambda: app.choose_algorithm("perceptron"),
        "loading Spiral": lambda: app.choose_data("spiral"),
    }
    states = [state()]
    app.choose_algorithm("network")
    assert offered(app) is None
    for name, act in actions.items():
        act()
        assert offered(app) == f"Undo {name}"
        states.append(state())
    for name, before in zip(reversed(actions), reversed(states[:-1]), strict=True):
        app.keys("Ctrl+Z")
        assert state() == before and offered(app, "redo") == f"Redo {name}"
    assert offered(app) is None and app.window.windowTitle() == "Chalkstep"
    for after in states[1:]:
        app.keys("Ctrl+Y")
        assert state() == after


def test_a_stroke_of_walls_is_one_step_and_choosing_a_brush_is_none(launch):
    app = launch("q-learning")
    plain = app.frame.settings.grid
    app.drag(app.canvas, cell(app, 9), cell(app, 10))
    painted = app.frame.settings.grid
    press(app, "Pit")
    assert painted[2] == "S##." and offered(app) == "Undo editing the world"
    app.keys("Ctrl+Z")
    assert (app.frame.settings.grid, app.frame.settings.brush) == (plain, "pit")
    press(app, "Goal")
    assert offered(app) is None
    app.keys("Ctrl+Y")
    assert app.frame.settings.grid == painted


def test_training_done_since_is_kept(app, tmp_path):
    count, usual = len(app.table), app.frame.settings.learning_rate
    app.click(app.canvas)
    app.type_into(app.train.side.form.controls["learning_rate"].box, "0.02")
    steps(app, 4)
    app.choose_algorithm("k-means")
    steps(app, 2)
    app.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    frame = app.frame
    assert (frame.track.at, frame.settings.learning_rate, len(app.points)) == (4, usual, count)
    assert app.window.document.project.models["k-means"].snapshot.trained
    open_a_table(app, tmp_path)
    steps(app, 2)
    app.keys("Ctrl+Z")
    (aside,) = app.window.document.experiment.aside
    assert (aside.title, aside.model.progress) == ("marks.csv", "epoch 2")


def test_reset_keeps_typed_starting_weights(app):
    offers, view = app.train.side.offers, app.train.model.view
    app.click(next(button for button in offers.buttons if button.text() == "XOR by hand"))
    built_in = weights(app)
    app.click(view, app.pixel(app.marks(Dial, view, value=-1.5)[0].at, view))
    QTest.keyClicks(view.findChild(QLineEdit), "-3")
    QTest.keyClick(view.findChild(QLineEdit), Qt.Key.Key_Return)
    app.settle()
    typed = weights(app)
    assert -3 in typed and offered(app) == "Undo setting a weight by hand"
    steps(app, 2)
    app.keys("R")
    assert weights(app) == typed and app.window.files.experiment_file.unsaved
    while offered(app) != "Undo “XOR by hand”":
        app.keys("Ctrl+Z")
    assert weights(app) == built_in


def test_undoing_a_load_does_not_pass_for_tuning(app):
    tab = app.open_tab("Evaluate")
    app.choose(tab.side.split.combo, "60 / 20 / 20")
    steps(app, 3)
    app.click(tab.side.uncover)
    app.choose_data("spiral")
    app.keys("Ctrl+Z")
    assert app.frame.track.at == 3 and not tab.side.warning.text()
    app.choose_algorithm("k-nn")
    assert tab.side.warning.text() == TUNED
    app.choose_algorithm("network")
    assert not tab.side.warning.text()


def test_a_search_and_the_model_taken_from_it_are_undone(app):
    steps(app, 5)
    tune = searching(app)
    app.type_into(tune.side.numbers["steps"].box, "2")
    means = run_all(app, tune).means
    app.canvas.setFocus()
    app.keys("Right")
    assert app.frame.track.at == 2
    app.keys("Ctrl+Z")
    assert app.frame.track.at == 5 and offered(app) == "Undo the search"
    app.keys("Ctrl+Z")
    assert not tune.page.board.fits
    app.keys("Ctrl+Y")
    assert tune.page.board.means == means


def test_changes_in_compare_are_undone(app):
    tab = app.open_tab("Compare")
    app.keys("Shift+Right", "Shift+Right")
    app.click(tab.grid.cards["C"].canvas, QPoint(100, 60))
    curve = tab.shown.sheet.entries[2].frame.track.values
    app.click(tab.side.remove)
    assert len(tab.shown.sheet.entries) == 2 and offered(app) == "Undo removing run C"
    app.keys("Ctrl+Z")
    assert np.array_equal(tab.shown.sheet.entries[2].frame.track.values, curve)
