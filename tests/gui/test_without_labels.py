import numpy as np
import pytest
from PIL import Image
from PySide6.QtTest import QTest

from chalkstep.engine.scene.marks import Lines, Points, Tiles


@pytest.mark.parametrize(
    ("before", "after"),
    [("network", "k-means"), ("q-learning", "k-means"), ("convolution", "convolution")],
)
def test_an_opened_picture_goes_to_an_algorithm_that_can_use_it(launch, tmp_path, before, after):
    pixels = np.random.default_rng(0).integers(0, 256, (12, 12, 3), np.uint8)
    Image.fromarray(pixels).save(tmp_path / "mine.png")
    app = launch(before)
    app.window.files.open(tmp_path / "mine.png")
    app.until(lambda: app.window.controller.dataset.name == "mine.png")
    assert app.window.controller.algorithm.name == after


def test_a_click_on_the_elbow_shows_that_many_clusters(launch):
    app = launch("k-means")
    panel = app.train.model
    app.click(panel.tabs, panel.tabs.tabRect(1).center())
    app.until(lambda: panel.view.scene and panel.view.scene.click)
    app.click(panel.view, app.pixel((5, 200), panel.view))
    assert len(set(app.marks(Points, pick="point")[0].ink)) == app.frame.settings.k == 5
    assert "silhouette" in app.working


def test_the_axis_of_pca_turns_with_the_pointer(launch):
    app = launch("pca")
    handle = app.marks(Points, pick="axis")[0].xy[0]
    app.drag(app.canvas, app.pixel(handle), app.pixel(app.points.mean(axis=0) + 1))
    assert app.frame.settings.angle == pytest.approx(45, abs=1)


def test_hovering_over_the_map_shows_a_digit_and_a_click_its_neighbours(launch):
    app = launch("t-sne")
    row = int(app.points[:, 0].argmax())
    assert not app.marks(Tiles)
    QTest.mouseMove(app.canvas, app.pixel(app.points[row]))
    app.until(lambda: app.marks(Tiles))
    hovered = app.marks(Tiles)[0].codes[0]
    app.click(app.canvas, app.pixel(app.points[row]))
    assert f"Point {row + 1}'s nearest" in app.working
    assert np.array_equal(app.marks(Tiles, app.train.model.view)[0].codes[0], hovered)


def test_dragging_the_threshold_down_flags_more_points(launch):
    app = launch("anomalies")
    app.keys("End")
    view, before = app.train.model.view, len(app.marks(Points, ink="warning")[0].xy)
    level = app.marks(Lines, view, pick="threshold")[0].xy[0, 0, 1]
    app.drag(view, app.pixel((100, level), view), app.pixel((100, 0.2), view))
    assert app.frame.settings.threshold == pytest.approx(0.2, abs=0.02)
    assert len(app.marks(Points, ink="warning")[0].xy) > before + 10
