"""Nothing that the user made is lost: not by a switch, other data, a save or a second window."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.scene.marks import Labels
from chalkstep.gui.features.importing.dialog import ImportDialog
from chalkstep.gui.features.saving import autosave
from chalkstep.gui.features.saving.slots import autosave_folder
from tests.gui.sheets import click_cell, rows, write
from tests.gui.test_reward import cell
from tests.gui.test_saving import answer, drop, name_the_file, save_as, showing, titled
from tests.gui.test_tune import run_all, searching

Button = QMessageBox.StandardButton
TYPED = [["1", "3"], ["2", "5"], ["3", "7"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.chalk"


def type_a_table(app):
    tab = app.open_tab("Data")
    app.click(tab.main.new)
    write(app, "".join(f"{x}\t{y}\n" for x, y in TYPED))
    return tab


def open_a_table(app, folder, classes=("no", "yes"), name="marks.csv"):
    x = np.random.default_rng(0).normal(size=(60, 2))
    lines = [f"{a:.2f},{b:.2f},{classes[int(a + b > 0)]}" for a, b in x]
    (folder / name).write_text("\n".join(["hours,sleep,class", *lines]))
    drop(app, folder / name)
    app.until(lambda: showing(app, ImportDialog))
    QTest.keySequence(showing(app, ImportDialog), "Return")
    app.until(lambda: app.window.document.dataset.name == name)
    app.activate()
    app.settle()


def steps(app, count):
    app.canvas.setFocus()
    app.keys(*["Shift+Right"] * count)


def pick_from(app, menu, text):
    menu.popup(QPoint())
    action = next(action for action in menu.actions() if text in action.text())
    app.click(menu, menu.actionGeometry(action).center())
    app.activate()


def asks_on_quitting(app):
    app.keys("Ctrl+Q")
    asked = showing(app, QMessageBox) is not None
    if asked:
        answer(app, Button.Cancel)
        app.activate()
    return asked


def test_a_typed_table_outlives_an_algorithm_that_cannot_read_it(launch, path, monkeypatch):
    monkeypatch.setattr(autosave, "CHECK_MS", 10)
    monkeypatch.setattr(autosave, "REST_SECONDS", 0)
    app = launch("linear-regression")
    app.window.files.start(None)
    type_a_table(app)
    app.choose_algorithm("convolution")
    assert "“My table” is set aside" in app.banner and app.window.top.aside.isVisible()

    def autosaved():
        saved = [open_experiment(file).experiment for file in autosave_folder().glob("*.chalk")]
        return [rows(project.dataset.table) for one in saved for project in one.aside]

    app.until(lambda: autosaved() == [TYPED])
    app.keys("Ctrl+Q")
    answer(app, Button.Save)
    name_the_file(app, path)
    app.until(lambda: not app.window.isVisible())
    other = launch()
    drop(other, path)
    titled(other, path.name)
    assert other.frame.algorithm.name == "convolution"
    pick_from(other, other.window.top.aside_menu, "My table, 3 rows")
    assert rows(other.table) == TYPED and other.frame.algorithm.name == "linear-regression"


def test_an_algorithm_that_can_read_the_table_finds_it_again(launch):
    app = launch("linear-regression")
    type_a_table(app)
    app.choose_algorithm("q-learning")
    app.choose_algorithm("k-means")
    assert rows(app.table) == TYPED


def test_a_trained_and_tuned_file_survives_a_look_at_another_algorithm(launch, path):
    app = launch()
    app.choose(app.open_tab("Evaluate").side.split.combo, "60 / 20 / 20")
    steps(app, 7)
    tune = searching(app)
    app.type_into(tune.side.numbers["steps"].box, "3")
    means = run_all(app, tune).means
    compare = app.open_tab("Compare")
    app.keys("Shift+Right", "Shift+Right")
    curves = [entry.frame.track.values.tolist() for entry in compare.shown.sheet.entries]
    app.open_tab("Train")
    curve = app.frame.track.values
    save_as(app, path)

    other = launch()
    drop(other, path)
    titled(other, path.name)
    other.choose_algorithm("k-nn")
    other.keys("Ctrl+Z")
    assert other.frame.algorithm.name == "network" and other.frame.track.at == 7
    assert other.window.document.dataset.preparation.split == (60, 20, 20)
    other.choose_algorithm("k-nn")
    other.open_tab("Compare")
    assert not other.open_tab("Tune").results
    other.choose_algorithm("network")
    titled(other, path.name)
    other.keys("Ctrl+S")
    other.until(lambda: not other.window.files.experiment_file.saving)

    last = launch("k-means")
    drop(last, path)
    titled(last, path.name)
    assert last.frame.track.at == 7 and np.array_equal(last.frame.track.values, curve)
    board = last.open_tab("Tune").page.board
    assert board.means == means and not board.stale
    entries = last.open_tab("Compare").shown.sheet.entries
    assert [entry.frame.track.values.tolist() for entry in entries] == curves


def test_a_played_example_is_as_it_was_but_is_not_work(app):
    steps(app, 3)
    app.keys("Right", "Ctrl++", "]")
    before = app.working, app.canvas.camera, app.window.bar.speed.value()
    app.choose_algorithm("k-means")
    assert app.window.document.dataset.source.recipe == "blobs" and app.banner is None
    app.choose_algorithm("network")
    assert (app.working, app.canvas.camera, app.window.bar.speed.value()) == before
    assert not app.window.top.aside.isVisible() and not asks_on_quitting(app)


def test_a_model_takes_points_added_meanwhile_and_says_when_it_cannot(app):
    app.click(app.canvas)
    steps(app, 5)
    app.keys("Home")
    app.choose_algorithm("k-nn")
    app.click(app.canvas, app.pixel((0, 1.5)))
    app.choose_algorithm("network")
    assert app.frame.track.marks == ((5, "points edited"),) and app.banner is None
    assert len(app.points) == len(app.table)
    app.choose_algorithm("k-nn")
    app.choose(app.open_tab("Evaluate").side.split.combo, "60 / 20 / 20")
    app.choose_algorithm("network")
    assert "starts again" in app.banner and app.frame.track.furthest == 0
    app.keys("Ctrl+Z", "Ctrl+Z")
    app.choose_algorithm("network")
    assert app.frame.track.at == 5


def test_a_painted_world_is_work_and_follows_the_user(launch):
    app = launch("value-iteration")
    app.choose_algorithm("q-learning")
    app.choose_algorithm("value-iteration")
    app.click(app.canvas, cell(app, 9))
    painted = app.frame.settings.grid
    assert painted[2] == "S#.." and asks_on_quitting(app)
    for name in ("k-means", "q-learning", "k-means", "value-iteration"):
        app.choose_algorithm(name)
        assert name == "k-means" or app.frame.settings.grid == painted


def test_training_on_an_opened_table_is_work_and_a_click_adds_no_row(app, path, tmp_path):
    open_a_table(app, tmp_path)
    assert app.canvas.tool == "inspect" and asks_on_quitting(app)
    save_as(app, path)
    app.click(app.canvas)
    assert len(app.table) == 60 and not app.window.files.experiment_file.unsaved
    steps(app, 2)
    assert asks_on_quitting(app)


def test_an_emptied_canvas_is_drawn_on_in_classes(app, tmp_path):
    open_a_table(app, tmp_path, classes=(0, 1))
    app.keys("Ctrl+Backspace", "2")
    assert app.canvas.tool == "point" and app.frame.task == "classification"
    app.click(app.canvas)
    assert [row[-1] for row in rows(app.table)] == ["1"]


def test_an_empty_canvas_gains_classes_for_an_algorithm_that_needs_them(launch):
    app = launch("linear-regression")
    app.keys("Ctrl+Backspace")
    app.choose_algorithm("perceptron")
    app.keys("2")
    app.click(app.canvas)
    assert app.window.top.classes.isVisible() and rows(app.table)[0][-1] == "B"


def test_a_trained_network_reads_an_opened_picture(launch, tmp_path):
    app = launch("cnn")
    app.choose_data("digits")
    app.keys("End")
    paper = Image.linear_gradient("L").resize((400, 300)).point(lambda grey: 235 - grey // 5)
    ImageDraw.Draw(paper).ellipse((80, 60, 180, 220), outline=40, width=7)
    paper.save(tmp_path / "zero.jpg")
    at = app.frame.track.at
    drop(app, tmp_path / "zero.jpg")
    app.until(lambda: app.frame.settings.picture)
    app.settle()
    assert (app.frame.algorithm.name, app.frame.track.at) == ("cnn", at)
    assert app.marks(Labels, app.train.model.view, texts=["your picture"])
    assert app.marks(Labels, app.train.model.view, size=40)[0].texts == ["0"]


def test_a_cell_still_being_typed_is_saved(launch, path):
    app = launch("linear-regression")
    grid = type_a_table(app).main.grid
    save_as(app, path)
    click_cell(app, grid, 0, 1)
    write(app, "42")
    app.keys("Ctrl+S")
    app.until(lambda: not app.window.files.experiment_file.saving)
    assert rows(open_experiment(path).session.dataset.table)[0] == ["1", "42"]
    click_cell(app, grid, 1, 1)
    write(app, "43")
    app.window.close()
    QApplication.processEvents()
    assert showing(app, QMessageBox)


def test_an_older_window_does_not_save_over_a_newer_ones_work(launch, path):
    older = launch()
    save_as(older, path)
    newer, count = launch(), len(older.table)
    drop(newer, path)
    titled(newer, path.name)
    for app, clicks, name in ((newer, 2, "work.chalk"), (older, 1, "work (2).chalk")):
        app.activate()
        for place in range(clicks):
            app.click(app.canvas, app.pixel((place, 1.5)))
        app.keys("Ctrl+S")
        titled(app, name)
    assert "changed outside this window" in older.banner
    saved = [open_experiment(file).session for file in (path, path.with_name("work (2).chalk"))]
    assert [len(session.dataset.table) - count for session in saved] == [2, 1]


def test_work_stays_aside_until_it_is_discarded(app, path):
    app.click(app.canvas)
    app.choose_data("spiral")
    app.choose_data("circles")
    top = app.window.top
    assert "Work set aside" in top.aside.text()
    menu = top.aside_menu
    menu.aboutToShow.emit()
    pick_from(app, menu.discards, "Moons")
    assert not top.aside.isVisible() and app.window.windowTitle() == "Chalkstep"
    app.keys("Ctrl+Z")
    assert top.aside.isVisible() and app.window.windowTitle() == "Untitled* – Chalkstep"


def test_an_offer_sets_aside_the_model_that_it_would_replace(app):
    app.click(app.canvas)
    steps(app, 4)
    app.choose_algorithm("logistic-regression")
    offers = app.train.side.offers
    app.click(offers.buttons[[fix.algorithm for fix in offers.fixes].index("network")])
    assert app.frame.algorithm.name == "network" and app.frame.track.at == 0
    app.click(app.window.card.banner.fixes.buttons[0])
    assert app.frame.track.at == 4


def test_a_search_result_sets_the_trained_model_aside_once(app, tmp_path):
    open_a_table(app, tmp_path)
    steps(app, 6)
    tune = searching(app)
    app.type_into(tune.side.numbers["steps"].box, "2")
    run_all(app, tune)
    app.canvas.setFocus()
    app.keys("Right", "Right", "Right")
    document = app.window.document
    assert [project.model.progress for project in document.experiment.aside] == ["epoch 6"]
    assert app.frame.track.at == 2
    app.keys("Ctrl+Z")
    assert app.frame.track.at == 6 and not document.experiment.aside


def test_a_compared_run_sets_the_trained_model_aside(app, tmp_path):
    open_a_table(app, tmp_path)
    steps(app, 6)
    tab = app.open_tab("Compare")
    app.keys("Shift+Right")
    app.click(tab.side.take)
    assert app.frame.track.at == 1 and "epoch 6" in app.banner
    app.click(app.window.card.banner.fixes.buttons[0])
    assert app.frame.track.at == 6


def test_a_half_typed_cell_goes_aside_with_its_table(launch):
    app = launch("linear-regression")
    type_a_table(app)
    write(app, "4\t42")
    app.choose_algorithm("convolution")
    app.choose_algorithm("linear-regression")
    assert rows(app.table) == [*TYPED, ["4", "42"]]


def test_a_set_up_on_other_built_in_data_is_come_back_to(app):
    offers = app.train.side.offers
    app.click(next(button for button in offers.buttons if button.text() == "Solve the spiral"))
    steps(app, 2)
    app.choose_algorithm("k-nn")
    app.choose_algorithm("network")
    assert (app.window.document.dataset.source.recipe, app.frame.track.at) == ("spiral", 2)


def test_undoing_a_clearing_of_real_data_puts_the_point_tool_away(app, tmp_path):
    open_a_table(app, tmp_path)
    app.keys("Ctrl+Backspace", "Ctrl+Z")
    app.click(app.canvas)
    assert len(app.table) == 60


def test_data_chosen_beside_a_painted_world_goes_to_an_algorithm_that_reads_it(launch):
    app = launch("q-learning")
    app.click(app.canvas, cell(app, 9))
    painted = app.frame.settings.grid
    app.choose_data("spiral")
    assert app.frame.algorithm.name == "network" and "set aside" in app.banner
    app.choose_algorithm("value-iteration")
    assert app.frame.settings.grid == painted and app.window.document.model.holds_work
