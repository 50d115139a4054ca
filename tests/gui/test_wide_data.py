"""The canvas on tables with more columns than it has sides."""

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton

from chalkstep.engine.data.viewpoint import Viewpoint
from chalkstep.engine.features.export.pictures import Drawing
from chalkstep.engine.scene.marks import CANVAS, Points
from chalkstep.gui.features.export.blocks import drawing


def test_a_click_along_the_weights_adds_nothing_and_offers_the_columns(launch):
    app = launch("perceptron")
    app.choose_data("breast-cancer")
    app.window.commands["point"].trigger()
    assert app.canvas.scene.axes[0].title == "weighted sum z"
    app.click(app.canvas)
    assert len(app.table) == 569
    assert "own columns" in app.banner
    buttons = app.window.card.banner.findChildren(QAbstractButton)
    app.click(next(b for b in buttons if b.text() == "Show columns" and b.isVisible()))
    assert app.canvas.scene.axes[0].title in app.table.names
    app.click(app.canvas)
    assert len(app.table) == 570


def test_the_slice_is_a_choice_and_follows_the_selection(launch):
    app = launch("logistic-regression")
    app.choose_data("iris")
    chooser = app.train.side.axes
    assert not chooser.look.isVisible()
    app.choose(chooser.across.combo, app.table.names[0])
    app.choose(chooser.look.combo, "a slice")
    app.window.commands["inspect"].trigger()
    points = app.marks(Points, pick="point")[0]
    last = points.xy[:, 0].argmax()
    app.click(app.canvas, app.pixel(points.xy[last]))
    assert f"through point {points.keys[last]}" in app.canvas.scene.caption
    app.choose(chooser.across.combo, "as suits the model")
    assert app.window.controller.axes == Viewpoint(app.window.controller.axes.sides)


def test_a_drag_turns_the_plane(launch):
    app = launch("linear-regression")
    app.choose_data("exact-plane")
    turn = app.frame.settings.turn
    app.drag(app.canvas, QPoint(90, 40), QPoint(150, 40))
    assert app.frame.settings.turn > turn + 15
    assert len(app.table) == 4


def test_an_exported_picture_has_room_for_every_class(launch):
    app = launch("logistic-regression")
    app.choose_data("digits")
    scene = app.canvas.scene
    assert [key.label for key in scene.classes] == list("0123456789")
    heights = [
        drawing(Drawing(CANVAS, replace(scene, classes=keys), app.canvas.view)).height
        for keys in ((), scene.classes, [*scene.classes] * 4)
    ]
    assert heights[0] < heights[1] < heights[2]
