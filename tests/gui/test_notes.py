import numpy as np
from PySide6.QtWidgets import QLabel, QPushButton

from tests.gui.test_importing import load, preview


def hires(app, tmp_path):
    """A table with a leak, a constant column and gaps."""
    rows = np.random.default_rng(0).integers(1, 99, (40, 3))
    lines = [f"{t if t > 20 else ''},north,{a},{b},{a + b}" for t, a, b in rows]
    path = tmp_path / "hires.csv"
    path.write_text("\n".join(["heat,site,walk,ride,total", *lines]))
    load(app, preview(app, path))
    return app.window.notes


def test_a_leak_is_mended_by_its_button_and_comes_back_with_undo(app, tmp_path):
    assert not app.window.notes.isVisible()
    notes = hires(app, tmp_path)
    assert "total = walk + ride" in notes.banner.text.text()
    assert app.canvas.height() > 4 * notes.height()
    app.click(notes.banner.fixes.buttons[0])
    assert app.window.controller.dataset.preparation.unused == ("walk", "ride")
    assert "“site” is the same" in notes.banner.text.text()
    app.keys("Ctrl+Z")
    assert "total = walk + ride" in notes.banner.text.text()


def test_the_list_has_every_note_in_full_and_the_buttons_of_a_closed_banner(app, tmp_path):
    notes = hires(app, tmp_path)
    for _ in range(2):
        app.click(notes.banner.close_button)
    assert not notes.banner.isVisible()
    app.click(notes.button)
    shown = [label.text() for label in notes.popup.findChildren(QLabel)]
    assert all(shown.count(note.text) == 1 for note in app.frame.data_notes)
    assert any("gaps filled" in text for text in shown)
    assert notes.popup.scroller.verticalScrollBar().maximum() == 0
    app.click(notes.popup.findChildren(QPushButton)[1])
    assert not notes.popup.isVisible()
    assert app.window.controller.dataset.preparation.unused == ("site",)
