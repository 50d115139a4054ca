"""k-means against scikit-learn, and each linkage against SciPy."""

from functools import partial
from timeit import repeat

import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans

from engine.kernels.kmeans import assign
from engine.kernels.linkage import linkage

ITERATIONS = 30


def best_ms(work, repeats):
    return 1000 * min(repeat(work, number=1, repeat=repeats))


def k_means(features):
    """A run of Lloyd's iterations from the same centroids, as time per iteration, on all cores."""
    points = np.random.default_rng(0).normal(size=(500_000, features))
    peer = KMeans(8, init=points[:8], n_init=1, max_iter=ITERATIONS, tol=0)

    def ours():
        found = assign(points, points[:8])
        for _ in range(ITERATIONS):
            found = assign(points, found.means)

    peer_ms = best_ms(partial(peer.fit, points), 3) / peer.n_iter_
    return {
        "work": f"k-means iteration, 500,000 x {features}, k = 8",
        "ours_ms": best_ms(ours, 3) / ITERATIONS,
        "peer": "scikit-learn",
        "peer_ms": peer_ms,
        "target": "2x",
    }


def hierarchical(method):
    points = np.random.default_rng(0).normal(size=(10_000, 2))
    return {
        "work": f"{method.capitalize()} linkage, 10,000 x 2",
        "ours_ms": best_ms(partial(linkage, points, method), 2),
        "peer": "SciPy",
        "peer_ms": best_ms(partial(hierarchy.linkage, points, method), 2),
        "target": "2x",
    }


def measure() -> list[dict]:
    rows = [k_means(features) for features in (2, 10)]
    return rows + [hierarchical(m) for m in ("single", "complete", "average", "centroid", "ward")]
