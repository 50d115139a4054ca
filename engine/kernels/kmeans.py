"""k-means: the assignment pass, and the weighted draw behind k-means++."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import NamedTuple

import numpy as np
from numba import njit, types

from engine.arrays import Bytes, Floats, Ints, frozen
from engine.kernels.signatures import (
    IN_INTS,
    IN_TABLE,
    IN_VECTOR,
    INTS,
    REAL,
    TABLE,
    VECTOR,
    WHOLE,
)

BLOCK = 288  # points measured together: few enough to stay in the fastest cache
SHARE = 125_000  # the most points that one thread takes at a time

Pair = tuple[float, float]


class Assignment(NamedTuple):
    """Every point's nearest centroid, and what moving the centroids needs."""

    labels: Bytes
    inertia: float
    counts: Ints
    sums: Floats
    means: Floats  # a centroid without points stays where it is


class _Tally(NamedTuple):
    """The clusters of some rows, each summed as offsets from its first point, the anchor.

    That keeps the digits of values near 1e12, and makes the mean of identical points that point.
    """

    inertia: float
    counts: Ints
    anchors: Floats
    offsets: Floats

    def joined(self, later: "_Tally") -> "_Tally":
        anchors = np.where(self.counts[:, None] > 0, self.anchors, later.anchors)
        offsets = self.offsets + later.offsets + later.counts[:, None] * (later.anchors - anchors)
        return _Tally(self.inertia + later.inertia, self.counts + later.counts, anchors, offsets)


