"""The k nearest points to many queries, found exactly through a k-d tree.

Of equally distant points, the one in the earlier row is the nearer.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, freeze_fields
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.base.progress import between
from chalkstep.engine.kernels.cores import in_shares
from chalkstep.engine.kernels.signatures import (
    FLAG,
    IN_INTS,
    IN_TABLE,
    INT_TABLE,
    INTS,
    TABLE,
    WHOLE,
)
from chalkstep.engine.kernels.simd.compiling import compiled, inlined
from chalkstep.engine.kernels.simd.lanes import not_above
from chalkstep.engine.kernels.simd.sketches import (
    ROUGH,
    STRIDE,
    TILE,
    TILES,
    Singles,
    Sketcher,
    aim,
    candidates,
    distance,
    rough_reach,
    sketcher_for,
    take_last,
    tiled,
)

LEAF = 16  # the most points in a box that is not divided
SHARE = 2**17  # the numbers in as many queries as are worth a thread
FEW_FEATURES = 4  # with more, boxes rule out too little, and points are sketched


@dataclass(frozen=True, eq=False)
class Index:
    """Points sorted into nested boxes. Box 1 holds all; box b is halved into 2b and 2b + 1."""

    points: Floats  # box by box
    rows: Ints  # where each came from
    starts: Ints  # each box's stretch of `points`
    ends: Ints
    earliest: Ints  # each box's lowest row
    low: Floats  # each box's corners
    high: Floats

    def __post_init__(self) -> None:
        freeze_fields(self)

    @cached_property
    def euclidean_sketch(self) -> tuple[Sketcher, Singles]:
        return _sketch(self.points, manhattan=False)

    @cached_property
    def manhattan_sketch(self) -> tuple[Sketcher, Singles]:
        return _sketch(self.points, manhattan=True)


def _sketch(points: Floats, *, manhattan: bool) -> tuple[Sketcher, Singles]:
    sketcher = sketcher_for(points, manhattan=manhattan)
    return sketcher, tiled(sketcher.draw(points))


class Neighbours(NamedTuple):
    """(queries, k) of each, nearest first."""

    rows: Ints
    distances: Floats


def index_of(points: Floats, progress: Progress = lambda _: None) -> Index:
    """Sort finite points, (rows, features), once for any number of searches."""
    count, width = points.shape
    boxes = 2 << (max(count - 1, 0) // LEAF).bit_length()
    starts, ends, earliest = (np.zeros(boxes, np.int64) for _ in range(3))
    low, high = np.zeros((boxes, width)), np.zeros((boxes, width))
    own = np.array(points, dtype=np.float64, order="C")
    rows = np.arange(count)
    ends[1], levels = count, boxes.bit_length() - 1

    def build(first: int, depth: int, some: slice) -> None:
        _build(own, rows, starts, ends, earliest, low, high, first + some.start, depth)

    # A level at a time, until each box is a share of work and is finished in one go.
    top = min((own.size // SHARE).bit_length(), levels - 1)
    for level in range(top + 1):
        depth = 1 if level < top else levels - top
        stage = between(level / levels, (level + depth) / levels, progress)
        in_shares(partial(build, 2**level, depth), 2**level, 1, stage)
    return Index(own, rows, starts, ends, earliest, low, high)


def refitted(index: Index, points: Floats) -> Index:
    """An index for the same rows in new places. Each stays in its boxes, which stretch to fit.

    Searches are as exact as ever, and about as quick if few points have moved among the others.
    """
    if points.shape != index.points.shape:
        raise ValueError("these are not the same rows")
    own = np.take(np.asarray(points, np.float64), index.rows, axis=0)
    low, high = np.zeros_like(index.low), np.zeros_like(index.high)
    _stretch(own, index.starts, index.ends, low, high)
    return replace(index, points=own, low=low, high=high)


def nearest(
    index: Index,
    queries: Floats,
    k: int,
    *,
    manhattan: bool = False,
    without: Ints | None = None,
    progress: Progress = lambda _: None,
) -> Neighbours:
    """Each query's k nearest points. `without` gives each query one row to leave out.

    It is quickest when each query lies close to the one before, as on a grid.
    """
    if not 1 <= k <= len(index.rows) - (without is not None):
        raise ValueError(f"there are not {k} neighbours to find")
    if queries.shape[1] != index.points.shape[1]:
        raise ValueError("the queries and the points differ in width")
    left_out = np.full(len(queries), -1) if without is None else np.ascontiguousarray(without)
    rows, sums = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))
    queries = np.ascontiguousarray(queries, np.float64)
    if queries.shape[1] > FEW_FEATURES:
        sketcher, tiles = index.manhattan_sketch if manhattan else index.euclidean_sketch
        rough = sketcher.draw(queries)
    else:  # a sketch without features rules nothing out
        tiles, rough = np.empty((0, 0, 0), np.float32), np.empty((len(queries), 0), np.float32)

    def search(part: slice) -> None:
        _search(
            index.points, index.rows, index.starts, index.ends, index.earliest, index.low,
            index.high, tiles, queries[part], rough[part], left_out[part], manhattan, rows[part],
            sums[part],
        )  # fmt: skip

    in_shares(search, len(queries), share_of(queries), progress)
    return Neighbours(rows, sums if manhattan else np.sqrt(sums, out=sums))


def share_of(queries: Floats) -> int:
    """How many queries one thread takes at a time."""
    return SHARE // queries.shape[1] + 1


def nearest_others(points: Floats, k: int, *, manhattan: bool = False) -> Neighbours:
    """Each point's k nearest among the other points."""
    index = index_of(points)
    found = nearest(index, index.points, k, manhattan=manhattan, without=index.rows)
    back = np.argsort(index.rows)
    return Neighbours(found.rows[back], found.distances[back])


