"""Rough copies of points, which rule most of them out as neighbours at little cost.

A sketch is in single precision, with its most varied features first, so a sum over a few features
usually shows that a whole tile of points is too far away. Its rounding is allowed for, and any
point that remains is measured exactly. A sketch therefore changes no result, only the time taken.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, frozen
from engine.kernels.helpers.compiling import LEAN, compiled, inlined
from engine.kernels.helpers.lanes import WIDTH, Lanes, multiply_add, not_above, with_sign
from engine.kernels.helpers.memory import aligned, load
from engine.kernels.signatures import IN_INTS, IN_TABLE, IN_VECTOR

Singles = NDArray[np.float32]

TILE = 2 * WIDTH  # points that are judged together
STRIDE = 8  # features added between one look at the sums and the next
SAMPLE = 128  # about this many points decide the centre and the order of the features
FARTHEST = 1e15  # values are clipped to this, which shortens distances and keeps squares finite
ROUNDING = 2.0**-22  # four times that of single precision
SMALLEST = 1e-18  # the square of anything less loses digits


class Sketch(NamedTuple):
    """Points in their given order, TILE to a tile."""

    tiles: Singles  # [tile, feature, point within the tile]; spare features are zero
    order: Ints  # which feature of the points each one is
    centre: Floats  # taken off first, so that a large offset costs no digits


SKETCH = types.NamedTuple((types.float32[:, :, ::1], IN_INTS, IN_VECTOR), Sketch)


def sketch_of(points: Floats) -> Sketch:
    count, width = points.shape
    sample = np.sort(points[:: count // SAMPLE + 1], axis=0)
    centre = sample[len(sample) // 2].copy() if count else np.zeros(width)
    order = np.argsort(-np.abs(sample - centre).sum(axis=0))
    tiles = aligned((-(-count // TILE), width + -width % STRIDE, TILE), np.float32)
    sketch = Sketch(tiles, frozen(order), frozen(centre))
    _fill(sketch, points)
    return sketch


@inlined
def _rough(sketch: Sketch, points: Floats, row: int, feature: int) -> float:
    f = np.uint64(sketch.order[feature])
    return min(max(points[row, f] - sketch.centre[f], -FARTHEST), FARTHEST)


@compiled(SKETCH, IN_TABLE, **LEAN)
def _fill(sketch: Sketch, points: Floats) -> None:
    for row in range(len(points)):
        for feature in range(points.shape[1]):
            sketch.tiles[row // TILE, feature, row % TILE] = _rough(sketch, points, row, feature)


@inlined
def sketch_query(sketch: Sketch, points: Floats, row: int, query: Singles) -> float:
    """Sketch one row into `query`, and return how far rounding may move it and its neighbours."""
    size = 0.0
    for feature in range(len(sketch.order)):
        query[feature] = value = _rough(sketch, points, row, feature)
        size += abs(value)
    return ROUNDING * size + SMALLEST


@inlined
def rough_reach(reach: float, blur: float, width: int, manhattan: bool) -> float:
    """The most that a sketch can make of a distance `reach`. Euclidean ones are squared."""
    radius = ((reach if manhattan else math.sqrt(reach)) + blur) * (1 + ROUNDING * (width + 4))
    return radius if manhattan else radius * radius


@inlined
def candidates(
    tiles: Singles, tile: int, begin: int, end: int, query: Singles, limit: float, manhattan: bool
) -> tuple[int, Lanes]:
    """A bit for each point of a tile, from `begin` up to `end`, that may be within `limit`.

    Beside that come their rough distances, for when the limit shrinks.
    """
    first = tile * TILE
    bits = (1 << min(end - first, TILE)) - (1 << max(begin - first, 0))
    sums = 0.0
    for stride in range(tiles.shape[1] // STRIDE):
        for step in range(STRIDE):
            feature = stride * STRIDE + step
            gap = load(tiles, tile, feature) - query[np.uint64(feature)]
            sums = multiply_add(gap, with_sign(1.0, gap) if manhattan else gap, sums)
        bits &= not_above(sums, limit)
        if not bits:
            break
    return bits, sums


@inlined
def take_last(bits: int, tile: int) -> tuple[int, int]:
    """The place of the last of a tile's candidates, and the bits of the others."""
    lane = 63 - leading_zeros(bits)  # type: ignore[call-arg]
    return tile * TILE + lane, bits ^ (1 << lane)


@inlined
def move(tiles: Singles, source: int, target: int) -> None:
    """Copy the point at one place over that at another."""
    for f in range(tiles.shape[1]):
        tiles[target // TILE, f, target % TILE] = tiles[source // TILE, f, source % TILE]


@inlined
def distance(queries: Floats, q: int, points: Floats, i: int, manhattan: bool) -> float:
    """The exact distance, still squared if it is Euclidean."""
    total = 0.0
    for f in range(points.shape[1]):
        gap = queries[np.uint64(q), f] - points[np.uint64(i), f]
        total += abs(gap) if manhattan else gap * gap
    return total
