import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree as ET

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QProgressDialog, QPushButton

import main
from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.errors import CancelledError, InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.export.orders import SUFFIXES, Order, export
from chalkstep.engine.features.export.pictures import Drawing, panels_of
from chalkstep.engine.scene.marks import Points
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import capture, revive
from chalkstep.gui.features.export import commands
from chalkstep.gui.features.export.blocks import Block
from chalkstep.gui.features.export.dialog import ExportDialog
from chalkstep.gui.features.export.making import _views, paint
from tests.engine import files
from tests.engine.cases import AWKWARD, example
from tests.support import dataset, run

SVG = "{http://www.w3.org/2000/svg}"


def made(session, order, path):
    return export(revive(capture(session, 0)), order, path, paint, lambda _: None)


def open_dialog(app):
    app.keys("Ctrl+E", settle=False)
    return app.window.findChild(ExportDialog)


def choose(app, box, text):
    """With the arrow keys, as a drop-down list in a dialog is hard to click off screen."""
    assert box.findText(text) >= 0, [box.itemText(i) for i in range(box.count())]
    QTest.keyClick(box, Qt.Key.Key_Home)
    while box.currentText() != text:
        QTest.keyClick(box, Qt.Key.Key_Down)


def save(app, dialog, path):
    app.click(dialog.save, settle=False)
    name = dialog.findChild(QFileDialog).findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    QTest.keyClick(name, Qt.Key.Key_Return)


def finish(app):
    app.until(lambda: not app.window.findChild(ExportDialog))
    app.activate()


@pytest.fixture
def saved(application, tmp_path):
    files.save(run("k-means", load_data("blobs"), 2), tmp_path / "run.chalk")
    return str(tmp_path / "run.chalk")


def test_a_gif_is_exported_in_the_light_theme_without_moving_the_run(launch, tmp_path):
    app = launch("k-means")
    app.keys("Shift+Right", "Shift+Right", "Left", "Ctrl+T")
    before = app.frame.track.at, app.frame.track.furthest, app.frame.phase
    dialog = open_dialog(app)
    choose(app, dialog.options.kind, "Animation")
    app.until(lambda: dialog.pages.currentWidget() is dialog.proof)
    save(app, dialog, tmp_path / "film")
    finish(app)
    assert app.banner == "Exported “film.gif”."
    with Image.open(tmp_path / "film.gif") as gif:
        assert gif.n_frames > 2 and gif.convert("RGB").getpixel((1, 1)) == (255, 255, 255)
    app.keys("Esc")
    assert (app.frame.track.at, app.frame.track.furthest, app.frame.phase) == before


def test_a_worksheet_of_large_data_offers_a_sample_and_spares_a_strangers_key(launch, tmp_path):
    app = launch("k-means")
    dialog = open_dialog(app)
    choose(app, dialog.options.kind, "Worksheet")
    app.until(dialog.fix.isVisible)
    assert "too much to work by hand" in dialog.message.text() and not dialog.save.isEnabled()
    app.click(dialog.fix, settle=False)
    app.until(dialog.save.isEnabled)
    (tmp_path / "old-key.pdf").write_text("mine")
    save(app, dialog, tmp_path / "old.pdf")
    assert "exists already" in dialog.complaint.text()
    app.until(lambda: not dialog.findChild(QFileDialog))
    save(app, dialog, tmp_path / "week.pdf")
    finish(app)
    assert (tmp_path / "old-key.pdf").read_text() == "mine"
    for name in ("week.pdf", "week-key.pdf"):
        assert (tmp_path / name).read_bytes().startswith(b"%PDF")


def test_cancelling_an_export_leaves_no_file(app, tmp_path):
    dialog, folder = open_dialog(app), tmp_path / "films"
    folder.mkdir()
    choose(app, dialog.options.kind, "Animation")
    dialog.options.last.selectAll()
    QTest.keyClicks(dialog.options.last, "9000000")
    save(app, dialog, folder / "long.gif")
    app.click(dialog.findChild(QProgressDialog).findChild(QPushButton), settle=False)
    app.until(lambda: all(thread.name != "task" for thread in threading.enumerate()))
    assert not list(folder.iterdir()) and dialog.isVisible()
    dialog.reject()
    finish(app)
    assert app.frame.track.at_start


