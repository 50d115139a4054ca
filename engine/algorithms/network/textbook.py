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
    return (1.0 * (z >= 0), np.zeros_like(z)) if f == "threshold" else (z, np.ones_like(z))


def log_total(f: str, z: Array) -> Array:
    """ln(e^z + 1) for a sigmoid, and ln(sum of e^z) for softmax."""
    return np.logaddexp(z, 0) if f == "sigmoid" else np.logaddexp.reduce(z, axis=1)[:, None]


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


def row_losses(kind: str, f: str, a: Array, slope: Array, z: Array, Y: Array) -> Layers:
    """Each row's loss, and its slope with respect to the outputs' z."""
    # Loss: cross-entropy, or the squared errors: their mean, their sum, or half of it.
    error = a - Y
    if kind == "cross-entropy":
        return log_total(f, z).sum(axis=1) - np.sum(Y * z, axis=1), error
    share = {"mse": 1 / len(Y.T), "sse": 1}.get(kind, 1 / 2)
    losses = share * np.sum(error**2, axis=1)

    if f == "softmax":  # each z moves every output
        return losses, 2 * share * a * (error - np.sum(error * a, axis=1)[:, None])
    return losses, 2 * share * slope * error


def loss(
    W: Layers, f: list[str], X: Array, Y: Array, kind: str, l1: float = 0, l2: float = 0
) -> float:
    A, slopes, z = forward(W, f, X)
    # Loss: add up the rows or take their mean, with any penalty.
    n = 1 if kind in ("sse", "half-sse") else len(X)
    penalty = sum(np.sum(l1 * abs(w[:, 1:]) + l2 * w[:, 1:] ** 2) for w in W)
    return row_losses(kind, f[-1], A[-1], slopes[-1], z, Y)[0].sum() / n + penalty


def train(
    W: list[Array], f: list[str], X: Array, Y: Array, batches: Iterable[tuple[int, Array]],
    rate: float, kind: str, l1: float = 0, l2: float = 0, train_bias: bool = True,
    optimiser: Sequence[Callable[[Array], Array]] = (),  # one for each layer
    dropout: Callable[[int, Array], Layers] = lambda epoch, rows: (),
    sign: float = 1,  # -1 in books whose delta is -dL/dz
) -> list[Array]:  # fmt: skip
    W = list(W)
    for epoch, rows in batches:
        A, slopes, z = forward(W, f, X[rows], dropout(epoch, rows))
        _, blame = row_losses(kind, f[-1], A[-1], slopes[-1], z, Y[rows])
        n = 1 if kind in ("sse", "half-sse") else len(rows)

        for i in reversed(range(len(W))):
            # Backward: delta gives the gradient, and the blame of the layer before.
            delta = sign * (blame if i == len(W) - 1 else blame * slopes[i])
            dz = sign * delta  # dL/dz
            decay = l1 * np.sign(W[i][:, 1:]) + 2 * l2 * W[i][:, 1:]
            of_biases = dz.sum(axis=0) / n if train_bias else np.zeros(len(W[i]))
            G = np.column_stack([of_biases, dz.T @ A[i] / n + decay])
            blame = dz @ W[i][:, 1:]

            # Update: take a step downhill.
            moved = W[i] - rate * (optimiser[i](G) if optimiser else G)
            W[i] = moved
    return W