@inlined
def _before(value: float, row: int, other: float, other_row: int) -> bool:
    return value < other or (value == other and row < other_row)


@compiled()
def _halve(points: Floats, rows: Ints, side: int, first: int, last: int, middle: int) -> None:
    """Hoare's selection: reorder first…last so that those before `middle` are lowest on a side."""
    while first < last:
        pivot, pivot_row = points[middle, side], rows[middle]
        i, j = first, last
        while i <= j:
            while _before(points[i, side], rows[i], pivot, pivot_row):
                i += 1
            while _before(pivot, pivot_row, points[j, side], rows[j]):
                j -= 1
            if i <= j:
                rows[i], rows[j] = rows[j], rows[i]
                for f in range(points.shape[1]):
                    points[i, f], points[j, f] = points[j, f], points[i, f]
                i, j = i + 1, j - 1
        if j < middle:
            first = i
        if middle < i:
            last = j


@inlined
def _span(points: Floats, start: int, end: int, side: int) -> tuple[float, float]:
    least, most = np.inf, -np.inf
    for i in range(start, end):
        least, most = min(least, points[i, side]), max(most, points[i, side])
    return least, most


@compiled(IN_TABLE, IN_INTS, IN_INTS, TABLE, TABLE)
def _stretch(points: Floats, starts: Ints, ends: Ints, low: Floats, high: Floats) -> None:
    """Fit the smallest boxes round their points, and each other box round its two halves."""
    for box in range(len(starts) - 1, 0, -1):
        for f in range(points.shape[1]):
            if 2 * box < len(starts):
                low[box, f] = min(low[2 * box, f], low[2 * box + 1, f])
                high[box, f] = max(high[2 * box, f], high[2 * box + 1, f])
            else:
                low[box, f], high[box, f] = _span(points, starts[box], ends[box], f)


@compiled(TABLE, INTS, INTS, INTS, INTS, TABLE, TABLE, WHOLE, WHOLE)
def _build(
    points: Floats, rows: Ints, starts: Ints, ends: Ints, earliest: Ints, low: Floats, high: Floats,
    root: int, depth: int,
) -> None:  # fmt: skip
    """Measure and halve the box `root` and those within it, so many levels in all."""
    for level in range(depth):
        for box in range(root << level, (root + 1) << level):
            start, end = starts[box], ends[box]
            earliest[box] = len(rows)
            for i in range(start, end):
                earliest[box] = min(earliest[box], rows[i])
            widest = 0
            for f in range(points.shape[1]):
                least, most = _span(points, start, end, f)
                low[box, f], high[box, f] = least, most
                if most - least > high[box, widest] - low[box, widest]:
                    widest = f
            if 2 * box < len(starts):
                middle = (start + end) // 2
                _halve(points, rows, widest, start, end - 1, middle)
                starts[2 * box], ends[2 * box] = start, middle
                starts[2 * box + 1], ends[2 * box + 1] = middle, end


