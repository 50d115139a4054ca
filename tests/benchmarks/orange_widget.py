"""Drive Orange's Interactive k-Means. orange.py runs this inside Orange's venv.

orange_widget.py launch POINTS    prints "painted" after the first paint
orange_widget.py step POINTS      prints the milliseconds that a step and a repaint take
"""

import statistics
import sys
import time

import numpy as np
from PyQt6.QtCore import QEvent, QObject
from PyQt6.QtWidgets import QApplication

# isort: split
# Orange takes whichever Qt binding has been imported already.
from Orange.data import ContinuousVariable, Domain, Table
from orangecontrib.educational.widgets.owkmeans import OWKmeans

SIZE = (1280, 800)
ITERATIONS = 3


class Paints(QObject):
    """Counts a widget's paint events."""

    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def blobs(points):
    centres = np.array([[-3.0, -2.0], [3.0, -2.0], [0.0, 3.0]])
    xy = centres[np.arange(points) % 3] + np.random.default_rng(0).normal(size=(points, 2))
    return Table.from_numpy(Domain([ContinuousVariable("a"), ContinuousVariable("b")]), xy)


def step_ms(widget, paints):
    """Orange's button alternates between moving and assigning, so presses are timed in pairs."""
    # Its animation would add timer waits and four more paints: go straight to the last frame.
    widget._animate = lambda start, final, update, done: done(final)
    times = []
    for _ in range(ITERATIONS):
        painted_before, began = paints.count, time.perf_counter()
        for _ in range(2):
            widget.step_button.click()
            widget.repaint()
            widget.plotview.viewport().repaint()  # Qt leaves opaque children out of the first
        times.append((time.perf_counter() - began) * 1000 / 2)
        assert paints.count == painted_before + 2, "each press must paint the plot once"
    assert len(widget.k_means.history) == 2 * ITERATIONS, "each press must take a step"
    assert (widget.width(), widget.height()) == SIZE, "the display is too small"
    return statistics.median(times)


def main(task, points):
    app = QApplication([])
    np.random.seed(0)  # noqa: NPY002 (Orange draws its centroids from the global generator)
    widget = OWKmeans()
    widget.set_data(blobs(int(points)))
    paints = Paints(widget.plotview.viewport())
    widget.resize(*SIZE)
    widget.show()
    while not paints.count:
        app.processEvents()
    print("painted" if task == "launch" else step_ms(widget, paints), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
