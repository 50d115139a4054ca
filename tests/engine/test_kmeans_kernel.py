import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chisquare
from sklearn.cluster import KMeans

from chalkstep.engine.base.arrays import frozen
from chalkstep.engine.kernels.kmeans import BLOCK, SHARE, assign, draw


@pytest.mark.parametrize("features", [1, 2, 3, 4, 13, 16, 33])
@pytest.mark.parametrize("k", [1, 3, 4, 9, 256])
def test_assignment_matches_brute_force(features, k):
    points = frozen(np.random.default_rng(k).normal(size=(700, features)))
    squared = np.empty(700)
    found = assign(points, points[:k], squared)
    table = cdist(points, points[:k], "sqeuclidean")
    assert found.labels.tolist() == table.argmin(axis=1).tolist()
    np.testing.assert_allclose(squared, table.min(axis=1))
    assert found.inertia == pytest.approx(table.min(axis=1).sum())
    assert found.counts.tolist() == np.bincount(found.labels).tolist()
    np.testing.assert_allclose(found.sums, [points[found.labels == c].sum(0) for c in range(k)])


@pytest.mark.parametrize("rows", [1, 15, 17, BLOCK, BLOCK + 1, BLOCK + 16, 2 * BLOCK + 15])
def test_nothing_beyond_the_last_row_counts(rows):
    table = np.random.default_rng(rows).normal(size=(rows + 40, 3))
    table[rows:] = np.nan
    found = assign(table[:rows], np.zeros((1, 3)))
    assert found.inertia == pytest.approx((table[:rows] ** 2).sum())
    np.testing.assert_allclose(found.means[0], table[:rows].mean(axis=0))


def test_many_points_are_shared_out_with_the_same_digits_on_any_number_of_cores(monkeypatch):
    points = np.sort(np.random.default_rng(0).normal(size=(2 * SHARE + 77, 3)), axis=0)
    centroids = np.vstack([points[[0, SHARE, -1]], [[99.0, 99, 99]]])  # each share lacks some
    squared = np.empty(len(points))
    found, table = assign(points, centroids, squared), cdist(points, centroids, "sqeuclidean")
    assert (found.labels == table.argmin(axis=1)).all()
    np.testing.assert_allclose(squared, table.min(axis=1))
    assert found.inertia == pytest.approx(squared.sum())
    means = [points[found.labels == c].mean(axis=0) for c in range(3)]
    np.testing.assert_allclose(found.means, [*means, centroids[3]], atol=1e-10)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert assign(points, centroids).means.tolist() == found.means.tolist()


def test_iterations_match_scikit_learn():
    points = np.random.default_rng(0).normal(size=(2000, 5))
    centroids = points[:6]
    peer = KMeans(6, init=centroids, n_init=1, max_iter=7, tol=0).fit(points)
    for _ in range(7):
        centroids = assign(points, centroids).means
    np.testing.assert_allclose(centroids, peer.cluster_centers_)
    assert assign(points, centroids).inertia == pytest.approx(peer.inertia_)


def test_ties_go_to_the_lowest_centroid_and_the_empty_ones_stay():
    centroids = np.array([[9.0], [1.0], [-1.0], [1.0], [-1.0], [1.0]])
    found = assign(np.zeros((3, 1)), centroids)
    assert found.counts.tolist() == [0, 3, 0, 0, 0, 0]
    assert found.means.ravel().tolist() == [9, 0, -1, 1, -1, 1]


def test_means_keep_their_digits_near_1e12():
    small = np.random.default_rng(1).integers(0, 1000, size=(200_000, 2)) / 1024
    found = assign(small + 1e12, np.zeros((1, 2)))
    assert found.means[0].tolist() == (small.mean(axis=0) + 1e12).tolist()


def test_the_mean_of_identical_points_is_that_point():
    assert assign(np.full((1000, 2), 0.1), np.ones((1, 2))).means.tolist() == [[0.1, 0.1]]


@pytest.mark.parametrize("scale", [1e-24, 1, 1e24])
def test_draws_are_in_proportion_to_the_weights(scale):
    weights = np.array([1.0, 0.0, 4.0, 9.0, 2.0])
    draws = [draw(weights * scale, np.arange(5), seed, seed % 3) for seed in range(4000)]
    seen = np.bincount(draws)
    assert seen[1] == 0
    assert chisquare(seen[weights > 0], weights[weights > 0] / 16 * 4000).pvalue > 0.01


def test_erasing_other_rows_does_not_change_a_draw():
    weights, ids = np.random.default_rng(2).random(50), np.arange(50)
    for seed in range(30):
        winner = draw(weights, ids, seed, 1)
        kept = (ids % 2 == 0) | (ids == winner)
        assert ids[kept][draw(weights[kept], ids[kept], seed, 1)] == winner


def test_nothing_is_drawn_when_every_weight_is_zero():
    assert draw(np.zeros(4), np.arange(4), 0, 0) == -1
