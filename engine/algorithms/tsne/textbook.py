"""t-SNE. P says how alike the points are in the data X, and Q on the map Y."""

import numpy as np
from numpy import ndarray as Array


def bell(d2: Array, perplexity: float) -> Array:
    """p(j|i), from the squared distances to point i's neighbours."""
    gaps = (d2 - d2.min()) / (np.ptp(d2) or 1)  # this changes only beta
    low, high = 1e-20, 1e20
    for _ in range(50):  # bisection: a larger beta narrows the bell
        beta = np.sqrt(low * high)
        bump = np.exp(-beta * gaps)
        p = bump / bump.sum()
        entropy = np.log(bump.sum()) + beta * p @ gaps
        low, high = (beta, high) if entropy > np.log(perplexity) else (low, beta)
    return p


def similarities(X: Array, perplexity: float) -> Array:
    # Similarity: a bell over each point's nearest, averaged with the way back.
    n = len(X)
    P, k = np.zeros((n, n)), min(n - 1, max(10, int(3 * perplexity + 1)))
    for i in range(n):
        d2 = ((X - X[i]) ** 2).sum(axis=1)
        d2[i] = np.inf
        near = np.argsort(d2, kind="stable")[:k]
        P[i, near] = bell(d2[near], perplexity)
    return (P + P.T) / (2 * n)


def closeness(Y: Array) -> tuple[Array, Array]:
    """W, from Student's t-distribution, and Q, which is W scaled to sum to 1."""
    W = 1 / (1 + (Y[:, :1] - Y[:, 0]) ** 2 + (Y[:, 1:] - Y[:, 1]) ** 2)
    np.fill_diagonal(W, 0)
    return W, W / W.sum()


def loss(P: Array, Y: Array) -> float:
    """The Kullback-Leibler divergence of Q from P."""
    _, Q = closeness(Y)
    return P[P > 0] @ np.log(P[P > 0] / Q[P > 0])


def t_sne(P: Array, Y: Array, exaggeration: float, iterations: int) -> Array:
    velocity, gains = np.zeros(Y.shape), np.ones(Y.shape)
    for t in range(iterations):
        alpha, momentum = (exaggeration, 0.5) if t < 250 else (1, 0.8)

        # Forces: P pulls neighbours together, and Q pushes all points apart.
        W, Q = closeness(Y)
        F = (alpha * P - Q) * W
        gradient = 4 * (F.sum(axis=1, keepdims=True) * Y - F @ Y)

        # Move: with momentum. A coordinate that keeps going downhill gains speed.
        downhill = gradient * velocity < 0
        gains = np.where(downhill, gains + 0.2, np.maximum(0.8 * gains, 0.01))
        velocity = momentum * velocity - len(Y) / (4 * alpha) * gains * gradient
        Y = Y + velocity
    return Y
