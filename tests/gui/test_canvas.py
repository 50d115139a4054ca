from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Points
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.point_raster import PointRaster


def labels(app):
    column = app.table.columns[-1]
    return [column.cell(row) for row in range(len(app.table))]


def test_a_click_places_a_point_of_the_chosen_class_under_the_pointer(app):
    app.keys("2")
    app.click(app.canvas, app.pixel((2.0, 2.5)))
    assert len(app.points) == 201
    assert app.points[-1] == pytest.approx((2.0, 2.5), abs=0.02)
    assert labels(app)[-1] == "B"


def test_a_class_chosen_for_other_data_is_not_carried_over(app):
    classes = app.window.top.classes
    app.keys("3")
    app.click(app.canvas)
    app.choose_data("spiral")
    assert classes.chosen == 0 and not classes.buttons[2].isVisible()


def test_the_picker_opens_at_the_page_of_the_present_data(app):
    picker = app.window.picker
    for name, button in (("iris", picker.tables["wine"]), ("moons", picker.thumbnails["spiral"])):
        app.choose_data(name)
        app.keys("Ctrl+D")
        assert button.isVisible()
        picker.hide()
        app.activate()


def test_nine_classes_can_be_drawn_and_trained_on(app):
    app.keys("Ctrl+Backspace")
    assert "no points" in app.banner
    for number in range(1, 10):
        app.keys(str(number))
        app.click(app.canvas, app.pixel((number / 2 - 2.5, (-1) ** number)))
        if number == 1:
            assert "second class" in app.banner
    assert labels(app) == list("ABCDEFGHI")
    app.keys("Shift+Right")
    assert app.frame.track.at == 1


def test_a_brush_stroke_is_one_undo_step(app):
    app.keys("B")
    app.drag(app.canvas, app.pixel((-2, -2.5)), app.pixel((2, -2.5)))
    brushed = len(app.points)
    assert brushed > 220
    assert np.abs(app.points[200:, 1] + 2.5).max() < 1
    app.keys("Ctrl+Z")
    assert len(app.points) == 200
    app.keys("Ctrl+Shift+Z")
    assert len(app.points) == brushed


def test_points_are_moved_and_erased(launch):
    app = launch("hierarchical")
    before = app.points.copy()
    app.keys("M")
    app.drag(app.canvas, app.pixel(before[0]), app.pixel((0.0, 0.0)))
    assert app.points[0] == pytest.approx((0, 0), abs=0.02)
    assert np.array_equal(app.points[1:], before[1:])
    app.keys("E")
    app.click(app.canvas, app.pixel((0.0, 0.0)))
    assert np.array_equal(app.points, before[1:])
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert np.array_equal(app.points, before)


def test_the_wheel_zooms_about_the_pointer_and_a_right_drag_pans(app):
    whole, at = app.canvas.mapping.window, app.pixel((1.0, 1.0))
    turn = QPoint(), QPoint(0, 480), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    QApplication.sendEvent(app.canvas, QWheelEvent(QPointF(at), QPointF(at), *turn))
    app.settle()
    assert app.canvas.mapping.window.width < whole.width / 2
    assert (app.pixel((1.0, 1.0)) - at).manhattanLength() <= 2
    app.drag(app.canvas, at, at + QPoint(60, 30), Qt.MouseButton.RightButton)
    assert (app.pixel((1.0, 1.0)) - at - QPoint(60, 30)).manhattanLength() <= 2
    assert len(app.points) == 200
    app.keys("F")
    assert app.canvas.mapping.window == whole


def test_the_arithmetic_is_about_the_inspected_point(launch):
    app = launch("k-means")
    app.keys("End", "Left", "I")
    row = int(app.points[:, 0].argmax())
    app.click(app.canvas, app.pixel(app.points[row]))
    assert f"point {row + 1}" in app.working.lower()


