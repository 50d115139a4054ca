"""The k nearest points to many queries, found exactly through a k-d tree.

Of equally distant points, the one in the earlier row is the nearer.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, types

from engine.arrays import Floats, Ints, frozen
from engine.kernels.signatures import (
    FLAG,
    IN_INTS,
    IN_TABLE,
    INT_TABLE,
    INTS,
    TABLE,
)

LEAF = 16  # the most points in a box that is not divided


class Index(NamedTuple):
    """Points sorted into nested boxes. Box 1 holds all; box b is halved into 2b and 2b + 1."""

    points: Floats  # box by box
    rows: Ints  # where each came from
    starts: Ints  # each box's stretch of `points`
    ends: Ints
    earliest: Ints  # each box's lowest row
    low: Floats  # each box's corners
    high: Floats


class Neighbours(NamedTuple):
    """(queries, k) of each, nearest first."""

    rows: Ints
    distances: Floats


def index_of(points: Floats) -> Index:
    """Sort finite points, (rows, features), once for any number of searches."""
    count, width = points.shape
    boxes = 2 << (max(count - 1, 0) // LEAF).bit_length()
    starts, ends, earliest = (np.zeros(boxes, np.int64) for _ in range(3))
    low, high = np.zeros((boxes, width)), np.zeros((boxes, width))
    own = np.array(points, dtype=np.float64, order="C")
    index = Index(own, np.arange(count), starts, ends, earliest, low, high)
    _build(*index)
    for array in index:
        frozen(array)
    return index


def refitted(index: Index, points: Floats) -> Index:
    """An index for the same rows in new places. Each stays in its boxes, which stretch to fit.

    Searches are as exact as ever, and about as quick if few points have moved among the others.
    """
    if points.shape != index.points.shape:
        raise ValueError("these are not the same rows")
    own = np.take(np.asarray(points, np.float64), index.rows, axis=0)
    low, high = np.zeros_like(index.low), np.zeros_like(index.high)
    _stretch(own, index.starts, index.ends, low, high)
    return index._replace(points=frozen(own), low=frozen(low), high=frozen(high))


def nearest(
    index: Index, queries: Floats, k: int, *, manhattan: bool = False, without: Ints | None = None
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
    _search(*index, np.ascontiguousarray(queries, np.float64), left_out, manhattan, rows, sums)
    return Neighbours(rows, sums if manhattan else np.sqrt(sums, out=sums))


def nearest_others(points: Floats, k: int, *, manhattan: bool = False) -> Neighbours:
    """Each point's k nearest among the other points."""
    index = index_of(points)
    found = nearest(index, index.points, k, manhattan=manhattan, without=index.rows)
    back = np.argsort(index.rows)
    return Neighbours(found.rows[back], found.distances[back])


@njit(inline="always")
def _before(value: float, row: int, other: float, other_row: int) -> bool:
    return value < other or (value == other and row < other_row)


@njit(nogil=True, cache=True)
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


@njit(inline="always")
def _span(points: Floats, start: int, end: int, side: int) -> tuple[float, float]:
    least, most = np.inf, -np.inf
    for i in range(start, end):
        least, most = min(least, points[i, side]), max(most, points[i, side])
    return least, most


@njit(types.void(IN_TABLE, IN_INTS, IN_INTS, TABLE, TABLE), nogil=True, cache=True)
def _stretch(points: Floats, starts: Ints, ends: Ints, low: Floats, high: Floats) -> None:
    """Fit the smallest boxes round their points, and each other box round its two halves."""
    for box in range(len(starts) - 1, 0, -1):
        for f in range(points.shape[1]):
            if 2 * box < len(starts):
                low[box, f] = min(low[2 * box, f], low[2 * box + 1, f])
                high[box, f] = max(high[2 * box, f], high[2 * box + 1, f])
            else:
                low[box, f], high[box, f] = _span(points, starts[box], ends[box], f)


