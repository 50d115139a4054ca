"""Regression in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from chalkstep.engine.scene.marks import Dial


def open_panel(app, title):
    tabs = app.train.model.tabs
    index = [tabs.tabText(i) for i in range(tabs.count())].index(title)
    app.click(tabs, tabs.tabRect(index).center())
    return app.train.model.view


def press_offer(app, label):
    app.click(next(button for button in app.train.side.offers.buttons if button.text() == label))


def test_two_clicks_grow_a_network_on_the_same_points_and_tab(launch):
    app = launch("linear-regression")
    view, points = open_panel(app, "Network"), app.points
    for label, name in (("Add the activation", "logistic-regression"), ("Add a layer", "network")):
        press_offer(app, label)
        assert app.frame.algorithm.name == name and app.frame.track
        assert view.panel.key == "diagram" and app.points == pytest.approx(points)


def test_sliding_a_weight_moves_the_line_and_dragging_turns_the_surface(launch):
    app = launch("linear-regression")
    view = open_panel(app, "Network")
    slider = app.pixel(app.marks(Dial, view)[1].at, view) - QPoint(33, 0)
    app.drag(view, slider, slider + QPoint(8, 0))
    slope = app.marks(Dial, view)[1].value
    assert slope > 0 and f"+ {slope:g} x" in dict(app.canvas.scene.facts)["line"]
    open_panel(app, "3D")
    app.drag(view, QPoint(100, 60), QPoint(200, 60))
    assert app.frame.settings.turn > 50


def test_the_grid_search_has_its_own_step_and_speed(launch):
    app = launch("linear-regression")
    speed = app.window.bar.speed.value()
    app.choose(app.train.side.form.controls["solver"].combo, "Grid search")
    assert app.frame.track.where == "try 0" and app.window.bar.speed.value() > speed


def test_settings_follow_the_number_of_classes(launch):
    app = launch("logistic-regression")
    controls = app.train.side.form.controls
    assert controls["threshold"].isVisible() and not controls["multiclass"].isVisible()
    app.window.controller.add_points(np.zeros((1, 2)), 2, 0)
    assert controls["multiclass"].isVisible() and not controls["threshold"].isVisible()


def test_the_threshold_is_dragged_on_the_sigmoid(launch):
    app = launch("logistic-regression")
    view = open_panel(app, "Sigmoid")
    app.drag(view, app.pixel((-4, 0.5), view), app.pixel((-4, 0.8), view))
    assert app.frame.settings.threshold == pytest.approx(0.8, abs=0.02)
