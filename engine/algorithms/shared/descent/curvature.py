"""How steeply a loss can curve, which limits the learning rate."""

import numpy as np

from chalkstep.engine.base.arrays import Floats

MOST_DECOMPOSED = 501  # a bias and 500 weights; finding every eigenvalue of 3,000 takes seconds


def largest_eigenvalue(symmetric: Floats) -> float:
    """Of a matrix that has no negative ones."""
    if len(symmetric) <= MOST_DECOMPOSED:
        return float(np.linalg.eigvalsh(symmetric)[-1])
    if not symmetric.trace():
        return 0.0
    from scipy.sparse.linalg import eigsh

    start = np.random.default_rng(0).normal(size=len(symmetric))
    return float(eigsh(symmetric, 1, v0=start, tol=1e-5, return_eigenvectors=False)[0])
