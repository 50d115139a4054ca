from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QPushButton

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.scene.marks import Labels, Points


def entries(tab):
    return tab.shown.sheet.entries


def steps(tab):
    return [entry.frame.track.at for entry in entries(tab)]


def points(app, tab, letter):
    return app.marks(Points, tab.grid.cards[letter].canvas, pick="point")[0].xy


def fork_at_three(app):
    app.keys(*["Shift+Right"] * 5)
    app.keys("Shift+Left", "Shift+Left", "Ctrl+K")
    return app.window.workspace


def test_the_tab_opens_with_runs_that_the_keys_and_the_scrubber_move_together(app):
    tab = app.open_tab("Compare")
    assert [entry.name for entry in entries(tab)] == [f"Hidden units: {n}" for n in (3, 5, 10)]
    app.keys(*["Shift+Right"] * 8)
    assert steps(tab) == [8] * 3 and app.frame.track.at == 0
    app.click(tab.bar.scrubber, QPoint(round(tab.bar.scrubber.x_of(3)), 50))
    assert steps(tab) == [3] * 3
    app.keys("]", "]", "Space", settle=False)
    app.until(lambda: min(steps(tab)) > 50)
    app.keys("Space")
    assert len(set(steps(tab))) == 1 and tab.bar.speed.value() == app.window.bar.speed.value()
    app.keys("Home")
    assert steps(tab) == [0] * 3 and not app.window.files.experiment_file.unsaved


def test_a_clicked_run_is_edited_alone_and_can_be_taken_to_train(app):
    tab, count = app.open_tab("Compare"), len(app.table)
    app.click(tab.starts.buttons["Learning rate"])
    app.click(tab.starts.hold_out)
    app.click(tab.grid.cards["C"].canvas, QPoint(100, 60))
    assert tab.selected == "C" and len(app.table) == count
    app.type_into(tab.side.form.controls["learning_rate"].box, "0.3")
    assert [entry.frame.settings.learning_rate for entry in entries(tab)] == [0.01, 0.1, 0.3]
    app.click(tab.bar.buttons["step"])
    assert "validation accuracy" in tab.table.rows["C"]
    curve = entries(tab)[2].frame.track.values
    app.click(tab.side.take)
    assert app.window.workspace is app.train and app.frame.settings.learning_rate == 0.3
    assert app.frame.track.at == 1 and np.array_equal(app.frame.track.values, curve)
    assert steps(app.open_tab("Compare")) == [1] * 3


def test_a_point_moves_in_one_branch_and_an_edit_in_train_reaches_both(app):
    tab, before = fork_at_three(app), app.points
    assert steps(tab) == [3, 3] and tab.selected == "B"
    canvas = tab.grid.cards["B"].canvas
    start = app.pixel(before[0], canvas)
    app.drag(canvas, start, start + QPoint(30, 40))
    assert np.array_equal(points(app, tab, "A"), before)
    assert (points(app, tab, "B") != before).any(axis=1).sum() == 1
    app.keys("Shift+Right", "Shift+Right")
    first, second = (entry.frame.track.values for entry in entries(tab))
    assert np.array_equal(first[:4], second[:4]) and first[5] != second[5]
    app.open_tab("Train")
    app.click(app.canvas, app.pixel((0, 1.7)))
    app.open_tab("Compare")
    assert [len(points(app, tab, letter)) for letter in "AB"] == [len(before) + 1] * 2
    app.click(tab.side.share)
    assert np.array_equal(points(app, tab, "A"), points(app, tab, "B"))


def test_trouble_shows_on_its_own_run_with_a_remedy_for_that_run(launch):
    app = launch("linear-regression")
    tab = app.open_tab("Compare")
    app.type_into(tab.side.form.controls["learning_rate"].box, "3")
    for _ in range(8):
        app.click(tab.bar.buttons["step"])
    banners = [card.banner for card in tab.grid.cards.values()]
    assert [banner.isVisible() for banner in banners] == [True, False, False, False]
    app.click(banners[0].fixes.buttons[0])
    assert not banners[0].isVisible() and steps(tab) == [8] * 3


def test_a_fork_is_saved_and_reopened(app, launch, tmp_path):
    tab, path = fork_at_three(app), tmp_path / "fork.chalk"
    app.type_into(tab.side.form.controls["learning_rate"].box, "1")
    for _ in range(4):
        app.click(tab.bar.buttons["step"])
    experiment_file = app.window.files.experiment_file
    assert experiment_file.unsaved
    experiment_file.save_to(path)
    app.until(lambda: experiment_file.path)
    other = launch("k-means")
    other.window.files.experiment_file.open(path)
    other.until(lambda: getattr(other.window.workspace, "shown", None))
    other.settle()
    again = other.window.workspace
    assert again.table.rows == tab.table.rows and again.selected == "B"
    assert entries(again)[1].fork.step == 3 and not other.window.files.experiment_file.unsaved
    for driver, one in ((app, tab), (other, again)):
        driver.click(one.bar.buttons["step"])
    for ours, theirs in zip(entries(tab), entries(again), strict=True):
        assert np.array_equal(ours.frame.track.values, theirs.frame.track.values)
    assert steps(again) == [8, 8] and other.window.files.experiment_file.unsaved


def test_a_message_from_the_window_has_its_remedy_for_the_selected_run(app):
    tab, usual = app.open_tab("Compare"), app.frame.settings.learning_rate
    app.window.show_notice(Notice("Too fast.", (Fix("Slow down", {"learning_rate": 0.01}),)))
    app.settle()
    app.click(tab.banner.fixes.findChild(QPushButton))
    assert [entry.frame.settings.learning_rate for entry in entries(tab)] == [0.01, usual, usual]
    assert not tab.banner.isVisible()


def test_the_steps_before_a_fork_stay_within_reach_on_a_long_run(app):
    tab = fork_at_three(app)
    app.keys(*["]"] * 4, "Space", settle=False)
    app.until(lambda: min(steps(tab)) > 200)
    app.keys("Space")
    scrubber = tab.bar.scrubber
    assert scrubber.x_of(3) - scrubber.x_of(0) > scrubber.width() / 8
    app.click(scrubber, QPoint(round(scrubber.x_of(2)), 50))
    assert steps(tab) == [2, 2]


def test_a_run_that_changed_under_its_card_does_not_become_another_algorithms_model(app):
    tab = app.open_tab("Compare")
    tab.side.algorithm.edited.emit("k-nn", 0)
    app.click(tab.side.take)  # before the card shows that
    assert app.window.document.model.algorithm.name == app.frame.algorithm.name == "network"
    assert "changed meanwhile" in app.banner


def test_long_headings_take_two_lines_and_cut_no_name(app):
    app.window.resize(1280, 720)
    tab = app.open_tab("Compare")
    parts = ("training {} (2,000 rows)", "validation {}")
    scores = {part.format(kind): "1" for kind in ("accuracy", "cross-entropy") for part in parts}
    runs = [replace(one, name="Learning rate: 0.0003", scores=scores) for one in entries(tab)]
    tab.table.show_entries(runs, "A")
    labels = [one for one in app.marks(Labels, tab.table) if one.room]
    assert all(6.5 * len(text) <= one.room for one in labels for text in one.texts)
    assert sum(list(one.texts) == ["validation"] for one in labels) == 2


def test_editing_points_is_offered_only_where_there_are_points(app):
    assert app.open_tab("Compare").side.alone.isVisible()
    app.open_tab("Train")
    app.choose_algorithm("convolution")
    assert not app.open_tab("Compare").side.alone.isVisible()
