"""The Evaluate tab's pages on why, for whom and at what cost, used with the mouse and keys."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.chosen_roles import with_roles
from chalkstep.engine.lessons import FOLDER
from chalkstep.engine.scene.marks import Boxes, Button, Dial, Focus, Lines, Points
from tests.gui.test_evaluate import open_page, texts
from tests.gui.test_saving import drop, save_as


@pytest.fixture
def app(launch):
    app = launch("logistic-regression")
    data = with_roles(load_data(FOLDER / "data" / "loans.csv"), "income,debt", "outcome", True)
    data = replace(data, preparation=data.preparation.changed({"split": (60, 20, 20)}))
    app.window.controller.load_own(data, "logistic-regression")
    app.canvas.setFocus()
    app.keys("End")
    return app


def go(app, title, page):
    tab = app.open_tab("Evaluate")
    view = open_page(app, tab, title)
    app.click(tab.footer.buttons[page])
    return tab, view


def type_over(app, view, focus, text):
    (dial,) = app.marks(Dial, view, focus=focus)
    app.click(view, app.pixel(dial.at, view))
    QTest.keyClicks(QApplication.focusWidget(), text)
    app.keys("Return")


def press(app, view, text, place=0):
    app.click(view, app.pixel(app.marks(Button, view, text=text)[place].at, view))


def first_answer(tab):
    return tab.working.explanation.lines[0].value


def test_a_column_is_followed_from_its_importance_to_one_prediction(app):
    tab, view = go(app, "Why", "Importance")
    (bars,) = app.marks(Boxes, view, pick="column")
    app.click(view, app.pixel(bars.xy[1].mean(axis=0), view))
    (rings,), before = app.marks(Points, size=21.0), first_answer(tab)
    assert "another row’s debt" in tab.working.toPlainText()
    assert f"changes {len(rings.xy)} answers" in tab.working.toPlainText()
    press(app, view, "Shuffle again")
    assert first_answer(tab) != before

    app.click(tab.footer.buttons["Dependence"])
    assert view.scene.axes[0].title == "debt"
    app.choose(tab.footer.combos[0], "income")
    (dots,) = app.marks(Points, view, pick="value")
    app.click(view, app.pixel(dots.xy[3], view))
    assert first_answer(tab) == dots.xy[3, 1] < dots.xy[-1, 1]

    app.click(tab.footer.buttons["One row"])
    app.window.commands["inspect"].trigger()
    app.click(app.canvas, app.pixel(max(app.points[:480].tolist())))
    assert any("for training row" in text for text in texts(app, view))
    assert first_answer(tab) > 0.9
    app.canvas.setFocus()
    app.keys("X")
    assert first_answer(tab) == pytest.approx(app.frame.answer.chances[1][1])


def test_an_interval_surrounds_the_score_that_is_clicked(app):
    tab, view = go(app, "Scores", "Intervals")
    (cells,) = app.marks(Boxes, view, pick="score")
    app.click(view, app.pixel(cells.xy[4 * 3].mean(axis=0), view))
    shown = texts(app, view)
    assert "recall in each resample" in shown
    low, high = (line.value for line in tab.working.explanation.lines[1:])
    assert 0.6 < low < high < 1
    assert f"{low:.3f}" in shown


def test_costs_and_group_thresholds_outlast_undo_another_model_and_the_file(app, launch, tmp_path):
    tab, view = go(app, "Confusion", "Costs")
    type_over(app, view, Focus("cost", (0, 1)), "-2")
    assert "must be from 0" in app.banner
    type_over(app, view, Focus("cost", (0, 1)), "5")
    even = first_answer(tab)
    grip = app.pixel(app.marks(Lines, view, pick="strip")[0].xy[0, 0], view) + QPoint(0, 8)
    app.drag(view, grip, grip - QPoint(120, 0))
    assert first_answer(tab) > even
    press(app, view, "Cheapest on validation")
    assert first_answer(tab) < even
    assert app.frame.settings.threshold > 0.6

    app.click(tab.footer.buttons["Groups"])
    assert tab.footer.combos[0].currentText() == "town"
    press(app, view, "Equalise", 1)
    assert tab.working.explanation.lines[-1].value < 0.05
    assert "predictions still use" in view.scene.caption
    hill, marsh = (dial.value for dial in app.marks(Dial, view))
    type_over(app, view, Focus("group", (1,)), "0.1")
    assert [dial.value for dial in app.marks(Dial, view)] == [hill, 0.1]
    app.keys("Ctrl+Z")
    assert [dial.value for dial in app.marks(Dial, view)] == [hill, marsh]
    app.keys("Ctrl+Shift+Z")
    app.choose_algorithm("k-nn")
    assert [dial.value for dial in app.marks(Dial, view)] == [hill, 0.1]

    shown = texts(app, view)
    save_as(app, tmp_path / "work.chalk")
    other = launch("k-means")
    drop(other, tmp_path / "work.chalk")
    other.until(lambda: other.frame.algorithm.name == "k-nn")
    tab, view = go(other, "Confusion", "Groups")
    assert texts(other, view) == shown
    other.click(tab.footer.buttons["Costs"])
    assert other.marks(Dial, view)[0].value == 5
