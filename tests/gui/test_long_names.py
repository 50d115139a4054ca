"""Real tables have long names and numbers that differ late. Every tab keeps them readable."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QPushButton
from sklearn.metrics import r2_score

from chalkstep.engine.base.arithmetic import score_text
from chalkstep.engine.features.compare.starts import rivals
from chalkstep.engine.features.explore.correlation import correlations
from chalkstep.engine.features.explore.matrix import matrix_scene
from chalkstep.engine.features.explore.summary import summarise
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels
from chalkstep.gui.features.importing.plan import plan
from chalkstep.gui.plot.text import metrics
from tests.support import dataset

NAMES = "X3 distance to the nearest MRT station", "X4 number of convenience stores", "longitude"


def houses():
    random = np.random.default_rng(0)
    x = np.round(random.normal((900, 5, 121.53), (300, 2, 0.01), (80, 3)), 4)
    x[0, 2] = 121.4735
    data = dataset(x, x[:, 0] + x[:, 1] + random.normal(0, 3, 80))
    names = (*NAMES, "price")
    columns = tuple(replace(c, name=n) for c, n in zip(data.table.columns, names, strict=True))
    return replace(data, table=replace(data.table, columns=columns))


@pytest.fixture
def app(launch):
    app = launch("decision-tree")
    app.window.document.load(houses())
    app.settle()
    return app


def texts(view):
    return [text for mark in view.scene.marks if isinstance(mark, Labels) for text in mark.texts]


def uncut(view, sign):
    """The labels with this sign in them, none of which the painter may have to shorten."""
    marks = [mark for mark in view.scene.marks if isinstance(mark, Labels) and mark.room]
    found = {text: mark for mark in marks for text in mark.texts if sign in text}
    assert all(metrics(m.size).horizontalAdvance(text) <= m.room for text, m in found.items())
    return found


def test_a_long_name_leaves_room_for_its_partner(app):
    tab = app.open_tab("Evaluate")
    app.keys("End")
    tab.open_page("One row")
    app.until(lambda: tab.pages.view.scene and "prediction" in texts(tab.pages.view))
    assert len(uncut(tab.pages.view, " = ")) == 3
    tab.open_page("Fresh")
    app.settle()
    assert metrics(11).horizontalAdvance(tab.pages.view.scene.caption) < tab.pages.view.width()
    main = app.open_tab("Data").main
    app.click(main.tabs, main.tabs.tabRect(2).center())
    (view,) = [one for one in main.findChildren(type(tab.pages.view)) if one.isVisible()]
    app.until(lambda: view.scene and "Strongest pairs" in texts(view))
    assert len(uncut(view, " and ")) == 6


def test_fences_and_quartiles_have_the_figures_that_tell_them_apart(app):
    longitude = app.table.columns[2]
    first, third = np.percentile(longitude.values, [25, 75])
    tab = app.open_tab("Prepare")
    app.choose(tab.chooser.combo, "longitude")
    fences = first - 1.5 * (third - first), third + 1.5 * (third - first)
    assert list(map(float, texts(tab.before.view))) == pytest.approx(fences, abs=1e-3)
    assert all(fence in tab.working.toPlainText() for fence in texts(tab.before.view))
    assert "121.4735" in texts(tab.table.view)
    quartiles = dict(summarise(longitude, np.zeros(80, int)).figures)["quartiles"].split(", ")
    assert list(map(float, quartiles)) == pytest.approx([first, third], abs=1e-3)


def test_r_squared_is_neither_rounded_up_to_one_nor_a_power_of_ten(launch):
    app = launch("linear-regression")
    app.window.document.load(data := houses())
    x, y = np.column_stack([c.values for c in data.table.columns[:3]]), data.table.columns[3].values
    x = np.column_stack([x - x.mean(axis=0), np.ones(80)])
    assert 0.9995 < r2_score(y, x @ np.linalg.lstsq(x, y)[0]) < 1
    view = app.open_tab("Evaluate").pages.view
    app.keys("End")
    assert {"0.999", "0.000"} <= set(texts(view))
    assert [score_text(r2) for r2 in (-8e-6, -0.25, -1234.0)] == ["0.000", "−0.250", "−1234"]


def test_a_cross_validated_model_is_not_called_untried(app):
    tab = app.open_tab("Evaluate")
    tab.open_page("Models")
    app.settle()
    assert "not tried" in " ".join(texts(tab.pages.view))
    (run,) = [one for one in tab.contest.findChildren(QPushButton) if "all" in one.text()]
    app.click(run)
    app.until(lambda: all(row.board.complete for row in tab.leaderboard.rows))
    assert "not tried" not in " ".join(texts(tab.pages.view))


def test_the_choosers_say_what_becomes_of_the_target(launch):
    app = launch("k-means")
    now = app.window.controller
    assert plan(now.algorithm, now.settings, houses())[1].endswith("including the target.")
    app.window.document.load(houses())
    app.window.top.show_picker()
    assert app.window.top.picker._headings[0].text().startswith("To predict “price”")
    app.window.top.picker.hide()
    app.activate()
    cards = app.open_tab("Compare").grid.cards.values()
    assert all(NAMES[0] in card.canvas.scene.caption for card in cards)  # too small for axes


def test_a_wide_table_has_no_labels_beyond_the_edge_of_its_matrix():
    table = dataset(np.random.default_rng(0).normal(size=(20, 32))).table
    scene = matrix_scene(correlations(table, lambda _: None), 20, None, View(380, 480))
    labels = [mark for mark in scene.marks if isinstance(mark, Labels) and len(mark.texts) == 32]
    assert all(mark.xy[0, 0] > 100 for mark in labels)


def test_many_classes_meet_no_perceptron_and_numbered_groups_make_no_equation(launch):
    app = launch("decision-tree")
    x = np.column_stack([np.arange(60.0), np.arange(60) % 2])
    app.window.document.load(data := dataset(x, list("aabbcc") * 10))
    now = app.window.controller
    assert rivals(now.algorithm, now.settings, data)[-1].name == "perceptron"
    tab = app.open_tab("Evaluate")
    tab.open_page("Confusion")
    app.settle()
    assert list(dict(tab.pages.view.scene.facts)) == ["balanced accuracy", "mean precision"]
    tab.open_page("Groups")
    app.settle()
    assert "rate in “under 30” = " in tab.working.toPlainText()


def test_tune_says_all_of_its_work_in_a_narrow_window(launch):
    app = launch("k-nn")
    app.window.resize(900, 600)
    tab = app.open_tab("Tune")
    app.click(tab.side.methods["grid"])
    QApplication.processEvents()
    status = tab.bar.status
    assert tab.bar.where.text == "Train’s model"
    assert status.wordWrap() and status.heightForWidth(status.width()) <= status.height()
