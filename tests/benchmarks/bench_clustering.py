"""k-means against scikit-learn, and each linkage against SciPy."""

from functools import partial
from timeit import timeit

import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans

from chalkstep.engine.algorithms.hierarchical.kernel import linkage
from chalkstep.engine.kernels.kmeans import assign

ITERATIONS = 30


def compared(work, ours, theirs, repeats, *, peer="scikit-learn", each=1):
    """The best of some turns each, so that a busy moment cannot favour either side.

    A call that does the work several times over gives that number as `each`.
    """
    turns = [[timeit(call, number=1) for call in (ours, theirs)] for _ in range(repeats)]
    ours_ms, peer_ms = 1000 * np.min(turns, axis=0) / each
    return {"work": work, "ours_ms": ours_ms, "peer": peer, "peer_ms": peer_ms, "target": "2×"}


def k_means(features, k):
    """A run of Lloyd's iterations from the same centroids, as time per iteration, on all cores."""
    points = np.random.default_rng(0).normal(size=(500_000, features))
    peer = KMeans(k, init=points[:k], n_init=1, max_iter=ITERATIONS, tol=0)

    def ours():
        found = assign(points, points[:k])
        for _ in range(ITERATIONS):
            found = assign(points, found.means)

    work = f"k-means iteration, 500,000 × {features}, k = {k}"
    row = compared(work, ours, partial(peer.fit, points), 3, each=ITERATIONS)
    assert peer.n_iter_ == ITERATIONS
    return row


def hierarchical(method):
    points = np.random.default_rng(0).normal(size=(10_000, 2))
    work = f"{method.capitalize()} linkage, 10,000 × 2"
    ours, theirs = (partial(link, points, method) for link in (linkage, hierarchy.linkage))
    return compared(work, ours, theirs, 2, peer="SciPy")


def measure() -> list[dict]:
    shapes = (2, 8), (10, 3), (10, 8), (10, 20), (30, 8), (64, 3), (64, 20)
    rows = [k_means(features, k) for features, k in shapes]
    return rows + [hierarchical(m) for m in ("single", "complete", "average", "centroid", "ward")]
