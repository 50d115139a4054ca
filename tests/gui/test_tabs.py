"""Each tab shows what applies in it, and its slides are exported as they were seen."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from chalkstep.engine.contract.records import Notice
from chalkstep.engine.features.export.orders import Order
from chalkstep.engine.features.export.spreads import page_spreads
from chalkstep.engine.scene.marks import Labels
from chalkstep.gui.features.saving.recent import remember, usual_folder
from chalkstep.gui.panels.top_bar import PLAIN


def test_prepare_has_no_drawing_tools_and_no_empty_pictures(app):
    top, tab = app.window.top, app.open_tab("Prepare")
    assert not top.tools.isVisible() and not top.classes.isVisible()
    app.click(tab.steps["Words"])
    assert not tab.before.isVisible() and "no words" in tab.working.toPlainText()
    assert tab.working.height() > 0.7 * tab.main.height()
    app.click(tab.steps["Bins"])
    assert tab.before.isVisible() and tab.after.heading.text() == "After, if it were used"
    app.open_tab("Compare")
    assert top.tools.isVisible() and top.classes.isVisible()


def test_the_tools_get_their_words_back_at_the_width_where_they_lost_them(app):
    def worded(width):
        app.window.resize(width, 720)
        app.settle()
        return app.window.top.buttons["point"].toolButtonStyle() != PLAIN

    widths = range(900, 1100, 8)
    narrowing = [worded(width) for width in reversed(widths)]
    assert [worded(width) for width in widths] == narrowing[::-1] and len(set(narrowing)) == 2


def test_evaluate_offers_a_control_once_it_applies(app):
    side = app.open_tab("Evaluate").side
    controls = side.stratified, side.deal, side.patience, side.best, side.part, side.uncover
    assert side.advice.isVisible() and not any(one.isVisible() for one in controls)
    app.choose(side.split.combo, "60 / 20 / 20")
    assert not side.advice.isVisible() and all(one.isVisible() for one in controls)


def test_evaluate_names_any_split_and_stops_only_what_trains(launch):
    app = launch("linear-regression")
    side = app.open_tab("Evaluate").side
    app.window.controller.change_preparation({"split": (50, 50, 0)})
    app.settle()
    assert side.split.combo.currentText() == "50 / 50 / 0" and side.best.isVisible()
    app.window.controller.change_settings({"solver": "exact"})
    app.settle()
    assert not side.best.isVisible()


def test_no_row_is_in_a_cluster_until_every_centroid_is_drawn(launch):
    app = launch("k-means")
    cells = app.open_tab("Data").main.grid.cells
    assert app.frame.phases[app.frame.phase] == "draw" and not cells.remarks
    app.keys("Shift+Right")
    assert len(set(cells.remarks.values())) == 3


def test_file_dialogs_start_in_the_last_folder_that_still_exists(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "Documents"))
    assert usual_folder() == Path.home()
    (tmp_path / "Documents").mkdir()
    assert usual_folder() == tmp_path / "Documents"
    remember(tmp_path / "first.chalk")
    remember(tmp_path / "unplugged" / "second.chalk")
    assert usual_folder() == tmp_path


def test_slides_of_data_prepare_and_tune_are_exported_as_those_tabs(launch):
    app = launch("k-nn")

    def add_slide():
        app.keys("Ctrl+M")
        app.until(QApplication.activeModalWidget)
        QTest.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Return)
        app.activate()

    data = app.open_tab("Data").main.tabs
    app.click(data, data.tabRect(2).center())
    add_slide()
    app.click(data, data.tabRect(0).center())
    app.click(app.open_tab("Prepare").steps["Scaling"])
    add_slide()
    tune = app.open_tab("Tune")
    app.click(tune.bar.run)
    app.until(lambda: tune.page.board.complete)
    add_slide()
    deck = app.window.document.experiment.slides
    order = Order("page", deck=deck)
    matrix, scaling, folds = page_spreads(deck[0].session(), order, lambda _: None)
    assert "Pearson" in matrix.pictures[1].scene.caption
    assert [one.panel.title for one in scaling.pictures] == ["Before", "After", "Rows"]
    assert scaling.workings[0].heading == "Scaling"
    texts = [
        [list(mark.texts) for mark in scene.marks if isinstance(mark, Labels)]
        for scene in (folds.pictures[0].scene, tune.view.scene)
    ]
    assert texts[0] == texts[1] and "±" in texts[0][-1][-1]
    app.window.lessons.editor.show(0)
    app.until(data.isVisible)
    assert data.tabText(data.currentIndex()) == "Correlations"


def test_a_lesson_leaves_a_short_window_its_canvas(app):
    window = app.window
    window.resize(910, 450)
    app.settle()
    alone = app.canvas.height()
    window.lessons.first.click()
    app.until(window.lessons.guide.card.isVisible)
    app.settle()
    card = window.lessons.guide.card
    app.until(lambda: not card.words.verticalScrollBar().maximum())
    assert app.canvas.height() == alone and card.mapTo(window, card.pos()).x() > 500
    window.resize(1280, 720)
    app.until(lambda: card.parentWidget() is window.card.parentWidget())
    assert app.train.main.isVisible()


def test_the_audience_is_told_what_the_colours_are_and_only_of_trouble(app):
    legend, notes = app.window.legend, app.window.notes
    assert not legend.isVisible()
    app.keys("F5")
    notes.show_notes((Notice("The target is a guess.", trouble=False),))
    assert not notes.isVisible()
    notes.show_notes((Notice("A column leaks the target."),))
    assert notes.isVisible()
    assert legend.isVisible() and [key.label for key in legend.keys] == ["A", "B"]
    app.keys("Esc")
    assert not legend.isVisible()


def test_an_untrained_model_does_not_pile_the_points_on_one_spot(launch):
    app = launch("logistic-regression")
    app.choose_data("iris")
    app.settle()
    assert app.points.std(axis=0).all()
    app.keys("Shift+Right")
    assert app.canvas.scene.axes[0].title.startswith("z of")