def test_a_generated_set_is_chosen_and_tuned(app):
    app.choose_data("spiral")
    app.keys("Ctrl+D", settle=False)
    controls = app.window.picker.controls
    app.type_into(controls["size"].box, "40")
    first = app.points.copy()
    app.type_into(controls["seed"].box, "3")
    app.type_into(controls["size"].box, "lots")
    assert first.shape == app.points.shape == (40, 2)
    assert not np.array_equal(first, app.points)


def test_own_points_survive_a_change_of_algorithm_but_an_example_gives_way(app):
    app.choose_algorithm("k-means")
    assert app.window.document.dataset.name == "Three blobs"
    app.click(app.canvas, app.pixel((0.0, 0.0)))
    app.choose_algorithm("linear-regression")
    assert len(app.points) == 151


def test_other_data_never_drops_own_points_unasked(app):
    app.click(app.canvas, app.pixel((0.0, 2.5)))
    app.choose_data("circles")
    assert app.window.files.experiment_file.unsaved
    app.click(app.window.card.banner.fixes.buttons[0])
    assert (len(app.points), app.banner) == (201, None)


def test_a_drag_does_not_carry_over_to_another_algorithm(launch):
    app = launch("k-means")
    app.keys("End")
    at = app.pixel(app.marks(Points, drag=True)[0].xy[0])
    QTest.mousePress(app.canvas, Qt.MouseButton.LeftButton, pos=at)
    app.window.controller.choose_algorithm("dbscan")
    app.settle()
    settings = app.frame.settings
    QTest.mouseMove(app.canvas, at + QPoint(40, 0))
    QTest.mouseRelease(app.canvas, Qt.MouseButton.LeftButton, pos=at + QPoint(40, 0))
    app.settle()
    assert app.frame.settings == settings


def test_a_dragged_point_follows_the_pointer_while_the_model_is_busy(launch):
    app, busy = launch("hierarchical"), Event()
    start, end = app.pixel(app.points[0]), app.pixel((0.0, 0.0))
    around = QRect(end - QPoint(15, 15), end + QPoint(15, 15))
    app.keys("M")
    QTest.mousePress(app.canvas, Qt.MouseButton.LeftButton, pos=start)
    app.settle()
    before, edits = app.canvas.grab(around).toImage(), []
    app.window.document.changed.connect(lambda *_: edits.append(app.table))
    app.window.controller.tell(lambda *_: busy.wait(60))
    for share in (0.4, 0.6, 0.8, 1.0):
        QTest.mouseMove(app.canvas, start + (end - start) * share)
    during, passed_on = app.canvas.grab(around).toImage(), len(edits)
    QTest.mouseRelease(app.canvas, Qt.MouseButton.LeftButton, pos=end)
    busy.set()
    app.settle()
    assert during != before
    assert (passed_on, len(edits)) == (1, 2)
    assert app.points[0] == pytest.approx((0, 0), abs=0.02)


def test_a_crowd_with_a_moved_point_is_painted_as_a_new_crowd_is():
    xy = np.random.default_rng(0).normal(size=(5000, 2))
    mapping = Mapping(Rect(-3, 3, -3, 3), QRectF(10, 10, 90, 60))
    moved = xy.copy()
    moved[[7, 4999]] = (2.9, 2.9), (50, 0)
    followed, fresh = PointRaster.of(xy, mapping).moved_to(moved), PointRaster.of(moved, mapping)
    assert np.array_equal(followed.on_top, fresh.on_top)
    assert followed.inside == np.count_nonzero((np.abs(moved) < 3).all(axis=1))
    assert followed.picture(np.where(followed.on_top == 7, 2, 1))[0:2, 87:90].max() == 2


def test_points_drawn_after_clearing_a_generated_set_are_the_users_own(app):
    app.keys("Ctrl+Backspace")
    dataset = app.window.document.dataset
    assert (dataset.name, dataset.source) == ("My points", None)
    assert "My points" in app.window.top.data.text()
    app.keys("Ctrl+Z")
    assert "Moons" in app.window.top.data.text()
