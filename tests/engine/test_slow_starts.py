"""A slow start reports its progress, and can be cancelled at any report without harm."""

from dataclasses import replace
from threading import Event, active_count
from time import sleep

import numpy as np
import pytest

from chalkstep.engine.algorithms.shared.trees import growing, growth_kernel
from chalkstep.engine.algorithms.svm.likeness import Likeness
from chalkstep.engine.algorithms.svm.solver import Solver
from chalkstep.engine.base.errors import CancelledError
from chalkstep.engine.base.progress import listening
from chalkstep.engine.kernels.cores import in_shares
from chalkstep.engine.kernels.neighbours import index_of
from chalkstep.engine.scene.geometry import View
from tests.engine.test_scripts import session_of, table_of

CASES = [
    *[("hierarchical", {"linkage": name}) for name in ("single", "average", "ward")],
    ("dbscan", {}),
    *[("anomalies", {"method": name}) for name in ("neighbours", "centroid", "reconstruction")],
    ("k-means", {"restarts": 4}),
    ("t-sne", {}),
    ("pca", {}),
]


def fresh(name, settings):
    """The algorithm, and a job for which nothing has been worked out and kept."""
    session = session_of(name, table_of(np.random.default_rng(0).normal(size=(300, 3))), settings)
    job = session.moment().job
    return session.algorithm, replace(job, data=replace(job.data, ids=job.data.ids.copy()))


def outcome(algorithm, job):
    return algorithm.result(algorithm.advance(algorithm.start(job), job, 300)[0], job)


@pytest.fixture
def in_small_slices(monkeypatch):
    def shrink():
        monkeypatch.setattr("chalkstep.engine.kernels.neighbours.SHARE", 200)
        monkeypatch.setattr("chalkstep.engine.algorithms.hierarchical.kernel.WORK_PER_CALL", 70_000)

    return shrink


@pytest.mark.parametrize(("name", "settings"), CASES, ids=str)
def test_a_start_reports_and_can_be_cancelled_at_each_report(name, settings, in_small_slices):
    expected, heard = outcome(*fresh(name, settings)), []
    in_small_slices()
    algorithm, job = fresh(name, settings)
    with listening(heard.append):
        assert outcome(algorithm, job) == expected
    assert len(heard) >= 3 and heard == sorted(heard) and 0 <= heard[0] < 0.7 < heard[-1] <= 1

    for last in heard:

        def cancel(done, last=last):
            if done >= last:
                raise CancelledError

        algorithm, job = fresh(name, settings)
        with pytest.raises(CancelledError), listening(cancel):
            algorithm.start(job)
        assert outcome(algorithm, job) == expected


@pytest.mark.parametrize(("name", "settings"), CASES, ids=str)
def test_drawing_is_never_cancelled(name, settings, in_small_slices):
    in_small_slices()
    session = session_of(name, table_of(np.random.default_rng(0).normal(size=(300, 3))), settings)
    session_of(name, "iris", settings)  # this pushes the first out of any cache
    heard, algorithm = [], session.algorithm
    panels = algorithm.panels_for(session.settings, session.dataset)
    with listening(heard.append):
        session.frame({key: View() for key in ("canvas", *(panel.key for panel in panels))})
    assert not heard


def test_a_large_tree_is_the_same_when_watched_and_stops_when_cancelled(monkeypatch):
    random, rules = np.random.default_rng(0), growing.Rules()
    columns, y = random.normal(size=(3, 400)), random.integers(0, 2, 400)
    whole = growing.grow(growing.sort_columns(columns, np.zeros(3)), y, rules)
    monkeypatch.setattr(growing, "LARGE", 400)
    heard, splits, grow = [], [], growth_kernel.grow
    table = growing.sort_columns(columns, np.zeros(3), progress=heard.append)
    watched = growing.grow(table, y, rules, progress=lambda _: None)
    assert set(heard) - {0} == {1 / 3, 2 / 3, 1} and whole.total > 20
    np.testing.assert_equal((watched.nodes, watched.splits), (whole.nodes, whole.splits))

    def late(*arguments):
        for _ in range(3000):
            sleep(0 if arguments[-1][1] else 0.01)
        splits.append(len(grow(*arguments)[1][0]))

    def cancel(_):
        raise CancelledError

    monkeypatch.setattr(growth_kernel, "grow", late)
    with pytest.raises(CancelledError):
        growing.grow(table, y, rules, progress=cancel)
    assert splits == [0]


@pytest.mark.parametrize("name", ["random-forest", "adaboost", "gradient-boosting"])
def test_a_large_ensemble_is_the_same_when_watched_and_leaves_no_thread_behind(name, monkeypatch):
    session = session_of(name, "moons", {})
    algorithm, job = session.algorithm, session.moment().job
    expected, heard, threads = outcome(algorithm, job), [], active_count()
    monkeypatch.setattr(growing, "LARGE", 100)
    monkeypatch.setattr("chalkstep.engine.algorithms.random_forest.training.SHARE", 1)
    monkeypatch.setattr("chalkstep.engine.algorithms.shared.boosting.batches.SHARE", 1)
    with listening(heard.append):
        assert outcome(algorithm, job) == expected
    assert heard == sorted(heard) and heard[0] == 0 and heard[-1] > 0.9

    def cancel(done):
        if done > 0.3:
            raise CancelledError

    with pytest.raises(CancelledError), listening(cancel):
        algorithm.start(job)
    assert active_count() <= threads and outcome(algorithm, job) == expected


def test_cancelling_cuts_short_the_shares_under_way():
    stopped, seen = Event(), []

    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        in_shares(lambda _: seen.append(stopped.wait(30)), 2, 1, cancel, stop=stopped.set)
    assert all(seen) and stopped.is_set()


def test_an_svm_takes_the_same_steps_however_often_it_reports(monkeypatch):
    def steps():
        likeness, heard = Likeness("rbf", 1.0, 3, 0.0), []
        log, _ = Solver(x, y, likeness, 5.0).solve(1e-3, 10_000, 0, heard.append)
        return log, len(heard)

    random = np.random.default_rng(0)
    x = random.normal(size=(2000, 2))
    y = np.sign(x[:, 0] * x[:, 1] + random.normal(0, 0.3, len(x)))
    whole, rounds = steps()
    monkeypatch.setattr("chalkstep.engine.algorithms.svm.solver.STRETCH_WORK", 100_000)
    cut, reports = steps()
    assert reports > 5 * rounds > 10
    np.testing.assert_array_equal(cut, whole)


@pytest.mark.parametrize("rows", [1, 17, 300, 1025])
def test_an_index_is_the_same_when_built_in_shares(rows, in_small_slices):
    points, heard = np.random.default_rng(0).integers(0, 9, (rows, 3)).astype(float), []
    whole = index_of(points)
    in_small_slices()
    np.testing.assert_equal(vars(index_of(points, heard.append)), vars(whole))
    assert heard == sorted(heard) and bool(heard) == (rows >= 300)
