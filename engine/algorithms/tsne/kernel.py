"""t-SNE: each point's similarities to its neighbours, and the forces on the map.

The push is summed over every pair, without approximation. Done in vector registers, that is
quicker than a Barnes-Hut tree for as many points as we take.
"""

import math
from typing import NamedTuple

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.kernels.signatures import (
    IN_INT_TABLE,
    IN_TABLE,
    IN_VECTOR,
    REAL,
    TABLE,
    VECTOR,
)
from chalkstep.engine.kernels.simd.compiling import compiled


class Forces(NamedTuple):
    """With w = 1 / (1 + distance²) on the map, and q = w / total."""

    pull: Floats  # on each point i: the sum of p w (yⱼ − yᵢ)
    push: Floats  # the sum of q w (yᵢ − yⱼ)
    total: float
    loss: float  # the Kullback-Leibler divergence of q from p


def calibrate(squared: Floats, perplexity: float) -> tuple[Floats, Floats]:
    """Each row's p(j|i) ∝ exp(−β × squared distance), and the β that gives the perplexity."""
    chances, betas = np.empty(squared.shape), np.empty(len(squared))
    _calibrate(np.ascontiguousarray(squared), math.log(perplexity), chances, betas)
    return frozen(chances), frozen(betas)


def forces(xy: Floats, pairs: Ints, p: Floats, entropy: float) -> Forces:
    """Each of `pairs` is listed once, so `p` adds up to ½. `entropy` is −Σ p ln p both ways."""
    if len(pairs) != len(p):
        raise ValueError("each pair needs its p")
    pull, push = np.zeros(xy.shape), np.zeros(xy.T.shape)
    stretch = _pull(xy, pairs, p, pull)
    total = _push(np.ascontiguousarray(xy.T), push)
    loss = max(0.0, stretch + math.log(total) - entropy)
    return Forces(frozen(pull), frozen(np.ascontiguousarray(push.T) / total), total, loss)


@compiled(IN_TABLE, REAL, TABLE, VECTOR)
def _calibrate(squared: Floats, wanted: float, chances: Floats, betas: Floats) -> None:
    for i in range(len(squared)):
        gaps = squared[i] - squared[i].min()  # the shift cancels, and prevents underflow
        beta, low, high = 1 / max(gaps.mean(), 1e-200), 0.0, math.inf
        for _ in range(60):  # bisection: a larger β means a narrower bell and less entropy
            total = moment = 0.0
            for j in range(len(gaps)):
                chances[i, j] = math.exp(-beta * gaps[j])
                total += chances[i, j]
                moment += chances[i, j] * gaps[j]
            betas[i] = beta
            excess = math.log(total) + beta * moment / total - wanted
            if abs(excess) < 1e-7 or moment == 0:  # with tied neighbours it can get no narrower
                break
            low, high = (beta, high) if excess > 0 else (low, beta)
            beta = 2 * beta if high == math.inf else (low + high) / 2
        chances[i] /= total


@compiled(IN_TABLE, IN_INT_TABLE, IN_VECTOR, TABLE, error_model="numpy")
def _pull(xy: Floats, pairs: Ints, p: Floats, pull: Floats) -> float:
    """Also returns −Σ p ln w."""
    stretch = 0.0
    for pair in range(len(p)):
        i, j = np.uint64(pairs[pair, 0]), np.uint64(pairs[pair, 1])
        dx, dy = xy[j, 0] - xy[i, 0], xy[j, 1] - xy[i, 1]
        spread = 1 + dx * dx + dy * dy
        strength = p[pair] / spread
        pull[i, 0] += strength * dx
        pull[i, 1] += strength * dy
        pull[j, 0] -= strength * dx
        pull[j, 1] -= strength * dy
        stretch += p[pair] * math.log(spread)
    return 2 * stretch


# `fastmath` lets the sums run in vector registers.
@compiled(IN_TABLE, TABLE, error_model="numpy", fastmath={"reassoc", "contract"})
def _push(places: Floats, push: Floats) -> float:
    """Both arrays are (2, points). Returns Σ w over all ordered pairs."""
    total = 0.0
    xs, ys, across, up = places[0], places[1], push[0], push[1]
    for i in range(len(xs)):
        x, y, own_across, own_up, own_total = xs[i], ys[i], 0.0, 0.0, 0.0
        for j in range(i):
            dx, dy = x - xs[j], y - ys[j]
            w = 1 / (1 + dx * dx + dy * dy)
            own_total += w
            own_across += w * w * dx
            own_up += w * w * dy
            across[j] -= w * w * dx
            up[j] -= w * w * dy
        across[i], up[i] = own_across, own_up
        total += own_total
    return 2 * total
