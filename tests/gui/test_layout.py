"""The window makes room for what it shows, at any size."""

import pytest
from PySide6.QtWidgets import QToolButton

from chalkstep.gui.base import theme


def resize(app, width, height):
    app.window.resize(width, height)
    app.settle()


@pytest.mark.parametrize("name", ["k-means", "value-iteration"])
def test_a_banner_hides_nothing_and_its_room_is_kept_until_the_picture_changes(launch, name):
    app = launch(name)
    banner, whole = app.window.card.banner, app.canvas.height()
    app.keys("End")
    app.until(lambda: not banner.easing)
    assert app.banner and banner.y() > app.canvas.geometry().bottom()
    eased = app.canvas.height()
    app.keys("Shift+Left")
    assert (app.banner, banner.easing, app.canvas.height()) == (None, False, eased)
    app.choose_algorithm("network")
    app.until(lambda: app.canvas.height() == whole)


def test_closing_a_banner_gives_its_room_back(launch):
    app = launch("k-means")
    banner, whole = app.window.card.banner, app.canvas.height()
    app.keys("End")
    app.until(lambda: not banner.easing)
    assert app.canvas.height() < whole
    app.click(banner.findChild(QToolButton))
    app.until(lambda: app.canvas.height() == whole)


def test_a_short_run_fills_the_timeline(launch):
    app = launch("pca")
    app.keys("End")
    scrubber = app.window.bar.scrubber
    assert app.frame.track.furthest == 2
    assert scrubber.x_of(2) > scrubber.width() - 10


def test_a_large_window_magnifies_until_it_shrinks(app):
    chips = app.train.step.chips
    usual = chips.height()
    resize(app, 1920, 1080)
    assert theme.magnification() > 1 and chips.height() > usual
    resize(app, 1280, 720)
    assert theme.magnification() == 1 and chips.height() == usual


def test_the_top_bar_fits_the_smallest_window(launch):
    app = launch("k-nn")
    resize(app, 1, 1)
    assert app.window.top.sizeHint().width() <= app.window.top.width()


def test_another_algorithm_opens_on_its_first_picture(app):
    app.choose_algorithm("linear-regression")
    assert app.train.model.view.panel.title == "Loss map"
    assert app.window.top.tools.isVisible()
    app.choose_algorithm("value-iteration")
    assert not app.window.top.tools.isVisible()


def test_the_hint_speaks_of_training_only_where_something_is_trained(app):
    assert app.window.card.pill.text() == "Click to add points, Space to train"
    app.choose_algorithm("k-nn")
    assert app.window.card.pill.text() == "Click to add points, Space to play"
