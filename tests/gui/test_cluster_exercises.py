"""Clustering exercises from books, typed into an empty table."""

import pytest

from chalkstep.engine.scene.marks import Labels
from chalkstep.gui.panels.settings_form import SettingsForm
from tests.gui.sheets import click_cell, write
from tests.support import dataset

EIGHT = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]
HAN = ["A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2"]
TAN = [
    (0.4005, 0.5306),
    (0.2148, 0.3854),
    (0.3457, 0.3156),
    (0.2652, 0.1875),
    (0.0789, 0.4139),
    (0.4548, 0.3022),
]


def exercise(launch, algorithm, names, points):
    app = launch(algorithm)
    tab = app.open_tab("Data")
    app.click(tab.main.new)
    app.click(tab.main.add_names)
    click_cell(app, tab.main.grid, 0, 0)
    write(app, "".join(f"{name}\t{x}\t{y}\n" for name, (x, y) in zip(names, points, strict=True)))
    app.open_tab("Train")
    return app, app.train.side.findChild(SettingsForm)


def table(app, title):
    tabs, page = app.train.model.tabs, app.train.table
    index = [tabs.tabText(i) for i in range(tabs.count())].index("Table")
    app.click(tabs, tabs.tabRect(index).center())
    app.choose(page.choice, title)
    return [list(row) for row in page.table.rows]


def test_k_means_from_named_points_and_then_by_manhattan_distance(launch):
    app, form = exercise(launch, "k-means", HAN, EIGHT)
    app.choose(form.controls["init"].combo, "Type them…")
    app.type_into(form.controls["init"].box, "A1, B1")
    assert app.frame.settings.k == 2
    app.type_into(form.controls["init"].box, "A1, B1, C1")
    app.keys("Shift+Right")
    assert table(app, "Members") == [
        ["μ₁", "A1", 2, 10],
        ["μ₂", "A3, B1, B2, B3, C2", 6, 6],
        ["μ₃", "A2, C1", 1.5, 3.5],
    ]
    app.click(form.conventions.button)
    app.choose(form.controls["distance"].combo, "Manhattan")
    assert table(app, "Distances")[2] == ["A3", 12, 7, 9, "μ₂", 7]
    app.keys("Ctrl+Z")
    assert app.frame.settings.distance == "euclidean"


def test_tans_six_points_by_group_average(launch):
    app, _ = exercise(launch, "hierarchical", [f"p{i}" for i in range(1, 7)], TAN)
    app.keys(*["Shift+Right"] * 4)
    merges = table(app, "Merges")
    assert [row[3] for row in merges] == ["p3, p6", "p2, p5", "p3, p4, p6", "p2, p3, p4, p5, p6"]
    assert [row[2] for row in merges] == pytest.approx([0.11, 0.14, 0.185, 0.26], abs=0.006)


def test_dbscan_with_a_root_for_its_radius(launch):
    app, form = exercise(launch, "dbscan", [f"A{i}" for i in range(1, 9)], EIGHT)
    app.type_into(form.controls["min_points"].box, "2")
    app.type_into(form.controls["eps"].box, "sqrt(10)")
    app.window.commands["end"].trigger()
    app.settle()
    assert [row[1] for row in table(app, "Neighbours")] == [
        "A1, A8", "A2, A7", "A3, A5, A6", "A4, A8", "A3, A5, A6", "A3, A5, A6", "A2, A7",
        "A1, A4, A8",
    ]  # fmt: skip


def test_sixteen_leaves_are_all_named(launch):
    names = [f"Station no. {i}" for i in range(16)]
    app, _ = exercise(launch, "hierarchical", names, [(i * i % 23, i % 5) for i in range(16)])
    (labels,) = (mark for mark in app.marks(Labels, app.train.model.view) if mark.angle)
    assert sorted(labels.texts) == sorted(names) and labels.room >= 80


def test_centroids_that_do_not_fit_the_next_table_say_so_at_once(launch):
    app, form = exercise(launch, "k-means", HAN, EIGHT)
    app.choose(form.controls["init"].combo, "Type them…")
    app.type_into(form.controls["init"].box, "(2, 10), (5, 8)")
    wider = dataset([[row, 1, row % 3, row % 2] for row in range(6)])
    app.window.document.load(wider, own=True)  # a large table would drop the exercise's start
    app.settle()
    assert "needs 4 numbers" in app.banner and app.window.top.aside.isVisible()
