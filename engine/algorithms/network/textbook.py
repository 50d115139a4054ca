"""A neural network. W[i] has a row for each unit: bias, then weights."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy import ndarray as Array

Layers = Sequence[Array]


def activate(f: str, z: Array) -> tuple[Array, Array]:
    """An activation a = f(z), and beside it the slope da/dz."""
    if f == "tanh":
        return np.tanh(z), 1 - np.tanh(z) ** 2
    if f in ("sigmoid", "softmax"):
        a = np.exp(z - log_total(f, z))
        return a, a * (1 - a)
    if f in ("relu", "leaky-relu"):
        slope = np.where(z > 0, 1, 0 if f == "relu" else 0.01)
        return slope * z, slope
    if f == "threshold":
        return 1.0 * (z >= 0), np.zeros_like(z)
    return z, np.ones_like(z)


def log_total(f: str, z: Array) -> Array:
    """ln(e^z + 1) for a sigmoid, and ln(sum of e^z) for softmax."""
    if f == "sigmoid":
        return np.logaddexp(z, 0)
    return np.logaddexp.reduce(z, axis=1, keepdims=True)


def forward(W: Layers, f: list[str], X: Array, masks: Layers = ()) -> tuple[Layers, Layers, Array]:
    """Every layer's activations and slopes, and the last one's sums."""
    A, slopes = [X], []
    for i in range(len(W)):
        # Forward: weigh the layer before, and activate.
        z = W[i][:, 0] + A[i] @ W[i][:, 1:].T
        a, slope = activate(f[i], z)
        mask = masks[i] if i < len(masks) else 1  # dropout
        A.append(a * mask)
        slopes.append(slope * mask)
    return A, slopes, z


def predict(W: Layers, f: list[str], X: Array) -> Array:
    return forward(W, f, X)[0][-1]


def loss(
    W: Layers, f: list[str], X: Array, Y: Array, mse: bool, l1: float = 0, l2: float = 0
) -> float:
    # Loss: squared error or cross-entropy, and any penalty.
    A, _, z = forward(W, f, X)
    penalty = sum(np.sum(l1 * abs(w[:, 1:]) + l2 * w[:, 1:] ** 2) for w in W)
    if mse:
        return np.mean((A[-1] - Y) ** 2) + penalty
    return (log_total(f[-1], z).sum() - np.sum(Y * z)) / len(X) + penalty


def train(
    W: list[Array],
    f: list[str],
    X: Array,
    Y: Array,
    batches: Iterable[tuple[int, Array]],
    rate: float,
    mse: bool,
    l1: float = 0,
    l2: float = 0,
    optimiser: Sequence[Callable[[Array], Array]] = (),  # one for each layer
    dropout: Callable[[int, Array], Layers] = lambda epoch, rows: (),
) -> list[Array]:
    W = list(W)
    for epoch, rows in batches:
        A, slopes, _ = forward(W, f, X[rows], dropout(epoch, rows))

        # Backward: delta is dL/dz, first of the outputs.
        delta = A[-1] - Y[rows]  # for cross-entropy
        if mse and f[-1] == "softmax":
            shared = np.sum(delta * A[-1], axis=1)[:, None]
            delta = 2 / len(Y.T) * A[-1] * (delta - shared)
        elif mse:
            delta = 2 / len(Y.T) * slopes[-1] * delta

        for i in reversed(range(len(W))):
            # Backward: the gradient, and the next delta.
            G = delta.T @ np.insert(A[i], 0, 1, axis=1) / len(rows)
            G[:, 1:] += l1 * np.sign(W[i][:, 1:]) + 2 * l2 * W[i][:, 1:]
            if i > 0:
                delta = delta @ W[i][:, 1:] * slopes[i - 1]

            # Update: take a step downhill.
            W[i] = W[i] - rate * (optimiser[i](G) if optimiser else G)
    return W
