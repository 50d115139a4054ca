"""A model that is slow to start shows its progress, and Esc stops it."""

import time

from PySide6.QtWidgets import QAbstractButton

from chalkstep.engine.algorithms.hierarchical import training
from chalkstep.engine.base.progress import report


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
