"""k-means: the assignment pass, and the weighted draw behind k-means++."""

import math
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numba import types

from chalkstep.engine.base.arrays import Bytes, Floats, Ints, frozen
from chalkstep.engine.kernels.chance import random_whole
from chalkstep.engine.kernels.cores import in_shares
from chalkstep.engine.kernels.signatures import (
    BYTES,
    CELLS,
    IN_INTS,
    IN_TABLE,
    IN_VECTOR,
    INTS,
    TABLE,
    VECTOR,
)
from chalkstep.engine.kernels.simd.compiling import LEAN, compiled, inlined
from chalkstep.engine.kernels.simd.lanes import WIDTH, Lanes, if_less
from chalkstep.engine.kernels.simd.memory import aligned, load, prefetch, store, two_columns

BLOCK = 288  # points measured and then summed: few enough to stay in the processor's cache
AHEAD = 64  # points are fetched from memory this many rows early
SHARE = 125_000  # the most points that one thread takes at a time
OWNER, LEAST = range(2)  # what is found for each point of a block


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
        counts = np.zeros(k, np.int64)
        anchors, offsets = np.zeros((2, k, features + -features % WIDTH))
        anchors[:, :features] = centroids
        inertia = _assign(
            points[rows], padded, labels[rows], kept[rows], counts, anchors, offsets,
            *_room(k, features),
        )  # fmt: skip
        return _Tally(inertia, counts, anchors[:, :features], offsets[:, :features])

    # Fixed shares, added up in order, give the same digits on any number of cores.
    inertia, counts, anchors, offsets = reduce(_Tally.joined, in_shares(tally, len(points), SHARE))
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


def _room(k: int, features: int) -> tuple[Any, ...]:
    """The last five arguments of `_assign`."""
    pairs, found = aligned(((features + 1) // 2, 2, WIDTH)), np.empty((2, BLOCK))
    members, sizes = np.empty((k, BLOCK), np.uint16), np.zeros(k, np.uint32)
    return np.zeros((BLOCK + WIDTH, features)), pairs, found, members, sizes


@inlined
def _into_lanes(block: Floats, first: int, pairs: Floats) -> None:
    """Put WIDTH points into `pairs`, two features at a time."""
    for pair in range(len(pairs)):
        x, y = two_columns(block, first, 2 * pair)
        store(pairs, pair, 0, x)
        store(pairs, pair, 1, y)
        for line in range(4):  # as much memory as was just read, at 8 numbers to a line
            prefetch(block, first + AHEAD, 2 * WIDTH * pair + 8 * line)
    if block.shape[1] & 1:
        store(pairs, len(pairs) - 1, 1, 0.0)


@inlined
def _square(x: Lanes, y: Lanes, centroids: Floats, k: int, pair: int) -> Lanes:
    """What a pair of features adds to the squared distance to centroid k."""
    across = x - centroids[np.uint64(k), np.uint64(2 * pair)]
    up = y - centroids[np.uint64(k), np.uint64(2 * pair + 1)]
    return across * across + up * up


@inlined
def _nearest(pairs: Floats, centroids: Floats) -> tuple[Lanes, Lanes]:
    """Each point's nearest centroid, and the squared distance to it."""
    owner, least = 0.0, math.inf
    for four in range(len(centroids) // 4):  # four sums at a time keep the processor busy
        k = 4 * four
        a = b = c = d = 0.0
        for turn in range(1, len(pairs) + 1):
            pair = turn if turn < len(pairs) else 0  # near ties in saved runs rest on this order
            x, y = load(pairs, pair, 0), load(pairs, pair, 1)
            a = a + _square(x, y, centroids, k, pair)
            b = b + _square(x, y, centroids, k + 1, pair)
            c = c + _square(x, y, centroids, k + 2, pair)
            d = d + _square(x, y, centroids, k + 3, pair)
        for square in (a, b, c, d):
            owner, least = if_less(square, least, k, owner), if_less(square, least, square, least)
            k += 1
    return owner, least


@inlined
def _add_up(
    block: Floats, members: Ints, sizes: Ints, counts: Ints, anchors: Floats, offsets: Floats
) -> None:
    """Add a block to the tally. With a cluster's members listed, its sums stay in registers."""
    for k in range(len(counts)):
        for f in range(0, block.shape[1] if sizes[k] else 0, WIDTH):
            if not counts[k]:
                store(anchors, k, f, load(block, members[k, 0], f))
            offset, anchor = 0.0, load(anchors, k, f)
            for i in range(sizes[k]):
                offset = offset + (load(block, members[k, i], f) - anchor)
            store(offsets, k, f, load(offsets, k, f) + offset)
        counts[k] += sizes[k]
        sizes[k] = 0


@compiled(
    IN_TABLE, TABLE, BYTES, VECTOR, INTS, TABLE, TABLE, TABLE, CELLS, TABLE,
    types.uint16[:, ::1], types.uint32[::1], locals={"block": IN_TABLE}, **LEAN,
)  # fmt: skip
def _assign(
    points: Floats,
    centroids: Floats,
    labels: Bytes,
    squared: Floats,
    counts: Ints,
    anchors: Floats,
    offsets: Floats,
    spare: Floats,  # room for a copy of a block
    pairs: Floats,
    found: Floats,
    members: Ints,  # each cluster's rows within the block
    sizes: Ints,
) -> float:
    inertia = 0.0
    for start in range(0, len(points), BLOCK):
        block, owners = points[start:], labels[start : start + BLOCK]
        if len(block) < len(spare):  # lanes read past a block's end, so the last ones need room
            for row in range(len(owners)):
                for f in range(block.shape[1]):
                    spare[row, f] = block[row, f]
            block = spare
        for first in range(0, len(owners), WIDTH):
            _into_lanes(block, first, pairs)
            owner, least = _nearest(pairs, centroids)
            store(found, OWNER, first, owner)
            store(found, LEAST, first, least)
        for row in range(len(owners)):  # alone, this loop uses vector instructions
            owners[row] = np.int32(found[OWNER, row])
        for row in range(len(owners)):
            k = owners[row]
            inertia += found[LEAST, row]
            members[k, sizes[k]] = row
            sizes[k] += 1
        kept = squared[start : start + BLOCK]
        for row in range(len(kept)):
            kept[row] = found[LEAST, row]
        _add_up(block, members, sizes, counts, anchors, offsets)
    return inertia


@compiled(IN_VECTOR, IN_INTS, types.uint64)
def _race(weights: Floats, row_ids: Ints, key: int) -> int:
    winner, best = -1, math.inf
    for i in range(len(weights)):
        uniform = (random_whole(key, row_ids[i] - 1, 52) + 0.5) / 2.0**52  # never 0 or 1
        # -log(1 - u) is at least u, so most rows lose without needing the logarithm.
        if weights[i] > 0 and uniform < best * weights[i]:
            time = -math.log1p(-uniform) / weights[i]
            if time < best:
                winner, best = i, time
    return winner
