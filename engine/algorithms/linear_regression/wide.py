"""Least squares on far more features than rows, without any table of features × features."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.shared.descent.curvature import largest_eigenvalue
from chalkstep.engine.algorithms.shared.descent.features import MOST_TERMS
from chalkstep.engine.base.arrays import Floats


def is_wide(x: Floats) -> bool:
    return len(x.T) > max(len(x), MOST_TERMS)


def wide_slopes(x: Floats, centre: Floats, wanted: Floats, l2: float) -> Floats:
    """The best slopes about `centre`. With no penalty many tie: the smallest in standard units."""
    centred, sizes = x - centre, np.ones(x.shape[1])
    if not l2:
        sizes = column_sizes(centred, centre, len(x))
    right, strengths, left = np.linalg.svd((centred / sizes).T, full_matrices=False)
    real = strengths > 1e-13 * strengths[0]  # the rest are rows that the others add up to
    shares = strengths[real] / (strengths[real] ** 2 + len(x) * l2)
    slopes: Floats = right[:, real] @ (shares * (left[real] @ wanted)) / sizes
    return slopes


def column_sizes(centred: Floats, centre: Floats, count: int) -> Floats:
    """Each column's length over `count` rows; infinite if it is constant, so that it drops out."""
    sizes = np.linalg.norm(centred, axis=0)
    return np.where(sizes > 1e-14 * np.abs(centre) * np.sqrt(count), sizes, np.inf)


@dataclass(frozen=True, eq=False)
class WideHessian:
    """Second derivatives of the loss, worked out from the rows only where they are asked for."""

    x: Floats
    l2: float

    def between(self, weights: list[int]) -> Floats:
        """Weight 0 is the bias."""
        inputs = np.array([self.x[:, k - 1] if k else np.ones(len(self.x)) for k in weights])
        penalty = np.diag([self.l2 * (k > 0) for k in weights])
        return 2 * (inputs @ inputs.T / len(self.x) + penalty)

    def steepest(self, *, bias: bool) -> float:
        """The largest eigenvalue."""
        squares, directions = np.linalg.eigh(self.x @ self.x.T)
        # Turned so, the rows need only as many features as there are rows. That turns the bowl,
        # and leaves it as steep as it was.
        turned = WideHessian(directions * np.sqrt(squares.clip(0)), self.l2)
        return largest_eigenvalue(turned.between(list(range(not bias, 1 + len(self.x)))))
