import numpy as np
import pytest

from chalkstep.engine.scene.marks import Curve, Lines, Points
from chalkstep.gui.plot.scene_view import SceneView


def test_dragging_the_circle_changes_eps_and_keeps_its_centre(launch):
    app = launch("dbscan")
    app.keys(*["Shift+Right"] * 12)
    app.until(lambda: not app.canvas.gliding)
    centre = app.marks(Points, id="centre")[0].xy[0]
    edge = app.marks(Curve, id="circle")[0].xy[0]
    app.drag(app.canvas, app.pixel(edge), app.pixel(centre + np.array([0.2, 0])))
    assert app.frame.settings.eps == pytest.approx(0.2, abs=0.02)
    assert app.marks(Points, id="centre")[0].xy[0] == pytest.approx(centre)
    assert app.frame.track.at == 12


def test_dragging_the_line_of_the_plot_reclusters_a_finished_run(launch):
    app = launch("dbscan")
    app.keys("End")
    plot = next(view for view in app.window.findChildren(SceneView) if view.panel.key == "reach")
    middle = app.marks(Lines, plot, pick="level")[0].xy[0].mean(axis=0)
    app.drag(plot, app.pixel(middle, plot), app.pixel((middle[0], 0.02), plot))
    assert app.frame.settings.eps < 0.05
    assert "Everything is noise" in app.banner


def test_a_tiny_circle_leaves_its_point_to_be_dragged_and_can_still_be_widened(launch):
    app = launch("dbscan")
    app.window.controller.change_settings({"eps": 0.015})
    app.keys("Shift+Right")
    app.until(lambda: not app.canvas.gliding)
    centre = app.marks(Points, id="centre")[0].xy[0]
    app.drag(app.canvas, app.pixel(centre), app.pixel(centre + np.array([0, 0.5])))
    assert app.frame.settings.eps == 0.015
    moved = app.marks(Points, id="centre")[0].xy[0]
    assert moved == pytest.approx(centre + np.array([0, 0.5]), abs=0.03)
    knob = app.marks(Points, id="handle")[0].xy[0]
    app.drag(app.canvas, app.pixel(knob), app.pixel(moved + np.array([0.6, 0])))
    assert app.frame.settings.eps == pytest.approx(0.6, abs=0.02)
