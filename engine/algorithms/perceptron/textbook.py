"""The perceptron. Labels y are +1 or -1, and w[0] is the bias."""

from collections.abc import Iterable

import numpy as np
from numpy import ndarray as Array

ROUNDING = 1e-14  # so that 0.6 - 0.4 - 0.2 counts as 0, as it does on paper


def predict(w: Array, X: Array) -> Array:
    """+1 or -1, for one row or for many."""
    # Sum: weigh the inputs, and add the bias.
    z = w[0] + X @ w[1:]
    error = ROUNDING * (abs(w[0]) + abs(X) @ abs(w[1:]))

    # Predict: +1 on one side of the line z = 0, and -1 on the other.
    return np.where(z >= -error, 1, -1)


def train(w: Array, X: Array, y: Array, samples: Iterable[int], rate: float) -> tuple[Array, int]:
    """Visit the rows one at a time. Gives the new weights, and how often they moved."""
    updates = 0
    for i in samples:
        guess = predict(w, X[i])

        # Update: after a mistake, move the line towards the right answer.
        if guess != y[i]:
            moved = w - rate * (guess - y[i]) * np.append(1, X[i])
            w = np.where(abs(moved) > ROUNDING * abs(w), moved, 0)
            updates += 1
    return w, updates
