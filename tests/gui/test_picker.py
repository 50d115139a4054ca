"""Choosing an algorithm from its picture."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from chalkstep.engine.algorithms import MODULES
from chalkstep.gui.panels.algorithm_picker import NAME_SIZE
from chalkstep.gui.plot.text import metrics


def opened(app):
    app.click(app.window.top.algorithm)
    return app.window.top.picker


def listed(picker):
    return [tile.algorithm.name for row in picker.rows for tile in row]


def test_every_algorithm_has_a_picture_and_its_whole_name(app):
    picker = opened(app)
    assert listed(picker) == list(MODULES) and picker.current.algorithm.name == "network"
    assert app.window.geometry().contains(picker.geometry())
    for name, tile in picker.tiles.items():
        assert not tile.picture.isNull(), name
        assert metrics(NAME_SIZE).horizontalAdvance(tile.text()) < tile.width() - 8, name
        assert (
            picker.summary.fontMetrics().horizontalAdvance(tile.algorithm.summary) < picker.width()
        ), name


def test_what_suits_the_data_comes_first(app):
    app.choose_data("iris")
    order = listed(opened(app))
    assert sorted(order) == sorted(MODULES)
    for suited in ("logistic-regression", "k-nn", "decision-tree"):
        for other in ("linear-regression", "perceptron", "k-means"):
            assert order.index(suited) < order.index(other)


def test_typing_narrows_the_list_and_enter_chooses(app):
    picker = opened(app)
    QTest.keyClicks(picker.search, "KMeans")
    assert listed(picker)[0] == "k-means" and "pca" not in listed(picker)
    QTest.keyClick(picker.search, Qt.Key.Key_Return)
    app.activate()
    app.settle()
    assert picker.isHidden() and app.frame.algorithm.name == "k-means"


def test_arrows_move_and_a_search_that_finds_nothing_says_so(app):
    picker = opened(app)
    QTest.keyClicks(picker.search, "zzz")
    QTest.keyClick(picker.search, Qt.Key.Key_Down)
    QTest.keyClick(picker.search, Qt.Key.Key_Return)
    assert picker.isVisible() and picker.summary.text() == "No algorithm has those words."
    picker.search.clear()
    QTest.keyClick(picker.search, Qt.Key.Key_Right)
    QTest.keyClick(picker.search, Qt.Key.Key_Down)
    assert picker.current is picker.rows[1][min(1, len(picker.rows[1]) - 1)]
    QTest.keyClick(picker.search, Qt.Key.Key_Escape)
    assert picker.isHidden() and app.frame.algorithm.name == "network"


def test_a_model_shows_how_far_it_has_got(launch):
    app = launch("perceptron")
    app.keys("End")
    assert opened(app).tiles["perceptron"].progress == "epoch 2"


def test_a_model_is_found_before_the_exercise_whose_name_begins_alike(app):
    picker = opened(app)
    QTest.keyClicks(picker.search, "convol")
    assert listed(picker)[:2] == ["cnn", "convolution"]