@pytest.mark.parametrize("tab", ["Train", "Evaluate", "Tune", "Compare"])
@pytest.mark.parametrize("keys", ["Ctrl+E", "Ctrl+Shift+C"])
def test_a_moving_picture_is_exported_with_all_its_points(launch, monkeypatch, tab, keys):
    monkeypatch.setattr("chalkstep.gui.window.REFINE_MS", 10**6)  # so it never settles by itself
    monkeypatch.setattr("chalkstep.gui.tabs.compare.tab.REFINE_MS", 10**6)
    taken, drawings = [], commands._drawings
    monkeypatch.setattr(commands, "block_of", lambda one, **_: taken.append(one) or Block(9, 9))
    app = launch("logistic-regression")
    x = np.random.default_rng(0).normal(size=(9000, 3))
    app.window.document.load(dataset(x, np.where(x[:, 0] > 0, "a", "b")))
    app.open_tab(tab)
    app.keys("Space" if tab == "Evaluate" else "Shift+Right", settle=False)
    app.until(lambda: any(one.scene.rough for one in drawings(app.window).values()))
    app.keys(keys, settle=False)
    app.until(lambda: taken or app.window.findChild(ExportDialog))
    if dialog := app.window.findChild(ExportDialog):
        taken = [one for _, one in dialog._offer.shown.values() if isinstance(one, Drawing)]
        dialog.reject()
    assert not any(one.scene.rough for one in taken)
    points = [mark for mark in taken[0].scene.marks if isinstance(mark, Points) and mark.pick]
    assert sum(len(mark.xy) for mark in points) == len(x)


def test_an_animation_leaves_no_row_out():
    x = np.random.default_rng(0).normal(size=(9000, 3))
    session = run("logistic-regression", dataset(x, np.where(x[:, 0] > 0, "a", "b")), 1)
    assert not session.frame(_views(session, Order("animation"))).scenes["canvas"].rough


def test_the_open_tabs_picture_is_on_offer(app, tmp_path):
    app.open_tab("Evaluate")
    dialog = open_dialog(app)
    views = dialog.options.view
    choose(app, views, views.itemText(views.findText("Evaluate:", Qt.MatchFlag.MatchStartsWith)))
    choose(app, dialog.options.format, "SVG")
    save(app, dialog, tmp_path / "tab.svg")
    finish(app)
    texts = "".join(ET.parse(tmp_path / "tab.svg").getroot().itertext())
    assert app.window.workspace.pages.view.scene.caption.split()[0] in texts


def test_the_curves_of_a_comparison_are_exported_on_one_plot(launch, tmp_path):
    app = launch("k-means")
    app.keys("Ctrl+K", "End")
    dialog = open_dialog(app)
    choose(app, dialog.options.view, "Compare: the curves")
    choose(app, dialog.options.format, "SVG")
    save(app, dialog, tmp_path / "curves")
    finish(app)
    texts = [text.text for text in ET.parse(tmp_path / "curves.svg").iter(f"{SVG}text")]
    assert {"inertia", "iteration"} <= set(texts)
    assert {"A:", "B:"} <= {text[:2] for text in texts}


def test_copying_the_picture_and_the_step(app):
    app.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() > 2 * app.canvas.width()
    app.keys("Ctrl+Shift+L")
    assert app.frame.explanation.formulas[0] in QApplication.clipboard().text()
    QApplication.clipboard().clear()


