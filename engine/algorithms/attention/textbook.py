"""One head of attention: softmax(QKᵀ / √d + mask) V.

Q, K and V have a row for each token: what it looks for, what it is found by, and
what it hands over.
"""

import numpy as np
from numpy import ndarray as Array


def attention(Q: Array, K: Array, V: Array, scale: bool, causal: bool) -> list[Array]:
    """Every table on the way to the outputs. Each has a row for each query."""
    n, d = K.shape

    # Scores: how well each query fits each key.
    scores = Q @ K.T

    # Scale: so that long vectors do not give one token all the weight.
    scaled = scores / np.sqrt(d) if scale else scores

    # Mask: no token sees a later one.
    seen = np.tri(n, dtype=bool) if causal else np.full((n, n), True)
    masked = np.where(seen, scaled, -np.inf)

    # Softmax: each row becomes weights that add up to 1.
    powers = np.exp(masked)
    weights = powers / powers.sum(axis=1, keepdims=True)

    # Mix: each token takes a weighted mean of the values.
    outputs = weights @ V

    return [scores, scaled, seen, weights, outputs]
