"""An algorithm's further curves are kept, saved and exported with its own."""

import csv
import io

import numpy as np
import pytest

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.export.tables import history_csv
from chalkstep.engine.saving.opening import open_experiment
from chalkstep.engine.timeline.history import CAPACITY, CurveValues
from tests.engine.files import rewrite, save
from tests.support import run


def test_further_curves_are_thinned_and_cut_with_the_first():
    history = CurveValues(0.0)
    for last in range(1000, 5 * CAPACITY, 1000):
        steps = np.arange(last - 1499, last + 1.0)[-min(last, 1500) :]
        history.record(last, np.column_stack([steps, -steps, 2 * steps]))
    history.forget_after(9000)
    assert np.isnan(history.more[0]).all() and len(history.steps) <= CAPACITY
    assert np.array_equal(history.more[1:], history.steps[1:, None] * (-1, 2))
    assert np.array_equal(history.values, history.steps)


@pytest.mark.parametrize("lost", ["nothing", "cache/"])
def test_the_moves_of_each_episode_survive_a_file_and_reach_the_csv(tmp_path, lost):
    session, moves, path = run("q-learning", load_data("line"), 0), [], tmp_path / "q.chalk"
    for _ in range(12):
        session.timeline.forward(1)
        moves.append(len(session.timeline.stop.state.log))
    save(session, path)
    if lost != "nothing":
        rewrite(path, lambda members: {k: v for k, v in members.items() if lost not in k})
    head, start, *rows = csv.reader(io.StringIO(history_csv(open_experiment(path).session)))
    assert (head, start[2]) == (["episode", "return", "moves"], "")
    assert [int(row[2]) for row in rows] == moves and len(set(moves)) > 1
