"""The pinned query, snapping and rows' names, in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest

from chalkstep.engine.data.catalogue import dataset_of
from chalkstep.engine.data.cell_editing import rename_column
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.features.export.variants import worksheets
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.saving.writing import save_experiment
from chalkstep.engine.scene.marks import Labels, Points
from chalkstep.engine.session.session import Session
from chalkstep.gui.features.export.worksheet_pages import booklet_of
from main import main

TISSUES = "name,acid,strength,class\nT1,7,7,Bad\nT2,7,4,Bad\nT3,3,4,Good\nT4,1,4,Good\n"


@pytest.fixture(autouse=True)
def pointer_put_back(application):
    """Or it would lie over the canvas of the next test's window."""
    before = QCursor.pos()
    yield
    QCursor.setPos(before)


@pytest.fixture
def tissues(launch):
    app = launch("k-nn")
    app.window.controller.load_own(dataset_of(read_table(TISSUES), "tissues"), "k-nn", {"k": 3})
    app.settle()
    return app


def stars(app):
    return {tuple(mark.xy[0].round(9)) for mark in app.marks(Points, shape="star")}


def exported_svg(path):
    picture = path.with_suffix(".svg")
    assert main(["export", str(path), str(picture)]) == 0
    return picture.read_text(encoding="utf-8")


def type_query(app, *entries):
    app.click(app.window.top.buttons["query"])
    for field, entry in zip(app.window.query_bar.fields.fields.values(), entries, strict=True):
        app.type_into(field.box, entry)


def test_a_typed_query_is_the_one_star_in_every_tab_and_model(tissues):
    app, bar = tissues, tissues.window.query_bar
    assert not bar.isVisible()
    type_query(app, "3", "14/2")
    assert bar.verdict.text == "→ Good" and "d to point T3" in app.working
    QTest.mouseMove(app.canvas, app.pixel((7, 5)))
    app.settle()
    assert stars(app) == {(3, 7)}
    tab = app.open_tab("Data")
    assert stars(app) == {(3, 7)} and tab.verdict.verdict.text == "Good"
    assert [field.box.text() for field in tab.fields.fields.values()] == ["3", "14/2"]
    for title in ("Evaluate", "Tune", "Train"):
        app.open_tab(title)
        assert stars(app) == {(3, 7)}
    app.choose_algorithm("logistic-regression")
    assert stars(app) == {(3, 7)} and bar.isVisible()
    app.click(bar.unpin)
    assert not stars(app) and not bar.isVisible() and not app.window.commands["query"].isChecked()


def test_stepping_returns_to_the_run_and_a_click_to_the_query(tissues):
    app = tissues
    type_query(app, "3", "7")
    app.keys("Right")
    assert "Measure from point T" in app.working and stars(app) == {(3, 7)}
    app.click(app.canvas, app.pixel((3, 7)))
    assert "nearest to the query" in app.working


def test_the_query_is_dragged_undone_renamed_and_saved(tissues, tmp_path):
    app, document = tissues, tissues.window.document
    type_query(app, "3", "7")
    app.keys("G")
    app.drag(app.canvas, app.pixel((3, 7)), app.pixel((6, 5)) + QPoint(3, -3))
    assert dict(document.project.query.entries) == {"acid": "6", "strength": "5"}
    assert app.window.query_bar.verdict.text == "→ Bad"
    app.keys("Ctrl+Z")
    assert stars(app) == {(3, 7)}
    document.edit(rename_column(document.dataset, 1, "pH"), "renaming")
    app.settle()
    save_experiment(tmp_path / "one.chalk", document.experiment)
    opened = open_experiment(tmp_path / "one.chalk")
    assert dict(opened.experiment.project.query.entries) == {"pH": "3", "strength": "7"}
    assert opened.session.frame({}).answer.verdict == "Good"
    assert "query: Good" in exported_svg(tmp_path / "one.chalk")