@njit(types.void(TABLE, INTS, INTS, INTS, INTS, TABLE, TABLE), nogil=True, cache=True)
def _build(
    points: Floats, rows: Ints, starts: Ints, ends: Ints, earliest: Ints, low: Floats, high: Floats
) -> None:
    ends[1] = len(rows)
    for box in range(1, len(starts)):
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


@njit(inline="always")
def _to_point(queries: Floats, q: int, points: Floats, i: int, manhattan: bool) -> float:
    """The distance, still squared if it is Euclidean."""
    total = 0.0
    for f in range(points.shape[1]):
        gap = queries[q, f] - points[i, f]
        total += abs(gap) if manhattan else gap * gap
    return total


@njit(inline="always")
def _to_box(queries: Floats, q: int, low: Floats, high: Floats, box: int, manhattan: bool) -> float:
    total = 0.0
    for f in range(low.shape[1]):
        gap = max(low[box, f] - queries[q, f], queries[q, f] - high[box, f], 0.0)
        total += gap if manhattan else gap * gap
    return total


@njit(
    types.void(
        *(IN_TABLE, IN_INTS, IN_INTS, IN_INTS, IN_INTS, IN_TABLE, IN_TABLE),
        *(IN_TABLE, IN_INTS, FLAG, INT_TABLE, TABLE),
    ),
    nogil=True,
    cache=True,
)
def _search(
    points: Floats,
    rows: Ints,
    starts: Ints,
    ends: Ints,
    earliest: Ints,
    low: Floats,
    high: Floats,
    queries: Floats,
    left_out: Ints,
    manhattan: bool,
    found: Ints,
    sums: Floats,
) -> None:
    k, nobody = found.shape[1], len(rows)
    # The best so far, in order: their distances, rows and places in `points`.
    best, best_rows, places = np.empty(k), np.empty(k, np.int64), np.arange(k)
    boxes, gaps = np.empty(64, np.int64), np.empty(64)  # those still to be searched

    def insert(slot: int, distance: float, row: int, place: int) -> None:
        while slot and _before(distance, row, best[slot - 1], best_rows[slot - 1]):
            best[slot], best_rows[slot] = best[slot - 1], best_rows[slot - 1]
            places[slot] = places[slot - 1]
            slot -= 1
        best[slot], best_rows[slot], places[slot] = distance, row, place

    tried = np.full(len(rows), -1)
    for q in range(len(queries)):
        # The last query's neighbours are a good first guess, which rules most boxes out at once.
        for slot in range(k):
            i = places[slot]
            tried[i] = q
            if rows[i] == left_out[q]:
                insert(slot, np.inf, nobody, i)
            else:
                insert(slot, _to_point(queries, q, points, i, manhattan), rows[i], i)
        boxes[0], gaps[0], waiting = 1, 0.0, 1
        while waiting:
            waiting -= 1
            box = boxes[waiting]
            if not _before(gaps[waiting], earliest[box], best[k - 1], best_rows[k - 1]):
                continue
            if 2 * box < len(starts):
                left = _to_box(queries, q, low, high, 2 * box, manhattan)
                right = _to_box(queries, q, low, high, 2 * box + 1, manhattan)
                nearer = 2 * box + (right < left)
                boxes[waiting], gaps[waiting] = nearer ^ 1, max(left, right)
                boxes[waiting + 1], gaps[waiting + 1] = nearer, min(left, right)
                waiting += 2
                continue
            for i in range(starts[box], ends[box]):
                distance = _to_point(queries, q, points, i, manhattan)
                if distance > best[k - 1] or tried[i] == q or rows[i] == left_out[q]:
                    continue
                if _before(distance, rows[i], best[k - 1], best_rows[k - 1]):
                    insert(k - 1, distance, rows[i], i)
        for slot in range(k):
            # Only a query that is not a number can be left without neighbours.
            found[q, slot], sums[q, slot] = min(best_rows[slot], nobody - 1), best[slot]
