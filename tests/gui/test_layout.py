"""The window makes room for what it shows, at any size."""

from gui import theme
from gui.views.axes import BOTTOM_MARGIN


def resize(app, width, height):
    app.window.resize(width, height)
    app.settle()


def test_an_ending_banner_leaves_the_axis_numbers_clear(launch):
    app = launch("k-means")
    app.keys("End")
    banner = app.window.card.banner
    assert app.banner and banner.fixes.buttons
    assert banner.y() > app.canvas.mapping.area.bottom() + BOTTOM_MARGIN / 2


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
