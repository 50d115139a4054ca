"""Axes, zooming, colour bars and the timeline's curve."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest

from chalkstep.engine.data.dates import days_of
from chalkstep.engine.features.export.pictures import Drawing
from chalkstep.engine.scene.curves import Chart, Series
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import CANVAS, Boxes, ColourBar, Curve, Key, Labels, Points, Scene
from chalkstep.engine.scene.shapes import shade_codes
from chalkstep.gui.base import theme
from chalkstep.gui.features.export.blocks import drawing
from chalkstep.gui.features.export.formats import image_of, svg
from chalkstep.gui.panels.scrubber import TEXT_SIZE
from chalkstep.gui.plot.axes import OVERHANG, TICK_SIZE
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.painter import MarkPainter
from chalkstep.gui.plot.scene_view import SceneView
from chalkstep.gui.plot.text import metrics
from chalkstep.gui.plot.view_box import Plot
from tests.gui.test_evaluate import open_page
from tests.gui.test_importing import load, preview
from tests.gui.test_tune import run_all, searching

LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier


def scene_across(axis, low, high, marks=()):
    return Scene(marks, Rect(low, high, 0, 1), (axis, Axis("y")))


def shown(qtbot, scene):
    view = SceneView(CANVAS)
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.show_scene(scene)
    view.grab()
    return view


def ticks(view):
    """Each label along the bottom, with the value that the marks have at its tick."""
    _, lines, labels = view.plot.axes[0].specs
    found = {}
    for box, _, text in labels:
        middle, half = box.center().x(), metrics(TICK_SIZE).horizontalAdvance(text) / 2
        _, x = min((abs(end.x() - middle), end.x()) for _, end, _ in lines)
        # A label is centred on its tick, unless that would take it out of the picture.
        assert middle == pytest.approx(min(x, view.area.width() + OVERHANG - half))
        found[text] = view.mapping.place(QPointF(view.area.left() + x, 0))[0]
    return found


@pytest.mark.parametrize(
    ("log", "low", "high"),
    [(False, -3, 7), (True, 0.002, 900), (True, 0.5, 20), (True, 0.31, 0.38)],
)
def test_each_tick_stands_where_the_marks_have_its_value(qtbot, log, low, high):
    found = ticks(shown(qtbot, scene_across(Axis("x", log=log), low, high)))
    assert len(found) >= 4
    for text, value in found.items():
        assert float(text.replace("−", "-")) == pytest.approx(value, abs=1e-9)


def test_huge_values_lose_a_common_offset_to_the_title(qtbot):
    view = shown(qtbot, scene_across(Axis("x"), 1e12 - 0.2, 1e12 + 4))
    assert view.plot.axes[0].note == "  (from 1000000000000)"
    assert ticks(view)["2"] == pytest.approx(1e12 + 2, abs=0.01)


def test_zoomed_years_are_written_out_while_they_fit(qtbot):
    view = shown(qtbot, scene_across(Axis("year", whole=True), 2020.66, 2021.15))
    assert not view.plot.axes[0].note and ticks(view)["2020.8"] == pytest.approx(2020.8)


def test_a_column_of_whole_numbers_has_no_ticks_between_them(launch, tmp_path):
    app, path = launch("linear-regression"), tmp_path / "fares.csv"
    path.write_text("deck,fare\n" + "".join(f"{1 + i % 3},{i / 7}\n" for i in range(30)))
    load(app, preview(app, path))
    app.canvas.grab()
    assert list(ticks(app.canvas)) == ["1", "2", "3"]
    assert not app.canvas.scene.axes[1].whole


def inked(xy):
    """Which of 100 × 100 pixels a run's curve covers."""
    image = QImage(100, 100, QImage.Format.Format_RGB32)
    image.fill(0)
    mapping = Mapping(Rect(0, 100, 100, 0), QRectF(0, 0, 100, 100))
    with QPainter(image) as painter:
        MarkPainter().paint(painter, [Curve(xy, "accent", 1.6, by_step=True)], mapping)
    return np.frombuffer(image.constBits(), np.uint8).reshape(100, 100, 4)[..., :3].any(axis=2)


