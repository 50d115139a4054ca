"""The silhouette: how much nearer a point is to its own cluster than to the next best."""

import numpy as np

from chalkstep.engine.base.arrays import Bytes, Floats


def own_and_next(distances: Floats, labels: Bytes, own: Bytes) -> tuple[Floats, Floats]:
    """a and b: the mean distance to the rest of a point's cluster, and to the next best cluster.

    `distances` is from some points, whose labels are `own`, to all of them. A point that is alone
    in its cluster gets a = b, and so a silhouette of 0.
    """
    sizes, each = np.bincount(labels), np.arange(len(own))
    sums = distances @ (labels[:, None] == np.arange(len(sizes))).astype(np.float64)
    means = np.where(sizes > 0, sums / np.maximum(sizes, 1), np.inf)
    means[each, own] = np.inf
    b = means.min(axis=1)
    return np.where(sizes[own] > 1, sums[each, own] / np.maximum(sizes[own] - 1, 1), b), b


def mean_silhouette(distances: Floats, labels: Bytes) -> float | None:
    """From the distances between all the points. One cluster has none."""
    if (labels == labels[0]).all():
        return None
    a, b = own_and_next(distances, labels, labels)
    return float(((b - a) / np.maximum(a, b)).mean())
