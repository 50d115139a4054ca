from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from chalkstep.engine.algorithms.hierarchical import kernel
from chalkstep.engine.algorithms.hierarchical.dendrogram_kernel import (
    clusters_after,
    lay_out,
    merges_below,
)
from chalkstep.engine.algorithms.hierarchical.kernel import linkage
from chalkstep.engine.base.arrays import frozen
from chalkstep.engine.base.errors import CancelledError

every_linkage = pytest.mark.parametrize(
    "method", ["single", "complete", "average", "centroid", "ward"]
)


def cloud(count, features=2):
    return frozen(np.random.default_rng(count).normal(size=(count, features)))


def by_definition(a, b, method):
    gap = np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
    return {
        "single": cdist(a, b).min(),
        "complete": cdist(a, b).max(),
        "average": cdist(a, b).mean(),
        "centroid": gap,
        "ward": gap * np.sqrt(2 * len(a) * len(b) / (len(a) + len(b))),
    }[method]


@every_linkage
@pytest.mark.parametrize("shape", [(2, 2), (3, 1), (200, 1), (500, 2), (300, 17)])
def test_matches_scipy(method, shape):
    points = cloud(*shape)
    np.testing.assert_allclose(linkage(points, method), hierarchy.linkage(points, method), 1e-10)


@every_linkage
def test_a_tiny_cache_and_short_calls_change_nothing(method, monkeypatch):
    monkeypatch.setattr(kernel, "ROW_CACHE_BYTES", 0)
    monkeypatch.setattr(kernel, "WORK_PER_CALL", 0)
    points, fractions = cloud(150), []
    merges = linkage(points, method, fractions.append)
    np.testing.assert_allclose(merges, hierarchy.linkage(points, method), 1e-10)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@every_linkage
@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e12, 0), (1, 1e12), (1, [0, 1e12])])
def test_extreme_values(method, scale, shift):
    points = cloud(60) * scale + np.resize(shift, 60)[:, None]
    np.testing.assert_allclose(linkage(points, method), hierarchy.linkage(points, method), 1e-10)


@every_linkage
@pytest.mark.parametrize("seed", range(6))
def test_with_ties_and_duplicates_every_merge_joins_a_closest_pair(method, seed):
    points = np.random.default_rng(seed).integers(0, 4, size=(16, 2)) * 0.1
    clusters = {i: points[[i]] for i in range(16)}
    for made, (a, b, height, size) in enumerate(linkage(points, method), start=16):
        least = min(by_definition(*pair, method) for pair in combinations(clusters.values(), 2))
        assert height == pytest.approx(least)
        assert height == pytest.approx(by_definition(clusters[a], clusters[b], method))
        clusters[made] = np.vstack([clusters.pop(a), clusters.pop(b)])
        assert size == len(clusters[made])


@every_linkage
def test_identical_points_and_a_single_point(method):
    merges = linkage(np.full((40, 2), 0.1), method)
    assert hierarchy.is_valid_linkage(merges)
    assert not merges[:, 2].any()
    alone = linkage(np.ones((1, 2)), method)
    assert clusters_after(lay_out(alone), 0).tolist() == [0]


def test_an_inversion_counts_only_above_the_merge_it_builds_on():
    merges = linkage(np.array([[0, 0], [2, 0], [1, 1.8]]), "centroid")
    np.testing.assert_allclose(merges, [[0, 1, 2, 2], [2, 3, 1.8, 3]])
    assert [merges_below(merges, height) for height in (1, 1.9, 2)] == [0, 0, 2]


@every_linkage
def test_layout_and_cuts_match_scipy(method):
    merges = linkage(cloud(120), method)
    layout = lay_out(merges)
    assert layout.order.tolist() == hierarchy.leaves_list(merges).tolist()
    for node in hierarchy.to_tree(merges, rd=True)[1]:
        assert layout.members(node.id).tolist() == node.pre_order()
    drawn = np.array(hierarchy.dendrogram(merges, no_plot=True)["icoord"])
    np.testing.assert_allclose(np.sort(layout.across[120:]) * 10 + 5, np.sort(drawn.mean(axis=1)))
    for height in merges[::5, 2]:
        ours = clusters_after(layout, merges_below(merges, height))
        assert all(row in layout.members(node) for row, node in enumerate(ours))
        assert layout.sizes[ours].tolist() == np.bincount(ours)[ours].tolist()
        assert adjusted_rand_score(ours, hierarchy.fcluster(merges, height, "distance")) == 1


def test_progress_can_cancel():
    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        linkage(cloud(10), "ward", cancel)
