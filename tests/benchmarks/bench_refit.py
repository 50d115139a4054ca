"""How soon the model follows a dragged point, and how soon a long refit gives way to an edit."""

from statistics import median
from time import perf_counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from chalkstep.engine.algorithms import algorithm_named
from tests.benchmarks.bench_everything import HUGE, LARGE, input_for
from tests.benchmarks.stage import Stage

FOLLOWING = (
    *("linear-regression", "perceptron", "logistic-regression", "network", "k-nn"),
    *("likelihood", "naive-bayes", "discriminant", "k-means", "gaussian-mixture", "pca"),
    *("anomalies", "decision-tree", "dbscan"),
)
LONG = (
    ("decision-tree", HUGE, "min_leaf", (1, 2)),
    ("hierarchical", 20_000, "linkage", ("average", "complete")),
    ("dbscan", HUGE, "min_points", (5, 6)),
    ("random-forest", LARGE, "min_leaf", (1, 2)),
    ("adaboost", LARGE, "rounds", (50, 51)),
    ("gradient-boosting", LARGE, "min_leaf", (1, 2)),
    ("svm", LARGE, "c", (1.0, 2.0)),
)
INTO_REFIT = 0.1, 0.15, 0.2, 0.3, 0.4, 0.5  # seconds, at which the next edit is made


def row(work, times, target):
    note = f"worst {max(times):.0f} ms"
    return {"work": work, "ours_ms": median(times), "target": target, "note": note}


def waits(stage, edit):
    """Milliseconds from each edit until the worker is free to take it up."""
    replies, times = [], []
    link = stage.window.requests.replied.connect(lambda _: replies.append(perf_counter()))
    edit(0)
    for turn, seconds in enumerate(INTO_REFIT, 1):
        stage.rest(seconds)
        replies.clear()
        began, busy = perf_counter(), not stage.window.requests.idle
        edit(turn)
        if busy:
            stage.wait(lambda: replies)
        times.append(1000 * (replies[0] - began) if busy else 0.0)
    stage.settle()
    stage.window.requests.disconnect(link)
    return times


def overtaking(stage, name, size, key, values):
    controller = stage.window.controller
    stage.load(name, input_for(algorithm_named(name), size), {key: values[1]})
    canvas, start, left = stage.window.canvas, stage.point(), Qt.MouseButton.LeftButton
    QTest.mousePress(canvas, left, pos=start)
    stage.settle()
    times = waits(stage, lambda turn: QTest.mouseMove(canvas, start + QPoint(10 + 5 * turn, 0)))
    QTest.mouseRelease(canvas, left, pos=start)
    stage.settle()
    yield row(f"A drag during a refit: {name}, {size:,}", times, "100 ms")
    times = waits(stage, lambda turn: controller.change_settings({key: values[turn % 2]}))
    yield row(f"A setting during a refit: {name}, {size:,}", times, "100 ms")
    dataset = controller.dataset
    times = waits(stage, lambda _: stage.window.document.load(dataset))
    yield row(f"Other data during a first fit: {name}, {size:,}", times, "100 ms")


def measure():
    rows = []
    with Stage() as stage:
        for name in FOLLOWING:
            stage.load(name, input_for(algorithm_named(name), LARGE))
            stage.play(0.5, flat_out=False)
            stage.scrub()  # to somewhere within the run
            rows.append(row(f"Following a point: {name}, {LARGE:,}", stage.refit(), "33 ms"))
        for case in LONG:
            rows += overtaking(stage, *case)
    return rows
