"""Rough copies of points, which rule most of them out as neighbours at little cost.

A sketch is in single precision, with its most varied directions first, so a sum over a few of them
usually shows that a whole tile of points is too far away. Its rounding is allowed for, and any
point that remains is measured exactly. A sketch therefore changes no result, only the time taken.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.kernels.signatures import IN_INTS, IN_TABLE, IN_VECTOR
from chalkstep.engine.kernels.simd.compiling import LEAN, compiled, inlined
from chalkstep.engine.kernels.simd.lanes import WIDTH, Lanes, multiply_add, not_above, with_sign
from chalkstep.engine.kernels.simd.memory import aligned, load

Singles = NDArray[np.float32]
QUERY, ROUGH, TILES = types.float32[::1], types.float32[:, ::1], types.float32[:, :, ::1]

TILE = 2 * WIDTH  # points that are judged together
STRIDE = 8  # features added between one look at the sums and the next
SAMPLE = 256  # at most this many points decide the centre and the directions
# Turning to the principal axes pays with this many points, and at most this many features.
LEAST_TURNED, WIDEST_TURNED = 4096, 128
FARTHEST = 1e15  # values are clipped to this, which shortens distances and keeps squares finite
ROUNDING = 2.0**-22  # four times that of single precision
SMALLEST = 1e-18  # the square of anything less loses digits


class Sketcher(NamedTuple):
    """A way of drawing points roughly that keeps their distances."""

    centre: Floats  # taken off first, so that a large offset costs no digits
    order: Ints  # the features, most varied first
    axes: Floats  # as columns; unless empty, they are drawn along in place of the features

    def draw(self, points: Floats) -> Singles:
        rough = np.empty(points.shape, np.float32)
        _draw(points, self.centre, self.order, self.axes, rough)
        return rough


def sketcher_for(points: Floats, *, manhattan: bool = False) -> Sketcher:
    count, width = points.shape
    sample = points[:: count // SAMPLE + 1]
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    offsets = (sample - centre).clip(-FARTHEST, FARTHEST)
    order = np.argsort(-np.abs(offsets).sum(axis=0))
    worth_turning = count >= LEAST_TURNED and STRIDE < width <= WIDEST_TURNED
    if manhattan or not worth_turning:  # turning changes Manhattan distances
        return Sketcher(centre, order, np.empty((0, 0)))
    # Any axes at right angles are correct. Power iteration brings them near the principal ones.
    spread, axes = offsets.T @ offsets, np.eye(width)[:, order]
    for _ in range(3):
        axes = np.linalg.qr(spread @ axes).Q
    return Sketcher(centre, order, np.ascontiguousarray(axes))


@compiled(IN_TABLE, IN_VECTOR, IN_INTS, IN_TABLE, ROUGH)
def _draw(points: Floats, centre: Floats, order: Ints, axes: Floats, rough: Singles) -> None:
    """NumPy's matrix product would leave its threads spinning, in the way of the search."""
    offsets, turned = np.empty(len(centre)), np.empty(len(centre))
    for row in range(len(points)):
        for f in range(len(centre)):
            offsets[f] = min(max(points[row, f] - centre[f], -FARTHEST), FARTHEST)
        for f in range(len(centre)):
            turned[f] = 0.0 if len(axes) else offsets[order[f]]
        for f in range(len(axes)):
            offset = offsets[f]
            for axis in range(len(axes)):
                turned[axis] += offset * axes[f, axis]
        for f in range(len(centre)):
            rough[row, f] = turned[f]


def tiled(rough: Singles) -> Singles:
    """Drawn points, laid out as `_where` says. Spare features and points are zero."""
    count, width = rough.shape
    shape = math.ceil(width / STRIDE), math.ceil(count / TILE) * STRIDE, TILE
    tiles: Singles = aligned(shape, np.float32)
    _lay(rough, tiles)
    return tiles


@inlined
def _where(place: int, feature: int) -> tuple[int, int, int]:
    """Every tile's first stride comes first, since the rest is seldom read."""
    return feature // STRIDE, place // TILE * STRIDE + feature % STRIDE, place % TILE


@compiled(ROUGH, TILES, **LEAN)
def _lay(rough: Singles, tiles: Singles) -> None:
    for place in range(len(rough)):
        for feature in range(rough.shape[1]):
            tiles[_where(place, feature)] = rough[place, feature]


@inlined
def aim(query: Singles, rough: Singles, row: int) -> float:
    """Copy a drawn point to `query`, and return how far rounding may move it and its neighbours."""
    size = 0.0
    for feature in range(len(query)):
        query[feature] = rough[row, feature] if feature < rough.shape[1] else 0.0
        size += abs(query[feature])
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
    for stride in range(len(tiles)):
        part = 0.0  # begun afresh, so that the processor need not wait for the stride before
        for step in range(STRIDE):
            centre = query[np.uint64(stride * STRIDE + step)]
            gap = load(tiles, stride, tile * STRIDE + step) - centre
            part = multiply_add(gap, with_sign(1.0, gap) if manhattan else gap, part)
        sums = sums + part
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
    for feature in range(len(tiles) * STRIDE):
        tiles[_where(target, feature)] = tiles[_where(source, feature)]


@inlined
def distance(queries: Floats, q: int, points: Floats, i: int, manhattan: bool) -> float:
    """The exact distance, still squared if it is Euclidean."""
    total = 0.0
    for f in range(points.shape[1]):
        gap = queries[np.uint64(q), f] - points[np.uint64(i), f]
        total += abs(gap) if manhattan else gap * gap
    return total