@inlined
def _to_box(queries: Floats, q: int, low: Floats, high: Floats, box: int, manhattan: bool) -> float:
    total = 0.0
    for f in range(low.shape[1]):
        gap = max(low[box, f] - queries[q, f], queries[q, f] - high[box, f], 0.0)
        total += gap if manhattan else gap * gap
    return total


@compiled(
    IN_TABLE, IN_INTS, IN_INTS, IN_INTS, IN_INTS, IN_TABLE, IN_TABLE, TILES, IN_TABLE, ROUGH,
    IN_INTS, FLAG, INT_TABLE, TABLE,
)  # fmt: skip
def _search(
    points: Floats,
    rows: Ints,
    starts: Ints,
    ends: Ints,
    earliest: Ints,
    low: Floats,
    high: Floats,
    tiles: Singles,
    queries: Floats,
    rough: Singles,  # the queries, sketched
    left_out: Ints,
    manhattan: bool,
    found: Ints,
    sums: Floats,
) -> None:
    k, nobody = found.shape[1], len(rows)
    # The best so far, in order: their distances, rows and places in `points`.
    best, best_rows, places = np.empty(k), np.empty(k, np.int64), np.arange(k)
    boxes, gaps = np.empty(64, np.int64), np.empty(64)  # those still to be searched

    def insert(slot: int, value: float, row: int, place: int) -> None:
        while slot and _before(value, row, best[slot - 1], best_rows[slot - 1]):
            best[slot], best_rows[slot] = best[slot - 1], best_rows[slot - 1]
            places[slot] = places[slot - 1]
            slot -= 1
        best[slot], best_rows[slot], places[slot] = value, row, place

    guesses, guessed = np.empty(k, np.int64), np.zeros(len(rows), np.bool_)
    width, query = rough.shape[1], np.empty(len(tiles) * STRIDE, np.float32)
    scanned = 2 * width * width  # with a sketch, a box this small is quicker to scan than to divide
    for q in range(len(queries)):
        blur = aim(query, rough, q)
        # The last query's neighbours are a good first guess, which rules most boxes out at once.
        for slot in range(k):
            i = guesses[slot] = places[slot]
            guessed[i] = True
            if rows[i] == left_out[q]:
                insert(slot, np.inf, nobody, i)
            else:
                insert(slot, distance(queries, q, points, i, manhattan), rows[i], i)
        boxes[0], gaps[0], waiting = 1, 0.0, 1
        limit = rough_reach(best[k - 1], blur, width, manhattan)
        while waiting:
            waiting -= 1
            box = boxes[waiting]
            if not _before(gaps[waiting], earliest[box], best[k - 1], best_rows[k - 1]):
                continue
            begin, end = starts[box], ends[box]
            if 2 * box < len(starts) and end - begin > scanned:
                left = _to_box(queries, q, low, high, 2 * box, manhattan)
                right = _to_box(queries, q, low, high, 2 * box + 1, manhattan)
                nearer = 2 * box + (right < left)
                boxes[waiting], gaps[waiting] = nearer ^ 1, max(left, right)
                boxes[waiting + 1], gaps[waiting + 1] = nearer, min(left, right)
                waiting += 2
                continue
            for tile in range(begin // TILE, (end - 1) // TILE + 1):
                bits, about = candidates(tiles, tile, begin, end, query, limit, manhattan)
                while bits:
                    i, bits = take_last(bits, tile)
                    value = distance(queries, q, points, i, manhattan)
                    if value > best[k - 1] or guessed[i] or rows[i] == left_out[q]:
                        continue
                    if _before(value, rows[i], best[k - 1], best_rows[k - 1]):
                        insert(k - 1, value, rows[i], i)
                        if width:
                            limit = rough_reach(best[k - 1], blur, width, manhattan)
                            bits &= not_above(about, limit)
        for slot in range(k):
            guessed[guesses[slot]] = False
            # Only a query that is not a number can be left without neighbours.
            found[q, slot], sums[q, slot] = min(best_rows[slot], nobody - 1), best[slot]
