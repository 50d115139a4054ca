"""Linear regression, solved in three ways. w[0] is the bias."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy import ndarray as Array


def predict(w: Array, X: Array) -> Array:
    # Predict: weigh the inputs, and add the bias.
    return w[0] + X @ w[1:]


def loss(w: Array, X: Array, y: Array, l1: float = 0, l2: float = 0) -> float:
    # Loss: the mean squared error, and any penalty.
    error = predict(w, X) - y
    penalty = l1 * sum(abs(w[1:])) + l2 * sum(w[1:] ** 2)
    return np.mean(error**2) + penalty


def descend(
    w: Array,
    X: Array,
    y: Array,
    batches: Iterable[Array],
    rate: float,
    l1: float = 0,
    l2: float = 0,
    bias: bool = True,
    optimiser: Callable[[Array], Array] = lambda g: g,
) -> Array:
    for rows in batches:
        error = predict(w, X[rows]) - y[rows]

        # Gradient: the slope of the loss along each weight.
        g = np.zeros(len(w))
        g[0] = 2 * error.mean() if bias else 0
        g[1:] = 2 * error @ X[rows] / len(rows)
        g[1:] += l1 * np.sign(w[1:]) + 2 * l2 * w[1:]

        # Update: take a step downhill.
        w = w - rate * optimiser(g)
    return w


def least_squares(X: Array, y: Array, l2: float = 0, bias: bool = True) -> Array:
    # Sums: the best slopes solve (A'A + n l2 I) w = A'b.
    # With one input and a bias, these are plain sums,
    #   n A'b = n sum(xy) - sum(x) sum(y)
    #   n A'A = n sum(x^2) - sum(x)^2
    mean_x, mean_y = bias * X.mean(axis=0), bias * y.mean()
    A, b = X - mean_x, y - mean_y

    # Solve: with one input, the formula of sums is
    # w = A'b / A'A. The SVD gives the same w, takes
    # any number of inputs, and loses fewer digits.
    size = np.ones(len(A.T)) if l2 else np.linalg.norm(A, axis=0)
    size[np.all(abs(A) <= 1e-14 * abs(X), axis=0)] = np.inf  # constant
    U, s, Vt = np.linalg.svd(A / size, full_matrices=False)
    s[s <= 1e-13 * s[0]] = np.inf  # an input that follows from others
    w = Vt.T @ (U.T @ b / (s + len(X) * l2 / s)) / size
    return np.append(mean_y - mean_x @ w, w)


def grid_search(tries: list[Array], X: Array, y: Array, l1: float = 0, l2: float = 0) -> Array:
    # Try: work out the loss of every set of weights.
    losses = [loss(w, X, y, l1, l2) for w in tries]

    # Best: keep the lowest, and of equals the first.
    return tries[np.argmin(losses)]
