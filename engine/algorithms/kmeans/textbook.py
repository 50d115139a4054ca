"""k-means, by Lloyd's algorithm. Each row of mu is a centroid."""

import numpy as np
from numpy import ndarray as Array


def assign(X: Array, mu: Array) -> tuple[Array, Array]:
    """Each point's nearest centroid, and its squared distance D2 from it."""
    labels, D2 = np.zeros(len(X), int), np.full(len(X), np.inf)
    for j, centroid in enumerate(mu):
        d2 = ((X - centroid) ** 2).sum(axis=1)
        labels[d2 < D2] = j
        D2 = np.minimum(D2, d2)
    return labels, D2


def k_means_plus_plus(X: Array, k: int, rng: np.random.Generator) -> Array:
    """Starting centroids that are likely to be far apart."""
    # Draw: any point first, and then each with a chance in proportion to D2.
    rows = [rng.choice(len(X))]
    while len(rows) < k:
        _, D2 = assign(X, X[rows])
        rows.append(rng.choice(len(X), p=D2 / D2.sum()))
    return X[rows]


def k_means(X: Array, mu: Array, iterations: int) -> Array:
    """Where the centroids end. No iteration raises the inertia, the sum of D2."""
    mu = mu.astype(float)
    for _step in range(iterations):
        # Assign: give each point to its nearest centroid.
        labels, _ = assign(X, mu)

        # Move: put each centroid at the mean of its points.
        used = np.isin(range(len(mu)), labels)
        for j in np.flatnonzero(used):
            mu[j] = X[labels == j].mean(axis=0)
        for j in np.flatnonzero(~used):  # with none, jump to the loneliest point
            _, D2 = assign(X, mu[used])
            mu[j], used[j] = X[D2.argmax()], True
    return mu
