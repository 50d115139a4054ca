import numpy as np
import pytest
from PySide6.QtCore import QPoint

from chalkstep.engine.algorithms import MODULES
from chalkstep.engine.scene.marks import Button, Points


def screen(app):
    """Everything that a position shows, once any glide is over."""
    app.until(lambda: not app.canvas.gliding and not app.train.model.view.gliding)
    app.settle()
    return app.working, app.canvas.grab().toImage(), app.train.model.view.grab().toImage()


@pytest.mark.parametrize("name", ["linear-regression", "perceptron", "network", "hierarchical"])
def test_going_back_shows_exactly_what_was_there(launch, name):
    app = launch(name)
    app.keys("Shift+Right", "Left")
    seen = screen(app)
    app.keys("Right", "Shift+Right")
    assert screen(app) != seen
    app.keys("Home", "Shift+Right", "Left")
    assert screen(app) == seen


@pytest.mark.parametrize("name", MODULES)
def test_every_picture_of_every_algorithm_paints(launch, name):
    app = launch(name)
    tabs = app.train.model.tabs
    for index in range(tabs.count()):
        app.click(tabs, tabs.tabRect(index).center())
        app.keys("Right")
        assert app.train.model.view.scene.marks
        assert app.frame.explanation.sentence.split()[0] in app.working
        assert not app.window.grab().isNull()


def test_space_plays_and_pauses_however_often_it_is_pressed(app):
    app.keys(*["Space"] * 21, settle=False)
    app.until(lambda: app.frame.track.at >= 2)
    app.keys("Space")
    paused = app.frame.track.at
    app.qtbot.wait(60)
    assert app.frame.track.at == paused


def test_a_click_on_the_curve_goes_to_that_step(app):
    app.keys(*["Shift+Right"] * 12)
    assert app.frame.track.at == 12
    scrubber = app.window.bar.scrubber
    app.click(scrubber, QPoint(round(scrubber.x_of(5)), 40))
    assert (app.frame.track.at, app.frame.track.furthest) == (5, 12)
    assert app.window.bar.where.text == "epoch 5"


def test_reset_keeps_the_start_and_new_start_draws_another(app):
    start = app.working
    app.keys("Shift+Right")
    app.click(app.window.bar.buttons["reset"])
    assert (app.working, app.frame.track.furthest) == (start, 0)
    app.click(app.window.bar.buttons["reseed"])
    assert app.working != start


def test_the_rate_changes_mid_run_and_leaves_a_mark(app):
    rate = app.train.side.form.controls["learning_rate"]
    before = rate.box.text()
    app.keys(*["Shift+Right"] * 3)
    app.type_into(rate.box, "0.025")
    app.keys("Shift+Right")
    assert app.frame.track.marks == ((3, "learning rate → 0.025"),)
    assert "0.025" in app.working
    app.keys("Shift+Left", "Shift+Left")
    assert rate.box.text() == before


def test_a_bad_setting_is_named_and_changes_nothing(app):
    form, settings = app.train.side.form, app.frame.settings
    app.type_into(form.controls["learning_rate"].box, "fast")
    assert "“fast” is not a number" in form.error.text()
    app.type_into(form.controls["learning_rate"].box, "-1")
    assert "Learning rate cannot be -1" in form.error.text()
    assert app.frame.settings == settings


def test_a_point_dragged_while_it_trains_is_one_mark_and_the_run_goes_on(app):
    app.keys("Space", settle=False)
    app.until(lambda: app.frame.track.at >= 2)
    app.drag(app.canvas, app.pixel(app.points[0]), app.pixel((2.5, 2.5)), settle=False)
    app.until(
        lambda: app.frame.track.marks and app.frame.track.at > app.frame.track.marks[0][0] + 2
    )
    app.keys("Space")
    ((step, label),) = app.frame.track.marks
    assert step >= 2 and label == "points edited"
    assert np.abs(app.points - 2.5).sum(axis=1).min() < 0.05


def test_divergence_gets_a_banner_whose_button_mends_it(launch):
    app = launch("linear-regression")
    app.type_into(app.train.side.form.controls["learning_rate"].box, "5")
    app.keys("End")
    assert "rate" in app.banner and app.frame.notice.trouble
    app.click(app.window.card.banner.fixes.buttons[0])
    app.keys("End")
    assert not app.frame.notice.trouble


def test_the_perceptron_names_its_cycle_on_xor(launch):
    app = launch("perceptron")
    app.choose_data("xor")
    app.keys("End")
    assert "cycle" in app.banner.lower()


def test_units_are_added_on_the_diagram(app):
    view, before = app.train.model.view, app.frame.settings.hidden
    wider = (before[0] + 1, *before[1:])
    button = next(b for b in app.marks(Button, view) if b.changes.get("hidden") == wider)
    app.click(view, app.pixel(button.at, view))
    assert app.frame.settings.hidden == wider


def test_a_centroid_is_dragged(launch):
    app = launch("k-means")
    app.keys("End")
    start = app.marks(Points, drag=True)[0].xy[0]
    app.drag(app.canvas, app.pixel(start), app.pixel((0.0, 0.0)))
    assert app.marks(Points, drag=True)[0].xy[0] == pytest.approx((0, 0), abs=0.02)
    assert len(app.frame.track.marks) == 1


def test_switching_algorithm_and_data_while_playing(app):
    app.keys("Space", settle=False)
    app.until(lambda: app.frame.track.at >= 1)
    app.choose_algorithm("k-means")
    app.keys("Space", settle=False)
    app.choose_data("circles")
    assert (app.frame.algorithm.name, app.frame.track.at, len(app.points)) == ("k-means", 0, 200)


def test_a_half_typed_setting_goes_with_its_form(app):
    form = app.train.side.form
    app.click(form.controls["learning_rate"].box)
    app.qtbot.keyClicks(form.controls["learning_rate"].box, "abc")
    app.window.controller.choose_algorithm("k-means")
    app.settle()
    app.type_into(form.controls["k"].box, "none")
    assert "“none” is not a number" in form.error.text() and form.error.isVisible()
