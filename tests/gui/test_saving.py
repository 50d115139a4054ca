"""New, Open, Save, the prompt and autosave, in a real window."""

import errno
import os

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from chalkstep.engine.saving.opening import open_experiment
from chalkstep.gui.features.saving import autosave
from chalkstep.gui.features.saving.slots import autosave_folder
from tests.engine.checks import fingerprint

Button = QMessageBox.StandardButton


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.chalk"


@pytest.fixture(autouse=True)
def _eager_autosave(monkeypatch):
    monkeypatch.setattr(autosave, "CHECK_MS", 10)
    monkeypatch.setattr(autosave, "REST_SECONDS", 0)


def showing(app, kind):
    return next((w for w in app.window.findChildren(kind) if w.isVisible()), None)


def answer(app, button):
    app.until(lambda: showing(app, QMessageBox))
    app.click(showing(app, QMessageBox).button(button), settle=False)


def name_the_file(app, name):
    app.until(lambda: showing(app, QFileDialog))
    box = showing(app, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    box.setText(str(name))
    QTest.keyClick(box, Qt.Key.Key_Return)


def titled(app, title):
    app.until(lambda: app.window.windowTitle() == f"{title} – Chalkstep")
    app.settle()


def save_as(app, path):
    app.keys("Ctrl+Shift+S")
    name_the_file(app, path.with_suffix(""))
    titled(app, path.name)
    app.activate()


def drop(app, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    rest = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(400, 300), *rest))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(400, 300), *rest))


def screen(app):
    window, frame = app.window, app.frame
    chosen = window.train.model.view.panel, window.canvas.camera, window.bar.speed.value()
    return app.working, chosen, fingerprint((frame.track, frame.settings, app.points))


def autosaved(rows):
    """The autosaves that have this many points."""
    files = autosave_folder().glob("*.chalk")
    return [file for file in files if len(open_experiment(file).session.dataset.table) == rows]


def kill(app):
    """What the end of the process does: the writing stops, and the lock is free."""
    experiment_file = app.window.files.experiment_file
    experiment_file.autosave._timer.stop()
    experiment_file.autosave._thread.submit(experiment_file.autosave.slot.release).result()


def test_a_reopened_file_shows_the_same_screen(launch, path):
    app = launch("k-means")
    app.keys("Shift+Right")
    app.click(app.canvas)
    app.keys("Shift+Right", "Shift+Right", "Left", "]", "Ctrl++")
    tabs = app.train.model.tabs
    app.click(tabs, tabs.tabRect(tabs.count() - 2).center())
    titled(app, "Untitled*")
    save_as(app, path)
    other = launch("perceptron")
    drop(other, path)
    titled(other, path.name)
    assert screen(other) == screen(app) and not other.window.commands["undo"].isEnabled()
    other.keys("Home")
    assert other.window.windowTitle() == "work.chalk – Chalkstep"  # looking changes nothing
    other.click(other.canvas)
    titled(other, "work.chalk*")
    other.keys("Ctrl+S")
    titled(other, "work.chalk")
    assert len(open_experiment(path).session.dataset.table) == len(app.table) + 1


def test_the_open_file_keeps_its_work_when_other_data_is_saved_into_it(app, path):
    app.click(app.canvas)
    rows = len(app.table)
    save_as(app, path)
    app.choose_data("spiral")
    titled(app, "work.chalk")
    app.click(app.canvas)
    titled(app, "work.chalk*")
    app.keys("Ctrl+S")
    titled(app, "work.chalk")
    saved = open_experiment(path).experiment
    assert saved.project.dataset.source.recipe == "spiral"
    assert [len(project.dataset.table) for project in saved.aside] == [rows]


def test_playing_with_an_example_does_not_nag(app):
    app.keys("Shift+Right", "N")
    app.choose_data("spiral")
    app.keys("Ctrl+Q", settle=False)
    assert not app.window.isVisible()


