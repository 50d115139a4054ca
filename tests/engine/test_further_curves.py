"""An algorithm's further curves are kept, saved and exported with its own."""

import numpy as np

from chalkstep.engine.timeline.history import CAPACITY, CurveValues


def test_further_curves_are_thinned_and_cut_with_the_first():
    history = CurveValues(0.0)
    for last in range(1000, 5 * CAPACITY, 1000):
        steps = np.arange(last - 1499, last + 1.0)[-min(last, 1500) :]
        history.record(last, np.column_stack([steps, -steps, 2 * steps]))
    history.forget_after(9000)
    assert np.isnan(history.more[0]).all() and len(history.steps) <= CAPACITY
    assert np.array_equal(history.more[1:], history.steps[1:, None] * (-1, 2))
    assert np.array_equal(history.values, history.steps)