def test_drawings_are_vectors_and_keep_the_users_text(application, tmp_path):
    data, name = dataset([1, 2, 3, 4], [2.5, 3, 5, 4]), "<b>&\x01</text>"
    columns = replace(data.table.columns[0], name=name), data.table.columns[1]
    session = run("linear-regression", replace(data, table=replace(data.table, columns=columns)), 3)
    for view in ("canvas", "curve", "arithmetic"):
        (svg,) = made(session, Order("picture", view), tmp_path / f"{view}.svg")
        (pdf,) = made(session, Order("picture", view), tmp_path / f"{view}.pdf")
        root = ET.parse(svg).getroot()
        assert list(root.iter(f"{SVG}text")) and not list(root.iter(f"{SVG}image"))
        assert b"/Subtype /Image" not in pdf.read_bytes()
    texts = ET.parse(tmp_path / "canvas.svg").iter(f"{SVG}text")
    assert name.replace("\x01", " ") in [text.text for text in texts]


@pytest.mark.parametrize("name", MODULES)
def test_every_view_of_every_algorithm_is_exported(application, tmp_path, name):
    session = run(name, example(name), steps=1)
    for view in panels_of(session):
        (path,) = made(session, Order("picture", view), tmp_path / "view.svg")
        assert len(list(ET.parse(path).iter())) > 5


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gets_a_file_or_a_sentence(application, tmp_path, case):
    """Each case meets some of the algorithms, and each algorithm meets some of the cases."""
    names = [name for name in MODULES if "table" in algorithm_named(name).reads]
    orders = [Order("picture", "curve"), Order("animation", beside="", last=0), Order("worksheet")]
    orders += [Order("worksheet", sample=4), Order("data"), Order("history"), Order("latex")]
    for name in names[list(AWKWARD).index(case) % 6 :: 6]:
        session = Session(name, AWKWARD[case])
        assert made(session, Order("picture"), tmp_path / "canvas.svg")
        for order in orders:
            with suppress(InputError):
                paths = made(session, order, tmp_path / f"out{SUFFIXES[order.kind][-1]}")
                assert all(path.stat().st_size for path in paths)


def test_the_command_needs_no_display(saved, tmp_path):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    words = [sys.executable, main.__file__, "export", saved, str(tmp_path / "out.png")]
    words.append("--json")  # or a slow computer would report its progress
    done = subprocess.run(words, env=bare, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "out.png") as image:
        assert image.getpixel((0, 0))[:3] == (255, 255, 255) and image.width > 1500


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("out.py", b"import "),
        ("out.tex", b"\\noindent"),
        ("out.csv", b"cluster"),
        ("out.CSV --history", b"iteration,inertia"),
        ("out.gif --beside --dark", b"GIF89a"),
        ("out.pdf --worksheet --sample 5 --variants 2", b"%PDF"),
    ],
)
def test_the_command_goes_by_the_ending(saved, monkeypatch, words, content):
    monkeypatch.chdir(Path(saved).parent)
    assert main.main(["export", saved, *words.split()]) == 0
    assert content in Path(words.split()[0]).read_bytes()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("out.doc", "must end in one of"),
        ("out.png --view nothing", "Choose from: canvas, clusters"),
        ("out.png --worksheet", "needs a file ending in .pdf"),
        ("out.pdf --variants 2", "and --worksheet"),
        ("out.pdf --worksheet", "Try --sample 6"),
        ("out.pdf --worksheet --sample 6 --variants 0", "from 1 to 26"),
        ("out.gif --view curve", "cannot be animated"),
        ("out.gif --first 90 --last 99", "The run ends after"),
        ("gone/out.csv", "folder does not exist"),
    ],
)
def test_the_command_complains_in_one_line(saved, monkeypatch, capsys, words, complaint):
    monkeypatch.chdir(Path(saved).parent)
    assert main.main(["export", saved, *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line and not list(Path().glob("*out*"))


@pytest.mark.parametrize("stop", [0.5, 0.8])
def test_a_worksheet_cancelled_between_pages_leaves_no_file(application, tmp_path, stop):
    def progress(done):
        if done > stop:
            raise CancelledError

    session, order = run("k-means", load_data("blobs"), 0), Order("worksheet", variants=3, sample=6)
    with pytest.raises(CancelledError):
        export(session, order, tmp_path / "sheet.pdf", paint, progress)
    assert not list(tmp_path.iterdir())
