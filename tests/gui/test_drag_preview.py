"""While the model is busy, a dragged point moves over a picture that is painted only once."""

from threading import Event

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest


def test_the_picture_under_a_dragged_point_is_kept_until_the_view_changes(launch, monkeypatch):
    app, busy, painted = launch("hierarchical"), Event(), []
    canvas, start, paint = app.canvas, app.pixel(app.points[0]), app.canvas.plot.paint
    monkeypatch.setattr(canvas.plot, "paint", lambda *given: painted.append(paint(*given)))
    far = QRect(0, 0, canvas.width(), canvas.height() // 4)
    middle = canvas.rect().center()
    app.keys("M")
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=start)
    app.settle()
    before = canvas.grab(far).toImage()
    app.window.controller.tell(lambda *_: busy.wait(60))
    try:
        painted.clear()
        pictures = []
        for turn in range(3):
            QTest.mouseMove(canvas, middle + QPoint(20 * turn, 0))
            pictures.append(canvas.grab().toImage())
        assert len(painted) == 1 and pictures[0] != pictures[1] != pictures[2]
        assert canvas.grab(far).toImage() == before
        canvas.zoom(2)
        assert canvas.grab(far).toImage() != before and len(painted) == 2
    finally:
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=middle)
        busy.set()
    app.settle()
