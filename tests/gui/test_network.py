"""Building and inspecting a network with the mouse."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from chalkstep.engine.scene.marks import Button, Dial, Labels, Lines


def press(app, text):
    view = app.train.model.view
    app.click(view, app.pixel(app.marks(Button, view, text=text)[0].at, view))


def test_a_weight_of_xor_can_be_typed_over(launch):
    app = launch("network")
    view, offers = app.train.model.view, app.train.side.offers.findChildren(QAbstractButton)
    app.click(next(button for button in offers if button.text() == "XOR by hand"))
    assert app.marks(Labels, view, texts=["4 of 4 right"])
    app.click(view, app.pixel(app.marks(Dial, view, value=-1.5)[0].at, view))
    editor = view.findChild(QLineEdit)
    QTest.keyClicks(editor, "-3")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()
    assert app.marks(Labels, view, texts=["3 of 4 right"])


def test_an_input_is_switched_on_and_its_edge_shows_the_chain_rule(launch):
    app = launch("network")
    for text in ("Inputs", "x₁²", "Done"):
        press(app, text)
    assert app.frame.settings.inputs == ("x1", "x2", "x1^2")
    view = app.train.model.view
    edge = app.marks(Lines, view, pick="weight")[0].xy[-1]
    app.click(view, app.pixel(edge.mean(axis=0), view))
    assert "from x₁² to unit 5" in app.working
    assert "by nudging" in app.working
