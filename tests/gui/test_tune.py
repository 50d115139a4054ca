"""The Tune tab in a real window."""

from PySide6.QtCore import QPoint

from chalkstep.engine.scene.marks import Boxes, Points
from tests.gui.test_saving import drop, save_as, titled


def run_all(app, tune):
    app.click(tune.bar.run, settle=False)
    app.until(lambda: tune.page.board.complete and not tune.page.board.stale and not tune.running)
    app.settle()
    return tune.page.board


def searching(app):
    tune = app.open_tab("Tune")
    app.click(tune.side.methods["grid"])
    return tune


def held_out(app):
    return set(app.marks(Points, hollow=True)[0].keys.tolist())


def test_arrows_step_through_folds_that_hold_out_every_point_once(launch):
    app = launch("decision-tree")
    tune = app.open_tab("Tune")
    board, seen = run_all(app, tune), []
    for fold in range(5):
        assert tune.bar.where.text == f"Fold {fold + 1} of 5"
        right = round(board.scores(0)[fold] * 40)
        assert f"fold {fold + 1} = {right} [right] / 40" in tune.working.toPlainText()
        seen += held_out(app)
        app.keys("Right")
    assert sorted(seen) == app.table.ids.tolist()
    app.type_into(tune.side.numbers["folds"].box, "4")
    assert len(held_out(app)) == 50
    app.click(tune.side.stratified.box, QPoint(8, 10))
    assert not app.window.document.dataset.preparation.stratified


def test_clicking_a_cell_loads_its_model_and_an_edit_makes_it_stale(app):
    tune = searching(app)
    app.type_into(tune.side.values[0].box, "3, 4-2")
    app.type_into(tune.side.values[1].box, "0.01, 0.3")
    app.type_into(tune.side.numbers["steps"].box, "12")
    assert len(run_all(app, tune).means) == 4

    def click_cell(index):
        cell = app.marks(Boxes, tune.view, pick="result")[0].xy[index]
        app.click(tune.view, app.pixel(cell.mean(axis=0), tune.view))

    click_cell(3)
    settings = app.frame.settings
    assert (settings.hidden, settings.learning_rate, app.frame.track.at) == ((4, 2), 0.3, 12)
    assert not tune.page.board.stale
    app.click(app.canvas, app.pixel((0, 2.5)))
    assert "out of date" in tune.bar.status.text()
    click_cell(0)
    assert app.frame.settings == settings
    app.choose_algorithm("k-nn")
    assert not tune.results
    assert tune.side.settings[0].combo.currentText() == "Neighbours, k"


def test_a_long_search_can_be_cancelled_and_bad_input_loses_nothing(app):
    tune = searching(app)
    app.type_into(tune.side.values[0].box, ", ".join(map(str, range(1, 20))))
    assert "at most 12" in tune.side.error.text()
    assert tune.side.values[0].box.text() == "2, 4, 8, 4-4, 8-8"
    app.type_into(tune.side.numbers["steps"].box, "1000000")
    app.keys("Space", settle=False)
    app.until(lambda: tune.bar.run.text() == "Cancel")
    app.keys("Space")
    assert not tune.running
    assert tune.bar.run.text() == "Run"


def test_results_are_saved_and_reopened(launch, tmp_path):
    app, path = launch("k-nn"), tmp_path / "search.chalk"
    means = run_all(app, searching(app)).means
    save_as(app, path)
    other = launch()
    drop(other, path)
    titled(other, path.name)
    tune = other.window.workspace
    other.until(lambda: tune.page)
    assert tune.page.board.means == means
    assert not tune.page.board.stale


def test_an_algorithm_without_a_target_is_offered_one_that_has(launch):
    app = launch("k-means")
    tune = app.open_tab("Tune")
    assert "predicts no target" in tune.working.toPlainText()
    assert not tune.bar.run.isEnabled()
    app.click(tune.offers.buttons[1])
    assert run_all(app, tune).best == 0


def test_the_degrees_proposed_follow_the_data(launch):
    app = launch("logistic-regression")
    tune = searching(app)
    assert tune.side.values[0].box.text().endswith("7, 12")
    app.choose_data("breast-cancer")
    assert tune.side.values[0].box.text() == "1, 2"
    assert tune.page.board.design.sides[0].words == ("1", "2")


def test_an_arrow_just_after_changing_models_loads_no_result_of_the_last(launch):
    app = launch("k-nn")
    app.choose_algorithm("decision-tree")
    tune = searching(app)
    run_all(app, tune)
    app.window.controller.choose_algorithm("k-nn")
    app.keys("Right")  # before the worker has drawn the other model's page
    assert app.frame.settings == app.frame.algorithm.settings()