@pytest.mark.parametrize("ends", [(90, 10), (10, 90)])
def test_a_crowded_curve_keeps_a_sudden_leap_and_gains_no_stairs(application, ends):
    assert inked(np.linspace((9.1, ends[0]), (9.9, ends[1]), 6))[11:89].any(axis=1).all()
    smooth = np.linspace((30, ends[0]), (60, ends[1]), 900)
    assert (inked(smooth) ^ inked(smooth[[0, -1]])).sum() < 10


@pytest.mark.parametrize("tab", ["Train", "Compare"])
def test_a_narrow_heading_keeps_the_curves_scale(launch, tmp_path, tab):
    app, path = launch("linear-regression"), tmp_path / "pay.csv"
    path.write_text("years,pay\n" + "".join(f"{i},{9000 * i + i % 3}\n" for i in range(30)))
    load(app, preview(app, path))
    scrubber = (app.open_tab(tab).bar or app.window.bar).scrubber
    app.keys("Shift+Right")
    scrubber.setFixedWidth(150)
    for scrubber.log, words in ((False, "(×10⁹)"), (True, "log scale")):
        scrubber.grab()
        assert words in scrubber.title
        assert metrics(TEXT_SIZE).horizontalAdvance(scrubber.title) < 110


def test_a_heat_maps_cells_have_the_shade_of_their_score_on_an_even_bar(launch):
    app = launch("linear-regression")
    tune = searching(app)
    app.choose(tune.side.settings[1].combo, "Learning rate")
    app.type_into(tune.side.values[1].box, "0.0001, 0.01, 0.1")
    board, bar = run_all(app, tune), tune.view.scene.colour_bar
    cells = [box for box in app.marks(Boxes, tune.view, ink="accent") if box.fill]
    assert len(cells) == len(board.means) > 4 and np.ptp(np.diff(bar.codes.astype(int))) <= 1
    assert ("or worse" in bar.title) == any(
        not bar.low - 0.01 < mean < bar.high + 0.01 for mean in board.means.values()
    )
    for cell, (_, mean) in zip(cells, sorted(board.means.items()), strict=True):
        code = np.interp(float(f"{mean:.3g}"), np.linspace(bar.low, bar.high, 64), bar.codes)
        assert 255 * cell.fill == pytest.approx(code, abs=1.5)


def test_a_cramped_confusion_matrix_drops_the_names_that_would_cover_its_counts(launch):
    app = launch("logistic-regression")
    view = open_page(app, app.open_tab("Evaluate"), "Confusion")
    assert any("TP" in labels.texts for labels in app.marks(Labels, view))
    app.window.resize(1280, 640)
    app.click(app.window.bar.enlarge)
    app.until(lambda: not any("TP" in labels.texts for labels in app.marks(Labels, view)))


def test_dates_are_ticked_by_the_calendar(qtbot):
    low, high = days_of(dt.datetime(2023, 10, 20)), days_of(dt.datetime(2024, 4, 10))
    view = shown(qtbot, scene_across(Axis("day", dates=True), low, high))
    assert ticks(view)["2024"] == pytest.approx(days_of(dt.datetime(2024, 1, 1)))
    assert "2023-11-01" in view.plot.axes[0].note


@pytest.mark.parametrize("size", [1e-300, 1e-30, 1e30, 1e300])
@pytest.mark.parametrize("axis", [Axis("x"), Axis("x", log=True), Axis("x", dates=True)])
def test_any_range_can_be_ticked_and_zoomed(qtbot, axis, size):
    view = shown(qtbot, scene_across(axis, size, 30 * size))
    for factor in (3, 0.1):
        view.zoom(factor)
        view.grab()
        assert ticks(view)


@pytest.mark.parametrize("values", [(0, 0), (1, 5e-324), (1e-300, 1e300), (-3, -2), (7, 7)])
@pytest.mark.parametrize("log", [None, True])
def test_any_curve_gets_an_axis(qtbot, values, log):
    chart = Chart("loss", [Series(Key("", "accent"), np.column_stack([(0, 1), values]))])
    assert shown(qtbot, chart.scene(Axis("step"), 1, 1, log=log)).plot.axes[1].specs[2]


