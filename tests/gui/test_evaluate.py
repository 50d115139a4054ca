"""The Evaluate tab, used with the mouse and keys."""

import numpy as np
from PySide6.QtCore import QPoint

from chalkstep.engine.scene.marks import Boxes, Button, Dial, Labels, Lines, Points
from chalkstep.engine.session.cover import TUNED


def open_page(app, tab, title):
    tabs = tab.pages.tabs
    index = [tabs.tabText(i) for i in range(tabs.count())].index(title)
    app.click(tabs, tabs.tabRect(index).center())
    return tab.pages.view


def texts(app, view):
    return [text for mark in app.marks(Labels, view) for text in mark.texts]


def test_the_breast_cancer_study_from_start_to_finish(app):
    tab = app.open_tab("Evaluate")
    app.click(tab.side.studies[0].buttons[0])
    app.type_into(tab.side.patience.box, "50")
    app.canvas.setFocus()
    app.keys("End")
    assert "Stopped early" in app.banner
    app.click(tab.side.best)
    assert app.frame.track.at == app.frame.track.best
    assert "covered" in texts(app, tab.pages.view)

    view = open_page(app, tab, "Confusion")
    (choose,) = app.marks(Button, view, text="Choose on validation")
    app.click(view, app.pixel(choose.at, view))
    assert app.frame.settings.threshold == choose.changes["threshold"]
    app.click(tab.side.uncover)
    open_page(app, tab, "Scores")
    assert "114 test rows" in tab.working.toPlainText()
    assert tab.working.explanation.lines[0].value > 0.92
    assert not tab.side.warning.text()

    app.canvas.setFocus()
    app.keys("Shift+Right")
    assert tab.side.warning.text() == TUNED


def test_the_threshold_moves_boundary_cells_and_dot_together(app):
    tab = app.open_tab("Evaluate")
    app.choose(tab.side.split.combo, "60 / 20 / 20")
    app.keys(*["Shift+Right"] * 3)
    view = open_page(app, tab, "Confusion")
    (cells,) = app.marks(Boxes, view, pick="cell")
    app.click(view, app.pixel(cells.xy[3].mean(axis=0), view))

    def shown():
        (lit,), (dot,) = app.marks(Points, size=21.0), app.marks(Points, view, pick="roc")
        assert f": {len(lit.xy)} validation rows" in tab.working.toPlainText()
        return len(lit.xy), dot.xy[0, 1], app.marks(Lines, ink="text")[0].xy.mean()

    before, (line,) = shown(), app.marks(Lines, view, pick="strip")
    grip = app.pixel(line.xy[0].mean(axis=0), view)
    app.drag(view, grip, grip + QPoint(130, 0))
    assert app.frame.settings.threshold > 0.75
    assert all(old != new for old, new in zip(before, shown(), strict=True))
    grip = app.pixel(app.marks(Points, view, pick="roc")[0].xy[0], view)
    app.drag(view, grip, grip + QPoint(120, -120))
    assert shown()[0] == 20


def test_a_validation_point_can_be_erased_in_another_tab(app):
    app.choose(app.open_tab("Evaluate").side.split.combo, "60 / 20 / 20")
    app.open_tab("Train")
    (held,) = app.marks(Points, hollow=True)
    app.keys("E")
    app.click(app.canvas, app.pixel(held.xy[0]))
    assert held.keys[0] not in app.table.ids


def test_the_slider_shifts_fresh_points(app):
    view = open_page(app, app.open_tab("Evaluate"), "Fresh")
    (before,), (dial,) = app.marks(Points, size=5.0), app.marks(Dial, view)
    app.click(view, app.pixel(dial.at, view) + QPoint(30, 0))
    moved = app.marks(Points, size=5.0)[0].xy - before.xy
    assert moved[0, 0] > 0
    assert np.allclose(moved, [moved[0, 0], 0])


def test_an_unsupervised_algorithm_is_offered_a_supervised_one(launch):
    app = launch("k-means")
    tab = app.open_tab("Evaluate")
    assert "no right answers" in " ".join(texts(app, tab.pages.view))
    app.click(tab.offers.buttons[0])
    assert "accuracy" in texts(app, tab.pages.view)


def test_the_dot_on_the_precision_recall_curve_moves_the_threshold(app):
    tab = app.open_tab("Evaluate")
    app.keys(*["Shift+Right"] * 3)
    view = open_page(app, tab, "Confusion")
    app.click(view, app.pixel(app.marks(Button, view, text="PR")[0].at, view))
    assert "no skill 0.500" in texts(app, view) and "AP = " in tab.working.toPlainText()
    grip = app.pixel(app.marks(Points, view, pick="roc")[0].xy[0], view)
    app.drag(view, grip, grip + QPoint(-90, -40))
    assert app.frame.settings.threshold > 0.6
    assert "← specificity 1.000" in texts(app, view)


def test_stopping_early_after_the_event_shows_the_best_epoch_and_can_be_undone(app):
    tab = app.open_tab("Evaluate")
    app.click(tab.side.studies[0].buttons[0])
    app.window.controller.tell(lambda session, _: session.timeline.forward(10**6, 200))
    app.settle()
    app.type_into(tab.side.patience.box, "20")
    track = app.frame.track
    assert track.at < track.furthest == 200 and f"lowest at epoch {track.at:.0f}," in app.banner
    app.canvas.setFocus()
    app.keys("Ctrl+Z")
    assert (app.frame.track.at, app.frame.settings.patience) == (200, 0)
