"""Principal component analysis. Each row of V is a component."""

import numpy as np
from numpy import ndarray as Array


def variance_along(X: Array, u: Array, ddof: int = 1) -> float:
    """What the first component has the most of. u has length 1."""
    # Turn: project the points on any axis, and see how far they spread.
    return np.var(X @ u, ddof=ddof)


def pca(X: Array, ddof: int = 1) -> tuple[Array, Array, Array]:
    """The mean, the components and their variances, the largest first."""
    # Centre: move the mean to the origin.
    mean = X.mean(axis=0)
    centred = X - mean

    # Covariance: how every two features vary together.
    C = centred.T @ centred / (len(X) - ddof)

    # Component: each is an eigenvector of C, and its eigenvalue is its variance.
    eigenvalues, eigenvectors = np.linalg.eigh(C)  # the smallest first
    variances, V = eigenvalues[::-1], eigenvectors.T[::-1]
    signs = np.sign([[v[abs(v).argmax()]] for v in V])  # -v is as good as v
    return mean, signs * V, variances


def project(X: Array, mean: Array, V: Array) -> Array:
    # Project: a point's scores Z say how far it lies along each component.
    return (X - mean) @ V.T


def reconstruct(Z: Array, mean: Array, V: Array) -> Array:
    # Reconstruct: from the mean, go that far along each component.
    return mean + Z @ V