def test_an_export_has_the_ticks_and_colour_bar_of_the_screen(qtbot):
    bar = ColourBar.of("heat", 0, 80, "heat", lambda values: shade_codes(values / 80))
    scene = replace(scene_across(Axis("rate", log=True), 1e-3, 10), colour_bar=bar)
    view = shown(qtbot, scene)
    block = drawing(Drawing(CANVAS, scene, view.view))
    text = svg(block).decode()
    assert all(f">{label}<" in text for label in [*ticks(view), "60"]) and "heat" in text
    image, x = image_of(block, 1), round(view.area.right() + 12)
    top, bottom = (image.pixelColor(x, round(view.area.top()) + y) for y in (10, 246))
    assert top.lightness() == pytest.approx(theme.colour("accent").lightness(), abs=6)
    assert bottom.lightness() == pytest.approx(theme.colour("paper").lightness(), abs=6)


def test_a_fault_in_a_mark_is_raised_and_does_not_end_the_program(qtbot):
    scene = scene_across(Axis("x"), 0, 1, [Points(np.zeros(3))])
    image = QImage(100, 100, QImage.Format.Format_RGB32)
    mapping, plot = Mapping(View().pixels, QRectF(0, 0, 90, 90)), Plot()
    with QPainter(image) as painter, pytest.raises(ValueError):
        plot.paint(painter, scene, mapping, scene.marks)


def test_shift_drag_zooms_to_a_box_and_adds_no_point(launch):
    app = launch("linear-regression")
    rows, start, end = len(app.table), app.pixel((-1, 2)), app.pixel((1, 0.5))
    QTest.mousePress(app.canvas, LEFT, SHIFT, start)
    QTest.mouseMove(app.canvas, end)
    QTest.mouseRelease(app.canvas, LEFT, SHIFT, end)
    app.settle()
    seen = app.canvas.mapping.window
    assert (seen.left, seen.right, seen.bottom, seen.top) == pytest.approx(
        (-1, 1, 0.5, 2), abs=0.02
    )
    assert len(app.table) == rows
    assert app.train.model.view.scene.colour_bar.low == 0


def test_the_curve_can_be_enlarged_and_put_on_a_log_scale(launch):
    app = launch("linear-regression")
    bar, scrubber = app.window.bar, app.window.bar.scrubber
    app.keys(*["Shift+Right"] * 6)
    app.click(bar.enlarge)
    scrubber.grab()
    assert scrubber.height() > 130 and scrubber.width() > 1200 and app.window.height() == 720
    assert bar.height() < 190
    assert not scrubber.scenes[0].axes[1].log
    app.click(bar.log)
    scrubber.grab()
    assert scrubber.scenes[0].axes[1].log and bar.log.isChecked()
    app.click(scrubber, QPoint(round(scrubber.x_of(2)), 100))
    assert app.frame.track.at == 2
    app.window.resize(1280, 1000)
    app.until(lambda: bar.height() == 260)
    app.click(bar.enlarge)
    assert scrubber.height() < 80 and not bar.log.isVisible()


def test_the_enlarged_curve_shows_an_algorithms_further_curves(launch):
    app = launch("q-learning")
    scrubber = app.window.bar.scrubber
    app.keys("Shift+Right")
    app.keys("Shift+Right")
    app.click(app.window.bar.enlarge)
    scrubber.grab()
    _, moves = scrubber.scenes
    assert moves.marks[-1].xy[0].tolist() == [2, app.frame.track.more["moves"][2]]


def test_learning_rates_are_tuned_along_a_log_axis(launch):
    app = launch("linear-regression")
    tune = searching(app)
    app.choose(tune.side.settings[0].combo, "Learning rate")
    app.type_into(tune.side.values[0].box, "0.001, 0.002, 0.1")
    run_all(app, tune)
    assert tune.view.scene.axes[0].log
    assert app.marks(Points, tune.view, pick="result")[0].xy[:, 0].tolist() == [0.001, 0.002, 0.1]
