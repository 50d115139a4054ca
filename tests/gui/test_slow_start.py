"""A model that is slow to start shows its progress, and Esc or a newer edit stops it."""

import time
from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from chalkstep.engine.algorithms.decision_tree import algorithm as decision_tree
from chalkstep.engine.algorithms.hierarchical import training
from chalkstep.engine.base.progress import report
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.session.session import Session


def test_escape_stops_a_slow_start_and_loses_nothing(launch, monkeypatch):
    def stuck(_):
        for _ in range(3000):
            report(0.4)
            time.sleep(0.01)

    app = launch("k-means")
    app.choose_data("moons")
    app.keys("Right", "Right", "Right")
    table, working, pill = app.table, app.working, app.window.card.pill
    with monkeypatch.context() as slow:
        slow.setattr(training, "report", stuck)
        app.choose_algorithm("hierarchical", settle=False)
        app.until(lambda: pill.isVisible() and pill.text() == "Working… 40%. Esc stops it.")
        app.keys("Esc")
    assert app.banner == "The model was not worked out." and not pill.isVisible()
    assert app.table is table

    buttons = app.window.card.banner.findChildren(QAbstractButton)
    app.click(next(button for button in buttons if button.text() == "Start again"))
    app.keys("Right")
    assert app.banner is None and "closest" in app.working
    app.choose_algorithm("k-means")
    assert app.table is table and app.working == working


@pytest.fixture
def refitting(launch, monkeypatch):
    """A window on a finished tree, and a way to make an edit whose refit would never end."""
    app, entered, grown = launch("decision-tree"), Event(), decision_tree.grown
    app.keys("End")
    banners = []
    app.window.requests.replied.connect(
        lambda reply: banners.append(reply.complaint or app.window.frame.track is None)
    )

    def endless(job):
        monkeypatch.setattr(decision_tree, "grown", grown)
        entered.set()
        for _ in range(3000):
            report(0.1)
            time.sleep(0.01)
        raise AssertionError("it never gave way")

    def during(edit):
        entered.clear()
        monkeypatch.setattr(decision_tree, "grown", endless)
        edit()
        app.until(entered.is_set)

    yield app, during
    assert not any(banners)


def on_show(app):
    """The data, the depth allowed and the tree, which must be what those give from scratch."""
    snapshot = app.window.controller.snapshot
    stop = snapshot.run.stop
    assert not snapshot.waiting and stop.job.dataset is app.window.document.dataset
    afresh = Session("decision-tree", snapshot.dataset, dict(snapshot.settings)).timeline
    afresh.go(*afresh.frontier)
    result = snapshot.algorithm.result(stop.state, stop.job)
    assert result == snapshot.algorithm.result(afresh.stop.state, afresh.stop.job)
    return stop.job.dataset, app.frame.settings.max_depth, result


def test_a_stale_refit_gives_way_and_each_edit_is_still_a_step_to_undo(refitting):
    app, during = refitting
    controller, first = app.window.controller, on_show(app)
    during(lambda: controller.change_settings({"max_depth": 1}))
    during(lambda: app.drag(app.canvas, *nudge(app), settle=False))
    moved = controller.dataset
    controller.change_settings({"max_depth": 2})
    app.settle()
    seen = [on_show(app)]
    for _ in range(3):
        app.keys("Ctrl+Z")
        seen.append(on_show(app))
    assert moved is not first[0] and seen[3] == first
    assert [each[:2] for each in seen[:3]] == [(moved, 2), (moved, 1), (first[0], 1)]
    for again in seen[2::-1]:
        app.keys("Ctrl+Shift+Z")
        assert on_show(app) == again


def nudge(app):
    app.window.commands["move"].trigger()
    start = app.pixel(app.points[0])
    return start, start + QPoint(40, 25)


def test_a_refit_gives_way_to_the_next_move_of_the_same_drag(refitting):
    app, during = refitting
    first, (start, end) = on_show(app), nudge(app)
    QTest.mousePress(app.canvas, Qt.MouseButton.LeftButton, pos=start)
    during(lambda: QTest.mouseMove(app.canvas, (start + end) / 2))
    QTest.mouseMove(app.canvas, end)
    app.settle()
    assert on_show(app)[0] is not first[0] and (app.pixel(app.points[0]) - end).isNull()
    QTest.mouseRelease(app.canvas, Qt.MouseButton.LeftButton, pos=end)
    app.keys("Ctrl+Z")
    assert on_show(app) == first


@pytest.mark.parametrize("then_back", [False, True])
def test_the_model_is_worked_out_if_the_newer_edit_changes_nothing(refitting, then_back):
    app, during = refitting
    controller = app.window.controller
    during(lambda: controller.change_settings({"max_depth": 2}))
    controller.change_settings({"max_depth": 2})
    if then_back:
        app.keys("Home", settle=False)
    app.settle()
    assert app.frame.settings.max_depth == 2 and app.frame.track.at_start == then_back
    app.keys("End")
    assert on_show(app)[1] == 2


def test_the_first_fit_on_new_data_gives_way_to_a_setting(refitting):
    app, during = refitting
    first, moons = on_show(app), load_data("moons")
    during(lambda: app.window.document.load(moons))
    app.window.controller.change_settings({"max_depth": 2})
    app.settle()
    app.keys("End")
    assert on_show(app)[:2] == (moons, 2)
    app.keys("Ctrl+Z", "End")
    assert on_show(app)[:2] == (moons, first[1])
    app.keys("Ctrl+Z")
    assert on_show(app) == first


def test_a_fit_gives_way_to_another_algorithm_and_is_made_on_coming_back(refitting):
    app, during = refitting
    app.choose_algorithm("k-nn")
    app.choose_data("moons")
    during(lambda: app.choose_algorithm("decision-tree", settle=False))
    app.choose_algorithm("naive-bayes")
    assert app.frame.algorithm.name == "naive-bayes"
    app.choose_algorithm("decision-tree")
    app.keys("End")
    during(lambda: app.window.controller.change_settings({"max_depth": 2}))
    app.choose_algorithm("k-nn")
    app.choose_algorithm("decision-tree")
    assert app.frame.track.ended and on_show(app)[1] == 2