def test_own_points_are_not_dropped_unasked(app, path):
    rows = len(app.table)
    app.click(app.canvas)
    app.keys("Ctrl+Q")
    answer(app, Button.Cancel)
    app.activate()
    assert app.window.isVisible() and len(app.table) == rows + 1
    app.keys("Ctrl+N")
    answer(app, Button.Discard)
    app.until(lambda: len(app.table) == rows)
    app.activate()
    app.settle()
    assert app.window.windowTitle() == "Chalkstep"
    app.click(app.canvas)
    app.keys("Ctrl+Q")
    answer(app, Button.Save)
    name_the_file(app, path)
    app.until(lambda: not app.window.isVisible())
    assert len(open_experiment(path).session.dataset.table) == rows + 1


def test_failures_leave_the_work_and_the_file(app, path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_as(app, path)
    before, bad = path.read_bytes(), path.with_name("bad.chalk")
    bad.write_bytes(before[:-40])
    drop(app, bad)
    app.until(lambda: app.banner)
    assert "damaged" in app.banner and app.window.windowTitle() == "work.chalk – Chalkstep"
    app.click(app.canvas)
    monkeypatch.setattr(os, "fsync", full)
    app.keys("Ctrl+Q")
    answer(app, Button.Save)
    app.until(lambda: app.banner)
    assert "the disk is full" in app.banner and path.read_bytes() == before
    assert app.window.isVisible() and app.window.windowTitle() == "work.chalk* – Chalkstep"


def test_a_saved_file_is_among_the_recent_ones(launch, path):
    save_as(launch("k-nn"), path)
    other = launch()
    menu = other.window.recent_menu
    menu.popup(QPoint())
    action = next(action for action in menu.actions() if action.text() == path.name)
    other.click(menu, menu.actionGeometry(action).center())
    titled(other, path.name)
    assert other.frame.algorithm.name == "k-nn"


def test_pictures_tables_and_pasted_text_go_their_ways(launch, tmp_path, monkeypatch):
    app, imported = launch("k-means"), []
    monkeypatch.setattr(
        "chalkstep.gui.features.importing.import_table", lambda _, source: imported.append(source)
    )
    Image.fromarray(np.arange(36, dtype=np.uint8).reshape(3, 4, 3)).save(tmp_path / "p.png")
    drop(app, tmp_path / "p.png")
    app.until(lambda: app.window.document.dataset.layout.kind == "picture")
    drop(app, tmp_path / "t.csv")
    QApplication.clipboard().setText("x\ty\n1\t2\n")
    app.keys("Ctrl+V")
    QApplication.clipboard().clear()
    assert imported == [tmp_path / "t.csv", "x\ty\n1\t2\n"]


def test_autosave_brings_back_the_work_of_two_windows(launch):
    killed = []
    for extra in (1, 2):
        app = launch("perceptron")
        app.window.files.start(None)
        rows = len(app.table)
        for _ in range(extra):
            app.click(app.canvas)
        app.until(lambda rows=rows, extra=extra: autosaved(rows + extra))
        assert len(app.table) == rows + extra  # a living window's work is not taken
        killed.append(app)
    for app in killed:
        kill(app)
    found = set()
    for _ in killed:
        app = launch("k-means")
        app.window.files.start(None)
        titled(app, "Untitled*")
        assert "brought back" in app.banner and ("Open recent" in app.banner) == (not found)
        found.add(len(app.table) - rows)
    assert found == {1, 2}
    app.activate()
    app.keys("Ctrl+Q")
    answer(app, Button.Discard)
    assert len(list(autosave_folder().glob("*.chalk"))) == 1


def test_a_damaged_autosave_is_kept_but_tried_only_once(launch):
    autosave_folder().mkdir(parents=True)
    (autosave_folder() / "old.chalk").write_bytes(b"PK")
    app = launch()
    app.window.files.start(None)
    app.until(lambda: app.banner)
    other = launch()
    other.window.files.experiment_file.offer_recovery(restore=True)
    other.settle()
    assert other.banner is None and (autosave_folder() / "old.chalk").exists()
