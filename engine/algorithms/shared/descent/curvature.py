"""How steeply a loss can curve, which limits the learning rate."""

import math

import numpy as np

from chalkstep.engine.base.arrays import Floats

HOP = 0.03  # of the spread of the answers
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


def calm_rate(l1: float, x: Floats, spread: float) -> float:
    """The highest rate at which an L1 penalty disturbs the model little.

    Its slope never fades, so a weight that belongs at zero hops about it for ever, by the rate
    times the penalty. `spread` is that of the weighted sum which the model needs.
    """
    reach = float(np.linalg.norm(x)) / math.sqrt(len(x))  # of a typical row
    return HOP * spread / (l1 * reach) if l1 and reach and spread else math.inf
