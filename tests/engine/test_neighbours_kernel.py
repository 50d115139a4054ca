"""The neighbour search against a full table of distances."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine.kernels.neighbours import index_of, nearest, nearest_others, refitted


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize(
    ("count", "width", "k"), [(2, 1, 1), (17, 2, 16), (400, 2, 7), (90, 30, 5)]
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


def test_it_refuses_more_neighbours_than_there_are():
    with pytest.raises(ValueError, match="not 3 neighbours"):
        nearest_others(np.eye(3), 3)


@pytest.mark.parametrize("moves", [1, 400])
def test_boxes_stretched_round_moved_points_find_the_same_neighbours(moves):
    rng = np.random.default_rng(moves)
    points, queries = (rng.integers(0, 12, (count, 2)) * 1.0 for count in (400, 90))
    index = index_of(points)
    points[:moves] = rng.integers(-5, 20, (moves, 2))
    distances = np.linalg.norm(queries[:, None] - points, axis=2)
    found = nearest(refitted(index, points), queries, 7)
    assert (found.rows == np.argsort(distances, axis=1, kind="stable")[:, :7]).all()
