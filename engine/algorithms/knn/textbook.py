"""k nearest neighbours. There is no training: the rows are the model.

Y has a row of targets for each point, or a 1 in its class's column.
"""

import numpy as np
from numpy import ndarray as Array


def ask(x: Array, X: Array, Y: Array, k: int, p: int) -> Array:
    """The answer at x. With p = 2 it is Euclidean, and with 1 Manhattan."""
    # Distances: from x to every point. A root would not change their order.
    d = np.sum(abs(X - x) ** p, axis=1)

    # Nearest: the k closest, and of equals the earliest.
    near = np.flatnonzero(d <= np.partition(d, k - 1)[k - 1])
    nearest = near[np.argsort(d[near], kind="stable")[:k]]

    # Vote: each class's share, or the mean of the targets.
    return Y[nearest].mean(axis=0)


def predict(queries: Array, X: Array, Y: Array, k: int, p: int) -> Array:
    return np.array([ask(x, X, Y, min(k, len(X)), p) for x in queries])


def leave_one_out(tested: Array, X: Array, Y: Array, k: int, p: int) -> Array:
    """Predict each of some points from all the others."""
    answers = []
    for i in tested:
        others = np.arange(len(X)) != i
        answers.append(ask(X[i], X[others], Y[others], min(k, len(X) - 1), p))
    return np.array(answers)
