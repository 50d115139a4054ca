"""The neighbour search against a full table of distances."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from chalkstep.engine.algorithms.dbscan.kernel import dbscan
from chalkstep.engine.kernels.neighbours import index_of, nearest, nearest_others, refitted


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(
    ("count", "width", "k"), [(2, 1, 1), (17, 2, 16), (400, 2, 7), (90, 30, 5), (900, 7, 40)]
)
def test_it_finds_the_nearest_with_ties_to_the_earlier_row(metric, tied, count, width, k):
    values = np.random.default_rng(count).normal(size=(count + 50, width))
    points, queries = np.split(values.round() if tied else values, [count])
    manhattan, own = metric == "cityblock", cdist(points, points, metric)
    np.fill_diagonal(own, np.inf)
    for found, table in [
        (
            nearest(index_of(points), queries, k, manhattan=manhattan),
            cdist(queries, points, metric),
        ),
        (nearest_others(points, k, manhattan=manhattan), own),
    ]:
        np.testing.assert_array_equal(found.rows, table.argsort(axis=1, kind="stable")[:, :k])
        np.testing.assert_allclose(found.distances, np.sort(table, axis=1)[:, :k], rtol=1e-13)


@pytest.fixture(params=["features", "principal axes"])
def directions(request, monkeypatch):
    if request.param == "principal axes":
        monkeypatch.setattr("chalkstep.engine.kernels.simd.sketches.LEAST_TURNED", 1)


def too_fine_for_a_sketch(width, scale, offset):
    """Whole numbers that tie, nudged by far less than single precision, in three distant groups."""
    rng = np.random.default_rng(width)
    values = rng.integers(0, 3, (600, width)) + rng.integers(-1, 2, (600, width)) * 2.0**-30
    return (values + offset * rng.integers(-1, 2, (600, 1))) * scale


AWKWARD = pytest.mark.parametrize(
    ("scale", "offset"),
    [(1, 0), (0.1, 1e3), (1, 1e7), (1, 1e12), (1e-22, 0), (1e14, 9), (1e100, 0)],
)


@AWKWARD
@pytest.mark.usefixtures("directions")
@pytest.mark.parametrize("width", [5, 20])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_a_sketch_loses_no_neighbour(metric, width, scale, offset):
    points, queries = np.split(too_fine_for_a_sketch(width, scale, offset), [500])
    table = distances(queries, points, metric)
    found = nearest(index_of(points), queries, 6, manhattan=metric == "cityblock")
    np.testing.assert_array_equal(found.rows, table.argsort(axis=1, kind="stable")[:, :6])


@AWKWARD
@pytest.mark.usefixtures("directions")
@pytest.mark.parametrize(("width", "eps", "min_points"), [(2, 1, 70), (6, 1, 4), (20, 4, 8)])
def test_a_sketch_loses_no_point_on_the_edge_of_a_circle(width, eps, min_points, scale, offset):
    points, eps = too_fine_for_a_sketch(width, scale, offset), eps * scale
    inside = distances(points, points) <= eps * eps
    peer = DBSCAN(0.5, min_samples=min_points, metric="precomputed").fit(1.0 - inside)
    ours = dbscan(points, eps, min_points)
    assert ours.core.any()
    np.testing.assert_array_equal(np.flatnonzero(ours.core), peer.core_sample_indices_)
    np.testing.assert_array_equal(ours.labels, peer.labels_)


def distances(queries, points, metric="euclidean"):
    """Added up feature by feature, so that near ties fall as ours do; Euclidean ones squared."""
    gaps = np.abs(queries.T[:, :, None] - points.T[:, None])
    return sum(gaps * gaps if metric == "euclidean" else gaps)


def test_sharing_the_work_among_threads_changes_nothing(monkeypatch):
    points = np.random.default_rng(0).integers(0, 4, (700, 6)) * 1.0
    whole = *nearest_others(points, 5), *dbscan(points, 1, 4)
    monkeypatch.setattr("chalkstep.engine.kernels.neighbours.SHARE", 250)
    for ours, alone in zip((*nearest_others(points, 5), *dbscan(points, 1, 4)), whole, strict=True):
        np.testing.assert_array_equal(ours, alone)


def test_it_refuses_more_neighbours_than_there_are():
    with pytest.raises(ValueError, match="not 3 neighbours"):
        nearest_others(np.eye(3), 3)


@pytest.mark.parametrize("width", [2, 9])
@pytest.mark.parametrize("moves", [1, 400])
def test_boxes_stretched_round_moved_points_find_the_same_neighbours(moves, width):
    rng = np.random.default_rng(moves)
    points, queries = (rng.integers(0, 12, (count, width)) * 1.0 for count in (400, 90))
    index = index_of(points)
    points[:moves] = rng.integers(-5, 20, (moves, width))
    table = np.linalg.norm(queries[:, None] - points, axis=2)
    found = nearest(refitted(index, points), queries, 7)
    assert (found.rows == np.argsort(table, axis=1, kind="stable")[:, :7]).all()
