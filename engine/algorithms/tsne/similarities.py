"""How alike the points are in the data: the p that t-SNE's map tries to match."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, freeze_fields
from chalkstep.engine.base.progress import report

LEAST_NEIGHBOURS = 10
WIDEST_TREE = 12  # with more features, a k-d tree rules out too little to pay
BLOCK = 500
ROUNDING = 1e-11  # far more than a matrix product loses, as a share of its largest squared length

Ties = Literal["first", "any"]


@dataclass(frozen=True, eq=False)
class Similarities:
    """Only a point's 3 × perplexity nearest count; the rest would get next to nothing."""

    perplexity: float
    neighbours: Ints  # (points, k), nearest first
    squared: Floats  # the squared distances to them
    chances: Floats  # p(j|i)
    betas: Floats  # 1 / 2σ²
    pairs: Ints  # every two points of which one is the other's neighbour
    p: Floats  # (p(j|i) + p(i|j)) / 2n for each pair

    def __post_init__(self) -> None:
        freeze_fields(self)

    @cached_property
    def entropy(self) -> float:
        p = self.p[self.p > 0]
        return -2 * float((p * np.log(p)).sum())

    def chance(self, i: int, j: int) -> float:
        """p(j|i)."""
        return float(self.chances[i, self.neighbours[i] == j].sum())


def similarities(x: Floats, perplexity: float, ties: Ties = "first") -> Similarities:
    from chalkstep.engine.algorithms.tsne.kernel import calibrate

    n = len(x)
    if perplexity >= n - 1:  # every point would be equally like every other
        perplexity = max(1.0, (n - 1) / 3)
    rows = _nearest(x, min(n - 1, max(LEAST_NEIGHBOURS, int(3 * perplexity + 1))), ties)
    report(0.6)
    squared = np.array([_squared(x, own, near) for own, near in enumerate(rows)])
    order = np.lexsort((rows, squared))
    rows, squared = np.take_along_axis(rows, order, 1), np.take_along_axis(squared, order, 1)
    report(0.7)
    chances, betas = calibrate(squared, perplexity)
    report(0.9)

    own = np.arange(n)[:, None]
    codes, pair = np.unique(np.minimum(own, rows) * n + np.maximum(own, rows), return_inverse=True)
    p = np.bincount(pair.ravel(), chances.ravel()) / (2 * n)
    pairs = np.column_stack(np.divmod(codes, n))
    return Similarities(perplexity, rows, squared, chances, betas, pairs, p)


def _squared(x: Floats, own: int, others: Ints) -> Floats:
    """Added up in the same order on every processor, as a matrix product is not."""
    squared: Floats = ((x[others] - x[own]) ** 2).sum(axis=1)
    return squared


def _nearest(x: Floats, k: int, ties: Ties) -> Ints:
    """Each row's k nearest others, in any order."""
    from chalkstep.engine.kernels.neighbours import nearest_others

    if x.shape[1] <= WIDEST_TREE:
        return nearest_others(x, k).rows
    centred = x - x.mean(axis=0)
    lengths, rows = (centred**2).sum(axis=1), np.empty((len(x), k), np.int64)
    for start in range(0, len(x), BLOCK):
        report(0.6 * start / len(x))
        # |a − b|² is |b|² − 2a·b, plus an |a|² that changes no order.
        ranks = lengths - 2 * centred[start : start + BLOCK] @ centred.T
        np.fill_diagonal(ranks[:, start:], np.inf)
        if ties == "any":
            rows[start : start + BLOCK] = np.argpartition(ranks, k - 1)[:, :k]
            continue
        reach = np.partition(ranks, k - 1)[:, k - 1] + ROUNDING * lengths.max()
        for own, within in enumerate(ranks <= reach[:, None], start):
            near = np.flatnonzero(within)
            if len(near) > k:
                near = near[np.argsort(_squared(x, own, near), kind="stable")[:k]]
            rows[own] = near
    return rows
