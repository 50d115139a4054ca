from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit

from chalkstep.engine.scene.marks import Button, Dial, Tiles


def test_a_digit_is_drawn_read_inspected_and_the_layers_changed(launch):
    app = launch("cnn")
    panel, tabs = app.train.model.view, app.train.model.tabs
    app.keys("Shift+Right")
    app.drag(panel, QPoint(50, 30), QPoint(46, 110))
    assert dict(app.canvas.scene.facts)["reads"] == "1"
    app.click(app.canvas, app.pixel(app.marks(Tiles)[2].xy[3]))
    assert "Filter 4" in app.working and "14 × 14 pixels" in app.working
    app.click(tabs, tabs.tabRect(1).center())
    app.click(panel, app.pixel(app.marks(Button, panel, text="+ Dense")[0].at, panel))
    assert app.frame.settings.layers[-1] == "dense32" and app.frame.track.at == 0


def test_the_image_is_painted_and_a_weight_typed(launch):
    app = launch("convolution")
    app.click(app.canvas, app.pixel(app.marks(Button, text="Clear")[0].at))
    app.drag(app.canvas, QPoint(30, 75), QPoint(250, 75))
    app.click(app.canvas, app.pixel(app.marks(Dial, value=-1)[0].at))
    app.type_into(app.canvas.findChild(QLineEdit), "2")
    app.keys("Shift+Right")
    assert dict(app.canvas.scene.facts)["this one"] == str(255 * (2 + 0 + 1))