def assign(points: Floats, centroids: Floats, squared: Floats | None = None) -> Assignment:
    """Give each point to the nearest of up to 256 centroids; a tie goes to the lowest.

    If `squared` is given, it is filled with each point's squared distance to its centroid.
    """
    k, features = centroids.shape
    # The kernel takes centroids in fours and features in twos. The padding changes nothing:
    # extra centroids are infinitely far away, and the extra feature is always zero.
    padded = np.zeros((k + -k % 4, features + features % 2))
    padded[:k, :features], padded[k:] = centroids, np.inf
    points, labels = np.ascontiguousarray(points), np.empty(len(points), np.uint8)
    kept = np.empty(0) if squared is None else squared

    def tally(rows: slice) -> _Tally:
        counts, anchors, offsets = np.zeros(k, np.int64), padded.copy(), np.zeros(padded.shape)
        inertia = _assign(points[rows], padded, labels[rows], kept[rows], counts, anchors, offsets)
        return _Tally(inertia, counts, anchors[:k, :features], offsets[:k, :features])

    if len(points) <= SHARE:
        inertia, counts, anchors, offsets = tally(slice(None))
    else:  # fixed shares, added up in order, give the same digits on any number of cores
        shares = [slice(start, start + SHARE) for start in range(0, len(points), SHARE)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            inertia, counts, anchors, offsets = reduce(_Tally.joined, pool.map(tally, shares))
    sums = anchors * counts[:, None] + offsets
    means = anchors + offsets / np.maximum(counts, 1)[:, None]
    return Assignment(frozen(labels), inertia, frozen(counts), frozen(sums), frozen(means))


def draw(weights: Floats, row_ids: Ints, seed: int, number: int) -> int:
    """The index of a row drawn in proportion to its weight, or -1 if all weights are zero.

    The rows run a race. Each takes an exponential time, fixed by (seed, number, row id) and
    divided by its weight, and the first home wins. Adding or erasing a row therefore changes
    the draw only if that very row wins it.
    """
    key = np.random.SeedSequence([seed, number]).generate_state(1, np.uint64)[0]
    return int(_race(np.ascontiguousarray(weights), np.ascontiguousarray(row_ids), key))


@njit(inline="always")
def _transpose(block: Floats, columns: Floats) -> None:
    if block.shape[1] == 2:  # a known width lets the canvas's own case use SIMD
        for i in range(len(block)):
            columns[0, i], columns[1, i] = block[i, 0], block[i, 1]
    else:
        for f in range(block.shape[1]):
            column = columns[f]
            for i in range(len(block)):
                column[i] = block[i, f]


@njit(inline="always")
def _square(x: float, y: float, centre: Pair) -> float:
    return (x - centre[0]) * (x - centre[0]) + (y - centre[1]) * (y - centre[1])


@njit(inline="always")
def _four(centroids: Floats, k: int, f: int) -> tuple[Pair, Pair, Pair, Pair]:
    """Features f and f + 1 of four centroids, starting with centroid k."""
    return (
        (centroids[k, f], centroids[k, f + 1]),
        (centroids[k + 1, f], centroids[k + 1, f + 1]),
        (centroids[k + 2, f], centroids[k + 2, f + 1]),
        (centroids[k + 3, f], centroids[k + 3, f + 1]),
    )


@njit(types.void(TABLE, TABLE, VECTOR, INTS, VECTOR), nogil=True, cache=True)
def _find_nearest(
    columns: Floats, centroids: Floats, partial: Floats, nearest: Ints, least: Floats
) -> None:
    """The nearest centroid, and the squared distance to it, for a block of points.

    Four centroids and two features at a time keep the arithmetic in SIMD registers.
    `partial` holds the four running sums of squares, one block after another.
    """
    for i in range(BLOCK):
        nearest[i], least[i] = 0, math.inf
    for k in range(0, len(centroids), 4):
        if len(columns) > 2:
            for i in range(4 * BLOCK):
                partial[i] = 0.0
        for f in range(2, len(columns), 2):
            xs, ys = columns[f], columns[f + 1]
            a, b, c, d = _four(centroids, k, f)
            for i in range(BLOCK):
                x, y = xs[i], ys[i]
                partial[i] += _square(x, y, a)
                partial[i + BLOCK] += _square(x, y, b)
                partial[i + 2 * BLOCK] += _square(x, y, c)
                partial[i + 3 * BLOCK] += _square(x, y, d)
        xs, ys = columns[0], columns[1]
        a, b, c, d = _four(centroids, k, 0)
        for i in range(BLOCK):
            x, y, best, label = xs[i], ys[i], least[i], nearest[i]
            to_a = _square(x, y, a) + partial[i]
            to_b = _square(x, y, b) + partial[i + BLOCK]
            to_c = _square(x, y, c) + partial[i + 2 * BLOCK]
            to_d = _square(x, y, d) + partial[i + 3 * BLOCK]
            best, label = (to_a, k) if to_a < best else (best, label)
            best, label = (to_b, k + 1) if to_b < best else (best, label)
            best, label = (to_c, k + 2) if to_c < best else (best, label)
            best, label = (to_d, k + 3) if to_d < best else (best, label)
            least[i], nearest[i] = best, label


@njit(
    REAL(IN_TABLE, TABLE, types.uint8[::1], VECTOR, INTS, TABLE, TABLE),
    nogil=True,
    cache=True,
)
def _assign(
    points: Floats,
    centroids: Floats,
    labels: Bytes,
    squared: Floats,
    counts: Ints,
    anchors: Floats,
    offsets: Floats,
) -> float:
    columns, partial = np.zeros((centroids.shape[1], BLOCK)), np.zeros(4 * BLOCK)
    nearest, least = np.empty(BLOCK, np.int64), np.empty(BLOCK)
    members, sizes = np.empty((len(counts), BLOCK), np.uint16), np.zeros(len(counts), np.uint32)
    inertia = 0.0
    for start in range(0, len(points), BLOCK):
        block, owners = points[start : start + BLOCK], labels[start : start + BLOCK]
        _transpose(block, columns)
        _find_nearest(columns, centroids, partial, nearest, least)
        kept = squared[start : start + BLOCK]
        for i in range(len(kept)):
            kept[i] = least[i]

        # Listing each cluster's members first lets its sums stay in registers.
        for i in range(len(block)):
            k = owners[i] = np.uint8(nearest[i])
            inertia += least[i]
            members[k, sizes[k]] = i
            sizes[k] += 1
        for c in range(len(counts)):
            for f in range(0, len(columns) if sizes[c] else 0, 2):
                if not counts[c]:
                    first = members[c, 0]
                    anchors[c, f], anchors[c, f + 1] = columns[f, first], columns[f + 1, first]
                x, y, anchor_x, anchor_y = 0.0, 0.0, anchors[c, f], anchors[c, f + 1]
                for j in range(sizes[c]):
                    x += columns[f, members[c, j]] - anchor_x
                    y += columns[f + 1, members[c, j]] - anchor_y
                offsets[c, f] += x
                offsets[c, f + 1] += y
            counts[c] += sizes[c]
            sizes[c] = 0
    return inertia


@njit(WHOLE(IN_VECTOR, IN_INTS, types.uint64), nogil=True, cache=True)
def _race(weights: Floats, row_ids: Ints, key: np.uint64) -> int:
    winner, best = -1, math.inf
    for i in range(len(weights)):
        # SplitMix64 turns (key, row id) into a uniform number between 0 and 1.
        bits = key + np.uint64(row_ids[i]) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        uniform = (float((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52
        # -log(1 - u) is at least u, so most rows lose without needing the logarithm.
        if weights[i] > 0 and uniform < best * weights[i]:
            time = -math.log1p(-uniform) / weights[i]
            if time < best:
                winner, best = i, time
    return winner