def test_a_key_pins_the_query_under_the_pointer_and_keeps_an_example(launch):
    app = launch("k-nn")
    data = app.window.document.dataset
    QTest.mouseMove(app.canvas, app.pixel((0.5, 0.5)))
    size = app.canvas.size()
    app.keys("X")
    assert app.canvas.size() == size and not app.window.query_bar.isVisible()
    QTest.mouseMove(app.canvas, QPoint(1, 1))
    assert app.window.query_bar.isVisible()
    app.choose_algorithm("perceptron")
    assert app.window.document.dataset is data
    assert np.array([*stars(app)]) == pytest.approx(np.array([[0.5, 0.5]]), abs=0.02)


def test_points_and_centroids_snap(launch):
    app = launch("k-means")
    app.keys("G")
    start = app.marks(Points, shape="centroid")[0].xy[0]
    app.drag(app.canvas, app.pixel(start), app.pixel((1, -1)) + QPoint(4, 3))
    assert app.marks(Points, shape="centroid")[0].xy[0] == pytest.approx([1, -1], abs=1e-9)
    app.click(app.canvas, app.pixel((0, 1)) + QPoint(-4, 3))
    assert app.points[-1].tolist() == [0, 1]


@pytest.mark.parametrize("name", ["k-nn", "perceptron", "decision-tree", "k-means", "dbscan"])
def test_names_label_the_points_once(tissues, name):
    tissues.choose_algorithm(name)
    written = [text for mark in tissues.marks(Labels) for text in mark.texts]
    assert [text for text in written if text[:1] == "T"] == ["T1", "T2", "T3", "T4"]


def test_names_label_the_points_while_the_model_cannot_start(launch):
    app = launch("perceptron")
    one_class = read_table(TISSUES.replace("Good", "Bad"))
    app.window.controller.load_own(dataset_of(one_class, "tissues"), "perceptron", {})
    app.settle()
    assert app.frame.track is None
    assert [list(mark.texts) for mark in app.marks(Labels)] == [["T1", "T2", "T3", "T4"]]


def test_a_worksheet_asks_for_the_query_and_only_its_key_answers(tissues):
    type_query(tissues, "3", "14/2")
    session = Session("k-nn", tissues.window.document.dataset, {"k": 3})
    session.query = tissues.window.document.project.query
    (sheet,) = worksheets(session, None, 1, None, lambda _: None)
    prompt = sheet.exercises[0].prompt
    assert "acid = 3, strength = 14/2" in prompt and "Good" not in prompt
    assert sheet.questions[-1].answer == "Good" and sheet.query is None
    assert not any(
        "Good" in text for mark in sheet.before.scene.marks for text in vars(mark).get("texts", ())
    )
    tree = Session("decision-tree", session.dataset)
    tree.query = session.query
    (sheet,) = worksheets(tree, None, 1, None, lambda _: None)
    assert "acid = 3, strength = 14/2" in sheet.exercises[-1].prompt and sheet.query is None
    assert sheet.questions[-1].answer in session.dataset.classes.levels
    clusters = Session("k-means", session.dataset, {"k": 2})
    clusters.query = session.query
    (sheet,) = worksheets(clusters, None, 1, None, lambda _: None)
    assert "acid = 3, strength = 14/2" in sheet.query.prompt
    assert sheet.query.solution.lines[-1].startswith("The answer is ")
    for key in (False, True):
        with_it, without = (
            list(booklet_of(one, key=key)[1]) for one in (sheet, replace(sheet, query=None))
        )
        assert len(with_it) > len(without)


def test_every_compared_run_answers_the_query_which_can_be_dragged_there(tissues):
    app = tissues
    type_query(app, "3", "7")
    app.keys("G")
    canvases = [c.canvas for c in app.open_tab("Compare").grid.cards.values() if c.isVisible()]
    app.drag(canvases[0], app.pixel((3, 7), canvases[0]), app.pixel((5, 5), canvases[0]))
    assert len(canvases) > 1
    for canvas in canvases:
        (star,) = app.marks(Points, canvas, pick="query")
        assert star.xy[0] == pytest.approx([5, 5])


def test_the_snap_button_is_for_exercises_or_while_it_is_on(app):
    button = app.window.top.buttons["snap"]
    assert not button.isVisible()
    app.keys("G")
    app.click(button)
    assert not button.isVisible() and not app.window.commands["snap"].isChecked()
    app.keys("Ctrl+Backspace")
    assert button.isVisible()
